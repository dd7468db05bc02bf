"""What the engines are asked. Nothing here knows a position, so equal questions share their cached evidence."""

from functools import cached_property
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from percproof.expr.definitions import Definition, expand
from percproof.expr.tree import Expr

PROVER_BACKSTOP_SECONDS = 10  # for one request to z3 or sympy

Trait = Literal[
    # Of a matrix. A triangular one has a non-zero diagonal if it is also invertible.
    "square",
    "symmetric",
    "positive-definite",
    "positive-semidefinite",
    "orthogonal",
    "invertible",
    "full-rank",
    "diagonal",
    "lower-triangular",
    "upper-triangular",
    "positive-diagonal",
    # Of a vector.
    "unit",
    # Of a random variable. "independent", of every other, is for stored certificates: a reading has `independent_of`.
    "random",
    "independent",
    "identical",
]


class Variable(Struct, frozen=True):
    """What a free symbol ranges over. For an indexed symbol, an array or a function, this describes every value."""

    name: str
    kind: Literal["real", "integer", "complex"] = "real"
    shape: tuple[Expr, ...] = ()  # none for a scalar, one size for a vector, two for a matrix
    values: tuple[Expr, ...] = ()  # if any, the only ones that it takes
    low: Expr | None = None  # a bound may name another variable, as an index's range does
    high: Expr | None = None
    open_low: bool = False
    open_high: bool = False
    traits: tuple[Trait, ...] = ()
    law: Expr | None = None  # a random variable without one has any distribution within its bounds
    # Either of two variables may list the other. A family that lists itself has independent members. Three or more
    # are independent together only if every pair of them is listed.
    independent_of: tuple[str, ...] = ()
    derivatives: int | None = None  # how many a function is known to have, if it need not be smooth


def are_independent(first: Variable, second: Variable) -> bool:
    """Of a family and itself, whether its members are."""
    is_listed = first.name in second.independent_of or second.name in first.independent_of
    return is_listed or "independent" in first.traits or "independent" in second.traits


class Goal(Struct, frozen=True):
    """A statement to decide, for all values that meet the assumptions and at which both of its sides are defined."""

    statement: Expr
    variables: tuple[Variable, ...] = ()  # a symbol that is not listed is any real number
    assumptions: tuple[Expr, ...] = ()
    # Statements believed to follow from the assumptions or to hold in the model. A prover may use them, and says
    # which it used. They hold for all values of the variables, so it may also use any instance of one.
    lemmas: tuple[Expr, ...] = ()
    model: str | None = None  # "subject:model", whose worlds bind some of the symbols


class Reading(Struct, frozen=True, dict=True):
    """One way to understand a step: its statement in the author's own symbols, and the context that it needs."""

    statement: Expr
    definitions: tuple[Definition, ...] = ()
    variables: tuple[Variable, ...] = ()
    assumptions: tuple[Expr, ...] = ()
    lemmas: tuple[Expr, ...] = ()  # with their own definitions already expanded
    model: str | None = None
    note: str = ""  # how an ambiguity was settled
    concession: str = ""  # a condition that the text does not state; a step that needs one is qualified
    is_excuse: bool = False  # its concession only explains a failure, and leaves the step undecided
    needs_proof: bool = False  # it uses something said further back, which may leave only trivial cases to test
    drawn: frozenset[str] = frozenset()  # functions whose definitions are only examples, to test it on
    is_partial: bool = False  # it is only a consequence of the step, so a proof of it would be none of the step

    def goal(self) -> Goal:
        return self._goal

    def to_prove(self) -> Goal | None:
        """A proof has to hold of any function, and not only of the examples."""
        general = tuple(one for one in self.definitions if one.name not in self.drawn)
        return None if self.is_partial else replace(self, definitions=general).goal() if self.drawn else self.goal()

    @cached_property
    def _goal(self) -> Goal:
        assumptions = tuple(expand(assumption, self.definitions) for assumption in self.assumptions)
        return Goal(expand(self.statement, self.definitions), self.variables, assumptions, self.lemmas, self.model)


class Doubt(Struct, frozen=True):
    """A default that the text gives reason to doubt."""

    reason: str
    wider: tuple[Variable, ...] = ()  # with none, the doubt cannot be tested, and stands
    is_habit: bool = False  # only the letters suggest it, so it takes a counterexample to uphold it


class Budget(Struct, frozen=True):
    """Work allowed for one claim. Only `seconds` and `megabytes` depend on the machine, and they are backstops."""

    cases: int = 100
    seconds: float = 20.0
    megabytes: int = 1024
    seed: int = 0
