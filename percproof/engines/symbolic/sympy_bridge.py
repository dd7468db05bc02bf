"""Normal forms to sympy's terms and back. It is given generated names and numbers, never an author's text."""

from collections.abc import Callable
from fractions import Fraction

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
    Number,
    Poly,
    Stuck,
    add_all,
    constant,
    multiply_all,
    spend,
    term,
)
from percproof.engines.symbolic.sympy_client import Term, ask

CALLS_PER_WORK = 6
MAX_SIZE = 12  # terms in a request
_TO_SYMPY = {
    "sin": "sin",
    "cos": "cos",
    "gamma": "gamma",
    "binom": "binomial",
    "erf": "erf",
    "arctan": "atan",
    "arcsin": "asin",
    "power": "Pow",
    "group": "Add",
}
_FROM_SYMPY: dict[str, Callable[..., Poly]] = {
    "Pi": lambda _: PI,
    "ImaginaryUnit": lambda _: IMAGINARY.poly,
    "Exp1": lambda context: functions.exp(context, ONE),
    "Add": lambda _, *terms: add_all(terms),
    "Mul": lambda _, *factors: multiply_all(factors),
    "Pow": functions.power,
    "Abs": functions.absolute,
    "exp": functions.exp,
    "log": functions.log,
    "sin": functions.sin,
    "cos": functions.cos,
    "tan": lambda context, x: functions.sin(context, x) * invert(functions.cos(context, x)),
    "gamma": special.gamma,
    "erf": lambda context, x: special.named(context, "erf", [x]),
    "atan": lambda context, x: special.named(context, "arctan", [x]),
    "asin": lambda context, x: special.named(context, "arcsin", [x]),
    "zeta": lambda context, x: special.named(context, "zeta", [x]),
}


def _of(kind: str, *args: Term) -> Term:
    return Term(kind, args)


def _rational(number: Number) -> Term:
    return Term("Rational", data=(number.numerator, number.denominator))


class _Translation:
    """Whatever does not depend on the variable becomes a new symbol, which keeps only its sign.

    sympy answers for generic parameters, and forgets that one may be 0. Unless the answer will be checked, a
    coefficient whose sign is not known is refused.
    """

    def __init__(self, context: Context, dummy: Atom, *assumed: str, is_checked: bool = False) -> None:
        self.context, self.dummy, self.is_checked = context, dummy, is_checked
        self.variable = Term("Symbol", data=("x", *assumed))
        self.symbols: dict[Poly, Term] = {dummy.poly: self.variable}

    def answer(self, operation: str, body: Poly, *more: Term) -> Poly:
        reply = ask(_of(operation, self._forth(body), self.variable, *more))
        spend(reply.calls // CALLS_PER_WORK)
        if reply.answer is None:
            raise Stuck
        return self._back(reply.answer)

    def _parameter(self, value: Poly, any_sign: bool = False) -> Term:
        if value.value is not None:
            return _rational(value.value)
        content, core = real_only(value).primitive()
        signs = self.context.signs(core)
        if signs == NEGATIVE:
            content, core = -content, -core
        is_signed = signs in (POSITIVE, NEGATIVE)
        if not (is_signed or any_sign or self.is_checked):
            self.context.needs(core, NONZERO)
            raise Stuck
        made = Term("Symbol", data=(f"p{len(self.symbols)}", "positive" if is_signed else "real"))
        return _of("Mul", _rational(content), self.symbols.setdefault(core, made))

    def _forth(self, value: Poly, any_sign: bool = False) -> Term:
        parts = value.split_by(self.dummy)
        if len(parts) > MAX_SIZE:
            raise Stuck
        return _of("Add", *(_of("Mul", self._monomial(m), self._parameter(c, any_sign)) for m, c in parts.items()))

    def _monomial(self, monomial: Monomial) -> Term:
        exponent = add_all(factor.args[0] * power for factor, power in monomial if factor.op == "exp")
        others = [_of("Pow", self._atom(factor), _rational(n)) for factor, n in monomial if factor.op != "exp"]
        if self.dummy.op == "index" and (line := exponent.linear_in(self.dummy)):
            return _of("Mul", *others, _of("Pow", self._parameter(functions.exp(self.context, line[0])), self.variable))
        return _of("Mul", *others, _of("exp", self._forth(exponent)))

    def _atom(self, factor: Atom) -> Term:
        if factor is self.dummy:
            return self.variable
        if factor.op == "power" and self.dummy.op == "index":
            return _of("Pow", self._forth(factor.args[0], any_sign=True), self._forth(factor.args[1]))
        arguments = [self._forth(argument) for argument in factor.args]
        if factor.op == "parity":
            return _of("Pow", _rational(-1), *arguments)
        if factor.op == "root":
            if factor.degree % 2 and not self.context.proves(factor.args[0], POSITIVE):
                raise Stuck
            return _of("Pow", *arguments, _rational(Fraction(1, factor.degree)))
        if factor.op == "log":
            direction = {POSITIVE: 1, NEGATIVE: -1}.get(self.context.signs(factor.args[0]))
            return _of("log", _of("Mul", *arguments, _rational(direction)) if direction else _of("Abs", *arguments))
        name = str(factor.name) if factor.op == "fn" else factor.op
        if name not in _TO_SYMPY:
            raise Stuck
        return _of(_TO_SYMPY[name], *arguments)

    def _back(self, answer: Term) -> Poly:
        known = {symbol.data[:1]: value for value, symbol in self.symbols.items()}
        if answer.kind == "Symbol" and answer.data in known:
            return known[answer.data]
        if answer.kind == "Rational":
            return constant(Fraction(*map(int, answer.data)))
        if answer.kind == "Piecewise":
            value, condition = answer.args[0].args
            if self.is_checked or self._holds(condition):
                return self._back(value)
        if answer.kind not in _FROM_SYMPY or (len(answer.args) > 1 and answer.kind not in ("Add", "Mul", "Pow")):
            raise Stuck
        arguments = [self._back(argument) for argument in answer.args]
        if answer.kind == "log" and not self.is_checked and not self.context.proves(arguments[0], POSITIVE):
            raise Stuck
        return _FROM_SYMPY[answer.kind](self.context, *arguments)

    def _holds(self, condition: Term) -> bool:
        if condition.kind in ("And", "Or"):
            return (all if condition.kind == "And" else any)(map(self._holds, condition.args))
        if (allowed := RELATIONS.get(condition.kind.replace("==", "="))) is None:
            return False
        left, right = map(self._back, condition.args)
        return self.context.proves(left - right, allowed)


def antiderivative(context: Context, dummy: Atom, integrand: Poly) -> Poly:
    """A guess, for the caller to check."""
    assumed = "positive" if context.proves(dummy.poly, POSITIVE) else "real"
    return _Translation(context, dummy, assumed, is_checked=True).answer("antiderivative", integrand)


def limit(context: Context, dummy: Atom, body: Poly, is_infinite: bool) -> Poly:
    """As the dummy, which is positive, grows or falls to 0. The body has no jumps."""
    return _Translation(context, dummy, "positive").answer("at infinity" if is_infinite else "at zero", body)


def series(context: Context, dummy: Atom, body: Poly) -> Poly:
    if (start := context.limits(dummy)[0].whole) is None:
        raise Stuck
    return _Translation(context, dummy, "integer", "nonnegative").answer("series", body, _rational(start))


def whole_or_by_terms(dummy: Atom, body: Poly, evaluate: Callable[[Poly], Poly]) -> Poly:
    """Term by term, a coefficient may have any sign. But terms may diverge where their sum does not."""
    parts = body.split_by(dummy)
    try:
        return add_all(evaluate(term(monomial)) * rest for monomial, rest in parts.items())
    except Stuck:
        if len(parts) == 1:
            raise
    return evaluate(body)
