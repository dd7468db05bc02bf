"""What an author tells percproof, in a comment or in the configuration."""

import re
from difflib import get_close_matches
from typing import Any

from percproof.documents.delimiters import OPENER, UnclosedError, find_extent
from percproof.documents.formulas import build_formula
from percproof.documents.macros import Macros
from percproof.documents.model import Directive, Formula, Prose
from percproof.regexes import lazily

KEYWORDS = ("assume", "define", "claim", "given", "ignore", "with", "label")
_NEEDS_FORMULA = {"assume": "assume $x > 0$", "define": "define $f(x) = x^2$"}
_NEEDS_WORDS = {
    "ignore": "a reason, as in `ignore shown as a mistake`",
    "with": "a subject, as in `with svm`",
    "label": "a name, as in `label gradient`",
}
_ADDRESS = lazily(rf"[\s%-]*+([a-z]{{7,11}})(?:\s*[:：]|\s+(?=(?:{'|'.join(KEYWORDS)})\b))", re.IGNORECASE)
_KEYWORD = lazily(r"\s*([A-Za-z]*)\s*[:：]?")
_OPENER = lazily(rf"\\\$|({OPENER})")


class DirectiveError(ValueError):
    """A mistyped directive. `offset` is where in the text the fault lies."""

    def __init__(self, message: str, offset: int = 0) -> None:
        super().__init__(message)
        self.offset = offset


def parse_directive(text: str) -> Directive:
    """Read what follows "percproof:". Places count from the start of `text`."""
    return read_directive(text, 0, len(text), Macros())


def directive_start(text: str, start: int, end: int) -> int | None:
    """Where the directive in the comment `text[start:end]` starts, if the comment is addressed to us."""
    address = _ADDRESS.match(text, start, end)
    if not address or not get_close_matches(address[1].lower(), ["percproof"], cutoff=0.85):
        return None
    if address[1].lower() != "percproof":
        raise DirectiveError(f"`{address[1]}` starts no directive; did you mean `percproof:`?", address.start(1))
    return address.end()


def read_directive(text: str, start: int, end: int, macros: Macros) -> Directive:
    word = _KEYWORD.match(text, start, end)
    assert word  # the pattern matches the empty text
    keyword: Any = word[1].lower()
    place = word.start(1)
    if keyword not in KEYWORDS:
        nearest = get_close_matches(keyword[:20], KEYWORDS, n=1, cutoff=0.5)
        advice = f"did you mean `{nearest[0]}`?" if nearest else f"use one of {', '.join(KEYWORDS)}"
        raise DirectiveError(f"unknown directive `{word[1][:20]}`; {advice}", place)
    pieces = _pieces(text, word.end(), end, macros)
    if keyword in _NEEDS_WORDS and not pieces:
        raise DirectiveError(f"`{keyword}` needs {_NEEDS_WORDS[keyword]}", place)
    if keyword in _NEEDS_FORMULA and not any(isinstance(piece, Formula) for piece in pieces):
        raise DirectiveError(f"`{keyword}` needs a formula, as in `{_NEEDS_FORMULA[keyword]}`", place)
    return Directive(start, end, keyword, pieces)


def _pieces(text: str, start: int, end: int, macros: Macros) -> tuple[Prose | Formula, ...]:
    pieces: list[Prose | Formula | None] = []
    position = start
    while opener := _OPENER.search(text, position, end):
        try:
            extent = find_extent(text, opener.start(), opener[1], end, markdown=True) if opener[1] else None
        except UnclosedError:
            raise DirectiveError(f"this {opener[0]} in a directive is never closed", opener.start()) from None
        position = extent.end if extent else opener.end()
        if extent:
            pieces += [_prose(text, start, extent.start), build_formula(text, extent, macros, markdown=True)]
            start = position
    pieces.append(_prose(text, start, start + len(text[start:end].rstrip())))
    return tuple(filter(None, pieces))


def _prose(text: str, start: int, end: int) -> Prose | None:
    words = re.sub(r"\s+", " ", text[start:end])
    return Prose(start, end, words) if words.strip() else None
