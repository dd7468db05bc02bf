"""Real training runs, on data that meet the author's own hypotheses, under the author's own names."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache, partial
from itertools import accumulate
from random import Random
from typing import Any

from msgspec import Struct

from percproof.evidence import Finding
from percproof.expr.tree import Expr, sym
from percproof.knowledge.problems import quantities
from percproof.subjects.claims import CASES, Instances, Sense, judged, value_of
from percproof.subjects.perceptron.linear import Number, Vector, dot
from percproof.subjects.perceptron.roles import Roles, plain
from percproof.subjects.perceptron.training import train

METHOD = "exact training runs"
# Directions whose lengths are rational, so that every bound is exact and can be met with equality.
_DIRECTIONS = (((1, 0, 0, 0), 1), ((3, 4, 0, 0), 5), ((1, 2, 2, 0), 3), ((1, 1, 1, 1), 2), ((2, 3, 6, 0), 7))
_SCALES = (1, 2, Fraction(1, 2), 3, Fraction(1, 5), 10)
_MOMENTS = 3  # of each run


class _Run(Struct, frozen=True):
    path: list[Vector]  # the weights after each number of updates
    mistakes: list[tuple[Vector, int]]  # the pattern and the label of each update
    values: dict[str, Any]


def check_claim(tree: Expr, roles: Roles) -> Finding:
    """Where the text does not say at which index the weights are 0, the first guess alone confirms."""
    starts = [roles.start] if roles.start is not None else [0, 1]
    senses = [
        Sense("in real runs of the perceptron", partial(_instances, roles, start), confirms=start == starts[0])
        for start in starts
    ]
    nearby = [sym(name) for name in (roles.rate, roles.counter) if name]
    return judged(tree, senses, METHOD, [*nearby, *(constant.args[0] for constant in roles.constants)])


def _unit(rng: Random) -> list[Fraction]:
    entries, length = rng.choice(_DIRECTIONS)
    return [Fraction(rng.choice((1, -1)) * entry, length) for entry in rng.sample(entries, len(entries))]


@lru_cache(maxsize=4 * CASES)
def _run(roles: Roles, number: int) -> _Run:
    rng = Random(f"run {number}")
    teacher, scale = _unit(rng), 1 if roles.has_unit_patterns else rng.choice(_SCALES)
    points = [[scale * entry for entry in _unit(rng)] for _ in range(rng.randint(1, 5))]
    points += [[entry / 2 for entry in points.pop()]] if number % 3 == 2 else []
    if number % 4 == 1:  # on these the bound is tight: each pattern is a mistake, and all have the same margin
        root = 7 if number % 32 == 5 else 2
        teacher = [Fraction(1, root)] * root**2
        points = [[Fraction(scale * (j == k)) for j in range(root**2)] for k in range(root**2)]
    points = [point for point in points if dot(point, teacher)] or [[scale * entry for entry in teacher]]
    signed = [point if dot(point, teacher) > 0 else [-entry for entry in point] for point in points]
    labels = [rng.choice((1, -1)) if roles.label else 1 for _ in signed]
    data = [([label * entry for entry in point], label) for point, label in zip(signed, labels, strict=True)]
    stretch: Number = 1 if roles.has_unit_teacher else rng.choice(_SCALES)
    if roles.least_field:
        stretch = 1 / Fraction(min(dot(point, teacher) for point in signed))
    rate = rng.choice(_SCALES) if roles.rate else 1
    values: dict[str, Any] = {roles.teacher: [stretch * entry for entry in teacher], roles.rate: rate}
    for constant in roles.constants:
        name, quantity = constant.args[0].name, _at_one_pattern(constant.args[1], roles)
        found = [value_of(quantity, values | {roles.pattern: x, roles.label: y}) for x, y in data]
        # A strict bound is not met, and any bound may be loose.
        room = Fraction(5, 4) if constant.name in "<>" or (constant.name != "=" and number % 5 == 4) else 1
        values[name] = max(found) * room if constant.name[0] == ">" else min(found) / room
    updates = train(signed, 1, 0, limit=200)
    path = accumulate(
        (signed[at] for at in updates),
        lambda weights, point: [one + rate * other for one, other in zip(weights, point, strict=True)],
        initial=[Fraction(0)] * len(teacher),
    )
    return _Run(list(path), [data[at] for at in updates], values)


def _at_one_pattern(tree: Expr, roles: Roles) -> Expr:
    is_datum = tree.op == "sym" and tree.name in (roles.pattern, roles.label)
    return sym(tree.name) if is_datum else tree.map(lambda child: _at_one_pattern(child, roles))


def _instances(roles: Roles, start: int, written: Expr) -> Iterator[Instances]:
    tree = plain(written)
    uses = [use for use in tree.find("sym") if use.name == roles.weights]
    if any(len(use.args) != 1 for use in uses) or tree.has("sum", "minimum", "maximum"):
        raise ValueError("it is not about one moment of a run")
    for number in range(2 * CASES):
        run = _run(roles, number)
        counters = set[str]().union(*(use.args[0].free for use in uses)) | (quantities(tree) - run.values.keys())
        counters -= {roles.weights, roles.pattern, roles.label}
        if len(counters) != 1:
            raise ValueError("no one symbol counts the updates")
        last = len(run.mistakes)
        moments = {*range(1, _MOMENTS), last, last - 1 + start, last + start, last - 1, 1 + start} - {0}
        found = (_instance(tree, roles, run, start, {min(counters): moment}) for moment in sorted(moments))
        yield [one for one in found if one and (uses or one[1][min(counters)] <= last)]


def _instance(
    tree: Expr, roles: Roles, run: _Run, start: int, moment: Mapping[str, int]
) -> tuple[Expr, dict[str, Any]] | None:
    """None if it speaks of weights or of a mistake that the run does not have."""
    values = run.values | dict(moment)

    def done(use: Expr) -> int:
        count = value_of(use.args[0], moment)
        if count != int(count):
            raise ValueError("an index is not a whole number")
        return int(count) - start

    # A pattern with an index of its own is the one that changes the earliest weights in the formula.
    current = min((done(use) for use in tree.find("sym") if use.name == roles.weights), default=0)

    def bound(part: Expr) -> Expr:
        if part.op != "sym" or part.name not in (roles.weights, roles.pattern, roles.label):
            return part.map(bound)
        is_timed = roles.lag is not None and part.args and part.args[0].free <= moment.keys()
        at = done(part) if part.name == roles.weights else done(part) - (roles.lag or 0) if is_timed else current
        if at < 0:
            raise IndexError
        name = f"{part.name}_{{{at + start}}}" if part.name == roles.weights or is_timed else part.name
        values[name] = run.path[at] if part.name == roles.weights else run.mistakes[at][part.name == roles.label]
        return sym(name)

    try:
        return bound(tree), values
    except IndexError:
        return None
