"""The quadratic cost of one tanh unit on XOR. Weights are (w_0, w_1, w_2), and the field is w_1 x + w_2 y - w_0."""

import math
from fractions import Fraction
from functools import cache
from itertools import product
from random import Random

from percproof.subjects import Finding
from percproof.subjects.lemmas import given, identity, lemma
from percproof.subjects.perceptron.linear import Rows, Vector, combine, fields, rank, signed
from percproof.subjects.perceptron.proofs.separability import separating_weights
from percproof.subjects.perceptron.units import (
    GATE_INPUTS,
    XOR,
    least_squares,
    quadratic_cost,
    sign,
    tanh_cost,
)
from percproof.subjects.steps import ENOUGH_CASES, ProofStep, argued, certified, measured, show, tested

EQUAL_RAY = (-1, -1, -1)
FAR = 30  # along a ray of whole numbers, tanh is then within rounding error of its limit


def limit_outputs(ray: Vector, inputs: Rows = GATE_INPUTS) -> list[int]:
    return [sign(field) for field in fields(inputs, ray)]


def limit_cost(ray: Vector, inputs: Rows = GATE_INPUTS) -> Fraction:
    return quadratic_cost(XOR, limit_outputs(ray, inputs))


def best_rays() -> list[list[Fraction]]:
    """One ray from each cone in which the cost tends to its value at w = 0. Limits are -1, 0 or 1, so all are tried."""
    least = limit_cost((0, 0, 0))
    limits = [outputs for outputs in product((-1, 0, 1), repeat=4) if any(outputs)]
    return [separating_weights(outputs) for outputs in limits if quadratic_cost(XOR, outputs) == least]


def _far_along(ray: Vector) -> list[float]:
    return [FAR * float(entry) for entry in ray]


@cache
def _limits_are_signs() -> ProofStep:
    import sympy

    t, slope = sympy.symbols("t slope", positive=True)
    return certified(
        r"Along a ray each field is a fixed multiple of the distance, so $\tanh(\beta h)$ tends to "
        "that multiple's sign",
        all(sympy.tanh(side * slope * t).limit(t, sympy.oo) == side for side in (-1, 0, 1)),
    )


@cache
def _least_at_zero() -> tuple[ProofStep, ...]:
    rng = Random(0)
    drawn = ([rng.gauss(0, 2) for _ in range(3)] for _ in range(ENOUGH_CASES))
    return (
        certified("At $w = 0$ every output is 0, and $E = 2$", limit_cost((0, 0, 0)) == 2),
        certified("For any weights, $h^{00} + h^{11} = h^{01} + h^{10}$", not any(combine(GATE_INPUTS, XOR))),
        identity(
            r"So both pairs of outputs $(b, c)$ have the same $T = (b + c)/(1 + bc)$, the $\tanh$ of that sum",
            lambda m, x, y: (m.tanh(x + y) * (1 + m.tanh(x) * m.tanh(y)), m.tanh(x) + m.tanh(y)),
        ),
        lemma(
            "Unless both outputs are 0, the pair with target $1$ has $(1 - b)^2 + (1 - c)^2 > 2 - 2T$",
            lambda b, c: given(b > -1, b < 1, c > -1, c < 1, b * b + c * c > 0).then(
                ((1 - b) * (1 - b) + (1 - c) * (1 - c) - 2) * (1 + b * c) > -2 * (b + c)
            ),
        ),
        argued("By symmetry the other pair has the bound $2 + 2T$. Adding them, $E > 2$ at every $w$ but 0"),
        measured("Drawn weights cost more", (tanh_cost(GATE_INPUTS, XOR, w) > 2 for w in drawn)),
    )


def xor_zero_weights() -> Finding:
    return tested(
        f"The least $E$ is {limit_cost((0, 0, 0))}, and $w = 0$ is the only point that has it.", *_least_at_zero()
    )


def xor_limit_cost_three() -> Finding:
    limit, least, rays = limit_cost(EQUAL_RAY), limit_cost((0, 0, 0)), best_rays()
    errors = [(output - target) * (1 - output**2) for output, target in zip(limit_outputs(EQUAL_RAY), XOR, strict=True)]
    gradient = combine(GATE_INPUTS, errors)
    corners: Rows = list(product((-1, 1), repeat=3))
    spins = [(-1, *pair) for pair in product((-1, 1), repeat=2)]
    listed = ", ".join(map(show, rays))
    return tested(
        f"The arithmetic is right: $E$ tends to {limit}. But that ray is no minimum: the least $E$ is {least}, at "
        f"$w = 0$. $E$ also tends to {least} along $(w_0, w_1, w_2) = $ {listed}, each with three patterns right.",
        _limits_are_signs(),
        certified(
            f"By the signs of $(w_0, w_1, w_2)$, at equal sizes, $E$ tends to: {_by_signs(corners, GATE_INPUTS)}",
            limit == 3,
        ),
        certified(
            rf"On this ray the gradient tends to {show(gradient)} times $\beta$, so descent leaves it", any(gradient)
        ),
        *_least_at_zero(),
        certified(
            f"$E$ tends to {least} in exactly {len(rays)} open cones of rays, one for each pattern that is given up. "
            f"They contain {listed}",
            len(rays) == len(XOR) and all(limit_cost(ray) == least for ray in rays),
        ),
        certified(
            rf"With inputs $\pm 1$ instead, equal sizes do reach {least}: {_by_signs(corners, spins)}",
            min(limit_cost(corner, spins) for corner in corners) == least < min(map(limit_cost, corners)),
        ),
        measured(
            "Large weights agree with the limits",
            (math.isclose(tanh_cost(GATE_INPUTS, XOR, _far_along(ray)), limit_cost(ray)) for ray in (*corners, *rays)),
        ),
    )


def _by_signs(corners: Rows, inputs: Rows) -> str:
    return "; ".join(f"({','.join('+' if w > 0 else '-' for w in ray)}) {limit_cost(ray, inputs)}" for ray in corners)


def partial_solutions() -> Finding:
    linear, ray = least_squares(GATE_INPUTS, XOR), best_rays()[0]
    linear_right, right = (sum(h > 0 for h in fields(signed(GATE_INPUTS, XOR), w)) for w in (linear, ray))
    return tested(
        f"The linear optimum is $w = {show(linear)}$, with {linear_right} patterns right. Along {show(ray)}, a "
        rf"$\tanh$ unit has {right} right, and $E$ tends to {limit_cost(ray)}.",
        certified(
            "The normal equations have that one solution", rank(GATE_INPUTS) == len(linear) and linear_right == 0
        ),
        _limits_are_signs(),
        certified("That ray ends at the cost of $w = 0$", right == 3 and limit_cost(ray) == limit_cost((0, 0, 0))),
        *_least_at_zero(),
    )
