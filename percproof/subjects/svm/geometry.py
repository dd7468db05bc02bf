"""The optimal separator of some points, and its distance from them, each as the exact solution of its own problem."""

from dataclasses import dataclass
from fractions import Fraction

from percproof.engines.convex import Optimum, Problem, solve
from percproof.expr.tree import ONE, ZERO, fn, node, num, rel, sym
from percproof.subjects.svm.samples import Sample, optimum
from percproof.subjects.svm.standard import minus, norm_squared, usual_primal
from percproof.subjects.svm.vocabulary import BIAS, WEIGHTS


@dataclass(frozen=True)
class Separator:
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
    problems = (Problem(distance, (on_plane,), {"foot": len(x)}, {**best.values, "point": x}) for x in sample.points)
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
    return solve(Problem(node("minimise", norm_squared(minus(*means))), tuple(limits), unknowns, data))
