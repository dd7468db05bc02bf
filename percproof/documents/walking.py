"""The files that a command line means."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from percproof.documents.files import FoundPath, Project, UnreadableError, repository_of
from percproof.documents.preambles import included_files
from percproof.documents.reading import FORMATS
from percproof.settings import Settings

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

    Rules = list[tuple[Path, GitIgnoreSpec]]  # patterns with the folder that they start from; later ones win


def find_files(paths: Sequence[str], settings: Settings) -> list[str]:
    """Each file once, in a fixed order. A file that is named is never left out, and brings the chapters it includes."""
    excluded = _rules(settings.root.resolve(), settings.exclude)
    found: dict[str, str] = {}
    for path in map(os.fspath, paths):
        is_folder = path != "-" and os.path.isdir(path)
        for file in _search(path, excluded) if is_folder else (path, *_chapters(path, settings.encoding, excluded)):
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def _search(path: str, excluded: Rules) -> Iterator[str]:
    top = Path(path).resolve()
    repository = repository_of(top) or top
    above = [folder for folder in reversed(top.parents) if folder.is_relative_to(repository)]
    ignored = {top.parent: [rule for folder in above for rule in _gitignore(folder)]}
    unlisted: list[OSError] = []
    for folder, subfolders, names in os.walk(path, onerror=unlisted.append):
        here = Path(folder).resolve()
        ignored[here] = ignored[here.parent] + _gitignore(here)
        rules = ignored[here] + excluded
        subfolders[:] = sorted(name for name in subfolders if _is_wanted_folder(here / name, rules))
        for name in sorted(names):
            if _is_wanted_file(here / name, rules):
                yield FoundPath.under(top, os.path.join(folder, name).removeprefix("." + os.sep))
    yield from (error.filename for error in unlisted)  # reading one reports why it could not be listed


def _is_wanted_folder(folder: Path, rules: Rules) -> bool:
    installed = folder.name == "node_modules" or os.path.exists(folder / "pyvenv.cfg")
    return not (folder.name.startswith(".") or installed or _is_ignored(folder, rules, "/"))


def _is_wanted_file(file: Path, rules: Rules) -> bool:
    notes = file.suffix.lower() in FORMATS and not file.name.startswith(".") and not file.stem.endswith(".report")
    return notes and os.path.isfile(file) and not _is_ignored(file, rules)


def _chapters(path: str, encoding: str, excluded: Rules) -> Iterator[str]:
    if path.lower().endswith(".tex") and os.path.isfile(path):
        project = Project(path, encoding)
        with suppress(UnreadableError):  # reading the file reports it
            for file in included_files(project, project.file, project.load(project.file)):
                if not _is_ignored(file, excluded):
                    yield FoundPath.under(project.root, str(file) if os.path.isabs(path) else os.path.relpath(file))


def _gitignore(folder: Path) -> Rules:
    try:
        return _rules(folder, (folder / ".gitignore").read_text(encoding="utf-8-sig", errors="replace").splitlines())
    except OSError:
        return []


def _rules(folder: Path, lines: Sequence[str]) -> Rules:
    if not lines:
        return []
    from pathspec import GitIgnoreSpec  # slow to import, and seldom needed for files that are named

    patterns: list[Any] = []
    for line in lines:
        with suppress(ValueError):  # like git, pass over a line that is no pattern
            patterns += GitIgnoreSpec.from_lines([line]).patterns
    return [(folder, GitIgnoreSpec(patterns))]


def _is_ignored(path: Path, rules: Rules, ending: str = "") -> bool:
    for folder, patterns in reversed(rules):
        if path.is_relative_to(folder):
            verdict = patterns.check_file(path.relative_to(folder).as_posix() + ending).include
            if verdict is not None:
                return verdict
    return False
