"""What a trial says besides holds and fails: when it declines, how sure it is, and what it shows."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from numeric.notation import goal, integer, positive, var
from numeric.twins import twin

from percproof.engines.numeric import replay, screen, trial
from percproof.goals import Budget

BUDGET = Budget()


def tried(statement, *context):
    return trial(goal(statement, *context), BUDGET)


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("9**9**9**9 == 1", "too many digits"),
        ("factorial(10**9) == 1", "too many digits"),
        ("sum(k, k, 1, 10**12) == 1", "more work"),
        ("identity(10**6) == 0", "more work"),
        ("zeta(1/2 + 10**15*I) == 0", "too far"),
        ("inf - inf == 0", "infinity from infinity"),
        ("log(-1) == 0", "outside its domain"),
        ("1/(x - x) == 0", "divides by zero"),
        ("1/sin(pi) == 0", "too close to zero"),
        ("subs(x, diff(abs(x), x), 0) == 0", "kink"),
        ("subs(x, diff(floor(x), x), 1) == 0", "kink"),
        ("diff(x*inf, x) == 0", "infinite value"),
        ("integral(x, 1/x**2, -1, 1) == -2", "pole"),
        ("integral(x, 1/x, -1, 1) == 0", "pole"),
        ("integral(x, x/(1 + x**2), -inf, inf) == 0", "converge"),
        ("integral(x, x, -inf, inf) == 0", "converge"),
        ("integral(x, x**(-1001/1000), 1, inf) == 1000", "converge"),
        ("sum(n, (-1)**n, 0, inf) == 1/2", "converge"),
        ("sum(n, 2**n, 0, inf) == -1", "converge"),
        ("sum(n, a[n], 1, inf) == 0", "no formula"),
        ("limit(x, abs(x)/x, 0) == 1", "does not exist"),
        ("limit(x, sin(pi/x), 0) == 0", "limit"),
        ("approx(pi, 22/7)", "how close"),
        ("approx(sin(x), 0.5)", "how close"),
        ("sim(x, 2*x)", "what grows"),
        ("implies(y == x**2, diff(y, x) == 2*x)", "for all values"),
    ],
)
def test_what_cannot_be_decided_is_unknown(statement, reason):
    found = tried(statement)
    assert found.outcome == "unknown"
    assert reason in found.detail


@pytest.mark.parametrize(
    "statement",
    [
        "limit(x, log(x)/x**(1/1000), inf) == 0",
        "from_above(x, x**(1/1000), 0) == 0",
        "log(x) == order(x**(1/1000), x, inf)",
        "x**(1/1000) == little(1, x, 0)",
        "integral(x, 1/(1 + x**2) + exp(-(x - 100)**2), -inf, inf) == pi + sqrt(pi)",
        "integral(x, exp(-x**2) + exp(-(x - 5000)**2), -inf, inf) == 2*sqrt(pi)",
        "integral(x, cases(1, (x - 5)**2 < 1/10000, 0), -inf, inf) == 1/50",
        "sum(k, indicator(k >= 2000)/2**k, 0, inf) == 1/2**1999",
        "implies(tanh(x) == 1, x == 0)",
    ],
)
def test_a_truth_that_hides_from_sampling_is_not_refuted(statement):
    assert tried(statement).outcome != "fails"


def test_a_clash_of_shapes_names_them():
    found = tried("A*A == A", var("A", shape="2 3"))
    assert (found.outcome, found.detail) == ("unknown", "shapes do not fit: a matrix times a matrix")
    assert tried("u + A == A", var("A", shape="n n"), var("u", shape="n")).detail.startswith("shapes")


def test_impossible_assumptions_are_vacuous():
    assert tried("x == 7", "x > 1", "x < 0").outcome == "vacuous"
    assert tried("x == 7", "x > 1", "x < 2").outcome == "fails"


def test_too_few_valid_cases_do_not_hold():
    found = tried("sqrt(-(a - 1)**2 - (b - 1)**2) == 0")
    assert found.outcome == "unknown"
    assert found.cases < BUDGET.cases


@pytest.mark.parametrize(
    ("statement", "context", "exhaustive", "cases"),
    [
        ("1/3 + 1/6 == 1/2", (), True, 1),
        ("pi < 22/7", (), True, 1),
        ("sqrt(2)**2 == 2", (), False, 1),
        ("sqrt(2)**2 <= 2", (), False, 1),
        ("1/3 == 0.333", (), False, 1),
        ("sum(n, 1/n**2, 1, inf) < 2", (), False, 1),
        ("a*b == a/b", (var("a b", values="-1 1"),), True, 4),
        ("k <= n", (integer("n", high="4"), integer("k", high="n")), True, 10),
        ("n <= n**2", (integer("n"),), False, 100),
        ("x + x == 2*x", (), False, 100),
    ],
)
def test_exhaustive_means_every_case_decided(statement, context, exhaustive, cases):
    found = tried(statement, *context)
    assert (found.outcome, found.exhaustive, found.cases) == ("holds", exhaustive, cases)


def test_rounding_and_repeats_are_reported():
    assert "digits shown" in tried("1/3 == 0.333").detail
    assert tried("1/4 == 0.25").detail == ""
    assert "1 distinct" in tried("implies(2*x == 4, x == 2)").detail


@pytest.mark.parametrize(
    ("name", "generic"),
    [("square", True), ("matrix square", True), ("root of square", False), ("tie", False), ("row at zero", False)],
)
def test_generic_is_not_an_edge_or_a_region(name, generic):
    assert trial(twin(name, False), BUDGET).generic == generic


def test_the_method_says_when_there_is_no_enclosure():
    assert trial(twin("square", False), BUDGET).method == "exact arithmetic"
    assert trial(twin("definite integral", False), BUDGET).method == "ball arithmetic"
    assert "two independent" in trial(twin("far bump", False), BUDGET).method


def test_witnesses_are_small_and_in_the_authors_symbols():
    witness = trial(twin("square", False), BUDGET).witness
    assert (witness.values, witness.left, witness.right) == ({"a": "1", "b": "1"}, "4", "5")
    matrices = trial(twin("matrix square", False), BUDGET).witness.values
    assert {name: value.count(",") for name, value in matrices.items()} == {"A": 3, "B": 3}  # 2 x 2, and no size
    assert tried("sum(k, x[k], 1, n)**2 == sum(k, x[k]**2, 1, n)").witness.values == {"n": "2", "x_{k}": "(1, 1)"}
    assert tried("diff(diff(f(x), x), x) == 0").witness.values["f(x)"] == "x^2"
    assert tried("variance(X) == 0", var("X", "random")).witness.values["X"].count("with probability 1/2") == 2


def test_sides_have_enough_digits_to_differ():
    witness = tried("pi == 3.14159265458").witness
    assert (witness.left, witness.right) == ("3.14159265359", "3.14159265458")


def test_a_replay_checks_the_bounds_the_assumptions_and_the_statement():
    stored = tried("x > 2", positive("x"), "x != 1/3").replay
    wrong = goal("x > 2", positive("x"), "x != 1/3")

    def outcome(value):
        return replay(wrong, {**stored, "values": [{**stored["values"][0], "value": value}]}).outcome

    assert outcome("1/2") == "fails"
    for value in ("3", "-1", "1/3", "1/0", "x", None, {"centre": "1", "radius": "5"}):
        assert outcome(value) == "unknown"
    for data in ({}, {**stored, "version": 0}, {**stored, "values": []}, {**stored, "direction": 1}):
        assert replay(wrong, data).outcome == "unknown"


@pytest.mark.parametrize("name", ["square", "bound index", "ratio", "far bump", "bias and variance"])
def test_a_screen_tells_twins_apart(name):
    known = trial(twin(name, False), BUDGET).replay
    assert screen(twin(name, True), BUDGET, known=known)
    assert not screen(twin(name, False), BUDGET)


def test_a_screen_begins_with_the_known_case():
    rare = goal("x != 123/457")
    known = tried("x != 123/457", "x == 123/457").replay
    assert screen(rare, BUDGET)
    assert not screen(rare, BUDGET, known=known)
    assert not screen(goal("A*A == A", var("A", shape="2 3")), BUDGET)


def test_a_trial_does_not_depend_on_those_before_it():
    """Goals with the same declarations share their code."""
    declared = integer("n") + var("x_") + positive("k")
    goals = [
        goal(statement, declared)
        for statement in (
            "sum(k, x[k]*k**2, 1, n) == n*x[1]",
            "diff(k**2, k) == k**2",
            "integral(k, k**2, 0, n) == n**3/3",
            "k**2 > k",
        )
    ]
    forwards = [trial(each, BUDGET) for each in goals]
    for other in "abcdef":  # enough to push the shared code out
        tried("n > 0", integer(f"n {other}"))
    assert [trial(each, BUDGET) for each in goals[::-1]] == forwards[::-1]
    assert [found.outcome for found in forwards] == ["fails", "fails", "holds", "fails"]


def test_another_process_finds_the_same_and_leaves_no_file(tmp_path):
    names = ["tie", "ordering", "bayes", "ratio"]
    script = (
        "import json; from numeric.twins import twin; from percproof.engines.numeric import trial;"
        "from percproof.goals import Budget;"
        f"print(json.dumps([trial(twin(name, False), Budget(seed=7)).replay for name in {names}]))"
    )
    paths = os.pathsep.join(map(str, Path(__file__).parents[1:3]))
    environment = {**os.environ, "PYTHONHASHSEED": "5", "PYTHONPATH": paths}
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True, check=True)
    assert json.loads(run.stdout) == [trial(twin(name, False), Budget(seed=7)).replay for name in names]
    assert not list(tmp_path.iterdir())


def test_a_symbol_is_not_both_varied_and_averaged_over():
    by_random, by_constant = (tried(f"diff(E(a*X), {name}) == E(X)", var("X", "random")) for name in "Xa")
    assert (by_random.outcome, by_constant.outcome) == ("unknown", "holds")
    assert "averaged over" in by_random.detail
