"""Edits that would make almost any formula true, and so say nothing about this one."""

from collections import Counter
from collections.abc import Iterator

from percproof.diagnosis.edits import Edit
from percproof.diagnosis.places import Place
from percproof.expr.binding import free_names
from percproof.expr.tree import ONE, ZERO, Expr, literal, node

_LOOSENING = frozenset({"term", "function", "symbol", "chain rule", "fraction"})


def is_too_easy(place: Place, edit: Edit) -> bool:
    """An inequality can be loosened in countless ways, and anything squared is at least 0."""
    step = place.step
    if not step or step.name in ("=", "~=", "~"):
        return False
    if step.name == "!=" or edit.kind in _LOOSENING or (edit.kind == "sign" and place.role == "side"):
        return True
    against_constant = any(literal(side) is not None for side in step.args)
    return against_constant and edit.kind not in ("direction", "number", "index", "bound")


def is_trivial(before: Expr, after: Expr) -> bool:
    """Whether the edit made something cancel, vanish or idle as it stands, or left no symbol."""
    return _cancellations(after) > _cancellations(before) or (bool(free_names(before)) and not free_names(after))


def _cancellations(tree: Expr) -> int:
    count = 0
    for part in _sorted(tree).walk():
        if part.op in ("rel", "implies", "iff"):
            count += not any(_signed_terms(node("add", part.args[0], node("neg", part.args[1]))).values())
        elif part.op == "add":
            count += any(not total and free_names(term) for term, total in _signed_terms(part).items())
        elif part.op == "div":
            count += part.args[1] in (part.args[0].args if part.args[0].op == "mul" else part.args[:1])
        elif part.op in ("sum", "prod", "integral", "limit"):
            count += part.args[0].name not in free_names(part.args[1])
        elif part.op == "pow":
            count += part.args[1] in (ZERO, ONE)
        elif part.op in ("mul", "dot"):
            count += ZERO in part.args
            count += any(factor.op == "div" and factor.args[1] in part.args for factor in part.args)
    return count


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


def _sorted(tree: Expr) -> Expr:
    """Equal for trees that differ only in the order of terms and factors. That order is never shown or stored."""
    args = [_sorted(child) for child in tree.args]
    if tree.op not in ("add", "mul", "dot"):
        return tree.with_args(*args)
    op = "add" if tree.op == "add" else "mul"
    parts = [part for child in args for part in (child.args if child.op == op else (child,))]
    parts = sorted((part for part in parts if op == "add" or part != ONE), key=hash) or [ONE]
    return parts[0] if len(parts) == 1 else node(op, *parts)
