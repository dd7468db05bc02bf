"""`--since REF`, in repositories that the tests make."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from percproof.cli import main

OLD_SLIP = "$$(x-1)^2 = x^2 + 2x + 1$$\n"
NOTES = f"# Squares\n\n{OLD_SLIP}\n# Slopes\n\nLet $f(x) = x^2$. Then\n\n$$f'(x) = 2x$$\n"


def git(*words):
    identity = ("-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false")
    return subprocess.run(["git", *identity, *words], check=True, capture_output=True, text=True).stdout.strip()


def commit(**files):
    for name, content in files.items():
        Path(name.replace("_", ".")).write_text(content)
    git("add", "-A")
    git("commit", "-qm", "notes")


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    (tmp_path / "book").mkdir()
    monkeypatch.chdir(tmp_path / "book")
    git("init", "-q")
    commit(notes_md=NOTES)


def new_errors(capsys, *words):
    status = main(["check", *(words or ["."]), "--since", "HEAD", "--format", "json", "--jobs", "1"])
    found = [
        (r["path"], r["line"]) for r in json.loads(capsys.readouterr().out)["results"] if r["verdict"] == "refuted"
    ]
    assert status == bool(found)
    return found


def test_an_old_error_is_counted_but_not_shown_even_if_it_has_moved(capsys):
    Path("notes.md").write_text("A preface.\n\n" + NOTES)
    assert main(["check", "notes.md", "--since", "HEAD", "--jobs", "1"]) == 0
    assert capsys.readouterr().out.startswith("2 claims in 1 file: 1 refuted (1 not new), 1 confirmed")


def test_an_edited_definition_breaks_an_untouched_line(capsys):
    Path("notes.md").write_text(NOTES.replace("f(x) = x^2", "f(x) = x^3"))
    assert new_errors(capsys) == [("notes.md", 9)]


def test_a_second_copy_of_an_old_error_is_new_and_so_is_a_new_file(capsys):
    Path("notes.md").write_text(f"{NOTES}\n# Again\n\n{OLD_SLIP}")
    Path("other.md").write_text(OLD_SLIP)
    assert new_errors(capsys) == [("notes.md", 13), ("other.md", 1)]


def test_a_renamed_file_keeps_its_old_errors(capsys):
    Path("notes.md").rename("é 1.md")
    assert new_errors(capsys) == []


def test_the_old_version_has_the_old_macros(capsys):
    Path("notes.md").unlink()
    commit(m_tex=r"\newcommand{\two}{2}", a_tex="\\input{m}\n\\[ 1 + 1 = \\two \\]\n\\[ \\two + 5 = 9 \\]\n")
    Path("m.tex").write_text(r"\newcommand{\two}{3}")
    assert new_errors(capsys, "a.tex") == [("a.tex", 2)]


@pytest.mark.parametrize("name", ["nowhere", "--output=x", "", "HEAD; touch x", "HEAD\n", "^HEAD", "HEAD:notes.md"])
def test_a_bad_revision_is_a_usage_error(capsys, name):
    assert main(["check", ".", f"--since={name}"]) == 2
    assert ("--since" in capsys.readouterr().err, Path("x").exists()) == (True, False)


def test_notes_outside_a_repository_are_a_usage_error(capsys):
    shutil.rmtree(".git")
    assert main(["check", ".", "--since", "HEAD"]) == 2
    assert "needs a git repository" in capsys.readouterr().err


@pytest.fixture
def tripwire(tmp_path):
    script = tmp_path / "tripwire"
    script.write_text(f"#!/bin/sh\ntouch '{tmp_path}/ran'\nexit 1\n")
    script.chmod(0o755)
    return script


def test_nothing_that_the_repository_configures_runs(capsys, tripwire):
    commit(_gitattributes="* filter=own diff=own\n")
    for key in ("core.fsmonitor", "core.pager", "filter.own.smudge", "filter.own.clean", "diff.own.textconv"):
        git("config", key, str(tripwire))
    for hook in ("post-checkout", "post-index-change", "reference-transaction"):
        Path(".git/hooks").mkdir(exist_ok=True)
        shutil.copy(tripwire, f".git/hooks/{hook}")
    Path("notes.md").write_text("A preface.\n\n" + NOTES)
    assert new_errors(capsys) == []
    assert not tripwire.with_name("ran").exists()
    git("status")
    assert tripwire.with_name("ran").exists()


def test_a_partial_clone_fetches_nothing(capsys, tripwire, tmp_path):
    blob = git("rev-parse", "HEAD:notes.md")
    Path(".git/objects", blob[:2], blob[2:]).unlink()
    git("remote", "add", "origin", str(tmp_path))
    for key, value in (("remote.origin.promisor", "true"), ("remote.origin.uploadpack", tripwire)):
        git("config", key, str(value))
    git("config", "protocol.file.allow", "always")
    assert main(["check", ".", "--since", "HEAD", "--jobs", "1"]) == 2
    assert ("--since" in capsys.readouterr().err, tripwire.with_name("ran").exists()) == (True, False)
