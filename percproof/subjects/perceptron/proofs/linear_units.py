"""Linear units: independent patterns, and the explicit solution."""

from functools import cache
from random import Random

from percproof.subjects import Finding
from percproof.subjects.lemmas import matrix_identity
from percproof.subjects.perceptron.linear import (
    Rows,
    Vector,
    columns,
    combine,
    fields,
    gram,
    null_space,
    rank,
    signed,
    solve,
)
from percproof.subjects.perceptron.proofs.samples import Task, independent_tasks, integer_rows, moved, tasks
from percproof.subjects.perceptron.training import optimal_weights
from percproof.subjects.perceptron.units import AND, GATE_INPUTS, XOR
from percproof.subjects.steps import ENOUGH_CASES, ProofStep, certified, checked, conditional, proved, show, tested


@cache
def exact_solution() -> tuple[ProofStep, ...]:
    return (
        matrix_identity(
            r"With the patterns as the rows of $X$, $w = X^T (XX^T)^{-1}\zeta$ gives the outputs $Xw = \zeta$",
            lambda X, z: (X @ (X.T @ ((X @ X.T).inv() @ z)), z),
        ),
        checked(
            "The formula solves drawn tasks with independent patterns",
            (
                fields(task.rows, _pseudo_inverse(task.rows, task.targets)) == task.targets
                for task in independent_tasks()
            ),
        ),
    )


def _pseudo_inverse(rows: Rows, targets: Vector) -> Vector:
    shares = solve(gram(rows), targets)
    return combine(rows, shares) if shares else []


def pseudo_inverse_solution() -> Finding:
    return proved(
        "It holds for all $p$ and $N$, and for each output unit. The factors $1/N$ cancel.", *exact_solution()
    )


def q_invertible_iff_independent() -> Finding:
    return proved(
        "$Q$ sends a vector to 0 exactly when that combination of the patterns is 0.",
        matrix_identity(
            "$NQc = X(X^T c)$, so a dependence $c$ has $Qc = 0$", lambda X, c: ((X @ X.T) @ c, X @ (X.T @ c))
        ),
        matrix_identity(
            r"$N c^T Q c = \|X^T c\|^2$, so $Qc = 0$ makes $c$ a dependence",
            lambda X, c: (c.T @ (X @ X.T) @ c, (X.T @ c).T @ (X.T @ c)),
        ),
        checked(
            "Drawn patterns agree", ((rank(gram(task.rows)) == len(task.rows)) == task.independent for task in tasks())
        ),
    )


def at_most_n_independent() -> Finding:
    rng = Random(0)
    sets = (integer_rows(rng, n + 1, n, 5) for n in rng.choices(range(1, 5), k=ENOUGH_CASES))
    return tested(
        "An exact dependence was found in every drawn set of $N + 1$ patterns.",
        checked("A combination with coefficients not all 0 vanishes", map(_has_dependence, sets)),
    )


def _has_dependence(rows: Rows) -> bool:
    return any(any(a) and not any(combine(rows, a)) for a in null_space(columns(rows), len(rows)))


def few_patterns_may_be_dependent() -> Finding:
    rows = [(1, 1, 1), (-1, -1, -1)]
    return proved(
        f"The {len(rows)} patterns {show(rows)} have {len(rows[0])} inputs, and rank {rank(rows)}.",
        certified("A combination of them vanishes", len(rows) < len(rows[0]) and _has_dependence(rows)),
        checked("Their overlap matrix is singular", [rank(gram(rows)) < len(rows)]),
    )


def dependence_relation_index() -> Finding:
    free, repeated = [(1, 1, 1), (1, -1, 1)], [(1, 1, 1), (1, 1, 1)]
    totals = combine(free, [1, 1])
    by_input = [int(total == 0) for total in totals]
    return conditional(
        f"With a coefficient for each input instead, the independent patterns {show(free)} would pass, with "
        f"$a = {show(by_input)}$, and the dependent ones {show(repeated)} would not.",
        checked(
            "Such coefficients exist just when the rank is below $p$",
            (_has_dependence(task.rows) != task.independent for task in tasks()),
        ),
        certified(
            r"$a_k \sum_\mu \xi_k^\mu = 0$ only asks that some input add up to 0 over the patterns",
            any(by_input)
            and not _has_dependence(free)
            and all(combine(repeated, [1, 1]))
            and _has_dependence(repeated),
        ),
        condition=r"the coefficients carry the pattern's index, $a_\mu$, and are not all 0",
        witness={r"\xi": free, "a_k": by_input},
    )


def orthogonal_vector_exists() -> Finding:
    def found(task: Task) -> bool:
        return any(any(v) and not any(fields(task.rows, v)) for v in task.unseen)

    return tested(
        "Such a vector was found exactly whenever the rank was below $N$. The patterns need not be dependent.",
        checked(
            "There is one just when the rank is below $N$",
            (found(task) == (rank(columns(task.rows)) < len(task.weights)) for task in tasks()),
        ),
    )


@cache
def unseen_directions() -> tuple[ProofStep, ...]:
    return (
        matrix_identity(
            "Adding $v$ to the weights adds $Xv$ to the outputs, and that is 0 if $v$ is orthogonal to the patterns",
            lambda X, w, v: (X @ (w + v), X @ w + X @ v),
        ),
        checked(
            "Drawn tasks keep their outputs",
            (fields(t.rows, moved(t.weights, 3, v)) == fields(t.rows, t.weights) for t in tasks() for v in t.unseen),
        ),
    )


def solution_family() -> Finding:
    return proved("No output changes, so the solution is not unique.", *unseen_directions())


def independent_implies_separable() -> Finding:
    weights = optimal_weights(signed(GATE_INPUTS, AND))
    return proved(
        f"A linear unit meets the targets exactly, so their signs too. AND is separable, though its "
        f"{len(GATE_INPUTS)} patterns have rank {rank(GATE_INPUTS)}.",
        *exact_solution(),
        certified("AND has a solution and a dependence", weights and _has_dependence(GATE_INPUTS)),
    )


def and_xor_have_p_above_n() -> Finding:
    p, n = len(set(GATE_INPUTS)), len(GATE_INPUTS[0])
    return proved(
        f"Each has $p = {p}$, and $N = {n - 1}$, or {n} with the threshold.",
        certified("The truth tables have more rows than inputs", len(AND) == len(XOR) == p > n),
        checked("So their patterns are dependent", [_has_dependence(GATE_INPUTS)]),
    )
