"""Macros that a document uses but does not define: from its book's configuration, its front matter or its main file."""

import re
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import Any

from percproof.documents.definitions import DEFINER, Macro, counted
from percproof.documents.files import Project, UnreadableError, load
from percproof.documents.scanner import SharedContext
from percproof.documents.tex import INCLUDE, TexScanner, included_name
from percproof.regexes import lazily

_CONFIGURATIONS = ("_config.yml", "_quarto.yml", "_quarto.yaml", "myst.yml")
_HEADER_KEYS = ("include-in-header", "include-before-body", "in_header")
_MENTIONS_MACROS = lazily(rf"{DEFINER}|macros|math *:|{'|'.join(_HEADER_KEYS)}")
_INCLUDE = lazily(rf"({INCLUDE})|\\%|%[^\n]*")


def read_macro_file(file: Path, encoding: str | None, context: SharedContext) -> None:
    """Take in a file that the user named, which may lie anywhere."""
    text = load(str(file), encoding)
    if file.suffix in (".yml", ".yaml"):
        read_yaml(text, str(file), context)
    else:
        _read_tex(text, context)


def read_book_configuration(project: Project, context: SharedContext) -> None:
    files = (folder / name for folder in project.folders() for name in _CONFIGURATIONS)
    if file := next((file for file in files if file.is_file()), None):
        read_yaml(project.load(file), file.name, context)


def read_main_file(project: Project, context: SharedContext) -> None:
    """Take in the preamble of the LaTeX file that includes this one, if there is one in its folder or above."""
    for file in (file for folder in project.folders() for file in _main_files(project, folder)):
        if file != project.file and _includes(file, project):
            context.including.append(file)
            _read_tex(project.load(file).partition(r"\begin{document}")[0], context)
            context.including.pop()
            return


def _main_files(project: Project, folder: Path) -> list[Path]:
    if folder not in project.shelf.main_files:
        found = project.shelf.main_files[folder] = []
        for file in sorted(folder.glob("*.tex")):
            with suppress(UnreadableError):
                if file.is_file() and r"\documentclass" in project.load(file):
                    found.append(file)
    return project.shelf.main_files[folder]


def _includes(main: Path, chapter: Project) -> bool:
    if main not in chapter.shelf.chapters:
        book, missed = copy(chapter), set[str]()
        book.file = main
        chapter.shelf.chapters[main] = set(included_files(book, main, book.load(main), missed)), missed
    found, missed = chapter.shelf.chapters[main]
    if chapter.file in found:
        return True
    for name in (name for name in missed if name.endswith((chapter.file.stem, chapter.file.name))):
        with suppress(UnreadableError):  # TeX may have been told to search the chapter's folder
            if chapter.find(name, ".tex", main) == chapter.file:
                return True
    return False


def included_files(project: Project, file: Path, text: str, missed: set[str] | None = None) -> Iterator[Path]:
    """The files that the body of a LaTeX document includes, directly or through each other."""
    files, seen = [file], {file}
    for beside in files:
        with suppress(UnreadableError):  # reading the document warns of it
            body = (text if beside == file else project.load(beside)).rpartition(r"\begin{document}")[2]
            for name in map(included_name, filter(None, _INCLUDE.findall(body))):
                try:
                    included = project.find(name, ".tex", beside)
                except UnreadableError:
                    if missed is not None:
                        missed.add(name)
                    continue
                if included not in seen:
                    seen.add(included)
                    files.append(included)
                    yield included


def read_yaml(text: str, name: str, context: SharedContext) -> None:
    """Take in LaTeX preambles and headers, then the macros of MathJax or MyST, which are what a reader sees."""
    if not _MENTIONS_MACROS.search(text):
        return
    import yaml

    try:
        entries = list(_entries(yaml.load(text, yaml.BaseLoader), (), set()))
    except (yaml.YAMLError, RecursionError):
        raise UnreadableError(name, "not valid YAML") from None
    for keys, value in entries:
        if isinstance(value, str) and re.search(DEFINER, value):
            _read_tex(value, context)
        elif isinstance(value, str) and set(keys) & set(_HEADER_KEYS):
            TexScanner("", context).include(0, value, "", required=False)
    for keys, value in entries:
        if isinstance(value, dict) and keys and keys[-1].lower() in ("macros", "math"):
            for command, definition in value.items():
                if macro := _configured(definition):
                    context.macros["\\" + command.lstrip("\\")] = macro


def _read_tex(text: str, context: SharedContext) -> None:
    TexScanner(text, context).scan(0, len(text))


def _entries(value: Any, keys: tuple[str, ...], seen: set[int]) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Every value with the keys that lead to it. One that YAML aliases comes once."""
    if id(value) not in seen:
        seen.add(id(value))
        yield keys, value
        if isinstance(value, dict):
            for key, child in value.items():
                yield from _entries(child, (*keys, key), seen)
        elif isinstance(value, list):
            for child in value:
                yield from _entries(child, keys, seen)


def _configured(definition: Any) -> Macro | None:
    match definition:
        case str(body) | [str(body)] | {"macro": str(body)}:
            return Macro(body, counted(max(map(int, re.findall("#([1-9])", body)), default=0)))
        case [str(body), str(count)] if re.fullmatch("[0-9]", count):
            return Macro(body, counted(int(count)))
        case [str(body), str(count), str(default)] if re.fullmatch("[0-9]", count):
            return Macro(body, counted(int(count), default))
    return None
