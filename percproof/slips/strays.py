"""A symbol that stands where its neighbours have another."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import inf

from percproof.expr.tree import Expr, node
from percproof.latex.spelling import core, factors, is_letter, letters, plain
from percproof.latex.syntax import NONE
from percproof.prose.phrases import features
from percproof.slips.forms import unsigned
from percproof.slips.lines import FAR, Line, size
from percproof.slips.slip import Slip
from percproof.slips.uses import Use

_STANDARD = {*"edioOIEPC0", r"\pi", r"\Sigma", r"\Pi", r"\Delta", r"\delta", r"\Gamma", r"\ell"}
_RECALLED = 5  # letters and numbers in the least formula that is worth recalling
_LONGEST = 200  # letters and numbers in a side that is compared with its neighbours


def stray_letter(line: Line) -> Iterator[Slip]:
    """A letter enters a chain for one side, and the text round it does not know it."""
    if not (line.is_equation and line.is_plain) or any(size(side) > _LONGEST for side in line.sides):
        return
    for at, (side, free) in enumerate(zip(line.sides, line.free_by_side, strict=True)):
        neighbours = [*line.sides[max(0, at - 1) : at], *line.sides[at + 1 : at + 2]]
        for name in sorted(free.keys() - line.free_elsewhere(at)):
            found, distance = free[name], line.distance(name)
            if (
                distance <= FAR
                or _needs_no_introduction(name, neighbours)
                or not all(_is_value(line, use) for use in found)
            ):
                continue
            shared, meant = _best_twin(side, neighbours, name)
            is_between, is_single = (
                len(neighbours) == 2 and all(map(letters, neighbours)),
                len(found) == 1 and found[0] in line.bare,
            )
            if is_between and meant and (shared > 3 or all(meant in letters(one) for one in neighbours)):
                said = f"${name}$ enters the chain for one step, in the place of ${meant}$"
                yield line.slip(found[0].node, said, line.renaming([use.node for use in found], meant))
            elif distance == inf and is_single and size(side) > 3 and (is_between or shared > 2):
                yield line.slip(found[0].node, f"${name}$ occurs nowhere else")


def _needs_no_introduction(name: str, neighbours: Sequence[Expr]) -> bool:
    """It is standard, or one of its neighbours' letters in another case, font or accent."""
    related = {plain(other).lower() for one in neighbours for other in letters(one)}
    return plain(name) in _STANDARD or name.startswith((r"\mathbb", r"\mathcal")) or plain(name).lower() in related


def _is_value(line: Line, use: Use) -> bool:
    """Not a function, a family, or the place at which a sum is split."""
    return use in line.bare or (use.owner is not None and use.position != "argument")


def _best_twin(side: Expr, neighbours: Sequence[Expr], name: str) -> tuple[int, str]:
    """The size of the largest part that a neighbour has too, but for this letter; and what it has instead."""
    alike = defaultdict(list)
    for part in (part for one in neighbours for part in one.walk() if part.args):
        alike[part.op, len(part.args)].append(part)
    holders = (part for part in side.walk() if part.args and name in letters(part))
    twins = ((part, _instead(part, other, name)) for part in holders for other in alike[part.op, len(part.args)])
    return max(
        ((size(part), min(found)) for part, found in twins if found and len(found) == 1 and size(part) > 1),
        default=(0, ""),
    )


def _instead(tree: Expr, other: Expr, name: str) -> set[str] | None:
    """What the other has wherever the tree has this letter, if they are otherwise the same."""
    if is_letter(tree, name):
        return {other.name} if is_letter(other) and other.name != name else None
    if name not in letters(tree):
        return set() if tree == other else None
    if (tree.op, tree.name, len(tree.args)) != (other.op, other.name, len(other.args)):
        return None
    found: set[str] = set()
    for pair in zip(tree.args, other.args, strict=True):
        if (inner := _instead(*pair, name)) is None:
            return None
        found |= inner
    return found


def misquoted(line: Line) -> Iterator[Slip]:
    """The text recalls a formula, which it gave before with one letter, number or sign otherwise."""
    if not line.is_equation or sum(map(size, line.sides)) < _RECALLED:
        return
    if "restates" not in features("slips", line.sentence.text):
        return
    alike = [one for one in line.survey.by_first_side[line.sides[0]] if one.sentence is not line.sentence]
    if any(one.sides == line.sides for one in alike):
        return
    for earlier in (one for one in alike if one.number < line.number and one.signs == line.signs):
        if len(found := _differences(node("chain", *line.sides), node("chain", *earlier.sides))) != 1:
            continue
        ((own, other),) = found
        if not (own.args or other.args):
            said = f"where it was first given, this formula has {earlier.quote(other)} for {line.quote(own)}"
            yield line.slip(own, said, line.renaming([own], other.name))
        elif unsigned(own) == unsigned(other):
            yield line.slip(
                own, f"where it was first given, this formula has the other sign for {line.quote(unsigned(own))}"
            )


def _differences(first: Expr, second: Expr) -> list[tuple[Expr, Expr]]:
    if (first.op, first.name, len(first.args)) != (second.op, second.name, len(second.args)):
        return [(first, second)]
    return [one for pair in zip(first.args, second.args, strict=True) for one in _differences(*pair)]


def lowered_power(line: Line) -> Iterator[Slip]:
    """The only subscript that a letter ever has is one that it has elsewhere as a power."""
    survey = line.survey
    for member in line.subscripted if line.signs else ():
        base, lower, upper = member.args
        is_only = upper == NONE and lower.op != "num" and survey.subscripted[base] == 1
        if is_only and survey.scripts[node("script", base, NONE, lower)] > 1:
            yield line.slip(member, f"{line.quote(member)} occurs nowhere else, but the same with a power does")


def bare_member(line: Line) -> Iterator[Slip]:
    """A letter that has a subscript everywhere else has none in one term of a sum."""
    survey = line.survey
    lone = [use.node for use in line.bare if survey.bare[use.node] == 1 and survey.subscripted[use.node] > 4]
    for total in (part for part in line.nodes if part.op == "add") if lone else ():
        products = [_factors(unsigned(term)) for term in total.args]
        for letter in lone:
            is_factor = any(len(product) > 1 and any(one is letter for one in product) for product in products)
            if is_factor and any(one != letter == core(one) for product in products for one in product):
                yield line.slip(letter, f"${letter.name}$ has a subscript everywhere but here")


def _factors(term: Expr) -> list[Expr]:
    return [one for part in term.args for one in _factors(part)] if term.op == "times" else list(factors(term))
