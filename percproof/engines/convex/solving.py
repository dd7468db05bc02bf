"""The search for the best pair. A solver's status is never read: its numbers are hints, to be made exact."""

import warnings
from collections.abc import Sequence
from fractions import Fraction
from math import hypot, isfinite

from msgspec.structs import replace

from percproof.engines.convex.program import Pair, Program, apply, bounds, dot, least_distance, unit
from percproof.engines.convex.recovery import recover

REACH = Fraction(100)  # how far from the origin to look for low values of a program that has no optimum
OVERSHOOTS = (1e-6, 1e-4, 1e-2)
TOLERANCES = (1e-11, 1e-7)  # the tighter one shows best which constraints bind, but the solver may stall short of it


def best_pair(program: Program) -> Pair:
    """An optimal pair, else a proof of infeasibility, else a feasible point with a low value, else nothing."""
    return optimal_pair(program) or _infeasibility(program) or _low_point(program)


def optimal_pair(program: Program) -> Pair | None:
    return (_with_norm if program.norm else _quadratic)(program) if program.convex else None


def hard_margin(rows: Sequence[Sequence[int | Fraction]]) -> list[Fraction] | None:
    """The exact w of least norm with row.w >= 1 for every row, or None if it is certain that there is none.

    Raises ArithmeticError if the rows are so badly scaled that neither answer can be certified.
    """
    constraints = tuple(dict.fromkeys((*map(Fraction, row), Fraction(-1)) for row in rows))
    program = least_distance((Fraction(0),) * len(rows[0]), (), constraints)
    pair = _quadratic(program) or _infeasibility(program) or Pair()
    lower, upper = bounds(program, pair)
    if lower != upper:
        raise ArithmeticError("the rows are too badly scaled for their margin to be certified")
    return None if pair.point is None else list(pair.point)


def _quadratic(program: Program) -> Pair | None:
    for tolerance in TOLERANCES:
        estimate = _estimate(program, tolerance)
        if estimate and (pair := recover(program, *estimate)):
            return pair
    return None


def _with_norm(program: Program) -> Pair | None:
    """|v| is the least of |v|²/2t + t/2. For a rational t just past the best one, that is a quadratic program
    whose exact solution has |v| <= t, and so v/t is a slope that bounds the optimum from below."""
    estimate = _estimate(program, TOLERANCES[0]) or _estimate(program, TOLERANCES[1])
    if estimate is None:
        return None
    length = hypot(*(apply(row, tuple(map(Fraction, estimate[0]))) for row in program.norm))
    columns = list(zip(*program.norm, strict=True))
    for overshoot in OVERSHOOTS:
        t = Fraction(length + overshoot * (1 + length)).limit_denominator(10**8)
        hessian = tuple(
            tuple(entry + dot(columns[j], columns[k]) / t for k, entry in enumerate(row))
            for j, row in enumerate(program.hessian)
        )
        linear = tuple(entry + dot(columns[k], columns[-1]) / t for k, entry in enumerate(program.linear))
        pair = _quadratic(replace(program, hessian=hessian, linear=linear, norm=()))
        if pair and pair.point:
            pair = replace(pair, slope=tuple(apply(row, pair.point) / t for row in program.norm))
            if isfinite(bounds(program, pair)[0]):
                return pair
    return None


def _infeasibility(program: Program) -> Pair | None:
    """Farkas: weights under which the constraints add up to -1 >= 0."""
    count = len(program.constraints)
    if not count:
        return None
    *coefficients, constants = zip(*program.constraints, strict=True)
    cancelling = (*((*column, Fraction(0)) for column in coefficients), (*constants, Fraction(1)))
    signs = tuple(unit(k, count + 1) for k in range(len(program.equalities), count))
    weights = _quadratic(least_distance((Fraction(0),) * count, cancelling, signs))
    return Pair(multipliers=weights.point) if weights else None


def _low_point(program: Program) -> Pair:
    """For a program that is unbounded or not convex, a feasible point still bounds the optimum on one side."""
    size = program.size
    if program.convex:
        walls = ((*unit(k, size, Fraction(sign)), REACH) for k in range(size) for sign in (1, -1))
        searches = [replace(program, inequalities=(*program.inequalities, *walls), norm=())]
    else:
        corners = [(REACH,) * size, *(unit(k, size, reach) for k in range(size) for reach in (REACH, -REACH))]
        searches = [least_distance(corner, program.equalities, program.inequalities) for corner in corners]
    points = [Pair(pair.point) for pair in map(_quadratic, searches) if pair]
    return min(points, key=lambda pair: bounds(program, pair)[1], default=Pair())


def _estimate(program: Program, tolerance: float) -> tuple[list[float], list[float]] | None:
    """The optimal point and its multipliers, in floats."""
    try:
        return _solved(program, tolerance)
    except OverflowError:  # a number that no float holds
        return None


def _solved(program: Program, tolerance: float) -> tuple[list[float], list[float]] | None:
    # Imported here, so that checking a certificate loads no solver.
    import cvxpy
    import numpy

    def affine(rows: Sequence[Sequence[Fraction]]) -> cvxpy.Expression:
        table = numpy.array(rows, dtype=float)
        return table[:, :-1] @ z + table[:, -1]

    z = cvxpy.Variable(program.size)
    cost = cvxpy.quad_form(z, numpy.array(program.hessian, dtype=float) / 2, assume_PSD=True)
    if any(program.linear[:-1]):
        cost += numpy.array(program.linear[:-1], dtype=float) @ z
    if program.norm:
        cost += cvxpy.norm(affine(program.norm))
    # cvxpy adds the multiplier times an equality's left side to the cost, and we subtract it.
    constraints = [-affine(program.equalities) == 0] if program.equalities else []
    constraints += [affine(program.inequalities) >= 0] if program.inequalities else []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # "may be inaccurate": the exact step decides
        try:
            cvxpy.Problem(cvxpy.Minimize(cost), constraints).solve(
                solver=cvxpy.CLARABEL, tol_gap_abs=tolerance, tol_gap_rel=tolerance, tol_feas=tolerance
            )
        except (cvxpy.SolverError, ValueError):
            return None
    if z.value is None:
        return None
    multipliers = [float(value) for constraint in constraints for value in numpy.ravel(constraint.dual_value)]
    return numpy.ravel(z.value).tolist(), multipliers
