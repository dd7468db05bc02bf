"""Each notebook runs, and still finds the errors that its text speaks of."""

import re
import runpy

import nbformat
import pytest
from library.manual import ROOT

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))


def outputs(notebook):
    found = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    return "\n".join(output.get("text") or output.data["text/plain"] for output in found)


def findings(notebook):
    return re.findall(r": (refuted|qualified):", outputs(notebook))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_gives_its_stored_findings(path):
    stored, fresh = nbformat.read(path, as_version=4), runpy.run_path(ROOT / "notebooks/refresh.py")["executed"](path)
    assert findings(fresh) == findings(stored), "if that is meant, run notebooks/refresh.py and read the text again"
    assert ": refuted:" in outputs(fresh)
    assert ": proved:" in outputs(fresh)


def test_the_stored_notebooks_are_small_and_say_nothing_of_a_machine():
    assert len(NOTEBOOKS) == 4
    for path in NOTEBOOKS:
        text = path.read_text(encoding="utf-8")
        assert len(text) < 100_000
        assert "image/png" in text
        assert not re.search(r"[\s\"]/\w+/\w+/\w*\.|\d{4}-\d\d-\d\dT|stderr", text)
