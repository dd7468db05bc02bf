"""What a text can say of a symbol, and when."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from percproof.expr.definitions import Definition
from percproof.expr.tree import Expr, rel
from percproof.goals import Variable

UNSTATED = Expr("implied")  # a size or an upper limit that the text does not give; `symbols/sizes.py` fills it in

RemarkKind = Literal[
    # Understood.
    "constant",
    "real",
    "smooth",
    "count",
    "distribution",
    "one-hot",
    "unnormalised",
    "function of",  # the variables in `about`
    "tends to",  # the point in `about`
    "listed",  # a family that is written out from 1 to the count in `about`
    "sample mean",
    "held fixed",  # under a derivative, although it has a formula
    "alike",  # the members of a family share the moments in `words`
    # Known only to be more than a default allows.
    "varies",
    "object",  # as an operator or a permutation is
    "set",
    "some field",
    # Not understood.
    "noun",  # what kind of thing it is
    "condition",  # something that may be what makes a formula true
    "note",  # what it stands for
]


class Moment(Struct, frozen=True):
    """A place in the prose. A paragraph that only carries on a sentence, as a display does, is not counted."""

    headings: tuple[int, ...] = ()
    blocks: tuple[int, ...] = ()
    paragraph: int = 0
    item: int | None = None  # while in the first paragraph of a list item
    sentence: int = 0
    items: int = 0  # how many have started


class Remark(Struct, frozen=True):
    """Something said of a symbol that the engines cannot be told."""

    name: str
    kind: RemarkKind
    words: str = ""
    about: tuple[Expr, ...] = ()


Said = Definition | Variable | Remark | Expr


def combined(old: Variable, new: Variable) -> Variable:
    """Both descriptions of a symbol, the newer winning where they differ."""
    low, high = (new if new.low else old), (new if new.high else old)
    return Variable(
        old.name,
        new.kind if new.kind != "real" else old.kind,
        old.shape if len(old.shape) == len(new.shape) and UNSTATED in new.shape else new.shape or old.shape,
        new.values or old.values,
        low.low,
        high.high,
        low.open_low,
        high.open_high,
        tuple(dict.fromkeys(old.traits + new.traits)),
        new.law or old.law,
        tuple(dict.fromkeys(old.independent_of + new.independent_of)),
    )


def bounds_on(symbol: Expr, variable: Variable) -> list[Expr]:
    """A variable's bounds, as conditions on one symbol."""
    low = [rel(symbol, ">" if variable.open_low else ">=", variable.low)] if variable.low else []
    return low + ([rel(symbol, "<" if variable.open_high else "<=", variable.high)] if variable.high else [])


def sort_of(variable: Variable) -> Variable:
    """What kind of thing it is, without what is assumed of it."""
    kind: Literal["complex", "real"] = "complex" if variable.kind == "complex" else "real"
    return Variable(variable.name, kind, variable.shape, traits=("random",) if "random" in variable.traits else ())


def with_law(symbol: Expr, law: Expr) -> Variable:
    return Variable(symbol.name, traits=("random", "identical") if symbol.args else ("random",), law=law)
