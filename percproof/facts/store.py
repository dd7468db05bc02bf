"""One store for definitions, hypotheses, descriptions and equations, each with its distance from the present."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from math import inf
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from percproof.expr.definitions import Definition
from percproof.expr.tree import ONE, ZERO, Expr, Span
from percproof.goals import Variable
from percproof.prose.statements import Moment, Said, sort_of

# Distances, in paragraphs. A fact is in force within its reach, and has lapsed beyond it.
SENTENCE, PASSING, RECENT, LASTING = 0.0, 1.0, 3.0, 12.0
ELSEWHERE = 100.0  # added once a fact's section, block or list item has ended
_FACTS_PER_SYMBOL, _EQUATIONS = 16, 6

Source = Literal["text", "directive", "subject"]


class Fact(Struct, frozen=True, eq=False, dict=True):
    content: Said
    reach: float
    born: Moment
    origin: int | str  # an offset in the document, or who said it
    source: Source = "text"
    steps: tuple[Span, ...] = ()  # those that state it
    introduces: bool = False  # the symbol starts afresh here
    implicit: bool = False  # the text did not spell it out
    guesses: tuple[str, ...] = ()  # made in reading it
    unsure: tuple[str, ...] = ()  # those on which no confirmation may rest

    @cached_property
    def names(self) -> frozenset[str]:
        return self.content.free if isinstance(self.content, Expr) else frozenset([self.content.name])

    @property
    def is_value(self) -> bool:
        return isinstance(self.content, Definition) and not (self.content.ingredients or self.content.parameters)

    @property
    def is_special_case(self) -> bool:
        """Under x = 0, A = I or u = v, many a false formula is true."""
        if isinstance(self.content, Definition):
            return self.content.body in (ZERO, ONE) or self.content.body.op in ("sym", "identity")
        return isinstance(self.content, Expr) and self.content.name == "="

    @cached_property
    def is_hypothesis(self) -> bool:
        """It narrows a symbol down, and does not only say what the symbol is."""
        if isinstance(self.content, Variable):
            return self.content != sort_of(self.content)
        return isinstance(self.content, Expr) or self.is_value or self.is_special_case


class Equation(Struct, frozen=True, eq=False):
    """A relation that later steps may follow from. Unlike a hypothesis, it does not come with its symbols."""

    tree: Expr
    fact: Fact
    definitions: tuple[Definition, ...] = ()  # what its symbols meant
    labels: tuple[str, ...] = ()
    is_definition: bool = False
    is_posed: bool = False  # as a problem or an assumption
    is_premise: bool = True  # a goal is not, nor is an identity that may have failed
    is_worked: bool = False  # the two ends of a chain, which gives a value but is no line to go on from


class Withdrawal(Struct, frozen=True):
    """The text takes facts back. Those that only lapse are remembered, and a symbol keeps its sort."""

    facts: Sequence[Fact]
    only_lapse: bool = False


class Turn(Struct, frozen=True):
    """Words such as "instead" suggest that the values given before may have changed."""


class Store(Struct):
    now: Moment = field(default_factory=Moment)
    memory: float = 1  # how many times further than usual a lasting fact reaches
    facts: dict[str, tuple[Fact, ...]] = field(default_factory=dict)
    equations: tuple[Equation, ...] = ()  # the latest, newest first
    turned_in: int = -1  # the sentence of the last `Turn`
    # These only grow, so copies share them.
    labelled: dict[str, tuple[Equation, ...]] = field(default_factory=dict)
    by_left_side: dict[Expr, Equation] = field(default_factory=dict)
    ever_defined: set[str] = field(default_factory=set)
    related_in: dict[str, int] = field(default_factory=dict)  # the last paragraph in which a relation had each name
    # Those of `about`, each with the facts and the moment that it was for.
    _answers: dict[tuple[str, bool], tuple[object, Moment, Sequence[Fact]]] = field(default_factory=dict)

    def copy(self) -> Store:
        return replace(self, facts=dict(self.facts))

    def record(self, change: Fact | Equation | Withdrawal | Turn) -> None:
        match change:
            case Fact():
                self._add(change)
            case Equation():
                self._add_equation(change)
            case Withdrawal():
                self._withdraw(change)
            case Turn():
                self.turned_in = self.now.sentence

    def _add(self, fact: Fact) -> None:
        if isinstance(fact.content, Definition):
            self.ever_defined.add(fact.content.name)
        for name in fact.names:
            known = [old for old in self.facts.get(name, ()) if not self._is_forgotten(old)]
            if len(known) >= _FACTS_PER_SYMBOL:
                known.remove(next((old for old in known if old.source == "text"), known[0]))
            self.facts[name] = (*known, fact)

    def _add_equation(self, equation: Equation) -> None:
        left, right = equation.tree.args
        self.related_in |= dict.fromkeys(equation.tree.free, self.now.paragraph)
        if (value := self.by_left_side.get(left)) and not value.tree.args[1].free:  # that case is over
            del self.by_left_side[left]
            self.equations = tuple(earlier for earlier in self.equations if earlier is not value)
        self.equations = (equation, *self.equations[: _EQUATIONS - 1])
        for label in equation.labels:
            self.labelled[label] = (*self.labelled.get(label, ())[-2:], equation)
        # A definition is used as it first stands, so only the end of its chain says anything more.
        is_compound = equation.is_worked if equation.is_definition else bool(left.args)
        if equation.tree.name == "=" and is_compound and left.free and left != right:
            self.by_left_side[left] = equation

    def _withdraw(self, withdrawal: Withdrawal) -> None:
        for fact in withdrawal.facts:
            kept = [replace(fact, reach=-1)] if withdrawal.only_lapse else []
            if kept and isinstance(fact.content, Variable):
                kept.append(replace(fact, content=sort_of(fact.content)))
            for name in fact.names:
                self.facts[name] = tuple(new for old in self.facts[name] for new in (kept if old is fact else [old]))

    def distance(self, fact: Fact) -> float:
        """In paragraphs. An example is all of a piece, and what a subject or a directive says does not age."""
        born, now = fact.born, self.now
        is_within = now.headings[: len(born.headings)] == born.headings
        if fact.source != "text":
            return 0 if is_within or fact.source == "subject" else inf
        if born.sentence == now.sentence or (born.item is not None and born.item == now.item):
            return 0
        is_within = is_within and born.item is None and now.blocks[: len(born.blocks)] == born.blocks
        if is_within and born.headings != now.headings and fact.is_hypothesis:
            is_within = bool(born.headings) and not fact.is_special_case  # only its own subsections take over a range
        paragraphs = 0 if born.blocks and born.blocks == now.blocks else now.paragraph - born.paragraph
        return max(paragraphs, 0.5) + (0 if is_within else ELSEWHERE)

    def is_in_force(self, fact: Fact) -> bool:
        return self.distance(fact) <= fact.reach * (self.memory if fact.reach == LASTING else 1)

    def _is_forgotten(self, fact: Fact) -> bool:
        if fact.source == "text" and fact.reach != SENTENCE:
            return False
        distance = self.distance(fact)
        return distance == inf or (fact.reach == SENTENCE and distance % ELSEWHERE > 2)

    def about(self, name: str, *, lapsed: bool = False) -> Sequence[Fact]:
        """The facts in force, and if asked the lapsed ones: oldest first, since the symbol was last introduced."""
        if not (said := self.facts.get(name)):
            return ()
        answer = self._answers.get((name, lapsed))
        if answer is None or answer[0] is not said or answer[1] is not self.now:
            answer = self._answers[name, lapsed] = said, self.now, self._of_this_lifetime(said, lapsed)
        return answer[2]

    def _of_this_lifetime(self, said: Sequence[Fact], lapsed: bool) -> Sequence[Fact]:
        found: list[Fact] = []
        since: Fact | None = None
        open_sections = self.now.headings
        for fact in reversed(said):
            section = fact.born.headings
            if not lapsed and section and section[-1] not in open_sections and fact.source == "text":
                continue  # as most facts of a long text are, and this is quicker than their distance
            if not ((lapsed and not self._is_forgotten(fact)) or self.is_in_force(fact)):
                continue
            if since is None:
                since = fact if fact.introduces else None
            elif not _stands_beside(fact, since):
                continue
            found.append(fact)
        return found[::-1]

    def said_before(self, names: Iterable[str] | None = None) -> list[Fact]:
        """What earlier sentences of the text said, and is in force, of these symbols or of any."""
        said = (fact for name in (self.facts if names is None else names) for fact in self.about(name))
        return [f for f in dict.fromkeys(said) if f.source == "text" and f.born.sentence < self.now.sentence]

    def defining(self, name: str) -> list[Fact]:
        return [fact for fact in self.about(name) if isinstance(fact.content, Definition)]


def _stands_beside(earlier: Fact, introduction: Fact) -> bool:
    """In "let v_1 = ..., v_2 = ... be vectors", the family starts afresh with both of its members."""
    is_same_sentence = earlier.born.sentence == introduction.born.sentence
    if isinstance(said := earlier.content, Definition):
        is_member = bool(said.head.args) and not said.parameters
        return is_same_sentence and is_member and isinstance(introduction.content, Variable)
    return is_same_sentence or earlier.source != "text"
