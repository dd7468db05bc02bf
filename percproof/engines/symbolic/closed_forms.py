"""Integrals and series. sympy proposes, and is believed only as far as each function here says."""

from collections import defaultdict
from fractions import Fraction
from functools import partial
from math import perm

from percproof.engines.symbolic import sympy_bridge
from percproof.engines.symbolic.conditions import NONNEGATIVE, NONZERO, POSITIVE
from percproof.engines.symbolic.context import Context
from percproof.engines.symbolic.derivatives import differentiate
from percproof.engines.symbolic.factors import base, complex_parts, denominators, invert, whole_power
from percproof.engines.symbolic.functions import I, conjugate
from percproof.engines.symbolic.limits import limit, rate_of, singular
from percproof.engines.symbolic.polynomials import (
    HALF,
    ONE,
    ZERO,
    Atom,
    Monomial,
    Poly,
    Stuck,
    add_all,
    atom,
    moving_atoms,
    nested_atoms,
    term,
)
from percproof.engines.symbolic.rewriting import substitute
from percproof.engines.symbolic.tactics import normalised


def integral(context: Context, dummy: Atom, body: Poly) -> Poly | None:
    """By an antiderivative that we have differentiated ourselves, and that has no pole or kink between the limits."""
    start, end = context.limits(dummy)
    try:
        primitive = _antiderivative(context, dummy, body)
        kinks = [a.args[0] for a in moving_atoms(primitive, dummy) if a.op in ("abs", "root")]
        poles = [part for value in (primitive, body) for part in singular(value, dummy) if dummy.name in part.free]
        if not all(context.proves(part, NONZERO) for part in kinks + poles):
            return None
        if not context.is_total(body) and not context.needs(end - start, NONZERO):
            return None
        rises = context.bounds[dummy.name].low == start or context.bounds[dummy.name].high == end

        def value_at(point: Poly) -> Poly:
            return substitute(context, primitive, {dummy: point})

        return limit(context, value_at, end, -1 if rises else 1) - limit(context, value_at, start, 1 if rises else -1)
    except Stuck:
        return None


def _proposed(context: Context, dummy: Atom, monomial: Monomial) -> Poly:
    """sympy's antiderivative, if its derivative is right."""
    found = sympy_bridge.antiderivative(context, dummy, term(monomial))
    if normalised(context, differentiate(context, found, dummy) - term(monomial)):
        raise Stuck
    steady = [part for part in singular(found, dummy) if dummy.name not in part.free]
    radicands = [inner.args[0] for inner in nested_atoms(found) if inner.op == "root" and inner.tag[0] % 2 == 0]
    if not all(context.needs(part, NONZERO) for part in steady) or not all(
        context.needs(r, NONNEGATIVE) for r in radicands
    ):
        raise Stuck  # it is the antiderivative for most values of a parameter, but not for all
    return found


def _modes(dummy: Atom, monomial: Monomial) -> list[tuple[Poly, Poly]] | None:
    """Exponentials and waves, as a sum of multiples of exp(r x), each with its rate r."""
    modes = [(ZERO, ONE)]
    for factor, times in monomial:
        if (rate := rate_of(factor, dummy)) is None or (factor.op != "exp" and not 0 < times < 8):
            return None
        if factor.op == "exp":
            modes = [(own + rate * times, wave * term([(factor, times)])) for own, wave in modes]
            continue
        turn = atom("cos", *factor.args).poly + atom("sin", *factor.args).poly * I
        half = turn * HALF if factor.op == "cos" else -turn * I * HALF
        for _ in range(times):
            halves = ((rate * I, half), (-rate * I, conjugate(half)))
            modes = [(own + more, wave * part) for own, wave in modes for more, part in halves]
    return modes


def _antiderivative(context: Context, dummy: Atom, body: Poly) -> Poly:
    """Powers times exponentials and waves are the commonest integrands, and sympy takes up to a second over one."""
    parts, waves = [], defaultdict[tuple[int, Poly], Poly](lambda: ZERO)
    for monomial, rest in body.split_by(dummy).items():
        power, others = dict(monomial).get(dummy, 0), tuple(pair for pair in monomial if pair[0] is not dummy)
        logarithm, times = others[0] if others else (atom("log", dummy.poly), 0)
        if len(others) < 2 and logarithm is atom("log", dummy.poly) and times >= 0:  # x is exp(log x)
            growth = whole_power(dummy.poly, power + 1)
            parts.append(_by_parts(context, logarithm, times, ONE * (power + 1)) * growth * rest)
            continue
        modes = _modes(dummy, others) if power >= 0 else None
        if modes is None:
            parts.append(_proposed(context, dummy, monomial) * rest)
        for rate, wave in modes or ():
            waves[power, rate] += wave * rest
    return add_all(parts + [_by_parts(context, dummy, *key) * wave for key, wave in waves.items() if wave])


def _by_parts(context: Context, dummy: Atom, power: int, rate: Poly) -> Poly:
    """The antiderivative of x^power exp(rate x), over the exponential."""
    if not rate:
        return term([(dummy, power + 1)]) * Fraction(1, power + 1)
    if not any(context.needs(part, NONZERO) for part in complex_parts(rate)):
        raise Stuck
    step = -invert(rate)
    return add_all(-(dummy.poly ** (power - k)) * step ** (k + 1) * perm(power, k) for k in range(power + 1))


def series(context: Context, dummy: Atom, body: Poly) -> Poly | None:
    """sympy sums through poles, so the terms must be defined throughout, and so must its answer."""
    try:
        if not context.is_total(body) or not context.proves(dummy.poly + 1, POSITIVE):
            return None
        found = sympy_bridge.whole_or_by_terms(dummy, body, partial(sympy_bridge.series, context, dummy))
    except Stuck:
        return None
    return found if all(context.needs(base(factor), NONZERO) for factor in denominators(found)) else None
