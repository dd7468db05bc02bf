"""Numbers that can be read in two ways."""

from __future__ import annotations

from percproof.expr.binding import fresh
from percproof.expr.tree import ONE, ZERO, Expr, node, num
from percproof.latex.numerals import as_decimal, as_multiple_of_e
from percproof.latex.spelling import letters
from percproof.notation.base import BaseReader

DECIMAL_COMMA = "a comma in a number may be a decimal comma"
THOUSANDS_COMMA = "a comma in a number may mark thousands"
EULER_IN_NUMBER = "the e after a number may be Euler's number, and start no exponent"


def read_number(reader: BaseReader, syntax: Expr) -> Expr:
    written = reader.formula.tex[slice(*syntax.span)] if syntax.span else ""
    if decimal := as_decimal(written, syntax.name):
        usual = reader.vocabulary.decimal_commas
        if usual != reader.prefers(THOUSANDS_COMMA if usual else DECIMAL_COMMA):
            return Expr("num", (), decimal)
    elif (parts := as_multiple_of_e(written)) and reader.prefers(EULER_IN_NUMBER):
        return node("add", node("mul", num(int(parts[0])), Expr("const", (), "e")), num(int(parts[1])))
    return syntax


def with_subscript(reader: BaseReader, number: Expr, lower: Expr) -> Expr | None:
    """101_2 is in base 2, 1_n is a column of ones, and 0_n is zero."""
    digits, base = number.name, int(lower.name) if lower.op == "num" and lower.name.isdigit() else 0
    if digits == "1" and lower.op == "letter" and lower.name in (*"nmdp", "N"):
        return node("array", fresh("j", {*reader.bound}), ONE, reader.read(lower))
    if digits == "0" and not lower.has("chain") and letters(lower):
        return ZERO
    if digits.isdigit() and 1 < len(digits) <= 100 and 2 <= base <= 16 and int(max(digits)) < base:
        places = enumerate(reversed(digits))
        return node("add", *(node("mul", num(int(digit)), num(base**at)) for at, digit in places))
    return None
