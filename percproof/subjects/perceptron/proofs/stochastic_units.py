"""Stochastic units: their averages against a simulation, and what an update does to the mean error."""

import math
from collections.abc import Sequence
from fractions import Fraction

from percproof.subjects import Finding
from percproof.subjects.lemmas import given, identity, lemma
from percproof.subjects.perceptron.linear import Number, Rows, Vector, combine, dot, rank
from percproof.subjects.perceptron.proofs.nonlinear_units import exact_tanh
from percproof.subjects.perceptron.proofs.samples import moved, tasks
from percproof.subjects.perceptron.units import (
    CONFLICT_INPUTS,
    CONFLICT_TARGETS,
    batch_update,
    mean_error,
    tanh_outputs,
)
from percproof.subjects.steps import argued, certified, checked, conditional, show, tested

TRIALS = 100_000
# Five standard errors of the mean of one unit, whose variance is at most 1.
TOLERANCE = 5 / math.sqrt(TRIALS)


def _simulate(rows: Rows, weights: Sequence[float], seed: int) -> list[float]:
    """The average state for each pattern, over many draws of a unit that is +1 with the Boltzmann probability."""
    import numpy

    heights = numpy.array(rows, float) @ numpy.array(weights)
    chances = numpy.exp(heights) / (numpy.exp(heights) + numpy.exp(-heights))
    ups = numpy.random.default_rng(seed).binomial(TRIALS, chances)
    return list((2 * ups / TRIALS - 1).tolist())


def _simulated_error(rows: Rows, targets: Vector, weights: Sequence[float], seed: int) -> float:
    """A wrong state costs 2, and its share of the draws is (1 - target * mean)/2."""
    return sum(1 - target * mean for target, mean in zip(targets, _simulate(rows, weights, seed), strict=True))


def stochastic_averages() -> Finding:
    gaps = [
        abs(simulated - mean)
        for seed, task in enumerate(tasks()[:60])
        for weights in [[float(w) / 4 for w in task.weights]]
        for simulated, mean in zip(_simulate(task.rows, weights, seed), tanh_outputs(task.rows, weights), strict=True)
    ]
    return tested(
        f"A seeded simulation agrees: over {TRIALS} draws for each of {len(gaps)} patterns, no average is off by more "
        f"than {max(gaps):.4f}.",
        identity(
            r"The two probabilities differ by $\tanh(\beta h)$",
            lambda m, x: (1 / (1 + m.exp(-2 * x)) - 1 / (1 + m.exp(2 * x)), m.tanh(x)),
        ),
        lemma(
            r"$(\zeta - S)^2/2 = 1 - \zeta S$, which is linear in $S$",
            lambda zeta, s: given(zeta * zeta == 1, s * s == 1).then((zeta - s) * (zeta - s) == 2 * (1 - zeta * s)),
        ),
        checked("Each average is within five standard errors", (gap < TOLERANCE for gap in gaps), "numpy simulation"),
    )


def _batch_slope(rows: Sequence[Sequence[int]], targets: Vector) -> Number:
    """The exact rate of change of the mean error with eta, under a batch update from weights that are all log 2."""
    means = [exact_tanh(Fraction(4), sum(row)) for row in rows]
    gradient = combine(rows, [-target * (1 - mean**2) for target, mean in zip(targets, means, strict=True)])
    return dot(gradient, combine(rows, moved(targets, -1, means)))


def updates_always_improve() -> Finding:
    rows, targets, start, eta = CONFLICT_INPUTS, CONFLICT_TARGETS, [math.log(2)], 0.25
    end = batch_update(rows, targets, start, eta)
    slope = _batch_slope(rows, targets)
    before, after = (mean_error(rows, targets, w) for w in (start, end))
    drawn_before, drawn_after = (_simulated_error(rows, targets, w, seed) for seed, w in enumerate((start, end)))
    free_rows, free_targets = ((1, 1, 1), (1, 1, -1)), (-1, 1)
    free_slope = _batch_slope(free_rows, free_targets)
    return conditional(
        rf"A batch update can raise $\langle E\rangle$. Here it rises by ${slope}$ times $\eta$ to "
        "first order, and from "
        rf"{show(before)} to {show(after)} at $\eta = {eta}$.",
        lemma(
            r"A pattern's own update raises $\zeta h$ by $\eta(1 - \zeta\langle S\rangle)\|\xi\|^2 > 0$",
            lambda zeta, mean, eta, xx: given(zeta * zeta == 1, mean * mean < 1, eta > 0, xx > 0).then(
                zeta * eta * (zeta - mean) * xx > 0
            ),
        ),
        argued(r"Its own error $1 - \tanh(\beta\zeta h)$ then falls, because $\tanh$ rises"),
        certified(f"For the witness, the total rises at the rate {slope}", slope > 0),
        certified(
            rf"It can rise for independent patterns too: at the rate {free_slope} for $\xi = {show(free_rows)}$ and "
            rf"$\zeta = {show(free_targets)}$, with every weight $\log 2$",
            free_slope > 0 and rank(free_rows) == len(free_rows),
        ),
        checked(
            f"A seeded simulation of the witness shows the rise, from {drawn_before:.3f} to {drawn_after:.3f}",
            [after > before and drawn_after - drawn_before > 2 * len(rows) * TOLERANCE],
            "numpy simulation",
        ),
        condition="the error meant is that of the one pattern that was updated",
        witness={r"\xi": rows, r"\zeta": targets, "w": "log 2", r"\beta": 1, r"\eta": eta},
    )
