"""What the writers of the two formats share: a text with slots in it, and the blocks and targets that they make."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from urllib.parse import quote

from markupsafe import Markup
from msgspec import Struct

from percproof.documents.model import Document, Formula, Rewrite
from percproof.output.pages.excerpts import REFERENCE

# A slot holds the place of something that is shown last, when all numbers are known. No text has these two characters.
SLOT = re.compile("\ufdd0([0-9]{4,9})\ufdd1")
_NO_SLOTS = dict.fromkeys((0xFDD0, 0xFDD1), "\ufffd")
_WEB_LINK = re.compile(r"https?://|mailto:", re.IGNORECASE)
PREFORMATTED = Markup("<pre>{}</pre>")
IMAGE = Markup('<span class="image">[Image: {}]</span>')
TITLE = Markup('<b class="block-title">{}</b>')


class Block(Struct, frozen=True):
    start: int  # in `Document.text`
    html: str
    level: int = 0  # of a heading, whose `html` has no tag of its own
    indent: int = 0  # in how many lists
    marker: str = ""  # of the item that it starts


class Target(Struct, frozen=True):
    """What a label names."""

    offset: int
    number: str = ""  # or the title of a heading that has none
    kind: str = ""  # "Equation", "Theorem", ...


class Reference(Struct, frozen=True):
    label: str
    wording: str = ""  # with %s for the number. Without any, the target's kind and number are shown


class Draft:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.blocks: list[Block] = []
        self.targets: dict[str, Target] = {}
        self.slots: list[Formula | Reference | Markup] = []
        self.numbers: dict[int, dict[int, str]] = {}  # by a formula's start, then by where in its `tex` the row ends

    def slot(self, content: Formula | Reference | Markup) -> str:
        self.slots.append(content)
        return f"\ufdd0{len(self.slots) - 1:04}\ufdd1"

    def content(self, slot: re.Match[str]) -> Formula | Reference | Markup:
        return self.slots[int(slot[1])] if int(slot[1]) < len(self.slots) else Markup()

    def rewrites(self) -> list[Rewrite]:
        """A slot for each formula, and what the macros and definitions print."""
        formulas = [piece for piece in self.document.pieces if isinstance(piece, Formula)]
        printed = (Rewrite(one.start, one.end, one.text.translate(_NO_SLOTS)) for one in self.document.rewrites)
        return [*(Rewrite(one.start, one.end, self.slot(_reference(one) or one)) for one in formulas), *printed]


def _reference(formula: Formula) -> Reference | None:
    found = REFERENCE.fullmatch(formula.tex)
    return Reference(found[2], "(%s)" if found[1] else "%s") if found else None


class Rewritten:
    """A stretch of a document after its rewrites, which knows where each of its parts came from."""

    def __init__(self, source: str, start: int, end: int, rewrites: Iterable[Rewrite]) -> None:
        parts: list[str] = []
        self._starts: list[int] = []
        self._origins: list[tuple[int, int]] = []
        length = 0
        for rewrite in [*sorted(rewrites, key=lambda rewrite: rewrite.start), Rewrite(end, end)]:
            if start <= rewrite.start <= end:
                kept = source[start : rewrite.start].translate(_NO_SLOTS)
                for text, origin in ((kept, (start, rewrite.start)), (rewrite.text, (rewrite.start, rewrite.start))):
                    parts.append(text)
                    self._starts.append(length)
                    self._origins.append(origin)
                    length += len(text)
                start = rewrite.end
        self.text = "".join(parts)

    def origin(self, offset: int) -> int:
        part = bisect_right(self._starts, offset) - 1
        first, last = self._origins[part]
        return min(first + offset - self._starts[part], last)


def link_to(address: str) -> Markup:
    """An opening tag. A link to another of the author's files would lead nowhere from the report."""
    if _WEB_LINK.match(address) or address.startswith("#"):
        return Markup('<a href="{}">').format(quote(address, safe="%/:?#[]@!$&'()*+,;=", errors="replace"))
    return Markup("<a>")
