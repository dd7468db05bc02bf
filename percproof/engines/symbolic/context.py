"""What is known at one point of a proof, and the quick, incomplete test of a sign that all the rules rely on."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

from msgspec import Struct, field
from msgspec.structs import replace

from percproof.engines.symbolic.conditions import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    Bounds,
    Sign,
    Signs,
    add_signs,
    multiply_signs,
    power_signs,
    sign_of,
)
from percproof.engines.symbolic.elimination import Interval, project
from percproof.engines.symbolic.factors import base, denominators, factorise
from percproof.engines.symbolic.polynomials import (
    IMAGINARY,
    INFINITE,
    ZERO,
    Atom,
    Monomial,
    Name,
    Poly,
    Stuck,
    atom,
    spend,
    term,
)
from percproof.goals import Variable

MAX_FACTS = 40
_INTEGER_VALUED = frozenset({"index", "positive", "zero", "parity", "floor"})
_INTEGER_ON_INTEGERS = frozenset({"abs", "binom", "sum", "prod", "minimum"})


class Context(Struct):
    """`doubts` are the values whose sign a rule needed and could not get: a proof may go on by cases on them."""

    variables: dict[Name, Variable] = field(default_factory=dict)
    bounds: dict[Name, Bounds] = field(default_factory=dict)
    facts: list[Sign] = field(default_factory=list)
    doubts: list[Poly] = field(default_factory=list)
    fixed: frozenset[Name] = frozenset()  # dummies that stand for one arbitrary value, as a free symbol does
    is_complex: bool = False
    names: Iterator[int] = field(default_factory=lambda: count(1))
    _limits: dict[Name, tuple[Poly, Poly]] = field(default_factory=dict)
    _signs: dict[Poly | Atom, Signs] = field(default_factory=dict)

    def fork(self, *fixed: Atom) -> Context:
        names = self.fixed | {dummy.name for dummy in fixed}
        return replace(self, facts=list(self.facts), doubts=[], fixed=names)

    def restarted(self, first_name: int) -> Context:
        """A copy that shares no names and no answers with other copies, and so goes its own way."""
        return replace(self, names=count(first_name), _signs=dict(self._signs))

    def dummy(self, op: str, bounds: Bounds) -> Atom:
        name = next(self.names)
        self.bounds[name] = bounds
        return atom(op, name=name)

    def index(self, low: Poly, high: Poly | None) -> Atom:
        dummy = self.dummy("index", Bounds(low, high))
        self._limits[dummy.name] = (low, ZERO if high is None else high)
        return dummy

    def between(self, start: Poly, end: Poly) -> Atom:
        """A variable of integration. It lies between its limits only if their order is known."""
        bounds = Bounds(ZERO if all(self.proves(limit, POSITIVE) for limit in (start, end)) else None, open_low=True)
        for low, high in ((start, end), (end, start)):
            if low == -INFINITE or high == INFINITE or self.proves(high - low, NONNEGATIVE):
                bounds = Bounds(None if low == -INFINITE else low, None if high == INFINITE else high, True, True)
        dummy = self.dummy("real", bounds)
        self._limits[dummy.name] = (start, end)
        return dummy

    def limits(self, dummy: Atom) -> tuple[Poly, Poly]:
        return self._limits[dummy.name]

    def length(self, dummy: Atom) -> Poly:
        low, high = self.limits(dummy)
        return high - low + 1

    def has_trait(self, name: Name, *traits: str) -> bool:
        known = self.variables[name].traits if name in self.variables else ()
        return bool(known) and any(trait in known for trait in traits)

    def is_random(self, name: Name) -> bool:
        variable = self.variables.get(name)
        is_described = bool(variable and (variable.law or variable.independent_of))
        return is_described or self.has_trait(name, "random", "independent", "identical")

    def is_fixed(self, value: Poly | Atom) -> bool:
        """Whether it has one value throughout the statement."""
        return all(isinstance(name, str) or name in self.fixed for name in value.free) and not self.varies(value)

    def varies(self, value: Poly | Atom) -> bool:
        """Whether it is random."""
        if isinstance(value, Poly):
            return any(map(self.is_random, value.free)) and any(map(self.varies, value.atoms()))
        is_drawn = value.op == "sym" and self.is_random(value.name)
        return is_drawn or (value.op != "expect" and any(map(self.varies, value.args)))

    def assume(self, value: Poly, allowed: Signs) -> None:
        if self.proves(value, allowed):
            return
        self._record(value, allowed)
        content, powers = factorise(value)
        if 0 not in allowed:
            for part in powers:
                self._record(part, NONZERO)
                if part.atom and part.atom.op in ("root", "abs"):
                    self.assume(part.atom.args[0], NONZERO)
        unknown = [part for part, power in powers.items() if power_signs(self.signs(part), power) - POSITIVE]
        if len(unknown) == 1 and powers[unknown[0]] % 2 and unknown[0] * content != value:
            self._record(unknown[0] * content, allowed)

    def _record(self, value: Poly, allowed: Signs) -> None:
        self.facts.append(Sign(value, allowed))
        self._signs = {known: signs for known, signs in self._signs.items() if len(signs) == 1}

    def is_consistent(self) -> bool:
        bounded = [atom("sym", name=name).poly for name in self.bounds if isinstance(name, str)]
        agree = all(self.signs(fact.value) & self._by_facts(fact.value) for fact in self.facts)
        return agree and all(map(self.signs, bounded))

    def proves(self, value: Poly, allowed: Signs) -> bool:
        return self.signs(value) <= allowed

    def needs(self, value: Poly, allowed: Signs) -> bool:
        """As `proves`, but an open question is noted."""
        signs = self.signs(value)
        if signs & allowed and signs - allowed and self.is_fixed(value) and value not in self.doubts:
            self.doubts.append(value)
        return signs <= allowed

    def signs(self, value: Poly) -> Signs:
        """The signs that a real value may have, wherever it is defined."""
        if (number := value.value) is not None:
            return sign_of(number)
        if (known := self._signs.get(value)) is not None:
            return known
        if IMAGINARY in value.atoms():
            return ANY
        spend(10)
        self._signs[value] = signs = ANY  # the answer to a question that comes back to itself
        for test in (self._by_terms, self._by_facts, self._by_factors):
            signs = signs & test(value) if len(signs) > 1 else signs
        self._signs[value] = signs
        return signs

    def _by_terms(self, value: Poly) -> Signs:
        if value.atom:
            return self.own_signs(value.atom)
        return add_signs(multiply_signs([sign_of(c), self._of_monomial(m)]) for m, c in value.terms.items())

    def _of_monomial(self, monomial: Monomial) -> Signs:
        return multiply_signs(power_signs(self.signs(base(factor)), power) for factor, power in monomial)

    def own_signs(self, factor: Atom) -> Signs:
        """The signs that an atom may have, going by its kind and its arguments."""
        if factor not in self._signs:
            self._signs[factor] = ANY
            self._signs[factor] = self.signs_by_kind(factor)
        return self._signs[factor]

    def _by_facts(self, value: Poly) -> Signs:
        signs = self.interval(value).signs()
        for fact in self.facts:
            if fact.value.terms.keys() == value.terms.keys():
                (content, core), (known_content, known_core) = value.primitive(), fact.value.primitive()
                if core == known_core:
                    signs &= multiply_signs([fact.allowed, sign_of(content * known_content)])
        return signs

    def _by_factors(self, value: Poly) -> Signs:
        if all(len(monomial) < 2 and all(power == 1 for _, power in monomial) for monomial in value.terms):
            return ANY
        content, powers = factorise(value)
        return multiply_signs([sign_of(content), *(power_signs(self.signs(part), n) for part, n in powers.items())])

    def interval(self, value: Poly) -> Interval:
        """Bounds that follow from the facts by linear arithmetic, with each monomial as an unknown."""
        known: list[Sign] = []
        seen: set[Monomial] = {()}
        pending, unused = list(value.terms), self.facts
        for monomial in pending:
            if monomial not in seen and len(known) < MAX_FACTS:
                seen.add(monomial)
                linked = [fact for fact in unused if _may_bound(fact.value, monomial)]
                found = [*self._about(monomial), *linked]
                if not found and monomial in value.terms:
                    return Interval(None, None)
                unused = [fact for fact in unused if fact not in linked] if linked else unused
                known += found
                pending += [other for fact in found for other in fact.value.terms]
        return project(value, [self.tightened(fact) for fact in known], self.is_integer(value))

    def _about(self, monomial: Monomial) -> Iterator[Sign]:
        single = monomial[0][0] if len(monomial) == 1 and monomial[0][1] == 1 else None
        signs = self._of_monomial(monomial) if single is None else self._signs.get(single.poly, ANY)
        if single is not None:
            yield from self.bounds_by_kind(single)
            signs &= self.own_signs(single)
        if signs != ANY:
            yield Sign(term(monomial), signs)

    def tightened(self, fact: Sign) -> Sign:
        """A positive integer is at least 1."""
        if fact.allowed in (POSITIVE, NEGATIVE) and self.is_integer(fact.value):
            return Sign(fact.value - 1, NONNEGATIVE) if 1 in fact.allowed else Sign(fact.value + 1, NONPOSITIVE)
        return fact

    def is_integer(self, value: Poly) -> bool:
        for monomial, coefficient in value.terms.items():
            if not isinstance(coefficient, int):
                return False
            for factor, power in monomial:
                if power < 0 or not self._is_integer_atom(factor):
                    return False
        return True

    def _is_integer_atom(self, factor: Atom) -> bool:
        if factor.op == "sym" and factor.tag:
            return all(isinstance(value, int) for value in factor.tag)
        if factor.op == "sym" or (factor.op == "call" and not any(factor.tag)):
            return factor.name in self.variables and self.variables[factor.name].kind == "integer"
        if factor.op in _INTEGER_ON_INTEGERS:
            return all(map(self.is_integer, factor.args))
        return factor.op in _INTEGER_VALUED

    def integer(self, value: Poly) -> Poly:
        if not self.is_integer(value):
            raise Stuck
        return value

    def is_total(self, value: Poly) -> bool:
        """Whether it is certain to be defined. Only then may it move out from under a condition or a range."""
        if not all(self.needs(base(factor), NONZERO) for factor in denominators(value)):
            return False
        return all(map(self.is_total_by_kind, value.atoms()))

    # These three look inside binders, which takes rewriting, and that takes a context. `kinds.py` has them.
    def signs_by_kind(self, factor: Atom) -> Signs:
        raise NotImplementedError

    def bounds_by_kind(self, factor: Atom) -> Iterator[Sign]:
        raise NotImplementedError

    def is_total_by_kind(self, factor: Atom) -> bool:
        raise NotImplementedError


def _may_bound(fact: Poly, monomial: Monomial) -> bool:
    """Whether a fact about the one may bound the other."""
    if monomial in fact.terms:
        return True
    return any(factor.op == "abs" and monomial in factor.args[0].terms for factor in fact.atoms())
