"""An update that is written as an assignment must move the author's own field of a pattern towards its label."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from random import Random

from percproof.evidence import Finding
from percproof.expr.binding import substitute
from percproof.expr.tree import Expr, joined, node, rel, sym
from percproof.knowledge.problems import base_name
from percproof.subjects import Obligation, Statement

_REACH = 15  # statements


def factors(tree: Expr) -> list[Expr]:
    """Of a product in any form, without their signs."""
    if tree.op in ("mul", "dot", "neg") or tree.name in ("inner", "transpose"):
        return [factor for child in tree.args for factor in factors(child)]
    return [tree]


def _flat(tree: Expr) -> Expr:
    """For one pattern with one entry. Nothing is lost, as an update that is a product treats all entries alike."""
    if tree.op == "sym":
        return sym(base_name(tree.name) + "".join(index.name for index in tree.args if index.op == "num"))
    parts = tuple(map(_flat, tree.args))
    return joined("mul", parts) if tree.op == "dot" or tree.name in ("inner", "transpose") else tree.with_args(*parts)


def corrections(statements: Sequence[Statement]) -> Iterator[Obligation]:
    trees = [_flat(statement.tree) for statement in statements]
    for number, (statement, tree) in enumerate(zip(statements, trees, strict=True)):
        if tree.name != "=" or statement.role not in ("label", "definition") or tree.args[1].op != "add":
            continue
        head, (old, *changes) = tree.args[0], tree.args[1].args
        if statement.tree.args[0] != statement.tree.args[1].args[0] or head != old or head.op != "sym" or changes[1:]:
            continue
        used = factors(changes[0])
        fields = (
            one
            for near in trees[max(0, number - _REACH) : number + _REACH]
            if near is not tree
            for one in _fields(near)
        )
        for label, field in fields if all(one.op in ("sym", "num") for one in used) else ():
            if label in used and head.name in field.free and head != label and _is_of(head, used, field):
                description = "an update must move the field of its pattern towards the label"
                yield Obligation(
                    statement=statement, description=description, check=check, arguments=(statement.tree, label, field)
                )
                break


def _fields(tree: Expr) -> Iterator[tuple[Expr, Expr]]:
    """Each label, with the field that it multiplies: the weights times a pattern, perhaps with a bias."""
    for product in tree.find("mul"):
        label, *rest = factors(product)
        terms = rest[0].args if len(rest) == 1 and rest[0].op == "add" else [joined("mul", rest or [label])]
        parts = [factors(term) for term in terms]
        if (
            label.op == "sym"
            and sorted(map(len, parts)) in ([2], [1, 2])
            and all(one.op == "sym" for part in parts for one in part)
        ):
            yield label, joined("add", terms)


def _is_of(head: Expr, used: Sequence[Expr], field: Expr) -> bool:
    """The change has whatever the field multiplies its head by, and no other symbol of the field."""
    own = next(factors(term) for term in (field.args if field.op == "add" else [field]) if head.name in term.free)
    return {one.name for one in used} & field.free == {one.name for one in own} - {head.name}


def check(tree: Expr, label: Expr, field: Expr) -> Finding:
    from percproof.subjects.claims import Sense, judged  # it loads the engine

    def worlds(update: Expr) -> Iterator[list[tuple[Expr, dict[str, Fraction]]]]:
        head, new = _flat(update).args
        if update.args[0] != tree.args[0]:
            raise ValueError("it updates something else")
        raised = rel(node("mul", label, substitute(field, {head.name: new})), ">", node("mul", label, field))
        for rng in map(Random, range(200)):
            values = {name: Fraction(rng.randint(1, 9), 4) for name in sorted(raised.free)}
            values |= {name: values[name] * rng.choice((1, -1)) for name in sorted(field.free)}
            yield [(raised, values | {label.name: Fraction(rng.choice((1, -1)))})]

    return judged(tree, [Sense("for either label, at any positive rate", worlds)], "exact updates")
