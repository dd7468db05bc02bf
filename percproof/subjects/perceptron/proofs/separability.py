"""Threshold units: what a plane can separate."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, product
from random import Random

from percproof.subjects import Finding
from percproof.subjects.lemmas import given, identity, lemma
from percproof.subjects.perceptron.linear import Number, Rows, Vector, dot, fields, rank, signed
from percproof.subjects.perceptron.mixtures import shortest_weights
from percproof.subjects.perceptron.proofs.samples import integer_rows, moved, tasks
from percproof.subjects.perceptron.units import GATE_INPUTS, sign
from percproof.subjects.steps import ENOUGH_CASES, argued, certified, checked, conditional, require, show, tested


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


def hyperplane_offset() -> Finding:
    pairs = [(task.weights, task.rows[0]) for task in tasks() if any(task.weights)]
    return tested(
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
    weights = shortest_weights(signed(GATE_INPUTS, targets))
    require(weights, f"some plane separates the targets {show(targets)}")
    return weights or []


def collinear_probability_zero() -> Finding:
    rng = Random(0)
    triples = (integer_rows(rng, 3, 2, 10**9) for _ in range(ENOUGH_CASES))
    return tested(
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
