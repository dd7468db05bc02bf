"""Jobs go in and results come out: from the cache if they are there, and otherwise from workers, within a budget."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

from percproof.errors import describe, is_fault
from percproof.evidence import Interrupted
from percproof.run.cache import Cache, digest
from percproof.run.encoding import decode, encode_canonically
from percproof.settings import Settings

if TYPE_CHECKING:
    from percproof.run.pool import Pool

_TOO_DEEP = Interrupted("the claim is nested too deeply")


class Job(Struct, frozen=True):
    """A call of a module-level function, whose result depends on its arguments alone. Both can be written as JSON."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    returns: Any  # the type of the result


class Runner:
    """`progress` is told how many jobs are done, and of how many so far. `salt` digests the plug-ins, if any."""

    def __init__(self, settings: Settings, progress: Callable[[int, int], None] | None = None, salt: str = "") -> None:
        self._settings = settings
        self._progress = progress
        self._salt = digest(salt.encode(errors="backslashreplace"))
        self._has_plug_in = bool(salt)
        self.cache = Cache(settings.cache, settings.root) if settings.cache else None
        self._pool: Pool | None = None
        self._results: dict[bytes, Any] = {}

    def __enter__(self) -> Runner:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._pool:
            self._pool.close()
        if self.cache:
            self.cache.trim()

    @property
    def faults(self) -> list[str]:
        """What went wrong with the jobs so far, apart from passing a limit."""
        stopped = (result.reason for result in self._results.values() if isinstance(result, Interrupted))
        return sorted(set(filter(is_fault, stopped)))

    def anticipate(self, warm_up: Callable[[], object], inputs: str) -> None:
        """Unless these inputs have been run before, let workers do `warm_up` while the caller prepares the jobs."""
        key = digest(self._salt, inputs.encode(errors="backslashreplace"))
        if not (self.cache and self.cache.get(key)):
            # After an edit there are few jobs, and a second worker would only take a core from the caller.
            self._workers().start(pickle.dumps((warm_up, ())), count=1 if self.cache and self.cache.is_warm else 2)
            if self.cache:
                self.cache.put(key, b"true")

    def _workers(self) -> Pool:
        from percproof.run.pool import Pool  # a run that is wholly cached needs none of this

        self._pool = self._pool or Pool(self._settings.jobs, self._settings.budget, self._has_plug_in)
        return self._pool

    def run(self, jobs: Sequence[Job]) -> list[Any]:
        """The result of each job, or an `Interrupted`. A result is the same whether or not it was cached."""
        keys = [self._key(job) for job in jobs]
        pending = {key: job for key, job in zip(keys, jobs, strict=True) if key and key not in self._results}
        total = len(self._results) + len(pending)
        for key in list(pending):
            if self.cache and (stored := self.cache.get(key)):
                self._results[key] = decode(stored, pending.pop(key).returns)
        self._report(total)
        if pending and (lost := self._compute(pending, total, may_retry=True)):
            self._compute(lost, total, may_retry=False)
        return [self._results[key] if key else _TOO_DEEP for key in keys]

    def _compute(self, pending: dict[bytes, Job], total: int, may_retry: bool) -> dict[bytes, Job]:
        """Returns the jobs to try again, because their workers died."""
        from percproof.run.worker import DEATH, RESULT

        lost = {}
        for key, reply in self._workers().answers(self._pickled(pending)):
            if key not in pending:
                continue  # a warm-up
            kind, data = reply[:1], reply[1:]
            if kind == DEATH and may_retry:
                lost[key] = pending[key]
                continue
            try:
                self._results[key] = (
                    decode(data, pending[key].returns) if kind == RESULT else Interrupted(data.decode())
                )
            except RecursionError:
                self._results[key] = _TOO_DEEP
            except msgspec.DecodeError as error:
                self._results[key] = Interrupted(describe(error))
            if self.cache and not isinstance(self._results[key], Interrupted):
                self.cache.put(key, data)
            self._report(total)
        return lost

    def _pickled(self, pending: dict[bytes, Job]) -> Iterator[tuple[bytes, bytes]]:
        for key, job in pending.items():
            try:
                yield key, pickle.dumps((job.function, job.arguments))
            except RecursionError:
                self._results[key] = _TOO_DEEP

    def _key(self, job: Job) -> bytes | None:
        name = f"{job.function.__module__}.{job.function.__qualname__}"
        try:
            return digest(self._salt, name.encode(), encode_canonically(job.arguments))
        except RecursionError:
            return None

    def _report(self, total: int) -> None:
        if self._progress and total:
            self._progress(len(self._results), total)
