"""Whether two sides that differ are equal once rounded, or else too near for that to be a sign of an error."""

from typing import Literal

from flint import arb, fmpq

from percproof.engines.numeric import arrays, decimals
from percproof.engines.numeric.case import Case
from percproof.engines.numeric.compiler import paired
from percproof.engines.numeric.functions import modulus
from percproof.engines.numeric.meter import Unsupported
from percproof.engines.numeric.scalars import EXACT, Infinity, Value, divide, is_nonzero, sign, whole
from percproof.expr.tree import BINDERS, EXPECTATIONS, Expr, literal

Fit = Literal["rounded", "near", "apart"]

_LONG = 5  # significant digits
_CARRIED = fmpq(1, 200)  # the relative error that the rounding of inner decimals may explain
_ESTIMATED, _INTEGRATED = fmpq(1, 1000), fmpq(1, 100)  # and that of an estimate, of any value and of a limit's


def fit(relation: Expr, left: Value, right: Value, case: Case) -> Fit:
    approximate = relation.name == "~="
    if not approximate and not decimals.has_decimal(relation):
        return "near" if _is_a_count(relation, left, right) else "apart"
    both = [(relation.args[1], relation.args[0], left), (relation.args[0], relation.args[1], right)]
    written = [entry for entry in both if decimals.moved(entry[0], decimals.least, approximate)]
    if len(written) == 2 and not decimals.has_decimal(relation.args[0]):  # 0.62 is no rounding of 1
        written = written[:1]
    if any(_stands_for(side, value, decimals.most, approximate, case) for side, _, value in written):
        return "rounded"
    if not written and _is_rounded_inside(relation, left, right, case):
        return "rounded"
    for side, _, value in written:
        if _stands_for(side, value, decimals.beyond, approximate, case):
            return "rounded" if _is_long(side) else "near"
    if _is_a_count(relation, left, right):
        return "near"
    if _could_be_carried(relation, [entry[:2] for entry in written], case):
        if not relation.free and not _is_within(_CARRIED, left, right):
            # The 1.05 of 1.05^20 may be exact, and its uncertainty would excuse a large error.
            raise Unsupported("it is out by over 0.5%, which only the rounding of its decimals could explain")
        return "near"
    if approximate and (not written or relation.free):
        raise Unsupported("nothing says how close the two sides should be")
    is_limit = relation.has("integral", "limit", "diff", *EXPECTATIONS)
    return "near" if approximate and _is_within(_INTEGRATED if is_limit else _ESTIMATED, left, right) else "apart"


def _is_long(side: Expr) -> bool:
    """Whether its decimals have so many digits that to cut them, as in 3.1415..., is as good as to round."""
    digits = [len(part.name.replace(".", "").lstrip("0")) for part in side.walk() if decimals.is_decimal(part)]
    return min(digits, default=0) >= _LONG


def _stands_for(side: Expr, value: Value, upper: decimals.Change, approximate: bool, case: Case) -> bool:
    ends = [decimals.moved(side, end, approximate) for end in (decimals.least, upper)]
    near, far = (case.evaluate(end) for end in ends if end)
    return _between(near, far, value, closed=upper is decimals.most)


def _is_rounded_inside(relation: Expr, left: Value, right: Value, case: Case) -> bool:
    """The decimals of one side may be roundings, of a value that the other side gives exactly."""
    place = int(decimals.has_decimal(relation.args[1]))
    side, other = relation.args[place], relation.args[1 - place]
    if not decimals.has_decimal(side) or _is_bare(other):
        return False
    loose = case.evaluate(decimals.blurred(side, relation.name == "~=", exact=frozenset(other.find("num"))))
    return _overlap(loose, (right, left)[place]) and (bool(relation.free) or _is_within(_CARRIED, left, right))


def _could_be_carried(relation: Expr, written: list[tuple[Expr, Expr]], case: Case) -> bool:
    """Whether it would hold if every decimal had been rounded or cut."""
    approximate = relation.name == "~="
    if not written:
        sides = (case.evaluate(decimals.blurred(side, approximate)) for side in relation.args)
        return decimals.has_decimal(relation) and _overlap(*sides)
    inner = ((side, case.evaluate(decimals.blurred(other, False))) for side, other in written if not _is_bare(other))
    return any(_stands_for(side, value, decimals.beyond, approximate, case) for side, value in inner)


def _is_a_count(relation: Expr, left: Value, right: Value) -> bool:
    """Whether arithmetic gives over 1, and the other side is the whole number next above or below."""
    if relation.free or relation.has(*(BINDERS - {"subs"}), "diff", "matrix"):
        return False
    for side, count, value in ((relation.args[1], right, left), (relation.args[0], left, right)):
        if literal(side) is not None and not decimals.has_decimal(side) and whole(count) is not None:
            is_real = type(value) in EXACT or type(value) is arb
            return is_real and bool(abs(value) > 1 and abs(value - count) < 1)
    return False


def _overlap(left: Value, right: Value) -> bool:
    return not any(Infinity in (type(a), type(b)) or is_nonzero(a - b) for a, b in paired(left, right, ordered=False))


def _is_within(share: Value, left: Value, right: Value) -> bool:
    pairs = paired(left, right, ordered=False)
    if any(Infinity in map(type, pair) for pair in pairs):
        return False
    excess = sum(modulus(first - second) - share * modulus(second) for first, second in pairs)
    return not (is_nonzero(excess) and sign(excess) > 0)


def _is_bare(side: Expr) -> bool:
    return side.op == "num" or (side.op in ("neg", "matrix", "row") and all(map(_is_bare, side.args)))


def _between(near: Value, far: Value, actual: Value, closed: bool) -> bool:
    """Whether each entry may be from `near` up to `far`, which itself counts only if `closed`."""
    if arrays.is_vector(near) and arrays.shape(actual) == arrays.shape(near)[::-1]:
        actual = arrays.transpose(actual)
    for (start, value), (end, _) in zip(paired(near, actual, False), paired(far, actual, False), strict=True):
        if type(value) is Infinity:
            return False
        if not is_nonzero(end - start):
            if is_nonzero(value - start):
                return False
            continue
        share = divide(value - start, end - start)
        is_outside = (is_nonzero(share) and sign(share) < 0) or (is_nonzero(share - 1) and sign(share - 1) > 0)
        if is_outside or (share == 1 and not closed):
            return False
    return True
