"""A margin constraint, a sum of hinge losses and a distance are compared with the geometry that they stand for."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from random import Random
from typing import Any

from msgspec import Struct

from percproof.evidence import Finding, Witness
from percproof.expr.tree import ONE, ZERO, Expr, fn, joined, node, rel, sym
from percproof.knowledge.mending import in_words
from percproof.knowledge.problems import Naming, families, quantities, unfonted

_METHOD = "exact geometry"
_NORMALS = {(3, 4): 5, (-12, 5): 13, (0, 1): 1, (8, -15): 17}  # with their lengths


class Parts(Struct, frozen=True):
    naming: Naming
    weights: str
    point: str
    label: str
    bias: str
    slack: str


def parts_of(plain: Expr, naming: Naming, weights: set[str], slacks: set[str]) -> Parts | None:
    """If it has the product of the weights with one point, and otherwise at most a label, a bias and a slack."""
    for product in plain.find("mul", "dot", "fn")[::-1]:
        names = [use.name for use in product.find("sym") if use.name in quantities(plain)]
        if len(own := weights & {*names}) == 1 and len({*names}) > 1 and not product.has("add", "div"):
            at = names.index(min(own))
            point = names[at + 1] if names[at + 1 :] else names[at - 1]
            others = quantities(plain) - own - {point}
            scaling = {name for part in plain.find("mul") for one in part.args if (name := one.name) in others}
            found = [scaling - slacks, others - scaling - slacks - families(plain), slacks]
            if all(len(one) < 2 for one in found) and others <= set[str]().union(*found):
                return Parts(naming, min(own), point, *(min(one, default="") for one in found))
    return None


def hinge_in(tree: Expr) -> Expr | None:
    found = [
        part for part in tree.find("fn") if part.name in ("max", "min") and len(part.args) == 2 and ZERO in part.args
    ]
    return found[0] if len(found) == 1 else None


def check_margin(tree: Expr, parts: Parts) -> Finding:
    def compared(plain: Expr, field: Expr) -> Expr:
        short = node("add", ONE, node("neg", node("mul", sym(parts.label), field)))
        if plain.name in ("<=", ">="):
            small, large = plain.args[:: 1 if plain.name == "<=" else -1]
            spared = [node("neg", sym(parts.slack))] * bool(parts.slack)
            return rel(node("add", small, node("neg", large)), "=", joined("add", [short, *spared]))
        if not (hinge := hinge_in(plain)) or any(hinge in one.walk() for one in plain.find("neg")):
            raise ValueError("it has no hinge loss")
        return rel(hinge, "=", fn("max", ZERO, short))

    return _judged(tree, parts, compared, "as the amount by which a point falls short of the margin")


def check_distance(tree: Expr, parts: Parts) -> Finding:
    def compared(plain: Expr, field: Expr) -> Expr:
        # The nearest point of the plane lies along its normal.
        normal = sym(parts.weights)
        step = node("mul", node("div", field, fn("inner", normal, normal)), normal)
        return rel(fn("abs", plain.args[1] if plain.op == "rel" else plain), "=", fn("norm", step))

    return _judged(tree, parts, compared, "as the distance from a point to the plane")


def check_order(objective: Expr, earlier: Expr) -> Finding:
    """Of two weight vectors, both objectives must prefer the same."""
    from percproof.subjects.claims import CASES, value_of  # it loads the engine

    def gain(tree: Expr, weights: list[Fraction]) -> Any:
        body = unfonted(tree.args[0])
        return value_of(body, {min(body.free): weights}) * (1 if tree.op == "maximise" else -1)

    for rng in map(Random, range(CASES)):
        lengths = rng.sample([Fraction(k, 20) for k in range(1, 80)], 2)
        normals = zip(lengths, rng.sample([*_NORMALS], 2), strict=True)
        pair = [[length / _NORMALS[normal] * entry for entry in normal] for length, normal in normals]
        try:
            ours, theirs = (gain(tree, pair[0]) > gain(tree, pair[1]) for tree in (objective, earlier))
        except (ValueError, TypeError):
            return Finding("unknown", _METHOD, "The two objectives were not compared.")
        if ours != theirs:
            witness = Witness({"one choice of weights": in_words(pair[0]), "another": in_words(pair[1])})
            message = "Of two choices of weights, it prefers the one with the narrower margin."
            return Finding("fails", _METHOD, message, witness=witness, fix="Minimise the norm, or its square.")
    return Finding("tested", _METHOD, "It ranks weights as the objective before it does.", CASES)


def _judged(tree: Expr, parts: Parts, compared: Callable[[Expr, Expr], Expr], description: str) -> Finding:
    from percproof.subjects.claims import Sense, judged  # it loads the engine

    def sense(bias: list[Expr]) -> Sense:
        field = joined("add", [fn("inner", sym(parts.weights), sym(parts.point)), *bias])

        def worlds(written: Expr) -> Iterator[list[tuple[Expr, dict[str, Any]]]]:
            written = written.args[1] if tree.op != "rel" else written
            relation = compared(_at_one_point(parts.naming.plain(written)), field)
            return ([(relation, _values(parts, rng)) for _ in range(3)] for rng in map(Random, range(100)))

        return Sense(description, worlds)

    biases = [[sym(parts.bias)], [node("neg", sym(parts.bias))]] if parts.bias else [[]]
    return judged(tree if tree.op == "rel" else rel(sym("@"), "=", tree), [*map(sense, biases)], _METHOD)


def _at_one_point(tree: Expr) -> Expr:
    return sym(tree.name) if tree.op == "sym" else tree.map(_at_one_point)


def _values(parts: Parts, rng: Random) -> dict[str, Any]:
    scale = Fraction(rng.randint(1, 6), 5)
    values: dict[str, Any] = {name: Fraction(rng.randint(1, 9), 2) for name in (parts.bias, parts.slack)}
    values[parts.weights] = [scale * entry for entry in rng.choice([*_NORMALS])]
    return values | {parts.point: [Fraction(rng.randint(-6, 6), 4) for _ in range(2)], parts.label: rng.choice((1, -1))}
