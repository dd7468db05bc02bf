"""Results as plain text, for a Python prompt."""

from textwrap import indent

from percproof.outcome import Outcome
from percproof.output import concise, coverage, wording
from percproof.output.coverage import MOST_CAUSES
from percproof.output.readable import printable, readable
from percproof.results import Report, Result


def result_text(result: Result) -> str:
    heading = f"{wording.place(result)}: {wording.label(result)}"
    if result.source == "text":
        heading += f": {wording.source(result)}"
    return f"{heading}\n{indent(wording.paragraph(result), '  ')}"


def report_text(report: Report) -> str:
    outcome = Outcome(report)
    findings = [concise.line(step) for _, step in outcome.findings]
    totals = [*map(wording.problem_line, report.problems), coverage.totals_line(outcome)]
    causes = [
        f"  {printable(cause.steps[0].path)}: {len(cause.steps)} open: {readable(cause.reason)}  [{cause.places}]"
        for cause in coverage.causes(report.results)
    ]
    more = [f"  and {wording.plural(len(causes) - MOST_CAUSES, 'more cause')}"] if causes[MOST_CAUSES:] else []
    return "\n".join([*findings, *totals, *causes[:MOST_CAUSES], *more])
