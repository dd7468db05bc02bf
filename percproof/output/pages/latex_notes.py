"""A LaTeX document as blocks of HTML: its words, lists, tables and numbers, without its layout.

One pass with a stack, so that a stray brace costs nothing beyond its environment. The converters that exist give no
positions, or run the document's packages. pylatexenc spells the symbols and accents.
"""

import re
from collections import Counter
from collections.abc import Callable
from functools import lru_cache

from markupsafe import Markup, escape
from msgspec import Struct, field
from pylatexenc.latex2text import LatexNodes2Text

from percproof.documents.definitions import argument_at
from percproof.documents.model import Boundary, Formula
from percproof.output.pages.counters import SECTIONS, Counters, numeral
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
from percproof.output.pages.equations import number_equation
from percproof.output.pages.mathml import typeset

_LENGTH = r"\s*=?\s*-?(?:[\d.]+\s*(?:pt|[cm]m|in|e[mx]|bp|fil+)|[\d.]*\\[a-z]*(?:width|skip|height))"
_TOKEN = re.compile(
    "|".join(
        f"(?P<{name}>{pattern})"
        for name, pattern in {
            "paragraph": r"\n(?:[^\S\n]*+\n)++|\\par\b",
            "nothing": rf"%[^\n]*+(?:\n[^\S\n]*+(?!\n))?|\\[-/!@]"
            rf"|\\(?:[vh]skip|kern|[vh]box to|par[a-z]+|itemsep){_LENGTH}",
            "slot": SLOT.pattern,
            "math": r"\$(?:\\.|[^$\\\n\ufdd0])++\$",
            "verbatim": r"\\(?:verb\*?|lstinline)(?P<edge>[^a-zA-Z\s{\[])(?P<code>.{0,500}?)(?P=edge)",
            "chunk": r"(?<![^\n])<<[^\n]*>>=(?P<program>(?s:.*?))(?:\n@|\Z)",
            "edge_of": r"\\(?P<side>begin|end)\s*\{(?P<environment>[^{}\n]*)\}",
            "row": r"\\(?:\\\*?|newline\b|tabularnewline\b)(?:\[[^\[\]\n]*+\])?",
            "symbol": r"\\(?:['`^\"~=.]|[cuvHkrbd](?![a-zA-Z]))\s*(?:\{\\?\w\}|\\?\w)|\\[$%&#_{}]|---?|``|''|~",
            "command": r"\\(?P<name>[a-zA-Z@]+)(?P<star>\*?)(?:<[-+0-9,.| ]+>|(?<=rule)\([lr]+\))?",
            "space": r"\\(?s:.)",
            "brace": r"[{}]",
            "cell": "&",
        }.items()
    )
)
_OPTION = re.compile(r"[^\S\n]*+(?:<[^<>\n]*+>)?\[((?:[^\[\]{}]|\{[^{}]*+\})*+)\]")
_GROUP = re.compile(r"[^\S\n]*+(?:%[^\n]*+)?\n?[^\S\n]*+\{")
_LINE_GROUP = re.compile(r"(?:<[^<>\n]*+>)?[^\S\n]*+\{")
_GROUP_AT_ONCE = re.compile(r"\{")
_ADDRESS = re.compile(r"\s*\{([^{}\ufdd0]*)\}")
_NAMES = {"LaTeX": "LaTeX", "TeX": "TeX", "ie": "i.e.", "eg": "e.g.", "today": " ", "maketitle": " ", "qed": "∎"}
_NAMES |= {"S": "§", "P": "¶", "pounds": "£", "textbackslash": "\\", "textless": "<", "textgreater": ">"}
_COMMENT = re.compile(r"(?<!\\)%[^\n]*")


def _table(**names: str) -> dict[str, str]:
    return {name: value for value, listed in names.items() for name in listed.split()}


_STYLES = _table(
    b="textbf alert structure",
    i="emph textit textsl",
    code="texttt code Rcode lstinline path",
    u="underline uline",
    s="sout",
    sup="textsuperscript",
    sub="textsubscript",
)
_SWITCHES = _table(b="bf bfseries", i="it itshape em sl slshape", code="tt ttfamily")
# Commands and environments, by how many of their first arguments are not words.
_SILENT = _table(
    _1="""vspace hspace color textcolor colorbox scalebox parbox column pagestyle thispagestyle tikz tikzset phantom
        vphantom hphantom index bibliography bibliographystyle cline cmidrule rowcolor cellcolor raisebox rotatebox
        usepackage documentclass usetheme nocite pagenumbering setlist lstset hypersetup captionsetup stepcounter
        graphicspath linespread title author date institute subtitle minipage multicols spacing tabular array longtable
        subfigure subtable thebibliography adjustbox varwidth mintinline minted""",
    _2="""setlength addtolength addtocounter resizebox rule multirow fontsize fcolorbox numberwithin counterwithin
        newtheorem setbeamertemplate setbeamercolor tabular* tabularx tabulary wrapfigure wraptable overlayarea list""",
    _3="definecolor addcontentsline",
)
_REFERENCES = {"eqref": "(%s)", "ref": "%s", "pageref": "%s", "cref": "", "Cref": "", "autoref": "", "vref": "%s"}
_VERBATIM = re.compile(r"[vV]erbatim|lstlisting|minted|alltt|pycode|S(?:input|output|code)|Code(?:Input|Output)?$")
_UNSHOWN = re.compile(r"comment|filecontents|(tikz|picture|pspicture|circuitikz)")
_LIST = re.compile(r"item|enum|description|^list$|thebibliography|^questions$|^parts$|algorithmic")
_TABLE = re.compile(r"tabular|longtable|^tabu$")
_UNNUMBERED = {"proof", "solution", "answer", "abstract", "block", "alertblock", "hint", "note"}
_ENUMERATIONS = ("\\arabic*.", "(\\alph*)", "\\roman*.", "\\Alph*.")
_NUMERALS = {"arabic": "1", "alph": "a", "Alph": "A", "roman": "i", "Roman": "I"}
_NUMERAL = re.compile(rf"\\({'|'.join(_NUMERALS)})(?:\*|\{{\w+\}})")
_SHORT_LABEL = re.compile(r"(?<![\w\\=])[1aAiI](?![\w=])")
_SYMBOLS = LatexNodes2Text()


class _Group(Struct):
    """An open pair of braces, or an environment."""

    closer: str
    tags: list[str] = field(default_factory=list)
    finish: Callable[[], object] | None = None


class _List(Struct):
    pattern: str
    count: int = 0


def write_latex(draft: Draft) -> None:
    _Writer(draft).write()


class _Writer:
    def __init__(self, draft: Draft) -> None:
        document = draft.document
        self.draft = draft
        self.source = Rewritten(document.text, 0, len(document.text), draft.rewrites())
        self.text = self.source.text
        self.names = {p.start: p.name for p in document.pieces if isinstance(p, Boundary) and p.kind == "open"}
        self.counters = Counters(_COMMENT.sub("", self.text))
        self.at, self.limit = 0, len(self.text)
        self.groups = [_Group("")]
        self.open_groups = Counter[str]()
        self.styles = Counter[str]()
        self.lists: list[_List] = []
        self.floats: list[str] = []
        self.parent_equation = ""
        self.named = Target(0)  # what a \label would name here
        self.parts: list[str] = []
        self.start: int | None = None  # of the block that is being written, once it shows anything
        self.level, self.marker = 0, ""
        self.tables = self.last_cell = 0
        self.in_option = False

    def write(self) -> None:
        body = next((t for t in _TOKEN.finditer(self.text) if t["environment"] == "document"), None)
        if title := re.search(r"^[^%\n]*?\\title(?:\[[^\[\]]*\])?\s*(?=\{)", self.text, re.MULTILINE):
            self.at, self.level = title.end(), 1
            self._write_span(self._argument_span())
            self._flush()
        self.at = body.end() if body else 0
        self._read()
        self._close_to(1)
        self._flush()

    def _read(self) -> None:
        while self.at < self.limit:
            token = _TOKEN.search(self.text, self.at, self.limit)
            words = self.text[self.at : token.start() if token else self.limit]
            self.at += len(words) - len(words.lstrip())
            self._add(escape(words), shows=bool(words.strip()))
            self.at = token.end() if token else self.limit
            if token:
                getattr(self, f"_on_{token.lastgroup}")(token)

    def _write_span(self, span: tuple[int, int]) -> None:
        """An argument, out of its turn."""
        if not self.in_option:
            outer, depth, self.in_option = (self.at, self.limit), len(self.groups), True
            self.at, self.limit = span
            self._read()
            self._close_to(depth)
            (self.at, self.limit), self.in_option = outer, False

    def _add(self, html: str, shows: bool = True) -> None:
        if shows and self.start is None:
            self.start = self.source.origin(self.at)
        self.parts.append(html)

    def _flush(self) -> None:
        if self.tables:
            return
        if self.start is not None:
            html = "".join(self.parts).strip().removesuffix("<br>")
            html = html if self.level else f"<p>{html}</p>"
            self.draft.blocks.append(Block(self.start, html, self.level, len(self.lists), self.marker))
            self.marker = ""
        self.parts = [f"<{tag}>" for tag in +self.styles]
        self.start, self.level = None, 0

    def _alone(self, html: str) -> None:
        self._flush()
        self._add(html)
        self._flush()

    def _open(self, closer: str, finish: Callable[[], object] | None = None) -> None:
        self.groups.append(_Group(closer, finish=finish))
        self.open_groups[closer] += 1

    def _close_to(self, depth: int) -> None:
        closing, self.groups[depth:] = self.groups[depth:], []
        for group in reversed(closing):
            self.open_groups[group.closer] -= 1
            for tag in reversed(group.tags):
                self.styles[tag] -= 1
                self.parts += [] if self.styles[tag] else [f"</{tag}>"]
            if group.finish:
                group.finish()

    def _style(self, tag: str) -> None:
        self.parts += [] if self.styles[tag] else [f"<{tag}>"]
        self.styles[tag] += 1
        self.groups[-1].tags.append(tag)

    def _enter(self, finish: Callable[[], object] | None = None, opener: re.Pattern[str] = _GROUP) -> bool:
        """Go into the argument that follows, if one does."""
        if brace := opener.match(self.text, self.at, self.limit):
            self.at = brace.end()
            self._open("}", finish)
        return bool(brace)

    def _option(self) -> re.Match[str] | None:
        option = _OPTION.match(self.text, self.at, self.limit)
        self.at = option.end() if option else self.at
        return option

    def _argument_span(self) -> tuple[int, int]:
        while self._option():
            pass
        first, last, self.at = argument_at(self.text, self.at, self.limit) or (self.at,) * 3
        return first, last

    def _argument(self) -> str:
        return SLOT.sub("", self.text[slice(*self._argument_span())]).strip()

    def _skip_arguments(self, name: str) -> None:
        for _ in range(int(_SILENT.get(name, "_0")[1])):
            self._argument_span()

    def _name(self, number: str, kind: str) -> None:
        self.named = Target(self.source.origin(self.at), number, kind)

    def _on_nothing(self, token: re.Match[str]) -> None:
        pass

    def _on_space(self, token: re.Match[str]) -> None:
        self.parts.append(" ")

    def _on_paragraph(self, token: re.Match[str]) -> None:
        self.parts.append(" ")
        self._flush()

    def _on_symbol(self, token: re.Match[str]) -> None:
        is_code = self.styles["code"] and token[0][0] != "\\"
        self._add(escape(token[0] if is_code else _spelt(token[0])))

    def _on_slot(self, token: re.Match[str]) -> None:
        self.at = token.start()
        self._add(token[0])
        self.at = token.end()
        if (slot := SLOT.match(token[0])) and isinstance(formula := self.draft.content(slot), Formula):
            number_equation(self.draft, formula, self._next_equation)

    def _next_equation(self) -> str:
        return self.parent_equation + self.counters.step("subequation" if self.parent_equation else "equation")

    def _on_math(self, token: re.Match[str]) -> None:
        """One that a macro prints, or that is in an argument in which no claim is looked for."""
        self._add(self.draft.slot(typeset(token[0][1:-1])))

    def _on_verbatim(self, token: re.Match[str]) -> None:
        self._add(Markup("<code>{}</code>").format(token["code"]))

    def _on_chunk(self, token: re.Match[str]) -> None:
        self._code(token["program"], token.start(), token.end())

    def _code(self, program: str, start: int, end: int) -> None:
        self.at = start
        self._alone(PREFORMATTED.format(program.strip("\n").rstrip()))
        self.at = end

    def _on_brace(self, token: re.Match[str]) -> None:
        if token[0] == "{":
            self._open("}")
        elif self.groups[-1].closer == "}":
            self._close_to(len(self.groups) - 1)

    def _on_cell(self, token: re.Match[str], html: str = "</td>") -> None:
        self.parts += [html, "<td>"] if self.tables else [" "]
        self.last_cell = len(self.parts) - 1

    def _on_row(self, token: re.Match[str]) -> None:
        if _TABLE.search(self.groups[-1].closer) and "newline" not in token[0][:8]:
            self._on_cell(token, "</td></tr><tr>")
        elif self.start is not None:
            self.parts.append("<br>")

    def _on_edge_of(self, token: re.Match[str]) -> None:
        environment = token["environment"]
        if token["side"] == "begin":
            self._begin(environment, token.start())
        elif environment == "document":
            self.at = self.limit
        elif self.open_groups[environment] > 0:
            self._close_to(
                next(at for at in reversed(range(len(self.groups))) if self.groups[at].closer == environment)
            )
            self._flush()

    def _begin(self, environment: str, start: int) -> None:
        self._flush()
        if (unshown := _UNSHOWN.match(environment)) or _VERBATIM.match(environment):
            closer = f"\\end{{{environment}}}"
            end = self.text.find(closer, self.at, self.limit) % (self.limit + 1)
            if not unshown:
                self._option()
                self._skip_arguments(environment)
                self._code(self.text[self.at : end], start, end)
            elif unshown[1]:
                self._alone(IMAGE.format("a drawing"))
            self.at = min(end + len(closer), self.limit)
            return
        outer, name = self.named, self.names.get(self.source.origin(start), "")
        self._open(environment, lambda: setattr(self, "named", outer))
        option = self._option()
        self._skip_arguments(environment)
        if _LIST.search(environment):
            self._begin_list(environment, option[1] if option else "")
        elif _TABLE.search(environment):
            self._add("<table><tr>")
            self.tables += 1
            self.groups[-1].finish = self._end_table
            self.parts.append("<td>")
            self.last_cell = len(self.parts) - 1
        elif environment == "subequations":
            self.parent_equation, self.counters.values["subequation"] = self.counters.step("equation"), 0
            self._name(self.parent_equation, "Equation")
            self.groups[-1].finish = lambda: setattr(self, "parent_equation", "")
        elif kind := re.fullmatch(r"(?:wrap|sideways)?(figure|table|algorithm)\*?", environment):
            self.floats.append(kind[1])
            self.groups[-1].finish = self.floats.pop
        elif name == "frame":
            self._alone("<hr>")
            self._heading(4, _LINE_GROUP)
        elif environment in self.counters.theorems or (name and environment not in _SILENT):
            self._begin_theorem(environment, name, option)

    def _end_table(self) -> None:
        self.parts.append("</td></tr></table>")
        self.tables -= 1

    def _begin_list(self, environment: str, option: str) -> None:
        pattern = "•"
        if "enum" in environment or environment in ("questions", "parts"):
            depth = sum(bool(_NUMERAL.search(outer.pattern)) for outer in self.lists[-9:])
            label = re.search(r"label\s*=\s*((?:[^,{}]|\{[^{}]*\})*)", option)
            names = {one: name for name, one in _NUMERALS.items()}
            short = _SHORT_LABEL.sub(lambda one: f"\\{names[one[0]]}*", option.partition(",")[0], count=1)
            is_short = "=" not in short and _NUMERAL.search(short)
            pattern = label[1] if label else short if is_short else _ENUMERATIONS[depth % 4]
        elif environment == "thebibliography":
            pattern = "[\\arabic*]"
        elif environment in ("description", "algorithmic"):
            pattern = ""
        first = re.search(r"start\s*=\s*([0-9]{1,6})", option)
        count = int(first[1]) - 1 if first else self.counters.values["last list"] if "resume" in option else 0
        self.lists.append(_List(pattern, count))
        self.groups[-1].finish = self._end_list

    def _end_list(self) -> None:
        self._flush()
        self.counters.values["last list"], self.marker = self.lists.pop().count, ""

    def _item(self) -> None:
        self._flush()
        if option := self._option():
            self.marker = ""
            self._titled(option.span(1), "<b>", "</b> ")
        elif self.lists:
            current = self.lists[-1]
            current.count += 1
            label = _NUMERAL.sub(lambda style: numeral(current.count, _NUMERALS[style[1]]), current.pattern)
            label = _spelt(SLOT.sub("", label))
            self.marker = escape(label)
            self._name(label.strip("[].") if label != "•" else self.named.number, "Item")

    def _titled(self, span: tuple[int, int], before: str, after: str) -> None:
        self._add(before)
        self._write_span(span)
        self.parts.append(after)

    def _begin_theorem(self, environment: str, name: str, option: re.Match[str] | None) -> None:
        is_box = name in _UNNUMBERED or environment.endswith(("*", "block"))
        title, counter = self.counters.theorems.get(environment, (name.capitalize(), "" if is_box else name))
        title = _spelt(SLOT.sub("", title))
        if environment.endswith("block") and self._enter(self._flush, _LINE_GROUP):
            self._style("b")
            return
        if counter:
            self._name(self.counters.step(counter), title)
            title += f" {self.named.number}"
        self._add(TITLE.format(title) + " ")
        if option and option[1] != title:
            self._titled(option.span(1), "(", ") ")
        elif self._enter(lambda: self.parts.append(" "), _GROUP_AT_ONCE):
            self._style("b")

    def _heading(self, level: int, opener: re.Pattern[str] = _GROUP, number: str = "") -> None:
        self._flush()
        if self._enter(self._flush, opener) and not self.tables:
            self.level = level
            self._add(f"{number}\u2002" if number else "", shows=bool(number))

    def _on_command(self, token: re.Match[str]) -> None:
        name = token["name"]
        if name in _STYLES:
            if self._enter():
                self._style(_STYLES[name])
        elif name in _SWITCHES:
            self._style(_SWITCHES[name])
        elif name in SECTIONS:
            self._option()
            number = "" if token["star"] or name.endswith("paragraph") else self.counters.step(name)
            self._name(number or self.named.number, name.removeprefix("sub").removeprefix("sub").capitalize())
            self._heading(max(SECTIONS.index(name), 1), number=number)
        elif name in _REFERENCES or "cite" in name.removeprefix("nocite"):
            self._refer(name)
        elif name in _SILENT:
            self._skip_arguments(name)
            self.parts.append(" " * name.endswith("space"))
        else:
            self._other_command(name, token)

    def _refer(self, name: str) -> None:
        is_citation, note = name not in _REFERENCES, self._option()
        references = (Reference(label.strip(), _REFERENCES.get(name, "%s")) for label in self._argument().split(","))
        self._add("[" * is_citation + ", ".join(map(self.draft.slot, references)))
        if note and note[1]:
            self._titled(note.span(1), ", ", "")
        self.parts.append("]" * is_citation)

    def _other_command(self, name: str, token: re.Match[str]) -> None:
        match name:
            case "item" | "question" | "State" | "STATE":
                self._item()
            case "bibitem":
                self._option()
                self._item()
                self.draft.targets[self._argument()] = self.named
            case "label":
                self.draft.targets[self._argument()] = self.named
            case "frametitle" | "framesubtitle":
                self._heading(4)
            case "caption" | "captionof":
                kind = self._argument() if name == "captionof" else self.floats[-1] if self.floats else "figure"
                self._flush()
                self._option()
                self._name(self.counters.step(kind), kind.capitalize())
                self._add(TITLE.format(f"{self.named.kind} {self.named.number}") + " ")
                self._enter(self._flush)
            case "footnote" | "footnotetext" | "marginpar" | "thanks":
                self._option()
                if self._enter(lambda: self.parts.append("]</small>")):
                    self._add(" <small>[Note: ")
            case "url" | "href":
                address = re.sub(r"\\(?=\W|_)", "", self._address())
                if name == "url":
                    self._add(link_to(address) + address + Markup("</a>"))
                elif self._enter(lambda: self.parts.append("</a>")):
                    self._add(link_to(address))
            case "hyperref" if option := self._option():
                if self._enter(lambda: self.parts.append("</a>")):
                    self._add(link_to(f"#{option[1]}"))
            case "includegraphics":
                self._add(IMAGE.format(self._argument()))
            case "input" | "include" | "subfile" | "lstinputlisting" if _GROUP.match(self.text, self.at):
                self._add(Markup('<span class="markup">[File: {}]</span>').format(self._argument()))
            case "ensuremath":
                self._add(self.draft.slot(typeset(self._argument())))
            case "multicolumn":
                columns, _ = self._argument(), self._argument()
                if self.tables and columns.isdecimal():
                    self.parts[self.last_cell] = f'<td colspan="{columns}">'
            case "setcounter":
                counter, value = self._argument(), self._argument()
                if re.fullmatch(r"-?[0-9]{1,6}", value):
                    self.counters.values[counter] = int(value)
                    if counter.startswith("enum") and self.lists:
                        self.lists[-1].count = int(value)
            case "appendix":
                self.counters.values[self.counters.top], self.counters.styles[self.counters.top] = 0, "A"
            case "quad" | "qquad" | "hfill" | "and":
                self.parts.append("\u2003")
            case "makebox" | "framebox" | "toprule" | "midrule" | "bottomrule" | "pagebreak" | "linebreak":
                while self._option():
                    pass
            case _:
                self._unknown(name)

    def _address(self) -> str:
        """In an address, % starts no comment."""
        found = _ADDRESS.match(self.text, self.at, self.limit)
        self.at = found.end() if found else self.at
        return found[1].strip() if found else ""

    def _unknown(self, name: str) -> None:
        """A symbol is spelt. Of any other command the arguments are shown, kept apart."""
        if symbol := _NAMES.get(name) or _spelt(f"\\{name}").strip():
            self._add(escape(symbol))
        else:
            self._further_argument(first=True)

    def _further_argument(self, first: bool = False) -> None:
        if self._enter(self._further_argument, _GROUP_AT_ONCE) and not first:
            self.parts.append(" ")


@lru_cache(maxsize=1024)
def _spelt(latex: str) -> str:
    try:
        return _SYMBOLS.latex_to_text(latex[:200])
    except Exception:  # a command without the arguments that it needs raises errors of many classes
        return ""
