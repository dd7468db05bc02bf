from fractions import Fraction
from math import inf
from random import Random

import pytest
from convex.problems import B, W, dual, primal, random_data, soft_cost, svm
from sklearn.svm import SVC

from percproof.engines.convex import ConvexProblem, NotQuadratic, compare, hard_margin, solve
from percproof.engines.convex.program import squares
from percproof.expr.tree import ONE, TWO, ZERO, fn, node, num, rel, sym

Z = sym("z")


@pytest.mark.parametrize("kind", ["generic", "duplicates", "collinear", "corners", "contradictory"])
def test_optima_have_no_gap_and_agree_with_scikit_learn(kind):
    rng = Random(kind)
    for _ in range(12):
        points, labels = random_data(rng, kind)
        price = rng.choice([Fraction(1, 100), Fraction(1, 2), 1, 10])
        low, high = solve(primal(points, labels, price)), solve(dual(points, labels, price))
        assert compare(low, high) == "="

        theirs = SVC(kernel="linear", C=float(price), tol=1e-10).fit(points, labels)
        weights = theirs.coef_[0]
        assert list(map(float, low.values["w"])) == pytest.approx(weights, abs=1e-4)
        assert float(high.upper) == pytest.approx(abs(theirs.dual_coef_).sum() - weights @ weights / 2, abs=1e-4)


def test_a_wrong_box_leaves_an_exact_gap():
    points, labels = [(1,), (2,)], [-1, 1]
    low, high = solve(primal(points, labels, Fraction(1, 2))), solve(dual(points, labels, 1))
    assert (low.upper, high.lower, compare(low, high)) == (Fraction(7, 8), Fraction(3, 2), "<")


def test_data_on_which_the_solver_stalls_are_still_solved():
    found = solve(dual([(-2, 0, -1), (-3, -3, -4), (2, -4, 4), (3, 2, -4)], [1, -1, 1, 1], 1000))
    assert found.lower == found.upper == Fraction(2, 19)


def test_an_unsquared_norm_is_exact_on_a_line():
    found = solve(svm(soft_cost(fn("norm", W)), [(1,), (2,)], [-1, 1], 3))
    assert (found.lower, found.upper, found.values["w"]) == (2, 2, (2,))


def test_an_irrational_optimum_is_enclosed():
    found = solve(svm(soft_cost(fn("norm", W)), [(1, 1), (0, 0)], [1, -1], 5))
    assert found.lower**2 < 2 < found.upper**2
    assert found.upper - found.lower < Fraction(1, 10**4)
    assert compare(found, found) is None


def test_an_unsquared_norm_is_enclosed_on_random_data():
    rng = Random(1)
    for kind in ["generic", "duplicates", "collinear", "corners", "contradictory"] * 3:
        found = solve(svm(soft_cost(fn("norm", W)), *random_data(rng, kind), rng.choice([Fraction(1, 10), 1, 4])))
        assert 0 <= found.upper - found.lower < Fraction(1, 50)


def scalar_problem(sense, objective, *constraints):
    return ConvexProblem(node(sense, objective), constraints, {"z": None}, {})


def test_infeasibility_is_certified():
    clash = (rel(Z, ">=", TWO), rel(Z, "=", ONE))
    assert solve(scalar_problem("minimise", Z, *clash)).lower == inf
    assert solve(scalar_problem("maximise", Z, *clash)).upper == -inf
    assert solve(scalar_problem("minimise", Z, rel(Z, ">=", ONE), clash[1])).lower == 1


def test_an_unbounded_problem_is_bounded_on_one_side_only():
    found = solve(scalar_problem("maximise", Z, rel(Z, ">=", ZERO)))
    assert 10 < found.lower < found.upper == inf


def test_a_stationary_point_of_a_non_convex_problem_is_not_called_optimal():
    found = solve(scalar_problem("maximise", node("pow", Z, TWO), rel(Z, ">=", num(-3)), rel(Z, "<=", ONE)))
    assert (found.lower, found.upper) == (9, inf)


@pytest.mark.parametrize(
    "objective",
    [
        node("mul", Z, Z, Z),
        node("div", ONE, Z),
        node("div", Z, ZERO),
        node("neg", fn("norm", W)),
        node("neg", fn("norm", W, ONE)),
        node("pow", fn("max", Z, num(-1)), TWO),
        fn("norm", W, num(3)),
        node("mul", W, W),
        node("add", W, Z),
        fn("exp", Z),
        node("mul", fn("sqrt", TWO), Z),
        node("mul", fn("sqrt", num(-4)), Z),
        node("pow", TWO, num(10**9)),
        node("sum", sym("k"), Z, ONE, num(10**12)),
        B,
    ],
)
def test_what_is_no_quadratic_program_is_refused(objective, monkeypatch):
    monkeypatch.setattr("percproof.engines.convex.building.MAX_STEPS", 1000)
    with pytest.raises(NotQuadratic):
        solve(ConvexProblem(node("minimise", objective), (), {"z": None, "w": 2}, {}))


def test_hard_margin_finds_the_shortest_weights_or_none():
    assert hard_margin([[1, 2], [2, 1], [3, 3]]) == [Fraction(1, 3), Fraction(1, 3)]
    assert hard_margin([[1, 2], [2, 1], [-3, -3]]) is None
    assert hard_margin([[0, 0]]) is None


@pytest.mark.parametrize("scale", [10**5, 10**6, 10**9])
def test_nearly_opposite_rows_are_not_called_infeasible(scale):
    assert hard_margin([[scale, scale + 1], [-scale - 1, -scale - 2]]) == [-2 * scale - 3, 2 * scale + 1]


def test_only_symmetric_positive_semidefinite_matrices_are_sums_of_squares():
    assert squares([[1, 2], [2, 4]]) == [(1, (1, 2))]
    for matrix in ([[1, 2], [2, 3]], [[0, 1], [1, 0]], [[1, 1], [-1, 1]], [[-1]]):
        assert squares(matrix) is None


@pytest.mark.parametrize(("centre", "norm_weight", "least"), [(3, 0, 0), (3, 2, 5), (1, 4, 1)])
def test_a_problem_with_no_constraint_is_solved(centre, norm_weight, least):
    square = node("pow", fn("norm", node("add", W, node("neg", sym("c")))), TWO)
    cost = node("add", square, node("mul", num(norm_weight), fn("norm", W)))
    found = solve(ConvexProblem(node("minimise", cost), (), {"w": 2}, {"c": (centre, 0)}))
    assert least - Fraction(1, 100) < found.lower <= least <= found.upper < least + Fraction(1, 100)


def test_numbers_beyond_floating_point_leave_the_optimum_open():
    found = solve(scalar_problem("minimise", Z, rel(Z, ">=", num(10**400))))
    assert (found.lower, found.upper) == (-inf, inf)
