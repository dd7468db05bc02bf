"""Independence is used where it is stated, and nowhere else."""

import json

import pytest
from msgspec.structs import replace
from numeric.notation import goal, integer, var

from percproof.engines.numeric import replay, trial
from percproof.engines.prover import prove
from percproof.goals import Budget

BUDGET = Budget()
PLAIN, NORMAL = var("X Y Z X_ Y_", "random"), var("X Y Z X_", law="normal(0, 1)")
ALIKE = var("X_ X Y Z", "random", "identical") + var("S", "random")
SPREAD = "variance(sum(i, X[i], 1, n)) == sum(i, variance(X[i]), 1, n)"
# A statement, its variables, the pairs that make it true, and pairs that do not.
CLAIMS = [
    ("E(X*Y) == E(X)*E(Y)", PLAIN, "X:Y", "X:Z Y:Z"),
    ("E(X*Z) == E(X)*E(Z)", PLAIN, "Z:X", "X:Y Y:Z"),
    ("variance(X + Z) == variance(X) + variance(Z)", PLAIN, "X:Y X:Z", "X:Y"),
    ("variance(Y + Z) == variance(Y) + variance(Z)", PLAIN, "X:Y Y:Z", "X:Y"),
    ("variance(X + Y + Z) == variance(X) + variance(Y + Z)", PLAIN, "X:Y X:Z", "X:Y Y:Z"),
    ("E(X*Y*Z) == E(X*Z)*E(Y)", PLAIN, "X:Y Y:Z X:Z", "X:Y Y:Z"),
    (SPREAD, PLAIN, "X_:X_", "X_:Y"),
    ("E(X[1]*Y[2]) == E(X[1])*E(Y[2])", PLAIN, "X_:Y_", "X_:X_ Y_:Y_"),
    ("covariance(X[1], S) == 0", ALIKE, "X_:S", "X_:X_"),
    ("E(X[1]*X[2]) == E(X[1])**2", ALIKE, "X_:X_", "X_:S"),
    ("E(X*Z) == E(X)*E(Z)", ALIKE, "X:Z", "X:Y"),
    ("variance(X + Y) == 2", NORMAL, "X:Y", ""),
    ("E(X**2*Z**2) == 1", NORMAL, "X:Z", "X:Y"),
    ("variance(sum(i, X[i], 1, n)) == n", NORMAL, "X_:X_", ""),
]


def stated(statement, variables, pairs):
    listed = [pair.replace("_", "_{#}").split(":") for pair in pairs.split()]
    related = [replace(v, independent_of=tuple(b for a, b in listed if a == v.name)) for v in variables]
    return goal(statement, related, integer("n"))


@pytest.mark.parametrize(("statement", "variables", "enough", "_"), CLAIMS)
def test_what_is_stated_is_used(statement, variables, enough, _):
    found = trial(stated(statement, variables, enough), BUDGET)
    assert (found.outcome, found.no_test) == ("holds", "")
    assert prove(stated(statement, variables, enough), BUDGET)


@pytest.mark.parametrize(("statement", "variables", "_", "too_few"), CLAIMS)
def test_what_is_not_stated_confirms_nothing(statement, variables, _, too_few):
    asked = stated(statement, variables, too_few)
    found = trial(asked, BUDGET)
    if found.outcome == "fails":
        assert replay(asked, json.loads(json.dumps(found.replay))).outcome == "fails"
    else:
        assert found.no_test and not found.exhaustive
    assert prove(asked, BUDGET) is None


@pytest.mark.parametrize(
    ("statement", "variables"),
    [
        ("E(X**2 + 3*Y**2) == {}", NORMAL),
        ("E(sum(i, X[i]**2, 1, 4)) == {}", NORMAL),
        ("E(X*Y) == {}", var("X", law="bernoulli(1/2)") + var("Y", law="binomial(16*X, 1/2)")),
    ],
)
def test_a_mean_that_the_stated_laws_settle_needs_no_independence(statement, variables):
    found = trial(goal(statement.format(4), variables), BUDGET)
    assert (found.outcome, found.no_test) == ("holds", "")
    assert trial(goal(statement.format(5), variables), BUDGET).outcome == "fails"
