"""Units with a smooth activation, under the quadratic and the relative-entropy cost."""

import math
from fractions import Fraction
from functools import cache
from random import Random
from typing import Any

from percproof.subjects import Finding
from percproof.subjects.lemmas import derivative, given, identity, lemma
from percproof.subjects.perceptron.linear import Rows, fields, rank, signed
from percproof.subjects.perceptron.proofs.linear_units import exact_solution
from percproof.subjects.perceptron.proofs.samples import integer_rows, integers
from percproof.subjects.perceptron.units import quadratic_cost, sign, tanh_cost, tanh_outputs
from percproof.subjects.steps import (
    ENOUGH_CASES,
    ProofStep,
    argued,
    certified,
    checked,
    conditional,
    measured,
    show,
    tested,
)

DESCENT_LIMIT = 5_000


@cache
def _tanh_is_bounded() -> tuple[ProofStep, ...]:
    return (
        identity(
            r"$\tanh h = (u - 1)/(u + 1)$ with $u = e^{2h}$",
            lambda m, h: (m.tanh(h), (m.exp(2 * h) - 1) / (m.exp(2 * h) + 1)),
        ),
        lemma(
            "As $u > 0$, that lies strictly between $-1$ and $1$",
            lambda u, t: given(u > 0, t * (u + 1) == u - 1).then(t > -1, t < 1),
        ),
    )


def nonlinear_solution_exists() -> Finding:
    weight = 10
    (output,) = tanh_outputs([[1]], [weight])
    return conditional(
        rf"Independence is not enough. With $g = \tanh$, one input 1 and the target 1, no weight is a solution: "
        f"$w = {weight}$ still falls short by {show(1 - output)}.",
        argued(r"Choose fields $h$ with $g(h) = \zeta$, and solve the linear task that has those as its targets"),
        *exact_solution(),
        *_tanh_is_bounded(),
        condition="every target lies in the range of $g$",
        witness={"g": "tanh", r"\xi": 1, r"\zeta": 1, "w": weight},
    )


def exact_tanh(growth: Fraction, multiple: int) -> Fraction:
    """tanh(multiple * w) for the w with exp(2w) = growth."""
    return (growth**multiple - 1) / (growth**multiple + 1)


def local_minima_exist() -> Finding:
    inputs = (10, -1, -1, -1, -1)
    left, middle, right, far = Fraction(1), Fraction(11, 10), Fraction(13, 10), Fraction(1, 100)

    def cost(*growths: Fraction) -> Fraction:
        """Each term is monotone in w, so for the two ends of an interval this is a lower bound on it."""
        return quadratic_cost([1] * len(inputs), [max(exact_tanh(growth, x) for growth in growths) for x in inputs])

    def float_cost(w: float) -> float:
        return tanh_cost([[x] for x in inputs], [1] * len(inputs), [w])

    def descended(w: float) -> float:
        for _ in range(40):
            w -= 0.005 * (float_cost(w + 1e-6) - float_cost(w - 1e-6)) / 2e-6
        return w

    w, *others = (descended(start / 1000) for start in range(101))
    return tested(
        f"With one weight, the inputs {show(inputs)} and targets of 1, descent from 0 stops at $w = {show(w)}$, "
        f"where $E = {show(float_cost(w))}$. At $w = {show(math.log(far) / 2)}$, $E = {show(float(cost(far)))}$.",
        certified(
            f"$E$ is lower at $e^{{2w}} = {middle}$ than at {left} and {right}, so it has a minimum between them",
            cost(middle) < min(cost(left), cost(right)),
        ),
        certified(f"It is lower at {far} than anywhere in that interval", cost(far) < cost(left, right)),
        measured("Descent from nearby ends inside the interval", (left < math.exp(2 * end) < right for end in others)),
    )


def _entropy(m: Any, zeta: Any, o: Any) -> Any:
    return (1 + zeta) / 2 * m.log((1 + zeta) / (1 + o)) + (1 - zeta) / 2 * m.log((1 - zeta) / (1 - o))


def entropy_cost_is_kl() -> Finding:
    def divergence(m: Any, zeta: Any, o: Any) -> Any:
        return sum(p * m.log(p / q) for p, q in (((1 + s * zeta) / 2, (1 + s * o) / 2) for s in (1, -1)))

    return tested(
        r"The halves cancel inside the logarithms. For $\zeta = \pm 1$, both sides take $0 \log 0$ as 0.",
        identity(r"$\sum P \log(P/Q)$ is that term", lambda m, zeta, o: (divergence(m, zeta, o), _entropy(m, zeta, o))),
    )


def entropy_cost_positive() -> Finding:
    return tested(
        "Each term falls as the output nears its target from either side, and is 0 there.",
        identity(r"A term is 0 at $O = \zeta$", lambda m, zeta: (_entropy(m, zeta, zeta), 0)),
        derivative(
            r"Its derivative by $O$ is $(O - \zeta)/(1 - O^2)$",
            lambda m, o, zeta: (_entropy(m, zeta, o), (o - zeta) / (1 - o * o)),
        ),
        lemma(
            r"That has the sign of $O - \zeta$",
            lambda o, zeta, slope: given(o * o < 1, o != zeta, slope * (1 - o * o) == o - zeta).then(
                slope * (o - zeta) > 0
            ),
        ),
        lemma(
            r"For $\zeta = \pm 1$ the term is $\log(2/(1 + \zeta O))$, the logarithm of a number above 1",
            lambda o, zeta: given(o * o < 1, zeta * zeta == 1).then(1 + zeta * o > 0, 1 + zeta * o < 2),
        ),
    )


def entropy_cost_diverges() -> Finding:
    import sympy

    o = sympy.Symbol("O", real=True)
    cost = sympy.log(2 / (1 + o))
    right, wrong = cost.limit(o, 1, "-"), cost.limit(o, -1, "+")
    return conditional(
        rf"For $\zeta = 1$ the cost is $\log(2/(1 + O))$. It tends to ${sympy.latex(wrong)}$ as $O \to -1$, but to "
        rf"{right} as $O \to 1$.",
        certified(
            "The limit is infinite at the wrong extreme, and 0 at the right one", wrong == sympy.oo and right == 0
        ),
        measured(
            "Targets between the extremes make it grow at both",
            (
                _entropy(math, k / 10, s * (1 - 1e-12)) > _entropy(math, k / 10, s * (1 - 1e-6)) + 0.5
                for k in range(-9, 10)
                for s in (1, -1)
            ),
        ),
        condition="the output tends to an extreme that is not its target",
        witness={r"\zeta": 1, "O": "tends to 1"},
    )


def quadratic_gradient_vanishes() -> Finding:
    return tested(
        r"The gradient by the field is at most $2\beta(1 - O^2)$ in size.",
        derivative(
            r"The derivative of $(\zeta - O)^2/2$ by $h$ is $-\beta(\zeta - O)(1 - O^2)$",
            lambda m, h, zeta, beta: (
                (zeta - m.tanh(beta * h)) ** 2 / 2,
                -beta * (zeta - m.tanh(beta * h)) * (1 - m.tanh(beta * h) ** 2),
            ),
        ),
        lemma(
            r"For $|\zeta| \leq 1$, the factor $\zeta - O$ is at most 2 in size",
            lambda o, zeta: given(o * o < 1, zeta * zeta <= 1).then((zeta - o) * (zeta - o) <= 4),
        ),
    )


@cache
def _entropy_descent() -> tuple[list[Rows], int, ProofStep]:
    """Separable problems of 8 patterns and 3 inputs, how many steps the slowest took, and the check of the results."""
    import numpy

    rng, problems = Random(0), list[Rows]()
    while len(problems) < ENOUGH_CASES:
        rows = integer_rows(rng, 8, 3, 3)
        labels = list(map(sign, fields(rows, integers(rng, 3, 3))))
        if all(labels):
            problems.append(signed(rows, labels))
    patterns, weights, steps = numpy.array(problems, float), numpy.zeros((len(problems), 3, 1)), 0
    rate = 1 / (patterns**2).sum(axis=(1, 2), keepdims=True)  # no curvature of the cost is above 1/rate
    while (unsolved := ((patterns @ weights) < 1e-9).any(axis=1, keepdims=True)).any() and steps < DESCENT_LIMIT:
        weights += unsolved * rate * (patterns.transpose(0, 2, 1) @ (1 - numpy.tanh(patterns @ weights)))
        steps += 1
    ends = ([Fraction(w) for w in end] for end in weights[:, :, 0].tolist())
    solved = (min(fields(problem, end)) > 0 for problem, end in zip(problems, ends, strict=True))
    return problems, steps, checked("The weights that descent reaches give every pattern the right sign", solved)


def descent_on_dependent_separable() -> Finding:
    problems, _, solved = _entropy_descent()
    return tested(
        f"It solved all {len(problems)} drawn problems, each with {len(problems[0])} patterns of "
        f"{len(problems[0][0])} inputs.",
        certified("The patterns of each problem are dependent", all(rank(rows) < len(rows) for rows in problems)),
        solved,
    )


def gradient_bounded_below() -> Finding:
    field = 10
    (output,) = tanh_outputs([[1]], [field])
    return conditional(
        rf"For a pattern that is classified correctly, $\delta$ tends to 0: it is {show(1 - output)} at $h = {field}$.",
        derivative(
            r"For $\zeta = 1$, the cost's derivative by $h$ is $-\beta(\zeta - O)$; $\zeta = -1$ is its mirror image",
            lambda m, h, beta: (m.log(2 / (1 + m.tanh(beta * h))), -beta * (1 - m.tanh(beta * h))),
        ),
        lemma(
            r"If $\zeta O \leq 0$, then $|\zeta - O| \geq 1$",
            lambda zeta, o: given(zeta * zeta == 1, zeta * o <= 0).then((zeta - o) * (zeta - o) >= 1),
        ),
        measured("On the right side it falls below any such bound", [0 < 1 - output < 1e-8]),
        condition="the pattern is still misclassified",
        witness={r"\beta": 1, r"\zeta": 1, "h": field},
    )


def entropy_descent_finds_solution() -> Finding:
    problems, steps, solved = _entropy_descent()
    return tested(f"It did so on {len(problems)} drawn separable problems, within {steps} steps.", solved)
