"""The terminal format, after a compiler's: the findings in full, then the totals, then why claims were left open."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from msgspec.structs import replace
from rich.text import Text

from percproof.documents.model import Document
from percproof.outcome import Outcome, standing
from percproof.output import coverage, wording
from percproof.output.coverage import MOST_CAUSES
from percproof.output.grouping import root_cause, theorems_at
from percproof.output.readable import printable, readable
from percproof.output.underline import GUTTER, excerpt, marked
from percproof.results import Edit, Result

STYLES: dict[str, str] = {
    "refuted": "bold red",
    "suspect": "bold yellow",
    "qualified": "bold yellow",
    "proved": "green",
    "tested": "green",
    "undecided": "cyan",
    "unread": "magenta",
    "given": "dim",
}


def render(outcome: Outcome, everything: bool = False, told: Collection[str] = ()) -> Text:
    """`told` are the ids of the findings that have been printed already."""
    documents = {file.document.path: file.document for file in outcome.report.files}
    findings = {step.id: step for _, step in outcome.findings if step.id not in told}
    consequences = defaultdict(list)
    for step in findings.values():
        consequences[root_cause(step, findings).id].append(step)

    blocks, shown = [], {*findings, *told}
    for cause, steps in consequences.items():
        root = findings[cause]
        lines = diagnostic(root, documents[root.path])
        for step in steps:
            if step is not root:
                lines += _nested("affects", step, wording.details if everything else wording.remedies)
            if step.doubted and everything:
                theorems = theorems_at(step, outcome.report.results)
                lines += [
                    line
                    for theorem in theorems
                    if theorem.id not in shown
                    for line in _nested("compare", theorem, wording.details)
                ]
                shown.update(theorem.id for theorem in theorems)
        blocks.append(lines)

    rest = [result for result in outcome.report.results if result.id not in shown]
    if everything:
        blocks.append([line for result in rest for line in _brief(result)])
    return paragraphs(blocks) + closing(outcome, [] if everything else rest)


def digest(outcome: Outcome) -> Text:
    """The errors alone, in a few lines each."""
    documents = {file.document.path: file.document for file in outcome.report.files}
    blocks = []
    for step in (step for step in outcome.steps if step.verdict == "refuted"):
        lines = [headline(replace(step, message=re.split(r"\. (?=[A-Z])", step.message)[0]))]
        lines += excerpt(documents[step.path], step.span, STYLES["refuted"])
        details = dict(wording.details(step))
        sides = ", ".join(f"{name} {details[name]}" for name in ("left", "right") if name in details)
        if witness := "; ".join(filter(None, [details.get("witness"), sides])):
            lines.append(note("witness", witness))
        blocks.append(lines + [note(name, text) for name, text in wording.remedies(step)])
    more = "--all shows these in full, and every other step; --report DIR writes a page to read in a browser\n"
    return paragraphs(blocks) + closing(outcome, []) + Text(more, "dim")


def closing(outcome: Outcome, unshown: Sequence[Result]) -> Text:
    """The totals, and the causes that hold up most of the claims that have not been shown."""
    if not outcome.report.files:
        return Text()
    causes = coverage.causes(result for result in unshown if result.id not in outcome.known)
    lines = [Text(coverage.totals_line(outcome), "bold")]
    lines += [Text(), Text("Left open, by cause:")] * bool(causes)
    lines += (line for cause in causes[:MOST_CAUSES] for line in _cause(cause))
    unlisted = {
        "more open claim": sum(len(cause.steps) for cause in causes[MOST_CAUSES:]),
        "background theorem": sum(result.source == "subject" for result in unshown),
    }
    if parts := [wording.plural(count, noun) for noun, count in unlisted.items() if count]:
        lines.append(Text(f"--all also lists {' and '.join(parts)}", "dim"))
    if any(step.hint and step.id not in outcome.known for step in outcome.steps):
        lines.append(Text("`percproof annotate` prints the directives that settle steps, as a patch", "dim"))
    return Text().join(line + "\n" for line in lines)


def paragraphs(blocks: list[list[Text]]) -> Text:
    return Text().join(line + "\n" for block in blocks if block for line in [*block, Text()])


def diagnostic(result: Result, document: Document) -> list[Text]:
    """A result in full: where, what, the witness, and the line as it should be."""
    lines = [headline(result)]
    if result.source == "text":  # a theorem is no mark on the sentence
        lines += excerpt(document, result.span, STYLES[standing(result)])
    if result.suspect:
        lines.append(note("warning", wording.SUSPECT))
    if result.doubted:
        lines.append(note("note", "the author doubts this step"))
    if result.caused_by:
        lines.append(note("cause", printable(result.caused_by)))
    for name, text in wording.details(result):
        lines.append(note(name, text))
        if name == "fix" and result.fix and result.fix.edit:
            lines += mended(document, result.fix.edit)
    return lines


def headline(result: Result) -> Text:
    verdict = (f"{wording.label(result)}:", STYLES[standing(result)])
    return Text.assemble((f"{wording.place(result)}:", "bold"), " ", verdict, " ", wording.summary(result))


def note(name: str, text: str) -> Text:
    return Text.assemble((f"{'':>{GUTTER}} = ", "dim"), (f"{name}:", "bold"), " ", text)


def mended(document: Document, edit: Edit) -> list[Text]:
    text, end = document.text, edit.offset + len(edit.old)
    stop = text.find("\n", end)
    before, after = text[text.rfind("\n", 0, edit.offset) + 1 : edit.offset], text[end : stop if stop >= 0 else None]
    return marked(edit.line, before, edit.new, after, "bold green", "~")


def _nested(relation: str, result: Result, details: Callable[[Result], list[tuple[str, str]]]) -> list[Text]:
    lines = [note(relation, "") + headline(result)]
    return lines + [Text(f"{'':>{GUTTER + 5}}{name}: {text}") for name, text in details(result)]


def _brief(result: Result) -> list[Text]:
    line = headline(result)
    if result.source == "text":
        line.append(f"  [{wording.source(result)}]", "dim")
    return [line, *(note(name, text) for name, text in wording.remedies(result))]


def _cause(cause: coverage.Cause) -> list[Text]:
    first, count = cause.steps[0], f"{wording.plural(len(cause.steps), 'claim')}:"
    line = Text.assemble((f"{wording.place(first)}:", "bold"), " ", (count, "cyan"), " ", readable(cause.reason))
    line.append(f"  [{cause.places if cause.steps[1:] else wording.source(first, 40)}]", "dim")
    return [line, *(note(name, text) for step in cause.hinted for name, text in wording.remedies(step))]
