"""Faults of percproof or of the machine. Each is reported and fails the run, and none costs the other results."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from percproof.documents.model import Position, Problem
from percproof.errors import describe, is_fault
from percproof.results import CheckedFile
from percproof.subjects.loading import SubjectError


@contextmanager
def contained(path: str, problems: list[Problem]) -> Iterator[None]:
    """An exception ends the work on this file alone."""
    try:
        yield
    except (SubjectError, BrokenPipeError):
        raise
    except Exception as error:
        problems.append(Problem(path, describe(error)))


def as_problems(files: Sequence[CheckedFile], of_jobs: Sequence[str]) -> list[Problem]:
    """One for each fault in each file, at its first step. A job's fault that no step shows belongs to the run."""
    found: dict[tuple[str, str], Problem] = {}
    for result in (result for file in files for result in file.results if is_fault(result.message)):
        place = Position(result.line, result.column, result.cell)
        found.setdefault((result.path, result.message), Problem(result.path, result.message, "error", place))
    unplaced = (reason for reason in dict.fromkeys(of_jobs) if not any(reason in message for _, message in found))
    return [*found.values(), *(Problem("", reason) for reason in unplaced)]
