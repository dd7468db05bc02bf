"""Notes in unlike notations. Each «right¦wrong» is a true claim, and its twin after one slip."""

import re
from pathlib import Path

import pytest
from checking import CONFIRMED, FLAGGED, twins

from percproof.checking.pipeline import check_documents, read_meaning
from percproof.documents.reading import read_text
from percproof.errors import is_fault
from percproof.settings import Settings


def read(folder):
    return {path.name: path.read_text(encoding="utf-8") for path in sorted(Path(__file__).with_name(folder).iterdir())}


NOTES, RIGHT = read("notes"), read("right")  # the second have variants that a textbook's form would wrongly refute
TWIN = re.compile("«([^¦]*)¦([^»]*)»")
SLIPS = {
    f"{name}:{text.count(chr(10), 0, found.start()) + 1}:{found[2]}": (name, found)
    for name, text in NOTES.items()
    for found in TWIN.finditer(text)
}
# No single edit that is tried mends these. They must still not be confirmed.
MISSED = {
    r"duals.md:13:\frac{\lambda}{2}",
    r"perceptron_rate.md:11:",
    r"duals_course.tex:16:\le",
    "duals_course.tex:20:",
    "perceptron_bias.tex:30:y_i",
    r"svm_blog.md:23:\le",
    "svm_library.md:13:1",
    "svm_slides.tex:12:x_i",
    r"svm_solver.md:30:\leq",
    r"svm_squared.md:9:\lambda \mu_j",
}


def right(text):
    return twins(text)[0]


@pytest.fixture(scope="module")
def checked():
    documents = [read_text(right(text), name) for name, text in NOTES.items()]
    return dict(zip(NOTES, check_documents(documents, Settings(jobs=1)).files, strict=True))


def findings(text, offset=None, name="notes.md"):
    """Of the roles alone, for the step at the offset or for all."""
    steps = read_meaning(read_text(text, name), Settings())[0].steps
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
    own = findings(before + found[2] + right(NOTES[name][found.end() :]), len(before), name)
    if slip in MISSED:
        assert {finding.outcome for finding in own} <= {"unknown"}
    else:
        assert any(finding.outcome == "fails" and finding.witness and finding.fix for finding in own)


@pytest.mark.parametrize("name", RIGHT)
def test_a_variant_that_is_right_is_not_refuted(name):
    outcomes = [finding.outcome for finding in findings(RIGHT[name])]
    assert "tested" in outcomes
    assert not {"fails", "conditional"} & {*outcomes}


def test_a_rule_with_a_threshold_is_not_judged_on_the_runs_of_the_plain_one():
    text = RIGHT["perceptron_variants.md"].replace("+ 2 + R^2", "+ R^2")
    assert "tested" not in [finding.outcome for finding in findings(text, text.index("+ R^2"))]


def test_a_fault_in_finding_roles_costs_no_other_step(monkeypatch):
    monkeypatch.setattr("percproof.steps.duties.duals", lambda statements: 1 / 0)
    steps = read_meaning(read_text("So $$1 + 1 = 2.$$", "notes.md"), Settings())[0].steps
    assert [(step.role, is_fault(step.message)) for step in steps] == [("claim", False), ("unread", True)]


HARD = right(NOTES["svm_hard.md"])


@pytest.mark.parametrize(
    "text",
    [
        HARD + r"A point may lie on the boundary: $$t_n (\mathbf{w}^\top \phi(\mathbf{x}_n) + b) = 1.$$",
        HARD + r"A common mistake is to write $$\mathbf{w} = \sum_{n=1}^N a_n \phi(\mathbf{x}_n).$$",
        HARD.replace(r"\min_{\mathbf{w}, b} \frac{1}{2}", r"\min_{\mathbf{w}, b}").split("With multipliers")[0]
        + HARD[HARD.index("## The dual") :],
        right(NOTES["duals.md"]).replace(r"\frac{1}{2} \|y\|^2 - ", "-"),
    ],
    ids=["a case", "a disowned formula", "a rescaled cost", "a dropped constant"],
)
def test_what_an_author_may_rightly_write_is_not_refuted(text):
    outcomes = [finding.outcome for finding in findings(text)]
    assert outcomes
    assert "fails" not in outcomes


def test_an_assumed_inequality_is_a_case_and_is_not_confirmed():
    text = HARD + r"Suppose that $t_n (\mathbf{w}^\top \phi(\mathbf{x}_n) + b) \geq 1$."
    assert not findings(text, len(text) - 5)


def test_a_false_bound_that_short_runs_would_keep_is_not_confirmed():
    text = right(NOTES["perceptron_steps.md"]).replace(r"\frac{R^2}{\gamma^2}", r"\frac{5 R}{\gamma}")
    assert findings(text, len(text) - 10)[0].outcome != "tested"
