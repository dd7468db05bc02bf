"""Definite integrals of scalar functions.

flint encloses the integral if it can. Otherwise a double-exponential rule estimates it, and when care is asked for, a
second method must agree.
"""

from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import Any

from flint import acb, arb, ctx

from percproof.engines.numeric.meter import Diverges, Imprecise, NoValue, TooCostly, Undefined, Unsupported, meter
from percproof.engines.numeric.scalars import Function, Infinity, Value, agree, ball, is_nonzero, sign, size, widened

Chart = Callable[[int], tuple[Value, Value]]

_UNIT = 1 << 14  # nodes are at integer multiples of 1 / _UNIT
_REACH = 9 * _UNIT // 2
_FAR = 7 * _UNIT // 2
_NEGLIGIBLE = 2.0**-50
_MAX_SAMPLES = 3_000
_MAX_BREAKS = 40


def integrate(function: Function, low: Value, high: Value, piecewise: bool) -> Value:
    """For low < high. Either may be infinite."""
    if meter.continuing:
        raise Imprecise("an inner integral cannot be enclosed")
    careful = meter.careful and not meter.integrating
    with meter.setting(integrating=True, branches=None):
        breaks = _breaks(function, low, high, careful) if piecewise else []
        if breaks and meter.derivatives:
            raise Unsupported("it differentiates the integral of a piecewise function")
        ends = [low, *(point for gap in breaks for point in gap), high]
        total = sum(_smooth(function, *piece, careful) for piece in zip(ends[::2], ends[1::2], strict=True))
        if not breaks:
            return total
        skipped = 16 * sum((size(function(start)) + size(function(end))) * (end - start) for start, end in breaks)
        if skipped > 1e-7 * max(size(total), arb(1e-6)):
            raise Imprecise("an integrand may have a pole")
        return widened(total, skipped)


def inside(low: Value, high: Value) -> Value:
    """A point of the range at which nothing special is likely to happen."""
    return _chart(low, high)(0)[0]


@cache
def _node(infinite_ends: int, position: int, precision: int) -> tuple[arb, arb]:
    """A point of (0, 1), (0, inf) or the line, and its weight. The shift keeps nodes off the middle, where a pole
    would otherwise cancel against itself."""
    u = arb(position) / _UNIT + arb(1) / 97
    inner, slope = arb.pi() / 2 * u.sinh(), arb.pi() / 2 * u.cosh()
    if infinite_ends == 0:
        return (1 / (1 + (-2 * inner).exp())).mid(), slope / (2 * inner.cosh() ** 2)
    if infinite_ends == 1:
        return inner.exp().mid(), slope * inner.exp()
    return inner.sinh().mid(), slope * inner.cosh()


def _chart(low: Value, high: Value) -> Chart:
    infinite_ends = (type(low) is Infinity) + (type(high) is Infinity)
    if infinite_ends == 0:
        origin, stretch = low, high - low
    else:
        origin, stretch = (0, 1) if infinite_ends == 2 else (low, 1) if type(high) is Infinity else (high, -1)

    def place(position: int) -> tuple[Value, Value]:
        point, weight = _node(infinite_ends, position, ctx.prec)
        return origin + stretch * point, weight * abs(stretch)

    return place


def _breaks(function: Function, low: Value, high: Value, careful: bool) -> list[tuple[arb, arb]]:
    """Tiny gaps across which the function changes branch, by bisection between the points of a grid. With care, a
    cell is passed only if the function takes one branch on the whole of it, so no narrow window is missed."""

    def branches(point: arb) -> list[int] | None:
        taken: list[int] = []
        with meter.setting(branches=taken):
            try:
                function(point)
            except (Undefined, Imprecise):
                return None
        return taken

    place = _chart(low, high)
    reach = 4 * _UNIT if Infinity in (type(low), type(high)) else 3 * _UNIT
    grid = sorted(place(position)[0].mid() for position in range(-reach, reach + 1, _UNIT // 3))
    branches(grid[0])  # what does not depend on the point is remembered from now on, and takes no branch
    pending, found = list(pairwise((point, branches(point)) for point in grid)), []
    narrow = 2.0 ** (-60 if careful else -44)
    count = 0
    while pending:
        count += 1
        (start, before), (end, after) = pending.pop()
        if before == after and (not careful or before is None or branches(start.union(end)) == before):
            continue
        if end - start < narrow * (abs(start) + abs(end)) or end - start < 2.0**-150:
            found.append((start, end))
        else:
            middle = _middle(start, end)
            centre = (middle, branches(middle))
            pending += [((start, before), centre), (centre, (end, after))]
        if len(found) > _MAX_BREAKS or count > 100 * _MAX_BREAKS:
            raise Imprecise("an integrand has too many pieces")
    gaps: list[tuple[arb, arb]] = []
    for start, end in sorted(found):
        gaps.append((gaps.pop()[0] if gaps and gaps[-1][1] == start else start, end))
    return gaps


def _middle(start: arb, end: arb) -> arb:
    """Zero is a likely break, so it is tried first, and approached by leaps."""
    if start < 0 < end:
        return arb(0)
    return ((start + end) / (2**40 if start.is_zero() or end.is_zero() else 2)).mid()


def _trapezoid(function: Function, place: Chart) -> tuple[Value, list[int]]:
    """The estimate, and the positions that matter. The step is halved only beside samples that matter. A ball does
    not underflow, so a far bump's faintest trace leads there."""
    samples: dict[int, Value] = {}
    sizes: dict[int, arb] = {}

    def sample(position: int) -> None:
        point, weight = place(position)
        samples[position] = ball(function(point)) * weight
        sizes[position] = size(samples[position])
        meter.spend(12)

    step = _UNIT // 2
    sample(0)
    for direction in (step, -step):
        for position in range(direction, direction * (_REACH // step + 1), direction):
            sample(position)
            if abs(position) > _UNIT and sizes[position] < max(sizes.values()) * _NEGLIGIBLE:
                break
        else:
            _check_end(samples[position], samples[position - direction], max(sizes.values()))
    previous, first, last = None, min(samples), max(samples)
    while step > 1 and len(samples) < _MAX_SAMPLES:
        threshold = max(sizes.values()) * _NEGLIGIBLE
        mattering = sorted(position for position in samples if not sizes[position] < threshold)
        total, bulk = sum(samples.values()) * step / _UNIT, sum(sizes.values()) * step / _UNIT
        tolerance = 1e-14 if meter.careful else 1e-8
        fine = step < _UNIT // 4 or (bulk == 0 and not meter.careful)
        if previous is not None and fine and not size(total - previous) > bulk * tolerance:
            return widened(total, bulk * 1e-12), mattering
        previous, step = total, step // 2
        for position in sorted({near for centre in mattering for near in (centre - step, centre + step)}):
            if first < position < last:
                sample(position)
    raise Imprecise("an integral does not settle: it may have a pole, or oscillate")


def _check_end(last: Value, before: Value, peak: arb) -> None:
    if size(last) > peak * _NEGLIGIBLE:
        if type(last) is arb and size(last) >= size(before) > 0 and sign(last) == sign(before):
            raise Diverges("an integral does not converge absolutely", sign(last))
        raise Imprecise("an integral converges too slowly, if at all")


def _overflow(function: Function, low: Value, high: Value) -> Infinity | None:
    """The integral, if its integrand keeps one sign and does not shrink, at two unrelated runs of far points."""
    far = [arb(base**times) for base, times in ((2, 20), (3, 25), (2, 80), (3, 100), (2, 240))]
    tails = [[ball(function(end.sign * x)) for x in far] for end in (low, high) if type(end) is Infinity]
    signs = {sign(value) for tail in tails for value in tail if is_nonzero(value)}
    if len(signs) == 1 and any(size(tail[0]) > 0 and all(2 * size(x) > size(tail[0]) for x in tail) for tail in tails):
        meter.estimated = True
        return Infinity(signs.pop())
    return None


def _smooth(function: Function, low: Value, high: Value, careful: bool) -> Value:
    bounded = type(low) is not Infinity and type(high) is not Infinity
    if meter.extended and not meter.imaginary and (overflow := _overflow(function, low, high)):
        return overflow
    if bounded and (enclosure := _enclose(function, low, high, 2_000 if careful else 120)) is not None:
        return enclosure
    place = _chart(low, high)
    estimate, mattering = _trapezoid(function, place)
    if not careful:
        return estimate
    # The second method covers all that the first found to matter, and looks well beyond it.
    start, end = min(mattering[0] - _UNIT // 4, -2 * _UNIT), max(mattering[-1] + _UNIT // 4, 2 * _UNIT)
    ends = sorted(place(position)[0].mid() for position in (start, end))
    second = None if bounded else _enclose(function, ends[0], ends[1], evaluations=12_000)
    if second is None:
        positions = sorted({*range(start, end, _UNIT // 8), end, *mattering[::8], mattering[-1]})
        second = _gauss(function, sorted(place(position)[0].mid() for position in positions))
    for edge, position in ((start, -_FAR), (end, _FAR)):
        near, far = place(edge)[0].mid(), place(position)[0].mid()
        if not bounded and abs(edge) < _FAR and abs(far - near) > 1:
            second += _enclose(function, min(near, far), max(near, far), evaluations=2_000) or 0
    gap = size(estimate - second)
    if gap > 1e-9 * size(estimate) and not agree(widened(estimate, 1e3 * estimate.rad()), second):
        raise Imprecise("two methods disagree on an integral")
    return widened(estimate, 2 * gap)


def _enclose(function: Function, low: Value, high: Value, evaluations: int) -> Value | None:
    stopped: list[Exception] = []

    def continued(point: acb, analytic: bool) -> acb:
        # An exception must not cross flint's C code. Each function refuses a ball that meets its cut or its kink.
        try:
            meter.spend(10)
            return acb("nan") if stopped else acb(ball(function(point if analytic else point.real)))
        except Exception as error:
            if isinstance(error, TooCostly) or not isinstance(error, NoValue):
                stopped.append(error)
            return acb("nan")

    tolerance = 1e-22 if meter.careful else 1e-17
    with meter.setting(continuing=True), ctx.workprec(192):
        value = acb.integral(
            continued, ball(low), ball(high), rel_tol=tolerance / 1024, abs_tol=tolerance / 1024, eval_limit=evaluations
        )
    if stopped:
        raise stopped[0]
    if not value.is_finite() or not value.rad() < 10 * tolerance * (size(value) if is_nonzero(value) else 1):
        return None
    return value if meter.imaginary else value.real


def _gauss(function: Function, points: list[arb]) -> Value:
    """mpmath's Gauss-Legendre rule on each panel between the points."""
    from mpmath import mp

    def on_panel(t: Any, start: arb, width: arb) -> Any:
        value = acb(ball(function((start + width * arb(t)).mid())) * width)
        meter.spend(40)
        return mp.mpc(mp.mpf(value.real.mid()), mp.mpf(value.imag.mid()))

    with mp.workprec(64):
        panels = [(start, end - start) for start, end in pairwise(points)]
        total = mp.quad(
            lambda t: mp.fsum(on_panel(t, *panel) for panel in panels), [0, 1], method="gauss-legendre", maxdegree=4
        )
    return acb(total) if meter.imaginary else arb(total.real)
