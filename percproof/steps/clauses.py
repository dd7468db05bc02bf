"""Makes steps of one clause: an objective, a constraint, a declaration, an implication or a chain."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import pairwise, takewhile

from msgspec import Struct, field
from msgspec.structs import replace

from percproof.expr.definitions import ExpansionError
from percproof.expr.tree import Expr, node
from percproof.facts.store import PASSING, Withdrawal
from percproof.knowledge.laws import laws_in
from percproof.knowledge.roles import TABLE, Line
from percproof.knowledge.unknowns import unknown_for
from percproof.latex.spelling import NotUnderstoodError
from percproof.latex.syntax import Clause
from percproof.notation.declarations import symbol_in
from percproof.notation.reader import SIGNS, Reader, Side
from percproof.prose.phrases import features, grammar
from percproof.prose.places import Place
from percproof.prose.statements import Remark
from percproof.steps.answers import Answers, line_of
from percproof.steps.chains import Chain, head_of
from percproof.steps.claims import Claim
from percproof.steps.declaring import declarations
from percproof.steps.objectives import bounds, constraints, is_a_range, objective, optimised
from percproof.steps.questions import ask
from percproof.steps.sites import Site, Yielded, span_of
from percproof.steps.step import Step

_ARROWS = {r"\Rightarrow": "implies", r"\Leftarrow": "implies", r"\Leftrightarrow": "iff"}
_DECIMAL_COMMA = re.compile(r"(?<![_^])\d,\d")
_RELATION = re.compile(r"[=<>≤≥≈＝＜＞]|\\(?:[lgn]eq?|approx)(?![a-z])")


class ClauseReader(Struct):
    """It remembers what one clause leaves open for the next."""

    in_problem: bool = False  # constraints may follow
    last_side: Side | None = None  # for a display that starts with a relation
    answers: Answers = field(default_factory=Answers)

    def read(self, site: Site, own: Sequence[Place], *, explains: bool) -> Yielded:
        for found in self._read(site, own, explains=explains):
            if isinstance(found, Step) and found.tree is None and found.role in ("unread", "definition", "objective"):
                self.answers.remember(Line(node("none"), site.place, found.span, "unread"))
            yield found

    def _read(self, site: Site, own: Sequence[Place], *, explains: bool) -> Yielded:
        place, mention, clause = site.place, site.place.mention, site.clause
        follows_problem, self.answers.own = self.in_problem, own
        self.in_problem &= bool(grammar(r"(?:[\s,;]|<constraint>)*").fullmatch(mention.before))
        if self.in_problem and clause.signs[:1] == ("=",) and head_of(site, clause.sides[0]):
            self.in_problem = is_a_range(clause)  # or else it is the solution
        if steps := objective(site):
            self.in_problem = True
            yield from self._posing(site, steps)
        elif not self.in_problem and (step := self._as_a_whole(site, own)):
            yield step
        elif not clause.signs:
            yield from _lone(site)
            self.last_side = (site.formula, clause.sides[0]) if site.formula.display else self.last_side
            with suppress(NotUnderstoodError):  # "the matrix ..." may be what eigenvalues are then given for
                if clause.sides[0].op == "matrix":
                    self.answers.remember(Line(site.reader().read(clause.sides[0]), place, place.span))
        elif place.is_ordered:
            yield from self._chain(site, own)
        elif self.in_problem and not is_a_range(clause):
            yield from self._posing(site, constraints(site, own))
        elif _is_one_alternative(own, place, of_inequalities=True):
            yield from set_aside(site, "one of several alternatives")
            yield from site.unusable(clause.sides, "or")
        elif (facts := declarations(site, own)) and not _bounds_a_quantity(site, min(facts[0].names)):
            yield Step(place.span, "condition", "it says what a symbol ranges over")
            yield from bounds(site, own) if site.setting.has_subjects else ()
            if place.is_waived:
                said = site.store.said_before(facts[0].names)
                yield Withdrawal([fact for fact in said if fact.is_hypothesis], only_lapse=True)
            else:
                yield from (replace(fact, steps=(place.span,)) for fact in facts)
        else:
            yield from self._chain(site, own, follows_problem=follows_problem, explains=explains)
        if clause.signs == (r"\leftarrow",):
            yield from _assignment(site)
        elif site.setting.has_subjects and clause.signs == ("=",) and (problem := optimised(site, clause.sides[1])):
            yield Step(span_of(site.formula, clause.sides[1], clause.sides[1]), "label", tree=problem)

    def _posing(self, site: Site, steps: Iterable[Step]) -> Yielded:
        for step in steps:
            if step.tree is not None:
                self.answers.remember(Line(step.tree, site.place, step.span, step.role))
            yield step

    def _as_a_whole(self, site: Site, own: Sequence[Place]) -> Step | None:
        """An answer that is no chain of claims: an expression by itself, the first of a list of values, or the
        solution of an inequality. Without a role, each of these says nothing, or only declares a range."""
        clause = site.clause
        is_bound = bool(clause.signs) and _is_inequality(clause) and self.answers.has_problem(site)
        is_value = not clause.signs or (clause.signs == ("=",) and clause.sides[1].op == "pm")
        is_value = is_value and bool(features(TABLE, site.place.sentence.text) or self.answers.has_problem(site))
        if not (is_bound or is_value or (clause.signs == ("=",) and _starts_a_list(own, site.place))):
            return None
        whole = Expr("chain", clause.sides, " ".join(clause.signs))
        with suppress(NotUnderstoodError, ExpansionError):
            read = site.read(lambda reader: reader.condition(whole) if clause.signs else reader.read(clause.sides[0]))
            claim = Claim(site, read, site.place.span)
            line = line_of(claim, "inequality" if is_bound else "".join(clause.signs))
            if step := self.answers.step(claim, line, None):
                self.answers.remember(line)
            return step
        return None

    def _chain(
        self, site: Site, own: Sequence[Place], *, follows_problem: bool = False, explains: bool = False
    ) -> Yielded:
        place, mention, clause = site.place, site.place.mention, site.clause
        after, is_listed = _clause_after(own, place), _starts_a_list(own, place)
        edges = (clause.span[0] - 2, clause.span[1] - 1)
        if is_listed or any(_DECIMAL_COMMA.match(mention.formula.tex, at) for at in edges if at >= 0):
            yield from set_aside(site, "a list of values, or a decimal comma")
            return
        if r"\to" in clause.signs and (symbol := symbol_in(site.reader(), clause.sides[0])):
            yield site.fact(Remark(symbol.name, "note", "in the limit"), PASSING)
        follows = bool(place.position) and _is_implication(own[place.position - 1].mention.clause, clause)
        if follows and not (mention.before.strip() or follows_problem):
            yield from _implication(site.at(own[place.position - 1]), site)
        is_conditional = follows or _is_implication(clause, after) or clause.signs[-1] == r"\to"
        # It is one side of "if and only if", even where the other side cannot be checked.
        reached = own[: place.position + 1 + (len(clause.signs) == 1)]
        leads = {one.mention.clause.lead for one in reached if one.mention.formula is site.formula}
        is_conditional |= r"\Leftrightarrow" in leads and not follows_problem
        is_conditional |= _is_one_alternative(own, place, of_inequalities=False)
        goes_on = clause.sides[0].op == "none" and (site.formula.display or not mention.before.strip())
        modulus = after.sides[0] if after.lead == r"\pmod" else None
        yield from Chain(
            site, self.last_side if goes_on else None, is_conditional, modulus, explains, self.answers
        ).steps()
        for problem in filter(None, (optimised(site, side) for side in clause.sides)):
            self.answers.remember(Line(problem, place, place.span, "objective"))
        self.last_side = site.formula, clause.sides[-1]


def set_aside(site: Site, reason: str) -> Yielded:
    return (Step(span_of(site.formula, *sides), "condition", reason) for sides in pairwise(site.clause.sides))


def _clause_after(own: Sequence[Place], place: Place) -> Clause:
    following = (other.mention for other in own[place.position + 1 : place.position + 2])
    return next((other.clause for other in following if other.formula is place.mention.formula), Clause((), (), (0, 0)))


def _starts_a_list(own: Sequence[Place], place: Place) -> bool:
    after = _clause_after(own, place)
    return after.lead == "," and not (after.signs or after.words) and _goes_on_listing(own, place)


def _goes_on_listing(own: Sequence[Place], place: Place) -> bool:
    """As in "= 1, 2, 3". In "x = y, i, j > 0", what follows the comma starts another relation."""
    rest = [one.mention.clause for one in own[place.position + 1 :] if one.mention.formula is place.mention.formula]
    return not any(clause.signs for clause in takewhile(lambda clause: clause.lead == ",", rest))


def _bounds_a_quantity(site: Site, name: str) -> bool:
    """Of something defined, "E > 0" is a claim and not a declaration. So is "Y ∼ N(0, 1)", if its law follows."""
    definitions, sign = site.table.definitions(name), site.clause.signs[0]
    if sign == r"\sim":
        return not site.place.is_premise and any(laws_in(one.body, site.table) for one in definitions)
    return (bool(definitions) or site.setting.is_modelled(name)) and sign[0] in "<>" and not site.place.is_premise


def _implication(earlier: Site, site: Site) -> Yielded:
    arrow = site.clause.lead

    def reading(reader: Reader) -> Expr:
        statements = []
        for one in (earlier, site):
            reader.formula, (left, right) = one.formula, one.clause.sides
            statements.append(reader.relation(left, one.clause.signs[0], right))
        return node(_ARROWS[arrow], *statements[:: -1 if arrow == r"\Leftarrow" else 1])

    with suppress(NotUnderstoodError, ExpansionError):  # each of the two relations reports its own trouble
        read = site.read(reading)
        heads = {head_of(one, one.clause.sides[0]) for one in (earlier, site)}
        if read.tree.op != "and" and read.tree.args[0] != read.tree.args[1] and not _is_renamed(*read.tree.args):
            span = earlier.place.span[0], site.place.span[1]
            yield ask(Claim(site, read, span, held=read.tree.free & heads))


def _is_renamed(equation: Expr, answer: Expr) -> bool:
    """As in "... w = y ⟹ ŵ = ...". That is a claim of the answer's own."""
    head = answer.args[0]
    return head.op == "sym" and unknown_for(head, equation) not in (None, head)


def _assignment(site: Site) -> Yielded:
    """It is no step, unless a subject knows what it must do."""
    with suppress(NotUnderstoodError):
        left, right = site.clause.sides
        yield Step(site.place.span, "label", tree=site.reader().relation(left, "=", right))


def _lone(site: Site) -> Yielded:
    """An expression by itself is no step, unless it cannot be parsed or a subject knows what its label means."""
    side = site.clause.sides[0]
    if side.op == "unread":
        if site.formula.display or _RELATION.search(site.formula.tex, *site.clause.span):
            yield site.unread(site.place.span, side.name, side.span)
    elif site.setting.has_subjects and site.place.mention.before.strip() and side.op != "letter":
        with suppress(NotUnderstoodError):
            yield Step(site.place.span, "label", tree=site.reader().read(side))


def _is_one_alternative(own: Sequence[Place], place: Place, *, of_inequalities: bool) -> bool:
    """Neither side of "x < 0 or x > 1" can be assumed, nor is it claimed. Between equations, "or" may as well bring
    another form of the same one."""
    neighbours = own[max(0, place.position - 1) : place.position + 2]
    return any(
        grammar(r"[\s,，]*<or>\s*").fullmatch(after.mention.before)
        and all(
            one.mention.clause.signs and _is_inequality(one.mention.clause) == of_inequalities
            for one in (before, after)
        )
        for before, after in pairwise(neighbours)
    )


def _is_inequality(clause: Clause) -> bool:
    return all(sign[0] in "<>" for sign in clause.signs)


def _is_implication(before: Clause, after: Clause) -> bool:
    """An arrow between two single relations is a step. After a chain it only means "therefore"."""
    are_exact = all(len(one.signs) == 1 and SIGNS.get(one.signs[0], "~")[0] != "~" for one in (before, after))
    return after.lead in _ARROWS and are_exact
