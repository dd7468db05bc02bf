"""Just enough meaning and arithmetic to test repairs on its own: scalar algebra, sums and a few functions."""

import math
import operator
from fractions import Fraction
from functools import partial
from random import Random

from percproof.expr.tree import Expr
from percproof.latex.parser import parse

SIGNS = {
    "=": partial(math.isclose, rel_tol=1e-7),
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def read(tex):
    (clause,) = parse(tex)
    sides = tuple(map(_meaning, clause.sides))
    return Expr("rel", sides, clause.signs[0], clause.span) if clause.signs else sides[0]


def _meaning(tree):
    def made(op, *parts, name=""):
        return Expr(op, tuple(map(_meaning, parts)), name, tree.span)

    match tree.op, tree.args:
        case "group", (inner,):
            return _meaning(inner)
        case "letter", _:
            return made("sym", name=tree.name)
        case "script", (base, lower, upper) if upper.op == "none":
            return made("sym", lower, name=base.name + "_{#}")
        case "script", (base, _, upper):
            return made("pow", base, upper)
        case "row", (*before, function, argument) if function.op == "word":
            call = Expr("fn", (_meaning(argument),), function.name, (function.span[0], argument.span[1]))
            return Expr("mul", (*map(_meaning, before), call), span=tree.span) if before else call
        case "root", (radicand, _):
            return made("fn", radicand, name="sqrt")
        case "big", (body, lower, upper):
            return made("sum", lower.args[0], body, lower.args[1], upper)
        case "derivative", _:
            return made("diff", *tree.args)
        case "times", _:
            return made("div" if tree.name == "/" else "mul", *tree.args)
    return made({"row": "mul", "frac": "div"}.get(tree.op, tree.op), *tree.args, name=tree.name)


def value(tree, world):
    if tree.op == "sum":
        low, high = (int(value(bound, world)) for bound in tree.args[2:])
        return sum(value(tree.args[1], world | {tree.args[0].name: k}) for k in range(low, high + 1))
    if tree.op == "diff":
        body, name = tree.args[0], tree.args[1].name
        return (
            value(body, world | {name: world[name] + 1e-5}) - value(body, world | {name: world[name] - 1e-5})
        ) / 2e-5
    parts = [value(child, world) for child in tree.args]
    match tree.op:
        case "num":
            return Fraction(tree.name)
        case "sym":
            return Random(f"{tree.name}{list(map(float, parts))}").random() if parts else world[tree.name]
        case "fn":
            return getattr(math, tree.name)(*parts)
        case "add" | "mul":
            return sum(parts) if tree.op == "add" else math.prod(parts)
    return {"neg": operator.neg, "div": operator.truediv, "pow": math.pow}[tree.op](*parts)


def holds(reading):
    statement, random = reading.goal().statement, Random(0)
    for size in range(2, 20):
        world = {name: random.uniform(0.2, 3) for name in "abcxy"} | {"n": size, "i": 1 + size % 2, "j": 3}
        try:
            left, right = (value(side, world) for side in statement.args)
        except (ArithmeticError, ValueError, KeyError):
            return False
        if not SIGNS[statement.name](left, right):
            return False
    return True


def exact(tree):
    result = Fraction(value(tree, {})).limit_denominator(10**6)
    return result if math.isclose(result, value(tree, {}), rel_tol=1e-14) else None
