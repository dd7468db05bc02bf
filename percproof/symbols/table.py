"""The symbol table: what the facts in force say that each name is. It only reads the store."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from percproof.expr.definitions import Definition, expand, is_parameter
from percproof.expr.tree import Expr
from percproof.facts.store import Fact, Store
from percproof.goals import Variable
from percproof.prose.statements import Remark, RemarkKind, combined

Sort = Literal["number", "array", "function", "sequence", "random", "set", "opaque", "unknown"]


class Symbol(Struct, frozen=True):
    """One lifetime of a name. Each of its facts keeps its origin."""

    name: str
    sort: Sort
    variable: Variable | None  # its shape and domain, as far as they are stated
    remarks: dict[RemarkKind, Remark]


def declared(facts: Iterable[Fact]) -> Variable | None:
    """All that the facts, which are about one symbol, say of what it ranges over."""
    merged: Variable | None = None
    bounded_in = None
    for fact in facts:
        if isinstance(new := fact.content, Variable):
            if new.low or new.high or new.values:
                if merged and bounded_in != fact.born.sentence:  # a new case, not a narrower one
                    merged = replace(merged, low=None, high=None, values=())
                bounded_in = fact.born.sentence
            merged = combined(merged, new) if merged else new
    return merged


class SymbolTable(Struct, frozen=True):
    store: Store = field(default_factory=Store)

    def symbol(self, name: str) -> Symbol:
        facts = self.store.about(name)
        remarks = {fact.content.kind: fact.content for fact in facts if isinstance(fact.content, Remark)}
        variable = declared(facts)
        stated = variable or Variable(name)
        is_number = bool(stated.low or stated.high or stated.values or stated.kind != "real")
        by_strength: list[tuple[Sort, object]] = [
            ("array", stated.shape),
            ("random", "random" in stated.traits),
            ("function", self.is_function(name) or remarks.keys() & {"function of", "smooth"}),
            ("number", is_number or remarks.keys() & {"real", "constant", "count"}),
            ("set", "set" in remarks),
            ("opaque", remarks.keys() & {"object", "noun"}),
            ("sequence", "#" in name),
        ]
        return Symbol(name, next((sort for sort, holds in by_strength if holds), "unknown"), variable, remarks)

    def variable(self, name: str) -> Variable | None:
        return declared(self.store.about(name))

    def defining(self, name: str) -> list[Fact]:
        return self.store.defining(name)

    def definitions(self, name: str, *, lapsed: bool = False) -> list[Definition]:
        if name not in self.store.ever_defined:
            return []
        return [f.content for f in self.store.about(name, lapsed=lapsed) if isinstance(f.content, Definition)]

    def definitions_for(self, tree: Expr) -> list[Definition]:
        """The definitions in force that the tree needs, directly or not."""
        found: list[Definition] = []
        seen, pending = set[str](), sorted(tree.free)
        while pending:
            if (name := pending.pop()) not in seen:
                seen.add(name)
                for definition in self.definitions(name):
                    found.append(definition)
                    pending += sorted(definition.ingredients)
        return found

    def expanded(self, tree: Expr) -> Expr:
        return expand(tree, self.definitions_for(tree))

    def knows(self, name: str) -> bool:
        return any(isinstance(fact.content, (Definition, Variable)) for fact in self.store.about(name))

    def parameters(self, name: str) -> tuple[Expr, ...] | None:
        """Those of a defined function, for where the author leaves them out."""
        heads = [definition.head for definition in self.definitions(name)]
        if heads and heads[-1].op == "call" and all(map(is_parameter, heads[-1].args)):
            return heads[-1].args[1:]
        return None

    def is_function(self, name: str) -> bool:
        return any(definition.head.op == "call" for definition in self.definitions(name))

    def is_value(self, name: str) -> bool:
        return any(definition.head.op == "sym" for definition in self.definitions(name))

    def is_constant(self, name: str) -> bool:
        return self.remark(name, "constant") is not None

    def remark(self, name: str, kind: RemarkKind) -> Remark | None:
        said = (fact.content for fact in reversed(self.store.about(name)))
        return next((remark for remark in said if isinstance(remark, Remark) and remark.kind == kind), None)

    def remarked(self, name: str, kind: RemarkKind) -> tuple[Expr, ...]:
        return remark.about if (remark := self.remark(name, kind)) else ()

    def rank(self, name: str) -> int:
        return len(variable.shape) if (variable := self.variable(name)) else 0

    def is_random(self, name: str) -> bool:
        return (variable := self.variable(name)) is not None and "random" in variable.traits

    def has_law(self, name: str) -> bool:
        return (variable := self.variable(name)) is not None and variable.law is not None
