"""What is called an eigenvalue or an eigenvector of a matrix claims to be one."""

from __future__ import annotations

from msgspec.structs import replace

from percproof.expr.tree import ZERO, Expr, fn, joined, node, rel, sym
from percproof.facts.store import RECENT
from percproof.knowledge.roles import TABLE, Context, Line, RoleClaim
from percproof.knowledge.unknowns import all_of, answer_in, minus
from percproof.latex.spelling import plain
from percproof.prose.phrases import features, grammar
from percproof.prose.places import Place

_LETTERS = (r"\lambda", r"\mu")


def as_eigenpair(context: Context) -> RoleClaim | None:
    line, (introduced, _) = context.line, context.introduction
    if not line.said & {"eigenvalue", "eigenvector"} or (answer := answer_in(context)) is None:
        return None
    if (found := _matrix(context)) is None or (answer.head is not None and answer.head.op != "sym"):
        return None
    matrix, is_sure, problem = found
    is_sure &= "other eigenproblem" not in line.said
    values = [context.table.expanded(value) for value in answer.values]
    if not all(value.free <= matrix.free for value in values):
        return None
    if any(value.has("matrix") for value in values):
        is_column = all(
            len(one.args) in (1, len(matrix.args)) and (len(one.args) == 1 or len(one.args[0].args) == 1)
            for one in values[0].find("matrix")
        )
        is_attached = bool(grammar(r"<with eigenvector>\s*$", TABLE).search(line.place.mention.before))
        is_meant = "eigenvector" in line.said and is_column and (is_attached or not line.place.is_premise)
        is_sure &= "eigenvector" in features(TABLE, line.place.words)
        return (
            replace(_vector(context, matrix, answer.values[0], answer.head, is_sure=is_sure), problem=problem)
            if is_meant
            else None
        )
    is_lettered = answer.head is not None and plain(answer.head.name) in _LETTERS
    if introduced != "eigenvalue" and not (is_lettered and line.place.role not in ("let", "goal")):
        return None
    held = (answer.head or ZERO).free
    singular = all_of(rel(_characteristic(matrix, value), "=", ZERO) for value in answer.values)
    role = "it must be an eigenvalue of the matrix"
    is_certain = is_sure and not line.place.is_premise and not any("." in one.name for one in line.tree.find("num"))
    listed = [answer.values[0] if one is line.place else _value(context, one) for one in context.listed]
    if len(listed) == len(matrix.args) > 1 and None not in listed and context.listed[-1] is line.place:
        # All of them are listed, so each must come as often as it is a root.
        variable = sym("s" if "s" not in matrix.free else "s'")
        product = joined("mul", [minus(value, variable) for value in listed if value])
        whole = rel(_characteristic(matrix, variable), "=", product)
        return RoleClaim(
            whole, "these must be all the eigenvalues of the matrix", is_certain, held | variable.free, problem=problem
        )
    return RoleClaim(singular, role, is_certain, held, problem=problem)


def _characteristic(matrix: Expr, value: Expr) -> Expr:
    return fn("det", minus(matrix, node("mul", value, node("identity"))))


def _value(context: Context, place: Place) -> Expr | None:
    signs = place.mention.clause.signs
    return context.read(place, -1) if signs in ((), ("=",)) else None


def _matrix(context: Context) -> tuple[Expr, bool, tuple[Line, ...]] | None:
    """The square matrix that the sentence names, or else the last that was written out; whether that is sure; and
    its line."""

    def square(tree: Expr | None) -> Expr | None:
        whole = context.expanded(tree) if tree else ZERO
        return whole if whole.op == "matrix" and len(whole.args) == len(whole.args[0].args) > 1 else None

    for phrase, formulas in context.phrases():
        if phrase.feature == "of matrix":
            matrix = square(context.read(formulas[0], -1))
            return (matrix, True, ()) if matrix else None
    written = [(one, found) for one in context.earlier if (found := square(_written_matrix(one)))]
    if not written:
        return None
    line, matrix = written[0]
    then, now = line.place.sentence.moment, context.place.sentence.moment
    is_near = (then.items == now.items or then.item is None) and now.paragraph - then.paragraph <= RECENT
    is_only = all(
        one.place.sentence.moment.paragraph < then.paragraph - RECENT or other == matrix for one, other in written
    )
    return matrix, is_near and is_only and line.head.op in ("sym", "matrix"), (line,)


def _written_matrix(line: Line) -> Expr | None:
    last = line.tree.args[-1] if line.is_equation else line.tree
    return last if last.op == "matrix" else None


def _vector(context: Context, matrix: Expr, vector: Expr, head: Expr | None, *, is_sure: bool) -> RoleClaim:
    if context.table.expanded(vector).op == "matrix" and len(context.table.expanded(vector).args) == 1:
        vector = fn("transpose", vector)
    image, adjoint = node("mul", matrix, vector), fn("transpose", fn("conj", vector))
    length = node("mul", adjoint, vector)
    parallel = rel(node("mul", length, image), "=", node("mul", node("mul", adjoint, image), vector))
    statement = all_of([rel(fn("norm", vector), ">", ZERO), parallel])
    # Its eigenvalue, if the sentence has only one, or one with the same number.
    values = [
        (left, value)
        for place in context.own
        if place.mention.clause.signs == ("=",) and (left := context.read(place)) and plain(left.name) in _LETTERS
        if (value := context.read(place, 1))
    ]
    paired = [value for left, value in values if not values[1:] or (head and left.args == head.args)]
    if len(paired) == 1:
        statement = all_of(
            [rel(fn("norm", vector), ">", ZERO), rel(image, "=", node("mul", context.expanded(paired[0]), vector))]
        )
    is_certain = is_sure and not any("." in one.name for one in vector.find("num"))
    return RoleClaim(statement, "it must be an eigenvector of the matrix", is_certain, (head or ZERO).free)
