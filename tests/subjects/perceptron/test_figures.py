import math
from fractions import Fraction
from io import BytesIO

import pytest
from matplotlib.figure import Figure

from percproof.expr.tree import ONE, TWO, fn, node, rel, sym
from percproof.subjects import Passage, Statement
from percproof.subjects.perceptron import FIGURES

Z = sym("z")


def defining_phi(divisor):
    body = node("div", node("add", ONE, fn("erf", node("div", Z, divisor))), TWO)
    return (Statement("definition", rel(node("call", sym(r"\Phi"), Z), "=", body), "", (), 0),)


def drawn(name, statements=()):
    figure = Figure(layout="constrained")
    next(found for found in FIGURES if found.name == name).draw(figure, Passage("", statements, sym))
    return figure


def curves(axes):
    return {line.get_label(): list(line.get_ydata()) for line in axes.lines if not line.get_label().startswith("_")}


@pytest.mark.parametrize("name", [figure.name for figure in FIGURES])
def test_each_figure_renders_with_labelled_axes(name):
    figure = drawn(name, defining_phi(TWO))
    figure.savefig(BytesIO(), format="svg")
    assert any(axes.get_xlabel() and axes.get_ylabel() for axes in figure.axes)


@pytest.mark.parametrize(("divisor", "gap"), [(TWO, 0.083), (fn("sqrt", TWO), 0)])
def test_the_printed_phi_is_the_one_in_the_passage(divisor, gap):
    _, limit, printed = curves(drawn("capacity", defining_phi(divisor)).axes[0]).values()
    assert max(abs(a - b) for a, b in zip(limit, printed, strict=True)) == pytest.approx(gap, abs=1e-3)


@pytest.mark.parametrize("statements", [(), defining_phi(sym("s"))], ids=["none", "with an unknown symbol"])
def test_without_a_usable_phi_its_curve_is_left_out(statements):
    for axes in drawn("capacity", statements).axes:
        exact, _ = curves(axes).values()
        assert exact[0] == 1
        assert exact[len(exact) // 2] == Fraction(1, 2)


def test_only_the_last_descent_path_grows():
    assert [abs(axes.lines[0].get_ydata()[-1]) > 1 for axes in drawn("descent").axes] == [False, False, False, True]


def test_no_ray_of_xor_goes_below_the_cost_at_zero():
    costs = curves(drawn("xor-cost").axes[0]).values()
    assert min(map(min, costs)) == 2
    assert [round(curve[-1], 2) for curve in costs] == [4.5, 3, 2.5, 2, 2]


def test_updates_raise_the_total_error_while_the_third_pattern_improves():
    total, own = curves(drawn("mean-error").axes[0]).values()
    assert total == sorted(total) and own == sorted(own, reverse=True)
    assert math.isclose(total[0], 2.4)
