"""The files that a command line means."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from percproof.documents.files import FoundPath, Project, UnreadableError, repository_of
from percproof.documents.preambles import included_files
from percproof.documents.reading import FORMATS
from percproof.files import relative
from percproof.settings import Settings

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

    Rules = list[tuple[Path, GitIgnoreSpec]]  # patterns with the folder that they start from; later ones win

_GENERATED = frozenset({"_build", "_site", "_book", "_freeze", "_manuscript", "node_modules"})
_MARKS_OF_FOLDER = ("pyvenv.cfg", "conda-meta", "CACHEDIR.TAG")
_BOOKS = frozenset({"_quarto.yml", "_quarto.yaml", "_bookdown.yml"})  # their LaTeX is named after the title
_SOURCES = frozenset({".qmd", ".rmd", ".md", ".markdown", ".ipynb"})
_OUR_REPORT = re.compile(rb"\A(?:\xef\xbb\xbf)?<!-- Written by percproof\. -->")
_BY_PANDOC = re.compile(
    rb"% Options for packages loaded elsewhere|LaTeX via pandoc|\\tightlist|\\pandocbounded|\\hypertarget\{[^{}]*\}\{%"
)
_HEAD = 50_000  # bytes, in which a file shows what made it


def find_files(paths: Sequence[str], settings: Settings) -> list[str]:
    """Each file once, in a fixed order. A file that is named is never left out, and brings the chapters it includes."""
    excluded = _rules(settings.root.resolve(), settings.exclude)
    found: dict[str, str] = {}
    for path in map(os.fspath, paths):
        is_folder = path != "-" and os.path.isdir(path)
        for file in _search(path, excluded) if is_folder else (path, *_chapters(path, settings.encoding, excluded)):
            real = os.path.realpath(file)
            if real not in found or (isinstance(found[real], FoundPath) and not isinstance(file, FoundPath)):
                found[real] = file
    return list(found.values())


def is_excluded(path: str, settings: Settings) -> bool:
    return _is_ignored(Path(path).resolve(), _rules(settings.root.resolve(), settings.exclude))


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
        files = [here / name for name in sorted(names) if _is_wanted_file(here / name, rules)]
        sources = {file.stem for file in files if file.suffix.lower() in _SOURCES}
        for file in files:
            has_source = file.stem in sources or (sources and not _BOOKS.isdisjoint(names))
            if not (has_source and file.suffix.lower() == ".tex" and _starts_with(file, _BY_PANDOC)):
                yield FoundPath.under(top, os.path.join(folder, file.name).removeprefix("." + os.sep))
    yield from (error.filename for error in unlisted)  # reading one reports why it could not be listed


def _is_wanted_folder(folder: Path, rules: Rules) -> bool:
    generated = folder.name in _GENERATED or any(os.path.exists(folder / mark) for mark in _MARKS_OF_FOLDER)
    return not (folder.name.startswith(".") or generated or _is_ignored(folder, rules, "/"))


def _is_wanted_file(file: Path, rules: Rules) -> bool:
    notes = file.suffix.lower() in FORMATS and not file.name.startswith(".")
    return notes and os.path.isfile(file) and not _is_ignored(file, rules) and not _starts_with(file, _OUR_REPORT)


def _starts_with(file: Path, mark: re.Pattern[bytes]) -> bool:
    with suppress(OSError), file.open("rb") as stream:  # reading it reports the error
        return bool(mark.search(stream.read(_HEAD)))
    return False


def _chapters(path: str, encoding: str | None, excluded: Rules) -> Iterator[str]:
    if path.lower().endswith(".tex") and os.path.isfile(path):
        project = Project(path, encoding)
        with suppress(UnreadableError):  # reading the file reports it
            for file in included_files(project, project.file, project.load(project.file)):
                if not _is_ignored(file, excluded):
                    yield FoundPath.under(project.root, str(file) if os.path.isabs(path) else relative(file))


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
