"""The right value of a number that is simply wrong, found by undoing the operations around it."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from itertools import zip_longest

from percproof.expr.binding import substitute
from percproof.expr.definitions import ExpansionError, expand
from percproof.expr.tree import TWO, Expr, joined, literal, node, num
from percproof.goals import Reading
from percproof.repair.edits import TreeEdit, negated
from percproof.repair.places import Subterm, premises

Values = Callable[[Expr], Fraction | float | None]  # a float where the value is not known exactly

_MAX_DIGITS = 30
_FLOAT_DIGITS = 14
_USUAL_DIGITS = 4  # significant ones, where a whole number has to become a decimal
_RESULT = -1.0  # the rarity of a wrong result, which puts it before any edit of the working


def in_context(values: Values, reading: Reading) -> Values:
    """With the definitions put in, and each symbol that a linear premise settles."""
    settled: dict[str, Expr] = {}

    def value(tree: Expr, **trying: Expr) -> Fraction | float | None:
        try:
            closed = substitute(expand(tree, reading.definitions), settled | trying)
        except ExpansionError:
            return None
        return None if closed.free else values(closed)

    for premise in premises(reading):
        if premise.name == "=" and len(unknown := premise.free - settled.keys()) == 1:
            gap, (name,) = node("add", premise.args[0], negated(premise.args[1])), unknown
            first, second, third = (value(gap, **{name: num(at)}) for at in (1, 2, 3))
            if type(first) is type(second) is type(third) is Fraction and first - second == second - third != 0:
                settled[name] = num(1 + first / (first - second))
    return value


def is_result(place: Subterm) -> bool:
    """Whether it is in a side that only states a number, opposite one that works it out. An exact number on the left
    is rather the start of the working."""
    if not place.step or place.role == "statement":
        return False
    own, other = place.step.args[:: -1 if place.side[-1] else 1]
    is_end = place.side[-1] or place.step.name == "~=" or any("." in part.name for part in own.find("num"))
    return bool(is_end) and _is_stated(own) and (not _is_stated(other) or (own.op != "div" and other.op == "div"))


def _is_stated(side: Expr) -> bool:
    """A number, a fraction, either with a power of ten, or a matrix of them."""
    if side.op in ("mul", "dot"):
        return _is_stated(side.args[0]) and all(map(_is_scale, side.args[1:]))
    if side.op == "div":
        return all(literal(part) is not None for part in side.args)
    return side.op == "num" or (side.op in ("neg", "matrix", "row") and all(map(_is_stated, side.args)))


def _is_scale(tree: Expr) -> bool:
    return tree.name == "1/100" or (tree.op == "pow" and literal(tree.args[0]) == 10 and not tree.free)


def right_number(place: Subterm, values: Values) -> TreeEdit | None:
    if not place.step or place.step.name not in ("=", "~=") or place.role == "statement":
        return None
    tree, target = place.step.args[:: -1 if place.side[-1] else 1]
    inside, result = place.path[len(place.side) :], is_result(place)
    is_whole = result and place.role in ("side", "argument") and place.node.op in ("num", "neg", "div")
    if place.node.op != "num" and not is_whole:
        return None
    for position in inside:
        if not (undone := _undone(tree, position, target)):
            return None
        tree, target = tree.args[position], undone
    value = values(target)
    if value is None or not abs(value) < 10**_MAX_DIGITS or (not is_whole and inside and value <= 0):
        return None
    written = next(part.name for part in place.node.walk() if part.op == "num")
    is_rounded = result and place.role not in ("numerator", "denominator")
    new = _spelt(value, written, place.step.name == "~=", is_whole, is_rounded)
    if new is None:
        return None
    if result:
        return TreeEdit(_RESULT + 0.1 * (place.role in ("numerator", "denominator", "negated")), "number", new)
    # A side with fewer numbers is likelier to be the result, and a slip of the pen changes few digits.
    count = sum(part.op == "num" for part in place.step.args[place.side[-1]].walk())
    changes = sum(old != digit for old, digit in zip_longest(written, new.name))
    return TreeEdit(0.4 * (count + max(0, changes - 2)) + _RESULT, "number", new)


def _spelt(value: Fraction | float, written: str, is_rough: bool, may_divide: bool, may_round: bool) -> Expr | None:
    """The value in the form of the number that was written, as far as that can show it."""
    if isinstance(value, float) and abs((simple := Fraction(value).limit_denominator(1000)) - value) < 1e-13 * abs(
        value
    ):
        value = simple
    places = len(written.partition(".")[2])
    if not places and isinstance(value, Fraction) and value.denominator < 10**_MAX_DIGITS:
        if value.denominator == 1:
            return num(value)
        if may_divide and not is_rough:
            fraction = node("div", num(abs(value.numerator)), num(value.denominator))
            return negated(fraction) if value < 0 else fraction
    if not places and not may_round:
        return None
    least = 1 if places or is_rough else 10 ** (_USUAL_DIGITS - 1)  # to round it to zero would hide the value
    while value and abs(round(value * 10**places)) < least and places <= _MAX_DIGITS:
        places += 1
    digits = round(abs(Fraction(value)) * 10**places)
    if places > _MAX_DIGITS or (isinstance(value, float) and digits > 10**_FLOAT_DIGITS):
        return None
    rounded = Expr("num", (), f"{Decimal(f'{digits}e-{places}'):f}")
    return negated(rounded) if value < 0 else rounded


def _undone(tree: Expr, position: int, target: Expr) -> Expr | None:
    """What the child at `position` must be for `tree` to equal `target`."""
    others = tree.args[:position] + tree.args[position + 1 :]
    match tree.op:
        case "neg":
            return negated(target)
        case "add":
            return node("add", target, *map(negated, others))
        case "mul" | "dot":
            return node("div", target, joined("mul", others))
        case "div":
            return node("div", *others, target) if position else node("mul", target, *others)
        case "matrix":
            return node("at", target, num(position + 1))
        case "row" if target.op == "at":
            return node("at", *target.args, num(position + 1))
        case "fn" if tree.name == "sqrt":
            return target.args[0] if (target.op, target.name) == ("fn", "sqrt") else node("pow", target, TWO)
    return None
