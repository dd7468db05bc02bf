r"""The parts of a subject.

`terms` are always regular expressions, searched for in the text without regard to case. Symbols and facts are LaTeX,
as an author would write them. A subject is imported on every run, so it imports its solvers inside its functions.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import Any

from msgspec import Struct, field

from percproof.evidence import Finding
from percproof.expr.tree import Expr
from percproof.knowledge.obligations import Obligation, Statement
from percproof.subjects.formulas import Formulas

World = Mapping[str, Any]


class Notation(Struct, frozen=True, kw_only=True):
    r"""How a field writes things.

    indices     letters, and the size that they count up to: {"k l": "N", r"\mu \nu": "p"}
    families    symbols with every index that they can carry, as in r"\xi_k^\mu". An author may move an index up or
                down, or leave one out. Leaving out `component` gives the vector.
    facts       definitions, domains and conditions: r"h_i = \sum_k w_{ik} x_k", r"y_i \in \{-1, 1\}", r"\eta > 0"
    terms       if there are any, it is only for a document in which one of them occurs
    """

    indices: Mapping[str, str] = field(default_factory=dict)
    families: Sequence[str] = ()
    component: str = ""
    facts: Sequence[str] = ()
    terms: Sequence[str] = ()


class Model(Struct, frozen=True, kw_only=True):
    """A small random world in which the real thing has been run.

    It applies to the steps that use one of `symbols`, in a passage where one of `terms` occurs. `draw` maps symbols
    to values: an int or Fraction, a closed Expr, nested lists for indices or entries (the first is number 1), a
    function, or None for a symbol that has no value in this world. `grow` gives worlds of increasing size, for ≈ and ∼.
    """

    name: str
    terms: Sequence[str]
    symbols: Sequence[str]
    draw: Callable[[Random], World] | None = None
    grow: Callable[[Random], Sequence[World]] | None = None
    notation: Notation = field(default_factory=Notation)
    # Conditions that the text may have left out: in words, to the facts that state each.
    concessions: Mapping[str, Sequence[str]] = field(default_factory=dict)


class Theorem(Struct, frozen=True, kw_only=True):
    """What notes say in words, stated exactly. It is shown at the first line on which all of `terms` occur, or else
    at the first of a few lines that have them between them."""

    name: str
    statement: str
    terms: Sequence[str]
    check: Callable[[], Finding] | Formulas


class Passage(Struct, frozen=True):
    """A section, or the whole of a document that has no headings."""

    text: str
    statements: tuple[Statement, ...]
    read: Callable[[str], Expr]  # LaTeX to a tree, in this passage's notation


class Duty(Struct, frozen=True, kw_only=True):
    """Turns definitions, objectives and labelled expressions into claims, in passages where one of `terms` occurs."""

    terms: Sequence[str]
    obligations: Callable[[Passage], Iterable[Obligation]]


class Figure(Struct, frozen=True, kw_only=True):
    """Placed as a theorem is. `draw` fills a matplotlib Figure, and may plot what the passage itself defines."""

    name: str
    caption: str
    terms: Sequence[str]
    draw: Callable[[Any, Passage], None]


class Subject(Struct, frozen=True, kw_only=True):
    """A subject's module has one of these, called SUBJECT. It applies to documents in which one of `terms` occurs."""

    name: str
    terms: Sequence[str]
    notation: Notation = field(default_factory=Notation)
    models: Sequence[Model] = ()
    duties: Sequence[Duty] = ()
    theorems: Sequence[Theorem] = ()
    figures: Sequence[Figure] = ()
    # Given all the statements of a document, it finds the subject's quantities from their use, in any letters.
    roles: Callable[[Sequence[Statement]], Iterable[Obligation]] | None = None
