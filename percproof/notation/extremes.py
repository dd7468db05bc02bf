"""Maxima, minima, suprema and infima, and the places at which they are taken."""

from __future__ import annotations

from collections.abc import Sequence

from percproof.expr.binding import fresh
from percproof.expr.tree import ONE, Expr, fn, node, num
from percproof.latex.spelling import NotUnderstoodError, core, factors, is_group, is_letter, items, letters
from percproof.notation import members, ranges
from percproof.notation.base import BaseReader

_OPERATORS = {"min": "minimum", "inf": "minimum", "max": "maximum", "sup": "maximum"}
UNATTAINED = "an extreme may lie at a point that no test meets"


def read_extreme(reader: BaseReader, syntax: Expr) -> Expr:
    body, lower, upper = syntax.args
    op, clauses = _OPERATORS[syntax.name], list(ranges.clauses_of(lower))
    written = _variables(clauses, syntax)
    subscripts = letters(node("list", *(script.args[1] for script in body.find("script"))))
    are_indices = all(
        is_letter(one) and one.name in subscripts | {*"ijklmn", *reader.vocabulary.upper_indices} for one in written
    )
    is_plain = all(clause.op != "chain" or _gives_a_range(clause) for clause in clauses)
    if syntax.name in ("min", "max") and (upper.op != "none" or are_indices) and is_plain:
        return ranges.read_sum(reader, syntax, op)
    reader.guesses.append(f"it is not known what the {op} is taken over")
    reader.guesses.append(UNATTAINED)
    is_member = len(clauses) == 1 and clauses[0].op == "chain" and clauses[0].name == r"\in"
    label = members.label_of(reader, clauses[0].args[1] if is_member else lower)
    variables = [members.read_variable(reader, one) for one in written]
    members.doubt_a_moving_set(reader, letters(lower) - {core(one).name for one in written})
    with reader.binding(*(variable.name for variable in variables)):
        tree = reader.read(body)
    expanded = reader.table.expanded(tree)
    if any(variable.name not in expanded.free for variable in variables):
        reader.unsure.append(f"it is not said how the {op} depends on its variable")
    index = fresh("k", reader.taken(tree))
    return node(op, index, members.at_member(reader, tree, variables, label, index), ONE, members.size(label))


def _gives_a_range(clause: Expr) -> bool:
    signs = clause.name.split()
    return (signs == [r"\in"] and not is_group(clause.args[1], "{}")) or signs == ["="] or len(signs) > 1


def _variables(clauses: Sequence[Expr], syntax: Expr) -> list[Expr]:
    """Those that stand alone or in a set, or else the one that the first condition is on."""
    found: list[Expr] = []
    for clause in clauses:
        if clause.op != "chain":
            found += [symbol for part in factors(clause) for symbol in ranges.symbols_in(part)]
        elif clause.name == r"\in" or not found:
            side = clause.args[len(clause.args) == 3 or not letters(clause.args[0])]
            found += ranges.symbols_in(core(side).args[0] if is_group(core(side), "norm", "||") else side)
    if not found:
        raise NotUnderstoodError("it is not clear what this extreme is taken over", syntax)
    return list(dict.fromkeys(found))


def of_a_built_set(name: Expr, group: Expr) -> Expr | None:
    r"""`\sup \{ f(x) : x \in S \}`, as if the conditions were a subscript."""
    if name.op != "word" or name.name not in _OPERATORS or not is_group(group, "{}") or len(group.args) != 1:
        return None
    if (built := group.args[0]).op != "chain" or built.name != "|":
        return None
    value, conditions = built.args
    if value.op == "chain":  # {x ∈ S : ...}
        value, conditions = value.args[0], node("list", value, *items(conditions))
    return Expr("big", (value, conditions, node("none")), name.name, group.span)


def at_the_same_place(reader: BaseReader, sides: Sequence[Expr]) -> Sequence[Expr] | None:
    """Two argmins agree if one objective rises in proportion to the other, once logarithms and squares are alike.

    That is an equation in three points, so a test tells apart what a search for the two minima might not.
    """
    operators = [_whole_operator(side) for side in sides]
    if not all(one.op == "big" and one.name.startswith("arg") for one in operators):
        return None
    (_, lower, _), (_, other, _) = (one.args for one in operators)
    if lower != other:
        raise NotUnderstoodError("the two optima are taken over different things", other)
    written = _variables(list(ranges.clauses_of(lower)), lower)
    variables = [members.read_variable(reader, one) for one in written]
    with reader.binding(*(variable.name for variable in variables)):
        objectives = _alike(reader, *(reader.read(one.args[0]) for one in operators))
    reader.guesses.append("two objectives may have the same optimum for another reason")
    if any(variable.name not in reader.table.expanded(tree).free for variable in variables for tree in objectives):
        reader.unsure.append("it is not said how an objective depends on its variable")
    label = members.label_of(reader, lower)
    rises = []
    for operator, tree in zip(operators, objectives, strict=True):
        points = (num(at) for at in (1, 2, 3))
        start, *ends = (members.at_member(reader, tree, variables, label, point) for point in points)
        pairs = [(end, start) if operator.name == "argmin" else (start, end) for end in ends]
        rises.append([node("add", high, node("neg", low)) for high, low in pairs])
    return [node("mul", own[0], fn("abs", others[1])) for own, others in (rises, rises[::-1])]


def _whole_operator(side: Expr) -> Expr:
    """An objective runs to the end of its side."""
    if side.op == "add" and side.args[0].op == "big":
        first, *rest = side.args
        return first.with_args(side.with_args(first.args[0], *rest), *first.args[1:])
    return side


def _alike(reader: BaseReader, first: Expr, second: Expr) -> list[Expr]:
    """With the logarithm or the square of one objective, if the other seems to have been given one."""
    objectives = [first, second]
    expanded = [reader.table.expanded(tree) for tree in objectives]
    for at, (own, other) in enumerate([expanded, expanded[::-1]]):
        has_more_logs = _count(other, "log") - _exponentials(other) > _count(own, "log") - _exponentials(own)
        if has_more_logs and not _count(own, "log"):
            objectives[at] = fn("log", objectives[at])
        elif own.op == "fn" and own.name in ("norm", "abs", "sqrt") and other.op != "fn":
            objectives[at] = node("pow", objectives[at], num(2))
    return objectives


def _count(tree: Expr, name: str) -> int:
    return sum(part.name == name for part in tree.find("fn", "const"))


def _exponentials(tree: Expr) -> int:
    return _count(tree, "exp") + _count(tree, "e")
