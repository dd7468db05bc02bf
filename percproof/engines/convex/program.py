"""A problem in exact numbers, and what a primal and dual pair proves about its optimum.

This is the part to trust. The solver only proposes a pair; `bounds` works out what follows from it.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from math import inf, isqrt

from msgspec import Struct

Vector = tuple[Fraction, ...]
Affine = Vector  # a coefficient for each unknown, then the constant
Bound = Fraction | float  # the only floats are the two infinities

ROOT_PRECISION = 10**12


class Program(Struct, frozen=True, dict=True):
    """Minimise z'Hz/2 + linear(z) + |norm(z)|, where each equality is 0 and each inequality is at least 0."""

    hessian: tuple[Vector, ...]
    linear: Affine
    equalities: tuple[Affine, ...] = ()
    inequalities: tuple[Affine, ...] = ()
    norm: tuple[Affine, ...] = ()

    @property
    def size(self) -> int:
        return len(self.hessian)

    @property
    def constraints(self) -> tuple[Affine, ...]:
        return self.equalities + self.inequalities

    @cached_property
    def convex(self) -> bool:
        return squares(self.hessian) is not None

    def admits(self, point: Vector) -> bool:
        return all(apply(row, point) == 0 for row in self.equalities) and all(
            apply(row, point) >= 0 for row in self.inequalities
        )

    def smooth_part(self, point: Vector) -> Fraction:
        return dot(point, [dot(row, point) for row in self.hessian]) / 2 + apply(self.linear, point)


class Pair(Struct, frozen=True):
    """A primal point and the dual's answer to it. Either may be absent."""

    point: Vector | None = None
    multipliers: Vector | None = None  # one for each constraint; without a point, Farkas's proof of infeasibility
    slope: Vector = ()  # the norm is at least its product with this vector, which is no longer than 1


def bounds(program: Program, pair: Pair) -> tuple[Bound, Bound]:
    """A lower and an upper bound of the optimum, which is +inf for an infeasible program."""
    return _lower(program, pair), _upper(program, pair.point)


def _upper(program: Program, point: Vector | None) -> Bound:
    if point is None or not program.admits(point):
        return inf
    inside = [apply(row, point) for row in program.norm]
    return program.smooth_part(point) + _root_from_above(dot(inside, inside))


def _lower(program: Program, pair: Pair) -> Bound:
    """Weak duality: no feasible point does better than the least value of the Lagrangian."""
    if pair.multipliers is None or any(value < 0 for value in pair.multipliers[len(program.equalities) :]):
        return -inf
    penalty = _combine(pair.multipliers, program.constraints, program.size)
    if pair.point is None:
        return inf if not any(penalty[:-1]) and penalty[-1] < 0 else -inf
    tangent = _combine(pair.slope, program.norm, program.size)
    stationary = all(
        dot(row, pair.point) + program.linear[k] + tangent[k] == penalty[k] for k, row in enumerate(program.hessian)
    )
    if not (stationary and program.convex and dot(pair.slope, pair.slope) <= 1):
        return -inf
    return program.smooth_part(pair.point) + apply(tangent, pair.point) - apply(penalty, pair.point)


def squares(matrix: Sequence[Sequence[Fraction]]) -> list[tuple[Fraction, Vector]] | None:
    """The matrix as a sum of d v v' with each d > 0, or None unless it is symmetric and positive semi-definite."""
    rest, found = [list(row) for row in matrix], []
    for k in range(len(rest)):
        row, pivot = rest[k], rest[k][k]
        if pivot < 0 or (pivot == 0 and any(row)) or row != [other[k] for other in rest]:
            return None
        if pivot:
            direction = tuple(Fraction(entry, pivot) for entry in row)
            found.append((pivot, direction))
            rest = [
                [entry - other[k] * step for entry, step in zip(other, direction, strict=True)] if other[k] else other
                for other in rest
            ]
    return found


def dot(left: Sequence[Fraction], right: Sequence[Fraction]) -> Fraction:
    return sum((a * b for a, b in zip(left, right, strict=True) if a and b), Fraction(0))


def apply(row: Affine, point: Vector) -> Fraction:
    return dot(row[:-1], point) + row[-1]


def unit(position: int, length: int, value: Fraction = Fraction(1)) -> Vector:
    return tuple(value if k == position else Fraction(0) for k in range(length))


def least_distance(centre: Vector, equalities: tuple[Affine, ...], inequalities: tuple[Affine, ...]) -> Program:
    """The program whose solution is the feasible point nearest to `centre`."""
    identity = tuple(unit(k, len(centre)) for k in range(len(centre)))
    return Program(identity, (*(-entry for entry in centre), Fraction(0)), equalities, inequalities)


def _combine(weights: Vector, rows: Sequence[Affine], size: int) -> Affine:
    return tuple(dot(weights, [row[k] for row in rows]) for k in range(size + 1))


def _root_from_above(square: Fraction) -> Fraction:
    """Exact if the root is rational."""
    scaled = square.numerator * square.denominator * ROOT_PRECISION**2
    root = isqrt(scaled)
    return Fraction(root + (root * root < scaled), square.denominator * ROOT_PRECISION)
