"""Starts a passage with what its subjects and models say."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec.structs import replace

from percproof.documents.model import Directive, Formula
from percproof.expr.binding import free_names
from percproof.expr.definitions import Definition
from percproof.expr.tree import Expr, rel
from percproof.meaning.context import Setting
from percproof.meaning.passages import Applied, applied_models, read_latex, with_notation
from percproof.meaning.scope import Fact, Moment, Scope
from percproof.meaning.sentences import directive_sentence
from percproof.meaning.statements import SentenceReader
from percproof.meaning.steps import Lemma, Premise
from percproof.notation.vocabulary import Vocabulary
from percproof.subjects.parts import Subject


def enter(reader: SentenceReader, subjects: Mapping[str, Subject], text: str, general: Vocabulary) -> None:
    workspace = reader.workspace
    workspace.vocabulary = general
    if not subjects:
        return
    scope, models = workspace.scope, applied_models(subjects, text, general)
    scope.retract(_subject_facts(scope))
    notations = [(subject.name, subject.notation, None) for subject in subjects.values()]
    sources = [*notations, *((applied.subject, applied.model.notation, applied) for applied in models)]
    workspace.vocabulary = with_notation(general, [notation for _, notation, _ in sources])
    workspace.models, workspace.snapshots = [], {}
    workspace.lemmas.clear()
    names = set[str]()
    for name, notation, applied in sources:
        names |= free_names(*(read_latex(family, workspace.vocabulary, Scope()) for family in notation.families))
        for latex in notation.facts:
            for fact in _stated(reader, latex, name):
                names |= fact.names | (fact.content.ingredients if isinstance(fact.content, Definition) else set())
                if applied and applied.model.draw:
                    _as_lemma(reader, fact, latex, applied)
    workspace.models, workspace.subject_names = models, frozenset(names)


def _subject_facts(scope: Scope) -> list[Fact]:
    return list(dict.fromkeys(fact for facts in scope.facts.values() for fact in facts if fact.life == "subject"))


def _stated(reader: SentenceReader, latex: str, subject: str) -> list[Fact]:
    before = _subject_facts(reader.workspace.scope)
    directive = Directive(0, 0, "assume", (Formula(0, 0, latex, display=False),))
    reader.read(replace(directive_sentence(directive, Moment(), f"subject {subject}"), directive="subject"), ())
    return [fact for fact in _subject_facts(reader.workspace.scope) if fact not in before]


def _as_lemma(reader: SentenceReader, fact: Fact, latex: str, applied: Applied) -> None:
    """A relation between a model's symbols holds in its worlds, so it is a lemma and no condition on the data."""
    workspace, content = reader.workspace, fact.content
    if isinstance(content, Definition) and content.name in applied.symbols:
        content = rel(content.head, "=", content.body)
    if isinstance(content, Expr):
        workspace.scope.retract([fact])
        read = Setting(workspace.scope, workspace.vocabulary).context(content)
        premise = Premise(f"${latex}$", fact.origin)
        applied.facts.append(Lemma(read.expanded, read.reading.variables, frozenset(), applied.key, premise))
