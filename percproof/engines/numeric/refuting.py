"""From a failing case to the evidence: how generic the failure is, its smallest witness, and its record."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from percproof.engines.numeric import records
from percproof.engines.numeric.case import Case
from percproof.engines.numeric.frames import Key
from percproof.engines.numeric.meter import INVALID, Unsupported, meter
from percproof.engines.numeric.problem import WORK_PER_CASE, NumericProblem
from percproof.engines.numeric.sampling import GENERIC_STYLES, Sampler
from percproof.engines.numeric.scalars import Value
from percproof.engines.numeric.search import Failure, Search, method_of
from percproof.engines.numeric.shrinking import complexity, shrink
from percproof.engines.numeric.witness import describe
from percproof.evidence import Trial

_GENERIC_CASES = 16


def refutation(search: Search, failure: Failure, with_witness: bool = True) -> Trial:
    if search.problem.is_functional():
        raise Unsupported("it fails only if an assumed equation holds at one point, and not for all values")
    if not with_witness:
        return Trial("fails", cases=search.valid, near=failure.result.near)
    generic = not failure.result.near
    if failure.case.values and generic:
        generic, failing = _how_generic(search)
        failure = _smallest(search, failure, failing)
    return _report(search.problem, failure, search.valid, generic)


def replayed(problem: NumericProblem, data: dict[str, Any]) -> Trial:
    problem.extended = bool(data["extended"])
    case = records.restored(problem.symbols, data["values"])
    result = problem.attempt(case, 100 * WORK_PER_CASE, careful=True)
    if result.holds:
        return Trial("unknown", cases=1, detail="the statement holds at the stored values")
    case.world_number = data.get("world")
    return _report(problem, Failure(case, result, meter.estimated), 0, generic=False)


def _how_generic(search: Search) -> tuple[bool, list[Case]]:
    """Styles are tried one at a time, so that a restricted one counts only where the wider ones are invalid."""
    problem = search.problem
    limit = problem.spent + search.work // 6
    failing: list[Case] = []
    for style in GENERIC_STYLES:
        verdicts: list[bool] = []
        for number in range(4 * _GENERIC_CASES):
            enough = len(verdicts) == _GENERIC_CASES or verdicts.count(False) > _GENERIC_CASES // 5
            if enough or problem.spent > limit or number > 8 + 6 * len(verdicts):
                break
            case = search.drawn(number, style)
            if (fails := search.fails_quickly(case)) is not None:
                verdicts.append(fails)
                failing += [case] * fails
        if len(verdicts) >= 4 or problem.spent > limit:
            return bool(verdicts) and verdicts.count(False) <= len(verdicts) // 5, failing
    return False, failing


def _smallest(search: Search, failure: Failure, others: list[Case]) -> Failure:
    problem = search.problem
    start, limit = min([failure.case, *others], key=complexity), problem.spent + search.work // 10

    def retry(values: Mapping[Key, Value]) -> Case | None:
        case = search.in_world(Sampler(search.seed, 0, "naturals"), start.world_number, values)
        return case if search.fails_quickly(case) else None

    def affordable() -> bool:
        meter.reset(WORK_PER_CASE, careful=False, imaginary=problem.symbols.imaginary)
        return problem.spent < limit

    with suppress(*INVALID), problem.metered(search.work):
        small = search.confirm(shrink(start, retry, affordable))
        return small if isinstance(small, Failure) else failure
    return failure


def _report(problem: NumericProblem, failure: Failure, cases: int, generic: bool) -> Trial:
    case, result = failure.case, failure.result
    data = {
        "version": records.VERSION,
        "direction": problem.direction,
        "extended": problem.extended,
        "world": case.world_number,
        "values": records.record(case),
    }
    with problem.metered(100 * WORK_PER_CASE, careful=True):
        witness = describe(problem, case, result)
    method = method_of(result.inexact, failure.estimated, confirmed=True)
    return Trial(
        "fails", method, cases, generic=generic, witness=witness, replay=data, detail=result.note, near=result.near
    )
