"""Real training runs, on data that meet the author's own hypotheses, under the author's own names."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache, partial
from itertools import accumulate
from random import Random
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from percproof.evidence import Finding
from percproof.expr.tree import ZERO, Expr, joined, literal, num, sym
from percproof.knowledge.problems import quantities
from percproof.subjects.claims import CASES, Instances, Sense, judged, value_of
from percproof.subjects.perceptron.linear import Number, Rows, Vector, dot
from percproof.subjects.perceptron.roles import Roles
from percproof.subjects.perceptron.training import train
from percproof.subjects.perceptron.updates import factors, flat, label_for, offset, plain, stem

METHOD = "exact training runs"
# Directions whose lengths are rational, so that every bound is exact and can be met with equality.
_DIRECTIONS = (((1, 0, 0, 0), 1), ((3, 4, 0, 0), 5), ((1, 2, 2, 0), 3), ((1, 1, 1, 1), 2), ((2, 3, 6, 0), 7))
_SLOPES = ((4, 3, 5), (12, -5, 13), (4, -3, 5), (24, 7, 25))  # a teacher's length, its bias, and their joint length
_SCALES = (1, 2, Fraction(1, 2), 3, Fraction(1, 5), 10)
_MOMENTS, _MAX_TERMS, _MAX_UPDATES = 3, 8, 400  # of each run


class _Run(Struct, frozen=True):
    data: list[tuple[Vector, int]]  # each pattern with its label
    updates: list[int]  # the number of the pattern that caused each
    path: list[Vector]  # the weights and then the bias, after each number of updates
    values: dict[str, Any]


def check_claim(tree: Expr, roles: Roles) -> Finding:
    """What the text leaves open is tried both ways, and the first guess alone confirms."""
    used, uses = plain(tree, roles.timed).free, plain(tree, roles.timed).find("sym")
    if roles.start is None and any(use.name in roles.weights and use.args and not use.args[0].free for use in uses):
        return Finding("unknown", METHOD, "The first weights are not said to be 0, and the runs start there.")
    # A claim with a constant for a length is not about the case in which that length is 1.
    measured = {one.args[0].name: names for one in roles.constants if len(names := quantities(one.args[1])) == 1}
    named = {min(names) for constant, names in measured.items() if constant in used}
    dropped = ["pattern", "each pattern"] * (roles.pattern in named) + ["teacher"] * (roles.teacher in named)
    roles = replace(roles, units=tuple(unit for unit in roles.units if unit not in dropped))
    first = replace(roles, start=roles.start or 0)
    guesses = [replace(roles, start=1)] * (roles.start is None and bool(roles.update.old.args))
    said = {*roles.units, *(min(names) for names in measured.values())}
    said |= {name for one in roles.constants for part in one.find("div") for name in part.args[1].free}
    unsaid = ["teacher"] * said.isdisjoint({"field", "with bias", "teacher", roles.teacher})
    unsaid += ["each pattern"] * said.isdisjoint({"pattern", "each pattern", roles.pattern})
    guesses += [replace(one, units=(*one.units, *unsaid)) for one in (first, *guesses) if unsaid]
    guesses += [replace(first, counts_bare=True)] * (roles.multiplier in used)
    senses = [
        Sense(
            "in real runs of the perceptron from zero weights",
            partial(_instances, one),
            confirms=one is first or one.counts_bare,
        )
        for one in (first, *guesses)
    ]
    nearby = [sym(name) for name in (roles.rate, *roles.counts) if name] + label_for(tree, roles.label)
    return judged(tree, senses, METHOD, [*nearby, *(constant.args[0] for constant in roles.constants)])


def _unit(rng: Random) -> list[Fraction]:
    entries, length = rng.choice(_DIRECTIONS)
    return [Fraction(rng.choice((1, -1)) * entry, length) for entry in rng.sample(entries, len(entries))]


def _times(factor: Number, vector: Vector) -> list[Number]:
    return [factor * entry for entry in vector]


def _sample(roles: Roles, number: int, rng: Random) -> tuple[Rows, Vector, Number]:
    """Points, and a teacher of length 1 with its bias. On every fourth sample the bound on the mistakes is tight."""
    is_short = bool({"pattern", "each pattern"} & {*roles.units})
    teacher, scale = _unit(rng), 1 if is_short else rng.choice(_SCALES)
    points = [_times(scale, _unit(rng)) for _ in range(rng.randint(1, 5))]
    if number % 3 == 2 and "each pattern" not in roles.units:
        points.append(_times(Fraction(1, 2), points.pop()))
    if not roles.teacher_bias and number % 4 == 1:
        root = 7 if number % 32 == 5 else 2
        return [[scale * (j == k) for j in range(root**2)] for k in range(root**2)], [Fraction(1, root)] * root**2, 0
    if not roles.teacher_bias:
        return [point for point in points if dot(point, teacher)] or [_times(scale, teacher)], teacher, 0
    if number % 4 == 1 and not is_short and "teacher" not in roles.units:  # with a 1 appended, these are orthogonal
        corners = [[(j == k) - Fraction(1, 5) for j in range(5)] for k in range(5)]
        points = [[*corner, *_times(2, corner)] for corner in corners]
        total = [sum(column[:4]) - column[4] for column in zip(*points, strict=True)]
        return points, _times(Fraction(1, 4), total), Fraction(3, 4)
    length, bias, _ = rng.choice(_SLOPES)
    shift, gap = (
        Fraction(bias, length),
        Fraction(1, 8 if number % 16 == 0 else 4) * (1 if is_short or number % 2 == 0 else 12),
    )
    beside = [_times(side * gap - shift, teacher) for side in (1, -1)]  # the closer, the more mistakes
    return [*beside, *(point for point in points if abs(dot(point, teacher) + shift) >= gap)], teacher, shift


@lru_cache(maxsize=8 * CASES)
def _run(roles: Roles, number: int) -> _Run:
    rng = Random(f"run {number}")
    points, teacher, shift = _sample(roles, number, rng)
    data: list[tuple[Vector, int]] = [(point, 1 if dot(point, teacher) + shift > 0 else -1) for point in points]
    if not roles.teacher_bias:
        signs = [rng.choice((1, -1)) if roles.label else 1 for _ in data]
        data = [(_times(sign * label, point), sign) for (point, label), sign in zip(data, signs, strict=True)]
    stretch: Number = 1 if "teacher" in roles.units else rng.choice(_SCALES)
    if "with bias" in roles.units:
        stretch = next(Fraction(own, joint) for own, bias, joint in _SLOPES if Fraction(bias, own) == shift)
    elif "field" in roles.units:
        stretch = 1 / Fraction(min(label * (dot(point, teacher) + shift) for point, label in data))
    rate = rng.choice(_SCALES) if roles.rate else 1
    values: dict[str, Any] = {roles.teacher: _times(stretch, teacher), roles.teacher_bias: stretch * shift}
    values[roles.rate] = rate
    for constant in roles.constants:
        name, quantity = constant.args[0].name, _at_one_pattern(constant.args[1])
        found = [value_of(quantity, values | {roles.pattern: x, roles.label: y}) for x, y in data]
        if not all(isinstance(value, Fraction) and value > 0 for value in found):
            raise ValueError(f"no exact data meet what is said of ${name}$")
        # A strict bound is not met, and any bound may be loose.
        room = Fraction(5, 4) if constant.name in "<>" or (constant.name != "=" and number % 5 == 4) else 1
        values[name] = max(found) * room if constant.name[0] == ">" else min(found) / room
    # The bias is the weight of one more input. A proof that does not mention it has absorbed it.
    lift = 0
    if roles.bias and (roles.teacher_bias or roles.multiplier):
        lift = next((values[name] for name in sorted(roles.bias.change.free - {roles.rate}) if name in values), 1)
    signed = [_times(label, [*point, lift]) for point, label in data]
    updates = train(signed, 1, 0, limit=_MAX_UPDATES)
    path = accumulate(
        ([*signed[at][:-1], lift * signed[at][-1]] for at in updates),
        lambda weights, point: [one + rate * other for one, other in zip(weights, point, strict=True)],
        initial=list[Number]([0] * len(signed[0])),
    )
    return _Run(data, updates, list(path), values)


def _at_one_pattern(tree: Expr) -> Expr:
    return sym(tree.name) if tree.op == "sym" else tree.map(_at_one_pattern)


def _instances(roles: Roles, written: Expr) -> Iterator[Instances]:
    tree, start = plain(written, roles.timed), roles.start or 0
    uses = [use for use in tree.find("sym") if use.name in roles.weights]
    counters = {name for use in uses for index in use.args for name in index.free} & tree.free
    if counters and not all(use.args for use in uses):
        raise ValueError("it is not clear at which moment the weights are meant")
    if len(counters) > 1 or tree.has("minimum", "maximum"):
        raise ValueError("it is not about one moment of a run")
    if roles.bias and not (roles.teacher_bias or roles.multiplier) and stem(roles.bias.old.name) in flat(tree).free:
        raise ValueError("the hypotheses have no bias")
    is_one_update = roles.pattern in tree.free and not tree.has("sum")  # it holds of the first as well
    for number in range(2 * CASES):
        run = _run(roles, number)
        last = len(run.updates)
        moments = {*range(1, _MOMENTS), last, last - 1 + start, last + start, last - 1, 1 + start} - {0}
        moments |= {0} if is_one_update and counters else set()
        moments = {one for one in moments if one <= _MAX_TERMS or not tree.has("sum")}
        found = (_Moment(roles, run, moment, counters).instance(tree) for moment in sorted(moments))
        yield filter(None, found)


class _Moment:
    """Binds a formula at one value of the weights' index, or if they have none, after that many updates."""

    def __init__(self, roles: Roles, run: _Run, moment: int, counters: set[str]) -> None:
        self.roles, self.run, self.moment, self.start = roles, run, moment, roles.start or 0
        self.indices = dict.fromkeys(counters, moment)
        used = next((one for one in factors(roles.update.change) if one.name == roles.pattern and one.args), None)
        before = roles.update.old.args
        # If the index of the weights numbers the patterns too, how far a pattern's is ahead.
        is_shared = used and before and before[0].free == used.args[0].free
        self.lag = (offset(used.args[0]) or 0) - (offset(before[0]) or 0) if used and is_shared else None

    def instance(self, tree: Expr) -> tuple[Expr, dict[str, Any]] | None:
        """None if it speaks of weights or of a mistake that the run does not have."""
        uses = [use for use in tree.find("sym") if use.name in self.roles.weights and use.args]
        times = [self._done(use, self.indices) for use in uses if self.indices.keys() & use.free]
        # A pattern with an index of its own is the one that changes the earliest weights in the formula.
        self.earliest, self.latest = min(times, default=self.moment), max(times, default=self.moment)
        self.values = self.run.values | dict.fromkeys(self.roles.counts, self.latest) | self.indices
        try:
            return (self._bound(tree, self.indices, {}), self.values) if self.latest <= len(self.run.updates) else None
        except IndexError:
            return None

    def _done(self, use: Expr, indices: Mapping[str, int]) -> int:
        return self._whole(use.args[0], indices) - self.start

    def _whole(self, index: Expr, indices: Mapping[str, Any]) -> int:
        if (shift := offset(index)) is not None and (letter := min(index.free)) in indices:
            value = indices[letter] + shift
        elif (value := literal(index)) is None:
            value = value_of(index, indices)
        if value != int(value):
            raise ValueError("an index is not a whole number")
        return int(value)

    def _bound(self, part: Expr, indices: Mapping[str, int], picked: Mapping[str, int]) -> Expr:
        """`picked` has the pattern that the index of each sum around it stands for."""
        roles, run = self.roles, self.run
        if part.op == "sum":
            index, body = part.args[0].name, part.args[1]
            terms = (self._bound(body, {**indices, index: k}, {**picked, index: at}) for k, at in self._terms(part))
            return joined("add", [*terms] or [ZERO])
        if part.op != "sym":
            return part.map(lambda child: self._bound(child, indices, picked))
        if part.name in picked or part.name.startswith("|"):
            return num(indices.get(part.name, self.latest))
        if part.name in roles.weights:
            update = roles.bias if roles.bias and stem(roles.bias.old.name) == stem(part.name) else roles.update
            at = (
                self._done(part, indices)
                if part.args
                else self.moment + (part.name == update.new.name != update.old.name)
            )
            state = run.path[at if at >= 0 else len(run.path)]
            name = f"{stem(part.name)}^{{({at + self.start})}}"
            self.values[name] = state[:-1] if update is roles.update else state[-1]
            return sym(name)
        if part.name not in (roles.pattern, roles.label, roles.multiplier):
            return part
        if part.args and part.args[0].name in picked:
            number = picked[part.args[0].name]
        else:
            is_timed = self.lag is not None and part.args and part.args[0].free <= indices.keys()
            at = self._done(part, indices) - (self.lag or 0) if is_timed else self.earliest
            number = run.updates[at if at >= 0 else len(run.updates)]
        point, label = run.data[number]
        name, value = f"{stem(part.name)}_{{{number + 1}}}", point if part.name == roles.pattern else label
        if part.name == roles.multiplier:
            value = run.updates[: self.latest].count(number) * (label if roles.is_signed else 1)
            value *= 1 if roles.counts_bare else run.values[roles.rate]
        self.values[name] = value
        return sym(name)

    def _terms(self, total: Expr) -> list[tuple[int, int]]:
        """Each value of a sum's index, with its pattern. Unless it has multipliers, it runs over the mistakes."""
        _, body, low, high = total.args
        if self.roles.multiplier in body.free:
            return [(at + 1, at) for at in range(len(self.run.data))]
        first = self.start + (self.lag or 0)
        if high.op == "implied" or high.name.startswith("|"):
            return [*enumerate(self.run.updates[: self.latest], first)]
        if not high.free <= self.values.keys():
            raise ValueError("it is not clear what a sum runs over")
        span = range(self._whole(low, self.values), self._whole(high, self.values) + 1)
        first = span.start if self.lag is None else first
        return [(k, self.run.updates[k - first if k >= first else len(self.run.updates)]) for k in span]
