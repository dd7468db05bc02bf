"""`--since REF`: the notes are also checked as they were, and what was wrong then is not new."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from percproof.checking import pipeline
from percproof.documents.files import repository_of
from percproof.documents.model import Document
from percproof.documents.reading import FORMATS, UnreadableError, read_document
from percproof.errors import is_fault
from percproof.outcome import BARS, Outcome, below_bar, standing
from percproof.results import CheckedFile, Result
from percproof.revisions import Revision
from percproof.settings import Settings

# Files from which notes may take macros.
_SUPPORTING = {*FORMATS, ".sty", ".cls", ".def", ".yml", ".yaml", ".html"} - {".ipynb"}


def revisions(name: str, paths: Sequence[str]) -> list[Revision]:
    """One for each repository."""
    by_folder = {path if os.path.isdir(path) else os.path.dirname(path): path for path in paths}
    return list(dict.fromkeys(Revision.named(name, path) for path in by_folder.values()))


def apply_since(
    outcome: Outcome, name: str, found: Sequence[Revision], settings: Settings, progress: pipeline.Progress
) -> Outcome:
    older, problems = set[str](), []
    files = [file for file in outcome.report.files if any(_is_flagged(step, outcome) for step in file.results)]
    for revision in found:
        own = [file for file in files if repository_of(Path(file.document.path).resolve()) == revision.repository]
        versions = list(_versions(own, revision, settings))
        changed = [old for file, old in versions if old != file.document]
        then = pipeline.check_documents(changed, replace(settings, ranges=()), progress, advises=False)
        problems += [problem for problem in then.problems if is_fault(problem.message)]
        results = {file.document.path: file.results for file in then.files}
        for file, old in versions:
            older.update(_as_before(file.results, file.results if old == file.document else results.get(old.path, ())))
    report = replace(outcome.report, problems=(*outcome.report.problems, *problems))
    return replace(outcome, report=report, known=outcome.known | older, older=frozenset(older), since=name)


def _is_flagged(step: Result, outcome: Outcome) -> bool:
    return below_bar(step, "unread") and step.id not in outcome.known


def _versions(
    files: Sequence[CheckedFile], revision: Revision, settings: Settings
) -> Iterator[tuple[CheckedFile, Document]]:
    """Each file with its text and macros as they were, under its present name. A new file has no such version."""

    def inside(path: str | Path) -> Path | None:
        real = Path(path).resolve()
        return real.relative_to(revision.repository) if real.is_relative_to(revision.repository) else None

    def is_gone(path: Path) -> bool:
        return path.suffix.lower() in FORMATS and not os.path.lexists(revision.repository / path)

    named = {inside(path) for path in (*map(str, settings.macros), *(file.document.path for file in files))}
    with TemporaryDirectory(prefix="percproof-") as name:
        folder = Path(name).resolve()
        paths = revision.extract(folder, lambda p: p in named or p.suffix.lower() in _SUPPORTING or is_gone(p))
        macros = (folder / own if (own := inside(path)) else path for path in settings.macros)
        then = replace(settings, macros=tuple(filter(os.path.isfile, macros)))

        @cache
        def read(path: Path) -> Document | None:
            with suppress(UnreadableError):
                return read_document(str(folder / path), then)
            return None

        gone = list(filter(is_gone, paths))
        for file in files:
            path = inside(file.document.path)
            if path not in paths and (path := _moved_from(file.document, {each: read(each) for each in gone})):
                gone.remove(path)
            if path and (old := read(path)):
                yield file, replace(old, path=file.document.path)


def _moved_from(document: Document, gone: Mapping[Path, Document | None]) -> Path | None:
    """As git finds a rename: at least half of the lines are the same."""
    lines = set(document.text.split("\n")) - {""}
    texts = {path: set(old.text.split("\n")) - {""} for path, old in gone.items() if old}
    shares = {path: len(lines & old) / max(len(lines), len(old), 1) for path, old in texts.items()}
    return max((path for path in shares if shares[path] >= 0.5), key=shares.__getitem__, default=None)


def _as_before(now: Sequence[Result], then: Sequence[Result]) -> Iterator[str]:
    """The ids of the unsettled steps that were no better then. Copies of a formula are told apart by their order."""
    texts = [["".join(step.text.split()) for step in steps] for steps in (then, now)]
    blocks = SequenceMatcher(None, texts[0], texts[1]).get_matching_blocks()
    partners = {new + at: old + at for old, new, size in blocks for at in range(size)}
    moved = defaultdict(list)
    for old in sorted(set(range(len(then))) - set(partners.values())):
        moved[texts[0][old]].append(old)
    for new, step in enumerate(now):
        if new not in partners and moved[texts[1][new]]:
            partners[new] = moved[texts[1][new]].pop(0)
        if (grade := standing(step)) in BARS and new in partners and below_bar(then[partners[new]], grade):
            yield step.id
