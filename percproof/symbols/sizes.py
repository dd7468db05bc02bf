"""The ranges of sums that state none, and which symbols are therefore integers."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence

from msgspec import Struct, field

from percproof.expr.binding import free_names, free_symbols, fresh
from percproof.expr.linear import linear
from percproof.expr.tree import INFINITY, ONE, ZERO, Expr, literal, node, rel
from percproof.goals import Variable
from percproof.prose.statements import UNSTATED

Range = tuple[Expr, Expr]
_COUNTING = ("sum", "prod", "maximum", "minimum", "forall")


class Forest:
    """Some trees, and each subtree once, parents first. Expanded definitions repeat themselves a great deal."""

    def __init__(self, trees: Sequence[Expr]) -> None:
        self.trees, self.free = trees, free_names(*trees)
        self.parts: list[Expr] = []
        pending, seen = list(trees[::-1]), set[Expr]()
        while pending:
            seen.add(part := pending.pop())
            if len(seen) > len(self.parts):
                self.parts.append(part)
                pending += part.args[::-1]
        self.symbols = {part.name: part for part in self.parts if part.op == "sym" and part.name in self.free}


class Classes(Struct):
    """Union-find."""

    parents: dict[Hashable, Hashable] = field(default_factory=dict)

    def find(self, item: Hashable) -> Hashable:
        while item in self.parents:
            item = self.parents[item]
        return item

    def join(self, item: Hashable, leader: Hashable) -> None:
        if (root := self.find(item)) != (target := self.find(leader)):
            self.parents[root] = target


class Ranges:
    """Letters that index the same place of the same symbol share a range."""

    def __init__(self, trees: Sequence[Expr], known: Mapping[str, Range], usual: Mapping[str, Expr]) -> None:
        parts = Forest(trees).parts
        self.classes, self.taken = Classes(), {part.name for part in parts}
        self.stated: dict[str, Range] = {}
        self.invented: dict[Hashable, Expr] = {}
        self.indices: set[str] = set()
        self.summed: set[str] = set()
        self.endless = {part.args[0].name for part in parts if part.op == "sum" and part.args[3] == INFINITY}
        bound = {part.args[0].name for part in parts if part.op in (*_COUNTING, "array")}
        for part in parts:
            if part.op in ("sym", "at") or part.name == "kronecker":
                for place, index in enumerate(part.args):
                    if index.op == "sym" and not (part.op == "at" and place == 0):
                        self.indices.add(index.name)
                        owner = part.args if part.op == "fn" else (part.name or part.args[0], place)
                        self.classes.join(index.name, owner)
            elif part.op in (*_COUNTING, "array"):
                letter, limits = part.args[0].name, (ONE, *part.args[2:])[-2:]
                self.summed.add(letter)
                if limits[1] not in (UNSTATED, INFINITY) and not free_names(*limits) & bound:
                    self.stated.setdefault(letter, (limits[0], limits[1]))
        for letter in usual.keys() & self.stated.keys():
            # A notation says how far a letter counts. A sum that stops elsewhere does not move that for the others.
            (low, high), size = self.stated[letter], usual[letter]
            if size.free <= high.free:
                self.stated[letter] = low if low == ZERO else ONE, size
        self.usual = {letter: (ONE, size) for letter, size in usual.items()} | dict(known)

    def of(self, letter: str) -> Range | None:
        related = [other for other in sorted(self.indices) if self.classes.find(other) == self.classes.find(letter)]
        for table in (self.stated, self.usual):
            for candidate in (letter, *related):
                if candidate in table:
                    return table[candidate]
        if not self.summed & {letter, *related}:
            return None
        root = self.classes.find(letter)
        if root not in self.invented:
            self.invented[root] = fresh(f"N_{{{letter}}}", self.taken)
        return ONE, self.invented[root]

    def completed(self, tree: Expr) -> Expr:
        if not tree.has(UNSTATED.op):
            return tree
        tree = tree.map(self.completed)
        is_series = tree.op == "sum" and tree.args[2].span and tree.args[0].name in self.endless - self.stated.keys()
        if is_series and tree.args[3] == UNSTATED:
            return tree.replaced((3,), INFINITY)
        if tree.op in _COUNTING and tree.args[3] == UNSTATED and (limits := self.of(tree.args[0].name)):
            low = limits[0].with_span(None) if tree.args[2].span is None else tree.args[2]
            return tree.with_args(*tree.args[:2], low, limits[1].with_span(None))
        if tree.op == "array" and tree.args[2] == UNSTATED and (limits := self.of(tree.args[0].name)):
            return tree.with_args(*tree.args[:2], limits[1].with_span(None))
        return tree


def integers(forest: Forest, ranges: Ranges) -> Iterator[Variable]:
    """The free symbols that can only be integers, with the least value that makes sense for each."""
    free, parts = forest.free, forest.parts
    for part in parts:
        if part.op in (*_COUNTING, "array", "identity") and part.args:
            yield from _whole(part.args[-1], free, ONE)
            yield from _whole(part.args[2], free, ZERO) if part.op in _COUNTING else ()
        elif part.op == "fn" and part.name in ("binom", "factorial"):
            for argument in part.args:
                yield from _whole(argument, free, ZERO)
        elif part.op == "fn" and part.name == "gcd":
            yield from (Variable(name, "integer") for name in sorted(part.free & free))
        elif part.op == "pow" and (literal(part.args[0]) or 0) < 0:
            yield from _whole(part.args[1], free, ZERO)
        elif part.op == "law" and part.name == "binomial":
            yield from _whole(part.args[0], free, ONE)
    indexed = [part for part in parts if part.op in ("sym", "at") or part.name == "kronecker"]
    for index in dict.fromkeys(index for part in indexed for index in part.args[part.op == "at" :]):
        for letter in sorted(index.free & free):
            limits = ranges.of(letter) if index.op == "sym" else None
            if limits and letter not in free_names(*limits):
                yield Variable(letter, "integer", low=limits[0], high=limits[1])
                yield from _whole(limits[1], free_names(limits[1]), ONE)
            else:
                yield Variable(letter, "integer", low=ONE)


def _whole(tree: Expr, free: set[str], least: Expr) -> Iterator[Variable]:
    if tree.free and (tree.op in ("sym", "mul") or linear(tree) is not None):
        for symbol in free_symbols(tree):
            if symbol.name in free:
                yield Variable(symbol.name, "integer", low=least)


def ordered_limits(tree: Expr) -> Iterator[Expr]:
    """Whoever writes a sum from a to b takes for granted that it does not run backwards."""
    for part in tree.find("sum", "prod"):
        if part.args[3] != INFINITY:
            low, high = part.args[2:]
            names = free_names(low, high)
            if names and names <= tree.free and ((start := literal(low)) is None or start > 1):
                yield rel(low, "<=", node("add", high, ONE))
