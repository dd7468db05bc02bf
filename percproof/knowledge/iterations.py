"""An update that is given as a step of gradient descent, or of Newton's method, claims to be that step."""

from __future__ import annotations

from collections.abc import Iterator

from percproof.expr.binding import free_names
from percproof.expr.tree import TWO, Expr, node, rel, sym
from percproof.knowledge.objectives import SENSES, is_explicit, objectives
from percproof.knowledge.roles import Context, RoleClaim, Variant, unplaced
from percproof.knowledge.unknowns import in_terms_of, minus, replaced, unknown_for
from percproof.latex.spelling import is_bold, stem


def as_iteration(context: Context) -> RoleClaim | None:
    line = context.line
    methods = line.said & {"newton", "descent", "ascent"} or line.nearby & {"newton", "descent", "ascent"}
    if (
        len(methods) != 1
        or line.tree.op != "rel"
        or line.start is not None
        or line.sign not in ("=", ":=", r"\leftarrow")
    ):
        return None
    head, update = line.tree.args
    current = {one for one in update.find("sym") if stem(one.name) == stem(head.name)} if head.op == "sym" else set()
    if len(current) != 1 or update.has("diff"):
        return None
    [method], [old] = methods, current
    if old.args and free_names(*old.args) != free_names(*head.args):  # x_t in terms of x_0 is many steps
        return None
    for goal in objectives(context):
        body = goal.in_full(context, frozenset([stem(old.name), old.name]))
        variable = unknown_for(old, body) or sym(stem(old.name))
        if variable.name not in body.free or not is_explicit(body):
            continue
        variable = unplaced(variable)
        new = in_terms_of(body, context.table.expanded(replaced(update, {old: variable})))
        if variable.name not in new.free or not is_explicit(new):
            return None
        is_array = bool(context.table.rank(variable.name)) or is_bold(variable.name)
        steps = list(
            _newton_steps(context, body, variable, new, is_array=is_array)
            if method == "newton"
            else _gradient_steps(body, variable, new, is_descent=method == "descent")
        )
        if not steps:
            return None
        is_plain = (method in line.said or line.place.role == "claim") and not line.nearby & {"variant", "constraint"}
        role = "Newton step" if method == "newton" else "gradient step"
        statement, variants = steps[0].statement, tuple(steps[1:])
        return RoleClaim(
            statement,
            f"it must be the {role}",
            goal.is_sure and is_plain,
            variable.free,
            variants=variants,
            factors=new.free,
        )
    return None


def _newton_steps(context: Context, body: Expr, variable: Expr, new: Expr, *, is_array: bool) -> Iterator[Variant]:
    """The step for a root, or for a stationary point, as the words say. If they say neither, either will do."""
    if not new.free <= body.free:
        return
    slope, step = node("diff", body, variable), minus(variable, new)
    optimising = rel(node("mul", node("diff", slope, variable), step), "=", slope)
    solving = rel(node("mul", slope, step), "=", body)
    is_optimising = is_array or bool(context.line.nearby & {*SENSES, "optimum", "stationary", "cost"})
    is_solving = not is_array and "solve" in context.line.nearby
    yield Variant(optimising if is_optimising else solving)
    if is_optimising == is_solving:
        yield Variant(solving if is_optimising else optimising)


def _gradient_steps(body: Expr, variable: Expr, new: Expr, *, is_descent: bool) -> Iterator[Variant]:
    """Its rate is the one symbol that the objective lacks. Authors let that absorb a constant factor."""
    rates = {
        one
        for one in new.find("sym")
        if one.name in new.free - body.free - variable.free and stem(one.name) not in "ijkt"
    }
    if len(rates) != 1:
        return
    change = minus(variable, new) if is_descent else minus(new, variable)
    step = node("mul", unplaced(rates.pop()), node("diff", body, variable))
    yield Variant(rel(change, "=", step))
    counts = {part.args[3] for part in body.find("sum") if part.args[3].op == "sym"}
    counts |= {part.args[1] for part in body.find("div") if part.args[1].op == "sym"}
    factors = [TWO, *sorted(counts, key=repr), *(node("mul", TWO, count) for count in sorted(counts, key=repr))]
    for factor in factors[:5]:
        for scaled in (node("mul", factor, step), node("div", step, factor)):
            yield Variant(rel(change, "=", scaled), excuse="its rate may absorb a constant factor")
