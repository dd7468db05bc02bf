"""A limit on the rate of the delta rule must keep the author's own update from overshooting."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from random import Random

from percproof.evidence import Finding
from percproof.expr.binding import substitute
from percproof.expr.tree import ONE, Expr, fn, node, rel, sym
from percproof.prose.phrases import features
from percproof.subjects import Obligation, Statement
from percproof.subjects.perceptron.updates import Update, factors, flat, plain, update_in

_REACH = 15  # statements
_COPIES = sym("@n")


def limits(statements: Sequence[Statement], trees: Sequence[Expr], timed: tuple[str, ...]) -> Iterator[Obligation]:
    for number, tree in enumerate(trees):
        if tree.name not in ("<", "<=") or tree.args[0].op != "sym" or not tree.args[1].find("div"):
            continue
        before = reversed(trees[max(0, number - _REACH) : number])
        updates = (update for one in before if (update := update_in(one)) and tree.args[0] in factors(update.change))
        near = range(max(0, number - _REACH), min(len(trees), number + 3))
        said = " ".join(statements[at].words for at in near)
        if (update := next(updates, None)) and (found := _bound(update, tree, [trees[at] for at in near], said)):
            description = "a limit on the rate must keep the update from overshooting"
            arguments = statements[number].tree, timed, flat(update.old).name, *found
            yield Obligation(statement=statements[number], description=description, check=check, arguments=arguments)


def _bound(update: Update, limit: Expr, near: Sequence[Expr], said: str) -> tuple[Expr, dict[str, Expr]] | None:
    """The change, and what the limit's symbols stand for. On copies of one pattern with one entry, the largest
    eigenvalue of a matrix is its only entry."""
    head, equations = flat(update.old), [one for one in near if one.name == "=" and not update_in(one)]
    meanings = {name: _COPIES for tree in near for total in tree.find("sum") for name in total.args[-1].free}
    # An update that shows its weights has only data beside them, whatever their letters meant before.
    kept = used if head.name in (used := flat(update.change).free) else frozenset[str]()
    for defined, body in (one.args for one in equations if one.args[0].op == "sym"):
        if body.free and defined.name not in (head.name, limit.args[0].name, *kept):
            meanings.setdefault(defined.name, _expanded(body, meanings))
    change = _expanded(update.change, meanings)
    squares = [body for body in meanings.values() if _is_square(body) and body.free - {_COPIES.name} <= change.free]
    unknown = flat(limit.args[1]).free - change.free - meanings.keys()
    if len(unknown) == 1 and len(set(squares)) == 1 and "largest eigenvalue" in features("duality", said):
        meanings[min(unknown)] = squares[0]
    elif unknown:
        return None
    is_linear = head.name in change.free and not change.has("fn", "call", "cases", "diff")
    return (change, meanings) if is_linear else None


def _expanded(tree: Expr, meanings: Mapping[str, Expr]) -> Expr:
    def scalar(part: Expr) -> Expr:
        if part.op == "expect" or part.name == "trace":
            return scalar(part.args[0])
        return fn("abs", scalar(part.args[0])) if part.name == "norm" else part.map(scalar)

    return substitute(scalar(flat(tree, _COPIES)), meanings)


def _is_square(tree: Expr) -> bool:
    symbols = [one for one in tree.find("sym") if one != _COPIES]
    return len(symbols) == 2 and symbols[0] == symbols[1] and not tree.has("add")


def check(tree: Expr, timed: tuple[str, ...], weights: str, change: Expr, meanings: dict[str, Expr]) -> Finding:
    from percproof.subjects.claims import Sense, judged  # it loads the engine

    def worlds(written: Expr) -> Iterator[list[tuple[Expr, dict[str, Fraction]]]]:
        rate, limit = plain(written, timed).args
        if written.name != tree.name or written.args[0] != tree.args[0]:
            raise ValueError("it is no limit on the rate")
        # The factor by which one update at that rate multiplies the distance between two weights.
        at_limit = substitute(change, {flat(rate).name: _expanded(limit, meanings)})
        moved = substitute(at_limit, {weights: node("add", sym(weights), ONE)})
        shrinks = rel(fn("abs", node("add", ONE, moved, node("neg", at_limit))), "<=", ONE)
        for rng in map(Random, range(200)):
            draws = [{name: Fraction(rng.randint(1, 12), 4) for name in sorted(shrinks.free)} for _ in range(3)]
            yield [(shrinks, values | {_COPIES.name: Fraction(rng.randint(1, 4))}) for values in draws]

    return judged(tree, [Sense("for the error along the steepest direction", worlds)], "exact updates")
