"""What is true of an atom by its kind: its signs, its bounds, and where it is defined."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from percproof.engines.symbolic.conditions import (
    ANY,
    NONNEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Bounds,
    Sign,
    Signs,
    add_signs,
    power_signs,
    sign_of,
)
from percproof.engines.symbolic.context import Context
from percproof.engines.symbolic.factors import denominators
from percproof.engines.symbolic.polynomials import BINDERS, ONE, ZERO, Atom, Poly
from percproof.engines.symbolic.rewriting import open_binder

_PI_DIGITS = Fraction("3.14159265")


def _signs(context: Context, factor: Atom) -> Signs:
    """Going by its kind and its arguments."""
    match factor.op:
        case "exp" | "pi":
            return POSITIVE
        case "abs":
            return power_signs(context.signs(factor.args[0]), 2)
        case "root":
            return context.signs(factor.args[0]) if factor.tag[0] % 2 else power_signs(context.signs(factor.args[0]), 2)
        case "parity":
            return NONZERO
        case "expect":
            return add_signs([context.signs(factor.args[0])] * 2)
        case "sym" if factor.tag:
            return frozenset().union(*map(sign_of, factor.tag))
        case "gamma":
            return POSITIVE if context.proves(factor.args[0], POSITIVE) else NONZERO
        case "log":
            return context.signs(factor.args[0] - 1) if context.proves(factor.args[0], NONNEGATIVE) else ANY
        case "fn" if factor.name in ("erf", "arctan", "arcsin"):
            return context.signs(factor.args[0])
        case "binom" if all(map(context.is_integer, factor.args)) and context.proves(factor.args[0], NONNEGATIVE):
            inside = (factor.args[1], factor.args[0] - factor.args[1])
            return POSITIVE if all(context.proves(part, NONNEGATIVE) for part in inside) else NONNEGATIVE
        case "power":
            return NONNEGATIVE if context.proves(factor.args[0], NONNEGATIVE) else _nonzero(context, factor.args[0])
        case "sum" | "minimum" | "prod":
            return _of_binder(context, factor)
    return ANY


def _nonzero(context: Context, value: Poly) -> Signs:
    return NONZERO if context.proves(value, NONZERO) else ANY


def _of_binder(context: Context, binder: Atom) -> Signs:
    dummies, body = open_binder(context, binder)
    terms = context.signs(body)
    if binder.op == "prod":
        return terms | POSITIVE if terms <= NONNEGATIVE else _nonzero(context, body)
    if binder.op == "minimum":
        return terms
    is_filled = all(context.proves(context.length(dummy), POSITIVE) for dummy in dummies)
    return add_signs([terms, terms]) | (frozenset() if is_filled else NULL)


def ranges(context: Context, factor: Atom) -> Iterator[Sign]:
    """Linear bounds on an atom."""
    value = factor.poly
    match factor.op:
        case "sym" | "call" | "index" | "real":
            if factor.op == "sym" and factor.tag:
                yield from Bounds(ONE * min(factor.tag), ONE * max(factor.tag)).conditions(value)
            if factor.name in context.bounds and not (factor.op == "call" and any(factor.tag)):
                yield from context.bounds[factor.name].conditions(value)
        case "pi":
            yield from Bounds(ONE * _PI_DIGITS, ONE * (_PI_DIGITS + Fraction(1, 10**8))).conditions(value)
        case "positive" | "zero":
            yield from Bounds(ZERO, ONE).conditions(value)
        case "sin" | "cos" | "parity":
            yield from Bounds(-ONE, ONE).conditions(value)
        case "abs":
            yield from Bounds(-value, value).conditions(factor.args[0])
        case "floor" if not denominators(factor.args[0]):
            yield from Bounds(value, value + 1, open_high=True).conditions(factor.args[0])
        case "exp":
            yield Sign(value - 1, context.signs(factor.args[0]))
        case "fn" if factor.name == "erf":
            yield from Bounds(-ONE, ONE, True, True).conditions(value)


def _is_total(context: Context, factor: Atom) -> bool:
    if factor.op in ("series", "integral", "inverse") or (factor.op == "fn" and factor.name not in ("erf", "arctan")):
        return False
    if factor.op in BINDERS:
        dummies, body = open_binder(context, factor)
        return context.is_total(body) and (
            factor.op != "minimum" or context.needs(context.length(dummies[0]), POSITIVE)
        )
    match factor.op:
        case "log":
            is_defined = context.needs(factor.args[0], NONZERO)
        case "root":
            is_defined = bool(factor.tag[0] % 2) or context.needs(factor.args[0], NONNEGATIVE)
        case "gamma":
            is_defined = context.needs(factor.args[0], POSITIVE)
        case "power":
            inner, exponent = factor.args
            is_defined = context.is_integer(exponent) and (
                context.proves(exponent, NONNEGATIVE) or context.needs(inner, NONZERO)
            )
        case _:
            is_defined = True
    return is_defined and all(map(context.is_total, factor.args))


class KindContext(Context):
    signs_by_kind = _signs
    bounds_by_kind = ranges
    is_total_by_kind = _is_total
