"""The perceptron rule, with and without a margin, and the margin D."""

from fractions import Fraction

from percproof.subjects import Finding
from percproof.subjects.lemmas import given, lemma, matrix_identity
from percproof.subjects.perceptron.linear import Vector, dot, fields
from percproof.subjects.perceptron.proofs.samples import moved, runs, tasks
from percproof.subjects.perceptron.training import train, weights_after
from percproof.subjects.perceptron.units import sign
from percproof.subjects.steps import certified, checked, conditional, tested


def update_moves_to_goal() -> Finding:
    def reaches(w: Vector, x: Vector) -> bool:
        needed = max(0, -dot(w, x) // (2 * dot(x, x)) + 1)
        return dot(moved(w, 2, x), x) > dot(w, x) and dot(moved(w, 2 * needed, x), x) > 0

    return tested(
        r"One update need not be enough, but any number above $-w \cdot x/(2\eta\|x\|^2)$ is.",
        matrix_identity(
            "Adding $v$ to $w$ adds $v \\cdot x$ to the field", lambda w, v, d: ((w + v).T @ d, w.T @ d + v.T @ d)
        ),
        lemma(
            r"The gain $2\eta\|x\|^2$ is positive, so the field rises with the number of updates and passes 0",
            lambda h, eta, xx, enough, n: given(eta > 0, xx > 0, 2 * eta * xx * enough == -h, n > enough).then(
                h + 2 * eta * xx > h, h + 2 * eta * xx * n > 0
            ),
        ),
        checked(
            "Drawn patterns get there", (reaches(task.weights, task.rows[0]) for task in tasks() if any(task.rows[0]))
        ),
    )


def kappa_zero_is_original() -> Finding:
    def changes(w: int) -> tuple[int, int]:
        """Under each rule, when the input, the target and the rate are 1."""
        return 2 * (sign(w) != 1), int(-w > 0)

    (plain, margin), (plain_tie, margin_tie) = changes(-1), changes(0)
    return conditional(
        f"At the same rate the steps differ: {plain} against {margin} at $w = -1$, and {plain_tie} against "
        f"{margin_tie} at the tie $w = 0$.",
        lemma(
            r"Off the tie, $\zeta - O = 2\zeta\Theta(-\zeta h)$",
            lambda h, o, zeta, step: given(
                zeta * zeta == 1, o * o == 1, o * h > 0, step * step == step, (step == 1) == (zeta * h < 0)
            ).then(zeta - o == 2 * zeta * step),
        ),
        certified(
            "The rules differ, and at the tie no rate mends it", plain != margin and plain_tie != margin_tie == 0
        ),
        condition=r"$\eta$ is doubled, and no field is exactly 0",
        witness={r"\xi": 1, r"\zeta": 1, r"\eta": 1, "w": -1},
    )


def runs_until_all_positive() -> Finding:
    patterns = [[1]]
    updates = train(patterns, 1, 0, on_ties=False)
    least = min(fields(patterns, weights_after(patterns, 1, updates)))
    ends = (fields(run.patterns, weights_after(run.patterns, 1, train(run.patterns, 1, 0))) for run in runs())
    return conditional(
        f"A point on the plane is on neither side. If it causes no update, the run from $w = 0$ stops after "
        f"{len(updates)} updates, with $w \\cdot x = {least}$.",
        checked("With updates on ties, every run ends with all fields positive", (min(end) > 0 for end in ends)),
        certified("Without them, this run ends on the plane", least <= 0),
        condition=r"a point on the plane is updated too, so $\Theta(0) = 1$",
        witness={"x": patterns[0], "w": 0, r"\kappa": 0, r"\eta": 1},
    )


def _least_size(values: Vector) -> Fraction:
    return min(abs(Fraction(value)) for value in values)


def d_is_min_distance() -> Finding:
    patterns, weights = [[-2], [1]], [1]
    heights = fields(patterns, weights)
    margin, distance = min(heights), _least_size(heights)
    drawn = (fields(task.rows, task.weights) for task in tasks())
    return conditional(
        f"$D$ is a signed distance. Here it is {margin}, and the nearest pattern is at distance {distance}.",
        checked(
            "The two agree just when no field is negative",
            ((min(found) == _least_size(found)) == all(h >= 0 for h in found) for found in drawn),
        ),
        certified("They differ at this unit weight", dot(weights, weights) == 1 and margin != distance),
        condition="the distance is signed, or $w$ is a solution",
        witness={"w": weights, "x": patterns},
    )
