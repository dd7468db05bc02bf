"""Results as plain text, for a Python prompt."""

from textwrap import indent

from percproof.outcome import Outcome
from percproof.output import concise, wording
from percproof.results import Report, Result


def result_text(result: Result) -> str:
    heading = f"{wording.place(result)}: {wording.label(result)}"
    if result.source == "text":
        heading += f": {wording.source(result)}"
    return f"{heading}\n{indent(wording.paragraph(result), '  ')}"


def report_text(report: Report) -> str:
    outcome = Outcome(report)
    return concise.render(outcome) + "\n".join([*map(wording.problem_line, report.problems), wording.counts(outcome)])
