"""The worlds in which a passage's formulas are evaluated: training runs, noisy units, and counts of dichotomies."""

import itertools
from fractions import Fraction
from math import isqrt
from random import Random
from typing import Any

from percproof.expr.tree import Expr, fn, node, num
from percproof.subjects.perceptron.counting import count
from percproof.subjects.perceptron.linear import Number, Rows, dot
from percproof.subjects.perceptron.training import optimal_weights, train, weights_after

World = dict[str, Any]


def _over_root(top: Number, square: Number) -> Expr:
    return node("div", num(top), fn("sqrt", num(square)))


def _separable(rng: Random) -> tuple[list[list[int]], list[int]]:
    """Patterns of ±1, each turned to the side of a teacher, and that teacher."""
    size = rng.randint(1, 5)
    teacher = [rng.choice((-1, 1)) * rng.randint(1, 4) for _ in range(size)]
    teacher[0] += (1 - sum(teacher) % 2) * (1 if teacher[0] > 0 else -1)  # an odd sum, so that no field is 0
    inputs = [[rng.choice((-1, 1)) for _ in range(size)] for _ in range(rng.randint(1, 4))]
    return [row if dot(row, teacher) > 0 else [-entry for entry in row] for row in inputs], teacher


def _after(patterns: Rows, solution: list[Any], eta: Number, kappa: Number, run: list[int], made: int) -> World:
    """The state of a training run after `made` of its updates."""
    totals: list[list[Number]] = [[0] * len(solution)]
    for number in run[: made + 1]:
        totals.append([weight + entry for weight, entry in zip(totals[-1], patterns[number], strict=True)])
    squares = [dot(total, total) for total in totals]  # in units of eta, to keep to integers
    increases = [later - earlier for earlier, later in itertools.pairwise(squares)]
    return {
        "N": len(solution),
        "p": len(patterns),
        r"\eta": eta,
        r"\kappa": kappa,
        r"x_k^\mu": [list(column) for column in zip(*patterns, strict=True)],
        "w_k": [eta * entry for entry in totals[made]],
        "w_k^*": solution,
        r"\Delta w_{tk}": [[eta * entry for entry in patterns[number]] for number in run[:made]],
        "M": made,
        r"M^\mu": [run[:made].count(number) for number in range(len(patterns))],
        r"\alpha": run[made] + 1 if made < len(run) else None,
        r"\Delta(\|\vec{w}\|^2)": eta**2 * increases[made] if made < len(run) else None,
        r"\Delta_{\text{max}}": eta**2 * max(increases[:made]),
    }


def training_run(rng: Random, *, optimal: bool = False) -> World:
    patterns, teacher = _separable(rng)
    # Both range from far below 1 to far above, or a bound with a root or a square too many would never fail.
    eta = rng.choice((1, 2, 12, Fraction(1, 2), Fraction(1, 3), Fraction(1, 20)))
    kappa = eta * rng.choice((0, 1, 2, 4 if optimal else 40, Fraction(1, 2), Fraction(1, 4)))
    best = optimal_weights(patterns) if optimal else None
    run = train(patterns, eta, kappa) if optimal else train(patterns, eta, kappa, limit=13)
    made = len(run) if optimal and rng.random() < 0.7 else rng.randint(1, min(len(run), 12))
    world = _after(patterns, best or teacher, eta, kappa, run, made)
    return world | ({r"D_{\text{max}}": _over_root(1, dot(best, best))} if best else {})


def optimal_run(rng: Random) -> World:
    return training_run(rng, optimal=True)


def longer_runs(rng: Random) -> list[World]:
    """The same patterns under a growing margin, which takes more and more updates to reach."""
    patterns, teacher = _separable(rng)
    runs = [(kappa, train(patterns, 1, kappa)) for kappa in (2, 8, 32, 128)]
    return [
        _after(patterns, teacher, 1, kappa, run[:1], 1)
        | {
            "w_k": weights_after(patterns, 1, run),
            "M": len(run),
            r"M^\mu": [run.count(n) for n in range(len(patterns))],
        }
        for kappa, run in runs
    ]


def noisy_units(rng: Random) -> World:
    """Weights far enough from 0 that some patterns are saturated and wrong, which is where a batch update misleads."""
    size, total = rng.randint(1, 3), rng.choice((1, 1, 2, 3, 3))
    return {
        "K": 1,
        "N": size,
        "p": total,
        r"\xi_k^\mu": [[rng.choice((1, 1, -1)) for _ in range(total)] for _ in range(size)],
        r"\zeta_i^\mu": [[rng.choice((1, -1)) for _ in range(total)]],
        "w_{ik}": [[Fraction(rng.randint(-4, 4), 4) for _ in range(size)]],
        r"\eta": Fraction(1, rng.choice((1, 10, 100))),
        r"\beta": rng.choice((1, 2, Fraction(1, 2))),
    }


def points(rng: Random) -> World:
    size = rng.randint(1, 4)
    return {"C": count, "N": size, "p": 2 * size if rng.random() < 0.3 else rng.randint(1, 7)}


def more_points(rng: Random) -> list[World]:
    """The fraction falls from 1 to 0 within a few times the root of N of p = 2N."""
    offset = rng.uniform(-4, 4)
    return [{"C": count, "N": size, "p": 2 * size + round(offset * isqrt(size))} for size in (16, 64, 256, 1024)]
