"""The standard functions of `FUNCTIONS`, in terms of the few that the normal form has."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce
from math import gcd

from percproof.engines.symbolic import functions, matrices, special, sums
from percproof.engines.symbolic.conditions import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE
from percproof.engines.symbolic.factors import complex_parts, invert, real_only
from percproof.engines.symbolic.matrices import Matrix, Value, entry, entrywise, matrix, scalar
from percproof.engines.symbolic.parts import PartReader, Surroundings
from percproof.engines.symbolic.polynomials import HALF, ONE, PI, ZERO, Poly, Stuck, constant
from percproof.expr.tree import INFINITY, Expr

# Each as a quotient of the odd function, the even one and 1, by their places in (sin, cos, 1) or (sinh, cosh, 1).
_QUOTIENTS = {"sin": (0, 2), "cos": (1, 2), "tan": (0, 1), "cot": (1, 0), "sec": (2, 1), "csc": (2, 0)}
_AT_INFINITY = {"tanh": ONE, "coth": ONE, "erf": ONE, "sgn": ONE, "arctan": PI * HALF, "sech": ZERO}


def apply(reader: PartReader, tree: Expr, scope: Surroundings) -> Value:
    context, name = reader.context, tree.name
    if name == "indicator":
        return functions.indicator(context, reader.condition(tree.args[0], scope))
    if direction := infinite_sign(reader, tree.args[0], scope):
        if name == "exp" and direction < 0:
            return ZERO
        if name not in _AT_INFINITY:
            raise Stuck
        return _AT_INFINITY[name] * direction
    values = [reader.value(argument, scope) for argument in tree.args]
    if (found := _of_arrays(reader, name, values, scope)) is not None:
        return found
    return entrywise(partial(_of_scalars, reader, scope, name), *values)


def infinite_sign(reader: PartReader, tree: Expr, scope: Surroundings) -> int:
    """1 or -1 for an infinite value, and 0 for a finite one. A difference of infinities has no value."""
    if tree == INFINITY:
        return 1
    if tree.op not in ("neg", "add", "mul"):
        return 0
    signs = [infinite_sign(reader, part, scope) for part in tree.args]
    if not any(signs) or tree.op == "neg":
        return -signs[0]
    finite = [real_only(reader.scalar(part, scope)) for part, sign in zip(tree.args, signs, strict=True) if not sign]
    if tree.op == "add" and len(set(signs) - {0}) == 1:
        return max(signs) or -1
    known = [reader.context.signs(factor) for factor in finite]
    if tree.op == "add" or any(signs not in (POSITIVE, NEGATIVE) for signs in known):
        raise Stuck
    return (-1) ** (signs.count(-1) + known.count(NEGATIVE))


def _of_arrays(reader: PartReader, name: str, values: list[Value], scope: Surroundings) -> Value | None:
    context, first, last = reader.context, values[0], values[-1]
    rows, columns = matrices.shape(first)
    match name:
        case "transpose":
            return matrices.transpose(first)
        case "det":
            return matrices.determinant(context, first)
        case "trace":
            return sums.summation(context, ONE, matrices.side(first), lambda k: entry(first, k, k))
        case "abs" if isinstance(first, Matrix):
            return _norm(reader, first, scope) if ONE in (rows, columns) else matrices.determinant(context, first)
        case "norm" if len(values) == 1 or (last == constant(2) and ONE in (rows, columns)):
            return _norm(reader, first, scope)
        case "norm" if last == ONE:
            length, entries = matrices.as_vector(first)
            return sums.summation(context, ONE, length, lambda k: functions.absolute(context, entries(k)))
        case "inner":
            return matrices.inner(context, first, last)
        case "hadamard" if matrices.shape(last) == (rows, columns):
            return entrywise(Poly.__mul__, first, last)
        case "cross":
            return _cross(first, last)
        case "diag" if ONE in (rows, columns):
            length, entries = matrices.as_vector(first)
            return matrix(length, length, lambda i, j: functions.is_zero(context, i - j) * entries(i))
        case "diag":
            return matrix(matrices.side(first), ONE, lambda i, _: entry(first, i, i))
        case "max" | "min" if len(values) == 1:
            length, entries = matrices.as_vector(first)
            dummy, direction = context.index(ONE, length), 1 if name == "min" else -1
            return sums.minimum(context, dummy, entries(dummy.poly) * direction) * direction
    return None


def _norm(reader: PartReader, value: Value, scope: Surroundings) -> Poly:
    context = reader.context
    if not isinstance(value, Matrix):
        return functions.absolute(context, value)
    if value.rows == matrices.FITTING:
        raise Stuck

    def squares(row: Poly) -> Poly:
        def square(column: Poly) -> Poly:
            return value.entry(row, column) * functions.conjugate(value.entry(row, column))

        return sums.summation(context, ONE, value.columns, square)

    is_real_vector = ONE in matrices.shape(value) and not context.is_complex
    total = (
        scalar(reader.dot(value, value, scope)) if is_real_vector else sums.summation(context, ONE, value.rows, squares)
    )
    reader.hint(total, NONNEGATIVE, scope)
    return functions.root(context, total, 2, is_nonnegative=True)


def _cross(left: Value, right: Value) -> Value:
    (length, first), (other, second) = matrices.as_vector(left), matrices.as_vector(right)
    if length != constant(3) or other != length or matrices.shape(left) != matrices.shape(right):
        raise Stuck

    def component(row: Poly, column: Poly) -> Poly:
        if (place := (row * column).whole) is None:
            raise Stuck
        j, k = constant(place % 3 + 1), constant((place + 1) % 3 + 1)
        return first(j) * second(k) - first(k) * second(j)

    return matrix(*matrices.shape(left), component)


def _of_scalars(reader: PartReader, scope: Surroundings, name: str, x: Poly, *more: Poly) -> Poly:
    context = reader.context
    if name.removesuffix("h") in _QUOTIENTS:
        if name.endswith("h"):
            up, down = functions.exp(context, x), functions.exp(context, -x)
            parts = ((up - down) * HALF, (up + down) * HALF, ONE)
        else:
            parts = (functions.sin(context, x), functions.cos(context, x), ONE)
            if name == "sin":  # the sine is no further from 0 than its angle
                reader.hint(x**2 - parts[0] ** 2, NONNEGATIVE, scope)
        above, below = _QUOTIENTS[name.removesuffix("h")]
        return parts[above] * reader.inverse(parts[below], scope)
    match name, more:
        case "exp", ():
            value = functions.exp(context, x)
            reader.hint(value - x - 1, NONNEGATIVE, scope)
            return value
        case "log", ():
            return _log(reader, x, scope)
        case "log", (base,):
            return _log(reader, x, scope) * reader.inverse(_log(reader, base, scope), scope)
        case "sqrt", ():
            return reader.power(x, constant(HALF), scope)
        case "root", (degree,) if degree.whole is not None and degree.whole > 0:
            return reader.power(x, invert(degree), scope)
        case "arsinh", ():
            return functions.log(context, x + functions.root(context, x**2 + 1, 2))
        case "arcosh", ():
            return _log(reader, x + reader.power(x**2 - 1, constant(HALF), scope), scope)
        case "artanh", ():
            return _log(reader, (ONE + x) * reader.inverse(ONE - x, scope), scope) * HALF
        case "factorial", ():
            return _gamma(reader, x + 1, scope)
        case "gamma", ():
            return _gamma(reader, x, scope)
        case "beta", (y,):
            return _gamma(reader, x, scope) * _gamma(reader, y, scope) * invert(_gamma(reader, x + y, scope))
        case "mod", (modulus,) if context.proves(modulus, POSITIVE):
            return x - modulus * special.round_down(context, x * invert(modulus))
        case "gcd", (y,) if x.whole is not None and y.whole is not None:
            return constant(gcd(x.whole, y.whole))
        case "max" | "min", _:
            direction = 1 if name == "max" else -1
            return reduce(partial(functions.larger, context), [part * direction for part in (x, *more)]) * direction
    if name in ("arcsin", "arccos") and context.is_complex:
        raise Stuck
    if name in ("arcsin", "arccos", "digamma", "zeta"):
        reader.has_hidden_domain = True
    if name == "binom" and not (
        context.is_integer(more[0]) and any(context.proves(n, NONNEGATIVE) for n in (x, *more))
    ):
        reader.has_hidden_domain = True
    if name not in _SIMPLE:
        raise Stuck
    return _SIMPLE[name](context, x, *more)


def _log(reader: PartReader, x: Poly, scope: Surroundings) -> Poly:
    if reader.context.is_complex and not reader.context.proves(x, POSITIVE):
        raise Stuck
    reader.require(x, POSITIVE, scope)
    value = functions.log(reader.context, x)
    reader.hint(value - x + 1, NONPOSITIVE, scope)
    reader.hint(x * value - x + 1, NONNEGATIVE, scope)
    return value


def _gamma(reader: PartReader, x: Poly, scope: Surroundings) -> Poly:
    if reader.context.is_integer(x):
        reader.require(x, POSITIVE, scope)
    elif not reader.context.proves(x, POSITIVE):
        reader.has_hidden_domain = True
    return special.gamma(reader.context, x)


_SIMPLE: dict[str, Callable[..., Poly]] = {
    "abs": functions.absolute,
    "sgn": lambda context, x: functions.is_positive(context, x) - functions.is_positive(context, -x),
    "floor": special.round_down,
    "ceil": lambda context, x: -special.round_down(context, -x),
    "re": lambda _, x: complex_parts(x)[0],
    "im": lambda _, x: complex_parts(x)[1],
    "conj": lambda _, x: functions.conjugate(x),
    "arctan": lambda context, x: special.named(context, "arctan", [x]),
    "arcsin": lambda context, x: special.named(context, "arcsin", [x]),
    "arccos": lambda context, x: PI * HALF - special.named(context, "arcsin", [x]),
    "erf": lambda context, x: special.named(context, "erf", [x]),
    "erfc": lambda context, x: ONE - special.named(context, "erf", [x]),
    "digamma": lambda context, x: special.named(context, "digamma", [x]),
    "zeta": lambda context, x: special.named(context, "zeta", [x]),
    "binom": special.binomial,
    "kronecker": lambda context, i, j: functions.is_zero(context, i - j),
}
