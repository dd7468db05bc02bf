"""Pictures of computed optima."""

from contextlib import suppress
from fractions import Fraction
from math import hypot, isfinite, nan
from typing import Any

from msgspec.structs import replace
from pylatexenc.latex2text import LatexNodes2Text

from percproof.engines.convex import NotQuadratic
from percproof.expr.tree import sym
from percproof.subjects import Passage
from percproof.subjects.svm.lagrangian import derive
from percproof.subjects.svm.problems import pairings
from percproof.subjects.svm.samples import Sample, optimum
from percproof.subjects.svm.standard import usual_primal
from percproof.subjects.svm.vocabulary import BIAS, WEIGHTS, NotUnderstood, Trees, is_problem_part

BLUE, ORANGE, GREY = "#0072b2", "#d55e00", "#777777"
SEPARABLE = Sample(
    ((4, 5), (7, 3), (6, 6), (8, 5), (5, 7), (9, 7), (3, 2), (1, 2), (4, 0), (2, 0), (0, 3), (1, 1)),
    (1,) * 6 + (-1,) * 6,
)
OVERLAPPING = Sample(((1,), (2,), (3,), (4,), (5,), (7,)), (-1, -1, 1, -1, 1, 1))
STRENGTHS = tuple(Fraction(10 ** (step / 6)).limit_denominator(100) for step in range(-8, 7))


def draw_margin(figure: Any, _: Passage) -> None:
    best = optimum(usual_primal(), SEPARABLE).values
    (w1, w2), bias = best[WEIGHTS.name], best[BIAS.name]
    axes, ends = figure.subplots(), (-1, 10)
    below, middle, above = ([float((bias + level - w1 * x) / w2) for x in ends] for level in (-1, 0, 1))
    axes.fill_between(ends, below, above, color=GREY, alpha=0.15, label=f"margin 1/|w| = {1 / hypot(w1, w2):.3f}")
    axes.plot(ends, middle, color=GREY, label="optimal separator")
    labelled = list(zip(SEPARABLE.points, SEPARABLE.labels, strict=True))
    for label, colour, marker in ((1, BLUE, "o"), (-1, ORANGE, "s")):
        points = [point for point, y in labelled if y == label]
        axes.scatter(*zip(*points, strict=True), color=colour, marker=marker, label=f"y = {label:+}", zorder=3)
    support = [(x1, x2) for (x1, x2), y in labelled if y * (w1 * x1 + w2 * x2 - bias) == 1]
    axes.scatter(*zip(*support, strict=True), s=220, facecolors="none", edgecolors=GREY, label="support vector")
    axes.set(xlim=ends, ylim=(-1, 8), aspect="equal", anchor="E", xlabel="first feature", ylabel="second feature")
    figure.legend(loc="outside right center", frameon=False)


def draw_duality(figure: Any, passage: Passage) -> None:
    printed, name = _printed(passage) or ((), r"\lambda")
    consistent = usual_primal(on_slack=sym(name))
    panels = {"As printed": printed, "A consistent pair": (consistent, derive(consistent).problem)}
    shown = {title: problems for title, problems in panels.items() if problems}
    row, strengths = figure.subplots(1, len(shown), sharey=True, squeeze=False)[0], list(map(float, STRENGTHS))
    for axes, (title, (primal, dual)) in zip(row, shown.items(), strict=True):
        axes.plot(strengths, _curve(primal, name), color=BLUE, label="primal minimum")
        axes.plot(strengths, _curve(dual, name), "o--", color=ORANGE, markersize=4, label="dual maximum")
        axes.set(xscale="log", yscale="log", title=title)
        axes.set_xlabel(LatexNodes2Text().latex_to_text(name), parse_math=False)
    row[0].set_ylabel("optimal value")
    row[-1].legend(frameon=False)


def _printed(passage: Passage) -> tuple[tuple[Trees, ...], str] | None:
    """The passage's first primal and dual that have one constant, and its name."""
    for pairing in pairings(passage.statements):
        vocabulary = pairing.vocabulary
        with suppress(NotUnderstood, NotQuadratic):
            primal = tuple(map(vocabulary.primal, pairing.primal))
            dual = tuple(vocabulary.dual(tree) for tree in pairing.dual if is_problem_part(tree))
            if len(vocabulary.constants) == 1 and all(_curve(p, *vocabulary.constants) for p in (primal, dual)):
                return (primal, dual), min(vocabulary.constants)
    return None


def _curve(problem: Trees, constant: str) -> list[float]:
    optima = (optimum(problem, replace(OVERLAPPING, constants=((constant, value),))) for value in STRENGTHS)
    return [float(found.lower) if found.exact and isfinite(found.lower) else nan for found in optima]
