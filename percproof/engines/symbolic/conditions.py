"""Statements about normal forms. A relation is the set of signs that a difference may have."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from msgspec import Struct

from percproof.engines.symbolic.polynomials import Atom, Number, Poly, Stuck

Signs = frozenset[int]

NEGATIVE, NULL, POSITIVE = frozenset({-1}), frozenset({0}), frozenset({1})
NONNEGATIVE, NONPOSITIVE, NONZERO = NULL | POSITIVE, NULL | NEGATIVE, NEGATIVE | POSITIVE
ANY = NULL | NONZERO
RELATIONS = {"=": NULL, "!=": NONZERO, "<": NEGATIVE, "<=": NONPOSITIVE, ">": POSITIVE, ">=": NONNEGATIVE}


class Sign(NamedTuple):
    value: Poly
    allowed: Signs


class All(Struct, frozen=True):
    parts: tuple[Condition, ...]


class Either(Struct, frozen=True):
    parts: tuple[Condition, ...]


class Every(Struct, frozen=True):
    """The body holds for each value of the dummy within its bounds."""

    dummy: Atom
    body: Condition


Condition = Sign | All | Either | Every


class Bounds(Struct, frozen=True):
    low: Poly | None = None
    high: Poly | None = None
    open_low: bool = False
    open_high: bool = False

    def conditions(self, value: Poly) -> Iterator[Sign]:
        if self.low is not None:
            yield Sign(value - self.low, POSITIVE if self.open_low else NONNEGATIVE)
        if self.high is not None:
            yield Sign(self.high - value, POSITIVE if self.open_high else NONNEGATIVE)


def negate(condition: Condition) -> Condition:
    match condition:
        case Sign(value, allowed):
            return Sign(value, ANY - allowed)
        case All(parts):
            return Either(tuple(map(negate, parts)))
        case Either(parts):
            return All(tuple(map(negate, parts)))
    raise Stuck


def implies(premises: Iterable[Condition], conclusion: Condition) -> Condition:
    escapes = tuple(map(negate, premises))
    return Either((*escapes, conclusion)) if escapes else conclusion


def conjuncts(condition: Condition, dummies: tuple[Atom, ...] = ()) -> Iterator[tuple[tuple[Atom, ...], Sign | Either]]:
    """The parts that must all hold, each with the dummies for all of whose values it must."""
    if isinstance(condition, All):
        for part in condition.parts:
            yield from conjuncts(part, dummies)
    elif isinstance(condition, Every):
        yield from conjuncts(condition.body, (*dummies, condition.dummy))
    else:
        yield dummies, condition


def values_in(*conditions: Condition) -> Iterator[Poly]:
    for condition in conditions:
        if isinstance(condition, Sign):
            yield condition.value
        else:
            yield from values_in(*([condition.body] if isinstance(condition, Every) else condition.parts))


def map_values(condition: Condition, change: Callable[[Poly], Poly]) -> Condition:
    if isinstance(condition, Sign):
        return Sign(change(condition.value), condition.allowed)
    if isinstance(condition, Every):
        return Every(condition.dummy, map_values(condition.body, change))
    return type(condition)(tuple(map_values(part, change) for part in condition.parts))


def sign_of(number: Number) -> Signs:
    return POSITIVE if number > 0 else NEGATIVE if number else NULL


def add_signs(terms: Iterable[Signs]) -> Signs:
    total = NULL
    for signs in terms:
        total = _sum_signs(total, signs)
        if total == ANY:
            break
    return total


def multiply_signs(factors: Iterable[Signs]) -> Signs:
    total = POSITIVE
    for signs in factors:
        total = _product_signs(total, signs)
    return total


def power_signs(signs: Signs, exponent: int) -> Signs:
    kept = signs if exponent > 0 else signs - NULL
    return kept if exponent % 2 else _square_signs(kept)


@cache
def _sum_signs(first: Signs, second: Signs) -> Signs:
    return frozenset().union(*(ANY if a * b < 0 else sign_of(a + b) for a in first for b in second))


@cache
def _product_signs(first: Signs, second: Signs) -> Signs:
    return frozenset(a * b for a in first for b in second)


@cache
def _square_signs(signs: Signs) -> Signs:
    return frozenset(sign * sign for sign in signs)
