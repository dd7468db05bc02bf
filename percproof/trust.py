"""The checked folder may be a stranger's. Unless the user says so, it leads to no file outside its project."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from percproof.documents.files import FoundPath, repository_of
from percproof.documents.model import Problem


def is_in_project(path: str | Path, folder: Path) -> bool:
    """With its links followed. A folder's project is its git repository, and takes in the current folder if above."""
    folder, current = folder.resolve(), Path.cwd()
    project = repository_of(folder) or (current if folder.is_relative_to(current) else folder)
    return Path(os.path.realpath(path)).is_relative_to(project)


def without_escapes(found: Sequence[str], paths: Sequence[str], problems: list[Problem]) -> Iterator[str]:
    """A link that was only come upon must not put one of the user's other files into a report."""
    named = {os.path.realpath(path) for path in paths if not isinstance(path, FoundPath)}
    for path in found:
        is_unnamed_link = os.path.islink(path) and os.path.realpath(path) not in named
        if is_unnamed_link and isinstance(path, FoundPath) and not is_in_project(path, path.folder):
            problems.append(Problem(path, "this is a link to a file outside the project; name it to have it checked"))
        else:
            yield path
