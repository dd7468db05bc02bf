"""GitHub Actions annotations: workflow commands that mark the lines of a pull request."""

from percproof.outcome import Level, Outcome, standing
from percproof.output import wording
from percproof.output.locations import file_region, repository_path
from percproof.output.readable import printable
from percproof.results import Result

COMMANDS: dict[Level, str] = {"error": "error", "warning": "warning", "note": "notice"}


def render(outcome: Outcome) -> str:
    lines = [_finding(level, step) for level, step in outcome.findings]
    for problem in outcome.report.problems:
        properties: dict[str, object] = {"title": "percproof"}
        if problem.path:
            properties["file"] = repository_path(problem.path)
        if problem.position and not problem.position.cell:
            properties |= {"line": problem.position.line, "col": problem.position.column}
        lines.append(_command(problem.severity, properties, wording.problem_line(problem)))
    return "".join(lines)


def _finding(level: Level, step: Result) -> str:
    line, column, end_line, end_column = file_region(step)
    properties: dict[str, object] = {"file": repository_path(step.path), "line": line, "endLine": end_line}
    if line == end_line:  # GitHub takes columns only within one line
        properties |= {"col": column, "endColumn": end_column}
    properties["title"] = f"percproof ({standing(step)})"
    # The log shows the message alone, so it repeats the place.
    return _command(level, properties, f"{wording.place(step)}: {wording.paragraph(step)}")


def _command(level: Level, properties: dict[str, object], message: str) -> str:
    escaped = {name: printable(_escape(str(value), "%\r\n:,")) for name, value in properties.items()}
    listed = ",".join(f"{name}={value}" for name, value in escaped.items())
    return f"::{COMMANDS[level]} {listed}::" + _escape(message, "%\r\n") + "\n"


def _escape(text: str, characters: str) -> str:
    return text.translate({ord(character): f"%{ord(character):02X}" for character in characters})
