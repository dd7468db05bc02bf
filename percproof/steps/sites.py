"""A clause with all that is known where it stands. Readers take a site, and yield what they find."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from msgspec import Struct

from percproof.documents.model import Document, Formula
from percproof.expr.binding import free_names
from percproof.expr.tree import Expr, Span, node
from percproof.facts.store import LASTING, PASSING, SENTENCE, Equation, Fact, Source, Store, Turn, Withdrawal
from percproof.knowledge.meanings import with_meanings
from percproof.latex.spelling import NotUnderstoodError, letters
from percproof.latex.syntax import Clause
from percproof.notation.reader import Reader
from percproof.notation.vocabulary import Vocabulary
from percproof.prose.places import Place
from percproof.prose.statements import Remark, Said
from percproof.steps.passages import Applied, Lemma
from percproof.steps.step import Step
from percproof.symbols.inference import Inference, Usage
from percproof.symbols.table import SymbolTable

Yielded = Iterator[Step | Fact | Equation | Withdrawal | Turn]  # each is recorded before the next is asked for

_MAX_ALTERNATIVES = 4


class Read(Struct, frozen=True):
    """A statement under its first reading, and under the others."""

    tree: Expr
    usage: Usage
    alternatives: tuple[tuple[str, Expr], ...] = ()


class Setting(Struct, frozen=True):
    """What stays the same through a passage."""

    document: Document
    vocabulary: Vocabulary
    models: tuple[Applied, ...] = ()
    subject_names: frozenset[str] = frozenset()
    has_subjects: bool = False

    def model_for(self, trees: Sequence[Expr]) -> Applied | None:
        names = free_names(*trees)
        is_asymptotic = trees[0].op == "rel" and trees[0].name in ("~", "~=")
        return next((one for one in self.models if (one.model.grow if is_asymptotic else one.symbols & names)), None)

    def is_modelled(self, name: str) -> bool:
        return any(name in applied.symbols and applied.model.draw for applied in self.models)


class Site(Struct, frozen=True):
    setting: Setting
    table: SymbolTable
    place: Place
    lemmas: Sequence[Lemma] = ()  # the steps before it in a model

    @property
    def store(self) -> Store:
        return self.table.store

    @property
    def formula(self) -> Formula:
        return self.place.mention.formula

    @property
    def clause(self) -> Clause:
        return self.place.mention.clause

    def at(self, place: Place) -> Site:
        return Site(self.setting, self.table, place, self.lemmas)

    def reader(self, chosen: frozenset[str] = frozenset()) -> Reader:
        return Reader(self.formula, self.clause.sides, self.setting.vocabulary, self.table, chosen)

    def inference(self, usage: Usage, held: frozenset[str] = frozenset(), assuming: tuple[Expr, ...] = ()) -> Inference:
        vocabulary = self.setting.vocabulary
        return Inference(self.table, vocabulary.ranges, vocabulary.topics, usage, held, assuming, with_meanings)

    def read(self, reading: Callable[[Reader], Expr]) -> Read:
        def attempt(reader: Reader) -> Expr:
            upper = reading(reader)
            if not reader.habits.find("pm"):
                return upper
            reader.upper_sign = False
            return upper if (lower := reading(reader)) == upper else node("and", upper, lower)

        reader = self.reader()
        tree, others = attempt(reader), {}
        for alternative in reader.alternatives[:_MAX_ALTERNATIVES]:
            with suppress(NotUnderstoodError):
                other = attempt(second := self.reader(frozenset([alternative])))
                if second.dependent.keys() <= reader.dependent.keys():  # or its derivatives would all be 0
                    others[other] = alternative
        if tree.op == "and" and (_has_two_values(tree) or not (tree.free or self.clause.sides[-1].has("pm"))):
            others[node("or", *tree.args)] = "only one of the two signs may be meant"
        guesses, unsure = (tuple(dict.fromkeys(notes)) for notes in (reader.guesses, reader.unsure))
        usage = Usage(
            frozenset(reader.random),
            frozenset(reader.events),
            reader.dependent,
            guesses,
            unsure,
            frozenset(reader.bits),
        )
        return Read(tree, usage, tuple((note, other) for other, note in others.items() if other != tree))

    def reach(self, *, lasting: bool) -> float:
        role = self.place.role
        return SENTENCE if role == "case" else LASTING if lasting or role in ("let", "where") else PASSING

    def fact(self, content: Said, reach: float, *, steps: tuple[Span, ...] = (), introduces: bool = False) -> Fact:
        sentence = self.place.sentence
        source: Source = "subject" if sentence.directive == "subject" else "directive" if sentence.directive else "text"
        return Fact(content, reach, sentence.moment, self.place.origin, source, steps, introduces)

    def unusable(self, sides: Sequence[Expr], words: str) -> Iterator[Fact]:
        """A condition that cannot be used, on each letter of these sides."""
        for letter in sorted(set[str]().union(*map(letters, sides))):
            yield self.fact(Remark(letter, "condition", words), self.reach(lasting=False))

    def unread(self, span: Span, cause: str, fault: Span | None) -> Step:
        at = self.setting.document.locate(self.formula.source_span(*fault)[0]) if fault else None
        return Step(span, "unread", f"{cause} (line {at.line}, column {at.column})" if at else cause)


def _has_two_values(both: Expr) -> bool:
    """Whether ± gives two values to one formula, which can only have either. An unknown may have both, as roots."""
    if len(both.args) != 2 or any(one.op != "rel" for one in both.args):
        return False
    upper, lower = (one.args[0] for one in both.args)
    return upper == lower and upper.has("sum", "prod", "fn") and bool(upper.free)


def span_of(formula: Formula, first: Expr, last: Expr) -> Span:
    if first.span and last.span:
        return formula.source_span(min(first.span[0], last.span[0]), max(first.span[1], last.span[1]))
    return formula.source_span(*(first.span or last.span or (0, len(formula.tex))))
