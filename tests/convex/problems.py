"""Support vector machines as trees, and data to try them on."""

from percproof.engines.convex import ConvexProblem
from percproof.expr.tree import ONE, TWO, ZERO, fn, node, rel, sym

W, B, C, N, I, J = map(sym, "wbCnij")  # noqa: E741


def _sum(index, body):
    return node("sum", index, body, ONE, N)


def _everywhere(*constraints):
    return tuple(node("forall", I, constraint, ONE, N) for constraint in constraints)


def soft_cost(regulariser):
    return node("add", regulariser, node("mul", C, _sum(I, sym("s", I))))


def svm(cost, points, labels, price):
    output = node("add", node("mul", fn("transpose", W), sym("x", I)), B)
    margin = rel(node("add", node("mul", sym("y", I), output), sym("s", I)), ">=", ONE)
    unknowns = {"w": len(points[0]), "b": None, "s": len(points)}
    data = {"x": points, "y": labels, "n": len(points), "C": price}
    return ConvexProblem(node("minimise", cost), _everywhere(margin, rel(sym("s", I), ">=", ZERO)), unknowns, data)


def primal(points, labels, price):
    return svm(soft_cost(node("div", node("pow", fn("norm", W), TWO), TWO)), points, labels, price)


def dual(points, labels, price):
    factors = (sym(name, index) for name in "ay" for index in (I, J))
    quadratic = _sum(I, _sum(J, node("mul", *factors, node("dot", sym("x", I), sym("x", J)))))
    gain = node("add", _sum(I, sym("a", I)), node("neg", node("div", quadratic, TWO)))
    box = _everywhere(rel(ZERO, "<=", sym("a", I)), rel(sym("a", I), "<=", C))
    balance = rel(_sum(I, node("mul", sym("a", I), sym("y", I))), "=", ZERO)
    data = {"x": points, "y": labels, "n": len(points), "C": price}
    return ConvexProblem(node("maximise", gain), (*box, balance), {"a": len(points)}, data)


def random_data(rng, kind):
    count, dimension = rng.randint(3, 10), rng.randint(1, 4)
    entries = (-1, 1) if kind == "corners" else range(-4, 5)
    points = [tuple(rng.choices(entries, k=dimension)) for _ in range(count)]
    if kind == "duplicates":
        points = rng.choices(points[:3], k=count)
    if kind == "collinear":
        points = [tuple(step * entry for entry in points[0]) for step in rng.choices(entries, k=count)]
    if kind == "contradictory":
        points[1] = points[0]
    return points, [1, -1, *rng.choices((1, -1), k=count - 2)]
