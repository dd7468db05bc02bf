"""Where an inequality is tightest: at the minima of its gap along each symbol, and towards the ends of each range.

A failure is judged as any other case. What points to one that cannot be reached, or to sides that touch under a strict
sign, leaves the inequality unsettled.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from flint import arb, ctx, fmpq

from percproof.engines.numeric.assumptions import check, movable
from percproof.engines.numeric.case import Case
from percproof.engines.numeric.frames import Key
from percproof.engines.numeric.meter import Imprecise, NoValue, TooCostly
from percproof.engines.numeric.problem import BITS, WORK_PER_CASE
from percproof.engines.numeric.relations import Comparison, sides
from percproof.engines.numeric.sampling import Sampler
from percproof.engines.numeric.scalars import EXACT, Infinity, Value, is_nonzero
from percproof.engines.numeric.search import Failure, Search

_STARTS = ("positive", "generic", "unit", "above one")
_MAX_KEYS = 4
_ROUNDS = 2  # of going to the minimum along each symbol in turn
_SECTIONS = 48  # golden ones, which narrow a bracket by 10^10
_GOLDEN = fmpq(377, 987)
_DOUBLINGS = [2**k for k in range(1, 13)]
_SQUARINGS = [2**2**k for k in range(1, 13)]
_STEPS = sorted({fmpq(2) ** k * share for k in range(-7, 8) for share in (1, fmpq(7, 5))})
_TREND = 5  # the points that make one


class Unsettled(Exception):
    """Its message is a clause for the author."""


class _Found(Exception):
    def __init__(self, failure: Failure | None) -> None:
        self.failure = failure


def explore(search: Search) -> Failure | None:
    relation = search.problem.conclusion
    if (
        search.worlds
        or relation.op != "rel"
        or relation.name not in ("<", "<=", ">", ">=", "!=")
        or relation.has("order")
    ):
        return None
    explorer = _Explorer(search)
    try:
        with ctx.workprec(BITS):
            explorer.run()
    except _Found as found:
        if found.failure:
            return found.failure
    if explorer.doubt:
        raise Unsettled(explorer.doubt)
    return None


class _Explorer:
    def __init__(self, search: Search) -> None:
        self.search, self.problem = search, search.problem
        self.sign = self.problem.conclusion.name
        self.limit = self.problem.spent + search.work // 2
        self.doubt = ""

    def run(self) -> None:
        drawn = (self.search.drawn(number, _STARTS[number % len(_STARTS)]) for number in range(24))
        valid = (case for case in drawn if self._sides(case))
        for _, start in zip(range(2), valid, strict=False):
            keys = [key for key in movable(start, start.values) if key.role == "value"]
            keys = [key for key in keys if type(start.values[key]) in EXACT][:_MAX_KEYS]
            for key in keys:
                self._to_the_ends(start, key)
            for key in keys * (_ROUNDS if len(keys) > 1 else 1):
                start = self._descended(start, key)

    def _sides(self, case: Case) -> tuple[arb, arb] | None:
        """The smaller and then the larger, of a valid case in which both are finite numbers."""
        if self.problem.spent > self.limit:
            raise _Found(None)
        outcome = self.search.judge(case, 4 * WORK_PER_CASE)
        if isinstance(outcome, Failure):
            raise _Found(outcome)
        if not isinstance(outcome, Comparison) or not {type(outcome.left), type(outcome.right)} <= {arb, *EXACT}:
            return None
        left, right = arb(outcome.left), arb(outcome.right)
        return (right, left) if right < left else (left, right)

    def _moved(self, start: Case, key: Key, value: Value) -> tuple[Case, tuple[arb, arb]] | None:
        case = self.search.in_world(Sampler(self.search.seed, 0, "positive"), None, {**start.values, key: value})
        with suppress(NoValue):
            with self.problem.metered(WORK_PER_CASE):
                is_allowed = start.allows(key, value)
            if is_allowed and (pair := self._sides(case)) and case.values.get(key) == value:
                return case, pair
        return None

    def _rays(self, start: Case, key: Key, distances: Sequence[Value]) -> Iterator[list[Value]]:
        """Ever closer to each end of the range, and to 0 if that is inside it."""
        value = start.values[key]
        with self.problem.metered(WORK_PER_CASE):
            domain = start.domain(key)
        for end, way in ((domain.high, 1), (domain.low, -1)) if not domain.values else ():
            if end is None or type(end) is Infinity:
                origin = value if way * value > 2 else 0
                yield [origin + way * distance for distance in distances]
            elif domain.kind != "integer" and type(end) in EXACT and end != value:
                yield [end + (value - end) / fmpq(distance) for distance in distances]
        if domain.kind != "integer" and value and domain.admits(0) and not (domain.low == 0 or domain.high == 0):
            yield [value / fmpq(distance) for distance in distances]

    def _to_the_ends(self, start: Case, key: Key) -> None:
        # Integrals are not to be trusted far out, and nor are the balls that solve an equation.
        is_short = self.problem.analytic or self.problem.equations
        schedules = [_DOUBLINGS[:6]] if is_short else [_DOUBLINGS, _SQUARINGS]
        for rays in zip(*(self._rays(start, key, schedule) for schedule in schedules), strict=True):
            runs = [self._run(start, key, ray) for ray in rays]
            farthest = next((run for run in reversed(runs) if len(run) >= _TREND), [])
            measures = [[high - low for low, high in farthest]]
            if all(low > 0 or high < 0 for low, high in farthest):
                measures.append([abs((high / low).log()) for low, high in farthest])
            if self.sign != "!=" and farthest and any(map(_heads_below_zero, measures)):
                self.doubt = "it holds as far out as was tried, but its sides are on course to cross"

    def _run(self, start: Case, key: Key, ray: list[Value]) -> list[tuple[arb, arb]]:
        """The sides along a ray, for as long as they are known and nothing else is drawn anew."""
        run = []
        for value in ray:
            found = self._moved(start, key, value)
            if found and not found[0].values.keys() <= start.values.keys():
                return []
            if found and is_nonzero(found[1][1] - found[1][0]):
                run.append(found[1])
            elif run:
                break
        return run

    def _descended(self, start: Case, key: Key) -> Case:
        """The case at the lowest of the minima along one symbol."""
        if type(start.values.get(key)) not in EXACT:  # an assumption was solved for it, when another symbol moved
            return start
        with self.problem.metered(WORK_PER_CASE):
            domain = start.domain(key)
        if domain.kind == "integer" or domain.values:
            return start
        value = start.values[key]
        ends = [end for end in (domain.low, domain.high) if type(end) in EXACT]
        steps = [step for step in _STEPS if step < 40] if self.problem.equations else _STEPS
        line = {centre + way * step for centre in {value, *(ends or [0])} for way in (1, -1) for step in steps}
        scan = [(at, self._gap(start, key, at)) for at in sorted({value, *line})[:: 4 if self.problem.analytic else 1]]
        scan = [point for point in scan if point[1] is not None]
        dips = [
            (before, at, after)
            for before, at, after in zip(scan, scan[1:], scan[2:], strict=False)
            if at[1] < before[1] and not at[1] > after[1]
        ]
        minima = [self._refined(start, key, *dip) for dip in sorted(dips, key=lambda dip: dip[1][1])[:2]]
        found = minima and self._moved(start, key, min(minima, key=lambda minimum: minimum[1])[0])
        return found[0] if found else start

    def _gap(self, start: Case, key: Key, value: Value) -> Value:
        found = self._moved(start, key, value)
        return found and (found[1][1] - found[1][0]).mid()

    def _refined(self, start: Case, key: Key, *dip: tuple[Value, Value]) -> tuple[Value, Value]:
        (low, _), (best, least), (high, _) = dip
        history = []
        for _ in range(_SECTIONS // (3 if self.problem.analytic else 1)):
            far = high if high - best > best - low else low
            trying = fmpq((fmpq(best + (far - best) * _GOLDEN) * 2**80).floor(), 2**80)
            if (gap := self._gap(start, key, trying)) is None:
                break
            if gap < least:
                low, high = (best, high) if trying > best else (low, best)
                best, least = trying, gap
            else:
                low, high = (low, trying) if trying > best else (trying, high)
            history.append(least)
        depth = 1e-4 if self.problem.analytic else 1e-8
        is_closing = (
            len(history) > 8
            and least < depth * max(dip[0][1], dip[2][1])
            and not self._is_flat(start, key, least, high)
        )
        if self.sign in ("<", ">", "!=") and is_closing and self._is_included(start, key, low, high):
            self._moved(start, key, _simplest(low, high))
            self.doubt = "its sides seem to touch, although its sign is strict"
        return best, least

    def _is_flat(self, start: Case, key: Key, least: Value, edge: Value) -> bool:
        """Whether the gap has a floor, however low: the end of the last bracket is then hardly higher."""
        gap = self._gap(start, key, edge)
        return gap is not None and least > 0 and bool(gap - least < least * 1e-6)

    def _is_included(self, start: Case, key: Key, low: Value, high: Value) -> bool:
        """Whether all the bracket meets the assumptions and defines the sides, as it does not in sin(x)/x < 1."""
        around = arb(fmpq(low + high) / 2, fmpq(high - low) * 2)
        case = Case(start.symbols, start.source, None, start.values)
        case.values = {**start.values, key: around}
        try:
            with self.problem.metered(4 * WORK_PER_CASE):
                check([tree for tree in self.problem.assumptions if tree.name != "="], case)
                sides(self.problem.conclusion, case)
        except TooCostly:
            return True
        except Imprecise:
            return self.problem.analytic and not self.problem.assumptions
        except NoValue:
            return False
        return True


def _simplest(low: Value, high: Value) -> Value:
    """The fraction with the least denominator between two."""
    below = fmpq(low).floor()
    if below == low or below + 1 <= high:
        return int(below) + (below != low)
    return below + 1 / fmpq(_simplest(1 / (fmpq(high) - below), 1 / (fmpq(low) - below)))


def _heads_below_zero(values: list[arb]) -> bool:
    """Whether positive values, or the steps between them, fall without slowing, or towards a negative limit."""
    steps = [after - before for before, after in pairwise(values)]
    for falls in (steps[-4:], [after - before for before, after in pairwise(steps)][-3:]):
        if all(fall < 0 for fall in falls) and all(after < 0.85 * before for before, after in pairwise(falls)):
            return True
    if not all(step < 0 for step in steps[-4:]):
        return False
    limit, earlier = _extrapolated(values[-7:]), _extrapolated(values[-8:-1])
    return bool(limit < 0 and abs(limit - earlier) < -limit / 4)


def _extrapolated(values: list[arb]) -> arb:
    """By Aitken's process, repeated."""
    while len(values) > 2:
        triples = list(zip(values, values[1:], values[2:], strict=False))
        if not all(is_nonzero(c - 2 * b + a) for a, b, c in triples):
            break
        values = [c - (c - b) * (c - b) / (c - 2 * b + a) for a, b, c in triples]
    return values[-1]
