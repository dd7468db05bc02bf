"""Places as a code host wants them: a path from the checkout, and lines of the file as it is stored."""

from pathlib import Path

from percproof.results import Result


def repository_path(path: str) -> str:
    file = Path(path)
    return (file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file).as_posix()


def file_region(step: Result) -> tuple[int, int, int, int]:
    """A cell's lines are not those of the notebook's JSON, so there the message has to name the place."""
    return (1, 1, 1, 2) if step.cell else (step.line, step.column, step.end_line, step.end_column)
