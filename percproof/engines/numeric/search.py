"""The search for a counterexample: every case if there are few, and otherwise cases of each style."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from msgspec import Struct

from percproof.engines.numeric import records
from percproof.engines.numeric.case import Case
from percproof.engines.numeric.domains import MAX_OPTIONS
from percproof.engines.numeric.frames import Key
from percproof.engines.numeric.meter import (
    INVALID,
    Diverges,
    Imprecise,
    NoValue,
    TooCostly,
    Unmet,
    meter,
)
from percproof.engines.numeric.odometer import NotFinite, Odometer
from percproof.engines.numeric.problem import WORK_PER_CASE, NumericProblem
from percproof.engines.numeric.relations import Comparison
from percproof.engines.numeric.sampling import GENERIC_STYLES, Sampler, landmarks
from percproof.engines.numeric.scalars import EXACT, Value, bits
from percproof.engines.numeric.variety import Variety
from percproof.engines.numeric.worlds import Worlds, world
from percproof.evidence import Trial
from percproof.expr.binding import free_names
from percproof.goals import Budget

_MAX_REACH = 60
_UNSTATED = "it may rest on the joint law of variables that are not said to be independent"
_STALE = 8  # repeated cases in a row


class Failure(Struct, frozen=True):
    case: Case
    result: Comparison
    estimated: bool


class Search:
    def __init__(
        self, problem: NumericProblem, budget: Budget, worlds: Worlds | None, wanted: int, confirming: bool = True
    ) -> None:
        self.problem, self.seed, self.wanted = problem, budget.seed, wanted
        self.worlds = worlds if worlds and worlds.draw and problem.symbols.mentioned else None
        self.work = WORK_PER_CASE * max(wanted, 20)
        self.world_count = 3 * max(wanted, 100)  # after which they repeat
        self.valid = self.attempts = 0
        self.near_miss: Failure | None = None  # it is the answer only if no case fails outright
        self.suspects = 0  # cases that seemed to fail, but could not be confirmed to
        self.confirming = confirming  # a screen takes the first sign of failure for one
        self.patience = 4 if confirming else 0  # how many more doubts may be settled with care, in vain
        self.reasons: Counter[tuple[bool, str]] = Counter()  # whether the assumptions were met, and what went wrong
        self.certain, self.inexact, self.estimated, self.note = True, False, False, ""
        self.seen: set[Hashable] = set()
        self.exhausted = self.diverged = False
        self.variety = Variety(free_names(*problem.assumptions))

    def run(self) -> Failure | None:
        if self.worlds is None:
            with suppress(NotFinite):
                return self._enumerate() or self.near_miss
        return self._sample() or self._pass_landmarks() or self.near_miss

    def _pass_landmarks(self) -> Failure | None:
        marks = self.problem.landmarks if self.worlds is None and self.valid else []
        return self.first_failure(landmarks(self.seed, marks))

    def first_failure(self, samplers: Iterable[Sampler]) -> Failure | None:
        for sampler in samplers:
            outcome = self.judge(Case(self.problem.symbols, sampler), WORK_PER_CASE)
            if isinstance(outcome, Failure):
                return outcome
        return None

    def _enumerate(self) -> Failure | None:
        """Small integers are tried in order even where they are not all that there is."""
        symbols, undecided = self.problem.symbols, False
        unbounded = [name for name in symbols.mentioned if not symbols.variable(name).high]
        odometer = Odometer(window=int((self.wanted / 2) ** (1 / max(len(unbounded), 1))) + 1)
        while True:
            case = Case(symbols, odometer)
            outcome = self.judge(case, self.work // 8 if self.attempts else self.work, thorough=True)
            if isinstance(outcome, Failure):
                return outcome
            undecided = undecided or isinstance(outcome, Imprecise | TooCostly)
            if not odometer.advance():
                self.exhausted = odometer.complete and (not undecided or not case.values)
                break
            patient = odometer.complete and self.confirming
            if self.attempts > (MAX_OPTIONS if patient else self.wanted * 0.6):
                break
            if self.problem.spent > self.work // (2 if patient else 100):
                break
        if not self.exhausted:
            raise NotFinite
        return None

    def drawn(self, number: int, style: str, reach: int = 0) -> Case:
        sampler = Sampler(self.seed, number, style, reach)
        return self.in_world(sampler, number % self.world_count)

    def in_world(self, sampler: Sampler, number: int | None, preset: Mapping[Key, Value] | None = None) -> Case:
        if self.worlds is None or number is None:
            return Case(self.problem.symbols, sampler, None, preset)
        case = Case(self.problem.symbols, sampler, world(self.worlds, self.seed, number), preset)
        case.world_number = number
        return case

    def _styles(self, record: dict[str, list[int]]) -> Iterator[str]:
        """In turn, but a style whose cases are seldom valid mostly misses its turn."""
        styles = self.problem.styles
        record.update({style: [0, 0] for style in styles})
        credit = dict.fromkeys(styles, 0.0)
        while True:
            rates = {style: (valid + 0.5) / (tried + 0.5) for style, (valid, tried) in record.items()}
            best = max(rates.values())
            for style in styles:
                credit[style] += rates[style] / best
                if credit[style] >= 1:
                    credit[style] -= 1
                    yield style

    def _sample(self) -> Failure | None:
        """A repeated case counts only once new ones have stopped coming."""
        record: dict[str, list[int]] = {}
        reach, widest, start, stale = 0, _MAX_REACH, self.problem.spent, 0
        self.valid, self.attempts = min(self.valid, self.wanted * 2 // 3), 0
        for style in self._styles(record):
            hopeless = self.attempts > self.wanted * 0.7 + 20 + 20 * self.valid or self.suspects > 3
            costly = self.problem.spent - start > self.work * (self.valid + 5) // self.wanted
            if self.valid >= self.wanted or hopeless or costly:
                break
            case, spent, distinct = self.drawn(self.attempts, style, reach), self.problem.spent, len(self.seen)
            outcome = self.judge(case, self.work // 8)
            if isinstance(outcome, Failure):
                return outcome
            new = len(self.seen) > distinct
            record[style][0] += new
            record[style][1] += 1
            if isinstance(outcome, Comparison) and not new:
                reach, stale = min(reach + 3 * (style in GENERIC_STYLES), widest), stale + 1
                self.valid -= stale < _STALE and self.confirming
            elif new:
                reach, stale = reach if _fingerprint(case) else 0, stale if stale >= _STALE else 0
            if isinstance(outcome, TooCostly) or self.problem.spent - spent > WORK_PER_CASE // 2:
                reach = widest = reach // 2
        return None

    def judge(self, case: Case, work: int, thorough: bool = False) -> Failure | NoValue | Comparison:
        """A comparison is of a valid case on which the statement holds."""
        self.attempts += 1
        try:
            result = self._decide(case, work, thorough)
        except INVALID as error:
            self.reasons[not isinstance(error, Unmet), str(error)] += 1
            self.diverged = self.diverged or isinstance(error, Diverges)
            return error
        if isinstance(result, Failure):
            if not (result.result.near and self.confirming):
                return result
            self.near_miss, result = self.near_miss or result, result.result
        self.valid += 1
        self.seen.add(_fingerprint(case) or self.attempts)
        self.variety.add(case, result)
        self.certain, self.inexact = self.certain and result.certain, self.inexact or result.inexact
        self.estimated, self.note = self.estimated or meter.estimated, self.note or result.note
        return result

    def _decide(self, case: Case, work: int, thorough: bool) -> Comparison | Failure:
        try:
            result = self.problem.attempt(case, work)
        except Imprecise:
            if not self.patience:
                raise
            self.patience -= 1
            second = self.confirm(case)
            self.patience += not self.problem.analytic
            return second
        if not self.confirming:
            return result if result.holds else Failure(case, result, meter.estimated)
        if result.near and self.near_miss:
            return Failure(case, result, meter.estimated)
        if result.holds and (result.certain or not thorough or case.values):
            return result
        try:
            return self.confirm(case)
        except INVALID as error:
            if result.holds:
                return result
            self.suspects += isinstance(error, Imprecise | TooCostly)
            raise

    def confirm(self, case: Case) -> Comparison | Failure:
        """The same values again, with care."""
        again = Case(case.symbols, case.source, case.world, case.values, frozenset(case.given))
        again.world_number = case.world_number
        result = self.problem.attempt(again, self.work, careful=True)
        return result if result.holds else Failure(again, result, meter.estimated)

    def fails_quickly(self, case: Case) -> bool | None:
        """None for an invalid case."""
        try:
            result = self.problem.attempt(case, self.work // 8)
            return not result.holds and not (result.near and self.confirming)
        except INVALID:
            return None

    def from_record(self, data: dict[str, Any]) -> Case:
        values, given = records.values_of(data["values"])
        kept = {key: value for key, value in values.items() if key not in given}
        return self.in_world(Sampler(self.seed, 0, "generic"), data.get("world"), kept)

    def verdict(self) -> Trial:
        """For a search that found no failure."""
        method = method_of(self.inexact, self.estimated, confirmed=False)
        if self.suspects:
            return Trial("unknown", method, self.valid, detail="it seems to fail, but that could not be confirmed")
        if self.valid >= (1 if self.exhausted else self.wanted):
            repeats = f"{len(self.seen)} distinct cases" if len(self.seen) < self.valid // 2 else ""
            presumes = self.confirming and self.problem.presumes_independence
            is_exhaustive, detail = self.exhausted and self.certain and not presumes, self.note or repeats
            return Trial(
                "holds",
                method,
                self.valid,
                is_exhaustive,
                detail=detail,
                has_gaps=self.problem.has_gaps,
                no_test=_UNSTATED if presumes else self.variety.lack(),
                collapses=self.variety.collapsed() if self.confirming else (),
            )
        (met, reason), _ = max(self.reasons.items(), key=lambda item: (item[0][0], item[1]), default=((True, ""), 0))
        if not self.valid:
            return Trial("unknown" if met else "vacuous", detail=reason)
        why = reason if self.attempts > 2 * self.valid else "it needs more work than one claim is allowed"
        return Trial("unknown", method, self.valid, detail=f"only {self.valid} valid cases were found: {why}")


def _fingerprint(case: Case) -> tuple[object, ...]:
    """What tells a repeated case. It is empty for a case that is too rich to be repeated often."""
    if len(case.values) > 4:
        return ()
    parts = [case.world_number]
    for value in case.values.values():
        if type(value) not in EXACT or bits(value) > 999:
            return ()
        parts += int(value.numerator), int(value.denominator)
    return tuple(parts)


def method_of(inexact: bool, estimated: bool, confirmed: bool) -> str:
    if estimated:
        return "two independent numerical estimates" if confirmed else "numerical estimates"
    return "ball arithmetic" if inexact else "exact arithmetic"
