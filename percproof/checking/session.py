"""Checks that follow one another as the notes are edited. Each does only what the ones before have left to do."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import lru_cache, partial

from percproof.checking import deciding, gathering, pipeline
from percproof.checking.judge import CONFIRMED, Answer
from percproof.checking.pipeline import OnSteps, Source
from percproof.documents.model import Document
from percproof.expr.tree import Span
from percproof.results import Report, Result
from percproof.run.runner import Runner
from percproof.settings import Settings
from percproof.steps.interpretation import Interpretation, interpret
from percproof.steps.step import Step
from percproof.steps.tracing import Memory

_PATIENCE = 0.5  # seconds for which the steps at an edit have the machine to themselves
_INTERVAL = 0.3  # seconds between two showings
_MEMO = type(lru_cache(len))
_LEAST_CHECKS = 100  # between two clearings of the memos


class Session:
    """It keeps its workers, their evidence, and the traces of each document that it has interpreted."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.memories: dict[str, Memory] = {}  # by path
        self._of_trials: dict[str, Memory] = {}  # of the copies in which hints are tried
        self._checks = 0  # since the memos were cleared
        self._runner = pipeline.runner_for(settings)
        self._runner.warm(gathering.warm_up)

    def close(self) -> None:
        self._runner.close()

    def check(self, documents: Sequence[Document], progress: pipeline.Progress = None) -> Report:
        self._start_over()
        self._runner.progress = progress
        # Storing the steps of a file would take longer than interpreting an edit to it.
        is_new = self.memories.keys().isdisjoint(document.path for document in documents)
        own, of_trials = (partial(self._interpreted, memories) for memories in (self.memories, self._of_trials))
        return pipeline.check_with(self._runner, documents, self.settings, own, recalls=is_new, trying_hints=of_trials)

    def advise(self, report: Report) -> Report:
        """With hints. `follow` leaves them out, because trying them takes a second check."""
        problems, interpreted = list(report.problems), partial(self._interpreted, self._of_trials)
        files = [pipeline.advised(self._runner, file, self.settings, interpreted, problems) for file in report.files]
        return Report(tuple(files), tuple(problems))

    def keep_only(self, paths: Collection[str]) -> None:
        for memories in (self.memories, self._of_trials):
            for path in memories.keys() - paths:
                del memories[path]

    def _start_over(self) -> None:
        """Each edit leaves a formula in the memos that is gone from the text. Once those outnumber the sentences that
        are there, parsing these again costs no more than the edits did."""
        self._runner.start_over()
        self._checks += 1
        if self._checks > max(_LEAST_CHECKS, sum(len(memory.whole.traces) for memory in self.memories.values())):
            self._checks = 0
            _clear_memos()

    def _interpreted(
        self, memories: dict[str, Memory], source: Source, on_steps: OnSteps
    ) -> tuple[Interpretation, None]:
        document, subjects = source.document, source.subjects
        memory = None if subjects else memories.setdefault(document.path, Memory())
        return interpret(document, subjects, source.annotations, memory, lambda *_: self._runner.pause()), None

    def follow(
        self, document: Document, edited: Span, show: Callable[[list[Result]], None], pause: Callable[[], None]
    ) -> Report:
        """A check that shows results as they become known, nearest to `edited` first. The report may correct them.
        `pause` is called often, and may raise a BaseException to give the check up."""

        def show_findings(results: list[Result]) -> None:
            show([one for one in results if one.suspect or one.verdict in ("refuted", "qualified")])

        def interpreted(source: Source, on_steps: OnSteps) -> tuple[Interpretation, list[Answer] | None]:
            subjects, annotations = source.subjects, source.annotations
            if subjects:  # the core's results have been shown, and these only add to them
                return self._interpreted(self.memories, source, on_steps)
            memory = self.memories.setdefault(document.path, Memory())
            if memory.whole.traces:
                # Slips of form are looked for afresh in the whole file, which the steps at the edit must not wait for.
                first = _EarlyResults(self._runner, self.settings, document, edited, show_findings, is_first=False)
                with suppress(_PastTheEditError):
                    interpret(document, subjects, annotations, memory, first.take_up_to_the_edit, finds_slips=False)
            early = _EarlyResults(self._runner, self.settings, document, edited, show, is_first=not memory.whole.traces)
            meaning = interpret(document, subjects, annotations, memory, early.take)
            return meaning, early.finish(meaning.steps)

        self._start_over()
        self._runner.pause = pause
        return pipeline.check_with(self._runner, [document], self.settings, interpreted, core_first=True)

    def settle(self, pause: Callable[[], None]) -> None:
        """See to the jobs of a check that was given up, so that no worker is left running."""
        self._runner.start_over()
        self._runner.pause = pause
        while self._runner.is_busy:
            self._runner.poll(wait=True)


def _clear_memos() -> None:
    """Those that have a bound hold what came from the notes. The others hold our own tables."""
    modules = [module for name, module in list(sys.modules.items()) if name.startswith("percproof.")]
    for member in (member for module in modules for member in list(vars(module).values())):
        if isinstance(member, _MEMO) and member.cache_info().maxsize:
            member.cache_clear()


class _PastTheEditError(Exception):
    pass


class _EarlyResults:
    """Puts steps to the engines while the rest of their document is still being interpreted."""

    def __init__(
        self,
        runner: Runner,
        settings: Settings,
        document: Document,
        edited: Span,
        show: Callable[[list[Result]], None],
        *,
        is_first: bool,
    ) -> None:
        self._runner, self._budget, self._document = runner, settings.budget, document
        self._edited, self._show, self._is_first = edited, show, is_first
        self._steps: list[Step] = []
        self._positions: dict[Span, int] = {}
        self._keys: dict[int, bytes | None] = {}  # of the jobs of the steps that have been submitted
        self._unshown: dict[int, Collection[int]] = {}  # steps, each with those that its verdict needs
        self._known: dict[int, Collection[int]] = {}  # the same, if the engines had nothing to do, so they can wait
        self._above: int | None = None  # the last step above the edit that is yet to be started
        self._is_past_the_edit = False
        self._reached, self._due = 0, 0.0

    def take(self, steps: Sequence[Step], offset: int) -> None:
        """These are the next steps, and the text has been read as far as `offset`."""
        self._runner.pause()
        first = len(self._steps)
        self._steps += steps
        self._positions |= {step.span: at for at, step in enumerate(steps, first)}
        self._reached = max(self._reached, offset)
        if self._reached < self._edited[0]:
            return
        self._above = first - 1 if self._above is None else self._above
        for at in range(first, len(self._steps)):
            self._start(at)
            self._start_above()
        self._runner.poll(wait=False)
        if self._reached >= self._edited[1] and not self._is_past_the_edit:
            self._is_past_the_edit, deadline = True, time.monotonic() + _PATIENCE
            self._start_above()
            self._show_known()
            self._wait(lambda: time.monotonic() < deadline)
        self._show_ready()

    def take_up_to_the_edit(self, steps: Sequence[Step], offset: int) -> None:
        self.take(steps, offset)
        if self._is_past_the_edit:
            raise _PastTheEditError

    def finish(self, steps: Sequence[Step]) -> list[Answer]:
        self.take(steps[len(self._steps) :], len(self._document.text))
        while self._start_above():
            self._runner.poll(wait=False)
        deadline = time.monotonic() + _PATIENCE
        self._wait(lambda: time.monotonic() < deadline)
        if self._unshown:
            self._show_known()
        self._wait(lambda: True)
        return [self._answer(at) for at in range(len(steps))]

    def _start_above(self) -> bool:
        if self._above is None or self._above < 0:
            return False
        self._start(self._above)
        self._above -= 1
        return True

    def _start(self, at: int) -> None:
        needed = deciding.needed_by(at, self._steps, self._positions)
        is_urgent = self._is_first and deciding.may_be_finding(self._steps[at])  # there is no edit to start from
        for other in (at, *needed):
            if other not in self._keys or (is_urgent and not self._is_answered(other)):
                job = deciding.job_of(self._steps[other], self._budget)
                self._keys[other] = self._runner.submit(job, is_urgent=is_urgent) if job else None
        is_known = not self._is_first and all(map(self._is_answered, needed))
        (self._known if is_known else self._unshown)[at] = needed

    def _answer(self, at: int) -> Answer:
        key = self._keys[at]
        return None if key is None else self._runner.result(key)

    def _is_answered(self, at: int) -> bool:
        return self._keys[at] is None or self._answer(at) is not None

    def _wait(self, is_patient: Callable[[], bool]) -> None:
        while self._unshown and is_patient():
            self._show_ready(at_once=not self._runner.is_busy)
            self._runner.poll(wait=bool(self._unshown))

    def _show_known(self) -> None:
        self._unshown, self._known = self._unshown | self._known, {}
        self._show_ready(at_once=True)

    def _show_ready(self, *, at_once: bool = False) -> None:
        if not (self._unshown and (at_once or time.monotonic() >= self._due)):
            return
        ready = [at for at, needed in self._unshown.items() if all(map(self._is_answered, needed))]
        if not ready:
            return
        start, needed = time.monotonic(), set[int]().union(*map(self._unshown.pop, ready))
        with suppress(Exception):  # the report meets the same fault, and tells of it
            answers = {at: self._answer(at) for at in needed}
            results = deciding.check_some(self._runner, self._document, self._steps, answers, set(ready), self._budget)
            # Whether its premises stand may depend on steps further back.
            self._show([one for one in results if not (one.verdict in CONFIRMED and one.rests_on)])
        self._due = time.monotonic() + max(_INTERVAL, 3 * (time.monotonic() - start))
