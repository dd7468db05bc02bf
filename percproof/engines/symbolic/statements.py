"""From a statement's tree to conditions on normal forms."""

from __future__ import annotations

from collections.abc import Callable

from percproof.engines.symbolic import matrices, sums
from percproof.engines.symbolic.conditions import (
    NONNEGATIVE,
    NULL,
    RELATIONS,
    All,
    Condition,
    Either,
    Every,
    Sign,
    implies,
    negate,
)
from percproof.engines.symbolic.context import Context
from percproof.engines.symbolic.factors import complex_parts, real_only
from percproof.engines.symbolic.matrices import Matrix, Value
from percproof.engines.symbolic.parts import PartReader, Surroundings
from percproof.engines.symbolic.polynomials import ONE, ZERO, Poly, Stuck
from percproof.expr.tree import INFINITY, Expr


def read(reader: PartReader, tree: Expr, scope: Surroundings) -> Condition:
    if tree.op == "rel":
        return relation(reader.context, tree.name, *sides(reader, tree, scope))
    if tree.op == "forall":
        variable, body, low, high = tree.args
        start, end = reader.integer(low, scope), None if high == INFINITY else reader.integer(high, scope)
        inside = scope.guarded(end is not None and not reader.context.proves(end - start, NONNEGATIVE))
        return _for_each(reader.context, start, end, lambda k: read(reader, body, inside.binding(variable, k)))
    if tree.op not in ("and", "or", "not", "implies", "iff"):
        raise Stuck
    # A later part need not be defined where an earlier one has settled the matter.
    parts = tuple(read(reader, part, scope.guarded(len(tree.args) > 1)) for part in tree.args)
    match tree.op:
        case "and":
            return All(parts)
        case "or":
            return Either(parts)
        case "not":
            return negate(parts[0])
        case "implies":
            return implies(parts[:1], parts[1])
    return All((implies(parts[:1], parts[1]), implies(parts[1:], parts[0])))


def sides(reader: PartReader, tree: Expr, scope: Surroundings) -> tuple[Value, Value]:
    left, right = (reader.value(part, scope) for part in tree.args)
    rows, columns = matrices.shape(left)
    if tree.has("diff") and ONE in (rows, columns) and matrices.shape(right) == (columns, rows):
        right = matrices.transpose(right)
    return left, right


def relation(context: Context, sign: str, left: Value, right: Value) -> Condition:
    if sign not in RELATIONS:
        raise Stuck
    difference = matrices.add([left, matrices.multiply(context, -ONE, right)])
    if not isinstance(difference, Matrix):
        if not complex_parts(difference)[1] or sign not in ("=", "!="):
            return Sign(real_only(difference), RELATIONS[sign])
        return _vanishes(difference) if sign == "=" else negate(_vanishes(difference))
    if sign not in ("=", "!="):
        raise Stuck
    if difference.rows == matrices.FITTING:  # a multiple of the identity
        return relation(context, sign, difference.entry(ONE, ONE), ZERO)
    if sign == "!=":

        def squares(row: Poly) -> Poly:
            return sums.summation(context, ONE, difference.columns, lambda k: real_only(difference.entry(row, k)) ** 2)

        return Sign(sums.summation(context, ONE, difference.rows, squares), RELATIONS[">"])

    def of_row(row: Poly) -> Condition:
        return _for_each(context, ONE, difference.columns, lambda column: _vanishes(difference.entry(row, column)))

    return _for_each(context, ONE, difference.rows, of_row)


def _vanishes(value: Poly) -> Condition:
    real, imaginary = complex_parts(value)
    return All((Sign(real, NULL), Sign(imaginary, NULL))) if imaginary else Sign(real, NULL)


def _for_each(context: Context, low: Poly, high: Poly | None, body: Callable[[Poly], Condition]) -> Condition:
    if high is not None and (values := sums.unrolled(low, high)) is not None:
        return All(tuple(map(body, values)))
    dummy = context.index(low, high)
    return Every(dummy, body(dummy.poly))
