"""C(p, N): how many labellings of p points in N dimensions a plane through the origin can separate."""

from functools import cache
from itertools import combinations, product

from percproof.subjects.perceptron.linear import Rows, fields, gram, null_space, whole_multiple

Labelling = tuple[int, ...]


@cache
def dichotomies(p: int, n: int) -> int:
    """C(p, N), by listing the separable labellings of p >= 1 points in general position."""
    return len(separable_labellings(moment_curve(p, n))) if n > 0 else 0


@cache
def count(p: int, n: int) -> int | None:
    """By enumeration while that is quick. Beyond, by the closed form, which a theorem checks against enumeration."""
    if p != int(p) or n != int(n) or p < 1:
        return None
    return dichotomies(int(p), int(n)) if p <= 8 and n <= 6 else cover(int(p), int(n))


def cover(p: int, n: int) -> int:
    """Cover's closed form of C(p, N), for p >= 1."""
    total, binomial = 0, 1
    for i in range(min(n, p)):
        total += binomial
        binomial = binomial * (p - 1 - i) // (i + 1)
    return 2 * total


def moment_curve(p: int, n: int) -> list[list[int]]:
    """Points (1, t, t^2, ...), of which any N are independent."""
    return [[t**power for power in range(n)] for t in range(p)]


def separable_labellings(points: Rows) -> set[Labelling]:
    """The sign patterns of w.x that have no zero. Raises ValueError if the points are not in general position.

    The weights for one labelling fill a cone. Each edge of the cone is a plane through N - 1 of the points, and a
    slight tilt of that plane puts those points on whichever sides one likes.
    """
    if len(points) < len(points[0]):
        points = gram(points)  # only the part of w in their span matters
    size = len(points[0])
    found: set[Labelling] = set()
    for touched in combinations(points, size - 1):
        normal, *others = null_space(touched, size)
        heights = fields(points, whole_multiple(normal))
        if others or heights.count(0) != size - 1:
            raise ValueError("the points are not in general position")
        for side in (1, -1):
            found.update(product(*((side if height > 0 else -side,) if height else (1, -1) for height in heights)))
    return found
