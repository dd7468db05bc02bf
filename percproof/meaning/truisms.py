"""Steps of which a confirmation would say nothing, or the wrong thing."""

from __future__ import annotations

from percproof.expr.printing import to_latex
from percproof.expr.tree import INFINITY, Expr, node
from percproof.meaning.context import Context
from percproof.meaning.stance import CONDITION
from percproof.meaning.workspace import Place, Read
from percproof.notation.ellipses import PATTERN
from percproof.notation.vocabulary import Vocabulary

_INFINITIES = (INFINITY, node("neg", INFINITY))


def nothing_to_check(read: Read, main: Context, vocabulary: Vocabulary) -> str:
    tree = read.tree
    products = tree.find("mul", "dot") if "abstract algebra" in vocabulary.topics else []
    if any(sum(factor.op != "num" for factor in part.args) > 1 for part in products):
        return "its products may not commute"
    if tree.op != "rel":
        return ""
    left, right = (
        side.args[0] if side.name == "transpose" and side.args[0].op == "diff" else side for side in tree.args
    )
    is_alike = left.free == right.free and to_latex(left) == to_latex(right)
    if is_known(tree, main) or (is_alike and PATTERN not in read.notes.guesses):
        return "it says again what is already given"
    heads = {definition.head for definition in main.reading.definitions}
    defined = {definition.name for definition in main.reading.definitions}
    is_plain_use = all(part in heads for part in tree.find("call") if part.args[0].name in defined)
    if heads and is_plain_use and main.expanded.free and main.expanded.args[0] == main.expanded.args[1]:
        return "it only writes out a definition"
    if tree.name == "!=" and main.expanded.free:
        return CONDITION.reason
    if tree.name[0] in "<>" and main.expanded.free and any(side in _INFINITIES for side in main.expanded.args):
        return "it says that something is finite"
    derivatives = [part.args for part in main.expanded.find("diff")]
    constant = [(body, by) for body, by in derivatives if body.free and not body.free & by.free]
    is_labelled = any(f"_{{{by.name}}}" in name for body, by in constant for name in body.free)  # as p_θ is
    if is_labelled or (constant and constant == derivatives):
        return "an equation for quantities whose dependence on the variables is not stated"
    return ""


def is_known(tree: Expr, context: Context) -> bool:
    """It is an assumption, or a definition's own right side."""
    name = tree.args[0].args[0].name if tree.args[0].op == "call" else tree.args[0].name
    bodies = [known.body for known in context.reading.definitions if known.name == name]
    is_definition = tree.name == "=" and tree.args[0].op in ("sym", "call") and tree.args[1] in bodies
    return is_definition or tree in context.reading.assumptions


def is_plain_condition(tree: Expr, place: Place, main: Context) -> bool:
    """An inequality between lone symbols or numbers, or one that trails a display. If it holds, that is by the way."""
    mention = place.mention
    if tree.op != "rel" or tree.name[0] not in "<>" or not tree.free:
        return False
    is_trailing = mention.formula.display and mention.clause.is_trailing and not mention.opens_formula
    is_bare = all(side.op == "sym" or not side.free for side in main.expanded.args)
    return is_trailing or (is_bare and (bool(main.expanded.free) or place.is_premise))
