"""Chooses, for each refuted step, the repair that does most for the steps around it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence

from msgspec import Struct, field
from msgspec.structs import replace

from percproof.checking.judge import CONFIRMED, Answer, Ruling
from percproof.evidence import Evidence, Repair
from percproof.expr.definitions import Definition
from percproof.expr.tree import Expr, Span
from percproof.goals import Reading
from percproof.repair.repairs import edited_tree, mended
from percproof.steps.step import Step

_MAX_NEIGHBOURS = 16
_RESTATED = "restated"  # no edit that could be offered: the right side is simply taken to be the left


class Candidate(Struct, frozen=True):
    step: int
    repair: Repair
    neighbours: dict[int, tuple[Reading, ...]]  # the other steps that share the edited text, as they would then read


class Fixes(Struct):
    repairs: dict[int, Repair] = field(default_factory=dict)
    mended_by: dict[int, int] = field(default_factory=dict)


def candidates(steps: Sequence[Step], answers: Sequence[Answer], rulings: Sequence[Ruling]) -> list[Candidate]:
    refuted = [
        (at, answer)
        for at, answer in enumerate(answers)
        if isinstance(answer, Evidence) and (rulings[at].verdict == "refuted" or rulings[at].suspect)
    ]
    users = _users(steps) if refuted else {}
    found = []
    for position, evidence in refuted:
        reading = steps[position].readings[steps[position].primary]
        restated = [Repair(-1, (1,), reading.statement.args[0], _RESTATED)] if reading.statement.name == "=" else []
        for repair in evidence.repairs or restated:
            target = edited_tree(reading, repair).at_path(repair.path)
            new = edited_tree(mended(reading, repair), repair).at_path(repair.path)
            others = [other for other in users.get(target.span, ()) if other != position] if target.span else []
            nearest = sorted(others, key=lambda other: abs(other - position))[:_MAX_NEIGHBOURS]
            found.append(
                Candidate(position, repair, {other: _readings(steps[other], target, new) for other in nearest})
            )
    return found


def _users(steps: Sequence[Step]) -> dict[Span, list[int]]:
    users: dict[Span, list[int]] = defaultdict(list)
    for position, step in enumerate(steps):
        if step.readings:
            reading = step.readings[step.primary]
            trees = [reading.statement, *(definition.body for definition in reading.definitions)]
            for span in {part.span for tree in trees for part in tree.walk() if part.span}:
                users[span].append(position)
    return users


def _readings(step: Step, old: Expr, new: Expr) -> tuple[Reading, ...]:
    def change(tree: Expr) -> Expr:
        return new if (tree.span, tree.op) == (old.span, old.op) else tree.map(change)

    return tuple(
        replace(
            reading,
            statement=change(reading.statement),
            definitions=tuple(Definition(known.head, change(known.body)) for known in reading.definitions),
            lemmas=(),
        )
        for reading in step.readings
        if not reading.concession
    )


def choose(
    found: Sequence[Candidate], rulings: Sequence[Ruling], holds: Callable[[tuple[Reading, ...]], bool]
) -> Fixes:
    def merit(candidate: Candidate) -> int:
        outcomes = [
            (rulings[other].verdict in CONFIRMED, holds(readings)) for other, readings in candidate.neighbours.items()
        ]
        return outcomes.count((False, True)) - 2 * outcomes.count((True, False))

    by_step: dict[int, list[Candidate]] = defaultdict(list)
    for candidate in found:
        by_step[candidate.step].append(candidate)
    chosen = Fixes()
    for position, options in by_step.items():
        if position in chosen.mended_by:
            continue
        best = max(options, key=merit)
        if best.repair.kind != _RESTATED:
            chosen.repairs[position] = best.repair
        for other, readings in best.neighbours.items():
            if other > position and rulings[other].verdict not in CONFIRMED and holds(readings):
                chosen.mended_by.setdefault(other, position)
    return chosen
