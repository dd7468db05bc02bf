"""Expectations: linearity, independence, and the moments and probabilities of the named distributions."""

from collections.abc import Callable
from fractions import Fraction
from itertools import combinations
from math import factorial

from msgspec import Struct

from percproof.engines.symbolic import functions, special
from percproof.engines.symbolic.conditions import NONNEGATIVE, POSITIVE
from percproof.engines.symbolic.context import Context
from percproof.engines.symbolic.factors import invert, whole_power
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
    lowered,
    multiply_all,
    term,
)
from percproof.engines.symbolic.rewriting import builds, open_binder, rewrite
from percproof.engines.symbolic.sums import summation, total
from percproof.goals import are_independent

MAX_MOMENT = 8


class Law(Struct, frozen=True):
    name: str
    parameters: list[Poly]


class Expectation(Struct, frozen=True):
    """A draw is a random symbol with its indices. `apart` holds pairs of draws that are taken to be different."""

    context: Context
    law_of: Callable[[Atom], Law | None]
    apart: frozenset[frozenset[Atom]] = frozenset()

    def of(self, value: Poly) -> Poly:
        return add_all(self._of_monomial(part) * rest for part, rest in value.split(self.context.varies).items())

    def _of_monomial(self, monomial: Monomial) -> Poly:
        context, value = self.context, term(monomial)
        for factor, power in monomial:
            if factor.op == "sum" and power > 0 and not any(map(context.varies, factor.args[1:])):
                dummies, body = open_binder(context, factor)
                return total(context, dummies, self.of(body * lowered(monomial, factor)))
        draws = self._draws(value)
        if not draws:
            return value
        # The entries of one random array may depend on each other in any way.
        if any(draw.has_labels or context.variables[draw.name].shape for draw in draws):
            return atom("expect", value).poly
        for first, second in combinations(draws, 2):
            is_open = first.name == second.name and frozenset((first, second)) not in self.apart
            if is_open and self._are_independent(first, second):
                return self._by_coincidence(value, first, second)
        for draw in draws:
            if self._is_alone(draw, draws) and (found := self._without(monomial, draw)) is not None:
                return found
        return atom("expect", value).poly

    def _are_independent(self, first: Atom, second: Atom) -> bool:
        return are_independent(self.context.variables[first.name], self.context.variables[second.name])

    def _is_alone(self, draw: Atom, draws: list[Atom]) -> bool:
        """Whether it is independent of the others taken together. To be so of each of them is not enough."""
        others = [other for other in draws if other is not draw]
        pairs = [(draw, other) for other in others]
        pairs += [(first, second) for first, second in combinations(others, 2) if first.name != second.name]
        return self.context.has_trait(draw.name, "independent") or all(self._are_independent(*pair) for pair in pairs)

    def _draws(self, value: Poly) -> list[Atom]:
        found = []
        for factor in filter(self.context.varies, value.atoms()):
            found += [factor] if factor.op == "sym" and self.context.is_random(factor.name) else []
            found += [draw for part in factor.args for draw in self._draws(part)]
        return list(dict.fromkeys(found))

    def _given(self, value: Poly, draw: Atom, outcome: Poly) -> Poly:
        """A mean inside the value is a constant, whatever the draw."""
        return rewrite(self.context, value, {draw: outcome}.get, self.context.varies)

    def _by_coincidence(self, value: Poly, first: Atom, second: Atom) -> Poly:
        """Two members of an independent family are one variable if their indices agree, and else independent."""
        same = multiply_all(
            functions.is_zero(self.context, a - b) for a, b in zip(first.args, second.args, strict=True)
        )
        different = Expectation(self.context, self.law_of, self.apart | {frozenset((first, second))}).of(value)
        merged = self.of(self._given(value, second, first.poly)) if same else ZERO
        return functions.choose(self.context, same, merged, different)

    def _without(self, monomial: Monomial, draw: Atom) -> Poly | None:
        """Average over a draw that is independent of the others."""
        context, law = self.context, self.law_of(draw)
        if law and any(map(context.varies, law.parameters)):
            raise Stuck
        if law and law.name in ("finite", "bernoulli"):
            given = law.parameters if law.name == "finite" else [ONE, law.parameters[0], ZERO, ONE - law.parameters[0]]
            outcomes = zip(given[::2], given[1::2], strict=True)
            return add_all(self.of(self._given(term(monomial), draw, x)) * chance for x, chance in outcomes)
        own = term(pair for pair in monomial if draw in self._draws(pair[0].poly))
        if self._draws(own) != [draw]:
            return None
        rest = self.of(term(pair for pair in monomial if pair[0] not in own.atoms()))
        if law and (known := _under_law(context, law, draw, own)) is not None:
            return known * rest
        if context.has_trait(draw.name, "identical") and not law:
            first = atom("sym", *[ONE] * len(draw.args), name=draw.name, tag=draw.tag)
            own = self._given(own, draw, first.poly)
        return add_all(atom("expect", term(part)).poly * c if part else ONE * c for part, c in own.terms.items()) * rest


def _under_law(context: Context, law: Law, draw: Atom, function: Poly) -> Poly | None:
    """The mean of a power of the draw, or of the indicator that it equals or exceeds a value."""
    for power in range(1, MAX_MOMENT + 1):
        if function == term([(draw, power)]):
            return _moment(law, power)
    event = function.atom
    line = event.args[0].linear_in(draw) if event and event.op in ("zero", "positive") else None
    if event is None or line is None or line[0].value is None:
        return None
    point = -line[1] * invert(line[0])
    mass, below = _mass(context, law, point), _cumulative(context, law, point)
    if mass is None or below is None:
        return None
    return mass if event.op == "zero" else ONE - below if line[0].value > 0 else below - mass


def _moment(law: Law, n: int) -> Poly:
    a, b = law.parameters[0], law.parameters[-1]
    match law.name:
        case "normal":
            moments = [ONE, a]
            for k in range(1, n):
                moments.append(a * moments[k] + b * moments[k - 1] * k)
            return moments[n]
        case "uniform":
            return add_all(a**k * b ** (n - k) for k in range(n + 1)) * Fraction(1, n + 1)
        case "exponential" | "gamma":
            return special.rising(a if law.name == "gamma" else ONE, n) * whole_power(b, -n)
        case "beta":
            return special.rising(a, n) * invert(special.rising(a + b, n))
    return add_all(_falling_moment(law, k) * _partitions(n, k) for k in range(1, n + 1))


def _falling_moment(law: Law, k: int) -> Poly:
    """The mean of X(X-1)...(X-k+1)."""
    a, b = law.parameters[0], law.parameters[-1]
    if law.name == "binomial":
        return special.rising(a - k + 1, k) * b**k
    return a**k if law.name == "poisson" else (ONE - a) ** (k - 1) * whole_power(a, -k) * factorial(k)


def _partitions(n: int, k: int) -> int:
    """Stirling's number of the second kind."""
    return 1 if k in (1, n) else k * _partitions(n - 1, k) + _partitions(n - 1, k - 1)


def _mass(context: Context, law: Law, point: Poly) -> Poly | None:
    a, b = law.parameters[0], law.parameters[-1]
    if law.name in ("normal", "exponential"):
        return ZERO if context.proves(b, POSITIVE) else None
    if not context.is_integer(point):
        return None
    if law.name == "binomial":
        inside = all(context.proves(part, POSITIVE) for part in (b, ONE - b))
        if inside or all(context.proves(part, NONNEGATIVE) for part in (point, a - point)):
            chances = functions.power(context, b, point) * functions.power(context, ONE - b, a - point)
            return special.binomial(context, a, point) * chances
    if law.name == "poisson" and context.proves(point, NONNEGATIVE):
        return (
            functions.exp(context, -a) * functions.power(context, a, point) * invert(special.gamma(context, point + 1))
        )
    if law.name == "geometric" and context.proves(point, POSITIVE):
        return a * functions.power(context, ONE - a, point - 1)
    return None


def _cumulative(context: Context, law: Law, point: Poly) -> Poly | None:
    """The probability of a value of at most `point`."""
    a, b = law.parameters[0], law.parameters[-1]
    if law.name == "normal":
        return (special.named(context, "erf", [(point - a) * invert(functions.root(context, b * 2, 2))]) + 1) * HALF
    if law.name == "exponential":
        return functions.is_positive(context, point) * (ONE - functions.exp(context, -a * point))
    if not context.is_integer(point):
        return None

    def mass(value: Poly) -> Poly:
        if (found := _mass(context, law, value)) is None:
            raise Stuck
        return found

    return summation(context, ONE if law.name == "geometric" else ZERO, point, mass)


@builds("expect")
def _rebuild(context: Context, _: Atom, inside: Poly) -> Poly:
    return Expectation(context, lambda _: None).of(inside)
