"""A long check prints its findings as it goes."""

from pathlib import Path

import pytest

from percproof.checking import early, pipeline
from percproof.cli import main
from percproof.documents.reading import read_text
from percproof.settings import Settings

FILLER = "".join(f"Adding gives ${k} + 1 = {k + 1}$.\n\n" for k in range(3))
SLIP = "Expanding gives\n\n$$(x + {k})^2 = x^2 + {k}x + {square}.$$\n\n"
DEFINED = "Let $f(x) = x^2 + 1$.\n\nHence $f(2) = 5$.\n\n"
NOTES = "".join(SLIP.format(k=k, square=k * k) + FILLER for k in (3, 5)) + DEFINED + "Hence $f(3) = 11$.\n"


@pytest.fixture(autouse=True)
def everything_is_long(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(pipeline, "_LONG", 0)
    monkeypatch.setattr(early, "_BATCH", 2)
    Path("notes.md").write_text(NOTES)


@pytest.fixture
def check(capsys):
    def check(*words):
        main(["check", "notes.md", "--jobs", "1", *words])
        return capsys.readouterr().out

    return check


def told_and_reported(text, **settings):
    told = []
    report = pipeline.check_documents(
        [read_text(text, "notes.md")], Settings(jobs=1, **settings), None, lambda _, finding: told.append(finding)
    )
    return told, [one for one in report.results if one.verdict == "refuted" or one.suspect]


def test_findings_are_told_in_order_as_the_report_has_them_and_before_it_is_made(monkeypatch):
    order, real = [], pipeline._checked
    monkeypatch.setattr(pipeline, "_checked", lambda *given: order.append("report") or real(*given))
    document = read_text(NOTES, "notes.md")
    report = pipeline.check_documents([document], Settings(jobs=1), None, lambda _, finding: order.append(finding))
    findings = [one for one in report.results if one.verdict == "refuted" or one.suspect]
    assert len(findings) >= 3
    assert [(one.id, one.verdict, one.fix) for one in order[:-1]] == [(f.id, f.verdict, f.fix) for f in findings]
    assert order[-1] == "report"


def test_nothing_is_told_that_a_subject_may_explain():
    told, reported = told_and_reported(f"# The perceptron\n\n{NOTES}")
    assert reported
    assert not told


@pytest.mark.parametrize("style", ["text", "concise"])
def test_each_is_printed_once_and_the_cache_changes_nothing(check, monkeypatch, style):
    streamed = check("--format", style)
    assert check("--format", style) == streamed
    monkeypatch.setattr(pipeline, "_LONG", 10**9)
    assert sorted(check("--format", style).splitlines()) == sorted(streamed.splitlines())


def test_a_finding_that_later_text_changes_is_printed_again(check, monkeypatch):
    real = early.EarlyFindings._findings
    altered = lambda *given: (pipeline.replace(one, message="a first view") for one in real(*given))  # noqa: E731
    final = [line for line in check("--format", "concise").splitlines() if ": refuted: " in line]
    monkeypatch.setattr(early.EarlyFindings, "_findings", altered)
    lines = check("--format", "concise").splitlines()
    assert "a first view" in lines[0]
    assert final
    assert set(final) <= set(lines)


def test_a_known_finding_is_not_printed(check):
    assert ": refuted: " in check("--format", "concise")
    check("--write-baseline", "known.json")
    assert ": refuted: " not in check("--format", "concise", "--baseline", "known.json")
