"""All that is known of a step before it is checked."""

from __future__ import annotations

from functools import cached_property

from msgspec import Struct

from percproof.expr.binding import free_names, free_symbols
from percproof.expr.printing import to_latex
from percproof.expr.tree import Expr, literal, sym
from percproof.meaning import cues
from percproof.meaning.context import Context
from percproof.meaning.steps import Otherwise
from percproof.meaning.workspace import Place, Read


class Situation(Struct, frozen=True, dict=True):
    place: Place
    read: Read
    context: Context
    first: bool  # the first link of its chain
    tentative: bool  # something other than its cue shows that it need not hold
    restates: bool  # a second formula for something already defined
    understood: bool  # a subject knows all of its symbols
    modelled: bool  # a model's worlds give them their values
    recent: bool  # every definition that it uses was given close by
    constrained: bool  # an earlier equation may tie its symbols together
    topics: frozenset[str]

    @cached_property
    def relation(self) -> Expr:
        tree = self.context.expanded
        while tree.op in ("and", "or", "implies", "iff"):
            tree = tree.args[-1]
        return tree

    @cached_property
    def names(self) -> tuple[set[str], set[str]]:
        """Those of each side, without sizes that the author did not write. A variable with a known distribution
        stands for the parameters of that distribution."""
        tree, reading = self.context.expanded, self.context.reading
        laws = {variable.name: variable.law.free for variable in reading.variables if variable.law}
        written = free_names(self.read.tree, *(definition.body for definition in reading.definitions))
        sizes = {variable.name for variable in reading.variables if variable.kind == "integer"} - written
        sizes |= {part.args[-1].name for part in tree.find("array", "identity") if part.args}
        sides = (tree if tree.op in ("implies", "iff") else self.relation).args
        left, right = ({found for name in side.free for found in laws.get(name, [name])} - sizes for side in sides)
        return left, right

    @property
    def has_same_entries(self) -> bool:
        """a_1 and a_2 are of one family, but they are not one symbol."""
        left, right = (
            {part for part in free_symbols(side) if part.args and not any(i.free for i in part.args)}
            for side in self.relation.args
        )
        return left == right or any(side.has("diff", "sum") for side in self.relation.args)

    @property
    def is_balanced(self) -> bool:
        """Whether the two sides share at least half of their symbols, counters aside."""
        counters = {variable.name for variable in self.context.reading.variables if variable.kind == "integer"}
        left, right = (names - counters for names in self.names)
        return 2 * len(left & right) >= len(left | right) > 0

    @cached_property
    def described(self) -> set[str]:
        return {name for fact in self.context.facts for name in fact.names}

    @cached_property
    def guesses(self) -> list[str]:
        return [*self.read.notes.guesses, *(guess for fact in self.context.facts for guess in fact.guesses)]

    @property
    def is_universal(self) -> bool:
        return bool(cues.UNIVERSAL.search(self.place.sentence.text))

    @property
    def otherwise(self) -> Otherwise:
        is_equation = self.first and self.place.cue != "claim"
        return "given" if is_equation or literal(self.relation.args[1]) == 0 else "undecided"

    def shown(self, name: str) -> str:
        return to_latex(next((s for s in free_symbols(self.context.expanded) if s.name == name), sym(name)))
