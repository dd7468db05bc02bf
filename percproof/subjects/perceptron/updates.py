"""The updates of a text, and the fields that they are meant to correct, in any letters."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence

from msgspec import Struct

from percproof.expr.tree import Expr, fn, joined, literal, node, sym
from percproof.knowledge.problems import base_name, unbolded

TIMED = "_{#}"
_AGE = re.compile(r"'|[_^]\{(?:\\text\{)?\(?(?:n ?e ?w|o ?l ?d)\)?\}+")
_INDICES = frozenset([*"ijkmnpqst", r"\tau"])
_INCREMENT = r"\Delta "


class Update(Struct, frozen=True):
    new: Expr
    old: Expr
    change: Expr


def offset(index: Expr) -> int | None:
    """Of an index that is a letter, give or take a number."""
    terms = index.args if index.op == "add" else (index,)
    numbers = [value for term in terms if (value := literal(term)) is not None]
    letters = [term for term in terms if literal(term) is None]
    return int(sum(numbers)) if len(letters) == 1 and letters[0].op == "sym" and not letters[0].args else None


def timed_in(trees: Sequence[Expr]) -> tuple[str, ...]:
    """The symbols that have an index such as k + 1 somewhere, and so change from step to step."""
    uses = (use for tree in trees for use in _scripted(tree).find("sym"))
    return tuple(sorted({use.name for use in uses if use.args and offset(use.args[-1])}))


def plain(tree: Expr, timed: Collection[str]) -> Expr:
    """One name for a symbol in any font. A fixed index, as in a bias w_0, is part of the name, unless it is a time."""

    def named(part: Expr) -> Expr:
        if part.op != "sym":
            return part.map(named)
        if part.name in timed:
            return sym(base_name(part.name) + TIMED, named(part.args[-1]))
        fixed = "".join(f"_{{{index.name}}}" for index in part.args if index.op == "num")
        return sym(base_name(part.name) + fixed, *(named(index) for index in part.args if index.op != "num"))

    return named(_scripted(tree))


def _scripted(tree: Expr) -> Expr:
    """Each way to write an index becomes one. A feature map's value is a pattern, and a kernel an inner product."""
    tree = tree.map(_scripted)
    head, *rest = tree.args or (tree,)
    if tree.op == "sym":
        name = unbolded(tree.name).replace(r"_{\ast}", "")
        if rest and head.op == "num":
            return sym(name.replace("#", head.name, 1), *rest)
        return sym(name, *tree.args)
    if tree.op == "subs" and rest[0].op == "sym":  # y(n), where y was taken for a function of something else
        return sym(rest[0].name + "^{(#)}", rest[1])
    if tree.op not in ("call", "pow", "at") or head.op != "sym" or not rest:
        return tree
    is_index = offset(rest[0]) is not None and {name.lower() for name in rest[0].free} <= _INDICES
    spelling = "".join(one.name for one in rest[0].args)
    if tree.op == "pow" and spelling in ("new", "old"):
        return sym(f"{head.name}^{{{spelling}}}", *head.args)
    if is_index or tree.op == "at" or (tree.op == "call" and rest[0].op == "num"):
        return sym(head.name + "^{(#)}", *head.args, *rest)
    if tree.op == "pow":
        return tree
    if rest[1:]:
        return fn("inner", *rest) if len(rest) == 2 and rest[0].name == rest[1].name else tree
    return sym(head.name, *rest[0].args) if rest[0].op == "sym" else node("mul", head, *rest)


def stem(name: str) -> str:
    """The same for a symbol before and after an update."""
    return _AGE.sub("", name.removesuffix(TIMED).removeprefix(_INCREMENT))


def update_in(tree: Expr) -> Update | None:
    if (tree.op, tree.name) != ("rel", "=") or (new := tree.args[0]).op != "sym":
        return None
    if new.name.startswith(_INCREMENT):
        return Update(new, sym(stem(new.name), *new.args), tree.args[1])
    old, *changes = tree.args[1].args if tree.args[1].op == "add" else (new,)
    if len(changes) != 1 or old.op != "sym" or stem(old.name) != stem(new.name):
        return None
    if not new.name.endswith(TIMED) or new == old:
        return Update(new, old, changes[0]) if new.args == old.args else None
    later, earlier = (offset(one.args[-1]) if one.args else None for one in (new, old))
    return Update(new, old, changes[0]) if earlier is not None and later == earlier + 1 else None


def factors(tree: Expr) -> list[Expr]:
    """Of a product in any form, without their signs."""
    if tree.op in ("mul", "dot", "neg") or tree.name in ("inner", "transpose"):
        return [factor for child in tree.args for factor in factors(child)]
    return [tree]


def flat(tree: Expr, copies: Expr | None = None) -> Expr:
    """For one pattern with one entry, or for `copies` of it. An update that is a product treats all entries alike."""
    if tree.op == "sym":
        return sym(stem(tree.name))
    if tree.op == "sum":
        body = flat(tree.args[1], copies)
        return node("mul", copies, body) if copies else body
    parts = tuple(flat(child, copies) for child in tree.args)
    return joined("mul", parts) if tree.op == "dot" or tree.name in ("inner", "transpose") else tree.with_args(*parts)


def fields_in(tree: Expr) -> Iterator[tuple[Expr, Expr]]:
    """In a flat tree, each label with the field that it multiplies: weights times a pattern, or multipliers times
    labels and the overlap of two patterns. A bias may be added."""
    for product in tree.find("mul"):
        first, *rest = factors(product)
        for label, others in ((first, rest), (rest[-1], [first, *rest[:-1]])):
            terms = others[0].args if len(others) == 1 and others[0].op == "add" else [joined("mul", others)]
            *bias, main = sorted(map(factors, terms), key=len)
            is_dual = len(main) > 2 and len(set(main)) == len(main) - 1 and len(set(main) - {label}) == 2
            is_primal = len(main) == len(set(main) - {label}) == 2
            symbols = [label, *main, *(one for term in bias for one in term)]
            if (is_dual or is_primal) and len(symbols) <= len(main) + 2 and all(one.op == "sym" for one in symbols):
                yield label, joined("add", terms)


def label_for(written: Expr, label: str) -> list[Expr]:
    """The label that a formula may lack, with the index of its last pattern."""
    last = next((use for use in written.args[1].find("sym")[::-1] if use.args), sym(""))
    slots = "^{(#)}" if "^{(#)}" in last.name else "_{#}" * len(last.args[-1:])
    return [sym(stem(label) + slots, *last.args[-1:])] if label else []
