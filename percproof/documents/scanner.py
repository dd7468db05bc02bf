"""What the readers share: one pass over the text, which gathers the stream of pieces.

The readers are our own because a formula's exact place is the point. Markdown parsers give inline formulas no position
and let lists and headings cut through a display; LaTeX parsers let one stray brace take the next formula with it.
"""

import re
import sys
from functools import cache
from heapq import heappop, heappush
from pathlib import Path
from typing import ClassVar, Literal

from msgspec.structs import replace

from percproof.documents.calls import printed_by
from percproof.documents.delimiters import Extent, UnclosedError, end_of_unclosed, find_closer, find_extent
from percproof.documents.directives import DirectiveError, directive_start, read_directive
from percproof.documents.files import Project, UnreadableError
from percproof.documents.formulas import build_formula
from percproof.documents.macros import Macros
from percproof.documents.model import Boundary, Formula, Heading, Piece, Prose, Rewrite
from percproof.regexes import lazily

Severity = Literal["error", "warning"]
_MAX_INCLUDE_DEPTH = 30
_MAX_READ_AGAIN = 1_000_000  # characters of files that are included more than once
_SPACE = lazily(r"[\s\u200b\ufeff]+")
_INNER_DIRECTIVE = lazily(r"%\s*percproof\s*[:：]")


def rules(first_characters: str, **patterns: str) -> re.Pattern[str]:
    """One pattern for a scanner. A match of `name` goes to its method `on_name`, which returns where to go on."""
    choices = "|".join(f"(?P<{name}>{pattern})" for name, pattern in patterns.items())
    return lazily(f"(?=[{re.escape(first_characters)}])(?:{choices})")


@cache
def _handler(rule: str) -> str:
    return sys.intern(f"on_{rule}")  # looking up a new string misses Python's cache of methods


class SharedContext:
    """What a document shares with the files that it includes."""

    def __init__(self, project: Project | None = None, *, latex: bool = False) -> None:
        self.project = project
        self.macros = Macros(lasting=not latex)
        self.theorems: dict[str, str] = {}  # an environment, to the title that \newtheorem gave it
        self.including: list[Path] = [project.file] if project else []
        self.included: set[Path] = set(self.including)
        self.read_again = 0


class Scanner:
    RULES: ClassVar[re.Pattern[str]]
    MARKDOWN: ClassVar[bool]

    def __init__(self, text: str, context: SharedContext) -> None:
        self.text = text
        self.context = context
        self.limit = len(text)
        self.pieces: list[Piece] = []
        self.rewrites: list[Rewrite] = []
        self.problems: list[tuple[int, str, Severity]] = []
        self.blocks: list[tuple[str, str]] = []  # those that are open: what closes each, and its name
        self._words: list[tuple[int, int, str]] = []
        self._fresh = True  # whatever comes next starts a paragraph
        self._absent: set[tuple[str, int]] = set()
        self._discarded: list[tuple[int, int]] = []  # a heap of the stretches ahead that print nothing
        self.in_title = False

    def scan(self, start: int, end: int) -> None:
        self.limit = end
        self._discarded.clear()
        self._read(self.begin(start))
        while self.blocks:
            self.close(self.limit, self.limit)

    def begin(self, start: int) -> int:
        return start

    def find(self, pattern: str, position: int) -> re.Match[str] | None:
        """A search that never looks twice for what is not there."""
        search = (pattern, self.limit)
        found = None if search in self._absent else re.compile(pattern).search(self.text, position, self.limit)
        if not found:
            self._absent.add(search)
        return found

    def line_end(self, position: int) -> int:
        found = self.text.find("\n", position, self.limit)
        return self.limit if found < 0 else found

    def warn(self, offset: int, message: str, severity: Severity = "warning") -> None:
        self.problems.append((offset, message, severity))

    def words(self, start: int, end: int, text: str | None = None) -> None:
        if start < end:
            self._words.append((start, end, self.text[start:end] if text is None else text))

    def unprinted(self, start: int, end: int) -> int:
        self.rewrites.append(Rewrite(start, end))
        return end

    def add(self, piece: Piece) -> None:
        self._flush()
        self._append(piece)

    def paragraph(self) -> None:
        self._flush()
        last = self.pieces[-1] if self.pieces else None
        self._fresh = not (isinstance(last, Boundary) and last.kind == "item")

    def open(self, start: int, end: int, closer: str, name: str) -> None:
        self.add(Boundary(start, end, "open", name))
        self.blocks.append((closer, name))

    def close(self, start: int, end: int) -> None:
        self.add(Boundary(start, end, "close", self.blocks.pop()[1]))

    def title(self, start: int, end: int) -> None:
        """Read a title as a paragraph of its own."""
        self.paragraph()
        outer, self.limit, self.in_title = self.limit, end, True
        self._read(start)
        self.limit, self.in_title = outer, False

    def heading(self, start: int, end: int, title: tuple[int, int], level: int) -> int:
        """A title that holds more than words also follows its heading as a paragraph, so that nothing is lost."""
        self.paragraph()
        first = len(self.pieces)
        self.title(*title)
        parts = [piece for piece in self.pieces[first:] if not isinstance(piece, Boundary) or piece.kind != "paragraph"]
        text = "".join(
            part.text if isinstance(part, Prose) else f"${part.tex}$"
            for part in parts
            if isinstance(part, Prose | Formula)
        )
        if all(isinstance(part, Prose) for part in parts):
            self.pieces[first:] = [Heading(start, end, text.strip(), level)]
        else:
            self.pieces.insert(first, Heading(start, title[0], text.strip(), level))
        self._fresh = True
        return end

    def formula(self, extent: Extent, quotes: int = 0) -> int:
        if inside := _INNER_DIRECTIVE.search(self.text, extent.tex_start, extent.tex_end):
            self.warn(inside.start(), "a directive cannot stand inside a formula; put it before the formula", "error")
        if formula := build_formula(self.text, extent, self.context.macros, markdown=self.MARKDOWN, quotes=quotes):
            self.add(formula)
        else:
            self.unprinted(extent.start, extent.end)
        return extent.end

    def extent(self, opener: re.Match[str]) -> Extent | None:
        """The formula at `opener`. If there is none, the opener is taken as prose."""
        start, inner = opener.span()
        try:
            if extent := find_extent(self.text, start, opener[0], self.limit, markdown=self.MARKDOWN):
                return extent
        except UnclosedError:
            problem = f"this {' '.join(opener[0].split())} is never closed"
            self.warn(start, problem)
            if opener[0] != "$" and not opener[0].endswith("("):
                end = end_of_unclosed(self.text, inner, self.limit)
                return Extent(start, end, inner, end, True, problem=problem)
        self.words(start, inner, opener[0].lstrip("\\"))
        return None

    def comment(self, start: int, end: int, inner: tuple[int, int]) -> int:
        try:
            if (first := directive_start(self.text, *inner)) is not None:
                directive = read_directive(self.text, first, inner[1], self.context.macros)
                self.add(replace(directive, start=start, end=end))
        except DirectiveError as error:
            self.warn(error.offset, str(error), "error")
        return self.unprinted(start, end) if self.MARKDOWN else end

    def include(self, offset: int, name: str, suffix: str, *, required: bool = True) -> None:
        """Take in the macros of another file of the project."""
        context = self.context
        if not context.project:
            return
        try:
            file = context.project.find(name, suffix, context.including[-1])
            if file in context.including:
                raise UnreadableError(name, "the files include each other without end")
            if len(context.including) > _MAX_INCLUDE_DEPTH:
                raise UnreadableError(name, f"files are included more than {_MAX_INCLUDE_DEPTH} deep")
            if file in context.included and (not required or context.read_again > _MAX_READ_AGAIN):
                return
            inner = type(self)(context.project.load(file), context)
        except UnreadableError as error:
            if required:
                self.warn(offset, f"cannot include {name}: {error.reason}")
            return
        context.read_again += len(inner.text) + 1000 if file in context.included else 0
        context.included.add(file)
        context.including.append(file)
        inner.scan(0, len(inner.text))
        context.including.pop()
        for _, message, _ in inner.problems:
            if required and message.startswith("cannot include"):
                self.warn(offset, message)

    def call(self, name: str, start: int, end: int) -> int | None:
        """Run the author's macro or environment. Returns its end if it is a formula; otherwise its words follow."""
        macros = self.context.macros
        printed = printed_by(name, self.text, (start, end), self.limit, macros) if macros.is_authors(name) else None
        if not printed:
            return None
        self.rewrites += printed.rewrites if not self.MARKDOWN else ()
        for stretch in printed.discarded:
            self.unprinted(*stretch)
            heappush(self._discarded, stretch)
        if printed.is_formula:
            return self.formula(Extent(start, printed.end, start, printed.end, printed.display, by_macro=True))
        return self._abbreviated_display(name, printed.opener, start, printed.end) if printed.opener else None

    def _abbreviated_display(self, name: str, opener: str, start: int, end: int) -> int:
        r"""A display that one macro starts and another ends: `\be ... \ee`."""
        closer = opener.replace("begin", "end", 1).replace("[", "]")
        names = [other for other, macro in self.context.macros.items() if macro.body.strip() == closer]
        closers = "|".join([re.escape(closer), *(rf"{re.escape(other)}(?![a-zA-Z])" for other in names)])
        try:
            end = find_closer(self.text, end, self.limit, closers, rf"{re.escape(name)}(?![a-zA-Z])", False).end()
        except UnclosedError:
            self.warn(start, f"this {name} is never closed")
            return end
        return self.formula(Extent(start, end, start, end, True, by_macro=True))

    def on_definition(self, found: re.Match[str]) -> int:
        end = self.context.macros.define(found[0], self.text, found.end())
        return self.unprinted(found.start(), min(end, self.limit)) if end else found.end()

    def on_markup(self, found: re.Match[str]) -> int:
        return found.end()

    def on_space(self, found: re.Match[str]) -> int:
        self.words(*found.span(), " ")
        return found.end()

    def on_escape(self, found: re.Match[str]) -> int:
        self.words(*found.span(), found[0][1:])
        return found.end()

    def _read(self, position: int) -> None:
        while position < self.limit:
            while self._discarded and self._discarded[0][0] < position:
                heappop(self._discarded)
            found = self.RULES.search(self.text, position, self.limit)
            start = found.start() if found else self.limit
            if self._discarded and self._discarded[0][0] <= start:
                start, end = heappop(self._discarded)
                self.words(position, start)
                position = end
            else:
                if position < start:
                    self.words(position, start)
                position = getattr(self, _handler(found.lastgroup))(found) if found else start
        self.paragraph()

    def _flush(self) -> None:
        if not self._words:
            return
        words, self._words = self._words, []
        if len(words) == 1 and words[0][2] == " ":
            return
        text = _SPACE.sub(" ", "".join([text for _, _, text in words]))
        if text.strip():
            solid = [(start, end) for start, end, part in words if part.strip()]
            self._append(Prose(solid[0][0], solid[-1][1], text.lstrip() if self._fresh else text))

    def _append(self, piece: Piece) -> None:
        if isinstance(piece, Boundary | Heading):
            self._fresh = not (isinstance(piece, Boundary) and piece.kind == "item")
        elif self._fresh:
            self.pieces.append(Boundary(piece.start, piece.start, "paragraph"))
            self._fresh = False
        self.pieces.append(piece)
