"""What one reading knows and what it turns up. The modules for each kind of notation take this, and not `Reader`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from percproof.documents.model import Formula
from percproof.expr.binding import free_names
from percproof.expr.tree import Expr, Span, sym
from percproof.latex.spelling import NotUnderstoodError, letters, plain
from percproof.notation.habits import habits_of
from percproof.notation.vocabulary import Vocabulary
from percproof.symbols.table import SymbolTable

_USUAL_VARIABLES = ("x", "t", "z", r"\theta", "h", "s", "u", "y")
_USUAL_FUNCTIONS = (*"fghuv", r"\phi", r"\varphi", r"\psi")
_USUAL_CONSTANTS = (*"abc", r"\alpha", r"\beta", r"\lambda")


class BaseReader(ABC):
    """`sides` are all the sides of the chain, since one side often shows what a letter means in another."""

    def __init__(
        self,
        formula: Formula,
        sides: Sequence[Expr],
        vocabulary: Vocabulary,
        table: SymbolTable,
        chosen: frozenset[str] = frozenset(),
    ) -> None:
        self.formula, self.sides, self.vocabulary, self.table, self.chosen = formula, sides, vocabulary, table, chosen
        self.habits = habits_of(tuple(sides))
        self.standalone, self.called = self.habits.standalone, self.habits.called
        self.has_transpose = self.habits.has_transpose or vocabulary.primes_transpose
        self.bound: frozenset[str] = frozenset()
        self.functions: frozenset[str] = frozenset()  # letters that are certainly functions here
        self.upper_sign = True  # which of the two readings of ± this is
        # What the reading turned up.
        self.alternatives: list[str] = []
        self.guesses: list[str] = []  # each makes a failure less telling
        self.unsure: list[str] = []  # each also means that this reading confirms nothing
        self.random: set[str] = set()
        self.events: set[str] = set()
        self.bits: set[str] = set()  # the symbols that are 0 or 1
        self.sets: dict[str, Expr] = {}  # the size of the set over which each indexed symbol is summed
        self.dependent: dict[str, list[Expr]] = {}

    @abstractmethod
    def read(self, syntax: Expr) -> Expr: ...

    @abstractmethod
    def condition(self, syntax: Expr) -> Expr: ...

    @abstractmethod
    def next_factor(self, row: Sequence[Expr]) -> tuple[Expr, Sequence[Expr]]: ...

    def doubt(self, reason: str) -> None:
        """This reading is too uncertain to confirm a step, or to refute one."""
        self.unsure.append(reason)
        self.guesses.append(reason)

    def prefers(self, alternative: str) -> bool:
        """Whether this reading takes the less likely meaning that `alternative` describes."""
        if alternative not in self.alternatives:
            self.alternatives.append(alternative)
        return alternative in self.chosen

    @contextmanager
    def binding(self, *names: str) -> Iterator[None]:
        outer, self.bound = self.bound, self.bound.union(names)
        try:
            yield
        finally:
            self.bound = outer

    @contextmanager
    def calling(self, *names: str) -> Iterator[None]:
        outer, self.functions = self.functions, self.functions.union(names)
        try:
            yield
        finally:
            self.functions = outer

    def span(self, first: Expr, last: Expr | None = None) -> Span | None:
        last = last or first
        return self.formula.source_span(first.span[0], last.span[1]) if first.span and last.span else None

    def through_script(self, whole: Expr, script: Expr) -> Span | None:
        """From the start of `whole` to the end of one of its scripts, with that script's closing brace."""
        if not (whole.span and script.span):
            return None
        rest = self.formula.tex[script.span[1] : whole.span[1]]
        closing = rest.index("}") + 1 if rest.lstrip().startswith("}") else 0
        return self.formula.source_span(whole.span[0], script.span[1] + closing)

    def between(self, before: Expr, after: Expr) -> str:
        """What the author typed there."""
        return self.formula.tex[before.span[1] : after.span[0]] if before.span and after.span else ""

    def is_index(self, letter: str) -> bool:
        return letter in self.vocabulary.indices or letter in self.bound

    def taken(self, *trees: Expr) -> set[str]:
        """The names that a new bound variable over these trees must avoid, those in their definitions too."""
        known = (one.body for tree in trees for one in self.table.definitions_for(tree))
        return {symbol.name for tree in (*trees, *known) for symbol in tree.find("sym")} | self.bound

    def as_functions(self, tree: Expr, variable: Expr, *, always: bool = False) -> None:
        """Under an operator that names no variable, f and g are functions of it, and a, b and c are not."""
        for name in sorted(tree.free - self.bound - {variable.name}):
            if always or plain(name) in _USUAL_FUNCTIONS:
                self.dependent.setdefault(name, [variable])
            elif not (plain(name) in _USUAL_CONSTANTS or self.is_index(name) or self.table.is_constant(name)):
                self.doubt(f"${name.replace('#', '')}$ may be a function or a constant")

    def main_variable(self, tree: Expr, syntax: Expr) -> Expr:
        """The variable that a prime, a bar or an integral without a differential refers to."""
        names = {name for name in free_names(self.table.expanded(tree)) if not self.table.is_constant(name)}
        names = {name for name in names if "#" not in name}
        primed, names = names & self.habits.primed, names - self.habits.primed
        usual = [name for name in _USUAL_VARIABLES if name in names] or [*names][: len(names) == 1 and not primed]
        if not usual and (primed or any("x" in letters(side) for side in self.sides)):
            usual = ["x"]
        if not usual:
            raise NotUnderstoodError("it is not clear which symbol is the variable", syntax)
        return sym(usual[0])
