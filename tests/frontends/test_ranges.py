"""`percproof check FILE:FIRST-LAST`, through the real pipeline."""

import json
from pathlib import Path

import pytest

from percproof.cli import main
from percproof.run.runner import Runner
from percproof.steps.sentences import SentenceReader

NOTES = """Let $f(x) = x^2 + 1$.

For every real $x$, $(x-1)^2 = x^2 + 2x + 1$.

Hence $f(2) = 5$.

Hence $f(3) = 11$.
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("notes.md").write_text(NOTES)


@pytest.fixture
def check(capsys):
    def check(*words):
        status = main(["check", *words, "--format", "json", "--jobs", "1"])
        out, err = capsys.readouterr()
        return status, [(r["line"], r["verdict"]) for r in json.loads(out or '{"results": []}')["results"]], err

    return check


def test_only_those_lines_are_checked_with_the_whole_file_as_context(check, monkeypatch):
    jobs, submit = [], Runner.submit
    monkeypatch.setattr(Runner, "submit", lambda runner, job: jobs.append(job) or submit(runner, job))
    assert check("notes.md:4-6")[:2] == (0, [(5, "proved")])
    assert len(jobs) == 1
    assert check("notes.md:7-99", "notes.md:5-5")[:2] == (1, [(5, "proved"), (7, "refuted")])


def test_the_text_far_below_is_not_interpreted_and_the_cache_changes_nothing(check, monkeypatch):
    later = "".join(f"\nSo ${k} + 1 = {k + 1}$.\n" for k in range(60))
    Path("notes.md").write_text(f"{NOTES}{later}\n<!-- percproof: assume $A \\subseteq B$ -->\n\nHence $2 + 2 = 5$.\n")
    read, real = [], SentenceReader.read
    monkeypatch.setattr(SentenceReader, "read", lambda *given: read.append(given) or real(*given))
    first = check("notes.md:5-7")
    assert first == (1, [(5, "proved"), (7, "refuted")], "")
    assert len(read) < 20
    assert check("notes.md:131-131")[:2] == (2, [(131, "refuted")])
    read.clear()
    assert (check("notes.md:5-7"), read) == (first, [])


def test_a_file_that_is_also_named_whole_is_checked_whole(check):
    assert check("notes.md:5-5", ".") == check("notes.md")


def test_a_real_file_of_that_name_wins(check):
    Path("notes.md:5-5").write_text("$1 + 1 = 3$\n")
    assert check("notes.md:5-5")[:2] == (1, [(1, "refuted")])


def test_a_range_brings_no_chapters(check):
    Path("main.tex").write_text("$1 + 1 = 2$\n\\input{chapter}\n")
    Path("chapter.tex").write_text("$1 + 1 = 3$\n")
    assert check("main.tex:1-2")[:2] == (0, [(1, "proved")])
    assert check("main.tex")[0] == 1


def test_in_a_notebook_the_lines_are_a_cells(check):
    cells = [{"cell_type": "markdown", "metadata": {}, "source": f"$1 + 1 = {n}$"} for n in (2, 3)]
    Path("n.ipynb").write_text(json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}))
    assert [check(f"n.ipynb:cell{cell}:1-1")[0] for cell in (1, 2, 3)] == [0, 1, 2]
    assert "n.ipynb:cell1:1-2" in check("n.ipynb:1-2")[2]


@pytest.mark.parametrize(
    ("word", "complaint"),
    [
        *((f"notes.md:{lines}", "FILE:FIRST-LAST") for lines in ("5-3", "0-3", "5", "5-", "-5", "1-2-3")),
        ("notes.md:8-9", "the last line is 7"),
        ("notes.md:2-2", "--allow-empty"),
        ("notes.md:cell1:1-2", "no cell 1"),
        (".:1-2", "is a folder"),
        ("gone.md:1-2", "gone.md: error"),
    ],
)
def test_a_bad_range_is_explained(check, word, complaint):
    status, _, errors = check(word)
    assert (status, complaint in errors) == (2, True)


def test_a_baseline_keeps_what_is_outside_the_range(check):
    for word in ("notes.md:3-3", "notes.md:7-7", "notes.md:7-7", "notes.md:5-5"):
        assert check(word, "--write-baseline", "known.json")[0] == 0
    assert len(json.loads(Path("known.json").read_text())["files"]["notes.md"]) == 2
    assert check("notes.md:5-7", "--baseline", "known.json")[::2] == (0, "")
    assert check("notes.md", "--baseline", "known.json")[::2] == (0, "")
