"""Interpreting a document after an edit gives what interpreting it afresh would, and reads less."""

import re
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import Struct
from msgspec.structs import asdict

from percproof.checking.pipeline import check_documents
from percproof.checking.session import Session
from percproof.documents.changes import Change
from percproof.documents.directives import parse_directive
from percproof.documents.reading import read_text
from percproof.expr.tree import Expr
from percproof.prose.sentences import _parse
from percproof.settings import Settings
from percproof.steps import sentences
from percproof.steps.interpretation import interpret
from percproof.steps.tracing import Memory

PARAGRAPHS = [
    "# Squares",
    "## Roots",
    "Let $x > 0$.",
    "Let $A$ be a symmetric matrix. Then $A^T A = A^2$.",
    "Define $f(x) = x^2 + 1$.",
    "Then $$f(2) = 5$$",
    r"So $\sqrt{x^2} = x$, and $f(x) - 1 = x^2$.",
    r"Solve $$2x + 3 = 7 \tag{1}$$",
    "By (1), $$2x = 4$$",
    "Expanding, $$(x + y)^2 = x^2 + 2xy + y^2$$",
    "$$= x^2 + y(2x + y)$$",
    "Thus $$z = 2y$$ where $y = 3$. Instead take $y = 4$.",
    "In general, $z - y = y$.",
    "- If $x = 1$, then $x^3 = x$.\n- Otherwise $x^3 - x = x(x^2 - 1)$.",
    ":::{prf:example}\nSuppose $y = 2$. Then $y^2 = 4$.\n:::",
    r"Half typed: $$x = \frac{1}{$$",
    "<!-- percproof: assume $y < 0$ -->",
    "$x + 1 = x$ <!-- percproof: ignore on purpose -->",
    r"So $$1 + c + c^2 + \cdots + c^n = s$$",
    "This is wrong.",
    r"设 $y = x + 1$，则 $y^2 = x^2 + 2x + 1$ 😀。",
]
FRAGMENTS = [
    "",
    "1",
    "x",
    " ",
    "\n",
    "\n\n",
    ". ",
    "$",
    "- ",
    " + y",
    "Let ",
    *(f"\n\n{one}\n\n" for one in PARAGRAPHS),
]
EDITS = st.lists(
    st.tuples(st.integers(0, 999), st.sampled_from([0, 0, 1, 3, 40]), st.sampled_from(FRAGMENTS), st.integers(0, 60)),
    min_size=1,
    max_size=4,
)


class GivenUp(BaseException):
    pass


def spelt_out(value):
    """Equality ignores the places of trees, and tells facts apart by identity."""
    if isinstance(value, Expr):
        return value.op, value.name, value.span, spelt_out(value.args)
    if isinstance(value, Struct | dict):
        return {key: spelt_out(part) for key, part in (value if isinstance(value, dict) else asdict(value)).items()}
    return list(map(spelt_out, value)) if isinstance(value, tuple | list) else value


def assert_as_if_fresh(text, memory, annotations=()):
    document = read_text(text)
    again, fresh = interpret(document, {}, annotations, memory), interpret(document, {}, annotations)
    assert spelt_out(again.steps) == spelt_out(fresh.steps)
    assert again.problems == fresh.problems


def give_up(text, memory, annotations, after):
    calls = iter(range(after))

    def on_steps(*_):
        if next(calls, None) is None:
            raise GivenUp

    try:
        interpret(read_text(text), {}, annotations, memory, on_steps)
    except GivenUp:
        return


def follow_edits(text, edits, annotations=()):
    memory = Memory()
    interpret(read_text(text), {}, annotations, memory)
    for place, removed, inserted, patience in edits:
        at = len(text) * place // 999
        text = text[:at] + inserted + text[at + removed :]
        if patience % 3 == 1:
            give_up(text, memory, annotations, patience)
        else:
            assert_as_if_fresh(text, memory, annotations)
    assert_as_if_fresh(text, memory, annotations)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PARAGRAPHS), min_size=8, max_size=25), EDITS, st.booleans())
def test_any_edits_give_the_steps_of_a_fresh_reading(paragraphs, edits, is_annotated):
    annotations = [("", parse_directive("define $g(x) = x + 1$"))] * is_annotated
    follow_edits("\n\n".join([*paragraphs, "So $g(x) - x = 1$."]), edits, annotations)


@settings(max_examples=4, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(["perceptron.md", "svm.md"]), EDITS)
def test_so_do_edits_to_the_bundled_notes(name, edits):
    follow_edits((files("percproof") / "demo" / name).read_text(encoding="utf-8")[:9000], edits)


def squares(count):
    return "".join(f"Expanding gives\n\n$$(x + {k})^2 = x^2 + {2 * k}x + {k * k}.$$\n\n" for k in range(1, count + 1))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("+ 400.", "+ 4000."),
        ("+ 400.$$", "+ 400.$$\n\nA remark. Two, in fact."),
        ("+ 400.$$", "+ 400.$$\n\n- An item."),
    ],
)
def test_an_edit_costs_only_the_sentences_near_it(old, new):
    memory, text = Memory(), squares(120)
    interpret(read_text(text), {}, (), memory)
    assert memory.read_again == 120
    assert_as_if_fresh(text.replace(old, new), memory)
    assert 0 < memory.read_again < 45


def test_a_cited_equation_is_known_after_an_edit_below_it():
    memory, text = Memory(), "Solve $$2x + 3 = 7 \\tag{1}$$\n\n" + "Words.\n\n" * 6 + "By (1), $$2x = 4$$"
    interpret(read_text(text), {}, (), memory)
    assert_as_if_fresh(text.replace("= 4", "= 5"), memory)


def test_other_chapters_are_not_read_again():
    memory, text = Memory(), f"# One\n\n{squares(40)}# Two\n\n{squares(60)}".replace("+ 4.", "+ 5.", 1)
    interpret(read_text(text), {}, (), memory)
    assert_as_if_fresh(text.replace("+ 5.", "+ 55."), memory)
    assert memory.read_again < 45


def test_a_sum_with_dots_has_its_own_places_wherever_it_is_repeated():
    text = "# A section\n\nLet $$P(z) = c_0 + c_1 (z-a) + c_2 (z-a)^2 + \\cdots + c_n (z-a)^n$$\n\n"
    first, second = interpret(read_text(text * 2), {}).steps
    for step in (first, second):
        assert all(step.span[0] <= part.span[0] < step.span[1] for part in step.tree.walk() if part.span)


def test_a_definition_reaches_its_uses_however_far_and_spares_what_is_between():
    memory, text = Memory(), "<!-- percproof: define $f(t) = 2t$ -->\n\n" + squares(100) + "So $f(3) = 6$."
    interpret(read_text(text), {}, (), memory)
    assert_as_if_fresh(text.replace("2t", "21t"), memory)
    assert memory.read_again < 45
    (definition,) = memory.whole.traces[-1].steps[0].readings[-1].definitions
    assert definition.body.args[0].name == "21"


def test_what_a_fault_produced_is_not_kept(monkeypatch):
    memory = Memory()
    with monkeypatch.context() as patch:
        patch.setattr(sentences, "places", None)
        assert {step.role for step in interpret(read_text(squares(3)), {}, (), memory).steps} == {"unread"}
    assert_as_if_fresh(squares(3), memory)


@given(st.text("ab", max_size=8), st.text("ab", max_size=8))
@settings(derandomize=True, database=None)
def test_a_change_holds_every_difference(old, new):
    change = Change.between(old, new)
    assert old[: change.start] + new[change.start : change.end + change.growth] + old[change.end :] == new
    assert change.start <= min(change.end, change.end + change.growth)


def test_a_session_gives_the_results_of_a_fresh_check(tmp_path):
    chosen = Settings(jobs=1, cache=tmp_path)
    session, text, verdicts = Session(chosen), "\n\n".join(PARAGRAPHS[:12]), set()
    try:
        for old, new in [("", ""), ("x > 0", "x < 0"), ("2xy", "3xy"), ("# Sq", "Words.\n\n# Sq"), (r"\+ 1", "+ 10")]:
            before, text, shown = text, re.sub(old, new, text, count=1), []
            document, start = read_text(text), Change.between(before, text).start
            report = session.follow(document, (start, start), shown.extend, lambda: None)
            assert (
                session.advise(report).results
                == session.check([document]).results
                == check_documents([document], chosen).results
            )
            assert {one.span for one in shown} <= {one.span for one in report.results}
            verdicts.add(tuple(one.verdict for one in report.results))
    finally:
        session.close()
    assert len(verdicts) > 2


def test_a_session_forgets_the_formulas_that_edits_have_replaced(monkeypatch):
    monkeypatch.setattr("percproof.checking.session._LEAST_CHECKS", 3)
    session, held = Session(Settings(jobs=1)), []
    try:
        for number in range(2, 12):
            report = session.follow(read_text(f"Then ${number} + 1 = {number + 1}$."), (0, 0), list, lambda: None)
            assert [result.verdict for result in report.results] == ["proved"]
            held.append(_parse.cache_info().currsize)
    finally:
        session.close()
    assert max(held[4:]) <= 4
