"""Turns one syntax tree into an engine's tree, under one choice for each ambiguity."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from percproof.documents.model import Formula
from percproof.expr.tree import ZERO, Expr, fn, joined, node, num, rel, sym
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
from percproof.notation import (
    arithmetic,
    brackets,
    chain_rule,
    ellipses,
    extremes,
    functions,
    inverses,
    logic,
    matrices,
    members,
    norms,
    numbers,
    operators,
    primes,
    probability,
    products,
    quantities,
    scripts,
    sets,
)
from percproof.notation.base import BaseReader
from percproof.notation.vocabulary import is_array, is_pair_column

Side = tuple[Formula, Expr]

SIGNS = {"=": "=", ":=": "=", "=:": "=", r"\equiv": "=", r"\approx": "~=", r"\sim": "~"}
SIGNS |= {sign: sign for sign in ("!=", "<", "<=", ">", ">=")}
_BRACKET_FUNCTIONS = {"||": "abs", "norm": "norm", "floor": "floor", "ceil": "ceil"}


def _is_test(syntax: Expr) -> bool:
    return syntax.op == "chain" and "|" not in syntax.name


class Reader(BaseReader):
    def next_factor(self, row: Sequence[Expr]) -> tuple[Expr, Sequence[Expr]]:
        return products.next_factor(self, row)

    def read(self, syntax: Expr) -> Expr:
        if syntax.op == "letter" and syntax.name in self.bound and not is_bold(syntax.name):  # the commonest case
            return Expr("sym", (), syntax.name, self.span(syntax))
        if is_group(syntax, "[]") and len(syntax.args) == 1 and _is_test(syntax.args[0]):  # Iverson's brackets
            return fn("indicator", self.condition(syntax.args[0])).with_span(self.span(syntax))
        if is_group(syntax, "()", "[]") and (blocks := matrices.read_blocks(self, syntax)):
            return blocks.with_span(self.span(syntax))
        if len(syntax.args) == 1 and is_group(syntax, "()", "[]", "{}", "") and syntax.args[0].op != "dots":
            return brackets.read_single(self, syntax)
        return self._read(syntax).with_span(self.span(syntax))

    def _read(self, syntax: Expr) -> Expr:
        parts = syntax.args
        match syntax.op:
            case "num":
                return numbers.read_number(self, syntax)
            case "script" if test := products.indicated(syntax):
                return fn("indicator", self.condition(test))
            case "letter" | "word" | "script" | "prime" if core(syntax).op in ("letter", "word"):
                return products.read_row(self, (syntax,))
            case "row":
                return products.read_row(self, parts)
            case "script":
                return self._script(*parts)
            case "prime":
                return primes.primed(self, self.read(parts[0]), syntax)
            case "add" | "neg" if whole := arithmetic.under_modulus(self, syntax):
                return whole
            case "add":
                return ellipses.read_terms(self, operators.with_full_reach(self, parts))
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
            case "binom" if parts[1].op == "list" or (
                is_group(parts[1], "") and parts[1].args[1:]
            ):  # a multinomial coefficient
                self.guesses.append("the parts of a multinomial coefficient are taken to make up the whole")
                below = [node("factorial", part) if part.op != "dots" else part for part in parts[1].args]
                return node("div", fn("factorial", self.read(parts[0])), self.read(node("row", *below)))
            case "binom":
                return fn("binom", *map(self.read, parts))
            case "percent" if self.habits.scales_by_100 and syntax in self.sides and not self.prefers("% is 1/100"):
                return self.read(parts[0])  # 0.3 × 100 = 30%
            case "percent":
                return node("mul", self.read(parts[0]), node("div", num(1), num(100)))
            case "quantity":  # `quantities` sees to its unit
                return self.read(parts[0])
            case "degrees":
                return node("mul", self.read(parts[0]), functions.DEGREE)
            case "accent":
                return scripts.under_a_bar(self, syntax) or sym(spell(syntax))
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
            {"dots": "these dots continue no pattern that we know", "none": "an operand or a limit is left out"}.get(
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
        first, second = map(self.read, quantities.converted(self, (left, right)))
        return rel(first, SIGNS[sign], second).with_span(self.span(left, right))

    def link(self, left: Side, sign: str, right: Side, modulus: Expr | None = None) -> Expr:
        """One link of a chain, whose left side may stand in an earlier formula."""
        sides = left[1], right[1]
        together = self._together(sides) if sign == "=" and left[0] is right[0] else None
        trees = list(together or self._each(left, right))
        if extremes.UNATTAINED in self.guesses and (sign in ("<", ">") or self.habits.has_steps):
            self.unsure.append(extremes.UNATTAINED)
        if sign == "=" and self.habits.find("derivative"):
            chain_rule.through_intermediates(self, *trees)
            trees = [chain_rule.with_rows(self, tree) for tree in trees]
        if sign == "=" and (undone := inverses.undone(self, *trees)):
            trees = undone
        ends_in_modulus = sides[1].name == r"\bmod" and sides[0].name != r"\bmod" and trees[1].name == "mod"
        if ends_in_modulus and sign == "=" and self.prefers("it is a congruence"):
            trees[0] = fn("mod", trees[0], trees[1].args[1])
        if modulus is not None:
            trees = [fn("mod", tree, self.read(modulus)) for tree in trees]
        arithmetic.doubt_the_rules(self, sides)
        first, second = operators.up_to_a_constant(self, trees, right[1])
        relation = quantities.compared(self, rel(first, SIGNS[sign], second), sides)
        return relation.with_span(self.span(*sides) if left[0] is right[0] else None)

    def _each(self, left: Side, right: Side) -> Iterator[Expr]:
        for (formula, _), syntax in zip((left, right), quantities.converted(self, (left[1], right[1])), strict=True):
            self.formula = formula
            yield self.read(syntax)

    def _together(self, sides: Sequence[Expr]) -> Sequence[Expr] | None:
        """Sides that have no value of their own, but can be compared."""
        return extremes.at_the_same_place(self, sides) or sets.read_sides(self, sides)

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
            and (found := ellipses.read_factors(self, syntax))
        ):
            return found
        if syntax.name == "/":
            return functions.with_slash_inside(self, left, right) or arithmetic.read_slash(self, left, right)
        if arithmetic.is_convolution(self, syntax):
            raise NotUnderstoodError("this star may be a convolution, which is not checked", syntax)
        if connective := logic.read_connective(self, syntax):
            return connective
        operands = self.read(left), self.read(right)
        match syntax.name:
            case r"\times" if all(self._is_vector(operand) for operand in operands):
                return fn("cross", *operands)
            case r"\cdot" | r"\times":
                return node("dot" if syntax.name == r"\cdot" else "mul", *operands)
            case r"\odot" | r"\bmod":
                return fn("hadamard" if syntax.name == r"\odot" else "mod", *operands)
            case r"\circ" if all(any(is_bold(name) or self.table.rank(name) for name in one.free) for one in operands):
                self.guesses.append("a circle between arrays may be a composition")
                return fn("hadamard", *operands)
        raise NotUnderstoodError(f"the operation {syntax.name} is not known", syntax)

    def _is_vector(self, tree: Expr) -> bool:
        if tree.op == "sym":
            may_be = is_bold(tree.name) or ("cross product" in self.vocabulary.topics and tree.name in [*"abcuvw"])
            return self.table.rank(tree.name) == 1 or (may_be and not is_capital(tree.name))
        if tree.op == "matrix":
            return [len(row.args) for row in tree.args] == [1, 1, 1]
        return (tree.op in ("add", "neg", "mul") or tree.name == "cross") and any(map(self._is_vector, tree.args))

    def _script(self, base: Expr, lower: Expr, upper: Expr) -> Expr:
        digits = base.args[0] if is_group(base, "()") and len(base.args) == 1 else base
        if is_group(base, "norm") and lower.op != "none":
            value = norms.with_order(self, self.read(base.args[0]), lower).with_span(self.through_script(base, lower))
        elif lower.op == "none" and is_group(base, "()", "[]") and base.args[1:] and scripts.is_transpose(self, upper):
            return ellipses.read_entries(self, base.args)  # the usual way to write a column in a line
        elif lower.op == "none":
            value = self.read(base)
        elif is_group(base, "{}", "()") and is_letter(upper, r"\infty") and lower.op == "chain":
            raise NotUnderstoodError("a sequence as a whole is not checked", base)
        elif matrices.is_in_a_basis(node("script", base, lower, upper)):
            value = matrices.read_coordinates(self, base.args[0], lower)
        elif operators.is_evaluated(base, lower, upper):
            return operators.evaluated(self, base, lower, upper)
        elif is_group(base, "[]", "()") and len(base.args) == 1 and is_letter(lower, "+"):
            value = fn("max", ZERO, self.read(base.args[0]))
        elif digits.op == "num" and (number := numbers.with_subscript(self, digits, lower)):
            value = number
        elif is_group(base, "<>") and len(base.args) == 1:
            value = probability.average(self, base.args[0], certain=True)
        else:
            parts = scripts.take_apart(self, node("script", node("letter"), lower, node("none")))
            if parts.label or base.op == "num":
                raise NotUnderstoodError("this subscript has no known meaning", lower)
            value = node("at", self.read(base), *parts.lower)
        return value if upper.op == "none" else scripts.raised(self, value, upper)

    def _group(self, syntax: Expr) -> Expr:
        parts = syntax.args
        if syntax.name in _BRACKET_FUNCTIONS and len(parts) == 1:
            if syntax.name == "||" and (size := sets.read_size(self, parts[0])):
                return size
            if syntax.name == "||" and is_letter(parts[0]) and parts[0].name.startswith(r"\mathcal"):
                return members.size(spell(parts[0]))
            if syntax.name == "||" and probability.is_named_event(self, parts[0]):
                raise NotUnderstoodError("the size of an event is not checked", syntax)
            inside = self.read(parts[0])
            return norms.bare(self, inside) if syntax.name == "norm" else fn(_BRACKET_FUNCTIONS[syntax.name], inside)
        if syntax.name == "<>" and len(parts) > 1 and not self._has_vectors(parts):
            return ellipses.read_entries(self, parts)
        if syntax.name == "<>" and len(parts) == 1:
            return probability.average(self, parts[0])
        if syntax.name == "<>" and len(parts) == 2:
            return norms.inner(self, *map(self.read, parts))
        if syntax.name in ("()", "[]") and len(parts) > 1:
            if divisor := brackets.as_divisor(self, syntax):
                return divisor
            if syntax.name == "[]" and len(parts) == 2 and all(map(is_array, parts)):
                self.guesses.append("square brackets may be a commutator")
            column = ellipses.read_entries(self, parts)
            if len(parts) == 2 and column.op == "matrix" and all(self._is_vector(row.args[0]) for row in column.args):
                self.guesses.append("a pair of vectors may be their inner product")
            return fn("transpose", column) if brackets.is_row(self, syntax) else column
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
        value = matrices.read_table(self, table)
        return fn("det", value) if syntax.name == "||" else value
