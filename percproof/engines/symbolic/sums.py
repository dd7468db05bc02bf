"""Sums, products and minima of symbolic length.

A sum atom is one monomial under all the dummies that tie its factors together. Everything else has been multiplied
out or moved outside, so renaming a dummy, swapping two sums or squaring one leaves the normal form as it is.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import reduce

from percproof.engines.symbolic.conditions import NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE
from percproof.engines.symbolic.context import Context
from percproof.engines.symbolic.factors import factorise, from_factors, real_only, together, whole_power
from percproof.engines.symbolic.functions import choose, exp, is_positive, larger, log, power
from percproof.engines.symbolic.polynomials import (
    BINDERS,
    INFINITE,
    ONE,
    ZERO,
    Atom,
    Monomial,
    Name,
    Poly,
    Stuck,
    add_all,
    checksum,
    constant,
    magnitude,
    multiply_all,
    spend,
    term,
)
from percproof.engines.symbolic.rewriting import builds, close_binder, open_binder, substitute
from percproof.engines.symbolic.special import SYMMETRIC, gamma

MAX_UNROLLED = 400
MAX_DUMMIES = 12
MAX_PEELED = 4


def unrolled(low: Poly, high: Poly) -> list[Poly] | None:
    """The values of an index, if they are few enough to list."""
    length = (high - low + 1).whole
    return [low + step for step in range(length)] if length is not None and length <= MAX_UNROLLED else None


def summation(context: Context, low: Poly, high: Poly, body: Callable[[Poly], Poly]) -> Poly:
    if (values := unrolled(low, high)) is not None:
        return add_all(map(body, values))
    dummy = context.index(low, high)
    return total(context, [dummy], body(dummy.poly))


def size(context: Context, dummy: Atom) -> Poly:
    length = context.length(dummy)
    return length if context.needs(length, NONNEGATIVE) else length * is_positive(context, length)


def total(context: Context, dummies: Sequence[Atom], body: Poly) -> Poly:
    """The sum over dummies whose ranges do not depend on each other."""
    if not dummies:
        return body
    for dummy in dummies:
        if (cut := _cut(context, dummy)) is not None:
            ends, middle = cut
            others = [other for other in dummies if other is not dummy]
            parts = [total(context, others, substitute(context, body, {dummy: end})) for end in ends]
            parts += [total(context, [*others, new], substitute(context, body, {dummy: new.poly})) for new in middle]
            return add_all(parts)
    names = {dummy.name for dummy in dummies}
    parts = []
    for monomial, outside in body.split(lambda factor: not names.isdisjoint(factor.free)).items():
        value = outside * _total_monomial(context, list(dummies), monomial)
        doubtful = [context.length(dummy) for dummy in dummies if not context.proves(context.length(dummy), POSITIVE)]
        if doubtful and not context.is_total(outside):  # an empty sum is defined even if its term is not
            value = choose(context, multiply_all(is_positive(context, length) for length in doubtful), value, ZERO)
        parts.append(value)
    return add_all(parts)


def _cut(context: Context, dummy: Atom) -> tuple[list[Poly], list[Atom]] | None:
    """Single values and a shorter range, where that is the normal form: sums start at 1, and short ones are listed."""
    low, high = context.limits(dummy)
    if (values := unrolled(low, high)) is not None:
        return values, []
    if context.proves(context.length(dummy), NONPOSITIVE):
        return [], []
    if low.whole is not None and -MAX_PEELED < low.whole < 1 and context.needs(high, NONNEGATIVE):
        return [constant(value) for value in range(low.whole, 1)], [context.index(ONE, high)]
    return None


def _total_monomial(context: Context, dummies: list[Atom], monomial: Monomial) -> Poly:
    if len(dummies) > MAX_DUMMIES:
        raise Stuck
    names = {dummy.name for dummy in dummies}
    for factor, exponent in monomial:
        rest = term(pair for pair in monomial if pair[0] is not factor)
        if factor.op == "zero" and (picked := _picked(context, dummies, factor.args[0])):
            others = [dummy for dummy in dummies if dummy not in picked]
            return total(context, others, substitute(context, rest, picked))
        if factor.op == "sum" and exponent > 0 and all(names.isdisjoint(limit.free) for limit in factor.args[1:]):
            opened = [open_binder(context, factor) for _ in range(exponent)]
            inner = [dummy for more, _ in opened for dummy in more]
            return total(context, dummies + inner, multiply_all(body for _, body in opened) * rest)
    return multiply_all(
        close_binder(context, "sum", _in_order(context, tied, part), part) if part != ONE else size(context, tied[0])
        for tied, part in _components(dummies, monomial)
    )


def _picked(context: Context, dummies: list[Atom], difference: Poly) -> dict[Atom, Poly]:
    """The one value of a dummy that a Kronecker delta lets through, if it is certain to lie in the range."""
    for dummy in reversed(dummies):
        if (line := difference.linear_in(dummy)) and line[0].value in (1, -1) and context.is_integer(line[1]):
            value = -line[0] * line[1]
            if all(context.needs(bound.value, bound.allowed) for bound in context.bounds[dummy.name].conditions(value)):
                return {dummy: value}
    return {}


def _components(dummies: list[Atom], monomial: Monomial) -> list[tuple[list[Atom], Poly]]:
    groups = [[dummy] for dummy in dummies]
    for factor, _ in monomial:
        tied = [group for group in groups if any(dummy.name in factor.free for dummy in group)]
        groups = [group for group in groups if group not in tied] + [[dummy for group in tied for dummy in group]]
    return [
        (group, term(pair for pair in monomial if any(dummy.name in pair[0].free for dummy in group)))
        for group in groups
    ]


def _in_order(context: Context, dummies: list[Atom], body: Poly) -> list[Atom]:
    """An order that depends only on the part that each dummy plays. A tie that is no symmetry costs only a proof."""
    if len(dummies) == 1:
        return dummies
    colours = {dummy.name: hash(context.limits(dummy)) for dummy in dummies}
    ordered: list[Atom] = []
    while left := [dummy for dummy in dummies if dummy not in ordered]:
        roles = {d: _shade(context, body, colours | {d.name: colours[d.name] + 1}) for d in left}
        shared = Counter(roles.values())
        ordered.append(min(left, key=lambda dummy: (shared[roles[dummy]], roles[dummy])))
        colours |= {dummy.name: role for dummy, role in roles.items()} | {ordered[-1].name: len(ordered)}
    return ordered


def _shade(context: Context, value: Poly, colours: dict[Name, int]) -> int:
    """A digest that sees a dummy's colour in place of its name, and nothing that a renaming could change."""

    def of_atom(factor: Atom) -> int:
        if factor.op == "index":
            return colours.get(factor.name, 0 if int(factor.name) < 0 else factor.digest)
        if all(isinstance(name, str) for name in factor.free):
            return factor.digest
        parts = [_shade(context, part, colours) for part in factor.args]
        if is_symmetric(context, factor):
            parts[-2:] = sorted(parts[-2:])
        name = "" if factor.op in BINDERS else factor.name
        return hash((checksum(factor.op, name, factor.tag), *parts))

    spend(len(value.terms))
    return hash(sum(hash((abs(c), sum(hash((of_atom(a), 2 * n)) for a, n in m))) for m, c in value.terms.items()))


def is_symmetric(context: Context, entry: Atom) -> bool:
    """Whether the last two arguments of an atom may be swapped."""
    if entry.op == "inverse":
        return bool(entry.tag)
    return entry.op == "sym" and len(entry.args) > 1 and context.has_trait(entry.name, *SYMMETRIC)


def product(context: Context, dummy: Atom, body: Poly) -> Poly:
    low, high = context.limits(dummy)
    if (values := unrolled(low, high)) is not None:
        return multiply_all(substitute(context, body, {dummy: value}) for value in values)
    if context.proves(context.length(dummy), NONPOSITIVE):
        return ONE
    content, powers = factorise(real_only(body))
    steady = from_factors(content, {part: n for part, n in powers.items() if dummy.name not in part.free})
    if not context.is_total(steady) and not context.needs(context.length(dummy), POSITIVE):
        return close_binder(context, "prod", [dummy], together(body))
    moving = (
        whole_power(_product_of(context, dummy, part), n) for part, n in powers.items() if dummy.name in part.free
    )
    return multiply_all(moving) * power(context, steady, size(context, dummy))


def _product_of(context: Context, dummy: Atom, part: Poly) -> Poly:
    if part.atom and part.atom.op == "exp":
        return exp(context, total(context, [dummy], part.atom.args[0]))
    if (line := part.linear_in(dummy)) and line[0] == ONE and context.needs(context.length(dummy), NONNEGATIVE):
        low, high = (limit + line[1] for limit in context.limits(dummy))
        if context.proves(low, POSITIVE):
            return gamma(context, high + 1) * whole_power(gamma(context, low), -1)
    return close_binder(context, "prod", [dummy], part)


def log_of_product(context: Context, logarithm: Atom) -> Poly | None:
    inside = logarithm.args[0].atom if logarithm.op == "log" else None
    if inside is None or inside.op != "prod":
        return None
    dummies, body = open_binder(context, inside)
    return total(context, dummies, log(context, body))


def minimum(context: Context, dummy: Atom, body: Poly) -> Poly:
    if (values := unrolled(*context.limits(dummy))) is not None:
        if not values:
            raise Stuck
        entries = [-substitute(context, body, {dummy: value}) for value in values]
        return -reduce(lambda first, second: larger(context, first, second), entries)
    steady = real_only(body).split_by(dummy).get((), ZERO)
    if steady == body:
        return body
    content, powers = factorise(body - steady)
    if not content:
        return steady
    outside = {p: n for p, n in powers.items() if dummy.name not in p.free and context.proves(p, NONNEGATIVE)}
    inside = from_factors(1 if content > 0 else -1, {p: n for p, n in powers.items() if p not in outside})
    return steady + from_factors(magnitude(content), outside) * close_binder(context, "minimum", [dummy], inside)


def linear(context: Context, op: str, dummy: Atom, body: Poly) -> Poly:
    """A series or an integral, term by term. A term may diverge where the whole does not, so nothing but linearity is
    ever assumed of these atoms: a linear functional on the convergent ones extends to all."""
    start, end = context.limits(dummy)
    if op == "integral" and start == end:
        return ZERO
    if op == "integral" and hash(start) > hash(end):
        turned = context.between(end, start)
        return -linear(context, op, turned, substitute(context, body, {dummy: turned.poly}))
    is_proper = op == "integral" and {start, end}.isdisjoint((INFINITE, -INFINITE))
    parts = []
    for monomial, outside in body.split_by(dummy).items():
        is_plain = is_proper and not monomial
        parts.append(outside * (end - start if is_plain else close_binder(context, op, [dummy], term(monomial))))
        if is_proper and not context.is_total(outside) and not context.needs(end - start, NONZERO):
            raise Stuck
    return add_all(parts)


@builds("sum", "prod", "minimum", "series", "integral")
def _rebuild(context: Context, old: Atom, dummies: list[Atom], body: Poly) -> Poly:
    if old.op == "sum":
        return total(context, dummies, body)
    if old.op in ("series", "integral"):
        return linear(context, old.op, dummies[0], body)
    return (product if old.op == "prod" else minimum)(context, dummies[0], body)
