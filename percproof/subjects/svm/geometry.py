"""The optimal separator of some points, and its distance from them, each as the exact solution of its own problem."""

from fractions import Fraction
from functools import cache
from random import Random

from msgspec import Struct

from percproof.engines.convex import ConvexProblem, Optimum, solve
from percproof.engines.convex.program import dot
from percproof.expr.tree import ONE, ZERO, fn, node, num, rel, sym
from percproof.subjects.lemmas import given, lemma
from percproof.subjects.steps import ENOUGH_CASES, ProofStep, argued, checked
from percproof.subjects.svm.samples import Sample, optimum
from percproof.subjects.svm.standard import minus, norm_squared, usual_primal
from percproof.subjects.svm.vocabulary import BIAS, WEIGHTS


class Separator(Struct, frozen=True):
    best: Optimum
    projections: tuple[Optimum, ...]  # for each point, the least squared distance to the plane

    @property
    def norm_squared(self) -> Fraction:
        return sum((entry**2 for entry in self.best.values[WEIGHTS.name]), Fraction(0))

    @property
    def margin_squared(self) -> Fraction:
        return Fraction(min(projection.upper for projection in self.projections))


def separator(sample: Sample) -> Separator:
    best = optimum(usual_primal(), sample)
    foot, point = sym("foot"), sym("point")
    distance = node("minimise", norm_squared(minus(point, foot)))
    on_plane = rel(minus(fn("inner", WEIGHTS, foot), BIAS), "=", ZERO)
    problems = (
        ConvexProblem(distance, (on_plane,), {"foot": len(x)}, {**best.values, "point": x}) for x in sample.points
    )
    return Separator(best, tuple(map(solve, problems)))


def hull_distance(sample: Sample) -> Optimum:
    """The squared distance between the convex hulls of the two classes. No plane has a margin above half of that."""
    k, means, limits, unknowns, data = sym("k"), [], [], {}, {}
    for label, name in ((1, "above"), (-1, "below")):
        points = [x for x, y in zip(sample.points, sample.labels, strict=True) if y == label]
        share, count = sym(f"share {name}", k), num(len(points))
        means.append(node("sum", k, node("mul", share, sym(name, k)), ONE, count))
        limits += [
            rel(node("sum", k, share, ONE, count), "=", ONE),
            node("forall", k, rel(share, ">=", ZERO), ONE, count),
        ]
        unknowns[share.name], data[name] = len(points), points
    return solve(ConvexProblem(node("minimise", norm_squared(minus(*means))), tuple(limits), unknowns, data))


@cache
def margin_is_inverse_norm() -> tuple[ProofStep, ...]:
    rng = Random(0)
    return (
        argued(
            r"Let $W = \|w\|$, and let $x$ be at distance $D$ from a point $p$ of the plane. Then "
            r"$t = y (w^\top x - b) = y w^\top (x - p)$ is at most $W D$, by Cauchy-Schwarz"
        ),
        lemma(
            r"So $t \geq 1$ gives $D \geq 1 / W$",
            lambda norm, distance, t, inverse: given(norm > 0, norm * inverse == 1, t >= 1, t <= norm * distance).then(
                distance >= inverse
            ),
        ),
        argued("At the optimum some point has $t = 1$, or $w$ and $b$ could be scaled down"),
        lemma(
            r"The step $-y w / W^2$ lowers its $t$ by 1, onto the plane, and is $1 / W$ long",
            lambda norm, inverse: given(norm > 0, norm * inverse == 1).then(
                inverse * inverse * norm * norm == 1, inverse * inverse * norm == inverse
            ),
        ),
        checked(
            r"Drawn points are $|t| / W$ from drawn planes",
            (_distance_agrees(rng, rng.randint(1, 4)) for _ in range(ENOUGH_CASES)),
        ),
    )


def _distance_agrees(rng: Random, size: int) -> bool:
    """The step along w reaches the plane and has that length, and a drawn point of the plane is no nearer."""
    w = [Fraction(rng.choice((-3, -2, -1, 1, 2, 3))) for _ in range(size)]
    offset = [Fraction(rng.randint(-5, 5)) for _ in range(size)]  # x - p
    t, square = dot(w, offset), dot(w, w)
    step = [-t * entry / square for entry in w]
    return t + dot(w, step) == 0 and dot(step, step) == t * t / square <= dot(offset, offset)
