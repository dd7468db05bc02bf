"""Our own records as MessagePack, with the places of their trees and the parts that they share.

The data is a table. A row is a plain value, or a kind and the rows of its parts, which come before it. Reading makes
containers, trees and percproof's structs, and calls nothing else.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from importlib import import_module
from types import FunctionType
from typing import Any

import msgspec
from msgspec import Struct

from percproof.expr.tree import Expr

Plain = str | int | float | bool | None
_PLAIN = (str, int, float, bool, type(None))
_BUILDERS: dict[str, Callable[..., Any]] = {
    "Expr": Expr,
    "Fraction": Fraction,
    "tuple": lambda *parts: parts,
    "list": lambda *parts: list(parts),
    "set": lambda *parts: set(parts),
    "frozenset": lambda *parts: frozenset(parts),
    "dict": lambda *parts: dict(zip(parts[::2], parts[1::2], strict=True)),
}


class _Table(Struct):
    kinds: list[str]  # a key of `_BUILDERS`, or "module:name"
    rows: list[Plain | list[int]]


def pack(value: object) -> bytes:
    """Raises TypeError if it holds anything that `unpack` could not make."""
    kinds: dict[str, int] = {}
    rows: list[Plain | list[int]] = []
    seen: dict[object, int] = {}

    def row_of(value: Any) -> int:
        is_plain = type(value) in _PLAIN
        if (found := seen.get(key := (type(value), value) if is_plain else id(value))) is not None:
            return found
        if not is_plain:
            kind, parts = _taken_apart(value)
            row = [kinds.setdefault(kind, len(kinds)), *map(row_of, parts)]
            if kind in ("Expr", "tuple"):  # equal ones can be shared, even if they were not
                if (found := seen.get(content := tuple(row))) is not None:
                    return seen.setdefault(key, found)
                seen[content] = len(rows)
        seen[key] = len(rows)
        rows.append(value if is_plain else row)
        return len(rows) - 1

    row_of(value)
    return msgspec.msgpack.encode(_Table(list(kinds), rows))


def unpack(data: bytes) -> Any:
    table = msgspec.msgpack.decode(data, type=_Table)
    builders = [_BUILDERS.get(kind) or _builder(kind) for kind in table.kinds]
    values: list[Any] = []
    value_at = values.__getitem__
    for row in table.rows:
        values.append(builders[row[0]](*map(value_at, row[1:])) if type(row) is list else row)
    return values[-1]


def _taken_apart(value: Any) -> tuple[str, Iterable[Any]]:
    kind = type(value)
    if kind is Expr:
        return "Expr", (value.op, value.args, value.name, value.span)
    if kind in (tuple, list, set, frozenset):
        return kind.__name__, value
    if kind is dict:
        return "dict", (part for item in value.items() for part in item)
    if kind is Fraction:
        return "Fraction", value.as_integer_ratio()
    named = value if kind is FunctionType else kind
    if _ours(name := f"{named.__module__}:{named.__name__}") is not named:
        raise TypeError(f"{name} cannot be found by its name")
    return name, () if kind is FunctionType else msgspec.structs.astuple(value)


def _builder(name: str) -> Callable[..., Any]:
    found = _ours(name)
    if isinstance(found, FunctionType):
        return lambda: found
    return lambda *parts: found(**dict(zip(found.__struct_fields__, parts, strict=True)))


def _ours(name: str) -> Any:
    """A struct of ours, or a function of a built-in subject or role, such as the check of a duty."""
    module, _, attribute = name.partition(":")
    found = getattr(import_module(module), attribute, None) if module.startswith("percproof.") else None
    is_check = isinstance(found, FunctionType) and found.__module__.startswith(
        ("percproof.subjects.", "percproof.knowledge.")
    )
    if is_check or (isinstance(found, type) and issubclass(found, Struct)):
        return found
    raise TypeError(f"{name} is not one of our records")
