"""Fixes or directives as a patch for `git apply`.

An edit's offsets are in `Document.text`, which has no byte-order mark, CR or JSON. They are carried back to the
file as it is stored, so that the patch changes nothing else in it.
"""

import codecs
import difflib
import io
import json
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path

from percproof.documents.files import encoding_of
from percproof.documents.model import Document, Problem
from percproof.results import Edit, Report, Result

_CHARACTER = re.compile(r"\r\n|.", re.DOTALL)
_JSON_CHARACTER = re.compile(r"\\r\\n|\\u[dD][89abAB]..\\u....|\\u....|\\.|.", re.DOTALL)
_JSON_TOKEN = re.compile(r'"((?:[^"\\]|\\.)*+)"(\s*:)?|[\[\]{}]')


def _fix_of(result: Result) -> Edit | None:
    return result.fix.edit if result.fix else None


def patch(
    report: Report, encoding: str | None, edit_of: Callable[[Result], Edit | None] = _fix_of
) -> tuple[bytes, list[Problem]]:
    """The patch, and what its reader should be told."""
    changes, problems = {}, []
    for file in report.files:
        if edits := _edits(filter(None, map(edit_of, file.results))):
            try:
                stored = Path(file.document.path).resolve()
                before = stored.read_bytes()
                codec = _codec(before, encoding)
                changes[stored] = before, _apply(edits, file.document, before.decode(codec)).encode(codec)
            except (OSError, ValueError) as error:
                problems.append(Problem(file.document.path, f"its changes are not in the patch: {error}", "warning"))

    base = Path.cwd()
    if not all(path.is_relative_to(base) for path in changes):  # git refuses a path with ".."
        base = Path(os.path.commonpath([path.parent for path in changes]))
        problems.append(Problem("", f"apply the patch in {base}", "note"))
    diffs = (_diff(path.relative_to(base), before, after) for path, (before, after) in changes.items())
    return b"".join(diffs), problems


def _codec(stored: bytes, encoding: str | None) -> str:
    """One that writes the file back as it is: with its byte order, and its byte-order mark or none."""
    codec = codecs.lookup(encoding or encoding_of(stored) or "utf-8").name.removesuffix("-sig")
    if codec in ("utf-16", "utf-32"):
        codec += "-be" if stored.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)) else "-le"
    if stored.decode(codec).encode(codec) != stored:
        raise ValueError(f"writing it in {codec} would change other parts of it")
    return codec


def _edits(offered: Iterable[Edit]) -> list[Edit]:
    """In order. Where two overlap, the earlier one."""
    edits: list[Edit] = []
    for edit in sorted(dict.fromkeys(offered), key=lambda edit: edit.offset):
        is_whole_lines = not edit.old and edit.new.endswith("\n")  # any number of these fit in one place
        if not edits or is_whole_lines or edit.offset >= edits[-1].offset + max(1, len(edits[-1].old)):
            edits.append(edit)
    return edits


def _apply(edits: list[Edit], document: Document, stored: str) -> str:
    cells = _cell_sources(stored) if document.cell_starts else {}
    for edit in reversed(edits):
        if cell := document.locate(edit.offset).cell:
            characters = (each for span in cells[cell] for each in _JSON_CHARACTER.finditer(stored, *span))
            start, end, old = _find(characters, edit.offset - document.cell_starts[cell - 1], len(edit.old))
            old, new = json.loads(f'"{old}"'), json.dumps(edit.new, ensure_ascii=False)[1:-1]
        else:
            after_mark = int(stored.startswith("\ufeff"))
            start, end, old = _find(_CHARACTER.finditer(stored, after_mark), edit.offset, len(edit.old))
            new = edit.new.replace("\n", "\r\n" if "\r\n" in stored else "\n")
        if start < 0 or re.sub("\r\n?", "\n", old) != edit.old:
            raise ValueError("it has changed since it was read")
        stored = stored[:start] + new + stored[end:]
    return stored


def _find(characters: Iterator[re.Match[str]], first: int, count: int) -> tuple[int, int, str]:
    """Where `count` characters start and end, and how they are stored. An insertion goes before the `first`."""
    found = list(islice(characters, first, first + max(count, 1)))
    if not found:
        return -1, -1, ""
    start = found[0].start()
    return (start, found[-1].end(), "".join(each[0] for each in found)) if count else (start, start, "")


def _cell_sources(stored: str) -> dict[int, list[tuple[int, int]]]:
    """For each cell of a notebook, from 1, where the strings of its source are. No JSON parser tells positions."""
    sources = defaultdict(list)
    keys: list[str] = []  # the latest key in each open bracket
    cell = 0
    for token in _JSON_TOKEN.finditer(stored):
        if token[0] in ("{", "["):
            cell += keys == ["cells", ""]
            keys.append("")
        elif token[0] in ("}", "]"):
            keys.pop()
        elif token[2]:
            keys[-1] = token[1]
        elif keys[:3] == ["cells", "", "source"]:
            sources[cell].append(token.span(1))
    return sources


def _diff(path: Path, before: bytes, after: bytes) -> bytes:
    old, new = (io.BytesIO(content).readlines() for content in (before, after))  # git ends a line at LF only
    old_name, new_name = (_quoted(f"{side}/{path.as_posix()}") for side in "ab")
    lines = difflib.diff_bytes(difflib.unified_diff, old, new, old_name, new_name)
    return b"".join(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)


def _quoted(name: str) -> bytes:
    """As git writes a name: odd bytes in octal and in quotes, and a tab to end one that has a space."""
    plain = os.fsencode(name)
    escaped = re.sub(rb'[\x00-\x1f\x7f"\\]', lambda found: b"\\%03o" % found[0][0], plain)
    return b'"%s"' % escaped if escaped != plain else plain + b"\t" * (b" " in plain)
