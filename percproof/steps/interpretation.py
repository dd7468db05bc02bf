"""A document becomes steps."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from math import inf

from msgspec import Struct, field
from msgspec.structs import replace

from percproof.documents.model import Directive, Document, Problem
from percproof.expr.definitions import ExpansionError
from percproof.facts.store import Fact, Store
from percproof.notation.vocabulary import survey
from percproof.prose.sentences import Section, Sentence, conventions, directive_sentence, sections
from percproof.prose.statements import Moment, Remark
from percproof.slips.lines import Survey
from percproof.steps.duties import in_their_roles, obligations, obliged, passage_of
from percproof.steps.passages import passages
from percproof.steps.sentences import SentenceReader
from percproof.steps.sites import Setting, Site
from percproof.steps.slipping import with_slips_of_form
from percproof.steps.step import Step
from percproof.steps.subject_facts import enter
from percproof.steps.tracing import Memory, Tracer
from percproof.subjects.parts import Passage, Subject
from percproof.subjects.placing import gives_notation
from percproof.symbols.table import SymbolTable

INTERNAL_ERROR = "an internal error stopped the reading"
_SUBJECTS_MEMORY = 8  # a subject's symbols keep their meaning through a long section


class Interpretation(Struct):
    steps: list[Step]
    labelled: list[Site]
    passages: list[tuple[tuple[int, int], Passage]] = field(default_factory=list)  # where a subject applies
    problems: list[Problem] = field(default_factory=list)


def interpret(
    document: Document,
    subjects: Mapping[str, Subject],
    annotations: Sequence[tuple[str, Directive]] = (),
    memory: Memory | None = None,
    on_steps: Callable[[Sequence[Step], int], None] = lambda steps, offset: None,
    *,
    finds_slips: bool = True,
    until: float = inf,
) -> Interpretation:
    """`subjects` are by the name or path that loads each. An annotation is a directive from the configuration, with
    part of the heading of the sections that it is for. With the `memory` of an earlier version, only what has changed
    is read, and `labelled` stays empty. `on_steps` is given the steps as they become final, and the offset reached.
    The sentences that start after `until` only have their say in the notation."""
    parts = sections(document)
    general = survey(mention.clause for part in parts for sentence in part.sentences for mention in sentence.mentions)
    general = replace(general, complex_numbers="complex numbers" in conventions(parts))
    reader = SentenceReader(
        Setting(document, general), Store(memory=_SUBJECTS_MEMORY if gives_notation(subjects.values()) else 1)
    )
    # Subjects know steps by their positions. Otherwise the reader never sees a slip, which may come from afar.
    result = Interpretation(reader.steps if subjects else [], [])
    reader.labelled = result.labelled
    last = next((part.sentences[-1] for part in reversed(parts) if part.sentences), None)
    tracer = Tracer(reader, memory, last) if memory and not subjects else None
    clauses = Survey(document.text, parts if finds_slips else ())
    for passage in (passage for passage in passages(parts) if passage[0].start <= until):
        start, end = passage[0].start, passage[-1].end
        text = passage[0].titles + "\n" + document.text[start:end]
        general = general.in_passage(conventions(passage))
        first = len(reader.steps)
        enter(reader, subjects, text, general)
        for section in (section for section in passage if section.start <= until):
            moment = replace(reader.store.now, headings=section.headings)
            sentences = [*_annotated(section, moment, annotations), *section.sentences]
            for position, sentence in enumerate(sentences):
                if sentence.start > until:
                    break
                ahead, count = sentences[position : position + 3], len(reader.steps)
                result.problems += tracer.read(ahead, partial(_read, reader, ahead)) if tracer else _read(reader, ahead)
                steps = _with_slips(clauses, ahead, reader.steps[count:]) if finds_slips else reader.steps[count:]
                if subjects:
                    reader.steps[count:], steps, reached = steps, [], 0
                else:
                    result.steps += steps
                    reached = sentence.mentions[-1].formula.end if sentence.mentions and not sentence.origin else 0
                on_steps(steps, reached)
        if subjects:
            table = SymbolTable(reader.store.copy())
            seen = passage_of(text, reader.steps, reader.sites, reader.setting.vocabulary, table)
            for key, obligation in obligations(subjects, seen):
                at = obligation.statement.position
                reader.steps[at] = obliged(reader.steps[at], reader.sites[at], key, obligation)
            result.passages.append(((start, end), seen))
            on_steps(reader.steps[first:], end)
    if tracer:
        tracer.finish()
    result.steps = list(in_their_roles(result.steps, document.text, subjects))
    return result


def _annotated(section: Section, moment: Moment, annotations: Sequence[tuple[str, Directive]]) -> Iterable[Sentence]:
    for heading, directive in annotations:
        if heading.lower() in section.heading.lower() if heading else not section.headings:
            yield directive_sentence(directive, replace(moment, sentence=-1), "configuration")


def _read(reader: SentenceReader, sentences: Sequence[Sentence]) -> list[Problem]:
    """Reads the first, and may look ahead to the others."""
    sentence = sentences[0]
    before = dict(reader.store.facts) if sentence.directive in ("assume", "define") else None
    try:
        reader.read(sentence, sentences[1:])
    except Exception as error:  # one sentence must not cost the author the rest
        reader.steps.append(_unread(sentence, error))
    if before is not None and not _has_learnt(before, reader.store):
        return [_without_effect(reader.setting.document, sentence)]
    return []


def _with_slips(survey: Survey, sentences: Sequence[Sentence], steps: Sequence[Step]) -> list[Step]:
    """A slip may depend on any part of the document, so it is kept out of the reader, and of its traces."""
    try:
        return with_slips_of_form(survey, sentences, steps)
    except Exception as error:
        return [*steps, _unread(sentences[0], error)]


def _unread(sentence: Sentence, error: Exception) -> Step:
    span = (sentence.mentions[0].formula.start, sentence.mentions[-1].formula.end) if sentence.mentions else (0, 0)
    if isinstance(error, RecursionError | ExpansionError):
        return Step(span, "unread", "it is too deeply nested, with its definitions")
    return Step(span, "unread", f"{INTERNAL_ERROR} ({type(error).__name__}: {error})")


def _has_learnt(before: Mapping[str, Sequence[Fact]], store: Store) -> bool:
    new = [fact for name, facts in store.facts.items() for fact in facts if fact not in before.get(name, ())]
    return any(not isinstance(fact.content, Remark) for fact in new)


def _without_effect(document: Document, directive: Sentence) -> Problem:
    formulas = [mention.formula for mention in directive.mentions]
    said = " ".join(dict.fromkeys(f"${formula.tex}$" for formula in formulas)) or directive.text.strip()
    at = document.locate(formulas[0].start) if formulas and not directive.origin else None
    return Problem(
        document.path, f"{directive.directive} {said}: this was not understood, and has no effect", "error", at
    )
