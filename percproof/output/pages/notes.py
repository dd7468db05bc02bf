"""The author's own text as blocks of HTML. Nothing in it can load a file, run, or restyle the page."""

import html
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from urllib.parse import unquote

import nh3
from markupsafe import Markup
from msgspec.structs import replace

from percproof.documents.model import Document, Formula
from percproof.output.pages.draft import SLOT, Block, Draft, Reference
from percproof.output.pages.latex_notes import write_latex
from percproof.output.pages.markdown_notes import KEPT_TAGS, write_markdown
from percproof.output.pages.mathml import typeset_text

# It also closes what the author left open, so that no block spills into the page.
_CLEANER = nh3.Cleaner(
    tags=KEPT_TAGS | {"a", "span"},
    attributes={"*": set(), "a": {"href"}, "ol": {"start", "type"}}
    | {cell: {"colspan", "rowspan"} for cell in ("td", "th")},
    allowed_classes={"span": {"markup", "image"}, "b": {"block-title"}},
    link_rel="noreferrer",
)
_EMPTY = re.compile(r"<p>(?:\s|<br>|<a[^<>]*></a>)*+</p>|<tr>(?:<td>\s*+</td>)?</tr>")
_INNER_LINK = re.compile(r'<a href="#([^"]*)"')
_LINK = Markup('<a href="#{}">{}</a>')


class Notes:
    """Each line on which a block or a formula starts has an anchor, and every link into the notes leads to one."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._draft = draft = Draft(document)
        (write_latex if document.format == "latex" else write_markdown)(draft)
        cleaned = (replace(block, html=_EMPTY.sub("", _CLEANER.clean(block.html)).strip()) for block in draft.blocks)
        self._blocks = [block for block in cleaned if block.html or block.marker] or [Block(0, "")]
        contents = (draft.content(slot) for block in self._blocks for slot in SLOT.finditer(block.html))
        self.starts = [block.start for block in self._blocks]
        starts = self.starts + [one.start for one in contents if isinstance(one, Formula)]
        self._lines = sorted(set(map(self._line_of, starts)))

    def blocks(self, show: Callable[[Formula], Markup]) -> Iterator[Block]:
        def fill(slot: re.Match[str]) -> str:
            content = self._draft.content(slot)
            if isinstance(content, Formula):
                return show(content)
            return self._reference(content) if isinstance(content, Reference) else content

        for block in self._blocks:
            text, marker = (SLOT.sub(fill, _INNER_LINK.sub(self._link, part)) for part in (block.html, block.marker))
            yield replace(block, html=Markup(text), marker=Markup(marker))

    def anchor(self, cell: int | None, line: int) -> str:
        cell, line = self._lines[max(bisect_right(self._lines, (cell or 0, line)) - 1, 0)]
        return f"cell-{cell}-line-{line}" if cell else f"line-{line}"

    def anchor_at(self, offset: int) -> str:
        return self.anchor(*self._line_of(offset))

    def numbers(self, formula: Formula) -> dict[int, str]:
        return self._draft.numbers.get(formula.start, {})

    def number(self, label: str) -> str:
        target = self._draft.targets.get(label)
        return target.number if target and target.number else label

    def _line_of(self, offset: int) -> tuple[int, int]:
        position = self.document.locate(offset)
        return position.cell or 0, position.line

    def _reference(self, reference: Reference) -> Markup:
        """One to another file shows its label."""
        target = self._draft.targets.get(reference.label)
        known = target and target.number
        number = typeset_text(known) if known else Markup('<span class="markup">{}</span>').format(reference.label)
        wording = reference.wording or "%s"
        if target and target.kind and not reference.wording:
            wording = "Equation (%s)" if target.kind == "Equation" else f"{target.kind} %s"
        words = number.join(SLOT.sub("", wording).split("%s"))
        return _LINK.format(self.anchor_at(target.offset), words) if target else words

    def _link(self, link: re.Match[str]) -> str:
        target = self._draft.targets.get(unquote(html.unescape(link[1])))
        return f'<a href="#{self.anchor_at(target.offset)}"' if target else "<a"
