"""Reads one sentence: what each of its clauses is for, and what is in scope while it is read."""

from __future__ import annotations

import re
from collections.abc import Sequence

from msgspec.structs import replace

from percproof.documents.model import Prose
from percproof.expr.definitions import Definition
from percproof.latex.spelling import core, letters
from percproof.meaning import cues
from percproof.meaning.clauses import ClauseReader
from percproof.meaning.premises import described, looking_ahead
from percproof.meaning.scope import Fact
from percproof.meaning.sentences import Mention, Sentence
from percproof.meaning.steps import Step
from percproof.meaning.workspace import Place, Workspace

_REACH = 6  # clauses
_DOUBT = re.compile(r"\s*[(（]?[?？]{2}")


def places(sentence: Sentence) -> list[Place]:
    found: list[Place] = []
    cue: cues.Cue = ""
    for position, mention in enumerate(sentence.mentions):
        if cue == "case" and _is_main_clause(sentence, mention):
            cue = "claim"
        else:
            cue = cues.cue_of(mention, cue, is_simple=_is_simple(mention))
        if cue == "goal" and cues.CONSEQUENCE.search(mention.before) and not cues.SUPPOSING.match(sentence.text):
            cue = "claim"
        if _is_side_condition(sentence.mentions[max(0, position - _REACH) : position + 1], cue):
            found.append(Place(sentence, mention, "case", position))
            continue
        if sentence.directive not in ("", "claim") or (cue == "case" and cues.SUPPOSING.match(sentence.text)):
            cue = "let"
        found.append(Place(sentence, mention, cue, position))
    return found


def _is_side_condition(mentions: Sequence[Mention], cue: cues.Cue) -> bool:
    """Whether the last is a range that trails an equation. In "so |x| = x, x > 0", the "so" is not about it."""
    *earlier, mention = mentions
    signs, is_trailing = mention.clause.signs, mention.clause.is_trailing and not mention.clause.words
    is_range = bool(signs) and all(sign[0] in "<>!" or sign == r"\in" for sign in signs)
    is_claimed = cue == "claim" or (cue == "" and not _is_simple(mention))
    equations = (other for other in earlier if other.formula is mention.formula and "=" in other.clause.signs)
    return is_trailing and is_range and is_claimed and not mention.order and any(equations)


def _is_simple(mention: Mention) -> bool:
    """Whether it could be one of a list of conditions, as "0 < a < 1" and "b = 2" could."""
    sides = mention.clause.sides
    shared = letters(sides[0]) & letters(sides[-1]) - set("ijk")
    return len(sides) == 1 or (any(core(side).op == "letter" for side in sides) and not shared)


def _is_main_clause(sentence: Sentence, mention: Mention) -> bool:
    """The sentence "For x > 0, A." says nothing unless it says A."""
    is_last = mention is sentence.mentions[-1] and mention.opens_formula and len(mention.after) < 3
    return is_last and mention.before.strip() in (",", "，") and bool(cues.CONDITIONAL.match(sentence.text))


def _is_an_instance(fact: Fact) -> bool:
    is_number = isinstance(fact.content, Definition) and fact.content.head.op == "sym" and fact.content.body.op == "num"
    return fact.life == "nearby" or (is_number and fact.life == "lasting")


def _is_solved(place: Place, following: Sequence[Sentence]) -> bool:
    """Whether what comes next speaks of solutions, or gives one of the formula's letters a value."""
    if len(place.mention.clause.signs) != 1:
        return False
    later = [*place.sentence.mentions[place.position + 1 :][:6], *(m for s in following for m in s.mentions[:6])]
    own = letters(place.mention.clause.sides[0])
    has_value = any(m.clause.signs[:1] == ("=",) and m.clause.sides[0].name in own for m in later)
    return has_value or bool(cues.SOLVED.search(" ".join([place.mention.after, *(s.text for s in following)])))


class SentenceReader:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.clauses = workspace, ClauseReader(workspace)

    def read(self, sentence: Sentence, following: Sequence[Sentence]) -> None:
        scope, own = self.workspace.scope, places(sentence)
        scope.now = sentence.moment
        if cues.GENERALISING.search(sentence.text):  # the special cases just mentioned are over
            scope.retract([fact for facts in scope.facts.values() for fact in facts if _is_an_instance(fact)])
        if cues.CHANGING.search(sentence.text):
            self.workspace.changed_in = sentence.moment.sentence
        if cues.NEW_EXAMPLE.match(sentence.text):
            self.workspace.example_from = sentence.moment.sentence
        if not own:
            return
        explaining = next((later for later in following if later.mentions), None)
        where = places(explaining) if explaining and cues.LOOKING_BACK.match(explaining.text) else []
        is_mistake = not sentence.directive and cues.is_mistake(sentence, following[0] if following else None)
        said = list(described(self.workspace, own))
        for place in own:
            # What is said of a symbol holds from the start of the sentence, but a new meaning only from its place.
            for about, fact in said:
                if about is place or (place is own[0] and not fact.introduces):
                    scope.add(fact)
            if cues.OTHERWISE.search(place.mention.before):
                scope.retract([fact for facts in scope.facts.values() for fact in facts if fact.life == "sentence"])
            order = place.mention.order
            if order and order.keyword == "ignore":
                reason = " ".join(piece.text for piece in order.pieces if isinstance(piece, Prose)).strip()
                self.clauses.set_aside(place, f"ignored: {reason}")
            elif is_mistake and not order:
                self.clauses.set_aside(place, "it is shown as a mistake, or as a question")
            else:
                self._in_scope(own, replace(place, is_solved=_is_solved(place, following[:1])), where)

    def _in_scope(self, own: Sequence[Place], place: Place, where: Sequence[Place]) -> None:
        workspace, mention, start = self.workspace, place.mention, len(self.workspace.steps)
        is_given = mention.order is not None and mention.order.keyword == "given"
        if is_given:
            place = replace(place, mention=replace(mention, order=None), cue="let")
        labels = mention.formula.labels
        borrowed = looking_ahead(workspace, own, place, where) if mention.clause.signs or labels else []
        for fact in borrowed:
            workspace.scope.add(fact)
        if labels:
            workspace.labelled.append((mention, replace(workspace, scope=workspace.scope.copy())))
        self.clauses.read(own, place)
        workspace.scope.retract(borrowed)
        steps = workspace.steps
        if is_given:
            steps[start:] = [Step(step.span, "condition", "given by a directive", step.tree) for step in steps[start:]]
        if steps[start:] and _DOUBT.match(mention.after):
            steps[-1].doubted = True
