"""A relation between numbers with units."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from percproof.expr.tree import ONE, Expr, node, num, rel
from percproof.latex.dimensions import dimension_of, unit_of
from percproof.latex.spelling import NotUnderstoodError, letters, stem
from percproof.latex.units import powers
from percproof.notation.base import BaseReader
from percproof.notation.functions import DEGREE

ROUNDED, OTHER_UNITS = "it may be rounded to a whole number", "the two sides may be in different units"
AS_WRITTEN = "a factor may itself convert the unit"
_BINARY = [Fraction(1024, 1000) ** power for power in (1, 2, 3, 4)]
_USUAL = [*(10**power for power in (2, 3, 4, 6, 8, 9, 12)), *(1024**power for power in (1, 2, 3, 4)), 60, 3600]


def converted(reader: BaseReader, sides: Sequence[Expr]) -> Sequence[Expr]:
    """Two sides that both have units, as numbers in one unit: the right side's, so that its digits stay."""
    if not _are_measured(sides):
        return sides
    if dimension_of(sides[0]) != dimension_of(sides[1]):
        raise NotUnderstoodError("the units of the two sides measure different things", sides[1])
    is_worked = any(side.op in ("times", "frac") and len(side.find("quantity")) == 1 for side in sides)
    if is_worked and reader.prefers(AS_WRITTEN):
        return sides
    if len({quantity.name for side in sides for quantity in side.find("quantity")}) == 1:
        return sides
    if any(name.startswith("year") for side in sides for one in side.find("quantity") for name, _ in powers(one)):
        reader.guesses.append("a year was taken as 365.25 days")
    left, right = (unit_of(side).scale if side.op == "quantity" else 1 for side in sides)
    values = [side.args[0] if side.op == "quantity" else _in_base_units(side) for side in sides]
    return _scaled(values[0], Fraction(left, right)), values[1]


def _are_measured(sides: Sequence[Expr]) -> bool:
    """A letter may stand for a quantity of any dimension."""
    return all(side.has("quantity") and letters(side) <= {r"\pi"} for side in sides)


def _in_base_units(syntax: Expr) -> Expr:
    return _scaled(syntax.args[0], unit_of(syntax).scale) if syntax.op == "quantity" else syntax.map(_in_base_units)


def _scaled(syntax: Expr, factor: Fraction) -> Expr:
    return syntax if factor == 1 else node("times", syntax, num(factor), name=r"\times")


def compared(reader: BaseReader, relation: Expr, sides: Sequence[Expr]) -> Expr:
    """The relation as it was read from these sides, or a looser one that a measured result may be meant as."""
    (left, right), written = relation.args, [one for side in sides for one in side.find("quantity")]
    if left.op == "sym" and not reader.table.is_value(left.name):  # it is being given its value
        return relation
    if _are_measured(sides):
        is_binary = any(root == "bit" for one in written for root, _ in unit_of(one).dimension)
        ratios = _BINARY if is_binary else []
    elif written:
        data = [one for known in reader.table.definitions_for(relation) for one in _given_in(reader, known.name)]
        units = {unit_of(one) for one in (*written, *data)}
        if any(unit.scale != 1 for unit in units) and (len(units) > 1 or any(unit.has_prefix for unit in units)):
            reader.unsure.append("only one side has a unit, so it is not known in which the other is counted")
        ratios = [*map(Fraction, _USUAL), *sorted(unit.scale for unit in units)]
    else:
        ratios = []
    if relation.name not in ("=", "~=") or right.free:
        return relation
    sign = (sides[1].args[0] if sides[1].op == "neg" else sides[1]).op
    factors = [num(one) for ratio in dict.fromkeys(ratios) if ratio != 1 for one in (ratio, 1 / ratio)]
    factors += [DEGREE] * (sign == "degrees")
    may_be_rounded = written or sign in ("percent", "degrees") or "strides" in reader.vocabulary.topics
    if may_be_rounded and reader.prefers(ROUNDED):
        return rel(left, "~=", right if written and not _are_measured(sides) else _to_the_unit(right))
    if factors and reader.prefers(OTHER_UNITS):
        return node("or", *(rel(node("mul", left, factor), "~=", right) for factor in factors))
    return relation


def _given_in(reader: BaseReader, name: str) -> list[Expr]:
    return [node("quantity", ONE, name=unit) for unit in sorted(reader.vocabulary.units.get(stem(name), ()))]


def _to_the_unit(result: Expr) -> Expr:
    """With a point after it, the last 0 of 20% is significant."""
    if result.op == "num":
        return node("num", name=result.name + ".") if result.name.isdigit() else result
    return result.replaced((0,), _to_the_unit(result.args[0])) if result.op in ("mul", "neg") else result
