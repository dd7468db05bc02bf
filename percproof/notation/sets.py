"""Unions, intersections and complements of named sets. A set is read as whether it has one arbitrary element."""

from __future__ import annotations

from collections.abc import Sequence

from percproof.expr.tree import ONE, ZERO, Expr, node, sym
from percproof.latex.spelling import (
    MEMBERSHIP,
    NotUnderstoodError,
    core,
    is_capital,
    is_group,
    is_letter,
    letters,
    plain,
)
from percproof.notation import members, scripts
from percproof.notation.base import BaseReader

_ELEMENT, _UNIVERSE = sym(r"\iota"), sym(r"|\Omega|")
_BIG = {"bigcup": "maximum", "bigcap": "minimum"}


def is_operation(syntax: Expr) -> bool:
    if is_group(core(syntax), "()", "") or syntax.op == "accent":
        return len(core(syntax).args) == 1 and is_operation(core(syntax).args[0])
    return (syntax.op == "big" and syntax.name in _BIG) or (
        syntax.op == "times" and syntax.name in (r"\cup", r"\cap", r"\setminus")
    )


def read_sides(reader: BaseReader, sides: Sequence[Expr]) -> Sequence[Expr] | None:
    """Those of an equation between sets. One that gives a set a name is left as a definition."""
    if not any(map(is_operation, sides)) or (
        is_letter(core(sides[0])) and letters(sides[0]).isdisjoint(letters(sides[1]))
    ):
        return None
    return [_has(reader, side) for side in sides]


def read_size(reader: BaseReader, collection: Expr) -> Expr | None:
    """|A ∪ B|, and |A| beside it."""
    sizes = (group.args[0] for group in reader.habits.find("group") if group.name == "||" and group.args)
    is_set = is_operation(collection) or (is_capital(core(collection).name or "x") and any(map(is_operation, sizes)))
    return node("sum", _ELEMENT, _has(reader, collection), ONE, _UNIVERSE) if is_set else None


def as_argument(reader: BaseReader, syntax: Expr) -> Expr | None:
    """A set that an unnamed function is given is known by its spelling."""
    is_family = syntax.op == "script" and is_group(syntax.args[0], "{}") and syntax.args[1].op == "chain"
    if not (is_operation(syntax) or is_family or (is_group(syntax, "{}") and len(syntax.args) > 1)):
        return None
    reader.guesses.append(members.UNLISTED)
    members.doubt_a_moving_set(reader, letters(syntax))
    return sym(f"({members.label_of(reader, syntax)})")


def _has(reader: BaseReader, syntax: Expr) -> Expr:
    """1 if the set has the element, and otherwise 0."""
    parts = syntax.args
    if is_group(syntax, "()", "[]", "") and len(parts) == 1:
        return _has(reader, parts[0])
    if (inside := _complemented(reader, syntax)) is not None:
        return node("add", ONE, node("neg", _has(reader, inside)))
    if syntax.op == "times" and is_operation(syntax):
        if parts[0].op == "times" and parts[0].name != syntax.name:
            reader.doubt("it is not clear which operation on sets comes first")
        first, second = (_has(reader, part) for part in parts)
        both = node("mul", first, second)
        kept = {r"\cup": [first, second], r"\setminus": [first]}.get(syntax.name)
        return node("add", *kept, node("neg", both)) if kept else both
    if syntax.op == "big" and is_operation(syntax):
        # The reader of sums finds the range, for a body that has the same indices.
        total = reader.read(Expr("big", (_symbols(parts[0]), *parts[1:]), "sum"))
        if total.args[1].has("sum", "cases") or total.args[0].name not in letters(parts[0]):
            raise NotUnderstoodError("this range is not understood", syntax)
        with reader.binding(total.args[0].name):
            return node(_BIG[syntax.name], total.args[0], _has(reader, parts[0]), *total.args[2:])
    if is_letter(syntax, r"\emptyset"):
        return ZERO
    if not is_letter(core(syntax)) or not is_capital(core(syntax).name):
        raise NotUnderstoodError("only named sets are checked", syntax)
    name = scripts.take_apart(reader, syntax)
    if name.operations:
        raise NotUnderstoodError("a power of a set is not checked", syntax)
    if reader.table.symbol(name.base).remarks.keys() - {"set"} or plain(name.base) != name.base or name.base in "USX":
        reader.guesses.append(members.UNLISTED)  # it may be a particular set, or the whole space
    whole = name.symbol()
    return sym(rf"{MEMBERSHIP} \in {whole.name}]", _ELEMENT, *whole.args)


def _symbols(syntax: Expr) -> Expr:
    return node("row", node("num", name="1"), *(one for one in syntax.find("script") if is_letter(one.args[0])))


def _complemented(reader: BaseReader, syntax: Expr) -> Expr | None:
    if syntax.op == "script" and is_letter(syntax.args[2], "c", "C"):
        base, lower, _ = syntax.args
        return base if lower.op == "none" else syntax.with_args(base, lower, node("none"))
    head = syntax.args[0] if syntax.op == "script" else syntax
    if head.op == "accent" and head.name == "bar" and head is syntax:
        inside = head.args[0]
    elif is_letter(head) and head.name == rf"\bar{{{plain(head.name)}}}":
        inside = node("letter", name=plain(head.name))
    else:
        return None
    reader.guesses.append("a bar over a set may be its closure")
    return inside if head is syntax else syntax.with_args(inside, *syntax.args[1:])
