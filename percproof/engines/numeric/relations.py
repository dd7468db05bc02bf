"""Whether a statement holds in one case."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from percproof.engines.numeric import algebra, arrays, decimals
from percproof.engines.numeric.case import Case
from percproof.engines.numeric.compiler import ORDERINGS, paired
from percproof.engines.numeric.frames import Frame, weight
from percproof.engines.numeric.functions import modulus
from percproof.engines.numeric.meter import Diverges, Doubt, Unsupported, meter
from percproof.engines.numeric.scalars import EXACT, Infinity, Value, agree, divide, integer, is_nonzero, order, sign
from percproof.engines.numeric.sequences import LIMIT_BITS, stays_small
from percproof.expr.binding import substitute
from percproof.expr.tree import INFINITY, ZERO, Expr, node, num


class Comparison(Struct):
    """`certain` is false where balls overlapped. The sides are those of the relation that decided it."""

    holds: bool
    certain: bool = True
    left: Value = None
    right: Value = None
    note: str = ""
    inexact: bool = False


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
        return _remainder(statement, case) if statement.has("order") else _relation(statement, case)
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
        if results[-1].holds == decisive:
            return results[-1]
    weakest = min(results, key=lambda result: (not result.note, result.certain), default=Comparison(True))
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
            except Doubt:
                if relation.name in ("<", ">") or not agree(*pair):
                    raise
                result.certain = False
        return result
    equal = _all_agree(pairs)
    if equal and inexact:
        result.certain = result.certain and all(type(a) is Infinity or not (a - b).rad() for a, b in _balls(pairs))
    if relation.name == "!=":
        if equal and not result.certain:
            raise Doubt("two values are too close to tell apart")
        result.holds = not equal
    elif relation.name == "~":
        raise Unsupported("nothing says what grows")
    elif not equal:
        result.holds = _holds_rounded(relation, case)
        if result.holds:
            result.certain, result.note = False, "it holds to the digits shown"
    return result


def _balls(pairs: list[tuple[Value, Value]]) -> list[tuple[Value, Value]]:
    return [(a, b) for a, b in pairs if type(a) not in EXACT or type(b) not in EXACT]


def _all_agree(pairs: list[tuple[Value, Value]]) -> bool:
    """One entry that certainly differs settles it, whatever the doubt about the others."""
    if any(type(a) is not Infinity and type(b) is not Infinity and is_nonzero(a - b) for a, b in pairs):
        return False
    return all(agree(*pair) for pair in pairs)


def _holds_rounded(relation: Expr, case: Case) -> bool:
    """For sides that are not equal as written."""
    approximate = relation.name == "~="
    if not approximate and not decimals.has_decimal(relation):
        return False
    written = False
    for side, other in (relation.args, relation.args[::-1]):
        near, far = (decimals.moved(side, end, approximate) for end in (decimals.least, decimals.beyond))
        if near and far:
            written, ends = True, (case.evaluate(near), case.evaluate(far))
            if _between(*ends, case.evaluate(other)):
                return True
            if not _is_bare(other) and _between(*ends, case.evaluate(decimals.blurred(other, coarse=False))):
                return _is_close(relation, case)
    if not written and decimals.has_decimal(relation):
        pairs = paired(*sides(decimals.blurred(relation, approximate), case), ordered=False)
        if not any(Infinity in (type(a), type(b)) or is_nonzero(a - b) for a, b in pairs):
            return _is_close(relation, case)
    if approximate and (not written or relation.free):
        raise Unsupported("nothing says how close the two sides should be")
    return False


def _is_close(relation: Expr, case: Case) -> bool:
    """The 1.05 of 1.05^20 may be exact, and its uncertainty would excuse a large error."""
    pairs = [] if relation.free else paired(*sides(relation, case), ordered=False)
    excess = sum(200 * modulus(left - right) - modulus(right) for left, right in pairs)
    if is_nonzero(excess) and sign(excess) > 0:
        raise Unsupported("it is out by over 0.5%, which only the rounding of its decimals could explain")
    return True


def _is_bare(side: Expr) -> bool:
    return side.op == "num" or (side.op in ("neg", "matrix", "row") and all(map(_is_bare, side.args)))


def _between(near: Value, far: Value, actual: Value) -> bool:
    """Whether each entry may be from `near` up to, but not at, `far`."""
    if arrays.is_vector(near) and arrays.shape(actual) == arrays.shape(near)[::-1]:
        actual = arrays.transpose(actual)
    for (start, value), (end, _) in zip(paired(near, actual, False), paired(far, actual, False), strict=True):
        if type(value) is Infinity:
            return False
        if not is_nonzero(end - start):
            if is_nonzero(value - start):
                return False
            continue
        share = divide(value - start, end - start)
        if (is_nonzero(share) and sign(share) < 0) or (is_nonzero(share - 1) and sign(share - 1) > 0) or share == 1:
            return False
    return True


def _without_orders(tree: Expr) -> Expr:
    return ZERO if tree.op == "order" else tree.map(_without_orders)


def _remainder(relation: Expr, case: Case) -> Comparison:
    """A relation with big or little O: what the other terms leave must be within the size that the O terms allow."""
    orders = [(path, part) for path, part in relation.paths() if part.op == "order"]
    _, variable, point = orders[0][1].args
    if relation.name not in ("=", "~=", "<=") or any(part.args[1:] != (variable, point) for _, part in orders):
        raise Unsupported("its O terms are not of one variable, in an equation")
    if variable.args or variable.name in case.symbols.dimensions | case.symbols.indices:
        raise Unsupported("the variable of an O term cannot be varied on its own")
    scope = case.symbols.scope.varying([variable.name])
    gap = node("add", relation.args[0], node("neg", relation.args[1]))
    rest = scope.compile(_without_orders(gap))
    effects = [
        (
            path[0],
            scope.compile(_without_orders(gap.replaced(path if path[0] == 0 else (1, 0, *path[1:]), part.args[0]))),
        )
        for path, part in orders
    ]
    frame, last_side = Frame(case), max(side for side, _ in effects)

    def within(strictly: bool) -> bool:
        """Strictly, an O term on the left is something that the right has to cover."""

        def ratio(x: Value) -> Value:
            meter.spend(4 * weight(relation) * (1 + len(effects)))
            left_over = frame.at(rest, variable.name, x)
            sizes = [(side, algebra.norm(frame.at(code, variable.name, x) - left_over)) for side, code in effects]
            excess = (left_over + modulus(left_over)) if relation.name == "<=" else algebra.norm(left_over)
            excess += sum(size for side, size in sizes if strictly and side != last_side)
            return divide(excess, sum(size for side, size in sizes if side == last_side or not strictly))

        with frame.precision(LIMIT_BITS << meter.careful):
            little = all(part.name == "o" for path, part in orders if path[0] == last_side) and len(orders) == 1
            return stays_small(ratio, case.evaluate(point), little)

    holds = within(strictly=True)
    if not holds and effects[0][0] != last_side and within(strictly=False):
        raise Unsupported("an O term on the left is larger than the right allows, which may be loose writing")
    return Comparison(
        holds, False, note="" if holds else "the remainder is larger than the O term allows", inexact=True
    )
