"""The engine's entry points."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from percproof.engines.numeric import growth, records
from percproof.engines.numeric.case import Case, to_python
from percproof.engines.numeric.extremes import Unsettled, explore
from percproof.engines.numeric.hunting import hunt
from percproof.engines.numeric.meter import NoValue, meter
from percproof.engines.numeric.poles import has_pole
from percproof.engines.numeric.problem import WORK_PER_CASE, NumericProblem, problems
from percproof.engines.numeric.refuting import refutation, replayed
from percproof.engines.numeric.sampling import Nothing
from percproof.engines.numeric.search import Search
from percproof.engines.numeric.worlds import Worlds
from percproof.evidence import Trial
from percproof.expr.tree import Expr, node
from percproof.goals import Budget, Goal

SCREEN_CASES = 20
_TOO_DEEP = "it is nested too deeply"


def trial(goal: Goal, budget: Budget, worlds: Worlds | None = None, *, with_witness: bool = True) -> Trial:
    """Look for values at which a goal fails. Making a witness of them often takes longer than finding them."""
    trials = []
    try:
        for problem in problems(goal):
            trials.append(_tried(goal, problem, budget, worlds, with_witness))
            if trials[-1].outcome == "fails":
                return trials[-1]
    except RecursionError:
        return Trial("unknown", detail=_TOO_DEEP)
    weakest = min(trials, key=lambda found: (found.outcome == "holds", found.exhaustive, found.cases))
    if weakest.outcome == "vacuous" and any(found.outcome != "vacuous" for found in trials):
        return replace(weakest, outcome="unknown")
    collapses = tuple(sorted({name for found in trials for name in found.collapses}))
    return replace(weakest, has_gaps=any(found.has_gaps for found in trials), collapses=collapses)


def _tried(goal: Goal, problem: NumericProblem, budget: Budget, worlds: Worlds | None, with_witness: bool) -> Trial:
    try:
        if worlds and growth.applies(problem, worlds, budget.seed):
            return growth.measure(problem, budget, worlds)
        search = Search(problem, budget, worlds, budget.cases)
        failure = search.run()
        if not failure and search.diverged and not search.valid and not problem.conclusion.has("call"):
            # Where an integral converges for no values at all, its divergence is no missing condition.
            problem.extended = True
            second = Search(problem, budget, worlds, SCREEN_CASES)
            if failure := second.run():
                search = second
        if failure:
            return refutation(search, failure, with_witness)
        found = search.verdict()
        if found.outcome == "holds" and (reason := _overstated(goal, problem, budget)):
            return Trial("unknown", found.method, found.cases, detail=reason)
        may_hide_one = found.outcome == "holds" and not (found.has_gaps or search.exhausted or search.worlds)
        return replace(found, has_gaps=True) if may_hide_one and has_pole(goal, problem, budget.seed) else found
    except NoValue as error:
        return Trial("unknown", detail=str(error))


def _overstated(goal: Goal, problem: NumericProblem, budget: Budget) -> str:
    """Why cases that all hold say nothing of the claim."""
    conclusion = problem.conclusion
    # Nobody offers alternatives between known numbers, but (4 ± 2)/2 = 3 is read as two.
    is_choice = conclusion.op == "or" and not conclusion.free and all(part.name == "=" for part in conclusion.args)
    if is_choice and not screen(replace(goal, statement=node("and", *conclusion.args)), budget):
        return "only some of its alternatives are true"
    if problem.presumes_smoothness:
        return "it was tried only on smooth functions, and may need more derivatives than are stated"
    return ""


def counterexample(goal: Goal, budget: Budget, worlds: Worlds | None = None) -> Trial | None:
    """Look harder at a goal that has passed its trial and has no proof. The answer, if any, replaces that trial."""
    with suppress(NoValue, RecursionError):
        for problem in problems(goal):
            if problem.ties_random_variables:
                return Trial("unknown", detail="only constants were found that meet its equation of random variables")
            search = Search(problem, budget, worlds, budget.cases)
            is_a_rate = worlds and growth.applies(problem, worlds, budget.seed)
            if problem.has_threshold and not is_a_rate and (failure := hunt(search)):
                return refutation(search, failure)
            try:
                if failure := explore(search):
                    return refutation(search, failure)
            except Unsettled as doubt:
                return Trial("unknown", detail=str(doubt))
            if search.suspects:
                return search.verdict()
    return None


def screen(goal: Goal, budget: Budget, worlds: Worlds | None = None, known: dict[str, Any] | None = None) -> bool:
    """Whether a goal holds on a few cases, beginning with `known`, the `replay` of a similar goal that failed.

    It must be defined there too, so that no edit passes by shrinking the domain to where nothing can go wrong.
    """
    try:
        return all(_screened(problem, budget, worlds, known) for problem in problems(goal))
    except (NoValue, RecursionError):
        return False


def _screened(problem: NumericProblem, budget: Budget, worlds: Worlds | None, known: dict[str, Any] | None) -> bool:
    if worlds and growth.applies(problem, worlds, budget.seed):
        few = replace(budget, cases=SCREEN_CASES)
        return growth.measure(problem, few, worlds, with_witness=False).outcome == "holds"
    search = Search(problem, budget, worlds, SCREEN_CASES, confirming=False)
    if known and "values" in known and search.fails_quickly(search.from_record(known)) is not False:
        return False
    return search.run() is None and search.verdict().outcome == "holds"


def allowance(budget: Budget, trials: float) -> Callable[[], bool]:
    """It tells whether the work done from now on is still less than that many trials may take."""
    limit = meter.total + trials * WORK_PER_CASE * max(budget.cases, SCREEN_CASES)
    return lambda: meter.total < limit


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
        problem = NumericProblem(Goal(tree), tree, (), 0)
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
