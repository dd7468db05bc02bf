"""A tree becomes nested closures, each of which takes a frame."""

import operator
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

from flint import acb, arb
from msgspec.structs import replace

from percproof.engines.numeric import algebra, arrays, calculus, probability
from percproof.engines.numeric.frames import Builder, Code, Frame, Key, Scope, key_of, weight
from percproof.engines.numeric.functions import MAX_BITS, SCALAR_FUNCTIONS, apply, extreme
from percproof.engines.numeric.laws import with_support
from percproof.engines.numeric.meter import Imprecise, TooCostly, Undefined, Unsupported, meter
from percproof.engines.numeric.scalars import (
    Function,
    Infinity,
    Value,
    ball,
    bits,
    branch,
    divide,
    exact,
    integer,
    is_nonzero,
    is_zero,
    order,
    sign,
)
from percproof.engines.numeric.sequences import series
from percproof.expr.tree import TWO, Expr, fn
from percproof.goals import Variable

ORDERINGS = {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}

_FARTHEST = 10_000  # that a limit, whose points are balls, may push an upper bound
_MAX_DIGITS = 2_000
_MAX_CODES = 2_000
_CONSTANTS: dict[str, Callable[[], Value]] = {
    "pi": arb.pi,
    "e": arb.const_e,
    "i": lambda: acb(0, 1),
    "inf": lambda: Infinity(1),
}


def scope_of(variables: tuple[Variable, ...]) -> Scope:
    """Goals with the same declarations share their code, as the edits of one step do. Code keeps no values."""
    scope = _shared_scope(variables)
    if len(scope.compiled) > _MAX_CODES:
        _shared_scope.cache_clear()
    return replace(scope, met={})


@lru_cache(maxsize=4)
def _shared_scope(variables: tuple[Variable, ...]) -> Scope:
    named = {variable.name: with_support(variable) for variable in variables}
    random = frozenset(name for name, v in named.items() if v.law or v.independent_of or "random" in v.traits)
    return Scope(_BUILDERS, named, random)


def _num(tree: Expr, scope: Scope) -> Code:
    if len(tree.name) > _MAX_DIGITS:
        raise TooCostly("a number in it has too many digits")
    value = int(tree.name) if tree.name.isdecimal() else exact(Fraction(tree.name))
    return lambda frame: value


def _sym(tree: Expr, scope: Scope) -> Code:
    if tree.name in scope.random:
        return probability.random_symbol(tree, scope)
    name, indices = tree.name, [scope.compile(index) for index in tree.args]
    key = Key("value", name)

    def bare(frame: Frame) -> Value:
        value = frame.slots.get(name)
        if value is None:
            value = frame.slots[name] = frame.case.value(key)
        return value

    def indexed(frame: Frame) -> Value:
        return fetched(frame, (name, *[integer(index(frame)) for index in indices]))

    def fetched(frame: Frame, slot: tuple[Any, ...]) -> Value:
        value = frame.slots.get(slot)
        if value is None:
            meter.spend(10)
            value = frame.slots[slot] = frame.case.value(key_of("value", name, slot[1:]))
        return value

    if not indices:
        return bare
    letters = [index.name for index in tree.args]
    first, last, count = letters[0], letters[-1], len(letters)

    def counted(frame: Frame) -> Value:
        get = frame.slots.get
        if count > 2:
            slot = (name, *map(get, letters))
        else:
            slot = (name, get(first)) if count == 1 else (name, get(first), get(last))
        value = get(slot)
        return fetched(frame, slot) if value is None else value

    return counted if all(index.op == "sym" and index.name in scope.counters for index in tree.args) else indexed


def _applying(function: Callable[..., Value]) -> Builder:
    def build(tree: Expr, scope: Scope) -> Code:
        codes = [scope.compile(child) for child in tree.args]
        if len(codes) == 1:
            only = codes[0]
            return lambda frame: function(only(frame))
        if len(codes) == 2:
            first, second = codes
            return lambda frame: function(first(frame), second(frame))
        return lambda frame: function(*[code(frame) for code in codes])

    return build


def _folding(combine: Callable[[Value, Value], Value]) -> Builder:
    def build(tree: Expr, scope: Scope) -> Code:
        if len(tree.args) == 2:
            return _applying(combine)(tree, scope)
        first, *rest = map(scope.compile, tree.args)

        def run(frame: Frame) -> Value:
            value = first(frame)
            for code in rest:
                value = combine(value, code(frame))
            return value

        return run

    return build


def _pow(tree: Expr, scope: Scope) -> Code:
    base, exponent = tree.args
    if base.op == "const" and base.name == "e":
        return _applying(partial(apply, "exp"))(fn("exp", exponent), scope)
    if exponent == TWO and base.op == "fn" and base.name == "norm" and base.args[1:] in ((), (TWO,)):
        # Exact, and smooth at zero, as its root is not.
        square = algebra.squared_two_norm if base.args[1:] else algebra.squared_norm
        return _applying(square)(base.with_args(base.args[0]), scope)
    return _applying(algebra.power)(tree, scope)


def _indicator(truth: Value) -> int:
    if type(truth) is not bool:
        raise Unsupported("an indicator is given a number for a statement")
    return int(truth)


def _fn(tree: Expr, scope: Scope) -> Code:
    if tree.name == "indicator":
        return _applying(_indicator)(tree, scope)
    if tree.name in algebra.ARRAY_FUNCTIONS:
        return _applying(algebra.ARRAY_FUNCTIONS[tree.name])(tree, scope)
    if tree.name not in SCALAR_FUNCTIONS:
        raise Unsupported(f"the function {tree.name} is not implemented")
    return _applying(partial(arrays.entrywise, SCALAR_FUNCTIONS[tree.name]))(tree, scope)


def _call(tree: Expr, scope: Scope) -> Code:
    function, *arguments = tree.args
    indices, codes = list(map(scope.compile, function.args)), list(map(scope.compile, arguments))
    if function.name in scope.random:
        raise Unsupported("a random function is not implemented")

    name, only = function.name, codes[0] if len(codes) == 1 else None

    def run(frame: Frame) -> Value:
        place = tuple([integer(index(frame)) for index in indices]) if indices else ()
        return frame.case.call(name, place, [only(frame)] if only else [code(frame) for code in codes])

    return run


def _cases(tree: Expr, scope: Scope) -> Code:
    codes = list(map(scope.compile, tree.args))

    def run(frame: Frame) -> Value:
        for value, condition in zip(codes[::2], codes[1::2], strict=False):
            if condition(frame):
                return value(frame)
        if len(codes) % 2:
            return codes[-1](frame)
        raise Undefined("none of its cases applies")

    return run


def _matrix(tree: Expr, scope: Scope) -> Code:
    grid = [list(map(scope.compile, row.args)) for row in (tree.args if tree.op == "matrix" else [tree])]
    return lambda frame: arrays.blocks([[code(frame) for code in row] for row in grid])


def _identity(count: Value = None) -> Value:
    if count is None:
        return arrays.Identity(1)
    meter.spend(integer(count) ** 2)
    return arrays.Identity(1).sized(integer(count))


def _counted(combine: Callable[[Iterator[Value]], Value], endless: Callable[..., Value] | None = None) -> Builder:
    """A binder over a range of integers. `endless` takes the body as a function and the first integer."""

    def build(tree: Expr, scope: Scope) -> Code:
        variable, body, *ends = tree.args
        name, code, cost = variable.name, scope.counting(variable.name).compile(body), weight(body) + 1
        first, last = scope.compile(ends[0]) if len(ends) == 2 else lambda frame: 1, scope.compile(ends[-1])

        def values(frame: Frame, low: int, high: int) -> Iterator[Value]:
            slots = frame.slots
            for slots[name] in range(low, high + 1):
                yield code(frame)

        def run(frame: Frame) -> Value:
            low, high = first(frame), last(frame)
            if type(low) is Infinity or type(high) is Infinity:
                return _endless(tree, scope, endless, frame, low, high)
            if type(high) is arb and high > _FARTHEST:
                raise TooCostly("a limit needs a very long sum or product")
            low, high = integer(low), integer(high)
            meter.spend(max(high - low + 1, 0) * cost)
            before = frame.slots.get(name)
            try:
                return combine(values(frame, low, high))
            finally:
                frame.slots[name] = before

        return run

    return build


def _endless(
    tree: Expr, scope: Scope, endless: Callable[..., Value] | None, frame: Frame, low: Value, high: Value
) -> Value:
    variable, body = tree.args[:2]
    calculus.require_formula(variable, body)
    if endless is None:
        raise Unsupported("only a sum or a product can run over infinitely many values")
    if sign(high - low) < 0:
        raise Undefined("a range runs backwards from infinity")
    term = calculus.function_of(variable, body, scope)(frame)
    with meter.setting(branches=None):
        if type(low) is not Infinity:
            return endless(term, integer(low))
        if type(high) is not Infinity:
            return endless(lambda k: term(-k), -integer(high))
        halves = endless(term, 0), endless(lambda k: term(-k), 1)
    return halves[0] + halves[1] if tree.op == "sum" else halves[0] * halves[1]


def _total(terms: Iterator[Value]) -> Value:
    total = 0
    for count, term in enumerate(terms):
        total = total + term
        if count > 100 and bits(total) > MAX_BITS // 20:
            total = ball(total)
    return total


def _product(factors: Iterator[Value]) -> Value:
    product = 1
    for factor in factors:
        product = product * factor
        room = max(map(bits, arrays.entries(product))) if type(product) is arrays.Matrix else bits(product)
        meter.spend(room >> 10)
        if room > MAX_BITS:
            raise TooCostly("a product in it has too many digits")
    return product


def _series(term: Function, start: int) -> Value:
    return calculus.linearly(lambda part: series(part, start), term, start)


def _infinite_product(factor: Function, start: int) -> Value:
    head = _product(factor(start + k) for k in range(32))
    return head * apply("exp", _series(lambda k: apply("log", factor(k)), start + 32))


def paired(left: Value, right: Value, ordered: bool) -> list[tuple[Value, Value]]:
    """The entries that a relation compares."""
    if not isinstance(left, arrays.Array) and not isinstance(right, arrays.Array):
        return [(left, right)]
    if type(left) is arrays.Identity or type(right) is arrays.Identity:
        count = max(arrays.shape(left)[0], arrays.shape(right)[0])
        left, right = (side.sized(count) if type(side) is arrays.Identity else side for side in (left, right))
    if ordered and not (arrays.is_vector(left) and arrays.is_vector(right)):
        raise Unsupported("an inequality between matrices has more than one meaning")
    if arrays.shape(left) == arrays.shape(right):
        return list(zip(arrays.entries(left), arrays.entries(right), strict=True))
    if is_zero(right) or (ordered and type(right) is not arrays.Matrix):
        return [(entry, right) for entry in arrays.entries(left)]
    if is_zero(left) or (ordered and type(left) is not arrays.Matrix):
        return [(left, entry) for entry in arrays.entries(right)]
    raise arrays.clash("compared with", left, right)


def _equal(left: Value, right: Value) -> bool:
    if type(left) is not acb and type(right) is not acb:
        return order(left, right) == 0
    if not is_nonzero(left - right) and not is_zero(left - right):
        raise Imprecise("two values are too close to tell apart")
    return bool(branch(is_zero(left - right)))


def _rel(tree: Expr, scope: Scope) -> Code:
    """As a condition, a relation is decided with certainty or not at all."""
    relation = tree.name
    if relation in ORDERINGS:
        allowed = ORDERINGS[relation]
        return _applying(lambda a, b: all(order(*pair) in allowed for pair in paired(a, b, True)))(tree, scope)
    if relation not in ("=", "!="):
        raise Unsupported("an approximate relation is used as a condition")
    return _applying(lambda a, b: all(_equal(*pair) for pair in paired(a, b, False)) == (relation == "="))(tree, scope)


def _connective(combine: Callable[[Iterator[bool]], bool]) -> Builder:
    def build(tree: Expr, scope: Scope) -> Code:
        codes = list(map(scope.compile, tree.args))
        return lambda frame: combine(code(frame) for code in codes)

    return build


_BUILDERS: dict[str, Builder] = {
    "num": _num,
    "const": lambda tree, scope: lambda frame: _CONSTANTS[tree.name](),
    "blur": _applying(arb),  # a centre and a radius, from `decimals.py`
    "sym": _sym,
    "add": _folding(operator.add),
    "mul": _folding(operator.mul),
    "neg": _applying(operator.neg),
    "div": _applying(divide),
    "pow": _pow,
    "dot": _applying(arrays.dot),
    "fn": _fn,
    "call": _call,
    "cases": _cases,
    "matrix": _matrix,
    "row": _matrix,
    "identity": _applying(_identity),
    "at": _applying(arrays.at),
    "sum": _counted(_total, _series),
    "prod": _counted(_product, _infinite_product),
    "maximum": _counted(lambda values: extreme(list(values), 1)),
    "minimum": _counted(lambda values: extreme(list(values), -1)),
    "forall": _counted(all),
    "array": _counted(lambda values: arrays.stacked(list(values))),
    "rel": _rel,
    "and": _connective(all),
    "or": _connective(any),
    "not": _applying(operator.not_),
    "implies": _connective(lambda truths: not next(truths) or next(truths)),
    "iff": _applying(operator.eq),
    **calculus.BUILDERS,
    **probability.BUILDERS,
}
