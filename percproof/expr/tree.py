r"""The immutable expression tree.

One node type serves the parser (its operators are listed in `latex/syntax.py`) and the engines, which see these:

Atoms
    num             `name` is a non-negative literal: "3", "1/3", or "0.250" with the digits that the author wrote
    const           `name` is pi, e, i or inf
    sym(*indices)   `name` is LaTeX with a `#` for each index: "x", "\hat{\beta}_{#}", "\xi_{#}^{#}", "w_{#,#}".
                    The name alone identifies the symbol. Indices are integers, and any integer is allowed.
Operations
    add(*terms)  neg(a)  mul(*factors)  div(a, b)  pow(a, b)
                    `mul` keeps its order, and is the matrix product. A matrix to the power -1 is its inverse,
                    and a vector squared is its inner product with itself.
    dot(a, b)       `\cdot`: the inner product of two column vectors or of two rows, and otherwise `mul`
    fn(*arguments)  a standard function; `name` is a key of `FUNCTIONS`
    call(f, *arguments)         an unnamed smooth function, or one that a model binds; `f` is a sym
    cases(value, condition, ..., [otherwise])       the first condition that holds; undefined if none does
    diff(body, variable)        `variable` is a sym, an `at` of one, or an `array` of syms. By a vector or matrix, a
                                scalar's derivative has the variable's shape. A vector's by a vector is the Jacobian,
                                transposed if `name` is "denominator".
    antiderivative(body, variable)      any one of them: it only occurs where its constant cancels
    order(size, variable, point)        big O of `size` as `variable` tends to `point`; little o if `name` is "o"
Arrays. A vector is a column, a 1 x 1 matrix is a scalar, and the scalar 0 equals a zero array of any shape.
Scalar functions act on each entry. In a relation, a row equals the column with the same entries if a side has a `diff`.
    matrix(*rows)  row(*entries)        entries may be blocks
    identity([size])                    without a size, it fits what it meets
    at(array, *indices)                 counted from 1
Binders, all laid out as (variable, body, *outer), where `variable` is a sym without indices, bound in `body` alone
    sum  prod  maximum  minimum  forall (k, body, low, high)    over integers; `high` may be inf; empty if high < low
                                        A `high` that the text leaves out is `implied` until a reading fills it in.
    array(k, body, size)                the vector of `body` at k = 1..size; an array of arrays has them as rows
    integral(x, body, low, high)
    limit(x, body, point)               `name` is "+", "-", or "" for both sides
    subs(x, body, value)                `body` where x is `value`, as in f'(2)
Probability
    expect(a, [event])  prob(event, [event])        the second argument is what is given
    variance(a)  covariance(a, b)
    law(*parameters)                    a distribution; `name` is a key of `LAWS`
Statements
    rel(a, b)       `name` is = != < <= > >=, or ~= (approximately), or ~ (the same order of growth)
    and(*)  or(*)  not(a)  implies(a, b)  iff(a, b)
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from operator import attrgetter, is_
from typing import Any

Span = tuple[int, int]
Path = tuple[int, ...]

BINDERS = frozenset({"sum", "prod", "maximum", "minimum", "forall", "array", "integral", "limit", "subs"})
EXPECTATIONS = ("expect", "prob", "variance", "covariance")

_TRIGONOMETRIC = ["sin", "cos", "tan", "cot", "sec", "csc", "arcsin", "arccos", "arctan"]
_HYPERBOLIC = ["sinh", "cosh", "tanh", "coth", "sech", "csch", "arsinh", "arcosh", "artanh"]
FUNCTIONS = {
    **dict.fromkeys([*_TRIGONOMETRIC, *_HYPERBOLIC], "(x)"),
    **dict.fromkeys(["exp", "sqrt", "floor", "ceil", "factorial", "re", "im", "conj", "arg"], "(x)"),
    **dict.fromkeys(["erf", "erfc", "gamma", "digamma", "zeta"], "(x)"),
    **dict.fromkeys(["transpose", "det", "trace", "rank"], "(A)"),
    "rref": "(A), its reduced row echelon form",
    "log": "(x, [base]), natural by default",
    "root": "(x, n), real for a negative x and an odd n",
    "sgn": "(x), which is 0 at 0",
    "abs": "(x); the length of a vector, the determinant of a matrix",
    "binom": "(n, k), which is 0 for an integer k outside 0..n when n is a natural number",
    "beta": "(a, b)",
    "mod": "(a, n)",
    "gcd": "(a, b)",
    "max": "(a, b, ...), or over the entries of one array",
    "min": "(a, b, ...), or over the entries of one array",
    "kronecker": "(i, j)",
    "indicator": "(statement)",
    "norm": "(v, [p]), Euclidean by default. For a matrix the default is Frobenius, and p = 2 is spectral",
    "inner": "(u, v)",
    "cross": "(u, v)",
    "hadamard": "(A, B)",
    "diag": "(v) makes a matrix, and (A) its diagonal",
}
LAWS = {
    "finite": "(value, probability, value, probability, ...)",
    "bernoulli": "(p)",
    "binomial": "(n, p)",
    "poisson": "(rate)",
    "geometric": "(p), on 1, 2, ...",
    "uniform": "(a, b)",
    "normal": "(mean, variance)",
    "exponential": "(rate)",
    "gamma": "(shape, rate)",
    "beta": "(a, b)",
}


_hash_of, _free_of = attrgetter("_hash"), attrgetter("free")


class Expr:
    """A node. `span` is the text that it was read from, if any, and plays no part in equality."""

    __slots__ = ("_free", "_hash", "_ops", "args", "name", "op", "span")

    def __init__(self, op: str, args: tuple[Expr, ...] = (), name: str = "", span: Span | None = None) -> None:
        self.op = op
        self.args = args
        self.name = name
        self.span = span
        self._hash: int = hash((op, name, *map(_hash_of, args)) if args else (op, name))
        self._free: frozenset[str] | None = None
        self._ops: frozenset[str] | None = None

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Expr)
            and self._hash == other._hash
            and self.op == other.op
            and self.name == other.name
            and self.args == other.args
        )

    def __reduce__(self) -> tuple[Any, ...]:
        # String hashes differ between processes, so the cached one must not travel.
        return Expr, (self.op, self.args, self.name, self.span)

    def __repr__(self) -> str:
        head = f"{self.op}:{self.name}" if self.name else self.op
        return f"{head}({', '.join(map(repr, self.args))})" if self.args else head

    def with_args(self, *args: Expr) -> Expr:
        unchanged = len(args) == len(self.args) and all(map(is_, args, self.args))
        return self if unchanged else Expr(self.op, args, self.name, self.span)

    def with_span(self, span: Span | None) -> Expr:
        return self if span == self.span else Expr(self.op, self.args, self.name, span)

    def map(self, change: Callable[[Expr], Expr]) -> Expr:
        args = tuple(map(change, self.args))
        return self if all(map(is_, args, self.args)) else Expr(self.op, args, self.name, self.span)

    def walk(self) -> Iterator[Expr]:
        """Every node, parents first, from left to right."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if node.args:
                pending += node.args[::-1]

    def find(self, *ops: str) -> list[Expr]:
        """The nodes with one of these operators, in the order of `walk`."""
        if (self._ops or self._operators()).isdisjoint(ops):
            return []
        found, pending = [], [self]
        while pending:
            node = pending.pop()
            if node.op in ops:
                found.append(node)
            if node.args and not (node._ops or node._operators()).isdisjoint(ops):
                pending += node.args[::-1]
        return found

    def paths(self, prefix: Path = ()) -> Iterator[tuple[Path, Expr]]:
        yield prefix, self
        for position, child in enumerate(self.args):
            yield from child.paths((*prefix, position))

    def at_path(self, path: Path) -> Expr:
        return self.args[path[0]].at_path(path[1:]) if path else self

    def replaced(self, path: Path, new: Expr) -> Expr:
        if not path:
            return new
        args = list(self.args)
        args[path[0]] = args[path[0]].replaced(path[1:], new)
        return self.with_args(*args)

    def has(self, *ops: str) -> bool:
        return not (self._ops or self._operators()).isdisjoint(ops)

    def _operators(self) -> frozenset[str]:
        self._ops = _union(self.op, *[child._ops or child._operators() for child in self.args])
        return self._ops

    @property
    def free(self) -> frozenset[str]:
        """The names of the symbols that no binder of the tree binds, indices and function names included."""
        if self._free is None:
            parts = list(map(_free_of, self.args))
            if self.op in BINDERS:
                parts[:2] = [parts[1] - parts[0]]
            self._free = _union(self.name if self.op == "sym" else None, *parts)
        return self._free

    def to_data(self) -> list[Any]:
        """The tree as JSON values, without its spans."""
        return [self.op, self.name, *map(Expr.to_data, self.args)]

    @staticmethod
    def from_data(data: list[Any]) -> Expr:
        op, name, *children = data
        return Expr(str(op), tuple(map(Expr.from_data, children)), str(name))


@lru_cache(maxsize=4096)
def _union(name: str | None, *parts: frozenset[str]) -> frozenset[str]:
    """Most nodes have the same few sets, and sharing them saves memory."""
    return frozenset([] if name is None else [name]).union(*parts)


def node(op: str, *args: Expr, name: str = "") -> Expr:
    return Expr(op, args, name)


def num(value: int | Fraction) -> Expr:
    return node("neg", num(-value)) if value < 0 else Expr("num", (), str(value))


def sym(name: str, *indices: Expr) -> Expr:
    return Expr("sym", indices, name)


def fn(name: str, *arguments: Expr) -> Expr:
    return Expr("fn", arguments, name)


def rel(left: Expr, sign: str, right: Expr) -> Expr:
    return Expr("rel", (left, right), sign)


def joined(op: str, parts: list[Expr] | tuple[Expr, ...]) -> Expr:
    """A sum, product or conjunction of one part or more."""
    return parts[0] if len(parts) == 1 else Expr(op, tuple(parts))


def literal(tree: Expr) -> Fraction | None:
    """The value of a number or of its negative."""
    if tree.op == "neg" and (value := literal(tree.args[0])) is not None:
        return -value
    return _fraction(tree.name) if tree.op == "num" else None


_fraction = lru_cache(maxsize=1024)(Fraction)
ZERO, ONE, TWO = num(0), num(1), num(2)
INFINITY = Expr("const", name="inf")
