"""A book's chapters share what is found out about their main file."""

from collections import Counter

import pytest

from percproof.documents import files
from percproof.documents.files import Shelf
from percproof.documents.reading import read_document
from percproof.settings import Settings

PREAMBLE = r"\documentclass{book}\newcommand{\two}{2}\begin{document}"


@pytest.mark.parametrize("layout", ["c{}", "chapters/c{}", "c{}/text"])
def test_no_chapter_reads_the_others_again(tmp_path, monkeypatch, layout):
    monkeypatch.chdir(tmp_path)
    names = [layout.format(number) for number in range(20)]
    (tmp_path / "main.tex").write_text(PREAMBLE + "".join(rf"\input{{{name}}}" for name in names))
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / f"{name}.tex").write_text(r"$\two$")
    loads, searches, load, find = Counter(), Counter(), files.load, files.Project.find
    monkeypatch.setattr(files, "load", lambda path, *rest: loads.update([path]) or load(path, *rest))
    monkeypatch.setattr(files.Project, "find", lambda *given: searches.update([given[1]]) or find(*given))
    shelf = Shelf()
    assert {read_document(f"{name}.tex", Settings(), shelf).pieces[-1].tex for name in names} == {"2"}
    assert set(loads.values()) == {searches[name] for name in names} == {1}


@pytest.mark.parametrize(("name", "tex"), [("intro", "2"), ("other", r"\two")])
def test_a_chapter_on_the_search_path_finds_its_main_file(tmp_path, monkeypatch, name, tex):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "main.tex").write_text(PREAMBLE + r"\input{intro}")
    (tmp_path / "parts").mkdir()
    (tmp_path / f"parts/{name}.tex").write_text(r"$\two$")
    assert read_document(f"parts/{name}.tex", Settings()).pieces[-1].tex == tex
