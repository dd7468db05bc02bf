from fractions import Fraction
from itertools import product
from random import Random

import pytest

from percproof.subjects.perceptron.counting import cover, dichotomies, separable_labellings
from percproof.subjects.perceptron.linear import combine, dot, fields, null_space, rank, signed, solve
from percproof.subjects.perceptron.mixtures import nearest_mixture, shortest_weights
from percproof.subjects.perceptron.training import optimal_weights, train, weights_after


def random_rows(rng):
    size = rng.randint(1, 4)
    return [[rng.randint(-2, 2) for _ in range(size)] for _ in range(rng.randint(1, 6))]


def test_elimination_agrees_with_its_definitions():
    rng = Random(0)
    for _ in range(100):
        rows = random_rows(rng)
        size, values = len(rows[0]), [rng.randint(-2, 2) for _ in rows]
        basis, solution = null_space(rows, size), solve(rows, values)
        assert len(basis) == rank(basis) == size - rank(rows)
        assert not any(any(fields(rows, vector)) for vector in basis)
        if solution is None:
            assert rank([[*row, value] for row, value in zip(rows, values, strict=True)]) > rank(rows)
        else:
            assert fields(rows, solution) == values


def test_the_rule_updates_in_turn_until_the_margin_is_met():
    patterns = [[1, 1, 1], [1, -1, -1]]
    updates = train(patterns, Fraction(1, 2), Fraction(1, 2))
    assert updates == [0, 1] * 2
    assert weights_after(patterns, Fraction(1, 2), updates) == [2, 0, 0]


def test_ties_decide_whether_the_rule_starts():
    assert train([[1]], 1, 0) == [0]
    assert train([[1]], 1, 0, on_ties=False) == []


def test_an_inseparable_run_ends_at_the_limit():
    assert len(train([[1], [-1]], 1, 0, limit=7)) == 7


def test_the_optimum_meets_the_kkt_conditions_or_a_mixture_vanishes():
    rng, separable = Random(1), 0
    for _ in range(300):
        patterns = random_rows(rng)
        shares, best = nearest_mixture(patterns), optimal_weights(patterns)
        assert best == shortest_weights(patterns)  # cvxpy's, made exact, and Wolfe's
        assert min(shares) >= 0
        assert sum(shares) == 1
        if best is None:
            assert not any(combine(patterns, shares))
            continue
        separable += 1
        assert best == [dot(best, best) * entry for entry in combine(patterns, shares)]
        assert min(fields(patterns, best)) == 1 == dot(shares, fields(patterns, best))
    assert 50 < separable < 250


def test_listed_labellings_are_those_with_a_separating_plane():
    points = [[3, 1, -2], [-1, 4, 1], [2, -3, 5], [1, 1, 1], [-4, 2, 7]]
    expected = {labels for labels in product((1, -1), repeat=5) if optimal_weights(signed(points, labels))}
    assert separable_labellings(points) == expected
    assert len(expected) == 22


@pytest.mark.parametrize("points", [[[1, 1], [2, 2], [0, 1]], [[1, 1, 1], [2, 2, 2]], [[0]]])
def test_points_out_of_general_position_are_refused(points):
    with pytest.raises(ValueError, match="general position"):
        separable_labellings(points)


def test_the_count_matches_the_closed_form():
    assert all(dichotomies(p, n) == cover(p, n) for p in range(1, 9) for n in range(-1, 10))
    assert (dichotomies(4, 2), dichotomies(4, 3), dichotomies(3, 0)) == (8, 14, 0)
    assert cover(4000, 2000) == 2**3999
