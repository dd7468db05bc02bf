"""An extreme formula costs one result, and breaks nothing between its file and the reports."""

from importlib import import_module

import pytest

from percproof.api import displayable
from percproof.checking.certificates.rechecking import recheck
from percproof.checking.pipeline import check_paths
from percproof.latex.syntax import MAX_DEPTH, MAX_LENGTH
from percproof.outcome import Outcome
from percproof.output import explain
from percproof.output.reports import write_reports
from percproof.settings import Settings

BEFORE = r"For all $x$, \[(x+1)^2 = x^2 + 2x + 1.\]"
AFTER = r"For all $x$, \[(x-1)^2 = x^2 + 2x + 1.\]"
DEEP = MAX_DEPTH - 1


def nested(template, depth):
    before, after = template.split("#")
    return before * depth + "y" + after * depth


def sum_of_length(length):
    return "+".join(["y"] * (length // 2))


# Each has the verdict that it gets, and a part of the reason.
REFUSED = {
    "a macro that calls itself": (r"\def\a{\a} \a = 1", "unread", "macro"),
    "a macro that doubles": (r"\def\a#1{\a{#1#1}} \a{y} = 1", "unread", "macro"),
    "too long": (sum_of_length(MAX_LENGTH) + "=1", "unread", "20,000"),
    "too deep": (nested("(#)", MAX_DEPTH + 1) + "=y", "unread", "200"),
    "a tower": ("9^{9^{9^9}} = 1", "undecided", "digits"),
    "a factorial": ("(10^{9})! = 1", "undecided", "digits"),
    "a long sum": (r"\sum_{k=1}^{10^{12}} \frac{1}{k} = 1", "undecided", "work"),
}
# Each is within the limits, and has the verdicts that would be wrong.
TRUE, FALSE = {"refuted", "qualified"}, {"proved", "tested"}
ALLOWED = {
    "brackets": (nested("(#+1)", DEEP) + f"=y+{DEEP}", TRUE),
    "fractions": (nested(r"\frac{1}{#}", DEEP) + "=y^{-1}", TRUE),
    "roots": (nested(r"\sqrt{#}", DEEP) + r"\leq y+1", TRUE),
    "powers": (nested("1^{#}", DEEP) + "=1", TRUE),
    "functions": (nested(r"\sin(#)", DEEP) + r"\leq 1", TRUE),
    "indices": (nested("y_{#}", DEEP) + "=y", FALSE),
    "a long sum": (sum_of_length(MAX_LENGTH - 20) + f"={MAX_LENGTH // 2 - 10}y", TRUE),
    "a long sum, false": (sum_of_length(MAX_LENGTH - 20) + "=y", FALSE),
    "a long number": ("9" * (MAX_LENGTH - 20) + "+1=1", FALSE),
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    for kind, table in (("refused", REFUSED), ("allowed", ALLOWED)):
        for name, (formula, *_) in table.items():
            (folder / f"{kind} {name}.tex").write_text(
                f"{BEFORE}\n\n% percproof: claim for all values\n\\[{formula}\\]\n\n{AFTER}\n"
            )
    (folder / "cycle.tex").write_text(f"{BEFORE}\n\\input{{other}}\n{AFTER}\n")
    (folder / "other.tex").write_text("\\input{cycle}\n")
    return check_paths([str(folder)], Settings(jobs=1))


def between(report, name):
    """The results between the two ordinary claims, which must be checked as ever."""
    (file,) = (file for file in report.files if file.document.path.endswith(f"{name}.tex"))
    first, *others, last = (result for result in file.results if result.text != "x")
    assert (first.verdict, last.verdict) == ("proved", "refuted")
    return others


@pytest.mark.parametrize("name", REFUSED)
def test_past_a_limit_one_result_says_why(report, name):
    _, verdict, reason = REFUSED[name]
    (result,) = between(report, f"refused {name}")
    assert result.verdict == verdict
    assert reason in result.message


def test_an_input_cycle_is_a_warning(report):
    assert between(report, "cycle") == []
    assert {problem.severity for problem in report.problems if problem.path.endswith("cycle.tex")} == {"warning"}


@pytest.mark.parametrize("name", ALLOWED)
def test_within_the_limits_nothing_breaks_or_runs_out_of_time(report, name):
    (result,) = between(report, f"allowed {name}")
    assert result.verdict not in ALLOWED[name][1]
    assert "internal error" not in result.message
    assert "time" not in result.message


@pytest.mark.parametrize("style", ["text", "concise", "json_format", "junit", "sarif", "github"])
def test_every_format_shows_them(report, style):
    module = import_module(f"percproof.output.{style}")
    assert "fractions.tex" in str(module.render(Outcome(report), *[True] * (style in ("text", "concise"))))


def test_they_can_be_explained_and_displayed(report):
    assert "fractions.tex" in str(explain.render(report, report.results))
    assert "fractions.tex" in displayable(report)._repr_html_()


def test_their_reports_are_written_and_recheck(report, tmp_path):
    write_reports(report, tmp_path)
    assert {found.status for found in recheck(tmp_path)} <= {"verified", "cross-checked"}
