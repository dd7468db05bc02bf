"""A document becomes steps."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from math import inf

from msgspec import Struct, field
from msgspec.structs import replace

from percproof.documents.model import Directive, Document, Problem
from percproof.expr.definitions import ExpansionError
from percproof.meaning.briefing import enter
from percproof.meaning.duties import impose, passage_of
from percproof.meaning.passages import passages
from percproof.meaning.scope import Fact, Moment, Remark, Scope
from percproof.meaning.sentences import Mention, Section, Sentence, conventions, directive_sentence, sections
from percproof.meaning.statements import SentenceReader
from percproof.meaning.steps import Step
from percproof.meaning.workspace import Workspace
from percproof.notation.vocabulary import survey
from percproof.subjects.parts import Passage, Subject

INTERNAL_ERROR = "an internal error stopped the reading"


class Interpretation(Struct):
    steps: list[Step]
    labelled: list[tuple[Mention, Workspace]]
    passages: list[tuple[tuple[int, int], Passage]] = field(default_factory=list)  # where a subject applies
    problems: list[Problem] = field(default_factory=list)


def interpret(
    document: Document, subjects: Mapping[str, Subject], annotations: Sequence[tuple[str, Directive]] = ()
) -> Interpretation:
    """`subjects` are by the name or path that loads each. An annotation is a directive from the configuration, with
    part of the heading of the sections that it is for."""
    parts = sections(document)
    general = survey(mention.clause for part in parts for sentence in part.sentences for mention in sentence.mentions)
    general = replace(general, complex_numbers="complex numbers" in conventions(parts))
    workspace = Workspace(document, general, Scope(memory=inf) if subjects else Scope())
    result, reader = Interpretation(workspace.steps, workspace.labelled), SentenceReader(workspace)
    for passage in passages(parts):
        start, end = passage[0].start, passage[-1].end
        text = passage[0].titles + "\n" + document.text[start:end]
        general = general.in_passage(conventions(passage))
        enter(reader, subjects, text, general)
        for section in passage:
            moment = replace(workspace.scope.now, headings=section.headings)
            _read(reader, [*_annotated(section, moment, annotations), *section.sentences], result)
        if subjects:
            seen = passage_of(workspace, text)
            impose(workspace, subjects, seen)
            result.passages.append(((start, end), seen))
    return result


def _annotated(section: Section, moment: Moment, annotations: Sequence[tuple[str, Directive]]) -> Iterable[Sentence]:
    for heading, directive in annotations:
        if heading.lower() in section.heading.lower() if heading else not section.headings:
            yield directive_sentence(directive, replace(moment, sentence=-1), "configuration")


def _read(reader: SentenceReader, sentences: Sequence[Sentence], result: Interpretation) -> None:
    workspace = reader.workspace
    for position, sentence in enumerate(sentences):
        before = dict(workspace.scope.facts) if sentence.directive in ("assume", "define") else None
        try:
            reader.read(sentence, sentences[position + 1 : position + 3])
        except Exception as error:  # one sentence must not cost the author the rest
            workspace.steps.append(_unread(sentence, error))
        if before is not None and not _has_learnt(before, workspace.scope):
            result.problems.append(_without_effect(workspace.document, sentence))


def _unread(sentence: Sentence, error: Exception) -> Step:
    span = (sentence.mentions[0].formula.start, sentence.mentions[-1].formula.end) if sentence.mentions else (0, 0)
    if isinstance(error, RecursionError | ExpansionError):
        return Step(span, "unread", "it is too deeply nested, with its definitions")
    return Step(span, "unread", f"{INTERNAL_ERROR} ({type(error).__name__}: {error})")


def _has_learnt(before: Mapping[str, Sequence[Fact]], scope: Scope) -> bool:
    new = [fact for name, facts in scope.facts.items() for fact in facts if fact not in before.get(name, ())]
    return any(not isinstance(fact.content, Remark) for fact in new)


def _without_effect(document: Document, directive: Sentence) -> Problem:
    formulas = [mention.formula for mention in directive.mentions]
    said = " ".join(dict.fromkeys(f"${formula.tex}$" for formula in formulas)) or directive.text.strip()
    at = document.locate(formulas[0].start) if formulas and not directive.origin else None
    return Problem(
        document.path, f"{directive.directive} {said}: this was not understood, and has no effect", "error", at
    )
