"""The user's errors, and the faults of percproof or of the machine. The front ends report each in one line."""

import os

# The message of every fault starts so, on a step as on a problem. What such a step says is no verdict on the notes.
FAULT = "an internal error"


def is_fault(message: str) -> bool:
    return message.startswith(FAULT)


def describe(error: BaseException) -> str:
    """One line that is enough for a bug report."""
    import traceback

    frame = traceback.extract_tb(error.__traceback__)[-1]
    message = " ".join(traceback.format_exception_only(error)[0].split())[:200]
    return f"{FAULT} stopped the check ({message}, in {frame.name} of {os.path.basename(frame.filename)})"


class UsageError(Exception):
    """The flags, the configuration or the baseline ask for something that cannot be done."""
