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
from percproof.subjects.perceptron.mixtures import shortest_weights
from percproof.subjects.perceptron.proofs.samples import Task, independent_tasks, integer_rows, moved, tasks
from percproof.subjects.perceptron.units import AND, GATE_INPUTS
from percproof.subjects.steps import ENOUGH_CASES, ProofStep, certified, checked, tested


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


def q_invertible_iff_independent() -> Finding:
    return tested(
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


def independent_implies_separable() -> Finding:
    weights = shortest_weights(signed(GATE_INPUTS, AND))
    return tested(
        f"A linear unit meets the targets exactly, so their signs too. AND is separable, though its "
        f"{len(GATE_INPUTS)} patterns have rank {rank(GATE_INPUTS)}.",
        *exact_solution(),
        certified("AND has a solution and a dependence", weights and _has_dependence(GATE_INPUTS)),
    )
