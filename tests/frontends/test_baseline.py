import json
import re
from pathlib import Path

import pytest
from frontends.handmade import every_verdict, report, step

from percproof.baseline import Baseline, apply_baseline
from percproof.documents.reading import read_text
from percproof.errors import UsageError

FILE = Path("known.json")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def notes(text, path="a.md", verdict="refuted"):
    Path(path).write_text(text)
    document = read_text(text, path)
    found = re.finditer(r"\$([^$]+)\$", text)
    return report(document, *(step(document, each[1], verdict, after=each.start()) for each in found))


def record(checked, bar="refuted"):
    Baseline.read(FILE, missing_ok=True).record(checked, bar)
    return json.loads(FILE.read_text())


def judged(checked, file=FILE):
    outcome = apply_baseline(checked, "refuted", Baseline.read(file))
    failing = [result.text for result in outcome.steps if outcome.fails(result)]
    return failing, [problem.message for problem in outcome.report.problems]


def test_entries_survive_moved_lines_and_respacing():
    record(notes("$1 = 2$"))
    assert judged(notes("A new line.\n\nSo $1=\n2$ and $1 = 3$")) == (["1 = 3"], [])


def test_an_entry_excuses_one_copy_in_one_file_with_one_verdict():
    record(notes("$1 = 2$"))
    assert judged(notes("$1 = 2$ $1 = 2$"))[0] == ["1 = 2"]
    assert judged(notes("$1 = 2$", "b.md"))[0] == ["1 = 2"]
    record(notes("$1 = 2$", verdict="qualified"), "qualified")
    assert judged(notes("$1 = 2$"))[0] == ["1 = 2"]


def test_an_entry_is_stale_once_mended_or_deleted_but_not_when_unchecked():
    record(notes("$1 = 2$"))
    stale = ["stale entry, no longer refuted in a.md: 1 = 2"]
    assert judged(notes("$1 = 1$", verdict="proved")) == ([], stale)
    assert judged(notes("", "b.md")) == ([], [])
    Path("a.md").unlink()
    assert judged(notes("", "b.md")) == ([], stale)


def test_writing_keeps_the_files_that_were_not_checked():
    record(notes("$3 = 4$ $1 = 2$", "b.md"))
    stored = record(notes("$5 = 6$"))
    assert stored["version"] == 1
    assert list(stored["files"]) == ["a.md", "b.md"]
    assert [entry["text"] for entry in stored["files"]["b.md"]] == ["1 = 2", "3 = 4"]
    assert list(record(notes("", "b.md"))["files"]) == ["a.md"]


def test_theorems_stay_out():
    entries = record(every_verdict(), "qualified")["files"]["notes.md"]
    assert [entry["text"] for entry in entries] == ["(x+1)^2 = x + 1", "b = c"]


def test_it_works_from_another_folder(monkeypatch):
    record(notes("$1 = 2$"))
    Path("below").mkdir()
    monkeypatch.chdir("below")
    assert judged(notes("$1 = 2$", "../a.md"), Path("..", FILE)) == ([], [])


@pytest.mark.parametrize("content", [b"# My notes", b'{"version": 2, "files": {}}', b"\xff\xfe", b'{"cells": []}'])
def test_another_kind_of_file_is_neither_read_nor_overwritten(content):
    FILE.write_bytes(content)
    with pytest.raises(UsageError, match="not a percproof baseline"):
        record(notes("$1 = 2$"))
    assert FILE.read_bytes() == content
