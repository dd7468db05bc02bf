"""The objective of an optimisation problem."""

from __future__ import annotations

from percproof.expr.tree import Expr, node
from percproof.latex.spelling import NotUnderstoodError, core, items
from percproof.meaning import cues
from percproof.meaning.steps import Step
from percproof.meaning.workspace import Place, Workspace, span_of
from percproof.notation.reader import Reader

_SENSES = {"min": "minimise", "max": "maximise", "小": "minimise", "大": "maximise"}


def objective(workspace: Workspace, place: Place) -> bool:
    """Add the clause as an objective, if it is one."""
    mention = place.mention
    clause = mention.clause
    body, variables = clause.sides[0], tuple[Expr, ...]()
    terms = body.args if body.op == "add" else (body,)
    asked = cues.OPTIMISING.search(mention.before)
    if terms[0].op == "big" and terms[0].name in ("min", "max", "argmin", "argmax") and mention.formula.display:
        sense, variables = terms[0].name[-3:], items(terms[0].args[1])
        if all(variable.name in workspace.vocabulary.indices for variable in variables) and variables:
            return False
        body = body.with_args(terms[0].args[0], *terms[1:]) if terms[1:] else terms[0].args[0]
    elif asked and not clause.signs:
        sense = (asked[1] or asked[2]).lower()
    else:
        return False
    span, reader = span_of(mention.formula, clause.sides[0], clause.sides[-1]), workspace.reader(mention)
    misprint = _lost_bracket(reader, body, clause.signs, clause.sides[-1])
    if clause.signs and misprint is None:
        return False
    if misprint is not None:
        body = misprint[0]
        reason = (
            "an objective has no relation in it: this sign looks like an OCR slip for the bracket of an inner product"
        )
        workspace.add(Step(span, "condition", reason, misprint=misprint[1]), place)
    try:
        named = [reader.read(v.args[0] if v.op == "chain" else v) for v in variables]
        tree = node(_SENSES[sense], reader.read(body), *named).with_span(span)
    except NotUnderstoodError:
        tree = None
    workspace.add(Step(span, "objective", "the objective of an optimisation problem", tree), place)
    return True


def _lost_bracket(
    reader: Reader, body: Expr, signs: tuple[str, ...], rest: Expr
) -> tuple[Expr, tuple[tuple[int, int], str]] | None:
    r"""`\sum a_i a_j \leq u_i \cdot u_j` for `\sum a_i a_j \langle u_i, u_j \rangle`: the right side uses indices
    that are bound on the left. Returns the body as it was meant, and the change to the text."""
    if signs not in (("<=",), ("<",)) or rest.op != "times" or rest.name != r"\cdot":
        return None
    path, bound = tuple[int, ...](), set[str]()
    while (inner := body.at_path(path)).op in ("add", "neg", "big") or (
        inner.op == "row" and inner.args[-1].op == "big"
    ):
        if inner.op == "big":
            bound |= {part.name for part in inner.args[1].walk()}
        path += (0,) if inner.op == "big" else (len(inner.args) - 1,)
    used = {core(part.args[1]).name for part in rest.find("script")}
    first, second = (reader.span(operand) for operand in rest.args)
    end = reader.span(inner)
    if not (used and used <= bound and first and second and end):
        return None
    product = Expr("group", rest.args, "<>", rest.span)
    meant = body.replaced(
        path, Expr("row", (*(inner.args if inner.op == "row" else (inner,)), product), "", inner.span)
    )
    u, v = (reader.formula.tex[slice(*operand.span)] for operand in rest.args if operand.span)
    return meant, ((end[1], second[1]), rf" \langle {u}, {v} \rangle")
