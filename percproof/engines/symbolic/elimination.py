"""Fourier-Motzkin elimination: bounds on one linear form, from linear inequalities."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor

from percproof.engines.symbolic.conditions import ANY, NONNEGATIVE, NONPOSITIVE, POSITIVE, Sign, Signs
from percproof.engines.symbolic.polynomials import Monomial, Number, Poly, atom, magnitude, spend

MAX_ROWS = 60  # dropping the rest only weakens the bounds

Row = tuple[Poly, bool]  # it is at least 0, and whether strictly


@dataclass(frozen=True)
class Interval:
    """Each end is a number and whether it is left out, or None for no bound."""

    low: tuple[Number, bool] | None
    high: tuple[Number, bool] | None
    is_empty: bool = False

    def signs(self) -> Signs:
        signs = frozenset() if self.is_empty else ANY
        for end, direction in ((self.low, 1), (self.high, -1)):
            if end is not None and end[0] * direction >= 0:
                signs &= {direction} if end[0] or end[1] else {0, direction}
        return signs


def project(value: Poly, facts: list[Sign], is_integer: bool) -> Interval:
    target = atom("target").poly
    (kept,) = target.terms
    rows: list[Row] = [(value - target, False), (target - value, False)]
    for fact in facts:
        rows += [(fact.value, fact.allowed == POSITIVE)] if fact.allowed <= NONNEGATIVE else []
        rows += [(-fact.value, 0 not in fact.allowed)] if fact.allowed <= NONPOSITIVE else []
    unknowns = dict.fromkeys(monomial for row, _ in rows for monomial in row.terms if monomial not in ((), kept))
    for unknown in reversed(unknowns):
        rows = _eliminate(rows, unknown)
    ends: dict[bool, list[tuple[Number, bool]]] = {True: [], False: []}
    for row, strict in rows:
        if slope := row.terms.get(kept):
            end = Fraction(-row.offset, magnitude(slope))  # of the value, or of its negative
            ends[slope > 0].append((floor(end) + 1 if strict else ceil(end), False) if is_integer else (end, strict))
        elif row.offset < 0 or (strict and not row.offset):
            return Interval(None, None, is_empty=True)
    low, high = max(ends[True], default=None), max(ends[False], default=None)
    is_empty = low is not None and high is not None and (low[0] + high[0], low[1] or high[1]) > (0, False)
    return Interval(low, None if high is None else (-high[0], high[1]), is_empty)


def _eliminate(rows: list[Row], unknown: Monomial) -> list[Row]:
    above = [row for row in rows if row[0].terms.get(unknown, 0) > 0]
    below = [row for row in rows if row[0].terms.get(unknown, 0) < 0]
    spend(1 + 3 * len(above) * len(below))
    combined = [
        (upper * -lower.terms[unknown] + lower * upper.terms[unknown], first or second)
        for upper, first in above
        for lower, second in below
    ]
    return [*(row for row in rows if unknown not in row[0].terms), *combined][:MAX_ROWS]
