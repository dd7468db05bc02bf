"""`FILE:FIRST-LAST`: a file that is checked on some of its lines only, with all before them as their context."""

import os
import re
from collections.abc import Sequence

from percproof.documents.model import Boundary, Document, Heading, Problem
from percproof.documents.walking import find_files
from percproof.errors import UsageError
from percproof.facts.store import LASTING
from percproof.settings import LineRange, Settings
from percproof.trust import without_escapes

_RANGED = re.compile(r"(?P<path>.+?)(?::cell ?(?P<cell>\d{1,9}))?:(?P<lines>[\d:,\u2013-]*)", re.S)
_LINES = re.compile(r"(\d{1,9})-(\d{1,9})")


def split_ranges(words: Sequence[str]) -> tuple[list[str], tuple[LineRange, ...]]:
    """The paths that are meant whole, and the ranges. A file that really has such a name is meant whole."""
    paths, ranges = [], []
    for word in words:
        found = None if os.path.lexists(word) else _RANGED.fullmatch(word)
        if not found:
            paths.append(word)
            continue
        lines = _LINES.fullmatch(found["lines"])
        if not lines or not 1 <= int(lines[1]) <= int(lines[2]):
            raise UsageError(f"{word}: a range is FILE:FIRST-LAST with 1 <= FIRST <= LAST, as in {found['path']}:3-10")
        if os.path.isdir(found["path"]):
            raise UsageError(f"{word}: a range needs a file, and {found['path']} is a folder")
        cell = int(found["cell"]) if found["cell"] else None
        ranges.append(LineRange(found["path"], int(lines[1]), int(lines[2]), cell))
    return paths, tuple(ranges)


def files_to_read(paths: Sequence[str], settings: Settings, problems: list[Problem]) -> list[str]:
    """A file with a range brings none of the chapters that it includes."""
    found = {os.path.realpath(path): path for path in without_escapes(find_files(paths, settings), paths, problems)}
    for lines in settings.ranges:
        found.setdefault(os.path.realpath(lines.path), lines.path)
    return list(found.values())


def ranges_in(document: Document, settings: Settings, problems: list[Problem]) -> tuple[LineRange, ...]:
    """None at all, if the document is checked whole."""
    ranges = tuple(each for each in settings.ranges if os.path.realpath(each.path) == os.path.realpath(document.path))
    problems += (Problem(document.path, reason) for each in ranges if (reason := _why_outside(each, document)))
    return ranges


def _why_outside(lines: LineRange, document: Document) -> str:
    """A range may run past the end, but not start there."""
    if document.cell_starts and lines.cell is None:
        return f"a notebook's lines count within a cell: write {lines.path}:cell1:{lines.first}-{lines.last}"
    if lines.cell is not None and not 1 <= lines.cell <= len(document.cell_starts):
        return f"there is no cell {lines.cell}"
    end = (*document.cell_starts, len(document.text))[lines.cell or 0]
    last = document.locate(max(end - 1, 0)).line
    return f"the range starts at line {lines.first}, but the last line is {last}" if lines.first > last else ""


def end_of_context(document: Document, ranges: Sequence[LineRange]) -> int:
    """The offset from which no step bears on the ranges. A nearer one may share a definition, and so its slip."""
    if not ranges:
        return len(document.text)
    last, paragraphs = max((each.cell or 0, each.last) for each in ranges), 0
    for piece in document.pieces:
        is_paragraph = isinstance(piece, Boundary) and piece.kind == "paragraph"
        if (is_paragraph or isinstance(piece, Heading)) and (
            (at := document.locate(piece.start)).cell or 0,
            at.line,
        ) > last:
            paragraphs += 1
            if paragraphs > LASTING:
                return piece.start
    return len(document.text)


def is_selected(span: tuple[int, int], document: Document, ranges: Sequence[LineRange]) -> bool:
    """Whether any of the span is on the lines that are to be checked."""
    if not ranges:
        return True
    start, end = document.locate(span[0]), document.locate(max(span[0], span[1] - 1))
    return any(each.cell == start.cell and each.first <= end.line and start.line <= each.last for each in ranges)
