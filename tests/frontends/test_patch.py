import json
import subprocess
from pathlib import Path

import pytest
from frontends.handmade import report, step

from percproof.documents.reading import read_document
from percproof.output.patch import patch
from percproof.settings import Settings

NOTES = "# 标题 😀\n\nFirst $1 + 1 = 3$ and $\\alpha = \\beta$,\x0c\nthen\n$$2 +\n2 = 5$$"
MENDS = {"1 + 1 = 3": ("3", "2"), r"\alpha = \beta": (r"\beta", r"\alpha"), "2 +\n2 = 5": ("+\n2", "+\n3")}
MENDED = NOTES.replace("= 3", "= 2").replace("beta", "alpha").replace("\n2 =", "\n3 =")


@pytest.fixture(autouse=True)
def in_a_repository(tmp_path, monkeypatch):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    monkeypatch.chdir(tmp_path)


def checked(path, mends=MENDS, encoding="utf-8"):
    document = read_document(str(path), Settings(encoding=encoding))
    return report(document, *(step(document, text, mend=mend) for text, mend in mends.items()))


def applied(name, content, encoding="utf-8", mends=MENDS):
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content)
    diff, problems = patch(checked(path, mends, encoding), encoding)
    assert (path.read_bytes(), problems) == (content, [])
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=diff, check=True)
    return path.read_bytes()


@pytest.mark.parametrize("name", ["a.md", "my notes/é 1.md", 'a"b\\c\td.md'])
def test_any_name(name):
    assert applied(name, NOTES.encode()) == MENDED.encode()


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
@pytest.mark.parametrize(("mark", "newline", "ending"), [("", "\n", "\n"), ("\ufeff", "\r\n", ""), ("", "\r\n", "\n")])
def test_the_file_keeps_its_mark_line_ends_and_encoding(encoding, mark, newline, ending):
    def stored(text):
        return (mark + (text + ending).replace("\n", newline)).encode(encoding)

    assert applied("a.md", stored(NOTES), encoding) == stored(MENDED)


@pytest.mark.parametrize(
    ("stored_in", "mark", "named"),
    [
        *((encoding, "", None) for encoding in ("latin-1", "gbk", "utf-16-le")),
        *((encoding, "\ufeff", None) for encoding in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le")),
        ("utf-16-be", "\ufeff", "utf-16"),
        ("utf-8", "", "utf-8-sig"),
    ],
)
def test_an_encoding_that_was_found_is_kept(stored_in, mark, named):
    text = mark + ("Voilà l'égalité" if stored_in == "latin-1" else "我们有下面的等式") + "\n\n$1 + 1 = 3$\nend\n"
    mended = applied("a.md", text.encode(stored_in), named, {"1 + 1 = 3": ("3", "2")})
    assert mended == text.replace("3", "2").encode(stored_in)


@pytest.mark.parametrize("options", [{"indent": 1, "ensure_ascii": False}, {}])
@pytest.mark.parametrize("as_lines", [True, False])
def test_a_notebook_changes_only_in_its_sources(options, as_lines):
    def stored(text):
        decoy = {"cell_type": "code", "metadata": {"source": ["{"]}, "outputs": [{"text": [NOTES]}], "source": []}
        cell = {"source": text.splitlines(keepends=True) if as_lines else text, "cell_type": "markdown"}
        return json.dumps({"metadata": {"cells": [{}]}, "cells": [decoy, cell]}, **options).encode()

    within_lines = dict(list(MENDS.items())[:2])
    assert applied("a.ipynb", stored(NOTES), mends=within_lines) == stored(MENDED.replace("\n3 =", "\n2 ="))
    assert "".join(json.loads(applied("b.ipynb", stored(NOTES)))["cells"][1]["source"]) == MENDED


def test_an_insertion_and_an_edit_that_is_offered_twice():
    mends = {"x = -x": ("", "-"), "x =": ("", "-")}
    assert applied("a.md", b"$x = -x$\n", mends=mends) == b"$-x = -x$\n"


def test_a_file_that_changed_meanwhile_is_left_out():
    Path("a.md").write_text(NOTES, encoding="utf-8")
    results = checked("a.md")
    Path("a.md").write_text("New line\n" + NOTES, encoding="utf-8")
    diff, [problem] = patch(results, "utf-8")
    assert (diff, problem.severity) == (b"", "warning")


def test_a_file_outside_the_current_folder(tmp_path, monkeypatch):
    Path("a.md").write_text(NOTES, encoding="utf-8")
    Path("below").mkdir()
    monkeypatch.chdir("below")
    diff, [problem] = patch(checked("../a.md"), "utf-8")
    subprocess.run(["git", "apply"], input=diff, cwd=problem.message.removeprefix("apply the patch in "), check=True)
    assert (tmp_path / "a.md").read_text(encoding="utf-8") == MENDED
