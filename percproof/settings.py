"""What a run is told, by flags, configuration or a caller of the library."""

from pathlib import Path

from msgspec import Struct, field

from percproof.goals import Budget


class Annotation(Struct, frozen=True):
    """Directives from outside a document, for notes that one may not edit."""

    directives: tuple[str, ...]  # as after "percproof:" in a comment: "assume $x > 0$"
    files: str = "*"  # a gitignore pattern, relative to `Settings.root`
    section: str = ""  # part of a heading's text; empty for the whole file


class LineRange(Struct, frozen=True):
    """Lines count from 1, both ends are included, and in a notebook they count within `cell`."""

    path: str
    first: int
    last: int
    cell: int | None = None


class Settings(Struct, frozen=True):
    subjects: tuple[str, ...] = ()  # names, or paths of Python files
    finds_subjects: bool = True  # a built-in one also applies wherever its roles are found
    macros: tuple[Path, ...] = ()
    annotations: tuple[Annotation, ...] = ()
    exclude: tuple[str, ...] = ()  # gitignore patterns, relative to `root`
    root: Path = field(default_factory=Path.cwd)
    encoding: str | None = None  # None finds each file's own
    budget: Budget = field(default_factory=Budget)
    jobs: int | None = None  # worker processes; by default one for each core, up to eight
    cache: Path | None = None
    ranges: tuple[LineRange, ...] = ()  # files that are checked on these lines only
