"""What has been said about each symbol, and for how long it stays in force."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from percproof.expr.binding import free_names
from percproof.expr.definitions import Definition, expand
from percproof.expr.tree import ONE, ZERO, Expr
from percproof.goals import Variable

# sentence: a case or an example.  nearby: said in passing.  lasting: to the end of its block or section.
# directive: to the end of its section, subsections included.  subject: to the end of its passage.
Life = Literal["sentence", "nearby", "lasting", "directive", "subject"]

# The words of some remarks.
CONSTANT, REAL, FUNCTION_OF, TENDING = UNDERSTOOD = "constant", "real", "a function of", "tends to"
IN_THE_LIMIT = "in the limit"
RECENT = 3  # paragraphs
TIMELESS = ("directive", "subject")
_FACTS_PER_SYMBOL = 16


class Moment(Struct, frozen=True):
    """A place in the prose. A paragraph that only carries on a sentence, as a display does, is not counted."""

    headings: tuple[int, ...] = ()
    blocks: tuple[int, ...] = ()
    paragraph: int = 0
    item: int | None = None  # while in the first paragraph of a list item
    sentence: int = 0
    items: int = 0  # how many have started


class Remark(Struct, frozen=True):
    """Something said of a symbol that was not understood. A `condition` may be what makes a formula true."""

    name: str
    words: str
    condition: bool = False
    about: tuple[Expr, ...] = ()  # the variables that it is a function of, or the point that it tends to


Said = Definition | Variable | Remark | Expr


class Fact(Struct, frozen=True, eq=False):
    content: Said
    life: Life
    born: Moment
    origin: int | str  # an offset in the document, or who said it
    step: int | None = None
    introduces: bool = False  # the symbol starts afresh here
    implicit: bool = False  # the text did not spell it out
    guesses: tuple[str, ...] = ()  # made in reading it

    @property
    def names(self) -> set[str]:
        return free_names(self.content) if isinstance(self.content, Expr) else {self.content.name}

    @property
    def is_special_case(self) -> bool:
        """Under x = 0, A = I, u = v or independence, many a false formula is true."""
        if isinstance(self.content, Definition):
            return self.content.body in (ZERO, ONE) or self.content.body.op in ("sym", "identity")
        if isinstance(self.content, Variable):
            return "independent" in self.content.traits
        return isinstance(self.content, Expr) and self.content.name == "="


class Scope(Struct):
    """A fact is live, then for a while stale, and then gone. A stale one never refutes a step. It may confirm one,
    unless it is a special case."""

    now: Moment = field(default_factory=Moment)
    memory: float = 12  # for how many paragraphs a lasting fact is trusted
    facts: dict[str, tuple[Fact, ...]] = field(default_factory=dict)
    ever_defined: set[str] = field(default_factory=set)
    # Those of `about`, each with the facts and the moment that it was for.
    _answers: dict[tuple[str, bool], tuple[object, Moment, Sequence[Fact]]] = field(default_factory=dict)

    def copy(self) -> Scope:
        return Scope(self.now, self.memory, dict(self.facts), self.ever_defined, self._answers)

    def add(self, fact: Fact) -> None:
        if isinstance(fact.content, Definition):
            self.ever_defined.add(fact.content.name)
        for name in fact.names:
            known = [old for old in self.facts.get(name, ()) if self._state(old) != "gone"]
            if len(known) >= _FACTS_PER_SYMBOL:
                known.remove(next((old for old in known if old.life not in TIMELESS), known[0]))
            self.facts[name] = (*known, fact)

    def retract(self, facts: Iterable[Fact]) -> None:
        for fact in facts:
            for name in fact.names:
                self.facts[name] = tuple(other for other in self.facts[name] if other is not fact)

    def age(self, fact: Fact) -> int:
        """In paragraphs. An example is all of a piece, and what a subject or a directive says does not age."""
        timeless = fact.life in TIMELESS or (fact.born.blocks and fact.born.blocks == self.now.blocks)
        return 0 if timeless else self.now.paragraph - fact.born.paragraph

    def is_live(self, fact: Fact) -> bool:
        return self._state(fact) == "live"

    def _state(self, fact: Fact) -> Literal["live", "stale", "gone"]:
        born, now = fact.born, self.now
        if fact.life == "subject":
            return "live"
        same_section = now.headings[: len(born.headings)] == born.headings
        if fact.life == "directive":
            return "live" if same_section else "gone"
        if born.sentence == now.sentence or (born.item is not None and born.item == now.item):
            return "live"
        if fact.life == "sentence":
            return "stale" if same_section and self.age(fact) <= 2 else "gone"
        within = same_section and born.item is None and now.blocks[: len(born.blocks)] == born.blocks
        within &= born.headings == now.headings or not (fact.is_special_case and isinstance(fact.content, Expr))
        lifetime = 1 if fact.life == "nearby" else self.memory
        return "live" if within and self.age(fact) <= lifetime else "stale"

    def about(self, name: str, *, stale: bool = False) -> Sequence[Fact]:
        """Oldest first, from the sentence that last introduced the symbol."""
        if not (said := self.facts.get(name)):
            return ()
        answer = self._answers.get((name, stale))
        if answer is None or answer[0] is not said or answer[1] is not self.now:
            answer = self._answers[name, stale] = said, self.now, self._in_force(said, stale)
        return answer[2]

    def _in_force(self, said: Sequence[Fact], stale: bool) -> Sequence[Fact]:
        found: list[Fact] = []
        since: Fact | None = None
        for fact in reversed(said):
            if (state := self._state(fact)) == "gone" or (state == "stale" and not stale):
                continue
            if since is None:
                since = fact if fact.introduces else None
            elif isinstance(fact.content, Definition) or not _stands_beside(fact, since):
                continue
            if state == "live" or not fact.is_special_case:
                found.append(fact)
        return found[::-1]

    def rivals(self, new: Fact) -> list[Fact]:
        """The equations from earlier sentences that give another value to the left side of this one."""
        if not isinstance(new.content, Expr) or new.content.name != "=":
            return []
        said = [fact for fact in self.about(min(new.names)) if fact.born != new.born and fact.life not in TIMELESS]
        equations = [(old, old.content) for old in said if isinstance(old.content, Expr) and old.content.name == "="]
        return [old for old, tree in equations if tree.args[0] == new.content.args[0]]

    def defining(self, name: str) -> list[Fact]:
        return [fact for fact in self.about(name) if isinstance(fact.content, Definition)]

    def definitions(self, name: str, *, stale: bool = False) -> list[Definition]:
        if name not in self.ever_defined:
            return []
        return [fact.content for fact in self.about(name, stale=stale) if isinstance(fact.content, Definition)]

    def variable(self, name: str, *, stale: bool = False) -> Variable | None:
        merged: Variable | None = None
        bounded_in = None
        for fact in self.about(name, stale=stale):
            if isinstance(new := fact.content, Variable):
                if merged and (new.low or new.high or new.values):
                    if bounded_in != fact.born.sentence:  # a new case, not a narrower one
                        merged = replace(merged, low=None, high=None, values=())
                    bounded_in = fact.born.sentence
                elif new.low or new.high:
                    bounded_in = fact.born.sentence
                merged = combined(merged, new) if merged else new
        return merged

    def definitions_for(self, tree: Expr) -> list[Definition]:
        """The live definitions that the tree needs, directly or not."""
        found: list[Definition] = []
        seen, pending = set[str](), sorted(free_names(tree))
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
        return any(isinstance(fact.content, (Definition, Variable)) for fact in self.about(name))

    def parameters(self, name: str) -> tuple[Expr, ...] | None:
        """Those of a defined function, for where the author leaves them out."""
        heads = [fact.content.head for fact in self.about(name) if isinstance(fact.content, Definition)]
        if heads and heads[-1].op == "call" and all(argument.op == "sym" for argument in heads[-1].args):
            return heads[-1].args[1:]
        return None

    def is_function(self, name: str) -> bool:
        return any(definition.head.op == "call" for definition in self.definitions(name))

    def is_value(self, name: str) -> bool:
        return any(definition.head.op == "sym" for definition in self.definitions(name))

    def is_constant(self, name: str) -> bool:
        return self.is_called(name, CONSTANT)

    def is_called(self, name: str, words: str) -> bool:
        return any(isinstance(fact.content, Remark) and fact.content.words == words for fact in self.about(name))

    def remarked(self, name: str, words: str) -> tuple[Expr, ...]:
        said = (fact.content for fact in reversed(self.about(name)))
        return next((remark.about for remark in said if isinstance(remark, Remark) and remark.words == words), ())

    def rank(self, name: str) -> int:
        return len(variable.shape) if (variable := self.variable(name)) else 0

    def is_random(self, name: str) -> bool:
        return (variable := self.variable(name)) is not None and "random" in variable.traits

    def has_law(self, name: str) -> bool:
        return (variable := self.variable(name)) is not None and variable.law is not None


def _stands_beside(earlier: Fact, introduction: Fact) -> bool:
    return earlier.born.sentence == introduction.born.sentence or earlier.life in TIMELESS


def combined(old: Variable, new: Variable) -> Variable:
    """Both descriptions of a symbol, the newer winning where they differ."""
    low, high = (new if new.low else old), (new if new.high else old)
    return Variable(
        old.name,
        new.kind if new.kind != "real" else old.kind,
        old.shape if len(old.shape) == len(new.shape) and UNSTATED in new.shape else new.shape or old.shape,
        new.values or old.values,
        low.low,
        high.high,
        low.open_low,
        high.open_high,
        tuple(dict.fromkeys(old.traits + new.traits)),
        new.law or old.law,
    )


UNSTATED = Expr("implied")  # a size or an upper limit that the text does not give; `sizes.py` fills it in
