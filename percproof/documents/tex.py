"""LaTeX, beamer included."""

import re

from percproof.documents.blocks import block_name
from percproof.documents.delimiters import ENVIRONMENT, OPENER, Extent, UnclosedError, find_closer
from percproof.documents.macros import DEFINER, argument_at
from percproof.documents.model import Boundary, Directive
from percproof.documents.scanner import Scanner, rules
from percproof.regexes import lazily

INCLUDE = r"\\(?:input|include|subfile)(?![a-zA-Z])\s*(?:\{[^{}\n]*\}|[\w./-]+)"
_OPTIONS = r"(?:\s*+(?:<[^<>\n$]*+>|\[[^\[\]$]*+\]))*+"
_LEVELS = {"part": 1, "chapter": 1, "section": 2, "subsection": 3, "subsubsection": 4, "paragraph": 5}
_CODE = lazily(
    r"[vV]erbatim|lstlisting|minted|comment|alltt|filecontents|tikzpicture|tikzcd|pycode|thebibliography"
    r"|S(?:input|output|code)|Code(?:Input|Output)?$"
)
# These only arrange their content. Every other environment is a block.
_LAYOUT = lazily(
    r"item|enum|list|description|tabular|cent|flush|minipage|column|multicols|quot|subequations|size$|^small|^tiny"
    r"|^large|spacing|overprint|overlayarea|env$|box$|algorithmic",
    re.IGNORECASE,
)
# Commands, and how many of their first arguments are not words.
_SILENT_ARGUMENTS = {
    **dict.fromkeys(["label", "ref", "eqref", "cref", "Cref", "autoref", "pageref", "index", "url", "href"], 1),
    **dict.fromkeys(["cite", "citep", "citet", "bibliography", "bibliographystyle", "includegraphics"], 1),
    **dict.fromkeys(["vspace", "hspace", "color", "textcolor", "colorbox", "scalebox", "parbox", "column"], 1),
    **dict.fromkeys(["texttt", "pagestyle", "thispagestyle", "tikz", "tikzset", "lstinputlisting", "phantom"], 1),
    **dict.fromkeys(["code", "Rcode", "Sexpr"], 1),
    **dict.fromkeys(["setlength", "addtolength", "setcounter", "resizebox", "rule", "multicolumn", "mintinline"], 2),
    **dict.fromkeys(["newenvironment", "renewenvironment", "definecolor", "NewDocumentCommand"], 3),
}
_WORDS = {"ldots": "...", "dots": "...", "quad": " ", "qquad": " ", "newline": " ", "ie": "i.e.", "eg": "e.g."}
_AFTER_COMMAND = lazily(_OPTIONS)
_LAYOUT_ARGUMENT = lazily(rf"{_OPTIONS}(?:\{{(?:[^{{}}$]|\{{[^{{}}$]*+\}})*+\}})?")
_TITLE = lazily(r"(?:<[^<>\n]*+>)?[^\S\n]*+(\[[^\[\]\n]*+\]|\{(?:[^{}\n]|\{[^{}\n]*+\})*+\})")
_CONDITIONAL = lazily(r"%[^\n]*|\\(?:(if(?!f\b|thenelse)[a-zA-Z@]*)|(fi|else)(?![a-zA-Z])|.)")


class TexScanner(Scanner):
    MARKDOWN = False
    RULES = rules(
        "\n\\$%{}~&<",
        paragraph=r"\n[^\S\n]*+(?=\n)|\\par\b",
        comment=r"%[^\n]*",
        formula=OPENER,
        definition=DEFINER,
        include=INCLUDE,
        package=rf"\\(?:usepackage|RequirePackage|documentclass|LoadClass){_OPTIONS}\s*\{{[^{{}}]*\}}",
        theorem=rf"\\newtheorem\*?\s*\{{(?P<environment>[^{{}}]*)\}}{_OPTIONS}\s*\{{(?P<title>[^{{}}]*)\}}",
        begin=r"\\begin\s*\{(?P<begun>[^{}\n]*)\}",
        end=r"\\end\s*\{(?P<ended>[^{}\n]*)\}",
        section=rf"\\(?P<level>frametitle|{'|'.join(_LEVELS)})\b\*?{_OPTIONS}",
        item=r"\\item\b(?:<[^<>\n]*>)?",
        verbatim=r"\\(?:verb\*?|lstinline)(?P<edge>[^a-zA-Z\s{\[]).{0,500}?(?P=edge)",
        chunk=r"(?<![^\n])<<[^\n]*>>=",
        false=r"\\iffalse\b",
        command=r"\\(?P<name>[a-zA-Z@]+)\*?(?:<[-+0-9,.| ]+>)?",
        escape=r"\\[$%&#_{}]",
        space=r"\\\\\*?(?:\[[^\[\]$]*+\])?|\\[ ,;:\n]|[~&]",
        markup=r"\\.|[{}]",
    )

    def on_paragraph(self, found: re.Match[str]) -> int:
        self.paragraph()
        return found.end()

    def on_comment(self, found: re.Match[str]) -> int:
        return self.comment(*found.span(), found.span())

    def on_formula(self, found: re.Match[str]) -> int:
        extent = self.extent(found)
        return self.formula(extent) if extent else found.end()

    def on_include(self, found: re.Match[str]) -> int:
        self.include(found.start(), included_name(found[0]), ".tex")
        return found.end()

    def on_package(self, found: re.Match[str]) -> int:
        """A package or class may be the author's own, with macros in it."""
        suffix = ".sty" if "ackage" in found[0][:16] else ".cls"
        for name in found[0][found[0].rindex("{") + 1 : -1].split(","):
            self.include(found.start(), name.strip() + suffix, suffix, required=False)
        return found.end()

    def on_theorem(self, found: re.Match[str]) -> int:
        self.context.theorems[found["environment"]] = found["title"]
        return found.end()

    def on_begin(self, found: re.Match[str]) -> int:
        environment = found["begun"]
        self.paragraph()
        if environment == "document" and not self.in_title:
            self.pieces[:] = [piece for piece in self.pieces if isinstance(piece, Directive)]
            self.blocks.clear()
            return found.end()
        if _CODE.match(environment):
            closer = self.find(re.escape(rf"\end{{{environment}}}"), found.end())
            if not closer:
                self.warn(found.start(), f"this {found[0]} is never closed, so the rest is taken for code")
            return closer.end() if closer else self.limit
        if _LAYOUT.search(environment):
            return self._skip(_LAYOUT_ARGUMENT, found.end())
        title = self.text[found.end() : found.end() + 40].partition("\n")[0]
        name = block_name(self.context.theorems.get(environment, environment), title)
        self.open(*found.span(), environment, name)
        position = self._skip(_AFTER_COMMAND, found.end()) if name in ("frame", "figure", "table") else found.end()
        if not self.in_title and (written := _TITLE.match(self.text, position, self.limit)):
            self.title(written.start(1) + 1, written.end() - 1)
            return written.end()
        return position

    def on_end(self, found: re.Match[str]) -> int:
        if found["ended"] == "document":
            self.limit = found.start()
        elif self.blocks and self.blocks[-1][0] == found["ended"]:
            self.close(*found.span())
        self.paragraph()
        return found.end()

    def on_section(self, found: re.Match[str]) -> int:
        title = argument_at(self.text, found.end(), self.limit)
        if not title or self.in_title:
            return found.end()
        if found["level"] == "frametitle":
            self.title(*title[:2])
            return title[2]
        return self.heading(found.start(), title[2], title[:2], _LEVELS[found["level"]])

    def on_item(self, found: re.Match[str]) -> int:
        self.add(Boundary(*found.span(), "item"))
        return found.end()

    on_verbatim = Scanner.on_markup

    def on_chunk(self, found: re.Match[str]) -> int:
        return (self.find(r"\n@", found.end()) or found).end()

    def on_false(self, found: re.Match[str]) -> int:
        depth = 1
        for part in _CONDITIONAL.finditer(self.text, found.end(), self.limit):
            depth += bool(part[1]) - (part[2] == "fi")
            if depth == 0 or (depth == 1 and part[2] == "else"):
                return part.end()
        self.warn(found.start(), r"this \iffalse has no \fi, so the rest is taken for a comment")
        return self.limit

    def on_command(self, found: re.Match[str]) -> int:
        name, position = found["name"], found.end()
        macro = self.context.macros.get("\\" + name)
        if macro and (environment := re.match(rf"\s*({ENVIRONMENT})", macro.body)):
            return self._abbreviated_display(found, environment[1], macro.parameters)
        if name == "ensuremath" and (argument := argument_at(self.text, position, self.limit)):
            return self.formula(Extent(found.start(), argument[2], *argument[:2], False))
        if name in _WORDS:
            self.words(*found.span(), _WORDS[name])
        elif macro and re.fullmatch(r"[\w .,'-]+(\\xspace)?", macro.body):
            self.words(*found.span(), macro.body.removesuffix(r"\xspace"))
        return self._after_arguments(position, _SILENT_ARGUMENTS.get(name, 0))

    def _abbreviated_display(self, found: re.Match[str], opener: str, parameters: int) -> int:
        r"""A display that a macro starts: `\be ... \ee`, or `\eq{...}`."""
        end = self._after_arguments(found.end(), parameters)
        if not parameters:
            closer = opener.replace("begin", "end", 1)
            names = [name for name, macro in self.context.macros.items() if macro.body.strip() == closer]
            closers = "|".join([re.escape(closer), *(rf"{re.escape(name)}\b" for name in names)])
            try:
                end = find_closer(self.text, end, self.limit, closers, rf"{re.escape(found[0])}\b", False).end()
            except UnclosedError:
                self.warn(found.start(), f"this {found[0]} is never closed")
                return end
        return self.formula(Extent(found.start(), end, found.start(), end, True))

    def _after_arguments(self, position: int, count: int) -> int:
        for _ in range(count):
            if argument := argument_at(self.text, self._skip(_AFTER_COMMAND, position), self.limit):
                position = argument[2]
        return position

    def _skip(self, pattern: re.Pattern[str], position: int) -> int:
        found = pattern.match(self.text, position, self.limit)
        return found.end() if found else position


def included_name(command: str) -> str:
    return re.sub(r"^\\[a-z]+", "", command).strip('{}" \n\t')
