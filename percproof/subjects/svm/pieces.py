"""The pieces of a dual problem in normal form: its objective, each constraint, and the formula for the weights."""

from typing import Literal

import sympy
from msgspec import Struct
from msgspec.structs import replace

from percproof.expr.tree import ONE, TWO, Expr, fn, node, rel, sym
from percproof.subjects.svm.algebra import (
    Expansion,
    Form,
    a,
    constant_tree,
    degree,
    each,
    form,
    ratio,
    terms,
    tidy,
    tree_of,
)
from percproof.subjects.svm.vocabulary import SIZE, NotUnderstood

Kind = Literal["objective", "weights", "=", ">="]


class Piece(Struct, frozen=True):
    """A constraint says that its terms add up to 0, or to at least 0."""

    kind: Kind
    terms: Expansion
    ball: tuple[Expansion, Form] | None = None  # a vector and a radius, where the terms are radius² - |vector|²

    @property
    def is_constraint(self) -> bool:
        return self.kind in ("=", ">=")

    @property
    def pointwise(self) -> bool:
        return any(product.has(each) for product in self.terms)

    @property
    def is_ceiling(self) -> bool:
        return bool(self.terms.get(a(each), sympy.S.Zero).is_negative)

    def agrees(self, other: "Piece") -> bool:
        factor = ratio(self.terms, other.terms) if self.kind == other.kind else None
        if factor is None:
            return False
        return bool({"=": factor.is_nonzero, ">=": factor.is_positive}.get(self.kind, factor == 1))

    def scaled(self, factor: Form, unit: Form) -> "Piece":
        """With the objective multiplied by `factor`, and `unit` times a written for each multiplier a."""

        def rescaled(parts: Expansion, by: Form) -> Expansion:
            return {product: tidy(by * unit ** degree(product) * value) for product, value in parts.items()}

        ball = self.ball and (rescaled(self.ball[0], 1), self.ball[1])
        return replace(self, terms=rescaled(self.terms, factor if self.kind == "objective" else 1), ball=ball)

    def tree(self) -> Expr:
        """In standard names, as an author would write it."""
        if not self.is_constraint:
            return node("maximise", tree_of(self.terms)) if self.kind == "objective" else tree_of(self.terms)
        if self.ball:
            return rel(fn("norm", tree_of(self.ball[0])), "<=", constant_tree(self.ball[1]))
        lead = self.terms[max(self.terms, key=degree)]
        if not (lead.is_positive or lead.is_negative):
            raise NotUnderstood("the sign of a coefficient depends on the constants")
        left = {product: tidy(value / lead) for product, value in self.terms.items() if degree(product)}
        right = {product: tidy(-value / lead) for product, value in self.terms.items() if not degree(product)}
        statement = rel(tree_of(left), "<=" if self.kind == ">=" and lead.is_negative else self.kind, tree_of(right))
        return node("forall", sym(each.name), statement, ONE, SIZE) if self.pointwise else statement


def piece(tree: Expr) -> Piece:
    """From a tree in standard names. What is neither an objective nor a relation is the value of the weights."""
    if tree.op in ("minimise", "maximise"):
        return Piece("objective", terms(form(tree.args[0])))
    statement = tree.args[1] if tree.op == "forall" else tree
    if statement.op == "and":
        raise NotUnderstood("it has two bounds in one")
    if statement.op != "rel":
        return Piece("weights", terms(form(tree, "column")))
    if statement.name not in ("=", "<=", ">="):
        raise NotUnderstood("it is neither an equation nor an inequality")
    small, large = statement.args if statement.name == "<=" else reversed(statement.args)
    if small.name == "norm" and form(large).is_positive:
        small, large = node("pow", small, TWO), node("pow", large, TWO)
    excess = node("add", large, node("neg", small))
    excess = tree.replaced((1,), excess) if tree.op == "forall" else excess
    return Piece("=" if statement.name == "=" else ">=", terms(form(excess)))
