"""The elementary and special functions of scalars, with their domains and derivatives."""

import math
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

from flint import acb, arb, fmpq
from msgspec import Struct, field

from percproof.engines.numeric.meter import Imprecise, TooCostly, Undefined, Unsupported, meter
from percproof.engines.numeric.scalars import (
    EXACT,
    HALF,
    Dual,
    Infinity,
    Value,
    ball,
    bits,
    branch,
    divide,
    integer,
    is_nonzero,
    is_zero,
    order,
    plain,
    reciprocal,
    sign,
    whole,
)

MAX_BITS = 400_000
MAX_FACTORIAL = 20_000
_MAX_HEIGHT = 1_000
_INFINITY = Infinity(1)


class Smooth(Struct, frozen=True):
    """A function that flint computes. Outside `low` and `high` it is not real."""

    method: str
    slope: Callable[[Value, Value], Value]  # from the argument and the value
    points: Mapping[int, int] = field(default_factory=dict)  # where it is exact
    ends: tuple[Value, Value] = (None, None)  # at minus and plus infinity
    low: int | None = None
    high: int | None = None


def _gaussian(x: Value) -> Value:
    return 2 * apply("exp", -x * x) * arb.pi().rsqrt()


def _no_slope(x: Value, y: Value) -> Value:
    raise Unsupported("the derivative of the zeta function is not implemented")


SMOOTH = {
    "exp": Smooth("exp", lambda x, y: y, {0: 1}, (0, _INFINITY)),
    "log": Smooth("log", lambda x, y: reciprocal(x), {1: 0}, (None, _INFINITY), low=0),
    "sin": Smooth("sin", lambda x, y: apply("cos", x), {0: 0}),
    "cos": Smooth("cos", lambda x, y: -apply("sin", x), {0: 1}),
    "tan": Smooth("tan", lambda x, y: 1 + y * y, {0: 0}),
    "cot": Smooth("cot", lambda x, y: -1 - y * y),
    "sec": Smooth("sec", lambda x, y: y * apply("tan", x), {0: 1}),
    "csc": Smooth("csc", lambda x, y: -y * apply("cot", x)),
    "arcsin": Smooth("asin", lambda x, y: power(1 - x * x, -HALF), {0: 0}, low=-1, high=1),
    "arccos": Smooth("acos", lambda x, y: -power(1 - x * x, -HALF), {1: 0}, low=-1, high=1),
    "arctan": Smooth("atan", lambda x, y: reciprocal(1 + x * x), {0: 0}),
    "sinh": Smooth("sinh", lambda x, y: apply("cosh", x), {0: 0}, (-_INFINITY, _INFINITY)),
    "cosh": Smooth("cosh", lambda x, y: apply("sinh", x), {0: 1}, (_INFINITY, _INFINITY)),
    "tanh": Smooth("tanh", lambda x, y: power(apply("sech", x), 2), {0: 0}, (-1, 1)),
    "coth": Smooth("coth", lambda x, y: -power(apply("csch", x), 2), {}, (-1, 1)),
    "sech": Smooth("sech", lambda x, y: -y * apply("tanh", x), {0: 1}, (0, 0)),
    "csch": Smooth("csch", lambda x, y: -y * apply("coth", x), {}, (0, 0)),
    "arsinh": Smooth("asinh", lambda x, y: power(1 + x * x, -HALF), {0: 0}, (-_INFINITY, _INFINITY)),
    "arcosh": Smooth("acosh", lambda x, y: reciprocal(apply("sinh", y)), {1: 0}, (None, _INFINITY), low=1),
    "artanh": Smooth("atanh", lambda x, y: reciprocal(1 - x * x), {0: 0}, low=-1, high=1),
    "erf": Smooth("erf", lambda x, y: _gaussian(x), {0: 0}, (-1, 1)),
    "erfc": Smooth("erfc", lambda x, y: -_gaussian(x), {0: 1}, (2, 0)),
    "gamma": Smooth("gamma", lambda x, y: y * polygamma(x, 0), {}, (None, _INFINITY)),
    "zeta": Smooth("zeta", _no_slope, {}, (None, 1)),
}


def apply(name: str, x: Value) -> Value:
    rule, kind = SMOOTH[name], type(x)
    if kind is Dual:
        value = apply(name, x.primal)
        return Dual(x.tag, value, rule.slope(x.primal, value) * x.tangent)
    if kind is Infinity:
        value = x.sign * arb.pi() / 2 if name == "arctan" else rule.ends[x.sign > 0]
        if value is None:
            raise Undefined(f"{name} has no value at infinity")
        return value
    if kind in EXACT and x.denominator == 1 and (point := int(x.numerator)) in rule.points:
        return rule.points[point]
    if name == "zeta" and ball(x).imag.abs_upper() > _MAX_HEIGHT:
        raise TooCostly("the zeta function is taken too far from the real axis")
    meter.spend(200 if name == "zeta" else 4)
    argument = x if kind is arb and rule.low is None else _in_domain(name, x, rule.low, rule.high)
    return _finite(getattr(argument, rule.method)(), name, x)


def _in_domain(name: str, x: Value, low: int | None, high: int | None) -> Any:
    """The argument as a ball: a complex one where the value is complex."""
    if type(x) is acb:
        if not meter.continuing:
            return x
        if name in ("arctan", "arsinh") and x.real.contains(0) and not abs(x.imag) < 1:
            raise Imprecise("a ball meets a branch cut")
    if (low is not None and sign(x - low) < 0) or (high is not None and sign(x - high) > 0):
        if not meter.imaginary or meter.continuing:
            raise Undefined(f"{name} is taken outside its domain")
        return acb(x)
    return ball(x)


def _finite(value: Any, name: str, x: Value) -> Value:
    if value.is_finite():
        return value
    raise (
        Undefined(f"{name} is infinite there") if whole(x) is not None else Imprecise(f"{name} is too large to enclose")
    )


def power(base: Value, exponent: Value) -> Value:
    if type(exponent) is int:
        return _integer_power(base, exponent, exactly=True)
    if (times := whole(exponent)) is not None:
        return _integer_power(base, times, exactly=type(exponent) in EXACT)
    if type(exponent) in (Dual, Infinity):
        return apply("exp", exponent * apply("log", base))
    if type(base) is Dual:
        value = power(base.primal, exponent)
        return Dual(base.tag, value, divide(exponent * value, base.primal) * base.tangent)
    if type(base) is Infinity and base.sign > 0:
        return base if sign(exponent) > 0 else 0
    if is_zero(base):
        return 0 if sign(exponent) > 0 else reciprocal(0)
    if type(exponent) is fmpq and type(base) in EXACT and (found := _exact_root(fmpq(base), int(exponent.q))):
        return power(found, int(exponent.p))
    meter.spend(6)
    return _finite(_in_domain("a fractional power or root", base, 0, None) ** ball(exponent), "a power", exponent)


def _exact_root(value: fmpq, degree: int) -> fmpq | None:
    if degree > 12 or value.p < 0:
        return None
    found = fmpq(value.p.root(degree), value.q.root(degree))
    return found if found**degree == value else None


def _integer_power(base: Value, times: int, exactly: bool) -> Value:
    if times <= 0:
        return _integer_power(reciprocal(base), -times, exactly) if times else 1
    if times <= 2:
        return base * base if times == 2 else base
    if type(base) is Dual:
        lower = _integer_power(base.primal, times - 1, exactly)
        return Dual(base.tag, lower * base.primal, times * lower * base.tangent)
    if type(base) is Infinity:
        return base if times % 2 else _INFINITY
    if type(base) in EXACT:
        if base in (0, 1, -1):
            return base if times % 2 else base * base
        if (room := bits(base) * times) <= MAX_BITS:
            meter.spend(room >> 6)
            return base**times
        if exactly and abs(arb(abs(base)).log()) * times > MAX_BITS:
            raise TooCostly("a power in it has too many digits")
    meter.spend(times.bit_length())
    if is_nonzero(base):
        return ball(base) ** times
    # flint gives nan for a power of a ball that contains zero.
    if times > 1000:
        raise Imprecise("the base of a high power is too close to zero")
    return _integer_power(base * base, times // 2, exactly) * (base if times % 2 else 1)


def root(x: Value, degree: Value) -> Value:
    if (whole(degree) or 0) % 2 and type(plain(x)) is not acb and sign(x) < 0:
        return -power(-x, reciprocal(degree))
    return power(x, reciprocal(degree))


def logarithm(x: Value, base: Value = None) -> Value:
    if base is None:
        return apply("log", x)
    value = divide(apply("log", x), apply("log", base))
    if type(x) in EXACT and type(base) in EXACT and type(value) is arb:
        guess = value.unique_fmpz()
        if guess is not None and power(base, int(guess)) == x:
            return int(guess)
    return value


def polygamma(x: Value, degree: int) -> Value:
    if type(x) is Dual:
        return Dual(x.tag, polygamma(x.primal, degree), polygamma(x.primal, degree + 1) * x.tangent)
    meter.spend(100)
    value = _finite(acb(ball(x)).polygamma(degree), "digamma", x)
    return value if type(x) is acb else value.real


def factorial(x: Value) -> Value:
    count = whole(x)
    if count is None or type(x) not in EXACT:
        meter.spend(20)
        return apply("gamma", x + 1)
    if count < 0:
        raise Undefined("it takes the factorial of a negative integer")
    if count > MAX_FACTORIAL:
        raise TooCostly("a factorial in it has too many digits")
    meter.spend(count)
    return math.factorial(count)


def binomial(top: Value, bottom: Value) -> Value:
    n, k = whole(top), whole(bottom)
    if k is not None and n is not None and n >= 0:
        if not 0 <= k <= n:
            return 0
        k = min(k, n - k)
        if k * n.bit_length() <= MAX_BITS:
            meter.spend(k)
            return math.comb(n, k)
    elif k is not None and 0 <= k <= 1000:
        meter.spend(4 * k)
        return reduce(lambda product, j: product * (top - j) * fmpq(1, j + 1), range(k), 1)
    return divide(factorial(top), factorial(bottom) * factorial(top - bottom))


def floor(x: Value) -> Value:
    if type(x) is int:
        return branch(x)
    point = plain(x)
    if type(point) is Infinity:
        return point
    if type(point) in EXACT:
        below = int(fmpq(point).floor())
    else:
        if type(point) is acb and not meter.continuing and not point.imag.is_zero():
            raise Undefined("it rounds a complex number")
        if (found := whole(ball(point).real.floor())) is None:
            raise Imprecise("a value is too close to an integer to round")
        below = found
    sign(x - below)  # undefined at a jump that is being differentiated
    return branch(below)


def _part(name: str, z: Value) -> Value:
    """The real part, the imaginary part or the conjugate."""
    if type(z) is Dual:
        return Dual(z.tag, _part(name, z.primal), _part(name, z.tangent))
    if not _is_complex(z):
        return 0 if name == "im" else z
    return z.real if name == "re" else z.imag if name == "im" else z.conjugate()


def _is_complex(z: Value) -> bool:
    if type(z) is Dual:
        return _is_complex(z.primal) or _is_complex(z.tangent)
    if type(z) is acb and meter.continuing and meter.imaginary:
        raise Imprecise("the integrand is not analytic")
    return type(z) is acb and not meter.continuing


def conjugate(z: Value) -> Value:
    return _part("conj", z)


def squared_modulus(z: Value) -> Value:
    return _part("re", z * conjugate(z)) if meter.imaginary else z * z


def modulus(z: Value) -> Value:
    if _is_complex(z):
        return abs(z) if type(z) is acb else power(squared_modulus(z), HALF)
    if type(z) is arb and z.contains(0) and not meter.continuing and meter.branches is None:
        return abs(z)
    return -z if order(z, 0) < 0 else z


def _argument(z: Value) -> Value:
    with meter.setting(imaginary=True):
        return _part("im", apply("log", z))


def extreme(values: list[Value], direction: int) -> Value:
    """The largest value, or with direction -1 the smallest."""
    if not values:
        raise Undefined("it takes the extreme of no values")
    best = values[0]
    for value in values[1:]:
        try:
            best = value if order(value, best) == direction else best
        except Imprecise:
            if meter.branches is not None or not {type(value), type(best)} <= {arb, *EXACT}:
                raise
            best = ball(best).max(value) if direction > 0 else ball(best).min(value)
    return best


def _beta(a: Value, b: Value) -> Value:
    return divide(factorial(a - 1) * factorial(b - 1), factorial(a + b - 1))


def _applying(name: str) -> Callable[[Value], Value]:
    return lambda x: apply(name, x)


SCALAR_FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{name: _applying(name) for name in SMOOTH},
    "log": logarithm,
    "sqrt": lambda x: power(x, HALF),
    "root": root,
    "floor": floor,
    "ceil": lambda x: -floor(-x),
    "sgn": lambda x: order(x, 0),
    "factorial": factorial,
    "gamma": lambda x: factorial(x - 1),
    "digamma": lambda x: polygamma(x, 0),
    "beta": _beta,
    "binom": binomial,
    "re": lambda z: _part("re", z),
    "im": lambda z: _part("im", z),
    "conj": conjugate,
    "arg": _argument,
    "mod": lambda a, n: a - n * floor(divide(a, n)),
    "gcd": lambda *values: math.gcd(*map(integer, values)),
    "kronecker": lambda i, j: int(order(i, j) == 0),
}
