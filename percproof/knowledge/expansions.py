"""An approximation "for small x" claims a Taylor expansion, as far as its last term."""

from __future__ import annotations

from percproof.expr.binding import free_names
from percproof.expr.tree import ZERO, Expr, literal, node, num, rel, sym
from percproof.knowledge.roles import RoleClaim
from percproof.latex.spelling import NotUnderstoodError, letters
from percproof.notation.reader import Reader
from percproof.notation.vocabulary import Vocabulary
from percproof.prose.phrases import grammar
from percproof.prose.places import Place
from percproof.symbols.table import SymbolTable


def as_expansion(approximation: Expr, table: SymbolTable, place: Place, vocabulary: Vocabulary) -> RoleClaim | None:
    small = _small_symbol(table, place, vocabulary)
    left, right = approximation.args
    if small is None or any(part.op == "num" and "." in part.name for part in approximation.walk()):
        return None
    if (degree := _degree(right, small.name)) is None or small.name not in table.expanded(left).free:
        return None
    remainder = node("order", node("pow", small, num(degree)), small, ZERO, name="o")
    expansion = rel(left, "=", node("add", right, remainder)).with_span(approximation.span)
    return RoleClaim(expansion, "it must hold as far as its last term", is_certain=not expansion.has("call"))


def _small_symbol(table: SymbolTable, place: Place, vocabulary: Vocabulary) -> Expr | None:
    for mention in place.sentence.mentions:
        clause = mention.clause
        is_vanishing = clause.signs == (r"\to",) and clause.sides[1].name == "0"
        is_slight = clause.signs == (r"\ll",) and clause.sides[1].name == "1"
        is_said = grammar(r"<small>\s*$").search(mention.before) or grammar(r"\s*<is small>").match(mention.after)
        if (is_vanishing or is_slight or (is_said and not clause.signs)) and letters(clause.sides[0]):
            try:
                names = free_names(Reader(mention.formula, clause.sides, vocabulary, table).read(clause.sides[0]))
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
