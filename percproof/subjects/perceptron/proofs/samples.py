"""Seeded problems in exact arithmetic, drawn once and shared by the theorems."""

from fractions import Fraction
from functools import cache, cached_property
from random import Random

from msgspec import Struct

from percproof.subjects.perceptron.linear import Number, Rows, Vector, dot, null_space, rank, signed
from percproof.subjects.perceptron.mixtures import shortest_weights
from percproof.subjects.perceptron.training import train
from percproof.subjects.perceptron.units import sign
from percproof.subjects.steps import ENOUGH_CASES


class Task(Struct, frozen=True):
    """Input patterns, their targets, some weights, and a basis of the directions orthogonal to every pattern."""

    rows: Rows
    targets: Vector
    weights: Vector
    unseen: Rows
    independent: bool


class Run(Struct, frozen=True, dict=True):
    """A run of the margin rule, with updates on ties. `path` has the weights before each update, and the last ones."""

    patterns: Rows
    eta: Fraction
    kappa: Fraction
    updates: list[int]
    path: list[Vector]

    @property
    def goal(self) -> Number:
        """The field that every pattern must exceed."""
        return len(self.patterns[0]) * self.kappa

    @cached_property
    def margin_squared(self) -> Fraction:
        return optimal_margin_squared(self.patterns)

    @property
    def bound(self) -> Fraction:
        return self.bound_at(self.margin_squared)

    def bound_at(self, margin_squared: Fraction) -> Fraction:
        return len(self.patterns[0]) * (1 + 2 * self.kappa / self.eta) / margin_squared


def optimal_margin_squared(patterns: Rows) -> Fraction:
    """The square of D_max, or 0 if no plane separates the patterns."""
    best = shortest_weights(patterns)
    return Fraction(1, dot(best, best)) if best else Fraction(0)


def integers(rng: Random, size: int, reach: int) -> list[int]:
    return rng.choices(range(-reach, reach + 1), k=size)


def integer_rows(rng: Random, p: int, n: int, reach: int) -> list[list[int]]:
    return [integers(rng, n, reach) for _ in range(p)]


@cache
def tasks() -> list[Task]:
    """Small entries make zeros, repeats and dependent patterns common."""
    rng, drawn = Random(1), []
    for _ in range(ENOUGH_CASES * 2):
        p, n = rng.randint(1, 4), rng.randint(1, 4)
        rows = integer_rows(rng, p, n, rng.randint(1, 3))
        drawn.append(Task(rows, integers(rng, p, 3), integers(rng, n, 3), null_space(rows, n), rank(rows) == p))
    return drawn


def independent_tasks() -> list[Task]:
    return [task for task in tasks() if task.independent]


@cache
def runs() -> list[Run]:
    """Patterns of entries +1 and -1, labelled by a hidden perceptron so that a solution exists."""
    rng, drawn = Random(2), []
    for _ in range(ENOUGH_CASES * 3 // 2):
        n = rng.randint(1, 5)
        teacher = [2 * entry for entry in integers(rng, n - 1, 2)] + [1]  # every field is odd, and so never 0
        inputs = [rng.choices((1, -1), k=n) for _ in range(rng.randint(1, 5))]
        patterns = signed(inputs, [sign(dot(teacher, row)) for row in inputs])
        drawn.append(run_rule(patterns, Fraction(rng.randint(1, 4), 2), Fraction(rng.randint(0, 2), 2)))
    return drawn


def run_rule(patterns: Rows, eta: Fraction, kappa: Fraction) -> Run:
    updates = train(patterns, eta, kappa)
    path: list[Vector] = [[0] * len(patterns[0])]
    for number in updates:
        path.append(moved(path[-1], eta, patterns[number]))
    return Run(patterns, eta, kappa, updates, path)


def moved(start: Vector, times: Number, direction: Vector) -> list[Number]:
    return [entry + times * change for entry, change in zip(start, direction, strict=True)]
