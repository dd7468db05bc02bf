"""Makes steps of one clause: an objective, a constraint, a declaration, an implication or a chain."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from percproof.expr.definitions import ExpansionError
from percproof.expr.tree import Expr, node
from percproof.latex.spelling import NotUnderstoodError
from percproof.latex.syntax import Clause
from percproof.meaning.chains import Chain, head_of
from percproof.meaning.claims import Claim, checked
from percproof.meaning.declarations import symbol_in
from percproof.meaning.premises import declarations
from percproof.meaning.problems import objective
from percproof.meaning.scope import IN_THE_LIMIT, Remark
from percproof.meaning.steps import Step
from percproof.meaning.workspace import Place, Workspace, span_of
from percproof.notation.reader import SIGNS, Reader

_ARROWS = {r"\Rightarrow": "implies", r"\Leftarrow": "implies", r"\Leftrightarrow": "iff"}
_NO_PROSE = re.compile(r"(?:[\s,;]|s\.t\.|subject to|such that|for all|and)*", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"(?<![_^])\d,\d")
_OR = re.compile(r"[\s,，]*(?:or(?: else| if| when)?|或者?)\s*")
_RELATION = re.compile(r"[=<>≤≥≈＝＜＞]|\\(?:[lgn]eq?|approx)(?![a-z])")


class ClauseReader(Struct):
    workspace: Workspace
    in_problem: bool = False  # constraints may follow

    def read(self, own: Sequence[Place], place: Place) -> None:
        workspace, mention, clause = self.workspace, place.mention, place.mention.clause
        follows_problem = self.in_problem
        self.in_problem &= mention.formula.display and bool(_NO_PROSE.fullmatch(mention.before))
        if self.in_problem and clause.signs[:1] == ("=",) and head_of(workspace, place, clause.sides[0]):
            self.in_problem = False  # its solution
        if objective(workspace, place):
            self.in_problem = True
        elif not clause.signs:
            self._lone(place)
        elif place.is_claim_by_order:
            self._chain(own, place)
        elif self.in_problem:
            self._constraints(place)
        elif _is_one_alternative(own, place):
            self.set_aside(place, "one of several alternatives")
            workspace.note_condition(place, clause.sides, "or")
        elif (facts := declarations(workspace, own, place)) and not self._bounds_a_quantity(min(facts[0].names), place):
            step = workspace.add(Step(place.span, "condition", "it says what a symbol ranges over"), place)
            for fact in facts:
                workspace.scope.add(replace(fact, step=step))
        else:
            self._chain(own, place, follows_problem=follows_problem)

    def set_aside(self, place: Place, reason: str) -> None:
        for left, right in pairwise(place.mention.clause.sides):
            self.workspace.add(Step(span_of(place.mention.formula, left, right), "condition", reason), place)

    def _bounds_a_quantity(self, name: str, place: Place) -> bool:
        """Of something defined, "E > 0" is a claim and not a declaration."""
        is_known = bool(self.workspace.scope.defining(name)) or self.workspace.is_modelled(name)
        return is_known and place.mention.clause.signs[0][0] in "<>" and not place.is_premise

    def _chain(self, own: Sequence[Place], place: Place, *, follows_problem: bool = False) -> None:
        workspace, mention, clause = self.workspace, place.mention, place.mention.clause
        following = [other.mention for other in own[place.position + 1 : place.position + 2]]
        after = next((other.clause for other in following if other.formula is mention.formula), Clause((), (), (0, 0)))
        is_listed = after.lead == "," and not after.signs and after.sides[0].op == clause.sides[-1].op == "num"
        edges = (clause.span[0] - 2, clause.span[1] - 1)
        if is_listed or any(_DECIMAL_COMMA.match(mention.formula.tex, at) for at in edges if at >= 0):
            self.set_aside(place, "a list of values, or a decimal comma")
            return
        if r"\to" in clause.signs and (symbol := symbol_in(workspace.reader(mention), clause.sides[0])):
            workspace.scope.add(place.fact(Remark(symbol.name, IN_THE_LIMIT, condition=True), "nearby"))
        follows = bool(place.position) and _is_implication(own[place.position - 1].mention.clause, clause)
        if follows and not (mention.before.strip() or follows_problem):
            self._implication(own[place.position - 1], place)
        tentative = follows or _is_implication(clause, after) or clause.signs[-1] == r"\to"
        Chain(workspace, place, tentative, after.sides[0] if after.lead == r"\pmod" else None).steps()

    def _implication(self, earlier: Place, place: Place) -> None:
        workspace, arrow = self.workspace, place.mention.clause.lead

        def reading(reader: Reader) -> Expr:
            statements = []
            for mention in (earlier.mention, place.mention):
                reader.formula, (left, right) = mention.formula, mention.clause.sides
                statements.append(reader.relation(left, mention.clause.signs[0], right))
            return node(_ARROWS[arrow], *statements[:: -1 if arrow == r"\Leftarrow" else 1])

        with suppress(NotUnderstoodError, ExpansionError):  # each of the two relations reports its own trouble
            read = workspace.read(place.mention, reading)
            heads = {head_of(workspace, one, one.mention.clause.sides[0]) for one in (earlier, place)}
            if read.tree.op != "and" and read.tree.args[0] != read.tree.args[1]:
                claim = Claim(read, (earlier.span[0], place.span[1]), place, held=read.tree.free & heads)
                workspace.add(checked(workspace, claim), place)

    def _constraints(self, place: Place) -> None:
        formula, clause, reader = place.mention.formula, place.mention.clause, self.workspace.reader(place.mention)
        for (left, right), sign in zip(pairwise(clause.sides), clause.signs, strict=True):
            step = Step(span_of(formula, left, right), "constraint", "a constraint")
            with suppress(NotUnderstoodError):
                step.tree = reader.relation(left, sign, right)
            self.workspace.add(step, place)

    def _lone(self, place: Place) -> None:
        """An expression by itself is no step, unless it cannot be parsed or a subject knows what its label means."""
        workspace, mention, side = self.workspace, place.mention, place.mention.clause.sides[0]
        if side.op == "unread":
            if mention.formula.display or _RELATION.search(mention.formula.tex, *mention.clause.span):
                workspace.add(workspace.unread(place.span, side.name, place, side.span), place)
        elif workspace.snapshots is not None and mention.before.strip() and side.op != "letter":
            with suppress(NotUnderstoodError):
                workspace.add(Step(place.span, "label", tree=workspace.reader(mention).read(side)), place)


def _is_one_alternative(own: Sequence[Place], place: Place) -> bool:
    """Neither inequality of "x < 0 or x > 1" can be assumed, nor is it claimed."""
    neighbours = own[max(0, place.position - 1) : place.position + 2]
    return any(
        _OR.fullmatch(after.mention.before) and all(_is_inequality(one.mention.clause) for one in (before, after))
        for before, after in pairwise(neighbours)
    )


def _is_inequality(clause: Clause) -> bool:
    return bool(clause.signs) and all(sign[0] in "<>" for sign in clause.signs)


def _is_implication(before: Clause, after: Clause) -> bool:
    """An arrow between two single relations is a step. After a chain it only means "therefore"."""
    are_exact = all(len(one.signs) == 1 and SIGNS.get(one.signs[0], "~")[0] != "~" for one in (before, after))
    return after.lead in _ARROWS and are_exact
