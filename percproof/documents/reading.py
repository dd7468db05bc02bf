"""A file or a text becomes a `Document`."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from percproof.documents.files import (
    FoundPath,
    NoNotesError,
    Project,
    Shelf,
    UnreadableError,
    decode,
    normalise,
    read_bytes,
)
from percproof.documents.markdown import MarkdownScanner
from percproof.documents.model import Document, Formula, Problem
from percproof.documents.preambles import read_book_configuration, read_macro_file, read_main_file, read_yaml
from percproof.documents.scanner import Scanner, SharedContext
from percproof.documents.tex import TexScanner
from percproof.settings import Settings

__all__ = ["FORMATS", "UnreadableError", "read_buffer", "read_document", "read_text"]

Format = Literal["markdown", "latex", "notebook"]
FORMATS: dict[str, Format] = {
    **dict.fromkeys([".md", ".markdown", ".txt", ".qmd", ".rmd"], "markdown"),
    ".tex": "latex",
    ".ipynb": "notebook",
}
_FRONT_MATTER = re.compile(
    r"\s*+(---|\+\+\+)[^\S\n]*\n(?=\s*+(?:#|[\w-]+ *[:=]))(.*?)\n(?:\1|\.\.\.)[^\S\n]*(?![^\n])", re.S
)
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_TYPESET_CELL = re.compile(r"%%(?:latex|markdown)\b")


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def read_document(path: str, settings: Settings, shelf: Shelf | None = None) -> Document:
    """Read a file, or standard input for "-", with the macros that its project and the settings give it."""
    try:
        text, encoding = decode(path, read_bytes(path), settings.encoding)
        if not text.strip():
            raise NoNotesError(path, "the file is empty")
    except NoNotesError:
        if not isinstance(path, FoundPath):
            raise
        return Document(str(path), "markdown", "", ())
    document = read_buffer(text, path, settings, shelf)
    return document if settings.encoding or encoding.startswith("utf") else _noting_guess(document, encoding)


def read_buffer(
    text: str, path: str, settings: Settings, shelf: Shelf | None = None, format: Format | None = None
) -> Document:
    """Read a normalised text as if it were saved at `path`."""
    format = format or FORMATS.get(Path(path).suffix.lower()) or _guess_format(text)
    project = Project(path, settings.encoding, shelf)
    context = SharedContext(project, latex=format == "latex")
    problems: list[Problem] = []
    with _warning_only(path, problems):
        if format != "latex":
            read_book_configuration(project, context)
        elif not re.search(r"\\documentclass(?!.*\{subfiles\})", text):
            read_main_file(project, context)
    for file in settings.macros:
        read_macro_file(file, settings.encoding, context)
    return _read(text, str(path), format, context, problems)


def _noting_guess(document: Document, encoding: str) -> Document:
    """Say which encoding was guessed, if a formula depends on it."""
    for piece in document.pieces:
        if isinstance(piece, Formula) and not piece.tex.isascii():
            message = f"read as {encoding}; if this formula looks wrong, name the file's encoding with --encoding"
            note = Problem(document.path, message, "note", document.locate(piece.start))
            return replace(document, problems=(*document.problems, note))
    return document


def read_text(text: str, path: str = "<text>", format: Format = "markdown") -> Document:
    """Read a text on its own: no file is opened."""
    return _read(normalise(text), path, format, SharedContext(latex=format == "latex"), [])


def _guess_format(text: str) -> Format:
    if re.match(r'\s*\{\s*"(cells|metadata|nbformat)"', text):
        return "notebook"
    return "latex" if re.search(r"^\\(documentclass|begin\{document\})", text, re.MULTILINE) else "markdown"


@contextmanager
def _warning_only(path: str, problems: list[Problem]) -> Iterator[None]:
    try:
        yield
    except UnreadableError as error:
        problems.append(Problem(path, f"cannot take macros from {error}", "warning"))


def _read(text: str, path: str, format: Format, context: SharedContext, problems: list[Problem]) -> Document:
    cell_starts: tuple[int, ...] = ()
    scanner: Scanner
    if format == "notebook":
        cells = _cells(text, path)
        text = "".join(source for _, source in cells)
        edges = (0, *accumulate(len(source) for _, source in cells))
        cell_starts = edges[:-1]
        scanner = MarkdownScanner(text, context)
        ranges = [
            (edges[index] + (magic.end() if magic else 0), edges[index + 1])
            for index, (kind, source) in enumerate(cells)
            if (magic := _TYPESET_CELL.match(source)) or kind == "markdown"
        ]
    elif format == "latex":
        scanner = TexScanner(text, context)
        ranges = [(0, len(text))]
    else:
        front = _FRONT_MATTER.match(text)
        with _warning_only(path, problems):
            read_yaml(front[2] if front else "", "the front matter", context)
        jekyll = bool(front and re.search(r"^layout *:", front[2], re.MULTILINE))
        scanner = MarkdownScanner(text, context, Path(path).suffix.lower(), jekyll=jekyll)
        ranges = [(front.end() if front else 0, len(text))]

    for start, end in ranges:
        scanner.scan(start, end)
    document = Document(path, format, text, tuple(scanner.pieces), cell_starts, rewrites=tuple(scanner.rewrites))
    problems += [Problem(path, message, severity, document.locate(at)) for at, message, severity in scanner.problems]
    return replace(document, problems=tuple(problems))


def _cells(text: str, path: str) -> list[tuple[str, str]]:
    """The kind and the source of each cell. Every source ends in a line break."""
    try:
        # Jupyter writes NaN and Infinity, which msgspec's own decoder refuses.
        notebook = msgspec.convert(json.loads(text, parse_int=float), _Notebook)
    except (msgspec.ValidationError, ValueError, RecursionError) as error:
        raise UnreadableError(path, f"not a Jupyter notebook of format 4 ({error})") from None
    sources = ((cell.cell_type, _HALF_CHARACTER.sub("\ufffd", "".join(cell.source))) for cell in notebook.cells)
    return [(kind, normalise(source).removesuffix("\n") + "\n") for kind, source in sources]
