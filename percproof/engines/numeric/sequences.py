"""Where sequences go: limits, infinite series, and whether a ratio stays bounded. None of these has an enclosure."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, pairwise
from math import comb

from flint import acb, arb

from percproof.engines.numeric.meter import Diverges, Doubt, TooCostly, Undefined, meter
from percproof.engines.numeric.scalars import (
    Function,
    Infinity,
    Value,
    agree,
    ball,
    divide,
    is_nonzero,
    sign,
    size,
    widened,
)

LIMIT_BITS = 1024
_SURE_GROWTH = 1e18  # in one step of an approach; no power of a logarithm comes near it


def approaches(point: Value, side: int, depths: Sequence[int] = ()) -> Iterator[list[Value]]:
    """Two unrelated sequences that tend to a point: at infinity, of even and of odd integers. They are balls, so that
    no power or factorial of them is attempted exactly."""
    depths = depths or ((16, 32, 64, 128, 256) if meter.careful else (16, 32, 64, 128))
    for far in ([arb(2**depth) for depth in depths], [arb(3 ** (2 * depth // 3)) for depth in depths]):
        yield [point.sign * x if type(point) is Infinity else point + side / x for x in far]


def limit(function: Function, point: Value, sides: Sequence[int]) -> Value:
    if meter.continuing:
        raise Doubt("a limit cannot be enclosed")
    try:
        found = _limits_by_side(function, point, [1] if type(point) is Infinity else sides)
    except TooCostly:
        if type(point) is not Infinity:
            raise
        found = [_slow_limit(lambda n: function(point.sign * n), parity) for parity in (0, 1)]
    meter.estimated = True
    if not all(agree(found[0], other) for other in found[1:]):
        raise Undefined("a limit does not exist")
    return found[0] if type(found[0]) is Infinity else widened(found[0], max(size(found[0] - v) for v in found))


def _limits_by_side(function: Function, point: Value, sides: Sequence[int]) -> list[Value]:
    found: list[Value] = []
    for side in sides:
        try:
            for points in approaches(point, side):
                values = [ball(function(x)) for x in points]
                if _runs_away(values) and _keeps_growing(function, point, side, values):
                    found.append(Infinity(sign(values[-1])))
                else:
                    found.append(_destination(values))
        except Undefined:
            # A limit is taken within the domain, which may lie on one side.
            if side == sides[-1] and not found:
                raise
    return found


def _destination(values: list[Value]) -> Value:
    steps = [after - before for before, after in pairwise(values)]
    last = steps[-1].abs_upper()
    if last < 1e-8 * max(size(values[-1]), size(values[0]), arb(1e-8)) and not size(last) > steps[-2].abs_upper():
        return widened(values[-1], 2 * last)
    raise Doubt("a limit does not settle")


def _runs_away(values: list[Value]) -> bool:
    real = all(type(value) is arb and is_nonzero(value) for value in values)
    return real and len(set(map(sign, values))) == 1 and _grows(list(map(size, values)))


def _keeps_growing(function: Function, point: Value, side: int, values: list[Value]) -> bool:
    """Slow growth may yet turn, as that of log(x) / x^0.01 does, so it is checked absurdly far out."""
    if size(values[-1]) > _SURE_GROWTH * size(values[-2]):
        return True
    far = arb(2) ** 2**30
    return bool(
        size(function(point.sign * far if type(point) is Infinity else point + side / far)) > 4 * size(values[-1])
    )


def _slow_limit(function: Function, parity: int) -> Value:
    """For a sequence whose nth term takes n steps."""
    try:
        return _destination([ball(function(n + parity)) for n in (32, 64, 128, 256)])
    except Doubt:
        return _richardson({n: ball(function(n)) for n in range(20 + parity, 100, 6)})


def _richardson(values: dict[int, Value]) -> Value:
    """The limit of a sequence with an expansion in powers of 1/n, by Neville's scheme."""
    nodes, row = list(values), list(values.values())
    for gap in range(1, len(nodes)):
        before = row[-1]
        row = [
            (nodes[i + gap] * row[i + 1] - nodes[i] * row[i]) / (nodes[i + gap] - nodes[i]) for i in range(len(row) - 1)
        ]
    return _settled(row[0], before, max(map(size, values.values())))


def _settled(value: Value, other: Value, scale: arb) -> Value:
    gap = (value - other).abs_upper()
    if not gap < 1e-11 * scale:
        raise Doubt("a series or a sequence converges too slowly, if at all")
    return widened(value, 10 * gap)


def series(term: Function, start: int) -> Value:
    """The sum from `start` to infinity."""
    if meter.continuing:
        raise Doubt("a series cannot be enclosed")
    terms: list[Value] = []
    for count in (1024,) if meter.careful else (32, 64, 128, 256):
        terms += [ball(term(start + k)) for k in range(len(terms), count)]
        meter.spend(3 * count)
        sizes = [size(value) for value in terms]
        if (tail := max(sizes[-count // 4 :])) <= max(sizes) * 2.0**-60:
            if meter.careful and _check_far_terms(term, start, terms) > max(sizes) * 2.0**-60:
                raise Doubt("a series has large terms far out")
            return widened(sum(terms), tail * 4096)
        if count > 32:
            _check_far_terms(term, start, terms)
            if tail < max(sizes[count // 2 : -count // 4]):
                with suppress(Doubt):
                    return _accelerated(terms)
    raise Doubt("a series converges too slowly, if at all")


def _check_far_terms(term: Function, start: int, terms: list[Value]) -> arb:
    """The size of some far terms, which must shrink: acceleration would give a value to a divergent series too."""
    try:
        near, far = ([ball(term(arb(start + n + k))) for k in range(4)] for n in (2**12, 2**24))
    except TooCostly:
        near, far = terms[len(terms) // 16 :][:4], terms[-4:]
        distance = 16
    else:
        distance = 2**12
    signs = [sign(value) if type(value) is not acb and is_nonzero(value) else 0 for value in far]
    allowance = 0.9 if signs in ([1, -1, 1, -1], [-1, 1, -1, 1]) else 0.9 / distance
    if max(map(size, far)) > allowance * max(map(size, near)):
        raise Diverges("a series does not converge absolutely", signs[0] if len(set(signs)) == 1 else 0)
    return max(map(size, near + far if distance > 16 else far))


def _accelerated(terms: list[Value]) -> Value:
    sums = list(accumulate(terms))
    scale, end = max(map(size, sums)), min(len(terms), 256)
    value = _settled(_levin(terms, sums, end - 24, end), _levin(terms, sums, end - 36, end - 16), scale)
    if meter.careful:
        value = _settled(value, _second_opinion(sums), scale)
    return value


def _levin(terms: list[Value], sums: list[Value], start: int, end: int) -> Value:
    """Levin's u-transform of the partial sums from `start` to `end`."""
    degree = end - start - 1
    meter.spend(12 * degree)
    if not all(map(is_nonzero, terms[start:end])):
        raise Doubt("a series has gaps")
    weights = [
        (-1) ** j * comb(degree, j) * (start + j + 1) ** (degree - 2) / terms[start + j] for j in range(degree + 1)
    ]
    return divide(sum(weight * sums[start + j] for j, weight in enumerate(weights)), sum(weights))


def _second_opinion(sums: list[Value]) -> Value:
    """Repeated averaging for partial sums that alternate, and Richardson's extrapolation for the rest."""
    if type(sums[-1]) is arb and (sums[-1] - sums[-2]) * (sums[-2] - sums[-3]) < 0:
        return sum(comb(31, j) * value for j, value in enumerate(sums[-32:])) / 2**31
    return _richardson({n: sums[n - 1] for n in range(len(sums) // 4, len(sums) + 1, len(sums) // 16)})


def stays_small(ratio: Function, point: Value, vanishing: bool) -> bool:
    """Whether a non-negative function is bounded near a point, or tends to zero there."""
    meter.estimated = True
    try:
        runs = [[ball(ratio(x)) for x in points] for points in approaches(point, 1)]
        unbounded = all(_runs_away(run) and _keeps_growing(ratio, point, 1, run) for run in runs)
    except TooCostly:
        runs = [[ball(ratio(x)) for x in points] for points in approaches(point, 1, (3, 6, 9, 12))]
        unbounded = all(size(after) > 4 * size(before) > 0 for run in runs for before, after in pairwise(run[1:]))
    if unbounded or (vanishing and all(abs(run[-1] - run[-2]) < 1e-9 * size(run[-1]) for run in runs)):
        return False
    uppers = [[value.abs_upper() for value in run] for run in runs]
    if vanishing and all(run[-1] <= 0.3 * run[0] or run[-1] < 1e-30 for run in uppers):
        return True
    early, late = max(x for run in uppers for x in run[:2]), max(x for run in uppers for x in run[2:])
    if not vanishing and (late <= 1.5 * early or late < 1e-30):
        return True
    raise Doubt("the order of a remainder could not be measured")


def _grows(values: list[arb]) -> bool:
    steps = [after - before for before, after in pairwise(values)]
    return bool(values[-1] > 2 * values[0] > 0) and all(after > 0.8 * before > 0 for before, after in pairwise(steps))
