"""Work that could change no result is left undone."""

from pathlib import Path

import pytest
from checking import CONFIRMED
from msgspec.structs import replace

import percproof
from percproof.checking import deciding, gathering, pipeline
from percproof.checking.gathering import bare_question_of, examine, question_of
from percproof.documents.reading import read_text
from percproof.engines import numeric
from percproof.goals import Budget
from percproof.settings import Settings
from percproof.steps.interpretation import interpret

BUDGET = Budget()
SQUARE = "Expanding gives\n\n$$(x + 3)^2 = x^2 {} 6x + 9.$$"
MOVED = "Suppose that\n\n$$2x + 3y = 7z.$$\n\nTherefore\n\n$$2x = 7z {} 3y.$$"


def last_step(text):
    return interpret(read_text(text, "notes.md"), {}).steps[-1]


def test_a_failure_without_a_witness_is_still_a_failure():
    true, false = (last_step(SQUARE.format(sign)).readings[0].goal() for sign in "+-")
    assert numeric.trial(true, BUDGET, with_witness=False) == numeric.trial(true, BUDGET)
    assert numeric.trial(false, BUDGET).witness is not None
    bare = numeric.trial(false, BUDGET, with_witness=False)
    assert (bare.outcome, bare.witness) == ("fails", None)


@pytest.mark.parametrize(("text", "right", "wrong"), [(SQUARE, "+", "-"), (MOVED, "-", "+")])
def test_a_bare_question_confirms_as_the_whole_one_does_and_explains_nothing(text, right, wrong):
    true, false = last_step(text.format(right)), last_step(text.format(wrong))
    confirmed = examine(bare_question_of(true), BUDGET).attempts[-1]
    assert confirmed.is_proof
    assert confirmed == examine(question_of(true), BUDGET).attempts[-1]
    failed = examine(bare_question_of(false), BUDGET)
    assert [(attempt.trial.outcome, attempt.trial.witness) for attempt in failed.attempts] == [("fails", None)]
    assert not failed.repairs


def test_what_a_subject_proves_is_asked_barely_and_no_result_changes(monkeypatch):
    notes = Path(percproof.__file__).with_name("demo") / "perceptron.md"
    opening = "\n".join(notes.read_text(encoding="utf-8").splitlines()[:120])
    documents, asked = [read_text(opening, "perceptron.md")], []

    def checked(is_sparing):
        def job_of(step, budget, *, is_bare=False):
            asked.append(is_bare)
            return deciding.job_of(step, budget, is_bare=is_bare and is_sparing)

        monkeypatch.setattr(pipeline, "job_of", job_of)
        return pipeline.check_documents(documents, Settings(subjects=("perceptron",), jobs=1)).results

    spared = checked(is_sparing=True)
    assert any(asked)
    assert any(result.verdict in CONFIRMED for result in spared)
    assert spared == checked(is_sparing=False)


def test_the_search_for_a_slip_ends_with_its_allowance_and_the_failure_stands(monkeypatch):
    question = question_of(last_step(SQUARE.format("-")))
    whole = examine(question, BUDGET)
    assert whole.repairs
    monkeypatch.setattr(gathering, "_SEARCH_IN_TRIALS", 0)
    assert examine(question, BUDGET) == replace(whole, repairs=())


def test_an_allowance_is_used_up_by_work():
    goal, is_left = last_step(SQUARE.format("+")).readings[0].goal(), numeric.allowance(BUDGET, 0.0001)
    assert is_left()
    numeric.trial(goal, BUDGET)
    assert not is_left()
