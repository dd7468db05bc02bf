"""Patterns continued by dots: sums, products and lists whose terms count up in steps."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from percproof.expr.binding import free_names, fresh, substitute
from percproof.expr.linear import Linear, from_linear, linear, minus
from percproof.expr.tree import INFINITY, ONE, ZERO, Expr, joined, node, num
from percproof.latex.spelling import NotUnderstoodError
from percproof.notation.base import BaseReader

PATTERN = "dots were read as a regular pattern"
_NO_PATTERN = "these dots continue no pattern that we know"


def read_terms(reader: BaseReader, terms: Sequence[Expr]) -> Expr:
    trees = [_or_dots(reader, term) for term in terms]
    return continued("sum", trees, reader) if any(tree.op == "dots" for tree in trees) else joined("add", trees)


def read_factors(reader: BaseReader, product: Expr) -> Expr | None:
    parts: list[Expr] = []
    while product.op == "times" and product.name in (r"\cdot", r"\times"):
        product, last = product.args
        parts.insert(0, last)
    parts.insert(0, product)
    if not any(part.op == "dots" for part in parts):
        return None
    return continued("prod", [_or_dots(reader, part) for part in parts], reader)


def read_entries(reader: BaseReader, entries: Sequence[Expr]) -> Expr:
    """A column."""
    trees = [_or_dots(reader, entry) for entry in entries]
    if not any(tree.op == "dots" for tree in trees):
        return node("matrix", *(node("row", tree) for tree in trees))
    whole = continued("array", trees, reader)
    if whole.op != "array":
        raise NotUnderstoodError(_NO_PATTERN, entries[0])
    return whole


def _or_dots(reader: BaseReader, syntax: Expr) -> Expr:
    inner = syntax.args[0] if syntax.op in ("neg", "pm") else syntax
    return inner if inner.op == "dots" else reader.read(syntax)


def continued(op: str, parts: Sequence[Expr], reader: BaseReader) -> Expr:
    """The binder that the parts round the dots spell out, with those that do not fit kept beside it."""
    gaps = [position for position, part in enumerate(parts) if part.op == "dots"]
    before, after = list(parts[: gaps[0]]), list(parts[gaps[0] + 1 :])
    if len(gaps) == 2 and gaps[1] == len(parts) - 1:  # a general term, and then more dots
        after = []
    elif len(gaps) > 1:
        raise NotUnderstoodError(_NO_PATTERN, parts[gaps[0]])
    index = fresh("j", free_names(*before, *after) | reader.bound)
    # Without a last term, two examples would fit too many patterns.
    for start in range(len(before) - (0 if after else 2)):
        for used in range(len(after), -1 if not after else 0, -1):
            if (found := _fit(before[start:], after[:used], index)) is None:
                continue
            body, last = found
            reader.guesses.append(PATTERN)
            if op == "array" and not start and used == len(after) > 0:
                shifted = substitute(body, {index.name: node("add", index, node("neg", ONE))})
                return node(op, index, _tidied(shifted), _tidied(node("add", last, ONE)))
            binder = node("prod" if op == "prod" else "sum", index, body, ZERO, last)
            return joined("mul" if op == "prod" else "add", [*before[:start], binder, *after[used:]])
    raise NotUnderstoodError(_NO_PATTERN, parts[gaps[0]])


def _tidied(tree: Expr) -> Expr:
    form = linear(tree) if tree.op == "add" else None
    return tree.map(_tidied) if form is None else from_linear(form)


def _fit(first: list[Expr], last: list[Expr], index: Expr) -> tuple[Expr, Expr] | None:
    """The term number `index`, counted from 0, and the number of the last."""
    negative = [term.op == "neg" for term in first + last]
    alternates = len(first) > 1 and not last and all(a != b for a, b in pairwise(negative))
    if alternates:
        first = [term.args[0] if term.op == "neg" else term for term in first]
    ends: list[Linear] = []
    body = _generalised(first + last, len(first), index, ends)
    if body is None or index.name not in free_names(body) or any(end != ends[0] for end in ends):
        return None
    if alternates:
        body = node("mul", node("pow", num(-1), node("add", index, ONE) if negative[0] else index), body)
    return body, from_linear(ends[0]) if last else INFINITY


def _generalised(examples: list[Expr], leading: int, index: Expr, ends: list[Linear]) -> Expr | None:
    """One tree for all the examples. Each place where they differ adds to `ends` the last number that it implies."""
    model = examples[0]
    if all(example == model for example in examples):
        return model
    forms = [form for example in examples if (form := linear(example)) is not None]
    if len(forms) == len(examples):
        return _progression(forms[:leading], forms[leading:], index, ends)
    if any((other.op, other.name, len(other.args)) != (model.op, model.name, len(model.args)) for other in examples):
        return None
    columns = zip(*(example.args for example in examples), strict=True)
    children = [_generalised(list(column), leading, index, ends) for column in columns]
    found = [child for child in children if child is not None]
    return Expr(model.op, tuple(found), model.name) if len(found) == len(children) else None


def _progression(first: list[Linear], last: list[Linear], index: Expr, ends: list[Linear]) -> Expr | None:
    steps = [minus(later, earlier) for run in (first, last) for earlier, later in pairwise(run)]
    if not steps:  # only a first and a last term: count by ones, towards the last
        distance = minus(last[0], first[0])
        leading = next((distance[name] for name in sorted(distance, reverse=True)), 0)
        steps = [{"": Fraction(1 if leading > 0 else -1)}]
    if set(steps[0]) != {""} or any(step != steps[0] for step in steps):
        return None
    step = steps[0][""]
    if last:
        ends.append({name: value / step for name, value in minus(last[-1], first[0]).items()})
        if any(value.denominator != 1 for value in ends[-1].values()):
            return None
    return from_linear({**first[0], index.name: step})
