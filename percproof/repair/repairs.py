"""The search for a small edit after which a failing step holds."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from percproof.evidence import Repair
from percproof.expr.tree import Expr, Path
from percproof.goals import Reading
from percproof.repair.edits import TreeEdit, edits
from percproof.repair.numbers import Values, in_context, is_result, right_number
from percproof.repair.places import Stock, Subterm, census, common_length, is_symbol, places
from percproof.repair.plausibility import SWAPS, is_implausible, is_too_easy

MAX_CANDIDATES = 500
MAX_REPAIRS = 6
_MAX_NODES = 40_000  # in all the candidates of one step together
MAX_NODES = 1_000  # a larger formula is not searched
_PER_SIDE = 3  # repairs of one side of an equation are equal in value, so more would crowd out the other side's

# These add to an edit's cost.
_MARGIN = 2.5  # how far past the first repair the search goes on
_IN_DEFINITION = 1.5
_ON_THE_LEFT = 1.2
_ON_BOTH_SIDES = 2.0  # inside a part that both sides share
_OF_A_NAME = 2.0  # of a side that is one symbol
_REPEATED = 1.0  # one letter for another, throughout a side


class _Candidate(NamedTuple):
    cost: float
    part: int
    where: Sequence[Subterm]
    edit: TreeEdit
    stock: Stock


def find_repairs(
    reading: Reading,
    holds: Callable[[Reading], bool],
    editable: Sequence[int] = (),
    values: Values | None = None,
    limit: int = MAX_CANDIDATES,
) -> tuple[Repair, ...]:
    """The cheapest single edit, of the statement or of the definitions at `editable`, after which `holds` is true,
    and then its rivals: the others that cost little more.

    `values` gives the value of a tree without symbols, or None.
    """
    values = values and in_context(values, reading)
    candidates = [found for part in (-1, *editable) for found in _candidates(reading, part, values)]
    repairs: list[Repair] = []
    tried: set[tuple[int, Expr]] = set()
    per_side: Counter[tuple[int, Path]] = Counter()
    ceiling, limit = float("inf"), min(limit, _MAX_NODES // sum(1 for _ in reading.statement.walk()))
    for cost, part, where, edit, stock in sorted(candidates, key=lambda candidate: candidate.cost):
        if cost > ceiling or len(tried) == limit or len(repairs) == MAX_REPAIRS:
            break
        side = part, where[0].side
        if per_side[side] == _PER_SIDE or not all(stock.fits(edit.replacement, place) for place in where):
            continue
        before = after = _tree(reading, part)
        for place in where:
            after = after.replaced(place.path, edit.replacement)
        if after == before or (part, after) in tried or is_implausible(before, after, where[0], edit):
            continue
        tried.add((part, after))
        if holds(_with_tree(reading, part, after)):
            path = where[0].path[: common_length(*(place.path for place in where))]
            replacement = Expr.from_data(after.at_path(path).to_data())
            repairs.append(Repair(part, path, replacement, edit.kind, cost=round(cost, 2)))
            per_side[side] += 1
            ceiling = min(ceiling, cost + _MARGIN)
    return tuple(repairs)


def edited_tree(reading: Reading, repair: Repair) -> Expr:
    return _tree(reading, repair.part)


def mended(reading: Reading, repair: Repair) -> Reading:
    return _with_tree(reading, repair.part, _tree(reading, repair.part).replaced(repair.path, repair.replacement))


def _with_tree(reading: Reading, part: int, tree: Expr) -> Reading:
    if part < 0:
        return replace(reading, statement=tree)
    definitions = list(reading.definitions)
    definitions[part] = replace(definitions[part], body=tree)
    return replace(reading, definitions=tuple(definitions))


def _tree(reading: Reading, part: int) -> Expr:
    return reading.statement if part < 0 else reading.definitions[part].body


def _candidates(reading: Reading, part: int, values: Values | None) -> Iterator[_Candidate]:
    tree = _tree(reading, part)
    if census(tree).total() > MAX_NODES:
        return
    stock = Stock(reading, tree)
    # One piece of text may be several nodes, as in the two statements that a ± makes. They change together.
    # Only their ends agree, as one of them starts with the ± itself.
    by_text: dict[tuple[int | None, Expr], list[Subterm]] = defaultdict(list)
    by_side: dict[tuple[Path, Expr], list[Subterm]] = defaultdict(list)
    for place in places(tree):
        by_text[place.node.span and place.node.span[1], place.node].append(place)
        by_side[place.side, place.node].append(place)
    shared = {place.path for group in by_side.values() for place in group if _is_on_both_sides(place)}
    for twins in by_text.values():
        place = twins[0]
        extra = _IN_DEFINITION * (part >= 0) + _unlikeliness(place, shared)
        equals = by_side[place.side, place.node]
        found = list(edits(place, stock))
        if values and (number := right_number(place, values)):
            found.append(number)
        for edit in found:
            if not is_too_easy(place, edit):
                yield _Candidate(edit.cost + extra, part, twins, edit, stock)
                if (
                    edit.kind in SWAPS
                    and is_symbol(edit.replacement)
                    and len(equals) > len(twins)
                    and equals[0] is place
                ):
                    yield _Candidate(edit.cost + extra + _REPEATED, part, equals, edit, stock)


def _is_on_both_sides(place: Subterm) -> bool:
    if not place.step or place.role == "statement" or not any(child.args for child in place.node.args):
        return False
    return place.node in census(place.step.args[1 - place.side[-1]])


def _unlikeliness(place: Subterm, shared: set[Path]) -> float:
    if not place.step or place.role == "statement" or is_result(place):
        return 0
    inside_shared = any(place.path[:length] in shared for length in range(len(place.path)))
    side = place.step.args[place.side[-1]]
    is_name = side.op in ("sym", "call", "at") and not any(child.args for child in side.args)
    return _ON_THE_LEFT * (place.side[-1] == 0) + _ON_BOTH_SIDES * inside_shared + _OF_A_NAME * is_name
