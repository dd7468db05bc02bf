"""Signs of arithmetic that may mean something else: the slash, the star, and all of them under other rules."""

from __future__ import annotations

import re
from collections.abc import Sequence

from percproof.expr.tree import Expr, fn, joined, node
from percproof.latex.spelling import core, factors, is_group, is_letter, letters
from percproof.notation.base import BaseReader

_STAR = re.compile(r"\*|\\ast|\\star|[∗⋆]")
_BEYOND = ("script", "word", "big", "integral", "derivative", "root", "matrix", "frac")


def read_slash(reader: BaseReader, left: Expr, right: Expr) -> Expr:
    """p^2/2m divides by all that follows. After 1/2 a gap or a bracket ends the divisor, and a sum always does."""
    row, later = factors(right), list[Expr]()
    is_number = left.op == row[0].op == "num" and len(row) > 1 and row[1].op != "dots"
    if is_number and (core(row[1]).op in ("word", "group", "matrix") or reader.between(*row[:2])):
        end = 1
    else:
        end = len(row) - (len(row) > 1 and row[-1].op in ("big", "integral") and core(row[-2]).op != "word")
    if len(row) > 1 and reader.prefers(f"a slash divides by {'all the rest' if row[end:] else 'the next factor'}"):
        end = len(row) - (0 if row[end:] else len(reader.next_factor(row)[1]))
    if row[end:]:
        right, later = joined("row", row[:end]), [reader.read(joined("row", row[end:]))]
    quotient = node("div", reader.read(left), reader.read(right))
    if "integer division" in reader.vocabulary.topics and not reader.prefers("a slash divides exactly"):
        reader.guesses.append("integer division may round down or towards 0")
        quotient = fn("floor", quotient)
    return joined("mul", [quotient, *later])


def under_modulus(reader: BaseReader, syntax: Expr) -> Expr | None:
    """-5 mod 16 is that of -5, and a + b mod n may be that of the sum."""
    *others, last = syntax.args
    if last.op != "times" or last.name != r"\bmod":
        return None
    is_subtracted = any(syntax in part.args[1:] for part in reader.habits.find("add"))
    if is_subtracted or (others and not reader.prefers("mod is taken of the whole sum")):
        return None
    return fn("mod", reader.read(node(syntax.op, *others, last.args[0])), reader.read(last.args[1]))


def is_convolution(reader: BaseReader, product: Expr) -> bool:
    if product.name != r"\cdot" or not letters(product) or not (star := _STAR.search(reader.between(*product.args))):
        return False
    rows = [factors(one.args[0] if is_group(one, "()") and one.args else one) for one in product.args]
    are_functions = all(is_letter(row[0], *"fgh") if len(row) == 1 else is_group(row[-1], "[]") for row in rows)
    return "convolution" in reader.vocabulary.topics or are_functions or star[0] != "*"


def doubt_the_rules(reader: BaseReader, sides: Sequence[Expr]) -> None:
    is_plain = any(side.has("add", "times") for side in sides) and not any(side.has(*_BEYOND) for side in sides)
    if is_plain and "other arithmetic" in reader.vocabulary.topics:
        reader.doubt("the text speaks of an arithmetic other than that of the real numbers")
