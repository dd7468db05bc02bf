"""The named distributions. Each is the operator that averages a function under it."""

from collections.abc import Callable
from functools import cache, partial
from math import comb

from flint import arb, fmpq_mat
from msgspec.structs import replace

from percproof.engines.numeric.calculus import Function, definite, linearly
from percproof.engines.numeric.functions import SCALAR_FUNCTIONS, apply, binomial, factorial, power
from percproof.engines.numeric.meter import Undefined, Unmet, meter
from percproof.engines.numeric.scalars import HALF, Infinity, Value, agree, divide, integer, plain, reciprocal, sign
from percproof.engines.numeric.sequences import series
from percproof.expr.tree import ONE, ZERO
from percproof.goals import Variable

# From a function, and whether that is piecewise, to its mean.
Average = Callable[[Function, bool], Value]

_INFINITY = Infinity(1)


def _require(*positive: Value, strictly: bool = True) -> None:
    if any(sign(plain(value)) < strictly for value in positive):
        raise Unmet("a parameter of a distribution is out of range")


def _finite(*table: Value) -> Average:
    values, chances = table[::2], table[1::2]
    _require(*chances, strictly=False)
    if not agree(plain(sum(chances)), 1):
        raise Undefined("the probabilities of a distribution do not add up to 1")
    return lambda f, _: sum(chance * f(value) for value, chance in zip(values, chances, strict=True))


def _binomial(trials: Value, p: Value) -> Average:
    n = integer(trials)
    _require(n, p, 1 - p, strictly=False)
    meter.spend(10 * n)
    return lambda f, _: sum(binomial(n, k) * power(p, k) * power(1 - p, n - k) * f(k) for k in range(n + 1))


def _counting(start: int, mass: Function) -> Average:
    def average(f: Function, piecewise: bool) -> Value:
        def term(k: Value) -> Value:
            meter.spend(20)
            return mass(k) * f(k)

        return linearly(lambda part: series(part, start), term, start)

    return average


def _poisson(rate: Value) -> Average:
    _require(rate)
    nothing = apply("exp", -rate)
    return _counting(0, lambda k: divide(nothing * power(rate, k), factorial(k)))


def _geometric(p: Value) -> Average:
    _require(p, 1 - p)
    return _counting(1, lambda k: p * power(1 - p, k - 1))


def _continuous(low: Value, high: Value, density: Function, shift: Value = 0, scale: Value = 1) -> Average:
    """The law of shift + scale * Z, where Z has the density."""
    return lambda f, piecewise: definite(lambda z: density(z) * f(shift + scale * z), low, high, piecewise)


def _uniform(low: Value, high: Value) -> Average:
    _require(high - low)
    return _continuous(0, 1, lambda z: 1, low, high - low)


def _normal(mean: Value, variance: Value) -> Average:
    _require(variance)
    height = (2 * arb.pi()).rsqrt()
    return _continuous(
        -_INFINITY, _INFINITY, lambda z: height * apply("exp", -HALF * z * z), mean, power(variance, HALF)
    )


def _gamma(shape: Value, rate: Value) -> Average:
    _require(shape, rate)
    height = reciprocal(factorial(shape - 1))
    return _continuous(0, _INFINITY, lambda z: height * power(z, shape - 1) * apply("exp", -z), 0, reciprocal(rate))


def _beta(a: Value, b: Value) -> Average:
    _require(a, b)
    height = reciprocal(SCALAR_FUNCTIONS["beta"](a, b))
    return _continuous(0, 1, lambda z: height * power(z, a - 1) * power(1 - z, b - 1))


_LAWS: dict[str, Callable[..., Average]] = {
    "finite": _finite,
    "bernoulli": partial(_binomial, 1),
    "binomial": _binomial,
    "poisson": _poisson,
    "geometric": _geometric,
    "uniform": _uniform,
    "normal": _normal,
    "exponential": partial(_gamma, 1),
    "gamma": _gamma,
    "beta": _beta,
}


# The next moment, from its order, the moments before it and the parameters.
_MOMENTS: dict[str, Callable[..., Value]] = {
    "poisson": lambda k, m, rate: rate * sum(comb(k - 1, j) * m[j] for j in range(k)),
    "geometric": lambda k, m, p: 1 + divide(1 - p, p) * sum(comb(k, j) * m[j] for j in range(k)),
    "uniform": lambda k, m, low, high: divide(k * low * m[-1] + power(high, k), k + 1),
    "normal": lambda k, m, mean, variance: mean * m[-1] + (k - 1) * variance * m[k - 2],
    "exponential": lambda k, m, rate: divide(k * m[-1], rate),
    "gamma": lambda k, m, shape, rate: divide((shape + k - 1) * m[-1], rate),
    "beta": lambda k, m, a, b: divide((a + k - 1) * m[-1], a + b + k - 1),
}


def average(name: str, parameters: list[Value], degree: int | None) -> Average:
    """A polynomial of known degree is averaged exactly, from its values at 0, 1, ... and the law's moments."""
    general = _LAWS[name](*parameters)
    if degree is None or name not in _MOMENTS:
        return general
    moments: list[Value] = [1]
    for k in range(1, degree + 1):
        moments.append(_MOMENTS[name](k, moments, *parameters))
    weights = [sum(c * moment for c, moment in zip(row, moments, strict=True)) for row in _lagrange(degree)]
    return lambda f, _: sum(weight * f(point) for point, weight in enumerate(weights))


@cache
def _lagrange(degree: int) -> list[list[Value]]:
    """The coefficients of each polynomial that is 1 at one of 0..degree, and 0 at the others."""
    return fmpq_mat([[point**k for point in range(degree + 1)] for k in range(degree + 1)]).inv().tolist()


def with_support(variable: Variable) -> Variable:
    """A variable that has a law, with the values that the law allows."""
    if variable.law is None:
        return variable
    name, parameters = variable.law.name, variable.law.args
    if name in ("finite", "bernoulli"):
        return replace(variable, values=parameters[::2] if name == "finite" else (ZERO, ONE))
    if name in ("binomial", "poisson", "geometric"):
        high = parameters[0] if name == "binomial" else None
        return replace(variable, kind="integer", low=ONE if name == "geometric" else ZERO, high=high)
    if name == "normal":
        return variable
    low, high = parameters if name == "uniform" else (ZERO, ONE if name == "beta" else None)
    return replace(variable, low=low, high=high, open_low=True, open_high=True)
