"""Code for derivatives, integrals and limits."""

from collections.abc import Callable, Hashable
from typing import Any

from flint import acb

from percproof.engines.numeric import arrays
from percproof.engines.numeric.frames import Builder, Code, Frame, Scope, weight
from percproof.engines.numeric.meter import Imprecise, ShapeClash, Undefined, Unsupported, meter
from percproof.engines.numeric.quadrature import inside, integrate
from percproof.engines.numeric.scalars import Dual, Function, Infinity, Value, integer, is_zero, plain, sign, split
from percproof.engines.numeric.sequences import LIMIT_BITS, limit
from percproof.expr.tree import EXPECTATIONS, Expr

# Where a variable lives: its slot, the value there, and the position of one entry in that value.
Slot = tuple[Hashable, Value, int]

_PIECEWISE = {"abs", "sgn", "max", "min", "floor", "ceil", "mod", "indicator", "kronecker", "norm"}


def is_piecewise(tree: Expr) -> bool:
    return any(
        node.op in ("cases", "maximum", "minimum", "rel") or (node.op == "fn" and node.name in _PIECEWISE)
        for node in tree.walk()
    )


def linearly(operator: Callable[[Function], Value], function: Function, probe: Value) -> Value:
    """A linear operator on plain scalar functions, applied to one whose values may be arrays and dual numbers."""
    model = function(probe)
    if not isinstance(model, arrays.Array) and not meter.derivatives:
        return operator(function)
    seen: dict[Any, list[Value]] = {}

    def entries_at(point: Value) -> list[Value]:
        if meter.continuing:
            return arrays.entries(function(point))
        key = point if type(point) is int else point.mid().man_exp()
        if key not in seen:
            seen[key] = arrays.entries(function(point))
        if len(seen[key]) != len(arrays.entries(model)):
            raise ShapeClash("the shape of an integrand or a term changes")
        return seen[key]

    def by_parts(part: Function, tag: int) -> Value:
        if not tag:
            return operator(part)
        primal = by_parts(lambda x: split(part(x), tag)[0], tag - 1)
        tangent = by_parts(lambda x: split(part(x), tag)[1], tag - 1)
        return primal if is_zero(tangent) else Dual(tag, primal, tangent)

    def entry(place: int) -> Value:
        return by_parts(lambda x: entries_at(x)[place], meter.derivatives)

    return arrays.shaped_like(model, [entry(place) for place in range(len(arrays.entries(model)))])


def definite(function: Function, low: Value, high: Value, piecewise: bool) -> Value:
    moving = max((end.tag for end in (low, high) if type(end) is Dual), default=0)
    if moving:
        # Leibniz's rule.
        (low, low_speed), (high, high_speed) = split(low, moving), split(high, moving)
        ends = [(high, high_speed), (low, -low_speed)]
        swept = sum(Dual(moving, 0, speed) * _smoothly(function, end) for end, speed in ends if not is_zero(speed))
        return definite(function, low, high, piecewise) + swept
    if acb in (type(low), type(high)):
        raise Imprecise("an integral runs between complex numbers")
    direction = sign(high - low)
    if direction <= 0:
        return -definite(function, high, low, piecewise) if direction else 0
    return linearly(lambda part: integrate(part, low, high, piecewise), function, inside(low, high))


def _smoothly(function: Function, point: Value) -> Value:
    """The value at a point, which is undefined if the function jumps there."""
    with meter.setting(derivatives=meter.derivatives + 1):
        tag = meter.derivatives
        return arrays.entrywise(lambda entry: split(entry, tag)[0], function(Dual(tag, point, 1)))


def _as_it_varies(name: str, body: Expr, scope: Scope) -> Code:
    if name in scope.random and any(name in part.free for part in body.find(*EXPECTATIONS)):
        raise Unsupported("a symbol is both varied and averaged over")
    return scope.varying([name]).compile(body)


def function_of(variable: Expr, body: Expr, scope: Scope) -> Callable[[Frame], Function]:
    code, cost = _as_it_varies(variable.name, body, scope), weight(body) + 4

    def bind(frame: Frame) -> Function:
        def function(point: Value) -> Value:
            meter.spend(cost)
            return frame.at(code, variable.name, point)

        return function

    return bind


def _integral(tree: Expr, scope: Scope) -> Code:
    variable, body, *ends = tree.args
    bind, piecewise = function_of(variable, body, scope), is_piecewise(body)
    low, high = map(scope.compile, ends)
    return lambda frame: definite(bind(frame), low(frame), high(frame), piecewise)


def _antiderivative(tree: Expr, scope: Scope) -> Code:
    body, variable = tree.args
    if variable.op != "sym" or variable.args:
        raise Unsupported("an antiderivative is taken by something other than a plain variable")
    bind, piecewise, position = function_of(variable, body, scope), is_piecewise(body), scope.compile(variable)

    def run(frame: Frame) -> Value:
        point = position(frame)
        # It is zero where it is first asked for, which is inside its domain.
        anchor = frame.anchors.setdefault(tree, plain(point))
        if type(anchor) is Infinity:
            anchor = frame.anchors[tree] = anchor.sign
        return definite(bind(frame), anchor, point, piecewise)

    return run


def require_formula(variable: Expr, body: Expr) -> None:
    """The entries of an unnamed sequence are drawn one by one, so they have no sum and no limit."""
    if any(part.args and variable.name in part.free for part in body.find("sym")):
        raise Unsupported("it runs over infinitely many values that have no formula")


def _limit(tree: Expr, scope: Scope) -> Code:
    variable, body, point = tree.args
    require_formula(variable, body)
    bind, target = function_of(variable, body, scope), scope.compile(point)
    sides = {"+": [1], "-": [-1]}.get(tree.name, [1, -1])

    def run(frame: Frame) -> Value:
        if meter.derivatives:
            raise Unsupported("the derivative of a limit is not implemented")
        with frame.precision(LIMIT_BITS << meter.careful), meter.setting(branches=None):
            return limit(bind(frame), target(frame), sides)

    return run


def _subs(tree: Expr, scope: Scope) -> Code:
    variable, body, value = tree.args
    bind, point = function_of(variable, body, scope), scope.compile(value)
    return lambda frame: bind(frame)(point(frame))


def slot_of(symbol: Expr, scope: Scope) -> Callable[[Frame], Hashable]:
    name, indices = symbol.name, [scope.compile(index) for index in symbol.args]
    return lambda frame: (name, *(integer(index(frame)) for index in indices)) if indices else name


def _places(variable: Expr, scope: Scope) -> tuple[str, Callable[[Frame], list[Slot]]]:
    """The name of a variable of differentiation, and the code that finds its entries, row by row."""
    if variable.op == "array":
        counter, item, count = variable.args
        name, inner = _places(item, scope.counting(counter.name))
        length = scope.compile(count)
        return name, lambda frame: [
            place for k in range(integer(length(frame))) for place in frame.at(inner, counter.name, k + 1)
        ]
    symbol, *indices = variable.args if variable.op == "at" else (variable,)
    if symbol.op != "sym":
        raise Unsupported("it differentiates by something other than a variable")
    slot, current, picked = slot_of(symbol, scope), scope.compile(symbol), list(map(scope.compile, indices))

    def find(frame: Frame) -> list[Slot]:
        value = current(frame)
        numbers = arrays.shaped_like(value, range(len(arrays.entries(value))))
        chosen = arrays.at(numbers, *(index(frame) for index in picked)) if picked else numbers
        return [(slot(frame), value, number) for number in arrays.entries(chosen)]

    return symbol.name, find


def _tangent(value: Value, tag: int) -> Value:
    if type(value) is Infinity:
        raise Undefined("it differentiates an infinite value")
    return split(value, tag)[1]


def _diff(tree: Expr, scope: Scope) -> Code:
    body, variable = tree.args
    name, places = _places(variable, scope)
    code, cost, current = _as_it_varies(name, body, scope), weight(body), scope.compile(variable)

    def partial(frame: Frame, slot: Hashable, value: Value, number: int) -> Value:
        meter.derivatives = tag = meter.derivatives + 1
        try:
            meter.spend(cost)
            moved = arrays.entries(value)
            if type(moved[number]) is Infinity:
                raise Undefined("it differentiates at infinity")
            moved[number] = Dual(tag, moved[number], 1)
            result = frame.at(code, slot, arrays.shaped_like(value, moved))
        finally:
            meter.derivatives = tag - 1
        if type(result) is arrays.Identity:
            return arrays.Identity(split(result.scale, tag)[1])
        return arrays.entrywise(lambda entry: _tangent(entry, tag), result)

    def run(frame: Frame) -> Value:
        partials = [partial(frame, *place) for place in places(frame)]
        if len(partials) == 1:
            return partials[0]
        layout = current(frame)
        if not isinstance(partials[0], arrays.Array):
            return arrays.shaped_like(layout, partials)
        if not arrays.is_vector(layout) or not arrays.is_vector(partials[0]):
            raise arrays.clash("differentiated by", partials[0], layout)
        transposed = arrays.stacked(partials)
        return transposed if tree.name == "denominator" else arrays.transpose(transposed)

    return run


BUILDERS: dict[str, Builder] = {
    "diff": _diff,
    "integral": _integral,
    "antiderivative": _antiderivative,
    "limit": _limit,
    "subs": _subs,
}
