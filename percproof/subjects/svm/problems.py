"""A passage's objectives and constraints, gathered into problems, and each dual paired with its primal."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct, field

from percproof.expr.binding import free_names
from percproof.expr.definitions import ExpansionError, expand
from percproof.expr.tree import ZERO, Expr, rel, sym
from percproof.subjects import Statement
from percproof.subjects.svm.vocabulary import (
    MULTIPLIER,
    POINT,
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


class _Problem(Struct):
    statements: list[Statement]
    unknowns: set[str]
    data: set[str] = field(default_factory=set)

    @property
    def symbols(self) -> set[str]:
        return self.unknowns | self.data

    @property
    def position(self) -> int:
        return self.statements[0].position


class Pairing(Struct, frozen=True):
    """`pieces` are the dual's objective, its constraints and any formula for the weights, and `dual` their trees.
    The weights' tree is the formula's right side."""

    primal: Trees
    dual: Trees
    pieces: tuple[Statement, ...]
    vocabulary: AuthorsNames


def pairings(statements: Sequence[Statement]) -> Iterator[Pairing]:
    problems = _problems(statements)
    primals: list[_Problem] = []
    for number, problem in enumerate(problems):
        objective = problem.statements[0].tree
        if objective.op == "minimise" and vectors(objective) and (problem.data or _has_hinge(objective)):
            primals.append(problem)
        elif objective.op == "maximise" and primals and not primals[-1].unknowns & vectors(objective):
            primal = _primal_of(problem, primals)
            end = problems[number + 1].position if number + 1 < len(problems) else statements[-1].position + 1
            try:
                yield _pairing(primal, problem, [s for s in statements if primal.position < s.position < end])
            except (NotUnderstood, ExpansionError):
                continue


def _problems(statements: Sequence[Statement]) -> list[_Problem]:
    """A constraint belongs to the nearest problem before it that shares a vector or an indexed symbol with it."""
    problems: list[_Problem] = []
    data: set[str] = set()
    for statement in statements:
        tree = plain(statement.tree)
        if statement.role == "objective":
            seen = families(*(part for part in tree.walk() if _is_hinge(part)))
            problems.append(_Problem([statement], (families(tree) - data - seen) | vectors(tree)))
        elif statement.role == "constraint":
            names = free_names(tree)
            if owner := next((problem for problem in reversed(problems) if problem.symbols & names), None):
                owner.statements.append(statement)
                if owner.statements[0].tree.op == "minimise" and len(families(tree)) > 1:
                    owner.data |= families(tree) - owner.unknowns
                    data |= owner.data
    return problems


def _primal_of(dual: _Problem, primals: list[_Problem]) -> _Problem:
    """The nearest, except that notes may state the hard and the soft margin first, and then the dual of each."""
    signs = [plain(statement.tree) for statement in dual.statements[1:]]
    soft = sum(len(families(tree)) == 1 for tree in signs) > 1
    alike = (primal for primal in reversed(primals) if bool(families(primal.statements[0].tree)) == soft)
    return next(alike, primals[-1])


def _pairing(primal: _Problem, dual: _Problem, nearby: list[Statement]) -> Pairing:
    unknowns = primal.unknowns | dual.unknowns
    primal_trees = _with_slack(tuple(_expanded(statement, unknowns) for statement in primal.statements))
    pieces, trees = list(dual.statements), [_expanded(statement, unknowns) for statement in dual.statements]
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
    return Pairing(primal_trees, tuple(trees), tuple(pieces), vocabulary)


def _expanded(statement: Statement, unknowns: set[str]) -> Expr:
    """With its abbreviations written out. An unknown, a feature map or a kernel stays, whatever formula it has."""
    abbreviations = [
        definition
        for definition in statement.definitions
        if definition.name not in unknowns and (definition.head.op == "sym" or definition.ingredients & unknowns)
    ]
    return expand(statement.tree, abbreviations)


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
