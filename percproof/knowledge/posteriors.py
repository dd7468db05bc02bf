"""What is read off an unnormalised density: the law that it is, or the mean and the spread of a normal one."""

from __future__ import annotations

from collections.abc import Iterator

from percproof.expr.binding import exchange, free_names, free_symbols, substitute
from percproof.expr.tree import ONE, TWO, ZERO, Expr, fn, literal, node, num, rel, sym
from percproof.knowledge.instances import is_candidate, named_use
from percproof.knowledge.objects import StandardObject, formula, objects, split_given, written_as
from percproof.knowledge.proportions import without_constant
from percproof.knowledge.roles import Context, Line, RoleClaim, Variant, unplaced
from percproof.knowledge.unknowns import degree, minus, name_of, put
from percproof.latex.spelling import is_bold, plain

_LINES = 10
_MEANS = (r"\mu", "m")
_DEVIATIONS, _COVARIANCES, _PRECISIONS = (r"\sigma", "s", r"\tau"), (r"\Sigma", "S", "V"), (r"\Lambda", r"\lambda")


def as_posterior(context: Context) -> RoleClaim | None:
    line = context.line
    if not (line.nearby & {"posterior", "read off"} or line.sign == r"\sim" or line.head.op == "call"):
        return None
    for source, variable, logarithm in _densities(context):
        role = _as_a_law(context, source, variable, logarithm) or _as_a_moment(context, variable)
        return role or _as_a_parameter(context, variable, logarithm)
    found = _of_normals(context) if "posterior" in line.nearby and line.is_equation else None
    return _as_a_parameter(context, *found) if found else None


def _of_normals(context: Context) -> tuple[Expr, Expr] | None:
    """The mean of normal data, if it has a normal prior, with the logarithm of its posterior."""
    table = context.table
    said = (table.variable(name) for name in sorted(table.store.facts))
    laws = {one.name: unplaced(one.law) for one in said if one and one.law and one.law.name == "normal"}
    pairs = [(name, law.args[0]) for name, law in laws.items() if law.args[0].op == "sym" and law.args[0].name in laws]
    if len(pairs) != 1 or any(_is_vector(context, one) for one in (sym(pairs[0][0]), pairs[0][1])):
        return None
    [(name, variable)], index = pairs, sym("i")

    def exponent(value: Expr, law: Expr) -> Expr:
        return node("neg", node("div", node("pow", minus(value, law.args[0]), TWO), node("mul", TWO, law.args[1])))

    data = exponent(sym(name, *[index] * name.count("#")), laws[name])
    if "#" in name:
        counts = table.remarked(name, "listed") or [sym(one) for one in "nN" if one in context.line.tree.free]
        if len(counts) != 1:
            return None
        data = node("sum", index, data, ONE, unplaced(counts[0]))
    return variable, node("add", data, exponent(variable, laws[variable.name]))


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


def _named_law(context: Context, line: Line, variable: Expr) -> tuple[StandardObject, tuple[Expr, ...]] | None:
    """From "θ | D ∼ Beta(a, b)", "p(θ | D) = Beta(θ | a, b)" or "the posterior is Beta(a, b)"."""
    value = line.tree.args[1] if line.tree.op == "rel" else line.tree
    if line.sign == r"\sim":
        known = objects().get(value.name) if line.head == variable else None
        return (known, value.args) if known else None
    is_of_it = (
        variable in line.head.args[1:2]
        if line.sign
        else line is not context.line or context.introduction[0] == "posterior"
    )
    if is_of_it and value.op == "fn" and value.name == "beta":  # it was read as Euler's function
        return objects()["beta"], value.args
    if value.op != "call" or not is_of_it:
        return None
    laws = (one for one in written_as(name_of(value), context.vocabulary.topics) if one.kind == "law")
    arguments = value.args[1 + (value.args[1] == variable) :]
    fitting = (one for one in laws if one.is_of_vectors == _is_vector(context, variable))
    return next(((one, arguments) for one in fitting if len(arguments) == len(one.parameters) - 1), None)


def _as_a_law(context: Context, source: Line, variable: Expr, logarithm: Expr) -> RoleClaim | None:
    if (found := _named_law(context, context.line, variable)) is None:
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


def _as_a_moment(context: Context, variable: Expr) -> RoleClaim | None:
    """The mean or the variance of the law that the posterior was just said to have."""
    line, kind = context.line, _moment_named(context, variable)
    laws = ((one, found) for one in context.earlier[:3] if kind and (found := _named_law(context, one, variable)))
    for source, (known, arguments) in laws:
        values = dict(zip(list(known.parameters)[1:], map(unplaced, arguments), strict=True))
        value = line.tree.args[1] if line.sign else line.tree
        if not known.moments or not value.free <= free_names(*arguments) or known.likeliest(values):
            return None
        moment = substitute(formula(known.moments[kind == "variance"]), values)
        return RoleClaim(rel(moment, "=", value), f"it must be the {kind} of that law", True, problem=(source,))
    return None


def _moment_named(context: Context, variable: Expr) -> str:
    line = context.line
    if line.start is not None or "other law" in line.said:
        return ""
    if not line.sign:
        is_named = context.introduction[0] in ("mean", "variance") and context.ends_its_clause
        return context.introduction[0] if is_named and not context.introduction[1] else ""
    return "mean" * (line.is_equation and line.head.op == "expect" and line.head.args[:-1] == (variable,))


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
    is_mean |= _moment_named(context, variable) == "mean"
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
