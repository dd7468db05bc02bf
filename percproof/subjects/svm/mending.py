"""What would make a primal and a dual fit: an edit of one piece, or another primal."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import sympy

from percproof.expr.tree import ZERO, Expr, Path, node
from percproof.subjects.svm.algebra import a, constant_tree, degree, each, form, from_terms, terms, tree_of
from percproof.subjects.svm.lagrangian import Unbounded, derive
from percproof.subjects.svm.pieces import Piece, piece
from percproof.subjects.svm.standard import usual_primal
from percproof.subjects.svm.vocabulary import AuthorsNames, NotUnderstood, Trees


def edit(tree: Expr, wanted: Piece, vocabulary: AuthorsNames) -> tuple[Expr, Expr] | None:
    """The smallest part of the author's tree whose replacement makes it the wanted piece."""
    for path, replacement in _candidates(tree, wanted, vocabulary):
        with suppress(NotUnderstood):
            if piece(vocabulary.dual(tree.replaced(path, replacement))).agrees(wanted):
                return tree.at_path(path), replacement
    return None


def _candidates(tree: Expr, wanted: Piece, vocabulary: AuthorsNames) -> Iterator[tuple[Path, Expr]]:
    whole = vocabulary.written(wanted.tree())
    if wanted.is_constraint:
        # The sides keep their places, since one may be shared with the next link of a chain.
        yield from (((side,), new) for side in (0, 1) for new in reversed(whole.args))
        yield from (((), node("rel", *tree.args, name=sign)) for sign in ("=", "<=", ">="))
    elif wanted.kind == "objective":
        body, sign = tree.args[0], -1 if tree.op == "minimise" else 1
        for position in range(len(body.args) if body.op == "add" else 0):
            others = vocabulary.dual(tree.replaced((0, position), ZERO)).args[0]
            missing = terms(sign * (from_terms(wanted.terms) - form(others)))
            if len(missing) == 1:
                yield (0, position), vocabulary.written(tree_of(missing))
        yield (0,), vocabulary.written(tree_of(terms(sign * from_terms(wanted.terms))))
    else:
        yield (), whole


def primal_of(printed: Sequence[Piece]) -> Trees | None:
    """The usual kind of primal whose dual has exactly these pieces, if there is one."""
    quadratic = [value for product, value in printed[0].terms.items() if degree(product) == 2]
    if len(quadratic) != 1:
        return None
    price = None
    if ceiling := next((part for part in printed if part.is_ceiling), None):
        price = constant_tree(-ceiling.terms.get(sympy.S.One, 0) / ceiling.terms[a(each)])
    primal = usual_primal(constant_tree(-1 / (4 * quadratic[0])), price, bias=any(p.kind == "=" for p in printed))
    with suppress(Unbounded, NotUnderstood):
        dual = derive(primal)
        if all(map(dual.has, printed)) and all(any(map(part.agrees, printed)) for part in dual.constraints):
            return primal
    return None
