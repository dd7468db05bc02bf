"""The text between two delimiters becomes a formula: no comments, no Markdown escapes, and macros expanded."""

import html
import re
from collections.abc import Iterator

from percproof.documents.arguments import MacroError, MacroToken
from percproof.documents.definitions import DEFINER, MAX_CHARACTERS
from percproof.documents.delimiters import Extent, enclosed_formulas
from percproof.documents.macros import TOKEN, Macros, scan_tokens
from percproof.documents.model import Formula

_Origins = tuple[tuple[int, int], ...]

# In Markdown the % of "50%" is meant as a sign, and Markdown's own escapes are undone before TeX sees the formula.
_MARKDOWN = r"(?P<comment>(?<![0-9])(?<![0-9] )%[^\n]*)|(?P<escape>\\[_*])|(?P<entity>&(?:lt|gt|amp|nbsp);)"
_LATEX = r"(?P<comment>%[^\n]*)"
_DOUBLED = r"(?P<doubled>\\\\(?:[a-zA-Z]+|\\\\|\S))"
_LABEL = re.compile(r"\\(?:label|tag\*?)\s*\{([^{}]*)\}")
_WORD = re.compile(r"\\[a-zA-Z]+")
_NEEDS_WORK = re.compile(rf"%|&[a-z]+;|\\[_*]|\\if(?!f\b)|\\require|{DEFINER}")
_COMMAND = re.compile(r"\\(?:(?:begin|end)\{[\w*-]+\}|[a-zA-Z]+|.)")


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
        rules = [margin, *[_DOUBLED] * doubled, _MARKDOWN if markdown else _LATEX, TOKEN]
        tokens = list(_tokens(raw, extent.tex_start, "|".join(rules)))
        try:
            expanded, places = _joined(macros.expand(tokens))
            if extent.by_macro:
                expanded, places = _without_delimiters(expanded, places)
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


def _tokens(raw: str, offset: int, pattern: str) -> Iterator[MacroToken]:
    for kind, start, end in scan_tokens(raw, re.compile(pattern, re.DOTALL)):
        text = raw[start:end]
        match kind:
            case "comment":
                continue
            case "quote":
                text = "\n"
            case "escape":
                text = text[1]
            case "doubled":
                text = text.replace("\\\\", "\\")
            case "entity":
                text = html.unescape(text)
        yield MacroToken(text, offset + start, offset + end)


def _without_delimiters(printed: str, origins: _Origins) -> tuple[str, _Origins]:
    found = list(enclosed_formulas(printed))
    if found[1:]:
        raise MacroError("a macro prints several formulas here")
    first, last, _ = found[0] if found else (0, len(printed), False)
    return printed[first:last], origins[first:last]


def _joined(tokens: list[MacroToken]) -> tuple[str, _Origins]:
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
