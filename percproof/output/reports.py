"""Writes the proof reports of a run: Markdown, JSON, HTML and certificates for each input, and an index."""

import errno
import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from percproof.checking import certificates
from percproof.documents.model import Problem
from percproof.output.json_format import report_json
from percproof.output.pages.figures import Drawing, draw
from percproof.output.pages.html_format import html_index, html_reports, report_body
from percproof.output.pages.markdown_format import markdown_index, markdown_report
from percproof.results import CheckedFile, Report

INDEX = "index"
MAX_NAME_BYTES = 255
# How each file that is written here begins. Any other file is the user's.
_OURS = re.compile(rb'Written by percproof|content="percproof"|<dc:title>percproof<|\A\{\s*"schema"')


def write_reports(report: Report, directory: Path) -> list[Path]:
    """Returns the files written. After an OSError, the reports that were there before are as they were."""
    contents = {directory / name: content for name, content in _render(report)}
    inputs = {Path(file.document.path).resolve() for file in report.files}
    for target in contents:
        if not target.parent.resolve().is_relative_to(directory.resolve()):
            raise FileExistsError(errno.EEXIST, "this link leads out of the folder for the reports", str(target.parent))
        if target.exists() and (target.resolve() in inputs or not _is_ours(target)):
            raise FileExistsError(errno.EEXIST, "a report would overwrite this file of yours", str(target))
    try:
        _write_together(contents, directory)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(directory)) from error
    return list(contents)


def _render(report: Report) -> Iterator[tuple[str, bytes]]:
    files = _by_name(report.files)
    bodies, texts = {}, {}
    for name, file in files.items():
        problems = tuple(problem for problem in report.problems if problem.path == file.document.path)
        named_problems = [replace(problem, path=name) for problem in problems]
        figures = _figures(file, Path(name).name)
        bodies[name] = report_body(file, name, list(figures.values()), named_problems)
        texts[f"{name}.report.md"] = markdown_report(file, name, figures, named_problems)
        portable = _portable(file, problems, name)
        texts[f"{name}.report.json"] = json.dumps(report_json(portable), indent=2) + "\n"
        texts[name + certificates.SUFFIX] = certificates.render_certificates(portable.files[0])
        yield from ((str(Path(name).with_name(target)), f.svg) for target, f in figures.items() if f.svg)
    texts |= {f"{name}.report.html": page for name, page in html_reports(bodies).items()}
    names = {file.document.path: name for name, file in files.items()}
    others = [
        replace(problem, path=names.get(problem.path, Path(problem.path).name))
        for problem in report.problems
        if problem.path not in names or problem.severity == "error"
    ]
    texts[f"{INDEX}.report.md"] = markdown_index(files, others)
    texts[f"{INDEX}.report.html"] = html_index(files, others)
    yield from ((name, text.encode("utf-8", "replace")) for name, text in texts.items())


def _by_name(files: tuple[CheckedFile, ...]) -> dict[str, CheckedFile]:
    """A file's own name, under as many of its folders as tell it from its namesakes, whatever their case."""
    paths = [Path(os.path.abspath(file.document.path)) for file in files]
    namesakes = defaultdict(list)
    for path in paths:
        namesakes[path.name.casefold()].append(path.parent)
    named, taken = {}, {INDEX}
    for file, path in zip(files, paths, strict=True):
        relative = path.relative_to(os.path.commonpath(namesakes[path.name.casefold()])).as_posix()
        relative = re.sub(r'[<>:"|?*\\\x00-\x1f\ud800-\udfff]', "_", relative)  # not every system allows these
        folder, slash, stem = relative.rpartition("/")
        name = relative = folder + slash + _fitted(stem, MAX_NAME_BYTES - len(certificates.SUFFIX))
        copy = 1
        while name.casefold() in taken:
            copy += 1
            name = f"{copy}/{relative}"
        taken.add(name.casefold())
        named[name] = file
    return named


def _fitted(stem: str, room: int) -> str:
    """The stem, cut to so many bytes. A digest keeps two long names apart."""
    data = stem.encode()
    return stem if len(data) <= room else f"{data[: room - 9].decode(errors='ignore')}~{sha256(data).hexdigest()[:8]}"


def _portable(file: CheckedFile, problems: tuple[Problem, ...], name: str) -> Report:
    """A report is handed on, so a path from this machine's root gives way to the report's own name."""
    path = file.document.path
    if not os.path.isabs(path):
        return Report((file,), problems)

    def renamed(place: str) -> str:
        return name + place.removeprefix(path)

    results = tuple(
        replace(
            result,
            id=renamed(result.id),
            path=name,
            rests_on=tuple(map(renamed, result.rests_on)),
            caused_by=result.caused_by and renamed(result.caused_by),
        )
        for result in file.results
    )
    moved = replace(file, document=replace(file.document, path=name), results=results)
    return Report((moved,), tuple(replace(problem, path=name) for problem in problems))


def _figures(file: CheckedFile, name: str) -> dict[str, Drawing]:
    figures = {}
    for illustration in file.illustrations:
        slug = re.sub(r"\W+", "-", illustration.name)
        while (target := _fitted(f"{name}.report.{slug}", MAX_NAME_BYTES - len(".svg")) + ".svg") in figures:
            slug += "-2"
        figures[target] = draw(illustration)
    return figures


def _is_ours(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(_OURS.search(file.read(1024)))


def _write_together(contents: Mapping[Path, bytes], directory: Path) -> None:
    """Nothing is replaced until everything is on the disk."""
    directory.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".percproof-", dir=directory) as staging:
        drafts = {target: Path(staging, str(number)) for number, target in enumerate(contents)}
        for target, draft in drafts.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(contents[target])
        for target, draft in drafts.items():
            draft.replace(target)
