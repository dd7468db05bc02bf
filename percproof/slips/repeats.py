"""Something written twice, where the second was meant to differ."""

from __future__ import annotations

from collections.abc import Iterator

from percproof.expr.tree import Expr
from percproof.latex.spelling import core, is_lone, letters
from percproof.prose.phrases import grammar
from percproof.slips.forms import columns, plus
from percproof.slips.lines import Line, is_zero, size
from percproof.slips.slip import Slip

_LONG_TERM = 6  # letters and numbers


def minus_itself(line: Line) -> Iterator[Slip]:
    """A derivation may cancel on purpose, and then its next side shows that."""
    if not (line.signs and line.is_read) or any(map(is_zero, line.sides[1:])):
        return
    for at, side in enumerate(line.sides):
        for part in () if side.has("matrix") else side.find("add"):
            first, *rest = part.args
            is_difference = len(rest) == 1 and rest[0].op == "neg" and rest[0].args[0] == first
            if is_difference and letters(first) and size(first) > 1:
                is_last = (
                    at == len(line.signs) == 1
                    and line.is_equation
                    and part is not side
                    and not is_zero(line.sides[0])
                    and not line.sides[0].has("add")
                )
                if is_last or (
                    at < len(line.signs) and _is_factor(part, side) and not (at == 1 and is_zero(line.sides[0]))
                ):
                    yield line.slip(part, f"{line.quote(first)} is taken from itself")


def _is_factor(part: Expr, tree: Expr) -> bool:
    inner = (
        tree.args[:1] if tree.op == "frac" else tree.args if tree.op in ("row", "neg") or len(tree.args) == 1 else ()
    )
    return tree is part or any(_is_factor(part, one) for one in inner)


def repeated_term(line: Line) -> Iterator[Slip]:
    """Nobody leaves a result as A + A."""
    last = line.sides[-1]
    is_doubled = last.op == "add" and len(last.args) == 2 and last.args[0] == last.args[1]
    if line.is_equation and is_doubled and size(last.args[0]) >= _LONG_TERM and letters(last):
        yield line.slip(last, "the two terms of the result are the same")


def repeated_side(line: Line) -> Iterator[Slip]:
    """A whole formula that compares a thing with itself."""
    if len(line.signs) == 1 and line.signs[0] in ("<", "<=", ">", ">=") and line.is_read:
        left, right = line.sides
        if left == right and size(left) > 1 and letters(left) and line.text(left) == line.text(right):
            yield line.slip(right, "its two sides are the same")


def repeated_head(line: Line) -> Iterator[Slip]:
    head = line.sides[0]
    if line.signs[:1] != ("=",) or head.op != "script" or head.args[1].op != "num" or not line.number:
        return
    (before,) = line.near(1, 0)
    if before.mention.formula is not line.mention.formula or before.signs[:1] != ("=",):
        return
    is_joined = grammar(r"(?:[\s,，]|<and>)*").fullmatch(line.mention.before)
    is_listed = is_joined and (line.mention.clause.is_trailing or line.mention.clause.words)
    # With other letters, it is another form of the same value.
    is_rival = letters(line.sides[-1]) == letters(before.sides[-1]) and not line.sides[-1].has("big")
    if before.sides[0] == head and is_listed and is_rival:
        yield line.slip(head, f"{line.quote(head)} is given a value twice in one list")
    elif core(before.sides[0]) == core(head) and before.sides[1:] == line.sides[1:] and line.sides[1].op == "add":
        yield line.slip(line.sides[1], f"{line.quote(head)} is given the same value as {line.quote(before.sides[0])}")


def repeated_row(line: Line) -> Iterator[Slip]:
    """Rows give x_1, x_2 and then x_2 again, in other symbols."""
    head = line.sides[0]
    if line.signs[:1] != ("=",) or not is_lone(head) or not head.args or line.mention.before.strip():
        return
    rows = [one for one in line.near(12, 0) if one.mention.formula is line.mention.formula and one.signs[:1] == ("=",)]
    if len(rows) < 2 or rows[-1].sides[0] != head or rows[-1].sides[-1] == line.sides[1]:
        return
    heads = columns([one.sides[0] for one in rows[-2:]]) or []
    steps = [plus(column.forms[1], column.forms[0], -1) for column in heads if column.varies]
    if steps == [{"": 1}] and sum(one.sides[0] == rows[-2].sides[0] for one in rows) == 1 and line.is_read:
        own, before = (letters(one.sides[-1]) for one in (line, rows[-1]))
        if len(line.signs) == len(rows[-1].signs) == 1 and (own != before or not own):
            yield line.slip(head, f"the rows count up, but two of them are for {line.quote(head)}")


def doubled_minus(line: Line) -> Iterator[Slip]:
    for part in line.nodes:
        if part.op == "neg" and part.args[0].op == "neg" and size(part) > 1 and letters(part):
            yield line.slip(part, "two minus signs stand side by side")
