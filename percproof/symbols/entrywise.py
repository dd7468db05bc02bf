"""Writes out what is done to each entry of a vector: σ(z) for a function of numbers, and 1 - h and h^2 beside ⊙."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from msgspec import Struct

from percproof.expr.binding import free_names, fresh
from percproof.expr.definitions import Definition, derivative_at
from percproof.expr.tree import TWO, Expr, fn, literal, node

_ON_ARRAYS = ("transpose", "det", "trace", "rank", "norm", "inner", "cross", "hadamard", "diag", "abs")
_ACTIVATIONS = (r"\sigma", "f", "g", "h", r"\phi", r"\varphi", r"\psi")


def functions_of_numbers(trees: Sequence[Expr], definitions: Sequence[Definition]) -> frozenset[str]:
    """Those whose formula makes no sense of a vector, and unnamed ones whose slope is a factor of a ⊙."""
    found = {known.name for known in definitions if _needs_a_number(known)}
    products = [part for tree in trees for part in tree.find("fn") if part.name == "hadamard"]
    slopes = [slope for product in products for slope in map(_slope, product.args) if slope]
    unnamed = {function.name for function, _ in slopes} - {known.name for known in definitions}
    return frozenset(found | unnamed.intersection(_ACTIVATIONS))


def _needs_a_number(known: Definition) -> bool:
    if known.head.op != "call" or len(known.head.args) != 2 or known.ingredients:
        return False
    parts = list(known.body.walk())
    if known.body.has("dot", "at", "matrix", "sum") or any(part.name in _ON_ARRAYS for part in parts):
        return False
    if any(part.op == "pow" and part.args[0].free and part.args[0].op == "sym" for part in parts):
        return False  # x^2 may be an inner product
    return known.body.has("const", "cases") or any(
        part.op == "fn" and part.name not in ("max", "min") for part in parts
    )


def _slope(tree: Expr) -> tuple[Expr, Expr] | None:
    """The f and the z of f'(z)."""
    derivative = tree.args[1] if tree.op == "subs" else tree
    if derivative.op != "diff" or derivative.args[0].op != "call" or derivative.args[0].args[1:] != derivative.args[1:]:
        return None
    return derivative.args[0].args[0], tree.args[-1]


class Spreader(Struct, frozen=True):
    functions: frozenset[str]
    length: Callable[[Expr], Expr | None]  # of a tree that is a column

    def spread(self, tree: Expr, *, is_factor: bool = False) -> Expr:
        """`is_factor` is for an operand of ⊙ or of another function of vectors, and its terms."""
        if is_factor and (slope := _slope(tree)) and slope[0].name in self.functions:
            function, point = slope[0], self.spread(slope[1])
            return self._each(point, lambda entry: derivative_at(function, entry)) or tree
        goes_on = tree.name in ("hadamard", "log", "diag", "transpose") or (
            is_factor and tree.op in ("add", "neg", "mul")
        )
        tree = tree.map(lambda child: self.spread(child, is_factor=goes_on))
        if tree.op == "call" and tree.args[0].name in self.functions and len(tree.args) == 2:
            return self._each(tree.args[1], lambda entry: node("call", tree.args[0], entry)) or tree
        if is_factor and tree.op == "pow" and tree.args[1] == TWO and self.length(tree.args[0]):
            return fn("hadamard", tree.args[0], tree.args[0].with_span(None)).with_span(tree.span)
        if is_factor and tree.op == "add" and (vector := next(filter(self.length, tree.args), None)):
            return tree.map(lambda term: term if literal(term) is None else self._each(vector, lambda _: term) or term)
        return tree

    def _each(self, vector: Expr, value: Callable[[Expr], Expr]) -> Expr | None:
        if (size := self.length(vector)) is None:
            return None
        index = fresh(r"\iota", free_names(vector, size))
        return node("array", index, value(node("at", vector, index)), size)
