"""The objective of an optimisation problem."""

from __future__ import annotations

from msgspec.structs import replace

from percproof.expr.tree import Expr, node
from percproof.latex.spelling import NotUnderstoodError, core, items, letters
from percproof.notation.reader import Reader
from percproof.prose.phrases import grammar
from percproof.steps.sites import Site, span_of
from percproof.steps.step import Step

_SENSES = {"min": "minimise", "max": "maximise"}
_MISPRINT = "an objective has no relation in it: this sign looks like an OCR slip for the bracket of an inner product"


def objective(site: Site) -> list[Step]:
    """The steps of the clause, if it is an objective."""
    clause, before = site.clause, site.place.mention.before
    body, variables = clause.sides[0], tuple[Expr, ...]()
    terms = body.args if body.op == "add" else (body,)
    is_posed = site.formula.display or grammar(r"[\s,]*(?!<and>)<constraint>").match(site.place.mention.after)
    if terms[0].op == "big" and terms[0].name in ("min", "max", "argmin", "argmax") and is_posed:
        sense, variables = _SENSES[terms[0].name[-3:]], items(terms[0].args[1])
        indices = {name for script in body.find("script") for name in letters(script.args[1])}
        if all(variable.name in indices & {*site.setting.vocabulary.indices} for variable in variables) and variables:
            return []
        body = body.with_args(terms[0].args[0], *terms[1:]) if terms[1:] else terms[0].args[0]
        # In "max W(a) = ...", what is named is still a function of the variables, and so not the maximum's value.
        if clause.signs == ("=",) and not terms[1:] and variables and _is_named(body, clause.sides[1], variables):
            clause, body = replace(clause, signs=()), clause.sides[1]
    elif clause.signs or not (asked := [one for one in _SENSES.values() if grammar(rf"<{one}>\W*$").search(before)]):
        return []
    else:
        sense = asked[0]
    span, reader = span_of(site.formula, clause.sides[0], clause.sides[-1]), site.reader()
    misprint = _lost_bracket(reader, body, clause.signs, clause.sides[-1])
    if clause.signs and misprint is None:
        return []
    steps = [Step(span, "condition", _MISPRINT, misprint=misprint[1])] if misprint else []
    try:
        named = [reader.read(v.args[0] if v.op == "chain" else v) for v in variables]
        tree = node(sense, reader.read(misprint[0] if misprint else body), *named).with_span(span)
    except NotUnderstoodError:
        tree = None
    return [*steps, Step(span, "objective", "the objective of an optimisation problem", tree)]


def optimised(site: Site, syntax: Expr) -> Expr | None:
    """The problem of an arg min or an arg max over lone symbols."""
    first, *others = syntax.args if syntax.op == "add" else (syntax,)
    if first.op != "big" or first.name not in ("argmin", "argmax"):
        return None
    body, reader = syntax.with_args(first.args[0], *others) if others else first.args[0], site.reader()
    variables = [
        one.args[0] if one.name == r"\in" and core(one.args[1]).name == r"\mathbb{R}" else one
        for one in items(first.args[1])
    ]
    try:
        named = [reader.read(one) for one in variables]
        return (
            node(_SENSES[first.name[-3:]], reader.read(body), *named) if all(one.op == "sym" for one in named) else None
        )
    except NotUnderstoodError:
        return None


def _is_named(name: Expr, body: Expr, variables: tuple[Expr, ...]) -> bool:
    is_call = name.op == "row" and len(name.args) == 2 and name.args[1].op == "group"
    is_extreme = any(part.name in ("min", "max", "argmin", "argmax") for part in body.find("big"))
    return is_call and not is_extreme and bool(letters(variables[0]) & letters(body))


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
