"""Every output gives the findings, then the totals of the claims, then the open ones by cause."""

import pytest
from frontends.handmade import HOSTILE, every_verdict, report, step

from percproof.documents.reading import read_text
from percproof.outcome import Outcome
from percproof.output import coverage, text
from percproof.output.display import report_html
from percproof.output.pages.html_format import report_body
from percproof.output.pages.markdown_format import markdown_report
from percproof.output.plain import report_text

OUTPUTS = {
    "terminal": lambda checked: text.render(Outcome(checked)).plain,
    "prompt": report_text,
    "jupyter": report_html,
    "markdown": lambda checked: markdown_report(checked.files[0], "n.md", {}, ()),
    "html": lambda checked: report_body(checked.files[0], "n.md", (), ()).partition("</nav>")[2],
}


def notes(rare="the rare cause"):
    document = read_text("".join(f"$x = {number}.$\n\n" for number in range(8)), "n.md")
    return report(
        document,
        step(document, "x = 0.", "undecided", message=rare),
        step(document, "x = 1.", "unread", message="the common cause (line 3, column 2)"),
        step(document, "x = 2.", "undecided", message="its right side is not read: the common cause"),
        step(document, "x = 3.", "undecided", message="the likely slip", suspect=True),
        step(document, "x = 4.", "refuted", message="the sure slip"),
        step(document, "x = 5.", "given"),
        step(document, "x = 6.", "proved"),
        step(document, "x = 7.", "undecided", source="subject", message="a theorem"),
    )


def test_definitions_and_theorems_are_not_counted_and_a_suspect_is_not_open():
    assert (
        coverage.totals_line(Outcome(notes())) == "6 claims in 1 file: 1 refuted, 1 suspect, 1 confirmed, 3 left open"
    )


def test_the_cause_that_holds_up_most_claims_comes_first():
    found = [(cause.reason, cause.places) for cause in coverage.causes(notes().results)]
    assert found == [("the common cause", "lines 3, 5"), ("the rare cause", "line 1")]


def test_one_symbol_in_two_files_is_two_causes():
    documents = [read_text("$W = 1$", name) for name in ("a.md", "b.md")]
    assert len(coverage.causes(step(one, "W = 1", "undecided", message="say what $W$ is") for one in documents)) == 2


@pytest.mark.parametrize("output", OUTPUTS)
def test_findings_come_before_the_open_claims(output):
    shown = OUTPUTS[output](notes())
    places = [shown.index(part) for part in ("the sure slip", "the likely slip", "the common cause", "the rare cause")]
    assert places == sorted(places)
    assert output == "html" or "3 left open" in shown


@pytest.mark.parametrize("output", ["jupyter", "markdown", "html"])
def test_a_cause_stays_text(output):
    assert '<b a="1">' not in OUTPUTS[output](notes(HOSTILE))


def test_the_digest_has_the_errors_in_brief_and_the_totals():
    shown = text.digest(Outcome(every_verdict(message="They differ. A long story follows."))).plain
    assert shown.startswith("notes.md:3:5: refuted: They differ\n")
    assert "= witness: ξ₁^μ = 1/2, x = 3; left 16, right 4\n      = fix: write" in shown
    assert (shown.count("notes.md:"), "1 qualified, 2 confirmed" in shown) == (1, True)
