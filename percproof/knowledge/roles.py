"""What every role takes, a line in its context, and what it returns."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from msgspec import Struct

from percproof.expr.definitions import Definition, expand
from percproof.expr.tree import TWO, ZERO, Expr, Span, node
from percproof.facts.store import PASSING, Fact
from percproof.goals import Variable
from percproof.latex.spelling import NotUnderstoodError, plain
from percproof.notation.reader import Reader
from percproof.notation.vocabulary import Vocabulary
from percproof.prose.phrases import MARK, Found, features, find, grammar
from percproof.prose.places import Place
from percproof.symbols.table import SymbolTable

TABLE = "problems"
_DATA_LINES = 8


class Line(Struct, frozen=True, dict=True):
    """A relation, an objective, or an expression by itself. One written with ∝ or ← is read as an equation."""

    tree: Expr
    place: Place
    span: Span
    sign: str = (
        ""  # as written, or one of objective, constraint, unread, arg (arg min = ...) and inequality (a whole clause)
    )
    start: Expr | None = None  # the first side of its chain, if it is a later link
    guesses: tuple[str, ...] = ()  # where its notation may mean something else

    @property
    def is_equation(self) -> bool:
        return self.tree.op == "rel" and self.sign in ("=", ":=")

    @property
    def head(self) -> Expr:
        """The first side of its chain. An f'(x) is that, whatever value x has."""
        side = self.start or (self.tree.args[0] if self.tree.op == "rel" else self.tree)
        if side.op == "div" and side.args[0].op == "diff" and side.args[1] == node("mul", TWO, side.args[0].args[1]):
            return side.args[0]  # one by σ² vanishes where the one by σ does
        return side.args[1] if side.op == "subs" and side.args[0] == side.args[2] else side

    @cached_property
    def said(self) -> frozenset[str]:
        """The features of its sentence."""
        return frozenset(features(TABLE, self.place.sentence.with_numbers))

    @cached_property
    def nearby(self) -> frozenset[str]:
        """The same, with those of the sentence before."""
        return self.said.union(features(TABLE, self.place.sentence.preamble))

    @property
    def fact(self) -> Fact:
        return Fact(self.tree, PASSING, self.place.sentence.moment, self.place.origin, steps=(self.span,))


class Variant(Struct, frozen=True):
    """Another way for a formula to fill its role. With an excuse it confirms nothing, and only explains a failure."""

    statement: Expr
    assuming: tuple[Expr, ...] = ()
    excuse: str = ""
    needs_proof: bool = False


class RoleClaim(Struct, frozen=True):
    """What a formula has to satisfy, given its role."""

    statement: Expr
    description: str
    is_certain: bool  # that the formula has the role
    held: frozenset[str] = frozenset()  # symbols to leave as they are, although they have a value
    assuming: tuple[Expr, ...] = ()
    problem: tuple[Line, ...] = ()  # the lines that it answers
    variants: tuple[Variant, ...] = ()
    counters: tuple[tuple[str, int], ...] = ()  # letters that range over the integers from a number, whatever was said
    variables: tuple[Variable, ...] = ()  # what it shows some symbols to be
    needs_proof: bool = False  # its assumptions may leave only trivial cases to test
    factors: frozenset[str] = frozenset()  # symbols that it shows to be numbers, although brackets follow them
    settles: str = ""  # the end of a guess that was made in reading the line, and that it does not need
    is_definition: bool = False  # the formula is what its symbol means, even if it fails in its role
    is_rewriting: bool = False  # it is the line itself with something put in, and is weighed as any step is
    is_unconditional: bool = False  # no unstated condition excuses it
    is_partial: bool = False  # the line claims more than this, so it can be tested but not proved


class Context(Struct, frozen=True, dict=True):
    line: Line
    earlier: Sequence[Line]  # of its section, newest first
    own: Sequence[Place]  # the clauses of its sentence
    table: SymbolTable
    vocabulary: Vocabulary
    definition: Definition | None = None  # what the line would define
    remembered: Sequence[Line] = ()  # the same as `earlier`, of any section

    @property
    def place(self) -> Place:
        return self.line.place

    def read(self, place: Place, side: int = 0) -> Expr | None:
        return self._attempt(place, lambda reader: reader.read(place.mention.clause.sides[side]))

    def condition(self, place: Place) -> Expr | None:
        clause = place.mention.clause
        chain = Expr("chain", clause.sides, " ".join(clause.signs))
        return self._attempt(place, lambda reader: reader.condition(chain)) if clause.signs else None

    def _attempt(self, place: Place, reading: Callable[[Reader], Expr]) -> Expr | None:
        reader = Reader(place.mention.formula, place.mention.clause.sides, self.vocabulary, self.table)
        try:
            tree = reading(reader)
        except NotUnderstoodError:
            return None
        return None if reader.unsure or reader.habits.find("pm") else tree

    def expanded(self, tree: Expr, held: frozenset[str] = frozenset()) -> Expr:
        """With its definitions put in, and without its places, so that only the answer is ever edited."""
        held |= self.data
        return unplaced(expand(tree, [known for known in self.table.definitions_for(tree) if known.name not in held]))

    @cached_property
    def data(self) -> frozenset[str]:
        """What stays fixed while the unknown varies, although it is defined by that: the y of y = Xw + ε, and whatever
        an answer for the unknown still has."""
        tree, head = self.line.tree, self.line.head
        known = [
            one for line in (self.line, *self.earlier[:_DATA_LINES]) for one in self.table.definitions_for(line.tree)
        ]
        noisy = {one.name for one in known if one.body.op == "add" and self._is_noise(one.body.args[-1])}
        noisy |= {one.name for one in known if self.table.remark(one.name, "held fixed")}
        value = tree.args[-1] if head.op == "sym" and tree.op == "rel" else ZERO
        if plain(head.name) in map(plain, value.free):  # an update
            return frozenset(noisy)
        uses = (one for one in value.find("sym") if plain(head.name) in map(plain, self.table.expanded(one).free))
        return frozenset(noisy).union(one.name for one in uses)

    def _is_noise(self, term: Expr) -> bool:
        return term.op == "sym" and (self.table.is_random(term.name) or plain(term.name).endswith("epsilon"))

    def since(self, line: Line) -> list[Line]:
        return [other for other in self.earlier if other.span[0] > line.span[0]]

    @cached_property
    def listed(self) -> Sequence[Place]:
        """The clauses of the list that it is in, as in "x = 1, 2 or 3"."""
        first = last = self.place.position
        while first and is_glue(self.own[first].mention.before):
            first -= 1
        while last + 1 < len(self.own) and is_glue(self.own[last + 1].mention.before):
            last += 1
        return self.own[first : last + 1]

    def phrases(self) -> Iterator[tuple[Found, Sequence[Place]]]:
        """Those of its sentence that are not denied, each with the formulas in it."""
        text = self.place.sentence.text
        for found in find(TABLE, text):
            if not found.is_negated:
                yield found, self.own[text.count(MARK, 0, found.start) : text.count(MARK, 0, found.end)]

    @cached_property
    def introduction(self) -> tuple[str, Sequence[Place]]:
        """The feature and the formulas of a phrase such as "the roots of ⟦ are", if its list follows at once."""
        text, first = self.place.sentence.text, self.listed[0].position
        for found, formulas in self.phrases():
            is_next = text[found.end :].lstrip(" \n:：").startswith(MARK) and text.count(MARK, 0, found.end) == first
            if is_next and found.feature.endswith(" is"):
                return found.feature.removesuffix(" is"), formulas
        return "", ()

    @property
    def ends_its_clause(self) -> bool:
        """Nothing such as "times the length" goes on from its list."""
        after = self.listed[-1].mention.after
        return not after.strip() or bool(grammar(r"\s*(?:[.,;。，；)]|<clause end>)", TABLE).match(after))


def is_glue(words: str) -> bool:
    return bool(grammar(r"(?:[\s,，、]|<and>|<or>)*").fullmatch(words))


def unplaced(tree: Expr) -> Expr:
    return Expr.from_data(tree.to_data())
