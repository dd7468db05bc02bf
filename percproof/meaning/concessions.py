"""Readings under conditions that authors often leave unsaid. A step that needs one is qualified."""

from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec.structs import replace

from percproof.expr.binding import free_symbols, substitute
from percproof.expr.tree import ONE, ZERO, Expr, node, sym
from percproof.goals import Variable
from percproof.meaning.context import Context, Setting
from percproof.meaning.passages import Applied, read_latex
from percproof.meaning.scope import UNSTATED

_COUNTERS = ("k", "m", "j", "M", "K")
_MENTIONED = r"(?<!not )(?<!necessarily )(?<!non-)(?<![a-z不非])(?:{})"
_SYNONYMS = {
    "positive": "positive|non-?negative|正数|非负",
    "whole and positive": "integer|whole|整数",
    "symmetric": "symmetric|对称",
    "independent": "independent|iid|random sample|独立",
}
_SCALES = {"normal": ("standard deviation", (r"\sigma", "s")), "exponential": ("mean", (r"\theta", r"\beta", r"\mu"))}


def concessions(
    main: Context, setting: Setting, applied: Applied | None, *, universal: bool, sentence: str
) -> Iterator[Context]:
    """`universal` is set where the text says "for all", and so takes back what it might have left unsaid."""
    tree = main.reading.statement
    if (index := _dropped_index(main)) is not None:
        summed = tree.with_args(tree.args[0], node("sum", sym(index), tree.args[1], ONE, UNSTATED))
        yield _conceded(setting.context(summed), f"a sum over ${index}$ is added")
    if applied is None:
        yield from _narrowed(main, sentence, universal=universal)
        return
    for words, facts in applied.model.concessions.items():
        extra = [read_latex(fact, setting.vocabulary, setting.scope) for fact in facts]
        if all(fact.free & main.expanded.free for fact in extra):
            yield _conceded(setting.context(tree, assuming=extra), words)


def other_conventions(main: Context) -> Iterator[Context]:
    """Books differ on the parameters of some laws. A letter shows which is meant, and a number does not."""
    reading = main.reading
    written = {name for fact in main.facts if fact.implicit for name in fact.names}
    for name, law in ((one.name, one.law) for one in reading.variables if one.law and one.name in written):
        last = law.args[-1]
        if law.name == "geometric" and not reading.definitions and "#" not in name:
            statement = substitute(reading.statement, {name: node("add", sym(name), node("neg", ONE))})
            yield replace(main, reading=replace(reading, statement=statement, note="the geometric law starts at 0"))
        elif law.name in _SCALES and (last.op == "num" or last.name in _SCALES[law.name][1]) and last != ONE:
            usual = node("mul", last, last) if law.name == "normal" else node("div", ONE, last)
            other, words = law.with_args(*law.args[:-1], usual), f"the law is given by its {_SCALES[law.name][0]}"
            variables = tuple(replace(one, law=other) if one.name == name else one for one in reading.variables)
            concession, note = (words, "") if last.op == "num" else ("", words)
            yield replace(main, reading=replace(reading, variables=variables, concession=concession, note=note))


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


def _narrowed(main: Context, sentence: str, *, universal: bool) -> Iterator[Context]:
    stated = {name for fact in main.facts if isinstance(fact.content, Variable) for name in fact.names}
    known = {variable.name: variable for variable in main.reading.variables}
    variables = [known.get(name, Variable(name)) for name in sorted(main.expanded.free)]
    reals = [v for v in variables if v == Variable(v.name) and v.name not in stated]
    square = [v for v in variables if len(v.shape) == 2 and v.shape[0] == v.shape[1] and not (v.traits or universal)]
    random = [v for v in variables if v.traits == ("random",) and not (universal or main.expanded.has("covariance"))]
    if len(random) == 1 and "#" not in random[0].name:
        random = []  # it has nothing to be independent of
    has_bars = any(part.name == "abs" for part in main.expanded.find("fn"))
    minds_signs = main.expanded.has("cases") or (has_bars and main.expanded.name[:1] in ("<", ">"))
    for changed, words in (
        ([replace(v, low=ZERO, open_low=True) for v in reals if not minds_signs], "positive"),
        ([replace(v, kind="integer", low=ONE) for v in reals if v.name in _COUNTERS], "whole and positive"),
        ([replace(v, traits=("symmetric",)) for v in square], "symmetric"),
        ([replace(v, traits=("random", "independent")) for v in random], "independent"),
    ):
        if changed:
            names = ", ".join("$" + variable.name.replace("#", r"\cdot") + "$" for variable in changed)
            narrower = replace(main.reading, variables=tuple((known | {v.name: v for v in changed}).values()))
            condition = f"{names} {'are' if changed[1:] else 'is'} {words}"
            if re.search(_MENTIONED.format(_SYNONYMS[words]), sentence, re.IGNORECASE):
                narrower, condition = replace(narrower, is_excuse=True), f"the sentence may mean that {condition}"
            yield _conceded(replace(main, reading=narrower), condition)
