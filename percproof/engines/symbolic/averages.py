"""Reading means, probabilities, variances and covariances."""

from __future__ import annotations

from msgspec.structs import replace

from percproof.engines.symbolic import functions, matrices
from percproof.engines.symbolic.conditions import NONNEGATIVE
from percproof.engines.symbolic.context import Context
from percproof.engines.symbolic.factors import real_only
from percproof.engines.symbolic.matrices import Value, entrywise, matrix
from percproof.engines.symbolic.parts import PartReader, Surroundings
from percproof.engines.symbolic.polynomials import ONE, Atom, Name, Poly, Stuck, nested_atoms
from percproof.engines.symbolic.probability import Expectation, Law
from percproof.expr.binding import free_names
from percproof.expr.tree import Expr


def read(reader: PartReader, tree: Expr, scope: Surroundings) -> Value:
    expectation = Expectation(reader.context, lambda draw: _law(reader, draw, scope))
    inside = scope.guarded()

    def mean(value: Poly) -> Poly:
        found = expectation.of(value)
        if scope.aliases and not scope.aliases.keys().isdisjoint(_parameters(reader.context, found)):
            raise Stuck  # its derivative would be taken for 0
        return found

    def event(statement: Expr) -> Poly:
        return functions.indicator(reader.context, reader.condition(statement, inside))

    if tree.op in ("variance", "covariance"):
        (rows, first), (columns, second) = (
            matrices.as_vector(reader.value(a, inside)) for a in (tree.args[0], tree.args[-1])
        )

        def covariance(row: Poly, column: Poly) -> Poly:
            a, b = real_only(first(row)), real_only(second(column))
            spread = mean(a * b) - mean(a) * mean(b)
            if a == b:
                reader.hint(spread, NONNEGATIVE, scope)
            return spread

        return matrix(rows, columns, covariance)
    value = reader.value(tree.args[0], inside) if tree.op == "expect" else event(tree.args[0])
    given = event(tree.args[1]) if tree.args[1:] else ONE
    weight = reader.inverse(mean(given), scope)
    return entrywise(lambda item: mean(item * given) * weight, value)


def _law(reader: PartReader, draw: Atom, scope: Surroundings) -> Law | None:
    law = reader.context.variables[draw.name].law
    if law is None:
        return None
    indices = {letter: draw.args[place] for letter, place in reader.letters[str(draw.name)].items()}
    return Law(law.name, [reader.scalar(part, replace(scope, values=indices, is_guarded=True)) for part in law.args])


def _parameters(context: Context, value: Poly) -> list[Name]:
    """The symbols on which the means in a value depend without showing it, through the distributions of their draws."""
    draws = [name for factor in nested_atoms(value) if factor.op == "expect" for name in factor.free]
    found: list[Name] = []
    for name in draws:
        if context.is_random(name):
            variable = context.variables[name]
            parts = filter(None, (variable.law, variable.low, variable.high, *variable.values))
            fresh = [other for other in free_names(*parts) if other not in found]
            found += fresh
            draws += fresh
    return found
