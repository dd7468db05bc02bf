"""A margin problem, its Lagrangian, its dual and what is said of its solution, found in any letters."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

from msgspec import Struct

from percproof.evidence import Finding
from percproof.expr.definitions import ExpansionError
from percproof.expr.tree import ONE, TWO, ZERO, Expr, node, rel, sym
from percproof.knowledge.duality import pairs
from percproof.knowledge.problems import (
    Naming,
    Optimisation,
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
from percproof.subjects.svm.claims import Saddle, claim_at, trees_of
from percproof.subjects.svm.primals import hinge_in, parts_of
from percproof.subjects.svm.problems import pairings

_UNNAMED = "@L"
_REPOSING = 20  # steps
_REACH = 80  # statements after the last that had a role
# What each kind of piece of a dual is, and its name without and with a feature map.
_PIECES = {
    "objective": ("the objective of the primal's dual", "dual-of-printed-primal", "kernel-dual-of-printed-primal"),
    "box": ("a bound in the primal's dual", "dual-box", "kernel-dual-box"),
    "equality": ("a constraint of the primal's dual", "dual-equality-vs-bias", "kernel-dual-equality"),
    "weights": ("the primal's solution, from the dual's", "weights-from-dual", "kernel-weights-from-dual"),
}


class _Check(Struct, frozen=True):
    statement: Statement
    description: str
    call: tuple[object, ...]  # a key of `_CHECKS`, and its arguments
    name: str | None = None
    causes: Sequence[Statement] = ()


def obligations(statements: Sequence[Statement]) -> Iterator[Obligation]:
    """A step may have several checks. The first that settles it counts."""
    primals = [problem for problem in problems(statements) if _has_margin(problem.trees)]
    own = {problem.trees for problem in primals}
    found = (
        (problem, tuple(one for one in rivals if one.first in own)) for problem, rivals in pairs(statements, ["dual"])
    )
    duals = [
        (problem, rivals)
        for problem, rivals in found
        if rivals and rivals[0].are_dual and not _has_weights(problem, rivals[0])
    ]
    checks = defaultdict[int, list[_Check]](list)
    for one in (
        *_pieces(statements),
        *_parts(duals),
        *(geometry := [*_geometry(statements, primals)]),
        *_losses(statements),
        *_reposed(statements),
        *_solution(statements, primals, duals),
    ):
        checks[one.statement.position].append(one)
    for first, *others in checks.values():
        earlier = (one for one in primals if one.statements[-1].position < first.statement.position)
        parts = {part.position for problem in [*earlier][-1:] for part in problem.statements}
        premises = tuple(one.call for one in geometry if one.statement.position in parts and first.call[0] != "margin")
        yield Obligation(
            statement=first.statement,
            description=first.description,
            name=first.name,
            check=check,
            arguments=(tuple(one.call for one in (first, *others)), premises),
            causes=first.causes,
        )


def _pieces(statements: Sequence[Statement]) -> Iterator[_Check]:
    for pairing in pairings(statements):
        for number, (statement, tree) in enumerate(zip(pairing.pieces, pairing.dual, strict=True)):
            kind = (
                "equality" if tree.name == "=" else "box" if tree.has("rel") else "weights" if number else "objective"
            )
            description, *names = _PIECES[kind]
            if not pairing.is_stated:
                if kind == "box" and ZERO not in tree.args:  # it gave the primal its price of slack
                    continue
                description += ", for the usual primal, as none is stated"
            causes = pairing.pieces[:1] if kind in ("box", "weights") else ()
            call = "piece", pairing.primal, pairing.dual, pairing.stated, number
            yield _Check(statement, description, call, names[pairing.vocabulary.mapped], causes)


def _parts(duals: Sequence[tuple[Optimisation, tuple[Rivals, ...]]]) -> Iterator[_Check]:
    for problem, rivals in duals:
        for number, statement in enumerate(problem.statements):
            yield _Check(statement, "a part of the primal's dual", ("part", rivals, number))


def _geometry(statements: Sequence[Statement], primals: Sequence[Optimisation]) -> Iterator[_Check]:
    for problem in primals:
        near = [one for one in statements if problem.position - _REACH < one.position < problem.position]
        with suppress(ExpansionError):
            naming = Naming(naming_for(problem.trees, (), near).definitions)
            cost, *limits = map(naming.plain, problem.trees)
            slacks = set[str]() if hinge_in(cost) else families(cost)
            is_signed = any(tree.name == "<=" and tree.args[0].op == "sym" and ZERO in tree.args for tree in limits)
            for statement, tree in zip(problem.statements, (hinge_in(cost), *limits), strict=True):
                is_usual = tree and {*tree.find("num")} - {ZERO} == {ONE} and tree.name in ("<=", ">=", "max", "min")
                parts = parts_of(tree, naming, _measured(cost), slacks) if tree and is_usual and not is_signed else None
                if parts and parts.label:
                    yield _Check(statement, "what the margin asks of a point", ("margin", statement.tree, parts))
    for number, statement in enumerate(statements):
        written = statement.tree.args[1] if statement.tree.name == "=" else statement.tree
        if written.has("div") and "distance" in features("duality", statement.words[-_REACH:]):
            naming = Naming(
                abbreviations(statements[max(0, number - _REACH) : number], (), _measured(unfonted(written)))
            )
            with suppress(ExpansionError):
                plain, is_named = naming.plain(written), statement.tree.args[0].op in ("sym", "call")
                is_usual = {*plain.find("num")} <= {ONE, TWO} and not plain.has("sum", "minimum", "maximum")
                parts = parts_of(plain, naming, _measured(plain), set()) if is_usual else None
                if parts and parts.bias and (is_named or statement.role == "label") and plain.op != "add":
                    yield _Check(statement, "the distance of a point from a plane", ("distance", statement.tree, parts))


def _losses(statements: Sequence[Statement]) -> Iterator[_Check]:
    """A hinge loss in the weights that is given a name, alone or as a term of a cost."""
    for number, statement in enumerate(statements):
        if statement.role != "definition" or not hinge_in(statement.tree):
            continue
        near = statements[max(0, number - _REACH) : number]
        with suppress(ExpansionError):
            naming = Naming(abbreviations(near, (), _measured(unfonted(statement.tree))))
            hinge = hinge_in(naming.plain(statement.tree.args[1]))
            if hinge and {*hinge.find("num")} == {ZERO, ONE} and (weights := _first_in_product(hinge)):
                parts = parts_of(hinge, naming, weights, set())
                if parts and parts.label:
                    yield _Check(statement, "what the margin asks of a point", ("margin", statement.tree, parts))


def _first_in_product(tree: Expr) -> set[str]:
    """The one factor without an index, or else the last but one. It is all one whether that is weights or a point."""
    product = next((part for part in tree.find("mul", "dot", "fn") if not part.has("add")), ZERO)
    used = [use.name for use in product.find("sym") if use.name in quantities(tree)]
    return bare if len(bare := {*used} - families(product)) == 1 else {*used[-2:-1]}


def _reposed(statements: Sequence[Statement]) -> Iterator[_Check]:
    """The widest margin is the least norm, so an objective in the weights alone may follow another."""
    objectives = [one for one in statements if one.tree.op in ("minimise", "maximise")]
    for first, second in pairwise(objectives):
        one, other = (unfonted(objective.tree.args[0]) for objective in (first, second))
        is_near = second.position - first.position < _REPOSING and one != other and first.tree.op == "maximise"
        is_margin = any(_measured(part.args[1]) for part in one.find("div"))
        if is_near and is_margin and len(one.free) == 1 and one.free == other.free == _measured(other):
            yield _Check(second, "the same problem as the widest margin", ("order", second.tree, first.tree))


def _solution(
    statements: Sequence[Statement],
    primals: Sequence[Optimisation],
    duals: Sequence[tuple[Optimisation, tuple[Rivals, ...]]],
) -> Iterator[_Check]:
    """A claim is about the last Lagrangian, or else the last dual, until a problem in other symbols is posed."""
    posed, paired = {one.position: one.trees for one in primals}, {one.position: rivals for one, rivals in duals}
    parts = {part.position for problem in primals for part in problem.statements}
    # A looser bound holds at the solution too, but is another constraint.
    parts |= {
        part.position for one in problems(statements) for part in one.statements if part.tree.name in ("<=", ">=")
    }
    stated, saddle, rivals, last = list[Trees](), None, tuple[Rivals, ...](), 0
    for number, statement in enumerate(statements):
        near, tree = statements[max(0, number - _REACH) : number], statement.tree
        if trees := posed.get(statement.position):
            is_same = stated and quantities(*map(unfonted, trees)) == quantities(*map(unfonted, stated[0]))
            saddle, rivals = (saddle, rivals) if is_same else (None, ())
            stated, last = [trees, *(one for one in stated if one != trees)][:3], number
        if number - last > _REACH or (statement.position not in posed and _is_another_cost(tree)):
            saddle, rivals = None, ()
        if statement.position in paired:
            rivals, last = paired[statement.position], number
        is_relation = tree.name == "=" or (tree.name in ("<=", ">=") and not statement.is_assumed)
        if not is_relation or statement.role not in ("definition", "claim") or statement.position in parts:
            continue
        with suppress(ExpansionError):
            found = _saddle(tree, stated, near) if tree.name == "=" else None
            # With fewer symbols, it has been simplified by stationarity.
            if found and not (saddle and quantities(*trees_of(found)) < quantities(*trees_of(saddle))):
                saddle, last = found, number
                if found.primals:
                    is_named = any("lagrangian" in features("duality", one.words) for one in (*near[-3:], statement))
                    yield _Check(statement, "the Lagrangian of the problem", ("lagrangian", found, is_named))
                continue
            if saddle is None and tree.name == "=":  # a derivation may start from a Lagrangian that has no name
                saddle = _saddle(rel(sym(_UNNAMED), "=", tree.args[0]), stated, near)
            if any("signed" in features("duality", one.words) for one in (*near[-2:], statement)):
                saddle, rivals = None, ()
            sources: list[Saddle | Rivals] = [*filter(None, [saddle]), *rivals]
            for claim in filter(None, (claim_at(number, statements, source) for source in sources)):
                last = number
                yield _Check(statement, "what holds at the solution of the problem", ("solution", tree, claim))
                break


def _has_weights(problem: Optimisation, rivals: Rivals) -> bool:
    return bool(_measured(unfonted(problem.trees[0])) & _measured(unfonted(rivals.first[0])))


def _is_another_cost(tree: Expr) -> bool:
    """As in ridge regression, whose solution may have the same letters."""
    return tree.op == "minimise" and bool(_measured(unfonted(tree))) and not tree.has("maximum")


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
    fitting = [one for one in stated if quantities(*map(unfonted, one)) - quantities(body) - {"1"} <= _labels(one)]
    if fitting and weights <= unknowns(tuple(map(unfonted, fitting[0]))):
        naming = naming_for(fitting[0], (tree.args[1],), near)
        primal = tuple(map(naming.plain, fitting[0]))
        varying, multipliers = unknowns(primal), quantities(naming.plain(tree.args[1])) - quantities(*primal)
    else:
        priced = (term for term in body.args if term.op == "mul" and len(families(term)) == 1)
        fitting, varying = [], weights | intercepts([body], weights) | families(*priced)
        multipliers = _outermost(body) - varying
        naming = naming_for((node("minimise", tree.args[1], *map(sym, sorted(varying))),), (), near)
    terms = [term for term in naming.plain(tree.args[1]).args if term.has("sum") and term.free & weights]
    if not (multipliers and multipliers <= families(body) and any(term.free & multipliers for term in terms)):
        return None
    return Saddle(tree, naming, tuple(sorted(varying)), tuple(sorted(multipliers)), tuple(fitting))


def _outermost(lagrangian: Expr) -> set[str]:
    """Without its problem, the multipliers are known by their place: each starts the terms of a sum."""
    products = (total.args[1] for total in lagrangian.find("sum") if total.args[1].op == "mul")
    return families(*(product.args[0] for product in products if product.args[0].op == "sym"))


def _labels(primal: Trees) -> set[str]:
    """The data that a slip might drop from a Lagrangian."""
    plain = tuple(map(unfonted, primal))
    return quantities(*plain) - unknowns(plain)


_CHECKS = {
    "piece": deferred("percproof.subjects.svm.duality", "judge"),
    "part": deferred("percproof.knowledge.duality", "check_part"),
    "margin": deferred("percproof.subjects.svm.primals", "check_margin"),
    "order": deferred("percproof.subjects.svm.primals", "check_order"),
    "distance": deferred("percproof.subjects.svm.primals", "check_distance"),
    "lagrangian": deferred("percproof.subjects.svm.solutions", "check_lagrangian"),
    "solution": deferred("percproof.subjects.svm.solutions", "check_solution"),
}


def check(calls: Sequence[tuple[Any, ...]], premises: Sequence[tuple[Any, ...]]) -> Finding:
    """`premises` check the problem that it is about. What fails against a wrong problem is no second error."""
    findings = list[Finding]()
    for name, *arguments in calls:
        findings.append(found := _CHECKS[name](*arguments))
        if found.outcome in ("fails", "conditional") and any(check([one], ()).outcome == "fails" for one in premises):
            return Finding("unknown", found.method, "It does not fit the problem before it, which has an error.")
        if found.outcome != "unknown":
            return found
    return findings[0]
