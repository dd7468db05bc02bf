"""Goals whose symbols a model binds."""

import json
import math
from fractions import Fraction

import pytest
from numeric.notation import goal, integer, tree, var

from percproof.engines.numeric import Worlds, replay, screen, trial
from percproof.goals import Budget

BUDGET = Budget()


def walk(rng):
    steps = [rng.choice((-1, 1)) for _ in range(rng.randint(1, 12))]
    return {
        "n": len(steps),
        "s_{#}": steps,
        "v": steps,
        "x": sum(steps),
        "r": tree(f"sqrt({len(steps)})"),
        "second": steps[1] if steps[1:] else None,
        "C": lambda n, k: math.comb(n, k) if 0 <= k <= n else 0,
    }


def coins(rng):
    """The chance of at most k heads in n tosses, with k about z deviations from the mean."""
    z = rng.uniform(-1.5, 1.5)
    sizes = [(n, round(n / 2 + z * n**0.5 / 2)) for n in (16, 32, 64, 128, 256)]
    return [{"n": n, "k": k, "F": Fraction(sum(math.comb(n, j) for j in range(k + 1)), 2**n)} for n, k in sizes]


WORLDS = Worlds(walk, coins)


@pytest.mark.parametrize(
    ("true", "false", "context"),
    [
        ("x == sum(k, s[k], 1, n)", "x == sum(k, s[k], 2, n)", ()),
        ("v @ v == n", "v @ v == abs(x)", ()),
        ("norm(v) == r", "norm(v) == r + 1", ()),
        ("s[k]**2*t == t", "s[k]*t == t", (integer("k", high="n"),)),
        ("second == s[2]", "second == s[1]", ()),
        ("sum(k, C(n, k), 0, n) == 2**n", "sum(k, C(n, k), 1, n) == 2**n", ()),
        ("abs(x) == x", "x == 1", (var("x", low="0"),)),
        ("x == abs(x)", "x == n", ("x > 0",)),
        ("approx(F, (1 + erf((2*k - n)/sqrt(2*n)))/2)", "approx(F, (1 + erf((2*k - n)/sqrt(4*n)))/2)", ()),
        ("sim(k, n)", "sim(k, sqrt(n))", ()),
        ("implies(sim(k, n), sim(k**2, n*k))", "implies(sim(k, n), sim(k/n, n))", ()),
    ],
)
def test_twins_in_a_model(true, false, context):
    held = trial(goal(true, *context), BUDGET, WORLDS)
    assert (held.outcome, held.exhaustive) == ("holds", False)
    assert held.cases >= 100
    failed = trial(goal(false, *context), BUDGET, WORLDS)
    assert failed.outcome == "fails"
    assert replay(goal(false, *context), json.loads(json.dumps(failed.replay))).witness == failed.witness
    assert screen(goal(true, *context), BUDGET, WORLDS, failed.replay)
    assert not screen(goal(false, *context), BUDGET, WORLDS, failed.replay)


def test_rates_are_reported_with_the_largest_world():
    found = trial(goal("sim(k, sqrt(n))"), BUDGET, WORLDS)
    assert "like its power 2.0" in found.detail
    assert found.witness.values["n"] == "256"


def test_a_models_values_are_never_changed_to_meet_an_assumption():
    assert trial(goal("x == 0", "x == n + 1"), BUDGET, WORLDS).outcome == "vacuous"


def test_worlds_are_drawn_once():
    drawn = []
    worlds = Worlds(lambda rng: drawn.append(1) or {"n": rng.randint(1, 9)})
    for statement in ("n > 0", "n < 10"):
        assert trial(goal(statement), BUDGET, worlds).outcome == "holds"
    assert len(drawn) == BUDGET.cases
