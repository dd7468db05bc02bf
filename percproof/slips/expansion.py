"""A side multiplied out, with whatever is not plain algebra left whole.

It needs no meaning for a symbol, so it also serves where a side cannot be evaluated. It lets all factors commute, and
takes a sum, an integral, a derivative or a mean for a factor. So it may find unequal sides alike, and confirms nothing.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from percproof.expr.tree import Expr
from percproof.latex.spelling import core, is_group, is_letter, plain

Product = frozenset[tuple["Whole", Fraction]]  # each factor with its power
Terms = dict[Product, Fraction]  # each product with its coefficient, which is not 0

_MOST_TERMS, _HIGHEST_POWER, _DIGITS = 48, 3, 12
_ONE: Product = frozenset()
_LOGARITHMS = ("log", "ln")
_E = Expr("letter", name="e")


class Whole(NamedTuple):
    """A factor that is not multiplied out."""

    kind: str
    label: Hashable
    parts: tuple[frozenset[tuple[Product, Fraction]], ...] = ()


class NotExpandedError(ValueError):
    """It has dots, words or too many terms."""


def added(*sums: Terms) -> Terms:
    total: Terms = {}
    for terms in sums:
        for product, coefficient in terms.items():
            total[product] = total.get(product, 0) + coefficient
    return {product: coefficient for product, coefficient in total.items() if coefficient}


def scaled(terms: Terms, factor: Fraction | int) -> Terms:
    return {product: coefficient * factor for product, coefficient in terms.items() if factor}


def merged(first: Product, second: Product, times: Fraction | int = 1) -> Product:
    powers = dict(first)
    for whole, power in second:
        powers[whole] = powers.get(whole, 0) + times * power
    return frozenset(pair for pair in powers.items() if pair[1])


def _multiplied(first: Terms, second: Terms) -> Terms:
    if len(first) * len(second) > _MOST_TERMS:
        raise NotExpandedError
    return added(*({merged(p, q): a * b} for p, a in first.items() for q, b in second.items()))


def _whole(kind: str, label: Hashable, *parts: Terms, power: Fraction = Fraction(1)) -> Terms:
    return {frozenset([(Whole(kind, label, tuple(frozenset(one.items()) for one in parts)), power)]): Fraction(1)}


def _raised(base: Terms, power: Fraction) -> Terms:
    if power in range(_HIGHEST_POWER + 1):
        return reduce(_multiplied, [base] * int(power), {_ONE: Fraction(1)})
    if len(base) != 1:
        return _whole("sum", "", base, power=power)
    ((product, coefficient),) = base.items()
    if power.denominator == 1 and abs(power) <= _DIGITS:
        return {merged(_ONE, product, power): coefficient**power.numerator}
    number = [] if coefficient == 1 else [(Whole("number", "", (frozenset([(_ONE, coefficient)]),)), Fraction(1))]
    return {merged(_ONE, product.union(number), power): Fraction(1)}


def _power(base: Terms, exponent: Terms) -> Terms:
    powers = (
        _whole("power", "", base, {product: Fraction(1)}, power=times) if product else _raised(base, times)
        for product, times in exponent.items()
    )
    return reduce(_multiplied, powers, {_ONE: Fraction(1)})


def _logarithm(terms: Terms) -> Terms:
    if len(terms) != 1:
        return _whole("log", "", terms)
    ((product, coefficient),) = terms.items()
    number = [] if coefficient == 1 else [_whole("log", "", {_ONE: coefficient})]
    return added(*number, *(scaled(_logarithm_of(whole), power) for whole, power in product))


def _logarithm_of(whole: Whole) -> Terms:
    if whole.kind == "power":
        return _multiplied(_logarithm(dict(whole.parts[0])), dict(whole.parts[1]))
    if whole.kind == "sum":
        return _whole("log", "", dict(whole.parts[0]))
    if whole == Whole("symbol", _E):
        return {_ONE: Fraction(1)}
    return _whole("log", "", {frozenset([(whole, Fraction(1))]): Fraction(1)})


class Expander:
    def __init__(self, functions: Iterable[str]) -> None:
        self._functions = frozenset(functions)  # the letters that take an argument

    def terms(self, tree: Expr) -> Terms:
        parts = tree.args
        match tree.op:
            case "unread" | "none" | "dots" | "pm" | "quantity":
                raise NotExpandedError
            case "num" if tree.name.isdecimal() and len(tree.name) <= _DIGITS:
                return scaled({_ONE: Fraction(1)}, int(tree.name))
            case "add":
                return added(*map(self.terms, parts))
            case "neg":
                return scaled(self.terms(parts[0]), -1)
            case "row":
                return self._row(parts)
            case "frac" | "times" if tree.name in ("", "/"):
                return _multiplied(self.terms(parts[0]), self._inverse(parts[1]))
            case "times" if tree.name == r"\cdot" or (tree.name == r"\times" and "num" in (parts[0].op, parts[1].op)):
                return _multiplied(*map(self.terms, parts))
            case "root" if parts[1].op == "none":
                return _raised(self.terms(parts[0]), Fraction(1, 2))
            case "group" if tree.name in ("()", "[]", "{}", "") and len(parts) == 1:
                return self.terms(parts[0])
            case "script" if parts[2].op != "none" and not _is_label(parts[2], parts[0]):
                base = parts[0] if parts[1].op == "none" else tree.with_args(*parts[:2], Expr("none"))
                return _power(self.terms(base), self.terms(parts[2]))
            case "script" if parts[1].op == "none" and _is_transpose(parts[2]):
                return self.terms(parts[0])
            case "script" if _is_transpose(parts[2]):
                return self.terms(tree.with_args(*parts[:2], Expr("none")))
            case "big" | "integral" | "derivative" if tree.op != "big" or tree.name in ("sum", "lim"):
                return _multiplied(_whole(tree.op, (tree.name, parts[1:])), self.terms(parts[0]))
        if is_letter(core(tree)) or not parts:
            return _whole("symbol", tree)
        return _whole(tree.op, tree.name, *({} if one.op == "none" else self.terms(one) for one in parts))

    def _inverse(self, tree: Expr) -> Terms:
        """Factor by factor, so that a product of sums is the same in any order and grouping."""
        if tree.op == "script" and tree.args[1].op == "none" and tree.args[2].op == "num":
            return _power(self.terms(tree.args[0]), scaled(self.terms(tree.args[2]), -1))
        return _raised(self.terms(tree), Fraction(-1))

    def _row(self, row: Sequence[Expr]) -> Terms:
        if not row:
            return {_ONE: Fraction(1)}
        head, name = row[0], core(row[0])
        is_called = len(row) > 1 and is_group(core(row[1]), "()", "[]", "{}", "")
        is_function = name.op == "word" or (is_called and name.op == "letter" and name.name in self._functions)
        is_mean = plain(name.name) == "E"
        if is_mean and is_called and row[1].op != "group":  # the power may be inside it, or outside
            raise NotExpandedError
        if len(row) == 1 or not is_function or is_mean:
            return _multiplied(self.terms(head), self._row(row[1:]))
        if is_called:
            outer, given = row[1], core(row[1]).args
            arguments, rest = list(map(self.terms, given)), row[2:]
        else:
            end = next((at for at in range(2, len(row)) if core(row[at]).op in ("word", "big", "integral")), len(row))
            outer, arguments, rest = head, [self._row(row[1:end])], row[end:]
        value = self._call(head, arguments)
        if is_called and outer.op != "group":
            if outer.op != "script" or outer.args[1].op != "none" or outer.args[0].op != "group":
                raise NotExpandedError
            value = value if _is_transpose(outer.args[2]) else _power(value, self.terms(outer.args[2]))
        return _multiplied(value, self._row(rest))

    def _call(self, head: Expr, arguments: Sequence[Terms]) -> Terms:
        if head.op == "word" and len(arguments) == 1 and head.name == "exp":
            return _power(self.terms(_E), arguments[0])
        if head.op == "word" and len(arguments) == 1 and head.name in _LOGARITHMS:
            return _logarithm(arguments[0])
        return _whole("call", head, *arguments)


def _is_transpose(upper: Expr) -> bool:
    return is_letter(upper, "T", r"\top")


def _is_label(upper: Expr, base: Expr) -> bool:
    """As in x^{(i)}, w^* and A^T."""
    is_mark = is_letter(upper, "T", "*", "+", "-", r"\top", r"\dagger", r"\perp") or upper.op in ("word", "list")
    return is_mark or (is_group(upper, "()", "[]") and is_letter(base) and base != _E)
