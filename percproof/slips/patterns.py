"""Terms, rows and entries that follow one pattern, but for one place."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from math import gcd

from percproof.expr.tree import Expr, node
from percproof.latex.spelling import core, is_letter, plain
from percproof.slips.forms import Column, Form, columns, form, indices, plus, unsigned
from percproof.slips.lines import Line, size, subscripted
from percproof.slips.slip import Slip

_EXAMPLES = 3  # terms before the dots
_BREAKS = "the pattern breaks"


def _lists(line: Line) -> Iterator[tuple[str, Sequence[Expr]]]:
    """The terms of each sum, product, list, row and column."""
    inner = {id(part.args[0]) for part in line.nodes if part.op == "times" and part.args[0].name == part.name}
    for part in line.nodes:
        if part.op in ("add", "row", "group", "list", "chain"):
            yield part.op, part.args
        elif part.op == "times" and id(part) not in inner and part.name not in (r"\land", r"\lor", "/"):
            yield "times", _operands(part)
        elif part.op == "matrix" and len({len(row.args) for row in part.args}) == 1:
            yield from (("column", column) for column in zip(*(row.args for row in part.args), strict=True))
    yield "chain", line.sides
    if not line.signs and line.mention.clause.lead != ",":
        rest = takewhile(lambda one: one.mention.clause.lead == "," and not one.signs, line.rest_of_formula())
        yield "list", [line.sides[0], *(one.sides[0] for one in rest)]


def _operands(product: Expr) -> list[Expr]:
    found, name = [], product.name
    while product.op == "times" and product.name == name:
        product, last = product.args
        found.append(last)
    return [product, *reversed(found)]


def broken_dots(line: Line) -> Iterator[Slip]:
    for kind, parts in _lists(line):
        terms = list(map(unsigned, parts))
        gaps = [at for at, term in enumerate(terms) if term.op == "dots"]
        if len(gaps) != 1 or not 0 < (gap := gaps[0]) < len(terms) - 1:
            continue
        last, before = terms[gap + 1], terms[max(0, gap - _EXAMPLES) : gap]
        while before and not columns([*before, last]):
            before = before[1:]
        if not before or last.has("dots") or terms[gap + 2 : gap + 3] == [last]:
            continue
        varying = [column for column in columns([*before, last]) or [] if column.varies]
        counting = [column for column in varying if column.place != "value"]
        names = [column for column in varying if column.place == "value" and all(map(is_letter, column.leaves))]
        if len({column.script for column in counting}) < len(
            {(c.script, tuple(c.leaves)) for c in counting if c.place == "subscript"}
        ):
            continue  # a table, read row by row
        if not varying and kind == "add" and _is_numbered(last):
            yield line.slip(last, f"{_BREAKS}: it ends in the same term as it starts with")
        elif names:
            yield from _odd_letter(line, kind, names, counting)
        elif counting:
            yield from _odd_count(line, [*before, last], counting)
            signs = [part.op == "neg" for part in parts[gap - len(before) : gap + 2]]
            if kind == "add" and gap > len(before) and all(signs[:-2]) and not any(signs[-2:]):
                yield line.slip(last, f"{_BREAKS}: {line.quote(before[0])} is taken away, but the rest are added")


def _is_numbered(term: Expr) -> bool:
    places = (part.args[1] for part in term.find("script", "chain"))
    return size(term) > 2 and any(place.name in ("0", "1") for place in places)


def _odd_letter(line: Line, kind: str, names: Sequence[Column], counting: Sequence[Column]) -> Iterator[Slip]:
    """As in u_1^2 + c_2^2 + ... + c_n^2. A list may well start with something of another kind."""
    if len(names) > 1 or not counting or any(column.forms != counting[0].forms for column in counting):
        return
    leaves, forms = names[0].leaves, counting[0].forms
    counts = Counter(leaf.name for leaf in leaves)
    odd = min(reversed(leaves), key=lambda leaf: counts[leaf.name])
    if len(set(map(plain, counts))) != 2 or counts[odd.name] > 1 or forms[0] != {"": 1} or set(forms[-1]) <= {""}:
        return
    if any(plus(b, a, -1) != {"": 1} for a, b in pairwise(forms[:-1])) or (kind != "add" and odd is leaves[0]):
        return
    if kind != "row" or len(leaves) > 2:
        usual = next(name for name in counts if name != odd.name)
        mend = line.renaming([odd], usual) if counts[usual] > 1 else None
        yield line.slip(odd, f"{_BREAKS}: ${odd.name}$ stands where the other terms have ${usual}$", mend)


def _odd_count(line: Line, terms: Sequence[Expr], counting: Sequence[Column]) -> Iterator[Slip]:
    for column in counting:
        leaves = column.leaves
        again = next((at for at, leaf in enumerate(leaves) if leaf in leaves[:at]), None)
        is_told_apart = any(other.script == column.script and other is not column for other in counting)
        if again is not None and is_told_apart:  # as in e_0^0, e_0^1, ...
            return
        if again is not None and column.place == "subscript":
            yield line.slip(terms[again], f"{_BREAKS}: two of its terms have the index {line.quote(leaves[again])}")
            return
    lengths = [_direction(plus(column.forms[-1], column.forms[0], -1)) for column in counting]
    if any(length != lengths[0] for length in lengths):
        ends = f"from {line.quote(terms[0])} to {line.quote(terms[-1])}"
        yield line.slip(terms[-1], f"{_BREAKS}: {ends}, the indices do not keep in step")


def _direction(distance: Form) -> Form:
    """The same for its multiples, since one index may count down, or in twos."""
    unit = gcd(*distance.values()) * (1 if distance[max(distance)] > 0 else -1) if distance else 1
    return {name: value // unit for name, value in distance.items()}


def odd_term(line: Line) -> Iterator[Slip]:
    for kind, parts in _lists(line):
        if kind != "row":
            yield from _odd_index(line, list(map(unsigned, parts)), "term")


def odd_row(line: Line) -> Iterator[Slip]:
    earlier = [one for one in line.near(6, 0) if one.mention.formula is line.mention.formula]
    rows = [one for one in (*earlier, line, *line.rest_of_formula()) if one.signs == line.signs]
    if line.signs and len(rows) > 1:
        start, end = line.mention.formula.source_span(*line.mention.clause.span)
        found = _odd_index(line, [node("chain", *one.sides) for one in rows], "row")
        yield from (slip for slip in found if start <= slip.span[0] < end)


def _odd_index(line: Line, terms: Sequence[Expr], noun: str) -> Iterator[Slip]:
    """Each term has its own index wherever the others have theirs, but for one place where it has a neighbour's."""
    found = columns(terms) if 2 <= len(terms) <= 8 else None
    scripts = Counter(column.script for column in found or () if column.place == "subscript")
    own = [column for column in found or () if column.place == "subscript" and scripts[column.script] == 1]
    kinds = Counter(tuple(column.leaves) for column in own)
    regular = [leaves for leaves in kinds if len(set(leaves)) == len(terms)]
    if len(kinds) != 2 or len(regular) != 1 or (len(terms) == 2 and kinds[regular[0]] < 3):
        return
    for leaves, times in kinds.items():
        differing = [(leaf, usual) for leaf, usual in zip(leaves, regular[0], strict=True) if leaf != usual]
        if times == len(differing) == 1:
            leaf, usual = differing[0]
            said = f"{_BREAKS}: this {noun} has the index {line.quote(usual)}, but here {line.quote(leaf)}"
            yield line.slip(leaf, said, line.renaming([leaf], usual.name) if not usual.args else None)


def misplaced_entry(line: Line) -> Iterator[Slip]:
    for matrix in (part for part in line.nodes if part.op == "matrix"):
        entries = {
            (down, across): pair
            for down, row in enumerate(matrix.args)
            for across, cell in enumerate(row.args)
            if cell.op == "script" and is_letter(core(cell)) and len(pair := indices(cell.args[1])) == 2
        }
        if len(entries) < 6 or len({len(row.args) for row in matrix.args}) > 1 or not matrix.args[0].args[1:]:
            continue
        usual: list[dict[int, Counter[Expr]]] = [{}, {}]
        for place, pair in entries.items():
            for axis in (0, 1):
                usual[axis].setdefault(place[axis], Counter())[pair[axis]] += 1
        wanted = {place: [usual[axis][place[axis]].most_common(1)[0][0] for axis in (0, 1)] for place in entries}
        odd = [place for place, pair in entries.items() if pair != wanted[place]]
        if len(odd) == 1 and entries[odd[0]] != wanted[odd[0]][::-1]:  # the other way round, it may be symmetric
            pair, cell = entries[odd[0]], matrix.args[odd[0][0]].args[odd[0][1]]
            axis = int(pair[0] == wanted[odd[0]][0])
            counts, new = usual[axis][odd[0][axis]], wanted[odd[0]][axis]
            mend = line.renaming([pair[axis]], new.name) if counts[new] > 1 and not new.args else None
            yield line.slip(
                cell,
                f"{_BREAKS}: the entries of the {('row', 'column')[axis]} of {line.quote(cell)} differ in its index",
                mend,
            )


def two_ends(line: Line) -> Iterator[Slip]:
    """A chain runs through one family twice, and to two ends."""
    if not line.is_equation:
        return
    ends: dict[Expr, list[Expr]] = {}
    for family, end in _ends(line):
        ends.setdefault(family, []).append(end)
    for found in ends.values():
        counts = Counter(end.name for end in found)
        odd = min(reversed(found), key=lambda end: counts[end.name])
        if len(counts) == 2 and counts[odd.name] == 1:
            usual = next(name for name in counts if name != odd.name)
            is_counter = any(use.name in counts and use.is_bound for use in line.uses)
            goes_on = any(form(one.args[1]) in [{name: 1, "": 1} for name in counts] for one in line.subscripted)
            if not (is_counter or goes_on) and any(odd.name not in side for side in line.free_by_side):
                yield line.slip(odd, f"{_BREAKS}: here it ends at ${odd.name}$, and elsewhere at ${usual}$")


def _ends(line: Line) -> Iterator[tuple[Expr, Expr]]:
    """Each family that dots list from a number up to a letter, with that letter."""
    for _, parts in _lists(line):
        terms = list(map(unsigned, parts))
        if len(terms) < 3 or [term.op == "dots" for term in terms] != [*[False] * (len(terms) - 2), True, False]:
            continue
        first = subscripted(terms[-3].walk())
        started = {core(one) for one in first if one.args[1].op == "num"}
        last = [one for one in subscripted(terms[-1].walk()) if core(one) in started and one not in first]
        for member in last if len(last) == len(set(map(core, last))) else ():
            counted = member.args[1].find("letter")
            if len(counted) == 1 and member.args[1].op in ("letter", "add"):
                yield core(member), counted[0]
