"""The terminal format, after a compiler's: errors in full and first, then whatever else is open, briefly."""

from collections import defaultdict

from rich.text import Text

from percproof.documents.model import Document
from percproof.outcome import Outcome, below_bar, standing
from percproof.output import wording
from percproof.output.grouping import root_cause, theorems_at
from percproof.output.readable import printable
from percproof.output.underline import GUTTER, excerpt, marked
from percproof.results import Edit, Result

MOST_OPEN_STEPS = 8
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


def render(outcome: Outcome, everything: bool = False) -> Text:
    documents = {file.document.path: file.document for file in outcome.report.files}
    findings = {step.id: step for _, step in outcome.findings}
    consequences = defaultdict(list)
    for step in findings.values():
        consequences[root_cause(step, findings).id].append(step)

    blocks, shown = [], set(findings)
    for cause, steps in consequences.items():
        root = findings[cause]
        lines = diagnostic(root, documents[root.path])
        for step in steps:
            if step is not root:
                lines += _nested("affects", step)
            if step.doubted:
                theorems = theorems_at(step, outcome.report.results)
                lines += [
                    line for theorem in theorems if theorem.id not in shown for line in _nested("compare", theorem)
                ]
                shown.update(theorem.id for theorem in theorems)
        blocks.append(lines)

    rest = [result for result in outcome.report.results if result.id not in shown]
    blocks.append([line for result in rest for line in _brief(result)] if everything else _open_steps(outcome, rest))
    return paragraphs(blocks)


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


def _nested(relation: str, result: Result) -> list[Text]:
    lines = [note(relation, "") + headline(result)]
    return lines + [Text(f"{'':>{GUTTER + 5}}{name}: {text}") for name, text in wording.details(result)]


def _brief(result: Result) -> list[Text]:
    line = headline(result)
    if result.source == "text":
        line.append(f"  [{wording.source(result)}]", "dim")
    return [line, *(note(name, text) for name, text in wording.remedies(result))]


def _open_steps(outcome: Outcome, results: list[Result]) -> list[Text]:
    steps = [result for result in results if below_bar(result, "unread") and result.id not in outcome.known]
    steps.sort(key=lambda step: not step.hint)  # those that the author can settle come first
    lines = [line for step in steps[:MOST_OPEN_STEPS] for line in _brief(step)]
    unlisted = {
        "more open step": len(steps[MOST_OPEN_STEPS:]),
        "background theorem": sum(result.source == "subject" for result in results),
    }
    if parts := [wording.plural(count, noun) for noun, count in unlisted.items() if count]:
        lines.append(Text(f"--all also lists {' and '.join(parts)}", "dim"))
    return lines
