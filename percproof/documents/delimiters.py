"""Where a formula ends, given where one seems to start. Every search stops at the next opener of its own kind or at
the end of the paragraph, so a stray delimiter neither swallows the file nor makes reading it quadratic."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from percproof.regexes import lazily

_DISPLAYS = "equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|dmath|IEEEeqnarray"
# MathJax also typesets these when they stand alone.
_INNER = "aligned|gathered|split|cases|array|[pbBvV]?matrix"
ENVIRONMENT = rf"\\begin\s*\{{(?:{_DISPLAYS}|{_INNER}|math)\*?\}}"
OPENER = rf"\$\$?|\\[(\[]|{ENVIRONMENT}"

_MAX_DEPTH = 8  # to which nested environments and braces are followed
_BREAK = r"\n(?:[^\S\n]|>)*+(?:\n|\Z|```|:::)"
_TEXT_BOX = r"\\(?:text[a-z]*|[mhf]box)\s*\{[^{}]*+\}"
_MARKDOWN_INLINE = lazily(rf"(?:{_TEXT_BOX}|\\[^\n]|(?!{_BREAK})[^$])*+\$")
_LATEX_INLINE = lazily(rf"(?:{_TEXT_BOX}|\\[^\n]|%[^\n]*|(?!{_BREAK})[^$])*+\$")
_GITHUB_INLINE = lazily(r"\$`([^`\n]+)`\$")
_BRACED = lazily(r"\{[^{}]*\}|%[^\n]*")
_WORD = lazily(r"(?<![^\s(])[A-Za-z]{2,}[\s,.:;]|[\u3400-\u9fff]")
# No display holds a heading, a fence, an inline formula or a whole line of words outside its braces.
_MARKS_OF_PROSE = lazily(
    r"\n#+ |```|\n[^\n$]*+(?<!\\)\$|\n[^\S\n]*+(?:(?:[A-Za-z']++[,.:]?[^\S\n]*+){5,}+|[\u3000-\uffef]{4,}+)\n"
)
# Words, as against products such as "dx dy": two with a longer one among them, a last "Then", or Chinese.
_PHRASE = lazily(
    r"(?<!\S)(?:[A-Za-z]{2}\s++[a-z]{3}|[A-Za-z]{3,}+[,.:]?\s++[a-z]{2}|[A-Z][a-z]{2,}+[,.:]?\s*+\Z)|[\u3400-\u9fff]"
)
_STARTS_LIKE_A_FORMULA = lazily(r"[0-9.]++ ?[\\^_+=](?! ?\$)|[a-zA-Z]\b|(?![ .]?[0-9])[^\n$]{0,40}[\\=^_<>+]")
_MATHEMATICAL = lazily(r"[\\=^_<>+≤≥]")
_ENCLOSED = lazily(
    r"(?s)\$\$(?P<double>[^$].*?)\$\$|\$(?P<single>(?:\\.|[^$\\])++)\$|\\\[(?P<square>.*?)\\\]|\\\((?P<round>.*?)\\\)"
    r"|\\begin\{math\}(?P<math>.*?)\\end\{math\}"
    rf"|(?P<environment>(?={ENVIRONMENT})\\begin\s*(?P<name>\{{[^{{}}]*\}}).*\\end\s*(?P=name))|\\."
)


class Extent(Struct, frozen=True):
    start: int
    end: int
    tex_start: int
    tex_end: int
    display: bool
    labels: tuple[str, ...] = ()
    problem: str = ""
    by_macro: bool = False  # its delimiters are in what a macro prints


class UnclosedError(Exception):
    """An opening delimiter without a partner."""


def find_extent(text: str, start: int, opener: str, limit: int, *, markdown: bool) -> Extent | None:
    """The formula that `opener` starts, or None where it is only a price or an escaped bracket."""
    if opener == "$":
        return _between_dollars(text, start, limit, markdown)
    inner = start + len(opener)
    if opener.endswith("}"):
        name = opener[opener.index("{") + 1 : -1]
        closer = find_closer(text, inner, limit, rf"\\end\s*\{{{re.escape(name)}\}}", re.escape(opener), markdown)
        if name in ("math", "displaymath"):
            return Extent(start, closer.end(), inner, closer.start(), name != "math")
        return Extent(start, closer.end(), start, closer.end(), True)

    bracket = markdown and opener != "$$"
    try:
        closer = find_closer(text, inner, limit, *_as_patterns(opener), markdown)
    except UnclosedError:
        if bracket and not _MATHEMATICAL.search(text[inner : min(inner + 80, limit)].partition("\n")[0]):
            return None
        raise
    tex = text[inner : closer.start()]
    if (
        bracket
        and not _MATHEMATICAL.search(tex)
        and (_PHRASE.search(tex) or (opener[-1] == "[" and tex == tex.strip()))
    ):
        return None
    return Extent(start, closer.end(), inner, closer.start(), not opener.endswith("("))


@lru_cache(maxsize=64)
def _as_patterns(opener: str) -> tuple[str, str]:
    """Its partner, and itself."""
    return re.escape(opener.replace("(", ")").replace("[", "]")), re.escape(opener)


def find_closer(text: str, position: int, limit: int, closer: str, opener: str, markdown: bool) -> re.Match[str]:
    """The match of the pattern `closer` that answers an `opener` just before `position`."""
    (pattern, nests), depth = _edges(closer, opener, markdown), 1
    for found in pattern.finditer(text, position, limit):
        depth += (found.lastgroup == "opener") - (found.lastgroup == "closer")
        if depth == 0 and not (opener == closer and _runs_into_prose(text, position, found)):
            return found
        if depth == 0 or depth > (_MAX_DEPTH if nests else 1):
            break
    raise UnclosedError


@lru_cache(maxsize=64)
def _edges(closer: str, opener: str, markdown: bool) -> tuple[re.Pattern[str], bool]:
    """What finds them, and whether they may nest."""
    skipped = r"\\." if markdown else r"\\.|%[^\n]*"
    pattern = re.compile(f"(?P<closer>{closer})|(?P<opener>{opener})|{skipped}")
    return pattern, bool(re.search("array|matrix|cases|aligned", opener))


def enclosed_formulas(printed: str) -> Iterator[tuple[int, int, bool]]:
    """Where each formula in what a macro prints starts and ends, and whether it is a display."""
    for found in _ENCLOSED.finditer(printed):
        if found.lastgroup:
            yield *found.span(found.lastgroup), found.lastgroup not in ("single", "round", "math")


def end_of_unclosed(text: str, position: int, limit: int) -> int:
    """How far a display that is never closed is taken to reach."""
    found = re.compile(rf"{_BREAK}|(?<!\\)\$").search(text, position, limit)
    return found.start() if found else limit


def _runs_into_prose(text: str, start: int, closer: re.Match[str]) -> bool:
    """Whether a `$$` is the start of the next formula. A display may hold blank lines, but no paragraph of words."""
    bare = text[start : closer.start()] + "."  # so that its last line is not blank
    if "\n" not in bare and "`" not in bare:
        return False
    for _ in range(_MAX_DEPTH):
        bare = _BRACED.sub("", bare)
    if _MARKS_OF_PROSE.search(bare):
        return True
    blank = re.search(_BREAK, bare)
    later = bare[blank.end() : -1] if blank else ""
    if blank and not later.strip():
        return bool(re.match(r" ?[\w\\]", text[closer.end() : closer.end() + 2]))
    return bool(_PHRASE.search(later))


def _between_dollars(text: str, start: int, limit: int, markdown: bool) -> Extent | None:
    if markdown and (quoted := _GITHUB_INLINE.match(text, start, limit)):
        return Extent(start, quoted.end(), quoted.start(1), quoted.end(1), False)
    before, after = text[start - 1 : start], text[start + 1 : start + 2]
    if markdown and before.isdigit() and (after.isspace() or after in ".,;)"):
        return None
    found = (_MARKDOWN_INLINE if markdown else _LATEX_INLINE).match(text, start + 1, limit)
    price = markdown and bool(re.match(r"[ .]?[0-9]", text[start + 1 : start + 3]))
    if found and not _opens_another(found[0][:-1], text[found.end() : found.end() + 1], price, markdown):
        return Extent(start, found.end(), start + 1, found.end() - 1, False)
    if markdown and not _STARTS_LIKE_A_FORMULA.match(text, start + 1, limit):
        return None
    raise UnclosedError


def _opens_another(tex: str, following: str, price: bool, markdown: bool) -> bool:
    """Whether the dollar sign after `tex` is the start of a price or of the next formula, and not an end."""
    if markdown and "`" in tex:
        return True
    wordy = bool(_WORD.search(_BRACED.sub("", tex)))
    if price and "\\" not in tex and (following.isdigit() or (wordy and not _MATHEMATICAL.search(tex))):
        return True
    leads = following.isascii() and (following.isalnum() or following in ("\\", "(", "|", "-", "$"))
    return leads and wordy and (tex[-1].isspace() or tex[-1] == "(" or not tex[-1].isascii())
