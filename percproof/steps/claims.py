"""A relation that is to be checked, and whether its author poses it or concludes it."""

from __future__ import annotations

from msgspec import Struct

from percproof.expr.tree import Expr, Span
from percproof.facts.slices import nearest
from percproof.knowledge.roles import RoleClaim
from percproof.steps.passages import Applied
from percproof.steps.sites import Read, Site


class Claim(Struct, frozen=True):
    site: Site
    read: Read
    span: Span
    first: bool = True  # in its chain
    is_conditional: bool = False  # one side of an arrow, or one of several alternatives
    restates: bool = False  # a second formula for something that has one
    held: frozenset[str] = frozenset()  # symbols to leave as they are, although they have a definition
    role: RoleClaim | None = None
    gives_value: bool = False  # to a symbol that has none
    is_duty: bool = False  # a subject asks it
    model: Applied | None = None

    @property
    def is_assumed(self) -> bool:
        """After "let a = b = c", the second link is still worked out."""
        is_cued = self.site.place.role not in ("", "claim") and not (self.is_duty or self.site.place.is_ordered)
        return is_cued and (self.first or self.read.tree.name != "=")

    @property
    def is_posed(self) -> bool:
        place = self.site.place
        if place.is_ordered:
            return False
        if self.is_assumed and place.role == "goal" and not place.is_disowned:  # it may have been derived
            is_new = not nearest(self.site.store, self.read.tree.free) or is_introduced(self.site, self.read.tree)
            return is_new and "derives" not in place.leading
        if self.is_assumed or self.is_conditional or place.is_disowned:
            return True
        return self.first and is_introduced(self.site, self.read.tree)


def is_introduced(site: Site, *parts: Expr) -> bool:
    """Nothing says that it is concluded, and it is said in passing or brings in a new symbol."""
    place = site.place
    if place.role == "claim" or "derives" in place.leading or "\\Rightarrow" in site.clause.lead:
        return False
    return not site.formula.display or any(name not in site.store.related_in for part in parts for name in part.free)
