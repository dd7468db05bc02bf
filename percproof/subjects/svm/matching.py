"""The reading of a primal under which a printed dual has the fewest faults.

Multiplying an objective by a positive constant, or counting the multipliers in another unit, changes no solution, and
authors do both freely. So a fault is only what no such scaling removes.
"""

from collections.abc import Iterator, Sequence

import sympy
from msgspec import Struct

from percproof.expr.tree import TWO, Expr, node
from percproof.subjects.svm.algebra import Form, constant_tree, degree, ratio, tidy
from percproof.subjects.svm.lagrangian import DualProblem, derive
from percproof.subjects.svm.pieces import Piece
from percproof.subjects.svm.standard import HALF
from percproof.subjects.svm.vocabulary import WEIGHTS, Trees


class Match(Struct, frozen=True):
    primal: Trees
    dual: DualProblem  # of the primal times `factor`, with each Lagrange multiplier written as `unit` times a
    factor: Form
    unit: Form

    def times_factor(self, primal: Trees) -> Trees:
        if self.factor == 1:
            return primal
        objective = primal[0].replaced((0,), node("mul", constant_tree(self.factor), primal[0].args[0]))
        return (objective, *primal[1:])


def best_match(primals: Sequence[Trees], printed: Sequence[Piece]) -> Match:
    """Among equals the first primal wins, unscaled."""
    matches = (
        Match(primal, derive(primal).scaled(factor, unit), factor, unit)
        for primal in primals
        for factor, unit in dict.fromkeys(_scalings(derive(primal), printed))
    )
    return min(matches, key=lambda match: sum(not match.dual.has(part) for part in printed))


def squared(primal: Trees) -> list[Trees]:
    """The primal with |w|²/2, and with |w|², in place of |w|."""

    def rewritten(tree: Expr, factor: list[Expr]) -> Expr:
        if tree.name == "norm" and tree.args[0] == WEIGHTS:
            square = node("pow", tree, TWO)
            return node("mul", *factor, square) if factor else square
        return tree.map(lambda child: rewritten(child, factor))

    return [(rewritten(primal[0], factor), *primal[1:]) for factor in ([HALF], [])]


def _scalings(dual: DualProblem, printed: Sequence[Piece]) -> Iterator[tuple[Form, Form]]:
    """Each printed piece suggests a unit. The factor then keeps either the multipliers or the optimal value."""
    one = sympy.S.One
    for unit in (one, *(_unit(part, derived) for part in printed for derived in dual.pieces)):
        if unit is not None and unit.is_positive:
            fitted = ratio(printed[0].terms, dual.pieces[0].scaled(one, unit).terms)
            factors = (1 / unit, one, fitted)
            yield from ((factor, unit) for factor in factors if factor is not None and factor.is_positive)


def _unit(printed: Piece, derived: Piece) -> Form | None:
    """The unit at which two pieces with the same terms have them in the same proportion."""
    if printed.kind != derived.kind or printed.terms.keys() != derived.terms.keys():
        return None
    by_degree = {degree(product): value / derived.terms[product] for product, value in printed.terms.items()}
    if printed.kind == "weights":
        by_degree[0] = sympy.S.One
    return next((tidy(by_degree[k + 1] / by_degree[k]) for k in by_degree if k + 1 in by_degree), None)
