"""What the terms of a score ask about a step: its sides, their symbols, and what is known of those."""

from __future__ import annotations

from functools import cached_property

from msgspec import Struct

from percproof.expr.binding import free_names, free_symbols
from percproof.expr.printing import to_latex
from percproof.expr.tree import EXPECTATIONS, Expr, sym
from percproof.steps.claims import Claim
from percproof.symbols.inference import Slice

Term = tuple[str, float | str]  # a string counts as 1, and is the reason that a result may give

_OPERATORS = ("diff", "integral", "limit", "sum", "prod", *EXPECTATIONS)


class Anatomy(Struct, frozen=True, dict=True):
    claim: Claim
    part: Slice

    @cached_property
    def relation(self) -> Expr:
        tree = self.part.expanded
        while tree.op in ("and", "or", "implies", "iff"):
            tree = tree.args[-1]
        return tree

    @cached_property
    def names(self) -> tuple[set[str], set[str]]:
        """Those of each side, without unwritten sizes, or what is defined case by case. A variable with a law
        stands for the parameters of that distribution."""
        tree, reading = self.part.expanded, self.part.reading
        laws = {variable.name: variable.law.free for variable in reading.variables if variable.law}
        written = free_names(self.claim.read.tree, *(definition.body for definition in reading.definitions))
        sizes = {variable.name for variable in reading.variables if variable.kind == "integer"} - written
        sizes |= {known.name for known in reading.definitions if tree.has("cases")}
        sizes |= {part.args[-1].name for part in tree.find("array", "identity") if part.args}
        sides = (tree if tree.op in ("implies", "iff") else self.relation).args
        left, right = ({found for name in side.free for found in laws.get(name, [name])} - sizes for side in sides)
        return left, right

    @cached_property
    def described(self) -> set[str]:
        return {name for fact in self.part.facts for name in fact.names}

    @cached_property
    def one_sided(self) -> list[str]:
        """A derivative may lose a constant, and an integral or a limit of a formula in one variable too."""
        missing = set[str]()
        for side, own, other in zip(self.relation.args, self.names, self.names[::-1], strict=True):
            is_explicit = not side.has("call", *EXPECTATIONS) and not any("#" in name for name in own)
            losing = side.find("diff", *(("integral", "limit") if is_explicit else ()))
            missing |= own - other - (free_names(*losing) if other and other <= own else set())
        return sorted(missing)

    @cached_property
    def rich(self) -> list[str]:
        """Data, matrices, random variables and functions, which may have properties that plain numbers cannot."""
        found = {variable.name for variable in self.part.reading.variables if variable.shape or variable.traits}
        found |= {part.args[0].name for part in self.relation.find("call")}
        defined = {known.name for known in self.part.reading.definitions}
        return sorted(name for name in self.relation.free - defined if "#" in name or name in found)

    @cached_property
    def computes(self) -> bool:
        """It works out an operator on a formula, and does not only apply one to an unknown."""
        written, left = self.claim.read, self.relation.args[0]
        is_rule = left.op == "diff" and left.args[0].op not in ("call", "diff") and not written.usage.dependent
        return is_rule or (self.relation.has(*_OPERATORS) and not self.relation.has("call"))

    def shown(self, name: str) -> str:
        return to_latex(next((s for s in free_symbols(self.part.expanded) if s.name == name), sym(name)))

    @cached_property
    def undefined(self) -> str:
        """In LaTeX, the symbol that its author would have to define: a side by itself, or an unknown function."""
        relation, defined = self.relation, {known.name for known in self.part.reading.definitions}
        sides = [side.args[0] if side.op == "diff" else side for side in relation.args]
        heads = [*(sides if relation.name == "=" else ()), *relation.find("call")]
        heads = [head.args[0] if head.op == "call" else head for head in heads]
        lacking = set(self.one_sided) - defined
        # A name with a bar or a comma is one that we gave to a probability or a divergence.
        own = (head for head in heads if head.op == "sym" and r"\mid" not in head.name and "P_{" not in head.name)
        return next((to_latex(head) for head in own if head.name in lacking), "")
