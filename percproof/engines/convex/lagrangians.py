"""A Lagrangian as the program that it stands for: the cost, less a multiplier times each constraint."""

from collections.abc import Collection, Sequence
from fractions import Fraction

from msgspec import Struct

from percproof.engines.convex.building import ConvexProblem, NotQuadratic, Value, build
from percproof.engines.convex.program import Affine, Program, Vector, apply
from percproof.engines.convex.recovery import solve_near
from percproof.engines.convex.solving import optimal_pair


class Lagrangian(Struct, frozen=True):
    problem: ConvexProblem  # in the unknowns and the multipliers together
    program: Program
    order: tuple[int, ...]  # where the unknowns, and then the multipliers, stand among the problem's

    def belongs_to(self, primal: Program) -> bool:
        """A multiplier may count in any unit, and that of an equation may have either sign."""
        own, equations = self.program, {_unit(row, either_sign=True) for row in primal.equalities}
        matched = {_unit(row, either_sign=True) for row in own.inequalities} & equations
        others = {_unit(row) for row in own.inequalities if _unit(row, either_sign=True) not in equations}
        is_same_cost = (own.hessian, own.linear, ()) == (primal.hessian, primal.linear, primal.norm)
        return is_same_cost and matched == equations and others == set(map(_unit, primal.inequalities))

    def saddle(self) -> dict[str, Value] | None:
        """The optimum, with its multipliers."""
        pair = optimal_pair(self.program)
        return self.named((*pair.point, *pair.multipliers)) if pair and pair.point and pair.multipliers else None

    def stationary(self, near: Sequence[Fraction]) -> dict[str, Value] | None:
        """A point at which the derivative by each unknown is 0, and of which nothing more is true."""
        point = solve_near(self._slopes()[: self.program.size], list(near))
        return self.named(point) if point else None

    def gradient(self, point: Vector) -> dict[str, Value]:
        """By each unknown and each multiplier."""
        return self.named(tuple(apply(tuple(row), point) for row in self._slopes()))

    def _slopes(self) -> list[list[Fraction]]:
        own, none = self.program, [Fraction(0)] * len(self.program.inequalities)
        inner = [[*own.hessian[k], *(-row[k] for row in own.inequalities), own.linear[k]] for k in range(own.size)]
        return inner + [[*(-entry for entry in row[:-1]), *none, -row[-1]] for row in own.inequalities]

    def named(self, point: Vector) -> dict[str, Value]:
        return self.problem.named(tuple(value for _, value in sorted(zip(self.order, point, strict=True))))


def lagrangian(problem: ConvexProblem, multipliers: Collection[str]) -> Lagrangian:
    whole = build(problem)
    owners = [name for name, length in sorted(problem.unknowns.items()) for _ in range(length or 1)]
    outer = [k for k, name in enumerate(owners) if name in multipliers]
    inner = [k for k, name in enumerate(owners) if name not in multipliers]
    if whole.norm or whole.size != len(owners) or any(whole.hessian[j][k] for j in outer for k in outer):
        raise NotQuadratic("it is not a quadratic cost with a multiplier for each linear constraint")
    program = Program(
        tuple(tuple(whole.hessian[j][k] for k in inner) for j in inner),
        tuple(whole.linear[k] for k in (*inner, -1)),
        inequalities=tuple((*(-whole.hessian[j][k] for k in inner), -whole.linear[j]) for j in outer),
    )
    return Lagrangian(problem, program, (*inner, *outer))


def _unit(row: Affine, *, either_sign: bool = False) -> Affine:
    lead = next((entry for entry in row if entry), Fraction(1))
    return tuple(entry / (lead if either_sign else abs(lead)) for entry in row)
