"""The check of each theorem in `theorems.py`, under the theorem's name."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import inf
from random import Random

from percproof.engines.convex import certificate
from percproof.engines.convex.program import squares
from percproof.expr.tree import ONE
from percproof.subjects import Finding
from percproof.subjects.lemmas import given, lemma
from percproof.subjects.steps import ENOUGH_CASES, argued, certified, checked, conditional, require, tested
from percproof.subjects.svm.geometry import hull_distance, margin_is_inverse_norm, separator
from percproof.subjects.svm.samples import Sample, optimum
from percproof.subjects.svm.standard import usual_primal
from percproof.subjects.svm.vocabulary import BIAS, WEIGHTS
from percproof.subjects.svm.wording import plain_value

Kernel = Callable[[int, int], Fraction]

XOR = Sample(((-1, -1), (-1, 1), (1, -1), (1, 1)), (-1, 1, 1, -1))
SEPARABLE = (
    Sample(((2, 1), (0, 3), (-1, -2), (1, -3)), (1, 1, -1, -1)),
    Sample(((0, 0, 1), (1, 2, 0), (3, 1, 2)), (-1, 1, 1)),
)
AGREEMENTS = [Fraction(k, 20) for k in range(-60, 61)]  # values of a point's label times its output


def hinge(agreement: Fraction) -> Fraction:
    return max(Fraction(0), 1 - agreement)


def hard_margin_problem() -> Finding:
    return tested(
        r"Its margin is $1 / \|w\|$, and no plane does better. Squaring the norm changes nothing here.",
        *margin_is_inverse_norm(),
        argued(
            r"Let another separator have norm $V$ and least $y_i (v^\top x_i - c) = m$, so that its margin is $m / V$. "
            r"Divided by $m$ it meets the constraints, so $W \leq V / m$ for the least norm $W$"
        ),
        lemma(
            r"So $m / V \leq 1 / W$",
            lambda best, other, margin, least: given(
                best > 0, least > 0, margin * other == least, best * least <= other
            ).then(margin * best <= 1),
        ),
        checked(
            "The optimal margin is exactly half the distance between the convex hulls of the classes",
            (4 * separator(sample).margin_squared == hull_distance(sample).upper for sample in SEPARABLE),
        ),
    )


def nonseparable_needs_slack() -> Finding:
    hard, soft = optimum(usual_primal(), XOR), optimum(usual_primal(on_slack=ONE), XOR)
    return tested(
        f"On XOR the hard constraints are infeasible, and with slacks the optimum is {soft.upper}.",
        lemma(
            r"Where $z = y (w^\top x - b) \geq 1$, the point is on its own side. So feasible weights separate",
            lambda z: given(z >= 1).then(z > 0),
        ),
        lemma(
            r"Whatever $z$ is, the slack $\max(0, 1 - z) = (1 - z + |1 - z|)/2$ meets both soft constraints",
            lambda z, size: given(size >= 0, size * size == (1 - z) * (1 - z)).then(
                1 - z + size >= 0, 2 * z >= 2 - (1 - z + size)
            ),
        ),
        checked("So it does on a grid of values", (hinge(z) >= 0 and z >= 1 - hinge(z) for z in AGREEMENTS)),
        certified("XOR has a feasible point only with slacks", hard.lower == inf > soft.upper),
    )


def hinge_relaxes_count() -> Finding:
    return tested(
        "The hinge loss bounds the 0/1 loss at each point, and so their sums too.",
        lemma(
            r"A mistake has $z = y t \leq 0$, so its hinge loss $\max(0, 1 - z)$ is at least 1. No loss is negative",
            lambda z, loss, count: given(
                loss >= 0, loss >= 1 - z, count * count == count, (count == 1) == (z <= 0)
            ).then(loss >= count),
        ),
        checked("So it is on a grid of values", (hinge(z) >= (z <= 0) for z in AGREEMENTS)),
    )


def feature_map_separates(extra: Callable[[int, int], int] = lambda x1, x2: x1 * x2) -> Finding:
    lifted = Sample(tuple((*point, extra(*point)) for point in XOR.points), XOR.labels)
    flat, deep = optimum(usual_primal(), XOR), optimum(usual_primal(), lifted)
    require(flat.lower == inf and deep.exact and deep.values, "XOR is separable only with the third feature")
    message = (
        "In the plane a weighted sum of the four constraints is a contradiction. With the third feature, "
        f"w = {plain_value(deep.values[WEIGHTS.name])} and b = {deep.values[BIAS.name]} meet all four."
    )
    return Finding("proved", "exact certificates", message, certificate=certificate([flat], [deep]))


def mercer() -> Finding:
    rng = Random(0)
    drawn = [rng.sample(range(1, 12), rng.randint(1, 4)) for _ in range(ENOUGH_CASES)]
    return conditional(
        r"Semi-definite is not enough. $K(u, v) = -u v$ is negative semi-definite on every set of points, "
        r"yet $K(1, 1) = -1$ is no $\|\phi(1)\|^2$. Symmetry is needed too: the matrix with rows (1, 1) and (-1, 1) "
        r"has the form $a^2 + b^2 \geq 0$, but an inner product cannot be both 1 and -1.",
        argued(
            r"On finitely many points, $K = \sum_k d_k v_k v_k^\top$ with each $d_k > 0$ gives "
            r"$\phi(x_i)_k = \sqrt{d_k} v_{ki}$"
        ),
        checked(
            "That gives back drawn Gram matrices of the kernels $1 / (u + v)$ and $u v$",
            (
                has_feature_map(lambda u, v: Fraction(1, u + v), points)
                and has_feature_map(lambda u, v: Fraction(u * v), points)
                for points in drawn
            ),
        ),
        argued("For all points at once it is the Moore-Aronszajn theorem"),
        certified("$-u v$ has no feature map", not has_feature_map(lambda u, v: Fraction(-u * v), (1, 2))),
        certified(
            "Nor has the matrix that is not symmetric",
            not has_feature_map(lambda u, v: Fraction(1 if u <= v else -1), (1, 2)),
        ),
        condition="every Gram matrix is symmetric and positive semi-definite",
        witness={"K(u, v)": "-uv", "x_{1}": 1, "x_{2}": 2},
    )


def has_feature_map(kernel: Kernel, points: Sequence[int]) -> bool:
    """Whether features can be built whose inner products give the kernel back."""
    parts = squares([[kernel(u, v) for v in points] for u in points])
    return parts is not None and all(
        sum(weight * feature[i] * feature[j] for weight, feature in parts) == kernel(u, v)
        for i, u in enumerate(points)
        for j, v in enumerate(points)
    )
