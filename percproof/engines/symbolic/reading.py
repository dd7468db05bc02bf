"""From a tree to its normal form."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cache, reduce

from percproof.engines.symbolic import functions, matrices, special, standard, statements, sums
from percproof.engines.symbolic.conditions import NONNEGATIVE, POSITIVE, Condition
from percproof.engines.symbolic.matrices import Matrix, Value, entry, entrywise, matrix, scalar
from percproof.engines.symbolic.parts import PartReader, Surroundings
from percproof.engines.symbolic.polynomials import ONE, PI, ZERO, Name, Poly, Stuck, constant, spend
from percproof.engines.symbolic.rewriting import close_binder
from percproof.expr.binding import free_names
from percproof.expr.tree import INFINITY, Expr, literal


class TreeReader(PartReader):
    def condition(self, tree: Expr, scope: Surroundings) -> Condition:
        return statements.read(self, tree, scope)

    def value(self, tree: Expr, scope: Surroundings) -> Value:
        spend(2)
        context, args = self.context, tree.args
        match tree.op:
            case "num":
                return constant(Fraction(tree.name))
            case "const" if tree != INFINITY:
                return {"pi": PI, "i": functions.I}.get(tree.name) or functions.exp(context, ONE)
            case "sym":
                return self._symbol(tree, scope)
            case "call":
                return self._call(tree, scope)
            case "add":
                return matrices.add([self.value(part, scope) for part in args])
            case "neg":
                return self.times(-ONE, self.value(args[0], scope))
            case "mul":
                return reduce(self.times, [self.value(part, scope) for part in args])
            case "div":
                return self.times(self.value(args[0], scope), self._reciprocal(args[1], scope))
            case "dot":
                return self.dot(self.value(args[0], scope), self.value(args[1], scope), scope)
            case "pow":
                return self._power(tree, scope)
            case "fn":
                return standard.apply(self, tree, scope)
            case "cases":
                return self._cases(args, scope)
            case "matrix" | "row":
                rows = args if tree.op == "matrix" else [tree]
                return matrices.blocks(context, [[self.value(item, scope) for item in row.args] for row in rows])
            case "identity":
                return matrices.identity(context, self.integer(args[0], scope) if args else matrices.FITTING)
            case "at":
                return self._at(self.value(args[0], scope), [self.scalar(index, scope) for index in args[1:]], scope)
            case "array":
                return self._array(tree, scope)
            case "subs":
                return self.value(args[1], scope.binding(args[0], self.value(args[2], scope)))
            case "sum" | "prod" | "minimum" | "maximum" if args[3] != INFINITY:
                return self._over_range(tree, scope)
            # Most goals need none of the modules below.
            case "diff":
                from percproof.engines.symbolic import gradients

                return gradients.read(self, tree, scope)
            case "sum" | "integral" | "antiderivative" | "limit":
                from percproof.engines.symbolic import calculus

                return calculus.read(self, tree, scope)
            case "expect" | "prob" | "variance" | "covariance":
                from percproof.engines.symbolic import averages

                return averages.read(self, tree, scope)
        raise Stuck

    def _reciprocal(self, tree: Expr, scope: Surroundings) -> Poly:
        """A power is inverted before it is multiplied out."""
        if tree.op == "pow" and (exponent := literal(tree.args[1])) in range(2, 10):
            value = self.value(tree.args[0], scope)
            if isinstance(value, Poly):
                return self.inverse(value, scope) ** int(exponent or 0)
        return self.inverse(self.scalar(tree, scope), scope)

    def _symbol(self, tree: Expr, scope: Surroundings) -> Value:
        if tree.name in scope.values and not tree.args:
            return scope.values[tree.name]
        self._note_letters(tree, scope)
        name, indices = scope.aliases.get(tree.name, tree.name), [self.scalar(index, scope) for index in tree.args]
        return self._shaped(name, lambda place: self.entry_of(name, indices + place))

    def _note_letters(self, tree: Expr, scope: Surroundings) -> None:
        """The law of a family is stated with the same letters for its indices as each use of it."""
        variable = self.context.variables.get(tree.name)
        if variable is None or variable.law is None:
            return
        used = free_names(variable.law)
        places = {index.name: place for place, index in enumerate(tree.args) if index.name in used and not index.args}
        if self.letters.setdefault(tree.name, places) != places or used & scope.values.keys() - places.keys():
            raise Stuck

    def _shaped(self, name: Name, entries: Callable[[list[Poly]], Poly]) -> Value:
        variable = self.context.variables.get(name)
        sizes = [self.integer(size, Surroundings()) for size in variable.shape] if variable else []
        rows, columns = [*sizes, ONE, ONE][:2]
        return matrix(rows, columns, lambda row, column: entries([row, column][: len(sizes)]))

    def _call(self, tree: Expr, scope: Surroundings) -> Value:
        function, name = tree.args[0], tree.args[0].name
        variable = self.context.variables.get(name)
        if self.context.is_random(name) or (variable and variable.kind == "complex") or name in scope.aliases:
            raise Stuck
        values = [self.value(argument, scope) for argument in function.args + tree.args[1:]]
        arguments = [self._argument(value) for value in values]
        return self._shaped(name, lambda place: special.call(name, arguments + place, (0,) * len(arguments + place)))

    def _argument(self, value: Value) -> Poly:
        """An array goes into a function whole."""
        if not isinstance(value, Matrix):
            return value
        dummies = [self.context.index(ONE, size) for size in matrices.shape(value)]
        indices = [ONE if self.context.length(dummy) == ONE else dummy.poly for dummy in dummies]
        return close_binder(self.context, "matrix", dummies, value.entry(*indices))

    def _power(self, tree: Expr, scope: Surroundings) -> Value:
        if tree.args[0] == Expr("const", name="e"):
            return standard.apply(self, Expr("fn", tree.args[1:], "exp"), scope)
        base, exponent = self.value(tree.args[0], scope), self.scalar(tree.args[1], scope)
        if not isinstance(base, Matrix):
            return self.power(base, exponent, scope)
        if exponent.whole == 2 and ONE in matrices.shape(base):
            return self.dot(base, base, scope)
        if exponent.whole is None:
            raise Stuck
        name = tree.args[0].name if tree.args[0].op == "sym" else ""
        if exponent.whole == -1 and self.context.has_trait(name, "orthogonal") and name not in scope.shadowed:
            return matrices.transpose(base)
        self.has_hidden_domain |= exponent.whole < 0
        return matrices.whole_matrix_power(self.context, base, exponent.whole)

    def _cases(self, branches: tuple[Expr, ...], scope: Surroundings) -> Value:
        if len(branches) == 1:
            return self.value(branches[0], scope)
        holds = functions.indicator(self.context, self.condition(branches[1], scope))
        if len(branches) == 2 and holds != ONE:  # where its last condition fails, it is undefined
            self.require(holds, POSITIVE, scope)
        if holds == ONE or len(branches) == 2:
            return self.value(branches[0], scope)
        if holds == ZERO:
            return self._cases(branches[2:], scope)
        value, otherwise = self.value(branches[0], scope.guarded()), self._cases(branches[2:], scope.guarded())
        if any(isinstance(part, Matrix) for part in (value, otherwise)) and any(map(_is_number, (value, otherwise))):
            raise Stuck
        return entrywise(lambda first, second: functions.choose(self.context, holds, first, second), value, otherwise)

    def _at(self, array: Value, indices: list[Poly], scope: Surroundings) -> Poly:
        sizes = matrices.shape(array) if len(indices) == 2 else matrices.as_vector(array)[:1]
        for index, size in zip(indices, sizes, strict=True):
            self.require(index, POSITIVE, scope)
            self.require(ONE if size == matrices.FITTING else size - index, NONNEGATIVE, scope)
        return entry(array, *indices) if len(indices) == 2 else matrices.as_vector(array)[1](indices[0])

    def _array(self, tree: Expr, scope: Surroundings) -> Value:
        variable, body, size = tree.args
        length = self.integer(size, scope)

        @cache
        def row(index: Poly) -> tuple[Poly, Callable[[Poly], Poly]]:
            return matrices.as_vector(self.value(body, scope.binding(variable, index)))

        width = row(self.context.index(ONE, length).poly)[0]
        if not self.context.is_fixed(width):
            raise Stuck
        return matrix(length, width, lambda index, column: row(index)[1](column))

    def _over_range(self, tree: Expr, scope: Surroundings) -> Value:
        context, (variable, body) = self.context, tree.args[:2]
        low, high = (self.integer(limit, scope) for limit in tree.args[2:])
        if tree.op in ("sum", "prod") and (indices := sums.unrolled(low, high)) is not None:
            parts = [self.value(body, scope.binding(variable, index)) for index in indices]
            return matrices.add(parts) if tree.op == "sum" else reduce(self.times, parts or [ONE])
        dummy = context.index(low, high)
        inside = scope.guarded(not context.proves(high - low, NONNEGATIVE))
        value = self.value(body, inside.binding(variable, dummy.poly))
        if tree.op == "sum":
            if body.op == "pow" and literal(body.args[1]) == 2:
                squared = self.value(body.args[0], inside.binding(variable, dummy.poly))
                self.note_squares(dummy, squared, inside)
            return entrywise(lambda item: sums.total(context, [dummy], item), value)
        if tree.op == "prod":
            return sums.product(context, dummy, scalar(value))
        self.require(high - low, NONNEGATIVE, scope)
        direction = 1 if tree.op == "minimum" else -1
        return sums.minimum(context, dummy, scalar(value) * direction) * direction


def _is_number(value: Value) -> bool:
    return isinstance(value, Poly) and bool(value)
