"""Remembers the lines of a section, and makes a step of what a line claims in its role."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from percproof.expr.definitions import Definition
from percproof.expr.tree import INFINITY, Expr, num
from percproof.facts.store import LASTING, SENTENCE, Fact, Withdrawal
from percproof.goals import Reading, Variable
from percproof.knowledge.catalogue import role_of
from percproof.knowledge.roles import TABLE, Context, Line, RoleClaim, Variant
from percproof.prose.phrases import features
from percproof.prose.places import Place
from percproof.prose.statements import Remark
from percproof.steps.claims import Claim
from percproof.steps.questions import ask
from percproof.steps.sites import Read, Site
from percproof.steps.step import Step
from percproof.symbols.inference import Usage
from percproof.symbols.table import SymbolTable

_LINES = 24
_FEW_SYMBOLS = 3
_EXPLAINED = ("condition", "approximates", "property", "words before")  # terms whose words may be the role's own


class Answers(Struct):
    own: Sequence[Place] = ()  # the clauses of the present sentence
    _lines: tuple[Line, ...] = ()  # newest first

    def remember(self, line: Line) -> None:
        if not (line.place.is_disowned or line.place.is_waived):
            self._lines = (line, *self._lines[: _LINES - 1])

    def has_problem(self, site: Site) -> bool:
        return any("solve" in line.said for line in self._earlier(site))

    def _earlier(self, site: Site) -> list[Line]:
        now = site.store.now

        def is_near(line: Line) -> bool:
            then = line.place.sentence.moment
            if site.place.is_exercise and then.blocks != now.blocks:  # an exercise poses its own problem
                return False
            return then.headings == now.headings[: len(then.headings)] and now.paragraph - then.paragraph <= LASTING

        return list(filter(is_near, self._lines))

    def step(self, claim: Claim, line: Line, plain: Step | None, definition: Definition | None = None) -> Step | None:
        """The line's step, given the `plain` one that it would be without a role. A role that is not certain takes
        nothing from that step, and may only confirm it."""
        site, place = claim.site, line.place
        if place.is_disowned or place.is_waived or not place.is_step or site.setting.model_for([line.tree]):
            return plain
        vocabulary = site.setting.vocabulary
        context = Context(line, self._earlier(site), self.own, site.table, vocabulary, definition, self._lines)
        role = role_of(context)
        if role is None or (not role.is_certain if plain is None else "subject" in plain.terms):
            return plain
        site, usage = _for_role(site, role), _usage(claim.read.usage, role)
        if plain is not None and plain.readings and role.is_rewriting:
            step = ask(replace(claim, site=site, read=Read(role.statement, usage), held=role.held))
            cited = tuple(facts + _cited(role) for facts in step.facts)
            return _or_as_it_stands(replace(step, tree=line.tree, facts=cited), plain, role) if cited else plain
        is_intricate = len(line.tree.free) > _FEW_SYMBOLS and line.tree.name == "=" and not role.is_definition
        is_weighed = plain is not None and plain.readings and not (is_intricate and "new value" in plain.terms)
        if plain is not None and is_weighed and not (role.is_certain or role.is_definition):
            main = Variant(role.statement, role.assuming, needs_proof=role.needs_proof)
            return _with(plain, site, usage, role, [main, *role.variants])
        step = ask(Claim(site, Read(role.statement, usage), claim.span, claim.first, held=role.held, role=role))
        if not step.readings:
            return plain
        step = replace(
            step if role.is_definition else _as_an_answer(step, role, context),
            role="definition" if plain is not None and plain.role == "definition" else "claim",
            message=role.description,
            tree=line.tree if line.sign in ("=", r"\approx") else role.statement,
            is_posed=role.is_definition or (not role.is_certain and plain is not None and plain.is_posed),
        )
        step.terms |= {"intricate": 1.0} if is_intricate else {}
        step = _with(step, site, usage, role, role.variants)
        return step if plain is None or role.is_definition else _or_as_it_stands(step, plain, role)


def _as_an_answer(step: Step, role: RoleClaim, context: Context) -> Step:
    """A condition that goes unsaid is the problem's, and only excuses the answer. Nothing excuses an equivalence,
    since a narrower range would hide the very difference."""
    readings = [
        replace(one, is_excuse=True)
        if one.concession
        else replace(one, needs_proof=one.needs_proof or role.needs_proof, is_partial=one.is_partial or role.is_partial)
        for one in step.readings
        if not (one.concession and (role.statement.op == "iff" or (role.is_unconditional and not one.is_excuse)))
    ]
    explained = {term for term in _EXPLAINED if features(TABLE, step.reasons.get(term, ""))}
    working = context.since(role.problem[0]) if role.problem else []
    working += (one for one in context.earlier if one.place in context.listed and role.problem)
    return replace(
        step,
        readings=tuple(readings),
        facts=tuple(facts + _cited(role) for facts in step.facts[: len(readings)]),
        terms={term: value for term, value in step.terms.items() if term not in explained},
        working=tuple(one.span for one in working),
    )


def _or_as_it_stands(step: Step, plain: Step, role: RoleClaim) -> Step:
    """What would confirm the line without its role still does, unless that rests on the working, which may be wrong."""
    working = set(step.working or ())
    own = (
        (reading, facts)
        for reading, facts in zip(plain.readings, plain.facts, strict=True)
        if (role.problem or not role.is_certain)
        and not reading.concession
        and all(working.isdisjoint(fact.steps) for fact in facts)
    )
    return _extended(step, own)


def _usage(read: Usage, role: RoleClaim) -> Usage:
    guesses = (one for one in read.guesses if not any(one.startswith(f"${name}$ before") for name in role.factors))
    kept = (one for one in guesses if not (role.settles and one.endswith(role.settles)))
    return Usage(guesses=tuple(kept), unsure=read.unsure)


def _for_role(site: Site, role: RoleClaim) -> Site:
    """With its counters, and without the problem itself, which is answered and not assumed."""
    store, origins = site.store.copy(), {line.place.origin for line in role.problem}
    said = (fact for line in role.problem for name in line.tree.free for fact in store.about(name))
    store.record(
        Withdrawal([*{fact for fact in said if fact.origin in origins and isinstance(fact.content, Expr | Remark)}])
    )
    for name, low in role.counters:
        store.facts.pop(name, None)
        store.record(site.fact(Variable(name, "integer", low=num(low), high=INFINITY, open_high=True), SENTENCE))
    for variable in role.variables:
        store.record(site.fact(variable, SENTENCE))
    return replace(site, table=SymbolTable(store))


def _cited(role: RoleClaim) -> tuple[Fact, ...]:
    return tuple(line.fact for line in role.problem if line.tree.op == "rel" and line.sign)


def _with(step: Step, site: Site, usage: Usage, role: RoleClaim, variants: Sequence[Variant]) -> Step:
    parts = [site.inference(usage, role.held, variant.assuming).slice(variant.statement) for variant in variants]
    return _extended(
        step,
        (
            (
                replace(part.reading, concession=one.excuse, is_excuse=bool(one.excuse), needs_proof=one.needs_proof),
                part.facts + _cited(role),
            )
            for part, one in zip(parts, variants, strict=True)
        ),
    )


def _extended(step: Step, more: Iterable[tuple[Reading, tuple[Fact, ...]]]) -> Step:
    """Readings that can confirm it go before the first that cannot."""
    tried = sorted([*zip(step.readings, step.facts, strict=True), *more], key=lambda one: bool(one[0].concession))
    return replace(step, readings=tuple(one for one, _ in tried), facts=tuple(facts for _, facts in tried))


def line_of(claim: Claim, sign: str, start: Expr | None = None) -> Line:
    return Line(claim.read.tree, claim.site.place, claim.span, sign, start, claim.read.usage.guesses)
