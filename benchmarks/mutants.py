"""Breaks the steps of a document in its text, and reads the broken text again."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from benchmarks.rulings import Rulings
from percproof.checking.judge import CONFIRMED
from percproof.checking.pipeline import read_meaning
from percproof.documents.model import Document, Formula
from percproof.expr.tree import BINDERS, Span
from percproof.goals import Reading
from percproof.repair.edits import TreeEdit, edits
from percproof.repair.patches import Change, text_edit
from percproof.repair.places import Stock, Subterm, places
from percproof.settings import Settings
from percproof.steps.step import Step

_COMMAND = re.compile(r"\\[A-Za-z]+")
_DOTS = re.compile(r"\\[lc]?dots|\.\.\.|[…⋯]")


class Mutant(Struct, frozen=True):
    step: Step  # as it was
    kind: str
    reading: Reading  # the one that held, or else the primary one, with the edit made in its tree
    change: Change
    formula: Formula  # with the edit made in its text
    was: str  # the step's verdict

    @property
    def readings(self) -> list[Reading]:
        """It must be false in each. A step may hold without the definitions in force, and its mutant only with them."""
        if self.was not in CONFIRMED:
            return [self.reading]
        held, primary = self.reading, self.step.readings[self.step.primary]
        if len((*primary.definitions, *primary.assumptions)) <= len((*held.definitions, *held.assumptions)):
            return [held]
        return [held, replace(primary, statement=held.statement, lemmas=())]

    @property
    def sources(self) -> list[Span]:
        """The text that it depends on."""
        trees = [*(known.body for known in self.reading.definitions), *self.reading.assumptions]
        spans = (tree.span for tree in trees if tree.span)
        return [(self.formula.start, self.formula.end), *spans, *self.step.premises]


def mutants(document: Document, settings: Settings, ways: int) -> Iterator[Mutant]:
    """For each step that was read, up to `ways` edits, each of another kind."""
    steps = read_meaning(document, settings)[0].steps
    rulings = Rulings(steps, settings.budget)
    confirmed = {step.span for step in steps if rulings.verdict(step) in CONFIRMED}
    for step in steps:
        if step.span in confirmed and (attempt := rulings.of(step).attempt):
            reading = step.readings[attempt.reading]
            pairs = zip(reading.lemmas, step.lemmas, strict=False)
            reading = replace(reading, lemmas=tuple(lemma for lemma, one in pairs if confirmed.issuperset(one.steps)))
        elif step.readings:
            reading = replace(step.readings[step.primary], lemmas=())
        elif step.tree and step.role in ("definition", "condition") and not step.obligation:
            reading = Reading(step.tree)
        else:
            continue
        rng = Random(f"{settings.budget.seed} {document.text[slice(*step.span)]}")
        yield from _broken(document, step, rulings.verdict(step), reading, rng, ways)


def _broken(document: Document, step: Step, was: str, reading: Reading, rng: Random, ways: int) -> list[Mutant]:
    text, tree, stock = document.text, reading.statement, Stock(reading, reading.statement)
    by_kind: dict[str, list[tuple[Subterm, TreeEdit]]] = defaultdict(list)
    # A pattern with dots is written several times and read as one sum, so an edit of its text is no edit of its tree.
    dotted = {path for path, part in tree.paths() if part.op in BINDERS and _DOTS.search(text, *part.span or (0, 0))}
    # The same goes for the q of df/dq, which the tree binds and then gives its defined value.
    rebound = {(*path, 1, 1) for path, part in tree.paths() if part.op == "subs" and part.args[0] == part.args[2]}
    for place in places(tree):
        if place.path in rebound or any(place.path[:length] in dotted for length in range(len(place.path))):
            continue
        for edit in edits(place, stock):
            # A symbol from outside the step would bring its own context, which the evaluator does not have.
            if edit.replacement != place.node and edit.replacement.free <= tree.free | place.bound:
                by_kind[edit.kind].append((place, edit))
    # Where a side also gives a definition, an edit of it changes what the step means.
    defining = [known.body.span for known in reading.definitions if known.body.span]
    found: list[Mutant] = []
    for kind in rng.sample(list(by_kind), len(by_kind)):
        for place, edit in rng.sample(by_kind[kind], min(len(by_kind[kind]), 5)):
            change = text_edit(text, tree, place.path, edit.replacement)
            if not change or not step.span[0] <= change[0] <= change[1] <= step.span[1]:
                continue
            if any(start < change[1] and change[0] < end for start, end in defining):
                continue
            if (formula := _edited(document, change)) and all(change != other.change for other in found):
                broken = replace(reading, statement=tree.replaced(place.path, edit.replacement))
                found.append(Mutant(step, kind, broken, change, formula, was))
                break
        if len(found) == ways:
            break
    return found


def _edited(document: Document, change: Change) -> Formula | None:
    """The new text takes the place of the old, as a macro's body does, so that nothing after it moves."""
    start, end, new = change
    formulas = (piece for piece in document.pieces if isinstance(piece, Formula))
    if not (formula := next((piece for piece in formulas if piece.start <= start and end <= piece.end), None)):
        return None
    origins = [formula.source_span(at, at + 1) for at in range(len(formula.tex))]
    first = sum(origin[0] < start for origin in origins)
    last = first + end - start
    macros = set(_COMMAND.findall(document.text, formula.start, formula.end)) - set(_COMMAND.findall(formula.tex))
    if formula.tex[first:last] != document.text[start:end] or macros & set(_COMMAND.findall(new)):
        return None
    origins[first:last] = [(start, end)] * len(new)
    return replace(formula, tex=formula.tex[:first] + new + formula.tex[last:], origins=tuple(origins))


def read_again(document: Document, settings: Settings, broken: Sequence[Mutant]) -> Iterator[tuple[Mutant, str]]:
    """Each mutant, with the verdict that a check now gives in its place. Those that do not touch share one reading."""
    batches: list[list[Mutant]] = []
    for mutant in broken:
        free = (batch for batch in batches if not any(_touch(mutant, other) for other in batch))
        if (batch := next(free, None)) is None:
            batches.append(batch := [])
        batch.append(mutant)
    for batch in batches:
        formulas = {(mutant.formula.start, mutant.formula.end): mutant.formula for mutant in batch}
        pieces = tuple(formulas.get((piece.start, piece.end), piece) for piece in document.pieces)
        steps = read_meaning(replace(document, pieces=pieces), settings)[0].steps
        rulings = Rulings(steps, settings.budget)
        yield from ((mutant, rulings.verdict(_nearest(steps, mutant.step))) for mutant in batch)


def _touch(one: Mutant, other: Mutant) -> bool:
    pairs = (one, other), (other, one)
    return any(start < b.formula.end and b.formula.start < end for a, b in pairs for start, end in a.sources)


def _nearest(steps: Sequence[Step], old: Step) -> Step:
    def distance(step: Step) -> tuple[int, bool, bool]:
        moved = abs(step.span[0] - old.span[0]) + abs(step.span[1] - old.span[1])
        return moved, step.message != old.message, step.role != old.role

    return min(steps, key=distance)
