"""A function that is called a density, or a mass function, claims to have total probability 1."""

from __future__ import annotations

from collections import Counter

from percproof.expr.binding import free_symbols
from percproof.expr.tree import INFINITY, ONE, ZERO, Expr, joined, node, rel, sym
from percproof.goals import Variable
from percproof.knowledge.roles import Context, RoleClaim, unplaced
from percproof.latex.spelling import is_capital
from percproof.prose.places import Place


def as_density(context: Context) -> RoleClaim | None:
    definition, table, place = context.definition, context.table, context.place
    if definition is None:
        return None
    head, body = definition.head, definition.body
    if head.op != "call" or head.args[1].op != "sym":
        return None
    variable = head.args[1]
    declared = table.variable(variable.name) or Variable(variable.name)
    # P(X = k), for all k from 0, is a mass function whatever it is called.
    is_count = (declared.kind, declared.low, len(head.args)) == ("integer", ZERO, 2)
    is_mass = "mass" in place.leading or (is_count and definition.name.startswith("P_{"))
    is_explicit = variable.name in body.free and not body.has("call", "diff", "integral", "limit", "prob", "prod")
    if not (is_mass or "density" in place.leading) or not is_explicit or declared.shape:
        return None
    is_mass |= declared.kind == "integer"
    is_whole_line = body.op == "cases" or "whole line" in place.leading
    has_support = bool(declared.values or declared.low) or (is_whole_line and not (is_mass or declared.high))
    parameters = sorted(body.free - {variable.name})
    unstated = [name for name in parameters if not table.knows(name)]
    # A scale that the text says nothing about is positive, and a range is not empty.
    assuming = [rel(sym(name), ">", ZERO) for name in unstated if "#" not in name]
    assuming += [rel(declared.low, "<", declared.high)] if declared.low and declared.high else []
    return RoleClaim(
        rel(_total(variable, body, declared, is_mass), "=", ONE),
        "its total probability must be 1",
        is_certain=has_support and _is_complete(body, place, parameters, unstated),
        held=variable.free,
        assuming=tuple(assuming),
        is_definition=True,
    )


def _is_complete(body: Expr, place: Place, parameters: list[str], unstated: list[str]) -> bool:
    """Whether this is all of the function, and none of its symbols may be a constant that is there to normalise it."""
    clause = place.mention.clause
    pieces = [other for other in place.sentence.mentions if other.clause.sides[0] == clause.sides[0]]
    if len(pieces) > 1 or len(clause.signs) > 1 or "partial density" in place.around:
        return False
    if any(is_capital(name) or "#" in name or body.has("cases") for name in unstated):
        return False
    uses = Counter(symbol.name for symbol in free_symbols(body))
    return not any(part.name in parameters and uses[part.name] == 1 for part in _factors(body))


def _factors(tree: Expr) -> list[Expr]:
    if tree.op == "cases":
        return [part for value in tree.args[::2] for part in _factors(value)]
    return [part for child in tree.args for part in _factors(child)] if tree.op in ("mul", "div", "dot") else [tree]


def _total(variable: Expr, body: Expr, declared: Variable, is_mass: bool) -> Expr:
    """Over the stated range, or else the widest. To guess a shorter one would confirm twice a normal density."""
    # Without their places, the limits are not edited.
    low, high = (bound and unplaced(bound) for bound in (declared.low, declared.high))
    if declared.values:
        return joined("add", [node("subs", variable, body, value) for value in declared.values])
    least = ZERO if is_mass else node("neg", INFINITY)
    return node("sum" if is_mass else "integral", variable, body, low or least, high or INFINITY)
