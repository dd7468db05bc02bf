"""The only module that talks to sympy. It is given generated names and numbers, never an author's text."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from types import FrameType
from typing import Any

import sympy
from sympy.core.cache import clear_cache
from sympy.integrals.manualintegrate import manualintegrate

from percproof.engines.symbolic import functions, special
from percproof.engines.symbolic.conditions import NEGATIVE, NONZERO, POSITIVE, RELATIONS
from percproof.engines.symbolic.context import Context
from percproof.engines.symbolic.factors import invert, real_only
from percproof.engines.symbolic.polynomials import (
    IMAGINARY,
    ONE,
    PI,
    Atom,
    Monomial,
    Poly,
    Stuck,
    add_all,
    constant,
    multiply_all,
    spend,
    term,
)

MAX_CALLS = 300_000  # of Python functions, in one request
CALLS_PER_WORK = 5
MAX_SIZE = 12  # terms in a request
_TO_SYMPY = {
    "sin": sympy.sin,
    "cos": sympy.cos,
    "gamma": sympy.gamma,
    "binom": sympy.binomial,
    "erf": sympy.erf,
    "arctan": sympy.atan,
    "arcsin": sympy.asin,
    "power": sympy.Pow,
    "parity": lambda n: sympy.Pow(-1, n),
    "group": lambda inside: inside,
}
_FROM_SYMPY: dict[Any, Callable[..., Poly]] = {
    sympy.exp: functions.exp,
    sympy.sin: functions.sin,
    sympy.cos: functions.cos,
    sympy.Abs: functions.absolute,
    sympy.gamma: special.gamma,
    sympy.Pow: functions.power,
    sympy.Add: lambda _, *terms: add_all(terms),
    sympy.Mul: lambda _, *factors: multiply_all(factors),
    sympy.tan: lambda context, x: functions.sin(context, x) * invert(functions.cos(context, x)),
    sympy.erf: lambda context, x: special.named(context, "erf", [x]),
    sympy.atan: lambda context, x: special.named(context, "arctan", [x]),
    sympy.asin: lambda context, x: special.named(context, "arcsin", [x]),
    sympy.zeta: lambda context, x: special.named(context, "zeta", [x]),
    sympy.log: functions.log,
}


class _Pulled(BaseException):
    """Not an Exception, which sympy might catch."""


@contextmanager
def leash() -> Iterator[None]:
    """Stop sympy after a number of calls, not counting those of its lazy imports. Any failure of its is no answer."""
    calls, importing = 0, 0

    def count(frame: FrameType, event: str, _: object) -> Any:
        nonlocal calls, importing
        if frame.f_code.co_name == "_find_and_load":
            importing += {"call": 1, "return": -1}.get(event, 0)
            return count
        calls += not importing
        if calls > MAX_CALLS:
            raise _Pulled
        return None

    clear_cache()  # or the count would depend on earlier requests
    previous = sys.gettrace()
    sys.settrace(count)
    try:
        yield
    except (_Pulled, Exception) as error:
        raise Stuck from error
    finally:
        sys.settrace(previous)
        spend(calls // CALLS_PER_WORK)


class _Translation:
    """Whatever does not depend on the variable becomes a new symbol, which keeps only its sign.

    sympy answers for generic parameters, and forgets that one may be 0. Unless the answer will be checked, a
    coefficient whose sign is not known is refused.
    """

    def __init__(self, context: Context, dummy: Atom, variable: sympy.Symbol, is_checked: bool = False) -> None:
        self.context, self.dummy, self.variable, self.is_checked = context, dummy, variable, is_checked
        self.symbols: dict[Poly, sympy.Symbol] = {dummy.poly: variable}

    def moves(self, factor: Atom) -> bool:
        return self.dummy.name in factor.free

    def parameter(self, value: Poly, any_sign: bool = False) -> sympy.Expr:
        if value.value is not None:
            return sympy.Rational(value.value.numerator, value.value.denominator)
        content, core = real_only(value).primitive()
        signs = self.context.signs(core)
        if signs == NEGATIVE:
            content, core = -content, -core
        is_signed = signs in (POSITIVE, NEGATIVE)
        if not (is_signed or any_sign or self.is_checked):
            self.context.needs(core, NONZERO)
            raise Stuck
        made = sympy.Symbol(f"p{len(self.symbols)}", **{"positive" if is_signed else "real": True})
        return self.parameter(constant(content)) * self.symbols.setdefault(core, made)

    def forth(self, value: Poly, any_sign: bool = False) -> sympy.Expr:
        parts = value.split(self.moves)
        if len(parts) > MAX_SIZE:
            raise Stuck
        return sympy.Add(*(self._monomial(m) * self.parameter(rest, any_sign) for m, rest in parts.items()))

    def _monomial(self, monomial: Monomial) -> sympy.Expr:
        exponent = add_all(factor.args[0] * power for factor, power in monomial if factor.op == "exp")
        others = sympy.Mul(*(self._atom(factor) ** power for factor, power in monomial if factor.op != "exp"))
        if self.dummy.op == "index" and (line := exponent.linear_in(self.dummy)):
            return others * self.parameter(functions.exp(self.context, line[0])) ** self.variable
        return others * sympy.exp(self.forth(exponent))

    def _atom(self, factor: Atom) -> sympy.Expr:
        if factor is self.dummy:
            return self.variable
        if factor.op == "power" and self.dummy.op == "index":
            return self.forth(factor.args[0], any_sign=True) ** self.forth(factor.args[1])
        arguments = [self.forth(argument) for argument in factor.args]
        if factor.op == "root":
            if factor.tag[0] % 2 and not self.context.proves(factor.args[0], POSITIVE):
                raise Stuck
            return arguments[0] ** sympy.Rational(1, factor.tag[0])
        if factor.op == "log":
            direction = {POSITIVE: 1, NEGATIVE: -1}.get(self.context.signs(factor.args[0]))
            return sympy.log(arguments[0] * direction if direction else sympy.Abs(arguments[0]))
        name = str(factor.name) if factor.op == "fn" else factor.op
        if name not in _TO_SYMPY:
            raise Stuck
        return _TO_SYMPY[name](*arguments)

    def back(self, answer: sympy.Basic) -> Poly:
        known = {sympy.pi: PI, sympy.I: IMAGINARY.poly} | {symbol: value for value, symbol in self.symbols.items()}
        if answer in known:
            return known[answer]
        if answer == sympy.E:
            return functions.exp(self.context, ONE)
        if isinstance(answer, sympy.Rational):
            return constant(Fraction(int(answer.p), int(answer.q)))
        if isinstance(answer, sympy.Piecewise):
            value, condition = answer.args[0].args
            if self.is_checked or self._holds(condition):
                return self.back(value)
        if isinstance(answer, sympy.sinh | sympy.cosh | sympy.tanh):
            return self.back(answer.rewrite(sympy.exp))
        if answer.func not in _FROM_SYMPY or (
            answer.func is not sympy.Pow and answer.is_Function and len(answer.args) > 1
        ):
            raise Stuck
        arguments = [self.back(argument) for argument in answer.args]
        if answer.func is sympy.log and not self.is_checked and not self.context.proves(arguments[0], POSITIVE):
            raise Stuck
        return _FROM_SYMPY[answer.func](self.context, *arguments)

    def _holds(self, condition: sympy.Basic) -> bool:
        if isinstance(condition, sympy.And | sympy.Or):
            return (all if isinstance(condition, sympy.And) else any)(map(self._holds, condition.args))
        if not isinstance(condition, sympy.Rel):
            return False
        allowed = RELATIONS[condition.rel_op.replace("==", "=")]
        return self.context.proves(self.back(condition.lhs) - self.back(condition.rhs), allowed)


def antiderivative(context: Context, dummy: Atom, integrand: Poly) -> Poly:
    """A guess, for the caller to check."""
    is_positive = context.proves(dummy.poly, POSITIVE)
    x = sympy.Symbol("x", **{"positive" if is_positive else "real": True})
    translation = _Translation(context, dummy, x, is_checked=True)
    request = translation.forth(integrand).replace(sympy.Abs, lambda inside: inside)
    with leash():
        answer = manualintegrate(request, x)
        answer = sympy.integrate(request, x) if answer.has(sympy.Integral) else answer
    return translation.back(answer)


def limit(context: Context, dummy: Atom, body: Poly, is_infinite: bool) -> Poly:
    """As the dummy, which is positive, grows or falls to 0. The body has no jumps."""
    x = sympy.Symbol("x", positive=True)

    def of(part: Poly) -> Poly:
        translation = _Translation(context, dummy, x)
        request = translation.forth(part)
        with leash():
            answer = sympy.limit(request, x, sympy.oo if is_infinite else 0, "-" if is_infinite else "+")
        return _defined(context, translation.back(answer))

    return _whole_or_by_terms(dummy, body, of)


def series(context: Context, dummy: Atom, body: Poly) -> Poly:
    k = sympy.Symbol("k", integer=True, nonnegative=True)
    start = context.limits(dummy)[0]
    if start.whole is None:
        raise Stuck

    def of(part: Poly) -> Poly:
        translation = _Translation(context, dummy, k)
        request = translation.forth(part)
        with leash():
            answer = sympy.summation(request, (k, start.whole, sympy.oo))
        return translation.back(answer)

    return _whole_or_by_terms(dummy, body, of)


def _whole_or_by_terms(dummy: Atom, body: Poly, evaluate: Callable[[Poly], Poly]) -> Poly:
    """Term by term, a coefficient may have any sign. But terms may diverge where their sum does not."""
    parts = body.split(lambda factor: dummy.name in factor.free)
    try:
        return add_all(evaluate(term(monomial)) * rest for monomial, rest in parts.items())
    except Stuck:
        if len(parts) == 1:
            raise
    return evaluate(body)


def _defined(context: Context, answer: Poly) -> Poly:
    if not context.is_total(answer):
        raise Stuck
    return answer
