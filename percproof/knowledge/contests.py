"""Two problems are solved on drawn data, and their exact optima compared."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import chain, islice, tee
from math import inf

from msgspec.structs import replace

from percproof.engines.convex import NotQuadratic, Optimum, certificate, compare, solve
from percproof.engines.convex.building import Value
from percproof.engines.convex.instances import ENTRIES, KINDS, layout_of
from percproof.engines.convex.optimum import attained
from percproof.evidence import Finding, Witness
from percproof.expr.definitions import ExpansionError
from percproof.expr.tree import ZERO, node, rel
from percproof.knowledge.mending import in_words, refutation, slip_in
from percproof.knowledge.problems import Rivals, Trees, quantities

CASES = 100
METHOD = "exact optima, found with cvxpy"
_MAX_DRAWS, _FIRST_DRAWS, _PATIENCE = 500, 20, 4
_SCREENING, _EDITS = 14, 150

Case = tuple[dict[str, Value], Optimum]  # data, and the first problem's optimum on them


class Contest:
    def __init__(self, rivals: Rivals) -> None:
        self.rivals = rivals
        first, second = ([*map(rivals.naming.plain, trees)] for trees in (rivals.first, rivals.second))
        varying = (*rivals.first_unknowns, *rivals.second_unknowns)
        self.layout = layout_of([*first, *second], quantities(*first, *second), varying)
        self.first = [*map(self.layout.closed, first)]
        # A dual is often negated, to be minimised as well.
        self.sign = -1 if rivals.are_dual == (first[0].op == second[0].op) else 1
        self._refusal: NotQuadratic | None = None
        self._cases = self._drawn()
        self._solutions = self._solved()

    def cases(self) -> Iterator[Case]:
        """Those in which the first problem has an optimum."""
        if self._refusal:  # a generator raises only once, and each caller must get the same answer
            raise self._refusal
        self._cases, found = tee(self._cases)
        return found

    def _drawn(self) -> Iterator[Case]:
        """A kind of data on which there is seldom an optimum is given up, so that the others get the time."""
        tries, optima = Counter[int](), Counter[int]()
        for number in range(KINDS * _MAX_DRAWS):
            kind = number % KINDS
            if tries.total() >= (_MAX_DRAWS if optima else _FIRST_DRAWS):
                return
            if tries[kind] <= _PATIENCE * (optima[kind] + 1):
                tries[kind] += 1
                if case := self._case(number):
                    optima[kind] += 1
                    yield case

    def _case(self, number: int, variant: int = 0) -> Case | None:
        data = self.layout.draw(number, variant)
        try:
            best = attained(self.layout.problem(self.first, data))
        except NotQuadratic as error:
            self._refusal = error
            raise
        return (data, best) if best else None

    def _closed(self, second: Trees) -> Trees:
        return tuple(self.layout.closed(self.rivals.naming.plain(tree)) for tree in second)

    def _agrees(self, second: Trees, case: Case) -> Optimum | None:
        best = attained(self.layout.problem(second, case[0]))
        if not best or self.sign * best.lower != case[1].lower:
            return None
        return best if all(best.values[name] == case[1].values[name] for name in self._shared(best, case[1])) else None

    def _shared(self, first: Optimum, second: Optimum) -> list[str]:
        """Equivalent problems have the same solution too. An intercept or a slack need not be unique."""
        return [name for name in sorted(first.values.keys() & second.values) if self.layout.shapes[name] == (ENTRIES,)]

    @cached_property
    def outcome(self) -> tuple[list[tuple[Case, Optimum]], Case | None]:
        """The cases in which the two agree, up to the first in which they do not."""
        agreed, second = list[tuple[Case, Optimum]](), self._closed(self.rivals.second)
        for case in islice(self.cases(), CASES):
            if not (best := self._agrees(second, case)):
                return agreed, case
            agreed.append((case, best))
        return agreed, None

    def solutions(self) -> Iterator[dict[str, Value]]:
        """The data with the optimal values of both problems' unknowns, if the two are found to agree. Past those
        that showed this, each is solved when it is first needed."""
        self._solutions, found = tee(self._solutions)
        return found

    def _solved(self) -> Iterator[dict[str, Value]]:
        (agreed, failure), second = self.outcome, self._closed(self.rivals.second)
        further = islice(self.cases(), CASES, None)
        for (data, first), best in (
            () if failure else chain(agreed, ((one, self._agrees(second, one)) for one in further))
        ):
            if best:
                yield data | first.values | best.values

    def confirmation(self) -> Finding | None:
        agreed, failure = self.outcome
        if failure or len(agreed) < CASES or len({best.lower for _, best in agreed}) < 3:
            return None
        message = (
            f"The two optima are exactly {'equal' if self.sign > 0 else 'opposite'} on {len(agreed)} sets of data."
        )
        pairs = certificate(*((first, second) for (_, first), second in agreed[:3]))
        return Finding("tested", METHOD, message, len(agreed), certificate=pairs)

    def refutations(self) -> dict[int, Finding]:
        """Of the part that has a slip, if the optima are certainly apart and one edit brings them together."""
        written, (_, case) = self.rivals.second, self.outcome
        # Too many edits would fit an optimum that is always the same.
        if case is None or len({best.lower for _, best in islice(self.cases(), _SCREENING)}) < 3 or self._is_rescaled():
            return {}
        first, second = case[1], solve(self.layout.problem(self._closed(written), case[0]))
        is_level = second.lower <= self.sign * first.lower <= second.upper
        moved = [name for name in self._shared(first, second) if first.values[name] != second.values[name]]
        if is_level and not (second.exact and moved):
            return {}

        def passes(trees: Trees) -> bool:
            with suppress(NotQuadratic, ExpansionError):
                closed = self._closed((written[0].replaced((0,), trees[0].args[1]), *trees[1:]))
                return all(self._agrees(closed, one) for one in chain([case], islice(self.cases(), _SCREENING)))
            return False

        parts = node("and", rel(ZERO, "=", written[0].args[0]), *written[1:])
        slip = slip_in(parts, lambda edited: edited.args[0].args[0] == ZERO and passes(edited.args), _EDITS)
        if slip is None:
            return {}
        number, *path = slip.path
        slip = replace(slip, path=(0, *path[1:]) if number == 0 else tuple(path))
        values = {
            name: in_words(value) for name, value in case[0].items() if name in first.problem.data and name[0] != "@"
        }
        witness = Witness(values, f"{first.lower} (the earlier problem's optimum)", f"{_value(second)} (this one's)")
        message = "The two problems have different optima" + (", even up to their sign." if self.sign < 0 else ".")
        if is_level:
            ours, theirs = (f"{moved[0]} = {in_words(best.values[moved[0]])}" for best in (second, first))
            witness = Witness(values, f"{theirs} (the earlier problem's solution)", f"{ours} (this one's)")
            message = "The two problems have different solutions."
        found = refutation(written[number], slip, METHOD, message, witness)
        return {number: replace(found, certificate=certificate([first, second]) if compare(first, second) else None)}

    def _is_rescaled(self) -> bool:
        """Authors drop a constant factor or term freely, as it changes no solution."""
        second, values = self._closed(self.rivals.second), list[tuple[Fraction | float, Fraction | float]]()
        for case in islice(filter(None, (self._case(3, variant) for variant in range(_FIRST_DRAWS))), 5):
            if not (best := attained(self.layout.problem(second, case[0]))):
                return False
            values.append((case[1].lower, self.sign * best.lower))
        ratios = {other / one for one, other in values if one}
        return len(values) > 2 and len(ratios) == 1 and min(ratios) > 0 and ratios != {1}


def _value(optimum: Optimum) -> str:
    if optimum.exact:
        return "no feasible point" if abs(optimum.lower) == inf else str(optimum.lower)
    return f"at most {optimum.upper}" if optimum.lower == -inf else f"at least {optimum.lower}"


@lru_cache(maxsize=16)
def contest(rivals: Rivals) -> Contest:
    return Contest(rivals)


@lru_cache(maxsize=16)
def findings(candidates: Sequence[Rivals]) -> Sequence[Finding]:
    """For each part of the second problem. Any of the candidates may be the one that is meant."""
    parts, reason = (
        range(len(candidates[0].second)),
        "their optima were not found to agree, and no one slip explains it",
    )
    contests, refuted = [], dict[int, Finding]()
    for rivals in candidates:
        try:
            if found := contest(rivals).confirmation():
                return [found for _ in parts]
            contests.append(contest(rivals))
        except (NotQuadratic, ExpansionError) as error:
            reason = str(error)
    with suppress(NotQuadratic):
        refuted = contests[0].refutations() if len(contests) == len(candidates) else {}
    reason = "another of its parts is wrong" if refuted else reason
    return [
        refuted.get(number, Finding("unknown", METHOD, f"Not confirmed against the earlier problem: {reason}."))
        for number in parts
    ]
