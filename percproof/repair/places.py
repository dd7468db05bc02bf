"""The places of a reading that its author wrote, and the material of the step from which edits are made."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, takewhile

from msgspec import Struct

from percproof.expr.binding import free_names, free_symbols
from percproof.expr.definitions import derivative_at
from percproof.expr.tree import BINDERS, ONE, ZERO, Expr, Path, joined, literal, node, num
from percproof.goals import Reading, Variable

STATEMENTS = frozenset({"rel", "and", "or", "not", "implies", "iff", "forall"})
_MAX_STOCK = 12


class Subterm(Struct, frozen=True):
    """`role` is what the node is to its parent: side, term, factor, numerator, denominator, base, exponent, index,
    bound, count (as in a binomial), offset (a part of those three), body, argument, negated, variable (of a
    derivative) or statement."""

    path: Path
    node: Expr
    role: str
    bound: frozenset[str]  # the variables of the binders around it
    side: Path  # of the relation's side that it is in
    step: Expr | None  # that relation; None in a definition


def places(tree: Expr) -> list[Subterm]:
    role = "statement" if tree.op in STATEMENTS else "side"
    found = _descend(Subterm((), tree, role, frozenset(), (), tree if tree.op == "rel" else None))
    return [place for place in found if place.node.span or place.node.op == "rel"]


def _descend(place: Subterm) -> Iterator[Subterm]:
    yield place
    tree = place.node
    for position, child in enumerate(tree.args):
        if role := _role(tree, position):
            if place.role in ("index", "bound", "count", "offset") and role != "index":
                role = "offset"
            path = (*place.path, position)
            bound = place.bound | {tree.args[0].name} if tree.op in BINDERS and position == 1 else place.bound
            if place.role != "statement":
                yield from _descend(Subterm(path, child, role, bound, place.side, place.step))
            elif child.op in STATEMENTS:
                yield from _descend(
                    Subterm(path, child, "statement", bound, path, child if child.op == "rel" else None)
                )
            else:
                yield from _descend(Subterm(path, child, role, bound, path, place.step))


def _role(parent: Expr, position: int) -> str | None:
    """None for what is never edited: a bound variable, a function's name, or a premise."""
    match parent.op, position:
        case "subs" | "limit" | "integral", 2 | 3:
            return "argument"
        case op, _ if op in BINDERS:
            return (None, "body", "bound")[min(position, 2)]
        case ("call" | "implies", 0) | ("antiderivative" | "order", 1 | 2):
            return None
        case "diff", 1:
            return "variable"
        case ("sym", _) | ("at", 1 | 2):
            return "index"
        case "at", _:
            return "base"
        case "div", _:
            return ("numerator", "denominator")[position]
        case "pow", _:
            return ("base", "exponent")[position]
        case "fn", _ if parent.name in ("binom", "factorial"):
            return "count"
        case "fn", _ if parent.name == "kronecker":
            return "index"
    return {"rel": "side", "add": "term", "mul": "factor", "dot": "factor", "neg": "negated"}.get(parent.op, "argument")


def premises(reading: Reading) -> list[Expr]:
    """The relations that a reading assumes, or that its statement starts from."""
    statement = reading.statement
    pending = [*statement.args[: statement.op in ("implies", "iff")], *reading.assumptions]
    for tree in pending:
        pending += tree.args if tree.op == "and" else ()
    return [tree for tree in pending if tree.op == "rel"]


def common_length(*sequences: Sequence[object]) -> int:
    """How many items they all start with."""
    return sum(1 for _ in takewhile(lambda items: len(set(items)) == 1, zip(*sequences, strict=False)))


@lru_cache(maxsize=16)
def census(tree: Expr) -> Counter[Expr]:
    """How often each subtree occurs."""
    return Counter(tree.walk())


def _distinct(trees: Iterable[Expr]) -> list[Expr]:
    return list(islice(dict.fromkeys(trees), _MAX_STOCK))


class Stock:
    """What a slip may have left out or been mistaken for: the numbers, symbols, factors and terms of the step, and
    of the relations that it is to follow from."""

    def __init__(self, reading: Reading, tree: Expr) -> None:
        given = premises(reading) if tree is reading.statement else []
        sources = [tree, *(premise for premise in given if premise.free & tree.free)]
        written = [place for source in sources for place in places(source) if place.role != "statement"]
        self.zeros = {
            side for premise in given if premise.name == "=" and ZERO in premise.args for side in premise.args
        }
        self.zeros |= {definition.head for definition in reading.definitions if definition.body == ZERO}
        self.variables: dict[str, Variable] = {variable.name: variable for variable in reading.variables}
        self.numbers = _distinct(place.node for place in written if place.node.op == "num")
        self.indices = _distinct(place.node for place in written if place.role == "index" and place.node.op == "sym")
        values = [place for place in written if place.role != "index"]
        self.symbols = _distinct(place.node for place in values if is_symbol(place.node))
        self.factors = _distinct(place.node for place in values if place.role == "factor" and place.node.args)
        self.terms = _distinct(_unsigned(place.node) for place in values if place.role == "term")
        applied = (part.name for part in tree.walk() if part.op == "fn" and len(part.args) == 1)
        self.functions = [name for name in dict.fromkeys(applied) if name not in ("sqrt", "transpose")]
        self.slopes = _distinct(slope for part in tree.walk() for slope in _chain_factors(part))
        context = [*(definition.body for definition in reading.definitions), *reading.assumptions, *reading.lemmas]
        nearby = [symbol for part in context for symbol in free_symbols(part)]
        nearby += [Expr("sym", (), name) for name in self.variables if "#" not in name]
        known = {*self.symbols, *self.indices}
        self.nearby = _distinct(symbol for symbol in nearby if symbol not in known and known.issuperset(symbol.args))
        counts = (place.node for place in written if place.role in ("index", "bound", "count"))
        self._counters = free_names(*counts) | {
            name for name, known in self.variables.items() if known.kind == "integer"
        }
        heads = (definition.head for definition in reading.definitions if definition.body is tree)
        self._free = free_names(*sources, *heads) | {symbol.name for symbol in self.nearby}

    def fits(self, replacement: Expr, place: Subterm) -> bool:
        """Whether no bound variable is carried out of its binder."""
        return free_names(replacement) <= self._free | place.bound

    def is_whole(self, tree: Expr) -> bool:
        """Whether it is made of symbols that count."""
        return bool(names := free_names(tree)) and names <= self._counters

    def rank(self, tree: Expr) -> int:
        """The most dimensions that any of its symbols has."""
        shapes = [len(self.variables[name].shape) for name in free_names(tree) if name in self.variables]
        return max([*shapes, 2 * tree.has("matrix")])


def is_symbol(tree: Expr) -> bool:
    return tree.op in ("sym", "at", "array") or (tree.op == "const" and tree.name != "inf")


def _unsigned(term: Expr) -> Expr:
    return term.args[0] if term.op == "neg" else term


def _chain_factors(part: Expr) -> Iterator[Expr]:
    """The factors that the chain rule brings when `part` is differentiated."""
    if part.op == "call" and len(part.args) == 2:
        yield derivative_at(*part.args)
    if part.op == "diff":
        variable = part.args[1]
        inner = (child for outer in part.args[0].walk() if outer.op in ("fn", "call", "pow") for child in outer.args)
        yield from (slope for child in inner if (slope := _slope(child, variable)) and slope != ONE)


def _slope(tree: Expr, variable: Expr) -> Expr | None:
    """The derivative, if the variable occurs once and only in sums, products and whole powers."""
    if tree == variable:
        return ONE
    varying = [position for position, child in enumerate(tree.args) if variable in child.walk()]
    inner = _slope(tree.args[varying[0]], variable) if len(varying) == 1 else None
    if inner is None or tree.op == "add":
        return inner
    if tree.op in ("neg", "div") and varying == [0]:
        return tree.replaced((0,), inner)
    if tree.op == "mul":
        return joined("mul", [part for part in tree.replaced((varying[0],), inner).args if part != ONE] or [ONE])
    if tree.op == "pow" and (power := literal(tree.args[1])):
        lowered = tree.args[0] if power == 2 else node("pow", tree.args[0], num(power - 1))
        return joined("mul", [part for part in (num(power), lowered, inner) if part != ONE] or [ONE])
    return None
