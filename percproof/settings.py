"""What a run is told, by flags, configuration or a caller of the library."""

from dataclasses import dataclass, field
from pathlib import Path

from percproof.goals import Budget


@dataclass(frozen=True)
class Annotation:
    """Directives from outside a document, for notes that one may not edit."""

    directives: tuple[str, ...]  # as after "percproof:" in a comment: "assume $x > 0$"
    files: str = "*"  # a gitignore pattern, relative to `Settings.root`
    section: str = ""  # part of a heading's text; empty for the whole file


@dataclass(frozen=True)
class Settings:
    subjects: tuple[str, ...] = ()  # names, or paths of Python files
    macros: tuple[Path, ...] = ()
    annotations: tuple[Annotation, ...] = ()
    exclude: tuple[str, ...] = ()  # gitignore patterns, relative to `root`
    root: Path = field(default_factory=Path.cwd)
    encoding: str = "utf-8"
    budget: Budget = field(default_factory=Budget)
    jobs: int | None = None  # worker processes; by default one for each core, up to eight
    cache: Path | None = None
