"""The textbook's primal, in standard names."""

from percproof.expr.tree import ONE, TWO, ZERO, Expr, fn, node, rel, sym
from percproof.subjects.svm.vocabulary import BIAS, LABEL, POINT, SIZE, SLACK, WEIGHTS, Trees

HALF = node("div", ONE, TWO)


def usual_primal(on_norm: Expr = HALF, on_slack: Expr | None = None, *, bias: bool = True) -> Trees:
    """Without a price on slack, the margin is hard."""
    i = sym("i")
    slack, output = sym(SLACK, i), node("mul", fn("transpose", WEIGHTS), sym(POINT, i))
    agreement = node("mul", sym(LABEL, i), minus(output, BIAS) if bias else output)
    cost, constraints = node("mul", on_norm, norm_squared(WEIGHTS)), [rel(agreement, ">=", ONE)]
    if on_slack is not None:
        cost = node("add", cost, node("mul", on_slack, node("sum", i, slack, ONE, SIZE)))
        constraints = [rel(agreement, ">=", minus(ONE, slack)), rel(slack, ">=", ZERO)]
    return (node("minimise", cost), *(node("forall", i, constraint, ONE, SIZE) for constraint in constraints))


def minus(left: Expr, right: Expr) -> Expr:
    return node("add", left, node("neg", right))


def norm_squared(vector: Expr) -> Expr:
    return node("pow", fn("norm", vector), TWO)
