"""Readings that confirm nothing. Under an unstated condition a step is qualified, and under an excuse undecided."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from percproof.expr.binding import free_symbols, substitute
from percproof.expr.printing import listed, to_latex
from percproof.expr.tree import ONE, ZERO, Expr, fn, node, num, rel, sym
from percproof.goals import Variable
from percproof.latex.spelling import stem
from percproof.prose.phrases import features
from percproof.prose.places import Place
from percproof.prose.statements import UNSTATED
from percproof.steps.claims import Claim
from percproof.steps.passages import Applied, read_latex
from percproof.steps.readings import has_constant_derivative, varying_parts
from percproof.symbols.inference import Inference, Slice

_COUNTERS = frozenset("ijkmndJKMN")
_MODULI = (12, 24, 360, 2**8, 2**16, 2**32, 2**64)
_SCALES = {"normal": "standard deviation", "exponential": "mean", "gamma": "scale"}


def excuses(claim: Claim, main: Slice, inference: Inference) -> Iterator[Slice]:
    for note, statement in claim.read.alternatives:
        yield _conceded(inference.slice(statement), f"it holds if it is read so that {note}", is_excuse=True)
    if (recalled := inference.slice(claim.read.tree, recall=lambda fact: not fact.is_special_case)).facts != main.facts:
        yield _conceded(recalled, "it holds if what was assumed further back still applies", is_excuse=True)
    for statement, words in _loosened(main, claim.site.place):
        yield _conceded(replace(main, reading=replace(main.reading, statement=statement)), words, is_excuse=True)
    for words in main.conventions:
        other = replace(inference, convention=words).slice(claim.read.tree)
        yield _conceded(other, f"it holds if {words}", is_excuse=True)
    for total in _totals_of_weights(main)[:2]:
        weighted = inference.slice(claim.read.tree, assuming=[rel(total, "=", ONE)])
        yield _conceded(weighted, f"it holds if ${to_latex(total)} = 1$", is_excuse=True)
    for name in varying_parts(claim.read.tree, claim.site)[:3]:
        fixed = replace(inference, held=inference.held | {name}).slice(claim.read.tree)
        if fixed.reading != main.reading and not has_constant_derivative(fixed.expanded):
            yield _conceded(fixed, f"${stem(name)}$ may be held fixed", is_excuse=True)
    if main.expanded.has("prob") and (spreads := dict.fromkeys(main.expanded.find("variance"))):
        varying = inference.slice(claim.read.tree, assuming=[rel(one, ">", ZERO) for one in spreads])
        yield _conceded(varying, "it holds if no random variable is constant", is_excuse=True)
    yield from _other_parameters(main)
    yield from _past_the_first(main)


def concessions(claim: Claim, main: Slice, inference: Inference, applied: Applied | None) -> Iterator[Slice]:
    tree = main.reading.statement
    if (index := _dropped_index(main)) is not None:
        summed = tree.with_args(tree.args[0], node("sum", sym(index), tree.args[1], ONE, UNSTATED))
        yield _conceded(inference.slice(summed), f"a sum over ${index}$ is added")
    if applied is None:
        yield from _narrowed(main, claim.site.place)
        return
    for words, facts in applied.model.concessions.items():
        extra = [read_latex(fact, claim.site.setting.vocabulary, inference.table) for fact in facts]
        if all(fact.free & main.expanded.free for fact in extra):
            yield _conceded(inference.slice(tree, assuming=extra), words)


def _conceded(option: Slice, words: str, *, is_excuse: bool = False) -> Slice:
    return replace(option, reading=replace(option.reading, concession=words, is_excuse=is_excuse))


def _loosened(main: Slice, place: Place) -> Iterator[tuple[Expr, str]]:
    tree = main.reading.statement
    if tree.op != "rel" or tree.name not in ("=", "~="):
        return
    left, right = tree.args
    if all("C" in side.free for side in main.expanded.args) and "x" in main.expanded.free:
        yield rel(node("diff", left, sym("x")), "=", node("diff", right, sym("x"))), "$C$ may absorb a constant"
    if {"p", "q"} <= tree.free & main.expanded.free and "chance" in place.around:
        yield substitute(tree, {"q": node("add", ONE, node("neg", sym("p")))}), "$q$ may be $1 - p$"
    if right.free:
        return
    is_worked_out = main.expanded.args[0].has("integral", "diff", "sum", "fn", "prob") or left.has("call")
    is_estimate = is_worked_out and (tree.name == "~=" or left.has("prob")) and "estimates" in place.around
    if "approximates" in place.around and not is_estimate and not left.free:
        yield _within(left, right, 10), "the number may be meant roughly"
    if all(
        one.op in ("num", "add", "mul", "dot", "neg") and "." not in one.name for one in (*left.walk(), *right.walk())
    ):
        wrapped = (rel(fn("mod", left, num(size)), "=", right) for size in _MODULI)
        yield node("or", *wrapped), "the numbers may wrap round, as on a clock or in a machine word"
    if is_estimate or (left.has("prob") and any("." in part.name for part in right.find("num"))):
        yield _within(left, right, 3 if is_estimate else 100), "the number may be an estimate, or come from a table"


def _within(left: Expr, right: Expr, parts: int) -> Expr:
    return rel(fn("abs", node("add", left, node("neg", right))), "<=", fn("abs", node("div", right, num(parts))))


def _totals_of_weights(main: Slice) -> list[Expr]:
    """The sums of the families that weight a sum's terms, as probabilities and one-hot labels do."""
    defined, found = {known.name for known in main.reading.definitions}, {}
    written = node("row", main.reading.statement, *(known.body for known in main.reading.definitions))
    for total in (part for part in written.find("sum") if part.args[1].op == "mul"):
        index, body, low, high = total.args
        for weight in (one for one in body.args[:1] if one.op == "sym" and one.args == (index,)):
            # Inside a definition, only the weights of logarithms are likely to be labels.
            is_label = total in main.reading.statement.find("sum") or body.args[-1].name == "log"
            if is_label and (weight.name not in defined or _is_entry(weight, main)):
                found[weight.name] = Expr.from_data(node("sum", index, weight, low, high).to_data())
    return list(found.values())


def _is_entry(weight: Expr, main: Slice) -> bool:
    return any(known.name == weight.name and known.body.op == "at" for known in main.reading.definitions)


def _past_the_first(main: Slice) -> Iterator[Slice]:
    """Books differ on whether 0 is a natural number, and a count that has no stated range may start later."""
    members = {remark.name for remark in main.remarks("real") if remark.words}
    stated = {name for fact in main.facts if fact.is_hypothesis for name in fact.names}
    variables = tuple(
        replace(one, low=num(int(one.low == ONE) + 1))
        if one.kind == "integer"
        and not one.high
        and one.name in main.reading.statement.free
        and (one.low == ZERO if one.name in members else one.low in (ZERO, ONE) and one.name not in stated)
        else one
        for one in main.reading.variables
    )
    if variables != main.reading.variables:
        later = replace(main, reading=replace(main.reading, variables=variables))
        yield _conceded(later, "only at the least value of a count, which may not be meant", is_excuse=True)


def _other_parameters(main: Slice) -> Iterator[Slice]:
    """Books differ on the parameters of some laws, and this one does not say."""
    reading = main.reading
    unstated = {name for fact in main.facts if fact.implicit for name in fact.names}
    for name, law in ((one.name, one.law) for one in reading.variables if one.law and one.name in unstated):
        last = law.args[-1]
        if law.name == "geometric" and not reading.definitions and "#" not in name:
            other = replace(reading, statement=substitute(reading.statement, {name: node("add", sym(name), num(-1))}))
            yield _conceded(replace(main, reading=other), "the geometric law may start at 0", is_excuse=True)
        elif law.name in _SCALES and last.op in ("num", "sym") and last != ONE:
            usual = node("mul", last, last) if law.name == "normal" else node("div", ONE, last)
            changed = law.with_args(*law.args[:-1], usual)
            variables = tuple(replace(one, law=changed) if one.name == name else one for one in reading.variables)
            words = f"the law may be given by its {_SCALES[law.name]}"
            yield _conceded(replace(main, reading=replace(reading, variables=variables)), words, is_excuse=True)


def _dropped_index(main: Slice) -> str | None:
    """Where the derivative of a total is set equal to its term for one index."""
    written: Expr = main.reading.statement
    if written.op != "rel" or not written.args[0].has("diff"):
        return None
    total, term = main.expanded.args
    summed = {part.args[0].name for part in total.find("sum")}
    indices = {index.name for symbol in free_symbols(term) for index in symbol.args}
    return min(summed & indices & term.free - total.free, default=None)


def _narrowed(main: Slice, place: Place) -> Iterator[Slice]:
    """What authors often leave unsaid. With "for all", they take some of it back."""
    is_universal, mentioned = "universal" in place.around, features("sorts", place.sentence.text).keys()
    stated = {name for fact in main.facts if isinstance(fact.content, Variable) for name in fact.names}
    known = {variable.name: variable for variable in main.reading.variables}
    variables = [known.get(name, Variable(name)) for name in sorted(main.expanded.free)]
    reals = [v for v in variables if v == Variable(v.name) and v.name not in stated]
    counters = [v for v in variables if v.name in _COUNTERS and v.kind == "real" and not (v.shape or v.traits)]
    square = [v for v in variables if len(v.shape) == 2 and v.shape[0] == v.shape[1] and not (v.traits or is_universal)]
    is_joint = main.expanded.has("covariance") or any(one.args[1:] for one in main.expanded.find("expect", "prob"))
    random = [v for v in variables if "random" in v.traits and not (is_universal or is_joint)]
    partners = {v.name: tuple(o.name for o in random if o is not v or "#" in v.name) for v in random}
    dependent = [v for v in random if not set(partners[v.name]) <= set(v.independent_of)]
    has_bars = any(part.name == "abs" for part in main.expanded.find("fn"))
    minds_signs = main.expanded.has("cases") or (has_bars and main.expanded.name[:1] in ("<", ">"))
    for changed, words, sorts in (
        (
            [replace(v, low=ZERO, open_low=True) for v in reals if not minds_signs],
            "positive",
            {"positive", "non-negative"},
        ),
        ([replace(v, kind="integer", low=v.low or ONE) for v in counters], "whole", {"integer", "natural"}),
        ([replace(v, traits=("symmetric",)) for v in square], "symmetric", {"symmetric"}),
        ([replace(v, independent_of=partners[v.name]) for v in dependent], "independent", {"independent", "iid"}),
    ):
        if changed:
            narrower = replace(main.reading, variables=tuple((known | {v.name: v for v in changed}).values()))
            condition = f"{listed([v.name for v in changed])} {'are' if changed[1:] else 'is'} {words}"
            is_hinted = bool(sorts & mentioned) and not place.is_waived
            condition = f"the sentence may mean that {condition}" if is_hinted else condition
            yield _conceded(replace(main, reading=narrower), condition, is_excuse=is_hinted)
