"""The dual of a primal, derived from its Lagrangian for any number of points in any dimension.

The primal is convex with affine constraints, so the two optimal values are equal (Slater's condition, in the form that
asks nothing of affine constraints but that they can be met).
"""

from functools import lru_cache

import sympy
from msgspec import Struct

from percproof.subjects.svm.algebra import (
    Form,
    a,
    apart,
    b,
    each,
    from_terms,
    inner,
    length,
    output,
    over,
    overlap,
    terms,
    total,
    x,
    xi,
    y,
)
from percproof.subjects.svm.pieces import Piece, piece
from percproof.subjects.svm.vocabulary import BIAS, NotUnderstood, Trees


class Unbounded(ValueError):
    """The Lagrangian has no least value, whatever the multipliers."""


class DualProblem(Struct, frozen=True):
    pieces: tuple[Piece, ...]  # the objective first
    balance: Piece | None  # if the primal has no bias, the constraint that one would impose

    @property
    def constraints(self) -> tuple[Piece, ...]:
        return tuple(part for part in self.pieces if part.is_constraint)

    @property
    def problem(self) -> Trees:
        return tuple(part.tree() for part in self.pieces if part.kind != "weights")

    def has(self, printed: Piece) -> bool:
        return any(map(printed.agrees, self.pieces))

    def needs_bias(self, printed: Piece) -> bool:
        return self.balance is not None and printed.agrees(self.balance)

    def scaled(self, factor: Form, unit: Form) -> "DualProblem":
        return DualProblem(tuple(part.scaled(factor, unit) for part in self.pieces), self.balance)


@lru_cache(maxsize=64)
def derive(primal: Trees) -> DualProblem:
    """The Lagrangian is the cost, minus a_i times the margin constraint at each point, minus a multiplier times
    each slack's floor. It is a sum of separate parts in w, b and the slacks, and each part is minimised alone."""
    cost, *constraints = map(piece, primal)
    margins = [part for part in constraints if any(product.has(output) for product in part.terms)]
    floors = [part for part in constraints if part not in margins]
    if len(margins) != 1 or not margins[0].pointwise or len(floors) > 1:
        raise NotUnderstood("the primal has other constraints than a margin and a floor for the slacks")
    margin = from_terms(margins[0].terms)
    on_output, on_bias, on_slack = (margin.diff(unknown) for unknown in (output(each), b, xi(each)))
    offset = margin.subs({output(each): 0, b: 0, xi(each): 0})
    if not all(map(_is_data, (on_output, on_bias, on_slack, offset))):
        raise NotUnderstood("the margin constraint is not linear")
    if BIAS not in primal[0].args and sympy.cancel(on_bias / on_output).has(y):
        raise NotUnderstood("a symbol in the margin constraint may be an unknown or a constant")

    prices = dict(cost.terms)

    def take(part: Form) -> Form:
        return prices.pop(next(iter(terms(part))), sympy.S.Zero)

    parts = (
        _over_weights(take(length**2), take(length), total(a(each) * on_output * x(each))),
        _over_bias(take(b**2), take(b) - total(a(each) * on_bias)),
        _over_slacks(take(total(xi(each) ** 2)), take(total(xi(each))) - a(each) * on_slack, floors),
    )
    value = take(sympy.S.One) - total(a(each) * offset) + sum(least for least, _ in parts)
    if prices:
        raise NotUnderstood("the primal's objective has a term that is not linear or a plain square")
    sign = [Piece(">=", terms(a(each)))] if margins[0].kind == ">=" else []
    found = [*sign, *(part for _, conditions in reversed(parts) for part in conditions)]
    if sign and any(part.is_ceiling and part.terms.get(sympy.S.One, sympy.S.Zero).is_negative for part in found):
        raise Unbounded
    balance = Piece("=", terms(total(a(each) * on_output))) if on_bias == 0 else None
    return DualProblem((Piece("objective", terms(value)), *found), balance)


def _over_weights(square: Form, norm: Form, pull: Form) -> tuple[Form, list[Piece]]:
    """The least of square |w|² + norm |w| - w.pull, with what it takes."""
    if _is_positive(square) and norm == 0:
        return -inner(pull, pull) / (4 * square), [Piece("weights", terms(pull / (2 * square)))]
    if square == 0 and _is_positive(norm):  # by Cauchy-Schwarz
        return 0, [Piece(">=", terms(norm**2 - inner(pull, pull)), (terms(pull), norm))]
    raise NotUnderstood("the primal's objective does not have the norm of the weights exactly once")


def _over_bias(square: Form, slope: Form) -> tuple[Form, list[Piece]]:
    """The least of square b² + slope b."""
    if _is_positive(square):
        return -slope * apart(slope) / (4 * square), []
    return 0, [Piece("=", terms(slope))] if terms(slope) else []


def _over_slacks(square: Form, slope: Form, floors: list[Piece]) -> tuple[Form, list[Piece]]:
    """The least of the sum of square xi² + slope xi, above the floor."""
    floor = from_terms(floors[0].terms) if floors else sympy.S.Zero
    steepness, height = floor.diff(xi(each)), floor.subs(xi(each), 0)
    if floors and not (floors[0].kind == ">=" and steepness.is_nonzero and _is_data(height)):
        raise NotUnderstood("a constraint of the primal is not a bound on the slacks")
    if _is_positive(square):
        # At a_i >= 0 the least is at a slack that is not negative, so a floor of 0 changes nothing.
        if floors and not (height == 0 and steepness.is_positive and (slope / a(each)).is_negative):
            raise NotUnderstood("the slacks are both squared and bounded")
        return -total(slope**2) / (4 * square), []
    if not floors:
        if slope != 0:
            raise NotUnderstood("no constraint that keeps the slacks from being negative was found")
        return 0, []
    multiplier = slope / steepness  # of the floor: the only value at which the slack drops out
    if not multiplier.has(a) and not _is_positive(multiplier):
        raise NotUnderstood("the slacks play no part")
    return -total(multiplier * height), [Piece(">=", terms(multiplier))] if multiplier.has(a) else []


def _is_positive(coefficient: Form) -> bool:
    """False only for zero."""
    if coefficient.is_negative:
        raise Unbounded
    if coefficient != 0 and not coefficient.is_positive:
        raise NotUnderstood("the sign of a coefficient depends on the constants")
    return bool(coefficient != 0)


def _is_data(value: Form) -> bool:
    return not value.has(output, b, xi, length, over, overlap)
