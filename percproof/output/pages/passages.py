"""The notes with the results laid on them: a mark on each step, and theorems and figures beside their lines."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence

from markupsafe import Markup
from msgspec import Struct, field
from msgspec.structs import replace

from percproof.documents.model import Boundary, Document, Formula, Position
from percproof.outcome import standing
from percproof.output.pages.draft import Block
from percproof.output.pages.equations import TAG
from percproof.output.pages.excerpts import Excerpts, find_signs, with_references
from percproof.output.pages.figures import Drawing
from percproof.output.pages.mathml import NUMBER, typeset, typeset_numbered
from percproof.output.pages.notes import Notes
from percproof.results import CheckedFile, Result


class Marked(Struct, frozen=True):
    """A typeset formula and its steps, each with the label that tells it from the others."""

    math: Markup
    display: bool
    steps: list[tuple[Result, str]]
    number: str = ""  # unless its rows have their own
    anchor: str = ""


class Passage(Struct):
    block: Block
    position: Position
    anchor: str  # empty if an earlier one starts on its line
    marked: list[tuple[Result, str]]
    within: str  # the kind of theorem, proof or the like that it is part of
    steps: list[Result] = field(default_factory=list)  # those that have no formula here, as in a directive
    theorems: list[Result] = field(default_factory=list)
    drawings: list[Drawing] = field(default_factory=list)


def passages(
    file: CheckedFile, notes: Notes, excerpts: Excerpts, drawings: Sequence[Drawing], mark: Callable[[Marked], Markup]
) -> list[Passage]:
    unplaced: dict[int, list[Result]] = defaultdict(list)
    for result in file.results:
        if result.source == "text":
            formula = excerpts.formula_of(result)
            unplaced[formula.start if formula else -1].append(result)
    waiting = set(map(notes.anchor_at, notes.starts))  # a block has the first claim to its line's anchor
    taken = set(waiting)
    shown: list[tuple[Result, str]] = []

    def show(formula: Formula) -> Markup:
        marked, anchor = _marked(formula, unplaced.pop(formula.start, []), notes), notes.anchor_at(formula.start)
        marked = replace(marked, anchor="" if anchor in taken else anchor)
        taken.add(anchor)
        shown.extend(marked.steps)
        return mark(marked)

    found = []
    edges, kinds = _enclosures(file.document)
    for block in notes.blocks(show):
        anchor = notes.anchor_at(block.start)
        anchor = anchor if anchor in waiting else ""
        waiting.discard(anchor)
        within = kinds[bisect_right(edges, block.start)]
        found.append(Passage(block, file.document.locate(block.start), anchor, shown[:], within))
        shown.clear()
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


def _enclosures(document: Document) -> tuple[list[int], list[str]]:
    """Where blocks open or close, and the kind of the innermost before, between and after those places."""
    edges, kinds, stack = [], [""], [""]
    for piece in document.pieces:
        if isinstance(piece, Boundary) and piece.kind in ("open", "close"):
            stack = [*stack[-9:], piece.name] if piece.kind == "open" else stack[:-1] or [""]
            edges.append(piece.start)
            kinds.append(stack[-1])
    return edges, kinds


def _marked(formula: Formula, steps: list[Result], notes: Notes) -> Marked:
    """Where a formula has several steps, each claim's mark has a number, which is also written over its sign."""
    signs = find_signs(formula, steps) if len(steps) > 1 else {}
    steps = sorted(
        steps, key=lambda step: formula.source_span(*signs[step.id])[0] if step.id in signs else step.span[1]
    )
    claims = [step for step in steps if step.id in signs and step.verdict != "given"]
    labels = {step.id: str(number) for number, step in enumerate(claims, 1)}
    insertions = {signs[name][1]: "}" for name in labels}
    for name, label in labels.items():
        insertions[signs[name][0]] = insertions.get(signs[name][0], "") + rf"\class{{{label}}}{{"
    numbers = notes.numbers(formula)
    is_by_row = "\\\\" in formula.tex and len(formula.tex) not in numbers
    if is_by_row:
        for end, number in numbers.items():
            insertions[end] = insertions.get(end, "") + rf"\qquad\class{{{NUMBER}}}{{\text{{{number}}}}}"
    tex = formula.tex
    for at in sorted(insertions, reverse=True):
        tex = tex[:at] + insertions[at] + tex[at:]
    tex = with_references(TAG.sub("", tex), notes.number)
    math = typeset_numbered(tex, formula.display, list(map(standing, claims))) or typeset(formula.tex, formula.display)
    for step in steps:
        if step.id not in signs and any(step.span[0] <= link.span[0] < link.span[1] <= step.span[1] for link in claims):
            labels[step.id] = "overall"  # the first side of a chain against its last
    marks = [(step, labels.get(step.id, "")) for step in steps]
    return Marked(math, formula.display, marks, "" if is_by_row else "".join(numbers.values()))
