"""SARIF 2.1.0, with all that GitHub's code scanning requires. It has the findings only, as each becomes an alert."""

import json
import os
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from percproof.documents.model import Problem
from percproof.outcome import Level, Outcome, standing
from percproof.output import wording
from percproof.output.locations import file_region, repository_path
from percproof.results import Result

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def render(outcome: Outcome) -> str:
    invocation = {
        "executionSuccessful": outcome.exit_code != 2,
        "toolExecutionNotifications": [_notification(problem) for problem in outcome.report.problems],
    }
    run = {
        "tool": {"driver": {"name": "percproof", "version": version("percproof"), "rules": _rules()}},
        "columnKind": "unicodeCodePoints",
        "invocations": [invocation],
        "results": [_result(level, step) for level, step in outcome.findings],
    }
    return json.dumps({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rules() -> list[dict[str, Any]]:
    return [
        {
            "id": verdict,
            "shortDescription": {"text": f"The step is {verdict}"},
            "fullDescription": {"text": f"The step is {verdict}: {meaning}."},
            "help": {"text": "`percproof explain FILE:LINE` shows how the step was read, and the evidence."},
        }
        for verdict, meaning in (*wording.MEANINGS.items(), ("suspect", wording.SUSPECT))
    ]


def _result(level: Level, step: Result) -> dict[str, Any]:
    region = dict(zip(("startLine", "startColumn", "endLine", "endColumn"), file_region(step), strict=True))
    text = (f"{wording.place_in_file(step)}: " if step.cell else "") + wording.paragraph(step)
    return {
        "ruleId": standing(step),
        "level": level,
        "message": _message(text),
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": _uri(step.path)}, "region": region}}],
    }


def _notification(problem: Problem) -> dict[str, Any]:
    return {"level": problem.severity, "message": _message(wording.problem_line(problem))}


def _message(text: str) -> dict[str, str]:
    """In a message, {0} is a placeholder (section 3.11.5) and [text](target) is a link (section 3.11.6)."""
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "] (")}


def _uri(path: str) -> str:
    file = Path(repository_path(path))
    return file.as_uri() if file.is_absolute() else quote(os.fsencode(file.as_posix()))
