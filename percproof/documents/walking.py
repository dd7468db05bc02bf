"""The files that a command line means."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from pathspec import GitIgnoreSpec

from percproof.documents.files import FoundPath, Project, UnreadableError, repository_of
from percproof.documents.preambles import included_files
from percproof.documents.reading import FORMATS
from percproof.settings import Settings

Patterns = tuple[Path, GitIgnoreSpec]  # relative to the folder


def find_files(paths: Sequence[str], settings: Settings) -> list[str]:
    """Each file once, in a fixed order. A file that is named is never left out, and brings the chapters it includes."""
    excluded = (settings.root.resolve(), _patterns(settings.exclude))
    found: dict[str, str] = {}
    for path in map(os.fspath, paths):
        if path != "-" and os.path.isdir(path):
            files = list(_search(path, excluded))
        else:
            chapters = _chapters(path, settings.encoding)
            files = [path, *(file for file in chapters if not _ignored(Path(file).resolve(), False, [excluded]))]
        for file in files:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def _search(path: str, excluded: Patterns) -> Iterator[str]:
    top = Path(path).resolve()
    repository = repository_of(top) or top
    inherited = [_gitignore(folder) for folder in reversed(top.parents) if folder.is_relative_to(repository)]
    ignores = {top.parent: inherited}
    unlisted: list[OSError] = []
    for folder, subfolders, names in os.walk(path, onerror=unlisted.append):
        here = Path(folder).resolve()
        rules = ignores[here] = [*ignores[here.parent], _gitignore(here)]

        def wanted(name: str, is_folder: bool, here: Path = here, rules: list[Patterns] = rules) -> bool:
            hidden = name.startswith(".") or (is_folder and _is_installed(here / name))
            return not hidden and not any(_ignored(here / name, is_folder, each) for each in (rules, [excluded]))

        subfolders[:] = sorted(name for name in subfolders if wanted(name, True))
        for name in sorted(names):
            notes = Path(name).suffix.lower() in FORMATS and not Path(name).stem.endswith(".report")
            if notes and wanted(name, False) and os.path.isfile(here / name):
                file = FoundPath(os.path.join(folder, name).removeprefix("." + os.sep))
                file.folder = top
                yield file
    # Reading a folder that cannot be listed reports why.
    yield from (error.filename for error in unlisted)


def _is_installed(folder: Path) -> bool:
    return folder.name == "node_modules" or os.path.exists(folder / "pyvenv.cfg")


def _chapters(path: str, encoding: str) -> list[str]:
    if not path.endswith(".tex") or not os.path.isfile(path):
        return []
    project = Project(path, encoding)
    try:
        files = included_files(project, project.file, project.load(project.file))
    except UnreadableError:
        return []
    chapters = []
    for file in files:
        chapter = FoundPath(file if os.path.isabs(path) else os.path.relpath(file))
        chapter.folder = project.root
        chapters.append(chapter)
    return chapters


def _gitignore(folder: Path) -> Patterns:
    try:
        lines = (folder / ".gitignore").read_text(encoding="utf-8-sig", errors="replace").splitlines()
    except OSError:
        lines = []
    return folder, _patterns(lines)


def _patterns(lines: Sequence[str]) -> GitIgnoreSpec:
    """Like git, pass over a line that is no pattern."""
    valid = []
    for line in lines:
        try:
            GitIgnoreSpec.from_lines([line])
        except ValueError:
            continue
        valid.append(line)
    return GitIgnoreSpec.from_lines(valid)


def _ignored(path: Path, is_folder: bool, rules: list[Patterns]) -> bool:
    """The deepest list of patterns that speaks of `path` decides."""
    for folder, patterns in reversed(rules):
        if path.is_relative_to(folder):
            verdict = patterns.check_file(path.relative_to(folder).as_posix() + "/" * is_folder).include
            if verdict is not None:
                return verdict
    return False
