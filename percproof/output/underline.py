"""The author's own lines, with a part of them underlined."""

from rich.cells import cell_len
from rich.text import Text

from percproof.documents.model import Document
from percproof.output.readable import printable

WIDTH = 100  # terminal cells of a line; a Chinese character takes two
LEAD = 24  # cells kept before the underlined part of a line that must be cut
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
    before, after = printable(before[-2 * WIDTH :]), printable(after[: 2 * WIDTH]).rstrip()
    part = printable(part)
    if cell_len(part) > WIDTH - LEAD:
        half = (WIDTH - LEAD) // 2
        part = _head(part, half) + _tail(part, half).removeprefix("…")
    room = WIDTH - cell_len(part)
    before = _tail(before, max(room - cell_len(after), min(LEAD, room - 1)))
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
