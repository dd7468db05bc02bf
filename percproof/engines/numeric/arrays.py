"""Vectors and matrices of any scalars. A vector is a column, and a 1 x 1 matrix is always stored as its scalar."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from operator import add, mul

from flint import acb

from percproof.engines.numeric.meter import ShapeClash, Undefined, Unsupported, meter
from percproof.engines.numeric.scalars import Subtracting, Value, integer, is_zero, plain

Rows = list[list[Value]]


class Array(Subtracting):
    __slots__ = ()

    def __neg__(self) -> Value:
        return -1 * self

    def __rmul__(self, other: Value) -> Value:
        return entrywise(partial(mul, other), self)


class Matrix(Array):
    __slots__ = ("rows", "shape")

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.shape = (len(rows), len(rows[0]))

    def __add__(self, other: Value) -> Value:
        if is_zero(other):
            return self
        if type(other) is Identity and self.shape[0] == self.shape[1]:
            other = other.sized(self.shape[0])
        if shape(other) != self.shape:
            raise clash("added to", self, other)
        meter.spend(self.shape[0] * self.shape[1])
        pairs = zip(self.rows, other.rows, strict=True)
        return Matrix([[*map(add, mine, theirs)] for mine, theirs in pairs])

    def __mul__(self, other: Value) -> Value:
        if type(other) is not Matrix:
            return self.__rmul__(other.scale if type(other) is Identity else other)
        if self.shape[1] != other.shape[0]:
            raise clash("times", self, other)
        meter.spend(self.shape[0] * self.shape[1] * other.shape[1])
        columns = list(zip(*other.rows, strict=True))
        return matrix([[sum(map(mul, row, column)) for column in columns] for row in self.rows])

    __radd__ = __add__


class Identity(Array):
    """A multiple of the identity, of whatever size it meets."""

    __slots__ = ("scale",)

    def __init__(self, scale: Value) -> None:
        self.scale = scale

    def sized(self, count: int) -> Value:
        return diagonal([self.scale] * count)

    def __add__(self, other: Value) -> Value:
        if type(other) is Identity:
            return Identity(self.scale + other.scale)
        return other + self if type(other) is Matrix else self if is_zero(other) else self.scale + other

    def __mul__(self, other: Value) -> Value:
        return self.scale * other if isinstance(other, Array) else Identity(self.scale * other)

    def __rmul__(self, other: Value) -> Value:
        return self * other

    __radd__ = __add__


def matrix(rows: Rows) -> Value:
    if not rows or not rows[0]:
        raise Undefined("an array is empty")
    return rows[0][0] if len(rows) == len(rows[0]) == 1 else Matrix(rows)


def column(values: Sequence[Value]) -> Value:
    return matrix([[value] for value in values])


def diagonal(values: Sequence[Value]) -> Value:
    meter.spend(len(values) ** 2)
    return matrix([[value if i == j else 0 for j in range(len(values))] for i, value in enumerate(values)])


def rows_of(value: Value) -> Rows:
    if type(value) is Identity:
        raise ShapeClash("the size of an identity matrix is not known")
    return value.rows if type(value) is Matrix else [[value]]


def shape(value: Value) -> tuple[int, int]:
    return value.shape if type(value) is Matrix else (1, 1)


def entries(value: Value) -> list[Value]:
    if not isinstance(value, Array):
        return [value]
    found: list[Value] = []
    for row in rows_of(value):
        found += row
    return found


def shaped_like(model: Value, values: Sequence[Value]) -> Value:
    if len(values) == 1:
        return values[0]
    if (width := shape(model)[1]) == 1:
        return column(values)
    return matrix([list(values[start : start + width]) for start in range(0, len(values), width)])


def is_vector(value: Value) -> bool:
    return 1 in shape(value)


def clash(verb: str, left: Value, right: Value) -> ShapeClash:
    """Without the sizes, which were drawn and are not the author's."""
    first, second = _kind(left), _kind(right)
    return ShapeClash(f"{first} {verb} {second}" + " of another size" * (first == second and verb != "times"))


def _kind(value: Value) -> str:
    if type(value) is not Matrix:
        return "a number"
    return "a column vector" if value.shape[1] == 1 else "a row vector" if value.shape[0] == 1 else "a matrix"


def entrywise(function: Callable[..., Value], first: Value, *rest: Value) -> Value:
    """A scalar function on each entry. Its scalar arguments are the same for all."""
    if not rest:
        if not isinstance(first, Array):
            return function(first)
        rows = rows_of(first)
        meter.spend(len(rows) * len(rows[0]))
        return Matrix([[*map(function, row)] for row in rows])
    arrays = [value for value in (first, *rest) if isinstance(value, Array)]
    if not arrays:
        return function(first, *rest)
    count = len(entries(arrays[0]))
    meter.spend(count)
    for other in arrays[1:]:
        if shape(other) != shape(arrays[0]):
            raise clash("taken entry by entry with", arrays[0], other)
    arguments = (entries(value) if isinstance(value, Array) else [value] * count for value in (first, *rest))
    return shaped_like(arrays[0], list(map(function, *arguments)))


def transpose(value: Value) -> Value:
    return Matrix([list(row) for row in zip(*value.rows, strict=True)]) if type(value) is Matrix else value


def inner(left: Value, right: Value) -> Value:
    if shape(left) != shape(right) and not (is_vector(left) and shape(left) == shape(right)[::-1]):
        raise clash("in an inner product with", left, right)
    if meter.imaginary and any(type(plain(entry)) is acb for entry in entries(left) + entries(right)):
        raise Unsupported("conventions differ on the inner product of complex vectors")
    return sum(map(mul, entries(left), entries(right)))


def dot(left: Value, right: Value) -> Value:
    vectors = type(left) is Matrix and is_vector(left) and shape(left) == shape(right)
    return inner(left, right) if vectors else left * right


def at(value: Value, *indices: Value) -> Value:
    places = [integer(index) for index in indices]
    if type(value) is Identity and len(places) == 2:
        return value.scale * int(places[0] == places[1])
    if len(places) == 1 and is_vector(value):
        places = [1, *places] if shape(value)[0] == 1 else [*places, 1]
    if len(places) != 2:
        raise ShapeClash(f"{_kind(value)} is given the wrong number of subscripts")
    (row, place), (height, width) = places, shape(value)
    if not (1 <= row <= height and 1 <= place <= width):
        raise Undefined("an index is out of range")
    return rows_of(value)[row - 1][place - 1]


def stacked(items: list[Value]) -> Value:
    """A column of scalars, or the matrix that has the given vectors as its rows."""
    if Matrix not in (kinds := set(map(type, items))) and Identity not in kinds:
        return column(items)
    for item in items:
        if shape(item) != shape(items[0]) or not is_vector(item):
            raise clash("stacked on", items[0], item)
    return matrix([entries(item) for item in items])


def blocks(grid: Rows) -> Value:
    """A matrix from rows of blocks. A zero, or an identity without a size, fills the room that the others leave."""
    if not any(isinstance(block, Array) for row in grid for block in row) and len(set(map(len, grid))) == 1:
        return matrix(grid)
    heights = [max(shape(block)[0] for block in row) for row in grid]
    widths = [max(shape(row[j])[1] for row in grid if j < len(row)) for j in range(max(map(len, grid)))]
    for i, row in enumerate(grid):
        for j, block in enumerate(row):
            if type(block) is Identity:
                heights[i] = widths[j] = max(heights[i], widths[j])
    result: Rows = []
    for row, height in zip(grid, heights, strict=True):
        filled = [_filled(block, height, width) for block, width in zip(row, widths, strict=False)]
        if any(len(block) != height for block in filled):
            raise ShapeClash("the blocks of a row differ in height")
        result += [[entry for block in filled for entry in block[line]] for line in range(height)]
    if len(set(map(len, result))) > 1:
        raise ShapeClash("the rows of a matrix differ in length")
    return matrix(result)


def _filled(block: Value, height: int, width: int) -> Rows:
    if is_zero(block):
        return [[0] * width for _ in range(height)]
    return rows_of(block.sized(height) if type(block) is Identity else block)
