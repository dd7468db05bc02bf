"""The value that a line gives to an unknown, and how it is put into a problem."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from msgspec import Struct

from percproof.expr.binding import free_symbols, substitute
from percproof.expr.definitions import Definition, expand
from percproof.expr.tree import BINDERS, TWO, Expr, fn, joined, literal, node, num, sym
from percproof.knowledge.roles import Context, Line, unplaced
from percproof.latex.spelling import stem

_MARKS = re.compile(r"\\(?:hat|tilde)\{((?:[^{}]|\{[^{}]*\})*)\}")
_LABEL = re.compile(r"[_^]\{(?:[^{}#]|\{[^{}]*\})*\}")

Point = dict[Expr, Expr]  # a value for each of some unknowns


class Answer(Struct, frozen=True):
    head: Expr | None  # as written; None where the words name it
    values: tuple[Expr, ...]  # two from a ±


def answer_in(context: Context) -> Answer | None:
    """From "x = 2", from the 3 of "x = 2, 3", or from "the root is 2"."""
    line = context.line
    if line.start is not None or line.sign not in ("=", ""):
        return None
    if not line.sign:
        first = context.listed[0]
        head = context.read(first) if first.mention.clause.signs == ("=",) else None
        is_value = (head is not None and not line.tree.free) or bool(context.introduction[0])
        is_pair = line.tree.op == "and"
        return (
            Answer(head, line.tree.args if is_pair else (line.tree,)) if is_value and context.ends_its_clause else None
        )
    pairs = [
        _solved(*one.args) for one in (line.tree.args if line.tree.op == "and" else [line.tree]) if one.op == "rel"
    ]
    if not pairs or len({head for head, _ in pairs}) > 1:
        return None
    head = pairs[0][0]
    is_tuple = head.op == "matrix" and all(part.op == "sym" for part in entries(head))
    is_circular = any(head in value.walk() for _, value in pairs)
    return (
        Answer(head, tuple(value for _, value in pairs)) if (head.op == "sym" or is_tuple) and not is_circular else None
    )


def _solved(head: Expr, value: Expr) -> tuple[Expr, Expr]:
    is_variance = head.op == "pow" and head.args[1] == TWO and "sigma" in head.args[0].name
    return (head.args[0], fn("sqrt", value)) if is_variance else (head, value)


def entries(array: Expr) -> list[Expr]:
    return [entry for row in array.args for entry in row.args]


def unknown_for(head: Expr, problem: Expr) -> Expr | None:
    """The symbol of the problem that this one is a value of: w for w*, for ŵ with a label, and for w_1."""
    unmarked, members = _MARKS.sub(r"\1", head.name), set(free_symbols(problem))
    for name in (head.name, unmarked, _LABEL.sub("", unmarked)):
        family = [one for one in members if one.name == name]
        if sym(name, *head.args) in family or not all(map(is_numbered, family)):
            return sym(name, *head.args)
    is_value = is_numbered(head) and "'" not in head.name and sym(stem(unmarked)) in members
    return sym(stem(unmarked)) if is_value else None


def assigned(answer: Answer, value: Expr, problem: Expr) -> Point:
    """The unknowns of the problem that one of the answer's values is for."""
    if answer.head is None:
        return {}
    heads, values = [answer.head], [value]
    if answer.head.op == "matrix":
        heads, values = entries(answer.head), entries(value) if value.op == "matrix" else []
    unknowns = [unknown for head in heads if (unknown := unknown_for(head, problem))]
    if not len(heads) == len(unknowns) == len(values):
        return {}
    return {unknown: in_terms_of(problem, one) for unknown, one in zip(unknowns, values, strict=True)}


def in_terms_of(problem: Expr, tree: Expr) -> Expr:
    """With the problem's own μ for an estimate of it."""
    own = {one if is_numbered(one) else one.name for one in free_symbols(problem)}
    estimates = (one for one in free_symbols(tree) if own.isdisjoint([one, one.name]) and _MARKS.match(one.name))
    return replaced(tree, {one: unknown for one in estimates if (unknown := unknown_for(one, problem))})


def other_values(context: Context, problem: Expr, since: Line, own: Point) -> Point:
    """What the lines since, and the rest of its sentence, give to the unknowns that its own values do not mention.
    Rival values give nothing."""
    pairs = [line.tree.args for line in context.since(since) if line.is_equation and line.start is None]
    for place in context.own[context.place.position + 1 :]:
        if place.mention.clause.signs[:1] == ("=",) and (left := context.read(place)):
            pairs += [(left, right) for right in [context.read(place, 1)] if right]
    found: dict[Expr, set[Expr]] = {}
    mentioned = {*own, *(symbol for value in own.values() for symbol in free_symbols(value))}
    for head, value in (_solved(*pair) for pair in pairs):
        if head.op == "sym" and (unknown := unknown_for(head, problem)) and unknown not in mentioned:
            found.setdefault(unknown, set()).add(unplaced(in_terms_of(problem, value)))
    return {unknown: values.pop() for unknown, values in found.items() if len(values) == 1}


def name_of(head: Expr) -> str:
    return head.args[0].name if head.op == "call" else head.name


def replaced(tree: Expr, changes: Mapping[Expr, Expr]) -> Expr:
    return rewritten(tree, changes.get) if changes else tree


def rewritten(tree: Expr, change: Callable[[Expr], Expr | None]) -> Expr:
    return change(tree) or tree.map(lambda child: rewritten(child, change))


def put(tree: Expr, values: Mapping[Expr, Expr]) -> Expr:
    """The tree at these values, one after another."""
    for unknown, value in values.items():
        tree, alone = _singled_out(tree, unknown) if unknown.args else (tree, unknown)
        tree = substitute(tree, {alone.name: value})
    return tree


def put_everywhere(tree: Expr, values: Mapping[Expr, Expr]) -> Expr:
    """The same, where a value for π_k is one for every k."""
    for unknown, value in values.items():
        is_general = unknown.args and all(index.op == "sym" for index in unknown.args)
        tree = expand(tree, [Definition(unknown, value)]) if is_general else put(tree, {unknown: value})
    return tree


def _singled_out(tree: Expr, member: Expr) -> tuple[Expr, Expr]:
    """The tree with a symbol of its own for one member of a family, also where a sum runs over them all."""
    indices = iter(index.name for index in member.args)
    alone = sym(re.sub("#", lambda _: next(indices, ""), member.name))
    outer = {f"{position}": index for position, index in enumerate(member.args)}  # so that no sum captures them

    def changed(part: Expr, bound: frozenset[str]) -> Expr:
        if part == member and bound.isdisjoint(member.free):
            return alone
        if part.op == "sym" and part.name == member.name and not (is_numbered(part) and is_numbered(member)):
            is_it = [fn("kronecker", index, sym(name)) for index, name in zip(part.args, outer, strict=True)]
            return node("add", part, node("mul", *is_it, minus(alone, part)))
        inner = bound | part.args[0].free if part.op in BINDERS else bound
        if part.op == "diff" and part.args[1] != member:
            return part.with_args(changed(part.args[0], bound), part.args[1])
        return part.map(lambda child: changed(child, inner))

    return substitute(changed(tree, frozenset()), outer), alone


def is_numbered(member: Expr) -> bool:
    return all(literal(index) is not None for index in member.args)


def shift_of(index: Expr) -> tuple[str, int] | None:
    """n and 2, for n + 2. A number has no letter."""
    letters, total = [], 0
    for term in index.args if index.op == "add" else (index,):
        if (value := literal(term)) is not None and value.denominator == 1:
            total += int(value)
        elif term.op == "sym" and not term.args:
            letters.append(term.name)
        elif term.op == "add" and (inner := shift_of(term)):
            letters, total = letters + [inner[0]] * bool(inner[0]), total + inner[1]
        else:
            return None
    return None if letters[1:] else ("".join(letters), total)


def shifted(letter: str, offset: int) -> Expr:
    return num(offset) if not letter else node("add", sym(letter), num(offset)) if offset else sym(letter)


def minus(left: Expr, right: Expr) -> Expr:
    return node("add", left, node("neg", right))


def all_of(statements: Iterable[Expr]) -> Expr:
    return joined("and", [part for one in dict.fromkeys(statements) for part in _conjuncts(one)])


def _conjuncts(statement: Expr) -> Iterator[Expr]:
    yield from (part for one in statement.args for part in _conjuncts(one)) if statement.op == "and" else [statement]


def degree(tree: Expr, names: frozenset[str]) -> int | None:
    """That of a polynomial in these symbols, or None if it is not one."""
    if names.isdisjoint(tree.free):
        return 0
    if tree.op == "sym":
        return 1
    degrees = [found for part in tree.args if (found := degree(part, names)) is not None]
    if tree.op == "sum" and len(degrees) == len(tree.args):
        return degrees[1]
    power = literal(tree.args[1]) if tree.op == "pow" else None
    if len(degrees) < len(tree.args):
        return None
    if tree.op in ("add", "neg", "rel") or tree.name == "transpose" or (tree.op == "div" and not degrees[1]):
        return max(degrees)
    if power is not None and power.denominator == 1 and power > 0:
        return degrees[0] * int(power)
    return sum(degrees) if tree.op in ("mul", "dot") or tree.name == "inner" else None


def may_be_an_answer(context: Context) -> bool:
    """It is not assumed, nor itself set as a problem. "The solution of the system is" leaves it a goal."""
    place = context.place
    return not (place.is_premise or (place.role == "goal" and "answer" not in context.line.said))


def is_one_exercise(context: Context, problem: Line) -> bool:
    """The two are not in different items of a list."""
    then, now = problem.place.sentence.moment, context.place.sentence.moment
    return then.items == now.items or (then.item is None and "solve" in context.line.said)
