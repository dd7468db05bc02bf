"""JUnit XML: a suite for each file and a case for each claim. What is not settled is skipped."""

from collections import defaultdict
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from percproof.outcome import Outcome
from percproof.output import wording
from percproof.output.readable import printable
from percproof.results import Result


def render(outcome: Outcome) -> str:
    cases: dict[str, list[Element]] = defaultdict(list)
    for step in outcome.steps:
        if step.verdict != "given":
            cases[step.path].append(_claim(outcome, step))
    for problem in outcome.report.problems:
        if problem.severity == "error":
            case = _case(problem.path, wording.problem_line(problem))
            SubElement(case, "error", message=printable(problem.message), type="error")
            cases[problem.path].append(case)

    root = Element("testsuites", name="percproof")
    for path, members in cases.items():
        suite = SubElement(root, "testsuite", name=printable(path or "percproof"))
        suite.extend(members)
        suite.attrib |= _totals(suite)
    root.attrib |= _totals(root)
    del root.attrib["skipped"]  # the schemas allow it on a suite only
    indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, encoding="unicode") + "\n"


def _case(path: str, name: str) -> Element:
    return Element("testcase", classname=printable(path or "percproof"), name=name, time="0")


def _claim(outcome: Outcome, step: Result) -> Element:
    case = _case(step.path, printable(step.id))
    message = f"{step.verdict}: {wording.summary(step)}"
    if outcome.fails(step):
        failure = SubElement(case, "failure", message=message, type=step.verdict)
        failure.text = f"{wording.place(step)}: {wording.source(step, limit=400)}\n{wording.paragraph(step)}"
    elif step.id in outcome.known:
        SubElement(case, "skipped", message=f"{outcome.excuse}, {message}")
    elif step.verdict not in ("proved", "tested"):
        skipped = SubElement(case, "skipped", message=message)
        if step.suspect:
            skipped.text = f"{wording.place(step)}: warning: {wording.source(step, 400)}\n{wording.paragraph(step)}"
    return case


def _totals(parent: Element) -> dict[str, str]:
    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    return {name: str(len(list(parent.iter(tag)))) for name, tag in tags.items()} | {"time": "0"}
