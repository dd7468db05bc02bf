"""Fourier-Motzkin elimination: bounds on one linear form, from linear inequalities."""

from fractions import Fraction
from itertools import islice, product
from math import ceil, floor
from typing import NamedTuple

from percproof.engines.symbolic.conditions import ANY, NONNEGATIVE, NONPOSITIVE, POSITIVE, Sign, Signs
from percproof.engines.symbolic.polynomials import Monomial, Number, Poly, magnitude, spend

MAX_ROWS = 60  # dropping the rest only weakens the bounds

_CONSTANT, _VALUE = 0, 1  # places in a row; those of the unknowns follow

Row = tuple[dict[int, Number], bool]  # a linear form that is at least 0, and whether strictly


class Interval(NamedTuple):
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
    places: dict[Monomial, int] = {(): _CONSTANT}

    def form(of: Poly, sign: int) -> dict[int, Number]:
        return {places.setdefault(monomial, len(places) + 1): c * sign for monomial, c in of.terms.items()}

    rows: list[Row] = [(form(value, 1) | {_VALUE: -1}, False), (form(value, -1) | {_VALUE: 1}, False)]
    for fact in facts:
        if fact.allowed <= NONNEGATIVE:
            rows.append((form(fact.value, 1), fact.allowed == POSITIVE))
        if fact.allowed <= NONPOSITIVE:
            rows.append((form(fact.value, -1), 0 not in fact.allowed))
    for unknown in range(len(places), _VALUE, -1):
        rows = _eliminate(rows, unknown)
    ends: dict[bool, list[tuple[Number, bool]]] = {True: [], False: []}
    for row, strict in rows:
        offset = row.get(_CONSTANT, 0)
        if slope := row.get(_VALUE):
            # Of the value, or of its negative.
            end = -offset if slope in (1, -1) else Fraction(-offset, magnitude(slope))
            ends[slope > 0].append((floor(end) + 1 if strict else ceil(end), False) if is_integer else (end, strict))
        elif offset < 0 or (strict and not offset):
            return Interval(None, None, is_empty=True)
    low, high = max(ends[True], default=None), max(ends[False], default=None)
    is_empty = low is not None and high is not None and (low[0] + high[0], low[1] or high[1]) > (0, False)
    return Interval(low, None if high is None else (-high[0], high[1]), is_empty)


def _eliminate(rows: list[Row], unknown: int) -> list[Row]:
    above: list[Row] = []
    below: list[Row] = []
    kept: list[Row] = []
    for row in rows:
        slope = row[0].get(unknown)
        (kept if not slope else above if slope > 0 else below).append(row)
    spend(1 + 3 * len(above) * len(below))
    for (upper, first), (lower, second) in islice(product(above, below), max(MAX_ROWS - len(kept), 0)):
        combined = {place: c * -lower[unknown] for place, c in upper.items()}
        for place, c in lower.items():
            combined[place] = combined.get(place, 0) + c * upper[unknown]
        kept.append((combined, first or second))
    return kept[:MAX_ROWS]
