"""The costs of continuous and stochastic units, and descent on them. Gains are 1, and a row is one input pattern."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from math import tanh

from percproof.subjects.perceptron.linear import Number, Rows, Vector, columns, combine, fields, gram, solve

# Two inputs that are 0 or 1, after the constant input -1 whose weight is the threshold.
GATE_INPUTS = [(-1, *pair) for pair in product((0, 1), repeat=2)]
AND = (-1, -1, -1, 1)
XOR = (-1, 1, 1, -1)

# The curvatures of a narrow bowl. Descent on it is slow, fastest, zigzagging and divergent at these rates.
BOWL = (1, 9)
RATES = ("0.04", "0.1", "0.108", "0.113")

# A task on which a batch update raises the mean error of a stochastic unit.
CONFLICT_INPUTS = ((1,), (1,), (1,))
CONFLICT_TARGETS = (1, 1, -1)


def sign(value: Number) -> int:
    return (value > 0) - (value < 0)


def quadratic_cost(targets: Vector, outputs: Vector) -> Fraction:
    return Fraction(sum((target - output) ** 2 for target, output in zip(targets, outputs, strict=True)), 2)


def linear_cost(rows: Rows, targets: Vector, weights: Vector) -> Fraction:
    return quadratic_cost(targets, fields(rows, weights))


def least_squares(rows: Rows, targets: Vector) -> list[Fraction]:
    """Weights at which the cost of a linear unit is least."""
    weights = solve(gram(columns(rows)), combine(rows, targets))
    assert weights is not None  # the normal equations always have a solution
    return weights


def tanh_outputs(rows: Rows, weights: Sequence[float]) -> list[float]:
    return [tanh(sum(entry * weight for entry, weight in zip(row, weights, strict=True))) for row in rows]


def tanh_cost(rows: Rows, targets: Vector, weights: Sequence[float]) -> float:
    return sum((target - output) ** 2 for target, output in zip(targets, tanh_outputs(rows, weights), strict=True)) / 2


def mean_error(rows: Rows, targets: Vector, weights: Sequence[float]) -> float:
    """The mean quadratic cost of a stochastic unit."""
    return sum(1 - target * mean for target, mean in zip(targets, tanh_outputs(rows, weights), strict=True))


def batch_update(rows: Rows, targets: Vector, weights: Sequence[float], eta: float) -> list[float]:
    """The weights after the delta rule has been applied for all the patterns at once."""
    errors = [target - mean for target, mean in zip(targets, tanh_outputs(rows, weights), strict=True)]
    return [w + eta * sum(e * row[k] for e, row in zip(errors, rows, strict=True)) for k, w in enumerate(weights)]


def descend(curvatures: Vector, eta: Number, start: Vector, steps: int) -> list[Vector]:
    """The path of gradient descent on the sum of a * x^2."""
    path = [start]
    for _ in range(steps):
        path.append([x - eta * 2 * a * x for a, x in zip(curvatures, path[-1], strict=True)])
    return path
