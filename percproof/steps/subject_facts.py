"""Starts a passage with what its subjects and models say."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec.structs import replace

from percproof.documents.model import Directive, Formula
from percproof.expr.binding import free_names
from percproof.expr.definitions import Definition
from percproof.expr.tree import Expr, rel
from percproof.facts.store import Fact, Store, Withdrawal
from percproof.notation.vocabulary import Vocabulary
from percproof.prose.sentences import directive_sentence
from percproof.prose.statements import Moment
from percproof.steps.passages import Applied, Lemma, applied_models, read_latex, with_notation
from percproof.steps.sentences import SentenceReader
from percproof.steps.sites import Setting
from percproof.steps.step import Premise
from percproof.subjects.parts import Subject
from percproof.symbols.inference import Inference
from percproof.symbols.table import SymbolTable


def enter(reader: SentenceReader, subjects: Mapping[str, Subject], text: str, general: Vocabulary) -> None:
    document = reader.setting.document
    if not subjects:
        reader.setting = Setting(document, general)
        return
    models = applied_models(subjects, text, general)
    reader.store.record(Withdrawal(_subject_facts(reader.store)))
    notations = [(subject.name, subject.notation, None) for subject in subjects.values()]
    sources = [*notations, *((applied.subject, applied.model.notation, applied) for applied in models)]
    vocabulary = with_notation(general, [notation for _, notation, _ in sources])
    reader.setting, reader.sites = Setting(document, vocabulary), {}
    reader.lemmas.clear()
    names = set[str]()
    for name, notation, applied in sources:
        names |= free_names(*(read_latex(family, vocabulary, SymbolTable()) for family in notation.families))
        for latex in notation.facts:
            for fact in _stated(reader, latex, name):
                names |= fact.names | (fact.content.ingredients if isinstance(fact.content, Definition) else set())
                if applied and applied.model.draw:
                    _as_lemma(reader, fact, latex, applied)
    reader.setting = Setting(document, vocabulary, tuple(models), frozenset(names), has_subjects=True)


def _subject_facts(store: Store) -> list[Fact]:
    return list(dict.fromkeys(fact for facts in store.facts.values() for fact in facts if fact.source == "subject"))


def _stated(reader: SentenceReader, latex: str, subject: str) -> list[Fact]:
    before = _subject_facts(reader.store)
    directive = Directive(0, 0, "assume", (Formula(0, 0, latex, display=False),))
    reader.read(replace(directive_sentence(directive, Moment(), f"subject {subject}"), directive="subject"))
    return [fact for fact in _subject_facts(reader.store) if fact not in before]


def _as_lemma(reader: SentenceReader, fact: Fact, latex: str, applied: Applied) -> None:
    """A relation between a model's symbols holds in its worlds, so it is a lemma and no condition on the data."""
    content, vocabulary = fact.content, reader.setting.vocabulary
    if isinstance(content, Definition) and content.name in applied.symbols:
        content = rel(content.head, "=", content.body)
    if isinstance(content, Expr):
        reader.store.record(Withdrawal([fact]))
        part = Inference(SymbolTable(reader.store), vocabulary.ranges, vocabulary.topics).slice(content)
        premise = Premise(f"${latex}$", fact.origin)
        applied.facts.append(Lemma(part.expanded, part.reading.variables, frozenset(), applied.key, premise))
