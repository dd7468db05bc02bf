"""Scalars: exact `int` and `fmpq`, the balls `arb` and `acb`, infinities, and dual numbers over all of these.

They add, subtract and multiply with Python's operators. Whatever can be undefined or in doubt is a function here.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from flint import acb, arb, fmpq
from msgspec import Struct

from percproof.engines.numeric.meter import Imprecise, ShapeClash, Undefined, meter

Value = Any  # a scalar, or an array of `arrays.py`
Function = Callable[[Value], Value]

EXACT = (int, fmpq)
BALLS = (arb, acb)
HALF = fmpq(1, 2)
_LARGEST_INTEGER = arb(2) ** 8192


class Subtracting:
    """For a kind of value that adds and negates."""

    __slots__ = ()

    def __sub__(self: Value, other: Value) -> Value:
        return self + -other

    def __rsub__(self: Value, other: Value) -> Value:
        return -self + other


class Dual(Subtracting, Struct, eq=False, gc=False):
    """primal + tangent * epsilon. Each derivative has its own tag, and a part holds only lower tags."""

    tag: int
    primal: Value
    tangent: Value

    def __add__(self, other: Value) -> Value:
        if type(other) is Dual and other.tag >= self.tag:
            if other.tag > self.tag:
                return other + self
            return Dual(self.tag, self.primal + other.primal, self.tangent + other.tangent)
        return Dual(self.tag, self.primal + other, self.tangent) if type(other) in _FINITE else NotImplemented

    def __mul__(self, other: Value) -> Value:
        if type(other) is Dual and other.tag >= self.tag:
            if other.tag > self.tag:
                return other * self
            return Dual(self.tag, self.primal * other.primal, self.primal * other.tangent + self.tangent * other.primal)
        return Dual(self.tag, self.primal * other, self.tangent * other) if type(other) in _FINITE else NotImplemented

    def __neg__(self) -> Dual:
        return Dual(self.tag, -self.primal, -self.tangent)

    __radd__ = __add__
    __rmul__ = __mul__


_FINITE = frozenset({int, fmpq, arb, acb, Dual})


class Infinity(Subtracting):
    __slots__ = ("sign",)

    def __init__(self, direction: int) -> None:
        self.sign = direction

    def __add__(self, other: Value) -> Infinity:
        if type(other) is Infinity and other.sign != self.sign:
            raise Undefined("it subtracts infinity from infinity")
        return self if is_scalar(other) else NotImplemented

    def __mul__(self, other: Value) -> Infinity:
        if not is_scalar(other):
            return NotImplemented
        if sign(other) == 0:
            raise Undefined("it multiplies infinity by zero")
        return Infinity(self.sign * sign(other))

    def __neg__(self) -> Infinity:
        return Infinity(-self.sign)

    __radd__ = __add__
    __rmul__ = __mul__


def is_scalar(value: Value) -> bool:
    return type(value) in _FINITE or type(value) is Infinity


def exact(value: Fraction) -> Value:
    return value.numerator if value.denominator == 1 else fmpq(value.numerator, value.denominator)


def ball(value: Value) -> Value:
    if type(value) in EXACT:
        return arb(value)
    if type(value) in BALLS:
        return value
    raise Undefined("a finite number is needed") if is_scalar(value) else ShapeClash("an array stands for a number")


def split(value: Value, tag: int) -> tuple[Value, Value]:
    """A scalar's primal and tangent for the newest derivative."""
    return (value.primal, value.tangent) if type(value) is Dual and value.tag == tag else (value, 0)


def plain(value: Value) -> Value:
    while type(value) is Dual:
        value = value.primal
    return value


def is_zero(value: Value) -> bool:
    """Whether it is certainly zero."""
    return not value if type(value) in EXACT else type(value) in BALLS and value.is_zero()


def is_nonzero(value: Value) -> bool:
    """Whether it is certainly not zero."""
    if type(value) is fmpq or type(value) is int:
        return bool(value)
    while type(value) is Dual:
        value = value.primal
    if type(value) in BALLS:
        return bool(value.is_finite() and not value.contains(0))
    return bool(value != 0)


def sign(value: Value) -> int:
    kind = type(value)
    if kind is int:
        return 1 if value > 0 else -1 if value else 0
    if kind is fmpq:
        return (1 if value.p > 0 else -1) if value else 0
    if kind is arb:
        # A comparison of balls is true only when it is certain.
        if value > 0:
            return 1
        if value < 0:
            return -1
        if value.is_zero():
            return 0
        raise Imprecise("a value is too close to zero to tell its sign")
    if kind is acb:
        if not meter.continuing and not (value.imag.contains(0) and value.imag.rad() < 1e-20):
            raise Undefined("it orders complex numbers")
        return sign(value.real)
    if kind is Dual:
        if direction := sign(value.primal):
            return direction
        raise Undefined("it differentiates at a kink, a jump or the end of a domain")
    if kind is Infinity:
        return int(value.sign)
    raise ShapeClash("an array stands for a number")


def order(left: Value, right: Value) -> int:
    """The sign of left - right, for a function that is piecewise in it."""
    both_infinite = type(left) is Infinity and type(right) is Infinity
    return branch(sign(left.sign - right.sign) if both_infinite else sign(left - right))


def branch(taken: int) -> int:
    if meter.branches is not None:
        meter.branches.append(taken)
    return taken


def whole(value: Value) -> int | None:
    """The integer that a value certainly is."""
    kind = type(value)
    if kind is int:
        return value
    if kind is fmpq:
        return int(value.p) if value.q == 1 else None
    if kind is arb and value.is_integer() and abs(value) < _LARGEST_INTEGER:
        return int(value.unique_fmpz())
    return None


def integer(value: Value) -> int:
    result = value if type(value) is int else whole(value)
    if result is None:
        raise Undefined("an integer is needed") if is_scalar(value) else ShapeClash("an array stands for an integer")
    return result


def reciprocal(value: Value) -> Value:
    kind = type(value)
    if kind is Dual:
        inverse = reciprocal(value.primal)
        return Dual(value.tag, inverse, -value.tangent * inverse * inverse)
    if kind is Infinity:
        return 0
    if kind not in _FINITE:
        raise ShapeClash("it divides by an array")
    if is_nonzero(value):
        return fmpq(1, value) if kind is int else 1 / value
    raise Undefined("it divides by zero") if is_zero(value) else Imprecise("a divisor is too close to zero")


def divide(top: Value, bottom: Value) -> Value:
    if type(bottom) is int and bottom:
        return top / bottom if type(top) is fmpq else top * fmpq(1, bottom)
    if type(bottom) is fmpq and type(top) is fmpq and bottom:
        return top / bottom
    return top * reciprocal(bottom)


def bits(value: Value) -> int:
    """The room that an exact value takes."""
    return value.bit_length() if type(value) is int else value.height_bits() if type(value) is fmpq else 0


def size(value: Value) -> arb:
    """A lower bound of the modulus, as a point, so that sizes can be compared."""
    return ball(value).abs_lower()


def widened(value: Value, radius: Value) -> Value:
    """A ball around `value` whose radius is only an estimate."""
    meter.estimated = True
    error = arb(0, ball(radius).abs_upper())
    return value + (acb(error, error) if type(value) is acb else error)


def agree(left: Value, right: Value) -> bool:
    """False if two scalars certainly differ, and True if they are equal or their balls are tight and overlap."""
    if type(left) in EXACT and type(right) in EXACT:
        return bool(left == right)
    if type(left) is Infinity or type(right) is Infinity:
        return type(left) is type(right) and left.sign == right.sign
    gap = ball(left - right)
    if is_nonzero(gap):
        return False
    scale = max(size(left), size(right))
    if gap.is_finite() and gap.abs_upper() <= (1e-7 if meter.estimated else 1e-15) * (scale if scale > 0 else 1):
        return True
    raise Imprecise("the two sides could not be computed precisely enough")
