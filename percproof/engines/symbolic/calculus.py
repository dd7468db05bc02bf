"""Reading integrals, limits and series."""

from __future__ import annotations

from percproof.engines.symbolic import closed_forms, limits, standard, sums
from percproof.engines.symbolic.factors import real_only, together
from percproof.engines.symbolic.matrices import Value, entrywise
from percproof.engines.symbolic.parts import PartReader, Surroundings
from percproof.engines.symbolic.polynomials import INFINITE, Poly, Stuck, atom
from percproof.expr.tree import Expr


def read(reader: PartReader, tree: Expr, scope: Surroundings) -> Value:
    reader.has_hidden_domain = True  # it may diverge
    if tree.op == "limit":
        return _limit(reader, tree, scope)
    context = reader.context
    if tree.op == "antiderivative":  # an integral from some point or other
        (body, variable), op = tree.args, "integral"
        dummy = context.between(atom("origin").poly, reader.scalar(variable, scope))
    elif tree.op == "integral":
        (variable, body), op = tree.args[:2], "integral"
        dummy = context.between(*(_point(reader, limit, scope) for limit in tree.args[2:]))
    else:
        (variable, body), op = tree.args[:2], "series"
        dummy = context.index(reader.integer(tree.args[2], scope), None)
    if variable.args:
        raise Stuck

    def accumulate(value: Poly) -> Poly:
        evaluate = closed_forms.integral if op == "integral" else closed_forms.series
        closed = evaluate(context, dummy, value) if reader.evaluates else None
        return sums.linear(context, op, dummy, value) if closed is None else closed

    return entrywise(accumulate, reader.value(body, scope.guarded().binding(variable, dummy.poly)))


def _point(reader: PartReader, tree: Expr, scope: Surroundings) -> Poly:
    direction = standard.infinite_sign(reader, tree, scope)
    return INFINITE * direction if direction else real_only(reader.scalar(tree, scope))


def _limit(reader: PartReader, tree: Expr, scope: Surroundings) -> Poly:
    variable, body, where = tree.args
    point = _point(reader, where, scope)

    def value_at(near: Poly) -> Poly:
        return reader.scalar(body, scope.guarded().binding(variable, near))

    sides = [1] if point in (INFINITE, -INFINITE) else {"+": [1], "-": [-1], "": [1, -1]}[tree.name]
    first, *others = (limits.limit(reader.context, value_at, point, side) for side in sides)
    if any(together(other - first) for other in others):
        raise Stuck
    return first
