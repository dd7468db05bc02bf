from msgspec import Struct

from percproof.expr.tree import Expr
from percproof.facts.store import Fact


class RoleClaim(Struct, frozen=True):
    """What a formula has to satisfy, given its role."""

    statement: Expr
    description: str
    is_certain: bool  # that the formula has the role
    held: frozenset[str] = frozenset()  # symbols to leave as they are, although they have a value
    assuming: tuple[Expr, ...] = ()
    rests_on: tuple[Fact, ...] = ()
