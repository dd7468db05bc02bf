"""Code for random variables and expectations.

An expectation evaluates its body with no randomness fixed. The first random variable that the body reaches stops it,
and the body is then averaged over that variable's outcomes, and so on, so only what is used is enumerated.
"""

from collections.abc import Callable
from functools import cache
from math import inf

from percproof.engines.numeric import arrays, laws
from percproof.engines.numeric.calculus import is_piecewise
from percproof.engines.numeric.frames import Builder, Code, Frame, Key, Scope, weight
from percproof.engines.numeric.independence import has_own_draws, law_of, twins
from percproof.engines.numeric.meter import Unsupported, meter
from percproof.engines.numeric.scalars import Value, divide, integer, reciprocal
from percproof.expr.tree import ZERO, Expr, fn, literal, node, rel
from percproof.goals import Variable

_MAX_DEGREE = 12
_STATEMENTS = ("rel", "and", "or", "not", "implies", "iff", "forall")


class _Unfixed(Exception):
    """`average` takes the degree of the body, if that is a polynomial."""

    def __init__(self, source: Key, average: Callable[[int | None], laws.Average]) -> None:
        self.source = source
        self.average = average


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
    letters = {name for part in law.walk() if part.op == "sym" for index in part.args for name in index.free}
    if tree.args and not letters & law.free <= {index.name for index in tree.args if index.op == "sym"}:
        raise Unsupported("a distribution is stated for other indices than those used")
    if tree.name in law.free:
        raise Unsupported("a distribution is stated in terms of its own variable")
    parameters = [scope.compile(parameter) for parameter in law.args]
    is_plain = not letters and law.free.isdisjoint({*scope.random, *scope.counters})

    def realise(frame: Frame, place: tuple[int, ...]) -> Value:
        source = Key("value", tree.name, place)
        if frame.outcome is None:
            return frame.case.value(source)
        if source not in frame.outcome:
            # Where they can be, they are taken outside the mean: a derivative inside it does not vary the law.
            values = [] if is_plain else [parameter(frame) for parameter in parameters]
            raise _Unfixed(
                source, lambda degree: laws.average(law.name, values or [one(frame) for one in parameters], degree)
            )
        return frame.outcome[source]

    return realise


def _drawn(variable: Variable, scope: Scope) -> Callable[[Frame, tuple[int, ...]], Value]:
    identical = "identical" in variable.traits
    owner, is_apart = twins(variable, scope)[0], has_own_draws(variable, scope)

    @cache
    def keys(place: tuple[int, ...]) -> tuple[Key, Key]:
        law = law_of(variable, place, scope)
        if identical and is_apart:
            return law, Key("choice", owner.name, (), (variable.name, *place))
        return law, Key("choice", law.name, law.indices)

    def realise(frame: Frame, place: tuple[int, ...]) -> Value:
        case, (law, source) = frame.case, keys(place)
        if identical and not is_apart:
            # Members that follow the same one of a few independent copies are dependent, and have one law.
            source = source._replace(part=(case.value(Key("copy", variable.name, place)),))
        if frame.outcome is None:
            choice = case.value(source)
        elif (choice := frame.outcome.get(source)) is None:
            weights = [case.value(Key("weight", law.name, law.indices, (j,))) for j in range(case.value(law))]
            raise _Unfixed(source, lambda _: _weighted(weights))
        return case.value(Key("support", owner.name, () if identical else place, (choice,)))

    return realise


def _weighted(weights: list[Value]) -> laws.Average:
    return lambda f, _: reciprocal(sum(weights)) * sum(share * f(j) for j, share in enumerate(weights))


def _degree(tree: Expr, random: frozenset[str]) -> float:
    """A bound on the degree of a tree as a polynomial in the random variables, or infinity."""
    if not tree.free & random or (tree.op in ("expect", "prob", "variance") and len(tree.args) == 1):
        return 0
    degrees = [_degree(child, random) for child in tree.args]
    if tree.op in ("add", "neg", "matrix", "row") or (tree.op == "fn" and tree.name in ("transpose", "trace")):
        return max(degrees)
    if tree.op in ("mul", "dot"):
        return sum(degrees)
    if tree.op == "sym" and not any(degrees):
        return 1
    if tree.op in ("div", "at") and not any(degrees[1:]):
        return degrees[0]
    if tree.op in ("sum", "array") and not any(degrees[2:]):
        return degrees[1]
    times = literal(tree.args[1]) if tree.op == "pow" else None
    if times and tree.args[0].op == "fn" and tree.args[0].name == "sqrt":  # the square of a standard deviation
        degrees, times = [_degree(tree.args[0].args[0], random)], times / 2
    return degrees[0] * int(times) if times and times > 0 and times.denominator == 1 else inf


def _mean(body: Expr, scope: Scope) -> Code:
    code, cost, piecewise = scope.varying(scope.random).compile(body), weight(body) + 10, is_piecewise(body)
    layered = any((law := scope.variables[name].law) and law.free & scope.random for name in scope.random)
    bound = inf if layered else _degree(body, scope.random)
    degree = int(bound) if bound <= _MAX_DEGREE else None

    def average(frame: Frame, fixed: dict[Key, Value]) -> Value:
        meter.spend(cost)
        outcome, moving = frame.outcome, frame.moving
        frame.outcome, frame.moving = fixed, {}
        try:
            return code(frame)
        except _Unfixed as unfixed:
            source, over = unfixed.source, unfixed.average(degree)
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
