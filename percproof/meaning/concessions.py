"""Readings under conditions that authors often leave unsaid. A step that needs one is qualified."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from percproof.expr.binding import free_symbols, substitute
from percproof.expr.tree import ONE, ZERO, Expr, node, sym
from percproof.goals import Variable
from percproof.meaning.context import Context, Setting
from percproof.meaning.passages import Applied, read_latex
from percproof.meaning.scope import UNSTATED

_COUNTERS = ("k", "m", "j", "M", "K")


def concessions(main: Context, setting: Setting, applied: Applied | None, *, universal: bool) -> Iterator[Context]:
    """`universal` is set where the text says "for all", and so takes back what it might have left unsaid."""
    tree = main.reading.statement
    if (index := _dropped_index(main)) is not None:
        summed = tree.with_args(tree.args[0], node("sum", sym(index), tree.args[1], ONE, UNSTATED))
        yield _conceded(setting.context(summed), f"a sum over ${index}$ is added")
    if applied is None:
        yield from _narrowed(main, universal=universal)
        return
    for words, facts in applied.model.concessions.items():
        extra = [read_latex(fact, setting.vocabulary, setting.scope) for fact in facts]
        if all(fact.free & main.expanded.free for fact in extra):
            yield _conceded(setting.context(tree, assuming=extra), words)


def other_conventions(main: Context) -> Iterator[Context]:
    """Books differ on what the parameters of some laws are."""
    reading = main.reading
    written = {
        name for fact in main.facts if fact.implicit and isinstance(fact.content, Variable) for name in fact.names
    }
    for variable in reading.variables:
        if not (law := variable.law) or variable.name not in written:
            continue
        last = law.args[-1]
        if law.name == "normal" and (last.op == "num" or last.name in (r"\sigma", "s")) and last != ONE:
            other, note = law.with_args(law.args[0], node("mul", last, last)), "a standard deviation"
        elif law.name == "exponential" and r"\lambda" not in last.free:
            other, note = law.with_args(node("div", ONE, last)), "a mean"
        elif law.name == "geometric" and not reading.definitions and "#" not in variable.name:
            failures = {variable.name: node("add", sym(variable.name), node("neg", ONE))}
            statement, note = substitute(reading.statement, failures), "the geometric law starts at 0"
            yield replace(main, reading=replace(reading, statement=statement, note=note))
            continue
        else:
            continue
        variables = tuple(replace(one, law=other) if one is variable else one for one in reading.variables)
        yield replace(main, reading=replace(reading, variables=variables, note=f"the law is given by {note}"))


def _conceded(option: Context, words: str) -> Context:
    return replace(option, reading=replace(option.reading, concession=words))


def _dropped_index(main: Context) -> str | None:
    """Where the derivative of a total is set equal to its term for one index."""
    written: Expr = main.reading.statement
    if written.op != "rel" or not written.args[0].has("diff"):
        return None
    total, term = main.expanded.args
    summed = {part.args[0].name for part in total.find("sum")}
    indices = {index.name for symbol in free_symbols(term) for index in symbol.args}
    return min(summed & indices & term.free - total.free, default=None)


def _narrowed(main: Context, *, universal: bool) -> Iterator[Context]:
    stated = {name for fact in main.facts if isinstance(fact.content, Variable) for name in fact.names}
    known = {variable.name: variable for variable in main.reading.variables}
    variables = [known.get(name, Variable(name)) for name in sorted(main.expanded.free)]
    reals = [v for v in variables if v == Variable(v.name) and v.name not in stated]
    square = [v for v in variables if len(v.shape) == 2 and v.shape[0] == v.shape[1] and not (v.traits or universal)]
    random = [v for v in variables if v.traits == ("random",) and not (universal or main.expanded.has("covariance"))]
    for changed, words in (
        ([replace(v, low=ZERO, open_low=True) for v in reals if not main.expanded.has("cases")], "positive"),
        ([replace(v, kind="integer", low=ONE) for v in reals if v.name in _COUNTERS], "whole and positive"),
        ([replace(v, traits=("symmetric",)) for v in square], "symmetric"),
        ([replace(v, traits=("random", "independent")) for v in random], "independent"),
    ):
        if changed:
            names = ", ".join("$" + variable.name.replace("#", r"\cdot") + "$" for variable in changed)
            narrower = replace(main.reading, variables=tuple((known | {v.name: v for v in changed}).values()))
            yield _conceded(replace(main, reading=narrower), f"{names} {'are' if changed[1:] else 'is'} {words}")
