"""Definite integrals of scalar functions.

A double-exponential rule gives the estimate. When care is asked for, flint encloses the integral if it can, and
otherwise a second method must agree with the estimate.
"""

from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import Any

from flint import acb, arb, ctx

from percproof.engines.numeric.meter import Diverges, Doubt, NoValue, TooCostly, Undefined, Unsupported, meter
from percproof.engines.numeric.scalars import Infinity, Value, agree, ball, is_nonzero, sign, size, widened

Integrand = Callable[[Value], Value]
Chart = Callable[[int], tuple[Value, Value]]

_UNIT = 1 << 14  # nodes are at integer multiples of 1 / _UNIT
_REACH = 9 * _UNIT // 2
_NEGLIGIBLE = 2.0**-50
_MAX_SAMPLES = 3_000
_MAX_BREAKS = 40


def integrate(function: Integrand, low: Value, high: Value, piecewise: bool) -> Value:
    """For low < high. Either may be infinite."""
    if meter.continuing:
        raise Doubt("an inner integral cannot be enclosed")
    careful = meter.careful and not meter.integrating
    with meter.setting(integrating=True, branches=None):
        breaks = _breaks(function, low, high) if piecewise else []
        if breaks and meter.derivatives:
            raise Unsupported("it differentiates the integral of a piecewise function")
        rule = _checked if careful else _estimate
        return sum(rule(function, start, end) for start, end in pairwise([low, *breaks, high]))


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


def _breaks(function: Integrand, low: Value, high: Value) -> list[Value]:
    """The points at which the function changes branch, by bisection between those of a grid."""

    def branches(point: arb) -> list[int] | None:
        taken: list[int] = []
        with meter.setting(branches=taken):
            try:
                function(point)
            except (Undefined, Doubt):
                return None
        return taken

    place = _chart(low, high)
    grid = sorted(place(position)[0].mid() for position in range(-3 * _UNIT, 3 * _UNIT + 1, _UNIT // 4))
    branches(grid[0])  # what does not depend on the point is remembered from now on, and takes no branch
    pending, found = list(pairwise((point, branches(point)) for point in grid)), []
    while pending:
        (start, before), (end, after) = pending.pop()
        if before == after:
            continue
        if end - start < 2.0**-60 * (abs(start) + abs(end)):
            found.append(end)
        elif end - start < 2.0**-150:
            found.append(arb(0))
        else:
            middle = arb(0) if start < 0 < end else ((start + end) / 2).mid()
            centre = (middle, branches(middle))
            pending += [((start, before), centre), (centre, (end, after))]
        if len(found) > _MAX_BREAKS:
            raise Doubt("an integrand has too many pieces")
    found.sort()
    return found[:1] + [point for last, point in pairwise(found) if point - last > 2.0**-55 * abs(point)]


def _estimate(function: Integrand, low: Value, high: Value) -> Value:
    return _trapezoid(function, _chart(low, high))[0]


def _trapezoid(function: Integrand, place: Chart) -> tuple[Value, list[int]]:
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
        if previous is not None and step < _UNIT // 4 and not size(total - previous) > bulk * tolerance:
            return widened(total, bulk * 1e-12), mattering
        previous, step = total, step // 2
        for position in sorted({near for centre in mattering for near in (centre - step, centre + step)}):
            if first < position < last:
                sample(position)
    raise Doubt("an integral does not settle: it may have a pole, or oscillate")


def _check_end(last: Value, before: Value, peak: arb) -> None:
    if size(last) > peak * _NEGLIGIBLE:
        if type(last) is arb and size(last) >= size(before) > 0 and sign(last) == sign(before):
            raise Diverges("an integral does not converge absolutely", sign(last))
        raise Doubt("an integral converges too slowly, if at all")


def _checked(function: Integrand, low: Value, high: Value) -> Value:
    bounded = type(low) is not Infinity and type(high) is not Infinity
    if bounded and (enclosure := _enclose(function, low, high, evaluations=2_000)) is not None:
        return enclosure
    place = _chart(low, high)
    estimate, mattering = _trapezoid(function, place)
    # The second method covers all that the first found to matter, and looks well beyond it.
    start, end = min(mattering[0] - _UNIT // 4, -2 * _UNIT), max(mattering[-1] + _UNIT // 4, 2 * _UNIT)
    ends = sorted(place(position)[0].mid() for position in (start, end))
    second = None if bounded else _enclose(function, ends[0], ends[1], evaluations=12_000)
    if second is None:
        positions = sorted({*range(start, end, _UNIT // 8), end, *mattering[::8], mattering[-1]})
        second = _gauss(function, sorted(place(position)[0].mid() for position in positions))
    gap = size(estimate - second)
    if gap > 1e-9 * size(estimate) and not agree(widened(estimate, 1e3 * estimate.rad()), second):
        raise Doubt("two methods disagree on an integral")
    return widened(estimate, 2 * gap)


def _enclose(function: Integrand, low: Value, high: Value, evaluations: int) -> Value | None:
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

    with meter.setting(continuing=True), ctx.workprec(192):
        tolerances = {"rel_tol": 2.0**-70, "abs_tol": 2.0**-120}
        value = acb.integral(continued, ball(low), ball(high), eval_limit=evaluations, **tolerances)
    if stopped:
        raise stopped[0]
    if not value.is_finite() or not value.rad() < (size(value) * 1e-17 if is_nonzero(value) else 1e-17):
        return None
    return value if meter.imaginary else value.real


def _gauss(function: Integrand, points: list[arb]) -> Value:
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
