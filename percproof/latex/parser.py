"""The parser's entry point. `syntax.py` describes what it returns."""

import re
import sys
from collections.abc import Sequence
from itertools import accumulate

from msgspec.structs import replace

from percproof.expr.tree import Expr, Span
from percproof.latex.clauses import Draft, drafts
from percproof.latex.cutting import split
from percproof.latex.expressions import expression
from percproof.latex.recovery import nest_by_rows
from percproof.latex.syntax import MAX_DEPTH, MAX_LENGTH, NONE, TOO_DEEP, Clause, ParseError, Token, Unreadable
from percproof.latex.tokens import tokenize

_BRACE = re.compile(r"\\.|[{}]")
_OPENER = re.compile(r"(?:\\[a-z]*color(?:box)?\{[^{}]*\}|\\boxed)?\{(?:\\color\{[^{}]*\}|[\s$])*\Z")
_CLOSER = re.compile(r"[\s$]*\}")
# A level of brackets is up to five nodes of the tree, and a dozen calls of the parser.
_MAX_HEIGHT = 5 * MAX_DEPTH
sys.setrecursionlimit(max(sys.getrecursionlimit(), 50 * MAX_DEPTH))


def parse(tex: str) -> tuple[Clause, ...]:
    """Read all of a formula, or raise `ParseError`."""
    if len(tex) > MAX_LENGTH:
        raise ParseError(f"it is longer than {MAX_LENGTH:,} characters", MAX_LENGTH)
    tokens = tokenize(tex)
    clauses = (_clause(draft, position == 0, tex) for position, draft in enumerate(drafts(nest_by_rows(tokens))))
    if any(token.kind == "decimal" for token in tokens):
        return tuple(replace(clause, has_decimal_comma=True) for clause in clauses)
    return tuple(clauses)


def carried_over(earlier: Clause, later: Clause) -> tuple[Clause, Clause]:
    """The last clause of a formula and the first of the next. A sign that ends the one starts the other."""
    is_open = earlier.signs and earlier.sides[-1].name == f"nothing follows {earlier.signs[-1]}"
    if not is_open or later.words or (later.sides[0].op == "none" and later.signs[:1] != earlier.signs[-1:]):
        return earlier, later
    if later.sides[0].op != "none":
        later = replace(later, sides=(NONE, *later.sides), signs=(earlier.signs[-1], *later.signs))
    return replace(earlier, sides=earlier.sides[:-1], signs=earlier.signs[:-1]), later


def _clause(draft: Draft, opens_formula: bool, tex: str) -> Clause:
    extent = draft.tokens or draft.marks
    span = _with_braces(tex, extent[0].start, extent[-1].end)
    if not draft.tokens:
        return Clause((), (), span, draft.lead, draft.words)
    parts, signs = split(draft.tokens, "sign", "mid")
    sides = []
    for position, part in enumerate(parts):
        if part:
            side = _side(part)
            sides.append(side.with_span(_with_braces(tex, *side.span)) if side.span and side.args else side)
            continue
        sign = signs[max(position - 1, 0)]
        optional = sign.text in (r"\uparrow", r"\downarrow") if position else opens_formula
        cause = f"nothing {'follows' if position else 'comes before'} {sign.text}"
        sides.append(NONE if optional else Expr("unread", (), cause, (sign.start, sign.end)))
    return Clause(tuple(sides), tuple(sign.text for sign in signs), span, draft.lead, draft.words)


def _with_braces(tex: str, start: int, end: int) -> Span:
    """Widen a stretch over the braces at its edges whose partners it holds, as that of `2 {3 + 4}` does."""
    depths = [0, *accumulate((mark == "{") - (mark == "}") for mark in _BRACE.findall(tex, start, end))]
    for _ in range(-min(depths)):
        if opener := _OPENER.search(tex, max(0, start - 80), start):
            start = opener.start()
    for _ in range(depths[-1] - min(depths)):
        if closer := _CLOSER.match(tex, end):
            end = closer.end()
    return start, end


def _side(tokens: Sequence[Token]) -> Expr:
    try:
        tree = expression(tokens)
    except Unreadable as error:
        return Expr("unread", (), str(error), error.span)
    level = [tree]
    for _ in range(_MAX_HEIGHT):
        level = list({id(child): child for parent in level for child in parent.args}.values())
        if not level:
            return tree
    raise ParseError(TOO_DEEP, tokens[0].start)
