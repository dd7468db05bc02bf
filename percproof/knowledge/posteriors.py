"""What is read off an unnormalised density: the law that it is, or the mean and the spread of a normal one."""

from __future__ import annotations

from collections.abc import Iterator

from percproof.expr.binding import exchange, free_symbols
from percproof.expr.tree import ONE, TWO, ZERO, Expr, fn, literal, node, num, rel
from percproof.knowledge.instances import is_candidate, named_use
from percproof.knowledge.objects import StandardObject, objects, split_given, written_as
from percproof.knowledge.proportions import without_constant
from percproof.knowledge.roles import Context, Line, RoleClaim, Variant, unplaced
from percproof.knowledge.unknowns import degree, name_of, put
from percproof.latex.spelling import is_bold, plain

_LINES = 10
_MEANS = (r"\mu", "m")
_DEVIATIONS, _COVARIANCES, _PRECISIONS = (r"\sigma", "s", r"\tau"), (r"\Sigma", "S", "V"), (r"\Lambda", r"\lambda")


def as_posterior(context: Context) -> RoleClaim | None:
    line = context.line
    if not (line.nearby & {"posterior", "read off"} or line.sign == r"\sim"):
        return None
    for source, variable, logarithm in _densities(context):
        return _as_a_law(context, source, variable, logarithm) or _as_a_parameter(context, variable, logarithm)
    return None


def _densities(context: Context) -> Iterator[tuple[Line, Expr, Expr]]:
    """Each p(θ | D) ∝ ... or log p(θ | D) = ... + const that has a formula, with its θ and its logarithm."""
    lines = (one for one in context.earlier[:_LINES] if one.tree.op == "rel" and one.sign in ("=", r"\propto"))
    for line in lines:
        is_log = line.head.op == "fn" and line.head.name == "log"
        head = line.head.args[0] if is_log else line.head
        if head.op != "call" or len(head.args) - split_given(name_of(head))[1] != 2 or not head.args[2:]:
            continue
        variable = unplaced(head.args[1])
        if variable.op != "sym" or (is_log and line.sign != "="):
            continue
        body = context.expanded(without_constant(line.tree.args[1], line.tree, is_said=is_log), variable.free)
        is_explicit = all(is_candidate(name_of(use), context.vocabulary.topics) for use in body.find("call"))
        if is_explicit and variable.name in body.free and not body.has("integral", "expect", "prob"):
            yield line, variable, body if is_log else body.args[0] if body.name == "exp" else fn("log", body)


def _named_law(context: Context, variable: Expr) -> tuple[StandardObject, tuple[Expr, ...]] | None:
    """From "θ | D ∼ Beta(a, b)", "p(θ | D) = Beta(θ | a, b)" or "the posterior is Beta(a, b)"."""
    line = context.line
    value = line.tree.args[1] if line.sign else line.tree
    if line.sign == r"\sim":
        known = objects().get(value.name) if line.head == variable else None
        return (known, value.args) if known else None
    is_of_it = variable in line.head.args[1:2] if line.sign else context.introduction[0] == "posterior"
    if is_of_it and value.op == "fn" and value.name == "beta":  # it was read as Euler's function
        return objects()["beta"], value.args
    if value.op != "call" or not is_of_it:
        return None
    laws = (one for one in written_as(name_of(value), context.vocabulary.topics) if one.kind == "law")
    arguments = value.args[1 + (value.args[1] == variable) :]
    fitting = (one for one in laws if one.is_of_vectors == _is_vector(context, variable))
    return next(((one, arguments) for one in fitting if len(arguments) == len(one.parameters) - 1), None)


def _as_a_law(context: Context, source: Line, variable: Expr, logarithm: Expr) -> RoleClaim | None:
    if (found := _named_law(context, variable)) is None:
        return None
    known, arguments = found
    if not context.expanded(node("row", *arguments)).free <= logarithm.free - variable.free:
        return None  # it names new parameters
    density = fn("log", named_use(known, "definition", [variable, *arguments]))
    return RoleClaim(
        rel(node("diff", logarithm, variable), "=", node("diff", density, variable)),
        "it must be the law that has the density before it",
        "other law" not in context.line.said and not context.place.is_premise,
        variable.free,
        problem=(source,),
    )


def _as_a_parameter(context: Context, variable: Expr, logarithm: Expr) -> RoleClaim | None:
    line, is_vector = context.line, _is_vector(context, variable)
    if not line.is_equation or line.start is not None or not _is_quadratic(logarithm, variable):
        return None
    slope = node("diff", logarithm, variable)
    precision = node("neg", node("diff", slope, variable))
    head, value = line.tree.args
    new = [one for one in free_symbols(line.tree) if one not in logarithm.find("sym")]
    spreads = {one: spread for one in new if (spread := _spread(one, precision, is_vector=is_vector))}
    is_mean = head in new and plain(head.name) in (*_MEANS, plain(variable.name))
    # A wrong spread is blamed once, so the mean is checked with the right one.
    value = exchange(value, spreads)
    is_spread = len(own := [one for one in spreads if one in head.find("sym")]) == 1 and head.free == own[0].free
    others = {name for name in value.free - logarithm.free if not name.startswith(r"\bar")}
    if others or not value.free or not (is_mean or is_spread):
        return None
    statement = rel(put(slope, {variable: value}), "=", ZERO) if is_mean else rel(exchange(head, spreads), "=", value)
    variants = (Variant(rel(precision, "=", value)),) * (plain(head.name) == r"\tau")  # as often a precision
    held = statement.free & {variable.name, *(one.name for one in new)}
    is_marked = any(mark in head.name for mark in (r"\hat", "*", r"\text"))
    is_certain = bool(line.said & {"posterior", "read off"}) and not (is_marked or "other law" in line.said)
    return RoleClaim(statement, "it must be that of the density before it", is_certain, held, variants=variants)


def _spread(symbol: Expr, precision: Expr, *, is_vector: bool) -> Expr | None:
    """What this letter usually stands for."""
    letter = plain(symbol.name)
    if letter in _PRECISIONS:
        return precision
    if letter in _COVARIANCES:
        return node("pow", precision, num(-1))
    return fn("sqrt", node("div", ONE, precision)) if letter in _DEVIATIONS and not is_vector else None


def _is_quadratic(logarithm: Expr, variable: Expr) -> bool:
    def bare(tree: Expr) -> Expr:
        is_square = tree.op == "pow" and tree.args[0].name == "norm" and literal(tree.args[1]) == 2
        return node("pow", tree.args[0].args[0], TWO) if is_square else tree.map(bare)

    return degree(bare(logarithm), variable.free) == 2 or any(
        name_of(use).startswith(r"\mathcal{N}") for use in logarithm.find("call")
    )


def _is_vector(context: Context, variable: Expr) -> bool:
    return bool(context.table.rank(variable.name)) or is_bold(variable.name)
