"""The notes with the results laid on them: a mark on each step, and theorems and figures beside their lines."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence

from markupsafe import Markup
from msgspec import Struct, field

from percproof.documents.model import Formula, Position
from percproof.output.pages.excerpts import Excerpts, find_signs
from percproof.output.pages.figures import Drawing
from percproof.output.pages.mathml import typeset, typeset_numbered
from percproof.output.pages.notes import Block, blocks
from percproof.results import CheckedFile, Result

# Takes a typeset formula, whether it is displayed, and its steps, each with the label that tells it from the others.
MarkFormula = Callable[[Markup, bool, list[tuple[Result, str]]], Markup]


class Passage(Struct):
    block: Block
    position: Position
    steps: list[Result] = field(default_factory=list)  # those that have no formula here, as in a directive
    theorems: list[Result] = field(default_factory=list)
    drawings: list[Drawing] = field(default_factory=list)


def passages(file: CheckedFile, excerpts: Excerpts, drawings: Sequence[Drawing], mark: MarkFormula) -> list[Passage]:
    unplaced: dict[int, list[Result]] = defaultdict(list)
    for result in file.results:
        if result.source == "text":
            formula = excerpts.formula_of(result)
            unplaced[formula.start if formula else -1].append(result)

    def show(formula: Formula) -> Markup:
        return _marked(formula, unplaced.pop(formula.start, []), mark)

    document = file.document
    found = [Passage(b, document.locate(b.start)) for b in blocks(document, show) or [Block(0, Markup())]]
    starts = [(passage.position.cell or 0, passage.position.line) for passage in found]

    def passage_at(cell: int | None, line: int) -> Passage:
        return found[max(bisect_right(starts, (cell or 0, line)) - 1, 0)]

    for steps in unplaced.values():
        for step in steps:
            passage_at(step.cell, step.line).steps.append(step)
    for result in file.results:
        if result.source == "subject":
            passage_at(result.cell, result.line).theorems.append(result)
    for drawing in drawings:
        passage_at(drawing.illustration.cell, drawing.illustration.line).drawings.append(drawing)
    return found


def _marked(formula: Formula, steps: list[Result], mark: MarkFormula) -> Markup:
    """Where a formula has several steps, each claim's mark has a number, which is also written over its sign."""
    signs = find_signs(formula, steps) if len(steps) > 1 else {}
    steps = sorted(
        steps, key=lambda step: formula.source_span(*signs[step.id])[0] if step.id in signs else step.span[1]
    )
    claims = [step for step in steps if step.id in signs and step.verdict != "given"]
    numbered = {signs[step.id]: (number, step.verdict) for number, step in enumerate(claims, 1)}
    math = typeset_numbered(formula.tex, formula.display, numbered) if claims else typeset(formula.tex, formula.display)
    labels = {step.id: f"({number})" for number, step in enumerate(claims, 1)}
    for step in steps:
        if step.id not in signs and any(step.span[0] <= link.span[0] < link.span[1] <= step.span[1] for link in claims):
            labels[step.id] = "overall"  # the first side of a chain against its last
    return mark(math, formula.display, [(step, labels.get(step.id, "")) for step in steps])
