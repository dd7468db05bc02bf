"""Inverse functions, compositions and convolutions."""

from __future__ import annotations

from collections.abc import Sequence

from percproof.expr.binding import fresh
from percproof.expr.tree import ONE, Expr, literal, node, sym
from percproof.latex.spelling import core, is_group, is_letter
from percproof.notation import primes
from percproof.notation.arithmetic import is_convolution
from percproof.notation.base import BaseReader

_MARK = "^{-1}"
_MONOTONE = ("exp", "log", "sqrt", "root", "sinh", "tanh", "arctan", "arcsin", "arccos", "arsinh", "artanh")


def inverse_of(reader: BaseReader, function: Expr) -> Expr:
    """An unknown function of its own, but for `cancelled` and `undone`."""
    reader.guesses.append(f"the inverse of ${function.name.replace('#', '')}$ is not worked out")
    return sym(function.name + _MARK, *function.args)


def cancelled(call: Expr) -> Expr:
    """f(f⁻¹(y)) is y. The other order holds only on the branch that the inverse is of."""
    inner = call.args[-1]
    is_pair = call.op == inner.op == "call" and len(call.args) == len(inner.args) == 2
    if not is_pair or inner.args[0] != sym(call.args[0].name + _MARK, *call.args[0].args):
        return call
    return node("mul", ONE, inner.args[1])  # so that F(F⁻¹(p)) = p is a claim, and no repetition


def undone(reader: BaseReader, left: Expr, right: Expr) -> list[Expr] | None:
    """f⁻¹(y) = x says that y = f(x), which can be checked if f has a formula."""
    if left.op != "call" or len(left.args) != 2 or not left.args[0].name.endswith(_MARK):
        return None
    function = sym(left.args[0].name.removesuffix(_MARK), *left.args[0].args)
    if not reader.table.is_function(function.name) or _MARK in "".join(right.free):
        return None
    known = reader.table.definitions(function.name)[-1]
    if not _is_one_to_one(reader.table.expanded(known.body), known.parameters):
        reader.unsure.append(f"${function.name.replace('#', '')}$ may have more than one inverse")
    reader.guesses[:] = [guess for guess in reader.guesses if not guess.startswith("the inverse of")]
    return [node("call", function, right), left.args[1]]


def _is_one_to_one(body: Expr, parameters: frozenset[str]) -> bool:
    varying = [part for part in body.args if part.free & parameters]
    if body.op == "div" and len(varying) == 2:  # as (2x + 1)/(x - 1) and e^x/(1 + e^x) are
        above, below = (_without_constants(part, parameters) for part in varying)
        return above == below and _is_one_to_one(above, parameters)
    if len(varying) != 1:
        return body.op == "sym" and body.name in parameters
    if body.op == "pow" and varying[0] is body.args[0]:
        is_kept = (literal(body.args[1]) or 0) % 2 == 1
    else:
        is_kept = body.op in ("add", "neg", "mul", "dot", "div", "pow") or (body.op == "fn" and body.name in _MONOTONE)
    return is_kept and _is_one_to_one(varying[0], parameters)


def _without_constants(tree: Expr, parameters: frozenset[str]) -> Expr:
    varying = [part for part in tree.args if part.free & parameters]
    return (
        _without_constants(varying[0], parameters) if tree.op in ("add", "neg", "mul") and len(varying) == 1 else tree
    )


def read_composed(reader: BaseReader, first: Expr, argument: Expr) -> Expr | None:
    """(f ∘ g)(x), its derivative (f ∘ g)'(x), and (f * g)(x)."""
    group = first.args[0] if first.op == "prime" else first
    if not (is_group(group, "()") and len(group.args) == 1 and is_group(argument, "()") and argument.args):
        return None
    if first is group and _is_convolution(reader, group.args[0]):
        reader.guesses.append("a convolution is taken as an unknown function")
        name = " * ".join(part.name for part in group.args[0].args)
        return node("call", sym(f"({name})"), *map(reader.read, argument.args))
    functions = _composed(group.args[0])
    if len(functions) < 2 or not all(core(one).op in ("letter", "word") for one in functions):
        return None
    if first.op != "prime":
        return _applied(reader, functions, argument)
    if len(argument.args) > 1:
        return None
    point = reader.read(argument.args[0])
    variable = fresh("t", reader.taken(point) | reader.vocabulary.mentioned)
    with reader.binding(variable.name):
        body = _applied(reader, functions, node("group", node("letter", name=variable.name), name="()"))
    return node("subs", variable, primes.derivative(body, variable, int(first.name)), point)


def _is_convolution(reader: BaseReader, product: Expr) -> bool:
    return product.op == "times" and all(map(is_letter, product.args)) and is_convolution(reader, product)


def _composed(syntax: Expr) -> Sequence[Expr]:
    return (
        [*_composed(syntax.args[0]), syntax.args[1]] if syntax.op == "times" and syntax.name == r"\circ" else [syntax]
    )


def _applied(reader: BaseReader, functions: Sequence[Expr], argument: Expr) -> Expr:
    for function in reversed(functions):
        argument = node("group", node("row", function, argument), name="()")
    with reader.calling(*(core(function).name for function in functions)):
        return reader.read(argument)
