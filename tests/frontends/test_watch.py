import os
from pathlib import Path

import pytest

from percproof import watch
from percproof.documents.model import Problem
from percproof.results import CheckedFile, Report
from percproof.settings import Settings
from percproof.watch import Watcher


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Saves a file in a watched book, and returns the files that are then checked, with the whole report."""
    monkeypatch.chdir(tmp_path)
    watcher, checked = Watcher(), []

    class Session:
        def __init__(self, settings):
            self.settings = settings

        def check(self, documents, progress):
            checked.extend(document.path for document in documents)
            files = tuple(CheckedFile(document, ()) for document in documents)
            return Report(files, tuple(Problem(document.path, "a remark", "note") for document in documents))

        def close(self):
            pass

        def keep_only(self, paths):
            pass

    def save(name, text, **settings):
        checked.clear()
        Path(name).write_text(text) if text else Path(name).unlink()
        report = watcher.check(["."], Settings(**settings), {os.path.realpath(name)}, None)
        return list(checked), report

    monkeypatch.setattr(watch, "Session", Session)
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


def test_chapters_and_macros_in_other_folders_are_watched(save):
    Path("parts").mkdir()
    Path("styles").mkdir()
    Path("main.tex").write_text(r"\documentclass{book}\input{styles/own}\begin{document}\input{parts/one}")
    Path("styles/own.tex").write_text(r"\newcommand{\n}{1}")
    Path("parts/one.tex").write_text(r"$\n$")
    watcher = Watcher()
    batches = watch.saves(["main.tex"], watcher.files)

    def chapter_after(name, text):
        Path(name).write_text(text)
        report = watcher.check(["main.tex"], Settings(), next(batches), None)
        return report.files[1].document.pieces[-1].tex

    watcher.check(["main.tex"], Settings(), next(batches), None)
    assert next(batches) is None
    assert chapter_after("parts/one.tex", r"$\n + 2$") == "1 + 2"
    assert chapter_after("styles/own.tex", r"\newcommand{\n}{3}") == "3 + 2"
    batches.close()
