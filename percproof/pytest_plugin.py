"""`pytest --percproof notes/` makes each claim a test.

pytest imports this module in every project that has percproof installed, so it imports nothing of ours until asked.
"""

from __future__ import annotations

import fnmatch
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from percproof.pytest_cases import Plan, PlannedTest


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("percproof", "the mathematics in notes").addoption
    add("--percproof", action="store_true", help="collect each claim in Markdown, LaTeX and notebooks as a test")
    add("--percproof-with", metavar="SUBJECT[,SUBJECT]", help="as percproof check --with")
    add("--percproof-baseline", metavar="FILE", help="the findings in this file are expected failures")
    add("--percproof-fail-on", metavar="VERDICT", help="refuted, suspect, qualified, undecided or unread")
    parser.addini("percproof", "as --percproof, on every run", type="bool", default=False)


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("percproof") or config.getini("percproof"):
        config.addinivalue_line("markers", "percproof: a claim in the notes")
        config.pluginmanager.register(NotesPlugin())


class NotesPlugin:
    """Checks the notes once, before collection. pytest-xdist's workers are handed the verdicts."""

    plan: Plan
    unvisited: dict[str, list[PlannedTest]]

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        if hasattr(session.config, "workerinput"):
            self.plan = session.config.workerinput["percproof"]
        else:
            from percproof.pytest_cases import make_plan

            self.plan = make_plan(session.config)
        self.unvisited = dict(self.plan["cases"])

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["percproof"] = self.plan

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> NotesFile | None:
        self.unvisited.pop(str(file_path), None)
        cases = self.plan["cases"].get(str(file_path))
        return None if cases is None else NotesFile.from_parent(parent, path=file_path, cases=cases)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[pytest.Item]) -> None:
        """The command decides which files are notes. pytest would miss those in build/, and a book's chapters."""
        if session.config.args and all("::" in argument for argument in session.config.args):
            return  # single tests were asked for
        for path, cases in self.unvisited.items():
            if not _is_ignored(Path(path), session.config):
                items += session.genitems(NotesFile.from_parent(session, path=Path(path), cases=cases))

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        for remark in self.plan["remarks"]:
            terminalreporter.write_line(remark, yellow=True)


def _is_ignored(path: Path, config: pytest.Config) -> bool:
    """By the user's own --ignore or --ignore-glob."""
    names = {str(each) for each in (path, *path.parents)}
    ignored, patterns = (map(os.path.abspath, config.getoption(option) or ()) for option in ("ignore", "ignore_glob"))
    return not names.isdisjoint(ignored) or any(fnmatch.filter(names, pattern) for pattern in patterns)


class NotesFile(pytest.File):
    def __init__(self, *, cases: list[PlannedTest], **node: Any) -> None:
        super().__init__(**node)
        self.cases = cases

    def collect(self) -> Iterator[ClaimItem]:
        for case in self.cases:
            yield ClaimItem.from_parent(self, name=case["name"], case=case)


class ClaimItem(pytest.Item):
    def __init__(self, *, case: PlannedTest, **node: Any) -> None:
        super().__init__(**node)
        self.case = case
        self.funcargs: dict[str, object] = {}  # other plugins, such as pytest-lsp, fail on an item without it
        self.add_marker("percproof")
        # Marks, and not calls, so that pytest's summaries point at the notes and not at this file.
        if case["status"] == "skip":
            self.add_marker(pytest.mark.skip(reason=case["reason"]))
        if case["status"] == "known":
            self.add_marker(pytest.mark.xfail(reason=case["reason"]))

    def runtest(self) -> None:
        if self.case["status"] != "pass":
            pytest.fail(self.case["diagnostic"], pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.case["line"] - 1, self.name
