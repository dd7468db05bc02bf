"""Markdown and notebooks as blocks of HTML, with what MyST, Quarto, bookdown and d2l add to the language."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser
from itertools import accumulate, count, pairwise
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.front_matter import front_matter_plugin

from percproof.documents.model import Boundary, Formula, Heading, Rewrite
from percproof.output.pages.draft import (
    IMAGE,
    PREFORMATTED,
    SLOT,
    TITLE,
    Block,
    Draft,
    Reference,
    Rewritten,
    Target,
    link_to,
)
from percproof.output.pages.equations import has_label, number_equation

_KEPT = """b i u s em strong code kbd sub sup small mark del ins br hr p pre blockquote ol ul li dl dt dd
    table caption thead tbody tfoot tr td th h1 h2 h3 h4 h5 h6"""
KEPT_TAGS = set(_KEPT.split())
# These only arrange or colour their content. Any other tag is shown as it is written.
_WRAPPERS = "div span center font figure figcaption details summary section aside big tt cite abbr colgroup col picture"
_SILENT_TAGS = set(_WRAPPERS.split())
_CONTAINER = re.compile(r"<(/?)(?:[oud]l|table|blockquote|pre)\b")
_CODE_SPAN = r"(?P<code>(?<!`)(?P<ticks>`{1,3}+)(?:[^`]|(?!(?P=ticks))`)++(?P=ticks))"
# What the dialects add for their own tools: options, targets, attributes and templates.
_DIALECT = re.compile(
    r"^ *(?::(?!(?:eq|num)?ref:|cite)[\w-]+:(?:`[^`\n]*`| [^\n\ufdd0]*)?|\([^()\n]+\)=|:{3,}) *$"
    r"|(?<=\))\{[\w-]+=[^{}\n\ufdd0]*\}"
    rf"|\{{[#.:][^{{}}\n\ufdd0]*\}}|\{{%[^{{%\ufdd0]*%\}}|\{{\{{<[^{{>\ufdd0]*>\}}\}}|{_CODE_SPAN}",
    re.MULTILINE,
)
_REFERENCE = re.compile(
    r"(?:\{(?P<role>[\w:-]{1,30})\}|:(?P<old_role>\w{1,30}):)`(?P<content>[^`]+)`"
    r"|\\(?P<command>eqref|ref|[cC]ref|autoref|cite[pt]?)\{(?P<label>[^{}]+)\}|\\@ref\((?P<bookdown>[^()\s]+)\)"
    r"|(?<![\w/])@(?P<quarto>(?:eq|fig|tbl|sec|thm|lem|cor|prp|cnj|def|exm|exr|lst)[-:][\w-]*\w)"
    rf"|\[\]\(#?(?P<bare>[\w:.-]+)\)(?<!\.md\))|!\[\]|{_CODE_SPAN}"
)
_TITLED = re.compile(r"(.*\S)\s*<([^<>]+)>", re.DOTALL)
_LABEL = re.compile(
    r"^[ >]*(?:\((?P<next>[^()\n]+)\)=|:(?:label|name): *`?([^`\s]+))|\{#([\w:.-]+)"
    r"|<\w+ [^<>]*?\b(?:name|id) *= *[\"']([^\"'<>]+)",
    re.MULTILINE,
)
_OPENING_LINES = re.compile(r".*(?:\n[ >]*:[\w-]+:.*)*")
_EMBEDDED = re.compile(r"^ {0,3}<(svg|style)\b(?:(?!<\1\b).)*?</\1>", re.MULTILINE | re.DOTALL)
_FRONT_TITLE = re.compile(r"^title *: *[\"']?([^|>\n].*?)[\"']? *$", re.MULTILINE)
_SHORT_LINE = 40  # an editor does not wrap so early, so the author meant the break


def write_markdown(draft: Draft) -> None:
    document = draft.document
    formulas = [piece for piece in document.pieces if isinstance(piece, Formula)]
    rewrites = sorted([*draft.rewrites(), *_block_edges(draft)], key=lambda rewrite: rewrite.start)
    _name_targets(draft)
    # Whether a site numbers its environments is a setting of the site. If the text has labels, it does.
    numbers, by_environment = count(1), any(map(has_label, formulas))
    for formula in formulas:
        number_equation(draft, formula, lambda: str(next(numbers)), by_environment)
    headings = {piece.start: piece.level for piece in document.pieces if isinstance(piece, Heading)}
    starts = [rewrite.start for rewrite in rewrites]
    read = sorted([*starts, *(piece.start for piece in document.pieces)])
    for start, end in pairwise((*(document.cell_starts or (0,)), len(document.text))):
        if not document.cell_starts or bisect_left(read, start) < bisect_left(read, end):
            inside = rewrites[bisect_left(starts, start) : bisect_left(starts, end)]
            draft.blocks += _blocks(Rewritten(document.text, start, end, inside), draft, headings)
        elif code := document.text[start:end].rstrip():
            draft.blocks.append(Block(start, PREFORMATTED.format(SLOT.sub("", code))))


def _block_edges(draft: Draft) -> Iterator[Rewrite]:
    """A title in place of each fence that opens a theorem, figure or the like. One with a label gets a number."""
    text, counts = draft.document.text, Counter[str]()
    for edge in draft.document.pieces:
        if not isinstance(edge, Boundary) or edge.start == edge.end:
            continue
        if edge.kind == "close":
            yield Rewrite(edge.start, edge.end)
        elif edge.kind == "open" and (opening := _OPENING_LINES.match(text, edge.start)):
            title, end, image = edge.name.capitalize(), edge.end, Markup()
            if label := _LABEL.search(opening[0]):
                counts[title] += 1
                draft.targets[label[label.lastindex or 0]] = Target(edge.start, str(counts[title]), title)
                title += f" {counts[title]}"
            rest = text[end : opening.end()].partition("\n")[0]
            if edge.name in ("figure", "image") and rest.strip():
                end, image = end + len(rest), IMAGE.format(rest.strip())
            elif rest.lower().split()[:1] == [edge.name]:  # as in "Proof of ..."
                end += rest.lower().index(edge.name) + len(edge.name)
            yield Rewrite(edge.start, end, draft.slot(TITLE.format(title) + " " + image))


def _name_targets(draft: Draft) -> None:
    """A label on, just under or just over a heading names that heading."""
    text = draft.document.text
    headings = [piece for piece in draft.document.pieces if isinstance(piece, Heading)]
    starts = [heading.start for heading in headings]
    for label in _LABEL.finditer(text):
        target, at = Target(label.start()), bisect_right(starts, label.start())
        for heading in headings[max(at - 1, 0) : at + 1]:
            first, last = (
                (heading.end, label.start()) if heading.start < label.start() else (label.end(), heading.start)
            )
            if last - first < (2 if heading.start < label.start() else 12):
                target = Target(heading.start, heading.text)
        draft.targets.setdefault(label[label.lastindex or 0], target)
    for heading in headings:
        slug = re.sub(r"[^\w-]", "", heading.text.replace(" ", "-"))
        for name in (slug, slug.lower()):
            draft.targets.setdefault(name, Target(heading.start, heading.text))


def _blocks(source: Rewritten, draft: Draft, headings: dict[int, int]) -> Iterator[Block]:
    def embedded(found: re.Match[str]) -> str:
        return (draft.slot(IMAGE.format("a drawing")) if found[1] == "svg" else "") + "\n" * found[0].count("\n")

    line_starts = [0, *accumulate(len(line) + 1 for line in source.text.split("\n"))]
    environment: dict[str, Any] = {"draft": draft, "depth": 0}
    held: list[Block] = []  # a list or table in HTML goes on over blank lines
    for group in _groups(_MARKDOWN.parse(_EMBEDDED.sub(embedded, source.text), environment)):
        first = group[0]
        start = source.origin(line_starts[first.map[0] if first.map else 0])
        level = int(first.tag[1]) if first.type == "heading_open" else headings.get(start, 0)
        if first.type == "front_matter":
            title = _FRONT_TITLE.search(first.content)
            yield Block(start, escape(title[1] if title else ""), 1)
            continue
        is_heading = bool(level) and len(group) == 3
        html = _MARKDOWN.renderer.render(group[1:2] if is_heading else group, _MARKDOWN.options, environment)
        if is_heading:
            yield from _joined(held)
            yield Block(start, html, level)
            environment["depth"] = 0
            continue
        held.append(Block(start, html))
        environment["depth"] = max(0, environment["depth"] + sum(-1 if end else 1 for end in _CONTAINER.findall(html)))
        if not environment["depth"]:
            yield from _joined(held)
    yield from _joined(held)


def _joined(held: list[Block]) -> Iterator[Block]:
    if held:
        yield Block(held[0].start, "".join(block.html for block in held))
    held.clear()


def _groups(tokens: list[Token]) -> Iterator[list[Token]]:
    """The tokens of each outermost block, where each item of a list is a list of its own."""
    for group in _outermost(tokens):
        opener = group[0]
        if not opener.type.endswith("list_open"):
            yield group
            continue
        for number, item in enumerate(_outermost(group[1:-1]), int(opener.attrs.get("start", 1))):
            yield [opener.copy(attrs={"start": number}, map=item[0].map), *item, group[-1]]


def _outermost(tokens: list[Token]) -> Iterator[list[Token]]:
    ends = (at for at, depth in enumerate(accumulate(token.nesting for token in tokens), 1) if depth == 0)
    return (tokens[first:last] for first, last in pairwise((0, *ends)))


def _read_dialects(state: StateCore) -> None:
    draft = state.env["draft"]
    for token in state.tokens:
        if token.type == "inline":
            text = _DIALECT.sub(lambda found: found["code"] or "", token.content)
            token.content = re.sub(r"\n\s*\n", "\n", _REFERENCE.sub(lambda found: _refer(found, draft), text)).strip()


def _refer(found: re.Match[str], draft: Draft) -> str:
    role = found["role"] or found["old_role"] or found["command"] or ""
    label = found["content"] or found["label"] or found["bookdown"] or found["quarto"] or found["bare"]
    if not label:
        return found[0]
    titled = _TITLED.fullmatch(label)
    if "cite" in role:
        return draft.slot(escape(f"[{label}]"))
    if role in ("doc", "term", "download", "abbr"):
        return titled[1] if titled else label
    if role and role != "eq" and not role.endswith("ref"):
        return f"`{label}`"
    if titled:
        return draft.slot(Reference(titled[2], titled[1].replace("{number}", "%s").replace("{name}", "%s")))
    is_bare = found["bookdown"] or found["command"] == "ref"
    is_equation = role in ("eq", "eqref") or (found["bookdown"] and label.startswith("eq:"))
    return draft.slot(Reference(label, "(%s)" if is_equation else "%s" if is_bare else ""))


class _Tag(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.name = ""
        self.attributes: dict[str, str] = {}
        self.feed(text)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.name, self.attributes = tag, {name: value or "" for name, value in attrs}

    def handle_endtag(self, tag: str) -> None:
        self.name = tag


def _markup(_: Any, tokens: list[Token], at: int, options: Any, environment: dict[str, Any]) -> str:
    written = tokens[at].content
    tag, is_end = _Tag("" if written[1] in "!?" else written), written.startswith("</")
    if written.startswith("<!--") or tag.name in _SILENT_TAGS:
        return " " * (tag.name not in ("span", "font", ""))
    if tag.name == "img":
        return IMAGE.format(tag.attributes.get("alt") or tag.attributes.get("src", "")[:100])
    if tag.name == "a":
        return "</a>" if is_end else link_to(tag.attributes.get("href", ""))
    if tag.name in KEPT_TAGS and "\ufdd0" not in written:
        return written
    return Markup('<span class="markup">{}</span>').format(written)


def _code(_: Any, tokens: list[Token], at: int, options: Any, environment: dict[str, Any]) -> str:
    content = tokens[at].content
    is_markup = environment["depth"] and tokens[at].type == "code_block"
    if SLOT.search(content) or is_markup:  # it is only indented prose
        return f"<p>{_MARKDOWN.renderInline(content, environment)}</p>"
    return PREFORMATTED.format(content)


def _image(_: Any, tokens: list[Token], at: int, options: Any, environment: dict[str, Any]) -> str:
    return IMAGE.format(tokens[at].content or str(tokens[at].attrs["src"])[:100])


def _link(_: Any, tokens: list[Token], at: int, options: Any, environment: dict[str, Any]) -> str:
    return link_to(str(tokens[at].attrs["href"]))


def _line_break(_: Any, tokens: list[Token], at: int, options: Any, environment: dict[str, Any]) -> str:
    first = next((n for n in range(at - 1, -1, -1) if tokens[n].type == "softbreak"), -1) + 1
    line = "".join(token.content for token in tokens[first:at])
    if "html_inline" in (tokens[at - 1].type, tokens[at + 1].type):
        return "\n"
    is_short = len(line) < _SHORT_LINE and not line.endswith(tuple(",，、。"))
    return "<br>" if is_short or tokens[at + 1].content.startswith("•") else "\n"


def _as_text(rule: Any) -> Any:
    """markdown-it adds the results of its rules together, and `Markup` would escape what it is added to."""
    return lambda *arguments: str(rule(*arguments))


_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("html_block").use(front_matter_plugin)
_MARKDOWN.core.ruler.before("inline", "dialects", _read_dialects)
for _names, _rule in (
    ("html_inline", _markup),
    ("code_block fence", _code),
    ("image", _image),
    ("link_open", _link),
    ("softbreak", _line_break),
):
    for _name in _names.split():
        _MARKDOWN.add_render_rule(_name, _as_text(_rule))
