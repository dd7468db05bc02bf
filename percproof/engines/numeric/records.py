"""A case's values as JSON, from which a witness is evaluated again."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from flint import acb, arb, ctx, fmpq

from percproof.engines.numeric import arrays
from percproof.engines.numeric.case import Case
from percproof.engines.numeric.frames import Key
from percproof.engines.numeric.sampling import Nothing
from percproof.engines.numeric.scalars import EXACT, Infinity, Value, exact, whole
from percproof.engines.numeric.symbols import Symbols
from percproof.expr.tree import Expr

VERSION = 1


def record(case: Case) -> list[dict[str, Any]]:
    return [
        {
            "role": key.role,
            "name": key.name,
            "indices": list(key.indices),
            "part": _encoded_part(key.part),
            "given": key in case.given,
            "value": _encoded(value),
        }
        for key, value in case.values.items()
    ]


def values_of(entries: list[dict[str, Any]]) -> tuple[dict[Key, Value], frozenset[Key]]:
    """The recorded values, and which of them a model gave."""
    keys = [Key(str(e["role"]), str(e["name"]), tuple(map(int, e["indices"])), _part(e["part"])) for e in entries]
    values = {key: _decoded(entry["value"]) for key, entry in zip(keys, entries, strict=True)}
    return values, frozenset(key for key, entry in zip(keys, entries, strict=True) if entry["given"])


def restored(symbols: Symbols, entries: list[dict[str, Any]]) -> Case:
    return Case(symbols, Nothing(), None, *values_of(entries))


def _encoded_part(part: Any) -> Any:
    if isinstance(part, tuple):
        return list(map(_encoded_part, part))
    return {"fraction": str(exact(part))} if isinstance(part, Fraction) else part


def _part(data: Any) -> Any:
    if isinstance(data, list):
        return tuple(map(_part, data))
    return Fraction(*map(int, data["fraction"].split("/"))) if isinstance(data, Mapping) else data


def _encoded(value: Value) -> Any:
    if type(value) in EXACT:
        return str(fmpq(value))
    if type(value) is arrays.Matrix:
        return [[_encoded(entry) for entry in row] for row in value.rows]
    if type(value) is Infinity:
        return {"infinity": value.sign}
    if type(value) is acb:
        return {"real": _encoded(value.real), "imaginary": _encoded(value.imag)}
    if type(value) is arb:
        return {"centre": str(value.mid().fmpq()), "radius": str(value.rad().fmpq())}
    return {"tree": value.to_data()}


def _decoded(data: Any) -> Value:
    if isinstance(data, str):
        return count if (count := whole(fmpq(data))) is not None else fmpq(data)
    if isinstance(data, list):
        return arrays.blocks([[_decoded(entry) for entry in row] for row in data])
    if "infinity" in data:
        return Infinity(1 if data["infinity"] > 0 else -1)
    if "real" in data:
        return acb(_decoded(data["real"]), _decoded(data["imaginary"]))
    if "centre" in data:
        centre, radius = fmpq(data["centre"]), fmpq(data["radius"])
        # A wide ball would meet any equality.
        if radius < 0 or radius * 10**7 > abs(centre) + 1:
            raise ValueError("a stored value is too imprecise")
        with ctx.workprec(centre.height_bits() + 2):
            return arb(centre, radius)
    return Expr.from_data(data["tree"])
