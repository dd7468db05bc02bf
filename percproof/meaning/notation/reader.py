"""Turns one syntax tree into an engine's tree, under one choice for each ambiguity."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import pairwise

from msgspec.structs import replace

from percproof.documents.model import Formula
from percproof.expr.binding import free_names
from percproof.expr.definitions import expand
from percproof.expr.tree import Expr, Span, fn, joined, literal, node, num, rel, sym
from percproof.meaning.notation import operators, patterns, probability, rows, symbols
from percproof.meaning.notation.spelling import (
    NotUnderstoodError,
    called_letters,
    core,
    is_bold,
    is_capital,
    is_group,
    is_letter,
    is_lone,
    items,
    letters,
    spell,
    uncalled_letters,
)
from percproof.meaning.notation.vocabulary import Vocabulary, is_array, is_pair_column
from percproof.meaning.scope import Scope

SIGNS = {"=": "=", ":=": "=", "=:": "=", r"\equiv": "=", r"\approx": "~=", r"\sim": "~"}
SIGNS |= {sign: sign for sign in ("!=", "<", "<=", ">", ">=")}
_USUAL_VARIABLES = ("x", "t", "z", r"\theta", "h", "s", "u", "y")
_DOTTED = re.compile(r"\\(d?)dot\{(\\?[A-Za-z]+)\}")
_ONE_MINUS_PI = (num(1), node("neg", node("letter", name=r"\pi")))
_BRACKET_FUNCTIONS = {"||": "abs", "norm": "norm", "floor": "floor", "ceil": "ceil"}


@lru_cache(maxsize=256)
def _scripts(sides: tuple[Expr, ...]) -> list[Expr]:
    return [part for side in sides for part in side.find("script", "big")]


@lru_cache(maxsize=256)
def _sole_variable(sides: tuple[Expr, ...]) -> str:
    """x or t, if the chain has derivatives by it and by nothing else."""
    written = {by.name for side in sides for part in side.find("derivative") for by in part.args[1:]}
    return min(written) if written in ({"x"}, {"t"}) else ""


@lru_cache(maxsize=256)
def _habits(sides: tuple[Expr, ...]) -> tuple[set[str], set[str], set[str], bool]:
    """The letters of a chain that stand as values, are called, and are primed functions, and whether it transposes."""
    standalone = {name for side in sides for name in uncalled_letters(side)}
    # Beside d/dx or a prime on brackets, as in (uv)' = u'v + uv', a primed letter is a function.
    primed = [part.args[0] for side in sides for part in side.find("prime")]
    is_calculus = any(base.op == "group" for base in primed) or _sole_variable(sides)
    functions = {base.name for base in primed} & standalone - {_sole_variable(sides)} if is_calculus else set()
    called = {name for side in sides for name in called_letters(side)}
    return (
        standalone,
        called,
        functions,
        any(part.op == "script" and is_letter(part.args[2], r"\top", "T") for part in _scripts(sides)),
    )


class Reader:
    """`sides` are all the sides of the chain, since one side often shows what a letter means in another."""

    def __init__(
        self,
        formula: Formula,
        sides: Sequence[Expr],
        vocabulary: Vocabulary,
        scope: Scope,
        chosen: frozenset[str] = frozenset(),
    ) -> None:
        self.formula, self.sides, self.vocabulary, self.scope, self.chosen = formula, sides, vocabulary, scope, chosen
        self.standalone, self.called, self.primed_letters, self.has_transpose = _habits(tuple(sides))
        self.has_transpose |= vocabulary.primes_transpose and any(side.has("prime") for side in sides)
        self.bound: frozenset[str] = frozenset()
        self.upper_sign = True  # which of the two readings of ± this is
        # What the reading turned up.
        self.alternatives: list[str] = []
        self.guesses: list[str] = []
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

    def is_imaginary(self) -> bool:
        scripts = _scripts(tuple(self.sides))
        if any("i" in letters(script.args[1]) for script in scripts):
            return False
        in_exponent = any(is_letter(script.args[0], "e") and "i" in letters(script.args[2]) for script in scripts)
        likely = self.vocabulary.complex_numbers or in_exponent
        is_squared = any(is_letter(script.args[0], "i") for script in scripts)
        if not (likely or is_squared or any(side.has("row") and side.has("add") for side in self.sides)):
            return False
        return likely != self.prefers("$i$ is a real number" if likely else "$i$ is the imaginary unit")

    def transposes(self, prime: Expr) -> bool:
        """Whether this prime is a transpose: in a document that has X'X, one on an array or before another factor."""
        if not self.vocabulary.primes_transpose or prime.name != "1" or self.scope.is_function(core(prime).name):
            return False
        rows = [row.args for side in self.sides for row in side.find("row")]
        following = [after for row in rows for before, after in pairwise(row) if before is prime]
        if is_letter(core(prime)) and any(
            is_group(after, "()") and is_lone(after.args[0]) for after in following if after.args
        ):
            return False  # F'(x)
        is_outer = any(before == prime.args[0] and after is prime for row in rows for before, after in pairwise(row))
        if not (is_array(prime) or following or is_outer) or self.prefers("a prime is not a transpose"):
            return False
        if is_letter(core(prime)) and prime is self.sides[0]:
            self.guesses.append("a prime may mark a new symbol")
        return True

    def is_pi_a_variable(self) -> bool:
        """As a probability: where the chain or the text puts it between 0 and 1, but never in 2π."""
        parts = [part for side in self.sides for part in side.walk()]
        for row in (part.args for part in parts if part.op == "row"):
            if any(
                before.op in ("num", "word") and is_letter(after, r"\pi") and before.name != "log"
                for before, after in pairwise(row)
            ):
                return False
        others = [side for side in self.sides if not is_letter(side, r"\pi")]
        is_bounded = len(others) < len(self.sides) and any(0 < (literal(side) or 0) <= 1 for side in others[-1:])
        is_chance = any(part.op == "add" and part.args == _ONE_MINUS_PI for part in parts)
        is_likely = is_bounded or is_chance or self.scope.knows(r"\pi")
        return is_likely and not self.prefers("$\\pi$ is the constant")

    def main_variable(self, tree: Expr, syntax: Expr) -> Expr:
        """The variable that a prime, a bar or an integral without a differential refers to."""
        names = {name for name in free_names(self.scope.expanded(tree)) if not self.scope.is_constant(name)}
        functions, names = names & self.primed_letters, names - self.primed_letters
        usual = [name for name in _USUAL_VARIABLES if name in names] or [*names][: len(names) == 1 and not functions]
        if not usual and (functions or any("x" in letters(side) for side in self.sides)):
            usual = ["x"]
        if not usual:
            raise NotUnderstoodError("it is not clear which symbol is the variable", syntax)
        return sym(usual[0])

    def primed(self, parts: symbols.Scripted) -> Expr | None:
        """y' as a derivative, where y is known to be a function."""
        function = replace(parts, primes=0).symbol()
        if parameters := self.scope.parameters(function.name):
            tree, variable = node("call", function, *parameters), parameters[0]
        elif (definitions := self.scope.definitions_for(function)) and not parts.lower:
            usual = [name for name in ("x", "t") if name in free_names(expand(function, definitions))]
            if not usual:
                return None
            tree, variable = function, sym(usual[0])
        elif function.name in self.primed_letters:
            tree, variable = function, sym(_sole_variable(tuple(self.sides)) or "x")
            self.dependent[function.name] = [variable]
        else:
            return None
        for _ in range(parts.primes):
            tree = node("diff", tree, variable)
        return tree

    def dotted(self, name: str) -> Expr | None:
        """Beside d/dt, a dot on a letter is that derivative too."""
        if not (found := _DOTTED.fullmatch(name)) or _sole_variable(tuple(self.sides)) != "t":
            return None
        self.dependent[found[2]] = [time := sym("t")]
        speed = node("diff", self.read(node("letter", name=found[2])), time)
        return node("diff", speed, time) if found[1] else speed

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
                return syntax
            case "letter" | "word" | "script" | "prime" if core(syntax).op in ("letter", "word"):
                return rows.read_row(self, (syntax,))
            case "row":
                return rows.read_row(self, parts)
            case "script":
                return self._script(*parts)
            case "prime":
                return operators.read_prime(self, syntax)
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
            case "percent" if self._scales_by_100() and self.prefers("% is only a unit"):
                return self.read(parts[0])
            case "percent":
                return node("mul", self.read(parts[0]), node("div", num(1), num(100)))
            case "degrees":
                return node("mul", self.read(parts[0]), rows.DEGREE)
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

    def _scales_by_100(self) -> bool:
        return any(num(100) in part.args for side in self.sides for part in side.find("times", "row"))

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
        if syntax.name == "/" and (inside := rows.with_slash_inside(self, left, right)) is not None:
            return inside
        if syntax.name == "/" and right.op == "row" and self.prefers("a slash divides by the next factor alone"):
            first, rest = rows.next_factor(self, right.args)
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
            return self.scope.rank(tree.name) == 1 or (is_bold(tree.name) and not is_capital(tree.name))
        if tree.op == "matrix":
            return [len(row.args) for row in tree.args] == [1, 1, 1]
        return (tree.op in ("add", "neg", "mul") or tree.name == "cross") and any(map(self._is_vector, tree.args))

    def _script(self, base: Expr, lower: Expr, upper: Expr) -> Expr:
        if is_group(base, "norm") and lower.op != "none":
            order = [] if is_letter(lower, "F") or lower.name == "2" else [self.read(lower)]
            value = fn("norm", self.read(base.args[0]), *order).with_span(self.through_script(base, lower))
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
            return fn(_BRACKET_FUNCTIONS[syntax.name], self.read(parts[0]))
        if syntax.name == "<>" and len(parts) in (1, 2):
            return probability.average(self, parts[0]) if len(parts) == 1 else fn("inner", *map(self.read, parts))
        if syntax.name in ("()", "[]") and len(parts) > 1:
            if syntax.name == "[]" and len(parts) == 2 and all(map(is_array, parts)):
                self.guesses.append("square brackets may be a commutator")
            column = patterns.read_entries(self, parts)
            return fn("transpose", column) if self.prefers("a list in brackets is a row") else column
        raise NotUnderstoodError("sets and intervals are not checked", syntax)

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
