"""The Lagrangian of a margin problem, and what is said of its solution, found in any letters."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from percproof.evidence import Finding
from percproof.expr.definitions import ExpansionError, signature
from percproof.expr.tree import Expr, node
from percproof.knowledge.duality import pairs
from percproof.knowledge.problems import (
    Naming,
    Rivals,
    Trees,
    abbreviations,
    families,
    intercepts,
    naming_for,
    problems,
    quantities,
    unfonted,
    unknowns,
)
from percproof.prose.phrases import features
from percproof.subjects import Obligation, Statement
from percproof.subjects.deferring import deferred

_REACH = 60  # statements after the last that had a role


class Saddle(Struct, frozen=True):
    """A Lagrangian as it is written, with the problems that it may belong to, the nearest first."""

    written: Expr
    naming: Naming
    unknowns: tuple[str, ...]
    multipliers: tuple[str, ...]
    primals: tuple[Trees, ...] = ()


def obligations(statements: Sequence[Statement]) -> Iterator[Obligation]:
    duals = {problem.position: rivals for problem, rivals in pairs(statements) if rivals[0].are_dual}
    primals = {problem.position: problem.trees for problem in problems(statements) if _has_margin(problem.trees)}
    stated, sources, last = list[Trees](), dict[type, tuple[Saddle | Rivals, ...]](), 0
    for number, statement in enumerate(statements):
        near, tree = statements[max(0, number - _REACH) : number], statement.tree
        if number - last > _REACH:
            sources = {}
        if statement.position in duals:
            sources[Rivals], last = duals[statement.position], number
        elif statement.position in primals:
            stated, sources, last = [primals[statement.position], *stated[:2]], {}, number
        elif statement.role in ("definition", "claim") and (tree.op, tree.name) == ("rel", "="):
            with suppress(ExpansionError):
                if saddle := _saddle(tree, stated, near):
                    if saddle.primals:
                        is_named = "lagrangian" in features("duality", statement.words)
                        yield _asked(statement, "the Lagrangian of the problem", "check_lagrangian", saddle, is_named)
                    sources, last = {Saddle: (saddle,)}, number
                elif found := _about_the_solution(statement, [one for own in sources.values() for one in own], near):
                    last = number
                    yield found


def _has_margin(trees: Trees) -> bool:
    """It keeps a vector short, and something is asked of that vector's product with each point."""
    plain = [*map(unfonted, trees)]
    return trees[0].op == "minimise" and bool(_measured(plain[0]) and families(*plain))


def _measured(tree: Expr) -> set[str]:
    """The symbols whose length it takes."""
    found = {part.args[0] for part in tree.find("fn") if part.name == "norm"}
    for product in tree.find("mul", "dot", "fn"):
        factors = [one.args[0] if one.name == "transpose" else one for one in product.args]
        found |= {one for one in factors if factors.count(one) == 2}
    return {one.name for one in found if one.op == "sym" and not one.args}


def _saddle(tree: Expr, stated: Sequence[Trees], near: Sequence[Statement]) -> Saddle | None:
    """A name for the cost of the weights, with sums over the points in which new symbols multiply them."""
    head, body = unfonted(tree).args
    if head.op not in ("sym", "call") or body.op != "add" or not (weights := _measured(body)) or body.has("diff"):
        return None
    arguments = {one.name for one in head.args[1:]} if head.op == "call" else set()
    fitting = [one for one in stated if quantities(*map(unfonted, one)) - quantities(body) - {"1"} <= _labels(one)]
    if fitting and weights <= unknowns(tuple(map(unfonted, fitting[0]))):
        naming = naming_for(fitting[0], (tree.args[1],), near)
        primal = tuple(map(naming.plain, fitting[0]))
        varying, multipliers = unknowns(primal), quantities(naming.plain(tree.args[1])) - quantities(*primal)
    else:
        fitting, varying = [], weights | intercepts([body], weights)
        priced = (term for term in body.args if term.op == "mul" and len(families(term)) == 1)
        varying |= families(*priced) & arguments
        multipliers = arguments - varying
        naming = naming_for((node("minimise", tree.args[1], *map(_symbol, sorted(varying))),), (), near)
    terms = [term for term in naming.plain(tree.args[1]).args if term.has("sum") and term.free & weights]
    if not (multipliers and multipliers <= families(body) and any(term.free & multipliers for term in terms)):
        return None
    return Saddle(tree, naming, tuple(sorted(varying)), tuple(sorted(multipliers)), tuple(fitting))


def _labels(primal: Trees) -> set[str]:
    """The data that a slip might drop from a Lagrangian."""
    plain = tuple(map(unfonted, primal))
    return quantities(*plain) - unknowns(plain)


def _symbol(name: str) -> Expr:
    return Expr("sym", (), name)


def _about_the_solution(
    statement: Statement, sources: Sequence[Saddle | Rivals], near: Sequence[Statement]
) -> Obligation | None:
    tree, said = statement.tree, features("duality", statement.words)
    # One value for one symbol is a case, and a derivative is the core's to check.
    if not sources or tree.has("diff", "subs") or all(side.op in ("sym", "num", "neg") for side in tree.args):
        return None
    source = sources[0]
    trees = (source.written.args[1],) if isinstance(source, Saddle) else (*source.first, *source.second)
    varying = (
        {*source.unknowns, *source.multipliers}
        if isinstance(source, Saddle)
        else {*source.first_unknowns, *source.second_unknowns}
    )
    symbols = quantities(*map(source.naming.plain, trees))
    definitions = abbreviations(near, symbols, varying)
    head, value = unfonted(tree.args[0]), None
    if isinstance(source, Saddle):
        name = signature(unfonted(source.written.args[0]))[0]
        definitions = tuple(one for one in definitions if signature(unfonted(one.args[0]))[0] != name)
        is_dual = "dual" in said and head.op == "call" and {one.name for one in head.args[1:]} <= {*source.multipliers}
        if head.op in ("sym", "call") and (is_dual or signature(head)[0] == name):
            value = source.written.args[1]
    naming = replace(source.naming, definitions=definitions, symbols=tuple(sorted(symbols)))
    sides = [naming.plain(side) for side in (value or tree.args[0], tree.args[1])]
    if sides[0] == sides[1] or not quantities(*sides) <= symbols | {"1"} or not quantities(*sides) & varying:
        return None
    arguments = tree, value, naming, tuple(sources), "support vector" in said
    return _asked(statement, "what holds at the solution of the problem", "check_solution", *arguments)


def _asked(statement: Statement, description: str, function: str, *arguments: object) -> Obligation:
    return Obligation(statement=statement, description=description, check=check, arguments=(function, *arguments))


def check(function: str, *arguments: object) -> Finding:
    found: Finding = deferred("percproof.subjects.svm.solutions", function)(*arguments)
    return found
