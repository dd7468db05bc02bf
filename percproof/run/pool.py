"""Worker processes, and the watch that is kept on them.

They are plain subprocesses: `multiprocessing` would import the caller's main script again, or fork its threads.
"""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread

import psutil

from percproof.errors import FAULT
from percproof.files import OWN_FOLDER
from percproof.goals import Budget
from percproof.run.worker import DEATH, LENGTH_BYTES, OVERRUN, READY

_HOME = str(OWN_FOLDER.parent)
_TICK = 0.05  # seconds between two looks at the workers
_WAIT_BEFORE_GROWING = 0.4  # seconds; a few jobs are done sooner than another worker could load the engines
_GRACE = 2.0  # seconds for a job that is no longer wanted, which mostly ends sooner than another worker could start
_MEGABYTE = 2**20
_RETIRING_SIZE = 450 * _MEGABYTE  # the engines' own caches only grow
_LEAST_PATIENCE = 2.0
_MOST_WORKERS = 8  # by default, as each takes a few hundred megabytes
_BOOT = "import sys; sys.path[:] = sys.argv[1:]; from percproof.run.worker import main; main()"
_THREAD_COUNTS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "RAYON_NUM_THREADS",
)
_ENVIRONMENT = {"PYTHONHASHSEED": "0", **dict.fromkeys(_THREAD_COUNTS, "1")}


class Worker:
    """A process, and a thread that talks to it, since not every system can wait on several pipes at once."""

    def __init__(self, replies: "SimpleQueue[tuple[Worker, bytes]]", paths: list[str]) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _BOOT, *paths],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=OWN_FOLDER,
            env=os.environ | _ENVIRONMENT,
            # Ctrl-C is for the parent alone: a solver would take it for a reason to answer "unknown".
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._watched = psutil.Process(self._process.pid)
        self._jobs: SimpleQueue[bytes] = SimpleQueue()
        self._at_start: tuple[float, int] | None = None
        self._last_seconds = self._helpers_seconds = 0.0
        self._idle_ticks = 0
        Thread(target=self._converse, args=(replies,), daemon=True).start()

    def submit(self, job: bytes) -> None:
        self._at_start, self._idle_ticks = None, 0
        self._jobs.put(job)

    def overrun(self, budget: Budget) -> bytes:
        """The reply for a job that must be stopped. Time is the processor's, so a busy machine changes nothing."""
        seconds, size = self._usage()
        self._idle_ticks = self._idle_ticks + 1 if seconds == self._last_seconds else 0
        self._last_seconds = seconds
        if self._idle_ticks * _TICK > max(budget.seconds, _LEAST_PATIENCE):
            waited_for, self._helpers_seconds = self._helpers_seconds, self._seconds_of_helpers()
            self._idle_ticks = 0
            if waited_for == self._helpers_seconds:
                return _death("it stopped making progress")
        if at_start := self._at_start:
            if seconds - at_start[0] > budget.seconds:
                return OVERRUN + f"the check ran past its limit of {budget.seconds:g} s".encode()
            if size - at_start[1] > budget.megabytes * _MEGABYTE:
                return OVERRUN + f"the check ran past its limit of {budget.megabytes} MB of memory".encode()
        return b""

    def is_fit(self) -> bool:
        return self._process.poll() is None and self._usage()[1] < _RETIRING_SIZE

    def stop(self) -> None:
        if sys.platform != "win32" and self._process.returncode is None:
            with suppress(OSError):  # the group also holds the processes that it has started
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._jobs.put(b"")
        self._process.wait()

    def _usage(self) -> tuple[float, int]:
        try:
            return sum(self._watched.cpu_times()[:2]), self._watched.memory_info().rss
        except psutil.Error:
            return 0.0, 0

    def _seconds_of_helpers(self) -> float:
        """A worker that waits for sympy's process is idle itself."""
        try:
            return sum(sum(helper.cpu_times()[:4]) for helper in self._watched.children(recursive=True))
        except psutil.Error:  # one has just ended, which is progress
            return self._helpers_seconds + 1

    def _converse(self, replies: "SimpleQueue[tuple[Worker, bytes]]") -> None:
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers
        with suppress(OSError, psutil.Error), requests, answers:
            # Python may print as it starts, and on Windows the process that we started is only a launcher.
            ready = next((line for line in answers if line.startswith(READY)), None)
            self._watched = psutil.Process(int(ready.removeprefix(READY))) if ready else self._watched
            while ready and (job := self._jobs.get()):
                self._at_start = self._usage()
                requests.write(len(job).to_bytes(LENGTH_BYTES) + job)
                requests.flush()
                if not (answer := answers.readline()).endswith(b"\n"):
                    break
                replies.put((self, answer[:-1]))
        replies.put((self, _death(_cause(self._process.wait()))))


class Pool:
    def __init__(self, size: int | None, budget: Budget, has_plug_in: bool) -> None:
        # Only a plug-in may import from the current folder, and there a `random.py` must shadow nothing.
        paths = list(map(os.path.abspath, sys.path))
        current = [path for path in paths if path == os.getcwd() != _HOME]
        self._paths = [path for path in paths if path not in current] + (current if has_plug_in else [])
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self._size = size or min(cores or 1, _MOST_WORKERS)
        self._beside_the_caller = min(self._size, max((cores or 1) - 1, 1))
        self._budget = budget
        self._idle: list[Worker] = []
        self._busy: dict[Worker, bytes] = {}  # to the key of its job
        self._replies: SimpleQueue[tuple[Worker, bytes]] = SimpleQueue()
        self._abandoned: dict[Worker, float] = {}  # to when it will be stopped
        self._next_look = 0.0
        self._grows_at: float | None = None

    def start(self, job: bytes, count: int) -> None:
        """Set the first workers going on a job whose answer does not matter."""
        with suppress(OSError):  # reported when a real job needs a worker
            for _ in range(min(self._size, count)):
                worker = Worker(self._replies, self._paths)
                self._busy[worker] = b""
                worker.submit(job)

    def has_room(self, *, spares_a_core: bool) -> bool:
        if len(self._busy) >= (self._beside_the_caller if spares_a_core else self._size):
            return False
        if self._idle or not self._busy:
            return True
        self._grows_at = self._grows_at or time.monotonic() + _WAIT_BEFORE_GROWING
        return time.monotonic() >= self._grows_at

    def submit(self, key: bytes, job: bytes) -> bytes:
        """Start a pickled job. Returns its reply if it cannot be started."""
        try:
            worker = self._free_worker()
        except OSError as error:
            return _death(f"none could be started: {error.strerror}")
        self._busy[worker] = key
        worker.submit(job)
        return b""

    def abandon(self) -> None:
        """The answers to the jobs that are running no longer matter."""
        self._grows_at = None
        for worker in (worker for worker, key in self._busy.items() if key):
            self._busy[worker], self._abandoned[worker] = b"", time.monotonic() + _GRACE

    @property
    def has_abandoned(self) -> bool:
        return bool(self._abandoned)

    def close(self) -> None:
        for worker in (*self._busy, *self._idle):
            worker.stop()
        self._busy.clear()
        self._idle.clear()

    def _free_worker(self) -> Worker:
        while self._idle:
            if (worker := self._idle.pop()).is_fit():
                return worker
            worker.stop()
        return Worker(self._replies, self._paths)

    def replies(self, *, wait: bool) -> Iterator[tuple[bytes, bytes]]:
        """The keys and replies of the jobs that have ended. It waits for one no longer than a tick."""
        with suppress(Empty):
            while True:
                worker, reply = self._replies.get(wait, _TICK)
                wait = False
                if worker in self._busy:  # and not one that we have stopped
                    self._idle.append(worker)
                    self._abandoned.pop(worker, None)
                    yield self._busy.pop(worker), reply
        if (now := time.monotonic()) >= self._next_look:
            self._next_look = now + _TICK
            for worker in list(self._busy):
                if (reply := worker.overrun(self._budget)) or now > self._abandoned.get(worker, now):
                    worker.stop()
                    self._abandoned.pop(worker, None)
                    yield self._busy.pop(worker), reply


def _death(cause: str) -> bytes:
    """Only a job's second death is ever reported."""
    return DEATH + f"{FAULT} stopped the check (its worker process was lost twice: {cause})".encode()


def _cause(status: int) -> str:
    return str(signal.strsignal(-status)) if status < 0 else f"exit status {status}"
