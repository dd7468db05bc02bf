"""The judge, on evidence made by hand."""

import pytest
from msgspec.structs import replace

from percproof.checking.judge import judge, judge_theorem
from percproof.checking.score import weights
from percproof.evidence import Attempt, Evidence, Finding, Interrupted, Proof, Repair, Trial, Witness
from percproof.expr.tree import ONE, TWO, node, rel, sym
from percproof.facts.store import PASSING, Fact
from percproof.goals import Reading
from percproof.prose.statements import Moment
from percproof.steps.step import Premise, Step

X = sym("x")
READING = Reading(rel(node("add", X, X), "=", node("mul", ONE, X)))
WITNESS = Witness({"x": "1"}, "2", "1")
HOLDS = Trial("holds", cases=100)
FAILS = Trial("fails", generic=True, witness=WITNESS)
PROOF = Proof("normal form")
SLIP = Repair(-1, (1, 0), TWO, "factor", cost=4)


def step(above_refuted=20.0, **fields):
    """A claim whose score, before the evidence, is that far above the upper threshold."""
    terms = {"directive": (weights().refuted + above_refuted) / weights().terms["directive"]}
    return replace(Step((0, 1), "claim", is_posed=False, readings=(READING,), facts=((), ()), terms=terms), **fields)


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
        (step(0.01), evidence(FAILS), "refuted"),
        (step(0.01), evidence(replace(FAILS, generic=False)), "undecided"),
        (step(), evidence(replace(FAILS, near=True)), "undecided"),
        (step(-0.1), evidence(FAILS), "undecided"),
        (step(-0.1), evidence(FAILS, None, SLIP), "refuted"),
        (step(-20), evidence(FAILS, None, SLIP), "undecided"),
        (step(-20, is_posed=True), evidence(FAILS, None, SLIP), "given"),
        (step(-20), evidence(HOLDS, PROOF), "proved"),
        (step(), replace(evidence(HOLDS, PROOF), doubt="they may not commute"), "undecided"),
        (step(), evidence(replace(HOLDS, has_gaps=True), PROOF), "proved"),
        (step(is_total=True), evidence(replace(HOLDS, has_gaps=True), PROOF), "undecided"),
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


def test_a_score_between_the_thresholds_is_suspect():
    gap = weights().refuted - weights().suspect
    rulings = [judge([step(above)], [evidence(FAILS)], {})[0] for above in (0.01, -gap / 2, -gap - 0.01)]
    assert [(one.verdict, one.suspect) for one in rulings] == [
        ("refuted", False),
        ("undecided", True),
        ("undecided", False),
    ]


def test_another_reading_softens_and_never_confirms():
    claim = step(readings=(READING, replace(READING, concession="it may mean something else", is_excuse=True)))
    [ruling] = judge([claim], [Evidence((Attempt(0, FAILS), Attempt(1, HOLDS, PROOF)))], {})
    assert (ruling.verdict, ruling.suspect) == ("undecided", False)


@pytest.mark.parametrize(
    ("premise", "answer", "verdict"),
    [
        (step(), evidence(HOLDS), "proved"),
        (step(), evidence(FAILS), "qualified"),
        (step(-0.25), evidence(FAILS), "undecided"),
        (step(terms={"step": 9.0, "one-sided": 1.0}), evidence(FAILS), "proved"),
        (step(terms={"step": 9.0, "balanced": 1.0}), evidence(FAILS), "undecided"),
    ],
)
def test_a_claim_that_failed_is_no_premise(premise, answer, verdict):
    line = Fact(READING.statement, PASSING, Moment(), 0, steps=(premise.span,))
    steps = [premise, step(span=(2, 3), facts=((line,),))]
    assert judge(steps, [answer, evidence(HOLDS, PROOF)], {})[1].verdict == verdict


def test_a_concession_qualifies():
    claim = step(readings=(READING, replace(READING, concession="$x$ is 0")))
    [ruling] = judge([claim], [Evidence((Attempt(0, FAILS), Attempt(1, HOLDS, PROOF)))], {})
    assert (ruling.verdict, ruling.witness) == ("qualified", WITNESS)


@pytest.mark.parametrize(
    ("lemma", "verdict", "says_so"),
    [(evidence(HOLDS, PROOF), "proved", False), (evidence(HOLDS), "proved", True), (evidence(FAILS), "tested", False)],
)
def test_a_proof_is_as_good_as_its_lemmas(lemma, verdict, says_so):
    steps = [step(), step(lemmas=(Premise("", 0, ((0, 1),)),), span=(2, 3))]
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
