"""The jobs that run in a worker: they put readings to the engines, and return evidence.

The engines are imported inside the functions, because the main process imports this module to name its jobs.
"""

from __future__ import annotations

import importlib
import time
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from percproof.evidence import Attempt, Evidence, Finding, Repair, Trial
from percproof.expr.definitions import ExpansionError
from percproof.expr.tree import TWO, Expr, node, rel, sym
from percproof.goals import PROVER_BACKSTOP_SECONDS, Budget, Goal, Reading
from percproof.judge import is_slip
from percproof.meaning.steps import Strength
from percproof.subjects.loading import load_subject, module_of

if TYPE_CHECKING:
    from percproof.engines.numeric import Worlds

_LIKELY_EDITS = 100


class Question(Struct, frozen=True):
    readings: tuple[Reading, ...]
    primary: int
    strength: Strength  # of the step's stance, which says how much diagnosis a failure is worth
    editable: tuple[int, ...] = ()
    strays: tuple[str, ...] = ()


def warm_up() -> None:
    """Load the engines, and generate the cases."""
    x = sym("x")
    examine(Question((Reading(rel(node("mul", x, x), "=", node("pow", x, TWO))),), 0, "none"), Budget())


def examine(question: Question, budget: Budget) -> Evidence:
    from percproof.engines import numeric
    from percproof.engines.prover import prove

    attempts: list[Attempt] = []
    for position, reading in enumerate(question.readings):
        if reading.concession and attempts[0].trial.outcome != "fails":
            break  # a condition is only shown to be needed by a counterexample
        if position == question.primary or numeric.screen(reading.goal(), budget, _worlds(reading.model)):
            attempt = _attempt(position, reading, budget)
            if attempt.trial.outcome == "holds" and (attempt.is_proof or not reading.needs_proof):
                return Evidence((*attempts, attempt))
            if position == question.primary:
                attempts.append(attempt)
    failure, goal = attempts[0], question.readings[question.primary].goal()
    if failure.trial.outcome != "fails" or question.strength == "none":
        return Evidence((failure,))
    # Too many edits would give a side the right rate of growth.
    repairs = _repairs(question, failure.trial, budget) if goal.statement.name != "~" else ()
    if (repairs or question.strength == "firm") and goal.model is None:
        failure = replace(failure, proof=prove(goal, budget))  # if the engines disagree, neither is believed
    return Evidence((failure,), repairs)


def _attempt(position: int, reading: Reading, budget: Budget) -> Attempt:
    """What passes the usual cases goes to the provers. What they cannot prove is searched harder."""
    from percproof.engines import numeric
    from percproof.engines.prover import prove

    goal, worlds = reading.goal(), _worlds(reading.model)
    trial = numeric.trial(goal, budget, worlds)
    if trial.outcome != "holds" or reading.concession:
        return Attempt(position, trial)
    start = time.monotonic()
    if (attempt := Attempt(position, trial, prove(goal, budget))).is_proof:
        return attempt
    if trial.no_test:
        return Attempt(position, Trial("unknown", detail=trial.no_test))
    ran_out_of_time = time.monotonic() - start >= PROVER_BACKSTOP_SECONDS
    return Attempt(position, numeric.counterexample(goal, budget, worlds) or trial, None, ran_out_of_time)


def _repairs(question: Question, failure: Trial, budget: Budget) -> tuple[Repair, ...]:
    from percproof.diagnosis.repairs import MAX_CANDIDATES, find_repairs, mended
    from percproof.engines import numeric

    reading = question.readings[question.primary]
    worlds, is_firm = _worlds(reading.model), question.strength == "firm"

    def plausible(candidate: Reading) -> bool:
        try:
            is_of_use = is_firm or is_slip(reading, candidate, question.strays)
            return is_of_use and numeric.screen(candidate.goal(), budget, worlds, failure.replay)
        except ExpansionError:
            return False

    def value_of(tree: Expr) -> Fraction | float | None:
        try:
            value = numeric.evaluate(tree, {})
        except ValueError:
            return None
        return value if isinstance(value, Fraction | float) else None

    # One edit seldom accounts for three symbols, and each try of an approximation measures a whole family of worlds.
    sides = reading.goal().statement.args
    is_long_shot = (not is_firm and len(sides[0].free ^ sides[-1].free) > 2) or (
        worlds and reading.statement.name == "~="
    )
    limit = _LIKELY_EDITS if is_long_shot else MAX_CANDIDATES
    found = find_repairs(reading, plausible, question.editable if is_firm else (), value_of, limit)
    return tuple(repair for repair in found if holds((mended(reading, repair),), budget))


def holds(readings: tuple[Reading, ...], budget: Budget) -> bool:
    """Whether one of them passes all that the numeric engine would put a step through."""
    from percproof.engines import numeric

    def passes(goal: Goal, worlds: Worlds | None) -> bool:
        if not numeric.screen(goal, budget, worlds) or numeric.trial(goal, budget, worlds).outcome != "holds":
            return False
        hunted = numeric.counterexample(goal, budget, worlds)
        return hunted is None or hunted.outcome != "fails"

    return any(passes(reading.goal(), _worlds(reading.model)) for reading in readings)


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
    from percproof.meaning.passages import symbol_name, with_notation
    from percproof.notation.vocabulary import Vocabulary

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
