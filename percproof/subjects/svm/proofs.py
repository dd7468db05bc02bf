"""The check of each theorem in `theorems.py`, under the theorem's name."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import inf
from random import Random

from percproof.engines.convex import certificate
from percproof.engines.convex.program import squares
from percproof.expr.tree import ONE, TWO, ZERO, fn, node, rel, sym
from percproof.goals import Variable
from percproof.subjects import Finding, Witness
from percproof.subjects.svm.geometry import hull_distance, separator
from percproof.subjects.svm.lemmas import MARGIN, UNCONFIRMED, Lemma, established, positive, times
from percproof.subjects.svm.samples import Sample, optimum
from percproof.subjects.svm.standard import minus, usual_primal
from percproof.subjects.svm.vocabulary import BIAS, WEIGHTS
from percproof.subjects.svm.wording import plain_value

Kernel = Callable[[int, int], Fraction]

XOR = Sample(((-1, -1), (-1, 1), (1, -1), (1, 1)), (-1, 1, 1, -1))
SEPARABLE = (
    Sample(((2, 1), (0, 3), (-1, -2), (1, -3)), (1, 1, -1, -1)),
    Sample(((0, 0, 1), (1, 2, 0), (3, 1, 2)), (-1, 1, 1)),
)
GRAM_MATRICES = 100

_AGREEMENT = sym("z")  # a point's label times its output
_HINGE = fn("max", ZERO, minus(ONE, _AGREEMENT))


def hard_margin_problem() -> Finding:
    best, other, least = map(sym, "WVm")
    rescaling = Lemma(
        r"Let another separator have norm $V$ and least $y_i (v^\top x_i - c) = m$, so that its margin is $m / V$. "
        r"Divided by $m$ it meets the constraints, so $W \leq V / m$ for the least norm $W$, and $m / V \leq 1 / W$.",
        rel(node("div", least, other), "<=", node("div", ONE, best)),
        (*positive(best, least), Variable(other.name, low=times(best, least))),
        argued=True,
    )
    if any(4 * separator(sample).margin_squared != hull_distance(sample).upper for sample in SEPARABLE):
        return UNCONFIRMED
    message = (
        r"Its margin is $1 / \|w\|$, and no plane does better. On the data tried, that is exactly half the distance "
        "between the convex hulls of the classes. Squaring the norm changes nothing here."
    )
    return established(message, [*MARGIN, rescaling])


def nonseparable_needs_slack() -> Finding:
    lemmas = [
        Lemma(
            r"Where $z = y (w^\top x - b) \geq 1$, the point is on its own side. So feasible weights separate.",
            node("implies", rel(_AGREEMENT, ">=", ONE), rel(_AGREEMENT, ">", ZERO)),
        ),
        Lemma(
            r"Whatever $z$ is, the slack $\max(0, 1 - z)$ meets both soft constraints.",
            node("and", rel(_HINGE, ">=", ZERO), rel(_AGREEMENT, ">=", minus(ONE, _HINGE))),
        ),
    ]
    hard, soft = optimum(usual_primal(), XOR), optimum(usual_primal(on_slack=ONE), XOR)
    if hard.lower < inf or soft.upper == inf:
        return UNCONFIRMED
    return established(
        f"On XOR the hard constraints are infeasible, and with slacks the optimum is {soft.upper}.", lemmas
    )


def hinge_relaxes_count() -> Finding:
    bound = Lemma(
        r"A mistake has $z = y t \leq 0$, so its hinge loss $\max(0, 1 - z)$ is at least 1. No loss is negative.",
        rel(_HINGE, ">=", fn("indicator", rel(_AGREEMENT, "<=", ZERO))),
    )
    return established("The hinge loss bounds the 0/1 loss at each point, and so their sums too.", [bound])


def feature_map_separates(extra: Callable[[int, int], int] = lambda x1, x2: x1 * x2) -> Finding:
    lifted = Sample(tuple((*point, extra(*point)) for point in XOR.points), XOR.labels)
    flat, deep = optimum(usual_primal(), XOR), optimum(usual_primal(), lifted)
    if flat.lower < inf or not (deep.exact and deep.values):
        return UNCONFIRMED
    message = (
        "In the plane a weighted sum of the four constraints is a contradiction. With the third feature, "
        f"w = {plain_value(deep.values[WEIGHTS.name])} and b = {deep.values[BIAS.name]} meet all four."
    )
    return Finding("proved", "exact certificates", message, certificate=certificate([flat], [deep]))


def kernel_trick() -> Finding:
    first, second, dimension = map(sym, "kld")
    product = node("sum", first, times(sym("u_{#}", first), sym("v_{#}", first)), ONE, dimension)
    features = (times(sym(name, first), sym(name, second)) for name in ("u_{#}", "v_{#}"))
    through_map = node("sum", first, node("sum", second, times(*features), ONE, dimension), ONE, dimension)
    identity = Lemma(
        r"$\sum_k \sum_l (u_k u_l) (v_k v_l) = (\sum_k u_k v_k)^2$",
        rel(through_map, "=", node("pow", product, TWO)),
        (Variable(dimension.name, "integer", low=ONE),),
    )
    return established("The two are equal in every dimension.", [identity])


def mercer() -> Finding:
    rng = Random(0)
    drawn = [rng.sample(range(1, 12), rng.randint(1, 4)) for _ in range(GRAM_MATRICES)]

    def negative(u: int, v: int) -> Fraction:
        return Fraction(-u * v)

    semidefinite = all(has_feature_map(lambda u, v: -negative(u, v), points) for points in drawn)
    lopsided = has_feature_map(lambda u, v: Fraction(1 if u <= v else -1), (1, 2))
    sufficient = all(has_feature_map(lambda u, v: Fraction(1, u + v), points) for points in drawn)
    if has_feature_map(negative, (1, 2)) or lopsided or not (semidefinite and sufficient):
        return UNCONFIRMED
    return Finding(
        "conditional",
        "exact factorisation",
        r"Semi-definite is not enough. $K(u, v) = -u v$ is negative semi-definite on every set of points, "
        r"yet $K(1, 1) = -1$ is no $\|\phi(1)\|^2$. Symmetry is needed too: the matrix with rows (1, 1) and (-1, 1) "
        r"has the form $a^2 + b^2 \geq 0$, but an inner product cannot be both 1 and -1.",
        cases=len(drawn),
        condition="every Gram matrix is symmetric and positive semi-definite",
        witness=Witness(
            {"K(u, v)": "-uv", "x_{1}": "1", "x_{2}": "2"}, f"K(1, 1) = {negative(1, 1)}", "a squared norm"
        ),
        steps=(
            r"On finitely many points, $K = \sum_k d_k v_k v_k^\top$ with each $d_k > 0$ gives "
            r"$\phi(x_i)_k = \sqrt{d_k} v_{ki}$.",
            f"That gave back {len(drawn)} Gram matrices of the kernel $1 / (u + v)$ exactly.",
            "For all points at once it is the Moore-Aronszajn theorem, which is not checked here.",
        ),
    )


def has_feature_map(kernel: Kernel, points: Sequence[int]) -> bool:
    """Whether features can be built whose inner products give the kernel back."""
    parts = squares([[kernel(u, v) for v in points] for u in points])
    return parts is not None and all(
        sum(weight * feature[i] * feature[j] for weight, feature in parts) == kernel(u, v)
        for i, u in enumerate(points)
        for j, v in enumerate(points)
    )
