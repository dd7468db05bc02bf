"""Looser readings of a numerical result. One that holds confirms nothing, but spares the step from being refuted."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from percproof.expr.binding import substitute
from percproof.expr.tree import ONE, Expr, fn, node, num, rel, sym
from percproof.meaning import cues
from percproof.meaning.context import Context
from percproof.meaning.workspace import Place


def excuses(main: Context, place: Place) -> Iterator[Context]:
    for statement, words in _loosened(main, place):
        yield replace(main, reading=replace(main.reading, statement=statement, concession=words, is_excuse=True))


def _loosened(main: Context, place: Place) -> Iterator[tuple[Expr, str]]:
    tree = main.reading.statement
    if tree.op != "rel" or tree.name not in ("=", "~="):
        return
    left, right = tree.args
    if all("C" in side.free for side in main.expanded.args) and "x" in main.expanded.free:
        yield rel(node("diff", left, sym("x")), "=", node("diff", right, sym("x"))), "$C$ may absorb a constant"
    if {"p", "q"} <= tree.free & main.expanded.free and cues.CHANCE.search(place.sentence.text):
        yield substitute(tree, {"q": node("add", ONE, node("neg", sym("p")))}), "$q$ may be $1 - p$"
    if right.free:
        return
    is_worked_out = main.expanded.args[0].has("integral", "diff", "sum", "fn", "prob") or left.has("call")
    is_estimate = (
        is_worked_out and (tree.name == "~=" or left.has("prob")) and cues.ESTIMATING.search(place.sentence.text)
    )
    if is_estimate or (left.has("prob") and any("." in part.name for part in right.find("num"))):
        error, allowed = node("add", left, node("neg", right)), node("div", right, num(3 if is_estimate else 100))
        yield rel(fn("abs", error), "<=", fn("abs", allowed)), "the number may be an estimate, or come from a table"
