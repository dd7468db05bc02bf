"""Standard output and standard error."""

import io
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from percproof.documents.model import Problem
from percproof.errors import UsageError
from percproof.output.readable import printable
from percproof.output.wording import problem_line
from percproof.subjects.loading import SubjectError

if TYPE_CHECKING:
    from rich.text import Text

HANGING = " " * 10
_FORCING_COLOUR = ("FORCE_COLOR", "TTY_COMPATIBLE")  # rich decides what their values mean


def write(content: str | bytes) -> None:
    """For another program to read, so in UTF-8 whatever the locale."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    if sys.stdout.isatty():  # a patch has the notes' own bytes
        data = "\n".join(map(printable, data.decode(errors="replace").split("\n"))).encode()
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def show(text: "str | Text") -> None:
    """For a person to read: in colour on a terminal, and in the locale's encoding."""
    if not isinstance(text, str):
        is_styled = sys.stdout.isatty() or any(name in os.environ for name in _FORCING_COLOUR)
        text = _styled(text) if is_styled else text.plain  # rich's console is slow to import
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    print(text, end="", flush=True)


def _styled(text: "Text") -> str:
    """On a terminal, a long line breaks between words and hangs. In a pipe it stays whole, for grep."""
    from rich.console import Console

    console = Console(soft_wrap=True)
    with console.capture() as captured:
        for line in text.split("\n") if text else ():
            if sys.stdout.isatty() and line.cell_len > console.width > 4 * len(HANGING):
                first, *others = line.wrap(console, console.width - len(HANGING))
                console.print(first, *others, sep="\n" + HANGING)
            else:
                console.print(line)
    return captured.get()


def tell(problems: Iterable[Problem]) -> None:
    for problem in dict.fromkeys(problems):  # a missing file of macros is every document's problem
        print(problem_line(problem), file=sys.stderr)


def clear() -> None:
    if sys.stdout.isatty():
        from rich.console import Console

        Console().clear()


@contextmanager
def reporting_errors() -> Iterator[None]:
    """Ends the block with one line, when the user or the machine is at fault."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        tell([Problem(str(error.filename or ""), error.strerror or str(error))])
    except (UsageError, SubjectError) as error:
        tell([Problem("", str(error))])


@contextmanager
def progress() -> Iterator[Callable[[int, int], None]]:
    """Silent on a short run. Then a terminal gets one line that is rewritten, and a log a line now and then."""
    live = sys.stderr.isatty()
    delay, interval = (0.5, 0.1) if live else (5.0, 10.0)
    due, line = time.monotonic() + delay, ""

    def update(done: int, total: int) -> None:
        nonlocal due, line
        if done < total and time.monotonic() >= due:
            due, line = time.monotonic() + interval, f"checking: {done} of {total}".ljust(len(line) * live)
            print(line, end="\r" if live else "\n", file=sys.stderr, flush=True)

    try:
        yield update
    finally:
        if live and line:
            print(" " * len(line), end="\r", file=sys.stderr, flush=True)
