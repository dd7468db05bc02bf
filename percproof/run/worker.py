"""The program of a worker process.

It reads jobs from standard input, each a length and a pickle, and answers each with one line: `RESULT` and JSON, or
`FAILURE` and a reason. Its first line is `READY` and its process id.
"""

import ctypes
import gc
import os
import pickle
import signal
import sys
from queue import SimpleQueue
from threading import Thread
from typing import BinaryIO

from percproof.errors import describe
from percproof.run.encoding import encode

READY, RESULT, FAILURE = b"percproof-worker ", b"=", b"!"
DEATH = b"x"  # stands for the reply of a worker that is gone
OVERRUN = b">"  # and for that of one that was stopped at a limit of its budget
LENGTH_BYTES = 8
_PR_SET_PDEATHSIG = 1


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1):  # so that nothing a job prints or reads, even from C, touches the channel
        os.dup2(nowhere, descriptor)
    if sys.platform == "linux":  # the kernel can end us even inside a call that holds the interpreter's lock
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    gc.set_threshold(100_000)  # most of what a job builds has no cycles
    sys.setrecursionlimit(5000)  # trees may be 200 deep, and a walk takes several frames a level

    jobs: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_listen, args=(requests, jobs), daemon=True).start()
    reply, loaded = b"\n" + READY + str(os.getpid()).encode(), 0
    while True:
        replies.write(reply + b"\n")
        replies.flush()
        reply = _answer(jobs.get())
        if len(sys.modules) > loaded:  # what has been imported stays, so no collection need look at it again
            loaded = len(sys.modules)
            gc.freeze()


def _listen(requests: BinaryIO, jobs: SimpleQueue[bytes]) -> None:
    """The input ends when the parent does, and then we end too, even in the middle of a job."""
    while length := requests.read(LENGTH_BYTES):
        jobs.put(requests.read(int.from_bytes(length)))
    os._exit(0)


def _answer(job: bytes) -> bytes:
    try:
        function, arguments = pickle.loads(job)
        return RESULT + encode(function(*arguments))
    except RecursionError:
        reason = "the claim is nested too deeply"
    except BaseException as error:  # a job may even call sys.exit
        reason = describe(error)
    return FAILURE + reason.encode(errors="replace")
