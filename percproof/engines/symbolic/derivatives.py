"""Derivatives of normal forms, wherever each part of them has one."""

from fractions import Fraction

from percproof.engines.symbolic import functions, special
from percproof.engines.symbolic.conditions import NONZERO
from percproof.engines.symbolic.context import Context
from percproof.engines.symbolic.factors import base, denominators, invert, whole_power
from percproof.engines.symbolic.matrices import inverse_entry, open_matrix
from percproof.engines.symbolic.polynomials import (
    INFINITE,
    ONE,
    PI,
    ZERO,
    Atom,
    Poly,
    Stuck,
    add_all,
    atom,
    moving_atoms,
    multiply_all,
    nested_atoms,
    term,
)
from percproof.engines.symbolic.rewriting import open_binder, substitute
from percproof.engines.symbolic.sums import linear, total

_SMOOTH = frozenset({"real", "exp", "sin", "cos", "call"})


def differentiate(context: Context, value: Poly, variable: Atom) -> Poly:
    """By a dummy or by one entry of a symbol, about which the context must know nothing that holds only at a point."""
    slopes = {factor: _slope(context, factor, variable) for factor in value.atoms() if variable.name in factor.free}
    parts = []
    for monomial, coefficient in value.terms.items():
        for factor, power in monomial:
            if slopes.get(factor):
                others = term((pair for pair in monomial if pair[0] is not factor), coefficient * power)
                parts.append(others * whole_power(base(factor), power - 1) * slopes[factor])
    return add_all(parts)


def _slope(context: Context, factor: Atom, variable: Atom) -> Poly:
    if factor.name == variable.name and factor.op == variable.op:
        pairs = zip(factor.args, variable.args, strict=True)
        return multiply_all(functions.is_zero(context, index - wanted) for index, wanted in pairs)
    if factor.op == "integral":
        return _of_integral(context, factor, variable)
    if factor.op in ("sum", "prod"):
        return _of_binder(context, factor, variable)
    if factor.op in ("inverse", "det"):
        return _of_matrix(context, factor, variable)
    inner = (differentiate(context, argument, variable) for argument in factor.args)
    return add_all(_partial(context, factor, place) * slope for place, slope in enumerate(inner) if slope)


def _partial(context: Context, factor: Atom, place: int) -> Poly:
    value, argument = factor.poly, factor.args[0]
    match factor.op, factor.name:
        case "group", _:
            return ONE
        case "exp", _:
            return value
        case "sin", _:
            return atom("cos", argument).poly
        case "cos", _:
            return -atom("sin", argument).poly
        case "log", _:
            return invert(argument)
        case "abs", _:
            return value * invert(argument)
        case "root", _:
            return value * invert(argument) * Fraction(1, factor.tag[0])
        case "power", _ if place:
            return value * functions.log(context, argument)
        case "power", _:
            return factor.args[1] * functions.power(context, argument, factor.args[1] - 1)
        case "gamma", _:
            return value * special.named(context, "digamma", [argument])
        case "call", name:
            return special.call(name, factor.args, tuple(n + (k == place) for k, n in enumerate(factor.tag)))
        case "fn", "erf":
            return functions.exp(context, -(argument**2)) * invert(functions.root(context, PI, 2)) * 2
        case "fn", "arctan":
            return invert(ONE + argument**2)
        case "fn", "arcsin":
            return invert(functions.root(context, ONE - argument**2, 2))
    raise Stuck


def _of_binder(context: Context, binder: Atom, variable: Atom) -> Poly:
    dummies, body = open_binder(context, binder)
    slope = differentiate(context, body, variable)
    if any(variable.name in limit.free for limit in binder.args[1:]):
        raise Stuck
    if binder.op == "sum":
        return total(context, dummies, slope)
    if not context.proves(body, NONZERO):
        raise Stuck
    return binder.poly * total(context, dummies, slope * invert(body))


def _of_integral(context: Context, integral: Atom, variable: Atom) -> Poly:
    """Leibniz's rule. The integrand must be continuous, and may only depend on the variable if it is smooth."""
    (dummy,), body = open_binder(context, integral)
    if not _is_continuous(body, dummy):
        raise Stuck
    slope = differentiate(context, body, variable)
    is_smooth = all(inner.op in _SMOOTH for inner in moving_atoms(body, dummy))
    arguments = [body, slope, *(part for inner in nested_atoms(body) for part in inner.args)]
    has_poles = any(dummy.name in below.free for part in arguments for below in denominators(part))
    if slope and (has_poles or not is_smooth or {INFINITE, -INFINITE} & set(integral.args)):
        raise Stuck
    moves = [(limit, differentiate(context, limit, variable)) for limit in integral.args[1:]]
    start, end = (substitute(context, body, {dummy: limit}) * speed if speed else ZERO for limit, speed in moves)
    return end - start + linear(context, "integral", dummy, slope)


def _is_continuous(value: Poly, dummy: Atom) -> bool:
    """Wherever it is defined."""
    return not any(
        inner.op in ("positive", "zero", "cases", "floor", "series")
        or (inner.op == "power" and dummy.name in inner.args[1].free)
        for inner in moving_atoms(value, dummy)
    )


def _of_matrix(context: Context, factor: Atom, variable: Atom) -> Poly:
    closed = factor.args[0]
    (row, column), body = open_matrix(context, closed)
    slope = differentiate(context, body, variable)
    if factor.op == "det":
        return factor.poly * total(
            context, [row, column], inverse_entry(context, closed, column.poly, row.poly) * slope
        )
    left = inverse_entry(context, closed, factor.args[1], row.poly)
    right = inverse_entry(context, closed, column.poly, factor.args[2])
    return -total(context, [row, column], left * slope * right)
