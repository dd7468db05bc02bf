r"""Finds the units of measurement in a formula and just after it, and makes a `quantity` node of each number's.

A quantity's `name` lists its units with their powers, as in "km 1 h -1". Only the names listed here get that far.
"""

from __future__ import annotations

import re

from msgspec.structs import replace

from percproof.expr.tree import Expr
from percproof.latex.parser import parse
from percproof.latex.spelling import letters
from percproof.latex.syntax import MAX_LENGTH, Clause
from percproof.regexes import lazily

_SYMBOLS = r"[kMGTmµμnc]?(?:mol|eV|Wh|Hz|Pa|cal|rad|[msgNJWVAKCFLlΩ])|[kKMGT]?(?:i?B|bit|bps|FLOP[sS]?)|[kMG]b|[MG]"
_SHORT = r"min|hrs?|h|sec|dB|dm|hPa|atm|ft|mi|yd|lbs?|mph|°[CF]|feet|foot|inch(?:es)?|percent"
_LONG = (
    r"(?:(?:kilo|mega|giga|milli|centi|micro|nano)?(?:met(?:er|re)|lit(?:er|re)|gram|second|watt|joule|volt|byte|bit"
    r"|newton|ohm)|minute|hour|day|week|year|mile|degree|radian|nat|thousand|[mb]illion|trillion)s?"
)
_CHINESE = {"万": "myriad", "亿": "yi", "千米": "km", "公里": "km", "厘米": "cm", "毫米": "mm", "米": "m", "千克": "kg"}
_CHINESE |= {"克": "g", "秒": "s", "分钟": "min", "小时": "h", "千瓦": "kW", "元": "yuan", "个百分点": "percent"}
_CHINESE |= {"比特": "bit", "字节": "B", "%": "percent"}
_NAME = rf"(?:(?:{_LONG}|{_SHORT}|{_SYMBOLS})(?![A-Za-z'’-])|{'|'.join(_CHINESE)})"
_TERM = rf"(?:(square|cubic) )?({_NAME})(?:\^(-?\d)|([²³]))?"
_UNIT = lazily(rf"{_TERM}(?:(?: ?[/·] ?| per | )?{_TERM}){{0,5}}")
_TERMS = lazily(rf"(/|per)? ?{_TERM}")
_POWERS = {"square": 2, "²": 2, "cubic": 3, "³": 3}

_SPACE, _UPRIGHT = r"(?:\\[ ,;:!]|[\s~])*+", r"\\(?:text(?:rm|normal|up)?|mathrm|mbox)\s*\{|\{\\rm\b"
_PIECE = rf"(?:{_UPRIGHT})(?:[^{{}}]|\{{-?\d\}}){{1,40}}\}}(?:\\Omega)?(?:\^(?:\d|\{{-?\d\}}))?"
_RUN = rf"(?:\\mu{_SPACE}|\^(?:\\circ|\{{\\circ\}}){_SPACE}|°)?{_PIECE}(?:{_SPACE}(?:/|\\cdot)?{_SPACE}{_PIECE}){{0,5}}"
_WRITTEN = lazily(
    rf"(?:(?<=[\d}})])|(?<=\\pi))(?:{_SPACE}(?:{_RUN}|\\[dt]?frac\{{{_RUN}\}}\{{{_RUN}\}})|(?:\\[ ,;]|~)\\Omega(?!\w))"
)
_MAY_HAVE_UNIT = lazily(rf"{_UPRIGHT}|\\Omega")
_MARKUP = [
    (r"^\s*\\[dt]?frac(.*\})\{(?=\\)", r"\1/"),
    (rf"{_UPRIGHT}|[{{}}]", ""),
    (r"(?:\\[ ,;:!]|[\s~])+", " "),
    (r"\\mu ?", "μ"),
    (r" ?\\Omega", "Ω"),
    (r"\^\\circ ?", "°"),
    (r"\\cdot", "·"),
]


def parse_with_units(tex: str) -> tuple[Clause, ...]:
    """As `parse`. Upright letters that are anywhere more than the unit of a number stay symbols."""
    may_have = len(tex) <= MAX_LENGTH and _MAY_HAVE_UNIT.search(tex)
    found = {one.span(): unit for one in _WRITTEN.finditer(tex) if (unit := _unit_in(one[0]))} if may_have else {}
    if not found:
        return parse(tex)
    bare = _WRITTEN.sub(lambda one: " " * len(one[0]) if one.span() in found else one[0], tex)
    units = {start: unit for (start, _), unit in found.items()}
    is_symbol = any(tex[start:end].lstrip(" ~") in bare for start, end in found)
    clauses = [replace(one, sides=tuple(_measured(side, units) for side in one.sides)) for one in parse(bare)]
    return parse(tex) if units or is_symbol else tuple(clauses)


def with_unit_after(clause: Clause, prose: str) -> Clause:
    """With the unit that the prose after it starts with, if it ends in a number."""
    last = clause.sides[-1]
    if not clause.signs or not _is_number(last) or last.has("quantity"):
        return clause
    found = _UNIT.match(re.sub(r"(?:\\[ ,;]|[\s~])+", " ", prose[:60]).lstrip())
    return replace(clause, sides=(*clause.sides[:-1], _quantity(last, _named(found[0])))) if found else clause


def powers(quantity: Expr) -> list[tuple[str, int]]:
    parts = quantity.name.split()
    return list(zip(parts[::2], map(int, parts[1::2]), strict=True))


def _unit_in(tex: str) -> str | None:
    for markup, plain in _MARKUP:
        tex = re.sub(markup, plain, tex.removeprefix(r"\,"))
    return _named(tex) if _UNIT.fullmatch(tex := tex.strip()) else None


def _named(unit: str) -> str:
    """All that follows a slash divides, as in J/kg K."""
    terms, sign = [], 1
    for slash, before, name, power, after in _TERMS.findall(unit):
        sign = -1 if slash else sign
        terms.append(f"{_CHINESE.get(name, name)} {sign * int(power or _POWERS.get(before or after, 1))}")
    return " ".join(terms)


def _measured(side: Expr, units: dict[int, str]) -> Expr:
    """Takes out of `units` those that it places. One alone, at the end, is the whole side's, as in 1/2 m."""
    start, end = side.span or (0, 0)
    if end in units and _is_number(side) and not any(at in units for at in range(start + 1, end)):
        return _quantity(side, units.pop(end))
    return _placed(side, units)


def _placed(tree: Expr, units: dict[int, str]) -> Expr:
    is_factor = tree.op not in ("add", "neg", "pm", "times", "chain", "list")
    if is_factor and tree.span and tree.span[1] in units and _is_number(tree):
        return _quantity(tree, units.pop(tree.span[1]))
    if tree.op == "script":  # nothing in a script has a unit
        return tree.with_args(_placed(tree.args[0], units), *tree.args[1:])
    return tree.map(lambda part: _placed(part, units))


def _is_number(tree: Expr) -> bool:
    return letters(tree) <= {r"\pi"} and tree.op not in ("none", "word", "dots") and not tree.has("unread", "percent")


def _quantity(value: Expr, unit: str) -> Expr:
    return Expr("quantity", (value,), unit, value.span)
