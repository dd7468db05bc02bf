"""Each dual that is written with sums over the points, paired with its primal."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec import Struct

from percproof.expr.definitions import Definition, ExpansionError, signature
from percproof.expr.tree import ZERO, Expr, rel, sym
from percproof.knowledge.problems import Optimisation, abbreviations, expanded, problems, quantities, unfonted, unknowns
from percproof.subjects import Statement
from percproof.subjects.svm.standard import usual_primal
from percproof.subjects.svm.vocabulary import (
    BIAS,
    LABEL,
    MULTIPLIER,
    POINT,
    SIZE,
    SLACK,
    USUAL_NAMES,
    WEIGHTS,
    AuthorsNames,
    NotUnderstood,
    Trees,
    families,
    identify,
    plain,
    vectors,
)

_OPTIMAL = re.compile(r"\^\{?(?:\*|\\star|\\ast)\}?|^\\hat\{(.*?)\}(?=$|[_^])")  # as in w^* and \hat{w}
_REACH = 120  # steps


class Pairing(Struct, frozen=True):
    """`pieces` are the dual's objective, its constraints and any formula for the weights, and `dual` their trees.
    The weights' tree is the formula's right side."""

    primal: Trees
    dual: Trees
    pieces: tuple[Statement, ...]
    vocabulary: AuthorsNames
    stated: Trees  # other relations near it, among which may be a constraint that it does not repeat
    is_stated: bool = True  # or its primal is only the usual one


def pairings(statements: Sequence[Statement]) -> Iterator[Pairing]:
    found, primals = list(problems(statements)), list[Optimisation]()
    for number, problem in enumerate(found):
        objective = plain(problem.trees[0])
        primals = [primal for primal in primals if problem.position - primal.position <= _REACH]
        if objective.op == "minimise" and vectors(objective):
            has_data = any(len(families(plain(tree))) > 1 for tree in problem.trees[1:])
            primals += [problem] * (has_data or _has_hinge(objective))
        elif primals and objective.has("sum") and not vectors(primals[-1].trees[0]) & objective.free:
            end = found[number + 1].position if found[number + 1 :] else statements[-1].position + 1
            with suppress(NotUnderstood, ExpansionError):
                yield _pairing(_primal_of(problem, primals), problem, [s for s in statements if s.position < end])
        elif not primals and (usual := _usual_for(problem)):
            with suppress(NotUnderstood):
                yield Pairing(usual, problem.trees, problem.statements, identify(usual, problem.trees), (), False)


def _usual_for(dual: Optimisation) -> Trees | None:
    """Notes on kernels or on solvers may start from the dual: a sum of multipliers, and a sum over pairs of points.
    Its constraints say whether the primal has a bias, and a price for slack."""
    gain, *limits = map(plain, dual.trees)
    singles = [total for total in gain.find("sum") if total.args[1].op == "sym" and total.args[1].args]
    overlaps = [part for part in gain.find("call", "dot", "fn") if len(families(part)) == 1]
    is_usual = [len(total.args) for total in gain.find("add")] == [2] and quantities(gain.args[0]) == families(gain)
    if not (is_usual and len(singles) == 1 and overlaps and limits and len(families(gain)) == 3):
        return None
    multiplier, (point,) = singles[0].args[1].name, families(overlaps[-1])
    if len(labels := families(gain) - {multiplier, point}) != 1:
        return None
    ceilings = (one.args[:: 1 if one.name == "<=" else -1] for one in limits if one.name in ("<=", ">="))
    price = next((high for low, high in ceilings if low.name == multiplier and high != ZERO), None)
    names = {WEIGHTS.name: "w", BIAS.name: "b", SLACK: USUAL_NAMES[SLACK]} | {
        POINT: point,
        LABEL: min(labels),
        SIZE.name: singles[0].args[3].name,
    }

    def named(part: Expr) -> Expr:
        if part.op == "sym":
            return sym(names.get(part.name, part.name), *part.args)
        return named(part.args[1]) if part.op == "forall" else part.map(named)

    return tuple(map(named, usual_primal(on_slack=price, bias=any(one.name == "=" for one in limits))))


def _primal_of(dual: Optimisation, primals: list[Optimisation]) -> Optimisation:
    """The nearest, except that notes may state the hard and the soft margin first, and then the dual of each."""
    soft = sum(len(tree.find("rel")) for tree in dual.trees[1:] if len(families(plain(tree))) == 1) > 1
    alike = (primal for primal in reversed(primals) if bool(families(plain(primal.trees[0]))) == soft)
    return next(alike, primals[-1])


def _pairing(primal: Optimisation, dual: Optimisation, before: list[Statement]) -> Pairing:
    own, nearby = tuple(map(unfonted, primal.trees)), [one for one in before if one.position > primal.position]
    kept, varying = quantities(*own, *map(unfonted, dual.trees[1:])), unknowns(own)
    known = abbreviations((one for one in before if one.position > primal.position - _REACH), kept, varying)
    used = kept | quantities(unfonted(dual.trees[0]), *(unfonted(one.args[1]) for one in known))
    used |= {call.args[0].name for tree in (*own, dual.trees[0]) for call in unfonted(tree).find("call")}
    definitions = [Definition(*one.args) for one in known if signature(unfonted(one.args[0]))[0] in used]
    primal_trees = _with_slack(tuple(expanded(tree, definitions) for tree in primal.trees))
    pieces, trees = list(dual.statements), [expanded(tree, definitions) for tree in dual.trees]
    vocabulary = identify(primal_trees, tuple(trees))
    weights, multiplier = vocabulary.names[WEIGHTS.name], vocabulary.names[MULTIPLIER]
    for statement in nearby:
        tree = _unstarred(statement.tree)
        is_formula = statement.role in ("definition", "claim") and (tree.op, tree.name) == ("rel", "=")
        # Before the dual, a formula without the multipliers is about something else.
        ingredients = {multiplier} if statement.position < dual.position else {multiplier, vocabulary.names[POINT]}
        if is_formula and tree.args[0] == sym(weights) and tree.has("sum") and ingredients & families(plain(tree)):
            pieces.append(statement)
            trees.append(tree.args[1])
            break
    relations = (one.tree for one in nearby if one.tree.op == "rel" and one not in pieces)
    stated = tuple(tree for tree in relations if multiplier in families(plain(tree)) and len(quantities(tree)) < 3)
    return Pairing(primal_trees, tuple(trees), tuple(pieces), vocabulary, stated)


def _unstarred(tree: Expr) -> Expr:
    if tree.op == "sym":
        return Expr("sym", tree.args, _OPTIMAL.sub(lambda match: match[1] or "", tree.name), tree.span)
    return tree.map(_unstarred)


def _is_hinge(tree: Expr) -> bool:
    return (tree.op, tree.name, len(tree.args)) == ("fn", "max", 2) and ZERO in tree.args


def _has_hinge(tree: Expr) -> bool:
    return any(map(_is_hinge, tree.walk()))


def _with_slack(primal: Trees) -> Trees:
    """A sum of max(0, e) in the objective is a sum of slacks that are at least 0 and at least e."""
    for path, part in primal[0].paths():
        if part.op == "sum" and _is_hinge(part.args[1]):
            slack = sym(USUAL_NAMES[SLACK], part.args[0])
            excess = max(part.args[1].args, key=lambda side: side != ZERO)
            return (
                primal[0].replaced((*path, 1), slack),
                rel(slack, ">=", excess),
                rel(slack, ">=", ZERO),
                *primal[1:],
            )
    return primal
