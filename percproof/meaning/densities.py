"""A function that is called a density, or a mass function, claims to have total probability 1."""

from __future__ import annotations

from collections import Counter

from msgspec.structs import replace

from percproof.expr.binding import free_symbols
from percproof.expr.definitions import Definition
from percproof.expr.tree import INFINITY, ONE, ZERO, Expr, Span, joined, node, rel, sym
from percproof.goals import Variable
from percproof.latex.spelling import is_capital
from percproof.meaning import cues
from percproof.meaning.claims import Claim, checked
from percproof.meaning.context import Notes
from percproof.meaning.steps import Stance, Step
from percproof.meaning.workspace import Place, Read, Workspace


def density_claim(workspace: Workspace, definition: Definition, read: Read, place: Place, span: Span) -> Step | None:
    head, body, scope = definition.head, definition.body, workspace.scope
    if head.op != "call" or head.args[1].op != "sym":
        return None
    variable = head.args[1]
    declared = scope.variable(variable.name) or Variable(variable.name)
    # P(X = k), for all k from 0, is a mass function whatever it is called.
    is_count = (declared.kind, declared.low, len(head.args)) == ("integer", ZERO, 2)
    is_mass = bool(cues.MASS.search(place.words)) or (is_count and definition.name.startswith("P_{"))
    is_explicit = variable.name in body.free and not body.has("call", "diff", "integral", "limit", "prob", "prod")
    if not (is_mass or cues.DENSITY.search(place.words)) or not is_explicit or declared.shape:
        return None
    is_mass |= declared.kind == "integer"
    is_whole_line = body.op == "cases" or bool(cues.WHOLE_LINE.search(place.sentence.text))
    has_support = bool(declared.values or declared.low) or (is_whole_line and not (is_mass or declared.high))
    parameters = sorted(body.free - {variable.name})
    unstated = [name for name in parameters if not scope.about(name)]
    is_firm = has_support and not read.notes.guesses and _is_complete(body, place, parameters, unstated)
    # A scale that the text says nothing about is positive, and a range is not empty.
    assuming = [rel(sym(name), ">", ZERO) for name in unstated if "#" not in name]
    assuming += [rel(declared.low, "<", declared.high)] if declared.low and declared.high else []
    claim = Read(rel(_total(variable, body, declared, is_mass), "=", ONE), Notes())
    stance = Stance("firm" if is_firm else "none", "given", "a definition")
    step = checked(workspace, Claim(claim, span, place, held=variable.free, assuming=tuple(assuming), stance=stance))
    return replace(step, role="definition", tree=rel(head, "=", body), message="its total probability must be 1")


def _is_complete(body: Expr, place: Place, parameters: list[str], unstated: list[str]) -> bool:
    """Whether this is all of the function, and none of its symbols may be a constant that is there to normalise it."""
    clause = place.mention.clause
    pieces = [other for other in place.sentence.mentions if other.clause.sides[0] == clause.sides[0]]
    if len(pieces) > 1 or len(clause.signs) > 1 or cues.PARTIAL.search(place.sentence.text):
        return False
    if any(is_capital(name) or "#" in name or body.has("cases") for name in unstated):
        return False
    uses = Counter(symbol.name for symbol in free_symbols(body))
    return not any(part.name in parameters and uses[part.name] == 1 for part in _factors(body))


def _factors(tree: Expr) -> list[Expr]:
    if tree.op == "cases":
        return [part for value in tree.args[::2] for part in _factors(value)]
    return [part for child in tree.args for part in _factors(child)] if tree.op in ("mul", "div", "dot") else [tree]


def _total(variable: Expr, body: Expr, declared: Variable, is_mass: bool) -> Expr:
    """Over the stated range, or else the widest. To guess a shorter one would confirm twice a normal density."""
    # Without their places, the limits are not edited.
    low, high = (bound and Expr.from_data(bound.to_data()) for bound in (declared.low, declared.high))
    if declared.values:
        return joined("add", [node("subs", variable, body, value) for value in declared.values])
    least = ZERO if is_mass else node("neg", INFINITY)
    return node("sum" if is_mass else "integral", variable, body, low or least, high or INFINITY)
