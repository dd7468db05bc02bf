"""Checking again when a file is saved, and only the files that it changes."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import watchfiles

from percproof.checking import pipeline
from percproof.documents.model import Document, Problem
from percproof.documents.reading import UnreadableError, read_document
from percproof.documents.walking import find_files
from percproof.errors import is_fault
from percproof.results import CheckedFile, Report
from percproof.settings import Settings

_PASSED_OVER = watchfiles.DefaultFilter.ignore_entity_patterns  # with the files of a cache that is in the project
_MACRO_SUFFIXES = (".tex", ".sty", ".yml", ".yaml")  # files from which other files take macros


def saves(paths: Sequence[str]) -> Iterator[set[str]]:
    """The real paths of each batch of changed files. The first batch comes at once, as soon as none can be missed."""
    # An editor may save by replacing the file, so it is the folder that must be watched.
    folders = {path if os.path.isdir(path) else os.path.dirname(path) for path in map(os.path.realpath, paths)}
    batches = watchfiles.watch(
        *filter(os.path.isdir, folders),
        watch_filter=watchfiles.DefaultFilter(ignore_entity_patterns=[*_PASSED_OVER, r"\.(evidence|steps|tmp)$"]),
        recursive=any(map(os.path.isdir, paths)),
        rust_timeout=200,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    for index, batch in enumerate(batches):
        if batch or index == 0:
            yield {os.path.realpath(path) for _, path in batch}


class Watcher:
    """Keeps each file's results until its text, its macros or the settings change."""

    def __init__(self) -> None:
        self._settings: Settings | None = None
        self._read: dict[str, Document | str] = {}  # a file as it was last read, or why it could not be
        self._files: dict[str, CheckedFile] = {}
        self._problems: list[Problem] = []

    def check(
        self, paths: Sequence[str], settings: Settings, saved: set[str], progress: Callable[[int, int], None] | None
    ) -> Report:
        before = self._read if settings == self._settings else {}
        macros = {os.path.realpath(path) for path in settings.macros}
        any_may_differ = any(path in macros or Path(path).suffix in _MACRO_SUFFIXES for path in saved)

        def current(path: str) -> Document | str:
            unsaved = path in before and not any_may_differ and os.path.realpath(path) not in saved
            return before[path] if unsaved else _read(path, settings)

        now = {path: current(path) for path in find_files(paths, settings)}
        changed = [path for path in now if now[path] != before.get(path)]
        if now != before or settings != self._settings:
            self._settings = None  # if the check fails, nothing that is kept can be trusted
            fresh = pipeline.check_paths(changed, settings, progress)
            kept = [problem for problem in self._problems if problem.path in now and problem.path not in changed]
            self._problems = list(dict.fromkeys([*kept, *fresh.problems]))
            self._files = {path: file for path, file in self._files.items() if path in now and path not in changed}
            self._files |= {file.document.path: file for file in fresh.files}
            self._read = now
            self._settings = None if any(is_fault(problem.message) for problem in fresh.problems) else settings
        return Report(tuple(self._files[path] for path in now if path in self._files), tuple(self._problems))


def _read(path: str, settings: Settings) -> Document | str:
    try:
        return read_document(path, settings)
    except UnreadableError as error:
        return str(error)
