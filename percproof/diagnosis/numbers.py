"""The right value of a number that is simply wrong, found by undoing the operations around it."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from itertools import zip_longest

from percproof.diagnosis.edits import Edit, negated
from percproof.diagnosis.places import Place
from percproof.expr.tree import TWO, Expr, joined, node, num

Values = Callable[[Expr], Fraction | None]

_MAX_DIGITS = 30


def right_number(place: Place, values: Values) -> Edit | None:
    if place.node.op != "num" or not place.step or place.step.name not in ("=", "~="):
        return None
    tree, target = place.step.args[:: -1 if place.side[-1] else 1]
    inside = place.path[len(place.side) :]
    for position in inside:
        if not (undone := _undone(tree, position, target)):
            return None
        tree, target = tree.args[position], undone
    value = values(target)
    if value is None or max(abs(value.numerator), value.denominator) > 10**_MAX_DIGITS or (inside and value <= 0):
        return None
    # A side with fewer numbers is likelier to be the result, and a result to be what is wrong.
    cost = 0.4 * sum(part.op == "num" for part in place.step.args[place.side[-1]].walk())
    if value.denominator == 1:  # and a slip of the pen changes few digits
        cost += 0.4 * max(0, sum(old != new for old, new in zip_longest(place.node.name, str(value))) - 2)
    if digits := len(place.node.name.partition(".")[2]):
        while value and not round(value * 10**digits):  # to round it to zero would hide the value
            digits += 1
        rounded = Expr("num", (), f"{Decimal(f'{round(abs(value) * 10**digits)}e-{digits}'):f}")
        return Edit(cost, "number", negated(rounded) if value < 0 else rounded)
    return Edit(cost, "number", num(value)) if value.denominator == 1 or not inside else None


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
        case "fn" if tree.name == "sqrt":
            return target.args[0] if (target.op, target.name) == ("fn", "sqrt") else node("pow", target, TWO)
    return None
