"""Nothing in a checked folder runs, or leads to a file outside it, unless the user says so."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import percproof
from percproof.cli import main

SUBJECT = """import pathlib
from percproof.subjects import Subject
pathlib.Path(__file__).with_name("ran").touch()
SUBJECT = Subject(name="mine", terms=["nothing"])
"""
links = pytest.mark.skipif(os.name != "posix", reason="makes links")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "private.md").write_text("A secret: $2 + 2 = 4$.\n")
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    Path("notes.md").write_text("So $$1 + 1 = 2 \\tag{1}$$\n")
    Path("mine.py").write_text(SUBJECT)


@pytest.mark.parametrize("words", [["check", "."], ["explain", "notes.md:1"], ["verify", "--", "-1 + 2 = 1"]])
def test_a_configured_python_file_runs_only_with_the_line_that_is_offered(words, capsys):
    Path("percproof.toml").write_text('subjects = ["svm", "./mine.py"]')
    assert main(words) == 2
    assert not Path("ran").exists()
    assert main(shlex.split(capsys.readouterr().err.partition("run: percproof ")[2])) == 0
    assert Path("ran").exists()


@pytest.mark.parametrize(("named", "runs"), [("", False), ("svm", False), ("./mine.py", True)])
def test_the_users_own_choice_of_subjects_needs_no_flag(named, runs):
    Path("percproof.toml").write_text('subjects = ["./mine.py"]')
    assert main(["check", ".", "--with", named]) == 0
    assert Path("ran").exists() == runs


@pytest.mark.parametrize("call", [percproof.check, lambda path, **trust: percproof.formula(path, "1", **trust)])
def test_the_library_asks_too(call):
    Path("pyproject.toml").write_text('[tool.percproof]\nsubjects = ["./mine.py"]')
    with pytest.raises(percproof.UsageError, match="trust_config=True"):
        call("notes.md")
    assert not Path("ran").exists()
    call("notes.md", trust_config=True)
    assert Path("ran").exists()


def test_a_module_is_no_subject(capsys):
    Path("percproof.toml").write_text('subjects = ["mine"]')
    assert main(["check", "."]) == 2
    assert "unknown subject" in capsys.readouterr().err
    assert not Path("ran").exists()


@links
@pytest.mark.parametrize("path", ["../private.md", "link.txt"])
@pytest.mark.parametrize("line", ['paths = ["{}"]', 'paths = ["."]\nmacros = ["{}"]', 'paths = ["."]\nbaseline = "{}"'])
def test_a_configuration_reads_nothing_outside_its_project(line, path, capsys):
    Path("link.txt").symlink_to("../private.md")
    Path("percproof.toml").write_text(line.format(path))
    assert main(["check"]) == 2
    assert "outside its project" in capsys.readouterr().err
    main(["check", "--trust-config"])
    assert "outside its project" not in capsys.readouterr().err


def test_the_repository_is_the_project():
    Path("../.git").mkdir()
    Path("percproof.toml").write_text('paths = ["../private.md"]')
    assert main(["check"]) == 0


@links
def test_a_link_out_of_the_project_is_followed_only_if_it_is_named(capsys):
    Path("link.md").symlink_to("../private.md")
    assert main(["check", ".", "--all"]) == 2
    assert "2 + 2" not in capsys.readouterr().out
    assert main(["check", ".", "link.md", "--all"]) == 0
    assert "2 + 2" in capsys.readouterr().out


@links
def test_no_report_is_written_through_a_link(tmp_path):
    for folder in ("a", "out", "../elsewhere"):
        Path(folder).mkdir()
    Path("a/notes.md").write_text("$2 = 2$")
    Path("out/a").symlink_to(tmp_path / "elsewhere")
    assert main(["check", ".", "--report", "out"]) == 2
    assert not os.listdir("../elsewhere")


def test_no_module_or_settings_of_a_library_are_taken_from_the_folder():
    for name in ("argparse", "msgspec", "flint", "gmpy2", "z3", "sitecustomize"):
        Path(f"{name}.py").write_text(SUBJECT)
    Path("matplotlibrc").write_text("not.a.key: 1\n")
    Path("notes.md").write_text(
        "# XOR\n\nA perceptron cannot learn XOR with tanh, as $w_0 \\to \\infty$.\n\nFor real $x$, $x^2 + 1 \\ge 2x$.\n"
    )
    before = sorted(os.listdir())
    words = [sys.executable, "-m", "percproof", "check", ".", "--with", "perceptron", "--report", "../out"]
    done = subprocess.run(words, capture_output=True, text=True)
    assert (done.returncode, "matplotlibrc" in done.stderr, "1 confirmed" in done.stdout) == (0, False, True)
    assert list(Path("../out").glob("*.svg"))
    assert sorted(os.listdir()) == before
