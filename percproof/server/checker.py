"""The thread that checks buffers: the latest edit first, and none that has been overtaken."""

from __future__ import annotations

import gc
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Condition, Thread

from msgspec import Struct
from msgspec.structs import replace

from percproof.baseline import Baseline
from percproof.checking.session import Session
from percproof.documents.files import UnreadableError
from percproof.documents.model import Document, Problem
from percproof.errors import UsageError, describe, is_fault
from percproof.expr.tree import Span
from percproof.results import CheckedFile, Report, Result
from percproof.server.buffers import Buffer
from percproof.server.projects import Options, Plan, plan
from percproof.settings import Settings
from percproof.steps.tracing import Version
from percproof.subjects.loading import SubjectError

_DEBOUNCE = 0.05  # seconds; a check is cheap to give up, so this need only join a burst of changes
_BEFORE_HINTS = 0.5  # seconds without an edit, since trying them is a second check
_REST = 5.0  # seconds without work, after which garbage is collected


class Request(Struct, frozen=True):
    buffer: Buffer
    folder: Path
    edited: Span
    due: float


class News(Struct, frozen=True):
    """Of one version of a buffer. What is final replaces all that came before."""

    buffer: Buffer
    document: Document | None = None
    results: Sequence[Result] = ()
    accepted: frozenset[str] = frozenset()  # the ids of those that are in the baseline
    problems: Sequence[Problem] = ()
    is_final: bool = False
    is_outdated: bool = False  # its macros or its configuration have changed
    version: Version | None = None


class _OvertakenError(BaseException):
    """No handler of faults must catch it."""


class Checker:
    """`tell` is called in the checker's own thread."""

    def __init__(self, options: Options, tell: Callable[[News], None]) -> None:
        self._options, self._tell = options, tell
        self._changed = Condition()
        self._requests: dict[str, Request] = {}  # by URI, oldest first; one stays until it is done
        self._closed: set[str] = set()
        self._is_overtaken = self._is_stopping = False
        # The thread's own.
        self._sessions: dict[Settings, Session] = {}
        self._plans: dict[str, Plan] = {}
        self._finished: dict[str, Buffer] = {}  # those whose plan was carried out, with no fault
        self._thread = Thread(target=self._serve, daemon=True)
        self._thread.start()

    def request(self, buffer: Buffer, folder: Path, edited: Span) -> None:
        with self._changed:
            self._requests.pop(buffer.uri, None)
            self._requests[buffer.uri] = Request(buffer, folder, edited, time.monotonic() + _DEBOUNCE)
            self._interrupt()

    def close(self, uri: str) -> None:
        with self._changed:
            self._requests.pop(uri, None)
            self._closed.add(uri)
            self._interrupt()

    def stop(self) -> None:
        with self._changed:
            self._is_stopping = True
            self._interrupt()
        self._thread.join(_REST)

    def _interrupt(self) -> None:
        self._is_overtaken = True
        self._changed.notify()

    def _pause(self) -> None:
        if self._is_overtaken or self._is_stopping:
            raise _OvertakenError

    def _serve(self) -> None:
        while not self._is_stopping:
            with self._changed:
                request, self._is_overtaken = next(reversed(self._requests.values()), None), False
                closed, self._closed = self._closed, set()
            self._forget(closed)
            with suppress(_OvertakenError):
                if request:
                    self._answer(request)
                else:
                    self._idle()
        for session in self._sessions.values():
            session.close()

    def _sleep(self, seconds: float | None) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._is_overtaken or self._is_stopping, seconds)
        self._pause()

    def _idle(self) -> None:
        for session in self._sessions.values():
            session.settle(self._pause)
        self._sleep(_REST)
        gc.collect()
        self._sleep(None)

    def _forget(self, closed: set[str]) -> None:
        for uri in closed:
            self._plans.pop(uri, None)
            self._finished.pop(uri, None)
        for settings, session in list(self._sessions.items()):
            paths = {each.document.path for each in self._plans.values() if each.settings == settings}
            session.keep_only(paths)
            if not paths:
                self._sessions.pop(settings).close()

    def _answer(self, request: Request) -> None:
        self._sleep(request.due - time.monotonic())
        buffer = request.buffer
        try:
            self._check(request)
        except Exception as error:
            self._finished.pop(buffer.uri, None)
            is_users = isinstance(error, UsageError | SubjectError | UnreadableError | OSError)
            problem = Problem(buffer.path, str(error) if is_users else describe(error))
            self._tell(News(buffer, problems=[problem], is_final=True))
        with self._changed:
            if self._requests.get(buffer.uri) is request:
                del self._requests[buffer.uri]

    def _check(self, request: Request) -> None:
        buffer, planned = request.buffer, plan(request.buffer, request.folder, self._options)
        if self._finished.get(buffer.uri) is buffer:
            if planned == self._plans[buffer.uri]:
                return
            self._tell(News(buffer, is_outdated=True))
        self._finished.pop(buffer.uri, None)
        if planned is None:
            self._forget({buffer.uri})
            self._tell(News(buffer, is_final=True))
            return
        self._plans[buffer.uri] = planned
        self._pause()
        for other in (other for settings, other in self._sessions.items() if settings != planned.settings):
            other.settle(self._pause)
        if planned.settings not in self._sessions:
            self._sessions[planned.settings] = Session(planned.settings)
        session, document = self._sessions[planned.settings], planned.document

        def accepted(results: Sequence[Result]) -> frozenset[str]:
            report = Report((CheckedFile(document, tuple(results), is_whole=False),))
            return frozenset(Baseline(*planned.baseline).match(report)[0] if planned.baseline else ())

        def show(results: Sequence[Result]) -> None:
            self._tell(News(buffer, document, results, accepted(results)))

        report = session.follow(document, request.edited, show, self._pause)
        problems, memory = [*planned.problems, *report.problems], session.memories.get(document.path)
        version = memory.whole if memory else None
        news = News(
            buffer, document, report.results, accepted(report.results), problems, is_final=True, version=version
        )
        self._tell(news)
        if any(result.proposal for result in report.results):
            self._sleep(_BEFORE_HINTS)
            advised = session.advise(report)
            problems = [*planned.problems, *advised.problems]
            self._tell(replace(news, results=advised.results, problems=problems))
        if not any(is_fault(problem.message) for problem in problems):
            self._finished[buffer.uri] = buffer
