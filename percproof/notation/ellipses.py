"""Patterns continued by dots: sums, products and lists whose terms count up in steps."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from percproof.expr.binding import free_names, fresh, substitute
from percproof.expr.linear import Linear, from_linear, linear, minus, tidied
from percproof.expr.tree import INFINITY, ONE, ZERO, Expr, joined, literal, node, num
from percproof.latex.spelling import NotUnderstoodError, factors
from percproof.notation.base import BaseReader
from percproof.notation.general_terms import general_term
from percproof.prose.statements import UNSTATED

PATTERN = "dots were read as a regular pattern"
_NO_PATTERN = "these dots continue no pattern that we know"


class _Run(NamedTuple):
    """`body` for `counter` from 0 to `last`."""

    counter: Expr
    body: Expr
    last: Expr


def read_terms(reader: BaseReader, terms: Sequence[Expr]) -> Expr:
    trees = [tree for term in terms[:-1] for tree in _before_a_sign(reader, term)] + [_or_dots(reader, terms[-1])]
    return continued("sum", trees, reader) if any(tree.op == "dots" for tree in trees) else joined("add", trees)


def _before_a_sign(reader: BaseReader, term: Expr) -> list[Expr]:
    """In a_1 + a_2 ... + a_n, a plus has been left out."""
    try:
        return [_or_dots(reader, term)]
    except NotUnderstoodError:
        if term.op != "row" or term.args[-1].op != "dots":
            raise
        return [reader.read(joined("row", term.args[:-1])), term.args[-1]]


def read_factors(reader: BaseReader, product: Expr) -> Expr | None:
    parts: list[Expr] = []
    while product.op == "times" and product.name in (r"\cdot", r"\times"):
        product, last = product.args
        parts.insert(0, last)
    parts.insert(0, product)
    if any(part.op == "dots" for part in parts):
        with suppress(NotUnderstoodError):
            return continued("prod", [_or_dots(reader, part) for part in parts], reader)
    elif not any("dots" in (factors(part)[0].op, factors(part)[-1].op) or _is_cut_short(part) for part in parts):
        return None
    return continued("prod", [factor for part in parts for factor in _each_factor(reader, factors(part))], reader)


def _is_cut_short(part: Expr) -> bool:
    """As in 1 · 2 · 3 ⋯ n, where the dots need the factors before the last sign."""
    return len(row := factors(part)) == 3 and row[1].op == "dots" and row[0].op == "num"


def _each_factor(reader: BaseReader, row: Sequence[Expr]) -> Iterator[Expr]:
    while row:
        factor, row = (row[0], row[1:]) if row[0].op == "dots" else reader.next_factor(row)
        yield factor


def read_entries(reader: BaseReader, entries: Sequence[Expr]) -> Expr:
    """A column."""
    if entries[2:] and ";" in reader.between(*entries[:2]) and "," in reader.between(*entries[1:3]):
        raise NotUnderstoodError("this may be a continued fraction, which is not checked", entries[0])
    return column(reader, [_or_dots(reader, entry) for entry in entries])


def column(reader: BaseReader, entries: Sequence[Expr]) -> Expr:
    values = {entry for entry in entries if entry.op != "dots"}
    if len(values) == 1 and len(entries) > 2 and entries[-1] in values and any(one.op == "dots" for one in entries):
        reader.guesses.append(PATTERN)
        return node("array", fresh("j", reader.taken(*values)), entries[-1], UNSTATED)
    blocks = list(map(_as_block, _runs(reader, entries, "array")))
    is_whole = len(blocks) == 1 and len(entries) > 1
    return blocks[0] if is_whole else node("matrix", *(node("row", block) for block in blocks))


def gathered(reader: BaseReader, arguments: Sequence[Expr]) -> list[Expr]:
    """The arguments of a function, with each run of them as one column."""
    return list(map(_as_block, _runs(reader, arguments, "array")))


def _or_dots(reader: BaseReader, syntax: Expr) -> Expr:
    inner = syntax.args[0] if syntax.op in ("neg", "pm") else syntax
    return factors(inner)[0] if all(part.op == "dots" for part in factors(inner)) else reader.read(syntax)


def continued(op: str, parts: Sequence[Expr], reader: BaseReader) -> Expr:
    """The sums or products that the parts round the dots spell out, with those that do not fit kept beside them."""
    try:
        runs = _runs(reader, parts, op)
    except NotUnderstoodError:
        for terms in _regrouped(parts) if op == "sum" else ():
            with suppress(NotUnderstoodError):
                runs = _runs(reader, terms, op)
                break
        else:
            raise
    whole = [node(op, one.counter, one.body, ZERO, one.last) if isinstance(one, _Run) else one for one in runs]
    return joined("mul" if op == "prod" else "add", whole)


def _regrouped(terms: Sequence[Expr]) -> Iterator[Sequence[Expr]]:
    """A sum backwards, for short terms at its end as in a_n x^n + ... + a_1 x + a_0, and with its terms in pairs."""
    gaps = [at for at, term in enumerate(terms) if term.op == "dots"]
    if len(gaps) == 1 and 0 < gaps[0] < len(terms) - 1:
        yield terms[::-1]
        before, after = terms[: gaps[0]], terms[gaps[0] + 1 :]
        if not (len(before) % 2 or len(after) % 2):
            first, last = ([node("add", *run[at : at + 2]) for at in range(0, len(run), 2)] for run in (before, after))
            yield [*first, terms[gaps[0]], *last]


def _as_block(part: _Run | Expr) -> Expr:
    if isinstance(part, Expr):
        return part
    shifted = substitute(part.body, {part.counter.name: node("add", part.counter, node("neg", ONE))})
    return node("array", part.counter, tidied(shifted), tidied(node("add", part.last, ONE)))


def _runs(reader: BaseReader, parts: Sequence[Expr], op: str) -> list[_Run | Expr]:
    stretches: list[list[Expr]] = [[]]
    for part in parts:
        if part.op != "dots":
            stretches[-1].append(part)
        elif stretches[-1] or len(stretches) == 1:
            stretches.append([])
    before, *later = stretches
    if not later:
        return [*before]
    index, found = fresh("j", reader.taken(*parts)), list[_Run | Expr]()
    while later:
        after = later.pop(0)
        if len(after) == 1 and later:  # a general term, and then more dots
            general = _first_fit(reader, before, after, index)
            fit = _first_fit(reader, before, after := later.pop(0), index)
            if general and general[2] and not after:
                fit = general[0], general[1]._replace(last=INFINITY), 0
            elif after and general and fit and fit[1].body != general[1].body:
                fit = None
        else:
            fit = _first_fit(reader, before, after[: len(after) - bool(later)], index)
        if fit is None or (op == "array" and fit[1].last == INFINITY):
            raise NotUnderstoodError(_NO_PATTERN, next(part for part in parts if part.op == "dots"))
        start, run, used = fit
        found += [*before[:start], run]
        before = after[used:]
    reader.guesses.append(PATTERN)
    return [*found, *before]


def _first_fit(reader: BaseReader, before: list[Expr], after: list[Expr], index: Expr) -> tuple[int, _Run, int] | None:
    """How many parts come before the run, the run, and how many of those after the dots belong to it."""
    # Without a last term, two examples would fit too many patterns.
    for start in range(len(before) - (0 if after else 2)):
        for used in range(len(after), -1 if not after else 0, -1):
            if found := _fit(before[start:], after[:used], index):
                if start and len(before) - start == 1 and None not in map(literal, before[start - 1 :]):
                    reader.guesses.append("the numbers before the dots do not count up in equal steps")
                return start, _Run(index, *found), used
        is_tried = start < 2 and max(len(before) - start, len(after)) > 1  # it is slow, and needs two examples
        least = 0 if not after else 1 if len(before) - start > 1 else 2
        for used in range(min(len(after), 3), least - 1, -1) if is_tried else ():
            if found := general_term(tuple(before[start:]), tuple(after[:used]), index):
                if not after and len(before) - start < 4:
                    reader.guesses.append("three terms of a series may go on in another way")
                return start, _Run(index, *found), used
    return None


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
    if last and set(ends[0]) <= {""} and ends[0].get("", 0) < len(first) + len(last) - 1:
        return None  # as in 1, 0, ..., 0, which has already ended before its dots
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
