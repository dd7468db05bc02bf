"""Jobs and their results as JSON. A tree loses its spans here, so no key or result depends on a position."""

from fractions import Fraction
from functools import lru_cache
from pathlib import PurePath
from typing import Any

import msgspec

from percproof.expr.tree import Expr


def _plain(value: object) -> Any:
    if isinstance(value, Expr):
        return _encoded(value)
    if isinstance(value, Fraction | PurePath):
        return str(value)
    raise NotImplementedError(f"a {type(value).__name__} cannot be written as JSON")


@lru_cache(maxsize=1024)  # the readings of a step, and its neighbours, share most of their trees
def _encoded(tree: Expr) -> msgspec.Raw:
    return msgspec.Raw(msgspec.json.encode(tree.to_data()))


def _rich(kind: type, data: Any) -> Any:
    return Expr.from_data(data) if kind is Expr else kind(data)


encode = msgspec.json.Encoder(enc_hook=_plain).encode
encode_canonically = msgspec.json.Encoder(enc_hook=_plain, order="deterministic").encode


def decode(data: bytes, kind: Any) -> Any:
    return msgspec.json.decode(data, type=kind, dec_hook=_rich)
