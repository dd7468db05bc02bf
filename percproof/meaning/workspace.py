"""The state of one pass through a document."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from msgspec import Struct, field

from percproof.documents.model import Document, Formula
from percproof.expr.binding import free_names
from percproof.expr.tree import Expr, Span, node
from percproof.latex.spelling import NotUnderstoodError, letters
from percproof.meaning.context import Notes
from percproof.meaning.cues import Cue
from percproof.meaning.equations import Equations
from percproof.meaning.passages import Applied
from percproof.meaning.scope import Fact, Life, Remark, Said, Scope
from percproof.meaning.sentences import MARK, Mention, Sentence
from percproof.meaning.steps import Lemma, Step
from percproof.notation.reader import Reader
from percproof.notation.vocabulary import Vocabulary

T = TypeVar("T")
_WORDS_REACH = 12  # clauses
_MAX_ALTERNATIVES = 4


class Place(Struct, frozen=True):
    """A clause where it stands."""

    sentence: Sentence
    mention: Mention
    cue: Cue
    position: int  # in the sentence
    is_solved: bool = False  # the text goes on to give its solutions

    @property
    def span(self) -> Span:
        return self.mention.formula.source_span(*self.mention.clause.span)

    @property
    def origin(self) -> int | str:
        return self.sentence.origin or self.span[0]

    @property
    def is_claim_by_order(self) -> bool:
        return self.sentence.directive == "claim" or self.mention.order is not None

    @property
    def is_step(self) -> bool:
        """What a directive or a subject says is no step of the text."""
        return self.sentence.directive in ("", "claim")

    @property
    def is_premise(self) -> bool:
        return self.cue in ("let", "where", "case")

    @property
    def words(self) -> str:
        """The prose that leads up to it in its sentence, from the display before it at the earliest."""
        earlier = self.sentence.mentions[max(0, self.position - _WORDS_REACH) : self.position + 1]
        displays = [at for at, m in enumerate(earlier) if m.formula.display and m.formula is not self.mention.formula]
        return " ".join(mention.before for mention in earlier[displays[-1] + 1 if displays else 0 :])

    @property
    def surroundings(self) -> str:
        """Its sentence, without a closing "where ..." that only says what the symbols are."""
        parts = self.sentence.text.split(MARK)
        later = MARK.join(parts[self.position + 1 :])
        return MARK.join([*parts[: self.position + 1], re.split(r"\bwhere\b|其中", later)[0]])

    def fact(self, content: Said, life: Life, *, step: int | None = None, introduces: bool = False) -> Fact:
        return Fact(content, life, self.sentence.moment, self.origin, step, introduces)

    def life(self, *, lasting: bool) -> Life:
        if self.sentence.directive:
            return "subject" if self.sentence.directive == "subject" else "directive"
        return "sentence" if self.cue == "case" else "lasting" if lasting or self.cue in ("let", "where") else "nearby"


class Read(Struct, frozen=True):
    """A statement under its likeliest reading, and under the others."""

    tree: Expr
    notes: Notes
    alternatives: tuple[tuple[str, Expr], ...] = ()
    unsure: tuple[str, ...] = ()


class Workspace(Struct):
    document: Document
    vocabulary: Vocabulary
    scope: Scope = field(default_factory=Scope)
    steps: list[Step] = field(default_factory=list)
    equations: Equations = field(default_factory=Equations)
    last_side: tuple[Formula, Expr] | None = None  # for a display that starts with a relation
    labelled: list[tuple[Mention, Workspace]] = field(default_factory=list)  # each with the state that it was read in
    bound_back: set[int] = field(default_factory=set)  # the ids of the mentions that have served as a "where"
    changed_in: int = -1  # the last sentence that may have changed a value in words
    example_from: int = -1  # the last that started an example by its number
    # Of the present passage.
    models: list[Applied] = field(default_factory=list)
    subject_names: frozenset[str] = frozenset()
    lemmas: deque[Lemma] = field(default_factory=lambda: deque(maxlen=16))
    snapshots: dict[int, tuple[Place, Scope]] | None = None  # by step, where a subject has duties

    def reader(self, mention: Mention, chosen: frozenset[str] = frozenset()) -> Reader:
        return Reader(mention.formula, mention.clause.sides, self.vocabulary, self.scope, chosen)

    def read(self, mention: Mention, reading: Callable[[Reader], Expr]) -> Read:
        def attempt(reader: Reader) -> Expr:
            upper = reading(reader)
            if not reader.habits.find("pm"):
                return upper
            reader.upper_sign = False
            lower, sides = reading(reader), mention.clause.sides
            is_one_root = not (upper.free or sides[-1].has("pm"))  # "= 3 or 1" gives the other after the formula
            return upper if lower == upper else node("or" if is_one_root else "and", upper, lower)

        reader = self.reader(mention)
        tree, others = attempt(reader), {}
        for alternative in reader.alternatives[:_MAX_ALTERNATIVES]:
            with suppress(NotUnderstoodError):
                other = attempt(second := self.reader(mention, frozenset([alternative])))
                if second.dependent.keys() <= reader.dependent.keys():  # or its derivatives would all be 0
                    others[other] = alternative
        guesses = tuple(dict.fromkeys(reader.guesses))
        notes = Notes(frozenset(reader.random), frozenset(reader.events), reader.dependent, guesses)
        alternatives = tuple((note, other) for other, note in others.items() if other != tree)
        return Read(tree, notes, alternatives, tuple(reader.unsure))

    def add(self, step: Step, place: Place) -> int | None:
        """Returns the step's position."""
        if not place.is_step:
            return None
        if self.snapshots is not None and step.tree is not None:
            self.snapshots[len(self.steps)] = place, self.scope.copy()
        self.steps.append(step)
        return len(self.steps) - 1

    def note_condition(self, place: Place, sides: Sequence[Expr], words: str) -> None:
        """A condition that cannot be used, on each letter of these sides."""
        for letter in sorted(set[str]().union(*map(letters, sides))):
            self.scope.add(place.fact(Remark(letter, words, condition=True), place.life(lasting=False)))

    def unread(self, span: Span, cause: str, place: Place, fault: Span | None) -> Step:
        at = self.document.locate(place.mention.formula.source_span(*fault)[0]) if fault else None
        return Step(span, "unread", f"{cause} (line {at.line}, column {at.column})" if at else cause)

    def model_for(self, trees: Sequence[Expr]) -> Applied | None:
        names = free_names(*trees)
        is_asymptotic = trees[0].op == "rel" and trees[0].name in ("~", "~=")
        return next((one for one in self.models if (one.model.grow if is_asymptotic else one.symbols & names)), None)

    def is_modelled(self, name: str) -> bool:
        return any(name in applied.symbols and applied.model.draw for applied in self.models)


def span_of(formula: Formula, first: Expr, last: Expr) -> Span:
    if first.span and last.span:
        return formula.source_span(min(first.span[0], last.span[0]), max(first.span[1], last.span[1]))
    return formula.source_span(*(first.span or last.span or (0, len(formula.tex))))
