"""What is certain about a problem's optimal value, and how two such values compare."""

from typing import Literal

from msgspec import Struct

from percproof.engines.convex.building import ConvexProblem, Singular, Value, build
from percproof.engines.convex.program import Bound, Pair, Program, bounds
from percproof.engines.convex.solving import best_pair, optimal_pair

Relation = Literal["<", "=", ">"]


class Optimum(Struct, frozen=True):
    """The optimal value lies from `lower` to `upper`. Over no feasible point a minimum is +inf, a maximum -inf."""

    problem: ConvexProblem
    pair: Pair
    lower: Bound
    upper: Bound

    @property
    def exact(self) -> bool:
        return self.lower == self.upper

    @property
    def values(self) -> dict[str, Value]:
        """The unknowns, at the best feasible point found."""
        return self.problem.named(self.pair.point) if self.pair.point else {}


def solve(problem: ConvexProblem) -> Optimum:
    program = build(problem)
    return certify(problem, program, best_pair(program))


def attained(problem: ConvexProblem) -> Optimum | None:
    """The exact optimum, if there is one. No time is spent on showing why there is none."""
    try:
        program = build(problem)
    except Singular:
        return None
    best = (pair := optimal_pair(program)) and certify(problem, program, pair)
    return best if best and best.exact else None


def certify(problem: ConvexProblem, program: Program, pair: Pair) -> Optimum:
    return Optimum(problem, pair, *sorted(problem.sign * bound for bound in bounds(program, pair)))


def compare(left: Optimum, right: Optimum) -> Relation | None:
    """None if the bounds leave it open."""
    if left.upper < right.lower:
        return "<"
    if left.lower > right.upper:
        return ">"
    return "=" if left.exact and right.exact else None
