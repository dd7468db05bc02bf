"""Reading derivatives, of numbers, vectors and matrices."""

from __future__ import annotations

from msgspec.structs import replace

from percproof.engines.symbolic import matrices
from percproof.engines.symbolic.conditions import NEGATIVE, POSITIVE, Bounds
from percproof.engines.symbolic.context import Context
from percproof.engines.symbolic.derivatives import differentiate
from percproof.engines.symbolic.factors import real_only
from percproof.engines.symbolic.matrices import Matrix, Value, entrywise, matrix
from percproof.engines.symbolic.parts import PartReader, Surroundings
from percproof.engines.symbolic.polynomials import ZERO, Atom, Poly, Stuck
from percproof.engines.symbolic.rewriting import rewrite
from percproof.expr.tree import Expr
from percproof.goals import Variable


def read(reader: PartReader, tree: Expr, scope: Surroundings) -> Value:
    """The body is read with a stand-in for the variable, of which nothing is known that holds only at one point."""
    context, (body, variable) = reader.context, tree.args
    symbol = variable
    while symbol.op in ("at", "array"):
        symbol = symbol.args[symbol.op == "array"]
    if symbol.op != "sym":
        raise Stuck
    name, bound = scope.aliases.get(symbol.name, symbol.name), scope.values.get(symbol.name)
    declared = context.variables.get(name, Variable("")) if bound is None else Variable("")
    if isinstance(bound, Matrix) or declared.kind == "complex" or (bound is None and context.is_random(name)):
        raise Stuck
    alias = next(context.names)
    context.variables[alias] = Variable(symbol.name, shape=declared.shape)
    if symbol.args or declared.shape:
        context.bounds[alias] = _interior(context.bounds.get(name, Bounds()))
    else:
        context.bounds[alias] = _around(context, real_only(reader.scalar(symbol, scope)), name if bound is None else "")
    values = {other: value for other, value in scope.values.items() if other != symbol.name}
    inside = replace(scope, values=values, aliases={**scope.aliases, symbol.name: alias})
    function, argument = reader.value(body, inside), reader.value(variable, inside)
    reader.has_hidden_domain |= body.has("fn", "cases", "pow")

    def restore(factor: Atom) -> Poly | None:
        if factor.op == "sym" and factor.name == alias:
            return reader.entry_of(name, list(factor.args)) if bound is None else matrices.scalar(bound)
        return None

    def slope(of: Poly, by: Poly) -> Poly:
        if by.atom is None or by.atom.name != alias:
            raise Stuck
        return rewrite(context, differentiate(context, of, by.atom), restore, lambda factor: alias in factor.free)

    if not (isinstance(function, Matrix) and isinstance(argument, Matrix)):
        return entrywise(slope, function, argument)
    (rows, outputs), (columns, inputs) = matrices.as_vector(function), matrices.as_vector(argument)
    jacobian = matrix(rows, columns, lambda row, column: slope(outputs(row), inputs(column)))
    return matrices.transpose(jacobian) if tree.name == "denominator" else jacobian


def _interior(bounds: Bounds) -> Bounds:
    """Strict bounds hold near a point as well as at it."""
    return Bounds(bounds.low if bounds.open_low else None, bounds.high if bounds.open_high else None, True, True)


def _around(context: Context, point: Poly, name: str | int) -> Bounds:
    known, signs = _interior(context.bounds.get(name, Bounds())), context.signs(point)
    low = ZERO if known.low is None and signs == POSITIVE else known.low
    return Bounds(low, ZERO if known.high is None and signs == NEGATIVE else known.high, True, True)
