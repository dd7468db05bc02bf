"""Code for random variables and expectations.

An expectation evaluates its body with no randomness fixed. The first random variable that the body reaches stops it,
and the body is then averaged over that variable's outcomes, and so on, so only what is used is enumerated.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from flint import arb

from percproof.engines.numeric import arrays
from percproof.engines.numeric.calculus import Function, definite, is_piecewise, linearly
from percproof.engines.numeric.frames import Builder, Code, Frame, Key, Scope, names_in, weight
from percproof.engines.numeric.functions import SCALAR_FUNCTIONS, apply, binomial, factorial, power
from percproof.engines.numeric.meter import Undefined, Unsupported, meter
from percproof.engines.numeric.scalars import HALF, Infinity, Value, agree, divide, integer, plain, reciprocal, sign
from percproof.engines.numeric.sequences import series
from percproof.expr.tree import ONE, ZERO, Expr, fn, node, rel
from percproof.goals import Variable

# A distribution is the operator that averages a function, given whether that is piecewise.
Average = Callable[[Function, bool], Value]

_INFINITY = Infinity(1)
_STATEMENTS = ("rel", "and", "or", "not", "implies", "iff", "forall")


class _Unfixed(Exception):
    def __init__(self, source: Key, average: Average) -> None:
        self.source = source
        self.average = average


def _require(*positive: Value, strictly: bool = True) -> None:
    if any(sign(plain(value)) < strictly for value in positive):
        raise Undefined("a parameter of a distribution is out of range")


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


def law_of(variable: Variable, indices: tuple[int, ...]) -> Key:
    """The key of the count of outcomes behind a variable that has no law. Dependent variables share one."""
    if "identical" in variable.traits:
        return Key("outcomes", variable.name)
    return Key("outcomes", variable.name, indices) if "independent" in variable.traits else Key("outcomes", "")


def random_symbol(tree: Expr, scope: Scope) -> Code:
    variable, indices = scope.variables[tree.name], [scope.compile(index) for index in tree.args]
    realise = _drawn(variable, scope) if variable.law is None else _lawful(tree, variable.law, scope)

    def run(frame: Frame) -> Value:
        place = tuple(integer(index(frame)) for index in indices)
        bound = frame.slots.get((tree.name, *place) if place else tree.name)
        return realise(frame, place) if bound is None else bound

    return run


def _lawful(tree: Expr, law: Expr, scope: Scope) -> Callable[[Frame, tuple[int, ...]], Value]:
    if scope.variables[tree.name].shape:
        raise Unsupported("a named distribution of vectors is not implemented")
    letters = {name for part in law.walk() if part.op == "sym" for index in part.args for name in names_in(index)}
    if tree.args and not letters & names_in(law) <= {index.name for index in tree.args if index.op == "sym"}:
        raise Unsupported("a distribution is stated for other indices than those used")
    if tree.name in names_in(law):
        raise Unsupported("a distribution is stated in terms of its own variable")
    parameters = [scope.compile(parameter) for parameter in law.args]

    def realise(frame: Frame, place: tuple[int, ...]) -> Value:
        source = Key("value", tree.name, place)
        if frame.outcome is None:
            return frame.case.value(source)
        if source not in frame.outcome:
            raise _Unfixed(source, _LAWS[law.name](*(parameter(frame) for parameter in parameters)))
        return frame.outcome[source]

    return realise


def _drawn(variable: Variable, scope: Scope) -> Callable[[Frame, tuple[int, ...]], Value]:
    identical = "identical" in variable.traits
    if identical and "#" not in variable.name:
        # "X and Y are identically distributed" is of one law between them.
        twins = (name for name in scope.random if replace(scope.variables[name], name=variable.name) == variable)
        owner = replace(variable, name=min(name for name in twins if "#" not in name))
    else:
        owner = variable

    @cache
    def keys(place: tuple[int, ...]) -> tuple[Key, Key]:
        law = law_of(owner, place)
        if identical and "independent" in variable.traits:
            return law, Key("choice", owner.name, (), (variable.name, *place))
        return law, Key("choice", law.name, law.indices)

    def realise(frame: Frame, place: tuple[int, ...]) -> Value:
        case, (law, source) = frame.case, keys(place)
        if identical and "independent" not in variable.traits:
            # Members that follow the same one of a few independent copies are dependent, and have one law.
            source = source._replace(part=(case.value(Key("copy", variable.name, place)),))
        if frame.outcome is None:
            choice = case.value(source)
        elif (choice := frame.outcome.get(source)) is None:
            weights = [case.value(Key("weight", law.name, law.indices, (j,))) for j in range(case.value(law))]
            total = reciprocal(sum(weights))
            raise _Unfixed(source, lambda f, _: total * sum(share * f(j) for j, share in enumerate(weights)))
        return case.value(Key("support", owner.name, () if identical else place, (choice,)))

    return realise


def _mean(body: Expr, scope: Scope) -> Code:
    code, cost, piecewise = scope.varying(scope.random).compile(body), weight(body) + 10, is_piecewise(body)

    def average(frame: Frame, fixed: dict[Key, Value]) -> Value:
        meter.spend(cost)
        outcome, moving = frame.outcome, frame.moving
        frame.outcome, frame.moving = fixed, {}
        try:
            return code(frame)
        except _Unfixed as unfixed:
            source, over = unfixed.source, unfixed.average
        finally:
            frame.outcome, frame.moving = outcome, moving
        return over(lambda value: average(frame, {**fixed, source: value}), piecewise)

    return lambda frame: average(frame, {})


def _expect(tree: Expr, scope: Scope) -> Code:
    body, *given = tree.args
    if not given:
        return _mean(body, scope)
    event = given[0]
    if event.op not in _STATEMENTS:
        # Given a variable: given that it has the value that it has out here.
        held = node("sym", name="(given)")
        inner = _expect(node("expect", body, rel(event, "=", held)), scope.varying([held.name]))
        current = scope.compile(event)
        return lambda frame: frame.at(inner, held.name, current(frame))
    joint, chance = _mean(node("cases", body, event, ZERO), scope), _mean(fn("indicator", event), scope)
    return lambda frame: divide(joint(frame), chance(frame))


def _prob(tree: Expr, scope: Scope) -> Code:
    return _expect(node("expect", fn("indicator", tree.args[0]), *tree.args[1:]), scope)


def _covariance(tree: Expr, scope: Scope) -> Code:
    first, second = tree.args[0], tree.args[-1]
    joint = _mean(node("mul", first, fn("transpose", second)), scope)
    left, right = scope.compile(node("expect", first)), scope.compile(node("expect", second))
    return lambda frame: joint(frame) - left(frame) * arrays.transpose(right(frame))


BUILDERS: dict[str, Builder] = {"expect": _expect, "prob": _prob, "variance": _covariance, "covariance": _covariance}
