"""Threshold units: what a plane can separate."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, product
from random import Random
from typing import Any

from percproof.subjects import Finding
from percproof.subjects.lemmas import given, identity, lemma
from percproof.subjects.perceptron.linear import Number, Rows, Vector, combine, dot, fields, rank, signed
from percproof.subjects.perceptron.proofs.samples import integer_rows, moved, tasks
from percproof.subjects.perceptron.training import nearest_mixture, optimal_weights, train, weights_after
from percproof.subjects.perceptron.units import AND, GATE_INPUTS, XOR, sign
from percproof.subjects.steps import ENOUGH_CASES, argued, certified, checked, conditional, proved, require, show


def energy_only_if_symmetric() -> Finding:
    triangular, lopsided = [[0, 0, 0], [1, 0, 0], [0, 2, 0]], [[0, 1], [2, 0]]
    before, after, state, unit = max(_updates(triangular), key=lambda update: update[1] - update[0])
    symmetric = ([[0, a, b], [a, 0, c], [b, c, 0]] for a, b, c in product((-1, 2), (-2, 0, 1), (1,)))
    return conditional(
        f"Symmetry guarantees that $H$ never rises. Without it $H$ may rise, here from {before} to {after}, "
        f"but it need not: it never does for the weights {show(lopsided)}.",
        lemma(
            "With symmetric weights, $H$ changes by $-(S' - S)h$, which is not positive if $S'h \\geq 0$",
            lambda old, new, h: given(old * old == 1, new * new == 1, new * h >= 0).then((old - new) * h <= 0),
        ),
        checked("Symmetric networks agree", (new <= old for w in symmetric for old, new, *_ in _updates(w))),
        certified(f"The triangular weights {show(triangular)} let $H$ rise", after > before),
        certified(f"The weights {show(lopsided)} never do", all(new <= old for old, new, *_ in _updates(lopsided))),
        condition="it is read as a guarantee: for asymmetric weights, $H$ is not in general an energy function",
        witness={"w": triangular, "S": state, "i": unit + 1},
    )


def _updates(weights: Rows) -> Iterator[tuple[Fraction, Fraction, Vector, int]]:
    """The energy before and after each possible update, with the state and the unit updated."""
    for state, unit in product(product((1, -1), repeat=len(weights)), range(len(weights))):
        updated = (*state[:unit], sign(dot(weights[unit], state)) or state[unit], *state[unit + 1 :])
        before, after = (Fraction(-dot(s, fields(weights, s)), 2) for s in (state, updated))
        yield before, after, state, unit


def goal_as_inequality() -> Finding:
    return proved(
        "The two goals are the same. A pattern on the plane meets neither.",
        lemma(
            r"If $s$ is the sign of the field $h$, then $s = \zeta$ exactly when $\zeta h > 0$",
            lambda h, s, zeta: given(
                zeta * zeta == 1, (h > 0) == (s == 1), (h < 0) == (s == -1), (h == 0) == (s == 0)
            ).then((s == zeta) == (zeta * h > 0)),
        ),
    )


def hyperplane_offset() -> Finding:
    pairs = [(task.weights, task.rows[0]) for task in tasks() if any(task.weights)]
    return proved(
        "The threshold moves the plane by that signed distance, and does not turn it.",
        lemma(
            r"The point $tw$ with $t\|w\|^2 = w_0$ is on the plane, and as $\|\xi - tw\|^2 \geq 0$, no $\xi$ on the "
            "plane is shorter",
            lambda t, ww, w0, xx: given(ww > 0, t * ww == w0, xx - 2 * t * w0 + t * t * ww >= 0).then(
                t * t * ww * ww == w0 * w0, xx >= t * t * ww
            ),
        ),
        checked("Drawn points are no nearer", (dot(x, x) * dot(w, w) >= dot(w, x) ** 2 for w, x in pairs)),
    )


def separating_weights(targets: Vector) -> list[Fraction]:
    """The optimal threshold and weights of a gate."""
    weights = optimal_weights(signed(GATE_INPUTS, targets))
    require(weights, f"some plane separates the targets {show(targets)}")
    return weights or []


def and_separable() -> Finding:
    patterns, weights = signed(GATE_INPUTS, AND), separating_weights(AND)
    heights = fields(GATE_INPUTS, weights)
    learnt = weights_after(patterns, 1, train(patterns, 1, 0))
    return proved(
        f"$(w_0, w_1, w_2) = {show(weights)}$ gives the fields {show(heights)} for the targets {show(AND)}.",
        certified("Each field has the sign of its target", tuple(map(sign, heights)) == AND),
        lemma(
            "So it has for every positive multiple of these weights",
            lambda t: given(t > 0).then(*(dot([t * w for w in weights], row) > 0 for row in patterns)),
        ),
        checked(f"The perceptron rule finds the solution {show(learnt)}", (h > 0 for h in fields(patterns, learnt))),
    )


def threshold_shift_vector() -> Finding:
    threshold, *weights = separating_weights(AND)
    point = GATE_INPUTS[0][1:]
    right, wrong = (dot([threshold, *weights], [extra, *point]) for extra in (-1, threshold))
    return conditional(
        f"The extra coordinate is $-1$, and $w_0$ is its weight. For AND, the field at {show(point)} is {right}; "
        f"an extra coordinate $w_0$ would make it {wrong}.",
        lemma(
            "For $w_0 \\neq 0$, an extra coordinate $c$ gives the field $h - w_0$ only if $c = -1$",
            lambda h, w0, c: given(w0 != 0).then((h + w0 * c == h - w0) == (c == -1)),
        ),
        certified("With the coordinate $w_0$ that pattern is misclassified", sign(right) == AND[0] != sign(wrong)),
        condition="the inputs are shifted by $-1$, not by $w_0$, along the new axis",
        witness={"w": weights, "w_0": threshold, r"\xi": point},
    )


def xor_not_separable() -> Finding:
    patterns = signed(GATE_INPUTS, XOR)
    shares = nearest_mixture(patterns)

    def three_right(w: Vector, tie: int) -> Any:
        *others, last = fields(patterns, w)
        right = (h >= 0 if target == tie else h > 0 for h, target in zip(others, XOR, strict=False))
        return given(*right).then(last < 0)

    return proved(
        f"The patterns times their targets, mixed in the shares {show(shares)}, add up to zero. So no weights have "
        "a positive product with all four.",
        certified(
            "The shares are positive and the mixture is 0", min(shares) > 0 and not any(combine(patterns, shares))
        ),
        lemma("If 0 counts as $+1$, three right answers force a wrong one", lambda a, b, c: three_right((a, b, c), 1)),
        lemma("So they do if 0 counts as $-1$", lambda a, b, c: three_right((a, b, c), -1)),
    )


def collinear_probability_zero() -> Finding:
    rng = Random(0)
    triples = (integer_rows(rng, 3, 2, 10**9) for _ in range(ENOUGH_CASES))
    return proved(
        "Collinear triples are among the zeros of a polynomial that is not identically zero.",
        identity(
            "If $R = P + t(Q - P)$, the determinant of $Q - P$ and $R - P$ in the first two coordinates is 0",
            lambda m, a, b, c, d, t: (_area((a, b), (c, d), (a + t * (c - a), b + t * (d - b))), 0),
        ),
        certified("That determinant is not 0 for (0, 0), (1, 0) and (0, 1)", _area((0, 0), (1, 0), (0, 1))),
        argued("The zeros of a polynomial other than 0 have measure zero"),
        checked("No drawn triple is collinear", (_area(*triple) for triple in triples)),
    )


def _area(p: Vector, q: Vector, r: Vector) -> Number:
    return (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])


def general_position_no_threshold() -> Finding:
    spread, collinear = [(1, 1), (2, 2)], [(1, 0), (1, 1), (1, 2)]
    return conditional(
        f"Neither notion of general position implies the other. {show(spread)} are distinct but dependent, and "
        f"{show(collinear)} are independent in pairs but collinear.",
        checked(
            "The rank with the constant input is one more than the dimension of the flat",
            (rank([[-1, *row] for row in task.rows]) == _flat_dimension(task.rows) + 1 for task in tasks()),
        ),
        certified("The first set spans a line and has rank 1", _flat_dimension(spread) == rank(spread) == 1),
        certified(
            "The second lies on a line, and each pair has rank 2",
            _flat_dimension(collinear) == 1 and all(rank(pair) == 2 for pair in combinations(collinear, 2)),
        ),
        condition="linear independence is a separate definition for planes through the origin, not an equivalent one",
        witness={r"\xi": spread},
    )


def _flat_dimension(points: Rows) -> int:
    return rank([moved(point, -1, points[0]) for point in points])
