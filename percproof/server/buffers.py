"""What is open in the editor, and how its positions map to the offsets of a document.

pygls keeps the texts too, but takes a form feed or U+2028 for the end of a line, which the protocol does not.
"""

from __future__ import annotations

import json
import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import accumulate

from lsprotocol import types
from msgspec import Struct
from msgspec.structs import replace
from pygls.workspace import PositionCodec

from percproof.documents.files import normalise
from percproof.documents.reading import Format
from percproof.expr.tree import Span

_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


class Part(Struct, frozen=True, dict=True):
    """One of the editor's text documents: a file, or a notebook's cell. Its lines end in LF."""

    uri: str
    text: str
    version: int
    codec: PositionCodec

    @classmethod
    def opened(cls, item: types.TextDocumentItem, codec: PositionCodec) -> Part:
        return cls(item.uri, _with_line_feeds(item.text), item.version, codec)

    def changed(self, change: types.TextDocumentContentChangeEvent, version: int) -> Part:
        start, end = 0, len(self.text)
        if isinstance(change, types.TextDocumentContentChangePartial):
            start, end = self.offset(change.range.start), self.offset(change.range.end)
        return replace(self, text=self.text[:start] + _with_line_feeds(change.text) + self.text[end:], version=version)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def position(self, offset: int) -> types.Position:
        offset = min(offset, len(self.text))
        line = bisect_right(self._line_starts, offset) - 1
        return types.Position(line, self.codec.client_num_units(self.text[self._line_starts[line] : offset]))

    def offset(self, position: types.Position) -> int:
        """A position past the end of a line, or of the text, means that end."""
        if position.line + 1 >= len(self._line_starts):
            return len(self.text)
        start, after = self._line_starts[position.line : position.line + 2]
        units = [0, *accumulate(map(self.codec.client_num_units, self.text[start : after - 1]))]
        return min(start + bisect_left(units, position.character), after - 1)


def _with_line_feeds(text: str) -> str:
    return normalise(f" {text}")[1:]  # a byte-order mark stays, since the editor counts it


class Buffer(Struct, frozen=True, dict=True, eq=False):
    """One version of a file or a notebook."""

    uri: str
    path: str
    format: Format | None  # None leaves it to the text
    parts: tuple[Part, ...]
    code_cells: frozenset[str] = frozenset()

    @cached_property
    def _texts(self) -> list[str]:
        texts = [_HALF_CHARACTER.sub("\ufffd", part.text) for part in self.parts]
        texts = [" " + text[1:] if text.startswith("\ufeff") else text for text in texts]
        return [text.removesuffix("\n") + "\n" for text in texts] if self.format == "notebook" else texts

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(map(len, self._texts))][:-1]

    @cached_property
    def text(self) -> str:
        """As `Document.text` has it."""
        return "".join(self._texts)

    def as_saved(self) -> str:
        if self.format != "notebook":
            return self.text
        kinds = ("code" if part.uri in self.code_cells else "markdown" for part in self.parts)
        return json.dumps({"cells": [{"cell_type": k, "source": t} for k, t in zip(kinds, self._texts, strict=True)]})

    def location(self, span: Span) -> types.Location:
        at = bisect_right(self._starts, span[0]) - 1
        part, start = self.parts[at], self._starts[at]
        return types.Location(part.uri, types.Range(part.position(span[0] - start), part.position(span[1] - start)))

    def offset(self, uri: str, position: types.Position) -> int:
        at = next(at for at, part in enumerate(self.parts) if part.uri == uri)
        return self._starts[at] + self.parts[at].offset(position)

    def offset_of(self, line: int, column: int, cell: int | None) -> int:
        """Of a place as a report gives it."""
        at = (cell or 1) - 1
        return self.offset(self.parts[at].uri, types.Position(line - 1, 0)) + column - 1
