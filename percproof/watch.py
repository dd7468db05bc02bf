"""Checking again when a file is saved, and only the files that it changes."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path

import watchfiles

from percproof.checking import faults
from percproof.checking.ranges import files_to_read
from percproof.checking.session import Session
from percproof.documents.files import Shelf
from percproof.documents.model import Document, Problem
from percproof.documents.reading import UnreadableError, read_document
from percproof.errors import is_fault
from percproof.results import CheckedFile, Report
from percproof.settings import Settings

_PASSED_OVER = watchfiles.DefaultFilter.ignore_entity_patterns  # with the files of a cache that is in the project
_UNCHECKED = Problem("", "not checked yet")
_MACRO_SUFFIXES = (".tex", ".sty", ".yml", ".yaml")  # files from which other files take macros


def saves(paths: Sequence[str], read: Callable[[], Collection[str]]) -> Iterator[set[str] | None]:
    """The real paths of each batch of changed files, among `paths` and the files that have been `read` so far. None
    means that any may have changed. It comes at once, and whenever another folder has had to be watched."""

    def folders() -> set[str]:
        # An editor may save by replacing the file, so it is the folder that must be watched.
        real = map(os.path.realpath, (*paths, *read()))
        return set(filter(os.path.isdir, {path if os.path.isdir(path) else os.path.dirname(path) for path in real}))

    while True:
        watched = folders()
        batches = watchfiles.watch(
            *watched,
            watch_filter=watchfiles.DefaultFilter(ignore_entity_patterns=[*_PASSED_OVER, r"\.(evidence|steps|tmp)$"]),
            recursive=any(map(os.path.isdir, paths)),
            rust_timeout=200,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        for index, batch in enumerate(batches):
            if batch or index == 0:
                yield {os.path.realpath(path) for _, path in batch} if index else None
                if folders() != watched:
                    break
        else:
            return
        batches.close()


class Watcher:
    """Keeps each file's results until its text, its macros or the settings change."""

    def __init__(self) -> None:
        self._session: Session | None = None
        self._read: dict[str, Document | Problem] = {}  # a file as it was last read, or why it could not be
        self._drawn_on: set[str] = set()  # the files in which macros were found, or looked for
        self._files: dict[str, CheckedFile] = {}
        self._problems: list[Problem] = []

    def files(self) -> set[str]:
        return {*self._read, *self._drawn_on}

    def close(self) -> None:
        if self._session:
            self._session.close()

    def check(
        self,
        paths: Sequence[str],
        settings: Settings,
        saved: set[str] | None,
        progress: Callable[[int, int], None] | None,
    ) -> Report:
        if not (self._session and self._session.settings == settings):
            self.close()
            self._session, self._read = Session(settings), {}
        if saved is None or any(path in self._drawn_on or Path(path).suffix in _MACRO_SUFFIXES for path in saved):
            unsaved = {}
        else:
            unsaved = {
                path: read
                for path, read in self._read.items()
                if read is not _UNCHECKED and os.path.realpath(path) not in saved
            }
        shelf, unread = Shelf(), list[Problem]()
        now = {
            path: unsaved.get(path) or _read(path, settings, shelf) for path in files_to_read(paths, settings, unread)
        }
        self._drawn_on |= {*map(str, shelf.sought), *map(os.path.realpath, settings.macros)}
        unread += (read for read in now.values() if isinstance(read, Problem))
        if now != self._read:
            changed = {path: read for path, read in now.items() if read != self._read.get(path)}
            self._read = dict.fromkeys(now, _UNCHECKED)  # if the check fails, nothing that is kept can be trusted
            fresh = self._session.check([read for read in changed.values() if isinstance(read, Document)], progress)
            kept = [problem for problem in self._problems if problem.path in now and problem.path not in changed]
            self._problems = list(dict.fromkeys([*kept, *fresh.problems]))
            self._files = {path: file for path, file in self._files.items() if path in now and path not in changed}
            self._files |= {file.document.path: file for file in fresh.files}
            self._session.keep_only(now)
            if not any(is_fault(problem.message) for problem in fresh.problems):
                self._read = now
        return Report(tuple(self._files[path] for path in now if path in self._files), (*unread, *self._problems))


def _read(path: str, settings: Settings, shelf: Shelf) -> Document | Problem:
    problems: list[Problem] = []
    with faults.contained(path, problems):
        try:
            return read_document(path, settings, shelf)
        except UnreadableError as error:
            return Problem(error.path, error.reason)
    return problems[0]
