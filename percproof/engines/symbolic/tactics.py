"""Changes that bring different normal forms of one value together. Each looks at all the atoms that are in play."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from math import comb, lcm

from percproof.engines.symbolic import functions, special, sums
from percproof.engines.symbolic.conditions import NONNEGATIVE, POSITIVE
from percproof.engines.symbolic.context import Context
from percproof.engines.symbolic.factors import complex_parts, invert, numerator
from percproof.engines.symbolic.polynomials import (
    ONE,
    ZERO,
    Atom,
    Poly,
    add_all,
    atom,
    magnitude,
    multiply_all,
    nested_atoms,
)
from percproof.engines.symbolic.rewriting import Change, open_binder, rewrite, substitute, with_ops

MAX_SHIFT = 6
_ANCHORS = ("binom", "sym", "call", "gamma", "power", "group", "log")

Tactic = Callable[[Context, Sequence[Atom]], Change | None]


def apply(context: Context, tactic: Tactic, values: Sequence[Poly]) -> list[Poly]:
    ops = _CONCERNS[tactic]
    change = tactic(context, [factor for factor in nested_atoms(*values) if factor.op in ops or factor.op == "cases"])
    return [rewrite(context, value, change, with_ops(*ops)) for value in values] if change else list(values)


def _of(atoms: Iterable[Atom], *ops: str) -> list[Atom]:
    return [factor for factor in atoms if factor.op in ops and not factor.has_labels]


def _stem(value: Poly) -> Poly:
    """What is left of it when whole numbers are ignored."""
    return value - value.offset // 1


def _extremes(values: Iterable[Poly], pick: Callable[..., Poly]) -> Callable[[Poly], Poly]:
    """From a value, to the least or greatest of those that differ from it by a small whole number."""
    groups = defaultdict(list)
    for value in values:
        groups[_stem(value)].append(value)

    def extreme(value: Poly) -> Poly:
        near = [other for other in groups[_stem(value)] if magnitude(other.offset - value.offset) <= MAX_SHIFT]
        return pick([value, *near], key=lambda other: other.offset)

    return extreme


def common_units(context: Context, atoms: Sequence[Atom]) -> Change | None:
    """Write exp(x/2) and exp(x/3) as powers of exp(x/6), and likewise for angles and roots."""
    found: dict[tuple[str, Poly], dict[Atom, int]] = defaultdict(dict)
    for factor in _of(atoms, "exp", "cos", "sin"):
        (share,) = factor.args[0].terms.values()
        if share.numerator == 1:
            family = "exp" if factor.op == "exp" else "angle"
            found[family, factor.args[0] * share.denominator][factor] = share.denominator
    for factor in _of(atoms, "root"):
        found["root", factor.args[0]][factor] = int(factor.tag[0])
    changes = {}
    for (family, stem), parts in found.items():
        common = lcm(*parts.values())
        unit = stem * Fraction(1, common)
        for factor, times in ((factor, common // part) for factor, part in parts.items() if part != common):
            if family == "exp":
                changes[factor] = atom("exp", unit).poly ** times
            elif family == "angle" and times <= functions.MAX_MULTIPLE:
                turned = (atom("cos", unit).poly + atom("sin", unit).poly * functions.I) ** times
                changes[factor] = complex_parts(turned)[factor.op == "sin"]
            elif family == "root" and context.proves(stem, NONNEGATIVE):
                changes[factor] = atom("root", stem, tag=(common,)).poly ** times
    return changes.get if changes else None


def common_gammas(context: Context, atoms: Sequence[Atom]) -> Change | None:
    """(n + 1)! = (n + 1) n!"""
    gammas = _of(atoms, "gamma")
    arguments = [factor.args[0] for factor in gammas]
    # One that is not a whole number is only read where it is defined, unless it stands behind a condition.
    is_plain = not any(factor.op == "cases" for factor in atoms) and not any(map(context.is_integer, arguments))
    least = _extremes((argument for argument in arguments if is_plain or context.needs(argument, POSITIVE)), min)
    changes = {}
    for factor in gammas:
        start = least(factor.args[0])
        if steps := (factor.args[0] - start).whole:
            changes[factor] = special.gamma(context, start) * special.rising(start, steps)
    return changes.get if changes else None


def pascal(context: Context, atoms: Sequence[Atom]) -> Change | None:
    """Lower the tops of binomial coefficients to the least among them."""
    tops = {factor.args[0]: None for factor in atoms if factor.op == "binom" and context.is_fixed(factor.args[0])}
    least = _extremes(tops, min)

    def change(factor: Atom) -> Poly | None:
        if factor.op != "binom" or not context.is_integer(factor.args[1]):
            return None
        top, bottom = factor.args
        steps = (top - least(top)).whole or 0
        return add_all(special.binomial(context, top - steps, bottom - j) * comb(steps, j) for j in range(steps + 1))

    return change if any(least(top) != top for top in tops) else None


def factorials(context: Context, atoms: Sequence[Atom]) -> Change | None:
    changes = {}
    for factor in _of(atoms, "binom"):
        top, bottom = factor.args
        if context.needs(bottom, NONNEGATIVE) and context.needs(top - bottom, NONNEGATIVE):
            below = special.gamma(context, bottom + 1) * special.gamma(context, top - bottom + 1)
            changes[factor] = special.gamma(context, top + 1) * invert(below)
    return changes.get if changes else None


def logarithms(context: Context, atoms: Sequence[Atom]) -> Change | None:
    """The logarithm of a product is a sum."""
    if not any(factor.op == "log" and factor.args[0].atom and factor.args[0].atom.op == "prod" for factor in atoms):
        return None
    return lambda factor: sums.log_of_product(context, factor)


def shifted_sums(context: Context, atoms: Sequence[Atom]) -> Change | None:
    """Shift or reverse each simple sum, so that its dummy is the first index or argument in which it occurs."""

    def change(factor: Atom) -> Poly | None:
        if factor.op not in ("sum", "prod") or len(factor.ranges) > 1:
            return None
        (dummy,), body = open_binder(context, factor)
        anchors = []
        for inner in _of(nested_atoms(body), *_ANCHORS):
            for place, argument in enumerate(inner.args):
                line = argument.linear_in(dummy)
                if line and line[0].value in (1, -1) and context.is_integer(line[1]):
                    slope, rest = (ONE, line[0] * line[1]) if inner.op in ("group", "log") else line
                    order = (_ANCHORS.index(inner.op), str(inner.name), -place, slope != ONE, hash(_stem(rest)))
                    anchors.append(((*order, rest.offset), slope, rest))
        _, slope, rest = min(anchors, key=lambda anchor: anchor[0], default=(None, ONE, ZERO))
        if slope == ONE and not rest:
            return None
        ends = [limit * slope + rest for limit in context.limits(dummy)]
        new = context.index(*(ends if slope == ONE else ends[::-1]))
        return _accumulate(context, factor.op, [new], substitute(context, body, {dummy: (new.poly - rest) * slope}))

    # Nothing would move unless some index is more than a bare variable.
    indices = (part for inner in nested_atoms(*(a.poly for a in atoms)) if inner.op in _ANCHORS for part in inner.args)
    is_needed = any(not part.atom and any(a.op == "index" for a in part.atoms()) for part in indices)
    return change if len(atoms) > 1 and is_needed else None


def _accumulate(context: Context, op: str, dummies: list[Atom], body: Poly) -> Poly:
    return sums.total(context, dummies, body) if op == "sum" else sums.product(context, dummies[0], body)


def trimmed_sums(context: Context, atoms: Sequence[Atom]) -> Change | None:
    """Take terms off the ends of ranges that nearly agree, until they do. Where too few might be left, add some."""
    ranges = {pair: None for factor in atoms if factor.op in ("sum", "prod") for pair in factor.ranges}
    targets = {}
    for low, high in ranges:
        lows, highs = zip(
            *((a, b) for a, b in ranges if (_stem(a), _stem(b)) == (_stem(low), _stem(high))), strict=True
        )
        start, end = _extremes(lows, max)(low), _extremes(highs, min)(high)
        if len(lows) > 1 and not context.needs(end - start + 1, NONNEGATIVE):
            end = _extremes(highs, max)(high)
        lengths = (high - low + 1, end - start + 1)
        if (start, end) != (low, high) and all(context.proves(length, NONNEGATIVE) for length in lengths):
            targets[low, high] = start, end

    def change(factor: Atom) -> Poly | None:
        if factor.op not in ("sum", "prod") or not any(pair in targets for pair in factor.ranges):
            return None
        dummies, body = open_binder(context, factor)
        dummy = next(dummy for dummy in dummies if context.limits(dummy) in targets)
        (low, high), (start, end) = context.limits(dummy), targets[context.limits(dummy)]
        others, parts = [other for other in dummies if other is not dummy], []
        for first, last in ((low, start - 1), (start, end), (end + 1, high), (high + 1, end)):
            piece = context.index(first, last)
            part = _accumulate(context, factor.op, [piece, *others], substitute(context, body, {dummy: piece.poly}))
            parts.append(rewrite(context, part, change, with_ops("sum")) if others else part)
        *kept, added = parts
        if factor.op == "prod":
            return multiply_all(kept) if added == ONE else None
        return add_all(kept) - added if context.is_total(added) else None

    return change if targets else None


def widened_sums(context: Context, atoms: Sequence[Atom]) -> Change | None:
    """Extend a sum to a whole range 1..n that is in play, with an indicator to keep its terms as they were."""
    ranges = {pair: None for factor in atoms if factor.op == "sum" for pair in factor.ranges}
    sizes = [high for low, high in ranges if low == ONE and context.is_fixed(high)]

    def change(factor: Atom) -> Poly | None:
        if factor.op != "sum":
            return None
        dummies, body = open_binder(context, factor)
        wider = []
        for dummy in dummies:
            low, high = context.limits(dummy)
            around = [n for n in sizes if context.proves(low, POSITIVE) and context.proves(n - high, NONNEGATIVE)]
            widest = next((n for n in around if all(context.proves(n - m, NONNEGATIVE) for m in around)), None)
            if widest is None or (low, high) == (ONE, widest):
                wider.append(dummy)
                continue
            new = context.index(ONE, widest)
            body = substitute(context, body, {dummy: new.poly})
            if not context.is_total(body):
                return None
            for outside in (low - new.poly, new.poly - high):
                body *= ONE - functions.is_positive(context, outside)
            wider.append(new)
        return sums.total(context, wider, rewrite(context, body, change, with_ops("sum")))

    return change if sizes and len(ranges) > 1 else None


_CONCERNS: dict[Tactic, tuple[str, ...]] = {
    common_units: ("exp", "cos", "sin", "root"),
    common_gammas: ("gamma",),
    pascal: ("binom",),
    factorials: ("binom",),
    logarithms: ("log",),
    shifted_sums: ("sum", "prod"),
    trimmed_sums: ("sum", "prod"),
    widened_sums: ("sum",),
}
ALIGNING: dict[str, Tactic] = {
    "Use Pascal's rule.": pascal,
    "The logarithm of a product is a sum.": logarithms,
    "Shift an index.": shifted_sums,
    "Take the end terms out of a sum.": trimmed_sums,
    "Write the exponents, angles or roots in one unit.": common_units,
    "Use the recurrence of the factorial.": common_gammas,
}


def normalised(context: Context, value: Poly) -> Poly:
    """Something that is zero exactly if the value is."""
    return numerator(apply(context, common_units, [value])[0])
