"""Which norm is meant.

For a matrix, ‖A‖₂ is its largest singular value, and ‖A‖ may be that or Frobenius's. For a function or a random
variable it is an integral, which shares the algebra of a vector's 2-norm, but not the order among its other norms.
"""

from __future__ import annotations

from percproof.expr.binding import free_names
from percproof.expr.tree import INFINITY, ONE, TWO, Expr, fn
from percproof.latex.spelling import NotUnderstoodError, is_bold, is_capital, is_letter
from percproof.notation.base import BaseReader

# A common abuse, so this reading confirms nothing and only keeps a step from being refuted.
LOOSE_TWO_NORM = "the 2-norm of a matrix may be meant as Frobenius's"
# Those that the text may name, each with the subscript that it has where it is not the bare one.
_NAMED = {"max norm": r"\infty", "sum norm": "1", "euclidean norm": "2", "frobenius norm": "F"}


def with_order(reader: BaseReader, inside: Expr, order: Expr) -> Expr:
    if is_letter(order, "F"):
        return fn("norm", inside)
    if order.name != "2":
        if _may_be_function(reader, inside):
            raise NotUnderstoodError("this norm of a function or a random variable is not checked", order)
        return fn("norm", inside, reader.read(order))
    _doubt_the_space(reader, inside)
    # What notes differentiate is the sum of squares, which for a vector is the same.
    is_loss = bool(reader.habits.find("derivative")) and "induced norm" not in reader.vocabulary.topics
    if is_loss and _is_matrix(reader, inside):
        reader.unsure.append("the 2-norm of a matrix is its spectral norm, but Frobenius's seems to be meant")
    is_spectral = not is_loss and _may_be_matrix(reader, inside) and not reader.prefers(LOOSE_TWO_NORM)
    return fn("norm", inside, *[TWO][:is_spectral])


def bare(reader: BaseReader, inside: Expr) -> Expr:
    _doubt_the_space(reader, inside)
    topics, orders = reader.vocabulary.topics, reader.vocabulary.norm_orders
    _doubt_the_definition(reader, {"any norm", "other inner product"}, inside)
    spaces = reader.vocabulary.spaces if "norm named by a formula" in topics else ()
    named = {name for name, order in _NAMED.items() if (name in topics or order in spaces) and order not in orders}
    if named & {"max norm", "sum norm"} and not reader.prefers("the norm is Euclidean"):
        if len(named) > 1 or _may_be_function(reader, inside):
            reader.doubt("it is not clear which of the norms that the text names is meant")
        return fn("norm", inside, INFINITY if "max norm" in named else ONE)
    is_likely = "induced norm" in topics
    if _is_written_out(reader, inside) and is_likely == ("frobenius norm" in named):
        reader.doubt("it is not said which norm of a matrix is meant")
    if not _may_be_matrix(reader, inside):
        return fn("norm", inside)
    if is_likely and "frobenius norm" in named and _is_matrix(reader, inside):
        reader.doubt("it is not clear which of the norms that the text names is meant")
    other = "Frobenius's" if is_likely else "the spectral norm"
    is_spectral = is_likely != reader.prefers(f"the norm of a matrix is {other}")
    return fn("norm", inside, *[TWO][:is_spectral])


def inner(reader: BaseReader, *operands: Expr) -> Expr:
    _doubt_the_space(reader, *operands)
    _doubt_the_definition(reader, {"other inner product"}, *operands)
    return fn("inner", *operands)


def _doubt_the_definition(reader: BaseReader, topics: set[str], *operands: Expr) -> None:
    if topics & reader.vocabulary.topics or reader.vocabulary.own_norms & {r"\cdot", *free_names(*operands)}:
        reader.doubt("the text has a norm or an inner product that may not be the Euclidean one")


def _doubt_the_space(reader: BaseReader, *operands: Expr) -> None:
    """Beside an integral, and not under it, a norm or an inner product may be defined by it."""
    names = free_names(*operands)
    is_integral = bool(reader.habits.find("integral")) and names.isdisjoint(reader.bound)
    if is_integral or any(_is_random_number(reader, name) for name in names):
        reader.guesses.append("a norm or an inner product may be that of functions or random variables")


def _may_be_function(reader: BaseReader, tree: Expr) -> bool:
    """As a whole. At a point, as in ‖f(x)‖, a function is a value."""
    called = {call.args[0].name for call in tree.find("call")}
    return any(
        (name == "f" and not reader.table.rank(name) and name not in called) or _is_random_number(reader, name)
        for name in tree.free
    )


def _is_random_number(reader: BaseReader, name: str) -> bool:
    return reader.table.is_random(name) and not reader.table.rank(name) and not is_bold(name)


def _is_matrix(reader: BaseReader, tree: Expr) -> bool:
    if tree.op in ("add", "neg", "mul", "dot"):
        return all(_is_matrix(reader, part) for part in (tree.args if tree.op == "add" else tree.args[-1:]))
    return (reader.table.rank(tree.name) or 2 * is_capital(tree.name)) == 2 if tree.op == "sym" else _is_table(tree)


def _may_be_matrix(reader: BaseReader, tree: Expr) -> bool:
    """Shapes are settled later. Saying yes of a vector costs only time, since the two norms agree there."""
    return any(
        _is_table(part)
        or part.op in ("identity", "diff", "array")
        or (part.op == "fn" and part.name in ("transpose", "diag"))
        or (part.op == "sym" and (is_capital(part.name) or reader.table.rank(part.name) == 2))
        for form in (tree, reader.table.expanded(tree))
        for part in form.walk()
    )


def _is_written_out(reader: BaseReader, tree: Expr) -> bool:
    tree = tree.args[0] if tree.op == "pow" else tree
    return _is_table(reader.table.expanded(tree) if tree.op == "sym" and is_capital(tree.name) else tree)


def _is_table(tree: Expr) -> bool:
    return tree.op == "matrix" and min(len(tree.args), len(tree.args[0].args)) > 1
