"""The search for a proof: simplify, then go term by term, by cases or by induction."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial

from msgspec import Struct
from msgspec.structs import replace

from percproof.engines.symbolic import rules, sums, tactics
from percproof.engines.symbolic.conditions import NONNEGATIVE, NONZERO, NULL, Condition, Either, Sign, conjuncts
from percproof.engines.symbolic.context import Context
from percproof.engines.symbolic.derivations import Derivation, noted, resting_on
from percproof.engines.symbolic.factors import invert, numerator
from percproof.engines.symbolic.induction import by_induction
from percproof.engines.symbolic.polynomials import Atom, Poly, Stuck, add_all, lowered, nested_atoms, term
from percproof.engines.symbolic.rewriting import open_binder, refresh, substitute
from percproof.engines.symbolic.rules import Rule

MAX_ROUNDS = 8
MAX_RECURSIONS = 3


# It is given a claim, and a way to bring other values into the same terms.
Solver = Callable[[Context, Sign | Either, Callable[[Poly], tuple[Poly, Derivation]]], Derivation | None]


class ProofSearch(Struct, frozen=True):
    rules: tuple[Rule, ...] = ()
    solver: Solver | None = None
    depth: int = 0  # how many ways may follow one another; at 0 it only simplifies
    may_induct: bool = True

    def prove(self, context: Context, claim: Condition) -> Derivation | None:
        whole = Derivation()
        for dummies, part in conjuncts(claim):
            if (found := self.prove_part(context.fork(*dummies), part)) is None:
                return None
            whole += found
        return whole

    def prove_part(self, context: Context, claim: Sign | Either) -> Derivation | None:
        try:
            if isinstance(claim, Either):
                options = (self.prove(context, part) for part in claim.parts if not self.solver)
                return next(filter(None, options), None) or self._solve(context, claim)
            return self._prove_sign(context, claim)
        except Stuck:
            return None

    def _solve(self, context: Context, claim: Sign | Either) -> Derivation | None:
        return self.solver(context, claim, lambda value: self.rewritten(context, value)) if self.solver else None

    def _prove_sign(self, context: Context, claim: Sign) -> Derivation | None:
        if not claim.value and 0 in claim.allowed:
            return Derivation()
        value, steps = self._simplified(context, refresh(context, claim.value), claim.allowed == NULL)
        if not numerator(value) and 0 in claim.allowed:
            return steps
        if context.proves(value, claim.allowed):
            return steps + noted("The sign of ${}$ is plain.", value, briefly="The sign of the difference is plain.")
        claim, deeper = Sign(value, claim.allowed), replace(self, depth=self.depth - 1)
        if self.solver:
            ways = [self._solve, deeper._termwise, deeper._pointwise]
        else:
            ways = [deeper._otherwise, deeper._by_cases, deeper._termwise, deeper._by_induction]
        for way in ways if self.depth else ():
            with suppress(Stuck):
                if (found := way(context, claim)) is not None:
                    return steps + found
        return None

    def _by_induction(self, context: Context, claim: Sign) -> Derivation | None:
        def prove(known: tuple[Rule, ...], inside: Context, part: Sign) -> Derivation | None:
            return replace(self, rules=known, may_induct=False).prove_part(inside, part)

        return by_induction(prove, self.rules, context, claim) if self.may_induct else None

    def rewritten(self, context: Context, value: Poly) -> tuple[Poly, Derivation]:
        """One pass of each rule."""
        steps = Derivation()
        for rule in self.rules:
            if (new := rules.apply(context, rule, value)) != value:
                used = noted("Use ${} = {}$.", rule.head.poly, rule.value, briefly="Substitute from an equation.")
                value, steps = new, steps + used + resting_on(rule.lemma)
            if not value:
                break
        return value, steps

    def _simplified(self, context: Context, value: Poly, is_equation: bool) -> tuple[Poly, Derivation]:
        steps = Derivation()
        cancelling = cache(partial(rules.inverse_rules, context))
        # A recursion would go on for ever, and each round makes the value longer.
        for _ in range(MAX_RECURSIONS if any(map(rules.is_recursive, self.rules)) else MAX_ROUNDS):
            before = value
            inverted = dict.fromkeys(factor.args[0] for factor in nested_atoms(value) if factor.op == "inverse")
            for rule in (rule for closed in inverted for rule in cancelling(closed)):
                value = rules.apply(context, rule, value)
            steps += noted("A matrix times its inverse is the identity.") if value != before else Derivation()
            for name, tactic in tactics.ALIGNING.items():
                (new,) = tactics.apply(context, tactic, [value])
                value, steps = new, steps + noted(name) if new != value else steps
            value = numerator(value) if is_equation else value
            value, used = self.rewritten(context, value)
            steps += used
            if value == before or not value:
                break
        return value, steps

    def _otherwise(self, context: Context, claim: Sign) -> Derivation | None:
        """Changes that do not always help."""
        for text, tactic in (
            ("Write the binomial coefficients with factorials.", tactics.factorials),
            ("Extend the sums to one range, with indicators.", tactics.widened_sums),
        ):
            (value,) = tactics.apply(context, tactic, [claim.value])
            if value != claim.value and (found := self.prove_part(context.fork(), Sign(value, claim.allowed))):
                return noted(text) + found
        return None

    def _termwise(self, context: Context, claim: Sign) -> Derivation | None:
        """Write the whole as one sum, and prove the claim of each term."""
        outer = [factor for monomial in claim.value.terms for factor, n in monomial if factor.op == "sum" and n > 0]
        ranges = dict.fromkeys(pair for factor in outer for pair in factor.ranges) if claim.allowed != NONZERO else {}
        for low, high in ranges:
            if context.needs(high - low, NONNEGATIVE):
                dummy = context.index(low, high)
                body = add_all(_share(context, dummy, term(m, c)) for m, c in claim.value.terms.items())
                if (found := self.prove_part(context.fork(dummy), Sign(body, claim.allowed))) is not None:
                    return noted("Write the difference as one sum, and take each term on its own.") + found
                if claim.allowed == NULL:
                    break  # the order of the ranges makes no difference to an equation
        return None

    def _pointwise(self, context: Context, claim: Sign) -> Derivation | None:
        """What holds of every outcome holds of the mean."""
        parts = []
        for means, rest in claim.value.split(lambda factor: factor.op == "expect").items():
            single = term(means).atom
            parts.append(rest * (single.args[0] if single else term(means)))
        if claim.allowed == NONZERO or context.varies(claim.value) or (value := add_all(parts)) == claim.value:
            return None
        found = self.prove_part(context, Sign(value, claim.allowed))
        return found and noted("It holds of every outcome, and so of the mean.") + found

    def _by_cases(self, context: Context, claim: Sign) -> Derivation | None:
        inside = nested_atoms(claim.value)
        listed = [a.poly - a.tag[0] for a in inside if a.op == "sym" and a.tag and context.is_fixed(a)]
        doubts = [doubt for doubt in context.doubts + listed if doubt.free & claim.value.free]
        doubt = next((doubt for doubt in doubts if len(context.signs(doubt)) > 1 and context.is_total(doubt)), None)
        if doubt is None:
            return None
        whole = noted("Take the cases of the sign of ${}$.", doubt, briefly="Go by cases.")
        for sign in sorted(context.signs(doubt)):
            branch = context.fork()
            branch.assume(doubt, frozenset({sign}))
            value = claim.value
            for equation in _equations(branch, doubt, sign):
                if rule := rules.solve(branch, equation, ops=("sym", "call", "index", "sum")):
                    value = rules.apply(branch, rule, value)
            if branch.is_consistent():
                if (
                    found := self.prove_part(branch, Sign(refresh(branch, value, everything=True), claim.allowed))
                ) is None:
                    return None
                whole += replace(found, notes=())
        return whole


def _equations(context: Context, doubt: Poly, sign: int) -> Iterator[Poly]:
    """What is zero in one case. A symbol with two values that is not the first is the second."""
    if not sign:
        yield doubt
    for factor in doubt.atoms():
        if factor.op == "sym" and len(factor.tag) > 1:
            left = [value for value in factor.tag if 0 in context.signs(factor.poly - value)]
            yield from [factor.poly - left[0]] if len(left) == 1 else []


def _share(context: Context, dummy: Atom, part: Poly) -> Poly:
    """A term whose sum over the dummy is this part. Where several dummies could be the one, each has an equal share."""
    ((monomial, coefficient),) = part.terms.items()
    options = []
    for factor, power in monomial:
        if factor.op == "sum" and power > 0 and context.limits(dummy) in factor.ranges:
            rest = lowered(monomial, factor, coefficient)
            dummies, body = open_binder(context, factor)
            for chosen in (own for own in dummies if context.limits(own) == context.limits(dummy)):
                others = [other for other in dummies if other is not chosen]
                options += [rest * sums.total(context, others, substitute(context, body, {chosen: dummy.poly}))] * power
    return add_all(options) * Fraction(1, len(options)) if options else part * invert(context.length(dummy))
