"""A step of the text, with all that the engines and the judge need to know about it."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct, field

from percproof.expr.tree import Expr, Span
from percproof.goals import Reading, Variable
from percproof.meaning.scope import Fact
from percproof.subjects.parts import Obligation

Strength = Literal["firm", "slip", "none"]
Otherwise = Literal["given", "undecided"]


class Stance(Struct, frozen=True):
    """What a counterexample would show. A firm claim is refuted by one. A `slip` may be an equation, or need some
    context, so it is refuted only if one small edit also makes it an identity. `otherwise` is the verdict if not."""

    strength: Strength
    otherwise: Otherwise = "undecided"
    reason: str = ""
    hint: str = ""
    everywhere: bool = False  # failing in one region, or at an edge, is failing


class Premise(Struct, frozen=True):
    """Something that a reading rests on."""

    text: str
    origin: int | str  # an offset in the document, or who said it
    step: int | None = None


class Lemma(Struct, frozen=True):
    """A fact of a model, or an earlier step in it, that a prover may use."""

    statement: Expr
    variables: tuple[Variable, ...]
    assumptions: frozenset[Expr]
    model: str
    premise: Premise


class Step(Struct):
    span: Span
    role: Literal["definition", "claim", "condition", "objective", "constraint", "label", "unread"]
    message: str = ""  # why it claims nothing, or cannot be read; or what a duty asks of it
    tree: Expr | None = None
    readings: tuple[Reading, ...] = ()
    facts: tuple[tuple[Fact, ...], ...] = ()  # for each reading
    primary: int = 0  # the reading that a counterexample is about
    lemmas: tuple[Premise, ...] = ()  # for each of the primary reading's
    stance: Stance = field(default_factory=lambda: Stance("none"))
    editable: tuple[int, ...] = ()  # the definitions in which its fault might lie
    strays: tuple[str, ...] = ()  # symbols that occur nowhere else in the document
    unsure: tuple[str, ...] = ()  # why its reading confirms nothing
    is_total: bool = False  # the text claims it for all values in a stated range, defined or not
    doubted: bool = False
    misprint: tuple[Span, str] | None = None  # text that was read as something else, and as what
    obligation: Obligation | None = None
    subject: str = ""  # whose obligation it is
