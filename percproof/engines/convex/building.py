"""An optimisation problem as trees and data, and its translation into a program."""

import operator
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

from flint import fmpq, fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx
from msgspec import Struct

from percproof.engines.convex.program import Affine, Program, Vector
from percproof.expr.tree import INFINITY, ONE, Expr, literal

MAX_UNKNOWNS = 200
MAX_MAXIMA = 40
MAX_STEPS = 200_000
MAX_BITS = 10_000
MAX_POWER = 8

Value = Any  # a number, or nested sequences of numbers: a level for each index, then one for a vector's entries
Indices = Mapping[str, int]


class NotQuadratic(ValueError):
    """Not a quadratic objective, perhaps with maxima or one Euclidean norm, under linear constraints."""


class Singular(NotQuadratic):
    """Only these data are at fault."""


class ConvexProblem(Struct, frozen=True):
    """`objective` is minimise(body) or maximise(body). A constraint is a rel, or a forall of one."""

    objective: Expr
    constraints: tuple[Expr, ...]
    unknowns: Mapping[str, int | None]  # the length of each vector or indexed family, and None for a scalar
    data: Mapping[str, Value]

    @property
    def sign(self) -> int:
        """The program minimises the objective times this."""
        return {"minimise": 1, "maximise": -1}[self.objective.op]

    def named(self, point: Vector) -> dict[str, Value]:
        return _deal(self.unknowns, iter(point))


def build(problem: ConvexProblem) -> Program:
    trees = (problem.objective, *problem.constraints)
    if not any(map(_is_piecewise, (part for tree in trees for part in tree.find("fn")))):
        return _Builder(problem).program()
    counting = _Builder(problem, spare=MAX_MAXIMA)
    counting.parts()
    return _Builder(problem, spare=len(counting.maxima)).program()


def _is_piecewise(function: Expr) -> bool:
    return function.name in ("max", "abs") or (function.name == "norm" and function.args[1:] in ((ONE,), (INFINITY,)))


def _deal(unknowns: Mapping[str, int | None], entries: Iterator[Any]) -> dict[str, Value]:
    return {
        name: next(entries) if length is None else tuple(next(entries) for _ in range(length))
        for name, length in sorted(unknowns.items())
    }


class _Row(tuple[fmpq_mpoly, ...]):
    """A transposed vector. A column is a plain tuple, and a scalar is a polynomial in the unknowns."""


class _Matrix(tuple[_Row, ...]):
    pass


def _transposed(value: tuple[Any, ...]) -> tuple[Any, ...]:
    if isinstance(value, _Matrix):
        return _Matrix(map(_Row, zip(*value, strict=True)))
    return tuple(value) if isinstance(value, _Row) else _Row(value)


def _stacked(entries: Sequence[Any]) -> tuple[Any, ...]:
    """A vector of numbers, or the matrix that has these vectors as its rows."""
    if not any(isinstance(entry, tuple) for entry in entries):
        return tuple(entries)
    if any(not isinstance(row, tuple) or len(row) != len(entries[0]) or tuple in map(type, row) for row in entries):
        raise NotQuadratic("an array is neither a vector nor a matrix")
    return _Matrix(map(_Row, entries))


def _spread(value: Any, like: Any) -> Any:
    """A number that is compared with a vector stands for each of its entries."""
    return type(like)([value] * len(like)) if isinstance(like, tuple) and not isinstance(value, tuple) else value


class _Builder:
    def __init__(self, problem: ConvexProblem, spare: int = 0) -> None:
        """Each maximum takes one of the `spare` unknowns, which is at least each of its pieces."""
        self.problem = problem
        lengths = [1 if length is None else length for length in problem.unknowns.values()]
        self.size = sum(lengths) + spare
        if min(lengths, default=0) < 1 or self.size > MAX_UNKNOWNS:
            raise NotQuadratic(f"a problem has from 1 to {MAX_UNKNOWNS} unknowns")
        # The last generator stands for the norm of `self.normed`.
        self.ring = fmpq_mpoly_ctx.get(("z", self.size + 1), "lex")
        *unknowns, self.length = self.ring.gens()
        self.normed: tuple[fmpq_mpoly, ...] = ()
        self.values = {name: self._lift(value) for name, value in problem.data.items()}
        self.values |= _deal(problem.unknowns, iter(unknowns))
        self.spare = iter(unknowns[sum(lengths) :])
        self.maxima: list[tuple[fmpq_mpoly, list[fmpq_mpoly]]] = []
        self.steps = 0

    def parts(self) -> tuple[fmpq_mpoly, list[fmpq_mpoly], list[fmpq_mpoly]]:
        """The cost, the sides that are zero, and those that are at least zero."""
        cost = self.problem.sign * self._scalar(self.problem.objective.args[0], {})
        found = [pair for constraint in self.problem.constraints for pair in self._constraints(constraint, {})]
        return cost, [side for sign, side in found if sign == "="], [side for sign, side in found if sign != "="]

    def program(self) -> Program:
        cost, equalities, inequalities = self.parts()
        for position, (top, pieces) in enumerate(self.maxima, self.size - len(self.maxima)):
            # Nothing may gain from its being above all its pieces. Its square does not, if it is never negative.
            slope = cost.derivative(position)
            square = self._constant(slope.derivative(position))
            outer = (piece for _, others in self.maxima for piece in others)
            slopes = [slope - square * top, *(piece.derivative(position) for piece in outer)]
            slopes += [
                -side.derivative(position) for side in (*inequalities, *equalities, *map(operator.neg, equalities))
            ]
            is_signed = any(piece == 0 or -piece in pieces for piece in pieces)
            is_normed = any(entry.derivative(position) != 0 for entry in self.normed)
            if square < 0 or (square and not is_signed) or is_normed or min(map(self._constant, slopes)) < 0:
                raise NotQuadratic("a maximum makes the problem non-convex")
        inequalities += [top - piece for top, pieces in self.maxima for piece in pieces]
        weight = self._norm_weight(cost)
        in_constraints = [self._norm_weight(side) for side in inequalities]
        if weight < 0 or any(share > 0 for share in in_constraints) or any(map(self._norm_weight, equalities)):
            raise NotQuadratic("the norm makes the problem non-convex")
        size, norm = self.size, [weight * entry for entry in self.normed if weight]
        if len(self.normed) == 1:
            # |v| is the least t with -t <= v <= t. As one more unknown it keeps the optimum rational.
            size, norm = size + 1, []
            inequalities += [self.length - self.normed[0], self.length + self.normed[0]]
        elif any(in_constraints):
            raise NotQuadratic("a constraint bounds the norm of a vector")
        hessian = tuple(self._affine(cost.derivative(k), size)[:-1] for k in range(size))
        linear = self.ring.from_dict({powers: value for powers, value in cost.terms() if sum(powers) < 2})
        tables = (tuple(self._affine(side, size) for side in sides) for sides in (equalities, inequalities, norm))
        return Program(hessian, self._affine(linear, size), *tables)

    def _norm_weight(self, polynomial: fmpq_mpoly) -> fmpq:
        return self._constant(polynomial.derivative(self.size))

    def _affine(self, polynomial: fmpq_mpoly, size: int) -> Affine:
        if polynomial.total_degree() > 1:
            raise NotQuadratic("a constraint or a norm is not linear")
        terms = {powers.index(1) if any(powers) else -1: value for powers, value in polynomial.terms()}
        return tuple(
            Fraction(int(terms[k].p), int(terms[k].q)) if k in terms else Fraction(0) for k in (*range(size), -1)
        )

    def _constraints(self, tree: Expr, indices: Indices) -> Iterator[tuple[str, fmpq_mpoly]]:
        """Each with the side that is zero, or at least zero."""
        if tree.op == "forall":
            for inner in self._range(tree, indices):
                yield from self._constraints(tree.args[1], inner)
        elif tree.op == "and":
            yield from (found for part in tree.args for found in self._constraints(part, indices))
        elif tree.op == "rel" and tree.name in ("=", "<=", ">="):
            left, right = (self._value(side, indices) for side in tree.args)
            left, right = _spread(left, right), _spread(right, left)
            if isinstance(left, _Matrix):
                raise NotQuadratic("a constraint relates two matrices")
            excess = self._add(left, self._times(self._lift(-1), right))
            for entry in excess if isinstance(excess, tuple) else (excess,):
                yield tree.name, -entry if tree.name == "<=" else entry
        else:
            raise NotQuadratic("a constraint is not an equation or a weak inequality")

    def _value(self, tree: Expr, indices: Indices) -> Any:
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise NotQuadratic("the problem is too large")
        if tree.op == "sum":
            terms = [self._value(tree.args[1], inner) for inner in self._range(tree, indices)]
            return reduce(self._add, terms) if terms else self._lift(0)
        if tree.op == "sym":
            return self._symbol(tree, indices)
        if tree.op == "array":
            size = self._integer(tree.args[2], indices)
            return _stacked([self._value(tree.args[1], {**indices, tree.args[0].name: k + 1}) for k in range(size)])
        if tree.op == "fn" and _is_piecewise(tree):
            return self._piecewise(tree, indices)
        if (
            tree.op == "pow"
            and literal(tree.args[1]) == 2
            and tree.args[0].name == "norm"
            and not _is_piecewise(tree.args[0])
        ):
            inside = self._normed(tree.args[0], indices)
            return self._inner(inside, inside)
        if (tree.op, tree.name) == ("fn", "norm"):
            inside = self._normed(tree, indices)
            if self.normed not in ((), inside):
                raise NotQuadratic("there is more than one norm")
            self.normed = inside
            return self.length
        if tree.op == "num":
            return self._lift(Fraction(tree.name))
        if tree.name == "kronecker":
            return self._lift(int(len({self._integer(index, indices) for index in tree.args}) == 1))
        return self._operation(tree.name or tree.op, [self._value(child, indices) for child in tree.args])

    def _piecewise(self, tree: Expr, indices: Indices) -> fmpq_mpoly:
        if tree.name == "max" and tree.args[1:]:
            return self._maximum([self._scalar(piece, indices) for piece in tree.args])
        if tree.name != "norm":
            inside = self._scalar(tree.args[0], indices)
            return self._maximum([inside, -inside]) if tree.name == "abs" else inside
        entries = self._normed(tree.with_args(tree.args[0]), indices)
        if tree.args[1] == INFINITY:
            return self._maximum([*entries, *(-entry for entry in entries)])
        return sum((self._maximum([entry, -entry]) for entry in entries), self._lift(0))

    def _maximum(self, pieces: list[fmpq_mpoly]) -> fmpq_mpoly:
        if (top := next(self.spare, None)) is None:
            raise NotQuadratic("the problem has too many maxima")
        self.maxima.append((top, pieces))
        return top

    def _inverse(self, matrix: _Matrix) -> _Matrix:
        try:
            rows = fmpq_mat([[*map(self._constant, row)] for row in matrix]).inv().tolist()
        except (ZeroDivisionError, ValueError):
            raise Singular("a matrix has no inverse") from None
        return _Matrix(_Row(map(self.ring.constant, row)) for row in rows)

    def _operation(self, name: str, parts: list[Any]) -> Any:
        match name, parts:
            case "add", _:
                return reduce(self._add, parts)
            case "neg", [part]:
                return self._times(self._lift(-1), part)
            case "dot" | "inner", [tuple() as left, tuple() as right] if _Matrix not in map(type, parts):
                return self._inner(left, right)
            case "mul" | "dot", _:
                return reduce(self._times, parts)
            case "div", [top, fmpq_mpoly() as bottom] if self._constant(bottom):
                return self._times(self.ring.constant(1 / self._constant(bottom)), top)
            case "pow", [fmpq_mpoly() as base, fmpq_mpoly() as power]:
                return self._power(base, self._constant(power))
            case "sqrt", [fmpq_mpoly() as base]:
                return self._power(base, fmpq(1, 2))
            case "transpose", [tuple() as vector]:
                return _transposed(vector)
            case "pow", [_Matrix() as matrix, power] if power == -1:
                return self._inverse(matrix)
            case "diag", [tuple() as vector] if type(vector) is tuple:
                return _stacked(
                    [tuple(entry * int(j == k) for j in range(len(vector))) for k, entry in enumerate(vector)]
                )
            case "hadamard", [tuple() as left, tuple() as right] if type(left) is type(right) is tuple and len(
                left
            ) == len(right):
                return tuple(map(self._times, left, right))
        raise NotQuadratic(f"this use of {name} is not supported")

    def _power(self, base: fmpq_mpoly, power: fmpq) -> fmpq_mpoly:
        if power.q > 2 or abs(power) > MAX_POWER:
            raise NotQuadratic("an exponent is too large, or is not a multiple of a half")
        if power.q == 2:
            square = self._constant(base)
            if not (square.p.is_square() and square.q.is_square()):
                raise NotQuadratic("a root is not rational")
            base = self.ring.constant(square.sqrt())
        value = reduce(self._times, [base] * abs(int(power.p)), self._lift(1))
        return value if power >= 0 else self._operation("div", [self._lift(1), value])

    def _symbol(self, tree: Expr, indices: Indices) -> Any:
        if tree.name not in indices and tree.name not in self.values:
            raise NotQuadratic(f"{tree.name} has no value")
        value = self._lift(indices[tree.name]) if tree.name in indices else self.values[tree.name]
        for index in tree.args:
            position = self._integer(index, indices)
            if not isinstance(value, tuple) or not 1 <= position <= len(value):
                raise NotQuadratic(f"{tree.name} has no entry {position}")
            value = value[position - 1]
        return _stacked(value) if isinstance(value, tuple) else value

    def _normed(self, tree: Expr, indices: Indices) -> tuple[fmpq_mpoly, ...]:
        inside = self._value(tree.args[0], indices)
        if type(inside) not in (tuple, _Row) or any(literal(order) != 2 for order in tree.args[1:]):
            raise NotQuadratic("only a vector's Euclidean norm is supported")
        return inside

    def _add(self, left: Any, right: Any) -> Any:
        if type(left) is not type(right) or (isinstance(left, tuple) and len(left) != len(right)):
            raise NotQuadratic("the shapes of two terms differ")
        return type(left)(map(self._add, left, right)) if isinstance(left, tuple) else left + right

    def _times(self, left: Any, right: Any) -> Any:
        if isinstance(left, tuple) and isinstance(right, tuple):
            if isinstance(left, _Matrix):
                return _stacked([self._times(row, right) for row in left])
            if isinstance(left, _Row) and isinstance(right, _Matrix):
                return _Row(self._inner(left, column) for column in _transposed(right))
            if not isinstance(left, _Row) or isinstance(right, _Row):
                raise NotQuadratic("a product of two vectors is not their inner product")
            return self._inner(left, right)
        if isinstance(left, tuple):
            return self._times(right, left)
        if isinstance(right, tuple):
            return type(right)(self._times(left, entry) for entry in right)
        product = left * right
        if product.total_degree() > 2 or any(value.height_bits() > MAX_BITS for value in product.coeffs()):
            raise NotQuadratic("a product is more than quadratic, or its numbers are too large")
        return product

    def _inner(self, left: tuple[fmpq_mpoly, ...], right: tuple[fmpq_mpoly, ...]) -> fmpq_mpoly:
        if len(left) != len(right):
            raise NotQuadratic("the lengths of two vectors differ")
        return sum(map(self._times, left, right), self._lift(0))

    def _range(self, binder: Expr, indices: Indices) -> Iterator[Indices]:
        variable, _, low, high = binder.args
        for position in range(self._integer(low, indices), self._integer(high, indices) + 1):
            yield {**indices, variable.name: position}

    def _scalar(self, tree: Expr, indices: Indices) -> fmpq_mpoly:
        value = self._value(tree, indices)
        if isinstance(value, tuple):
            raise NotQuadratic("a vector stands where a number must")
        return value

    def _integer(self, tree: Expr, indices: Indices) -> int:
        value = self._constant(self._scalar(tree, indices))
        if value.q != 1:
            raise NotQuadratic("an index is not an integer")
        return int(value.p)

    def _constant(self, polynomial: fmpq_mpoly) -> fmpq:
        if not polynomial.is_constant():
            raise NotQuadratic("an unknown stands where a constant must")
        return sum(polynomial.coeffs(), fmpq(0))

    def _lift(self, value: Value) -> Any:
        if isinstance(value, int | Fraction):
            return self.ring.constant(fmpq(value.numerator, value.denominator))
        return tuple(map(self._lift, value))
