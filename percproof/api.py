"""The library's front end: `check` and `verify`."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, cast

from msgspec import Struct
from msgspec.structs import astuple, replace

from percproof import results as records
from percproof.checking import pipeline
from percproof.config import find_config, require_trust, subject_names
from percproof.documents.files import UnreadableError
from percproof.documents.model import Problem
from percproof.errors import UsageError
from percproof.evidence import Witness
from percproof.output.plain import report_text, result_text
from percproof.output.wording import problem_line
from percproof.results import Fix, Verdict
from percproof.settings import Settings
from percproof.subjects.loading import SubjectError

StrPath = str | os.PathLike[str]
_WORST_FIRST: tuple[Verdict, ...] = ("refuted", "unread", "undecided", "qualified", "tested", "proved", "given")


class Result(records.Result, frozen=True):
    """A result that can show itself, at a prompt and in Jupyter."""

    def __repr__(self) -> str:
        return result_text(self)

    def _repr_html_(self) -> str:
        from percproof.output.display import result_html  # slow to import

        return result_html(self)


class Report(records.Report, frozen=True):
    """A report that can show itself, as can each of its results."""

    @property
    def results(self) -> tuple[Result, ...]:
        return cast(tuple[Result, ...], super().results)

    def __repr__(self) -> str:
        return report_text(self)

    def _repr_html_(self) -> str:
        from percproof.output.display import report_html

        return report_html(self)


def displayable(report: records.Report) -> Report:
    files = (replace(file, results=tuple(Result(*astuple(each)) for each in file.results)) for file in report.files)
    return Report(tuple(files), report.problems)


class Verification(Struct, frozen=True):
    """The answer on one formula. A chain is as good as its worst step, and is true only if proved or tested."""

    steps: tuple[Result, ...]

    @property
    def _worst(self) -> Result:
        return min(self.steps, key=lambda step: _WORST_FIRST.index(step.verdict))

    @property
    def verdict(self) -> Verdict:
        return self._worst.verdict

    @property
    def witness(self) -> Witness | None:
        return self._worst.witness

    @property
    def fix(self) -> Fix | None:
        return self._worst.fix

    def __bool__(self) -> bool:
        return self.verdict in ("proved", "tested")

    def __repr__(self) -> str:
        return "\n".join(map(repr, self.steps))

    def _repr_html_(self) -> str:
        return "".join(step._repr_html_() for step in self.steps)


def check(
    path: StrPath | Iterable[StrPath],
    subjects: StrPath | Iterable[StrPath] | None = None,
    *,
    cache: bool = True,
    trust_config: bool = False,
) -> Report:
    """Check files or folders, as `percproof check` does, under the nearest configuration.

    `subjects` replace those of the configuration. A file that cannot be read is one of the report's `problems`, but
    a path that does not exist, or nothing to read at all, raises UsageError. So does a configuration that would run a
    Python file, or read outside its project, unless `trust_config` allows it.
    """
    paths = strings(path, "path")
    if missing := [each for each in paths if not os.path.exists(each)]:
        raise UsageError(f"{missing[0]}: no such file or folder")
    settings = settings_for(paths, subjects, trust_config)
    with as_usage_errors():
        report = pipeline.check_paths(paths, settings if cache else replace(settings, cache=None))
    if not report.files:
        raise_errors(report.problems)
        raise UsageError(f"there are no notes to check in {paths}")
    return displayable(report)


def verify(latex: str, assume: str | Iterable[str] = ()) -> Verification:
    """Check one formula. Each assumption is LaTeX, or prose with its formulas in $...$.

    A formula or an assumption that cannot be read, or a formula that claims nothing, raises UsageError.
    """
    if not isinstance(latex, str):
        raise UsageError(f"latex must be a string, not {latex!r}")
    report = pipeline.check_formula(latex, strings(assume, "assume"), Settings())
    raise_errors(report.problems)
    for step in report.results:
        if step.verdict == "unread":
            raise UsageError(f"the formula cannot be read: {step.message}")
    if all(step.verdict == "given" for step in report.results):
        raise UsageError("the formula makes no claim to check")
    return Verification(displayable(report).results)


def strings(value: object, name: str) -> list[str]:
    """An argument that is one string or path, or several."""
    items: Iterable[Any] = value if isinstance(value, Iterable) and not isinstance(value, str | bytes) else [value]
    found = [os.fspath(item) if isinstance(item, os.PathLike) else item for item in items]
    if not all(isinstance(item, str) for item in found):
        raise UsageError(f"{name} must be a string or several, not {value!r}")
    return found


def settings_for(paths: Sequence[str], subjects: StrPath | Iterable[StrPath] | None, trust_config: bool) -> Settings:
    config, root = find_config(paths)
    if not trust_config:
        unused = {"paths", "baseline", *([] if subjects is None else ["subjects"])}
        require_trust(config, root, unused, "pass trust_config=True")
    chosen = subject_names(subjects) if subjects is None or isinstance(subjects, str) else strings(subjects, "subjects")
    return config.overridden(subjects=chosen).settings(root)


def raise_errors(problems: Iterable[Problem]) -> None:
    if errors := [problem_line(problem) for problem in problems if problem.severity == "error"]:
        raise UsageError("\n".join(errors))


@contextmanager
def as_usage_errors() -> Iterator[None]:
    """Callers of the library have one exception to catch."""
    try:
        yield
    except (SubjectError, UnreadableError) as error:
        raise UsageError(str(error)) from error.__cause__
