"""What a step has to satisfy, where that takes several steps to say."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct, field

from percproof.evidence import Finding
from percproof.expr.definitions import Definition
from percproof.expr.tree import Expr


class Statement(Struct, frozen=True):
    """A step of the text, as a duty sees it.

    A definition's tree is rel(head, "=", body). An objective's is minimise(body, *variables) or maximise(...), with
    the variables that the author wrote, if any. A label is a lone expression that the words before it give a name to.
    """

    role: Literal["definition", "claim", "condition", "objective", "constraint", "label"]
    tree: Expr
    words: str  # the prose that leads up to it, in its sentence or formula
    definitions: tuple[Definition, ...]  # those in force
    position: int  # among the document's steps
    is_assumed: bool = False


class Obligation(Struct, frozen=True, kw_only=True):
    """What a statement has to satisfy, given its role. Either `claim` goes to the engines, in the statement's context
    and perhaps a named model's worlds, or `check(*arguments)` runs in a worker. `check` is a module-level function,
    and its arguments are trees, strings, numbers and tuples of them."""

    statement: Statement
    description: str
    name: str | None = None
    claim: Expr | None = None
    model: str | None = None
    weaker: Mapping[str, Expr] = field(default_factory=dict)  # in words, to a claim that would leave it qualified
    check: Callable[..., Finding] | None = None
    arguments: tuple[Any, ...] = ()
    causes: Sequence[Statement] = ()  # a conditional finding is blamed on the first of these that is refuted
