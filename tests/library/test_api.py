"""`check` and `verify`, and the examples of their page in the manual."""

import doctest
import subprocess
import sys
from pathlib import Path

import pytest
from library.manual import blocks

import percproof


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("percproof.toml").touch()
    Path("given.md").write_text("Let $y = 2x$.\n")


def test_importing_the_package_imports_none_of_it():
    code = "import sys, percproof; print(*[name for name in sys.modules if name.startswith(('percproof.', 'numpy'))])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b""


def test_the_public_names():
    assert [getattr(percproof, name).__name__ for name in dir(percproof)] == sorted(percproof.__all__)
    assert not hasattr(percproof, "prove")


def test_check_takes_paths_and_reports_in_text_and_html():
    Path("true.md").write_text("Expanding gives $(x + 1)^2 = x^2 + 2x + 1$.\n")
    Path("false.md").write_text("Expanding gives $(x + 1)^2 = x^2 - 2x + 1$.\n")
    Path("empty.md").touch()
    report = percproof.check(iter([Path("true.md"), "false.md", "empty.md"]), cache=False)
    assert [(result.path, result.verdict) for result in report.results] == [
        ("true.md", "proved"),
        ("false.md", "refuted"),
    ]
    assert [problem.path for problem in report.problems] == ["empty.md"]
    finding, problem, counts = repr(report).splitlines()
    assert finding.startswith("false.md:1:18: refuted")
    assert problem == "empty.md: error: the file is empty"
    assert counts == "2 claims in 2 files: 1 refuted, 1 confirmed, 0 left open"
    assert "1 refuted" in report._repr_html_()
    assert not Path(".percproof_cache").exists()


def test_subjects_replace_those_of_the_configuration():
    Path("percproof.toml").write_text('subjects = ["missing"]\n')
    with pytest.raises(percproof.UsageError, match="unknown subject 'missing'"):
        percproof.check("given.md")
    for subjects in ("perceptron, svm", ["svm"], ()):
        assert [result.verdict for result in percproof.check("given.md", subjects).results] == ["given"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([["given.md", "absent.md"]], "absent.md: no such file"),
        ([[]], "no notes to check"),
        (["percproof.toml"], "the file is empty"),
        ([3], "path must be a string"),
        ([b"given.md"], "path must be a string"),
        (["given.md", "svm,perceptorn"], "did you mean perceptron"),
        (["given.md", Path("absent.py")], "absent.py: no such file"),
    ],
)
def test_check_refuses_bad_input(arguments, complaint):
    with pytest.raises(percproof.UsageError, match=complaint):
        percproof.check(*arguments)


def test_a_chain_is_as_good_as_its_worst_step():
    answer = percproof.verify(r"\sqrt{x^2} = x = 2x + x", assume=["$x$ is positive", "x < 9"])
    true, false = answer.steps
    assert (true.verdict, false.verdict, answer.verdict) == ("proved", "refuted", "refuted")
    assert answer.witness == false.witness is not None
    assert answer.fix == false.fix is not None
    assert not answer
    assert percproof.Verification((true,))
    assert "witness: x = 1" in repr(answer)
    assert answer._repr_html_().count("<math") >= 2


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([r"x = \frac{1}{"], "cannot be read: this { is never closed"),
        (["x + 1"], "no claim"),
        ([""], "no claim"),
        ([None], "latex must be a string"),
        (["x + 1", r"\frac{"], "not understood"),
        (["x + 1", [0]], "assume must be a string"),
    ],
)
def test_verify_refuses_bad_input(arguments, complaint):
    with pytest.raises(percproof.UsageError, match=complaint):
        percproof.verify(*arguments)


def test_the_manuals_session():
    (session,) = blocks("library.md", "pycon")
    example = doctest.DocTestParser().get_doctest(session, {}, "library.md", None, 0)
    assert doctest.DocTestRunner().run(example).failed == 0


def test_the_manuals_test_fails_as_shown():
    (notes,), (failure,), code = (blocks("library.md", language) for language in ("markdown", "text", "python"))
    Path("notes.md").write_text(notes)
    exec(code[-1], module := {})
    with pytest.raises(AssertionError) as raised:
        module["test_loss"]()
    assert f"AssertionError: {raised.value}\n" == failure
