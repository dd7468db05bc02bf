"""What the rule for each kind of tree needs of the reader: its parts in normal form, and a place for notes."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec import Struct, field

from percproof.engines.symbolic import functions, matrices, special
from percproof.engines.symbolic.conditions import NONNEGATIVE, NONZERO, POSITIVE, Condition, Sign, Signs
from percproof.engines.symbolic.context import Context
from percproof.engines.symbolic.factors import complex_parts, invert
from percproof.engines.symbolic.matrices import Matrix, Value, scalar
from percproof.engines.symbolic.polynomials import ONE, Atom, Name, Poly, Stuck, constant
from percproof.expr.tree import Expr, literal

MAX_VALUES = 4


class Surroundings(Struct, frozen=True):
    """Where a part of a tree stands. It is guarded if the whole may be defined although the part is not."""

    values: Mapping[str, Value] = field(default_factory=dict)  # of bound variables
    aliases: Mapping[str, Name] = field(default_factory=dict)  # of symbols that are being varied, for a derivative
    is_guarded: bool = False

    @property
    def shadowed(self) -> set[str]:
        return {*self.values, *self.aliases}

    def binding(self, variable: Expr, value: Value) -> Surroundings:
        return Surroundings({**self.values, variable.name: value}, self.aliases, self.is_guarded)

    def guarded(self, is_guarded: bool = True) -> Surroundings:
        return Surroundings(self.values, self.aliases, self.is_guarded or is_guarded)


class PartReader(Struct):
    """Besides the normal form, it gathers what must be true for a tree to be defined, and facts for z3."""

    context: Context
    evaluates: bool = False  # whether to ask sympy for closed forms
    domain: list[Sign] = field(default_factory=list)
    has_hidden_domain: bool = False  # whether the tree needs more than `domain` can say
    hints: list[Condition] = field(default_factory=list)
    vectors: list[tuple[Atom, Poly]] = field(default_factory=list)
    letters: dict[str, dict[str, int]] = field(default_factory=dict)

    def value(self, tree: Expr, scope: Surroundings) -> Value:
        raise NotImplementedError

    def condition(self, tree: Expr, scope: Surroundings) -> Condition:
        raise NotImplementedError

    def require(self, value: Poly, allowed: Signs, scope: Surroundings) -> None:
        if self.context.proves(value, allowed):
            return
        if value.value is not None and not scope.is_guarded:
            raise Stuck
        if scope.is_guarded or not self.context.is_fixed(value) or complex_parts(value)[1]:
            self.has_hidden_domain = True
        else:
            self.domain.append(Sign(value, allowed))

    def hint(self, value: Poly, allowed: Signs, scope: Surroundings) -> None:
        """Note something that is true wherever the tree is defined, but that its normal form no longer shows."""
        if not scope.is_guarded and self.context.is_fixed(value) and not complex_parts(value)[1]:
            self.hints.append(Sign(value, allowed))

    def note_squares(self, dummy: Atom, generic: Value, scope: Surroundings) -> None:
        """Note a vector whose squared length is used, by its entry at a dummy."""
        if isinstance(generic, Poly) and not scope.is_guarded and not self.context.is_complex:
            parts = (generic, *self.context.limits(dummy))
            self.vectors += [(dummy, generic)] if all(map(self.context.fork(dummy).is_fixed, parts)) else []

    def scalar(self, tree: Expr, scope: Surroundings) -> Poly:
        return scalar(self.value(tree, scope))

    def integer(self, tree: Expr, scope: Surroundings) -> Poly:
        return self.context.integer(self.scalar(tree, scope))

    def times(self, left: Value, right: Value) -> Value:
        return matrices.multiply(self.context, left, right)

    def dot(self, left: Value, right: Value, scope: Surroundings) -> Value:
        if not (
            isinstance(left, Matrix) and matrices.shape(left) == matrices.shape(right) and ONE in matrices.shape(left)
        ):
            return self.times(left, right)
        value = matrices.inner(self.context, left, right)
        if left is right:
            length, entries = matrices.as_vector(left)
            if length.whole is None:
                dummy = self.context.index(ONE, length)
                self.note_squares(dummy, entries(dummy.poly), scope)
        return value

    def inverse(self, value: Poly, scope: Surroundings) -> Poly:
        self.require(value, NONZERO, scope)
        return invert(value)

    def entry_of(self, name: Name, indices: list[Poly]) -> Poly:
        variable = self.context.variables.get(name)
        if variable and variable.kind == "complex":
            if variable.traits or variable.law or variable.values:
                raise Stuck
            real, imaginary = (special.symbol(self.context, f"\\{part} {name}", indices) for part in ("Re", "Im"))
            return real + imaginary * functions.I
        values = [literal(value) for value in variable.values] if variable else []
        known = sorted({constant(value).offset for value in values if value is not None})
        is_listed = None not in values and len(known) <= MAX_VALUES
        return special.symbol(self.context, name, indices, tuple(known) if is_listed else ())

    def power(self, base: Poly, exponent: Poly, scope: Surroundings) -> Poly:
        context, number = self.context, exponent.value
        if number is not None and number < 0:
            self.require(base, NONZERO, scope)
        if number is not None and number.denominator % 2 == 0 and not context.is_complex:
            self.require(base, NONNEGATIVE, scope)
        if number is None or number.denominator > 2:
            is_natural = context.is_integer(exponent) and context.proves(exponent, NONNEGATIVE)
            self.has_hidden_domain |= not is_natural and not context.proves(base, POSITIVE)
        return functions.power(context, base, exponent)
