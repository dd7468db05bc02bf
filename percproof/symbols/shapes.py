"""Which symbols are vectors and matrices, and of what sizes, from their fonts and from how they are used."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from percproof.expr.binding import free_names, fresh
from percproof.expr.definitions import Definition
from percproof.expr.tree import BINDERS, ONE, ZERO, Expr, literal, node, num, sym
from percproof.goals import Variable
from percproof.latex.spelling import is_bold, is_capital, plain, stem, unbold
from percproof.prose.statements import UNSTATED
from percproof.symbols.sizes import Classes, Forest

Shape = tuple[Expr, Expr] | None  # None for a scalar, or for what fits anything

_E = node("const", name="e")
_MATRIX_FUNCTIONS = ("transpose", "det", "trace", "hadamard", "diag", "rank")
_SCALAR_VALUED = ("det", "trace", "norm", "inner", "rank", "abs", "max", "min", "indicator")
_VECTOR_LETTERS = frozenset([*"xyzbuvwe", r"\beta", r"\theta", r"\mu", r"\epsilon", r"\varepsilon"])
_FEATURE_LETTERS = frozenset([*"acdfghpqrs", r"\phi", r"\varphi", r"\psi", r"\delta"])  # vectors only after a row
SQUARE = {"square", "symmetric", "positive-definite", "positive-semidefinite", "orthogonal", "invertible", "diagonal"}
SQUARE |= {"lower-triangular", "upper-triangular"}


def ranks(forest: Forest, declared: Mapping[str, Variable], *, about_matrices: bool) -> dict[str, int]:
    """1 for each vector, and 2 for each matrix."""
    parts, symbols = forest.parts, forest.symbols
    found = {name: len(variable.shape) for name, variable in declared.items() if settles_rank(variable)}
    bound = (part.args[0].name for part in parts if part.op in BINDERS and part.op != "subs")
    found |= {name: 0 for name in bound if not is_bold(name)}
    for name, symbol in symbols.items():
        if name not in found and is_bold(name) and name.count("#") - name.count("(#)") < 2:
            found[name] = 2 if is_capital(name) else 1
        elif len(symbol.args) >= 2 and "#,#" in name:
            found.setdefault(name, 0)
    divided = [part for part in parts if part.op == "div" or (part.op == "pow" and part.args[0].name != "e")]
    scalars = {s.name for part in divided for s in part.args[1:] if s.op == "sym"}
    scalars |= {part.args[0].name for part in parts if part.op == "call"} | _counts_and_factors(parts)
    scalars |= _beside_numbers(parts)
    capitals = {name for name in symbols if is_capital(name) and name not in found and name not in scalars}
    capitals -= {"Y_{#}"}  # one observation
    waves = [part.args[-1] for part in parts if part.name in ("sin", "cos") or part.args[:1] == (_E,)]
    columns = _VECTOR_LETTERS - free_names(
        *(part for part in waves if not part.has("fn", "dot"))
    )  # not the x of e^{4x}
    if about_matrices or any(
        part.op == "identity" or part.name in _MATRIX_FUNCTIONS or _is_similarity(part) for part in parts
    ):
        found |= dict.fromkeys(sorted(capitals), 2)
    for part in parts:
        if part.op == "mul" and len(part.args) > 1 and part.args[-2].name in capitals and found.get(part.args[-1].name):
            found[part.args[-2].name] = 2
    for part in [part for part in parts if part.op in ("fn", "add", "rel", "mul", "subs")] * 2:
        if part.op == "subs":
            variable, _, value = part.args
            if rank := found.get(variable.name):
                _expect(value, rank, found)
            elif _ends_in_vector(value, found):
                found.setdefault(variable.name, 1)
        elif part.op == "fn" and part.name in ("transpose", "norm", "inner", "cross"):
            for operand in part.args[: 1 if part.name == "norm" else 2]:
                _expect(operand, 1, found)
        elif part.op == "fn" and part.name in ("max", "min") and len(part.args) == 1:
            _expect(part.args[0], 1, found)
        elif part.op in ("add", "rel") and any(_ends_in_vector(term, found) for term in part.args):
            for term in part.args:
                _expect(term, 1, found)
                if term.op == "sym" and plain(term.name) in ("Y", "Z") and term.name not in declared:
                    found[term.name] = 1  # as in Y = Xβ + ε, whatever its font
        elif part.op == "mul" and len(part.args) > 1 and _acts_on_vectors(part.args[-2], found):
            is_inner = part.args[-2].name == "transpose" and _ends_in_vector(part.args[-2].args[0], found)
            _expect(part.args[-1], 1, found, only=_VECTOR_LETTERS | _FEATURE_LETTERS if is_inner else columns)
    for before, after in (part.args[-2:] for part in parts if part.op == "mul" and len(part.args) > 1):
        if before.name in capitals & {"A", "W", "X"} and found.get(after.name) == 1:  # as in ‖Xw - y‖
            found.setdefault(before.name, 2)
    return {name: rank for name, rank in found.items() if rank and name in symbols}


def _counts_and_factors(parts: Sequence[Expr]) -> set[str]:
    """Symbols in an index or a limit, and factors of a divisor, are numbers."""
    counts = [index for part in parts if part.op == "sym" for index in part.args]
    counts += [limit for part in parts if part.op in ("sum", "prod", "array") for limit in part.args[2:]]
    divisors = (part.args[1] for part in parts if part.op == "div" and part.args[1].op == "mul")
    factors = (one.args for one in divisors if not any(factor.name == "transpose" for factor in one.args))
    return free_names(*counts) | {factor.name for row in factors for factor in row if factor.op == "sym"}


def _beside_numbers(parts: Sequence[Expr]) -> set[str]:
    """A term that is added to a norm is a number. So is its only capital, if the rest of it has nothing bold."""
    found = set[str]()
    for terms in ([*map(_factors, part.args)] for part in parts if part.op == "add" and part.has("fn")):
        if any(_is_measure(own[-1]) and not free_names(*own[:-1]) for own in terms):
            for own in terms:
                names = free_names(*(factor for factor in own if not _is_measure(factor)))
                arrays = [sym(name) for name in names if is_bold(name) or (is_capital(name) and sym(name) in own)]
                is_plain = not any(factor.has("fn") and not _is_measure(factor) for factor in own)
                found |= {arrays[0].name} if len(arrays) == 1 and is_plain else set()
    return found


def _factors(term: Expr) -> list[Expr]:
    if term.op in ("neg", "div", "mul"):
        return [one for part in term.args[: None if term.op == "mul" else 1] for one in _factors(part)]
    return [term]


def _is_measure(factor: Expr) -> bool:
    return (factor.args[0] if factor.op == "pow" else factor).name in ("norm", "inner")


def _is_similarity(part: Expr) -> bool:
    """Nobody writes P D P^{-1} of numbers."""
    inverted = (one.args[0] for one in part.args if one.op == "pow" and literal(one.args[1]) == -1)
    return part.op == "mul" and len(part.args) > 2 and any(base in part.args for base in inverted)


def settles_rank(variable: Variable) -> bool:
    is_scalar = bool(variable.low or variable.high or variable.values or variable.law or variable.kind == "integer")
    return bool(variable.shape) or (is_scalar and not is_bold(variable.name))


def _expect(tree: Expr, rank: int, found: dict[str, int], only: frozenset[str] | None = None) -> None:
    """Give a rank to the symbols whose shape the tree has, unless they have one."""
    if tree.op in ("sym", "call"):
        name = tree.name or tree.args[0].name
        if only is None or plain(name) in only:
            found.setdefault(name, rank)
    elif tree.op in ("add", "neg", "expect"):
        for term in tree.args:
            _expect(term, rank, found, only)
    elif tree.op in ("div", "sum", "subs"):
        _expect(tree.args[tree.op != "div"], rank, found, only)
    elif tree.op == "diff" and tree.args[0].op == "call" and tree.args[0].args[1:] == tree.args[1:]:
        if not found.get(tree.args[0].args[0].name):  # a gradient
            _expect(tree.args[1], rank, found, only)
    elif tree.op == "mul":
        shaped = [factor for factor in tree.args if _ends_in_vector(factor, found) or factor.op in ("array", "matrix")]
        if not shaped and not any(_acts_on_vectors(factor, found) for factor in tree.args):
            _expect(tree.args[-1], rank, found, only)


def _ends_in_vector(tree: Expr, found: Mapping[str, int]) -> bool:
    if tree.op == "mul":
        rows = (one.args[0] for one in tree.args[:-1] if one.name == "transpose")
        is_number = any(_ends_in_vector(row, found) or _is_gradient(row, found) for row in rows)
        return not is_number and _ends_in_vector(tree.args[-1], found)
    if tree.op in ("add", "neg"):
        return any(_ends_in_vector(term, found) for term in tree.args)
    return tree.op == "sym" and found.get(tree.name) == 1


def _is_gradient(tree: Expr, found: Mapping[str, int]) -> bool:
    """It is the derivative of something that is not known to be a vector."""
    if tree.op in ("subs", "add", "neg"):
        return _is_gradient(tree.args[tree.op == "subs"], found)
    body = tree.args[0] if tree.op == "diff" else None
    return body is not None and not _ends_in_vector(body.args[0] if body.op == "call" else body, found)


def _acts_on_vectors(tree: Expr, found: Mapping[str, int]) -> bool:
    if tree.op in ("pow", "neg", "add"):
        return any(_acts_on_vectors(part, found) for part in tree.args[: 1 if tree.op == "pow" else None])
    if tree.op == "mul":
        return _acts_on_vectors(tree.args[-1], found)
    return tree.name == "transpose" or (tree.op == "sym" and found.get(tree.name) == 2)


def _is_identity(tree: Expr) -> bool:
    """Or a multiple of it."""
    return tree.op == "identity" or (
        tree.op in ("neg", "mul")
        and len(tree.args) < 3
        and _is_identity(tree.args[-1])
        and not is_capital(tree.args[0].name or "x")
    )


def entries(forest: Forest, arrays: Mapping[str, int]) -> Iterator[Definition]:
    """x_i is an entry of the vector x, and a_{ij} of the matrix A, where a step has both."""
    symbols = forest.symbols if arrays else {}
    from_zero = {part.name for part in forest.parts if arrays and part.op == "sym" and ZERO in part.args}
    for name, symbol in symbols.items():
        for whole, rank in arrays.items():
            own = len(symbols[whole].args)
            letter = unbold(stem(whole))
            if name in arrays or len(symbol.args) != own + rank or unbold(stem(name)) not in (letter, letter.lower()):
                continue
            if _without_indices(name) == _without_indices(whole) and name not in from_zero:  # w_0 is a bias
                indices = [sym(index) for index in "ijkl"[: own + rank]]
                # x_j^{(i)} is entry j of x^{(i)}, and x_{ij} is entry j of x_i.
                outer, inner = (indices[rank:], indices[:rank]) if "^" in whole else (indices[:own], indices[own:])
                yield Definition(sym(name, *indices), node("at", sym(whole, *outer), *inner))
                break


def stacked(forest: Forest, arrays: Mapping[str, int]) -> Iterator[Definition]:
    """X has the vectors x_i of a sum as its rows, and Φ the φ(x_i)."""
    sums = [part for part in forest.parts if part.op == "sum" and part.args[2] == ONE]
    for name in (name for name, rank in arrays.items() if rank == 2 and name == stem(name)):
        letter = unbold(name).lower()
        rows = (
            node("array", total.args[0], part, total.args[3])
            for total in sums
            for part in total.args[1].find("sym", "call")
            if unbold(stem(head := part.name or part.args[0].name)) == letter and arrays.get(head) == 1
            if {index for symbol in part.find("sym") for index in symbol.args} == {total.args[0]}
        )
        if whole := next(rows, None):
            yield Definition(sym(name), Expr.from_data(whole.to_data()))


def _without_indices(name: str) -> str:
    return "".join(character for character in name[len(stem(name)) :] if character not in "#,(){}_^")


class Sizes:
    """Makes sizes equal where an operation needs it. `free` ones are ours, and give way to those of the text."""

    def __init__(self, arrays: Mapping[str, int], declared: Mapping[str, Variable], free: set[Expr], taken: set[str]):
        self.classes, self.free = Classes(), set(free)
        self.shapes: dict[str, tuple[Expr, ...]] = {}
        self.limits: dict[str, Expr] = {}
        self.bound: dict[str, Shape] = {}
        self.picked: list[tuple[Expr, int]] = []
        for name, rank in sorted(arrays.items()):
            stated = declared[name].shape if name in declared and declared[name].shape else (UNSTATED,) * rank
            sizes = []
            for letter, size in zip("mn"[-rank:], stated, strict=True):
                if size == UNSTATED:
                    size = fresh(f"{letter}_{{{plain(name)}}}", taken | {other.name for other in self.free})
                    self.free.add(size)
                sizes.append(size)
            self.shapes[name] = tuple(sizes)
            if name in declared and SQUARE & set(declared[name].traits):
                self._equate(sizes[0], sizes[-1])

    def settle(self, forest: Forest, limits: Mapping[str, Expr]) -> None:
        self.limits = dict(limits)
        for tree in forest.trees:
            self._shape(tree)
        identities = {part.args[0] for part in forest.parts if part.op == "identity" and part.args}
        for shape in self.shapes.values() if len(identities) == 1 else ():  # I_n gives the size of square matrices
            if len(shape) == 2 and self.final(shape[0]) == self.final(shape[1]):
                self._equate(shape[0], *identities)
        for size, position in sorted(self.picked, key=lambda pick: -pick[1]):  # only x_1 and x_2: it has two entries
            self._equate(size, num(max(position, 2)))

    def final(self, size: Expr) -> Expr:
        found = self.classes.find(size)
        assert isinstance(found, Expr)
        return found

    def _equate(self, first: Expr, second: Expr) -> None:
        first, second = self.final(first), self.final(second)
        # A vector is never shrunk to one entry to make a product fit.
        if ONE not in (first, second) and (first in self.free or second in self.free):
            self.classes.join(*((first, second) if first in self.free else (second, first)))

    def _same(self, shapes: Sequence[Shape]) -> Shape:
        known = [shape for shape in shapes if shape]
        for shape in known[1:]:
            turned = ONE in shape and shape.index(ONE) != (known[0].index(ONE) if ONE in known[0] else shape.index(ONE))
            for one, other in zip(known[0], shape[::-1] if turned else shape, strict=True):
                self._equate(one, other)
        return known[0] if known else None

    def _product(self, shapes: Sequence[Shape]) -> Shape:
        result: Shape = None
        for shape in filter(None, shapes):
            if result is not None:
                self._equate(result[1], shape[0])
            result = shape if result is None else (result[0], shape[1])
            result = None if result == (ONE, ONE) else result
        return result

    def _shape(self, tree: Expr) -> Shape:
        if tree.op in ("sym", "call"):
            self._same([self._shape(part) for part in tree.args[1:2]] if tree.op == "call" else [])
            if tree.name in self.bound:
                return self.bound[tree.name]
            sizes = self.shapes.get(tree.name or tree.args[0].name)
            return (sizes[0], (*sizes, ONE)[1]) if sizes else None
        if tree.op == "subs":
            return self._at_a_point(*tree.args)
        if tree.op in ("sum", "prod", "array", "maximum", "minimum", "forall"):
            self.limits[tree.args[0].name] = tree.args[-1]
        shapes = [self._shape(part) for part in tree.args]
        match tree.op:
            case "add" | "rel" | "neg" | "expect" | "cases":
                if (shape := self._same(shapes)) and any(map(_is_identity, tree.args)):
                    self._equate(*shape)
                return shape
            case "dot" if (
                shapes[0] and shapes[1] and ONE in shapes[0] and shapes[0].index(ONE) == (*shapes[1], ONE).index(ONE)
            ):
                self._same(shapes)
                return None
            case "mul" | "dot":
                return self._product(shapes)
            case "pow" if shapes[0] and ONE not in shapes[0]:
                self._equate(*shapes[0])
                return shapes[0]
            case "div":
                return shapes[0]
            case "array":
                return tree.args[2], shapes[1][0] if shapes[1] else ONE
            case "matrix" if not any(self._shape(entry) for row in tree.args for entry in row.args):
                return num(len(tree.args)), num(len(tree.args[0].args))
            case "matrix":
                self._blocks([shape for row in tree.args for shape in map(self._shape, row.args) if shape])
            case "identity" if tree.args:
                return tree.args[0], tree.args[0]
            case "at" if shapes[0]:
                self._index(shapes[0], tree.args[1:])
            case "diff" if shapes[0] and shapes[1]:
                jacobian = shapes[0][0], shapes[1][0]
                return (jacobian[1], jacobian[0]) if tree.name else jacobian
            case "diff":
                return shapes[0] or shapes[1]
            case "fn":
                return self._function(tree.name, shapes)
            case op if op in BINDERS:
                return shapes[1]
        return None

    def _blocks(self, shapes: Sequence[tuple[Expr, Expr]]) -> None:
        """Blocks of one size fit together in any way."""
        sizes = [size for shape in shapes for size in shape if size != ONE]
        for size in sizes[1:]:
            self._equate(size, sizes[0])

    def _at_a_point(self, variable: Expr, body: Expr, point: Expr) -> Shape:
        outer, self.bound = self.bound, self.bound | {variable.name: self._same([*map(self._shape, (point, variable))])}
        shape, self.bound = self._shape(body), outer
        return shape

    def length(self, tree: Expr) -> Expr | None:
        """That of a column."""
        shape = self._shape(tree)
        return self.final(shape[0]) if shape and shape[1] == ONE else None

    def _index(self, shape: tuple[Expr, Expr], indices: Sequence[Expr]) -> None:
        for size, index in zip([size for size in shape if size != ONE], indices, strict=False):
            if index.name in self.limits and index.op == "sym":
                self._equate(size, self.limits[index.name])
            elif position := literal(index):
                self.picked.append((size, int(position)))

    def _function(self, name: str, shapes: Sequence[Shape]) -> Shape:
        shape = self._same(shapes)
        if shape is None:
            return None
        if name in ("det", "trace", "abs"):
            self._equate(*shape)
        elif name == "cross":
            self._equate(shape[0], num(3))
        elif name == "diag":
            return (shape[0], shape[0]) if shape[1] == ONE else (shape[0], ONE)
        return None if name in _SCALAR_VALUED else (shape[1], shape[0]) if name == "transpose" else shape
