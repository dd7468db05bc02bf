"""From a solver's floats to an exact pair: guess which constraints bind, and solve the KKT equations in rationals."""

from collections.abc import Sequence
from fractions import Fraction

from flint import fmpq, fmpq_mat

from percproof.engines.convex.program import Pair, Program, Vector, apply

# A constraint is taken to bind if its multiplier is this many times its slack. Near a degenerate optimum both are tiny.
RATIOS = (1.0, 1e-2, 1e2, 1e-4, 1e4, 1e-7, 1e7)
# Where the optimum is not unique, simple numbers make the better witness.
DENOMINATORS = (12, 10**9)


def recover(program: Program, point: Sequence[float], multipliers: Sequence[float]) -> Pair | None:
    """An exact optimal pair of a quadratic program, near the given one."""
    slacks = [sum(float(a) * z for a, z in zip(row, [*point, 1.0], strict=True)) for row in program.constraints]
    always = len(program.equalities)
    guesses = (
        tuple(k for k, slack in enumerate(slacks) if k < always or multipliers[k] > ratio * abs(slack))
        for ratio in RATIOS
    )
    for binding in dict.fromkeys(guesses):
        for denominator in DENOMINATORS:
            near = [Fraction(value).limit_denominator(denominator) for value in (*point, *multipliers)]
            if pair := _on_face(program, set(binding), near):
                return pair
    return None


def _on_face(program: Program, binding: set[int], near: list[Fraction]) -> Pair | None:
    """Each constraint has zero slack or a zero multiplier. One that comes out violated is given both."""
    rows, size, always = program.constraints, program.size, len(program.equalities)
    tight, carrying = set(binding), set(binding)
    while True:
        used = sorted(carrying)
        stationarity = [
            [*program.hessian[k], *(-rows[j][k] for j in used), program.linear[k]] for k in range(program.size)
        ]
        contact = [[*rows[j][:-1], *[Fraction(0)] * len(used), rows[j][-1]] for j in sorted(tight)]
        solution = solve_near(stationarity + contact, near[:size] + [near[size + j] for j in used])
        if solution is None:
            return None
        point, found = solution[:size], dict(zip(used, solution[size:], strict=True))
        violated = {j for j in range(always, len(rows)) if j not in tight and apply(rows[j], point) < 0}
        negative = {j for j in used if j >= always and found[j] < 0}
        if not violated and not negative:
            return Pair(point, tuple(found.get(j, Fraction(0)) for j in range(len(rows))))
        tight |= violated
        carrying -= negative


def solve_near(equations: list[list[Fraction]], near: list[Fraction]) -> Vector | None:
    """A common zero of affine forms. The system is often singular: free unknowns keep their values from `near`."""
    reduced, rank = fmpq_mat([[fmpq(a.numerator, a.denominator) for a in row] for row in equations]).rref()
    values = [*(fmpq(a.numerator, a.denominator) for a in near), fmpq(1)]
    for row in reduced.tolist()[:rank]:
        pivot, *others = (k for k, entry in enumerate(row) if entry)
        if pivot == len(near):
            return None
        values[pivot] = -sum((row[k] * values[k] for k in others), fmpq(0))
    return tuple(Fraction(int(value.p), int(value.q)) for value in values[:-1])
