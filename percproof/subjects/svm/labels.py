"""Expressions that the words before them call the margin, or the hinge loss, and weights with a raised t."""

import re
from collections.abc import Iterator

from percproof.evidence import Finding
from percproof.expr.binding import free_names, fresh
from percproof.expr.definitions import ExpansionError, expand
from percproof.expr.tree import ONE, ZERO, Expr, node, rel
from percproof.knowledge.problems import transposed
from percproof.subjects import Obligation, Passage, Statement
from percproof.subjects.svm.vocabulary import vectors

_NAMING = r"(?:\s+(?:is|equals|of|then|thus|just|simply|given by|defined as)\b|\s*[为是:：=,(（]|\s*等于)*\s*$"
_MARGIN = re.compile(rf"(?:\bmargin(?:\s+(?:length|width|size))?|间隔(?:长度|宽度|大小)?){_NAMING}", re.I)
_HINGE = re.compile(rf"(?:\bhinge[\s-]+loss(?:\s+function)?|(?:合页|铰链|hinge)\s*损失(?:函数)?){_NAMING}", re.I)
# Words that make it something else: the squared hinge loss, half the margin, "to maximise the margin, ...".
_ALTERED = re.compile(
    r"squar|invers|reciproc|half|functional|smooth|huber|multi|averag|total|mean|weighted|generali[sz]|scaled|gradient"
    r"|derivative|m(?:ax|in)imi[sz]|平方|倒数|一半|函数间隔|平均|最[大小]化|梯度|导数",
    re.I,
)
_REACH = 30  # characters before the name in which such a word counts
_ONE_SIDED = re.compile(r"(?:closest|nearest) (?:\w+ )?(?:point|example|sample)|最近的?(?:点|样本)", re.I)
_TWO_SIDED = re.compile(r"width|twice|both sides|either side|between the two|street|宽|两[倍侧个条]", re.I)
_LABELS = ("y", "t")


def margin_obligations(passage: Passage) -> Iterator[Obligation]:
    # Many authors mean the width of the whole band, so that is a slip only where the margin is defined otherwise.
    either_sense = not _ONE_SIDED.search(passage.text) or bool(_TWO_SIDED.search(passage.text))
    for statement in _labelled(passage, _MARGIN):
        value = statement.tree.args[1] if statement.tree.name == "=" else statement.tree
        is_length = value.op == "div" or statement.role == "label"
        if is_length and len(value.free) == 1 and value.free == vectors(value):
            yield Obligation(
                statement=statement,
                description="the margin is the distance from the separator to the closest point",
                name="margin-is-inverse-norm",
                check=check_margin,
                arguments=(value, int(either_sense)),
            )


def check_margin(tree: Expr, either_sense: int) -> Finding:
    from percproof.subjects.svm.margin import judge

    return judge(tree, bool(either_sense))


def hinge_obligations(passage: Passage) -> Iterator[Obligation]:
    for statement in _labelled(passage, _HINGE):
        loss = statement.tree.args[1] if statement.tree.name == "=" else statement.tree
        if loss.op != "rel" and (agreement := _agreement(loss, statement)):
            slack = fresh(r"\xi", free_names(statement.tree))
            feasible = node("and", rel(slack, ">=", ZERO), rel(agreement, ">=", node("add", ONE, node("neg", slack))))
            yield Obligation(
                statement=statement,
                description="the hinge loss is the least slack that the margin constraint allows",
                name="hinge-is-least-slack",
                claim=node("iff", rel(slack, ">=", loss), feasible),
            )


def transposes(passage: Passage) -> Iterator[Obligation]:
    """The weights have a length, so w^t before a factor is their transpose and no power."""
    weights = {name for statement in passage.statements for name in vectors(statement.tree)}

    def meant(part: Expr) -> Expr:
        first = part.args[0] if part.op == "mul" else part
        if part.op == "mul" and first.op == "pow" and first.args[0].name in weights:
            part = part.replaced((0,), transposed(first))
        return part.map(meant)

    for statement in passage.statements:
        is_claim = statement.role in ("claim", "condition") and statement.tree.name == "=" and statement.tree.has("sum")
        if is_claim and (claim := meant(statement.tree)) != statement.tree:
            yield Obligation(statement=statement, description="with the weights transposed", claim=claim)


def _labelled(passage: Passage, naming: re.Pattern[str]) -> Iterator[Statement]:
    for statement in passage.statements:
        name = naming.search(statement.words) if statement.role not in ("objective", "constraint") else None
        if name and not _ALTERED.search(statement.words, max(0, name.start() - _REACH)):
            yield statement


def _agreement(tree: Expr, statement: Statement) -> Expr | None:
    """The label times the output, in the symbols of the expression, if it is clear which they are."""
    if tree.has("sum") or not any(part.op == "fn" and part.name in ("max", "min") for part in tree.walk()):
        return None
    atoms = list(dict.fromkeys(_atoms(tree)))
    labels = [atom for atom in atoms if atom.op == "sym" and atom.name.split("_")[0].split("^")[0] in _LABELS]
    if len(atoms) == 2 and labels:
        return node("mul", *atoms)
    if len(atoms) == 1 and not labels and atoms[0].op == "sym":
        try:
            return atoms[0] if expand(atoms[0], statement.definitions) == atoms[0] else None
        except ExpansionError:
            return None
    return None


def _atoms(tree: Expr) -> Iterator[Expr]:
    """Symbols, calls and outputs such as w.x - b."""
    is_output = tree.op == "add" and len(tree.args) == 2 and _is_inner(tree.args[0]) and free_names(tree.args[1])
    if tree.op in ("sym", "call") or _is_inner(tree) or is_output:
        yield tree
    else:
        for child in tree.args:
            yield from _atoms(child)


def _is_inner(tree: Expr) -> bool:
    return tree.name == "inner" or (tree.op == "mul" and len(tree.args) == 2 and tree.args[0].name == "transpose")
