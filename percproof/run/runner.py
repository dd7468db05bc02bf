"""Jobs go in and results come out: from the cache if they are there, and otherwise from workers, within a budget."""

from __future__ import annotations

import pickle
from collections import OrderedDict, deque
from collections.abc import Callable, Sequence
from itertools import islice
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

_REMEMBERED = 20_000  # results that are kept from one check for the next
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
        self.progress = progress
        self.pause: Callable[[], None] = lambda: None  # called at each `poll`
        self._salt = digest(salt.encode(errors="backslashreplace"))
        self._has_plug_in = bool(salt)
        self.cache = Cache(settings.cache, settings.root) if settings.cache else None
        self._pool: Pool | None = None
        self._results: dict[bytes, Any] = {}
        self._earlier: dict[bytes, Any] = {}  # of the checks before this one, oldest first
        self._queued: OrderedDict[bytes, Job] = OrderedDict()
        self._urgent: deque[bytes] = deque()  # these go first, if they are still queued
        self._running: dict[bytes, Job] = {}
        self._retried: set[bytes] = set()

    def __enter__(self) -> Runner:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        if self._pool:
            self._pool.close()
        if self.cache:
            self.cache.trim()

    def anticipate(self, warm_up: Callable[[], object], inputs: str) -> None:
        """Unless these inputs have been run before, let workers do `warm_up` while the caller prepares the jobs."""
        key = digest(self._salt, inputs.encode(errors="backslashreplace"))
        if not (self.cache and self.cache.get(key)):
            self.warm(warm_up)
            if self.cache:
                self.cache.put(key, b"true")

    def warm(self, warm_up: Callable[[], object]) -> None:
        # After an edit there are few jobs, and a second worker would only take a core from the caller.
        self._workers().start(pickle.dumps((warm_up, ())), count=1 if self.cache and self.cache.is_warm else 2)

    def _workers(self) -> Pool:
        from percproof.run.pool import Pool  # a run that is wholly cached needs none of this

        self._pool = self._pool or Pool(self._settings.jobs, self._settings.budget, self._has_plug_in)
        return self._pool

    def run(self, jobs: Sequence[Job]) -> list[Any]:
        """The result of each job, or an `Interrupted`, whether or not it was cached."""
        keys = list(map(self.submit, jobs))
        self.wait_for(keys)
        return list(map(self.result, keys))

    def wait_for(self, keys: Sequence[bytes]) -> None:
        """Their jobs go before all others."""
        self._urgent.extendleft(key for key in reversed(keys) if key in self._queued)
        self._report()
        for key in keys:
            while self.result(key) is None:
                self.poll(wait=True)

    def submit(self, job: Job, *, is_urgent: bool = False) -> bytes:
        """Returns the key of its result. Jobs start in the order in which they come, and only during a `poll`.
        Those that are urgent come first."""
        key = self.key(job)
        if is_urgent:
            self._urgent.append(key)
        if key in self._results or key in self._queued or key in self._running:
            return key
        if not key:
            self._results[key] = _TOO_DEEP
        elif key in self._earlier:
            self._results[key] = self._earlier.pop(key)
        elif self.cache and (stored := self.cache.get(key)):
            self._results[key] = decode(stored, job.returns)
        elif self.cache and (stored := self.cache.get(self._within_budget(key))):
            self._results[key] = Interrupted(stored.decode())
        else:
            self._queued[key] = job
        return key

    def result(self, key: bytes) -> Any:
        """None while it is not known."""
        return self._results.get(key)

    @property
    def is_busy(self) -> bool:
        """Whether any worker needs a `poll` to keep it to its budget."""
        return bool(self._queued or self._running or (self._pool and self._pool.has_abandoned))

    def poll(self, *, wait: bool) -> None:
        """Start the jobs that there is room for, and take the replies. It waits for one only a moment. A caller that
        does not `wait` has work of its own, and only an urgent job may take the last core from it."""
        self.pause()
        if self.is_busy:
            self._start_jobs(wait)
            for key, reply in self._workers().replies(wait=wait and self.is_busy):
                if key:  # and not a warm-up
                    self._take(key, reply)
            self._start_jobs(wait)

    def start_over(self) -> None:
        """For another check, with the same workers. Jobs that have not ended are given up, and faults are forgotten."""
        if self._pool:
            self._pool.abandon()
        for key, result in self._results.items():
            if not (isinstance(result, Interrupted) and is_fault(result.reason)):
                self._earlier[key] = result
        for key in list(islice(self._earlier, max(len(self._earlier) - max(_REMEMBERED, len(self._results)), 0))):
            del self._earlier[key]
        self._results, self._queued, self._running, self._retried = {}, OrderedDict(), {}, set()
        self._urgent.clear()

    def _start_jobs(self, is_caller_idle: bool) -> None:
        while self._queued:
            while self._urgent and self._urgent[0] not in self._queued:
                self._urgent.popleft()
            if not self._workers().has_room(spares_a_core=not (is_caller_idle or self._urgent)):
                return
            key = self._urgent.popleft() if self._urgent else next(iter(self._queued))
            job = self._queued.pop(key)
            try:
                pickled = pickle.dumps((job.function, job.arguments))
            except RecursionError:
                self._results[key] = _TOO_DEEP
                continue
            self._running[key] = job
            if reply := self._workers().submit(key, pickled):
                self._take(key, reply)

    def _take(self, key: bytes, reply: bytes) -> None:
        from percproof.run.worker import DEATH, OVERRUN, RESULT

        job, kind, data = self._running.pop(key), reply[:1], reply[1:]
        if kind == DEATH and key not in self._retried:
            self._retried.add(key)
            self._queued[key] = job
            self._urgent.appendleft(key)
            return
        try:
            self._results[key] = decode(data, job.returns) if kind == RESULT else Interrupted(data.decode())
        except RecursionError:
            self._results[key] = _TOO_DEEP
        except msgspec.DecodeError as error:
            self._results[key] = Interrupted(describe(error))
        if self.cache and kind == OVERRUN:
            self.cache.put(self._within_budget(key), data)
        elif self.cache and not isinstance(self._results[key], Interrupted):
            self.cache.put(key, data)
        self._report()

    def key(self, job: Job) -> bytes:
        name = f"{job.function.__module__}.{job.function.__qualname__}"
        try:
            return digest(self._salt, name.encode(), encode_canonically(job.arguments))
        except RecursionError:
            return b""

    def _within_budget(self, key: bytes) -> bytes:
        """The key under which it is noted that a job passed a limit. A theorem's own key has no budget in it."""
        return digest(key, encode_canonically(self._settings.budget))

    def _report(self) -> None:
        if self.progress and (total := len(self._results) + len(self._queued) + len(self._running)):
            self.progress(len(self._results), total)
