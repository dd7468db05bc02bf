"""The subject's figures, drawn from computed data. Curves differ in dash or marker as well as in colour."""

import math
from contextlib import suppress
from fractions import Fraction
from typing import Any

from percproof.expr.definitions import Definition, expand, signature
from percproof.expr.tree import node, num
from percproof.subjects import Passage
from percproof.subjects.perceptron.counting import cover
from percproof.subjects.perceptron.proofs.xor import EQUAL_RAY, best_rays, limit_cost
from percproof.subjects.perceptron.units import (
    BOWL,
    CONFLICT_INPUTS,
    CONFLICT_TARGETS,
    GATE_INPUTS,
    RATES,
    XOR,
    batch_update,
    descend,
    mean_error,
    tanh_cost,
)
from percproof.subjects.steps import show

# From Okabe and Ito's palette for colour-blind readers.
BLUE, VERMILION, GREEN, GREY = "#0072B2", "#D55E00", "#009E73", "#999999"
PATH_STEPS = 20


def _grid(low: float, high: float, steps: int = 60) -> list[float]:
    return [low + (high - low) * step / steps for step in range(steps + 1)]


def _printed_phi(passage: Passage, points: list[float]) -> list[float] | None:
    """The values of the passage's own Φ, if it defines one that can be evaluated."""
    from percproof.engines.numeric import evaluate

    for statement in passage.statements:
        if statement.role == "definition" and signature(statement.tree.args[0]) == (r"\Phi", 1):
            head, body = statement.tree.args
            definitions = (*statement.definitions, Definition(head, body))
            calls = (node("call", head.args[0], num(Fraction(z))) for z in points)
            with suppress(ValueError, TypeError):  # it has no value, or no real one
                return [float(evaluate(expand(call, definitions), {})) for call in calls]
    return None


def draw_capacity(figure: Any, passage: Passage) -> None:
    panels = figure.subplots(1, 3, sharey=True)
    for axes, n in zip(panels, (5, 20, 100), strict=True):
        counts, loads = range(n, 3 * n + 1, max(1, n // 10)), _grid(1, 3)
        scores = [(2 - load) * math.sqrt(n / load) for load in loads]  # (N - p/2) / sqrt(p/4)
        limit = [(1 + math.erf(z / math.sqrt(2))) / 2 for z in scores]
        axes.axvline(2, color=GREY, linewidth=0.6)
        axes.plot(
            [p / n for p in counts], [cover(p, n) / 2**p for p in counts], "ko", markersize=3.5, label="exact", zorder=3
        )
        axes.plot(loads, limit, color=BLUE, label="erf limit")
        if printed := _printed_phi(passage, scores):
            axes.plot(loads, printed, "--", color=VERMILION, label=r"with $\Phi$ as printed")
        axes.set(title=f"$N = {n}$", xlabel="$p/N$", xticks=(1, 2, 3))
    panels[0].set(ylabel="separable share $C(p, N)/2^p$")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)


def draw_descent(figure: Any, _: Passage) -> None:
    xs, ys = _grid(-5, 1), _grid(-1.6, 1.6)
    heights = [[BOWL[0] * x * x + BOWL[1] * y * y for x in xs] for y in ys]
    for axes, rate in zip(figure.subplots(2, 2, sharex=True, sharey=True).flat, RATES, strict=True):
        path = descend(BOWL, Fraction(rate), (Fraction(-9, 2), 1), PATH_STEPS)
        cost = sum(a * x * x for a, x in zip(BOWL, path[-1], strict=True))
        axes.contour(xs, ys, heights, levels=(1, 4, 9, 16, 25, 36, 49), colors=GREY, linewidths=0.5)
        axes.plot(*zip(*path, strict=True), ".-", color=BLUE, linewidth=0.9, markersize=4)
        axes.plot(0, 0, "k+")
        axes.set(xlabel="$x$", ylabel="$y$")
        axes.set_title(rf"$\eta = {rate}$, ending at $E = {float(cost):.2f}$", fontsize="medium")
        axes.label_outer()


def draw_xor(figure: Any, _: Passage) -> None:
    axes, distances = figure.subplots(), _grid(0, 5)
    best = next(ray for ray in best_rays() if min(ray) > 0)
    styles = (((-1, -1, 1), GREY, ":"), (EQUAL_RAY, VERMILION, "-"), ((1, 1, -1), GREEN, "-."), (best, BLUE, "--"))
    for ray, colour, dashes in styles:
        costs = [tanh_cost(GATE_INPUTS, XOR, [t * w for w in ray]) for t in distances]
        axes.plot(distances, costs, dashes, color=colour, linewidth=2, label=f"{show(ray)}\ntends to {limit_cost(ray)}")
    least = tanh_cost(GATE_INPUTS, XOR, [0, 0, 0])
    axes.plot(0, least, "ko", label=f"$w = 0$\n$E = {show(least)}$, the least")
    axes.set(xlabel=r"$t$, where the weights are $t$ times the ray ($\beta = 1$)", ylabel="cost $E$")
    figure.legend(loc="outside right center", title="ray $(w_0, w_1, w_2)$", labelspacing=1)


def draw_mean_error(figure: Any, _: Passage) -> None:
    rows, targets = CONFLICT_INPUTS, CONFLICT_TARGETS
    panels = figure.subplots(1, 2, sharey=True)
    for axes, first, title in zip(panels, (0, 2), ("batch updates", "updates on the third pattern alone"), strict=True):
        path = [[math.log(2)]]
        while len(path) <= PATH_STEPS // 2:
            path.append(batch_update(rows[first:], targets[first:], path[-1], 0.1))
        axes.plot([mean_error(rows, targets, w) for w in path], "o-", color=VERMILION, label="all three patterns")
        axes.plot([mean_error(rows[2:], targets[2:], w) for w in path], "s--", color=BLUE, label="the third pattern")
        axes.set(xlabel="number of updates")
        axes.set_title(title, fontsize="medium")
    panels[0].set(ylabel=r"mean error $\langle E\rangle$")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
