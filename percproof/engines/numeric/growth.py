"""Approximations and orders of growth, measured along a model's families of growing worlds."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from statistics import fmean, linear_regression
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from percproof.engines.numeric import algebra, records
from percproof.engines.numeric.assumptions import check
from percproof.engines.numeric.case import Case, World
from percproof.engines.numeric.frames import Key
from percproof.engines.numeric.meter import INVALID, Unsupported
from percproof.engines.numeric.problem import WORK_PER_CASE, NumericProblem
from percproof.engines.numeric.relations import sides
from percproof.engines.numeric.sampling import Sampler
from percproof.engines.numeric.scalars import Value, size
from percproof.engines.numeric.witness import both_sides, values_in
from percproof.engines.numeric.worlds import Worlds, family
from percproof.evidence import Trial, Witness
from percproof.expr.tree import Expr
from percproof.goals import Budget

_SAME_RATE = 0.12

METHOD = "rates measured on growing worlds"
_TINY = -700.0  # stands for the logarithm of zero


class Point(Struct, frozen=True):
    """One world. `stage` is its place in its family, and `size` its largest integer."""

    stage: int
    size: int
    case: Case


class Measurement(Struct, frozen=True):
    point: Point
    left: Value
    right: Value
    logs: tuple[float, float, float]  # of the moduli of the left, the right and their difference


def is_asymptotic(tree: Expr) -> bool:
    return tree.op == "rel" and tree.name in ("~=", "~") and not tree.has("order")


def applies(problem: NumericProblem, worlds: Worlds | None, seed: int) -> bool:
    if not (worlds and worlds.grow and is_asymptotic(problem.conclusion)):
        return False
    return any(problem.conclusion.free & world.keys() for world in family(worlds, seed, 0))


def measure(problem: NumericProblem, budget: Budget, worlds: Worlds, with_witness: bool = True) -> Trial:
    def points(samples: list[Measurement]) -> Iterator[Point]:
        for number in range(4 * budget.cases):
            if len(samples) >= budget.cases or number > 8 + len(samples) or problem.spent > 300 * WORK_PER_CASE:
                return
            preset: dict[Key, Value] = {}
            for stage, world in enumerate(family(worlds, budget.seed, number)):
                # What the model leaves free stays the same along a family.
                case = Case(problem.symbols, Sampler(budget.seed, number, "positive"), world, preset)
                yield Point(stage, _size(world, stage), case)
                preset = {key: value for key, value in case.values.items() if key not in case.given}

    samples: list[Measurement] = []
    for point in points(samples):
        with suppress(*INVALID):
            samples.append(_sample(problem, point, problem.conclusion))
    if len(samples) < budget.cases:
        return Trial("unknown", METHOD, len(samples), detail=f"only {len(samples)} growing worlds were valid")
    found = _judged(problem, samples)
    return _witnessed(problem, samples, found) if with_witness else found


def replayed(problem: NumericProblem, data: dict[str, Any]) -> Trial:
    points = [
        Point(int(entry["stage"]), int(entry["size"]), records.restored(problem.symbols, entry["values"]))
        for entry in data["worlds"]
    ]
    samples = [_sample(problem, point, problem.conclusion) for point in points]
    return _witnessed(problem, samples, _judged(problem, samples))


def _size(world: World, stage: int) -> int:
    return max((value for value in world.values() if type(value) is int and value > 0), default=2**stage)


def _sample(problem: NumericProblem, point: Point, relation: Expr) -> Measurement:
    with problem.metered(30 * WORK_PER_CASE):
        check([tree for tree in problem.assumptions if not is_asymptotic(tree)], point.case)
        left, right = sides(relation, point.case)
        moduli = [size(algebra.norm(value)) for value in (left, right, left - right)]
        first, second, gap = (float(modulus.log()) if modulus > 0 else _TINY for modulus in moduli)
        return Measurement(point, left, right, (first, second, gap))


def _judged(problem: NumericProblem, samples: list[Measurement]) -> Trial:
    for premise in filter(is_asymptotic, problem.assumptions):
        if not _rates(premise, [_sample(problem, sample.point, premise) for sample in samples])[0]:
            return Trial("vacuous", METHOD, detail="its premise was not seen to hold in the growing worlds")
    holds, detail = _rates(problem.conclusion, samples)
    if holds or holds is None:
        return Trial("holds" if holds else "unknown", METHOD, len(samples), detail=detail)
    return Trial("fails", METHOD, generic=True, detail=detail)


def _witnessed(problem: NumericProblem, samples: list[Measurement], found: Trial) -> Trial:
    if found.outcome != "fails":
        return found
    largest = max(samples, key=lambda sample: (sample.point.stage, sample.logs[2]))
    with problem.metered(30 * WORK_PER_CASE):
        witness = Witness(values_in(problem, largest.point.case), *both_sides(largest.left, largest.right))
    stored = [{"stage": s.point.stage, "size": s.point.size, "values": records.record(s.point.case)} for s in samples]
    data = {"version": records.VERSION, "direction": problem.direction, "worlds": stored}
    return replace(found, witness=witness, replay=data)


def _compared(left: float, right: float) -> str:
    """Two rates of growth, in words."""
    how = "stays bounded" if abs(left) < _SAME_RATE else "grows" if left > 0 else "falls"
    if abs(right) < _SAME_RATE:
        return f"in ever larger runs, the right side stays bounded and the left {how}"
    power = "" if abs(left) < _SAME_RATE else f" like its power {left / right:z.1f}"
    return f"in ever larger runs, the right side {'grows' if right > 0 else 'falls'} and the left {how}{power}"


def _rates(relation: Expr, samples: list[Measurement]) -> tuple[bool | None, str]:
    """Whether it holds, or None if the rates are in between. Only the larger half of the sizes counts."""
    stages = sorted({sample.point.stage for sample in samples})
    groups = [[sample for sample in samples if sample.point.stage == stage] for stage in stages]
    sizes = [fmean(math.log(sample.point.size) for sample in group) for group in groups]
    if len(groups) < 3 or sizes[-1] - sizes[0] < 1:
        raise Unsupported("the model's worlds do not grow enough to measure a rate")

    def slope(values: Sequence[float]) -> float:
        start = min(len(groups) // 2, len(groups) - 3)
        return linear_regression(sizes[start:], values[start:]).slope

    span = f"in worlds from size {round(math.exp(sizes[0]))} to {round(math.exp(sizes[-1]))}"
    if relation.name == "~":
        left, right = (slope([fmean(s.logs[side] for s in group) for group in groups]) for side in (0, 1))
        drift = abs(left - right)
        detail = _compared(left, right)
        return (True if drift < _SAME_RATE else False if drift > 0.25 else None), detail
    errors = [_error(group) for group in groups]
    if errors[-1] < math.log(1e-12):
        return True, f"{span}, the error vanishes"
    rate = slope(errors)
    first, last = (math.exp(min(error, 700)) for error in (errors[0], errors[-1]))  # within the range of a float
    detail = f"{span}, the largest relative error goes from {first:.2g} to {last:.2g}, like size^{rate:z.2f}"
    return (True if rate < -0.3 else False if rate > -0.15 and last > 0.01 else None), detail


def _error(group: list[Measurement]) -> float:
    """The logarithm of the largest error, against the largest value unless one side is always zero."""
    left, right, gap = (max(sample.logs[part] for sample in group) for part in range(3))
    return _TINY if gap == _TINY else gap - (max(left, right) if min(left, right) > _TINY else 0)
