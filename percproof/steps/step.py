"""A step of the text, with all that the engines and the judge need to know about it."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct, field

from percproof.expr.tree import Expr, Span
from percproof.facts.store import Fact
from percproof.goals import Doubt, Reading
from percproof.knowledge.obligations import Obligation
from percproof.slips.slip import Slip


class Premise(Struct, frozen=True):
    """A lemma, as a result cites it."""

    text: str
    origin: int | str  # an offset in the document, or who said it
    steps: tuple[Span, ...] = ()


class Step(Struct):
    span: Span
    role: Literal["definition", "claim", "condition", "objective", "constraint", "label", "unread"]
    message: str = ""  # why it is not checked; or what its role asks of it
    tree: Expr | None = None
    is_posed: bool = True  # it introduces or assumes something, and so is `given` if nothing settles it
    readings: tuple[Reading, ...] = ()  # in the order in which they are tried
    facts: tuple[tuple[Fact, ...], ...] = ()  # for each reading
    primary: int = 0  # the reading with the facts in force, and nothing else
    following: tuple[int, ...] = ()  # the readings that go on from earlier lines
    next_line: int | None = None  # the one of those with the line just before, if that has the same symbols
    lemmas: tuple[Premise, ...] = ()  # for each of the primary reading's
    doubts: tuple[Doubt, ...] = ()
    terms: dict[str, float] = field(default_factory=dict)  # of its score, from its structure and its words
    reasons: dict[str, str] = field(default_factory=dict)  # some of those terms, in words
    undefined: str = ""  # in LaTeX, a symbol without whose definition it cannot hold
    editable: tuple[int, ...] = ()  # the definitions in which its fault might lie
    chain: int = -1  # where its chain starts
    is_total: bool = False  # it is claimed even where a side might be undefined
    may_collapse: bool = False  # it may follow from lines that pin a symbol down, as a solution does
    working: tuple[Span, ...] | None = None  # if it answers a problem, the steps between that and it
    doubted: bool = False
    misprint: tuple[Span, str] | None = None  # text that was read as something else, and as what
    slip: Slip | None = None  # what is wrong with its form
    obligation: Obligation | None = None
    subject: str = ""  # whose obligation it is

    @property
    def premises(self) -> set[Span]:
        """The steps that any of its readings rests on."""
        stated = {span for facts in self.facts for fact in facts for span in fact.steps}
        return stated.union(*(lemma.steps for lemma in self.lemmas)) - {self.span}
