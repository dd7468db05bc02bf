"""Guesses at where a function of one number is zero. Whoever takes one checks it."""

from contextlib import suppress

from flint import arb

from percproof.engines.numeric.functions import power
from percproof.engines.numeric.meter import Undefined, meter
from percproof.engines.numeric.sampling import Sampler
from percproof.engines.numeric.scalars import HALF, Function, Value, ball, divide, is_nonzero, sign


def rational_root(curve: Function, sampler: Sampler) -> list[Value]:
    """The root, if the curve is (a + b t) / (1 + c t)."""
    first, second, third = curve(0), curve(1), curve(2)
    bend = divide(2 * second - third - first, 2 * (third - second))
    return [divide(first, first - second * (1 + bend))]


def quadratic_roots(curve: Function, sampler: Sampler) -> list[Value]:
    a = (curve(2) - 2 * curve(1) + curve(0)) * HALF
    b = curve(1) - curve(0) - a
    spread = power(b * b - 4 * a * curve(0), HALF) * sampler.pick((1, -1))
    return [divide(-b + spread, 2 * a), divide(-b - spread, 2 * a)]


def bracketed_root(curve: Function, sampler: Sampler) -> list[Value]:
    """By the secant method, as a ball across which the curve changes sign."""
    if meter.imaginary or meter.estimated:
        return []
    (before, was), (point, value) = (arb(0), ball(curve(0))), (arb(1), ball(curve(1)))
    for count in range(24):
        step = divide(value * (before - point), value - was).mid()
        if abs(step) < 2.0**-150:
            radius = arb(2) ** -140
            return [arb(point, radius)] if sign(curve(point - radius)) != sign(curve(point + radius)) else []
        if abs(point + step) > 100 or (count > 8 and not abs(value) < abs(was)):
            break
        before, was = point, value
        for _ in range(6):
            with suppress(Undefined):
                point, value = (before + step).mid(), ball(curve((before + step).mid()))
                break
            step /= 3
        if not is_nonzero(value):
            before, was = point + 1, arb(1)
    return []
