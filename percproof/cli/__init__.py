"""The `percproof` command. Nothing heavy is imported until the arguments are known, so that --help is quick."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence

INTERRUPTED, PIPE_CLOSED = 130, 141  # as a shell reports SIGINT and SIGPIPE


def main(argv: Sequence[str] | None = None) -> int:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the shell
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
    gc.set_threshold(1_000_000)  # trees have no cycles, and looking for some would take a fifth of the time
    atexit.register(gc.freeze)  # nor need Python look as it exits
    try:
        from percproof.cli.arguments import parse

        arguments = parse(argv)
        from percproof.cli.commands import run

        return run(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return PIPE_CLOSED
    except Exception:
        # Python's own status for a crash is 1, which would say that a formula is wrong.
        import traceback

        traceback.print_exc()
        print("percproof: error: this is a bug in percproof, not in your notes", file=sys.stderr)
        return 2
    finally:
        _drop_unwritable_output()


def _drop_unwritable_output() -> None:
    """Python flushes once more as it exits, and would complain again of a closed pipe or a full disk."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
