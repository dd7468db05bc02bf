"""Where sequences go: limits, infinite series, and whether a ratio stays bounded. None of these has an enclosure."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, pairwise
from math import comb

from flint import acb, arb

from percproof.engines.numeric.meter import Diverges, Imprecise, TooCostly, Undefined, meter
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
_SURE_GROWTH = 1e18  # in one step of an approach, where no farther point can be evaluated
_NEAR_DEPTHS = (3, 6, 9, 12)  # for what takes x steps to evaluate at x
_FAR_DEPTHS = (2**10, 2**14, 2**18, 2**24, 2**30)
_SLIGHT = 0.002  # a fitted power that is smaller may be 0


def approaches(point: Value, side: int, depths: Sequence[int] = ()) -> Iterator[list[Value]]:
    """Two unrelated sequences that tend to a point: at infinity, of even and of odd integers. They are balls, so that
    no power or factorial of them is attempted exactly."""
    depths = depths or ((16, 32, 64, 128, 256) if meter.careful else (16, 32, 64, 128))
    for far in ([arb(2**depth) for depth in depths], [arb(3 ** (2 * depth // 3)) for depth in depths]):
        yield [point.sign * x if type(point) is Infinity else point + side / x for x in far]


def limit(function: Function, point: Value, sides: Sequence[int]) -> Value:
    if meter.continuing:
        raise Imprecise("a limit cannot be enclosed")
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
    raise Imprecise("a limit does not settle")


def _runs_away(values: list[Value]) -> bool:
    real = all(type(value) is arb and is_nonzero(value) for value in values)
    return real and len(set(map(sign, values))) == 1 and _grows(list(map(size, values)))


def _keeps_growing(function: Function, point: Value, side: int, values: list[Value]) -> bool:
    """Growth may yet turn, as that of log(x)^100 / x^0.01 does, so it is checked absurdly far out."""
    far = _far_out(function, point, side)
    if len(far) < 3:
        return bool(min([size(values[-1]), *far.values()]) > _SURE_GROWTH * size(values[-2]))
    sizes = [size(values[-1]), *far.values()]
    return sizes[-1] > 4 * sizes[0] and sizes[-1] > sizes[-2] and _powers(far, arb.log)[0] > _SLIGHT


def _far_out(function: Function, point: Value, side: int) -> dict[int, arb]:
    """The sizes at 2 to the power of each depth, for as long as they can be told from 0 and from infinity."""
    sizes = {}
    with suppress(Imprecise, TooCostly):
        for depth in _FAR_DEPTHS:
            far = arb(2) ** depth
            value = ball(function(point.sign * far if type(point) is Infinity else point + side / far))
            if not is_nonzero(value) or value.rel_accuracy_bits() < 30:
                break
            sizes[depth] = size(value)
    return sizes


def _powers(sizes: dict[int, arb], scale: Callable[[arb], arb]) -> tuple[arb, arb]:
    """The a and b for which the last three sizes go as e^(a u) u^b, where u is the scale of the depth. With the depth
    itself, those are the powers of x and log x; with its logarithm, of log x and log log x."""
    points = [(scale(arb(depth)), value.log()) for depth, value in list(sizes.items())[-3:]]
    (p, q, r), (s, t, w) = ((v - u, v.log() - u.log(), b - a) for (u, a), (v, b) in pairwise(points))
    return (r * t - q * w) / (p * t - q * s), (p * w - r * s) / (p * t - q * s)


def _slow_limit(function: Function, parity: int) -> Value:
    """For a sequence whose nth term takes n steps."""
    try:
        return _destination([ball(function(n + parity)) for n in (32, 64, 128, 256)])
    except Imprecise:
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
        raise Imprecise("a series or a sequence converges too slowly, if at all")
    return widened(value, 10 * gap)


def series(term: Function, start: int) -> Value:
    """The sum from `start` to infinity."""
    if meter.continuing:
        raise Imprecise("a series cannot be enclosed")
    terms: list[Value] = []
    for count in (1024,) if meter.careful else (32, 64, 128, 256):
        terms += [ball(term(start + k)) for k in range(len(terms), count)]
        meter.spend(3 * count)
        sizes = [size(value) for value in terms]
        if (tail := max(sizes[-count // 4 :])) <= max(sizes) * 2.0**-60:
            if meter.careful and _check_far_terms(term, start, terms) > max(sizes) * 2.0**-60:
                raise Imprecise("a series has large terms far out")
            return widened(sum(terms), tail * 4096)
        if count > 32:
            _check_far_terms(term, start, terms)
            if tail < max(sizes[count // 2 : -count // 4]):
                with suppress(Imprecise):
                    return _accelerated(terms)
    raise Imprecise("a series converges too slowly, if at all")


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
        raise Imprecise("a series has gaps")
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
    """Whether a non-negative function is bounded near a point, or tends to zero there. Where a slower factor could
    yet overtake a faster one, it is in doubt."""
    meter.estimated = True
    try:
        runs = [[ball(ratio(x)) for x in points] for points in approaches(point, 1)]
        unbounded = all(_runs_away(run) and _keeps_growing(ratio, point, 1, run) for run in runs)
        far = {} if unbounded else _far_out(ratio, point, 1)
        may_turn = len(far) > 2 and _powers(far, arb.log)[0] > _SLIGHT
    except TooCostly:
        runs = [[ball(ratio(x)) for x in points] for points in approaches(point, 1, _NEAR_DEPTHS)]
        sizes, far = dict(zip(_NEAR_DEPTHS, map(size, runs[0]), strict=True)), {}
        power, logarithms = _powers(sizes, arb) if all(value > 0 for value in sizes.values()) else (arb(0), arb(0))
        unbounded = power > 0.1 and all(size(b) > 4 * size(a) > 0 for run in runs for a, b in pairwise(run[1:]))
        may_turn = power > _SLIGHT and logarithms < -0.5
    last = list(far.values())[-2:] if len(far) > 1 else []
    is_level = bool(last) and abs(last[1] - last[0]) < 1e-3 * last[1]
    has_settled = all(abs(run[-1] - run[-2]) < 1e-9 * size(run[-1]) for run in runs) and (is_level or not last)
    if unbounded or (vanishing and has_settled):
        return False
    uppers = [[value.abs_upper() for value in run] for run in runs]
    if not may_turn and last and last[1] < last[0] / 2:
        return True
    if not may_turn and vanishing and not last and all(run[-1] <= 0.3 * run[0] or run[-1] < 1e-30 for run in uppers):
        return True
    early = max(x for run in uppers for x in run[:2])
    late = max([x for run in uppers for x in run[2:]] + list(far.values()))
    if not may_turn and not vanishing and (late <= 1.5 * early or late < 1e-30):
        return True
    raise Imprecise("the order of a remainder could not be measured")


def _grows(values: list[arb]) -> bool:
    steps = [after - before for before, after in pairwise(values)]
    return bool(values[-1] > 2 * values[0] > 0) and all(after > 0.8 * before > 0 for before, after in pairwise(steps))
