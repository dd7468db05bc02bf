"""Edits that would make almost any formula true, and so say nothing about this one."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from percproof.expr.tree import ONE, ZERO, Expr, literal, node
from percproof.repair.edits import TreeEdit
from percproof.repair.places import Subterm

SWAPS = frozenset({"symbol", "index", "bound"})  # the kinds that may put one letter for another
_LOOSENING = frozenset({"term", "function", "symbol", "chain rule", "fraction"})


def is_too_easy(place: Subterm, edit: TreeEdit) -> bool:
    """An inequality can be loosened in countless ways, and anything squared is at least 0."""
    step = place.step
    if not step or step.name in ("=", "~=", "~"):
        return False
    if step.name == "!=" or edit.kind in _LOOSENING or (edit.kind == "sign" and place.role == "side"):
        return True
    against_constant = any(literal(side) is not None for side in step.args)
    return against_constant and edit.kind not in ("direction", "number", "index", "bound")


def is_implausible(before: Expr, after: Expr, place: Subterm, edit: TreeEdit) -> bool:
    """Whether the edit made the sides the same, made something cancel, vanish or idle as it stands, or took away a
    symbol or most of a side."""
    if any(part.args[0] == part.args[1] for part in after.find("rel") if part not in before.find("rel")):
        return True
    old, new = (_leaves(tree.at_path(place.side)) for tree in (before, after))
    if 2 * new < old or _cancellations(after) > _cancellations(before):
        return True
    step = place.side[:-1]
    lost = before.at_path(step).free - {part.name for part in after.at_path(step).find("sym")}
    is_swap = edit.kind in SWAPS or (place.node.op == "sym" and edit.replacement.op == "num")
    return bool(lost) and not (is_swap and _is_one_sided(lost, place) and after.at_path(step).free)


def _is_one_sided(names: frozenset[str], place: Subterm) -> bool:
    """A letter that was written for another leaves the formula when it is put right."""
    return not place.step or names.isdisjoint(place.step.args[1 - place.side[-1]].free)


def _leaves(tree: Expr) -> int:
    """The numbers and symbols that are written. A fraction of two numbers is one, and so is an indexed symbol."""
    is_one = not tree.args or tree.op == "sym" or (tree.op == "div" and all(part.op == "num" for part in tree.args))
    return 1 if is_one else sum(map(_leaves, tree.args))


def _cancellations(tree: Expr) -> int:
    return _in_sorted(_sorted(tree))


# The edits of one step share most of their subtrees.
@lru_cache(maxsize=4_096)
def _in_sorted(tree: Expr) -> int:
    return _at_top(tree) + sum(_in_sorted(child) for child in tree.args if child.args)


def _at_top(tree: Expr) -> int:
    match tree.op:
        case "rel" | "implies" | "iff":
            return not any(_signed_terms(node("add", tree.args[0], node("neg", tree.args[1]))).values())
        case "add":
            return any(not total and term.free for term, total in _signed_terms(tree).items())
        case "div":
            return tree.args[1] in (tree.args[0].args if tree.args[0].op == "mul" else tree.args[:1])
        case "sum" | "prod" | "integral" | "limit":
            return tree.args[0].name not in tree.args[1].free
        case "pow":
            return tree.args[1] in (ZERO, ONE)
        case "mul" | "dot":
            return (ZERO in tree.args) + any(factor.op == "div" and factor.args[1] in tree.args for factor in tree.args)
    return 0


def _signed_terms(tree: Expr) -> Counter[Expr]:
    totals: Counter[Expr] = Counter()
    for sign, term in _terms(tree, 1):
        totals[term] += sign * (term != ZERO)
    return totals


def _terms(tree: Expr, sign: int) -> Iterator[tuple[int, Expr]]:
    if tree.op not in ("add", "neg"):
        yield sign, tree
        return
    for child in tree.args:
        yield from _terms(child, -sign if tree.op == "neg" else sign)


@lru_cache(maxsize=4_096)
def _sorted(tree: Expr) -> Expr:
    """Equal for trees that differ only in the order of terms and factors. That order is never shown or stored."""
    args = [_sorted(child) if child.args else child for child in tree.args]
    if tree.op not in ("add", "mul", "dot"):
        return tree.with_args(*args)
    op = "add" if tree.op == "add" else "mul"
    parts = [part for child in args for part in (child.args if child.op == op else (child,))]
    parts = sorted((part for part in parts if op == "add" or part != ONE), key=hash) or [ONE]
    return parts[0] if len(parts) == 1 else node(op, *parts)
