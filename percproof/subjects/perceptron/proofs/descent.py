"""The quadratic cost of a linear unit, and gradient descent on it."""

import math
from fractions import Fraction
from functools import cache

from percproof.subjects import Finding
from percproof.subjects.lemmas import given, lemma, matrix_identity
from percproof.subjects.perceptron.linear import Rows, Vector, columns, combine, dot, fields, gram, null_space, rank
from percproof.subjects.perceptron.proofs.linear_units import exact_solution, unseen_directions
from percproof.subjects.perceptron.proofs.samples import Task, moved, tasks
from percproof.subjects.perceptron.units import AND, BOWL, GATE_INPUTS, RATES, XOR, descend, least_squares, linear_cost
from percproof.subjects.steps import ENOUGH_CASES, ProofStep, argued, certified, checked, conditional, measured, tested


def zero_cost_is_solution() -> Finding:
    trials = [(task, w) for task in tasks()[:40] for w in (task.weights, least_squares(task.rows, task.targets))]
    return tested(
        "The cost is a sum of squares, so it vanishes only if each term does.",
        lemma(
            "Adding a square to a sum that is not negative gives 0 only if both are 0",
            lambda rest, error: given(rest >= 0).then(
                rest + error * error >= 0, (rest + error * error == 0) == ((rest == 0) & (error == 0))
            ),
        ),
        argued("Induction on the number of terms does the rest"),
        checked(
            "Drawn and optimal weights agree",
            ((linear_cost(t.rows, t.targets, w) == 0) == (fields(t.rows, w) == t.targets) for t, w in trials),
        ),
    )


def _least_cost(rows: Rows, targets: Vector) -> Fraction:
    return linear_cost(rows, targets, least_squares(rows, targets))


def bowl_minimum_zero() -> Finding:
    least_xor, least_and = _least_cost(GATE_INPUTS, XOR), _least_cost(GATE_INPUTS, AND)
    return conditional(
        f"With dependent patterns the bowl need not reach 0: the least $E$ is {least_xor} for XOR, "
        f"and {least_and} for AND.",
        *exact_solution(),
        certified("The normal equations of both gates leave an error", least_xor > 0 and least_and > 0),
        condition="the patterns are independent, or the targets obey the same linear relations as the patterns",
        witness={r"\xi": GATE_INPUTS, r"\zeta": XOR},
    )


def flat_off_subspace() -> Finding:
    return tested(
        "The cost depends on the weights only through the outputs, and these do not change.", *unseen_directions()
    )


def updates_stay_in_span() -> Finding:
    def update(task: Task) -> Vector:
        return combine(task.rows, moved(task.targets, -1, fields(task.rows, task.weights)))

    return tested(
        "Each update is a combination of the patterns.",
        matrix_identity(
            r"The update $X^T(\zeta - Xw)$ has the product $(Xv)^T(\zeta - Xw)$ with $v$, which is 0 if $Xv = 0$",
            lambda X, z, w, v: (v.T @ (X.T @ (z - X @ w)), (X @ v).T @ (z - X @ w)),
        ),
        checked("Drawn updates agree", (dot(update(task), v) == 0 for task in tasks() for v in task.unseen)),
    )


@cache
def _diagonal_form() -> tuple[ProofStep, ...]:
    return (
        argued(r"Split the targets as $\zeta = Xw^0 + r$, with $X^T r = 0$, and let $d = w - w^0$"),
        matrix_identity(
            r"The cross terms contain $X^T r$, so $2E = \|r\|^2 + d^T X^T X d$",
            lambda X, w, d, r: (
                (X @ w + r - X @ (w + d)).T @ (X @ w + r - X @ (w + d)),
                r.T @ r - (X.T @ r).T @ d - d.T @ (X.T @ r) + d.T @ X.T @ X @ d,
            ),
        ),
        matrix_identity("$X^T X$ is symmetric", lambda X: ((X.T @ X).T, X.T @ X)),
        argued("By the spectral theorem, $X^T X/2 = UAU^T$ with $U$ orthogonal and $A$ diagonal"),
        matrix_identity(
            "So $d^T X^T X d/2$ is a weighted sum of the squares of the entries of $U^T d$",
            lambda U, A, d: (d.T @ (U @ A @ U.T) @ d, (U.T @ d).T @ A @ (U.T @ d)),
        ),
        measured("Computed eigenvectors give the same cost", map(_matches_diagonal_form, tasks()[:40])),
    )


def _matches_diagonal_form(task: Task) -> bool:
    import numpy

    best = least_squares(task.rows, task.targets)
    curvatures, axes = numpy.linalg.eigh(numpy.array(gram(columns(task.rows)), float) / 2)
    offsets = axes.T @ numpy.array(moved(task.weights, -1, best), float)
    rise = linear_cost(task.rows, task.targets, task.weights) - linear_cost(task.rows, task.targets, best)
    return math.isclose(rise, curvatures @ offsets**2, abs_tol=1e-8)


def diagonal_cost() -> Finding:
    return tested(
        r"The $a_\lambda$ are the eigenvalues of $X^T X/2$, where the rows of $X$ are the patterns. Each output unit "
        "adds a sum of this form.",
        *_diagonal_form(),
        argued("Independent patterns have an exact solution, so $r = 0$"),
        *exact_solution(),
    )


def residual_strictly_positive() -> Finding:
    def agrees(task: Task) -> bool:
        relations = null_space(columns(task.rows), len(task.rows))
        return (_least_cost(task.rows, task.targets) > 0) == any(fields(relations, task.targets))

    rows, targets = [(1,), (-1,)], (1, -1)
    least = _least_cost(rows, targets)
    return conditional(
        rf"Dependence alone gives only $E_0 \geq 0$. These patterns are dependent, and $E_0 = {least}$.",
        checked("Drawn tasks agree", map(agrees, tasks()[:ENOUGH_CASES])),
        certified("The targets here obey the patterns' relation", rank(rows) < len(rows) and least == 0),
        condition="the targets do not obey the same linear relations as the patterns",
        witness={r"\xi": rows, r"\zeta": targets, "w": least_squares(rows, targets)},
    )


def curvatures_nonnegative() -> Finding:
    def agrees(task: Task) -> bool:
        curvature = dot(task.weights, fields(gram(columns(task.rows)), task.weights))
        return curvature > 0 if any(fields(task.rows, task.weights)) else curvature == 0

    return tested(
        "Each curvature is half a squared length.",
        matrix_identity(
            r"For a unit eigenvector $v$, $2a = v^T X^T X v = \|Xv\|^2$",
            lambda X, v: (v.T @ (X.T @ X) @ v, (X @ v).T @ (X @ v)),
        ),
        checked("Drawn directions agree", map(agrees, tasks())),
    )


def _factors(eta: Fraction) -> list[Fraction]:
    """What one step multiplies each coordinate of the bowl by."""
    return list(map(Fraction, descend(BOWL, eta, (1, 1), 1)[-1]))


def amin_sets_speed() -> Finding:
    eta = Fraction(RATES[2])
    shallow, steep = (abs(factor) for factor in _factors(eta))
    return conditional(
        f"At a larger rate that still converges, the steepest mode is the slower: here a step keeps {float(steep)} "
        f"of it, and {float(shallow)} of the shallowest.",
        lemma(
            "Within that limit, no mode's factor is larger in size than the shallowest mode's",
            lambda eta, low, a, top: given(eta > 0, low > 0, low <= a, a <= top, eta * (low + top) <= 1).then(
                1 - 2 * eta * a <= 1 - 2 * eta * low, 2 * eta * a - 1 <= 1 - 2 * eta * low
            ),
        ),
        certified("Both modes converge here, and the steep one more slowly", shallow < steep < 1),
        condition=r"$\eta \leq 1/(a_{\min} + a_{\max})$, where $a_{\min}$ is the smallest curvature that is not 0",
        witness={"a": BOWL, r"\eta": RATES[2]},
    )
