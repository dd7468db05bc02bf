"""Relations with big or little O. Each term is a quantity of its own: the relation must hold whatever those on the left
are, for some choice of those on the right."""

from collections.abc import Iterator, Mapping
from itertools import cycle

from percproof.engines.numeric import algebra
from percproof.engines.numeric.case import Case
from percproof.engines.numeric.frames import Frame, weight
from percproof.engines.numeric.functions import modulus
from percproof.engines.numeric.meter import Unsupported, meter
from percproof.engines.numeric.scalars import Value, divide, is_nonzero
from percproof.engines.numeric.sequences import LIMIT_BITS, approaches, stays_small
from percproof.expr.tree import ZERO, Expr, Path, node, num

# For the terms on the left in turn. They differ, so that no two terms cancel, and are too large to pass for 1.
_MULTIPLES = ((37, 11, 23, 5), (-13, 29, -7, -41))


def holds(relation: Expr, case: Case) -> bool:
    terms = _Terms(relation, case)
    if not terms.right:
        return _holds_backwards(terms)
    is_plain = all(_is_linear(relation, path) for path in terms.right)
    if not is_plain and not all(terms.vanishes(path) for path in terms.right if not _is_linear(relation, path)):
        raise Unsupported("an O term that does not vanish is inside a function or a product of them")
    if all(terms.is_covered(multiples) for multiples in (_MULTIPLES if terms.left else [()])):
        return True
    if not is_plain or (terms.left and terms.is_covered(())):
        raise Unsupported("an O term is larger than the right allows, which may be loose writing")
    return False


def _holds_backwards(terms: "_Terms") -> bool:
    """As in x + O(x^3) = sin x. With its terms at 0 it must not be exact, as O(n) - O(n) = 0 is."""
    left, right = terms.relation.args
    if terms.relation.name != "<=" and len(terms.left) == 1 and left.op == "add":
        if not holds(terms.relation.with_args(right, left), terms.case):
            return False
        if terms.leaves_something():
            return True
    raise Unsupported("its O terms stand for any functions of their size, and the right side has none")


class _Terms:
    def __init__(self, relation: Expr, case: Case) -> None:
        self.orders = {path: part for path, part in relation.paths() if part.op == "order"}
        _, variable, point = next(iter(self.orders.values())).args
        if relation.name not in ("=", "~=", "<=") or any(o.args[1:] != (variable, point) for o in self.orders.values()):
            raise Unsupported("its O terms are not of one variable, in an equation")
        if variable.args or variable.name in case.symbols.dimensions | case.symbols.indices:
            raise Unsupported("the variable of an O term cannot be varied on its own")
        self.relation, self.case, self.frame = relation, case, Frame(case)
        self.name, self.point = variable.name, point
        self.left, self.right = ([path for path in self.orders if path[0] == side] for side in (0, 1))

    def is_covered(self, multiples: tuple[int, ...]) -> bool:
        """A little o on the left is as large as a big one, but then needs no more than a big O to cover it."""
        scales = dict(zip(self.left, cycle(multiples), strict=False))
        big = {path: scale for path, scale in scales.items() if self.orders[path].name != "o"}
        wide = [path for path in self.right if self.orders[path].name != "o"]
        if big != scales and not self._is_small(scales, self.right, vanishing=False):
            return False
        if len(wide) in (0, len(self.right)):
            return self._is_small(big, self.right, vanishing=not wide)
        if self._is_small(big, wide, vanishing=False) or self._is_small(big, self.right, vanishing=True):
            return True
        if self._is_small(big, self.right, vanishing=False):
            raise Unsupported("it has both O and o terms, and neither covers the remainder alone")
        return False

    def vanishes(self, path: Path) -> bool:
        size = _with_terms(self.orders[path].args[0], {})
        with self.frame.precision(LIMIT_BITS):
            point, code = self.case.evaluate(self.point), self.case.symbols.scope.varying([self.name]).compile(size)
            is_little = self.orders[path].name == "o"
            return stays_small(lambda x: algebra.norm(self.frame.at(code, self.name, x)), point, not is_little)

    def leaves_something(self) -> bool:
        code = self.case.symbols.scope.varying([self.name]).compile(self._gap({}))
        with self.frame.precision(LIMIT_BITS):
            near = next(approaches(self.case.evaluate(self.point), 1))[0]
            return is_nonzero(algebra.norm(self.frame.at(code, self.name, near)))

    def _gap(self, scales: Mapping[Path, int]) -> Expr:
        left, right = _with_terms(self.relation, scales).args
        return node("add", left, node("neg", right))

    def _is_small(self, scales: Mapping[Path, int], allowed: list[Path], vanishing: bool) -> bool:
        """What is left over, with the left's terms at these scales, against what the allowed ones can make up."""
        scope, at = self.case.symbols.scope.varying([self.name]), self.frame.at
        rest, right = scope.compile(self._gap(scales)), scope.compile(_with_terms(self.relation, {}).args[1])
        effects = [scope.compile(_with_terms(self.relation, {path: 1}).args[1]) for path in allowed]

        def ratio(x: Value) -> Value:
            meter.spend(4 * weight(self.relation) * (1 + len(effects)))
            left_over, plain = at(rest, self.name, x), at(right, self.name, x)
            excess = left_over + modulus(left_over) if self.relation.name == "<=" else algebra.norm(left_over)
            return divide(excess, sum(algebra.norm(at(code, self.name, x) - plain) for code in effects))

        with self.frame.precision(LIMIT_BITS << meter.careful):
            return stays_small(ratio, self.case.evaluate(self.point), vanishing)


def _with_terms(tree: Expr, scales: Mapping[Path, int], path: Path = ()) -> Expr:
    """Each O term as that multiple of its size, or as 0."""
    if not tree.has("order"):
        return tree
    if tree.op != "order":
        return tree.with_args(*(_with_terms(child, scales, (*path, place)) for place, child in enumerate(tree.args)))
    return node("mul", num(scales[path]), _with_terms(tree.args[0], scales, (*path, 0))) if path in scales else ZERO


def _is_linear(tree: Expr, path: Path) -> bool:
    """Whether the term is only added, or multiplied by what has no other."""
    for parent, place in _ancestors(tree, path):
        is_alone = sum(child.has("order") for child in parent.args) == 1
        is_scaled = is_alone and (parent.op in ("mul", "dot") or (parent.op, place) in (("div", 0), ("sum", 1)))
        if not is_scaled and parent.op not in ("rel", "add", "neg"):
            return False
    return True


def _ancestors(tree: Expr, path: Path) -> Iterator[tuple[Expr, int]]:
    for place in path:
        yield tree, place
        tree = tree.args[place]
