"""Small data sets, and the exact optima of problems in standard names on them."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from math import inf

from msgspec import Struct

from percproof.engines.convex import ConvexProblem, Optimum, solve
from percproof.expr.binding import free_names
from percproof.subjects.svm.vocabulary import BIAS, LABEL, MULTIPLIER, POINT, SIZE, SLACK, WEIGHTS, Trees

Points = tuple[tuple[int, ...], ...]

# The simplest come first, to be the witnesses. On a line even the unsquared norm has a rational optimum.
DATA: tuple[tuple[Points, tuple[int, ...]], ...] = (
    (((1,), (2,)), (-1, 1)),
    (((-1,), (2,)), (-1, 1)),
    (((-2,), (1,), (3,)), (-1, 1, 1)),
    (((2, 1), (0, 3), (-1, -2), (1, -3)), (1, 1, -1, -1)),
    (((1,), (2,), (3,)), (1, -1, 1)),
)
STRENGTHS = (Fraction(1, 2), Fraction(4), Fraction(1, 9), Fraction(10))


class Sample(Struct, frozen=True):
    points: Points
    labels: tuple[int, ...]
    constants: tuple[tuple[str, Fraction], ...] = ()
    multipliers: tuple[Fraction, ...] = ()  # if given, they are data


def samples(constants: Iterable[str]) -> Iterator[Sample]:
    names = sorted(constants)
    for strength in STRENGTHS if names else STRENGTHS[:1]:
        values = tuple((name, strength * (k + 1)) for k, name in enumerate(names))
        yield from (Sample(points, labels, values) for points, labels in DATA)


@lru_cache(maxsize=512)
def optimum(trees: Trees, sample: Sample) -> Optimum:
    count, used = len(sample.points), free_names(*trees)
    data = {POINT: sample.points, LABEL: sample.labels, SIZE.name: count, **dict(sample.constants)}
    if sample.multipliers:
        data[MULTIPLIER] = sample.multipliers
    lengths = {WEIGHTS.name: len(sample.points[0]), BIAS.name: None, SLACK: count, MULTIPLIER: count}
    unknowns = {name: length for name, length in lengths.items() if name in used and name not in data}
    return solve(ConvexProblem(trees[0], trees[1:], unknowns, {name: data[name] for name in data if name in used}))


def solvable(primal: Trees, constants: Iterable[str]) -> Iterator[Sample]:
    """The samples on which the primal's constraints can be met."""
    return (sample for sample in samples(constants) if optimum(primal, sample).upper < inf)
