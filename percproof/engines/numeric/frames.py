"""What compiled code runs in, and the scope in which it is compiled."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

from flint import ctx
from msgspec import Struct, field
from msgspec.structs import replace

from percproof.engines.numeric.meter import Unsupported
from percproof.engines.numeric.scalars import Value
from percproof.expr.tree import BINDERS, Expr
from percproof.goals import Variable

_COSTLY = {"fn", "call", "pow", "dot", "matrix", "diff", "antiderivative", "expect", "prob", "variance", "covariance"}
_WORTH_KEEPING = BINDERS | _COSTLY
_MAX_WEIGHTS = 4_000


class Key(NamedTuple):
    """One thing that a case chooses. `role` is "value" for a symbol's own. A function has "coefficients", or a
    "result" from a model. A finite distribution has a count of "outcomes", a "weight" and a "support" point for each,
    the "choice" of one outside any expectation, and the "copy" that a dependent variable follows."""

    role: str
    name: str
    indices: tuple[int, ...] = ()
    part: tuple[Any, ...] = ()


key_of = lru_cache(maxsize=4096)(Key)  # several times quicker than making one


class Values(Protocol):
    def value(self, key: Key) -> Value: ...

    def call(self, name: str, indices: tuple[int, ...], arguments: list[Value]) -> Value: ...


class Frame:
    """One evaluation. A symbol's slot is its name, or the tuple of its name and indices."""

    __slots__ = ("anchors", "case", "memo", "moving", "outcome", "slots")

    def __init__(self, case: Values) -> None:
        self.case = case
        self.slots: dict[Hashable, Value] = {}
        self.memo: dict[Hashable, Value] = {}
        self.moving: dict[Hashable, Value] = {}  # the memo of what depends on a symbol that is being varied
        self.outcome: dict[Key, Value] | None = None  # inside an expectation, the randomness fixed so far
        self.anchors: dict[Hashable, Value] = {}  # where each antiderivative is zero

    def at(self, code: Code, slot: Hashable, value: Value) -> Value:
        """The code's value while a slot holds another."""
        before, moving = self.slots.get(slot), self.moving
        self.slots[slot], self.moving = value, {}
        try:
            return code(self)
        finally:
            self.slots[slot], self.moving = before, moving

    @contextmanager
    def precision(self, bits: int) -> Iterator[None]:
        memo, self.memo = self.memo, {}
        try:
            with ctx.workprec(max(bits, ctx.prec)):
                yield
        finally:
            self.memo = memo


Code = Callable[[Frame], Value]
Builder = Callable[[Expr, "Scope"], Code]


_WEIGHTS: dict[int, tuple[Expr, int]] = {}  # by identity, as in `Scope`


def weight(tree: Expr) -> int:
    """The work of one evaluation, loops apart."""
    known = _WEIGHTS.get(id(tree))
    if known is None:
        if len(_WEIGHTS) > _MAX_WEIGHTS:
            _WEIGHTS.clear()
        known = _WEIGHTS[id(tree)] = tree, 1 + sum(map(weight, tree.args))
    return known[1]


class Scope(Struct, frozen=True):
    builders: Mapping[str, Builder]
    variables: Mapping[str, Variable]
    random: frozenset[str]
    counters: frozenset[str] = frozenset()  # bound to an integer, so that a memo can be keyed on them
    varied: frozenset[str] = frozenset()  # changed by a derivative, integral, limit or expectation around the tree
    compiled: dict[Hashable, Code] = field(default_factory=dict)
    # By identity, since comparing trees is slow. An entry keeps its tree alive, so no other can take its id.
    met: dict[int, tuple[Expr, Code]] = field(default_factory=dict)

    def counting(self, name: str) -> Scope:
        return replace(self, counters=self.counters | {name}, varied=self.varied - {name}, met={})

    def varying(self, names: Iterable[str]) -> Scope:
        changed = frozenset(names)
        return replace(self, counters=self.counters - changed, varied=self.varied | changed, met={})

    def compile(self, tree: Expr) -> Code:
        """Equal trees share their code, and so the values that it remembers."""
        met = self.met.get(id(tree))
        if met is None:
            met = self.met[id(tree)] = tree, self._shared(tree)
        return met[1]

    def _shared(self, tree: Expr) -> Code:
        names = self._needs(tree) if self.random else tree.free
        counters, varied = names & self.counters, names & self.varied
        if tree.op == "expect" and len(tree.args) == 1:
            varied -= self.random
        code = self.compiled.get((tree, counters, varied))
        if code is None:
            if tree.op not in self.builders:
                raise Unsupported(f"'{tree.op}' has no value here")
            code = self.builders[tree.op](tree, self)
            if tree.op in _WORTH_KEEPING or (tree.op == "mul" and not counters and weight(tree) > 6):
                code = _remembered(code, tuple(sorted(counters)), moving=bool(varied))
            self.compiled[tree, counters, varied] = code
        return code

    def _needs(self, tree: Expr) -> frozenset[str]:
        """The free names, and those of the laws behind them."""
        names = tree.free
        for _ in self.random:
            laws = (self.variables[name].law for name in names & self.random)
            names = names.union(*(law.free for law in laws if law))
        return names


def _remembered(code: Code, counters: tuple[str, ...], moving: bool) -> Code:
    only = counters[0] if len(counters) == 1 else None

    def run(frame: Frame) -> Value:
        memo = frame.moving if moving else frame.memo
        key = (code, frame.slots.get(only)) if only else (code, *map(frame.slots.get, counters)) if counters else code
        value = memo.get(key)
        if value is None:
            value = memo[key] = code(frame)
        return value

    return run
