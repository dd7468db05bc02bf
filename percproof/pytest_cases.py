"""The verdicts as pytest's cases, in plain data that can be sent to pytest-xdist's workers."""

import os
from pathlib import Path
from typing import Literal, TypedDict

import pytest

from percproof.baseline import Baseline, apply_baseline
from percproof.checking import pipeline
from percproof.config import Config, find_config, subject_names
from percproof.documents.model import Document, Problem
from percproof.documents.reading import FORMATS
from percproof.errors import UsageError
from percproof.files import relative
from percproof.outcome import BARS, Outcome
from percproof.output import text, wording
from percproof.output.readable import printable, readable
from percproof.results import Result
from percproof.subjects.loading import SubjectError


class PlannedTest(TypedDict):
    name: str
    line: int
    status: Literal["pass", "fail", "skip", "known"]
    reason: str
    diagnostic: str


class Plan(TypedDict):
    cases: dict[str, list[PlannedTest]]  # by absolute path
    remarks: list[str]


def make_plan(options: pytest.Config) -> Plan:
    visited = [relative(argument.partition("::")[0]) for argument in options.args]
    paths = [path for path in visited if os.path.isdir(path) or Path(path).suffix.lower() in FORMATS]
    named = options.args_source == pytest.Config.ArgsSource.ARGS
    try:
        config, root = find_config(paths if named else ())
        if config.paths and not named:
            paths = list(config.paths)
        outcome = _check(paths, _with_flags(config, options), root)
    except (UsageError, SubjectError, OSError) as error:
        raise pytest.UsageError(f"percproof: {error}") from None
    return _plan(outcome, paths)


def _with_flags(config: Config, options: pytest.Config) -> Config:
    subjects, fail_on = options.getoption("percproof_with"), options.getoption("percproof_fail_on")
    if fail_on not in (None, *BARS):
        raise UsageError(f"--percproof-fail-on must be one of {', '.join(BARS)}")
    baseline = options.getoption("percproof_baseline")
    return config.overridden(subjects=subject_names(subjects), fail_on=fail_on, baseline=baseline)


def _check(paths: list[str], config: Config, root: Path) -> Outcome:
    baseline = Baseline.read(Path(config.baseline)) if config.baseline else None
    report = pipeline.check_paths(paths, config.settings(root))
    return apply_baseline(report, config.fail_on, baseline)


def _plan(outcome: Outcome, paths: list[str]) -> Plan:
    cases = {
        os.path.abspath(file.document.path): [
            _claim(outcome, step, file.document)
            for step in file.results
            if step.source == "text" and step.verdict != "given"
        ]
        for file in outcome.report.files
    }
    remarks = []
    for problem in outcome.report.problems:
        if problem.severity != "error":
            remarks.append(wording.problem_line(problem))
        elif os.path.abspath(problem.path) in cases or (os.path.isfile(problem.path) and _within(problem.path, paths)):
            cases.setdefault(os.path.abspath(problem.path), []).append(_problem(problem))
        else:
            raise pytest.UsageError(wording.problem_line(problem))
    return {"cases": cases, "remarks": remarks}


def _claim(outcome: Outcome, step: Result, document: Document) -> PlannedTest:
    name = printable(Path(step.path).name + step.id.removeprefix(step.path).replace(" ", ""))  # -k takes no space
    reason = f"{step.verdict} at {wording.place_in_file(step)}: {wording.summary(step)}"
    reason += f"; fix: {readable(step.fix.description)}" if step.suspect and step.fix else ""
    reason += f"; try {printable(step.hint)}" if step.hint else ""
    case = PlannedTest(name=name, line=step.line, status="skip", reason=reason, diagnostic="")
    if step.verdict in ("proved", "tested"):
        case["status"] = "pass"
    elif outcome.fails(step) or step.id in outcome.known:
        case["status"] = "fail" if outcome.fails(step) else "known"
        case["diagnostic"] = "\n".join(line.plain for line in text.diagnostic(step, document))
    return case


def _problem(problem: Problem) -> PlannedTest:
    line = problem.position.line if problem.position else 1
    name = printable(f"{Path(problem.path).name}:{line}:error")
    return PlannedTest(name=name, line=line, status="fail", reason="", diagnostic=wording.problem_line(problem))


def _within(path: str, folders: list[str]) -> bool:
    return any(Path(os.path.abspath(path)).is_relative_to(os.path.abspath(folder)) for folder in folders)
