"""Each occurrence of a letter in a syntax tree: what it stands as, and what binds it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from percproof.expr.tree import Expr
from percproof.latex.spelling import core, is_group, is_letter, items, letters

Position = Literal["value", "index", "exponent", "argument", "limit"]

_SERIES = ("sum", "prod", "bigcup", "bigcap")
_MARKS = frozenset({"*", "+", "-", r"\top", r"\dagger", r"\perp", r"\#", r"\partial", r"\nabla", r"\cdot", r"\infty"})


class Use(Struct, frozen=True, eq=False):
    node: Expr
    position: Position
    owner: Expr | None  # the scripted symbol of an index, or the function of an argument
    binders: tuple[Expr, ...]  # those round it, outermost first
    is_bound: bool
    is_called: bool = False

    @property
    def name(self) -> str:
        return self.node.name


def is_series(node: Expr) -> bool:
    return node.op == "big" and node.name in _SERIES


def variables(binder: Expr) -> list[Expr]:
    """What it runs over. Of i < j, both may be meant."""
    if binder.op == "integral":
        return _named(binder.args[3])
    return [variable for condition in items(binder.args[1]) for variable in _ranging(condition)]


def sole_variable(binder: Expr) -> Expr | None:
    found = variables(binder)
    if binder.args[1].name in ("<", "!=") and binder.op == "big" and len(found) == 2:
        found = found[:1]
    return found[0] if len(found) == 1 and is_letter(found[0]) else None


def bound_names(binder: Expr) -> set[str]:
    """A sum over the x_i of a set binds the i too."""
    return {
        name
        for variable in variables(binder)
        for name in letters(variable)
        if name in "ijkl" or name == core(variable).name
    }


def _ranging(condition: Expr) -> list[Expr]:
    if condition.op == "times":
        return [variable for part in condition.args for variable in _ranging(part)]
    if condition.op != "chain":
        return _named(condition)
    signs = condition.name.partition(" :")[0].split()
    sides = condition.args[: len(signs) + 1]
    if signs[0] in ("<", "<=") and (len(signs) > 1 or sides[0].op == "num"):
        return [variable for side in sides[1 : max(2, len(signs))] for variable in _named(side)]
    return _ranging(sides[0]) + (_named(sides[1]) if signs[0] in ("<", "!=") else [])


def _named(node: Expr) -> list[Expr]:
    if is_letter(core(node)):
        return [node]
    return [one for part in node.args for one in _named(part)]


def uses(tree: Expr) -> list[Use]:
    return list(_uses(tree, "value", None, (), frozenset()))


def _uses(
    node: Expr, position: Position, owner: Expr | None, binders: tuple[Expr, ...], bound: frozenset[str]
) -> Iterator[Use]:
    if node.op == "letter":
        if node.name not in _MARKS:
            yield Use(node, position, owner, binders, node.name in bound)
    elif node.op in ("big", "integral"):
        inside = bound | bound_names(node)
        yield from _uses(node.args[0], "value", None, (*binders, node), inside)
        for limit in node.args[1:]:
            yield from _uses(limit, "limit", None, binders, inside)
    elif node.op == "script":
        base, lower, upper = node.args
        inside = bound | _ranged_in_script(node)
        yield from _uses(base, position, owner, binders, inside)
        is_limit = position == "limit" or lower.op == "chain"
        yield from _uses(lower, "limit" if is_limit else "index", node, binders, inside)
        if not is_letter(upper, "T"):
            raised: Position = "index" if is_group(upper, "()", "[]") and is_letter(base) else "exponent"
            yield from _uses(upper, "limit" if is_limit else raised, node, binders, inside)
    elif node.op == "row":
        for at, factor in enumerate(node.args):
            before, after = node.args[at - 1] if at else None, node.args[at + 1 : at + 2]
            if position == "value" and before and _is_argument(before, factor):
                own = _uses(factor, "argument", before, binders, bound)
            else:
                own = _uses(factor, position, owner, binders, bound)
            is_called = bool(after) and is_group(core(after[0]), "()")
            yield from (replace(use, is_called=True) if is_called and use.node is core(factor) else use for use in own)
            bound |= _ranged_in_script(factor) | _reaching_on(factor)
    else:
        if is_group(node, "{}") and node.args and node.args[0].name == "|":
            bound |= letters(node.args[0].args[0]) & letters(node.args[0].args[1])
        for part in node.args:
            yield from _uses(part, position, owner, binders, bound)
            bound |= _reaching_on(part) if node.op in ("add", "times") else frozenset()


def _is_argument(before: Expr, factor: Expr) -> bool:
    head = core(before)
    return head.op == "word" or (head.op == "letter" and is_group(core(factor), "()"))


def _ranged_in_script(node: Expr) -> frozenset[str]:
    r"""As in (x_i)_{i=1}^n and E_{x \sim p}."""
    conditions = [one for one in items(node.args[1]) if one.op == "chain"] if node.op == "script" else []
    return frozenset(core(variable).name for condition in conditions for variable in _ranging(condition))


def _reaching_on(term: Expr) -> frozenset[str]:
    """Authors leave out the brackets round a sum's terms, so its index may still be bound in those after it."""
    if term.op == "big":
        return frozenset(bound_names(term)) | _reaching_on(term.args[0])
    if term.op in ("neg", "times", "row", "derivative", "integral", "bar") or is_group(term, ""):
        return frozenset().union(*map(_reaching_on, term.args))
    return frozenset()
