"""Separability by Wolfe's method, for the theorems, which ask it of thousands of tiny samples."""

from fractions import Fraction
from functools import lru_cache

from percproof.subjects.perceptron.linear import Rows, combine, dot, fields, gram, solve, whole_multiple


def shortest_weights(patterns: Rows) -> list[Fraction] | None:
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
