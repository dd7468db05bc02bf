"""The benchmarks of errata and of the score's weights, on a book of our own."""

import json
import subprocess

import pytest

from benchmarks import errata, weights

WRONG, RIGHT = "We have $$(u + 3)^2 = u^2 + 3u + 9.$$", "We have $$(u + 3)^2 = u^2 + 6u + 9.$$"


def notebook(text):
    cells = [{"cell_type": "markdown", "metadata": {}, "source": [source]} for source in ("# Squares", text)]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1)


@pytest.mark.parametrize(("name", "written"), [("a.md", str), ("a.ipynb", notebook)])
def test_an_erratum_is_caught_only_if_its_commit_removes_a_finding(tmp_path, name, written):
    book = tmp_path / "someone+book"
    book.mkdir()
    git = ["git", "-C", book, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    subprocess.run([*git, "init", "-q"], check=True)
    for text in (WRONG, WRONG + " Done.", RIGHT):
        (book / name).write_text(written(text))
        subprocess.run([*git, "add", name], check=True)
        subprocess.run([*git, "commit", "-qm", "Edit"], check=True)
    line = str(next(at for at, text in enumerate(written(RIGHT).split("\n"), 1) if "We have" in text))
    row = {"repository": "someone/book", "path": name, "wrong_line": line, "right_line": line}
    assert [errata.is_caught(row | {"commit": commit}, tmp_path) for commit in ("HEAD", "HEAD~1")] == [True, False]


@pytest.mark.parametrize(("is_wrong", "rises"), [(True, True), (False, False)])
def test_examples_move_the_weights_of_their_own_terms(is_wrong, rises):
    fitted = weights.fit([weights.Example("book", is_wrong, [{"step": 1, "balanced": 1}])] * 30)
    assert (fitted["balanced"] > weights.PRIOR["balanced"]) == rises
    assert fitted["balanced"] != weights.PRIOR["balanced"]
    assert fitted["slip"] == weights.PRIOR["slip"]


def test_every_term_has_a_prior():
    assert weights.PRIOR.keys() == weights.weights().terms.keys()


def test_the_fit_reads_its_examples_from_a_table(tmp_path, capsys):
    (tmp_path / "a.md").write_text(f"{WRONG}\n\n# Next\n\nSolve $$x + 1 = 2x.$$\n")
    rows = ["book\tpath\tfirst\tlast\tlabel", f"a\t{tmp_path}/a.md\t1\t1\twrong", f"b\t{tmp_path}/a.md\t5\t5\tsound"]
    (tmp_path / "labels.tsv").write_text("\n".join(rows))
    weights.main([str(tmp_path / "labels.tsv")])
    total = capsys.readouterr().out.splitlines()[-1]
    assert "refuted 1 wrong and 0 sound" in total
    assert "quiet 0 wrong and 1 sound" in total
