"""The jobs that run in a worker: they put readings to the engines, and return evidence.

The engines are imported inside the functions, because the main process imports this module to name its jobs.
"""

from __future__ import annotations

import importlib
import time
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import takewhile
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from percproof.checking.score import may_be_found, score, weights
from percproof.evidence import Attempt, Evidence, Finding, Repair, Trial
from percproof.expr.definitions import ExpansionError
from percproof.expr.tree import ONE, TWO, Expr, fn, node, rel, sym
from percproof.goals import PROVER_BACKSTOP_SECONDS, Budget, Doubt, Goal, Reading
from percproof.steps.step import Step
from percproof.subjects.loading import load_subject, module_of

if TYPE_CHECKING:
    from percproof.engines.numeric import Worlds

_NEARLY = 1.5  # a score this far below the lower threshold is still worth the whole search
_LIKELY_EDITS, _ALL_EDITS = 120, 500
_SEARCH_IN_TRIALS = 2  # the work for all the edits of a reading; past its time limit, the failure would be lost too


class Question(Struct, frozen=True):
    readings: tuple[Reading, ...]
    primary: int = 0
    following: tuple[int, ...] = ()
    next_line: int | None = None
    may_collapse: bool = False
    doubts: tuple[Doubt, ...] = ()
    edits: int = 0  # how many to try on a failure
    editable: tuple[int, ...] = ()
    is_bare: bool = False  # a failure needs no witness, and a reading that cannot confirm no trial


def question_of(step: Step) -> Question:
    """The likelier it is that a failure would be an error, the further its slip is looked for."""
    is_likely = score(step.terms) >= weights().suspect - _NEARLY
    edits = _ALL_EDITS if is_likely else _LIKELY_EDITS if may_be_found(step) else 0
    readings = step.readings if edits else _confirming(step.readings)  # only a possible error needs explaining
    return Question(
        *(readings, step.primary, step.following, step.next_line, step.may_collapse, step.doubts),
        edits=edits,
        editable=step.editable if is_likely else (),
    )


def bare_question_of(step: Step) -> Question:
    """Only whether it is confirmed, for a step of which no failure would be shown."""
    readings = _confirming(step.readings)
    return Question(readings, step.primary, step.following, None, step.may_collapse, step.doubts, is_bare=True)


def _confirming(readings: Sequence[Reading]) -> tuple[Reading, ...]:
    return tuple(takewhile(lambda reading: not reading.concession, readings))


def warm_up() -> None:
    """Load the engines, and generate the cases."""
    x = sym("x")
    examine(Question((Reading(rel(node("mul", x, x), "=", node("pow", x, TWO))),)), Budget())


def examine(question: Question, budget: Budget) -> Evidence:
    from percproof.engines import numeric
    from percproof.engines.prover import prove

    attempts: list[Attempt] = []
    for position, reading in enumerate(question.readings):
        if reading.concession and (attempts[0].trial.outcome != "fails" or not question.edits):
            break  # only a counterexample that might be an error needs explaining
        if question.is_bare and reading.needs_proof and not _has_proof(reading, budget):
            continue
        is_kept = position == question.primary or position in question.following
        if is_kept or numeric.screen(reading.goal(), budget, _worlds(reading.model)):
            may_be_shown = position == question.primary or (position == question.next_line and question.edits > 0)
            attempt = _attempt(position, reading, budget, may_be_shown and not question.is_bare)
            is_trivial = reading.needs_proof and attempt.trial.collapses and not question.may_collapse
            if is_trivial:
                continue
            if attempt.trial.outcome == "holds" and (attempt.is_proof or not reading.needs_proof):
                doubt = "" if reading.concession else _upheld(question.doubts, reading, budget)
                return Evidence((*attempts, attempt), doubt=doubt)
            attempts += [attempt] * is_kept
    failure, goal = attempts[0], question.readings[question.primary].goal()
    if failure.trial.outcome != "fails" or not question.edits:
        return Evidence(tuple(attempts))
    repairs, repaired = tuple[Repair, ...](), question.primary
    for attempt in (one for one in attempts if one.reading in (question.primary, question.next_line)):
        if attempt.trial.outcome == "fails":
            found = _repairs(question, attempt, budget)
            if found and (not repairs or found[0].cost < repairs[0].cost):
                repairs, repaired = found, attempt.reading
    if (repairs or question.edits == _ALL_EDITS) and goal.model is None:
        attempts[0] = replace(failure, proof=prove(goal, budget))  # if the engines disagree, neither is believed
    return Evidence(tuple(attempts), repairs, repaired)


def _has_proof(reading: Reading, budget: Budget) -> bool:
    """Meeting the earlier lines in case after case takes longer than a few cases and a search for a proof."""
    from percproof.engines import numeric
    from percproof.engines.prover import prove

    general = reading.to_prove()
    return general is not None and numeric.screen(reading.goal(), budget) and prove(general, budget) is not None


def _upheld(doubts: Sequence[Doubt], reading: Reading, budget: Budget) -> str:
    """The first doubt that is not laid to rest by the step holding without the default."""
    from percproof.engines import numeric

    for doubt in doubts:
        variables = tuple({one.name: one for one in (*reading.variables, *doubt.wider)}.values())
        wider = replace(reading.goal(), variables=variables)
        outcome = numeric.trial(wider, budget, with_witness=False).outcome if doubt.wider else "fails"
        if outcome == "fails" or (outcome != "holds" and not doubt.is_habit):
            return doubt.reason
    return ""


def _attempt(position: int, reading: Reading, budget: Budget, with_witness: bool) -> Attempt:
    """What passes the usual cases goes to the provers. What they cannot prove is searched harder."""
    from percproof.engines import numeric
    from percproof.engines.prover import prove

    goal, worlds = reading.goal(), _worlds(reading.model)
    trial = numeric.trial(goal, budget, worlds, with_witness=with_witness)
    if trial.outcome != "holds" or reading.concession:
        return Attempt(position, trial)
    if reading.is_partial or reading.drawn:  # all the cases of a consequence, or of an example, are not all the step's
        trial = replace(trial, exhaustive=False)
    start = time.monotonic()
    general = reading.to_prove()
    if general and (attempt := Attempt(position, trial, prove(general, budget))).is_proof:
        return attempt
    if trial.no_test:
        return Attempt(position, Trial("unknown", detail=trial.no_test))
    ran_out_of_time = time.monotonic() - start >= PROVER_BACKSTOP_SECONDS
    return Attempt(position, numeric.counterexample(goal, budget, worlds) or trial, None, ran_out_of_time)


def _repairs(question: Question, failure: Attempt, budget: Budget) -> tuple[Repair, ...]:
    from percproof.engines import numeric
    from percproof.repair.repairs import find_repairs, mended

    reading = question.readings[failure.reading]
    worlds = _worlds(reading.model)
    if reading.statement.name == "~":  # too many edits would give a side the right rate of growth
        rate = reading.statement.args[1]
        rates = (Repair(-1, (1,), new, "exponent", cost=4) for new in (ONE, fn("sqrt", rate), node("pow", rate, TWO)))
        return tuple(repair for repair in rates if worlds and holds((mended(reading, repair),), budget))

    is_affordable = numeric.allowance(budget, _SEARCH_IN_TRIALS)

    def plausible(candidate: Reading) -> bool:
        try:
            return is_affordable() and numeric.screen(candidate.goal(), budget, worlds, failure.trial.replay)
        except ExpansionError:
            return False

    def value_of(tree: Expr) -> Fraction | float | None:
        try:
            value = numeric.evaluate(tree, {})
        except ValueError:
            return None
        return value if isinstance(value, Fraction | float) else None

    # Each try of an approximation measures a whole family of worlds.
    limit = _LIKELY_EDITS if worlds and reading.statement.name == "~=" else question.edits
    editable = question.editable if failure.reading == question.primary else ()
    found = find_repairs(reading, plausible, editable, value_of, limit)
    return tuple(repair for repair in found if holds((mended(reading, repair),), budget))


def holds(readings: tuple[Reading, ...], budget: Budget) -> bool:
    """Whether one of them passes all that the numeric engine would put a step through."""
    from percproof.engines import numeric

    def passes(goal: Goal, worlds: Worlds | None) -> bool:
        if not numeric.screen(goal, budget, worlds):
            return False
        if numeric.trial(goal, budget, worlds, with_witness=False).outcome != "holds":
            return False
        hunted = numeric.counterexample(goal, budget, worlds)
        return hunted is None or hunted.outcome != "fails"

    return any(passes(reading.goal(), _worlds(reading.model)) for reading in readings)


def check_obligation(subject: str, module: str, function: str, arguments: tuple[Any, ...]) -> Finding:
    if subject:
        module_of(subject)  # a plug-in's module cannot be imported by name until it has been loaded
    finding: Finding = getattr(importlib.import_module(module), function)(*arguments)
    return finding


@cache
def _worlds(key: str | None) -> Worlds | None:
    """A model's worlds, under the names that its symbols have in a tree."""
    if key is None:
        return None
    from percproof.engines.numeric import Worlds
    from percproof.notation.vocabulary import Vocabulary
    from percproof.steps.passages import symbol_name, with_notation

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
