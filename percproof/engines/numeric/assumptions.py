"""Changes a case until it meets its assumptions, since few random cases meet an equality or a chain of orderings.

Each unmet condition proposes changes to the values that it reads. One is kept if that condition, the earlier ones and
every bound then hold. So a proposal may be a mere guess: none is trusted.
"""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence, Set
from contextlib import suppress
from functools import partial
from itertools import chain, permutations

from flint import fmpq
from msgspec import Struct, field

from percproof.engines.numeric import algebra, arrays
from percproof.engines.numeric.case import Case
from percproof.engines.numeric.compiler import ORDERINGS, paired
from percproof.engines.numeric.frames import Key, weight
from percproof.engines.numeric.functions import floor
from percproof.engines.numeric.meter import Imprecise, Undefined, Unmet, meter
from percproof.engines.numeric.relations import conjuncts, is_met, sides
from percproof.engines.numeric.roots import bracketed_root, quadratic_roots, rational_root
from percproof.engines.numeric.sampling import Sampler
from percproof.engines.numeric.scalars import HALF, Function, Infinity, Value, is_nonzero, is_zero
from percproof.expr.tree import Expr

Change = dict[Key, Value]
Line = Callable[[Value], Change]  # the values as they are at 0
Label = tuple[object, ...]
Tactics = dict[Label, Callable[[], Iterable[Change]]]

_MOVABLE = ("value", "support", "weight", "coefficients")
_SYMMETRIC = {"symmetric", "positive-definite", "positive-semidefinite"}
_MARGINS = (0, 0, fmpq(1, 100), fmpq(1, 7), HALF, 1, fmpq(5, 3))
_MAX_UNKNOWNS = 24
_MAX_FAILURES = 8
_SPARSE_TRIES = 4
_FAILURES = (Undefined, Imprecise, Unmet)


class Experience(Struct):
    """How the tactics have done on one equation, from case to case."""

    latest: Label | None = None  # that worked
    worked: set[Label] = field(default_factory=set)
    failures: Counter[Label] = field(default_factory=Counter)

    def ranked(self, labels: Iterable[Label]) -> list[Label]:
        """The latest first, and without those that only ever fail where another has worked."""
        if self.latest:
            labels = (label for label in labels if label in self.worked or self.failures[label] < _MAX_FAILURES)
        return sorted(labels, key=lambda label: label != self.latest)


def movable(case: Case, keys: Iterable[Key]) -> list[Key]:
    return [key for key in keys if key.role in _MOVABLE and key not in case.given]


def check(assumptions: Sequence[Expr], case: Case, met: Container[Expr] = ()) -> None:
    if not all(part in met or is_met(part, case) for tree in assumptions for part in conjuncts(tree, case)):
        raise Unmet("no case was found that meets the assumptions")


def establish(assumptions: Sequence[Expr], case: Case, sampler: Sampler, past: dict[Expr, Experience]) -> None:
    builder = _Builder(case, sampler, past)
    for tree in assumptions:
        builder.meet(tree)
    if builder.changed:
        check(assumptions, case, builder.met)


class _Builder:
    def __init__(self, case: Case, sampler: Sampler, past: dict[Expr, Experience]) -> None:
        self.case, self.sampler, self.past = case, sampler, past
        self.met: dict[Expr, Set[Key]] = {}  # each holds as the case stands, and reads these values
        self.changed = False

    def meet(self, tree: Expr) -> None:
        for condition in conjuncts(tree, self.case):
            if (read := self._read_if_met(condition)) is not None:
                self.met[condition] = read
            elif condition.op == "or":
                self.meet(self.sampler.pick(condition.args))
            else:
                self._mend(condition)
                self.changed = True

    def _read_if_met(self, condition: Expr) -> Set[Key] | None:
        self.case.read = {}
        return frozenset(self.case.read) if is_met(condition, self.case) else None

    def _mend(self, condition: Expr) -> None:
        keys = movable(self.case, self.case.read)
        self.sampler.random.shuffle(keys)
        # Values that no earlier condition reads come first.
        keys.sort(key=lambda key: any(key in read for read in self.met.values()))
        tactics = self._tactics(condition, keys) if keys else {}
        past = self.past.setdefault(condition, Experience()) if condition.name == "=" else Experience()
        for label in past.ranked(tactics) if self.sampler.random.random() < 0.9 else tactics:
            with suppress(*_FAILURES):
                if any(self._keeps(change, condition) for change in tactics[label]()):
                    past.latest = label
                    past.worked.add(label)
                    return
            past.failures[label] += 1
        raise Unmet("no case was found that meets the assumptions")

    def _keeps(self, change: Change, condition: Expr) -> bool:
        case, before = self.case, dict(self.case.values)
        meter.spend(40)
        with suppress(*_FAILURES):
            if all(case.allows(key, value) for key, value in change.items()):
                case.values.update(change)
                affected = [earlier for earlier, keys in self.met.items() if not keys.isdisjoint(change)]
                met = {}
                for tree in (condition, *affected):
                    if (read := self._read_if_met(tree)) is None:
                        break
                    met[tree] = read
                else:
                    case.validate()
                    self.met |= met
                    return True
        case.values = before
        return False

    def _tactics(self, condition: Expr, keys: list[Key]) -> Tactics:
        """Those that give exact values come first."""
        relation = condition.name if condition.op == "rel" else ""
        tactics: Tactics = {}
        if relation == "=":
            tactics["assign",] = partial(self._assignments, condition, keys)
        elif relation not in ORDERINGS or self.sampler.random.random() < 0.7:
            tactics["redraw",] = partial(self._redraws, keys)
        if relation != "=" and relation not in ORDERINGS:
            return tactics
        groups = _groups([key for key in keys if not self._is_discrete(key)])
        gaps = self._gaps([condition], {})
        margin = 0 if relation == "=" else self.sampler.pick(_MARGINS[0 if "=" in relation else 2 :])
        target = -margin if "<" in relation else margin
        place = next((i for i, gap in enumerate(gaps) if is_nonzero(gap)), 0)
        lines = {(*name, i): line for name, group in groups.items() for i, line in enumerate(self._lines(group))}
        curves = {name: self._curve(condition, line, place, target, gaps[place]) for name, line in lines.items()}
        systems: Tactics = {}
        if relation == "=" and (len(gaps) > 1 or self.met):
            together: dict[Label, list[Key]] = (
                {("all",): [key for group in groups.values() for key in group]} if len(groups) > 1 else {}
            )
            systems = {name: partial(self._system, condition, group) for name, group in (groups | together).items()}
        rational, quadratic, bracketed = (
            {(solve, *name): partial(self._along, line, curves[name], solve) for name, line in lines.items()}
            for solve in (rational_root, quadratic_roots, bracketed_root)
        )
        tactics |= (systems | rational if len(gaps) > 1 else rational | systems) | quadratic
        # The secant method is dear, and cannot help a system.
        tactics |= dict(list(bracketed.items())[: 3 if len(gaps) == 1 else 0])
        return tactics | {("coincide",): partial(self._coincidences, keys[:4])}

    def _coincidences(self, keys: list[Key]) -> Iterator[Change]:
        """For what no root-finder reaches, such as |u - v| = 0 or A^2 = A: equal values, zeros and ones, or zero."""
        values = self.case.values
        yield from ({key: values[other]} for key, other in permutations(keys, 2))
        for key in keys:
            height, width = arrays.shape(values[key])
            for _ in range(_SPARSE_TRIES * (height == width > 1)):
                yield {key: self.sampler.sparse(height)}
        yield from ({key: 0 * values[key]} for key in keys)

    def _redraws(self, keys: list[Key]) -> Iterator[Change]:
        for count in (1, 1, 1, 2, 2, len(keys), len(keys)):
            chosen = self.sampler.random.sample(keys[: count + 1], min(count, len(keys)))
            yield {key: self.sampler.draw(self.case.domain(key)) for key in chosen}

    def _is_discrete(self, key: Key) -> bool:
        domain = self.case.domain(key)
        return bool(domain.values or set(domain.traits) - _SYMMETRIC)

    def _along(
        self, line: Line, curve: Function, solve: Callable[[Function, Sampler], list[Value]]
    ) -> Iterator[Change]:
        for step in solve(curve, self.sampler):
            yield from self._rounded(line(step))

    def _rounded(self, change: Change) -> Iterator[Change]:
        yield change
        for key, value in change.items():
            if len(change) == 1 and self.case.domain(key).kind == "integer" and type(value) is not arrays.Matrix:
                yield from ({key: floor(value) + up} for up in (0, 1))

    def _assignments(self, equation: Expr, keys: list[Key]) -> Iterator[Change]:
        """A side that is one symbol takes the other's value."""
        values = sides(equation, self.case)
        for key in keys:
            for side, value in zip(equation.args, values[::-1], strict=True):
                if side.op == "sym" and (key.role, key.name) == ("value", side.name) and type(value) is not Infinity:
                    zero = is_zero(value) or type(value) is arrays.Identity
                    yield {key: 0 * self.case.values[key] + value if zero else value}

    def _gaps(self, equations: Sequence[Expr], change: Change) -> list[Value]:
        """Left minus right, entry by entry, after a change."""
        before = dict(self.case.values)
        self.case.values.update(change)
        meter.spend(sum(map(weight, equations)) + 60)
        try:
            pairs = [pair for tree in equations for pair in paired(*sides(tree, self.case), tree.name != "=")]
        finally:
            self.case.values = before
        if Infinity in map(type, chain.from_iterable(pairs)):
            raise Undefined("an assumption compares infinities")
        return [left - right for left, right in pairs]

    def _curve(self, condition: Expr, line: Line, place: int, target: Value, gap: Value) -> Function:
        """How far the condition is from its target along a line. The solvers share its values at integers."""
        seen = {0: gap - target}

        def curve(step: Value) -> Value:
            if type(step) is int and step in seen:
                return seen[step]
            gaps = self._gaps([condition], line(step))
            if place >= len(gaps):
                raise Undefined("an array has changed size")
            return seen.setdefault(step, gaps[place] - target) if type(step) is int else gaps[place] - target

        return curve

    def _nudged(self, steps: Sequence[tuple[tuple[Key, int], Value]]) -> Change:
        change: Change = {}
        for (key, place), step in steps:
            value = change.get(key, self.case.values[key])
            entries = arrays.entries(value)
            size = arrays.shape(value)[0]
            is_symmetric = size > 1 and not _SYMMETRIC.isdisjoint(self.case.domain(key).traits)
            for at in {place, place % size * size + place // size} if is_symmetric else (place,):
                entries[at] = entries[at] + step
            change[key] = arrays.shaped_like(value, entries)
        return change

    def _unknowns(self, keys: Sequence[Key]) -> list[tuple[Key, int]]:
        unknowns = [(key, place) for key in keys for place in range(len(arrays.entries(self.case.values[key])))]
        self.sampler.random.shuffle(unknowns)
        return unknowns

    def _lines(self, group: list[Key]) -> list[Line]:
        """Ways to move one symbol: a single entry, or all of them by a common factor or amount."""
        unknowns, values = self._unknowns(group), self.case.values

        def moving(chosen: Sequence[tuple[Key, int]]) -> Line:
            return lambda step: self._nudged([(unknown, step) for unknown in chosen])

        def scaling(step: Value) -> Change:
            return {key: (1 + step) * values[key] for key in group}

        singles = [moving([unknown]) for unknown in unknowns[:2]]
        return singles if len(unknowns) == 1 else [singles[0], scaling, moving(unknowns), *singles[1:]]

    def _system(self, condition: Expr, keys: list[Key]) -> Iterator[Change]:
        """This equation and the earlier ones, taken to be linear in the entries of some values."""
        earlier = [tree for tree, read in self.met.items() if tree.name == "=" and not read.isdisjoint(keys)]
        equations = [condition, *earlier]
        gaps = self._gaps(equations, {})
        unknowns = self._unknowns(keys)[: min(2 * len(gaps) + 2, _MAX_UNKNOWNS)]
        if len(gaps) > 1:
            moved = [self._gaps(equations, self._nudged([(unknown, 1)])) for unknown in unknowns]
            if all(len(after) == len(gaps) for after in moved):
                rows = [[*(after[i] - gap for after in moved), -gap] for i, gap in enumerate(gaps)]
                reduced, pivots, _ = algebra.eliminate(rows, len(unknowns))
                yield self._nudged([(unknowns[j], reduced[i][-1]) for i, j in enumerate(pivots)])


def _groups(keys: list[Key]) -> dict[Label, list[Key]]:
    """The values of each symbol. Each member of a family of distributions or functions is a symbol of its own."""
    groups: dict[Label, list[Key]] = {}
    for key in keys:
        groups.setdefault(key[: 2 if key.role == "value" else 3], []).append(key)
    return dict(list(groups.items())[:5])
