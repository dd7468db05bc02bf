import io
import json
import os
import sys
from pathlib import Path

import pytest
from documents.streams import formulas, problems

from percproof.documents import files
from percproof.documents.model import Position
from percproof.documents.reading import UnreadableError, read_document
from percproof.documents.walking import find_files
from percproof.output.pages.markdown_format import markdown_index
from percproof.settings import Settings


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")


def write(contents):
    for name, content in contents.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def read(path, **settings):
    document = read_document(path, Settings(**settings))
    return [formula.tex for formula in formulas(document)], [message for _, _, message in problems(document)]


def found(*paths, **settings):
    return [Path(path).as_posix() for path in find_files(paths, Settings(**settings))]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.md", None, "no such file"),
        ("a.md", "\ufeff \n", "empty"),
        ("a.md", b"\x89PNG\r\n\x1a\n\0\0", "binary"),
        ("a.md", b"a\0b", "binary"),
        ("a.md", b"Notes with a null\0 $1 = 2$", "binary"),
        ("a.md", "x" * 101, "larger than the limit"),
        ("a.ipynb", '{"cells": [', "not a Jupyter notebook"),
        ("a.ipynb", '{"cells": [{"cell_type": "markdown", "source": 3}]}', r"cells\[0\].source"),
    ],
)
def test_an_unreadable_file_gets_one_line(name, content, message, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 100)
    write({name: content} if content else {})
    with pytest.raises(UnreadableError, match=rf"^{name}: .*{message}.*\Z"):
        read(name)


@pytest.mark.parametrize(
    ("text", "encodings"),
    [
        ("Voilà l'égalité: $2×3 = 6$", "utf-8 utf-8-sig latin-1 utf-16 utf-16-le utf-16-be utf-32"),
        ("Größe: $90° ± ½$", "utf-8 latin-1"),
        ("设 $α$ 为实数，则 $α×2 ≤ 3$。", "utf-8 gbk utf-16"),
        ("$½ + ½ = 1$", "utf-8"),
        ("charset=latin-1 $x²≤α$", "utf-8"),
    ],
)
def test_each_file_is_read_in_its_own_encoding(text, encodings):
    for encoding in encodings.split():
        write({"a.md": text.encode(encoding)})
        document = read_document("a.md", Settings())
        assert document.text == text
        assert [problem.severity for problem in document.problems] == ["note"] * (not encoding.startswith("utf"))


@pytest.mark.parametrize("content", [b"", b" \n", b"\x89PNG\r\n\x1a\n\0\0\0", "numpy==2\n".encode("utf-16")])
@pytest.mark.parametrize("encoding", [None, "utf-8"])
def test_a_file_without_notes_is_no_fault_if_the_walk_came_upon_it(content, encoding):
    write({"a.txt": content})
    (path,) = find_files(["."], Settings())
    assert read(path, encoding=encoding) == ([], [])


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.md", b"\xe9 $1=2$"), ("a.md", b"$1=2$\0\0"), ("a.ipynb", b'{"cells": ['), ("named.md", b"")],
)
def test_a_file_that_may_hold_notes_or_is_named_is_a_fault(name, content):
    write({name: content})
    with pytest.raises(UnreadableError):
        read(find_files([".", "named.md"], Settings())[0], encoding="utf-8")


def test_a_notebook_may_hold_what_python_writes_as_json():
    cells = [{"cell_type": "code", "outputs": [float("nan"), float("-inf"), "\ud83d"]}]
    cells += [{"cell_type": "markdown", "source": "\ud83d $a$"}, {"cell_type": "code", "source": "%%latex\n$b$"}]
    write({"a.ipynb": json.dumps({"cells": cells})})
    assert read("a.ipynb") == (["a", "b"], [])
    assert "\ud83d" not in read_document("a.ipynb", Settings()).text


def test_generated_files_are_known_by_their_content():
    pandoc = "% Options for packages loaded elsewhere\n"
    kept = {"a.qmd": "", "alone.tex": pandoc, "b.md": "", "b.tex": "$x$", "lab.report.md": "$x$", "book/index.qmd": ""}
    made = {"a.tex": pandoc, "renamed.md": markdown_index({}, []), "book/Title.tex": pandoc, "book/_quarto.yml": ""}
    write(kept | made | {"_build/a.md": ""})
    assert found(".") == list(kept)
    assert found("a.tex", "renamed.md", "_build") == ["a.tex", "renamed.md", "_build/a.md"]
    assert "a.tex" in found(".", exclude=("a.qmd",))


def test_another_encoding_can_be_named():
    write({"été 1.md": "设 $α$".encode("gbk")})
    assert read("été 1.md", encoding="gbk") == (["α"], [])
    assert read("été 1.md", encoding="latin-1") == (["¦Á"], [])
    with pytest.raises(UnreadableError, match="not valid UTF-8"):
        read("été 1.md", encoding="utf-8")
    with pytest.raises(UnreadableError, match="not a known text encoding"):
        read("été 1.md", encoding="nonsense")


@pytest.mark.parametrize(
    "text",
    ["$a$ `$b$`", "\\begin{document}\n$a$ % $b$", '{"cells": [{"cell_type": "markdown", "source": "$a$"}]}'],
)
def test_standard_input_may_be_in_any_format(text, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert read("-") == (["a"], [])


def test_a_notebook_is_read_cell_by_cell():
    cells = [
        ("markdown", ["$\\def\\a{x}$\r\n", "$$ open"]),
        ("code", "print('$b$')"),
        ("markdown", []),
        ("markdown", ["Text\n", "so $$\\a$$"]),
    ]
    write({"a.ipynb": json.dumps({"cells": [{"cell_type": kind, "source": source} for kind, source in cells]})})
    document = read_document("a.ipynb", Settings())
    unclosed, last = formulas(document)
    assert unclosed.problem and document.problems[0].position == Position(2, 1, cell=1)
    assert last.tex == "x" and document.locate(last.start) == Position(2, 4, cell=4)


@pytest.mark.parametrize(
    "contents",
    [
        {"_config.yml": 'sphinx: {config: {mathjax3_config: {tex: {macros: {v: ["[#1]", 1]}}}}}'},
        {"_config.yml": "macros: {v: ['[#1]', 1]}\npreamble: '\\def\\v#1{(#1)}'"},
        {"part/myst.yml": "project:\n  math:\n    '\\v': '[#1]'"},
        {"_quarto.yml": "format: {html: {include-in-header: [m.tex]}}", "m.tex": r"\def\v#1{[#1]}"},
        {"part/a.md": "---\nheader-includes:\n  - \\newcommand{\\v}[1]{[#1]}\n---\n$\\v x$"},
        {"part/a.md": "{{< include _m.qmd >}} $\\v x$", "part/_m.qmd": r"$$\def\v#1{[#1]}$$ $y$"},
    ],
)
def test_macros_of_a_book(contents):
    write({"part/a.md": r"$\v x$"} | contents)
    assert read("part/a.md") == (["[x]"], [])


def test_a_broken_configuration_is_a_warning_and_one_outside_the_project_is_not_read():
    write({"a.md": r"$\v$", "../_config.yml": "macros: {v: x}"})
    assert read("a.md") == ([r"\v"], [])
    write({"_config.yml": "macros: [x"})
    assert read("a.md") == ([r"\v"], ["cannot take macros from _config.yml: not valid YAML"])


def test_a_macro_file_may_lie_anywhere_and_yields_to_the_document():
    write({"../m.sty": r"\def\a{1} \def\b{2}", "a.md": r"$\def\b{3} \a\b$"})
    assert read("a.md", macros=(Path("../m.sty"),)) == (["13"], [])
    with pytest.raises(UnreadableError, match=r"missing\.tex: no such file"):
        read("a.md", macros=(Path("missing.tex"),))


def test_latex_takes_macros_from_its_inputs_packages_and_main_file():
    write(
        {
            "main.tex": r"\documentclass{book}\usepackage{amsmath,own}\input{lib/m}\begin{document}\include{ch/one}",
            "own.sty": r"\def\a{1}",
            "lib/m.tex": r"\input lib/n",
            "lib/n.tex": r"\def\b{2}",
            "ch/one.tex": r"$\a\b$",
            "ch/stray.tex": r"$\a\b$",
        }
    )
    assert read("ch/one.tex") == (["12"], [])
    assert read("ch/stray.tex") == ([r"\a\b"], [])
    assert found("main.tex") == ["main.tex", "ch/one.tex"]


def test_import_names_a_folder_and_a_file():
    write({"main.tex": r"\documentclass{book}\import{lib/}{m}\begin{document}\subimport*{ch}{one}"})
    write({"lib/m.tex": r"\input{n}", "lib/n.tex": r"\def\a{1}", "ch/one.tex": r"$\a$"})
    assert found("main.tex") == ["main.tex", "ch/one.tex"]
    assert read("ch/one.tex") == (["1"], [])


def test_a_file_that_is_included_again_defines_again():
    write({"a.tex": r"{\input{m} $\a$} $\a$ \input{m} $\a$", "m.tex": r"\def\a{1}"})
    assert read("a.tex") == (["1", r"\a", "1"], [])


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("missing", "no such file"),
        ("../beyond", "outside the project"),
        ("link", "outside the project"),
        ("loop", "include each other"),
        ("x" * 300, "not a usable file name"),
    ],
    ids=lambda value: value[:10],
)
def test_an_input_that_cannot_be_followed_is_a_warning(name, reason):
    write({"a.tex": rf"\input{{{name}}} $\a$", "../beyond.tex": r"\def\a{1}", "loop.tex": r"\input{a}"})
    os.symlink("../beyond.tex", "link.tex")
    texs, (warning,) = read("a.tex")
    assert texs == [r"\a"] and reason in warning


def test_the_project_is_the_repository_or_else_the_folder_given():
    write({"../book/m.tex": r"\def\a{1}", "../book/ch/a.tex": r"\input{../m} $\a$"})
    assert read("../book/ch/a.tex")[0] == [r"\a"]
    assert read(find_files(["../book"], Settings())[1]) == (["1"], [])
    Path("../book/.git").mkdir()
    assert read("../book/ch/a.tex") == (["1"], [])


def test_a_walk_is_sorted_and_skips_what_is_not_notes():
    notes = ["a.Rmd", "b.md", "x/a.ipynb", "x/b.tex"]
    others = [
        "_build/a.md",
        "x/_site/a.md",
        "_book/a.tex",
        "_freeze/a.md",
        "c.py",
        ".hidden/a.md",
        "env/pyvenv.cfg",
        "env/a.md",
        "node_modules/a.md",
    ]
    write(dict.fromkeys([*reversed(notes), *others], ""))
    os.symlink("..", "x/up")
    assert found(".") == notes
    assert found("x/b.tex", "x", "./x/../x", "c.py", "gone.md", "-") == ["x/b.tex", "x/a.ipynb", "c.py", "gone.md", "-"]


def test_a_walk_honours_gitignore_and_excludes_but_a_named_file_is_kept():
    write({".git/HEAD": "", ".gitignore": "\ufeffbuild/\r\n!\r\n*.txt\r\n", "x/.gitignore": "!keep.txt\n/top.md"})
    write(dict.fromkeys(["x/build/a.md", "x/a.txt", "x/keep.txt", "x/top.md", "x/y/top.md", "x/old/a.md"], ""))
    assert found("x", exclude=("x/old",)) == ["x/keep.txt", "x/y/top.md"]
    assert found("x/a.txt", "x/old/a.md", exclude=("x/old",)) == ["x/a.txt", "x/old/a.md"]
