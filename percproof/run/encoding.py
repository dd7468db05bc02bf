"""Jobs and their results as JSON. A tree loses its spans here, so no key or result depends on a position."""

from fractions import Fraction
from pathlib import PurePath
from typing import Any

import msgspec

from percproof.expr.tree import Expr


def _plain(value: object) -> Any:
    if isinstance(value, Expr):
        return value.to_data()
    if isinstance(value, Fraction | PurePath):
        return str(value)
    raise NotImplementedError(f"a {type(value).__name__} cannot be written as JSON")


def _rich(kind: type, data: Any) -> Any:
    return Expr.from_data(data) if kind is Expr else kind(data)


encode = msgspec.json.Encoder(enc_hook=_plain).encode
encode_canonically = msgspec.json.Encoder(enc_hook=_plain, order="deterministic").encode


def decode(data: bytes, kind: Any) -> Any:
    return msgspec.json.decode(data, type=kind, dec_hook=_rich)
