import re

import cvc5
import pytest
from numeric.notation import integer, positive, var
from provers.theorems import RUN, SIZES, THEOREMS, stated, twin

from percproof.engines.prover import prove
from percproof.expr.binding import rename
from percproof.goals import Budget, Goal

BY_Z3 = ["projection", "cosine", "overlap", "reciprocal", "update bound", "descent", "markov", "triangle"]


def proof_of(*parts):
    return prove(stated(*parts), Budget())


@pytest.mark.parametrize("name", THEOREMS)
def test_a_theorem_is_proved_and_its_twin_is_not(name):
    proof = prove(twin(name, True), Budget())
    assert proof is not None
    assert all(step.count("$") % 2 == 0 and step.endswith(".") for step in proof.steps)
    assert prove(twin(name, False), Budget()) is None


@pytest.mark.parametrize("name", BY_Z3)
def test_cvc5_agrees_with_z3(name):
    scripts = prove(twin(name, True), Budget()).smtlib
    assert scripts
    assert [cvc5_says(script) for script in scripts] == ["unsat"] * len(scripts)
    without_denial = re.sub(r"\(assert .*\n(?=\(check-sat)", "", scripts[0])
    assert cvc5_says(without_denial) == "sat"


def cvc5_says(script):
    solver = cvc5.Solver(cvc5.TermManager())
    for option, value in {"nl-cov": "true", "nl-ext": "none", "rlimit": "2000000"}.items():
        solver.setOption(option, value)
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "script")
    output = ""
    while not (command := parser.nextCommand()).isNull():
        output += command.invoke(solver, parser.getSymbolManager())
    return output.strip()


def test_the_steps_show_the_normal_form_in_the_authors_symbols():
    proof = proof_of("sum(a, x[a], 1, N)*c == sum(b, c*x[b], 1, N)", SIZES)
    assert proof.steps == (r"Both sides have the normal form $c \sum_{j=1}^{N} x_{j}$.",)


def test_only_the_lemmas_that_are_needed_are_reported():
    lemmas = ["lemma K <= 100", "lemma w @ v >= h*K*D", "lemma q <= 3", "lemma D >= 1"]
    assert proof_of("w @ v >= h*K", RUN, *lemmas).lemmas == (1, 3)
    assert proof_of("w @ v >= h*K", RUN, *lemmas[:3]) is None
    assert proof_of("h*K >= 0", RUN, *lemmas).lemmas == ()


def test_a_lemma_is_only_used_within_the_ranges_of_its_variables():
    lemma = "lemma f(n) == 2"
    assert proof_of("f(n + 1) == 2", SIZES, lemma).lemmas == (0,)
    assert proof_of("f(n - 1) == 2", SIZES, lemma) is None
    assert proof_of("f(n + 1/2) == 2", SIZES, lemma) is None


def test_a_lemma_is_only_used_where_the_assumptions_hold_and_it_is_defined():
    assert proof_of("y[j] > 0", integer("i j"), "lemma y[i] > 0") is not None
    assert proof_of("y[j] > 0", integer("i j"), "x[i] > 0", "lemma y[i] > 0") is None
    assert proof_of("y == 1", "x > 0", "lemma y == x/x") is not None
    assert proof_of("y == 1", "lemma y == x/x") is None


def test_an_assumption_about_one_index_is_not_about_all():
    assert proof_of("x[j] == 1", SIZES, integer("j", high="n"), "forall(i, x[i] == 1, 1, n)") is not None
    assert proof_of("x[j] == 1", SIZES, integer("j"), "forall(i, x[i] == 1, 1, n)") is None
    assert proof_of("x[j] == 1", integer("i j"), "x[i] == 1") is None


@pytest.mark.parametrize(
    "premises",
    [
        ("x > 1", "x < 0"),
        ("x**2 + y**2 < 2*x*y",),
        ("x == 1", "x == 2"),
        ("x*y == 1", "x*y == 2*x*y"),
        ("x == y**2", "x == -1 - y**2"),
        (var("x", low="2", high="1"),),
        ("lemma x > 1", "lemma x < 0"),
        ("lemma x == 1", "lemma x == 3"),
    ],
)
def test_nothing_follows_from_impossible_premises(premises):
    assert proof_of("(x + 1)**2 == x**2 + 7", *premises) is None
    assert proof_of("x > 5", *premises) is None


def test_an_authors_names_never_reach_z3_or_sympy():
    goal = stated("integral(t, q/(1 + t**2), 0, 1) <= q**2 + 1", positive("q"))
    hostile = ') (assert false) __import__("os")'
    renamed = Goal(rename(goal.statement, "q", hostile))
    (script,) = prove(renamed, Budget()).smtlib
    assert "import" not in script


@pytest.mark.parametrize(
    "statement",
    [
        "9**9**9**9 == 1",
        "factorial(10**9) == 1",
        "sum(k, 1/k, 1, 10**12) == 1",
        "(a + b + c + d + 1)**40 == a",
        "tanh(x + y + a + b)**40 == tanh(x + y + a)**40",
        "exp(10**9*log(3)) == 2",
        "cos(10**9*x) == sin(x)",
        "integral(x, tanh(x)*exp(-x**2)/(1 + x**2), 0, 1) == 1",
    ],
)
def test_what_is_too_large_is_given_up(statement):
    assert proof_of(statement) is None


def test_a_proof_about_vast_numbers_does_not_print_them():
    assert proof_of("factorial(1900) == 1900*factorial(1899)").steps == ("Both sides have the same normal form.",)
