"""The author's own problem is solved on drawn data, and claims are evaluated at its exact solutions."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import islice, product
from random import Random
from typing import Any

from msgspec.structs import replace

from percproof.engines.convex import NotQuadratic
from percproof.engines.convex.building import build
from percproof.engines.convex.instances import ENTRIES, POINTS, Layout, layout_of
from percproof.engines.convex.lagrangians import Lagrangian, lagrangian
from percproof.evidence import Finding, Witness
from percproof.expr.tree import Expr, node, sym
from percproof.knowledge.contests import contest
from percproof.knowledge.mending import in_words, refutation, slip_in
from percproof.knowledge.problems import Naming, Rivals, Trees, quantities
from percproof.subjects.claims import CASES, Instances, Sense, judged
from percproof.subjects.svm.roles import Saddle

World = Mapping[str, Any]

_EXPANDED, _SOLVED = "the Lagrangian, expanded exactly", "exact solutions, found with cvxpy"
_MAX_DRAWS, _SCREENING, _EDITS = 400, 10, 300
_NEW_POINT = "new point"


class _Saddles:
    def __init__(self, saddle: Saddle) -> None:
        self.saddle = saddle
        trees = [self._cost(saddle.written), *map(saddle.naming.plain, saddle.primals[0] if saddle.primals else ())]
        self.layout = layout_of(trees, quantities(*trees), (*saddle.unknowns, *saddle.multipliers))

    def _cost(self, written: Expr) -> Expr:
        return node("minimise", self.saddle.naming.plain(written.args[1]))

    def drawn(self, written: Expr, count: int) -> Iterator[tuple[dict[str, Any], Lagrangian]]:
        cost = [self.layout.closed(self._cost(written))]
        for data in map(self.layout.draw, range(count)):
            yield data, lagrangian(self.layout.problem(cost, data), self.saddle.multipliers)

    def mismatch(self, written: Expr, primal: Trees, count: int) -> dict[str, Any] | None:
        """Data on which it is not the problem's Lagrangian."""
        closed = [self.layout.closed(self.saddle.naming.plain(tree)) for tree in primal]
        for data, found in self.drawn(written, count):
            if not found.belongs_to(build(self.layout.problem(closed, data))):
                return data
        return None

    def fits(self, written: Expr, count: int = _SCREENING) -> bool:
        for primal in self.saddle.primals:
            with suppress(NotQuadratic):
                if self.mismatch(written, primal, count) is None:
                    return True
        return False

    @cached_property
    def is_sound(self) -> bool:
        """Its multipliers are those of inequalities, and it agrees with its problem if that is stated."""
        has_equation = any(tree.name == "=" for primal in self.saddle.primals for tree in primal)
        return not self.saddle.primals or (not has_equation and self.fits(self.saddle.written))

    @cached_property
    def stationary(self) -> list[World]:
        rng, worlds = Random(0), list[World]()
        for data, found in self.drawn(self.saddle.written, CASES):
            point = found.stationary([Fraction(rng.randint(1, 9), 2) for _ in found.order])
            worlds += [data | point] if point else []
        return worlds

    @cached_property
    def optimal(self) -> list[World]:
        solved = (
            data | best for data, found in self.drawn(self.saddle.written, _MAX_DRAWS) if (best := found.saddle())
        )
        return list(islice(solved, CASES + CASES // 2))


_saddles = lru_cache(maxsize=8)(_Saddles)


def check_lagrangian(saddle: Saddle, is_named: bool) -> Finding:
    try:
        case = _saddles(saddle)
        if case.fits(saddle.written, CASES):
            message = "It is the cost, with a multiplier of the right sign for each constraint."
            return Finding("tested", _EXPANDED, message, CASES)
        data = case.mismatch(saddle.written, saddle.primals[0], CASES)
    except NotQuadratic as reason:
        return Finding("unknown", _EXPANDED, f"Not compared with the problem: {reason}.")
    if not (data and is_named and (slip := slip_in(saddle.written, case.fits, _EDITS))):
        return Finding("unknown", _EXPANDED, "It was not found to be the Lagrangian of the problem before it.")
    values = {name: in_words(value) for name, value in data.items() if name[0] != "@"}
    message = "With multipliers that are not negative, its cost or its constraints are not those of the problem."
    return refutation(saddle.written, slip, _EXPANDED, message, Witness(values))


def check_solution(
    tree: Expr, value: Expr | None, naming: Naming, sources: Sequence[Saddle | Rivals], is_of_support: bool
) -> Finding:
    """`value` is what the left side stands for, if that is the Lagrangian."""
    for source in sources:
        with suppress(NotQuadratic):
            if senses := _senses(source, partial(_plain, naming, value), is_of_support, tree):
                return judged(tree, senses, _SOLVED, _nearby(source))
    return Finding("unknown", _SOLVED, "The problem that it is about was not solved.")


def _plain(naming: Naming, value: Expr | None, tree: Expr) -> Expr:
    return naming.plain(tree.replaced((0,), value) if value else tree)


def _nearby(source: Saddle | Rivals) -> Trees:
    return (source.written.args[1],) if isinstance(source, Saddle) else (source.second[0].args[0],)


def _senses(source: Saddle | Rivals, plain: Callable[[Expr], Expr], is_of_support: bool, tree: Expr) -> list[Sense]:
    optimal: Callable[[], Sequence[World]]
    if isinstance(source, Saddle):
        case = _saddles(source)
        if not case.is_sound:
            return []
        layout, multipliers, optimal = case.layout, source.multipliers, lambda: case.optimal
    elif contest(source).confirmation():
        solutions = list(contest(source).solutions())
        layout, multipliers, optimal = contest(source).layout, source.second_unknowns, lambda: solutions
    else:
        return []
    slacks = [name for name in layout.unknowns - {*multipliers} if layout.shapes.get(name) == (POINTS,)]
    outputs = [name for name in multipliers if name not in _floors(source, slacks)]

    def sense(description: str, worlds: Callable[[], Sequence[World]], keeps: Callable[[World, int], bool]) -> Sense:
        return Sense(description, lambda claim: _instances(plain(claim), layout, worlds(), keeps))

    def supports(world: World, point: int) -> bool:
        return any(world[name][point] for name in outputs)

    def is_on_margin(world: World, point: int) -> bool:
        others = (world[name][point] for name in multipliers if name not in outputs)
        return supports(world, point) and all(others) and not any(world[name][point] for name in slacks)

    claim = plain(tree)
    is_pointwise = bool(_opened(claim, layout)[1])
    is_bias = any(
        side.op == "sym" and side.name in layout.unknowns and not layout.shapes[side.name] for side in claim.args
    )
    senses = [sense("at the solution of the problem", optimal, lambda *_: True)]
    if isinstance(source, Saddle):
        # At the solution many terms vanish, and a slip in one of them would not show.
        senses[0] = replace(senses[0], confirms=is_pointwise or is_bias)
        senses.insert(0, sense("where the Lagrangian is stationary", lambda: case.stationary, lambda *_: True))
    if is_pointwise:
        is_meant = is_of_support or is_bias
        senses.append(replace(sense("at the support vectors", optimal, supports), confirms=is_meant))
        on_margin = sense("at the support vectors on the margin", optimal, is_on_margin)
        senses += [replace(on_margin, confirms=is_meant)] * (not claim.free & {*slacks})
    return senses


def _floors(source: Saddle | Rivals, slacks: Sequence[str]) -> set[str]:
    """The multipliers that only keep a slack from being negative."""
    if not isinstance(source, Saddle):
        return set()
    products = (quantities(part) for part in source.naming.plain(source.written.args[1]).find("mul", "dot"))
    return {name for names in products if len(names) == 2 and names & {*slacks} for name in names}


def _opened(claim: Expr, layout: Layout) -> tuple[Expr, dict[str, str]]:
    """A point without an index is a new one."""

    def renamed(part: Expr) -> Expr:
        is_new = part.op == "sym" and not part.args and layout.shapes.get(part.name) == (POINTS, ENTRIES)
        return sym(_NEW_POINT) if is_new and not part.name[0].isupper() else part.map(renamed)

    limits = {part.args[-1].name for part in claim.find("sum") if part.args[-1].op == "sym"}
    if any(part.op == "sym" and part.name in limits - layout.sizes.keys() for part in _operands(claim)):
        raise NotQuadratic("it counts some of the points")
    return replace(layout, shapes={**layout.shapes, _NEW_POINT: (ENTRIES,)}).opened(renamed(claim))


def _operands(tree: Expr) -> Iterator[Expr]:
    return (child for part in tree.find("div", "mul", "add") for child in part.args)


def _instances(
    claim: Expr, layout: Layout, worlds: Sequence[World], keeps: Callable[[World, int], bool]
) -> Iterator[Instances]:
    relation, indices = _opened(claim, layout)
    for number, world in enumerate(worlds):
        values = {**world, _NEW_POINT: [(number + 3 * k) % 7 - 3 for k in range(world[ENTRIES])]}
        ranges = [[k + 1 for k in range(world[size]) if size != POINTS or keeps(world, k)] for size in indices.values()]
        yield [(relation, values | dict(zip(indices, chosen, strict=True))) for chosen in product(*ranges)]
