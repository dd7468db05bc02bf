"""The jobs that run in a worker: they put readings to the engines, and return evidence.

The engines are imported inside the functions, because the main process imports this module to name its jobs.
"""

from __future__ import annotations

import importlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, Any

from percproof.evidence import Attempt, Evidence, Finding, Repair, Trial
from percproof.expr.definitions import ExpansionError
from percproof.expr.tree import Expr
from percproof.goals import Budget, Reading
from percproof.subjects.loading import load_subject, module_of

if TYPE_CHECKING:
    from percproof.engines.numeric import Worlds


@dataclass(frozen=True)
class Question:
    readings: tuple[Reading, ...]
    primary: int
    may_be_wrong: bool  # a failure could be an error, so it is worth a diagnosis
    editable: tuple[int, ...] = ()


def examine(question: Question, budget: Budget) -> Evidence:
    from percproof.engines import numeric
    from percproof.engines.prover import prove

    attempts: list[Attempt] = []
    for position, reading in enumerate(question.readings):
        goal, worlds = reading.goal(), _worlds(reading.model)
        is_primary = position == question.primary
        if not is_primary and not numeric.screen(goal, budget, worlds):
            continue
        if reading.concession and attempts[-1].trial.outcome != "fails":
            break  # a condition is only shown to be needed by a counterexample
        trial = numeric.trial(goal, budget, worlds)
        if trial.outcome == "holds":
            return Evidence((*attempts, Attempt(position, trial, prove(goal, budget))))
        if is_primary:
            # The provers are asked even so: if they disagree with the numeric engine, neither is believed.
            is_disputable = trial.outcome == "fails" and question.may_be_wrong and not goal.lemmas
            attempts.append(Attempt(position, trial, prove(goal, budget) if is_disputable else None))
    failure = attempts[0].trial
    is_rate = question.readings[question.primary].statement.name == "~"  # too many edits would give the same rate
    if failure.outcome != "fails" or not question.may_be_wrong or is_rate:
        return Evidence(tuple(attempts))
    return Evidence(tuple(attempts), _repairs(question, failure, budget))


def _repairs(question: Question, failure: Trial, budget: Budget) -> tuple[Repair, ...]:
    from percproof.diagnosis.repairs import find_repairs, mended
    from percproof.engines import numeric

    reading = question.readings[question.primary]
    worlds = _worlds(reading.model)

    def plausible(candidate: Reading) -> bool:
        try:
            return numeric.screen(candidate.goal(), budget, worlds, failure.replay)
        except ExpansionError:
            return False

    def exact(tree: Expr) -> Fraction | None:
        try:
            value = numeric.evaluate(tree, {})
        except ValueError:
            return None
        return value if isinstance(value, Fraction) else None

    found = find_repairs(reading, plausible, question.editable, exact)
    return tuple(repair for repair in found if holds((mended(reading, repair),), budget))


def holds(readings: tuple[Reading, ...], budget: Budget) -> bool:
    from percproof.engines import numeric

    goals = [(reading.goal(), _worlds(reading.model)) for reading in readings]
    return any(numeric.screen(g, budget, w) and numeric.trial(g, budget, w).outcome == "holds" for g, w in goals)


def check_theorem(subject: str, name: str) -> Finding:
    return next(theorem for theorem in load_subject(subject).theorems if theorem.name == name).check()


def check_obligation(subject: str, module: str, function: str, arguments: tuple[Any, ...]) -> Finding:
    module_of(subject)  # a plug-in's module cannot be imported by name until it has been loaded
    finding: Finding = getattr(importlib.import_module(module), function)(*arguments)
    return finding


@cache
def _worlds(key: str | None) -> Worlds | None:
    """A model's worlds, under the names that its symbols have in a tree."""
    if key is None:
        return None
    from percproof.engines.numeric import Worlds
    from percproof.meaning.notation.vocabulary import Vocabulary
    from percproof.meaning.passages import symbol_name, with_notation

    subject_key, name = key.rsplit(":", 1)
    subject = load_subject(subject_key)
    model = next(model for model in subject.models if model.name == name)
    vocabulary = with_notation(Vocabulary(), [subject.notation, model.notation])
    vocabulary = replace(vocabulary, standalone=frozenset(vocabulary.indices))
    name_of: Callable[[str], str] = cache(lambda latex: symbol_name(latex, vocabulary))

    def renamed(world: Mapping[str, Any]) -> dict[str, Any]:
        return {name_of(symbol): value for symbol, value in world.items()}

    draw, grow = model.draw, model.grow
    return Worlds(draw and (lambda rng: renamed(draw(rng))), grow and (lambda rng: [*map(renamed, grow(rng))]))
