"""A claim and its premises as an SMT-LIB script over generated names. Nothing here imports z3."""

from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from percproof.engines.smt import facts
from percproof.engines.symbolic import tactics
from percproof.engines.symbolic.conditions import (
    ANY,
    NONZERO,
    NULL,
    POSITIVE,
    RELATIONS,
    All,
    Condition,
    Either,
    Sign,
    map_values,
    negate,
    values_in,
)
from percproof.engines.symbolic.context import Context
from percproof.engines.symbolic.derivations import Derivation, resting_on
from percproof.engines.symbolic.display import stating
from percproof.engines.symbolic.factors import base, denominators, numerator
from percproof.engines.symbolic.polynomials import Atom, Number, Poly, Stuck, bits, nested_atoms, spend
from percproof.engines.symbolic.problem import ProofProblem

MAX_ATOMS = 40
MAX_DEGREE = 24
MAX_BITS = 1_000
MAX_CHARACTERS = 30_000
_SIGNS = {signs: "distinct" if sign == "!=" else sign for sign, signs in RELATIONS.items()}


class Assertion(Struct, frozen=True):
    text: str
    origin: Derivation  # the lemmas and rewrites that it rests on


class Query(Struct, frozen=True):
    unknowns: int
    premises: tuple[Assertion, ...]
    denial: str

    def script(self, premises: Iterable[Assertion], denies: bool = True) -> str:
        lines = ["(set-logic QF_NRA)", *(f"(declare-const x{number} Real)" for number in range(self.unknowns))]
        lines += [f"(assert {text})" for text in [*(premise.text for premise in premises), *[self.denial] * denies]]
        return "\n".join([*lines, "(check-sat)", ""])


def query(
    context: Context, problem: ProofProblem, claim: Sign | Either, rewritten: Callable[[Poly], tuple[Poly, Derivation]]
) -> Query:
    """`rewritten` has been applied to the claim, and brings each premise into the same terms."""
    known: list[tuple[Condition, Derivation]] = []

    def atoms() -> list[Atom]:
        found = facts.visible_atoms(list(values_in(claim, *(condition for condition, _ in known))))
        if len(found) > MAX_ATOMS:
            raise Stuck
        return found

    def learn(reason: str, conditions: Iterable[Condition], lemma: int | None = None) -> None:
        for condition in list(conditions):
            gist = condition.parts[-1] if isinstance(condition, Either) and lemma is not None else condition
            is_shown = reason and isinstance(gist, Sign) and gist.allowed in _SIGNS
            origin = replace(
                resting_on(lemma), notes=(stating(reason, gist),) if isinstance(gist, Sign) and is_shown else ()
            )
            origin = sum((rewritten(value)[1] for value in values_in(condition)), origin)
            known.append((map_values(condition, lambda value: rewritten(value)[0]), origin))

    for is_general in (False, True):
        present = atoms()
        for premise in (premise for premise in problem.premises if bool(premise.variables) == is_general):
            reason = "By assumption" if premise.lemma is None else "Already known"
            learn(reason, facts.instances(context, premise, present), premise.lemma)
        learn("", [] if is_general else [*context.facts, *problem.hints])
    learn("By Cauchy-Schwarz", facts.cauchy_schwarz(context, atoms(), problem.vectors))
    learn("Term by term", facts.about_minima(context, atoms()))
    claim, known = _aligned(context, claim, known)
    described: list[Atom] = []
    while fresh := [factor for factor in atoms() if factor not in described]:
        described += fresh
        known += [(fact, Derivation()) for factor in fresh for fact in facts.about(context, factor)]
    known += [(fact, Derivation()) for fact in facts.between(described)]
    writer = _Writer(context)
    denial = writer.condition(negate(claim))
    premises: dict[str, Assertion] = {}
    for condition, origin in known:
        if (text := writer.condition(condition)) != "true" and (
            text not in premises or _is_better(origin, premises[text])
        ):
            premises[text] = Assertion(text, origin)
    if sum(map(len, premises)) + len(denial) > MAX_CHARACTERS:
        raise Stuck
    return Query(len(writer.names), tuple(premises.values()), denial)


def _is_better(origin: Derivation, known: Assertion) -> bool:
    """A fact that we have for nothing should not be put down to a lemma."""
    return origin.lemmas < known.origin.lemmas


def _aligned(
    context: Context, claim: Sign | Either, known: Sequence[tuple[Condition, Derivation]]
) -> tuple[Sign | Either, list[tuple[Condition, Derivation]]]:
    conditions = [claim, *(condition for condition, _ in known)]
    before = after = list(dict.fromkeys(values_in(*conditions)))
    # One alternative may be at a pole of gamma where another settles the matter.
    optional = nested_atoms(*values_in(*(condition for condition in conditions if not isinstance(condition, Sign))))
    has_pole = any(factor.op == "gamma" and not context.proves(factor.args[0], POSITIVE) for factor in optional)
    for tactic in tactics.ALIGNING.values():
        after = after if has_pole and tactic is tactics.common_gammas else tactics.apply(context, tactic, after)
    change = dict(zip(before, after, strict=True)).__getitem__
    aligned = map_values(claim, change)
    assert isinstance(aligned, Sign | Either)
    return aligned, [(map_values(condition, change), origin) for condition, origin in known]


class _Writer:
    """There is no division, which z3 defines at 0: a relation is taken to hold wherever a denominator vanishes.
    So a premise says nothing there, and the denial of a claim succeeds."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.names: dict[Atom, str] = {}

    def condition(self, condition: Condition) -> str:
        if isinstance(condition, All | Either):
            return _joined("and" if isinstance(condition, All) else "or", map(self.condition, condition.parts))
        if not isinstance(condition, Sign):
            raise Stuck
        below = denominators(condition.value)
        poles = [self._relation(Sign(base(factor), NULL)) for factor in below]
        signed = [
            base(factor) for factor, power in below.items() if power % 2 and condition.allowed not in (NULL, NONZERO)
        ]
        return _joined("or", [*poles, self._relation(Sign(numerator(condition.value), condition.allowed), signed)])

    def _relation(self, sign: Sign, multipliers: Sequence[Poly] = ()) -> str:
        if not multipliers and sign.value.value is not None:
            return "true" if self.context.proves(sign.value, sign.allowed) else "false"
        if sign.allowed not in _SIGNS:
            return "true" if sign.allowed == ANY else "false"
        sign = sign if multipliers else self.context.tightened(sign)
        return f"({_SIGNS[sign.allowed]} {_applied('*', map(self._polynomial, [sign.value, *multipliers]))} 0.0)"

    def _polynomial(self, value: Poly) -> str:
        spend(len(value.terms))
        terms = []
        for monomial, coefficient in value.terms.items():
            if sum(power for _, power in monomial) > MAX_DEGREE or any(power < 0 for _, power in monomial):
                raise Stuck
            factors = [self.names.setdefault(a, f"x{len(self.names)}") for a, power in monomial for _ in range(power)]
            terms.append(_applied("*", factors if coefficient == 1 and factors else [_number(coefficient), *factors]))
        return _applied("+", terms or ["0.0"])


def _number(value: Number) -> str:
    if bits(value) > MAX_BITS:
        raise Stuck
    size = f"{abs(value)}.0" if value.denominator == 1 else f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return f"(- {size})" if value < 0 else size


def _applied(operator: str, operands: Iterable[str]) -> str:
    first, *others = operands
    return f"({operator} {first} {' '.join(others)})" if others else first


def _joined(operator: str, parts: Iterable[str]) -> str:
    neutral, decisive = ("true", "false") if operator == "and" else ("false", "true")
    kept = [part for part in dict.fromkeys(parts) if part != neutral]
    return decisive if decisive in kept else _applied(operator, kept or [neutral])
