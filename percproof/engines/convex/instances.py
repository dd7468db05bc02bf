"""Problems in symbols become problems in numbers: a shape is found for each symbol, and data are drawn for it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import count
from random import Random
from typing import Any

from msgspec import Struct

from percproof.engines.convex.building import ConvexProblem, NotQuadratic, Value
from percproof.expr.binding import substitute
from percproof.expr.tree import ONE, ZERO, Expr, node, sym

Shape = tuple[str, ...]  # no sizes for a number, one for a column, and two for a matrix or a row
Shapes = Mapping[str, Shape]

POINTS, ENTRIES, _ROW = "@n", "@d", "1"
_VECTORS = [(ENTRIES,), (POINTS,)]
_MATRICES = [(POINTS, ENTRIES), (POINTS, POINTS), (ENTRIES, POINTS), (ENTRIES, ENTRIES)]
_SIZES = ((2, 1), (3, 2), (2, 3), (4, 2), (3, 3), (5, 2), (4, 3))
KINDS = 3 * len(_SIZES)  # draws whose numbers differ by this have the same sizes, and the same range of entries
_CONSTANTS = (Fraction(1, 2), 2, Fraction(1, 3), 3, Fraction(1, 10), 5, 1)
_MAX_TRIES = 2_000


class _ClashError(Exception):
    pass


class Layout(Struct, frozen=True):
    shapes: Shapes
    sizes: Mapping[str, str]  # the symbols that indices count up to
    unknowns: frozenset[str]
    labels: frozenset[str]  # the data that are 1 or -1

    def closed(self, tree: Expr) -> Expr:
        """Each binder has its size, and a statement holds for every value of its free indices."""
        body, indices = self.opened(tree)
        return reduce(lambda inner, index: node("forall", sym(index), inner, ONE, sym(indices[index])), indices, body)

    def opened(self, tree: Expr) -> tuple[Expr, dict[str, str]]:
        """With the size of each free index."""
        reader, indices = _Reader(self.shapes, self.sizes), dict[str, str]()
        try:
            body, shape = reader.read(tree, indices)
        except _ClashError:
            shape = None
        if shape is None or (indices and tree.op not in ("rel", "and")):
            raise NotQuadratic("its symbols do not fit those of the problem")
        return substitute(body, {name: sym(size) for name, size in reader.sizes.items()}), indices

    def problem(self, closed: Sequence[Expr], data: Mapping[str, Value]) -> ConvexProblem:
        used = set[str]().union(*(tree.free for tree in closed))
        if any(len(self.shapes[name]) > 1 for name in self.unknowns & used):
            raise NotQuadratic("an unknown is a matrix")
        lengths = {name: next(map(data.get, self.shapes[name]), None) for name in sorted(self.unknowns & used)}
        return ConvexProblem(closed[0], tuple(closed[1:]), lengths, {name: data[name] for name in data if name in used})

    def draw(self, number: int, variant: int = 0) -> dict[str, Value]:
        """Small whole numbers, and positive constants. Variants share their sizes and constants."""
        rng, shared = Random(f"data {number} {variant}"), Random(f"constants {number}")
        data: dict[str, Value] = dict(zip((POINTS, ENTRIES), _SIZES[number % len(_SIZES)], strict=True))
        # A linear program seldom has an optimum unless its data are positive.
        entries = range(1, 6) if number % 3 == 2 else range(-3, 4)
        for name in sorted(self.shapes.keys() - self.unknowns):
            lengths = [data[size] for size in self.shapes[name]]
            if not lengths:
                data[name] = shared.choice(_CONSTANTS)
            elif name == "I" and len(lengths) == 2:
                data[name] = tuple(tuple(int(j == k) for k in range(lengths[1])) for j in range(lengths[0]))
            elif name in self.labels:
                data[name] = tuple(rng.sample([1, -1, *rng.choices((1, -1), k=lengths[0])][: lengths[0]], lengths[0]))
            else:
                data[name] = _array(rng, lengths, (1,) if name == "1" else entries)
        return data


def _array(rng: Random, lengths: Sequence[int], entries: Sequence[int]) -> Any:
    return tuple(_array(rng, lengths[1:], entries) for _ in range(lengths[0])) if lengths else rng.choice(entries)


def layout_of(trees: Sequence[Expr], quantities: Collection[str], unknowns: Collection[str]) -> Layout:
    """The likeliest shapes under which all the trees make sense."""
    uses = [part for tree in trees for part in tree.find("sym")]
    names = list(dict.fromkeys(use.name for use in uses if use.name in quantities))
    names += ["I"] * any(tree.has("identity") for tree in trees)
    depths = {name: max((len(use.args) for use in uses if use.name == name), default=0) for name in names}
    limits = {part.args[-1].name for tree in trees for part in tree.find("sum", "array", "forall")}
    tries = count()

    def search(shapes: dict[str, Shape]) -> Iterator[Layout]:
        if next(tries) > _MAX_TRIES:
            raise NotQuadratic("no shapes were found for its symbols")
        reader = _Reader(shapes, dict.fromkeys(limits, ""))
        try:
            for tree in trees:
                reader.read(tree, {})
        except _ClashError:
            return
        if len(shapes) == len(names):
            sizes = {name: size for name, size in reader.sizes.items() if size}
            yield Layout(shapes, sizes, frozenset(unknowns), frozenset(_labels(trees, shapes, unknowns)))
        else:
            name = names[len(shapes)]
            for shape in _candidates(name, depths[name]):
                yield from search(shapes | {name: shape})

    if found := next(search({}), None):
        return found
    raise NotQuadratic("no shapes were found for its symbols")


def _candidates(name: str, indices: int) -> Sequence[Shape]:
    if indices:
        return [(POINTS,), *_MATRICES, (ENTRIES,)][indices > 1 :]
    return [*_MATRICES, (), *_VECTORS] if name[:1].isupper() else _VECTORS if name == "1" else [(), *_VECTORS]


def _labels(trees: Sequence[Expr], shapes: Shapes, unknowns: Collection[str]) -> Iterator[str]:
    """A label multiplies the product of the weights with its own point."""
    weights = {name for name in unknowns if shapes.get(name) == (ENTRIES,)}
    for product in (part for tree in trees for part in tree.find("mul", "dot") if part.free & weights):
        if not product.has("pow", "sum") and any(len(shapes.get(name, ())) == 2 for name in product.free):
            factors = (one for part in product.args for one in (part.args if part.op == "mul" else [part]))
            yield from (
                one.name
                for one in factors
                if one.args and shapes.get(one.name) == (POINTS,) and one.name not in unknowns
            )


class _Reader:
    """Works out a tree's shape, which is None while a symbol has none, and gives each binder its size."""

    def __init__(self, shapes: Shapes, sizes: Mapping[str, str]) -> None:
        self.shapes, self.sizes = shapes, dict(sizes)

    def read(self, tree: Expr, indices: dict[str, str]) -> tuple[Expr, Shape | None]:
        if tree.op == "identity":
            tree = sym("I")
        if tree.op == "sym":
            return tree, self._symbol(tree, indices)
        if tree.name == "kronecker":
            return tree, ()
        if tree.op in ("sum", "array", "forall", "minimum", "maximum"):
            return self._binder(tree, indices)
        parts = [self.read(child, indices) for child in tree.args[: 1 if tree.op.endswith("imise") else None]]
        tree = Expr(tree.op, tuple(child for child, _ in parts), tree.name)
        known = [shape for _, shape in parts if shape is not None]
        if tree.op == "add":
            _require(len({shape for child, shape in parts if shape is not None and child != ZERO}) < 2)
        return tree, _result(tree, known) if len(known) == len(parts) else None

    def _symbol(self, tree: Expr, indices: dict[str, str]) -> Shape | None:
        if (shape := self.shapes.get(tree.name)) is None:
            return () if tree.name in self.sizes else None
        _require(len(tree.args) <= len(shape))
        for index, size in zip(tree.args, shape, strict=False):
            _require(index.op == "sym" and indices.setdefault(index.name, size) == size)
        return shape[len(tree.args) :]

    def _binder(self, tree: Expr, indices: dict[str, str]) -> tuple[Expr, Shape | None]:
        index, body, *low, high = tree.args
        _require(low in ([], [ONE]) and high.op in ("sym", "implied"))
        outer = indices.pop(index.name, None)
        body, shape = self.read(body, indices)
        size = indices.pop(index.name, POINTS)
        indices |= {index.name: outer} if outer else {}
        if high.op == "sym":
            self.sizes[high.name] = size
        return node(tree.op, index, body, *low, sym(size)), (size, *shape) if shape is not None and not low else shape


def _result(tree: Expr, shapes: Sequence[Shape]) -> Shape:
    match tree.name if tree.op == "fn" else tree.op, shapes:
        case "num" | "const", _:
            return ()
        case "minimise" | "maximise" | "and", _ if not any(shapes):
            return ()
        case "cases", [shape, (), ()]:
            return shape
        case "rel", [left, right] if left == right or ZERO in tree.args or (not all(shapes) and _is_bound(tree)):
            return ()
        case "dot" | "inner", [(left,), (right,)] if left == right:
            return ()
        case "mul" | "dot", _:
            return reduce(_product, shapes)
        case "add" | "neg" | "max" | "min" | "hadamard", _ if len(set(filter(None, shapes))) < 2:
            return max(shapes)
        case ("div", [shape, ()]) | ("pow" | "sqrt" | "abs" | "sgn", [() as shape, *_]):
            return shape
        case "pow", [(rows, columns), ()] if rows == columns:
            return rows, columns
        case "norm" | "abs" | "pow", [(_,), *_]:
            return ()
        case "diag", [(size,)]:
            return size, size
        case "transpose", [(size,)]:
            return _ROW, size
        case "transpose", [(rows, columns)]:
            return (columns,) if rows == _ROW else (columns, rows)
    raise _ClashError


def _is_bound(relation: Expr) -> bool:
    """One number may bound each entry of a lone vector."""
    products = (part for side in relation.args for part in side.find("mul", "dot"))
    return relation.name != "=" and all(sum(bool(one.free) for one in part.args) < 2 for part in products)


def _product(left: Shape, right: Shape) -> Shape:
    if not (left and right):
        return left or right
    _require(len(left) == 2 and left[1] == right[0])
    return () if left[0] == _ROW and len(right) == 1 else (left[0], *right[1:])


def _require(holds: bool) -> None:
    if not holds:
        raise _ClashError
