"""The nearest `percproof.toml`, or `[tool.percproof]` in a `pyproject.toml`."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from percproof.errors import UsageError
from percproof.files import relative
from percproof.goals import Budget
from percproof.outcome import BARS, Bar
from percproof.run.cache import cache_folder
from percproof.settings import Annotation, Settings
from percproof.trust import is_in_project

CONFIG_FILES = ("percproof.toml", "pyproject.toml")
_USUAL = Settings(root=Path())


class BudgetTable(Struct, frozen=True):
    cases: Annotated[int, Meta(ge=_USUAL.budget.cases)] = _USUAL.budget.cases  # "tested" promises this many
    seconds: Annotated[float, Meta(gt=0, le=86_400)] = _USUAL.budget.seconds
    megabytes: Annotated[int, Meta(gt=0)] = _USUAL.budget.megabytes
    seed: Annotated[int, Meta(ge=0)] = _USUAL.budget.seed


class AssumptionTable(Struct, frozen=True):
    files: str = Annotation(()).files
    section: str = ""
    assume: tuple[str, ...] = ()
    define: tuple[str, ...] = ()

    def annotation(self) -> Annotation:
        entries = [("define", text) for text in self.define] + [("assume", text) for text in self.assume]
        directives = (f"{keyword} {text}" if "$" in text else f"{keyword} ${text}$" for keyword, text in entries)
        return Annotation(tuple(directives), self.files, self.section)


class Config(Struct, frozen=True, rename="kebab"):
    """Its paths are relative to the current folder once it is loaded, as those of the flags are."""

    version: Literal[1] = 1
    paths: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    subjects: tuple[str, ...] | None = None
    macros: tuple[str, ...] = ()
    encoding: str | None = _USUAL.encoding
    fail_on: Bar = "refuted"
    baseline: str | None = None
    budget: BudgetTable = BudgetTable()
    assumptions: tuple[AssumptionTable, ...] = ()

    def overridden(self, **flags: Any) -> "Config":
        """Flags win, unless they are None."""
        return msgspec.structs.replace(self, **{name: value for name, value in flags.items() if value is not None})

    def settings(self, root: Path) -> Settings:
        try:
            " ".encode("utf-8" if self.encoding is None else self.encoding)
        except (LookupError, ValueError):
            raise UsageError(f"unknown encoding {self.encoding!r}; try utf-8, gbk, latin-1 or utf-16") from None
        return Settings(
            subjects=tuple(self.subjects or ()),
            finds_subjects=self.subjects is None or bool(self.subjects),
            macros=tuple(map(Path, self.macros)),
            annotations=tuple(table.annotation() for table in self.assumptions),
            exclude=self.exclude,
            root=root,
            encoding=self.encoding,
            budget=Budget(**msgspec.structs.asdict(self.budget)),
            cache=cache_folder(),
        )


def subject_names(listed: str | None) -> tuple[str, ...] | None:
    """From a list with commas. An empty one means no subjects, and None that the configuration's stay."""
    return None if listed is None else tuple(filter(None, map(str.strip, listed.split(","))))


def find_config(paths: Sequence[str] = ()) -> tuple[Config, Path]:
    """The configuration nearest to all of `paths`, or else to the current folder, and the folder that it is in."""
    try:
        common = Path(os.path.commonpath([os.path.abspath(path) for path in paths or ["."]]))
    except ValueError:  # they are on different drives
        common = Path.cwd()
    for folder in dict.fromkeys([common, *common.parents, Path.cwd(), *Path.cwd().parents]):
        for file in (folder / name for name in CONFIG_FILES):
            if os.path.isfile(file) and (config := _load(file)):
                return config, folder
    return Config(), Path.cwd()


def require_trust(config: Config, root: Path, unused: Collection[str], remedy: str) -> None:
    """Refuse a configuration that would run code or read outside its project. Its `unused` keys do not count."""
    for name in () if "subjects" in unused else config.subjects or ():
        if name.endswith(".py"):
            raise UsageError(f"the configuration would run the Python file {name}. If you trust it, {remedy}")
    read = {"paths": config.paths, "macros": config.macros, "baseline": filter(None, [config.baseline])}
    for key, path in ((key, path) for key, paths in read.items() if key not in unused for path in paths):
        if not is_in_project(path, root):
            raise UsageError(
                f"the configuration's {key} would read {path}, outside its project. If you trust it, {remedy}"
            )


def _load(file: Path) -> Config | None:
    import tomllib  # most runs have no configuration

    try:
        table = tomllib.loads(file.read_text(encoding="utf-8-sig"))
        if file.name == "pyproject.toml":
            tools = table.get("tool")
            if not isinstance(tools, dict) or "percproof" not in tools:
                return None
            table = tools["percproof"]
        for complaint in _complaints(table):
            raise ValueError(complaint)
        config = msgspec.convert(table, Config)
        if patterns := [*config.exclude, *(each.files for each in config.assumptions)]:
            from pathspec import GitIgnoreSpec  # slow to import

            GitIgnoreSpec.from_lines(patterns)  # raises on a bad one
        return _anchored(config, file.parent)
    except (ValueError, re.error, RecursionError) as error:
        raise UsageError(f"{relative(file)}: {str(error).replace('`$.', '`')}") from None


def _complaints(table: Any) -> Iterator[str]:
    """The mistakes that deserve more help than msgspec's check of the types gives."""
    if not isinstance(table, dict):
        return
    if table.get("version", 1) != 1:
        yield f"version {table['version']!r} is not supported; this percproof reads version 1"
    if table.get("fail-on", BARS[0]) not in BARS:
        yield f"fail-on is {table['fail-on']!r}, but must be one of {', '.join(BARS)}"
    yield from _unknown_keys(table, Config, "")
    yield from _unknown_keys(table.get("budget"), BudgetTable, " in [budget]")
    yield from _unknown_keys(table.get("assumptions"), AssumptionTable, " in [[assumptions]]")


def _unknown_keys(tables: Any, shape: type[Struct], where: str) -> Iterator[str]:
    valid = [field.encode_name for field in msgspec.structs.fields(shape)]
    for table in tables if isinstance(tables, list) else [tables]:
        for key in table if isinstance(table, dict) else ():
            if key not in valid:
                nearest = get_close_matches(key, valid, n=1, cutoff=0)[0]
                yield f"unknown key {key!r}{where}; did you mean {nearest!r}? The keys are {', '.join(valid)}"


def _anchored(config: Config, folder: Path) -> Config:
    def anchor(path: str) -> str:
        if "\0" in path:
            raise ValueError(f"{path!r} is not a usable path")
        return relative(folder / path)

    return config.overridden(
        paths=tuple(map(anchor, config.paths)),
        macros=tuple(map(anchor, config.macros)),
        subjects=config.subjects and tuple(anchor(one) if one.endswith(".py") else one for one in config.subjects),
        baseline=config.baseline and anchor(config.baseline),
    )
