"""The installed command and the pytest plugin, in a project of their own. One cache serves them all."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from percproof.cli import main

NOTES = """# Squares

For every real $x$,

$$(x+1)^2 = x^2 + 2x + 1$$

$$(x-1)^2 = x^2 + 2x + 1$$

Finally, $x = {$ is a slip of the pen.
"""
PERCPROOF = (sys.executable, "-m", "percproof")
PYTEST = (sys.executable, "-m", "pytest", "-q")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("PYTEST_ADDOPTS", "-p percproof")
    Path("notes").mkdir()
    Path("notes/é 1.md").write_text(NOTES, encoding="utf-8")


def run(*words, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run(words, encoding="utf-8", timeout=200, **options)


def test_the_patch_mends_the_notes(capsys):
    subprocess.run(["git", "init", "-q"], check=True)
    assert main(["check", "notes", "--diff", "--jobs", "1"]) == 1
    assert run("git", "apply", input=capsys.readouterr().out).returncode == 0
    assert main(["check", "notes", "--jobs", "1"]) == 0


def test_the_c_locale():
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = run(*PERCPROOF, "check", "notes", env=ascii_only)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert "1.md:7:3: refuted" in done.stdout


@pytest.mark.parametrize("style", ["text", "json"])
def test_a_closed_pipe(style):
    reader, writer = os.pipe()
    os.close(reader)
    done = run(*PERCPROOF, "check", "notes", "--format", style, stdout=writer)
    os.close(writer)
    assert (done.returncode, "Error" in done.stderr) == (141, False)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk():
    with open("/dev/full", "w") as full:
        done = run(*PERCPROOF, "check", "notes", stdout=full)
    assert (done.returncode, done.stderr.splitlines()[-1]) == (2, "percproof: error: No space left on device")


def test_an_unknown_subject(capsys):
    assert main(["check", "notes", "--with", "alchemy"]) == 2
    [complaint] = capsys.readouterr().err.splitlines()
    assert "alchemy" in complaint


def test_the_hooks_flags_let_prose_and_empty_files_through():
    Path("prose.md").write_text("Only words.")
    Path("empty.md").write_text("\n")
    hook = ("check", "--allow-empty", "--force-exclude")
    assert main([*hook, "prose.md", "empty.md"]) == 0
    assert main([*hook, "missing.md"]) == main(["check", "empty.md"]) == 2


@pytest.mark.parametrize(("assumption", "status"), [("x > 0", 0), ("x < 0", 1)])
def test_verify(capsys, assumption, status):
    assert main(["verify", r"\sqrt{x^2} = x", "--assume", assumption, "--format", "json"]) == status
    [result] = json.loads(capsys.readouterr().out)["results"]
    assert result["verdict"] == ("refuted" if status else "proved")


def test_watch_checks_again_on_save_and_stops_on_ctrl_c():
    command = [*PERCPROOF, "check", "notes/é 1.md", "--watch", "--format", "concise"]
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would pass on that it ignores Ctrl-C
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, encoding="utf-8") as watching:
        signal.signal(signal.SIGALRM, lambda *_: watching.kill())  # so that a hang fails the test
        signal.alarm(200)
        try:
            counts = (line for line in watching.stdout if " in 1 file: " in line)
            assert "1 refuted" in next(counts)
            Path("saved").write_text(NOTES.replace("x-1", "x+1"), encoding="utf-8")
            Path("saved").replace("notes/é 1.md")
            assert "0 refuted" in next(counts)
            watching.send_signal(signal.SIGINT)
            assert watching.wait() == 130
        finally:
            signal.alarm(0)
            watching.kill()


def test_pytest_collects_nothing_and_imports_nothing_unless_asked():
    Path("test_it.py").write_text(
        "import sys\ndef test_it():\n"
        "    assert {name for name in sys.modules if 'percproof.' in name} == {'percproof.pytest_plugin'}"
    )
    assert run(*PYTEST).stdout.splitlines()[-1].startswith("1 passed in")


def test_pytest_makes_each_claim_a_test():
    done = run(*PYTEST, "--percproof", "notes", "-rs", "--junitxml=out.xml")
    cases = ElementTree.parse("out.xml").iter("testcase")
    outcomes = {case.get("name").split(":")[1]: [child.tag for child in case] for case in cases}
    assert outcomes == {"5": [], "7": ["failure"], "9": ["skipped"]}
    assert "    7 | $$(x-1)^2" in done.stdout
    assert "1.md: unread at 9:" in done.stdout
    assert ".py" not in done.stdout
    assert run(*PYTEST, "--percproof", "--lf").stdout.splitlines()[-1].startswith("1 failed in")
    assert "1 passed, 2 deselected" in run(*PYTEST, "--percproof", "-k", "md:5:").stdout


def test_pytest_with_its_setting_a_baseline_and_xdist():
    Path("tests").mkdir()
    Path("tests/test_it.py").write_text("def test_it(): pass")
    Path("pyproject.toml").write_text(
        '[tool.pytest.ini_options]\npercproof = true\ntestpaths = ["tests"]\n'
        '[tool.percproof]\npaths = ["notes"]\nbaseline = "known.json"'
    )
    assert main(["check", "--write-baseline", "known.json"]) == 0
    assert "2 passed, 1 skipped, 1 xfailed" in run(*PYTEST, "-p", "xdist", "-n", "2").stdout
    assert "1 failed, 2 passed, 1 xfailed" in run(*PYTEST, "--percproof-fail-on", "unread").stdout


def test_pytest_fails_a_file_that_cannot_be_read():
    Path("bad.md").write_bytes(bytes(range(256)))
    done = run(*PYTEST, "--percproof", "bad.md")
    assert (done.returncode, "bad.md: error: " in done.stdout) == (1, True)


def test_verify_shows_the_formula_without_the_directive_that_wraps_it(capsys):
    assert main(["verify", "1 + 1 = 2", "--jobs", "1"]) == 0
    shown = capsys.readouterr().out
    assert "1 + 1 = 2$$\n" in shown
    assert "percproof:" not in shown


@pytest.mark.parametrize(("style", "needed"), [("json", set()), ("text", {"rich.text"})])
def test_the_main_process_imports_no_engine_proof_or_page(style, needed):
    code = "import sys; from percproof.cli import main; main(sys.argv[1:]); print(*sys.modules, file=sys.stderr)"
    words = ["check", "notes", "--with", "perceptron,svm", "--format", style, "--jobs", "1"]
    loaded = subprocess.run([sys.executable, "-c", code, *words], capture_output=True, text=True).stderr.split()
    slow = {"numpy", "sympy", "z3", "flint", "jinja2", "rich.text", "rich.console", "percproof.output.pages"}
    assert "percproof.subjects.svm" in loaded
    assert {*slow, "percproof.subjects.steps"}.intersection(loaded) == needed


def test_pytest_checks_the_same_files_as_the_command(capsys):
    def collected(*words):
        lines = run(*PYTEST, "--percproof", "--collect-only", *words).stdout.splitlines()
        return {line.partition("::")[0] for line in lines if "::" in line}

    def checked(*words):
        main(["check", "--format", "json", *words])
        return {result["path"] for result in json.loads(capsys.readouterr().out)["results"]}

    for name in ("build/a.md", "dist/b.tex", "_site/c.md", "node_modules/d.md"):
        Path(name).parent.mkdir()
        Path(name).write_text("$1 + 1 = 3$\n")
    Path("main.tex").write_text("$2 + 2 = 4$ \\input{dist/b}\n")
    assert collected(".") == checked(".") >= {"build/a.md", "dist/b.tex"}
    assert collected("main.tex") == checked("main.tex") == {"main.tex", "dist/b.tex"}
    assert collected("--ignore", "build", "--ignore-glob", "*.tex") == checked(".") - {
        "build/a.md",
        "dist/b.tex",
        "main.tex",
    }
