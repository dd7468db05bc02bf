"""Brackets that do more than group: integer parts, divisors, Legendre symbols, and lists as rows or columns."""

from __future__ import annotations

from functools import partial, reduce

from percproof.expr.tree import Expr, fn, node
from percproof.latex.spelling import NotUnderstoodError, is_group, is_lone, letters
from percproof.notation.base import BaseReader


def read_single(reader: BaseReader, group: Expr) -> Expr:
    """Brackets round one item."""
    inside, topics = group.args[0], reader.vocabulary.topics
    if group.name == "()" and inside.op == "frac" and "legendre symbol" in topics:
        raise NotUnderstoodError("this may be a Legendre or Jacobi symbol, which is not checked", group)
    value = reader.read(inside)
    if group.name not in ("[]", "{}") or inside.has("chain", "matrix", "integral", "big", "derivative"):
        return value
    floor = fn("floor", value)
    part = floor if group.name == "[]" else node("add", value, node("neg", floor))
    kind = "integer part" if group.name == "[]" else "fractional part"
    if kind in topics and not (group.name == "[]" and reader.vocabulary.has_floors):
        return value if reader.prefers("brackets only group") else part.with_span(reader.span(group))
    is_needless = is_lone(inside) or (group in reader.sides and not inside.has("group"))
    if is_needless and not reader.habits.find("prime", "derivative", "integral"):
        reader.doubt("brackets may stand for an integer part, a set or a class")
    return value


def as_divisor(reader: BaseReader, group: Expr) -> Expr | None:
    """(a, b) and [a, b], in a passage about greatest common divisors or least common multiples."""
    kind = "greatest common divisor" if group.name == "()" else "least common multiple"
    if kind not in reader.vocabulary.topics or reader.prefers("a list in brackets is a vector"):
        return None
    if all(is_group(side, group.name) and side.args[1:] for side in reader.sides):
        reader.doubt(f"a list in brackets may be a vector or a {kind}")
    if any(part.op == "dots" for part in group.args):
        raise NotUnderstoodError(f"this may be a {kind}, which is not checked for a list with dots", group)
    if letters(group):
        reader.guesses.append(f"a list in brackets was taken as a {kind}")
    return reduce(partial(fn, "gcd") if group.name == "()" else _multiple, map(reader.read, group.args))


def _multiple(first: Expr, second: Expr) -> Expr:
    return node("div", fn("abs", node("mul", first, second)), fn("gcd", first, second))


def is_row(reader: BaseReader, group: Expr) -> bool:
    """A list is a column, unless it stands before a matrix, or the chain has a row of its length or such a list."""
    lists = [one for one, after in reader.habits.neighbours if is_group(one, "()", "[]") and after.op == "matrix"]
    rows = [side.args[0] for side in reader.sides if side.op == "matrix" and len(side.args) == 1]
    is_likely = any(one.args[1:] for one in lists) or any(len(row.args) == len(group.args) for row in rows)
    return is_likely != reader.prefers(f"a list in brackets is a {'column' if is_likely else 'row'}")
