"""Sums, integrals and limits that do not fit what they run over."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from percproof.expr.tree import Expr, node
from percproof.latex.spelling import core, factors, is_capital, is_letter, letters, plain
from percproof.prose.phrases import features
from percproof.slips.forms import form
from percproof.slips.lines import FAR, Line, size, subscripted
from percproof.slips.slip import Slip
from percproof.slips.uses import Use, bound_names, is_series, sole_variable

_NOUNS = {"sum": "sum", "prod": "product", "bigcup": "union", "bigcap": "intersection", "lim": "limit", "": "integral"}
_TENDING = set("hknxt")  # what limits are usually taken in
_INFINITY = Expr("letter", name=r"\infty")


def _series(line: Line) -> Iterator[tuple[Expr, Expr]]:
    return ((binder, index) for binder in line.nodes if is_series(binder) and (index := sole_variable(binder)))


def _start(tree: Expr) -> int:
    return tree.span[0] if tree.span else 0


def _side_of(line: Line, tree: Expr) -> int:
    return max(at for at, side in enumerate(line.sides) if _start(side) <= _start(tree) or not at)


def _is_idle(line: Line, binder: Expr, variable: Expr) -> bool:
    """Its variable is neither in its body, nor in the terms after it that it may be meant to reach."""
    body = binder.args[0]
    is_set = is_capital(variable.name) and is_series(binder) and variable.name.lower() in letters(body)
    if is_set or plain(variable.name) in map(plain, letters(body)) or body.has("dots"):
        return False
    later = (use for use in line.by_side[_side_of(line, binder)] if _start(use.node) > _start(body))
    return not any(
        use.name == variable.name
        and use.is_bound
        and use.position != "limit"
        and not any(use.name in bound_names(other) for other in use.binders)
        for use in later
    )


def unused_index(line: Line) -> Iterator[Slip]:
    for binder, index in _series(line):
        body, lower, upper = binder.args
        # A condition may be on any of its letters. A range has two ends.
        is_condition = lower.op == "chain" and (not _is_range(lower) or (lower.name == "=" and upper.op == "none"))
        if not _is_idle(line, binder, index) or (is_condition and letters(lower) & letters(body)):
            continue
        standing = [use for use in line.inside(binder) if _may_stand_in(line, binder, use)]
        standing = [use for use in standing if use.name not in letters(upper)] or standing
        if standing and (_is_divisor(line, binder) or not _is_counted_out(line, binder, standing)):
            names = sorted({use.name for use in standing})
            said = (
                f"the {_NOUNS[binder.name]} runs over ${index.name}$, but has ${names[0]}$ in it and no ${index.name}$"
            )
            if len(names) > 1:
                yield line.slip(binder, said)
            elif any(
                name in line.free_elsewhere(_side_of(line, binder)) | letters(upper) | letters(lower) for name in names
            ):
                yield line.slip(binder, said, line.renaming([use.node for use in standing], index.name))
            else:
                yield line.slip(binder, said, line.renaming([index], names[0]))


def _is_range(lower: Expr) -> bool:
    is_between = lower.name in ("<= <=", "<= <") and letters(lower.args[0]).isdisjoint(letters(lower.args[2]))
    return is_between or lower.name in ("=", r"\in", "|")


def _may_stand_in(line: Line, binder: Expr, use: Use) -> bool:
    depth = next(at for at, one in enumerate(use.binders) if one is binder)
    if use.position in ("value", "limit") or line.is_in_word(use.node) or use.is_called or line.has_index(use):
        return False
    if any(use.name in bound_names(inner) for inner in use.binders[depth:]):
        return False
    limits = [part for limit in binder.args[1:] for part in limit.walk()]
    if any(use.name in letters(group.args[1]) for group in subscripted(limits)):  # one term for each member of a group
        return False
    if use.name in letters(binder.args[1]) | letters(binder.args[2]):
        is_weight = use.position == "exponent" and binder.args[1].name == r"\in"  # 2^{-n}, for each string of n bits
        return not (is_weight or (use.owner and use.owner.op == "word"))  # and n terms of log n are meant too
    if use.position == "argument" and not use.is_bound and binder.args[1].name != "=":  # a sum over a set, of f(x)
        return use.name not in line.free_elsewhere(_side_of(line, binder)) and size(binder.args[0]) == 2
    return use.name in line.survey.counters or (use.position == "index" and use.name in "lmnt")


def _is_divisor(line: Line, binder: Expr) -> bool:
    return any(part.op == "frac" and part.args[1] is binder for part in line.nodes)


def _is_counted_out(line: Line, binder: Expr, standing: list[Use]) -> bool:
    """Its terms are meant to be equal: they belong to an outer sum, bound others, or are counted in a later side."""
    if all(use.is_bound for use in standing):
        return True
    owners = {use.owner for use in standing if use.owner and use.owner.op == "script"} or {binder.args[0]}
    later = (use for side in line.by_side[_side_of(line, binder) + 1 :] for use in side if not use.binders)
    is_bound_on_terms = line.signs[:1] != ("=",) and _side_of(line, binder) > 0 and line.sides[0].has("big")
    return is_bound_on_terms or any(use.owner in owners or use.owner == standing[0].owner for use in later)


def clashing_limits(line: Line) -> Iterator[Slip]:
    for binder, index in _series(line):
        body, lower, upper = binder.args
        noun = _NOUNS[binder.name]
        if lower.name == "=" and any(index.name in (form(limit) or {}) for limit in (lower.args[1], upper)):
            yield line.slip(binder, f"${index.name}$ is both the index of the {noun} and its limit")
        elif is_series(body) and index == sole_variable(body):
            yield line.slip(body, f"two {noun}s, one inside the other, both run over ${index.name}$")
    for binder in line.nodes:
        if binder.op == "integral" or is_series(binder):
            lower, upper = binder.args[1:3]
            lower = lower.args[1] if lower.name == "=" else lower
            if lower == upper and upper in (_INFINITY, node("neg", _INFINITY)):
                yield line.slip(binder, f"the {_NOUNS[binder.name]} starts and ends at {line.quote(lower)}")


def limit_for_index(line: Line) -> Iterator[Slip]:
    """A part of a sum has the sum's limit, where the text round it has the same part with the index."""
    for binder, index in _series(line):
        if not is_letter(top := binder.args[2]):
            continue
        own = _scripts(binder.args[0].walk())
        for (base, place, script), member in own.items():
            if script != top or index.name in letters(member) or (base, place, index) in own:
                continue
            around = Counter(key for other in (line, *line.near(8, 4)) for key in _scripts(other.nodes))
            is_counter = any(use.node == top and use.is_bound for use in line.inside(binder))  # of an outer sum
            if around[base, place, index] and (place == 1 or (around[base, place, top] == 1 and not is_counter)):
                said = f"{line.quote(member)} has the {_NOUNS[binder.name]}'s limit where ${index.name}$ belongs"
                yield line.slip(member, said, line.renaming([member.args[place]], index.name))


def _scripts(nodes: Iterable[Expr]) -> dict[tuple[Expr, int, Expr], Expr]:
    """Each scripted part, by its base, the place of a script, and that script."""
    return {(one.args[0], at, one.args[at]): one for one in nodes if one.op == "script" for at in (1, 2)}


def index_left_off(line: Line) -> Iterator[Slip]:
    """A sum has a bare letter, which has the sum's index elsewhere."""
    for binder, index in _series(line):
        around = [line, *line.near(10, 6)]
        members = Counter(core(one) for other in around for one in other.subscripted if one.args[1] == index)
        own, is_idle = {core(one) for one in subscripted(binder.args[0].walk())}, _is_idle(line, binder, index)
        for use in line.inside(binder):
            if use.node not in members or use.node in own or use.is_bound or use not in line.bare:
                continue
            bare = (one for other in (line, *line.near(20, 8)) for one in other.bare if one.name == use.name)
            if is_idle or (members[use.node] > 1 and len(list(bare)) == 1):
                said = f"${use.name}$ has the index ${index.name}$ elsewhere, but none in this {_NOUNS[binder.name]}"
                yield line.slip(
                    use.node, said, line.renaming([use.node], f"{use.name}_{index.name}") if is_idle else None
                )


def wrong_variable(line: Line) -> Iterator[Slip]:
    for binder in line.nodes:
        if (binder.op != "integral" and (binder.op != "big" or is_series(binder))) or not line.is_plain:
            continue
        if not (variable := sole_variable(binder)) or is_capital(variable.name) or not _is_idle(line, binder, variable):
            continue
        bare = {id(use.node) for use in line.bare}
        free = [use for use in line.inside(binder) if not (use.is_bound or use.is_called or line.is_in_word(use.node))]
        names = {use.name for use in free if use.position == "argument" and id(use.node) in bare}
        if binder.name == "lim":
            names |= {use.name for use in free if use.position == "index" and use.name in line.survey.counters}
            if not names and size(binder.args[0]) > 2 and not binder.args[0].has("integral", "big"):
                names = {use.name for use in free if id(use.node) in bare} & _TENDING
        names -= {
            use.name for use in line.uses if not use.is_bound and (not use.binders or use.position == "limit")
        } | {r"\pi"}
        if len(names) == 1 and variable.name not in (r"\mu", r"\nu"):  # those are measures
            (name,), noun = names, _NOUNS.get(binder.name, binder.name)
            said = f"the {noun} is taken in ${variable.name}$, but has ${name}$ in it and no ${variable.name}$"
            yield line.slip(binder, said, line.renaming([variable], name))


def wrong_count(line: Line) -> Iterator[Slip]:
    for count, total in _quotients(line):
        lower, top = total.args[1:]
        if not (is_letter(count) and is_letter(top) and lower.name == "=" and lower.args[1].name == "1"):
            continue
        if count.name in letters(total) or top == _INFINITY or sum(use.node == count for use in line.uses) > 1:
            continue
        is_said = "averages" in features("slips", line.sentence.text) or line.sides[0].name.startswith(r"\bar")
        is_count = count.name in "mnMN" and (count.name.lower() == top.name.lower() or line.distance(count.name) > FAR)
        if is_said or is_count:
            said = f"the sum has ${top.name}$ terms, but is divided by ${count.name}$"
            yield line.slip(count, said, line.renaming([count], top.name))


def _quotients(line: Line) -> Iterator[tuple[Expr, Expr]]:
    """Each single sum with its divisor."""
    for part in line.nodes:
        if part.op == "frac" and is_series(total := part.args[0]):
            count = part.args[1]
        elif part.op in ("row", "times") and is_series(total := part.args[-1]):
            before = factors(part.args[-2])[-1]
            if before.op != "frac" or before.args[0].name != "1":
                continue
            count = before.args[1]
        else:
            continue
        if total.name == "sum" and not total.args[0].has("big"):
            yield count, total
