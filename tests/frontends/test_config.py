from pathlib import Path

import pytest

from percproof.config import Config, find_config
from percproof.errors import UsageError
from percproof.goals import Budget
from percproof.settings import Annotation

FULL = """
version = 1
paths = ["notes"]
exclude = ["drafts/"]
subjects = ["svm", "tools/mine.py"]
macros = ["macros.tex"]
encoding = "gbk"
fail-on = "undecided"
baseline = "known.json"

[budget]
cases = 200
seconds = 5

[[assumptions]]
files = "notes/a.md"
section = "Roots"
assume = ['x > 0', '$A$ is symmetric']
define = ['f(x) = x^2']
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    (tmp_path / "below").mkdir()
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("stored", [FULL.encode(), FULL.replace("\n", "\r\n").encode("utf-8-sig")], ids=["LF", "BOM"])
def test_every_key_and_paths_from_the_files_own_folder(tmp_path, monkeypatch, stored):
    Path("percproof.toml").write_bytes(stored)
    monkeypatch.chdir("below")
    config, root = find_config()
    settings = config.settings(root)
    assert (config.paths, config.baseline, config.fail_on) == (("../notes",), "../known.json", "undecided")
    assert (settings.subjects, settings.macros) == (("svm", "../tools/mine.py"), (Path("../macros.tex"),))
    assert settings.root == tmp_path
    assert (settings.exclude, settings.encoding) == (("drafts/",), "gbk")
    assert settings.budget == Budget(cases=200, seconds=5)
    directives = ("define $f(x) = x^2$", "assume $x > 0$", "assume $A$ is symmetric")
    assert settings.annotations == (Annotation(directives, "notes/a.md", "Roots"),)


def test_the_nearest_wins_and_nothing_is_merged(tmp_path):
    Path("pyproject.toml").write_text('[tool.percproof]\nsubjects = ["svm"]')
    Path("below/pyproject.toml").write_text("[tool.other]")
    assert find_config(["below/a.md"]) == (Config(subjects=("svm",)), tmp_path)
    Path("below/percproof.toml").write_text("")
    assert find_config(["below/a.md"]) == (Config(), tmp_path / "below")
    assert find_config(["below/a.md", "b.md"])[1] == tmp_path


def test_notes_elsewhere_get_the_current_folders(tmp_path, monkeypatch):
    Path("below/percproof.toml").write_text("")
    monkeypatch.chdir("below")
    assert find_config(["../a.md"])[1] == tmp_path / "below"


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("subject = []", "unknown key 'subject'; did you mean 'subjects'?"),
        ("fail_on = 'unread'", "did you mean 'fail-on'?"),
        ("[budget]\nsecnds = 1", "'secnds' in [budget]; did you mean 'seconds'?"),
        ("[[assumptions]]\nfile = 'a'", "did you mean 'files'?"),
        ("paths = 'notes'", "Expected `array`, got `str` - at `paths`"),
        ("budget = 3", "`budget`"),
        ("[budget]\ncases = 5", ">= 100"),
        ("[budget]\nseconds = nan", "budget.seconds"),
        ("fail-on = 'proved'", "one of refuted, suspect, qualified, undecided, unread"),
        ("version = 2\nnew = 1", "version 2 is not supported"),
        ("[[assumptions]]\nfiles = '!'", "Invalid git pattern"),
        ("paths = [", "Invalid value"),
    ],
)
def test_a_mistake_is_named(content, complaint):
    Path("percproof.toml").write_text(content)
    with pytest.raises(UsageError, match=r"^percproof\.toml: ") as raised:
        find_config()
    assert complaint in str(raised.value)


def test_a_configuration_on_another_drive(tmp_path, monkeypatch):
    def no_way(*_):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    Path("percproof.toml").write_text('paths = ["notes"]')
    with monkeypatch.context() as patch:
        patch.setattr("os.path.relpath", no_way)
        patch.setattr("os.path.commonpath", no_way)
        config, _ = find_config(["a.md", "b.md"])
    assert config.paths == (str(tmp_path / "notes"),)
