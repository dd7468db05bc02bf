"""An unchanged document is not interpreted again, and nothing else about a check changes."""

import os
import pickle
from importlib.resources import files

import pytest
from msgspec.structs import replace

from percproof.documents.reading import read_document, read_text
from percproof.expr.tree import sym
from percproof.goals import Reading
from percproof.meaning import interpretation
from percproof.meaning.steps import Step
from percproof.pipeline import check_documents, read_meaning
from percproof.run import cache
from percproof.run.cache import Cache, digest
from percproof.run.recalling import Meaning, recall
from percproof.settings import Annotation, Settings

EMPTY = Meaning([], [], {})


@pytest.fixture
def settings(tmp_path):
    return Settings(jobs=1, cache=tmp_path / "cache")


@pytest.fixture
def interpreted(monkeypatch):
    """The paths of the documents that were interpreted."""
    paths, interpret = [], interpretation.interpret

    def logged(document, *rest):
        paths.append(document.path)
        return interpret(document, *rest)

    monkeypatch.setattr(interpretation, "interpret", logged)
    return paths


def results(text, settings):
    return check_documents([read_text(text, "notes.md")], settings).results


def test_only_a_changed_document_is_interpreted_again(settings, interpreted):
    wrong, right = "Then $$(x+1)^2 = x^2 + 3x + 1$$", "Then $$(x+1)^2 = x^2 + 2x + 1$$"
    first = results(wrong, settings)
    assert (first[0].verdict, first[0].fix.edit.new) == ("refuted", "2")
    assert results(wrong, settings) == first
    assert len(interpreted) == 1
    assert results(right, settings)[0].verdict == "proved"


def test_a_directive_in_the_configuration_is_part_of_the_key(settings):
    def verdict(sign):
        assumed = replace(settings, annotations=(Annotation((f"assume $x {sign} 0$",)),))
        return results("Then $$|x|^3 + x = x^3 + x$$", assumed)[0].verdict

    assert [verdict(">"), verdict("<"), verdict(">")] == ["proved", "refuted", "proved"]


def test_a_macro_in_another_file_is_part_of_the_key(settings, tmp_path):
    (tmp_path / "notes.md").write_text(r"So $1 + \two = 3$.")

    def verdict(value):
        (tmp_path / "macros.tex").write_text(rf"\newcommand{{\two}}{{{value}}}")
        document = read_document(str(tmp_path / "notes.md"), replace(settings, macros=(tmp_path / "macros.tex",)))
        return check_documents([document], settings).results[0].verdict

    assert [verdict(2), verdict(5)] == ["proved", "refuted"]


@pytest.mark.parametrize("subject", ["perceptron", "svm"])
def test_the_steps_of_a_built_in_subject_come_back_whole(settings, subject):
    document = read_document(str(files("percproof") / "demo" / f"{subject}.md"), settings)
    steps = read_meaning(document, replace(settings, subjects=(subject,)))[0].steps
    recall(Cache(settings.cache), "a", 1, lambda: Meaning(steps, [], {}))
    recalled = recall(Cache(settings.cache), "a", 1, lambda: EMPTY).steps
    assert any(step.obligation for step in recalled)
    assert [replace(step, facts=()) for step in recalled] == [replace(step, facts=()) for step in steps]


class MakesFolder:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def test_a_planted_entry_runs_no_code_and_loads_no_plug_in(settings, tmp_path):
    def recalled(content):
        Cache(settings.cache).put_whole(digest(b"a"), digest(pickle.dumps(1)), content)
        return recall(Cache(settings.cache), "a", 1, lambda: EMPTY)

    step = Step((0, 1), "claim", readings=(Reading(sym("x")),))
    assert recalled(pickle.dumps(Meaning([step], [], {}))).steps == [step]
    modelled = replace(step, readings=(Reading(sym("x"), model="own.py:model"),))
    for planted in (
        MakesFolder(tmp_path / "made"),
        [],
        *(Meaning([s], [], {}) for s in (modelled, replace(step, subject="own.py"))),
    ):
        assert recalled(pickle.dumps(planted)) is EMPTY
    assert recalled(b"not a pickle") is EMPTY
    assert not (tmp_path / "made").exists()


def test_a_damaged_entry_is_made_again(settings):
    whole = Meaning([], [], {("term",): 7})
    recall(Cache(settings.cache), "a", 1, lambda: whole)
    [file] = (settings.cache / "meanings-v1").iterdir()
    assert recall(Cache(settings.cache), "a", 1, lambda: EMPTY) == whole
    file.write_bytes(file.read_bytes().replace(b"term", b"tern"))
    assert recall(Cache(settings.cache), "a", 1, lambda: EMPTY) is EMPTY


def test_entries_do_not_pile_up(settings, monkeypatch):
    monkeypatch.setattr(cache, "SLOTS_KEPT", 2)
    for number in range(6):
        recall(Cache(settings.cache), f"{number}.md", 1, lambda: EMPTY)
    assert len(list((settings.cache / "meanings-v1").iterdir())) == 3
