"""LaTeX, beamer included."""

import posixpath
import re

from percproof.documents.blocks import block_name
from percproof.documents.definitions import DEFINER, argument_at
from percproof.documents.delimiters import OPENER, Extent
from percproof.documents.model import Boundary, Directive
from percproof.documents.scanner import Scanner, SharedContext, rules
from percproof.regexes import lazily

INCLUDE = (
    r"\\(?:input|include|subfile|subfileinclude)(?![a-zA-Z])\s*(?:\{[^{}\n]*\}|[\w./-]+)"
    r"|\\(?:sub)?(?:import|inputfrom|includefrom)\*?\s*\{[^{}\n]*\}\s*\{[^{}\n]*\}"
)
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
    "definecolor": 3,
}
_WORDS = {"ldots": "...", "dots": "...", "quad": " ", "qquad": " ", "newline": " ", "ie": "i.e.", "eg": "e.g."}
_AFTER_COMMAND = lazily(_OPTIONS)
_LAYOUT_ARGUMENT = lazily(rf"{_OPTIONS}(?:\{{(?:[^{{}}$]|\{{[^{{}}$]*+\}})*+\}})?")
_TITLE = lazily(r"(?:<[^<>\n]*+>)?[^\S\n]*+(\[[^\[\]\n]*+\]|\{(?:[^{}\n]|\{[^{}\n]*+\})*+\})")
_COMMAND = lazily(r"%[^\n]*|\\newif\s*\\[a-zA-Z@]+|(\\[a-zA-Z@]+)|\\.")
_BRACE_FOLLOWS = lazily(r"\s*\{")
# The braces after these hold code that runs in their place, and are no group.
_RUNS_ARGUMENTS = lazily(r"@?[iI]f|At[A-Z]|mode$|only$|DeclareOption")
_BEFORE_ARGUMENT = lazily(rf"(?:\s|%[^\n]*)*+{_OPTIONS}\s*+")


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
        command=r"\\(?P<name>[a-zA-Z@]+)\*?(?:<[-+0-9,.| ]+>)?",
        escape=r"\\[$%&#_{}]",
        space=r"\\\\\*?(?:\[[^\[\]$]*+\])?|\\[ ,;:\n]|[~&]",
        brace=r"[{}]",
        markup=r"\\.",
    )

    def __init__(self, text: str, context: SharedContext) -> None:
        super().__init__(text, context)
        self._braces: list[bool] = []  # for each that is open, whether it is a group
        self._argument_at = -1  # where braces would be no group
        self._conditions: list[bool] = []  # for each that is open, whether we know its value

    def on_brace(self, found: re.Match[str]) -> int:
        if found[0] == "{":
            self._braces.append(found.start() != self._argument_at)
            if self._braces[-1]:
                self.context.macros.open_group("{")
        elif self._braces and self._braces.pop():
            self.context.macros.close_group("{")
        else:
            self._argument_at = self._skip(_BEFORE_ARGUMENT, found.end())
        return found.end()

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
            self.context.macros.use(name.strip())
            self.include(found.start(), name.strip() + suffix, suffix, required=False)
        return found.end()

    def on_theorem(self, found: re.Match[str]) -> int:
        self.context.theorems[found["environment"]] = found["title"]
        return found.end()

    def on_begin(self, found: re.Match[str]) -> int:
        environment = found["begun"]
        if environment == "document" and not self.in_title:
            self.paragraph()
            self.pieces[:] = [piece for piece in self.pieces if isinstance(piece, Directive)]
            self.blocks.clear()
            return found.end()
        macros, command = self.context.macros, rf"\begin{{{environment}}}"
        if command in macros or not _CODE.match(environment):
            macros.open_group(environment)
        if end := self.call(command, *found.span()):
            macros.close_group(environment)
            return end
        self.paragraph()
        if _CODE.match(environment) and command not in macros:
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
        self.context.macros.close_group(found["ended"])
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

    def on_command(self, found: re.Match[str]) -> int:
        name, position, macros = found["name"], found.end(), self.context.macros
        command = "\\" + name
        if self._is_conditional(command, position) or name in ("else", "fi"):
            return self.unprinted(found.start(), self._conditional(command, found))
        if name in ("begingroup", "bgroup", "endgroup", "egroup"):
            (macros.open_group if name[0] == "b" else macros.close_group)(r"\begingroup")
        macros.is_global |= name == "global"
        if _RUNS_ARGUMENTS.match(name):
            self._argument_at = self._skip(_BEFORE_ARGUMENT, position)
        if end := self.call(command, found.start(), found.end("name") if command in macros else position):
            return end
        if name.endswith(("true", "false")) and not (all(self._conditions[-9:]) and all(self._braces[-9:])):
            macros.may_have_run(command)
        if name == "ensuremath" and (argument := argument_at(self.text, position, self.limit)):
            return self.formula(Extent(found.start(), argument[2], *argument[:2], False))
        macro = macros[command] if macros.is_authors(command) else None
        if name in _WORDS:
            self.words(*found.span(), _WORDS[name])
        elif macro and re.fullmatch(r"[\w .,'-]+(\\xspace)?", macro.body):
            self.words(*found.span(), macro.body.removesuffix(r"\xspace"))
        return self._after_arguments(position, _SILENT_ARGUMENTS.get(name, 0))

    def _is_conditional(self, command: str, end: int) -> bool:
        r"""Whether a `\fi` answers it. One of a package's does, unless it takes its branches as arguments."""
        macros = self.context.macros
        is_foreign = command.startswith(r"\if") and command != r"\iff" and command not in macros
        return macros.is_conditional(command) or (is_foreign and not _BRACE_FOLLOWS.match(self.text, end))

    def _conditional(self, command: str, found: re.Match[str]) -> int:
        """Skip a branch that is known not to be taken. Where the value is not known, both are read."""
        if command == r"\fi":
            del self._conditions[-1:]
            return found.end()
        if command == r"\else":
            skips = self._conditions[-1:] == [True]
        else:
            truth = self.context.macros.truth(command)
            self._conditions.append(truth is not None)
            skips = truth is False
        if not skips:
            return found.end()
        depth = 0
        for part in _COMMAND.finditer(self.text, found.end(), self.limit):
            if not depth and part[1] in (r"\else", r"\fi"):
                return part.end() if part[1] == r"\else" else part.start()
            depth += self._is_conditional(part[1] or "", part.end()) - (part[1] == r"\fi")
        self.warn(found.start(), rf"this {command} has no \fi, so the rest is taken for a comment")
        return self.limit

    def _after_arguments(self, position: int, count: int) -> int:
        for _ in range(count):
            if argument := argument_at(self.text, self._skip(_AFTER_COMMAND, position), self.limit):
                position = argument[2]
        return position

    def _skip(self, pattern: re.Pattern[str], position: int) -> int:
        found = pattern.match(self.text, position, self.limit)
        return found.end() if found else position


def included_name(command: str) -> str:
    r"""`\import` gives the folder apart from the file."""
    parts = re.split(r"\}\s*\{", re.sub(r"^\\[a-z]+\*?", "", command))
    return posixpath.join(*(part.strip('{}" \n\t') for part in parts))
