"""Indices and parameters that the sides of an equation do not share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from percproof.expr.tree import Expr
from percproof.latex.spelling import core, is_group, is_letter, letters, plain
from percproof.slips.forms import indices
from percproof.slips.lines import FAR, NEAR, Line, is_zero, size, subscripted
from percproof.slips.slip import Slip
from percproof.slips.uses import Use, bound_names, is_series, sole_variable

_VARIABLES = {*"xyzts", r"\theta"}
_EXTREMES = ("max", "min", "sup", "inf")  # with no subscript, they run over whatever is free
_OPERATORS = ("E", "P")  # their subscript says what is random


def _free_indices(line: Line, side: int) -> dict[str, list[Use]]:
    free = line.free_by_side[side].items()
    counters = ((name, found) for name, found in free if name in line.survey.counters)
    return {name: found for name, found in counters if any(map(_is_index, found))}


def _is_index(use: Use) -> bool:
    """Not the name of a sequence of indices, as the n of x_{n_k} is."""
    if use.position != "index" or use.owner is None or plain(core(use.owner).name) in _OPERATORS:
        return False
    places = (*indices(use.owner.args[1]), use.owner.args[2])
    return not any(part.args[0] is use.node for place in places for part in place.find("script"))


def _sum_round(use: Use) -> tuple[Expr, Expr] | None:
    """The innermost, with its index."""
    sums = ((binder, index) for binder in use.binders[::-1] if is_series(binder) and (index := sole_variable(binder)))
    return next(sums, None)


def _nodes(found: list[Use]) -> list[Expr]:
    return [use.node for use in found]


def one_sided_index(line: Line) -> Iterator[Slip]:
    """A side lacks an index of the other, and has one that is free nowhere else."""
    for at in range(len(line.sides)) if line.is_equation and line.is_plain else ():
        others = line.free_elsewhere(at)
        summed = {use.name for use in line.by_side[at] if use.is_bound} & line.free_by_side[0 if at else 1].keys()
        lost = sorted((_free_indices(line, 0 if at else 1).keys() | summed) - line.free_by_side[at].keys())
        own = {name: found for name, found in _free_indices(line, at).items() if name not in others}
        for name, found in own.items():
            around = _sum_round(found[0])
            if around and letters(around[0].args[1]) >= {name, *lost} and around[0].args[2].op == "none":
                continue  # a sum over all that meets a condition
            if not lost or (around and around[0].args[1].op != "chain" and plain(name) not in "ijkl"):
                continue
            if around and around[1].name in lost:
                binder, index = around
                said = f"the sum runs over ${index.name}$, which is free on the other side, and leaves ${name}$ free"
                yield line.slip(binder, said, None if binder.args[1].name == r"\in" else line.renaming([index], name))
            elif around or (at and len(own) == 1 and line.distance(name) > NEAR and size(line.sides[at]) > 2):
                said = f"${name}$ is free on this side only, and ${lost[0]}$ on the other"
                yield line.slip(found[0].node, said, line.renaming(_nodes(found), lost[0]))


def outside_its_sum(line: Line) -> Iterator[Slip]:
    ranged = (part for part in line.nodes if is_series(part) and part.args[1].name == "=")
    counted = {index.name for part in ranged if (index := sole_variable(part))}
    for at in range(1, len(line.sides)) if counted and line.is_plain and not is_zero(line.sides[0]) else ():
        if any(word.name in _EXTREMES for word in line.sides[at].find("word")):
            continue
        for name in sorted(counted & line.free_by_side[at].keys() - line.free_elsewhere(at)):
            found = line.free_by_side[at][name]
            is_unknown = name != "i" and line.distance(name) > FAR and not found[0].is_called
            if is_unknown or any(map(_is_index, found)):
                yield line.slip(found[0].node, f"${name}$ is used outside the sum that runs over it")


def stray_in_sum(line: Line) -> Iterator[Slip]:
    """A letter that counts stands only inside a sum, which runs over another."""
    for at, free in enumerate(line.free_by_side) if line.is_plain else ():
        for name in sorted(free.keys() & set("ijkmn") - line.free_elsewhere(at)):
            found, around = free[name], _sum_round(free[name][0])
            if not around or not all(_sum_round(use) and not (use.is_called or line.has_index(use)) for use in found):
                continue
            owners = (use.owner for use in found if use.owner and use.owner.op == "script")
            if any({around[1], found[0].node} <= set(indices(owner.args[1])) for owner in owners):
                continue  # a sum along any one row or column
            is_value = name in "jk" and all(use.position == "exponent" or use in line.bare for use in found)
            is_value &= any(use.position == "exponent" for use in found)
            if line.distance(name) > (0 if is_value and plain(around[1].name) in "ijkn" else NEAR) and (
                is_value or any(map(_is_index, found))
            ):
                said = f"nothing here says what ${name}$ is, and the sum runs over ${around[1].name}$"
                yield line.slip(found[0].node, said, line.renaming(_nodes(found), around[1].name))


def wrong_range(line: Line) -> Iterator[Slip]:
    """As in y_i = 2 x_i, j = 1, ..., n."""
    rest = line.rest_of_formula() if line.signs and line.is_read else []
    if not rest or not is_letter(index := rest[0].sides[0]) or not rest[0].mention.clause.is_trailing:
        return
    if rest[0].signs != ("=",) or all(one.sides[0].op != "dots" for one in rest[1:4]):
        return
    earlier = [one for one in line.near(12, 0) if one.mention.formula is line.mention.formula]
    free = {name for at in range(len(line.sides)) for name in _free_indices(line, at)}
    free -= {name for one in rest for name in one.free}
    if len(free) == 1 and not any(index.name in one.free for one in (line, *earlier)):
        (name,) = free
        said = f"the range is given for ${index.name}$, but the formula has ${name}$ and no ${index.name}$"
        yield line.slip(line.sides[0], said, line.renaming([index], name))


def own_index(line: Line) -> Iterator[Slip]:
    for member in line.subscripted:
        lower = member.args[1]
        if lower.op == "add" and lower.args[0] == core(member):
            yield line.slip(member, f"{line.quote(member)} has itself for an index")


def unused_parameter(line: Line) -> Iterator[Slip]:
    head = line.sides[0]
    if not line.is_equation or len(line.signs) > 1 or head.op != "row" or len(head.args) != 2:
        return
    (function, arguments), body, free = head.args, line.sides[1], line.free_by_side[1]
    if not (is_letter(core(function)) and is_group(arguments, "()")) or any(one.args for one in arguments.args):
        return
    unused = sorted(letters(arguments) & _VARIABLES - set(map(plain, letters(body))))
    standing = sorted(
        free.keys()
        & _VARIABLES - letters(arguments) - {core(function).name} - {core(one).name for one in line.subscripted}
    )
    if len(unused) != 1 or len(standing) != 1 or size(body) < 3 or body.has("dots", "derivative", "prime", "cases"):
        return
    found, called = free[standing[0]], {name for name, uses in free.items() if uses[0].is_called}
    # In g(y) = f(x), the text ties y to x.
    is_explicit = not called or (letters(arguments) & free.keys() and called.isdisjoint(letters(head) | {*standing}))
    is_variable = standing[0] != r"\theta" or found[0].position == "argument"  # it is as often a parameter
    if is_explicit and is_variable and all(use.position != "index" for use in found):
        said = f"{line.quote(head)} is written in ${standing[0]}$, and has no ${unused[0]}$"
        yield line.slip(found[0].node, said, line.renaming(_nodes(found), unused[0]))


def lost_index(line: Line) -> Iterator[Slip]:
    """One of two indices is gone from a side, and a symbol that has it nearby has the other."""
    if not (line.is_equation and line.is_plain) or any(side.has("dots", "derivative") for side in line.sides):
        return
    for at in range(1, len(line.sides)):
        before = line.free_by_side[at - 1].keys() & set("ijkl")
        lost = before - line.free_by_side[at].keys()
        if len(before) != 2 or len(lost) != 1 or (at > 1 and line.sides[at - 1].has("big", "group")):
            continue
        (name,), (kept,) = lost, before - lost
        members = [one for one in subscripted(line.sides[at].walk()) if is_letter(one.args[1], kept)]
        around = [one for other in (line, *line.near(6, 6)) for one in other.subscripted]
        twins = [one for one in members if any(core(o) == core(one) and is_letter(o.args[1], name) for o in around)]
        if twins and len(members) > 1:
            said = f"${name}$ is gone from this side, and {line.quote(twins[-1])} has the index ${name}$ elsewhere"
            yield line.slip(twins[-1], said, line.renaming([twins[-1].args[1]], name) if len(twins) == 1 else None)


def index_for_limit(line: Line) -> Iterator[Slip]:
    """As in S_i = the sum over i up to n."""
    if (
        not (line.is_equation and line.is_plain)
        or size(line.sides[0]) > 3
        or line.sides[0].has("big", "derivative", "prime")
    ):
        return
    head, free = line.free_by_side[0], line.free_by_side[1]
    for binder in filter(is_series, line.sides[1].find("big")):
        index, (lower, top) = sole_variable(binder), binder.args[1:]
        if not (index and lower.name == "=" and is_letter(top)) or top.name in head or index.name in free:
            continue
        if (found := head.get(index.name)) and found[0].position in ("index", "argument"):
            said = f"${index.name}$ is free on the left, but on the right it is only the index of a sum"
            yield line.slip(found[0].node, said)


def foreign_index(line: Line) -> Iterator[Slip]:
    """A symbol has an index that it has nowhere near, where it often has one of this formula's own."""
    if not line.is_read:
        return
    counters = line.survey.counters | set("mnt")
    loose = [use for use in line.uses if use.position == "index" and use.name in counters and not use.is_bound]
    for use in (one for one in loose if not line.is_in_word(one.node)):
        member = use.owner
        if member is None or member.args[1] is not use.node or not is_letter(core(member)):
            continue
        own = {name for binder in use.binders for name in bound_names(binder)}
        if not own and _is_unheard_of(line, use):
            own = line.free & counters
        near = line.survey.indices_near(core(member), line.number) if own else []
        if sum(use.name in letters(index) for index in near) > 1:
            continue
        counts = Counter(index.name for index in near if index.name in own - {use.name})
        if meant := [name for name, count in counts.items() if count > 1]:
            said = f"${core(member).name}$ has the index ${meant[0]}$ elsewhere, and ${use.name}$ only here"
            yield line.slip(member, said, line.renaming([use.node], meant[0]) if len(meant) == 1 else None)


def _is_unheard_of(line: Line, use: Use) -> bool:
    """It occurs once in a displayed equation, and not in the text round that."""
    is_alone = sum(other.name == use.name for other in line.uses) == 1 and line.distance(use.name) > FAR
    return is_alone and line.mention.formula.display and line.is_equation and not any(s.has("dots") for s in line.sides)
