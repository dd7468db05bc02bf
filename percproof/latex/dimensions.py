"""What a quantity's unit is worth, and what it measures. Pint is only ever given one name to look up."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Any

from msgspec import Struct

from percproof.expr.tree import Expr, literal
from percproof.latex.spelling import NotUnderstoodError
from percproof.latex.units import powers

Dimension = frozenset[tuple[str, Fraction]]

_COUNTS: dict[str, int | Fraction] = {"percent": Fraction(1, 100), "thousand": 10**3, "myriad": 10**4, "million": 10**6}
_COUNTS |= {"M": 10**6, "yi": 10**8, "billion": 10**9, "G": 10**9, "trillion": 10**12}
_SPELLINGS = {"KB": "kB", "kb": "kbit", "Mb": "Mbit", "Gb": "Gbit"}
# No factor converts these exactly, so each is a dimension of its own.
_APART = ("°C", "°F", "dB", "degree", "rad", "radian", "nat")


class Unit(Struct, frozen=True):
    scale: Fraction  # in the base units of the SI
    dimension: Dimension
    has_prefix: bool = False


@cache
def _registry() -> Any:
    from pint import UnitRegistry  # this and the next line take half a second

    return UnitRegistry(non_int_type=Fraction)


@cache
def _lookup(name: str) -> Unit:
    singular = name.removesuffix("s")
    if singular in _COUNTS:
        return Unit(Fraction(_COUNTS[singular]), frozenset(), has_prefix=True)
    if singular in _APART or not (known := _registry().parse_unit_name(_SPELLINGS.get(name, name))):
        return Unit(Fraction(1), frozenset({(singular, Fraction(1))}), has_prefix=name[0] in "kKMGT")
    prefix, unit, _ = known[0]
    scale, roots = _registry().get_root_units(_registry().UnitsContainer({_registry().get_name(prefix + unit): 1}))
    dimension = {root: Fraction(power) for root, power in (1 * roots).unit_items()}
    scale = Fraction(scale) / 1000 ** dimension.get("gram", Fraction(0))
    return Unit(Fraction(scale), frozenset(dimension.items()), bool(prefix))


def unit_of(quantity: Expr) -> Unit:
    terms, scale = [(_lookup(name), power) for name, power in powers(quantity)], Fraction(1)
    for unit, power in terms:
        scale *= unit.scale**power
    dimension = _product([(unit.dimension, Fraction(power)) for unit, power in terms])
    return Unit(scale, dimension, any(unit.has_prefix for unit, _ in terms))


def _product(terms: Sequence[tuple[Dimension, Fraction]]) -> Dimension:
    total: dict[str, Fraction] = {}
    for dimension, exponent in terms:
        for root, power in dimension:
            total[root] = total.get(root, 0) + power * exponent
    return frozenset(item for item in total.items() if item[1])


def dimension_of(syntax: Expr) -> Dimension:
    if syntax.op == "quantity" or not syntax.has("quantity"):
        return unit_of(syntax).dimension if syntax.op == "quantity" else frozenset()
    parts = [dimension_of(part) for part in syntax.args]
    if syntax.op in ("add", "neg", "pm", "group") and len(set(parts)) == 1:
        return parts[0]
    if syntax.op in ("row", "times", "frac") and not syntax.has("word"):
        is_quotient = syntax.op == "frac" or syntax.name == "/"
        return _product([(part, Fraction(-1 if is_quotient and at else 1)) for at, part in enumerate(parts)])
    if syntax.op == "script" and (power := literal(syntax.args[2])) is not None:
        return _product([(parts[0], power)])
    if syntax.op == "root":
        return _product([(parts[0], 1 / (literal(syntax.args[1]) or Fraction(2)))])
    raise NotUnderstoodError("these units do not fit together", syntax)
