"""Reads one sentence: what it says of its symbols, and the steps of its formulas."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from percproof.expr.binding import free_names
from percproof.expr.definitions import Definition, ExpansionError
from percproof.expr.tree import Expr, fn, node
from percproof.goals import Variable
from percproof.meaning import cues
from percproof.meaning.chains import Chain, binding, head_of
from percproof.meaning.claims import Claim, checked
from percproof.meaning.declarations import declared, member_of, sizes_in, symbol_in
from percproof.meaning.descriptions import descriptions
from percproof.meaning.distributions import Noun
from percproof.meaning.notation.reader import SIGNS, Reader
from percproof.meaning.notation.spelling import NotUnderstoodError, core, letters, plain
from percproof.meaning.problems import objective
from percproof.meaning.scope import Fact, Remark
from percproof.meaning.sentences import Mention, Sentence
from percproof.meaning.steps import Step
from percproof.meaning.workspace import Place, Workspace, span_of

_ARROWS = {r"\Rightarrow": "implies", r"\Leftarrow": "implies", r"\Leftrightarrow": "iff"}
_NO_PROSE = re.compile(r"(?:[\s,;]|s\.t\.|subject to|such that|for all|and)*", re.IGNORECASE)
_LOOKAHEAD = 12  # clauses


def places(sentence: Sentence) -> list[Place]:
    found: list[Place] = []
    cue: cues.Cue = ""
    for position, mention in enumerate(sentence.mentions):
        sides = mention.clause.sides
        is_simple = len(sides) == 1 or (
            any(core(side).op == "letter" for side in sides) and not letters(sides[0]) & letters(sides[-1]) - set("ijk")
        )
        # "For x > 0, A." has no main clause but its last formula.
        is_main = (
            cue == "case" and mention is sentence.mentions[-1] and mention.opens_formula and len(mention.after) < 3
        )
        is_main = (
            is_main and mention.before.strip() in (",", "，") and cues.CONDITIONAL.match(sentence.text) is not None
        )
        cue = "claim" if is_main else cues.cue_of(mention, cue, is_simple=is_simple)
        if cue == "case" and cues.SUPPOSING.match(sentence.text):
            cue = "let"
        found.append(Place(sentence, mention, "let" if sentence.directive not in ("", "claim") else cue, position))
    return found


@dataclass
class SentenceReader:
    workspace: Workspace
    in_problem: bool = False  # constraints may follow
    bound_back: set[int] = field(default_factory=set)  # the mentions that have served as a "where"

    def read(self, sentence: Sentence, following: Sequence[Sentence]) -> None:
        workspace, own = self.workspace, places(sentence)
        workspace.scope.now = sentence.moment
        if cues.GENERALISING.search(sentence.text):
            self._forget_special_cases()
        where = next((places(later) for later in following if cues.LOOKING_BACK.match(later.text)), [])
        where = where if where and not any(s.mentions for s in following[: following.index(where[0].sentence)]) else []
        is_mistake = not sentence.directive and cues.is_mistake(sentence, following[0] if following else None)
        described = list(self._described(own))
        for position, place in enumerate(own):
            order = place.mention.order
            start = len(workspace.steps)
            if order and order.keyword != "claim":
                reason = " ".join(getattr(piece, "text", "") for piece in order.pieces).strip()
                if order.keyword == "ignore":
                    self._set_aside(place, f"ignored: {reason}")
                    continue
                place = replace(place, mention=replace(place.mention, order=None), cue="let")
            elif is_mistake and not order:
                self._set_aside(place, "it is shown as a mistake, or as a question")
                continue
            # What the sentence says further on holds here too, but in the order in which it was said.
            for mention, fact in described:
                if mention is place.mention or (position == 0 and not fact.introduces):
                    workspace.scope.add(fact)
            labels = place.mention.formula.labels
            borrowed = self._looking_ahead(own, position, where) if place.mention.clause.signs or labels else []
            if labels:
                workspace.labelled.append((place.mention, replace(workspace, scope=workspace.scope.copy())))
            self._clause(own, position, place)
            workspace.scope.retract(borrowed)
            self._mark(start, place, as_given=order is not None and order.keyword == "given")

    def _mark(self, start: int, place: Place, *, as_given: bool) -> None:
        steps = self.workspace.steps
        if as_given:
            steps[start:] = [Step(step.span, "condition", "given by a directive", step.tree) for step in steps[start:]]
        if steps[start:] and re.match(r"\s*[(（]?[?？]{2}", place.mention.after):
            steps[-1].doubted = True

    def _set_aside(self, place: Place, reason: str) -> None:
        clause = place.mention.clause
        for left, right in zip(clause.sides, clause.sides[1:], strict=False):
            self.workspace.add(Step(span_of(place.mention.formula, left, right), "condition", reason), place)

    def _forget_special_cases(self) -> None:
        scope = self.workspace.scope
        scope.retract([fact for facts in scope.facts.values() for fact in facts if fact.life == "nearby"])

    def _described(self, own: Sequence[Place]) -> Iterator[tuple[Mention, Fact]]:
        by_mention = {id(place.mention): place for place in own}
        for description in descriptions([self._noun(place) for place in own]):
            place = by_mention[id(description.mention)]
            life = place.life(lasting=True)
            for said in description.said:
                if isinstance(said, Variable | Remark) and self.workspace.vocabulary.is_entry(said.name):
                    continue
                introduces = description.introduces and isinstance(said, Variable) and not self._is_subjects(said.name)
                yield place.mention, Fact(said, life, self.workspace.scope.now, place.origin, introduces=introduces)

    def _is_subjects(self, name: str) -> bool:
        return any(fact.life == "subject" for fact in self.workspace.scope.defining(name))

    def _noun(self, place: Place) -> Noun:
        reader, clause = self.workspace.reader(place.mention), place.mention.clause
        noun = Noun(place.mention, [], is_condition=place.cue in ("let", "where", "case"))
        if place.mention.formula.display and place.mention.opens_formula and clause.signs:
            return noun
        with suppress(NotUnderstoodError):
            middle = len(clause.sides) == 3 and not letters(clause.sides[0])
            noun.symbols = [symbol for symbol in [symbol_in(reader, clause.sides[middle])] if symbol is not None]
            if not clause.signs:
                noun.sizes = sizes_in(reader, clause.sides[0])
                noun.interval = member_of(reader, clause.sides[0], "")
                noun.value = reader.read(clause.sides[0])
        return noun

    def _looking_ahead(self, own: Sequence[Place], position: int, where: Sequence[Place]) -> list[Fact]:
        """Put in scope, for now, the conditions and definitions that come after the formula that they are about."""
        workspace, mention = self.workspace, own[position].mention
        wanted = {name for side in mention.clause.sides for name in letters(side)}
        borrowed = (
            [replace(fact, life="sentence") for _, fact in self._described(where)] if mention.formula.display else []
        )
        for run, start in ((own, position + 1), (where if mention.formula.display else [], 0)):
            for later in range(start, min(len(run), start + _LOOKAHEAD)):
                place = run[later]
                same_row = place.mention.formula is mention.formula and place.mention.clause.lead in (",", ";")
                if not place.mention.clause.signs:
                    continue
                is_premise = place.cue != "claim" or run is where or place.mention.clause.signs == (r"\sim",)
                found = self._declarations(run, later) if is_premise else []
                if not found and (same_row or place.cue in ("let", "where", "case") or run is where):
                    found = self._where_clause(place, wanted, mention)
                if not found and run is own:
                    break
                borrowed += [replace(fact, life="sentence", born=workspace.scope.now) for fact in found]
        for fact in borrowed:
            workspace.scope.add(fact)
        return borrowed

    def _where_clause(self, place: Place, wanted: set[str], earlier: Mention) -> list[Fact]:
        with suppress(NotUnderstoodError, ExpansionError):
            if (fact := binding(self.workspace, place)) is not None:
                name = next(iter(fact.names))
                head = head_of(self.workspace, replace(place, mention=earlier), earlier.clause.sides[0])
                is_apart = place.mention.formula is not earlier.formula and place.mention.formula.display
                if name == head or (is_apart and self.workspace.scope.defining(name)):
                    return []
                if plain(name).split()[-1] in {plain(letter) for letter in wanted}:
                    self.bound_back.add(id(place.mention))
                    return [fact]
            elif place.cue in ("let", "where", "case") and not place.mention.formula.display:
                clause, reader = place.mention.clause, self.workspace.reader(place.mention)
                tree = reader.condition(Expr("chain", clause.sides, " ".join(clause.signs)))
                return [Fact(tree, "sentence", place.sentence.moment, place.origin)] if place.cue != "let" else []
        return []

    def _declarations(self, own: Sequence[Place], position: int) -> list[Fact]:
        place, scope = own[position], self.workspace.scope
        reader, formula = self.workspace.reader(place.mention), place.mention.formula
        listed = []
        for other in own[position + 1 : position + _LOOKAHEAD]:
            if other.mention.formula is not formula or other.mention.clause.signs or other.mention.clause.lead != ",":
                break
            listed.append(other.mention.clause)
        try:
            found = declared(reader, place.mention.clause, listed) or _matrix_property(reader, place.mention)
        except NotUnderstoodError:
            found = None
        if found is None:
            return []
        symbols = [found[0]]
        for earlier, later in zip(own[:position][::-1], own[1 : position + 1][::-1], strict=True):
            mate = earlier.mention
            if mate.formula is not formula or later.mention.clause.lead != "," or mate.clause.signs:
                break
            symbols += filter(None, [symbol_in(reader, mate.clause.sides[0])])
        variable, facts = found[1], []
        is_type = bool(variable.values or variable.shape or variable.law) or place.mention.clause.signs[0] == r"\in"
        for symbol in symbols:
            if self.workspace.vocabulary.is_entry(symbol.name):
                variable = replace(variable, shape=())
            values = [f for f in scope.defining(symbol.name) if f.born != scope.now or f.life == "subject"]
            is_number = not any(isinstance(f.content, Definition) and f.content.ingredients for f in values)
            afresh = bool(values) and (is_type or is_number) and place.cue in ("let", "case", "where")
            life = place.life(lasting=is_type)
            facts.append(Fact(replace(variable, name=symbol.name), life, scope.now, place.origin, introduces=afresh))
        return facts

    def _clause(self, own: Sequence[Place], position: int, place: Place) -> None:
        workspace, mention, clause = self.workspace, place.mention, place.mention.clause
        span = mention.formula.source_span(*clause.span)
        is_constraint = self.in_problem and bool(_NO_PROSE.fullmatch(mention.before)) and mention.formula.display
        self.in_problem = is_constraint
        if objective(workspace, place):
            self.in_problem = True
        elif not clause.signs:
            self._lone(place)
        elif is_constraint and head_of(workspace, place, clause.sides[0]) and clause.signs[0] == "=":
            self.in_problem = False
            Chain(workspace, place).steps()
        elif is_constraint:
            self._constraints(place)
        elif (facts := self._declarations(own, position)) and not self._bounds_a_quantity(facts[0], place):
            step = workspace.add(Step(span, "condition", "it says what a symbol ranges over"), place)
            for fact in facts:
                workspace.scope.add(replace(fact, step=step))
        else:
            self._chain(own, position, place)

    def _bounds_a_quantity(self, fact: Fact, place: Place) -> bool:
        """Of something defined, "E > 0" is a claim and not a declaration."""
        name, is_order = next(iter(fact.names)), place.mention.clause.signs[0][0] in "<>"
        is_known = bool(self.workspace.scope.defining(name)) or self.workspace.is_modelled(name)
        return is_order and is_known and place.cue not in ("let", "where", "case")

    def _chain(self, own: Sequence[Place], position: int, place: Place) -> None:
        workspace, clause = self.workspace, place.mention.clause
        after = own[position + 1].mention if position + 1 < len(own) else None
        joined_on = after.clause if after and after.formula is place.mention.formula else None
        if (
            joined_on
            and joined_on.lead == ","
            and joined_on.sides[0].op == "num"
            and not joined_on.signs
            and clause.sides[-1].op == "num"
        ):
            self._set_aside(place, "a list of values")
            return
        if r"\to" in clause.signs and (symbol := symbol_in(workspace.reader(place.mention), clause.sides[0])):
            workspace.scope.add(place.fact(Remark(symbol.name, "in the limit", condition=True), "nearby"))
        earlier = own[position - 1] if position else None
        has_arrow = self._arrow(earlier, place) if earlier and clause.lead in _ARROWS else False
        opens_arrow = (
            joined_on is not None and joined_on.lead in _ARROWS and len(clause.signs) == 1 == len(joined_on.signs)
        )
        modulus = joined_on.sides[0] if joined_on and joined_on.lead == r"\pmod" else None
        Chain(
            workspace,
            place,
            has_arrow or opens_arrow or clause.signs[-1] == r"\to",
            id(place.mention) in self.bound_back,
            modulus,
        ).steps()

    def _arrow(self, earlier: Place, place: Place) -> bool:
        """An arrow between two single relations is a step. After a chain it only means "therefore"."""
        workspace, before, after = self.workspace, earlier.mention, place.mention
        if any(len(m.clause.signs) != 1 or SIGNS.get(m.clause.signs[0], "~")[0] == "~" for m in (before, after)):
            return False

        def reading(reader: Reader) -> Expr:
            statements = []
            for mention in (before, after):
                reader.formula = mention.formula
                statements.append(
                    reader.relation(mention.clause.sides[0], mention.clause.signs[0], mention.clause.sides[1])
                )
            return node(_ARROWS[after.clause.lead], *statements[:: -1 if after.clause.lead == r"\Leftarrow" else 1])

        with suppress(NotUnderstoodError, ExpansionError):
            read = workspace.read(after, reading)
            span = before.formula.source_span(*before.clause.span)[0], after.formula.source_span(*after.clause.span)[1]
            heads = {head_of(workspace, p, p.mention.clause.sides[0]) for p in (earlier, place)}
            held = frozenset(name for name in free_names(read.tree) & heads)
            if read.tree.op != "and" and read.tree.args[0] != read.tree.args[1]:
                workspace.add(checked(workspace, Claim(read, span, place, held=held)), place)
        return True

    def _constraints(self, place: Place) -> None:
        clause, reader = place.mention.clause, self.workspace.reader(place.mention)
        for left, sign, right in zip(clause.sides, clause.signs, clause.sides[1:], strict=False):
            tree = None
            with suppress(NotUnderstoodError):
                tree = reader.relation(left, sign, right)
            self.workspace.add(
                Step(span_of(place.mention.formula, left, right), "constraint", "a constraint", tree), place
            )

    def _lone(self, place: Place) -> None:
        """An expression by itself is no step, unless it cannot be parsed or a subject knows what its label means."""
        workspace, mention, side = self.workspace, place.mention, place.mention.clause.sides[0]
        span = mention.formula.source_span(*mention.clause.span)
        if side.op == "unread":
            if mention.formula.display or (
                side.span != mention.clause.span
                and mention.clause.span[1] == len(mention.formula.tex)
                and re.search(r"[=<>]|\\[lg]e", mention.formula.tex)
            ):
                where = workspace.document.locate(mention.formula.source_span(*side.span or (0, 0))[0])
                workspace.add(Step(span, "unread", f"{side.name} (line {where.line}, column {where.column})"), place)
        elif workspace.snapshots is not None and mention.before.strip() and side.op != "letter":
            with suppress(NotUnderstoodError):
                workspace.add(Step(span, "label", tree=workspace.reader(mention).read(side)), place)


def _matrix_property(reader: Reader, mention: Mention) -> tuple[Expr, Variable] | None:
    """A^T = A, and Q^T Q = I: data is built with these properties, and could not be solved for."""
    if mention.clause.signs != ("=",):
        return None
    sides = {reader.read(side) for side in mention.clause.sides}
    names = free_names(*sides)
    symbol = next((part for side in sides for part in side.walk() if part.op == "sym"), None)
    if len(names) != 1 or symbol is None or (reader.scope.knows(symbol.name) and reader.scope.rank(symbol.name) < 2):
        return None
    if reader.scope.defining(symbol.name) or "orthogonal" in getattr(reader.scope.variable(symbol.name), "traits", ()):
        return None
    transposed = fn("transpose", symbol)
    if sides == {symbol, transposed}:
        return symbol, Variable(symbol.name, traits=("symmetric",))
    if any(side.op == "identity" for side in sides) and node("mul", transposed, symbol) in sides:
        return symbol, Variable(symbol.name, traits=("orthogonal",))
    return None
