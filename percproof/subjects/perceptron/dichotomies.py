"""Formulas for Cover's count, under any name and with its two arguments in either order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any

from percproof.evidence import Finding
from percproof.expr.tree import Expr, fn, node, num, rel
from percproof.prose.phrases import features
from percproof.subjects import Obligation, Statement

_REACH = 25  # statements after the words
_METHOD = "exact counts"
_SIZES = range(2, 13)
_LARGE, _TOLERANCE = 1600, Fraction(1, 40)  # at this dimension one more point changes the share by less than that
# Whether the dimension comes first, whether the planes have a bias, and whether it is a share of all labellings.
Convention = tuple[bool, bool, bool]


def counts_of_dichotomies(statements: Sequence[Statement]) -> Iterator[Obligation]:
    """The function is the first with two arguments for which a formula has binomials or erf, or is a recursion."""
    start = next((at for at, one in enumerate(statements) if "dichotomy" in features("duality", one.words)), None)
    near = [] if start is None else [one for one in statements[start : start + _REACH] if one.tree.name in ("=", "~=")]
    for left, body in (one.tree.args for one in near):
        head = left.args[0] if left.op == "div" else left
        if head.op != "call" or len(head.args) != 3:
            continue
        is_known = any(one.name in ("binom", "erf") for one in body.find("fn"))
        if is_known or sum(one.args[0] == head.args[0] for one in body.find("call")) > 1:
            own = [one for one in near if _is_about(head.args[0], one)]
            trees, description = tuple(one.tree for one in own), "a formula for the number of separable labellings"
            for one in own:
                arguments = one.tree, head.args[0].name, trees
                yield Obligation(statement=one, description=description, check=check, arguments=arguments)
            return


def _is_about(function: Expr, statement: Statement) -> bool:
    calls = statement.tree.find("call")
    letters = {name for call in calls for argument in call.args[1:] for name in argument.free}
    is_own = bool(calls) and all(call.args[0] == function and len(call.args) == 3 for call in calls)
    return is_own and len(letters) < 3 and statement.tree.free <= {function.name, *letters} and not statement.is_assumed


def check(tree: Expr, name: str, others: tuple[Expr, ...]) -> Finding:
    """The conventions that are meant are those under which most of the author's formulas hold."""
    from percproof.subjects.claims import Sense, is_met, judged  # it loads the engine

    def sense(convention: Convention, region: str = "", is_limit: bool = tree.name == "~=") -> Sense:
        description = "for the separable labellings of points in general position" + (", in some cases" * bool(region))
        return Sense(description, partial(_instances, name, convention, region, is_limit), confirms=not region)

    conventions: list[Convention] = [*product((False, True), (False, True), (False, True))]
    scores = {one: sum(is_met(other, sense(one, "", other.name == "~=")) for other in others) for one in conventions}
    meant = [one for one in conventions if scores[one] == max(scores.values())]
    regions = ("", "few", "many", "twice") if not tree.has("sum") and len(tree.find("call")) == 1 else ("",)
    senses = [sense(one, region) for one in meant for region in regions]
    if len({is_met(tree, sense(one)) for one in meant}) > 1:
        return Finding("unknown", _METHOD, "It holds under one convention, and the formulas beside it under another.")
    return judged(Expr("rel", tree.args, "="), senses, _METHOD)


def _instances(
    name: str, convention: Convention, region: str, is_limit: bool, tree: Expr
) -> Iterator[list[tuple[Expr, Any]]]:
    from percproof.subjects.perceptron.counting import count

    is_swapped, has_bias, is_share = convention

    def sizes(first: Any, second: Any) -> tuple[Any, Any]:
        points, dimension = (second, first) if is_swapped else (first, second)
        return points, dimension + has_bias

    def function(first: Any, second: Any) -> Fraction | None:
        points, dimension = sizes(first, second)
        if not {"few": points <= dimension, "many": points > dimension, "twice": points == 2 * dimension}.get(
            region, True
        ):
            return None
        found = count(points, dimension)
        return None if found is None else Fraction(found, 2 ** int(points) if is_share else 1)

    letters = sorted(tree.free - {name})
    if not 0 < len(letters) < 3:
        raise ValueError("it is not a formula in the two sizes")
    grid = [*product(_SIZES, _SIZES)] if letters[1:] else [(size,) for size in range(1, len(_SIZES) ** 2)]
    if is_limit:  # the share falls from 1 to 0 near twice the dimension
        if not (calls := tree.find("call")) or sorted(one.name for one in calls[0].args[1:]) != letters:
            raise ValueError("it is not a limit in the two sizes")
        letters = [one.name for one in calls[0].args[1:]][:: -1 if is_swapped else 1]
        grid = [(2 * _LARGE + 3 * offset, _LARGE) for offset in range(-50, 51)]
        tree = rel(fn("abs", node("add", tree.args[0], node("neg", tree.args[1]))), "<=", num(_TOLERANCE))
    for values in grid if is_limit else sorted(grid, key=sum):
        yield [(tree, {name: function, **dict(zip(letters, values, strict=True))})]
