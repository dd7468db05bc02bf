"""Boolean formulas, as arithmetic on 0 and 1."""

from __future__ import annotations

from percproof.expr.tree import ONE, TWO, Expr, node
from percproof.latex.spelling import NotUnderstoodError
from percproof.notation.base import BaseReader

NOT = r"\neg"
_AND, _OR, _XOR = r"\land", r"\lor", r"\oplus"


def is_boolean(reader: BaseReader) -> bool:
    """A wedge by itself may be a minimum or an exterior product, and a circled plus a direct sum."""
    signs = {part.name for part in reader.habits.find("times", "letter")} & {_AND, _OR, _XOR, NOT}
    return NOT in signs or (bool(signs) and "logic" in reader.vocabulary.topics)


def read_connective(reader: BaseReader, syntax: Expr) -> Expr | None:
    if syntax.name not in (_AND, _OR, _XOR) or not is_boolean(reader):
        return None
    left, right = syntax.args
    if left.op == "times" and left.name != syntax.name:
        if syntax.name == _AND and left.name == _OR:  # "and" binds more tightly
            return reader.read(left.with_args(left.args[0], syntax.with_args(left.args[1], right)))
        if _XOR in (left.name, syntax.name):
            reader.doubt("it is not clear which connective comes first")
    first, second = (_bit(reader, reader.read(operand), operand) for operand in syntax.args)
    both = node("mul", first, second)
    if syntax.name == _AND:
        return both
    return node("add", first, second, node("neg", both if syntax.name == _OR else node("mul", TWO, both)))


def negated(reader: BaseReader, operand: Expr, syntax: Expr) -> Expr:
    return node("add", ONE, node("neg", _bit(reader, operand, syntax)))


def _bit(reader: BaseReader, tree: Expr, syntax: Expr) -> Expr:
    if tree.has("rel") or (tree.op == "num" and tree.name not in ("0", "1")):
        raise NotUnderstoodError("only connectives between truth values are checked", syntax)
    if tree.op == "sym":
        reader.bits.add(tree.name)
    elif tree.op == "call":
        reader.guesses.append("a function may have only the values 0 and 1")
    return tree
