import os
from pathlib import Path

import pytest

from percproof.checking import pipeline
from percproof.documents.model import Problem
from percproof.documents.reading import read_document
from percproof.results import CheckedFile, Report
from percproof.settings import Settings
from percproof.watch import Watcher


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Saves a file in a watched book, and returns the files that are then checked, with the whole report."""
    monkeypatch.chdir(tmp_path)
    watcher, checked = Watcher(), []

    def check_paths(paths, settings, progress):
        checked.extend(paths)
        files = tuple(CheckedFile(read_document(path, settings), ()) for path in paths)
        return Report(files, tuple(Problem(path, "a remark", "note") for path in paths))

    def save(name, text, **settings):
        checked.clear()
        Path(name).write_text(text) if text else Path(name).unlink()
        report = watcher.check(["."], Settings(**settings), {os.path.realpath(name)}, None)
        return list(checked), report

    monkeypatch.setattr(pipeline, "check_paths", check_paths)
    Path("a.md").write_text("$x$")
    Path("b.tex").write_text("\\input{macros.sty}\n$\\two$")
    assert save("macros.sty", r"\newcommand{\two}{2}")[0] == ["a.md", "b.tex"]
    return save


def test_only_a_changed_file_is_checked_and_the_others_are_kept(save):
    checked, report = save("a.md", "$y$")
    assert checked == ["a.md"]
    assert [file.document.text[:3] for file in report.files] == ["$y$", r"\in"]
    assert sorted(problem.path for problem in report.problems) == ["a.md", "b.tex"]
    assert save("a.md", "$y$")[0] == []


def test_a_changed_macro_reaches_the_files_that_use_it(save):
    assert save("macros.sty", r"\newcommand{\two}{3}")[0] == ["b.tex"]


def test_files_come_and_go(save):
    assert save("c.md", "$z$")[0] == ["c.md"]
    _, report = save("a.md", None)
    assert [file.document.path for file in report.files] == [each.path for each in report.problems] == ["b.tex", "c.md"]


def test_new_settings_reach_every_file(save):
    assert save("percproof.toml", "subjects = ['svm']", subjects=("svm",))[0] == ["a.md", "b.tex"]
