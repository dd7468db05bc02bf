"""Tells of refuted and suspect steps while a long check is still going on.

Steps are taken in batches that the text alone decides, and in order, so the same is told whatever the timing. Later
text can add to a score, or blame a failure on an earlier error. Either leaves the step a finding.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from msgspec import Struct, field

from percproof.checking import deciding
from percproof.checking.judge import Answer
from percproof.checking.score import score, weights, with_evidence
from percproof.documents.model import Document
from percproof.evidence import Evidence
from percproof.expr.tree import Span
from percproof.goals import Budget
from percproof.results import Result
from percproof.run.runner import Runner
from percproof.steps.step import Step

OnFinding = Callable[[Document, Result], None]

_BATCH = 25  # steps
_CAUSES = 50  # earlier failures that one may be blamed on


class _Text(Struct):
    document: Document
    steps: list[Step] = field(default_factory=list)
    positions: dict[Span, int] = field(default_factory=dict)
    batched: int = 0  # how many of the steps are in batches
    chain: int = -1  # the latest
    failures: deque[int] = field(default_factory=lambda: deque(maxlen=_CAUSES))


class EarlyFindings:
    """It is given one document after another, each as no subject reads it."""

    def __init__(self, runner: Runner, budget: Budget, tell: OnFinding) -> None:
        self._runner, self._budget, self._tell = runner, budget, tell
        self._text: _Text | None = None
        self._batches: deque[tuple[_Text, dict[int, bytes | None]]] = deque()  # the keys of what may be findings

    def take(self, document: Document, steps: Sequence[Step]) -> None:
        """These are its next steps."""
        text = self._text = self._text if self._text and self._text.document is document else _Text(document)
        for step in steps:
            if step.chain not in (-1, text.chain):
                text.chain = step.chain
                if len(text.steps) - text.batched >= _BATCH:
                    self._start_batch(text)
            text.positions[step.span] = len(text.steps)
            text.steps.append(step)
        self._tell_known()

    def take_all(self, document: Document, steps: Sequence[Step]) -> None:
        """Those that it has not been given yet came from the cache."""
        self.take(document, ())
        assert self._text
        self.take(document, steps[len(self._text.steps) :])
        self._start_batch(self._text)
        self._text = None

    def finish(self) -> None:
        self._tell_known()
        while self._batches:
            self._runner.poll(wait=True)
            self._tell_known()

    def _start_batch(self, text: _Text) -> None:
        keys: dict[int, bytes | None] = {}
        for at, step in enumerate(text.steps[text.batched :], text.batched):
            if _is_settled(step) and deciding.may_be_finding(step):
                job = deciding.job_of(step, self._budget)
                keys[at] = self._runner.submit(job, is_urgent=True) if job else None
        text.batched = len(text.steps)
        self._batches.append((text, keys))

    def _tell_known(self) -> None:
        while self._batches and all(key is None or self._runner.result(key) for key in self._batches[0][1].values()):
            text, keys = self._batches.popleft()
            found: list[Result] = []
            with suppress(Exception):  # the report meets the same fault, and tells of it
                found = list(self._findings(text, keys))
            for result in found:
                self._tell(text.document, result)

    def _findings(self, text: _Text, keys: dict[int, bytes | None]) -> Iterator[Result]:
        steps = text.steps
        known = ((at, None if key is None else self._runner.result(key)) for at, key in keys.items())
        failures = [at for at, answer in known if _may_be_wrong(steps[at], answer)]
        if not failures:
            return
        needed = set[int]().union(
            *(deciding.needed_by(at, steps, text.positions) for at in (*text.failures, *failures))
        )
        jobs = {at: deciding.job_of(steps[at], self._budget) for at in sorted(needed) if _is_settled(steps[at])}
        answers = iter(self._runner.run(list(filter(None, jobs.values()))))
        answered = {at: next(answers) if job else None for at, job in jobs.items()}
        text.failures += failures
        for result in deciding.check_some(self._runner, text.document, steps, answered, set(failures), self._budget):
            if result.verdict == "refuted" or result.suspect:
                yield result


def _is_settled(step: Step) -> bool:
    """What is asked of a part of a problem is known only once all the text has been read."""
    return step.role not in ("objective", "constraint")


def _may_be_wrong(step: Step, answer: Answer) -> bool:
    if not isinstance(answer, Evidence):
        return step.slip is not None
    if answer.attempts[-1].trial.outcome == "holds":
        return False  # whether it stands may depend on its premises, and so on the whole text
    at_best = with_evidence(step, answer.attempts[0], answer, {"chain holds": 1, "shared slip": bool(answer.repairs)})
    return step.slip is not None or (
        answer.attempts[0].trial.outcome == "fails" and score(at_best) >= weights().suspect
    )
