"""Linear forms in plain symbols, for arithmetic on indices."""

from fractions import Fraction

from percproof.expr.tree import ZERO, Expr, joined, literal, node, num, sym

Linear = dict[str, Fraction]  # a symbol's name to its non-zero coefficient; "" has the constant


def linear(tree: Expr) -> Linear | None:
    if (value := literal(tree)) is not None:
        return {"": value} if value else {}
    if tree.op == "sym" and not tree.args:
        return {tree.name: Fraction(1)}
    parts = [form for child in tree.args if (form := linear(child)) is not None]
    if len(parts) < len(tree.args):
        return None
    if tree.op == "neg":
        return minus({}, parts[0])
    if tree.op == "add":
        total: Linear = {}
        for part in parts:
            total = plus(total, part)
        return total
    if tree.op == "mul" and len(parts) == 2 and set(parts[0]) == {""}:
        return {name: parts[0][""] * coefficient for name, coefficient in parts[1].items()}
    return None


def minus(left: Linear, right: Linear) -> Linear:
    return plus(left, {name: -coefficient for name, coefficient in right.items()})


def plus(left: Linear, right: Linear) -> Linear:
    total = left | {name: left[name] + one if name in left else one for name, one in right.items()}
    return {name: coefficient for name, coefficient in total.items() if coefficient}


def from_linear(form: Linear) -> Expr:
    terms = []
    for name, coefficient in sorted(form.items(), key=lambda item: (item[1] < 0, not item[0])):
        size = abs(coefficient)
        term = num(size) if not name else sym(name) if size == 1 else node("mul", num(size), sym(name))
        terms.append(node("neg", term) if coefficient < 0 else term)
    return joined("add", terms) if terms else ZERO


def tidied(tree: Expr) -> Expr:
    """With each linear sum in its one form."""
    if not tree.has("add"):
        return tree
    form = linear(tree) if tree.op == "add" else None
    return tree.map(tidied) if form is None else from_linear(form)
