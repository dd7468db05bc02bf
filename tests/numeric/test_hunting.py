"""Inequalities that are false only in a thin region or far out, each beside a true twin."""

import json
from fractions import Fraction

import pytest
from numeric.notation import goal, integer, positive, var
from numeric.twins import VECTORS, chosen

from percproof.checking.gathering import Question, examine, holds
from percproof.engines.numeric import Worlds, counterexample, replay, trial
from percproof.goals import Budget, Reading

BUDGET = Budget()
THIN = {
    "a narrow valley": ("(7*a - 3*b - 1/13)**2 + c**2 >= {0|1/10**4}",),
    "one root": ("abs(a*b/7 - 13*c + 1/31) {>=|>} 0", positive("a b c")),
    "unequal": ("a*b/7 {+|-} 13*c + 1/31 != 0", positive("a b c")),
    "mixed scales": ("(u + {v|log(v)}) @ (u + v) <= (norm(u) + norm(v))**2", VECTORS),
    "a root of a vector": ("-1 <= u @ {v|sqrt(v)}/(norm(u)*norm(v))", VECTORS, "norm(u) != 0", "norm(v) != 0"),
    "within an assumption": ("(a - 3*b + 1/7)**2 >= {0|1/10**6}", "a + b + c == 1", "c > 0"),
    "a conclusion": ("implies(a > 2*b, (a - 17*b/3)**2 + b >= b + {0|1/10**5})", positive("b")),
}
FAR = {
    "a large integer": ("(1 + 1/n)**n < {2719|2718}/1000", integer("n", low="1")),
    "a large number": ("log(x) < x**(1/100) + {400|50}", positive("x")),
    "a tiny number": ("-p*log(p) <= 20*{sqrt(p)|p}", var("p", low="0", high="1")),
}


def thin(name, true):
    statement, *context = (THIN | FAR)[name]
    return goal(chosen(statement, true), *context)


@pytest.mark.parametrize("name", THIN | FAR)
def test_nothing_is_found_against_the_true_twin(name):
    assert counterexample(thin(name, True), BUDGET) is None


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", THIN | FAR)
def test_the_false_twin_fails_and_replays(name, seed):
    found = counterexample(thin(name, False), Budget(seed=seed))
    assert found is not None and (found.outcome, found.generic) == ("fails", False)
    assert replay(thin(name, False), json.loads(json.dumps(found.replay))).outcome == "fails"


def test_a_move_stays_within_the_bounds_and_assumptions():
    assert counterexample(goal("a*b <= 1/4", positive("a b"), "a + b == 1"), BUDGET) is None
    assert counterexample(goal("a**2 <= a", var("a", low="0", high="1")), BUDGET) is None
    assert counterexample(goal("a**2 <= a", var("a", low="0", high="1001/1000")), BUDGET) is not None


def test_a_ball_that_cannot_tell_is_no_solution():
    assert counterexample(goal("abs(x) < 1", "tanh(x)*x == x"), BUDGET) is None


def test_more_worlds_are_drawn():
    worlds = Worlds(lambda rng: {"x": Fraction(rng.randint(1, 1000), 100), "y": rng.randint(0, 9)})
    assert counterexample(goal("sqrt(-y) + x <= 10"), BUDGET, worlds) is None
    assert counterexample(goal("sqrt(-y) + x <= 49/5"), BUDGET, worlds) is not None


@pytest.mark.parametrize(("true", "outcome"), [(True, "holds"), (False, "fails")])
def test_a_step_without_a_proof_is_hunted(true, outcome):
    stated = thin("a narrow valley", true)
    assert trial(stated, BUDGET).outcome == "holds"
    evidence = examine(Question((Reading(stated.statement),)), BUDGET)
    assert evidence.attempts[-1].trial.outcome == outcome


@pytest.mark.parametrize("true", [True, False])
def test_a_repair_is_hunted(true):
    stated = thin("a large number", true)
    assert trial(stated, BUDGET).outcome == "holds"
    assert holds((Reading(stated.statement, variables=stated.variables),), BUDGET) == true


@pytest.mark.parametrize("assumption", ["b > 2*log(a)", "exp(b) > a**2"])
def test_a_symbol_may_become_irrational_as_another_is_moved(assumption):
    true, false = (goal(f"(a - 7)**2 + b >= {least}", assumption, positive("a b")) for least in (0, 4))
    assert counterexample(true, BUDGET) is None
    assert counterexample(false, BUDGET).outcome == "fails"
