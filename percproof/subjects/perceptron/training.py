"""The perceptron rule and the optimal perceptron, in exact arithmetic. A pattern is an input times its target."""

from fractions import Fraction
from functools import lru_cache
from operator import mul

from percproof.engines.convex import hard_margin
from percproof.subjects.perceptron.linear import Number, Rows, combine, dot


def train(patterns: Rows, eta: Number, kappa: Number, *, on_ties: bool = True, limit: int = 10_000) -> list[int]:
    """The numbers, from 0, of the patterns that the margin rule adds to w = 0, in order.

    The patterns are shown in turn. One is added, times `eta`, while its field is below N * kappa, or equal to it if
    `on_ties`. The run ends when a whole round adds nothing, or after `limit` updates.
    """
    # In units of eta the weights are a sum of patterns, so integer patterns need no fractions.
    top, bottom = Fraction(len(patterns[0]) * kappa, eta).as_integer_ratio()
    total: list[Number] = [0] * len(patterns[0])
    updates: list[int] = []
    shown = quiet = 0
    while quiet < len(patterns) and len(updates) < limit:
        gap = top - bottom * dot(total, patterns[shown])
        if gap > 0 or (gap == 0 and on_ties):
            total = [weight + entry for weight, entry in zip(total, patterns[shown], strict=True)]
            updates.append(shown)
            quiet = 0
        else:
            quiet += 1
        shown = (shown + 1) % len(patterns)
    return updates


def weights_after(patterns: Rows, eta: Number, updates: list[int]) -> list[Number]:
    return combine(patterns, [eta * updates.count(number) for number in range(len(patterns))])


def optimal_weights(patterns: Rows) -> list[Fraction] | None:
    """The shortest w with w.x >= 1 for every pattern, so that D_max = 1/|w|. None if no plane separates them."""
    # To reflect an axis changes nothing else, so the many samples that differ only in that share one solution.
    signs = [-1 if entry < 0 else 1 for entry in patterns[0]]
    best = _optimal(frozenset(tuple(map(mul, signs, pattern)) for pattern in patterns))
    return best and [*map(mul, signs, best)]


@lru_cache(maxsize=4096)
def _optimal(patterns: frozenset[tuple[Number, ...]]) -> list[Fraction] | None:
    """cvxpy solves it, and the answer is then made exact and certified."""
    return hard_margin(sorted(patterns))
