"""A suspect is a warning in every format, and fails a run only if the user asks."""

import json
from pathlib import Path

import pytest
from frontends.handmade import report, step

from percproof.checking import pipeline
from percproof.cli import main
from percproof.documents.reading import read_text

NOTES = "$2x = 7z + 3y$\n\n$d = e$\n"


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    def check(*words, suspect=True, verdict="undecided"):
        document = read_text(NOTES, "notes.md")
        slip = step(document, "2x = 7z + 3y", verdict, suspect=suspect, mend=("+ 3y", "- 3y"))
        monkeypatch.setattr(pipeline, "check_paths", lambda *_: report(document, slip))
        return main(["check", "notes.md", *words]), capsys.readouterr().out

    monkeypatch.chdir(tmp_path)
    Path("notes.md").write_text(NOTES)
    return check


@pytest.mark.parametrize("verdict", ["undecided", "unread"])
def test_every_level_below_refuted_includes_it(check, verdict):
    levels = ["refuted", "suspect", "qualified", "undecided", "unread"]
    assert [check("--fail-on", level, verdict=verdict)[0] for level in levels] == [0, 1, 1, 1, 1]
    assert (
        check("--fail-on", "suspect", suspect=False)[0]
        == check("--fail-on", "suspect", suspect=False, verdict="qualified")[0]
        == 0
    )


@pytest.mark.parametrize(
    ("style", "sign"),
    [
        ("text", "= warning:"),
        ("concise", "notes.md:1:2: undecided: suspect:"),
        ("github", "::warning "),
        ("sarif", '"level": "warning"'),
        ("junit", "warning:"),
        ("json", '"suspect": true'),
    ],
)
def test_it_is_a_warning_with_its_fix(check, style, sign):
    shown = check("--format", style)[1]
    assert sign in shown
    assert "write" in shown
    assert sign not in check("--format", style, suspect=False)[1]


def test_both_reports_list_it_among_the_errata(check):
    check("--report", "out")
    for suffix in ("md", "html"):
        page = Path(f"out/notes.md.report.{suffix}").read_text(encoding="utf-8")
        assert all(words in page for words in ("Suspect steps", "undecided, suspect", "write"))


def test_its_fix_is_in_the_patch_only_if_suspects_fail(check):
    assert check("--diff") == (0, "")
    assert "+$2x = 7z - 3y$" in check("--diff", "--fail-on", "suspect")[1]


def test_the_configuration_and_a_baseline_know_it(check):
    Path("percproof.toml").write_text('fail-on = "suspect"')
    assert check()[0] == 1
    check("--write-baseline", "known.json")
    stored = json.loads(Path("known.json").read_text())
    assert stored == {"version": 1, "files": {"notes.md": [{"text": "2x = 7z + 3y", "verdict": "undecided"}]}}
    assert check("--baseline", "known.json")[0] == 0
