"""A harder search for a counterexample to an inequality, which may be false only in a thin region.

It draws cases in which each symbol has a scale of its own, and then moves the tightest towards the other side. A move
is only a guess: the case that it gives meets the bounds and assumptions again, and is judged as any other. Last
come a few cases that are far out.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from flint import arb, fmpq
from msgspec import Struct

from percproof.engines.numeric import arrays
from percproof.engines.numeric.assumptions import movable
from percproof.engines.numeric.case import Case
from percproof.engines.numeric.compiler import paired
from percproof.engines.numeric.frames import Key
from percproof.engines.numeric.meter import NoValue
from percproof.engines.numeric.problem import WORK_PER_CASE
from percproof.engines.numeric.relations import Comparison
from percproof.engines.numeric.sampling import Scattered, far_cases
from percproof.engines.numeric.scalars import EXACT, HALF, Value, bits, divide, exact
from percproof.engines.numeric.search import Failure, Search

_WORLDS = 3  # for each case of the budget: a model's values cannot be moved, so more are drawn
_DRAWS = 7  # at most, for each valid case
_STARTS = 4  # of the tightest cases, and as many again from all over
_MOVES = 12  # from each start, at a budget of 100 cases
_FACTORS = (-1, 0, 2, HALF, 5, fmpq(1, 5), fmpq(5, 4), fmpq(4, 5), fmpq(21, 20), fmpq(19, 20))
_MAX_BITS = 200
_REAL = (*EXACT, arb)


class _Over(Exception):
    def __init__(self, failure: Failure | None) -> None:
        self.failure = failure


class _Point(Struct, frozen=True):
    """A case that holds. `gap` is the difference of the sides, and `slack` the same against their size."""

    case: Case
    gap: Value
    slack: float


def hunt(search: Search) -> Failure | None:
    try:
        _Hunt(search).run()
    except _Over as over:
        if over.failure:
            return over.failure
    return None if search.worlds or search.problem.equations else search.first_failure(far_cases(search.seed))


class _Hunt:
    def __init__(self, search: Search) -> None:
        self.search = search
        self.limit = search.problem.spent + search.work // 4
        self.largest = 50 if search.problem.equations else 10**6  # see `NumericProblem.styles`
        self.number = search.world_count  # of the next case, past those that a trial draws

    def run(self) -> None:
        search, points = self.search, []
        wanted = search.wanted * (_WORLDS if search.worlds else 1)
        for _ in range(_DRAWS * wanted):
            if point := self._visit(search.in_world(self._sampler(), self.number)):
                points.append(point)
            if search.valid == wanted:
                break
        points.sort(key=_slack)
        tightest, others = points[:_STARTS], points[_STARTS:]
        for point in tightest + others[:: 1 + len(others) // _STARTS]:
            for _ in range(_MOVES * search.wanted // 100):
                point = min([*self._moves(point), point], key=_slack)

    def _sampler(self) -> Scattered:
        self.number += 1
        return Scattered(self.search.seed, self.number, self.search.problem.styles)

    def _visit(self, case: Case) -> _Point | None:
        if self.search.problem.spent > self.limit:
            raise _Over(None)
        outcome = self.search.judge(case, WORK_PER_CASE)
        if isinstance(outcome, Failure):
            raise _Over(outcome)
        return _tightest(case, outcome) if isinstance(outcome, Comparison) else None

    def _moves(self, start: _Point) -> Iterator[_Point]:
        """A step of one value; then to or past where a linear gap would close; then to where a quadratic one turns."""
        case = start.case
        if not (keys := movable(case, case.values)):
            return
        sampler = self._sampler()
        key = sampler.pick(keys)
        value = case.values[key]
        if (target := self._target(case, key, sampler)) is None:
            return

        def moved(share: Value) -> _Point | None:
            new = value + share * (target - value)
            if not all(type(entry) in EXACT and self._is_tame(entry) for entry in arrays.entries(new)):
                return None
            return self._visit(self.search.in_world(sampler, case.world_number, {**case.values, key: new}))

        if not (first := moved(1)) or first.gap == start.gap:
            return
        yield first
        rise = first.gap - start.gap
        root = divide(-start.gap, rise)
        share = sampler.pick((root, _rounded(root * fmpq(17, 16))))
        if share not in (0, 1) and (second := moved(share)):
            yield second
            bend = divide(second.gap - start.gap - rise * share, share * (share - 1))
            if bend and (third := moved(_rounded(HALF - divide(rise, 2 * bend)))):
                yield third

    def _target(self, case: Case, key: Key, sampler: Scattered) -> Value:
        """Another value for a symbol: a new one, or a multiple of all of it or of one entry."""
        value, entries = case.values[key], arrays.entries(case.values[key])
        with suppress(NoValue), self.search.problem.metered(WORK_PER_CASE):
            domain = case.domain(key)
            if domain.kind == "integer" or domain.values or domain.traits or sampler.random.random() < 0.3:
                return sampler.draw(domain)
            if sampler.random.random() < 0.4:
                return sampler.pick(_FACTORS) * value
            place = sampler.random.randrange(len(entries))
            entries[place] = sampler.pick(_FACTORS) * (entries[place] or 1)
            return arrays.shaped_like(value, entries)
        return None

    def _is_tame(self, entry: Value) -> bool:
        return bits(entry) <= _MAX_BITS and (not entry or fmpq(1, self.largest**2) < abs(entry) < self.largest)


def _tightest(case: Case, result: Comparison) -> _Point | None:
    """At the real entries that are closest. Where they are equal, as at zero, nothing says which way to go."""
    points = []
    with suppress(NoValue):
        for left, right in paired(result.left, result.right, ordered=True):
            if type(left) in _REAL and type(right) in _REAL and 1e-30 < abs(arb(gap := left - right)) < 1e30:
                scale = abs(left) + abs(right) + (left == 0 or right == 0)
                rational = fmpq(gap) if type(gap) in EXACT else exact(Fraction(float(gap)))
                points.append(_Point(case, rational, float(arb(abs(gap)) / scale)))
    return min(points, key=_slack, default=None)


def _rounded(share: fmpq) -> fmpq:
    return fmpq((share * 2**16).floor(), 2**16)


def _slack(point: _Point) -> float:
    return point.slack
