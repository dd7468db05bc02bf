"""The judge, on evidence made by hand."""

import pytest
from msgspec.structs import replace

from percproof.evidence import Attempt, Evidence, Finding, Interrupted, Proof, Repair, Trial, Witness
from percproof.expr.tree import ONE, TWO, node, rel, sym
from percproof.goals import Reading
from percproof.judge import judge, judge_theorem
from percproof.meaning.steps import Premise, Stance, Step

X, Y = sym("x"), sym("y")
READING = Reading(rel(node("add", X, X), "=", node("mul", ONE, X)))
WITNESS = Witness({"x": "1"}, "2", "1")
HOLDS = Trial("holds", cases=100)
FAILS = Trial("fails", generic=True, witness=WITNESS)
PROOF = Proof("normal form")
SLIP = Repair(-1, (1, 0), TWO, "factor")


def step(strength="firm", otherwise="undecided", **fields):
    return replace(
        Step((0, 1), "claim", readings=(READING,), facts=((), ()), stance=Stance(strength, otherwise)), **fields
    )


def evidence(trial, proof=None, *repairs):
    return Evidence((Attempt(0, trial, proof),), repairs)


@pytest.mark.parametrize(
    ("claim", "answer", "verdict"),
    [
        (step(), evidence(HOLDS, PROOF), "proved"),
        (step(), evidence(HOLDS), "tested"),
        (step(), evidence(replace(HOLDS, exhaustive=True)), "proved"),
        (step(), evidence(Trial("unknown"), PROOF), "undecided"),
        (step(), evidence(Trial("vacuous"), PROOF), "undecided"),
        (step(), evidence(FAILS), "refuted"),
        (step(), evidence(replace(FAILS, witness=None)), "undecided"),
        (step(), evidence(replace(FAILS, generic=False)), "undecided"),
        (step("slip"), evidence(FAILS), "undecided"),
        (step("slip", "given"), evidence(FAILS), "given"),
        (step("slip", "given"), evidence(FAILS, None, SLIP), "refuted"),
        (step("slip"), evidence(FAILS, None, replace(SLIP, replacement=Y)), "undecided"),
        (step("none"), evidence(FAILS, None, SLIP), "undecided"),
        (step(), Interrupted("out of time"), "undecided"),
        (step(), Finding("tested", "", cases=100), "tested"),
        (step(), Finding("tested", "", cases=99), "undecided"),
        (step(), Finding("fails", "", witness=WITNESS), "refuted"),
        (step(), Finding("fails", ""), "undecided"),
    ],
)
def test_verdict(claim, answer, verdict):
    assert judge([claim], [answer], {})[0].verdict == verdict


def test_engines_that_disagree_decide_nothing():
    [ruling] = judge([step()], [evidence(FAILS, PROOF)], {})
    assert ruling.verdict == "undecided"
    assert "disagree" in ruling.message


def test_a_concession_qualifies():
    claim = step(readings=(READING, replace(READING, concession="$x$ is 0")))
    [ruling] = judge([claim], [Evidence((Attempt(0, FAILS), Attempt(1, HOLDS, PROOF)))], {})
    assert (ruling.verdict, ruling.witness) == ("qualified", WITNESS)


@pytest.mark.parametrize(
    ("lemma", "verdict", "says_so"),
    [(evidence(HOLDS, PROOF), "proved", False), (evidence(HOLDS), "proved", True), (evidence(FAILS), "tested", False)],
)
def test_a_proof_is_as_good_as_its_lemmas(lemma, verdict, says_so):
    steps = [step(), step(lemmas=(Premise("", 0, 0),))]
    ruling = judge(steps, [lemma, evidence(HOLDS, replace(PROOF, lemmas=(0,)))], {})[1]
    assert (ruling.verdict, "only tested" in ruling.message) == (verdict, says_so)


@pytest.mark.parametrize(("first", "verdict"), [(FAILS, "qualified"), (HOLDS, "refuted")])
def test_only_a_refuted_step_takes_the_blame(first, verdict):
    assert judge([step(), step()], [evidence(first), evidence(FAILS)], {1: 0})[1].verdict == verdict


def test_a_theorem_refutes_nothing():
    assert judge_theorem(Finding("fails", "", witness=WITNESS)).verdict == "undecided"
    assert judge_theorem(Finding("proved", "")).verdict == "proved"


def test_a_step_says_when_the_clock_stopped_its_proof():
    answers = [Evidence((Attempt(0, HOLDS, None, ran_out_of_time),)) for ran_out_of_time in (True, False)]
    stopped, finished = judge([step(), step()], answers, {})
    assert stopped.verdict == finished.verdict == "tested"
    assert "time limit" in stopped.message and "time limit" not in finished.message
