"""An unchanged document is not interpreted again, and nothing else about a check changes."""

from fractions import Fraction
from importlib.resources import files

import msgspec
import pytest
from msgspec.structs import replace

from percproof.checking.pipeline import check_documents, read_meaning
from percproof.checking.recalling import Meaning, recall
from percproof.documents.reading import read_document, read_text
from percproof.errors import FAULT
from percproof.expr.tree import sym
from percproof.run.cache import Cache
from percproof.run.records import pack, unpack
from percproof.settings import Annotation, Settings
from percproof.steps import interpretation
from percproof.steps.step import Step

EMPTY = Meaning([], [], {}, 0)


@pytest.fixture
def settings(tmp_path):
    return Settings(jobs=1, cache=tmp_path / "cache")


@pytest.fixture
def interpreted(monkeypatch):
    """The paths of the documents that were interpreted."""
    paths, interpret = [], interpretation.interpret

    def logged(document, *rest, **named):
        paths.append(document.path)
        return interpret(document, *rest, **named)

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
    recall(Cache(settings.cache, settings.root), "a", 1, 0, lambda: Meaning(steps, [], {}, 0))
    recalled = recall(Cache(settings.cache, settings.root), "a", 1, 0, lambda: EMPTY).steps
    assert any(step.obligation for step in recalled)
    assert [replace(step, facts=()) for step in recalled] == [replace(step, facts=()) for step in steps]


def test_trees_keep_their_places_and_records_stay_shared():
    step = Step((0, 1), "claim", tree=sym("x").with_span((3, 4)))
    first, second, tree, plain = unpack(pack([step, step, sym("x"), {(1, 1.0, True): {Fraction(1, 3)}}]))
    assert first is second and first == step
    assert (first.tree.span, tree.span) == ((3, 4), None)
    assert repr(plain) == "{(1, 1.0, True): {Fraction(1, 3)}}"


@pytest.mark.parametrize("kind", ["os:mkdir", "percproof.run.cache:Path", "percproof.files:write_atomically"])
def test_only_our_own_records_are_made(kind):
    with pytest.raises(TypeError, match="not one of our records"):
        unpack(msgspec.msgpack.encode({"kinds": [kind], "rows": ["made", [0, 0]]}))


@pytest.mark.parametrize(
    "unfit", [Meaning([], [], {"a": object()}, 0), Meaning([Step((0, 1), "unread", FAULT)], [], {}, 0)]
)
def test_what_cannot_be_stored_or_came_of_a_fault_is_worked_out_again(settings, unfit):
    assert recall(Cache(settings.cache, settings.root), "a", 1, 0, lambda: unfit) is unfit
    assert recall(Cache(settings.cache, settings.root), "a", 1, 0, lambda: EMPTY) is EMPTY


def test_a_damaged_entry_is_made_again(settings):
    whole = Meaning([], [], {("term",): 7}, 0)
    recall(Cache(settings.cache, settings.root), "a", 1, 0, lambda: whole)
    [file] = settings.cache.glob("*.steps")
    assert recall(Cache(settings.cache, settings.root), "a", 1, 0, lambda: EMPTY) == whole
    file.write_bytes(file.read_bytes().replace(b"term", b"tern"))
    assert recall(Cache(settings.cache, settings.root), "a", 1, 0, lambda: EMPTY) is EMPTY
