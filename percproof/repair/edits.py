"""The small edits of one place."""

from collections.abc import Iterator
from typing import NamedTuple

from percproof.expr.binding import free_names, free_symbols, substitute
from percproof.expr.tree import ONE, TWO, ZERO, Expr, fn, joined, literal, node, num, sym
from percproof.repair.costs import cost_of
from percproof.repair.places import Stock, Subterm, census, is_symbol


class TreeEdit(NamedTuple):
    rarity: float  # against the usual edit of its kind, as a logarithm. These are estimates, and were not counted.
    kind: str
    replacement: Expr

    @property
    def cost(self) -> float:
        return cost_of(self.kind) + self.rarity


_WHOLE = frozenset({"side", "term", "numerator", "denominator", "exponent", "body", "argument", "negated"})
_VALUES = _WHOLE | {"factor", "base"}
_TURNED = {"<": (">", "<="), "<=": (">=", "<"), ">": ("<", ">="), ">=": ("<=", ">")}
_PAIRS = [("sin", "cos"), ("sinh", "cosh"), ("tan", "tanh"), ("tan", "cot"), ("sec", "sech"), ("sec", "csc")]
_PAIRS += [("sin", "sinh"), ("cos", "cosh"), ("sech", "cosh"), ("arcsin", "arccos"), ("max", "min")]
_PAIRS += [("floor", "ceil"), ("erf", "erfc"), ("re", "im")]
_CONFUSED = [*_PAIRS, *((second, first) for first, second in _PAIRS)]
_INVERSE = num(-1)


def edits(place: Subterm, stock: Stock) -> Iterator[TreeEdit]:
    if place.node.op == "rel":
        # The count is among all formulas, and few of those are inequalities.
        for cost, sign in zip((-2.5, 0), _TURNED.get(place.node.name, ()), strict=False):
            yield TreeEdit(cost, "direction", Expr("rel", place.node.args, sign))
    elif place.role in ("index", "bound", "count", "offset", "variable"):
        yield from _indices(place, stock)
    elif place.role in _VALUES:
        for family in (_signs, _numbers, _factors, _powers, _arrays, _terms, _functions, _symbols, _sums):
            yield from family(place, stock)


def negated(tree: Expr) -> Expr:
    return tree.args[0] if tree.op == "neg" else node("neg", tree)


def _parts(tree: Expr, op: str) -> tuple[Expr, ...]:
    return tree.args if tree.op == op else (tree,)


def _without(tree: Expr, position: int) -> Expr:
    return joined(tree.op, tree.args[:position] + tree.args[position + 1 :])


def _shifted(tree: Expr, amount: int) -> Expr:
    *rest, last = _parts(tree, "add")
    if (value := literal(last)) is None:
        return node("add", *rest, last, num(amount))
    return joined("add", [*rest, num(value + amount)] if value + amount or not rest else rest)


def _scaled(tree: Expr, factor: Expr) -> Expr:
    """A number goes in front, and anything else after the numbers in front."""
    if tree == ONE:
        return factor
    if tree.op in ("neg", "dot"):
        return tree.replaced((0,), _scaled(tree.args[0], factor))
    parts = _parts(tree, "mul")
    cut = int(parts[0].op == "num" and factor.op != "num")
    return node("mul", *parts[:cut], *_parts(factor, "mul"), *parts[cut:])


def _signs(place: Subterm, stock: Stock) -> Iterator[TreeEdit]:
    # Another sign loosens a bound far more than a lost factor would, so there it comes later.
    delay = 3 if place.step and place.step.name in _TURNED else 0
    for cost, replacement in _sign_changes(place):
        yield TreeEdit(cost + delay, "sign", replacement)


def _sign_changes(place: Subterm) -> Iterator[tuple[float, Expr]]:
    tree = place.node
    if tree.op == "add" and len(tree.args) == 2 and [term.op == "neg" for term in tree.args] == [False, True]:
        yield 0.2, node("add", negated(tree.args[1]), negated(tree.args[0]))
    elif tree.op == "add" and place.role == "side":
        yield 0.2, tree.map(negated)
    elif tree.op == "neg" or (place.role in _WHOLE - {"negated"} and tree != ZERO):
        yield 0 if tree.op == "neg" or place.role in ("term", "side") else 1, negated(tree)
    if tree.op == "neg" and (inner := tree.args[0]).op == "fn" and len(inner.args) == 1:
        yield 2, inner.map(negated)


def _numbers(place: Subterm, stock: Stock) -> Iterator[TreeEdit]:
    tree = place.node
    kind = "exponent" if place.role == "exponent" else "number"
    if tree.op != "num":
        if place.role == "exponent" or (tree.op in ("sym", "add") and place.role != "term" and stock.is_whole(tree)):
            yield from (TreeEdit(1, kind, _shifted(tree, amount)) for amount in (-1, 1))
        return
    value = literal(tree) or 0
    if "." in tree.name:
        return
    for cost, other in ((0.3, value - 1), (0.3, value + 1), (0.8, value * 2), (0.8, value / 2), (2.5, value + 2)):
        if other > 0 and other % 1 == 0 and not (other == 1 and place.role in ("factor", "exponent", "denominator")):
            yield TreeEdit(cost, kind, num(int(other)))
    yield from (TreeEdit(2.5, kind, other) for other in stock.numbers if other not in (ZERO, ONE))
    if place.role in ("bound", "argument", "side"):
        yield TreeEdit(3, kind, ZERO if value else ONE)


def _factors(place: Subterm, stock: Stock) -> Iterator[TreeEdit]:
    tree = place.node
    if tree.op == "mul":
        for position, factor in enumerate(tree.args):
            yield TreeEdit(0.3 if factor.op in ("num", "div") else 1.3, "factor", _without(tree, position))
    if tree.op == "div":
        yield TreeEdit(0.8, "factor", tree.args[0])
        yield TreeEdit(0, "fraction", tree.args[1] if tree.args[0] == ONE else node("div", *reversed(tree.args)))
    if tree.op == "dot" and tree.args[0].op in ("num", "div"):
        yield TreeEdit(0.3, "factor", tree.args[1])
    if place.role not in _WHOLE or tree.op == "neg" or tree == ZERO:
        return
    if _parts(tree, "mul")[0].op != "num":
        yield TreeEdit(0.3, "factor", _scaled(tree, TWO))
        yield from (TreeEdit(2.8, "factor", _scaled(tree, n)) for n in stock.numbers if n not in (ZERO, ONE, TWO))
    if place.role not in ("numerator", "denominator") and tree.op != "div" and not _counts(place, stock):
        yield TreeEdit(1.3, "factor", _divided(tree, TWO))
        for symbol in stock.symbols + stock.nearby:
            yield TreeEdit(3.8 - _missed(symbol, place), "factor", _divided(tree, symbol))
    if place.role == "numerator" and tree.op not in ("mul", "num"):
        yield TreeEdit(1.8, "factor", ONE)
    for cost, factors in ((2.3, stock.symbols), (3.3, stock.factors), (2.8, stock.nearby)):
        for factor in (factor for factor in factors if factor not in stock.zeros):
            yield TreeEdit(cost - _missed(factor, place), "factor", _scaled(tree, factor))
            if stock.rank(factor) and stock.rank(tree):
                yield TreeEdit(cost, "factor", node("mul", *_parts(tree, "mul"), factor))
    if place.role in ("side", "term", "body", "negated"):
        yield from (TreeEdit(0.8, "chain rule", _scaled(tree, slope)) for slope in stock.slopes)


def _counts(place: Subterm, stock: Stock) -> bool:
    """Whether a fraction here may well leave a function's domain, as in C(1, N - j)."""
    if place.role == "argument":
        return place.node.op == "num" or stock.is_whole(place.node)
    return place.role in ("term", "negated") and place.node.op == "sym" and stock.is_whole(place.node)


def _divided(tree: Expr, divisor: Expr) -> Expr:
    is_small = not any(child.args for child in tree.args)
    return node("div", tree, divisor) if is_small else _scaled(tree, node("div", ONE, divisor))


def _missed(part: Expr, place: Subterm) -> float:
    """How much likelier an edit is for bringing in what only the other side has."""
    if not place.step:
        return 0
    own, other = place.step.args[:: -1 if place.side[-1] else 1]
    return 1.5 if part in census(other) and part not in census(own) else 0


def _powers(place: Subterm, stock: Stock) -> Iterator[TreeEdit]:
    tree = place.node
    if tree.op == "pow":
        yield TreeEdit(0.2, "exponent", tree.args[0])
    elif tree.op == "fn" and tree.name == "sqrt":
        yield TreeEdit(0.7, "root", tree.args[0])
    elif tree.op != "neg" and tree not in (ZERO, ONE) and place.role != "base":
        whole = tree.op in ("mul", "div", "dot", "num") or (tree.op == "add" and place.role == "side")
        if place.role != "exponent":
            yield TreeEdit(2.2 if whole else 0.7, "exponent", node("pow", tree, TWO))
        yield TreeEdit(1.2 if place.role == "denominator" else 2.7, "root", fn("sqrt", tree))


def _arrays(place: Subterm, stock: Stock) -> Iterator[TreeEdit]:
    tree = place.node
    if tree.op == "fn" and tree.name == "transpose":
        yield TreeEdit(0, "transpose", tree.args[0])
        yield TreeEdit(0.7, "inverse", node("pow", tree.args[0], _INVERSE))
    elif place.role == "factor" and stock.rank(tree):
        yield TreeEdit(0, "transpose", fn("transpose", tree))
    if place.role == "factor" and tree.op != "pow" and stock.rank(tree) == 2:
        yield TreeEdit(0.3, "inverse", node("pow", tree, _INVERSE))
    if tree.op == "mul":
        for position, (left, right) in enumerate(zip(tree.args, tree.args[1:], strict=False)):
            if stock.rank(left) and stock.rank(right):
                yield TreeEdit(
                    0.5, "order", node("mul", *tree.args[:position], right, left, *tree.args[position + 2 :])
                )


def _terms(place: Subterm, stock: Stock) -> Iterator[TreeEdit]:
    tree = place.node
    if tree.op == "add":
        yield from (TreeEdit(0.2, "term", _without(tree, position)) for position in range(len(tree.args)))
    if tree.op == "mul" and place.role in ("side", "term", "body"):
        for cut in range(1, len(tree.args)):
            yield TreeEdit(2.2, "term", node("add", joined("mul", tree.args[:cut]), joined("mul", tree.args[cut:])))
    if tree.op == "add" or (place.role in ("side", "argument", "numerator", "denominator") and tree.op != "num"):
        has_number = any(literal(part) is not None for part in _parts(tree, "add"))
        for term in dict.fromkeys([ONE, *stock.terms, *stock.symbols]):
            if has_number and term.op == "num":
                continue
            cost = (1.7 if tree.op == "add" else 3.2) - _missed(term, place)
            yield from (TreeEdit(cost, "term", node("add", *_parts(tree, "add"), new)) for new in (term, negated(term)))


def _functions(place: Subterm, stock: Stock) -> Iterator[TreeEdit]:
    tree = place.node
    if tree.op == "fn" and (len(tree.args) == 1 or tree.name != "log"):
        yield from (TreeEdit(0, "function", fn(other, *tree.args)) for name, other in _CONFUSED if name == tree.name)
    if tree.op == "fn" and len(tree.args) == 1 and tree.name not in ("sqrt", "transpose"):
        yield TreeEdit(0.5, "function", tree.args[0])
    if place.role in ("side", "term", "factor", "negated") and tree.op not in ("num", "neg"):
        yield from (TreeEdit(1, "function", fn(name, tree)) for name in stock.functions)


def _symbols(place: Subterm, stock: Stock) -> Iterator[TreeEdit]:
    tree = place.node
    if is_symbol(tree) or tree.op == "num":
        for other in stock.symbols:
            cost = (3.7 if tree.op == "num" else 2.7) - _missed(other, place) / 2 - _missed_here(tree, place)
            yield TreeEdit(cost, "symbol", other)
    if tree.op == "sym" and not tree.args and place.role == "exponent":
        yield TreeEdit(1.2, "exponent", TWO)
    if tree.op in ("sym", "at") and len(indices := tree.args[tree.op == "at" :]) == 2:
        yield TreeEdit(1.3, "index", tree.with_args(*tree.args[:-2], *reversed(indices)))
    if tree.op in ("fn", "call") and len(tree.args) - (tree.op == "call") == 2:
        yield TreeEdit(1, "order", tree.with_args(*tree.args[:-2], *reversed(tree.args[-2:])))
    if tree.op == "add" and len(used := [index for index in stock.indices if index in free_symbols(tree)]) == 2:
        yield TreeEdit(2.8, "index", substitute(tree, {used[0].name: used[1], used[1].name: used[0]}))


def _missed_here(symbol: Expr, place: Subterm) -> float:
    """A symbol that the step has only once is likelier to be a stray one."""
    return 0.75 if place.step and symbol.op != "num" and census(place.step)[symbol] == 1 else 0


def _sums(place: Subterm, stock: Stock) -> Iterator[TreeEdit]:
    tree = place.node
    if tree.op == "sum" and stock.fits(tree.args[1], place):
        yield TreeEdit(0, "sum", tree.args[1])
    if place.role not in ("side", "term", "negated", "body", "numerator", "denominator") or tree.op == "neg":
        return
    for index in stock.indices:
        variable = stock.variables.get(index.name)
        if variable and variable.low and variable.high and index.name in free_names(tree) - place.bound:
            parts = _parts(tree, "mul")
            cut = next(position for position, part in enumerate(parts) if index.name in free_names(part))
            total = node("sum", sym(index.name), joined("mul", parts[cut:]), variable.low, variable.high)
            # An index that only one side has calls for a sum, however seldom one is lost.
            one_sided = place.step and not all(index.name in free_names(side) for side in place.step.args)
            yield TreeEdit(-3.5 if one_sided else 0, "sum", joined("mul", [*parts[:cut], total]))


def _indices(place: Subterm, stock: Stock) -> Iterator[TreeEdit]:
    tree, kind = place.node, "bound" if place.role == "bound" else "index"
    if place.role == "variable":
        yield from (TreeEdit(3.2, "symbol", other) for other in stock.symbols)
        return
    if place.role == "offset":
        yield TreeEdit(1.3, "sign", negated(tree))
    elif tree.op != "const":
        cost = {"bound": 0, "count": 1.3}.get(place.role, 2.5 if tree.op == "sym" else 1.5)
        shifts = (_shifted(tree, amount) for amount in (-1, 1))
        yield from (TreeEdit(cost, kind, shift) for shift in shifts if kind == "bound" or shift != _INVERSE)
    if place.role == "count" and tree.op == "sym":
        yield TreeEdit(1.3, "factor", _scaled(tree, TWO))
    if place.role == "bound" and place.path[-1] == 2:  # a negative upper limit would only empty the sum
        yield TreeEdit(2, kind, negated(tree))
    if place.role != "index":
        yield from (TreeEdit(3.2, "symbol", other) for other in stock.symbols if not other.args)
    if place.role != "bound":
        yield from (TreeEdit(1 if tree.op == "sym" else 2.8, kind, other) for other in stock.indices)
