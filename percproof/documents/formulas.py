"""The text between two delimiters becomes a formula: no comments, no Markdown escapes, and macros expanded."""

import html
import re
from collections.abc import Iterator

from percproof.documents.delimiters import Extent
from percproof.documents.macros import COMMAND, DEFINER, MAX_CHARACTERS, MacroError, Macros, Token
from percproof.documents.model import Formula

_COMMON = rf"(?P<definer>{DEFINER})|\\(?:[a-zA-Z]+|.)|."
# In Markdown the % of "50%" is meant as a sign, and Markdown's own escapes are undone before TeX sees the formula.
_MARKDOWN = r"(?P<comment>(?<![0-9])(?<![0-9] )%[^\n]*)|(?P<escape>\\[_*])|(?P<entity>&(?:lt|gt|amp|nbsp);)"
_LATEX = r"(?P<comment>%[^\n]*)"
_DOUBLED = r"(?P<doubled>\\\\(?:[a-zA-Z]+|\\\\|\S))"
_LABEL = re.compile(r"\\(?:label|tag\*?)\s*\{([^{}]*)\}")
_WORD = re.compile(r"\\[a-zA-Z]+")
_NEEDS_WORK = re.compile(rf"%|&[a-z]+;|\\[_*]|{DEFINER}")
_COMMAND = re.compile(COMMAND.replace("@", ""))


def build_formula(text: str, extent: Extent, macros: Macros, *, markdown: bool, quotes: int = 0) -> Formula | None:
    """None if there is nothing to read, as in a formula that only defines macros."""
    raw = text[extent.tex_start : extent.tex_end]
    start = extent.tex_start + len(raw) - len(raw.lstrip())
    tex = raw.strip()
    problem = extent.problem
    origins = None
    doubled = text.startswith(("\\\\(", "\\\\["), extent.start)
    plain = not (quotes or doubled or _NEEDS_WORK.search(tex)) and macros.keys().isdisjoint(_COMMAND.findall(tex))
    # A long formula is not worth expanding, unless it is a list of definitions.
    if not problem and not plain and (len(tex) <= MAX_CHARACTERS or re.match(DEFINER, tex)):
        margin = rf"(?P<quote>\n(?:[^\S\n]*>){{0,{quotes}}})"
        rules = [margin, *[_DOUBLED] * doubled, _MARKDOWN if markdown else _LATEX, _COMMON]
        tokens = list(_tokens(raw, extent.tex_start, "|".join(rules), macros))
        try:
            expanded, places = _joined(macros.expand(tokens))
        except MacroError as error:
            problem = str(error)
        else:
            tex, origins = expanded, None if expanded == tex else places
    if len(tex) > MAX_CHARACTERS:
        problem = problem or f"the formula is longer than the limit of {MAX_CHARACTERS:,} characters"
    if not problem and not tex.strip("{}\\ \n"):
        return None
    labels = (*extent.labels, *(label.strip() for label in _LABEL.findall(tex)))
    return Formula(extent.start, extent.end, tex, extent.display, start, origins, labels, problem)


def _tokens(raw: str, offset: int, pattern: str, macros: Macros) -> Iterator[Token]:
    """The tokens of a formula. Its definitions are taken into `macros` on the way."""
    rules = re.compile(pattern, re.DOTALL)
    position = 0
    while found := rules.match(raw, position):
        position, text = found.end(), found[0]
        match found.lastgroup:
            case "comment":
                continue
            case "definer" if end := macros.define(text, raw, position):
                position = end
                continue
            case "quote":
                text = "\n"
            case "escape":
                text = text[1]
            case "doubled":
                text = text.replace("\\\\", "\\")
            case "entity":
                text = html.unescape(text)
        yield Token(text, offset + found.start(), offset + position)


def _joined(tokens: list[Token]) -> tuple[str, tuple[tuple[int, int], ...]]:
    """The text of `tokens`, trimmed, and the origin of each of its characters."""
    parts: list[str] = []
    origins: list[tuple[int, int]] = []
    for text, start, end, depth in tokens:
        if parts and text[0].isascii() and text[0].isalpha() and _WORD.fullmatch(parts[-1]):
            parts.append(" ")
            origins.append(origins[-1])
        parts.append(text)
        if depth == 0 and len(text) == end - start:
            origins += [(place, place + 1) for place in range(start, end)]
        else:
            origins += [(start, end)] * len(text)
    whole = "".join(parts)
    first = len(whole) - len(whole.lstrip())
    return whole.strip(), tuple(origins[first : len(whole.rstrip())])
