"""What is true of the atoms of a problem, although z3 sees only their names. Each fact holds where it is defined."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from percproof.engines.symbolic import kinds, rules, sums
from percproof.engines.symbolic.conditions import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NULL,
    POSITIVE,
    All,
    Condition,
    Either,
    Sign,
    implies,
    map_values,
    values_in,
)
from percproof.engines.symbolic.context import Context
from percproof.engines.symbolic.polynomials import BINDERS, ONE, PI, Atom, Poly, Stuck, term
from percproof.engines.symbolic.problem import QuantifiedFact
from percproof.engines.symbolic.rewriting import open_binder, substitute

MAX_PAIRED = 6  # atoms of one kind that are compared with each other
MAX_INSTANCES = 8


def about(context: Context, factor: Atom) -> Iterator[Condition]:
    value = factor.poly
    yield from kinds.ranges(context, factor)
    if factor.op not in ("sym", "call", "index", "real") and (signs := context.own_signs(factor)) != ANY:
        yield implies(
            [Sign(factor.args[0], NONNEGATIVE)] if factor.op == "root" and signs <= NONNEGATIVE else [],
            Sign(value, signs),
        )
    match factor.op, factor.args:
        case "sym", _ if factor.tag:
            yield Either(tuple(Sign(value - option, NULL) for option in factor.tag))
        case "root", (radicand,):
            is_root = Sign(term([(factor, factor.degree)]) - radicand, NULL)
            yield is_root if factor.degree % 2 else implies([Sign(radicand, NONNEGATIVE)], is_root)
        case "abs", (inside,):
            yield Either((Sign(value - inside, NULL), Sign(value + inside, NULL)))
        case "zero" | "positive", (inside,):
            signs = NULL if factor.op == "zero" else POSITIVE
            yield from _either_way(Sign(inside, signs), Sign(value - 1, NULL), Sign(value, NULL))
        case "cases", (holds, first, second):
            yield from _either_way(Sign(holds, POSITIVE), Sign(value - first, NULL), Sign(value - second, NULL))
        case "parity", _:
            yield Either((Sign(value - 1, NULL), Sign(value + 1, NULL)))
        case "sin", (angle,):
            yield Sign(term([(factor, 2)]) - factor.top, NULL)
            yield implies([Sign(angle, POSITIVE), Sign(PI - angle, POSITIVE)], Sign(value, POSITIVE))
        case "cos", (angle,):
            yield implies([Sign(PI + angle * 2, POSITIVE), Sign(PI - angle * 2, POSITIVE)], Sign(value, POSITIVE))
        case "exp", (exponent,):
            yield Sign(value - exponent - 1, NONNEGATIVE)
            yield from _same_sign(exponent, value - 1)
        case "log", (inside,):
            yield implies([Sign(inside, POSITIVE)], All(tuple(_same_sign(inside - 1, value))))
        case "fn", (inside,) if factor.name in ("erf", "arctan"):
            yield from _same_sign(inside, value)
            yield Sign(PI**2 - value**2 * 4, POSITIVE)


def _either_way(test: Sign, then: Sign, otherwise: Sign) -> Iterator[Condition]:
    yield implies([test], then)
    yield Either((test, otherwise))


def _same_sign(first: Poly, second: Poly) -> Iterator[Condition]:
    for signs in (NEGATIVE, NULL, POSITIVE):
        yield implies([Sign(first, signs)], Sign(second, signs))


def between(atoms: Sequence[Atom]) -> Iterator[Condition]:
    """Equal arguments give equal values, and an increasing function keeps their order."""
    alike: dict[tuple[object, ...], list[Atom]] = {}
    for factor in atoms:
        if factor.args and factor.op in ("sym", "call", "exp", "log", "fn", "floor", "gamma"):
            alike.setdefault((factor.op, factor.name, factor.tag, len(factor.args)), []).append(factor)
    for first, second in (pair for group in alike.values() for pair in combinations(group[:MAX_PAIRED], 2)):
        gaps, gap = [a - b for a, b in zip(first.args, second.args, strict=True)], first.poly - second.poly
        if first.op == "exp" or (first.op == "fn" and first.name in ("erf", "arctan")):
            yield from _same_sign(gaps[0], gap)
        elif first.op == "log":
            yield implies([Sign(a.args[0], POSITIVE) for a in (first, second)], All(tuple(_same_sign(gaps[0], gap))))
        elif not any(part.value or any(a.op == "matrix" for a in part.atoms()) for part in gaps):
            yield implies([Sign(part, NULL) for part in gaps if part], Sign(gap, NULL))


def cauchy_schwarz(context: Context, atoms: Sequence[Atom], vectors: Sequence[tuple[Atom, Poly]]) -> Iterator[Sign]:
    """For the vectors whose lengths are used, and for the vector of ones."""
    found: dict[Atom, dict[Poly, None]] = {}
    squares = [pair for factor in atoms if (pair := _squared(context, factor))]
    for dummy, generic in [*vectors, *squares]:
        shared = next((other for other in found if context.limits(other) == context.limits(dummy)), dummy)
        found.setdefault(shared, {})[substitute(context, generic, {dummy: shared.poly})] = None
    for dummy, entries in found.items():
        lengths = {entry: sums.total(context, [dummy], entry**2) for entry in [*list(entries)[:MAX_PAIRED], ONE]}
        yield from (Sign(length, NONNEGATIVE) for length in lengths.values() if length != context.length(dummy))
        for first, second in combinations(lengths, 2):
            product = sums.total(context, [dummy], first * second)
            if set(product.atoms()) <= set(atoms):
                yield Sign(lengths[first] * lengths[second] - product**2, NONNEGATIVE)


def _squared(context: Context, factor: Atom) -> tuple[Atom, Poly] | None:
    if factor.op != "sum" or len(factor.ranges) > 1:
        return None
    (dummy,), body = open_binder(context, factor)
    if list(body.terms.values()) != [1] or any(power % 2 for monomial in body.terms for _, power in monomial):
        return None
    half = term((inner, power // 2) for monomial in body.terms for inner, power in monomial)
    return (dummy, half) if context.is_total(half) else None


def about_minima(context: Context, atoms: Sequence[Atom]) -> Iterator[Condition]:
    """A minimum is below each of its terms, and so below any weighted mean of them. A sum of terms that are not
    negative is above each."""
    letters = [factor.poly for factor in atoms if factor.op in ("sym", "index") and context.is_integer(factor.poly)]
    for binder in (factor for factor in atoms if factor.op in ("minimum", "sum") and len(factor.ranges) == 1):
        (dummy,), body = open_binder(context, binder)
        if not context.is_total(body) or (binder.op == "sum" and not context.proves(body, NONNEGATIVE)):
            continue
        for letter in letters[:MAX_INSTANCES]:
            if all(context.proves(test.value, test.allowed) for test in rules.conditions_on(context, {dummy: letter})):
                single = substitute(context, body, {dummy: letter})
                if set(single.atoms()) & set(atoms):
                    yield Sign(single - binder.poly, NONNEGATIVE if binder.op == "minimum" else NONPOSITIVE)
        if binder.op == "minimum":
            alike = [a for a in atoms if a.op == "sum" and a.ranges == binder.ranges][:MAX_PAIRED]
            opened = [open_binder(context, other) for other in alike]
            for weight in [ONE, *(substitute(context, inside, {own: dummy.poly}) for (own,), inside in opened)]:
                if context.proves(weight, NONNEGATIVE) and context.is_total(weight):
                    yield Sign(sums.total(context, [dummy], weight * (body - binder.poly)), NONNEGATIVE)


def instances(context: Context, premise: QuantifiedFact, atoms: Sequence[Atom]) -> Iterator[Condition]:
    """The premise at those values of its variables that make one of its atoms an atom of the problem."""
    bindings: list[rules.Binding] = [] if premise.variables else [{}]
    patterns = dict.fromkeys(factor for value in values_in(premise.body) for factor in visible_atoms([value]))
    for pattern in (factor for factor in patterns if premise.variables and factor not in premise.variables):
        for target in atoms:
            found = rules.match(context, pattern, target, premise.variables, {})
            bindings += [
                binding for binding in found if len(binding) == len(premise.variables) and binding not in bindings
            ]
    for binding in bindings[:MAX_INSTANCES]:
        with suppress(Stuck):
            whole = implies(premise.guards, premise.body)
            instance = map_values(whole, lambda value, binding=binding: substitute(context, value, binding))  # type: ignore[misc]
            yield implies(rules.conditions_on(context, binding), instance)


def visible_atoms(values: Sequence[Poly]) -> list[Atom]:
    """At any depth, but not under a binder or a mean, where an atom has many values."""
    found = list(dict.fromkeys(factor for value in values for factor in value.atoms()))
    for factor in found:
        if factor.op not in BINDERS and factor.op not in ("expect", "det", "inverse"):
            found += [
                inner for inner in dict.fromkeys(a for part in factor.args for a in part.atoms()) if inner not in found
            ]
    return [factor for factor in found if factor.op != "matrix"]
