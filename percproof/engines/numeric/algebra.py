"""Determinants, inverses, powers, norms and the other functions of arrays."""

from collections.abc import Callable
from operator import mul

from flint import fmpq_mat

from percproof.engines.numeric import functions
from percproof.engines.numeric.arrays import (
    Array,
    Identity,
    Matrix,
    Rows,
    clash,
    column,
    diagonal,
    entries,
    entrywise,
    inner,
    is_vector,
    rows_of,
    shape,
    shaped_like,
    transpose,
)
from percproof.engines.numeric.meter import Imprecise, ShapeClash, TooCostly, Undefined, Unsupported, meter
from percproof.engines.numeric.scalars import (
    EXACT,
    HALF,
    Dual,
    Infinity,
    Value,
    bits,
    is_nonzero,
    reciprocal,
    split,
    whole,
)


def eliminate(rows: Rows, columns: int) -> tuple[Rows, list[int], Value]:
    """Gauss-Jordan on the first `columns`, with pivots that are certainly not zero: the reduced rows, the pivots'
    columns, and the determinant if there is a pivot in each."""
    rows, product = list(rows), 1
    pivots: list[int] = []
    for place in range(columns):
        top = len(pivots)
        found = next((i for i in range(top, len(rows)) if is_nonzero(rows[i][place])), None)
        if found is None:
            continue
        meter.spend(2 * len(rows) * len(rows[0]))
        rows[top], rows[found] = rows[found], rows[top]
        product = product * rows[top][place] * (1 if found == top else -1)
        scale = reciprocal(rows[top][place])
        unit = [entry * scale for entry in rows[top]]
        rows = [[a - row[place] * b for a, b in zip(row, unit, strict=True)] for row in rows]
        rows[top] = unit
        pivots.append(place)
    return rows, pivots, product


def rational(value: Value) -> fmpq_mat | None:
    values = entries(value)
    meter.spend(len(values) * (1 + min(shape(value)) // 4))
    return fmpq_mat(*shape(value), values) if all(type(entry) in EXACT for entry in values) else None


def _square(value: Value, what: str) -> Rows:
    height, width = shape(value)
    if height != width:
        raise ShapeClash(f"the {what} of an array that is not square")
    return rows_of(value)


def determinant(value: Value) -> Value:
    rows = _square(value, "determinant")
    if (exact := rational(value)) is not None:
        return exact.det()
    if tag := _newest_tag(value):
        primal, tangent = _parts(value, tag)
        if is_nonzero(product := determinant(primal)) and type(primal) is Matrix:
            return Dual(tag, product, product * sum(map(mul, entries(transpose(inverse(primal))), entries(tangent))))
    _, pivots, product = eliminate(rows, len(rows))
    return product if len(pivots) == len(rows) else _expanded(rows)


def _newest_tag(value: Value) -> int:
    return max((entry.tag for entry in entries(value) if type(entry) is Dual), default=0)


def _parts(value: Value, tag: int) -> tuple[Value, Value]:
    return entrywise(lambda entry: split(entry, tag)[0], value), entrywise(lambda entry: split(entry, tag)[1], value)


def _expanded(rows: Rows) -> Value:
    """Laplace's expansion, which needs no pivot."""
    meter.spend(len(rows) ** 2)
    minors = ([row[:j] + row[j + 1 :] for row in rows[1:]] for j in range(len(rows)))
    return sum((-1) ** j * rows[0][j] * _expanded(minor) for j, minor in enumerate(minors)) if rows else 1


def inverse(value: Matrix) -> Value:
    rows = _square(value, "inverse")
    if (exact := rational(value)) is not None:
        if exact.det() == 0:
            raise Undefined("it inverts a singular matrix")
        return Matrix(exact.inv().tolist())
    if tag := _newest_tag(value):
        primal, tangent = _parts(value, tag)
        inverted = inverse(primal)
        return entrywise(lambda a, b: Dual(tag, a, -b), inverted, inverted * tangent * inverted)
    unit = diagonal([1] * len(rows)).rows
    reduced, pivots, _ = eliminate([a + b for a, b in zip(rows, unit, strict=True)], len(rows))
    if len(pivots) < len(rows):
        raise Undefined("it inverts a matrix that may be singular")
    return Matrix([row[len(rows) :] for row in reduced])


def rank(value: Value) -> int:
    if (exact := rational(value)) is not None:
        return int(exact.rank())
    if len(eliminate(rows_of(value), shape(value)[1])[1]) < min(shape(value)):
        raise Imprecise("the rank of an inexact matrix cannot be told")
    return min(shape(value))


def echelon_form(value: Value) -> Value:
    if (exact := rational(value)) is None:
        raise Unsupported("the echelon form is implemented for matrices of fractions only")
    return Matrix(exact.rref()[0].tolist())


def power(base: Value, exponent: Value) -> Value:
    if isinstance(exponent, Array):
        raise ShapeClash("an exponent is a vector or a matrix")
    if not isinstance(base, Array):
        return functions.power(base, exponent)
    if type(base) is Identity:
        return Identity(functions.power(base.scale, exponent))
    times = whole(exponent)
    if times == 2 and is_vector(base):
        return inner(base, base)
    count = len(_square(base, "power"))
    if times is None:
        raise Unsupported("a fractional power of a matrix is not implemented")
    factor: Value = inverse(base) if times < 0 and type(base) is Matrix else base
    result = factor if times else diagonal([1] * count)
    for digit in f"{abs(times):b}"[1:]:
        result = result * result * factor if digit == "1" else result * result
        if max(map(bits, entries(result))) > functions.MAX_BITS:
            raise TooCostly("a power in it has too many digits")
    return result


def squared_norm(value: Value) -> Value:
    return sum(map(functions.squared_modulus, entries(value)))


def squared_two_norm(value: Value) -> Value:
    """For a matrix, the largest eigenvalue of its Gram matrix, which is exact if it is rational."""
    if min(shape(value)) == 1:
        return squared_norm(value)
    if (exact := rational(value)) is None:
        raise Unsupported("the spectral norm is implemented for exact real matrices only, and has no derivative here")
    gram = exact * exact.transpose() if exact.nrows() < exact.ncols() else exact.transpose() * exact
    meter.spend(gram.nrows() ** 3 * (4 + max(map(bits, entries(value))) // 16))
    eigenvalues: list[Value] = []
    factors: Value = gram.charpoly().factor()[1]  # flint's stubs leave out the multiplicities of complex_roots
    for factor, _ in factors:
        is_linear = factor.degree() == 1
        eigenvalues += [-factor[0] / factor[1]] if is_linear else [root.real for root, _ in factor.complex_roots()]
    return functions.extreme(eigenvalues, 1)


def norm(value: Value, degree: Value = None) -> Value:
    if not isinstance(value, Array):
        return functions.modulus(value)
    if degree is None or whole(degree) == 2:
        return functions.power(squared_norm(value) if degree is None else squared_two_norm(value), HALF)
    if not is_vector(value):
        raise Unsupported("of the norms of a matrix, only Frobenius's and the spectral norm are implemented")
    moduli = [functions.modulus(entry) for entry in entries(value)]
    if type(degree) is Infinity:
        return functions.extreme(moduli, degree.sign)
    return functions.power(sum(functions.power(entry, degree) for entry in moduli), reciprocal(degree))


def _diag(value: Value) -> Value:
    if is_vector(value):
        return diagonal(entries(value))
    return column([row[i] for i, row in enumerate(_square(value, "diagonal"))])


def _cross(left: Value, right: Value) -> Value:
    if shape(left) != shape(right) or sorted(shape(left)) != [1, 3]:
        raise clash("in a cross product with", left, right)
    u, v = entries(left), entries(right)
    return shaped_like(left, [u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2] for i in range(3)])


def _extreme(direction: int) -> Callable[..., Value]:
    def choose(*values: Value) -> Value:
        if len(values) == 1:
            return functions.extreme(entries(values[0]), direction)
        return entrywise(lambda *scalars: functions.extreme(list(scalars), direction), *values)

    return choose


ARRAY_FUNCTIONS: dict[str, Callable[..., Value]] = {
    "transpose": transpose,
    "det": determinant,
    "trace": lambda value: sum(row[i] for i, row in enumerate(_square(value, "trace"))),
    "rank": rank,
    "rref": echelon_form,
    "abs": lambda value: norm(value) if is_vector(value) else determinant(value),
    "max": _extreme(1),
    "min": _extreme(-1),
    "norm": norm,
    "inner": inner,
    "cross": _cross,
    "hadamard": lambda left, right: entrywise(mul, left, right),
    "diag": _diag,
}
