"""Sums over any number of points, in any dimension, as sympy polynomials.

sympy's own `Sum` captures bound indices. Here a term that has the factor `over(k)` is summed over k, and vectors enter
only through their inner products, so neither the number of points nor the dimension is ever fixed.
"""

from collections.abc import Mapping
from fractions import Fraction
from itertools import permutations
from typing import Literal, TypeAlias

import sympy

from percproof.expr.tree import ONE, TWO, ZERO, Expr, fn, joined, literal, node, num, sym
from percproof.subjects.svm.vocabulary import BIAS, LABEL, MULTIPLIER, POINT, SIZE, SLACK, WEIGHTS, NotUnderstood

Form: TypeAlias = sympy.Expr
Expansion = dict[Form, Form]  # a product of sums, unknowns and data, to its constant coefficient
Shape = Literal["scalar", "column", "row"]

over, x, y, xi, a, output, overlap = sympy.symbols("over x y xi a output overlap", cls=sympy.Function)
w, b = sympy.Dummy("w"), sympy.Dummy("b")
length = sympy.Dummy("length", positive=True)  # |w|; `output(i)` is w.x_i, and `overlap(i, j)` is x_i.x_j
size = sympy.Symbol(SIZE.name, positive=True)
each = sympy.Dummy("i")  # the free index of what holds at every point
BOUND = (sympy.Dummy("i"), sympy.Dummy("j"), sympy.Dummy("k"))

_FAMILIES = {MULTIPLIER: a, LABEL: y, SLACK: xi, POINT: x}
_VARYING = (over, x, y, xi, a, output, overlap, w, b, length)


def form(tree: Expr, shape: Shape = "scalar") -> Form:
    """The value of a tree in standard names, or of the body of a forall, with `each` as its index."""
    indices = {tree.args[0].name: each} if tree.op == "forall" else {}
    value, found = _translate(tree.args[1] if indices else tree, indices)
    if found != shape:
        raise NotUnderstood(f"it is not a {shape}")
    return value


def total(summand: Form) -> Form:
    """The sum over all points of a form in `each`."""
    index = sympy.Dummy()
    return over(index) * summand.xreplace({each: index})


def inner(left: Form, right: Form) -> Form:
    left, right = sympy.expand(left), sympy.expand(apart(right))
    return sympy.Add(
        *(left.coeff(u) * right.coeff(v) * _product(u, v) for u in (w, *left.atoms(x)) for v in (w, *right.atoms(x)))
    )


def apart(value: Form) -> Form:
    """With bound indices of its own, so that it can be multiplied by itself."""
    return value.xreplace({marker.args[0]: sympy.Dummy() for marker in value.atoms(over)})


def terms(value: Form) -> Expansion:
    """The normal form. Equal normal forms mean equal values for all sizes, given that each label is 1 or -1."""
    found: Expansion = {}
    for term in sympy.Add.make_args(sympy.expand(value)):
        coefficient, product = term.as_independent(*_VARYING, as_Add=False)
        product = product.replace(lambda part: part.is_Pow and part.base.func == y, lambda p: p.base ** (p.exp % 2))
        for marker in product.atoms(over):
            if not (product / marker).has(*marker.args):
                coefficient, product = coefficient * size, product / marker
        product = _renumbered(product)
        found[product] = found.get(product, 0) + coefficient
    tidied = ((product, tidy(found[product])) for product in sorted(found, key=sympy.default_sort_key))
    return {product: coefficient for product, coefficient in tidied if coefficient != 0}


def from_terms(parts: Expansion) -> Form:
    return sympy.Add(*(product * coefficient for product, coefficient in parts.items()))


def tidy(constant: Form) -> Form:
    return sympy.factor(constant) if constant.has(sympy.Add) else constant


def ratio(top: Expansion, bottom: Expansion) -> Form | None:
    """The constant that one is of the other, if there is one."""
    ratios = {tidy(top[product] / bottom[product]) for product in top} if top.keys() == bottom.keys() else set()
    return ratios.pop() if len(ratios) == 1 else None


def degree(product: Form) -> int:
    """In the multipliers."""
    return sum(int(power) for base, power in product.as_powers_dict().items() if base.func == a)


def tree_of(parts: Expansion) -> Expr:
    """In standard names, with the terms of lowest degree first."""
    ordered = sorted(parts.items(), key=lambda item: degree(item[0]))
    return joined("add", [_term_tree(product, coefficient) for product, coefficient in ordered] or [ZERO])


def constant_tree(value: Form) -> Expr:
    if value.could_extract_minus_sign():
        return node("neg", constant_tree(-value))
    top, bottom = sympy.fraction(sympy.together(value))
    if bottom != 1:
        return node("div", constant_tree(top), constant_tree(bottom))
    if value.is_Integer or value.is_Symbol:
        return num(int(value)) if value.is_Integer else sym(value.name)
    return node({sympy.Add: "add", sympy.Mul: "mul", sympy.Pow: "pow"}[value.func], *map(constant_tree, value.args))


def _translate(tree: Expr, indices: Mapping[str, Form]) -> tuple[Form, Shape]:
    if tree.op == "num":
        return sympy.Rational(Fraction(tree.name)), "scalar"
    if tree.op == "sym":
        shape: Shape = "column" if tree.name in (WEIGHTS.name, POINT) else "scalar"
        if tree.name in _FAMILIES and len(tree.args) == 1:
            return _FAMILIES[tree.name](indices[tree.args[0].name]), shape
        if not tree.args:
            return {WEIGHTS: w, BIAS: b}.get(tree, sympy.Symbol(tree.name, positive=True)), shape
    elif tree.op == "pow" and tree.args[0].name == "norm" and literal(tree.args[1]) == 2:
        inside, *order = tree.args[0].args
        if order in ([], [TWO]):
            return _translate(fn("inner", inside, inside), indices)
    elif tree.op == "sum":
        index = sympy.Dummy()
        body, shape = _translate(tree.args[1], {**indices, tree.args[0].name: index})
        return over(index) * body, shape
    elif tree.name != "norm" or all(literal(order) == 2 for order in tree.args[1:]):
        return _operation(tree.name or tree.op, [_translate(child, indices) for child in tree.args])
    raise NotUnderstood("it has a norm that is not Euclidean, or a symbol with two indices")


def _operation(name: str, parts: list[tuple[Form, Shape]]) -> tuple[Form, Shape]:
    match name, parts:
        case "add", [(_, shape), *rest] if all(other == shape for _, other in rest):
            return sympy.Add(*(value for value, _ in parts)), shape
        case "neg", [(value, shape)]:
            return -value, shape
        case ("dot" | "inner", [(u, "column"), (v, "column")]) | ("dot" | "mul", [(u, "row"), (v, "column")]):
            return inner(u, v), "scalar"
        case "dot" | "mul", [(u, "scalar"), (v, shape)] | [(u, shape), (v, "scalar")]:
            return u * v, shape
        case "mul", [first, second, third, *rest]:
            return _operation("mul", [_operation("mul", [first, second]), third, *rest])
        case "div", [(u, shape), (v, "scalar")] if v.is_positive:
            return u / v, shape
        case "pow", [(u, "scalar"), (power, "scalar")] if power == 2:
            return u * apart(u), "scalar"
        case "pow", [(u, "scalar"), (power, "scalar")] if u.is_positive and power.is_Rational and abs(power) < 9:
            return u**power, "scalar"
        case "sqrt", [(u, "scalar")] if u.is_positive:
            return sympy.sqrt(u), "scalar"
        case "transpose", [(value, "column" | "row" as shape)]:
            return value, "row" if shape == "column" else "column"
        case "norm" | "abs", [(value, "column"), *_] if value == w:
            return length, "scalar"
    raise NotUnderstood(f"its use of {name} is not one that an SVM has")


def _product(u: Form, v: Form) -> Form:
    indices = u.args + v.args
    return {1: output, 2: overlap}[len(indices)](*indices) if indices else length**2


def _renumbered(product: Form) -> Form:
    """The first, in sympy's order, of the ways to name the bound indices."""
    indices = [marker.args[0] for marker in product.atoms(over)]
    if len(indices) > len(BOUND):
        raise NotUnderstood("its sums are nested too deeply")
    namings = (
        product.xreplace(dict(zip(indices, names, strict=True))) for names in permutations(BOUND[: len(indices)])
    )
    symmetric = (p.replace(overlap, lambda *pair: overlap(*sorted(pair, key=(each, *BOUND).index))) for p in namings)
    return min(symmetric, key=sympy.default_sort_key)


def _term_tree(product: Form, coefficient: Form) -> Expr:
    if coefficient.could_extract_minus_sign():
        return node("neg", _term_tree(product, -coefficient))
    powers, factors = product.as_powers_dict(), []
    for name, family in (*_FAMILIES.items(), ("", overlap)):
        for atom in sorted(product.atoms(family), key=str):
            indices = [sym(index.name) for index in atom.args]
            factor = sym(name, *indices) if name else fn("inner", *(sym(POINT, index) for index in indices))
            factors.append(factor if powers[atom] == 1 else node("pow", factor, num(int(powers[atom]))))
    if not factors:
        return constant_tree(coefficient)
    body = joined("mul", factors)
    for index in reversed(BOUND[: len(product.atoms(over))]):
        body = node("sum", sym(index.name), body, ONE, SIZE)
    return body if coefficient == 1 else node("mul", constant_tree(coefficient), body)
