import re
from fractions import Fraction
from pathlib import Path

import pytest
from matplotlib.figure import Figure

import percproof
from percproof.expr.tree import ONE, TWO, fn, node, sym
from percproof.subjects import Passage, Statement, lemmas
from percproof.subjects.lemmas import given
from percproof.subjects.steps import concluded
from percproof.subjects.svm import SUBJECT, geometry, proofs
from percproof.subjects.svm.algebra import form, terms
from percproof.subjects.svm.lagrangian import derive
from percproof.subjects.svm.standard import usual_primal
from percproof.subjects.svm.vocabulary import LABEL, MULTIPLIER, POINT, SIZE, WEIGHTS, AuthorsNames

i, j = sym("i"), sym("j")


def over(index, *factors):
    return node("sum", index, node("mul", *factors, ONE), ONE, SIZE)


def same(left, right):
    return terms(form(left)) == terms(form(right))


@pytest.mark.parametrize(("name", "applies"), [("svm.md", True), ("perceptron.md", False)])
def test_a_margin_alone_does_not_make_notes_about_svms(name, applies):
    text = (Path(percproof.__file__).parent / "demo" / name).read_text(encoding="utf-8")
    assert "margin" in text
    assert any(re.search(term, text, re.I) for term in SUBJECT.terms) == applies


def test_a_square_of_a_sum_does_not_capture_its_index():
    a_i, a_j = sym(MULTIPLIER, i), sym(MULTIPLIER, j)
    square = node("pow", over(i, a_i), TWO)
    assert same(square, over(j, over(i, a_i, a_j)))
    assert not same(square, over(i, a_i, a_i))
    assert not same(square, over(i, over(j, a_i, a_i)))


def test_a_squared_norm_is_a_double_sum_and_a_squared_label_is_one():
    def weighted(index):
        return sym(MULTIPLIER, index), sym(LABEL, index)

    square = node("pow", fn("norm", over(i, *weighted(i), sym(POINT, i))), TWO)
    overlap = fn("inner", sym(POINT, j), sym(POINT, i))
    assert same(square, over(i, over(j, *weighted(i), *weighted(j), overlap)))
    assert not same(square, over(i, over(j, *weighted(i), *weighted(i), overlap)))
    assert same(over(i, sym(LABEL, i), sym(LABEL, i)), SIZE)
    assert not same(over(i, sym(LABEL, i)), SIZE)


@pytest.mark.parametrize(
    ("name", "ingredient", "false"),
    [
        ("hard-margin-problem", "given", lambda *premises: given()),
        ("hard-margin-problem", "hull_distance", lambda sample: geometry.hull_distance(proofs.XOR)),
        ("nonseparable-needs-slack", "hinge", lambda z: max(0, -z)),
        ("nonseparable-needs-slack", "XOR", proofs.SEPARABLE[0]),
        ("hinge-relaxes-count", "hinge", lambda z: max(0, 1 - z) / 2),
        ("mercer", "squares", lambda matrix: []),
    ],
)
def test_a_theorem_is_unknown_once_something_that_it_uses_is_false(name, ingredient, false, monkeypatch):
    check = next(theorem.check for theorem in SUBJECT.theorems if theorem.name == name)
    monkeypatch.setattr(lemmas, "WORK_LIMIT", lemmas.WORK_LIMIT // 100)
    assert check().outcome in ("tested", "conditional")
    assert check().cases >= 100
    monkeypatch.setattr(proofs, ingredient, false)
    assert check().outcome == "unknown"


def test_a_linear_third_feature_does_not_separate_xor():
    assert proofs.feature_map_separates().outcome == "proved"
    assert concluded(lambda: proofs.feature_map_separates(lambda x1, x2: x1 + x2)).outcome == "unknown"


def test_a_kernel_needs_more_than_a_positive_diagonal():
    assert proofs.has_feature_map(lambda u, v: Fraction(min(u, v)), (1, 2, 5))
    assert not proofs.has_feature_map(lambda u, v: Fraction(max(u, v)), (1, 2, 5))


def drawn(name, statements=()):
    figure = Figure()
    next(part for part in SUBJECT.figures if part.name == name).draw(figure, Passage("", tuple(statements), sym))
    return figure.axes


def test_the_margin_figure_rings_the_support_vectors():
    (axes,) = drawn("optimal-margin")
    assert axes.collections[-1].get_offsets().tolist() == [[4, 5], [7, 3], [3, 2]]


@pytest.mark.parametrize(("price", "meet"), [(sym("C"), True), (node("mul", TWO, sym("C")), False)])
def test_the_duality_figure_plots_the_problems_of_the_passage(price, meet):
    names = {WEIGHTS.name: "w", POINT: "x_{#}", MULTIPLIER: "a_{#}", SIZE.name: "n"}
    written = AuthorsNames(names, frozenset(), frozenset()).written
    trees = map(written, (*usual_primal(on_slack=sym("C")), *derive(usual_primal(on_slack=price)).problem))
    roles = {"rel": "constraint"}
    statements = [Statement(roles.get(tree.op, "objective"), tree, "", (), k) for k, tree in enumerate(trees)]
    curves = [[list(line.get_ydata()) for line in axes.lines] for axes in drawn("primal-and-dual", statements)]
    assert [primal == dual for primal, dual in curves] == [meet, True]
