"""The author's own problem is solved on drawn data, and claims are evaluated at its exact solutions."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import product, tee
from random import Random
from typing import Any

from msgspec.structs import replace

from percproof.engines.convex import NotQuadratic
from percproof.engines.convex.building import build
from percproof.engines.convex.instances import ENTRIES, POINTS, Layout, layout_of
from percproof.engines.convex.lagrangians import Lagrangian, lagrangian
from percproof.evidence import Finding, Repair, Witness
from percproof.expr.tree import ZERO, Expr, node, sym
from percproof.knowledge.contests import contest
from percproof.knowledge.mending import in_words, refutation, slip_in
from percproof.knowledge.problems import Rivals, Trees, quantities
from percproof.subjects.claims import CASES, Instances, Sense, judged, value_of
from percproof.subjects.svm.claims import COUNT, KEPT, NEW_POINT, SLOPE, Claim, Saddle

World = Mapping[str, Any]
Keeps = Callable[[World, int], bool]  # whether a claim is about a point of a world

_EXPANDED, _SOLVED = "the Lagrangian, expanded exactly", "exact solutions, found with cvxpy"
_MAX_DRAWS, _SCREENING, _EDITS = 400, 10, 300


class _Saddles:
    def __init__(self, saddle: Saddle) -> None:
        self.saddle = saddle
        trees = [self._cost(saddle.written), *map(saddle.naming.plain, saddle.primals[0] if saddle.primals else ())]
        self.layout = layout_of(trees, quantities(*trees), (*saddle.unknowns, *saddle.multipliers))
        drawn = self.drawn(saddle.written, _MAX_DRAWS)
        self._solved: Iterator[World] = (data | best for data, found in drawn if (best := found.saddle()))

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
    def slip(self) -> Repair | None:
        """The one edit after which it fits its problem, if it does not as it stands."""
        is_off = self.saddle.primals and not self.fits(self.saddle.written)
        return slip_in(self.saddle.written, self.fits, _EDITS) if is_off else None

    @cached_property
    def mended(self) -> _Saddles | None:
        """So that a slip is blamed on no later line. The multipliers of equations are not handled."""
        if any(tree.name == "=" for primal in self.saddle.primals[:1] for tree in primal):
            return None
        written = self.slip and self.saddle.written.replaced(self.slip.path, self.slip.replacement)
        return _Saddles(replace(self.saddle, written=written)) if written else self

    @cached_property
    def anywhere(self) -> list[World]:
        rng, worlds = Random(0), list[World]()
        for data, found in self.drawn(self.saddle.written, CASES):
            point = tuple(Fraction(rng.randint(1, 9), 2) for _ in found.order)
            worlds.append(
                data | found.named(point) | {SLOPE + name: one for name, one in found.gradient(point).items()}
            )
        return worlds

    @cached_property
    def stationary(self) -> list[World]:
        rng, worlds = Random(0), list[World]()
        for data, found in self.drawn(self.saddle.written, CASES):
            point = found.stationary([Fraction(rng.randint(1, 9), 2) for _ in found.order])
            worlds += [data | point] if point else []
        return worlds

    def optimal(self) -> Iterator[World]:
        """Each is solved when it is first needed."""
        self._solved, worlds = tee(self._solved)
        return worlds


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
    if not (data and is_named and (slip := case.slip)):
        return Finding("unknown", _EXPANDED, "It was not found to be the Lagrangian of the problem before it.")
    values = {name: in_words(value) for name, value in data.items() if name[0] != "@"}
    message = "With multipliers that are not negative, its cost or its constraints are not those of the problem."
    return refutation(saddle.written, slip, _EXPANDED, message, Witness(values))


def check_solution(tree: Expr, claim: Claim) -> Finding:
    with suppress(NotQuadratic):
        if senses := _senses(tree, claim):
            source = claim.source
            problem = [source.written.args[1]] if isinstance(source, Saddle) else [*source.first, *source.second]
            return judged(tree, senses, _SOLVED, _at_its_points(problem, tree), is_tight=False)
    return Finding("unknown", _SOLVED, "The problem that it is about was not solved.")


def _at_its_points(problem: Sequence[Expr], claim: Expr) -> list[Expr]:
    """The symbols that a claim may have left out, with each index that it uses."""
    indices = dict.fromkeys(index for use in claim.find("sym") for index in use.args if index.op == "sym")
    uses = dict.fromkeys(use for tree in problem for use in tree.find("sym"))
    return [*problem, *(sym(use.name, index) for use in uses if len(use.args) == 1 for index in indices)]


def _senses(tree: Expr, claim: Claim) -> list[Sense]:
    source, case = claim.source, None
    optimal: Callable[[], Iterable[World]]
    if isinstance(source, Saddle):
        if not (case := _saddles(source).mended):
            return []
        layout, multipliers, optimal = case.layout, source.multipliers, case.optimal
    elif contest(source).confirmation():
        layout, multipliers, optimal = contest(source).layout, source.second_unknowns, contest(source).solutions
    else:
        return []
    slacks = [name for name in layout.unknowns - {*multipliers} if layout.shapes.get(name) == (POINTS,)]
    outputs = sorted(name for name in multipliers if name not in _floors(source, slacks))
    slopes = {SLOPE + name: layout.shapes[name] for name in layout.unknowns}
    layout = replace(layout, shapes={**layout.shapes, **slopes, NEW_POINT: (ENTRIES,), KEPT: (POINTS,), COUNT: ()})

    def sense(description: str, worlds: Callable[[], Iterable[World]], keeps: Keeps, confirms: bool = True) -> Sense:
        return Sense(description, lambda one: _instances(claim.meant(one), layout, worlds(), keeps), confirms)

    def supports(names: Sequence[str], world: World, point: int) -> bool:
        return any(world[name][point] for name in names)

    def is_on_margin(names: Sequence[str], world: World, point: int) -> bool:
        others = (world[name][point] for name in multipliers if name not in outputs)
        return supports(names, world, point) and all(others) and not supports(slacks, world, point)

    def meets(world: World, point: int) -> bool:
        conditions = (layout.opened(one) for one in claim.conditions)
        return all(value_of(one, {**world, **dict.fromkeys(indices, point + 1)}) for one, indices in conditions)

    def has_label(sign: int, world: World, point: int) -> bool:
        return is_on_margin(outputs, world, point) and all(world[name][point] == sign for name in layout.labels)

    meant = claim.meant(tree)
    if meant.free & slopes.keys():
        return [sense("for any values of the unknowns", partial(getattr, case, "anywhere"), _every)]
    is_pointwise = bool(layout.opened(meant)[1]) or KEPT in meant.free
    is_bias = any(
        side.op == "sym" and side.name in layout.unknowns and not layout.shapes[side.name] for side in meant.args
    )
    # At the solution many terms vanish, and a slip in one of them would not show.
    is_short = sum(len(side.args) if side.op == "add" else 1 for side in meant.args) < 4
    senses = [sense("at the solution of the problem", optimal, _every, not case or is_pointwise or is_bias or is_short)]
    if case and tree.name == "=":
        senses.insert(0, sense("where the Lagrangian is stationary", partial(getattr, case, "stationary"), _every))
        if isinstance(source, Saddle) and claim.left and claim.left == source.written.args[1]:
            negated, worlds = replace(claim, left=node("neg", claim.left)), case.stationary
            senses += [
                Sense("up to its sign", lambda one: _instances(negated.meant(one), layout, worlds, _every), False)
            ]
    if not is_pointwise:
        return senses
    senses += [sense("at the points that meet its conditions", optimal, meets)] * bool(claim.conditions)
    if claim.is_implied and claim.conditions:
        return senses
    if _is_for_every_point(meant, multipliers):
        return senses
    is_meant = (claim.is_of_support or is_bias) and tree.name == "="
    for names in [outputs, *([name] for name in outputs if outputs[1:])]:
        senses.append(sense("at the support vectors", optimal, partial(supports, names), is_meant))
        if not meant.free & {*slacks}:
            senses.append(
                sense("at the support vectors on the margin", optimal, partial(is_on_margin, names), is_meant)
            )
    others: list[Keeps] = [
        lambda *at: not supports(outputs, *at),
        partial(supports, slacks),
        *(partial(has_label, s) for s in (1, -1)),
    ]
    return senses + [sense("at some kinds of point", optimal, keeps, confirms=False) for keeps in others]


def _is_for_every_point(claim: Expr, multipliers: Collection[str]) -> bool:
    """A case gives a point's multiplier a value. An equation that ties it to other unknowns of the point is no case."""
    own = {use.name for use in claim.find("sym") if use.args and use.free <= claim.free}
    is_product = ZERO in claim.args and any(side.op == "mul" for side in claim.args)
    return claim.name == "=" and len(own & {*multipliers}) > (0 if is_product and len(own) > 1 else 1)


def _every(world: World, point: int) -> bool:
    return True


def _floors(source: Saddle | Rivals, slacks: Sequence[str]) -> set[str]:
    """The multipliers that only keep a slack from being negative."""
    if not isinstance(source, Saddle):
        return set()
    products = (quantities(part) for part in source.naming.plain(source.written.args[1]).find("mul", "dot"))
    return {name for names in products if len(names) == 2 and names & {*slacks} for name in names}


def _instances(claim: Expr, layout: Layout, worlds: Iterable[World], keeps: Keeps) -> Iterator[Instances]:
    relation, indices = layout.opened(claim)
    for number, world in enumerate(worlds):
        kept = [int(keeps(world, k)) for k in range(world[POINTS])]
        values = {**world, KEPT: kept, COUNT: sum(kept)}
        values[NEW_POINT] = [(number + 3 * k) % 7 - 3 for k in range(world[ENTRIES])]
        ranges = [[k + 1 for k in range(world[size]) if size != POINTS or kept[k]] for size in indices.values()]
        yield [(relation, values | dict(zip(indices, chosen, strict=True))) for chosen in product(*ranges)]
