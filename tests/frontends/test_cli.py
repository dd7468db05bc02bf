"""The commands over a stand-in for the pipeline. test_end_to_end.py runs the real one."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from frontends.handmade import every_verdict, report
from rich.text import Text

from percproof import outcome
from percproof.checking import certificates, pipeline
from percproof.cli import arguments, main, terminal
from percproof.documents.model import Problem
from percproof.documents.reading import read_text


@pytest.fixture(autouse=True)
def checker(tmp_path, monkeypatch):
    stand_in = SimpleNamespace(report=every_verdict())

    def check_paths(paths, settings, progress=None, on_finding=None):
        stand_in.paths, stand_in.settings = list(paths), settings
        if isinstance(stand_in.report, BaseException):
            raise stand_in.report
        return stand_in.report

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(pipeline, "check_paths", check_paths)
    return stand_in


@pytest.fixture
def run(capsys):
    def run(*words):
        try:
            status = main(words)
        except SystemExit as stopped:
            status = stopped.code
        return SimpleNamespace(status=status, **capsys.readouterr()._asdict())

    return run


@pytest.mark.parametrize("style", arguments.FORMATS)
def test_every_format_has_the_same_exit_status(run, checker, style):
    assert run("check", "notes.md", "--format", style).status == 1
    checker.report = every_verdict(problems=[Problem("gone.md", "no such file")])
    done = run("check", "notes.md", "gone.md", "--format", style)
    assert (done.status, done.err) == (2, "gone.md: error: no such file\n")
    assert "the two sides differ" in done.out


def test_a_baseline_lets_known_errors_pass_until_the_bar_is_raised(run):
    assert run("check", "notes.md", "--write-baseline", "known.json").status == 0
    done = run("check", "notes.md", "--baseline", "known.json")
    assert (done.status, "the two sides differ" in done.out) == (0, False)
    assert run("check", "notes.md", "--baseline", "known.json", "--fail-on", "qualified").status == 1


def test_checking_nothing_is_not_success(run, checker):
    checker.report = report(read_text("Only words.", "a.md"))
    assert run("check", "a.md").status == 2
    assert run("check", "a.md", "--allow-empty").status == 0
    checker.report = report(read_text("A lone $x$ is a formula.", "a.md"))
    assert run("check", "a.md").status == 0


def test_flags_win_over_the_configuration(run, checker, tmp_path):
    Path("percproof.toml").write_text('paths = ["book"]\nsubjects = ["svm"]\n[budget]\nseed = 3\ncases = 150')
    run("check")
    settings = checker.settings
    assert (checker.paths, settings.subjects, settings.budget.seed) == (["book"], ("svm",), 3)
    assert settings.cache == Path(os.environ["PERCPROOF_CACHE_DIR"])
    run("check", "a.md", "--with", "one, two", "--with", "./three.py", "b.md", "--seed", "0", "--no-cache", "--jobs=1")
    settings = checker.settings
    assert (checker.paths, settings.subjects) == (["a.md", "b.md"], ("one", "two", "./three.py"))
    assert (settings.budget.seed, settings.budget.cases, settings.cache, settings.jobs) == (0, 150, None, 1)


def test_force_exclude_skips_what_a_walk_would(run, checker):
    Path("percproof.toml").write_text('exclude = ["draft*"]')
    names = ["a.md", "draft.md", "a.md.report.md"]
    for name in names:
        Path(name).write_text("<!-- Written by percproof. -->\n" * ("report" in name) + "$x$")
    run("check", *names)
    assert checker.paths == names
    run("check", *names, "--force-exclude")
    assert checker.paths == ["a.md"]


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("", "required: COMMAND"),
        ("check", "nothing to check"),
        ("check a.md --colour", "unrecognized arguments: --colour"),
        ("check a.md --jobs 0", "at least 1"),
        ("check a.md --encoding rot13", "unknown encoding"),
        ("check a.md --baseline missing.json", "--write-baseline"),
        ("check a.md --baseline .", "directory"),
        ("check a.md --diff --format json", "cannot go with"),
        ("check - --watch", "cannot go with"),
        ("check missing.md --watch", "no such file"),
        ("explain notes.md", "FILE:LINE"),
        ("explain notes.md:99", "the nearest is at notes.md:7:2"),
    ],
)
def test_a_usage_error_is_explained(run, words, complaint):
    done = run(*words.split())
    assert (done.status, done.out) == (2, "")
    assert complaint in done.err.splitlines()[-1]
    assert "Traceback" not in done.err


@pytest.mark.parametrize(("error", "status"), [(KeyboardInterrupt(), 130), (OSError(28, "No space left"), 2)])
def test_an_interruption_has_no_traceback(run, checker, error, status):
    checker.report = error
    done = run("check", "notes.md")
    assert (done.status, "Traceback" in done.err) == (status, False)


def test_a_crash_is_not_mistaken_for_a_refutation(run, checker):
    checker.report = ZeroDivisionError()
    assert run("check", "notes.md").status == 2


def test_explain_takes_a_place_as_check_prints_it(run, checker):
    done = run("explain", "my:notes.md:3:5:")
    assert (checker.paths, done.status) == (["my:notes.md"], 0)
    assert done.out.startswith("notes.md:3:5: refuted")
    assert "qualified" not in done.out


def test_recheck_names_what_it_could_not_verify(run, monkeypatch):
    found = [("a:1", "verified", ""), ("a:2", "cross-checked", "by sampling"), ("a:3", "invalid", "altered")]
    for count, status in ((0, 2), (2, 0), (3, 1)):
        monkeypatch.setattr(certificates, "recheck", lambda _, count=count: found[:count])
        done = run("recheck", "out")
        assert done.status == status
    assert done.out.splitlines() == [
        "a:2: cross-checked: by sampling",
        "a:3: invalid: altered",
        "3 certificates: 1 verified, 1 cross-checked, 1 invalid",
    ]


def test_the_demo_has_stable_paths_ignores_the_configuration_and_exits_0(run, monkeypatch):
    asked = []
    monkeypatch.setattr(pipeline, "check_documents", lambda *given: asked.extend(given) or every_verdict())
    Path("percproof.toml").write_text("subjects = ['other']")
    done = run("demo")
    assert (done.status, "1 refuted" in done.out, asked[1].subjects) == (0, True, ("perceptron", "svm"))
    assert [document.path for document in asked[0]] == ["percproof/demo/perceptron.md", "percproof/demo/svm.md"]


def test_a_terminal_gets_hanging_lines_and_a_pipe_whole_ones(run, checker, monkeypatch):
    checker.report = every_verdict(message="word " * 50)
    monkeypatch.setenv("COLUMNS", "80")
    assert run("check", "notes.md").out.splitlines()[0].count("word") == 50
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    printed = Text.from_ansi(run("check", "notes.md").out).plain
    assert max(map(len, printed.splitlines()[:-1])) <= 80  # the counts stay on one line
    assert (printed.count("word"), f"\n{terminal.HANGING}word" in printed) == (50, True)


def test_progress_appears_only_on_a_long_run(monkeypatch, capsys):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(terminal, "time", clock)
    with terminal.progress() as update:
        for clock.now in (1, 6, 7):
            update(clock.now, 9)
    assert tuple(capsys.readouterr()) == ("", "checking: 6 of 9\n")


def test_help_has_examples_and_imports_only_the_arguments():
    script = "import sys, atexit, json; from percproof.cli import main\n"
    script += "atexit.register(lambda: json.dump(list(sys.modules), sys.stderr)); main(['--help'])"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    ours = {name for name in json.loads(done.stderr) if name.startswith("percproof")}
    assert ours == {"percproof", "percproof.cli", "percproof.cli.arguments"}
    assert "percproof check notes.md" in done.stdout
    assert arguments.BARS == outcome.BARS


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--report", ""], "the path is empty"),
        (["--write-baseline", ""], "the path is empty"),
        (["--report", "notes.md"], "--report takes a folder"),
        (["--baseline", "a.json", "--write-baseline", "b.json"], "not allowed with"),
    ],
)
def test_a_flag_that_could_not_take_effect_stops_the_run_before_the_check(run, checker, flags, complaint):
    Path("notes.md").touch()
    done = run("check", "notes.md", *flags)
    assert (done.status, complaint in done.err, hasattr(checker, "paths")) == (2, True, False)


@pytest.mark.parametrize(
    ("flags", "subjects"),
    [([], ("svm",)), (["--with", ""], ()), (["--with", "a, b,", "--with", "c"], ("a", "b", "c"))],
)
def test_subjects_are_listed_with_commas(run, checker, flags, subjects):
    Path("percproof.toml").write_text('subjects = ["svm"]')
    run("check", "notes.md", *flags)
    assert checker.settings.subjects == subjects


def test_a_pipe_has_colour_only_when_it_is_forced(run, monkeypatch):
    for name in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", "xterm")
    plain = run("check", "notes.md").out
    monkeypatch.setenv("FORCE_COLOR", "1")
    coloured = run("check", "notes.md").out
    assert coloured != plain == re.sub(r"\x1b\[[\d;]*m", "", coloured)


@pytest.mark.parametrize("style", ["text", "concise"])
@pytest.mark.parametrize("name", ["::error::b.md", " ::stop-commands::b.md", "a ##[error]b.md", "##vso[task.x]b.md"])
def test_no_file_name_becomes_a_command_of_a_ci_runner(run, checker, style, name):
    checker.report = every_verdict(name, problems=[Problem(name, "odd", "warning")])
    done = run("check", ".", "--all", "--format", style)
    assert "b.md:3:5" in done.out and "b.md: warning" in done.err
    assert not re.search(r"^\s*::|##(vso)?\[", done.out + done.err, re.MULTILINE)
