"""The parser's entry point. `syntax.py` describes what it returns."""

import sys
from collections.abc import Sequence

from percproof.expr.tree import Expr
from percproof.latex.clauses import Draft, drafts
from percproof.latex.cutting import split
from percproof.latex.expressions import expression
from percproof.latex.nesting import nest
from percproof.latex.syntax import MAX_DEPTH, MAX_LENGTH, NONE, TOO_DEEP, Clause, ParseError, Unreadable
from percproof.latex.tokens import Token, tokenize

# A level of brackets is up to five nodes of the tree, and a dozen calls of the parser.
_MAX_HEIGHT = 5 * MAX_DEPTH
sys.setrecursionlimit(max(sys.getrecursionlimit(), 50 * MAX_DEPTH))


def parse(tex: str) -> tuple[Clause, ...]:
    """Read all of a formula, or raise `ParseError`."""
    if len(tex) > MAX_LENGTH:
        raise ParseError(f"it is longer than {MAX_LENGTH:,} characters", MAX_LENGTH)
    return tuple(_clause(draft, position == 0) for position, draft in enumerate(drafts(nest(tokenize(tex)))))


def _clause(draft: Draft, opens_formula: bool) -> Clause:
    extent = draft.tokens or draft.marks
    span = extent[0].start, extent[-1].end
    if not draft.tokens:
        return Clause((), (), span, draft.lead, draft.words)
    parts, signs = split(draft.tokens, "sign", "mid")
    sides = []
    for position, part in enumerate(parts):
        if part:
            sides.append(_side(part))
            continue
        sign = signs[max(position - 1, 0)]
        optional = sign.text in (r"\uparrow", r"\downarrow") if position else opens_formula
        cause = f"nothing {'follows' if position else 'comes before'} {sign.text}"
        sides.append(NONE if optional else Expr("unread", (), cause, (sign.start, sign.end)))
    return Clause(tuple(sides), tuple(sign.text for sign in signs), span, draft.lead, draft.words)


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
