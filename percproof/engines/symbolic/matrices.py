"""Vectors and matrices in index form: each is its size and a rule for its entries."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, reduce

from msgspec import Struct

from percproof.engines.symbolic.conditions import NONNEGATIVE
from percproof.engines.symbolic.context import Context
from percproof.engines.symbolic.factors import factorise, from_factors, invert, real_only
from percproof.engines.symbolic.functions import is_zero, power
from percproof.engines.symbolic.polynomials import (
    ONE,
    ZERO,
    Atom,
    Poly,
    Stuck,
    add_all,
    atom,
    constant,
    magnitude,
    multiply_all,
)
from percproof.engines.symbolic.rewriting import builds, close_binder, open_binder, refresh, substitute
from percproof.engines.symbolic.sums import product, summation

MAX_COFACTORS = 6  # the size up to which a determinant is written out
MAX_POWER = 64

Entry = Callable[[Poly, Poly], Poly]


class Matrix(Struct, frozen=True, eq=False):
    """A multiple of an identity that fits whatever it meets has the size `FITTING`."""

    rows: Poly
    columns: Poly
    entry: Entry
    factors: tuple[Value, ...] = ()  # if it is their product
    inverse_of: Matrix | None = None


Value = Poly | Matrix
FITTING = constant(-1)


def matrix(rows: Poly, columns: Poly, entry: Entry, *factors: Value, inverse_of: Matrix | None = None) -> Value:
    return entry(ONE, ONE) if rows == columns == ONE else Matrix(rows, columns, cache(entry), factors, inverse_of)


def identity(context: Context, size: Poly) -> Value:
    return matrix(size, size, lambda row, column: is_zero(context, row - column))


def scalar(value: Value) -> Poly:
    if isinstance(value, Matrix):
        raise Stuck
    return value


def shape(value: Value) -> tuple[Poly, Poly]:
    return (value.rows, value.columns) if isinstance(value, Matrix) else (ONE, ONE)


def entry(value: Value, row: Poly, column: Poly) -> Poly:
    return value.entry(row, column) if isinstance(value, Matrix) else value


def as_vector(value: Value) -> tuple[Poly, Callable[[Poly], Poly]]:
    """The length and the entries of a column or a row."""
    rows, columns = shape(value)
    if ONE not in (rows, columns):
        raise Stuck
    return (rows, lambda k: entry(value, k, ONE)) if columns == ONE else (columns, lambda k: entry(value, ONE, k))


def side(value: Value) -> Poly:
    """The size of a square matrix."""
    rows, columns = shape(value)
    if rows != columns or rows == FITTING:
        raise Stuck
    return rows


def entrywise(operation: Callable[..., Poly], *values: Value) -> Value:
    """Scalars are repeated to fit."""
    shapes = {shape(value) for value in values if isinstance(value, Matrix)}
    if not shapes:
        return operation(*values)
    if len(shapes) > 1 or (FITTING, FITTING) in shapes:
        raise Stuck
    return matrix(*shapes.pop(), lambda row, column: operation(*(entry(value, row, column) for value in values)))


def add(values: Sequence[Value]) -> Value:
    values = [value for value in values if value != ZERO]
    shapes = {shape(value) for value in values}
    if len(shapes) > 1:
        shapes = {pair for pair in shapes if pair != (FITTING, FITTING)}
        if len(shapes) > 1 or any(rows != columns for rows, columns in shapes):
            raise Stuck
    rows, columns = shapes.pop() if shapes else (ONE, ONE)
    return matrix(rows, columns, lambda row, column: add_all(entry(value, row, column) for value in values))


def multiply(context: Context, left: Value, right: Value) -> Value:
    if not isinstance(left, Matrix) or not isinstance(right, Matrix):
        size = shape(left if isinstance(left, Matrix) else right)
        return matrix(*size, lambda row, column: entry(left, row, column) * entry(right, row, column), left, right)
    if left.rows == FITTING or right.rows == FITTING:
        fitting, other = (left, right) if left.rows == FITTING else (right, left)
        return multiply(context, fitting.entry(ONE, ONE), other)
    if left.columns != right.rows:
        raise Stuck

    def of_product(row: Poly, column: Poly) -> Poly:
        return summation(context, ONE, left.columns, lambda k: left.entry(row, k) * right.entry(k, column))

    return matrix(left.rows, right.columns, of_product, left, right)


def inner(context: Context, left: Value, right: Value) -> Poly:
    """Of real vectors only: for complex ones, authors differ on which is conjugated."""
    (length, first), (other, second) = as_vector(left), as_vector(right)
    if length != other:
        raise Stuck
    return summation(context, ONE, length, lambda k: real_only(first(k)) * real_only(second(k)))


def transpose(value: Value) -> Value:
    if not isinstance(value, Matrix):
        return value
    factors = tuple(map(transpose, reversed(value.factors)))
    undone = transpose(value.inverse_of) if value.inverse_of else None
    return Matrix(
        value.columns,
        value.rows,
        lambda row, column: value.entry(column, row),
        factors,
        undone if isinstance(undone, Matrix) else None,
    )


def whole_matrix_power(context: Context, value: Matrix, exponent: int) -> Value:
    if abs(exponent) > MAX_POWER:
        raise Stuck
    unit = inverse(context, value) if exponent < 0 else value
    if exponent == 0:
        return identity(context, side(value))
    return reduce(lambda left, right: multiply(context, left, right), [unit] * abs(exponent))


def blocks(context: Context, rows: Sequence[Sequence[Value]]) -> Value:
    """A literal matrix. Its blocks must have literal sizes."""
    table: list[list[Poly]] = []
    for row in rows:
        parts = [listed(block) for block in row]
        if len({len(part) for part in parts}) != 1:
            raise Stuck
        table += [[item for line in lines for item in line] for lines in zip(*parts, strict=True)]
    if len({len(line) for line in table}) != 1:
        raise Stuck

    def pick(index: Poly, options: Sequence[Poly]) -> Poly:
        if index.whole is None:
            return add_all(is_zero(context, index - place) * option for place, option in enumerate(options, 1))
        if not 1 <= index.whole <= len(options):
            raise Stuck
        return options[index.whole - 1]

    height, width = constant(len(table)), constant(len(table[0]))
    return matrix(height, width, lambda row, column: pick(row, [pick(column, line) for line in table]))


def listed(value: Value) -> list[list[Poly]]:
    height, width = (size.whole or 0 for size in shape(value))
    if not (0 < height <= MAX_POWER and 0 < width <= MAX_POWER):
        raise Stuck
    return [[entry(value, constant(i + 1), constant(j + 1)) for j in range(width)] for i in range(height)]


def _is_small(value: Matrix) -> bool:
    return 0 < (side(value).whole or 0) <= MAX_COFACTORS


def _square_factors(value: Matrix) -> tuple[Value, ...]:
    is_square = all(not isinstance(part, Matrix) or shape(part) == shape(value) for part in value.factors)
    return value.factors if is_square else ()


def _minor(table: list[list[Poly]], row: int, column: int) -> Poly:
    """With the sign of its place."""
    rest = [line[:column] + line[column + 1 :] for line in table[:row] + table[row + 1 :]]
    return _expand(rest) * (-1) ** (row + column)


def _expand(table: list[list[Poly]]) -> Poly:
    return add_all(item * _minor(table, 0, place) for place, item in enumerate(table[0]) if item) if table else ONE


def _generic(context: Context, value: Matrix) -> tuple[list[Atom], Poly]:
    dummies = [context.index(ONE, side(value)), context.index(ONE, side(value))]
    return dummies, real_only(value.entry(dummies[0].poly, dummies[1].poly))


def determinant(context: Context, value: Value) -> Poly:
    if not isinstance(value, Matrix):
        return value
    if _is_small(value):
        return _expand(listed(value))
    if value.inverse_of:
        return invert(determinant(context, value.inverse_of))
    if factors := _square_factors(value):
        return multiply_all(
            determinant(context, part) if isinstance(part, Matrix) else power(context, part, value.rows)
            for part in factors
        )
    return _determinant(context, *_generic(context, value))


def _determinant(context: Context, dummies: list[Atom], body: Poly) -> Poly:
    for first, second in (dummies, dummies[::-1]):
        beyond = context.fork(first, second)
        beyond.assume(second.poly - first.poly - 1, NONNEGATIVE)
        if not refresh(beyond, body, everything=True):  # it is triangular
            return product(context, first, substitute(context, body, {second: first.poly}))
    both = (close_binder(context, "matrix", order, body) for order in (dummies, dummies[::-1]))
    return atom("det", min(both, key=hash)).poly


def inverse(context: Context, value: Value) -> Value:
    if not isinstance(value, Matrix):
        return invert(value)
    if value.inverse_of:
        return value.inverse_of
    if value.rows == FITTING:
        return multiply(context, invert(value.entry(ONE, ONE) ** 2), value)
    if _is_small(value):
        table = listed(value)
        scale = invert(_expand(table))
        return blocks(context, [[_minor(table, j, i) * scale for j in range(len(table))] for i in range(len(table))])
    if factors := _square_factors(value):
        inverses = (inverse(context, part) for part in reversed(factors))
        return reduce(lambda left, right: multiply(context, left, right), inverses)
    return matrix(value.rows, value.rows, _inverse_entry(context, *_generic(context, value)), inverse_of=value)


def _inverse_entry(context: Context, dummies: list[Atom], body: Poly) -> Entry:
    first, second = dummies
    content, powers = factorise(body)
    steady = {part: n for part, n in powers.items() if _is_steady([part], dummies)}
    if is_zero(context, first.poly - second.poly) in powers:  # it is diagonal
        diagonal = substitute(context, body, {second: first.poly})
        return lambda row, column: is_zero(context, row - column) * invert(substitute(context, diagonal, {first: row}))
    scale = invert(from_factors(magnitude(content), steady))
    body = from_factors(1 if content > 0 else -1, {part: n for part, n in powers.items() if part not in steady})
    plain, flipped = (close_binder(context, "matrix", order, body) for order in (dummies, dummies[::-1]))

    def of_inverse(*indices: Poly) -> Poly:
        if plain == flipped:
            return atom("inverse", plain, *sorted(indices, key=hash), tag=(1,)).poly * scale
        return (
            atom("inverse", *((plain, *indices) if hash(plain) < hash(flipped) else (flipped, *indices[::-1]))).poly
            * scale
        )

    return of_inverse


def _is_steady(values: Sequence[Poly], dummies: list[Atom]) -> bool:
    return all(dummy.name not in value.free for dummy in dummies for value in values)


def open_matrix(context: Context, closed: Poly) -> tuple[list[Atom], Poly]:
    assert closed.atom
    return open_binder(context, closed.atom)


def inverse_entry(context: Context, closed: Poly, row: Poly, column: Poly) -> Poly:
    return _inverse_entry(context, *open_matrix(context, closed))(row, column)


@builds("matrix")
def _rebuild_matrix(context: Context, _: Atom, dummies: list[Atom], body: Poly) -> Poly:
    return close_binder(context, "matrix", dummies, body)


@builds("det", "inverse")
def _rebuild(context: Context, old: Atom, closed: Poly, *indices: Poly) -> Poly:
    if closed == old.args[0]:
        return atom(old.op, closed, *(sorted(indices, key=hash) if old.tag else indices), tag=old.tag).poly
    return inverse_entry(context, closed, *indices) if indices else _determinant(context, *open_matrix(context, closed))
