"""The guide's subject, run as a reader would run it."""

import tomllib
from pathlib import Path

import pytest
from library.manual import blocks

import percproof

(CODE,), (NOTES,), (PACKAGING,) = (blocks("subjects.md", language) for language in ("python", "markdown", "toml"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("percproof.toml").touch()
    Path("backprop.py").write_text(CODE)
    Path("notes.md").write_text(NOTES)


def verdicts(report, path="notes.md"):
    return [(result.line, result.source, result.verdict) for result in report.results if result.path == path]


def install(monkeypatch, code):
    ((group, entries),) = tomllib.loads(PACKAGING)["project"]["entry-points"].items()
    ((name, module),) = entries.items()
    info = Path("site/backprop-1.0.dist-info")
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: backprop\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[{group}]\n{name} = {module}\n")
    Path(f"site/{module}.py").write_text(code)
    Path("backprop.py").unlink()
    monkeypatch.syspath_prepend(Path("site").resolve())


def test_it_is_under_sixty_lines():
    assert len(CODE.splitlines()) < 60


def test_true_notes_are_confirmed_and_their_false_twin_is_refuted():
    Path("false.md").write_text(NOTES.replace("(y - t) v_j", "(y - t)").replace("1 - |h_j|", "1 + |h_j|"))
    report = percproof.check(["notes.md", "false.md"], subjects="./backprop.py")
    assert verdicts(report) == [(5, "text", "proved"), (9, "text", "tested"), (11, "subject", "tested")]
    assert verdicts(report, "false.md") == [(5, "text", "refuted"), (9, "text", "refuted"), (11, "subject", "tested")]


def test_the_theorem_notices_a_broken_algorithm():
    subject = {}
    exec(CODE.replace("[step * unit for unit in h]", "[step * unit + j for j, unit in enumerate(h)]"), subject)
    assert subject["SYMMETRY"].check().outcome == "fails"


def test_it_is_found_through_an_entry_point(monkeypatch):
    with pytest.raises(percproof.UsageError, match="unknown subject 'backprop'"):
        percproof.check("notes.md", subjects="backprop")
    install(monkeypatch, CODE)
    report = percproof.check("notes.md", subjects=["backprop"])
    assert [verdict for *_, verdict in verdicts(report)] == ["proved", "tested", "tested"]


@pytest.mark.parametrize("name", ["./backprop.py", "backprop"])
def test_a_document_cannot_load_code(monkeypatch, name):
    code = "open('loaded', 'w').close()\n" + CODE
    install(monkeypatch, code)
    Path("backprop.py").write_text(code)
    Path("notes.md").write_text(f"<!-- percproof: with {name} -->\n\nIn backpropagation, let $y = 2x$.\n")
    (problem,) = percproof.check("notes.md").problems
    assert problem.severity == "error"
    assert "only --with or the configuration" in problem.message
    assert not Path("loaded").exists()
    percproof.check("notes.md", subjects="./backprop.py")
    assert Path("loaded").exists()
