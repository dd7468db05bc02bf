"""Notes in unlike notations. Each «right¦wrong» is a true claim, and its twin after one slip."""

import re
from pathlib import Path

import pytest
from checking import CONFIRMED, FLAGGED, twins

from percproof.checking.pipeline import check_documents, read_meaning
from percproof.documents.reading import read_text
from percproof.settings import Settings

NOTES = {path.stem: path.read_text(encoding="utf-8") for path in sorted(Path(__file__).with_name("notes").glob("*.md"))}
TWIN = re.compile("«([^¦]*)¦([^»]*)»")
SLIPS = {
    f"{name}:{text.count(chr(10), 0, found.start()) + 1}:{found[2]}": (name, found)
    for name, text in NOTES.items()
    for found in TWIN.finditer(text)
}
# No single edit that is tried mends these. They must still not be confirmed.
MISSED = {
    r"duals:13:\frac{\lambda}{2}",
    r"perceptron_rate:11:",
    "svm_matrix:17:+",
    r"svm_squared:9:\lambda \mu_j",
}


def right(text):
    return twins(text)[0]


@pytest.fixture(scope="module")
def checked():
    documents = [read_text(right(text), name) for name, text in NOTES.items()]
    return dict(zip(NOTES, check_documents(documents, Settings(jobs=1)).files, strict=True))


def findings(text, offset=None):
    """Of the roles alone, for the step at the offset or for all."""
    steps = read_meaning(read_text(text, "notes.md"), Settings())[0].steps
    asked = [step for step in steps if step.obligation and step.obligation.check]
    chosen = [step for step in asked if offset is None or step.span[0] <= offset <= step.span[1] + 1]
    return [step.obligation.check(*step.obligation.arguments) for step in chosen]


@pytest.mark.parametrize("name", NOTES)
def test_each_true_claim_is_confirmed_and_nothing_is_flagged(checked, name):
    results = [result for result in checked[name].results if result.source == "text"]
    assert not [result.text for result in results if result.verdict in FLAGGED or result.suspect]
    for found in TWIN.finditer(NOTES[name]):
        offset = len(right(NOTES[name][: found.start()]))
        assert any(r.verdict in CONFIRMED and r.span[0] <= offset <= r.span[1] for r in results), found[0]


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_is_refuted_with_a_fix(slip):
    name, found = SLIPS[slip]
    before = right(NOTES[name][: found.start()])
    (finding,) = findings(before + found[2] + right(NOTES[name][found.end() :]), len(before))
    if slip in MISSED:
        assert finding.outcome == "unknown"
    else:
        assert (finding.outcome, bool(finding.witness and finding.edit)) == ("fails", True)


HARD = right(NOTES["svm_hard"])


@pytest.mark.parametrize(
    "text",
    [
        HARD + r"A point may lie on the boundary: $$t_n (\mathbf{w}^\top \phi(\mathbf{x}_n) + b) = 1.$$",
        HARD + r"A common mistake is to write $$\mathbf{w} = \sum_{n=1}^N a_n \phi(\mathbf{x}_n).$$",
        HARD.replace(r"\min_{\mathbf{w}, b} \frac{1}{2}", r"\min_{\mathbf{w}, b}").split("With multipliers")[0]
        + HARD[HARD.index("## The dual") :],
        right(NOTES["duals"]).replace(r"\frac{1}{2} \|y\|^2 - ", "-"),
    ],
    ids=["a case", "a disowned formula", "a rescaled cost", "a dropped constant"],
)
def test_what_an_author_may_rightly_write_is_not_refuted(text):
    outcomes = [finding.outcome for finding in findings(text)]
    assert outcomes
    assert "fails" not in outcomes


def test_a_false_bound_that_short_runs_would_keep_is_not_confirmed():
    text = right(NOTES["perceptron_steps"]).replace(r"\frac{R^2}{\gamma^2}", r"\frac{5 R}{\gamma}")
    assert findings(text, len(text) - 10)[0].outcome != "tested"
