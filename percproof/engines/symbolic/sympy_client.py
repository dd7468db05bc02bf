"""Putting a request to sympy, which runs in a process of its own.

sympy keeps tables, caches and random generators that no call resets, and stopping it leaves them half written. So in
our process, what it answers within a number of calls would depend on what it had been asked before.
"""

from __future__ import annotations

import atexit
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from functools import lru_cache
from threading import Lock
from typing import NamedTuple

MAX_CALLS = 360_000  # of Python functions, in one request
READY = b"percproof-sympy\n"
CAN_FORK = hasattr(os, "fork")


class Term(NamedTuple):
    """One of sympy's expressions, by the name of its class."""

    kind: str
    args: tuple[Term, ...] = ()
    data: tuple[int | str, ...] = ()  # of a Rational, its two parts; of a Symbol, its name and assumptions


class Reply(NamedTuple):
    answer: Term | None
    calls: int


class _Server:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = Lock()
        atexit.register(self.stop)

    def exchange(self, request: Term) -> Reply:
        """A death is not taken for "no answer", which would weaken a verdict in silence."""
        with self._lock:
            if reply := self._attempt(request) or self._attempt(request):
                return reply
        raise RuntimeError("sympy's process was lost twice")

    def _attempt(self, request: Term) -> Reply | None:
        reply: Reply | None = None
        try:
            with suppress(OSError, EOFError, pickle.UnpicklingError):
                process = self._running()
                assert process.stdin and process.stdout
                pickle.dump(request, process.stdin)
                process.stdin.flush()
                reply = pickle.load(process.stdout)
        finally:
            if reply is None or not CAN_FORK:
                self.stop()
        return reply

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(BrokenPipeError), process:  # it ends with its input
                pass

    def _running(self) -> subprocess.Popen[bytes]:
        if self._process is None:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.sympy_server"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONHASHSEED": "0", "PYTHONPATH": os.pathsep.join(sys.path)},
            )
            if READY not in (self._process.stdout or ()):  # Python may print as it starts
                raise EOFError
        return self._process


_SERVER = _Server()


@lru_cache(maxsize=256)
def ask(request: Term) -> Reply:
    return _SERVER.exchange(request)
