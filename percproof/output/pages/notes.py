"""The author's own text as blocks of HTML. Nothing in it can become markup, load a file or run."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import Any, TypeGuard

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.front_matter import front_matter_plugin
from msgspec import Struct

from percproof.documents.model import Boundary, Document, Formula, Heading, Piece, Prose
from percproof.output.pages.mathml import typeset_text

# While Markdown is parsed, a formula or a block's title is its offset between two private characters.
_SLOT = re.compile("\ue000([0-9]+)\ue001")
_PRIVATE = dict.fromkeys((0xE000, 0xE001), "\ufffd")
_COMMENT = re.compile(r"<!--(?:(?!<!--)[^\ue000])*?-->")
# What the dialects add for their own tools: options, targets, comment lines, attributes, templates and roles.
_DIALECT = re.compile(
    r"^ *(?::[\w-]+:(?:`[^`\n]*`| [^\n\ue000]*)?|\([^()\n]+\)=|%[^\n\ue000]*|:{3,}) *$"
    r"|\{[#.:][^{}\n\ue000]*\}|\{%[^{%\ue000]*%\}|\{\{<[^{>\ue000]*>\}\}|(?:\{[\w:-]+\}|:\w+:)(?=`)",
    re.MULTILINE,
)
_WEB_LINK = re.compile(r"https?://|mailto:", re.IGNORECASE)
_PREFORMATTED = Markup('<pre tabindex="0">{}</pre>')
_SHORT_LINE = 40  # an editor does not wrap so early, so the author meant the break


class Block(Struct, frozen=True):
    start: int  # in `Document.text`
    html: Markup
    level: int = 0  # of a heading, whose `html` has no tag of its own


def blocks(document: Document, show: Callable[[Formula], Markup]) -> list[Block]:
    if document.format == "latex":
        return list(_from_pieces(document.pieces, show))
    starts = document.cell_starts or (0,)
    piece_starts = [piece.start for piece in document.pieces]
    found: list[Block] = []
    for start, end in zip(starts, (*starts[1:], len(document.text)), strict=True):
        pieces = document.pieces[bisect_right(piece_starts, start - 1) : bisect_right(piece_starts, end - 1)]
        text = document.text[start:end]
        if pieces:
            found += _from_markdown(text, start, pieces, show)
        elif text.strip():  # a notebook's code
            found.append(Block(start, _PREFORMATTED.format(text.rstrip())))
    return found


def _from_pieces(pieces: Sequence[Piece], show: Callable[[Formula], Markup]) -> Iterator[Block]:
    paragraphs: list[list[Piece]] = [[]]
    for piece in pieces:
        if isinstance(piece, Boundary | Heading):
            paragraphs.append([])
        paragraphs[-1].append(piece)
    for paragraph in filter(None, paragraphs):
        first = paragraph[0]
        if isinstance(first, Heading):
            yield Block(first.start, typeset_text(first.text), first.level)
        elif isinstance(first, Boundary) and first.kind == "open":
            yield Block(first.start, _block_title(first.name))
        words = [p for p in paragraph if isinstance(p, Formula) or (isinstance(p, Prose) and p.text)]
        if words:
            body = Markup().join(show(p) if isinstance(p, Formula) else p.text for p in words)
            kind = "item" if isinstance(first, Boundary) and first.kind == "item" else "paragraph"
            yield Block(words[0].start, Markup('<p class="{}">{}</p>').format(kind, body))


def _block_title(name: str) -> Markup:
    return Markup("<hr>") if name == "frame" else Markup('<b class="block-title">{}</b>').format(name)


def _from_markdown(
    text: str, start: int, pieces: Sequence[Piece], show: Callable[[Formula], Markup]
) -> Iterator[Block]:
    slots = {piece.start: piece for piece in pieces if isinstance(piece, Formula) or _is_edge(piece)}
    headings = {piece.start: piece.level for piece in pieces if isinstance(piece, Heading)}
    lines, offsets = _with_slots(text, start, list(slots.values()))

    def fill(slot: re.Match[str]) -> str:
        piece = slots[int(slot[1])]
        return show(piece) if isinstance(piece, Formula) else _block_title(piece.name)

    environment = {"fill": fill}
    source = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), "\n".join(lines))
    tokens = _MARKDOWN.parse(source, environment)
    first = 0
    for last, depth in enumerate(accumulate(token.nesting for token in tokens)):
        if depth == 0:
            group, first = tokens[first : last + 1], last + 1
            offset = offsets[group[0].map[0]] if group[0].map else start
            level = int(group[0].tag[1]) if group[0].type == "heading_open" else headings.get(offset, 0)
            if level and len(group) == 3:
                yield Block(offset, _render(group[1:2], environment), level)
            elif (html := _render(group, environment)).strip() not in {"", "<p></p>"}:
                yield Block(offset, html)


def _is_edge(piece: Piece) -> TypeGuard[Boundary]:
    return isinstance(piece, Boundary) and piece.kind in {"open", "close"} and piece.start < piece.end


def _with_slots(text: str, start: int, slots: list[Formula | Boundary]) -> tuple[list[str], list[int]]:
    """The lines with those pieces cut out, and the offset at which each line starts."""
    lines: list[list[str]] = [[]]
    offsets, at = [start], start
    for piece in [*slots, None]:
        stop = piece.start if piece else start + len(text)
        for number, line in enumerate(text[at - start : stop - start].translate(_PRIVATE).split("\n")):
            if number:
                lines.append([])
                offsets.append(at)
            lines[-1].append(line)
            at += len(line) + 1
        if piece:
            at = piece.end
            if isinstance(piece, Formula) or piece.kind == "open":
                lines[-1].append(f"\ue000{piece.start}\ue001")
    return ["".join(line) for line in lines], offsets


def _drop_dialect(state: StateCore) -> None:
    for token in state.tokens:
        if token.type == "inline":
            token.content = re.sub(r"\n\s*\n", "\n", _DIALECT.sub("", token.content)).strip()


def _render(tokens: list[Token], environment: dict[str, Any]) -> Markup:
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, environment))


def _filled(text: str, environment: dict[str, Any]) -> str:
    return _SLOT.sub(environment["fill"], str(escape(text)))


def _text(_: Any, tokens: list[Token], at: int, options: Any, environment: dict[str, Any]) -> str:
    return _filled(tokens[at].content, environment)


def _markup(_: Any, tokens: list[Token], at: int, options: Any, environment: dict[str, Any]) -> str:
    return f'<span class="markup">{_filled(tokens[at].content, environment)}</span>'


def _code(_: Any, tokens: list[Token], at: int, options: Any, environment: dict[str, Any]) -> str:
    content = tokens[at].content
    if tokens[at].type == "code_inline":
        return f"<code>{_filled(content, environment)}</code>"
    if _SLOT.search(content):  # it has formulas, so it is only indented prose
        return f"<p>{_MARKDOWN.renderInline(content, environment)}</p>"
    return _PREFORMATTED.format(content)


def _image(_: Any, tokens: list[Token], at: int, options: Any, environment: dict[str, Any]) -> str:
    return f'<span class="image">{_filled(tokens[at].content or str(tokens[at].attrs["src"]), environment)}</span>'


def _link(_: Any, tokens: list[Token], at: int, options: Any, environment: dict[str, Any]) -> str:
    """A link to another of the author's files would lead nowhere from the report."""
    address = str(tokens[at].attrs["href"])
    return f'<a href="{escape(address)}" rel="noreferrer">' if _WEB_LINK.match(address) else "<a>"


def _line_break(_: Any, tokens: list[Token], at: int, options: Any, environment: dict[str, Any]) -> str:
    first = next((n for n in range(at - 1, -1, -1) if tokens[n].type == "softbreak"), -1) + 1
    line = "".join(token.content for token in tokens[first:at])
    is_short = len(line) < _SHORT_LINE and not line.endswith(tuple(",，、。"))
    return "<br>" if is_short or tokens[at + 1].content.startswith("•") else "\n"


_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("html_block").use(front_matter_plugin)
_MARKDOWN.core.ruler.before("inline", "dialect", _drop_dialect)
for _names, _rule in (
    ("text", _text),
    ("html_inline", _markup),
    ("code_inline code_block fence", _code),
    ("image", _image),
    ("link_open", _link),
    ("softbreak", _line_break),
    ("front_matter", lambda *_: ""),
):
    for _name in _names.split():
        _MARKDOWN.add_render_rule(_name, _rule)
