"""Operators that we do not know, written without round brackets. As factors, they would all be linear."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from percproof.expr.tree import Expr
from percproof.latex.spelling import bracketed, core, is_bold, is_capital, is_group, is_letter, letters
from percproof.notation.base import BaseReader

_ENDS = ("word", "big", "integral", "derivative", "dots")


def with_argument(reader: BaseReader, first: Expr, rest: Sequence[Expr]) -> Sequence[Expr] | None:
    r"""What follows `\deg pq`, `\mathcal{L}\{f\}`, `H[X]` or `Df`, with the argument in brackets."""
    head = core(first)
    if not rest or reader.table.is_value(head.name) or reader.table.variable(head.name):
        return None
    if is_group(group := core(rest[0]), "[]", "{}") and group.args and _takes_brackets(reader, head):
        return rest
    operand = list(takewhile(lambda part: core(part).op not in _ENDS and core(part).name != head.name, rest))
    is_bare = bool(operand) and not is_group(core(operand[0]), "()")
    if is_bare and is_capital(head.name) and is_letter(operand[0], "f") and not reader.table.rank("f"):
        reader.guesses.append(f"${head.name}$ may be an operator or a factor")
    if is_bare and (head.op == "word" or (head.name == "D" and core(operand[0]).name in ("f", "g", "h"))):
        return [bracketed(operand, "()"), *rest[len(operand) :]]
    return None


def _takes_brackets(reader: BaseReader, head: Expr) -> bool:
    """After a capital, brackets that a product would not need."""
    if head.op == "word" or head.name.startswith((r"\mathcal", r"\mathscr")):
        return True
    groups = (core(after) for before, after in reader.habits.neighbours if core(before).name == head.name)
    contents = [part for group in groups if is_group(group, "[]", "{}") for part in group.args]
    is_needless = any(letters(part) and not part.has("add", "neg", "pm", "group", "dots", "big") for part in contents)
    return is_needless and is_capital(head.name) and not is_bold(head.name)
