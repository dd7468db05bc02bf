"""An approximation "for small x" claims a Taylor expansion, as far as its last term."""

from __future__ import annotations

import re

from percproof.expr.binding import free_names
from percproof.expr.tree import ZERO, Expr, literal, node, num, rel, sym
from percproof.latex.spelling import NotUnderstoodError, letters
from percproof.meaning.workspace import Place, Workspace

_SMALL_BEFORE = re.compile(r"(?:small|tiny)(?: values of| angles?)?\s*$", re.IGNORECASE)
_SMALL_AFTER = re.compile(
    r"\s*(?:(?:is |are )?(?:very |sufficiently )?(?:small|near (?:0|zero)|close to (?:0|zero))|很小|充分小)", re.I
)


def as_expansion(workspace: Workspace, place: Place, approximation: Expr) -> Expr | None:
    small = _small_symbol(workspace, place)
    left, right = approximation.args
    if small is None or any(part.op == "num" and "." in part.name for part in approximation.walk()):
        return None
    if (degree := _degree(right, small.name)) is None or small.name not in free_names(workspace.scope.expanded(left)):
        return None
    remainder = node("order", node("pow", small, num(degree)), small, ZERO, name="o")
    return rel(left, "=", node("add", right, remainder)).with_span(approximation.span)


def _small_symbol(workspace: Workspace, place: Place) -> Expr | None:
    for mention in place.sentence.mentions:
        clause = mention.clause
        is_vanishing = clause.signs == (r"\to",) and clause.sides[1].name == "0"
        is_slight = clause.signs == (r"\ll",) and clause.sides[1].name == "1"
        is_said = not clause.signs and (_SMALL_BEFORE.search(mention.before) or _SMALL_AFTER.match(mention.after))
        if (is_vanishing or is_slight or is_said) and letters(clause.sides[0]):
            try:
                names = free_names(workspace.reader(mention).read(clause.sides[0]))
            except NotUnderstoodError:
                continue
            if len(names) == 1 and "#" not in min(names):
                return sym(names.pop())
    return None


def _degree(tree: Expr, name: str) -> int | None:
    """That of a polynomial in the symbol, or None if it is not one."""
    if name not in free_names(tree):
        return 0
    if tree.op == "sym":
        return 1
    degrees = [found for part in tree.args if (found := _degree(part, name)) is not None]
    power = literal(tree.args[1]) if tree.op == "pow" else None
    if len(degrees) < len(tree.args):
        return None
    if tree.op in ("add", "neg") or (tree.op == "div" and not degrees[1]):
        return max(degrees)
    if power is not None and power.denominator == 1 and power > 0:
        return degrees[0] * int(power)
    return sum(degrees) if tree.op in ("mul", "dot") else None
