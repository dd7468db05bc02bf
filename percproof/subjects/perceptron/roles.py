"""The claims of the perceptron's convergence proof and of its dual form, found in any letters."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from percproof.evidence import Finding
from percproof.expr.tree import ONE, TWO, ZERO, Expr, fn, literal, node, sym
from percproof.knowledge.problems import families, quantities
from percproof.prose.phrases import features
from percproof.subjects import Obligation, Statement
from percproof.subjects.deferring import deferred
from percproof.subjects.perceptron.corrections import corrections, is_a_case
from percproof.subjects.perceptron.dichotomies import counts_of_dichotomies
from percproof.subjects.perceptron.rates import limits
from percproof.subjects.perceptron.updates import (
    Update,
    factors,
    fields_in,
    flat,
    offset,
    plain,
    stem,
    timed_in,
    update_in,
)

_REACH = 50  # statements, on either side of the update
_FLIPPED = {"<=": ">=", "<": ">", ">=": "<=", ">": "<", "=": "="}

Bound = tuple[Expr, str, Expr]


class Roles(Struct, frozen=True):
    """The author's names for the parts of a training run, and what they say of its data."""

    timed: tuple[str, ...]
    update: Update
    pattern: str
    label: str  # empty if the patterns carry their signs
    rate: str
    bias: Update | None = None
    teacher: str = ""
    teacher_bias: str = ""
    start: int | None = None  # the index at which the weights are 0
    # What is 1: the "teacher", the teacher "with bias", its least "field", "each pattern", or at most a "pattern".
    units: tuple[str, ...] = ()
    constants: tuple[Expr, ...] = ()  # relations, each with a constant alone on its left
    counts: tuple[str, ...] = ()  # symbols for the number of updates
    multiplier: str = ""  # of the dual form
    is_signed: bool = False  # a multiplier carries its label
    counts_bare: bool = False  # and leaves out the rate

    @property
    def weights(self) -> set[str]:
        """With the bias, before and after an update."""
        names = {one.name for update in (self.update, self.bias) if update for one in (update.old, update.new)}
        return (names | set(map(stem, names))) - {self.teacher, self.teacher_bias}

    @property
    def known(self) -> set[str]:
        named = {self.pattern, self.label, self.rate, self.teacher, self.teacher_bias, self.multiplier, *self.counts}
        return named | self.weights | {constant.args[0].name for constant in self.constants}


def obligations(statements: Sequence[Statement]) -> Iterator[Obligation]:
    timed = timed_in([statement.tree for statement in statements])
    trees = [plain(statement.tree, timed) for statement in statements]
    yield from corrections(statements, trees, timed)
    yield from limits(statements, trees, timed)
    yield from counts_of_dichotomies(statements)
    offers = list[tuple[int, int, Roles]]()
    for number in (number for number, tree in enumerate(trees) if update_in(tree)):
        near = range(max(0, number - _REACH), min(len(trees), number + _REACH))
        if found := _roles(number, near, statements, trees, timed):
            roles, given = found
            claims = (at for at in near if at not in given and _is_claim(at, statements, trees, roles))
            offers += [(abs(at - number), at, roles) for at in claims]
    for _, at, roles in sorted(offers, key=lambda offer: (not offer[2].teacher, *offer[:2])):
        description, arguments = "what holds in every run of the perceptron", (statements[at].tree, roles)
        yield Obligation(statement=statements[at], description=description, check=check, arguments=arguments)


def _is_claim(at: int, statements: Sequence[Statement], trees: Sequence[Expr], roles: Roles) -> bool:
    """Not a value for one symbol, nor the sign of a field, which says whether a pattern is a mistake."""
    statement, tree = statements[at], trees[at]
    if tree.op != "rel" or tree.name not in _FLIPPED or ZERO in tree.args or statement.is_assumed:
        return False
    # A mistake is what these notes are about, and does not disown a formula.
    if statement.role == "condition" and not _says("mistake", statements[at : at + 3]):
        return False
    if all(side.op in ("sym", "num", "neg") for side in tree.args) or not quantities(tree) <= roles.known:
        return False
    if tree.has("call", "diff"):
        return False
    if update := update_in(tree):
        is_own = not _is_by_entry(update) and update.old.name in roles.weights and update.new.name in roles.weights
        return bool(roles.teacher) and is_own and (roles.label in tree.free or not is_a_case(at, statements, trees))
    if roles.multiplier in tree.free:
        return tree.name == "=" and tree.has("sum")
    goes_on = at > 0 and trees[at - 1].args[1:] == tree.args[:1]
    return bool(roles.teacher) and (goes_on or bool(tree.free & {*roles.weights, *roles.counts}))


def _is_by_entry(update: Update) -> bool:
    return bool(update.old.args) and update.old.args == update.new.args


def _says(feature: str, statements: Sequence[Statement]) -> bool:
    return any(feature in features("duality", one.words) for one in statements)


def _roles(
    number: int, near: range, statements: Sequence[Statement], trees: Sequence[Expr], timed: tuple[str, ...]
) -> tuple[Roles, set[int]] | None:
    """With the statements that gave them."""
    update, around = update_in(trees[number]), sorted(near, key=lambda at: abs(at - number))
    if not update or any(one.op != "sym" for one in factors(update.change)) or _is_by_entry(update):
        return None
    change, bounds = {one.name for one in factors(update.change)}, [*_bounds(near, trees)]
    parts = next(filter(None, (_separation(update, bound) for _, bound in sorted(bounds, key=_loosest))), None)
    teacher, teacher_bias, pattern, label = parts or ("", "", "", "")
    for found, field in (one for at in around if not update_in(trees[at]) for one in fields_in(flat(trees[at]))):
        main = {one.name for one in max(map(factors, field.args if field.op == "add" else [field]), key=len)}
        data = [name for name in change if stem(name) in main]
        if not label and stem(update.old.name) in main and len(data) == 1 and pattern in ("", data[0]):
            pattern, label = data[0], next((name for name in change if stem(name) == found.name), "")
    if any(_is_a_threshold(update, pattern, bound) for _, bound in bounds):
        return None
    rate = change - {pattern, label}
    if not pattern or len(rate) > 1 or rate & families(update.change) or not (teacher or label):
        return None
    others = [one for at in around if (one := update_in(trees[at])) and one.old.name != update.old.name]
    steps = [
        one
        for one in others
        if pattern not in one.change.free and quantities(one.change) <= {label, *rate} | _letters(bounds)
    ]
    biases = (one for one in steps if len(one.old.args) == len(update.old.args) and label in one.change.free)
    roles = Roles(timed, update, pattern, label, min(rate, default=""), next(biases, None), teacher, teacher_bias)
    if teacher_bias and not roles.bias:
        return None
    starts = (trees[at].args[0] for at in around if trees[at].name == "=" and not quantities(trees[at].args[1]))
    start = next((literal(one.args[0]) for one in starts if one.name == update.old.name and one.args), None)
    roles, given = _with_hypotheses(replace(roles, start=None if start is None else int(start)), bounds)
    if _says("unit vector", statements[near.start : near.stop]) and "field" not in roles.units:
        roles = replace(roles, units=(*roles.units, "teacher"))
    if "field" in roles.units and {"teacher", "with bias"} & {*roles.units}:
        return None
    roles = _with_multiplier(roles, near, statements, trees, steps)
    return replace(roles, counts=_counts(roles, near, statements, trees)), given


def _is_a_threshold(update: Update, pattern: str, bound: Bound) -> bool:
    """A rule that also updates on a field that is right but small has other runs."""
    quantity, sign, limit = bound
    fields = (field for _, field in fields_in(flat(quantity)) if stem(pattern) in field.free)
    is_alone = quantity.op in ("mul", "dot", "div") and not limit.free & {update.old.name, pattern}
    return sign[0] == "<" and limit != ZERO and is_alone and any(fields)


def _letters(bounds: Sequence[tuple[int, Bound]]) -> set[str]:
    return {bound.name for _, (quantity, _, bound) in bounds if _length(quantity)}


def _loosest(found: tuple[int, Bound]) -> bool:
    """A hypothesis with the label comes before one with an absolute value."""
    return found[1][0].name == "abs"


def _separation(update: Update, bound: Bound) -> tuple[str, str, str, str] | None:
    """The teacher, its bias, the pattern and the label. The teacher's field on every pattern is bounded below."""
    quantity, sign, _ = bound
    quantity = quantity.args[0] if quantity.op == "div" else quantity
    parts, bias = factors(quantity.args[0] if quantity.name == "abs" else quantity), ""
    if parts[-1].op == "add" and len(parts[-1].args) == 2 and parts[-1].args[1].op == "sym":
        parts, bias = [*parts[:-1], *factors(parts[-1].args[0])], parts[-1].args[1].name
    change, own = update.change.free, {update.old.name, update.new.name}
    teachers = [at for at, one in enumerate(parts) if one.name not in change and not one.args]
    if sign[0] != ">" or any(one.op != "sym" or one.name in own for one in parts) or len(teachers) != 1:
        return None
    teacher = parts.pop(at := teachers[0])
    if not 0 < len(parts) < 3 or (pattern := parts.pop(min(at, len(parts) - 1))).name not in change:
        return None
    if teacher.name == stem(update.old.name) and ZERO in bound:  # it only says that a pattern is no mistake
        return None
    return teacher.name, bias, pattern.name, parts[0].name if parts else ""


def _bounds(near: range, trees: Sequence[Expr]) -> Iterator[tuple[int, Bound]]:
    """Each relation as a quantity, a sign and its bound, either way round. An extreme over the patterns is a bound."""
    for at in (at for at in near if trees[at].op == "rel" and trees[at].name in _FLIPPED):
        (left, right), name = trees[at].args, trees[at].name
        is_chained = at > 0 and trees[at - 1].name == "=" and trees[at - 1].args[1] == left
        found = [(left, name, right), (right, _FLIPPED[name], left)]
        for quantity, sign, bound in [(trees[at - 1].args[0], name, right), *found] if is_chained else found:
            if quantity.op in ("minimum", "maximum"):
                quantity, sign = quantity.args[1], ">=" if quantity.op == "minimum" else "<="
            while quantity.op == "subs":
                quantity = quantity.args[1]
            if bound.op == "pow" and bound.args[1] == TWO and (measured := _length(quantity)):
                quantity, bound = fn("norm", measured), bound.args[0]
            elif bound.op == "mul" and len(bound.args) == 2 and _length(bound.args[1]):
                quantity, bound = node("div", quantity, bound.args[1]), bound.args[0]
            yield at, (quantity, sign, bound)


def _length(tree: Expr) -> Expr | None:
    """The symbol whose length, or squared length, it is."""
    inside, parts = tree.args[0] if tree.op == "pow" else tree, factors(tree)
    if inside.name in ("norm", "abs") and inside.args[0].op == "sym":
        return inside.args[0]
    return parts[0] if parts[0].op == "sym" and parts[1:] == parts[:1] else None


def _with_hypotheses(roles: Roles, bounds: Sequence[tuple[int, Bound]]) -> tuple[Roles, set[int]]:
    own, constants = {roles.teacher, roles.teacher_bias, roles.pattern, roles.label}, dict[str, Expr]()
    units, given = set[str](), set[int]()
    for at, (quantity, sign, bound) in bounds:
        used, measured = quantities(quantity), _length(quantity)
        is_field = {roles.teacher, roles.pattern} <= used and sign[0] == ">"
        is_field &= not roles.label or roles.label in used or any(one.name == "abs" for one in quantity.find("fn"))
        is_joint = used == {roles.teacher, roles.teacher_bias}
        if not used <= own or not (is_field or ((measured or is_joint) and sign[0] != ">")) or used == {roles.label}:
            continue
        if bound == ONE:
            pattern = "each pattern" if sign == "=" else "pattern"
            unit = "field" if is_field else "with bias" if is_joint else "teacher" if roles.teacher in used else pattern
            given |= {at} - ({at} if unit in units else set())
            units.add(unit)
        elif bound.op == "sym" and not bound.args and bound.name not in (*roles.known, *constants):
            constants[bound.name] = Expr("rel", (bound, quantity), _FLIPPED[sign])
            given.add(at)
    return replace(roles, units=tuple(sorted(units)), constants=tuple(constants.values())), given


def _with_multiplier(
    roles: Roles, near: range, statements: Sequence[Statement], trees: Sequence[Expr], steps: Sequence[Update]
) -> Roles:
    """One more family in a sum that gives the weights, if it has an update of its own or is said to count mistakes."""
    for at in (at for at in near if trees[at].name == "=" and trees[at].has("sum") and roles.pattern in trees[at].free):
        if len(found := families(trees[at]) - roles.known) == 1 and trees[at].free & roles.weights:
            step = next((one.change for one in steps if one.old.name in found), None)
            if step or _says("count", statements[max(0, at - 4) : at + 5]):
                return replace(roles, multiplier=min(found), is_signed=bool(step and roles.label in step.free))
    return roles


def _counts(roles: Roles, near: range, statements: Sequence[Statement], trees: Sequence[Expr]) -> tuple[str, ...]:
    """The indices of the weights, and a symbol that is the only new one in several bounds, or is said to count."""
    indices = (use.args[0] for at in near for use in trees[at].find("sym") if use.name in roles.weights and use.args)
    letters = {name for index in indices if offset(index) is not None for name in index.free}
    votes, known = Counter[str](), roles.known | letters
    for at in (at for at in near if trees[at].op == "rel" and trees[at].name[0] in "<>" and ZERO not in trees[at].args):
        new = quantities(trees[at]) - known
        if len(new) == 1 and trees[at].free & known and not new & families(trees[at]):
            is_alone = sym(min(new)) in trees[at].args and not trees[at].free & {*roles.weights, roles.pattern}
            votes[min(new)] += 1 + (is_alone and _says("mistake", statements[max(0, at - 1) : at + 2]))
    return tuple(sorted(letters | {name for name, count in votes.most_common(1) if count > 1}))


def check(tree: Expr, roles: Roles) -> Finding:
    found: Finding = deferred("percproof.subjects.perceptron.runs", "check_claim")(tree, roles)
    return found
