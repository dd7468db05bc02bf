"""A clause where it stands: what its sentence says that it is for, and what else the words say of it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Literal, cast

from msgspec import Struct

from percproof.documents.model import Prose
from percproof.expr.tree import Span
from percproof.latex.spelling import core, letters
from percproof.prose.phrases import MARK, covers, features, find, grammar, is_within
from percproof.prose.sentences import Mention, Sentence

Role = Literal["let", "where", "case", "goal", "claim", ""]  # as in the `roles` tables

_REACH = 12  # clauses
_CLAUSE_BREAK = re.compile(r"[,;，；]")
_QUESTION = re.compile(r"(?<![?？])[?？]\s*$")
_BRACKETED_NOTE = re.compile(r"\(\w\s*(?:\\[ ,;])?\\text\{[^{}]*\}")  # as in (k odd)
_GLUE = r"(?:[\s,，、;；()（）]|<and>|<or>)*"


class Place(Struct, frozen=True, dict=True):
    sentence: Sentence
    mention: Mention
    role: Role
    position: int  # in the sentence
    following: Sentence | None = None
    preceding: Sentence | None = None

    @cached_property
    def span(self) -> Span:
        return self.mention.formula.source_span(*self.mention.clause.span)

    @property
    def origin(self) -> int | str:
        return self.sentence.origin or self.span[0]

    @property
    def is_ordered(self) -> bool:
        """A directive says that it is a claim."""
        return self.sentence.directive == "claim" or self.mention.order is not None

    @property
    def is_literal(self) -> bool:
        """A directive says that it holds as it stands, for all values: so it defines nothing, and lacks no context."""
        pieces = self.mention.order.pieces if self.mention.order else ()
        words = "".join(piece.text for piece in pieces if isinstance(piece, Prose))
        return self.sentence.directive == "claim" or (bool(words) and "universal" in features("weights", words))

    @property
    def is_step(self) -> bool:
        """What a directive or a subject says is no step of the text."""
        return self.sentence.directive in ("", "claim")

    @property
    def is_premise(self) -> bool:
        return self.role in ("let", "where", "case")

    @cached_property
    def is_waived(self) -> bool:
        """As after "regardless of" and "we need not assume"."""
        before = MARK.join(self.sentence.text.split(MARK)[: self.position + 1])
        waivers = (one for one in find("negations", self.sentence.text) if one.feature == "waives")
        return any(covers(one, len(before), self.sentence.text) for one in waivers)

    @property
    def is_under_a_case(self) -> bool:
        """It is what follows in "if ..., then ...", and holds no longer than the case does."""
        is_conditional = grammar(r"\W*<if>").match(self.sentence.text) and self.role in ("", "claim")
        return bool(is_conditional) and not self.mention.formula.display

    @property
    def is_in_a_setting(self) -> bool:
        """In "for K classes, p = ...", nothing has been supposed that could stop being so."""
        earlier = [one.clause.signs for one in self.sentence.mentions[: self.position]][:1]
        is_main = any(_CLAUSE_BREAK.search(one.before) for one in self.sentence.mentions[1 : self.position + 1])
        is_plain = earlier in ([()], [(r"\in",)]) and not grammar("<if>").search(self.sentence.text)
        return self.role == "case" and is_main and is_plain

    @property
    def is_in_condition(self) -> bool:
        """It stands between an "if" and its "then", or after "if and only if", whatever its nearest words say."""
        parts = self.sentence.text.split(MARK)
        before, after = MARK.join(parts[: self.position + 1]), MARK.join(parts[self.position + 1 :])
        is_open = grammar(r"\W*<if>").match(before) and not grammar("<then>").search(before)
        return bool((is_open and grammar("<then>").search(after)) or grammar(r"<iff>[^,;，；]*$").search(before))

    @property
    def is_disowned(self) -> bool:
        return not self.is_ordered and bool(self.around.keys() & {"disowns", "asks"})

    @cached_property
    def words(self) -> str:
        """The prose that leads up to it in its sentence, from the display before it at the earliest."""
        earlier = self.sentence.mentions[max(0, self.position - _REACH) : self.position + 1]
        displays = [at for at, m in enumerate(earlier) if m.formula.display and m.formula is not self.mention.formula]
        return MARK.join(mention.before for mention in earlier[displays[-1] + 1 if displays else 0 :])

    @cached_property
    def leading(self) -> dict[str, str]:
        return features("weights", self.words)

    @cached_property
    def around(self) -> dict[str, str]:
        """The features of its sentence, without a closing "where ..." that only says what the symbols are. The
        sentence that opens its list, and a comment just after it, may show it as a question or a mistake."""
        sentence, following = self.sentence, self.following
        if sentence.directive:
            return {}
        parts = sentence.text.split(MARK)
        later = grammar("<where>").split(MARK.join(parts[self.position + 1 :]))[0]
        notes = _BRACKETED_NOTE.findall(self.mention.formula.tex)
        found = features("weights", " ".join([MARK.join([*parts[: self.position + 1], later]), *notes]))
        asides = [sentence.text]
        if sentence.moment.item is not None or not sentence.has_words:
            asides.append(sentence.preamble)
        if following and not following.mentions and grammar(r"\W*<anaphor>").match(following.text):
            asides.append(_QUESTION.sub("", following.text))
        for text in asides:
            found |= {name: words for name, words in features("weights", text).items() if name in ("disowns", "asks")}
            found |= {"asks": "?"} if _QUESTION.search(text) else {}
        return found

    @property
    def afterthought(self) -> str:
        """Words after the sentence's last formula that may say that it fails, or a question that follows it."""
        found = features("weights", self.sentence.mentions[-1].after).get("fails", "")
        is_asked = self.following and not self.following.mentions and _QUESTION.search(self.following.text)
        return found or "?" * bool(is_asked)

    @property
    def is_option(self) -> bool:
        """The next item of its list, or the one before, gives another right side to the same left side."""
        others = (
            one for one in (self.preceding, self.following) if one and one.moment.item != self.sentence.moment.item
        )
        sides = [
            m.clause.sides for one in others if one.moment.item is not None for m in one.mentions if m.clause.signs
        ]
        own = self.mention.clause.sides
        return self.sentence.moment.item is not None and any(one[0] == own[0] and one[1:] != own[1:] for one in sides)

    @property
    def is_exercise(self) -> bool:
        return "exercise" in features("weights", self.sentence.block)

    @property
    def is_solved(self) -> bool:
        """Whether the text speaks of its solutions, or goes on to give one of its letters a value."""
        if len(self.mention.clause.signs) != 1:
            return False
        next_one = self.following or Sentence(self.sentence.moment)
        later = [*self.sentence.mentions[self.position + 1 :][:6], *next_one.mentions[:6]]
        own = letters(self.mention.clause.sides[0])
        has_value = any(m.clause.signs[:1] == ("=",) and m.clause.sides[0].name in own for m in later)
        return has_value or "solves" in self.around or "solves" in features("weights", next_one.text)


def places(sentence: Sentence, following: Sentence | None = None, preceding: Sentence | None = None) -> list[Place]:
    found: list[Place] = []
    is_supposed = bool(sentence.mentions and grammar(r"(?:[^⟦]*,)?\W*<supposing>").match(sentence.text))
    is_listed = sentence.moment.item is not None and sentence.preamble.rstrip()[-1:] not in ".。"
    role: Role = "goal" if is_listed and _last_role(sentence.preamble, is_adjacent=True) in ("case", "goal") else ""
    for position, mention in enumerate(sentence.mentions):
        role = "claim" if role == "case" and _is_main_clause(sentence, mention) else _role_of(mention, role)
        if role == "goal" and grammar(r", <consequence>\s*$").search(mention.before) and not is_supposed:
            role = "claim"
        if _is_side_condition(sentence.mentions[max(0, position - _REACH) : position + 1], role):
            found.append(Place(sentence, mention, "case", position, following, preceding))
            continue
        if sentence.directive not in ("", "claim") or (role == "case" and is_supposed):
            role = "let"
        found.append(Place(sentence, mention, role, position, following, preceding))
    return found


def _role_of(mention: Mention, previous: Role) -> Role:
    """The role of the clause before carries on through a list of conditions."""
    if mention.clause.lead in (r"\forall", r"\exists"):
        return "case"
    *earlier, clause = _CLAUSE_BREAK.split(mention.before)
    is_set_apart = mention.formula.display and mention.opens_formula
    if (found := _last_role(clause, is_adjacent=is_set_apart)) is not None:
        return found
    if not mention.formula.display and grammar(r"\s*<when>").match(mention.after):
        return "case"
    if previous == "case" and grammar("<main clause>").search(clause):
        return ""
    if is_set_apart:
        carries_on = previous == "goal" or (grammar(_GLUE).fullmatch(clause) and clause.strip())
        return previous if carries_on and not earlier else ""
    is_listed_goal = previous == "goal" and (not mention.opens_formula or grammar(_GLUE).fullmatch(mention.before))
    if _is_simple(mention) or not earlier or is_listed_goal:
        before_break = [role for part in earlier if (role := _last_role(part, is_adjacent=True)) is not None]
        return before_break[-1] if before_break else previous
    return ""


@lru_cache(maxsize=1024)
def _last_role(clause: str, *, is_adjacent: bool) -> Role | None:
    """With `is_adjacent`, a phrase of limited reach counts only as the last words."""
    best, end = None, -1
    for found in find("roles", clause):
        rest = clause[found.end :]
        is_near = found.reach is None or (not re.search(r"\w", rest) if is_adjacent else is_within(found, rest))
        # "Let A be ..." and "if x is ..." go on past their verb.
        if is_near and found.end > end and (found.feature != "plain" or best in (None, "claim", "goal")):
            best, end = found.feature, found.end
    return cast("Role | None", "" if best == "plain" else best)


def _is_side_condition(mentions: Sequence[Mention], role: Role) -> bool:
    """Whether the last is a range that trails an equation. In "so |x| = x, x > 0", the "so" is not about it."""
    *earlier, mention = mentions
    signs, is_trailing = mention.clause.signs, mention.clause.is_trailing and not mention.clause.words
    is_range = bool(signs) and all(sign[0] in "<>!" or sign == r"\in" for sign in signs)
    is_claimed = role == "claim" or (role == "" and not _is_simple(mention))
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
    is_conditional = grammar(r"\W*<conditional>").match(sentence.text)
    return is_last and mention.before.strip() in (",", "，") and bool(is_conditional)
