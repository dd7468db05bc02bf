"""What the protocol cannot provoke: faults, and the order in which results come."""

from pathlib import Path
from queue import SimpleQueue

import pytest
from lsprotocol.types import DiagnosticSeverity
from msgspec.structs import replace
from pygls.workspace import PositionCodec

from percproof.errors import is_fault
from percproof.server import checker, features
from percproof.server.buffers import Buffer, Part
from percproof.server.checker import Checker
from percproof.server.projects import Options
from percproof.server.views import View


def buffer_of(text):
    return Buffer("file:a", str(Path("a.md").absolute()), "markdown", (Part("file:a", text, 1, PositionCodec()),))


@pytest.fixture
def checked(tmp_path, monkeypatch):
    """Checks a text, and returns all that was told of it."""
    monkeypatch.chdir(tmp_path)
    told = SimpleQueue()
    running = Checker(Options(jobs=1), told.put)

    def check(text, edited=(0, 0)):
        running.request(buffer_of(text), tmp_path, edited)
        news = [told.get(timeout=200)]
        while not news[-1].is_final:
            news.append(told.get(timeout=200))
        return news

    yield check
    running.stop()


def test_a_crash_is_shown_and_the_next_check_goes_ahead(checked, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(checker, "plan", None)
        (crashed,) = checked("Then $1 + 1 = 3$.")
    (view := View(crashed.buffer)).learn(crashed)
    (shown,) = features.diagnostics(view)["file:a"]
    assert is_fault(shown.message)
    assert [result.verdict for result in checked("Then $1 + 1 = 2$.")[-1].results] == ["proved"]


def test_only_a_refuted_step_is_an_error(checked):
    (news,) = checked("Then $1 + 1 = 2$.")[-1:]
    kinds = [("refuted", False), ("qualified", False), ("undecided", True), ("undecided", False), ("unread", False)]
    results = [replace(news.results[0], verdict=verdict, suspect=suspect) for verdict, suspect in kinds]
    (view := View(news.buffer)).learn(replace(news, results=results))
    assert [(one.code, one.severity) for one in features.diagnostics(view)["file:a"]] == [
        ("refuted", DiagnosticSeverity.Error),
        ("qualified", DiagnosticSeverity.Warning),
        ("suspect", DiagnosticSeverity.Warning),
    ]


def test_the_steps_at_the_edit_come_first(checked):
    text = "".join(f"Then $$(x + {k})^2 = x^2 + {2 * k}x + {k * k}.$$\n\n" for k in range(1, 21))
    checked(text)
    at = text.index("+ 100")
    first, *_, last = checked(text.replace("+ 100", "+ 101"), (at, at + 5))
    assert all(abs(result.span[0] - at) < 100 for result in first.results)
    assert [result.verdict for result in last.results].count("proved") == 19
