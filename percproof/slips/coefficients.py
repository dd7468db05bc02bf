"""Two forms of one thing that have the same terms, but for a sign, a number or a power."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator
from math import isclose, log, prod

from percproof.expr.tree import Expr
from percproof.latex.spelling import core, is_capital, letters, plain
from percproof.slips.expansion import Product, Terms, Whole
from percproof.slips.forms import unsigned
from percproof.slips.lines import Line, size
from percproof.slips.slip import Slip

_ALGEBRA = ("sum", "log", "power")
_LEAST_RESTATED = 8  # letters and numbers
_MOST_RIVALS = 12  # a symbol with more formulas than this is one that examples reuse


def changed_coefficient(line: Line) -> Iterator[Slip]:
    """What equals itself with another coefficient is 0, and nobody says that in this way."""
    if "mod" in line.tex or any(use.position == "value" and line.is_in_word(use.node) for use in line.uses):
        return
    for at, (left, sign, right) in enumerate(zip(line.sides, line.signs, line.sides[1:], strict=False)):
        if sign != "=" or not (left.args and right.args and letters(left) & letters(right)):
            continue
        before, after = line.survey.terms(left), line.survey.terms(right)
        if not (before and after and (changed := _changed(before, after))):
            continue
        # An equation between two sides that are built alike may be one to solve.
        is_worked = (
            len(changed) == 1 and len(after.keys() & before.keys() - changed) > 1 and _leaves(left) != _leaves(right)
        )
        if is_worked or (at and any(before) and _outline(before) == _outline(after)):
            part = _holding(line, right, changed)
            said = f"the two sides have the same terms, but {_difference(line, part, right, before, after, changed)}"
            yield line.slip(part, said, needs_claim=not at)


def changed_sign(line: Line) -> Iterator[Slip]:
    """A long formula for something comes again, with the other sign for one part of it."""
    head, body = line.sides[0], line.sides[-1]
    if line.signs[:1] != ("=",) or size(body) < _LEAST_RESTATED or len(line.survey.by_first_side[head]) > _MOST_RIVALS:
        return
    others = [one for one in line.survey.by_first_side[head] if one.mention.formula is not line.mention.formula]
    others = [one for one in others if one.signs[:1] == ("=",) and one.is_read]
    if not (others and line.is_equation and (own := line.survey.terms(body))):
        return
    if any(line.survey.terms(side) == own for one in others for side in one.sides[1:]):
        return
    for earlier in (one for one in others if one.number < line.number):
        terms = line.survey.terms(earlier.sides[-1]) or {}
        changed = {product for product in own if terms.get(product) != own[product]}
        is_flipped = terms.keys() == own.keys() and all(terms[product] == -own[product] for product in changed)
        # Two cases, or two examples, are built alike.
        if is_flipped and len(changed) < len(own) and _leaves(body) != _leaves(earlier.sides[-1]):
            part = _holding(line, body, changed)
            yield line.slip(part, "an earlier formula with this left side has the same terms, with another sign")
            return


def _changed(before: Terms, after: Terms) -> set[Product]:
    """The products that differ, if the sides are alike but for their numbers, and are not equal."""
    varying = ({product: times for product, times in terms.items() if product} for terms in (before, after))
    if len(set(map(_outline, varying))) > 1 or _are_equal(before, after):
        return set()
    return {product for product in before | after if before.get(product) != after.get(product)}


def _outline(terms: Terms) -> frozenset[Hashable]:
    """What is left without the coefficients and powers that plain algebra cannot change."""
    products = Counter(
        frozenset((_outline_of(whole), None if _is_number(whole) else power) for whole, power in product)
        for product in terms
    )
    return frozenset(products.items())


def _outline_of(whole: Whole) -> Hashable:
    if whole.kind not in _ALGEBRA:
        return whole
    return Whole(whole.kind, tuple(_outline(dict(part)) for part in whole.parts))


def _is_number(whole: Whole) -> bool:
    """The square of a matrix, an operator or the imaginary unit may well be a multiple of it, or of 1."""
    if isinstance(whole.label, Expr) and whole.kind == "symbol":
        name = core(whole.label).name
        return not is_capital(name) and plain(name) not in ("i", "j", "d", r"\partial", r"\nabla")
    return whole.kind in _ALGEBRA


def _are_equal(first: Terms, second: Terms) -> bool:
    """As 1/√2 and √2/2 are. One point settles it, since the wholes are unrelated."""
    drawn: dict[Whole, float] = {}

    def total(terms: Terms) -> complex:
        return sum(float(times) * prod(value(w) ** float(p) for w, p in product) for product, times in terms.items())

    def value(whole: Whole) -> complex:
        if whole.kind not in (*_ALGEBRA, "number"):
            return drawn.setdefault(whole, log(len(drawn) + 3.1))
        base, *exponent = (total(dict(part)) for part in whole.parts)
        return log(abs(base)) if whole.kind == "log" else complex(base) ** (exponent or [1])[0]

    try:
        one, other = total(first), total(second)
    except (ArithmeticError, ValueError):
        return True
    # The sign of a root is not ours to choose.
    return isclose(abs(one - other), 0, abs_tol=1e-9 * abs(one)) or bool(one.imag or other.imag)


def _leaves(side: Expr) -> list[str]:
    return [part.name for part in side.find("letter", "num", "word")]


def _holding(line: Line, side: Expr, changed: set[Product]) -> Expr:
    """The one term of the side that has what changed, or else the side."""
    parts = side.args if side.op == "add" else ()
    holders = [part for part in parts if not changed.isdisjoint(line.survey.terms(part) or ())]
    return unsigned(holders[0]) if len(holders) == 1 else side


def _difference(line: Line, part: Expr, side: Expr, before: Terms, after: Terms, changed: set[Product]) -> str:
    if changed == {frozenset()}:
        return f"they differ by {abs(before.get(frozenset(), 0) - after.get(frozenset(), 0))}"
    is_sign = all(before.get(product, 0) == -after.get(product, 0) for product in changed)
    is_factor = changed <= before.keys() & after.keys()
    what = "a sign" if is_sign else "a coefficient" if is_factor else "a sign, a number or a power"
    return f"{what} has changed" + f" in {line.quote(part)}" * (part is not side)
