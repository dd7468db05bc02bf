"""Each true statement holds, and its false twin fails at a witness that can be replayed."""

import json

import pytest
from numeric.twins import TWINS, twin

from percproof.engines.numeric import replay, trial
from percproof.goals import Budget

BUDGET = Budget(cases=40)


@pytest.mark.parametrize("name", TWINS)
def test_the_true_twin_holds(name):
    found = trial(twin(name, True), BUDGET)
    assert found.outcome == "holds", found


@pytest.mark.parametrize("name", TWINS)
def test_the_false_twin_fails_and_replays(name):
    goal = twin(name, False)
    found = trial(goal, Budget())
    assert found.outcome == "fails", found
    again = replay(goal, json.loads(json.dumps(found.replay)))
    assert (again.outcome, again.witness) == ("fails", found.witness)
