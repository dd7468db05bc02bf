"""A file as a stream of headings, prose, formulas and directives, each with its exact place."""

from __future__ import annotations

from bisect import bisect_right
from functools import cached_property
from operator import itemgetter
from typing import Literal

from msgspec import Struct


class Position(Struct, frozen=True):
    line: int
    column: int
    cell: int | None = None  # in a notebook; lines then count within the cell


class Problem(Struct, frozen=True):
    """Something to tell the user that is not a verdict. An error makes the command exit 2."""

    path: str
    message: str
    severity: Literal["error", "warning", "note"] = "error"
    position: Position | None = None


class Heading(Struct, frozen=True):
    start: int
    end: int
    text: str
    level: int


class Prose(Struct, frozen=True):
    """Words between formulas, without markup. Line breaks inside a paragraph are spaces."""

    start: int
    end: int
    text: str


class Formula(Struct, frozen=True):
    """`start` and `end` include the delimiters. `tex` leaves them out, and has the author's macros expanded."""

    start: int
    end: int
    tex: str
    display: bool
    # For each character of `tex`, where it starts and ends in the document. All that a macro's own body supplies
    # maps to the whole call. None means that `tex` is the document's text from `tex_start`, unchanged.
    tex_start: int = 0
    origins: tuple[tuple[int, int], ...] | None = None
    labels: tuple[str, ...] = ()  # from \label, \tag and their Markdown forms
    problem: str = ""  # why it cannot be read, such as a macro that calls itself

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        """Where `tex[start:end]` came from."""
        if self.origins is None:
            return self.tex_start + start, self.tex_start + end
        covered = self.origins[start:end] or ((self.start, self.end),)
        return min(covered)[0], max(map(itemgetter(1), covered))


class Directive(Struct, frozen=True):
    """A `percproof:` comment. `pieces` is what follows the keyword."""

    start: int
    end: int
    keyword: Literal["assume", "define", "claim", "given", "ignore", "with", "label"]
    pieces: tuple[Prose | Formula, ...]


class Boundary(Struct, frozen=True):
    """The start of a paragraph or list item, or either edge of a block: an example, theorem, proof or slide."""

    start: int
    end: int
    kind: Literal["paragraph", "item", "open", "close"]
    name: str = ""  # of a block, in lower case: "example", "proof", "frame", ...


class Rewrite(Struct, frozen=True):
    """A stretch of prose that prints other than it reads: a macro's call, or a definition, which prints nothing."""

    start: int
    end: int
    text: str = ""


Piece = Heading | Prose | Formula | Directive | Boundary


class Document(Struct, frozen=True, dict=True):
    """`text` has no byte-order mark and only LF line ends. For a notebook it is the cells' sources, one after
    another, each ending in a line break, and `cell_starts` has the offset of each."""

    path: str
    format: Literal["markdown", "latex", "notebook"]
    text: str
    pieces: tuple[Piece, ...]
    cell_starts: tuple[int, ...] = ()
    problems: tuple[Problem, ...] = ()
    rewrites: tuple[Rewrite, ...] = ()  # for showing the text; they may overlap, and then the first holds

    @cached_property
    def _line_starts(self) -> list[int]:
        starts = [0]
        while (found := self.text.find("\n", starts[-1])) >= 0:
            starts.append(found + 1)
        return starts

    def locate(self, offset: int) -> Position:
        line = bisect_right(self._line_starts, offset)
        column = offset - self._line_starts[line - 1] + 1
        if not self.cell_starts:
            return Position(line, column)
        cell = bisect_right(self.cell_starts, offset)
        return Position(line - bisect_right(self._line_starts, self.cell_starts[cell - 1]) + 1, column, cell)
