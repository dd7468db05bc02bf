"""Turns one syntax tree into an engine's tree, under one choice for each ambiguity."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise

from percproof.documents.model import Formula
from percproof.expr.binding import free_names
from percproof.expr.tree import Expr, Span, fn, joined, node, num, rel, sym
from percproof.latex.spelling import (
    NotUnderstoodError,
    core,
    is_bold,
    is_capital,
    is_group,
    is_letter,
    items,
    letters,
    spell,
)
from percproof.meaning.scope import Scope
from percproof.notation import functions, norms, numbers, operators, patterns, primes, probability, rows, symbols
from percproof.notation.habits import habits_of
from percproof.notation.vocabulary import Vocabulary, is_array, is_pair_column

SIGNS = {"=": "=", ":=": "=", "=:": "=", r"\equiv": "=", r"\approx": "~=", r"\sim": "~"}
SIGNS |= {sign: sign for sign in ("!=", "<", "<=", ">", ">=")}
_USUAL_VARIABLES = ("x", "t", "z", r"\theta", "h", "s", "u", "y")
_BRACKET_FUNCTIONS = {"||": "abs", "norm": "norm", "floor": "floor", "ceil": "ceil"}


class Reader:
    """`sides` are all the sides of the chain, since one side often shows what a letter means in another."""

    def __init__(
        self,
        formula: Formula,
        sides: Sequence[Expr],
        vocabulary: Vocabulary,
        table: Scope,
        chosen: frozenset[str] = frozenset(),
    ) -> None:
        self.formula, self.sides, self.vocabulary, self.table, self.chosen = formula, sides, vocabulary, table, chosen
        self.habits = habits_of(tuple(sides))
        self.standalone, self.called = self.habits.standalone, self.habits.called
        self.has_transpose = self.habits.has_transpose or vocabulary.primes_transpose
        self.bound: frozenset[str] = frozenset()
        self.upper_sign = True  # which of the two readings of ± this is
        # What the reading turned up.
        self.alternatives: list[str] = []
        self.guesses: list[str] = []  # each makes a failure less telling
        self.unsure: list[str] = []  # each also means that this reading confirms nothing
        self.random: set[str] = set()
        self.events: set[str] = set()
        self.sets: set[str] = set()
        self.dependent: dict[str, list[Expr]] = {}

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

    def is_index(self, letter: str) -> bool:
        return letter in self.vocabulary.indices or letter in self.bound

    def main_variable(self, tree: Expr, syntax: Expr) -> Expr:
        """The variable that a prime, a bar or an integral without a differential refers to."""
        names = {name for name in free_names(self.table.expanded(tree)) if not self.table.is_constant(name)}
        primed, names = names & self.habits.primed, names - self.habits.primed
        usual = [name for name in _USUAL_VARIABLES if name in names] or [*names][: len(names) == 1 and not primed]
        if not usual and (primed or any("x" in letters(side) for side in self.sides)):
            usual = ["x"]
        if not usual:
            raise NotUnderstoodError("it is not clear which symbol is the variable", syntax)
        return sym(usual[0])

    def next_factor(self, row: Sequence[Expr]) -> tuple[Expr, Sequence[Expr]]:
        return rows.next_factor(self, row)

    def read(self, syntax: Expr) -> Expr:
        if syntax.op == "letter" and syntax.name in self.bound and not is_bold(syntax.name):  # the commonest case
            return Expr("sym", (), syntax.name, self.span(syntax))
        if len(syntax.args) == 1 and is_group(syntax, "()", "[]", "{}", "") and syntax.args[0].op != "dots":
            return self.read(syntax.args[0])
        return self._read(syntax).with_span(self.span(syntax))

    def _read(self, syntax: Expr) -> Expr:
        parts = syntax.args
        match syntax.op:
            case "num":
                return numbers.read_number(self, syntax)
            case "script" if test := rows.indicated(syntax):
                return fn("indicator", self.condition(test))
            case "letter" | "word" | "script" | "prime" if core(syntax).op in ("letter", "word"):
                return rows.read_row(self, (syntax,))
            case "row":
                return rows.read_row(self, parts)
            case "script":
                return self._script(*parts)
            case "prime":
                return primes.primed(self, self.read(parts[0]), syntax)
            case "add":
                return patterns.read_terms(self, operators.with_full_reach(self, parts))
            case "neg" | "factorial":
                return node("neg", self.read(parts[0])) if syntax.op == "neg" else fn("factorial", self.read(parts[0]))
            case "pm":
                return (
                    self.read(parts[0])
                    if self.upper_sign == (syntax.name == "+-")
                    else node("neg", self.read(parts[0]))
                )
            case "times":
                return self._times(syntax)
            case "frac":
                return node("div", *map(self.read, parts))
            case "root":
                return fn("sqrt", self.read(parts[0])) if parts[1].op == "none" else fn("root", *map(self.read, parts))
            case "binom":
                return fn("binom", *map(self.read, parts))
            case "percent" if self.habits.scales_by_100 and self.prefers("% is only a unit"):
                return self.read(parts[0])
            case "percent":
                return node("mul", self.read(parts[0]), node("div", num(1), num(100)))
            case "degrees":
                return node("mul", self.read(parts[0]), functions.DEGREE)
            case "accent":
                return sym(spell(syntax))
            case "group":
                return self._group(syntax)
            case "matrix":
                return self._matrix(syntax)
            case "cases":
                return node("cases", *(part for row in parts for part in self._case(row)))
            case "chain":
                return self.condition(syntax)
            case "big" | "integral" | "derivative" | "bar":
                return operators.read_operator(self, syntax)
            case "unread":
                raise NotUnderstoodError(syntax.name, syntax)
        raise NotUnderstoodError(
            {"dots": "these dots continue no pattern that we know", "none": "a part is missing"}.get(
                syntax.op, "this is not a single quantity"
            ),
            syntax,
        )

    def condition(self, syntax: Expr) -> Expr:
        if syntax.op == "list" or (syntax.op == "times" and syntax.name in (r"\land", r"\lor")):
            return node("or" if syntax.name == r"\lor" else "and", *map(self.condition, syntax.args))
        if is_group(syntax, "()", "") and len(syntax.args) == 1:
            return self.condition(syntax.args[0])
        if syntax.op != "chain":
            raise NotUnderstoodError("this condition is not a relation", syntax)
        links = zip(pairwise(syntax.args), syntax.name.split(), strict=True)
        return joined("and", [self.relation(left, sign, right) for (left, right), sign in links])

    def relation(self, left: Expr, sign: str, right: Expr) -> Expr:
        if sign in (r"\in", r"\notin") and (inside := self._membership(self.read(left), right)) is not None:
            return inside if sign == r"\in" else node("not", inside)
        if sign not in SIGNS:
            raise NotUnderstoodError(f"the relation {sign} is not checked", right)
        return rel(self.read(left), SIGNS[sign], self.read(right)).with_span(self.span(left, right))

    def _membership(self, element: Expr, collection: Expr) -> Expr | None:
        if is_group(collection, "{}") and not collection.has("chain", "dots"):
            return joined("or", [rel(element, "=", self.read(item)) for item in collection.args])
        if is_group(collection, "()", "[]", "[)", "(]") and len(collection.args) == 2:
            low, high = map(self.read, collection.args)
            above, below = ("<=" if bracket in "[]" else "<" for bracket in collection.name)
            return node("and", rel(low, above, element), rel(element, below, high))
        return None

    def _case(self, row: Expr) -> tuple[Expr, ...]:
        value, condition = row.args
        return (self.read(value),) if condition.op == "none" else (self.read(value), self.condition(condition))

    def _times(self, syntax: Expr) -> Expr:
        left, right = syntax.args
        if (
            syntax.name in (r"\cdot", r"\times")
            and syntax.has("dots")
            and (found := patterns.read_factors(self, syntax))
        ):
            return found
        if syntax.name == "/" and (inside := functions.with_slash_inside(self, left, right)) is not None:
            return inside
        if syntax.name == "/" and right.op == "row" and self.prefers("a slash divides by the next factor alone"):
            first, rest = self.next_factor(right.args)
            return joined("mul", [node("div", self.read(left), first), *([rows.read_row(self, rest)] if rest else [])])
        operands = self.read(left), self.read(right)
        match syntax.name:
            case r"\times" if all(self._is_vector(operand) for operand in operands):
                return fn("cross", *operands)
            case r"\cdot" | r"\times" | "/":
                return node({r"\cdot": "dot", r"\times": "mul", "/": "div"}[syntax.name], *operands)
            case r"\odot" | r"\bmod":
                return fn("hadamard" if syntax.name == r"\odot" else "mod", *operands)
        raise NotUnderstoodError(f"the operation {syntax.name} is not known", syntax)

    def _is_vector(self, tree: Expr) -> bool:
        if tree.op == "sym":
            may_be = is_bold(tree.name) or ("cross product" in self.vocabulary.topics and tree.name in [*"abcuvw"])
            return self.table.rank(tree.name) == 1 or (may_be and not is_capital(tree.name))
        if tree.op == "matrix":
            return [len(row.args) for row in tree.args] == [1, 1, 1]
        return (tree.op in ("add", "neg", "mul") or tree.name == "cross") and any(map(self._is_vector, tree.args))

    def _script(self, base: Expr, lower: Expr, upper: Expr) -> Expr:
        if is_group(base, "norm") and lower.op != "none":
            value = norms.with_order(self, self.read(base.args[0]), lower).with_span(self.through_script(base, lower))
        elif lower.op == "none" and is_group(base, "()", "[]") and base.args[1:] and symbols.is_transpose(self, upper):
            return patterns.read_entries(self, base.args)  # the usual way to write a column in a line
        elif lower.op == "none":
            value = self.read(base)
        elif (is_group(base, "[]") and upper.op != "none" and upper.name != "2") or lower.op == "chain":
            return operators.evaluated(self, base, lower, upper)
        elif is_group(base, "<>") and len(base.args) == 1:
            value = probability.average(self, base.args[0], certain=True)
        else:
            parts = symbols.take_apart(self, node("script", node("letter"), lower, node("none")))
            if parts.label or base.op == "num":
                raise NotUnderstoodError("this subscript has no known meaning", lower)
            value = node("at", self.read(base), *parts.lower)
        return value if upper.op == "none" else symbols.raised(self, value, upper)

    def _group(self, syntax: Expr) -> Expr:
        parts = syntax.args
        if syntax.name in _BRACKET_FUNCTIONS and len(parts) == 1:
            if syntax.name == "||" and is_letter(parts[0]) and parts[0].name.startswith(r"\mathcal"):
                return operators.set_size(parts[0])
            inside = self.read(parts[0])
            return norms.bare(self, inside) if syntax.name == "norm" else fn(_BRACKET_FUNCTIONS[syntax.name], inside)
        if syntax.name == "<>" and len(parts) > 1 and not self._has_vectors(parts):
            return patterns.read_entries(self, parts)
        if syntax.name == "<>" and len(parts) == 1:
            return probability.average(self, parts[0])
        if syntax.name == "<>" and len(parts) == 2:
            return norms.inner(self, *map(self.read, parts))
        if syntax.name in ("()", "[]") and len(parts) > 1:
            if syntax.name == "[]" and len(parts) == 2 and all(map(is_array, parts)):
                self.guesses.append("square brackets may be a commutator")
            column = patterns.read_entries(self, parts)
            if len(parts) == 2 and column.op == "matrix" and all(self._is_vector(row.args[0]) for row in column.args):
                self.guesses.append("a pair of vectors may be their inner product")
            return fn("transpose", column) if self.prefers("a list in brackets is a row") else column
        raise NotUnderstoodError("sets and intervals are not checked", syntax)

    def _has_vectors(self, entries: Sequence[Expr]) -> bool:
        """⟨u, v⟩ is an inner product, and ⟨3, 4⟩ and ⟨t, t^2⟩ are vectors."""
        is_number = (not letters(entry) and entry.name != "0" and not entry.has("matrix", "group") for entry in entries)
        return len(entries) == 2 and not any(is_number) and frozenset().union(*map(letters, entries)) != {"t"}

    def _matrix(self, syntax: Expr) -> Expr:
        table = [items(row) for row in syntax.args]
        if not table or not all(table):
            raise NotUnderstoodError("this matrix has an empty row", syntax)
        if is_pair_column(syntax) and self.vocabulary.column_binomials:
            return fn("binom", *(self.read(row[0]) for row in table))
        if all(len(row) == 1 for row in table):
            value = patterns.read_entries(self, [row[0] for row in table])
        elif len(table) == 1 and syntax.has("dots"):
            value = fn("transpose", patterns.read_entries(self, table[0]))
        else:
            value = node("matrix", *(node("row", *map(self.read, row)) for row in table))
        return fn("det", value) if syntax.name == "||" else value
