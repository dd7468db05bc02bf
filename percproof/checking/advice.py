"""Advice is tried before it is given: the directives go into a copy of the notes, and the copy is checked."""

import json
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate, chain, pairwise

from msgspec import Struct
from msgspec.structs import replace

from percproof.checking.judge import CONFIRMED
from percproof.documents.model import Boundary, Document, Formula, Heading, Prose
from percproof.documents.reading import read_buffer
from percproof.errors import is_fault
from percproof.results import CheckedFile, Edit, Report, Result
from percproof.run.cache import Cache, digest
from percproof.settings import Settings

Check = Callable[[Document], Report]
_LINE = re.compile(r"(?:cell (\d+), )?line (\d+)")


class _Directive(Struct):
    clauses: tuple[str, ...]
    comment: str
    edit: Edit
    section: int
    steps: list[Result]  # those that it should settle


def advised(file: CheckedFile, settings: Settings, check: Check, cache: Cache | None) -> CheckedFile:
    """With a hint on each step that a directive was seen to settle. It takes one more check, of the whole file."""
    directives = _directives(file) if file.is_whole else []
    if not directives:
        return file
    inputs = (
        file.document,
        settings.subjects,
        settings.annotations,
        settings.budget,
        [r.verdict for r in file.results],
    )
    key = digest(b"advice", repr(inputs).encode())
    if cache and (stored := cache.get(key)):
        settled = json.loads(stored)
    else:
        trial = check(_with_edits(file.document, [directive.edit for directive in directives], settings))
        if not trial.files or any(is_fault(problem.message) for problem in trial.problems):
            return file
        settled = _settled(file, trial, directives)
        if cache:
            cache.put(key, json.dumps(settled).encode())
    hints = {step.id: directive for directive in directives for step in directive.steps if step.id in settled}
    results = (
        replace(result, hint=hint.comment, hint_edit=hint.edit) if (hint := hints.get(result.id)) else result
        for result in file.results
    )
    return replace(file, results=tuple(results))


def _directives(file: CheckedFile) -> list[_Directive]:
    """In the order of the text. One serves the rest of its section."""
    wanting = [result for result in file.results if result.proposal and not (result.suspect or result.caused_by)]
    if not wanting:
        return []
    document, found = file.document, defaultdict[int, list[_Directive]](list)
    headings, paragraphs = _headings(document), _paragraphs(document)
    for step in wanting:
        section = bisect_right(headings, step.span[0])
        directive = next((one for one in found[section] if set(step.proposal) <= set(one.clauses)), None)
        if directive is None:
            said = f"percproof: assume {', and '.join(step.proposal)}"
            comment = f"% {said}" if document.format == "latex" else f"<!-- {said} -->"
            edit = _insertion(document, paragraphs[bisect_right(paragraphs, step.span[0]) - 1], comment)
            found[section].append(directive := _Directive(step.proposal, comment, edit, section, []))
        directive.steps.append(step)
    return sorted(chain(*found.values()), key=lambda directive: directive.edit.offset)


def _headings(document: Document) -> list[int]:
    return [piece.start for piece in document.pieces if isinstance(piece, Heading)]


def _paragraphs(document: Document) -> list[int]:
    """Where the text of each starts. A comment inside a paragraph or a list would break it in two."""
    starts, is_new = [0, *document.cell_starts], True
    for piece in document.pieces:
        if isinstance(piece, Formula) or (isinstance(piece, Prose) and piece.text.strip()):
            source = document.text[piece.start : piece.end]
            starts += [piece.end - len(source.lstrip())] * is_new
            is_new = False
        is_new |= isinstance(piece, Heading) or (isinstance(piece, Boundary) and piece.kind != "item")
    return sorted(starts)


def _insertion(document: Document, above: int, comment: str) -> Edit:
    offset = document.text.rfind("\n", 0, above) + 1
    margin = document.text[offset : above - len(document.text[offset:above].lstrip(" \t>"))]
    gap = "" if document.format == "latex" else margin.rstrip() + "\n"
    return Edit(offset, document.locate(offset).line, 1, "", f"{margin}{comment}\n{gap}")


def _with_edits(document: Document, edits: Sequence[Edit], settings: Settings) -> Document:
    def edited(start: int, end: int) -> str:
        text = document.text[start:end]
        for edit in reversed([edit for edit in edits if start <= edit.offset < end]):
            text = text[: edit.offset - start] + edit.new + text[edit.offset - start :]
        return text

    text = edited(0, len(document.text))
    if document.format == "notebook":
        typeset = {document.locate(part.start).cell for part in (*document.pieces, *document.rewrites)}
        cells = [
            {"cell_type": "markdown" if number in typeset else "code", "source": edited(*span)}
            for number, span in enumerate(pairwise([*document.cell_starts, len(document.text)]), 1)
        ]
        text = json.dumps({"cells": cells})
    return read_buffer(text, document.path, settings, format=document.format)


def _settled(file: CheckedFile, trial: Report, directives: Sequence[_Directive]) -> list[str]:
    """The ids of the steps that their own directive confirms, where it does no harm to any other step."""
    (copy,) = trial.files
    offsets = [directive.edit.offset for directive in directives]
    growth = [0, *accumulate(len(directive.edit.new) for directive in directives)]
    places = (copy.document.locate(offset + moved) for offset, moved in zip(offsets, growth, strict=False))
    on_line = {(at.cell, at.line): directive for at, directive in zip(places, directives, strict=True)}
    by_start = {(result.span[0], result.text): result for result in copy.results}
    steps = [step for step in file.results if step.source == "text"]
    after = {s.id: by_start.get((s.span[0] + growth[bisect_right(offsets, s.span[0])], s.text)) for s in steps}

    places = (problem.position for problem in trial.problems if problem.position)
    spoilt = [on_line[at.cell, at.line] for at in places if (at.cell, at.line) in on_line]
    headings = _headings(file.document)
    for step in (step for step in steps if _is_harmed(step, after[step.id])):
        above, section = directives[: bisect_left(offsets, step.span[1])], bisect_right(headings, step.span[0])
        spoilt += [directive for directive in above if directive.section == section] or above or directives

    def settles(directive: _Directive, result: Result | None) -> bool:
        if result is None or result.verdict not in CONFIRMED:
            return False
        cited = (found for assumption in result.assumptions for found in _LINE.findall(assumption.origin))
        used = (on_line.get((int(cell) if cell else None, int(line))) for cell, line in cited)
        return all(set(other.clauses) <= set(directive.clauses) for other in used if other)

    return [s.id for one in directives if one not in spoilt for s in one.steps if settles(one, after[s.id])]


def _is_harmed(before: Result, after: Result | None) -> bool:
    """A directive may neither raise an alarm, nor silence one, nor cost a confirmation."""
    if after is None:
        return True
    if before.verdict in CONFIRMED:
        return after.verdict not in CONFIRMED
    alarms = [(result.verdict == "refuted", result.suspect) for result in (before, after)]
    return alarms[0] != alarms[1] or before.verdict != after.verdict == "qualified"
