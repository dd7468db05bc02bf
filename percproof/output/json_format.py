"""JSON: every result, with the fields that docs/cli.md lists. `SCHEMA` rises only when one changes or goes."""

import json
from typing import Any

from msgspec.structs import asdict

from percproof.documents.model import Problem
from percproof.outcome import Outcome
from percproof.results import Fix, Report, Result

SCHEMA = 1


def render(outcome: Outcome) -> str:
    return json.dumps(report_json(outcome.news, outcome.known - outcome.older), indent=2) + "\n"


def report_json(report: Report, known: frozenset[str] = frozenset()) -> dict[str, Any]:
    return {
        "schema": SCHEMA,
        "results": [_result(result) | {"in_baseline": result.id in known} for result in report.results],
        "problems": [_problem(problem) for problem in report.problems],
    }


def _result(result: Result) -> dict[str, Any]:
    return {
        "id": result.id,
        "path": result.path,
        "line": result.line,
        "end_line": result.end_line,
        "column": result.column,
        "end_column": result.end_column,
        "cell": result.cell,
        "text": result.text,
        "verdict": result.verdict,
        "suspect": result.suspect,
        "method": result.method,
        "message": result.message,
        "source": result.source,
        "claim": result.claim,
        "assumptions": [assumption.text for assumption in result.assumptions],
        "rests_on": list(result.rests_on),
        "caused_by": result.caused_by,
        "witness": asdict(result.witness) if result.witness else None,
        "fix": _fix(result.fix) if result.fix else None,
        "cases": result.cases,
        "doubted": result.doubted,
        "hint": result.hint or None,
        "hint_line": result.hint_edit.line if result.hint_edit else None,
    }


def _fix(fix: Fix) -> dict[str, Any]:
    edit = fix.edit
    return {
        "description": fix.description,
        "corrected": fix.corrected or None,
        "edit": {"line": edit.line, "column": edit.column, "old": edit.old, "new": edit.new} if edit else None,
    }


def _problem(problem: Problem) -> dict[str, Any]:
    place = asdict(problem.position) if problem.position else dict.fromkeys(("line", "column", "cell"))
    return {"path": problem.path, **place, "severity": problem.severity, "message": problem.message}
