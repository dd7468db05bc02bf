"""The perceptron rule and the optimal perceptron, in exact arithmetic. A pattern is an input times its target."""

from fractions import Fraction
from functools import lru_cache

from percproof.subjects.perceptron.linear import Number, Rows, combine, dot, fields, gram, solve, whole_multiple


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
    counts = whole_multiple(nearest_mixture(patterns))
    total = combine(patterns, counts)  # the nearest point, times the sum of the counts
    square = dot(total, total)
    return [Fraction(entry * sum(counts), square) for entry in total] if square else None


def nearest_mixture(patterns: Rows) -> tuple[Fraction, ...]:
    """The shares, adding up to 1, of the mixture z of the patterns that is nearest to the origin.

    They are a certificate either way. If z = 0, no w has a positive product with every pattern. Otherwise z.x >= z.z
    for every pattern, with equality where the share is positive, and these are the KKT conditions for w = z/(z.z).
    """
    return _wolfe(tuple(map(tuple, gram(patterns))))


@lru_cache(maxsize=4096)
def _wolfe(overlaps: Rows) -> tuple[Fraction, ...]:
    """Wolfe's method. It costs far less than a call to a convex solver, and only stops when the certificate holds."""
    shares = {0: Fraction(1)}
    while True:
        mixture = tuple(shares.get(number, Fraction(0)) for number in range(len(overlaps)))
        counts = whole_multiple(mixture)
        heights = fields(overlaps, counts)
        if min(heights) * sum(counts) >= dot(heights, counts):
            return mixture
        shares[heights.index(min(heights))] = Fraction(0)
        while True:
            goal = _nearest_in_flat(overlaps, list(shares))
            # Go towards it until the first share runs out.
            step = min((share / (share - goal[n]) for n, share in shares.items() if goal[n] < 0), default=Fraction(1))
            shares = {n: moved for n, share in shares.items() if (moved := share + step * (goal[n] - share))}
            if step == 1:
                break


def _nearest_in_flat(overlaps: Rows, chosen: list[int]) -> dict[int, Fraction]:
    """The shares, of any sign, that bring a mixture of the chosen patterns nearest to the origin."""
    equations = [[*(overlaps[row][column] for column in chosen), 1] for row in chosen]
    solution = solve([*equations, [1] * len(chosen) + [0]], [0] * len(chosen) + [1])
    assert solution is not None  # every flat has a nearest point
    return dict(zip(chosen, solution[:-1], strict=True))
