"""What is known of a buffer while it is being edited: the latest results, each where its text now stands."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct, field

from percproof.documents.changes import Change
from percproof.documents.model import Document, Problem
from percproof.expr.tree import Span
from percproof.results import Result
from percproof.server.buffers import Buffer
from percproof.server.checker import News
from percproof.steps.tracing import Version

_LOOKAHEAD = 3  # paragraphs: a step is read with the two sentences after its own


class Shown(Struct, frozen=True):
    span: Span
    result: Result
    is_accepted: bool  # by the baseline
    is_current: bool = True  # nothing that it may rest on has been edited since


class View(Struct):
    buffer: Buffer
    shown: list[Shown] = field(default_factory=list)
    problems: list[tuple[Span, Problem]] = field(default_factory=list)
    version: Version | None = None  # the last that was read to its end
    document: Document | None = None  # of the latest results
    edited: Span = (0, 0)

    def edit(self, buffer: Buffer) -> None:
        """Findings that the edit does not touch stay until the next check has had its say, so that none flickers."""
        change = Change.between(self.buffer.text, buffer.text)
        safe = change.start
        for _ in range(_LOOKAHEAD):
            safe = max(buffer.text.rfind("\n\n", 0, safe), 0)
        self.shown = [
            one if one.span[1] < safe else Shown(span, one.result, one.is_accepted, is_current=False)
            for one in self.shown
            if (span := change.moved(one.span))
        ]
        self.problems = [(span, problem) for old, problem in self.problems if (span := change.moved(old))]
        self.buffer, self.edited = buffer, (change.start, change.end + change.growth)

    def learn(self, news: News) -> None:
        fresh = [Shown(one.span, one, one.id in news.accepted) for one in news.results if one.source == "text"]
        self.document = news.document or self.document
        if news.is_final:
            self.shown, self.version = fresh, news.version
            self.problems = [(self._place(problem), problem) for problem in dict.fromkeys(news.problems)]
        elif news.is_outdated:
            self.shown = [Shown(one.span, one.result, one.is_accepted, is_current=False) for one in self.shown]
        else:
            replaced = {one.span for one in fresh}
            self.shown = [*(one for one in self.shown if one.span not in replaced), *fresh]

    def _place(self, problem: Problem) -> Span:
        at = problem.position
        start = self.buffer.offset_of(at.line, at.column, at.cell) if at else 0
        return start, start + 1

    def current(self, span: Span) -> Iterator[Shown]:
        """Those that touch the span."""
        return (one for one in self.shown if one.is_current and one.span[0] <= span[1] and span[0] <= one.span[1])
