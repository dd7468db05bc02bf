"""Limits: by continuity where that will do, and otherwise by sympy, where it can be believed."""

from collections.abc import Callable

from percproof.engines.symbolic import sympy_bridge
from percproof.engines.symbolic.conditions import NEGATIVE, NONZERO, POSITIVE, Bounds
from percproof.engines.symbolic.context import Context
from percproof.engines.symbolic.derivatives import differentiate
from percproof.engines.symbolic.factors import base, complex_parts, denominators, invert, numerator, together
from percproof.engines.symbolic.functions import I
from percproof.engines.symbolic.polynomials import (
    INFINITE,
    ONE,
    ZERO,
    Atom,
    Monomial,
    Poly,
    Stuck,
    add_all,
    moving_atoms,
    multiply_all,
    nested_atoms,
    term,
)
from percproof.engines.symbolic.rewriting import substitute

MAX_LHOPITAL = 5
_CONTINUOUS = frozenset({"abs", "real", "exp", "sin", "cos", "log", "root", "group", "fn", "call"})


def singular(value: Poly, dummy: Atom) -> list[Poly]:
    """Where one of these is zero, the value may fail to be continuous in the dummy."""
    inside = moving_atoms(value, dummy)
    if any(inner.op not in _CONTINUOUS or inner.name in ("digamma", "zeta") for inner in inside):
        raise Stuck
    divisors = [
        base(below) for part in (value, *(a for inner in inside for a in inner.args)) for below in denominators(part)
    ]
    return divisors + [inner.args[0] for inner in inside if inner.op == "log"]


def rate_of(factor: Atom, dummy: Atom) -> Poly | None:
    line = factor.args[0].linear_in(dummy) if factor.op in ("exp", "cos", "sin") else None
    return line and line[0]


def _dies_away(context: Context, dummy: Atom, monomial: Monomial) -> bool:
    """Whether it is a falling exponential or a negative power, times powers and waves."""
    powers = dict(monomial)
    if not all(a is dummy or (rate_of(a, dummy) and (a.op == "exp" or n > 0)) for a, n in monomial):
        return False
    rate = add_all((rate_of(factor, dummy) or ZERO) * n for factor, n in monomial if factor.op == "exp")
    return context.proves(rate, NEGATIVE) or (not rate and powers.get(dummy, 0) < 0)


def limit(context: Context, value_at: Callable[[Poly], Poly], point: Poly, side: int) -> Poly:
    """A finite limit, from the right if `side` is 1 and from the left if it is -1."""
    if point in (INFINITE, -INFINITE):
        dummy = context.dummy("real", Bounds(ONE, None, open_low=True))
        parts = value_at(dummy.poly if point == INFINITE else -dummy.poly).split_by(dummy)
        body = add_all(term(m) * rest for m, rest in parts.items() if not _dies_away(context, dummy, m))
    else:
        dummy = context.dummy("real", Bounds(ZERO, ONE, open_low=True, open_high=True))
        body = together(value_at(point + dummy.poly * side))
        if (found := _by_continuity(context, dummy, body)) is not None:
            return found
    if dummy.name not in body.free:
        return body
    real, imaginary = (_by_sympy(context, dummy, part, point in (INFINITE, -INFINITE)) for part in complex_parts(body))
    return real + imaginary * I


def _by_sympy(context: Context, dummy: Atom, body: Poly, is_infinite: bool) -> Poly:
    def of(part: Poly) -> Poly:
        if _is_race(dummy, part, is_infinite) or not _is_generic(context, dummy, part, is_infinite):
            raise Stuck
        answer = sympy_bridge.limit(context, dummy, part, is_infinite)
        if not context.is_total(answer):
            raise Stuck
        return answer

    return sympy_bridge.whole_or_by_terms(dummy, body, of)


def _by_continuity(context: Context, dummy: Atom, body: Poly) -> Poly | None:
    """The limit at 0, by substitution, or by l'Hopital's rule if both parts of a quotient vanish there."""
    if dummy.name not in body.free:
        return body

    def at_zero(value: Poly) -> Poly:
        moving = [part for part in singular(value, dummy) if dummy.name in part.free]
        if not all(context.proves(substitute(context, part, {dummy: ZERO}), NONZERO) for part in moving):
            raise Stuck
        return substitute(context, value, {dummy: ZERO})

    below = multiply_all(base(factor) ** n for factor, n in denominators(body).items() if dummy.name in factor.free)
    above = together(body * below) if below != ONE else body
    try:
        for _ in range(MAX_LHOPITAL):
            if context.proves(at_zero(below), NONZERO):
                return at_zero(above) * invert(at_zero(below))
            if numerator(at_zero(above)) or numerator(at_zero(below)):
                break
            above, below = differentiate(context, above, dummy), differentiate(context, below, dummy)
    except Stuck:
        pass
    return None


def _is_generic(context: Context, dummy: Atom, body: Poly, is_infinite: bool) -> bool:
    """Whether no parameter decides which term of an inner sum leads, or can make the leading terms cancel.

    sympy would pick a term, and answer for some of the parameter's values as if for all.
    """
    inside = moving_atoms(body, dummy)
    if any(_is_race(dummy, part, is_infinite, a.op == "exp") for a in inside for part in a.args):
        return False
    radicands = [factor.args[0] for factor in inside if factor.op == "root"]
    doubtful = [part for part in singular(body, dummy) + radicands if _has_parameter(dummy, part)]
    return not any(_may_cancel(context, dummy, part, is_infinite) for part in doubtful)


def _has_parameter(dummy: Atom, value: Poly) -> bool:
    """Even pi is one, since sympy is told only its sign."""
    return any(dummy.name not in factor.free for factor in nested_atoms(value))


def _is_race(dummy: Atom, value: Poly, is_infinite: bool, has_rivals: bool = False) -> bool:
    """Whether a term whose order of growth depends on a parameter is added to another that moves."""

    def sets_order(exponent: Poly) -> bool:
        moving = [pair for monomial in exponent.terms for pair in monomial if dummy.name in pair[0].free]
        vanishes = all(factor is dummy and (power < 0) == is_infinite for factor, power in moving)
        return not vanishes and _has_parameter(dummy, exponent)

    terms = [monomial for monomial in value.split_by(dummy) if monomial]
    exponents = [factor.args[0] for factor in moving_atoms(value, dummy) if factor.op == "exp"]
    # A single exponential outgrows every power, whatever its rate.
    is_settled = is_infinite and len(exponents) == 1 and exponents[0].linear_in(dummy)
    return (has_rivals or (len(terms) > 1 and not is_settled)) and any(map(sets_order, exponents))


def _may_cancel(context: Context, dummy: Atom, value: Poly, is_infinite: bool) -> bool:
    moving = [factor for factor in value.atoms() if dummy.name in factor.free]
    if all(factor is dummy for factor in moving):
        return False  # the sign of each coefficient is known
    parts = value.split_by(dummy)
    if is_infinite and len(parts.keys() - {()}) == 1 and all(a is dummy or _is_exponential(a, dummy) for a in moving):
        return False
    has_one_sign = any(all(context.proves(rest, signs) for rest in parts.values()) for signs in (POSITIVE, NEGATIVE))
    return not has_one_sign or any(factor is not dummy and factor.op not in ("exp", "root") for factor in moving)


def _is_exponential(factor: Atom, dummy: Atom) -> bool:
    return factor.op == "exp" and rate_of(factor, dummy) is not None
