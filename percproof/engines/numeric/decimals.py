"""What a written number may stand for, when it has been rounded or cut."""

from collections.abc import Callable
from fractions import Fraction

from percproof.expr.tree import Expr, literal, node, num

# From a literal's value and the unit of its last digit, to the tree that takes its place.
Change = Callable[[Fraction, Fraction], Expr]


def is_decimal(tree: Expr) -> bool:
    return tree.op == "num" and "." in tree.name


def has_decimal(tree: Expr) -> bool:
    return any(map(is_decimal, tree.walk()))


def last_digit(number: Expr) -> Fraction:
    """The unit of the last significant digit. An integer's trailing zeros are not significant."""
    if is_decimal(number):
        return Fraction(1, 10 ** len(number.name.partition(".")[2]))
    return Fraction(10 ** (len(number.name) - len(number.name.rstrip("0") or "0")))


def _is_unit(tree: Expr) -> bool:
    """A power of ten, or a degree."""
    if tree.op == "num":
        return tree.name.rstrip("0") in ("1", "1/1") or tree.name in ("180", "1/180")
    if tree.op == "pow":
        return literal(tree.args[0]) == 10 and literal(tree.args[1]) is not None
    if tree.op in ("mul", "dot", "div"):
        return all(map(_is_unit, tree.args))
    return tree.op == "const" and tree.name == "pi"


def _is_degree_or_decade(tree: Expr) -> bool:
    """Whether pi and 180 occur together or not at all, so that 2 pi is no rounded number."""
    parts = list(tree.walk())
    return any(part.op == "const" for part in parts) == any(part.name in ("180", "1/180") for part in parts[2:])


def moved(side: Expr, change: Change, integers: bool) -> Expr | None:
    """A side that is just a written number, with its sign and unit, or a matrix of them, after a change to each.
    None for any other side."""
    if side.op == "num":
        rounded = is_decimal(side) or (integers and "/" not in side.name)
        return change(Fraction(side.name), last_digit(side)) if rounded else None
    if side.op in ("matrix", "row"):
        entries = [moved(entry, change, integers) for entry in side.args]
        kept = [new or old for new, old in zip(entries, side.args, strict=True)]
        plain = all(new or not has_decimal(old) for new, old in zip(entries, side.args, strict=True))
        return side.with_args(*kept) if plain and any(entries) else None
    if side.op in ("neg", "mul", "dot", "div") or (side.op == "fn" and side.name == "transpose"):
        first, *units = side.args
        if all(map(_is_unit, units)) and (has_decimal(first) or _is_degree_or_decade(side)):
            return (new := moved(first, change, integers)) and side.with_args(new, *units)
    return None


def least(value: Fraction, unit: Fraction) -> Expr:
    return num(value - unit / 2)


def most(value: Fraction, unit: Fraction) -> Expr:
    return num(value + unit / 2)


def beyond(value: Fraction, unit: Fraction) -> Expr:
    """The first value that is too large to be cut to this one."""
    return num(value + unit)


def blurred(tree: Expr, coarse: bool, exact: frozenset[Expr] | None = None) -> Expr:
    """Each decimal as the ball of all that is rounded or cut to it. One with a single significant digit, as in
    0.1 + 0.2, is taken at its word unless `coarse`. Given `exact` ones, the others are rounded, and not cut."""
    if not is_decimal(tree):
        return tree.map(lambda child: blurred(child, coarse, exact))
    value, unit = Fraction(tree.name), last_digit(tree)
    if (not coarse and value < 10 * unit) or tree in (exact or ()):
        return tree
    return node("blur", *map(num, (value + unit / 4, 3 * unit / 4) if exact is None else (value, unit / 2)))
