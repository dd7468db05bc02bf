"""Terms that are built alike, and the indices in which they differ."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from percproof.expr.tree import Expr
from percproof.latex.spelling import is_group, is_letter

Form = dict[str, int]  # multiples of letters, and under "" a whole number; no multiple is 0
_DIGITS = 9


class Column(Struct, frozen=True):
    """What stands at one place in each of the terms."""

    leaves: Sequence[Expr]
    place: Literal["value", "subscript", "superscript"]
    script: int = 0  # the same for the indices of one symbol

    @property
    def varies(self) -> bool:
        return len(set(self.leaves)) > 1

    @property
    def forms(self) -> list[Form]:
        return [form(leaf) or {} for leaf in self.leaves]


def form(node: Expr) -> Form | None:
    if node.op == "num":
        return plus({}, {"": int(node.name)}) if node.name.isdecimal() and len(node.name) <= _DIGITS else None
    if node.op == "letter":
        return {node.name: 1}
    if node.op == "row" and len(node.args) == 2 and node.args[0].op == "num" and is_letter(node.args[1]):
        return (factor := form(node.args[0])) and {node.args[1].name: factor[""]}
    if node.op not in ("add", "neg") and not (is_group(node, "()") and len(node.args) == 1):
        return None
    total: Form = {}
    for part in map(form, node.args):
        if part is None:
            return None
        total = plus(total, part, -1 if node.op == "neg" else 1)
    return total


def plus(first: Form, second: Form, times: int = 1) -> Form:
    return {name: value for name in first | second if (value := first.get(name, 0) + times * second.get(name, 0))}


def unsigned(term: Expr) -> Expr:
    return term.args[0] if term.op in ("neg", "pm") else term


def indices(subscript: Expr) -> list[Expr]:
    """Those of a_{12}, a_{1n} and a_{1,n} alike."""
    if subscript.op == "num" and len(subscript.name) == 2 and subscript.span:
        start = subscript.span[0]
        return [Expr("num", (), digit, (start + at, start + at + 1)) for at, digit in enumerate(subscript.name)]
    return list(subscript.args) if subscript.op in ("list", "row") else [subscript]


def columns(terms: Sequence[Expr], within: Column | None = None) -> list[Column] | None:
    """None, unless the terms are built alike. A whole index is one leaf."""
    model = terms[0]
    if all(term.op in ("letter", "num") for term in terms) or (within and None not in map(form, terms)):
        return [Column(terms, within.place, within.script) if within else Column(terms, "value")]
    if any((term.op, term.name, len(term.args)) != (model.op, model.name, len(model.args)) for term in terms):
        return None
    found = []
    for at, parts in enumerate(zip(*(term.args for term in terms), strict=True)):
        places, inner = [parts], within
        if model.op == "script" and at:
            inner = Column((), "subscript" if at == 1 else "superscript", id(model))
        if model.op == "script" and at == 1 and len({len(indices(part)) for part in parts}) == 1:
            places = list(zip(*map(indices, parts), strict=True))
        elif model.op == "script" and at == 1 and any(part.op == "num" and part.name[1:] for part in parts[:-1]):
            return None  # a_{11} beside a_n
        for place in places:
            if (below := columns(place, inner)) is None:
                return None
            found += below
    return found
