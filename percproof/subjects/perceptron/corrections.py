"""An update must move the author's own field of a pattern towards its label, or the output towards its target."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from random import Random

from percproof.evidence import Finding
from percproof.expr.binding import substitute
from percproof.expr.tree import Expr, literal, node, rel
from percproof.prose.phrases import features
from percproof.subjects import Obligation, Statement
from percproof.subjects.perceptron.updates import Update, factors, fields_in, flat, label_for, plain, update_in

_REACH = 15  # statements
_MAX_DRAWS = 200
_FAR = 20  # a target that no drawn field meets


def corrections(statements: Sequence[Statement], trees: Sequence[Expr], timed: tuple[str, ...]) -> Iterator[Obligation]:
    for number, statement in enumerate(statements):
        if not (update := update_in(trees[number])):
            continue
        places = sorted(
            range(max(0, number - _REACH), min(len(trees), number + _REACH)), key=lambda at: abs(at - number)
        )
        near = [trees[at] for at in places[1:]]
        if any(term.args[0] == update.new != update.old for tree in near for term in tree.find("neg")):
            continue  # a change that is then subtracted
        if number and _is_right(trees[number - 1]) and not {*statement.words} & {*".;。；\n"}:
            continue
        if found := _to_its_label(update, near, is_a_case(number, statements, trees)) or _to_its_target(update, near):
            description = "an update must move the field of its pattern towards the label"
            arguments = statement.tree, timed, *found
            yield Obligation(statement=statement, description=description, check=check, arguments=arguments)


def _is_right(tree: Expr) -> bool:
    """An update that is said to be for a pattern on the right side corrects nothing."""
    return tree.name == ">" and literal(tree.args[1]) == 0 and any(fields_in(flat(tree)))


def is_a_case(number: int, statements: Sequence[Statement], trees: Sequence[Expr]) -> bool:
    """It may be for one class, and so rightly have no label."""
    own, near = flat(trees[number]), trees[max(0, number - 4) : number + 5]
    others = [tree for tree in near if tree.name == "=" and tree.args[0].op == "sym" and flat(tree) != own]
    said = " ".join(one.words for one in statements[max(0, number - 1) : number + 2])
    is_split = any(
        flat(tree.args[0]) == own.args[0] if update_in(tree) else literal(tree.args[1]) in (1, -1) for tree in others
    )
    return is_split or "class" in features("duality", said)


def _to_its_label(update: Update, near: Sequence[Expr], may_be_a_case: bool) -> tuple[Expr, Expr] | None:
    """The change has what the field multiplies its head by, and otherwise only the label and a rate."""
    head, used = flat(update.old), factors(flat(update.change))
    if any(one.op not in ("sym", "num") for one in used):
        return None
    for label, field in (found for tree in near if not update_in(tree) for found in fields_in(flat(tree))):
        terms = [factors(term) for term in (field.args if field.op == "add" else [field])]
        if not (own := next((term for term in terms if head in term), None)):
            continue
        wanted = {one for one in own if own.count(one) == 1} - {head, label}
        is_labelled = label in used or label in own or not may_be_a_case
        extra = {one for one in used if one.op == "sym"} - wanted - {label}
        if is_labelled and wanted <= {*used} and len(extra) < 2 and not any(one.name in field.free for one in extra):
            return label, field
    return None


def _to_its_target(update: Update, near: Sequence[Expr]) -> tuple[Expr, Expr] | None:
    """As in η (t - o) x. The output o has the weights in it, or in its definition, or is the target with a hat."""
    head, used = flat(update.old), factors(flat(update.change))
    errors = [one for one in used if one.op == "add" and [term.op == "neg" for term in one.args] == [False, True]]
    rest = [one for one in used if one not in errors and one.op != "num"]
    if len(errors) != 1 or len(rest) > 2 or any(one.op != "sym" for one in rest):
        return None
    first, second = errors[0].args[0], errors[0].args[1].args[0]
    others = [flat(tree) for tree in near if not update_in(tree)]
    defined = {tree.args[0]: tree.args[1] for tree in others if tree.name == "="}
    field = next(filter(None, (_field_of(head, rest, tree) for tree in (first, second, *others))), None)
    for target, output in ((first, second), (second, first)):
        is_defined = output in defined and head.name in defined[output].free and target not in defined
        if field and target.op == "sym" and (is_defined or output == field or output.name == rf"\hat{{{target.name}}}"):
            return node("add", target, node("neg", output)), field
    return None


def _field_of(head: Expr, rest: Sequence[Expr], tree: Expr) -> Expr | None:
    """Weights times the pattern among `rest`, or a sum of such a product and a bias. Only a rate may be left over."""
    for part in tree.find("add", "mul"):
        terms = [factors(term) for term in (part.args if part.op == "add" else [part])]
        is_field = sorted(map(len, terms)) in ([2], [1, 2]) and all(one.op == "sym" for term in terms for one in term)
        own = next((term for term in terms if head in term), [])
        left_over = {one.name for one in {*rest} - {*own}}
        if is_field and own and {*own} - {head} <= {*rest} and len(left_over) < 2 and not left_over & part.free:
            return part
    return None


def check(tree: Expr, timed: tuple[str, ...], label: Expr, field: Expr) -> Finding:
    from percproof.subjects.claims import Sense, judged  # it loads the engine

    def worlds(written: Expr) -> Iterator[list[tuple[Expr, dict[str, Fraction]]]]:
        if written.args[0] != tree.args[0] or not (update := update_in(plain(written, timed))):
            raise ValueError("it updates something else")
        head = flat(update.old)
        moved = substitute(field, {head.name: node("add", head, flat(update.change))})
        raised = rel(node("mul", label, moved), ">", node("mul", label, field))
        for rng in map(Random, range(_MAX_DRAWS)):
            values = {name: Fraction(rng.randint(1, 9), 4) for name in sorted(raised.free)}
            values |= {name: values[name] * rng.choice((1, -1)) for name in sorted(field.free)}
            sign = rng.choice((1, -1))
            signed = (one.name for one in label.find("sym") if one.name not in field.free)
            size = _FAR if label.free & field.free else 1
            yield [(raised, values | {name: Fraction(size * sign * (-1) ** k) for k, name in enumerate(signed)})]

    sense = Sense("for either label, at any positive rate", worlds)
    return judged(tree, [sense], "exact updates", label_for(tree, label.name))
