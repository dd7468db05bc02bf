"""Units of measurement. They are not checked: a number is read without its unit."""

from __future__ import annotations

import re

from msgspec.structs import replace

from percproof.expr.tree import Expr
from percproof.latex.spelling import letters
from percproof.latex.syntax import Clause
from percproof.regexes import lazily

_SI = r"[kMGTmµμnc]?(?:mol|eV|Wh|Hz|Pa|cal|rad|i?B|b(?:ps)?|[msgNJWVAKCFLlΩ])"
_WORDS = (
    r"min|hr?|dB|ft|lbs?|mph|[MG]|[kMGT]?FLOPs?|percent|(?:bit|byte|nat|second|minute|hour|day|year|degree)s?|"
    r"(?:thousand|[mb]illion|trillion|(?:kilo|mega|giga|milli|centi|micro)[a-z]+|met(?:er|re)|gram)s?"
)
_UNIT = rf"(?:(?:{_SI}|{_WORDS})(?![A-Za-z'’])|[万亿秒米克元%]|个百分点|分钟|小时|千[克米瓦]|厘米)"
_SPACE, _UPRIGHT = r"(?:\\[ ,;:!]|[\s~])*+", r"\\(?:text[a-z]*|mathrm|mbox)\s*\{"
_GLUE = r"\^(?:\d|\{-?\d\})|\\cdot|\\[ ,;:!]|[\s/}~]"
_IN_FORMULA = lazily(rf"{_SPACE}{_UPRIGHT}{_SPACE}{_UNIT}(?:{_UPRIGHT}|{_UNIT}|{_GLUE})*+")
_MEASURED = lazily(rf"(?<=\d)(?<![_^]\d){_SPACE}{_UPRIGHT}{_SPACE}{_UNIT}\s*\}}(?=\s*(?:[-+=,.)]|$))")
_MAY_HAVE_UNIT = lazily(rf"\d{_SPACE}{_UPRIGHT}")
_NEXT = lazily(rf"(?:\$+|\\[)\]])?{_SPACE}(?:{_UPRIGHT}{_SPACE})?{_UNIT}")
_ENDING = lazily(r"(?:%|°|\\circ\}?)$")


def without_common_unit(tex: str) -> str:
    """Blank out the unit of 5 m - 3 m = 2 m, if it is all the upright text that there is."""
    if not _MAY_HAVE_UNIT.search(tex) or len({found[0].strip() for found in _MEASURED.finditer(tex)}) != 1:
        return tex
    bare = _MEASURED.sub(lambda found: " " * len(found[0]), tex)
    return tex if re.search(_UPRIGHT, bare) else bare


def without_units(clause: Clause, tex: str) -> Clause:
    """Only where each unit follows the one number of its side. In 2 m × 3 s they stay, and act as symbols."""
    if not _MAY_HAVE_UNIT.search(tex, *clause.span):
        return clause
    sides = tuple(_number_of(side, tex) or side for side in clause.sides)
    is_mixed = any(
        old is new and _IN_FORMULA.search(tex, *old.span or (0, 0))
        for old, new in zip(clause.sides, sides, strict=True)
    )
    return clause if is_mixed else replace(clause, sides=sides)


def _number_of(side: Expr, tex: str) -> Expr | None:
    start = side
    while start.op in ("row", "times") and start.args[0].op in ("row", "times", "num"):
        start = start.args[0]
    if start.op != "num" or not (start.span and side.span) or not (letters(side) or side.has("word")):
        return None
    return start if _IN_FORMULA.fullmatch(tex, start.span[1], side.span[1]) else None


def is_followed_by_unit(text: str, end: int) -> bool:
    return bool(_NEXT.match(text, end))


def ends_in_unit(text: str, end: int) -> bool:
    """A degree or a percent sign, which is read as part of the number."""
    return bool(_ENDING.search(text, max(0, end - 8), end))
