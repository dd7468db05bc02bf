"""Where the ranks that were only guessed do not fit together, the weakest guesses give way."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence, Set
from functools import reduce
from itertools import pairwise

from percproof.expr.binding import free_names
from percproof.expr.tree import BINDERS, TWO, ZERO, Expr
from percproof.latex.spelling import is_bold, is_capital
from percproof.symbols.sizes import Forest

Form = tuple[bool, bool] | None  # whether it has several rows, and several columns; None fits anything

_NUMBER, _COLUMN, _ROW, _MATRIX = (False, False), (True, False), (False, True), (True, True)
_OF_RANK = (_NUMBER, _COLUMN, _MATRIX)
_OF_ARRAYS = ("transpose", "det", "trace", "rank", "diag", "norm", "inner", "cross")
_MEASURES = ("det", "trace", "rank", "norm", "inner", "abs", "indicator")
_MOST_CHANGES, _MOST_SUSPECTS = 4, 8


def fitted(forest: Forest, ranks: Mapping[str, int], settled: Set[str]) -> Mapping[str, int]:
    """The ranks after the fewest changes that make the statement fit, or else as they are. `settled` ones stay."""
    if not (ranks or forest.trees[0].has("matrix", "array")) or any(part.name == "hadamard" for part in forest.parts):
        return ranks
    best = _Forms(ranks, forest)
    for _ in range(_MOST_CHANGES):
        if not best.clashes:
            break
        suspects = sorted(free_names(*best.clashes) & forest.symbols.keys() - settled)[:_MOST_SUSPECTS]
        changes = [{name: rank} for name in suspects for rank in _other_ranks(name, best.ranks, ranks, forest)]
        lowered = {name: 0 for change in changes for name, rank in change.items() if not rank}
        trials = (_Forms({**best.ranks, **change}, forest) for change in [*changes, lowered])
        if len((better := min(trials, key=lambda trial: len(trial.clashes))).clashes) >= len(best.clashes):
            break
        best = better
    is_mended = best.ranks != ranks and not set(best.clashes).intersection(forest.trees[0].walk())
    return {name: rank for name, rank in best.ranks.items() if rank} if is_mended else ranks


def rank_of(tree: Expr, ranks: Mapping[str, int]) -> int:
    """A row counts as a matrix."""
    form = _Forms(ranks, Forest([tree])).of(tree)
    return 0 if form in (_NUMBER, None) else 1 if form == _COLUMN else 2


def _other_ranks(name: str, ranks: Mapping[str, int], first: Mapping[str, int], forest: Forest) -> Iterator[int]:
    """Numbers commute, so what multiplies an array is never lowered to one. Nor is what has a transpose or a norm."""
    rank, around = ranks.get(name, 0), [part for part in forest.parts if part.args and name in part.free]
    if any(part.op == "sym" and name in free_names(*part.args) for part in around):
        return  # an index
    if rank and not is_bold(name):
        arrays = {other for other in first if other != name} | ({name} if "#" in name or rank == 1 else set())
        products = (part.args for part in around if part.op in ("mul", "dot"))
        is_factor = any(sum(bool(name in one.free or one.free & arrays) for one in row) > 1 for row in products)
        if not is_factor and not any(part.op == "fn" and part.name in _OF_ARRAYS for part in around):
            yield 0
    if not rank or (rank == 2 and _may_be_a_vector(name, around, first)):
        yield 1
    if rank != 2 and is_capital(name):
        yield 2


def _may_be_a_vector(name: str, around: Sequence[Expr], ranks: Mapping[str, int]) -> bool:
    """What acts on a vector stays a matrix: A^T x + x^T A is a slip, and would be none if A were a vector."""
    pairs = (pair for part in around if part.op in ("mul", "dot") for pair in pairwise(part.args))
    acts = any(one.op == after.op == "sym" and one.name == name and ranks.get(after.name) for one, after in pairs)
    is_a_term = any(one.name == name for part in around if part.op not in ("mul", "dot", "fn") for one in part.args)
    return is_a_term and not acts and not any(part.name in ("det", "rank") for part in around)


class _Forms:
    """The form of each part, and a list of the parts in which forms clash, each as often as they do."""

    def __init__(self, ranks: Mapping[str, int], forest: Forest) -> None:
        self.ranks = ranks
        self.clashes: list[Expr] = []
        self.known: dict[Expr, Form] = {}
        for tree in forest.trees:
            self.of(tree)

    def of(self, tree: Expr) -> Form:
        if tree not in self.known:
            self.known[tree] = self._form(tree, [self.of(part) for part in tree.args])
        return self.known[tree]

    def _form(self, tree: Expr, forms: Sequence[Form]) -> Form:
        first = forms[0] if forms else None
        match tree.op:
            case "sym":
                return _OF_RANK[self.ranks.get(tree.name, 0)]
            case "num" | "const":
                return None if tree == ZERO else _NUMBER
            case "identity":
                return _MATRIX
            case "call" | "neg" | "expect" | "variance":
                return first
            case "add":
                return self._same(tree, forms)
            case "rel" if tree.name in ("=", "~="):
                self._same(tree, [_COLUMN if form == _ROW and tree.has("diff") else form for form in forms])
            case "dot" if first in (_COLUMN, _ROW) and first == forms[1]:
                return _NUMBER
            case "mul" | "dot" if forms:
                return reduce(lambda left, right: self._times(tree, left, right), forms)
            case "div":
                self._same(tree, [_NUMBER, forms[1]])
                return first
            case "pow" if first in (_COLUMN, _ROW):
                self.clashes += [tree] * (tree.args[1] != TWO)
                return _NUMBER
            case "pow":
                return first if forms[1] == _NUMBER else None
            case "at":
                self.clashes += [tree] * (first is not None and sum(first) != len(forms) - 1)
                return _NUMBER
            case "row" if any(forms):
                return any(form and form[0] for form in forms), len(forms) > 1 or bool(first and first[1])
            case "matrix" if any(forms):
                return len(forms) > 1 or bool(first and first[0]), any(form and form[1] for form in forms)
            case "array":
                return forms[1] and (_COLUMN if forms[1] == _NUMBER else _MATRIX)
            case "diff":
                self.clashes += [tree] * (_MATRIX in forms and _NUMBER not in forms and None not in forms)
                return first if forms[1] == _NUMBER else forms[1] if first == _NUMBER else None
            case "fn" if tree.name == "transpose":
                return first and (first[1], first[0])
            case "fn" if tree.name in _MEASURES:
                return _NUMBER
            case "fn" if tree.name not in _OF_ARRAYS and set(forms) - {None} == {_NUMBER}:
                return _NUMBER
            case op if op in BINDERS and op != "subs":
                return forms[1]
        return None

    def _same(self, tree: Expr, forms: Sequence[Form]) -> Form:
        known = [form for form in forms if form]
        usual = max(known, key=lambda form: (form != _NUMBER, known.count(form)), default=None)
        self.clashes += [tree] * (len(known) - known.count(usual) if usual else 0)
        return usual

    def _times(self, tree: Expr, left: Form, right: Form) -> Form:
        if left is None or right is None:
            return None
        if _NUMBER in (left, right):
            return right if left == _NUMBER else left
        self.clashes += [tree] * (left[1] != right[0])
        return left[0], right[1]
