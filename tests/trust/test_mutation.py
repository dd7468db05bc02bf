"""A quick slice of the mutation campaign, and that the campaign can fail."""

from collections import Counter
from pathlib import Path

import pytest
from msgspec.structs import replace

from benchmarks import mutation, rulings
from benchmarks.mutants import mutants
from percproof.checking.pipeline import check_documents
from percproof.documents.reading import read_text
from percproof.evidence import Proof
from percproof.goals import Budget
from percproof.outcome import standing
from percproof.settings import Settings

SETTINGS = Settings(jobs=1)
NOTES = r"""For all $a$ and $b$, $$(a + b)^2 = a^2 + 2 a b + b^2.$$

Let $f(x) = x^3 \sin x$. Then $$f'(x) = 3 x^2 \sin x + x^3 \cos x = x^2 (3 \sin x + x \cos x).$$

For $r > 0$ we have $$r + \frac{1}{r} \geq 2.$$
"""
UNCONFIRMED = r"""For all $a$ and $b$, $$(a - b)^2 = a^2 + 2 a b + b^2.$$

Then $$(a + 3)^2 = a^2 + 9.$$

Define $$g(t) = 2 t^2 + t.$$

Solve $3 u + 1 = 2 u + 5$.
"""


def outcomes(document, ways, settings=SETTINGS):
    return list(mutation.campaign(document, settings, mutants(document, settings, ways)))


def test_no_false_mutant_of_a_section_of_the_bundled_notes_is_confirmed():
    notes = Path(mutation.BUNDLED, "perceptron.md").read_text("utf-8")
    section = read_text("# The perceptron\n\n" + notes[notes.index("## 5.5") : notes.index("## 5.6")])
    found = outcomes(section, ways=2, settings=replace(SETTINGS, subjects=("perceptron",)))
    counts = Counter(outcome.verdict for outcome in found)
    assert {outcome.mutant.was for outcome in found} >= {"proved", "given"}
    assert not counts["proved"] + counts["tested"] + sum(outcome.fooled_prover for outcome in found)
    assert counts["refuted"] >= 5


def test_a_mutant_has_the_verdict_of_a_check_of_its_own_text():
    found = [outcome for outcome in outcomes(read_text(NOTES), ways=3) if outcome.verdict not in mutation.DISCARDED]
    changes = [outcome.mutant.change for outcome in found]
    documents = [read_text(NOTES[:start] + new + NOTES[end:]) for start, end, new in changes]
    plain, *files = check_documents([read_text(NOTES), *documents], SETTINGS).files
    spans = [result.span for result in plain.results]
    assert len(found) >= 8
    for outcome, file in zip(found, files, strict=True):
        result = file.results[spans.index(outcome.mutant.step.span)]
        assert outcome.verdict == ("refuted" if result.caused_by else standing(result)), result


def test_a_mutant_of_an_unconfirmed_step_is_confirmed_only_if_it_is_true():
    found = outcomes(read_text(UNCONFIRMED), ways=8)
    assert {outcome.mutant.was for outcome in found} >= {"refuted", "given"}
    assert len(found) >= 20
    assert not {outcome.verdict for outcome in found} & {"proved", "tested", mutation.FOLLOWS}


def test_an_edit_that_mends_a_step_is_true_and_one_that_does_not_is_caught_if_confirmed(monkeypatch):
    document = read_text("Hence $1 + 1 = 3$.")
    broken = [one for seed in range(6) for one in mutants(document, replace(SETTINGS, budget=Budget(seed=seed)), 8)]
    monkeypatch.setattr(rulings.Rulings, "verdict", lambda *_: "proved")
    counts = Counter(outcome.verdict for outcome in mutation.campaign(document, SETTINGS, broken))
    assert counts.keys() == {mutation.TRUE, "proved"}
    assert not mutation.confirms_no_open_step({"refuted": counts})
    assert mutation.confirms_no_open_step({"refuted": counts - Counter(proved=counts["proved"])})


def test_a_prover_that_agrees_to_anything_is_caught(monkeypatch):
    monkeypatch.setattr(mutation, "prove", lambda *_: Proof("assent"))
    assert any(outcome.fooled_prover for outcome in outcomes(read_text(NOTES), ways=1))


@pytest.mark.parametrize(
    ("others", "passes"),
    [({"tested": 1, "given": 400}, True), ({"tested": 1}, False), ({"proved": 1, "given": 900}, False)],
)
def test_the_targets(others, passes):
    assert mutation.meets_targets(Counter(refuted=90, given=10), Counter(others)) == passes
    assert not mutation.meets_targets(Counter(refuted=89, given=11), Counter(others))
