"""How many random associations a unit can store, and the Gaussian limit."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import pairwise, product
from random import Random
from statistics import NormalDist

from percproof.subjects import Finding
from percproof.subjects.lemmas import given, lemma
from percproof.subjects.perceptron.counting import cover, dichotomies
from percproof.subjects.perceptron.linear import Rows, Vector, solve
from percproof.subjects.perceptron.proofs.cover import SMALL_SIZES, half_of_the_row
from percproof.subjects.perceptron.proofs.samples import integer_rows, integers
from percproof.subjects.steps import (
    ENOUGH_CASES,
    ProofStep,
    argued,
    checked,
    conditional,
    measured,
    show,
    tested,
)


def separable_share(p: int, n: int) -> Fraction:
    return Fraction(cover(p, n), 2**p)


def _shares(n: int, *counts: int) -> str:
    return ", ".join(f"{show(float(separable_share(p, n)))} at $p = {p}$" for p in counts)


def _generic_tasks() -> Iterator[tuple[Rows, Vector]]:
    """N + 1 patterns and targets, from so wide a range that they stand for a continuous distribution."""
    rng = Random(0)
    for n in rng.choices(range(1, 5), k=ENOUGH_CASES):
        yield integer_rows(rng, n + 1, n, 10**6), integers(rng, n + 1, 10**6)


def linear_capacity() -> Finding:
    return tested(
        "Each drawn task of $N$ patterns has an exact solution, and has none once a pattern is added.",
        checked(
            "Elimination finds a solution for $N$ patterns, and none for $N + 1$",
            (solve(rows[1:], targets[1:]) and solve(rows, targets) is None for rows, targets in _generic_tasks()),
        ),
    )


@cache
def _sharp_threshold() -> tuple[ProofStep, ...]:
    def within_bound(p: int, n: int) -> bool:
        return abs(separable_share(p, n) - (p < 2 * n)) * (p - 2 * n) ** 2 <= p

    return (
        argued(
            r"By Cover's formula, the separable share is $P(X < N)$ for a binomial $X$ with mean $(p - 1)/2$ and "
            "variance $(p - 1)/4$. Its distance from 1 if $p < 2N$, or from 0 if $p > 2N$, is a tail "
            "of $X$ that starts "
            r"at least $|p - 2N|/2$ from the mean"
        ),
        lemma(
            r"By Chebyshev's inequality, with $p = \alpha N$, that tail is at most $\alpha/(N(\alpha - 2)^2)$",
            lambda tail, alpha, n: given(n > 0, tail * (alpha * n - 2 * n) * (alpha * n - 2 * n) <= alpha * n - 1).then(
                tail * n * (alpha - 2) * (alpha - 2) <= alpha
            ),
        ),
        checked(
            "Exact shares keep to the bound",
            (within_bound(p, n) for n in (5, 20, 100) for p in range(1, 4 * n, n // 5)),
        ),
    )


def threshold_capacity() -> Finding:
    return tested(
        f"So the capacity is $2N$. For $N = 1000$ the share is {_shares(1000, 1800, 2000, 2200)}.", *_sharp_threshold()
    )


def almost_always_up_to_2n() -> Finding:
    n = 100
    share = separable_share(2 * n, n)
    return conditional(
        f"At $p = 2N$ the probability is {share}, however large $N$ is. For $N = {n}$ it is "
        f"{_shares(n, 160, 180, 199)}.",
        *_sharp_threshold(),
        *half_of_the_row(),
        condition="$p/N$ stays below 2 by a fixed amount, and $N$ is large",
        witness={"N": n, "p": 2 * n},
    )


def two_points_per_dimension() -> Finding:
    return tested(
        "That is the halfway point. The number of points for which every labelling is separable grows by only one.",
        *half_of_the_row(),
        checked(
            "One point fewer is above a half, and one more is below",
            (separable_share(2 * n - 1, n) > Fraction(1, 2) > separable_share(2 * n + 1, n) for n in range(1, 30)),
        ),
    )


def small_p_all_separable() -> Finding:
    return tested(
        "Up to $N$ points it is exact, and not only approximate.",
        checked("Listing the labellings agrees", ((dichotomies(p, n) == 2**p) == (p <= n) for p, n in SMALL_SIZES)),
        checked(
            "So does Cover's formula", ((cover(p, n) == 2**p) == (p <= n) for p, n in product(range(1, 21), repeat=2))
        ),
    )


def transition_sharpens() -> Finding:
    slopes = {
        n: (separable_share(2 * n - 1, n) - separable_share(2 * n + 1, n)) * n / 2 for n in range(1, ENOUGH_CASES + 2)
    }
    return tested(
        f"The slope there is {', '.join(f'{-float(slopes[n]):.2f} for $N = {n}$' for n in (5, 20, 100))}.",
        checked(
            "The fall from $p = 2N - 1$ to $2N + 1$ is steeper at the next $N$",
            (0 < a < b for a, b in pairwise(slopes.values())),
        ),
    )


def _binomial(n: int, chance: Fraction, low: int, high: int) -> float:
    """P(low <= X <= high), exact until it is rounded."""
    hit, out_of = chance.as_integer_ratio()
    return float(sum(math.comb(n, x) * hit**x * (out_of - hit) ** (n - x) for x in range(low, high + 1)) / out_of**n)


def _normal(n: int, chance: Fraction) -> NormalDist:
    return NormalDist(float(n * chance), math.sqrt(n * chance * (1 - chance)))


def _binomial_cases() -> Iterator[tuple[int, Fraction, NormalDist, float, float]]:
    """A binomial law, the normal law that it nears, and two points within two standard deviations of the mean."""
    rng = Random(0)
    for _ in range(ENOUGH_CASES):
        n, chance = rng.choice((50, 200, 800)), Fraction(rng.randint(1, 3), 4)
        normal = _normal(n, chance)
        low, high = sorted(normal.mean + normal.stdev * rng.uniform(-2, 2) for _ in range(2))
        yield n, chance, normal, low, high


def local_de_moivre() -> Finding:
    def close(n: int, chance: Fraction, normal: NormalDist, x: int) -> bool:
        return abs(_binomial(n, chance, x, x) / normal.pdf(x) - 1) < 1 / normal.stdev

    n, half = 100, Fraction(1, 2)
    (middle, middle_density), (end, end_density) = (
        (_binomial(n, half, x, x), _normal(n, half).pdf(x)) for x in (n // 2, n)
    )
    return conditional(
        f"It is a limit and not an equality: for {n} fair coins, the middle has {middle:.7f} against "
        f"{middle_density:.7f}. In the tail it fails: $x = {n}$ has {show(end)} against {show(end_density)}.",
        measured(
            r"For $|z| \leq 2$, the ratio is within $1/\Delta X$ of 1",
            (close(size, chance, normal, round(x)) for size, chance, normal, x, _ in _binomial_cases()),
        ),
        measured("At $x = n$ the ratio is nowhere near 1", [end / end_density < 1e-6]),
        condition="the sign means that the ratio tends to 1, and $z$ stays bounded",
        witness={"n": n, "p": half, "x": n},
    )


def integral_de_moivre() -> Finding:
    half = Fraction(1, 2)
    central = [_binomial(n, half, (n - math.isqrt(n)) // 2, (n + math.isqrt(n)) // 2) for n in (4, 100, 1600)]
    return tested(
        rf"For 4, 100 and 1600 fair coins, $P(|z| \leq 1)$ is {', '.join(map(show, central))}. The limit is "
        f"{show(math.erf(math.sqrt(0.5)))}.",
        measured(
            r"The error is below $0.6/\Delta X$, which tends to 0, as the Berry-Esseen theorem says",
            (
                abs(_binomial(n, chance, math.ceil(a), math.floor(b)) - normal.cdf(b) + normal.cdf(a))
                < 0.6 / normal.stdev
                for n, chance, normal, a, b in _binomial_cases()
            ),
        ),
    )


def hopfield_capacity() -> Finding:
    grid = (step / 200 for step in range(1, 1001))
    loads = [(math.erf(y) / y - 2 * math.exp(-y * y) / math.sqrt(math.pi)) ** 2 / 2 for y in grid]
    return tested(
        f"The largest load is {max(loads):.5f}, against the perceptron's 2. The equation itself is taken as given.",
        measured(r"No $y$ up to 5 gives $\alpha$ above 0.138", (load <= 0.138 for load in loads)),
        measured(r"The largest $\alpha$ rounds to 0.138", [round(max(loads), 3) == 0.138]),
        argued(r"Beyond that, $\alpha < 1/(2y^2) < 0.02$"),
    )
