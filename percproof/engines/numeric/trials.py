"""The engine's entry points."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from percproof.engines.numeric import growth, records
from percproof.engines.numeric.case import Case, to_python
from percproof.engines.numeric.frames import Key
from percproof.engines.numeric.meter import NoValue, meter
from percproof.engines.numeric.problem import Problem, problems
from percproof.engines.numeric.sampling import STYLES, Nothing, Sampler
from percproof.engines.numeric.search import WORK_PER_CASE, Search, replayed
from percproof.engines.numeric.shrinking import complexity
from percproof.engines.numeric.worlds import Worlds
from percproof.evidence import Trial
from percproof.expr.tree import Expr
from percproof.goals import Budget, Goal

SCREEN_CASES = 20
_TOO_DEEP = "it is nested too deeply"


def trial(goal: Goal, budget: Budget, worlds: Worlds | None = None) -> Trial:
    """Look for values at which a goal fails."""
    trials = []
    try:
        for problem in problems(goal):
            trials.append(_tried(problem, budget, worlds))
            if trials[-1].outcome == "fails":
                return trials[-1]
    except RecursionError:
        return Trial("unknown", detail=_TOO_DEEP)
    weakest = min(trials, key=lambda found: (found.outcome == "holds", found.exhaustive, found.cases))
    if weakest.outcome == "vacuous" and any(found.outcome != "vacuous" for found in trials):
        return replace(weakest, outcome="unknown")
    return weakest


def _tried(problem: Problem, budget: Budget, worlds: Worlds | None) -> Trial:
    try:
        if worlds and growth.applies(problem, worlds, budget.seed):
            return growth.measure(problem, budget, worlds)
        search = Search(problem, budget, worlds, budget.cases)
        failure = search.run()
        if not failure and search.diverged and not search.valid:
            # Where an integral converges for no values at all, its divergence is no missing condition.
            problem.extended = True
            second = Search(problem, budget, worlds, SCREEN_CASES)
            if failure := second.run():
                search = second
        return search.refutation(failure) if failure else search.verdict()
    except NoValue as error:
        return Trial("unknown", detail=str(error))


def screen(goal: Goal, budget: Budget, worlds: Worlds | None = None, known: dict[str, Any] | None = None) -> bool:
    """Whether a goal holds on a few cases, beginning with `known`, the `replay` of a similar goal that failed.

    It must be defined there too, so that no edit passes by shrinking the domain to where nothing can go wrong.
    """
    try:
        return all(_screened(problem, budget, worlds, known) for problem in problems(goal))
    except (NoValue, RecursionError):
        return False


def _screened(problem: Problem, budget: Budget, worlds: Worlds | None, known: dict[str, Any] | None) -> bool:
    if worlds and growth.applies(problem, worlds, budget.seed):
        return growth.measure(problem, replace(budget, cases=SCREEN_CASES), worlds).outcome == "holds"
    search = Search(problem, budget, worlds, SCREEN_CASES, confirming=False)
    if known and "values" in known and search.fails_quickly(search.from_record(known)) is not False:
        return False
    return search.run() is None and search.verdict().outcome == "holds"


def replay(goal: Goal, data: dict[str, Any]) -> Trial:
    """Evaluate a stored witness again. The outcome is "fails" only if it still is one."""
    try:
        if data["version"] != records.VERSION:
            return Trial("unknown", detail="the witness was stored by another version")
        problem = next(found for found in problems(goal) if found.direction == data["direction"])
        return growth.replayed(problem, data) if "worlds" in data else replayed(problem, data)
    except NoValue as error:
        return Trial("unknown", detail=str(error))
    except (ArithmeticError, AttributeError, LookupError, RecursionError, StopIteration, TypeError, ValueError):
        return Trial("unknown", detail="the stored witness is malformed")


def evaluate(tree: Expr, values: Mapping[str, Any]) -> Any:
    """A Fraction where the value is exact, or else a float or complex; for an array, a list of them or of rows.

    `values` maps names to numbers, nested lists or functions. Where there is no value, a ValueError says why.
    """
    try:
        problem = Problem(Goal(tree), tree, (), 0)
        with problem.metered(100 * WORK_PER_CASE):
            meter.imaginary = meter.imaginary or any(isinstance(value, complex) for value in values.values())
            value = Case(problem.symbols, Nothing(), values).evaluate(tree)
            return value if type(value) is bool else _as_fractions(to_python(value))
    except RecursionError:
        raise NoValue(_TOO_DEEP) from None


def _as_fractions(value: Any) -> Any:
    return (
        list(map(_as_fractions, value)) if isinstance(value, list) else Fraction(value) if type(value) is int else value
    )


def cases(goal: Goal, budget: Budget) -> Iterator[dict[str, Any]]:
    """Values at which the left side of the statement is defined, simplest first, in the form that `evaluate` takes."""
    side = goal.statement.args[0] if goal.statement.op == "rel" else goal.statement
    problem = Problem(goal, side, (), 0)
    found: list[tuple[int, dict[str, Any]]] = []
    for number in range(10 * budget.cases):
        if len(found) == budget.cases or problem.spent > budget.cases * WORK_PER_CASE:
            break
        case = Case(problem.symbols, Sampler(budget.seed, number, STYLES[number % len(STYLES)]))
        try:
            with problem.metered(10 * WORK_PER_CASE):
                problem.prepare(case, build=True)
                to_python(case.evaluate(side))
                case.validate()
                values = _nested(case)
        except NoValue:
            continue
        if all(values != other for _, other in found):
            found.append((complexity(case), values))
    return (values for _, values in sorted(found, key=lambda entry: entry[0]))


def _nested(case: Case) -> dict[str, Any]:
    """Each indexed family as nested lists, filled up to the largest index used."""
    if any(key.role != "value" or min(key.indices, default=1) < 1 for key in case.values):
        raise NoValue("only numbers and arrays, indexed from 1, can be listed")

    def filled(name: str, prefix: tuple[int, ...], ends: list[int]) -> Any:
        if len(prefix) == len(ends):
            return _as_fractions(to_python(case.value(Key("value", name, prefix))))
        return [filled(name, (*prefix, place + 1), ends) for place in range(ends[len(prefix)])]

    used = {name: [key.indices for key in case.values if key.name == name] for _, name, *_ in case.values}
    return {name: filled(name, (), [max(axis) for axis in zip(*places, strict=True)]) for name, places in used.items()}
