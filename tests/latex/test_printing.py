from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from repair.algebra import read

from percproof.expr.definitions import derivative_at
from percproof.expr.printing import to_latex
from percproof.expr.tree import FUNCTIONS, INFINITY, ONE, TWO, ZERO, fn, node, num, rel, sym
from percproof.latex.parser import parse

a, b, k, x = map(sym, "abkx")
total = node("sum", k, sym("x_{#}", k), ONE, sym("n"))


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (node("add", a, node("neg", node("add", b, x))), "a - (b + x)"),
        (node("mul", TWO, a, num(3)), r"2 a \cdot 3"),
        (node("mul", TWO, num(Fraction(1, 2))), r"2 \cdot \frac{1}{2}"),
        (node("mul", a, total), r"a \sum_{k=1}^{n} x_{k}"),
        (node("mul", total, a), r"\left(\sum_{k=1}^{n} x_{k}\right) a"),
        (node("mul", a, node("dot", b, x)), r"a (b \cdot x)"),
        (node("pow", num(-1), k), "(-1)^{k}"),
        (node("pow", sym(r"\xi_{#}^{#}", k, sym(r"\mu")), TWO), r"(\xi_{k}^{\mu})^{2}"),
        (node("pow", sym(r"\Delta x"), TWO), r"(\Delta x)^{2}"),
        (node("pow", fn("sin", x), TWO), r"\sin^{2}(x)"),
        (node("pow", fn("sin", x), num(-1)), r"(\sin(x))^{-1}"),
        (sym(r"\#_{#}", k), r"\#_{k}"),
        (fn("transpose", node("mul", a, b)), r"(a b)^{\top}"),
        (fn("abs", fn("abs", x)), r"\left||x|\right|"),
        (fn("norm", x, ONE), r"\|x\|_{1}"),
        (node("at", sym("A_{#}", k), ONE, TWO), "(A_{k})_{1,2}"),
        (derivative_at(sym("f"), TWO, 2), "f''(2)"),
        (node("integral", x, node("add", x, a), ZERO, INFINITY), r"\int_{0}^{\infty} (x + a) \, dx"),
        (node("limit", x, x, ZERO, name="+"), r"\lim_{x \to 0^{+}} x"),
        (node("prob", rel(x, "<=", a), rel(b, "!=", a)), r"P(x \leq a \mid b \neq a)"),
        (node("minimise", fn("norm", x), x, b), r"\min_{x, b} \|x\|"),
        (
            node("cases", a, rel(x, ">", ZERO), b),
            r"\begin{cases} a & \text{if } x > 0 \\ b & \text{otherwise} \end{cases}",
        ),
    ],
)
def test_printing(tree, expected):
    assert to_latex(tree) == expected
    assert not parse(expected)[0].sides[0].has("unread")


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_function_is_printed_so_that_it_parses(name):
    count = 2 if ", " in FUNCTIONS[name].partition(")")[0] else 1
    (clause,) = parse(to_latex(fn(name, *(num(7), num(9))[:count])))
    assert sorted(tree.name for tree in clause.sides[0].walk() if tree.op == "num") == ["7", "9"][:count]


def flattened(tree):
    parts = list(map(flattened, tree.args))
    if tree.op in ("add", "mul"):
        parts = [part for child in parts for part in (child.args if child.op == tree.op else [child])]
    return tree.with_args(*parts)


trees = st.recursive(
    st.sampled_from([a, x, sym(r"\mu"), TWO, num(13)]),
    lambda inner: (
        st.builds(node, st.sampled_from(["add", "mul", "div", "pow"]), inner, inner)
        | st.builds(node, st.just("neg"), inner)
        | st.builds(fn, st.just("sqrt"), inner)
        | st.builds(node, st.just("sum"), st.just(k), inner, inner, inner)
    ),
    max_leaves=12,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(trees)
def test_a_printed_tree_is_read_back(tree):
    assert flattened(read(to_latex(tree))) == flattened(tree)
