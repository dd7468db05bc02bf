"""What a symbol is called in Python."""

import re
from collections.abc import Iterable

from percproof.expr.tree import Expr
from percproof.latex.spelling import unbold

_ACCENT = re.compile(r"\\(hat|bar|tilde|dot|ddot|check)\{([^{}]*)\}")
_FONT = re.compile(r"\\(?:text|math[a-z]+)\b|\\var(?=[a-z])")
_SHORT = {"lam": "lambda", "lmbda": "lambda", "eps": "epsilon"}


def python_name(symbol: Expr, *, indexed: bool = False) -> str:
    r"""\hat{y}_i is y_hat, or y_hat_i if `indexed`."""
    name = _ACCENT.sub(r"\2 \1", unbold(symbol.name))
    name = _FONT.sub(" ", name).replace("*", " star ").replace("'", " prime ")
    indices = [python_name(index) for index in symbol.args] if indexed else []
    return "_".join([*re.findall(r"[^\W_]+", name), *indices])


def called(parameter: str, symbols: Iterable[Expr], *, indexed: bool = False) -> list[Expr]:
    """The symbols of this name. Underscores do not count, and nor does case unless it tells two apart."""
    wanted = _SHORT.get(parameter, parameter).replace("_", "")
    names = {symbol: python_name(symbol, indexed=indexed).replace("_", "") for symbol in symbols}
    exact = [symbol for symbol, name in names.items() if name == wanted]
    return exact or [symbol for symbol, name in names.items() if name.lower() == wanted.lower()]


def axes(symbol: Expr) -> list[int]:
    """The places of its indices, in the order of an array's axes. An upper index counts examples, so it goes first."""
    lower = symbol.name.partition("^")[0].count("#")
    return [*range(lower, len(symbol.args)), *range(lower)]
