"""Markdown in its dialects, and plain text."""

import html
import re

from msgspec.structs import replace

from percproof.documents.blocks import KINDS, block_name
from percproof.documents.definitions import DEFINER
from percproof.documents.delimiters import OPENER, Extent
from percproof.documents.model import Boundary
from percproof.documents.scanner import Scanner, SharedContext, rules

_S = r"[^\S\n]"  # any space within a line
_MARGIN = re.compile(rf"((?:{_S}*+>{_S}?)*+)((?:{_S}|[\u200b\ufeff])*+)")
_FENCE = re.compile(r"(`{3,}+(?!.*`)|~{3,}+|:{3,}+)(.*)")
_FENCE_NAME = re.compile(r"\s*(\{?)\s*(?:#(\w+)-|[.=]?([\w:-]*))(?:[^{}]*\})?")
_OPTIONS = re.compile(rf"\n{_S}*---\n(?:[\w -]+:.*\n)+{_S}*---|(?:\n{_S}*:[\w-]+:(?!`).*)*")
_OPTION_LABEL = re.compile(r"(?:label|name):\s*(\S+)")
_DIRECTIVE = re.compile(r"\s*\{[a-zA-Z][\w:-]*\}")
# A MyST directive holds prose, unless it is one of these, or a chunk of code in one of these languages.
_CODE_DIRECTIVES = """code code-block code-cell sourcecode literalinclude raw mermaid tikz graphviz digraph uml plantuml
    plot doctest testcode testoutput testsetup ipython ipython3 jupyter-execute parsed-literal toctree"""
_CODE = frozenset(_CODE_DIRECTIVES.split())
_CHUNKS = """r python python3 julia ojs bash sh shell zsh console powershell sql stan js javascript css html c cpp rcpp
    java scala go rust ruby perl haskell lean coq matlab octave sage maxima stata sas fortran dot d3 asy yaml json text
    latex tex verbatim comment webr webr-r pyodide"""
_LANGUAGES = frozenset(_CHUNKS.split())
_RST_MATH = re.compile(r"\.\. math::")
_ATX = re.compile(rf"(#{{1,6}})(?:{_S}++|(?=[\u3400-\u9fff]))(?=\S)")
_UNDERLINE = re.compile(rf"\n{_S}*(={{3,}}|-{{3,}}){_S}*$", re.MULTILINE)
_NUMBERED_TITLE = re.compile(
    rf"[1-9][0-9]?((?:\.[0-9]{{1,2}})+)\.?{_S}+[A-Z\u3400-\u9fff][^=]{{0,100}}(?<![.,;:。，；：])"
)
_ITEM = re.compile(
    rf"(?:[-*+:~]|(?:[0-9]{{1,3}}|#|[a-z]|[ivx]{{2,4}})[.)]|\((?:[a-zA-Z]|[ivx]+|[0-9]{{1,2}}|@[\w-]*)\)){_S}+"
    rf"|(?:[A-Z]|[IVX]{{2,4}})(?:\){_S}|\.{_S}{{2}}){_S}*|(?:[•◦▪‣●]|[0-9]{{1,3}}[、）]|（[0-9]+）|\|){_S}*"
)
_CALLOUT = re.compile(r"\[!([\w-]+)\][+-]?")
_INDENTS_WHAT_FOLLOWS = re.compile(r"(?:!!!|\?\?\?\+?) ?(?=[\w\"])|===[!+]? (?=\")|\.\. [\w:-]+::|\[\^[^\]]+\]:")
# Rules, the line under a table's head, MyST targets and cell breaks, link definitions, and the labels of d2l books.
_NO_WORDS = re.compile(r"[-*_=+|:\s]{3,}|\([^()]+\)=|\[[^^\]][^\]]*\]:\s*[^\s$]+(?:\s+\".*\")?|:[\w-]+:(?:`[^`]*`)?")
_NOT_CODE = re.compile(rf"\$\$|\\\[|\\begin|<|{_ITEM.pattern}")
_LABEL_AFTER = re.compile(
    rf"{_S}*+(?:\{{#([\w:.-]+)[^}}\n]{{0,200}}\}}|\(([\w:.-]+)\){_S}*$|\n:eqlabel:`([^`\n]+)`)", re.MULTILINE
)
_WORDS_FOLLOW = re.compile(rf"(?:{_S}|[,.;:)，。-]){{0,5}}\w")
_RAW_TAGS = "pre|code|script|style|svg"


class MarkdownScanner(Scanner):
    MARKDOWN = True
    RULES = rules(
        "\n$\\`<{:[]!*_~&%h",
        newline=r"\n",
        formula=rf"\\\\[(\[]|{OPENER}",
        definition=DEFINER,
        call=r"\\(?!(?:eq)?ref\{)(?:begin\{[\w*-]+\}|[a-zA-Z]+)",
        escape=r"\\[!-/:-@\[-`{-~]",
        role=r"(?:\{math\}|:math:)`[^`\n]+`",
        code=r"(?:\{[\w:-]{1,30}\}|:\w{1,30}:)?`+",
        comment=r"<!--|%%|\{%-? *comment *-?%\}",
        script=r"<script\s+type=[\"']math/tex[^<>]{0,40}>",
        raw=rf"<(?:{_RAW_TAGS})\b|\{{%-? *highlight\b",
        include=r"\{\{< *include +[^\s>]{1,300} *>\}\}",
        tag=r"</?[a-zA-Z][\w-]*+(?:\s(?:\"[^\"<]*+\"|[^<>$\"])*+)?/?>",
        entity=r"&#?\w{1,8};",
        markup="|".join(
            [
                r"\{%[^{%]*+%\}|\{\{<[^{>]*+>\}\}|\{[#.:][^{}$\n]*+\}",  # templates and attributes
                r"!?\[(?=[^\[\]\n]*+\]\()|\]\((?:[^()\n]|\([^()\n]*+\))*+\)|\[\^[\w-]+\]|https?://[^\s<>)\u3000-\uffef]+",
                r"\\(?:eqref|ref)\{[^{}]*+\}",
                r"(?<!\s)\*+|\*++(?!\s)|(?<!\w)_+|(?<!_)_++(?!\w)|~~",  # emphasis
            ]
        ),
    )

    def __init__(self, text: str, context: SharedContext, suffix: str = "", *, jekyll: bool = False) -> None:
        super().__init__(text, context)
        self._indented_code = suffix != ".txt"
        self._runs_chunks = suffix in (".qmd", ".rmd")  # there a fence with braces is code, whatever its language
        self._jekyll = jekyll
        self._quotes = 0  # how deeply the line is quoted
        self._after_break = True
        self._indent = 0  # of the text of the list item that we are in
        self._line_start = 0  # after any margin and list marker

    def begin(self, start: int) -> int:
        self._after_break, self._indent = True, 0
        return self._line(start)

    def on_newline(self, found: re.Match[str]) -> int:
        start, end = found.span()
        self.words(start, end, " ")
        if self.text.startswith("\n", end, self.limit) and not self.blocks:  # half of all lines, so a short cut
            self._quotes = 0
            return self._break(end)
        return self._line(end)

    def on_formula(self, found: re.Match[str]) -> int:
        extent = self.extent(found)
        if not extent:
            return found.end()
        if found[0] == "$$" and not extent.problem:
            if label := _LABEL_AFTER.match(self.text, extent.end, self.limit):
                self.formula(replace(extent, labels=(label[label.lastindex or 0],)), self._quotes)
                return label.end()
            preceded, followed = extent.start > self._line_start, _WORDS_FOLLOW.match(self.text, extent.end, self.limit)
            inline = (preceded or followed) if self._jekyll else (preceded and followed)
            if inline and "\n" not in self.text[extent.start : extent.end]:
                extent = replace(extent, display=False)
        return self.formula(extent, self._quotes)

    def on_call(self, found: re.Match[str]) -> int:
        if end := self.call(found[0], *found.span()):
            return end
        self.words(*found.span())
        return found.end()

    def on_script(self, found: re.Match[str]) -> int:
        closer = self.find("</script>", found.end())
        if not closer:
            self.warn(found.start(), "this <script> is never closed")
            return found.end()
        return self.formula(Extent(found.start(), closer.end(), found.end(), closer.start(), "display" in found[0]))

    def on_role(self, found: re.Match[str]) -> int:
        return self.formula(Extent(*found.span(), found.start() + found[0].index("`") + 1, found.end() - 1, False))

    def on_code(self, found: re.Match[str]) -> int:
        ticks = found[0].count("`")
        closer = self.find(rf"(?<!`)`{{{ticks}}}(?!`)|\n{_S}*\n", found.end()) if ticks < 4 else None
        return closer.end() if closer and "`" in closer[0] else found.end()

    def on_comment(self, found: re.Match[str]) -> int:
        ending = {"<!--": "-->", "%%": "%%"}.get(found[0], r"\{%-? *endcomment *-?%\}")
        if closer := self.find(ending, found.end()):
            return self.comment(found.start(), closer.end(), (found.end(), closer.start()))
        if found[0] != "%%":
            self.warn(found.start(), "this comment is never closed")
        return found.end()

    def on_raw(self, found: re.Match[str]) -> int:
        closer = self.find(f"</{found[0][1:]}>" if found[0][0] == "<" else r"endhighlight *-?%\}", found.end())
        return (closer or found).end()

    def on_include(self, found: re.Match[str]) -> int:
        self.include(found.start(), found[0][3:-3].split()[1], "")
        return found.end()

    def on_tag(self, found: re.Match[str]) -> int:
        name = re.split(r"[\s/>]", found[0].lstrip("</"), maxsplit=1)[0].lower()
        if name in ("li", "tr") and found[0][1] != "/":
            self.add(Boundary(*found.span(), "item"))
        elif re.fullmatch(r"p|div|[ou]l|table|h[1-6]|summary|details|blockquote", name):
            self.paragraph()
        elif name in ("br", "td", "th"):
            self.words(*found.span(), " ")
        return found.end()

    def on_entity(self, found: re.Match[str]) -> int:
        self.words(*found.span(), html.unescape(found[0]))
        return found.end()

    def _line(self, start: int) -> int:
        """Deal with whatever the start of a line means, and return where its words begin."""
        margin = _MARGIN.match(self.text, start, self.limit)
        assert margin  # the pattern matches the empty text
        position, end = margin.end(), self.line_end(start)
        line = self.text[position:end].rstrip()
        self._quotes = margin[1].count(">")
        if not self._quotes and self.blocks and self.blocks[-1][0] == ">":
            self.close(start, start)
        if not line or (_NO_WORDS.fullmatch(line) and not _FENCE.match(line)):
            return self._break(end)

        after_break, self._after_break = self._after_break, False
        indent = len(margin[2].expandtabs(4))
        if after_break:
            self._indent = min(self._indent, indent)
            code = self._indented_code and indent >= self._indent + 4 and not self.blocks
            if code and not _NOT_CODE.match(line) and not _FENCE.match(line):
                return self._break(end)
        if item := _ITEM.match(line):
            self.add(Boundary(position, position + item.end(), "item"))
            self._indent = indent + item.end()
            position, line = position + item.end(), line[item.end() :]
        self._line_start = position

        if fence := _FENCE.match(line):
            return self._fence(position, end, fence[1], fence[2])
        if line.startswith("%") and not line.startswith("%%"):
            self._after_break = after_break
            return self.comment(position, end, (position + 1, end))
        if self._quotes and (callout := _CALLOUT.match(line)):
            self.open(position, position + callout.end(), ">", block_name(callout[1], line[callout.end() :]))
            return position + callout.end()
        if math := _RST_MATH.match(line):
            return self._rst_math(position, position + math.end(), indent)
        if opener := _INDENTS_WHAT_FOLLOWS.match(line):
            self._indent = indent + 4
            return position + opener.end()
        return position if item else self._heading(position, line, after_break)

    def _break(self, position: int) -> int:
        self.paragraph()
        self._after_break = True
        return position

    def _heading(self, start: int, line: str, after_break: bool) -> int:
        end = start + len(line)
        if hashes := _ATX.match(line):
            title, level = (start + hashes.end(), start + max(len(line.rstrip("#")), hashes.end())), len(hashes[1])
            self.paragraph()
            if self.pieces and isinstance(last := self.pieces[-1], Boundary) and last.kind == "open":
                self.title(*title)  # Quarto's way to name a block
                return self._break(end)
        elif after_break and "$$" not in line and (rule := _UNDERLINE.match(self.text, self.line_end(end), self.limit)):
            title, level = (start, end), 1 if rule[1][0] == "=" else 2
        elif after_break and (numbered := _NUMBERED_TITLE.fullmatch(line)):
            title, level = (start, end), numbered[1].count(".") + 1
        else:
            return start
        self._indent = 0
        return self._break(self.heading(start, end, title, level))

    def _fence(self, start: int, end: int, marker: str, info: str) -> int:
        if not info.strip():
            opener = self.blocks[-1][0] if self.blocks else " "
            if opener[0] == marker[0] and (marker[0] == ":" or len(marker) >= len(opener)):
                self.close(start, end)
                return self._break(end)
            if marker[0] == ":":
                return self._break(end)
        named = _FENCE_NAME.match(info)
        options = _OPTIONS.match(self.text, end, self.limit)
        assert named and options  # both patterns match the empty text
        written, title = named[2] or named[3], info[named.end() :]
        name = block_name(written, title)
        is_named = _DIRECTIVE.match(info) and not self._runs_chunks and name not in _LANGUAGES
        directive = named[1] and (is_named or name in KINDS or options[0] or re.match(r"\{(prf:|=(la)?tex)", info))
        if name != "math" and name not in _CODE and (marker[0] == ":" or directive or written.startswith("ad-")):
            self.open(start, start + len(marker) + named.end(), marker, name)
            if name not in ("figure", "image"):
                self.title(end - len(title), end)
            return self._break(options.end())

        closer = self.find(rf"\n(?:{_S}|>)*+{marker}{marker[0]}*+{_S}*+(?![^\n])", end)
        if not closer:
            self.warn(start, f"this {marker[:10]} is never closed, so the rest is taken for code")
            return self.limit
        if name == "math":
            first = end - len(title.lstrip()) if title.strip() else min(options.end(), closer.start())
            self._equations(start, first, closer.span(), tuple(_OPTION_LABEL.findall(options[0])))
            return closer.end()
        return self._break(closer.end())

    def _rst_math(self, start: int, first: int, indent: int) -> int:
        """reStructuredText's display, in an `eval-rst` directive, runs as far as its lines are indented."""
        options = _OPTIONS.match(self.text, first, self.limit)
        after = re.compile(rf"\n{_S}{{0,{indent}}}\S").search(self.text, first, self.limit)
        end = after.start() if after else self.limit
        first = min(options.end(), end) if options else first
        self._equations(start, first, (end, end), tuple(_OPTION_LABEL.findall(self.text, start, first)))
        return self._break(end)

    def _equations(self, start: int, first: int, closer: tuple[int, int], labels: tuple[str, ...]) -> None:
        """In a math fence, a blank line parts two equations."""
        body = self.text[first : closer[0]]
        parts = list(re.finditer(r"(?s)\S.*" if "\\begin" in body else rf"\S(?:.|\n(?!{_S}*\n))*+", body))
        for part in parts:
            tex_start, tex_end = first + part.start(), first + part.end()
            outer = (start if part is parts[0] else tex_start, closer[1] if part is parts[-1] else tex_end)
            self.formula(Extent(*outer, tex_start, tex_end, True, labels), self._quotes)
