"""Where the shapes of a formula's vectors and matrices do not fit, in the author's symbols and sizes."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from msgspec import Struct

from percproof.expr.printing import to_latex
from percproof.expr.tree import ONE, Expr, literal
from percproof.facts.store import ELSEWHERE, RECENT
from percproof.goals import Variable
from percproof.latex.spelling import is_capital
from percproof.prose.statements import UNSTATED
from percproof.symbols.shapes import SQUARE
from percproof.symbols.table import SymbolTable

_NUMBERS = ("norm", "det", "trace", "rank", "inner")
_SCALES = (r"\eta", r"\alpha", r"\gamma", r"\lambda")  # numbers, where they lead a product and nothing says otherwise
_ENTRYWISE = ("exp", "log", "sqrt", "sin", "cos", "tanh", "sgn", "conj")


class _Shape(Struct, frozen=True):
    rows: Expr
    columns: Expr
    may_turn: bool = False  # a vector that its author may take for a row

    @property
    def turned(self) -> _Shape:
        return _Shape(self.columns, self.rows, self.may_turn)

    @property
    def is_vector(self) -> bool:
        return (self.rows == ONE) != (self.columns == ONE)

    def __str__(self) -> str:
        if self.may_turn and self.columns == ONE:
            return f"has ${to_latex(self.rows)}$ entries"
        return "is a number" if self == _NUMBER else rf"is ${to_latex(self.rows)} \times {to_latex(self.columns)}$"


_NUMBER = _Shape(ONE, ONE)


class _ClashError(Exception):
    pass


def declared_clash(tree: Expr, table: SymbolTable, *, are_square: bool = False) -> str:
    """A clash of the shapes that the text declares, which neither broadcasting nor rows for vectors would mend."""
    # W^{(1)} and W^{(2)} are one family to the table, but each has sizes of its own.
    numbered = {part.name for part in tree.find("sym") if any(not index.free for index in part.args)}
    declared = {name: found for name in tree.free - numbered if (found := _stated(name, table))}
    is_recent = all(table.store.distance(table.store.about(name)[-1]) <= RECENT for name in declared)
    if not is_recent and any(is_capital(name) for part in tree.find("mul") for name in _factors(part) - {*declared}):
        return ""  # a rule about any matrices, which happens to use the same letters
    squares = [set(found.shape) for found in declared.values() if are_square or SQUARE & set(found.traits)]

    def differ(first: Expr, second: Expr) -> bool:
        if first == second or {first, second} in squares:
            return False
        first, second = table.expanded(first), table.expanded(second)
        said = (fact.content for name in first.free for fact in table.store.about(name))
        if any(isinstance(one, Expr) and one.name == "=" and one.free & second.free for one in said):
            return False
        return (
            first != second and first.op == second.op and first.op in ("sym", "num") and not (first.args or second.args)
        )

    return _Checker(declared.get, differ, is_lenient=True).clash(tree) if declared else ""


def _factors(product: Expr) -> set[str]:
    return {factor.name for factor in product.args if factor.op == "sym"}


def _stated(name: str, table: SymbolTable) -> Variable | None:
    """With all of its sizes, unless the letter has a second meaning here: another shape, or a later definition."""
    found, facts = table.variable(name), table.store.about(name)
    if not (found and found.shape) or UNSTATED in found.shape:
        return None
    nearby = (fact.content for fact in table.store.facts[name] if table.store.distance(fact) < ELSEWHERE)
    if any(
        isinstance(said, Variable) and said.shape not in ((), found.shape) and UNSTATED not in said.shape
        for said in nearby
    ):
        return None
    last = max(at for at, fact in enumerate(facts) if isinstance(fact.content, Variable) and fact.content.shape)
    later = (fact for fact in facts[last + 1 :] if fact.introduces and not isinstance(fact.content, Variable))
    return None if any(later) else found


def clash_as_read(tree: Expr, variables: Sequence[Variable]) -> str:
    """A clash of the shapes that a reading gives its symbols, stated or not."""
    known = {variable.name: variable for variable in variables}
    return _Checker(lambda name: known.get(name, Variable(name)), Expr.__ne__, is_lenient=False).clash(tree)


class _Checker(Struct, frozen=True):
    variable: Callable[[str], Variable | None]
    differ: Callable[[Expr, Expr], bool]
    is_lenient: bool

    def clash(self, tree: Expr) -> str:
        try:
            self.shape(tree)
        except _ClashError as error:
            return str(error)
        return ""

    def shape(self, tree: Expr) -> _Shape | None:
        """None if it is not known."""
        if tree.op == "sym":
            if (found := self.variable(tree.name)) is None:
                return None
            rows, columns, *_ = *found.shape, ONE, ONE
            return _Shape(rows, columns, may_turn=self.is_lenient and len(found.shape) == 1)
        shapes = [self.shape(part) for part in tree.args]
        match tree.op:
            case "num" | "const" | "at":
                return _NUMBER
            case "neg" | "expect":
                return shapes[0]
            case "div":
                return shapes[0] if shapes[1] == _NUMBER or shapes[0] != _NUMBER else None
            case "sum":
                return shapes[1]
            case "add":
                return self._sum(tree.args, shapes)
            case "mul" | "dot":
                is_scaled = shapes[0] is None and tree.args[0].name in _SCALES
                return self._product(tree, [_NUMBER, *shapes[1:]] if is_scaled else shapes)
            case "pow" if shapes[0] and literal(tree.args[1]) == -1:
                self._square(tree.args[0], shapes[0], "an inverse")
                return shapes[0]
            case "pow" if shapes[0] == _NUMBER == shapes[1]:
                return _NUMBER
            case "diff" if shapes[0] == _NUMBER and shapes[1]:
                return _Shape(shapes[1].rows, shapes[1].columns, may_turn=self.is_lenient and shapes[1] != _NUMBER)
            case "fn":
                return self._function(tree, shapes)
            case "rel" if tree.name == "=" and shapes[0] and shapes[1]:
                self._equation(tree, shapes[0], shapes[1])
        return None

    def _function(self, tree: Expr, shapes: Sequence[_Shape | None]) -> _Shape | None:
        shape = shapes[0] if shapes else None
        if shape and tree.name in ("det", "trace"):
            self._square(tree.args[0], shape, "a determinant" if tree.name == "det" else "a trace")
        if tree.name == "hadamard":
            return self._sum(tree.args, shapes)
        if tree.name == "transpose":
            return shape and shape.turned
        return _NUMBER if tree.name in _NUMBERS else shape if tree.name in _ENTRYWISE else None

    def _square(self, tree: Expr, shape: _Shape, what: str) -> None:
        if not shape.is_vector and self.differ(shape.rows, shape.columns):
            raise _ClashError(f"${to_latex(tree)}$ {shape}, but only a square matrix has {what}")

    def _fit(self, first: _Shape, second: _Shape, *, stretching: bool = False) -> bool:
        def fits(one: Expr, other: Expr) -> bool:
            return one == other or (stretching if ONE in (one, other) else not self.differ(one, other))

        turns = (second, second.turned) if first.may_turn or second.may_turn else (second,)
        if first.is_vector and second.is_vector:
            stretching, turns = False, (second, second.turned) if self.is_lenient else turns
        return any(fits(first.rows, one.rows) and fits(first.columns, one.columns) for one in turns)

    def _sum(self, terms: Sequence[Expr], shapes: Sequence[_Shape | None]) -> _Shape | None:
        known = [(term, shape) for term, shape in zip(terms, shapes, strict=True) if shape and shape != _NUMBER]
        if not known:
            return _NUMBER if all(shapes) else None
        first, widest = min(known, key=lambda pair: pair[1].is_vector)
        for term, shape in known:
            if not self._fit(widest, shape, stretching=self.is_lenient):
                raise _unlike(first, widest, term, shape)
        return widest if all(shapes) else None

    def _equation(self, tree: Expr, left: _Shape, right: _Shape) -> None:
        constant = any(
            shape == _NUMBER and not side.has("fn") for side, shape in zip(tree.args, (left, right), strict=True)
        )
        if not (constant or self._fit(left, right)):
            raise _unlike(tree.args[0], left, tree.args[1], right)

    def _product(self, tree: Expr, shapes: Sequence[_Shape | None]) -> _Shape | None:
        """A factor of unknown shape parts it into runs, each of which must fit by itself."""
        result, start = _NUMBER, 0
        for at, shape in enumerate(shapes):
            if shape is None or result == _NUMBER:
                result, start = shape or _NUMBER, at
            elif shape != _NUMBER:
                if (joined := self._times(result, shape, is_dot=tree.op == "dot")) is None:
                    left = tree.args[start] if at == start + 1 else Expr("mul", tree.args[start:at])
                    rows = shape.may_turn and shape.columns == ONE
                    said = str(shape) if rows else f"has ${to_latex(shape.rows)}$ row{'s' * (shape.rows != ONE)}"
                    raise _ClashError(f"${to_latex(left)}$ {result}, but ${to_latex(tree.args[at])}$ {said}")
                if not joined:
                    return None
                result = joined[0]
        return result if all(shapes) else None

    def _times(self, left: _Shape, right: _Shape, *, is_dot: bool) -> list[_Shape] | None:
        """The product's shape; nothing if it may be meant in some other way; None if it clashes."""
        if is_dot and left.is_vector and self._fit(left, right):
            return []
        pairs = [(left, right)]
        if left.is_vector != right.is_vector:
            pairs += [(left.turned, right)] * left.may_turn + [(left, right.turned)] * right.may_turn
        for one, other in pairs:
            if one.columns == other.rows or not (
                ONE in (one.columns, other.rows) or self.differ(one.columns, other.rows)
            ):
                shape = _Shape(one.rows, other.columns)
                return [_Shape(one.rows, other.columns, shape.is_vector and (one.may_turn or other.may_turn))]
        is_entrywise = (is_dot or left.is_vector or right.is_vector) and left.is_vector == right.is_vector
        return (
            []
            if self.is_lenient and is_entrywise and (self._fit(left, right) or left.columns == ONE == right.columns)
            else None
        )


def _unlike(first: Expr, shape: _Shape, second: Expr, other: _Shape) -> _ClashError:
    first, second = (term.args[0] if term.op == "neg" else term for term in (first, second))
    return _ClashError(f"${to_latex(first)}$ {shape}, but ${to_latex(second)}$ {other}")
