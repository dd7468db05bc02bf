"""A primal beside a dual on data: where their exact optima part, and whether they meet."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from percproof.engines.convex import NotQuadratic, Optimum, compare
from percproof.expr.tree import Expr, rel
from percproof.subjects.svm.samples import Sample, optimum, solvable
from percproof.subjects.svm.vocabulary import MULTIPLIER, WEIGHTS, Trees

CONFIRMATIONS = 4  # data sets


class Optima(Struct, frozen=True):
    sample: Sample
    left: Optimum  # the primal's
    right: Optimum

    @property
    def relation(self) -> str | None:
        return compare(self.left, self.right)


class Contest(Struct, frozen=True):
    """Given a formula for the weights, the primal is set against itself, with w taken from the dual's solution."""

    primal: Trees
    dual: Trees
    constants: frozenset[str]
    weights: Expr | None = None

    def gap(self) -> Optima | None:
        return next((found for found in self._comparisons() if found.relation in ("<", ">")), None)

    def agreement(self) -> list[Optima]:
        """Exactly equal optima on several data sets, or nothing."""
        decided = list(islice((found for found in self._comparisons() if found.relation), CONFIRMATIONS))
        return decided if all(found.relation == "=" for found in decided) else []

    def _comparisons(self) -> Iterator[Optima]:
        for sample in solvable(self.primal, self.constants):
            try:
                rival = optimum(self.dual, sample)
                if self.weights is not None:
                    if not (rival.exact and rival.values):
                        continue
                    solved = replace(sample, multipliers=rival.values[MULTIPLIER])
                    held = optimum((*self.primal, rel(WEIGHTS, "=", self.weights)), solved)
                    yield Optima(solved, optimum(self.primal, sample), held)
                else:
                    yield Optima(sample, optimum(self.primal, sample), rival)
            except NotQuadratic:  # a bound on a norm can be certified only on a line
                continue
