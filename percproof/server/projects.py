"""The configuration that applies to a buffer, and the buffer as a document of its project."""

from __future__ import annotations

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from percproof.baseline import Baseline, Entry
from percproof.config import Config, find_config, require_trust
from percproof.documents.files import MAX_BYTES, FoundPath, UnreadableError
from percproof.documents.model import Document, Problem
from percproof.documents.reading import read_buffer
from percproof.documents.walking import is_excluded
from percproof.errors import UsageError
from percproof.server.buffers import Buffer
from percproof.settings import Settings
from percproof.trust import is_in_project


class Options(Struct, frozen=True):
    """What the user chose in starting the server. Nothing in a workspace can change it."""

    trusts_config: bool = False
    jobs: int | None = None
    seed: int | None = None
    cache: Path | None = None


class Plan(Struct, frozen=True):
    """All that a check depends on."""

    document: Document
    settings: Settings
    baseline: tuple[Path, dict[str, list[Entry]]] | None
    problems: tuple[Problem, ...]


def plan(buffer: Buffer, folder: Path, options: Options) -> Plan | None:
    """None if the configuration leaves the file out. `folder` is its folder of the workspace."""
    config, root = find_config([buffer.path])
    if not Path(buffer.path).is_relative_to(root):
        config, root = Config(), folder
    problems: tuple[Problem, ...] = ()
    try:
        if not options.trusts_config:
            require_trust(config, root, ["paths"], "start the server with --trust-config")
    except UsageError as error:
        config, problems = _without_risk(config, root), (Problem(buffer.path, f"left out: {error}", "warning"),)
    settings = config.settings(root)
    if is_excluded(buffer.path, settings):
        return None
    budget = settings.budget if options.seed is None else replace(settings.budget, seed=options.seed)
    settings = replace(settings, budget=budget, jobs=options.jobs, cache=options.cache)
    if len(buffer.text) > MAX_BYTES:
        raise UnreadableError(buffer.path, f"the file is larger than the limit of {MAX_BYTES // 10**6} MB")
    document = read_buffer(buffer.as_saved(), FoundPath.under(folder, buffer.path), settings, format=buffer.format)
    baseline = Baseline.read(Path(config.baseline)) if config.baseline else None
    return Plan(document, settings, (baseline.path, baseline.files) if baseline else None, problems)


def _without_risk(config: Config, root: Path) -> Config:
    return replace(
        config,
        subjects=config.subjects and (tuple(name for name in config.subjects if not name.endswith(".py")) or None),
        macros=tuple(path for path in config.macros if is_in_project(path, root)),
        baseline=config.baseline if config.baseline and is_in_project(config.baseline, root) else None,
    )
