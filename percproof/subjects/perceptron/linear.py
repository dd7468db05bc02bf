"""Exact linear algebra on lists of rows. flint does the elimination."""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from operator import mul

from flint import fmpq, fmpq_mat

Number = int | Fraction
Vector = Sequence[Number]
Rows = Sequence[Vector]


def dot(left: Vector, right: Vector) -> Number:
    return sum(map(mul, left, right))


def fields(rows: Rows, weights: Vector) -> list[Number]:
    """The inner product of each row with `weights`."""
    return [dot(row, weights) for row in rows]


def columns(rows: Rows) -> list[Vector]:
    return list(zip(*rows, strict=True))


def combine(rows: Rows, coefficients: Vector) -> list[Number]:
    return fields(columns(rows), coefficients)


def gram(rows: Rows) -> list[list[Number]]:
    return [fields(rows, row) for row in rows]


def signed(rows: Rows, signs: Vector) -> list[list[Number]]:
    return [[sign * entry for entry in row] for row, sign in zip(rows, signs, strict=True)]


def whole_multiple(vector: Vector) -> list[int]:
    """A positive multiple with no fractions. Products of integers cost a tenth as much."""
    scale = lcm(*(entry.denominator for entry in vector))
    return [entry.numerator * (scale // entry.denominator) for entry in vector]


def rank(rows: Rows) -> int:
    return int(_matrix(rows).rank())


def solve(rows: Rows, values: Vector) -> list[Fraction] | None:
    """A vector whose `fields` are `values`, if there is one. Its free entries are 0."""
    size = len(rows[0])
    pivots = _echelon([[*row, value] for row, value in zip(rows, values, strict=True)])
    return None if size in pivots else [pivots[k][size] if k in pivots else Fraction(0) for k in range(size)]


def null_space(rows: Rows, size: int) -> list[list[Fraction]]:
    """A basis of the vectors with `size` entries that are orthogonal to every row."""
    pivots = _echelon(rows)
    free = [k for k in range(size) if k not in pivots]
    return [[-pivots[k][chosen] if k in pivots else Fraction(k == chosen) for k in range(size)] for chosen in free]


def _echelon(rows: Rows) -> dict[int, list[Fraction]]:
    """The rows of the reduced echelon form, by the column of their pivot."""
    reduced, count = _matrix(rows).rref()
    kept = [[Fraction(int(entry.p), int(entry.q)) for entry in row] for row in reduced.tolist()[:count]]
    return {next(k for k, entry in enumerate(row) if entry): row for row in kept}


def _matrix(rows: Rows) -> fmpq_mat:
    return fmpq_mat([[fmpq(entry.numerator, entry.denominator) for entry in row] for row in rows])
