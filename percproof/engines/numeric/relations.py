"""Whether a statement holds in one case."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from percproof.engines.numeric import arrays, orders, rounding
from percproof.engines.numeric.case import Case
from percproof.engines.numeric.compiler import ORDERINGS, paired
from percproof.engines.numeric.frames import Frame, weight
from percproof.engines.numeric.meter import Diverges, Imprecise, Unsupported, meter
from percproof.engines.numeric.scalars import EXACT, Infinity, Value, agree, integer, is_nonzero, order
from percproof.expr.binding import substitute
from percproof.expr.tree import INFINITY, Expr, node, num

_NOTES = {
    "rounded": "it holds to the digits shown",
    "near": "the sides are close, but the one does not round to the other",
    "apart": "",
}


class Comparison(Struct):
    """`certain` is false where balls overlapped. The sides are those of the relation that decided it."""

    holds: bool
    certain: bool = True
    left: Value = None
    right: Value = None
    note: str = ""
    inexact: bool = False
    near: bool = False  # it fails by no more than loose rounding or an estimate would explain


@lru_cache(maxsize=4_096)
def _instance(tree: Expr, value: int) -> Expr:
    return substitute(tree.args[1], {tree.args[0].name: num(value)})


def conjuncts(tree: Expr, case: Case) -> Iterator[Expr]:
    """The parts of a conjunction, and the instances of a `forall`."""
    if tree.op == "and":
        for part in tree.args:
            yield from conjuncts(part, case)
    elif tree.op == "forall":
        ends = [case.evaluate(end) for end in tree.args[2:]]
        if any(type(end) is Infinity for end in ends):
            raise Unsupported("it runs over infinitely many values that have no formula")
        low, high = map(integer, ends)
        meter.spend(max(high - low + 1, 0) * 4 * weight(tree))
        for value in range(low, high + 1):
            yield from conjuncts(_instance(tree, value), case)
    else:
        yield tree


def is_met(condition: Expr, case: Case) -> bool:
    """For an assumption. An equality may be seen as overlapping balls, since a solution can be irrational."""
    meter.spend(weight(condition) + 10)
    if condition.op == "or":
        return any(all(is_met(part, case) for part in conjuncts(option, case)) for option in condition.args)
    if condition.op == "rel" and condition.name == "=":
        return all(agree(*pair) for pair in paired(*sides(condition, case), ordered=False))
    if condition.op == "rel" and condition.name == "~=":
        return compare(condition, case).holds
    return bool(case.evaluate(condition))


def compare(statement: Expr, case: Case) -> Comparison:
    meter.spend(weight(statement) + 10)
    if statement.op == "rel":
        if not statement.has("order"):
            return _relation(statement, case)
        holds = orders.holds(statement, case)
        return Comparison(
            holds, False, note="" if holds else "the remainder is larger than the O term allows", inexact=True
        )
    if statement.op == "implies":
        premise, conclusion = statement.args
        applies = all(is_met(part, case) for part in conjuncts(premise, case))
        return compare(conclusion, case) if applies else Comparison(True)
    if statement.op not in ("and", "or", "forall"):
        truth = case.evaluate(statement)
        if type(truth) is not bool:
            raise Unsupported("it is not a statement")
        return Comparison(truth)
    decisive, results = statement.op == "or", []
    for part in statement.args if decisive else conjuncts(statement, case):
        results.append(compare(part, case))
        if results[-1].holds == decisive and not results[-1].near:
            return results[-1]
    weakest = min(
        results, key=lambda result: (not result.near, not result.note, result.certain), default=Comparison(True)
    )
    weakest.inexact = any(result.inexact for result in results)
    return weakest


def sides(relation: Expr, case: Case) -> tuple[Value, Value]:
    frame, scope = Frame(case), case.symbols.scope
    left, right = scope.compile(relation.args[0])(frame), scope.compile(relation.args[1])(frame)
    if type(left) is bool or type(right) is bool:
        raise Unsupported("a statement stands for a number")
    crossed = type(left) is arrays.Matrix and arrays.is_vector(left) and left.shape == arrays.shape(right)[::-1]
    return (left, arrays.transpose(right)) if crossed and relation.has("diff") else (left, right)


def _relation(relation: Expr, case: Case) -> Comparison:
    try:
        left, right = sides(relation, case)
    except Diverges as divergence:
        endless = INFINITY if divergence.sign > 0 else node("neg", INFINITY)
        whole_side = any(side.op in ("sum", "integral") for side in relation.args)
        if not (relation.name == "=" and divergence.sign and endless in relation.args and whole_side):
            raise
        meter.estimated = True
        return Comparison(True, certain=False)
    if type(left) in EXACT and type(right) in EXACT and relation.name == "=" and left == right:
        return Comparison(True, not meter.estimated, left, right)
    pairs = paired(left, right, ordered=relation.name in ORDERINGS)
    inexact = any(type(value) not in EXACT for pair in pairs for value in pair)
    result = Comparison(True, not meter.estimated, left, right, inexact=inexact)
    if relation.name in ORDERINGS:
        for pair in pairs:
            try:
                result.holds = result.holds and order(*pair) in ORDERINGS[relation.name]
            except Imprecise:
                if relation.name in ("<", ">") or not agree(*pair):
                    raise
                result.certain = False
        return result
    equal = _all_agree(pairs)
    if equal and inexact:
        result.certain = result.certain and all(type(a) is Infinity or not (a - b).rad() for a, b in _balls(pairs))
    if relation.name == "!=":
        if equal and not result.certain:
            raise Imprecise("two values are too close to tell apart")
        result.holds = not equal
    elif relation.name == "~":
        raise Unsupported("nothing says what grows")
    elif not equal:
        fit = rounding.fit(relation, left, right, case)
        result.holds, result.near = fit == "rounded", fit == "near"
        result.certain, result.note = result.certain and not result.holds, _NOTES[fit]
    return result


def _balls(pairs: list[tuple[Value, Value]]) -> list[tuple[Value, Value]]:
    return [(a, b) for a, b in pairs if type(a) not in EXACT or type(b) not in EXACT]


def _all_agree(pairs: list[tuple[Value, Value]]) -> bool:
    """One entry that certainly differs settles it, whatever the doubt about the others."""
    if any(type(a) is not Infinity and type(b) is not Infinity and is_nonzero(a - b) for a, b in pairs):
        return False
    return all(agree(*pair) for pair in pairs)
