"""Looser readings of a numerical result. One that holds confirms nothing, but spares the step from being refuted."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from msgspec.structs import replace

from percproof.expr.binding import substitute
from percproof.expr.tree import ONE, Expr, Span, fn, node, num, rel, sym
from percproof.latex import units
from percproof.meaning import cues
from percproof.meaning.context import Context
from percproof.meaning.workspace import Place, Workspace
from percproof.notation.functions import DEGREE

_RATIOS = [*(10**power for power in (2, 3, 4, 6, 8, 9, 12)), *(1024**power for power in (1, 2, 3, 4)), 60, 3600]
_CONVERSIONS = [num(ratio) for whole in _RATIOS for ratio in (whole, Fraction(1, whole))]


def excuses(workspace: Workspace, main: Context, place: Place, span: Span) -> Iterator[Context]:
    for statement, words in _loosened(workspace, main, place, span):
        yield replace(main, reading=replace(main.reading, statement=statement, concession=words, is_excuse=True))


def _loosened(workspace: Workspace, main: Context, place: Place, span: Span) -> Iterator[tuple[Expr, str]]:
    tree, text = main.reading.statement, workspace.document.text
    if tree.op != "rel" or tree.name not in ("=", "~="):
        return
    left, right = tree.args
    if all("C" in side.free for side in main.expanded.args) and "x" in main.expanded.free:
        yield rel(node("diff", left, sym("x")), "=", node("diff", right, sym("x"))), "$C$ may absorb a constant"
    if {"p", "q"} <= tree.free & main.expanded.free and cues.CHANCE.search(place.sentence.text):
        yield substitute(tree, {"q": node("add", ONE, node("neg", sym("p")))}), "$q$ may be $1 - p$"
    if right.free:
        return
    has_unit, has_sign = units.is_followed_by_unit(text, span[1]), units.ends_in_unit(text, span[1])
    if has_unit or has_sign or "strides" in workspace.vocabulary.topics:
        yield rel(left, "~=", right if has_unit else _to_the_unit(right)), "it may be rounded to a whole number"
    factors = list(_CONVERSIONS) if has_unit else []
    if has_sign and right.has("const"):
        factors.append(DEGREE)
    if factors:
        converted = (rel(node("mul", left, factor), "~=", right) for factor in factors)
        yield node("or", *converted), "the two sides may be in different units"
    is_worked_out = main.expanded.args[0].has("integral", "diff", "sum", "fn", "prob") or left.has("call")
    is_estimate = (
        is_worked_out and (tree.name == "~=" or left.has("prob")) and cues.ESTIMATING.search(place.sentence.text)
    )
    if is_estimate or (left.has("prob") and any("." in part.name for part in right.find("num"))):
        error, allowed = node("add", left, node("neg", right)), node("div", right, num(3 if is_estimate else 100))
        yield rel(fn("abs", error), "<=", fn("abs", allowed)), "the number may be an estimate, or come from a table"


def _to_the_unit(result: Expr) -> Expr:
    """With a point after it, the last 0 of 20% is significant."""
    if result.op == "num":
        return node("num", name=result.name + ".") if result.name.isdigit() else result
    return result.replaced((0,), _to_the_unit(result.args[0])) if result.op in ("mul", "neg") else result
