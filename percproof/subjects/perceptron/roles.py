"""The perceptron's update and the claims of its convergence proof, found in any letters."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec import Struct

from percproof.evidence import Finding
from percproof.expr.tree import ONE, ZERO, Expr, literal, sym
from percproof.knowledge.problems import base_name, quantities
from percproof.prose.phrases import features
from percproof.subjects import Obligation, Statement
from percproof.subjects.deferring import deferred
from percproof.subjects.perceptron.corrections import corrections, factors

_REACH = 40  # statements, on either side of the update
_FLIPPED = {"<=": ">=", "<": ">", ">=": "<=", ">": "<"}


class Roles(Struct, frozen=True):
    """The author's names for the parts of a training run, and what they say of its data."""

    weights: str
    pattern: str
    label: str  # empty if the patterns carry their signs
    teacher: str
    rate: str
    counter: str  # the index of the weights in the update
    lag: int | None  # if that index numbers the patterns too, how far a pattern's is ahead of the weights that it meets
    start: int | None  # the index at which the weights are 0
    least_field: bool  # the teacher is scaled so that its least field is 1, and not to length 1
    has_unit_teacher: bool
    has_unit_patterns: bool
    constants: tuple[Expr, ...] = ()  # relations, each with a constant alone on its left


def plain(tree: Expr) -> Expr:
    return sym(base_name(tree.name), *map(plain, tree.args)) if tree.op == "sym" else tree.map(plain)


def offset(index: Expr) -> int | None:
    """Of an index that is a letter, give or take a number."""
    terms = index.args if index.op == "add" else (index,)
    numbers = [value for term in terms if (value := literal(term)) is not None]
    return int(sum(numbers)) if [term.op for term in terms if literal(term) is None] == ["sym"] else None


def obligations(statements: Sequence[Statement]) -> Iterator[Obligation]:
    trees = [plain(statement.tree) for statement in statements]
    updates = [number for number, tree in enumerate(trees) if _update(tree)]
    asked = set[int]()
    yield from corrections(statements)
    for number in reversed(updates):
        near = range(max(0, number - _REACH), min(len(trees), number + _REACH))
        if not (found := _roles(trees[number], [trees[at] for at in near])):
            continue
        roles, given = found
        known = {roles.weights, roles.pattern, roles.label, roles.teacher, roles.rate}
        known |= {constant.args[0].name for constant in roles.constants}
        counters = {
            name for at in near for use in trees[at].find("sym") if use.name == roles.weights for name in use.free
        }
        for at in (at for at in near if at >= number and at not in asked and trees[at] not in given):
            statement, tree = statements[at], trees[at]
            others, has_mistakes = (
                quantities(tree) - known - counters,
                "mistake" in features("duality", statement.words),
            )
            is_count = has_mistakes and tree.name in _FLIPPED and roles.weights not in tree.free
            is_count &= len(others) == 1 and sym(min(others, default="")) in tree.args
            # A mistake is what these notes are about, and does not disown a formula.
            is_meant = statement.role in ("claim", "definition") or (has_mistakes and statement.role == "condition")
            is_relation = tree.op == "rel" and tree.name in ("=", *_FLIPPED)
            if is_relation and is_meant and (is_count or not others) and _is_claim(tree, roles, known):
                asked.add(at)
                description = "what holds in every run of the perceptron"
                yield Obligation(
                    statement=statement, description=description, check=check, arguments=(statement.tree, roles)
                )


def _is_claim(tree: Expr, roles: Roles, known: set[str]) -> bool:
    """Not a value for one symbol, nor the sign of a field, which says whether a pattern is a mistake."""
    if ZERO in tree.args or all(side.op in ("sym", "num", "neg") for side in tree.args) or not tree.free & known:
        return False
    return roles.weights in tree.free or bool(quantities(tree) - known)


def _update(tree: Expr) -> tuple[Expr, list[Expr]] | None:
    """The weights before it, and the factors of what it adds to them."""
    if (tree.op, tree.name) != ("rel", "=") or tree.args[1].op != "add" or len(tree.args[1].args) != 2:
        return None
    after, (before, change) = tree.args[0], tree.args[1].args
    if (after.op, before.op, len(after.args), len(before.args)) != ("sym", "sym", 1, 1) or after.name != before.name:
        return None
    later, earlier = offset(after.args[0]), offset(before.args[0])
    is_step = earlier is not None and later == earlier + 1 and after.args[0].free == before.args[0].free
    return (before, factors(change)) if is_step and all(one.op == "sym" for one in factors(change)) else None


def _roles(update: Expr, trees: Sequence[Expr]) -> tuple[Roles, list[Expr]] | None:
    """With the statements that gave them. The teacher is the vector whose field on every pattern is bounded below."""
    before, change = _update(update) or (update, [])
    names, given = {one.name for one in change}, list[Expr]()
    bounds = [(tree, *bound) for tree in trees for bound in _bounds(tree)]
    for _, field, sign, _ in bounds:
        parts = factors(field.args[0] if field.op == "div" else field)
        teachers = [one.name for one in parts if one.name not in names and not one.args]
        data = [one for one in parts if one.name in names]
        if sign[0] == ">" and len(teachers) == 1 and 0 < len(data) == len(parts) - 1 and before.name not in teachers:
            break
    else:
        return None
    *label, pattern = data
    rate = names - {one.name for one in data}
    if len(label) > 1 or len(rate) > 1 or any(one.args for one in change if one.name in rate):
        return None
    (teacher,), (counter,) = teachers, before.args[0].free
    own, constants, scales = {teacher, *(one.name for one in data)}, dict[str, Expr](), set[str]()
    for tree, quantity, sign, bound in bounds:
        is_length = _is_length(quantity)
        if not quantities(quantity) <= own or not quantity.free & own or quantity.op == "sym":
            continue
        if bound == ONE:
            scales.add(("teacher" if teacher in quantity.free else "pattern") if is_length else "field")
        elif bound.op != "sym" or bound.args or bound.name in (*own, *rate, counter) or bound.name in constants:
            continue
        else:
            constants[bound.name] = Expr("rel", (bound, quantity), _FLIPPED.get(sign, sign))
        given.append(tree)
    if {"field", "teacher"} <= scales:
        return None
    starts = [tree.args[0] for tree in trees if tree.name == "=" and tree.args[1:] == (ZERO,)]
    start = next((literal(one.args[0]) for one in starts if one.name == before.name and one.args), None)
    used = next(one for one in change if one.name == pattern.name)
    ahead = offset(used.args[0]) if used.args and counter in used.args[0].free else None
    roles = Roles(
        *(before.name, pattern.name, label[0].name if label else "", teacher, min(rate, default=""), counter),
        lag=None if ahead is None else ahead - (offset(before.args[0]) or 0),
        start=None if start is None else int(start),
        least_field="field" in scales,
        has_unit_teacher="teacher" in scales,
        has_unit_patterns="pattern" in scales,
        constants=tuple(constants.values()),
    )
    return roles, given


def _bounds(tree: Expr) -> Iterator[tuple[Expr, str, Expr]]:
    """A relation as a quantity, a sign and its bound, either way round. An extreme over the patterns is a bound."""
    if tree.op != "rel" or tree.name not in ("=", *_FLIPPED):
        return
    for (quantity, bound), sign in ((tree.args, tree.name), (tree.args[::-1], _FLIPPED.get(tree.name, "="))):
        if quantity.op in ("minimum", "maximum"):
            quantity, sign = quantity.args[1], ">=" if quantity.op == "minimum" else "<="
        yield quantity, sign, bound


def _is_length(tree: Expr) -> bool:
    inside = tree.args[0] if tree.op == "pow" else tree
    return inside.name in ("norm", "abs") and inside.args[0].op == "sym"


def check(tree: Expr, roles: Roles) -> Finding:
    found: Finding = deferred("percproof.subjects.perceptron.runs", "check_claim")(tree, roles)
    return found
