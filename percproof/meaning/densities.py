"""A function that is called a density, or a mass function, claims to have total probability 1."""

from __future__ import annotations

from dataclasses import replace

from percproof.expr.definitions import Definition
from percproof.expr.tree import INFINITY, ONE, ZERO, Expr, Span, joined, node, rel, sym
from percproof.goals import Variable
from percproof.meaning import cues
from percproof.meaning.claims import Claim, checked
from percproof.meaning.context import Notes
from percproof.meaning.steps import Stance, Step
from percproof.meaning.workspace import Place, Read, Workspace


def density_claim(workspace: Workspace, definition: Definition, place: Place, span: Span) -> Step | None:
    head, body, sentence = definition.head, definition.body, place.sentence.text
    is_mass = bool(cues.MASS.search(place.words))
    if head.op != "call" or head.args[1].op != "sym":
        return None
    variable, scope = head.args[1], workspace.scope
    declared = scope.variable(variable.name) or Variable(variable.name)
    # P(X = k), for all k from 0, is a mass function whatever it is called.
    is_mass |= (
        definition.name.startswith("P_{") and len(head.args) == 2 and (declared.kind, declared.low) == ("integer", ZERO)
    )
    if not (is_mass or cues.DENSITY.search(place.words)):
        return None
    if (
        body.has("call", "diff", "integral", "limit", "prob", "prod")
        or variable.name not in body.free
        or declared.shape
    ):
        return None
    is_whole_line = not (is_mass or declared.high) and (body.op == "cases" or bool(cues.WHOLE_LINE.search(sentence)))
    has_support = bool(declared.values or declared.low) or is_whole_line
    first, *others = (rel(total, "=", ONE) for total in _totals(variable, body, declared, is_mass, has_support))
    is_firm = has_support and not cues.PARTIAL.search(sentence)
    # A scale that the text says nothing about is positive.
    assuming = tuple(
        rel(sym(name), ">", ZERO)
        for name in sorted(body.free - {variable.name})
        if not scope.about(name) and "#" not in name
    )
    read = Read(first, Notes(), tuple(("it is 0 outside a shorter range", other) for other in others))
    stance = Stance("firm" if is_firm else "none", "given", "a definition")
    step = checked(workspace, Claim(read, span, place, held=variable.free, assuming=assuming, stance=stance))
    return replace(step, role="definition", tree=rel(head, "=", body), message="its total probability must be 1")


def _totals(variable: Expr, body: Expr, declared: Variable, is_mass: bool, has_support: bool) -> list[Expr]:
    """Over each range that the function may be meant for."""
    low, high = declared.low, declared.high or INFINITY
    if declared.values:
        return [joined("add", [node("subs", variable, body, value) for value in declared.values])]
    if is_mass:
        return [node("sum", variable, body, start, high) for start in ([low] if low else [ZERO, ONE])]
    supports = [(low or node("neg", INFINITY), high), (ZERO, INFINITY), (ZERO, ONE)]
    return [node("integral", variable, body, *support) for support in supports[: 1 if has_support else 3]]
