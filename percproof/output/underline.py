"""The author's own lines, with a part of them underlined."""

import shutil

from rich.cells import cell_len
from rich.text import Text

from percproof.documents.model import Document
from percproof.output.readable import printable

# Widths are in terminal cells, of which a Chinese character takes two.
NARROWEST, WIDEST = 60, 120
MOST_LINES = 4
GUTTER = 5


def excerpt(document: Document, span: tuple[int, int], style: str) -> list[Text]:
    start, end = span
    offset = document.text.rfind("\n", 0, start) + 1
    stop = document.text.find("\n", max(start, end - 1))
    lines = document.text[offset : stop if stop >= 0 else None].split("\n")
    rows = []
    for index, line in enumerate(lines):
        if len(lines) <= MOST_LINES or index < MOST_LINES - 2 or index == len(lines) - 1:
            first = max(start - offset, len(line) - len(line.lstrip()))
            if line.strip():
                rows += marked(
                    document.locate(offset).line, line[:first], line[first : end - offset], line[end - offset :], style
                )
        elif index == MOST_LINES - 2:
            rows.append(Text(f"{'⋮':>{GUTTER}} |", "dim"))
        offset += len(line) + 1
    return rows


def marked(number: int, before: str, part: str, after: str, style: str, mark: str = "^") -> list[Text]:
    """A line, cut to a window round `part`, and the marks under it."""
    width = min(max(shutil.get_terminal_size((WIDEST, 0)).columns, NARROWEST), WIDEST) - GUTTER - len(" | ")
    before, part, after = printable(before[-2 * width :]), printable(part), printable(after[: 2 * width]).rstrip()
    if cell_len(part) > width - 2:  # each side needs a cell for its "…"
        part = _head(part, width // 2 - 1) + _tail(part, width // 2 - 1).removeprefix("…")
    room = width - cell_len(part)
    before = _tail(before, max(room - cell_len(after), room // 2))
    after = _head(after, room - cell_len(before))
    marks = " " * cell_len(before) + mark * max(1, cell_len(part))
    return [
        Text.assemble((f"{number:>{GUTTER}} | ", "dim"), before, (part, "bold"), after),
        Text.assemble((f"{'':>{GUTTER}} | ", "dim"), (marks, style)),
    ]


def _head(text: str, cells: int) -> str:
    if cell_len(text) <= cells:
        return text
    text = text[:cells]
    while text and cell_len(text) >= cells:
        text = text[:-1]
    return text + "…"


def _tail(text: str, cells: int) -> str:
    return _head(text[::-1], cells)[::-1]
