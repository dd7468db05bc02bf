"""A printed tree, read as an author's formula, is the same tree."""

from hypothesis import given, settings
from hypothesis import strategies as st

from percproof.documents.reading import read_text
from percproof.expr.printing import to_latex
from percproof.expr.tree import TWO, Expr, fn, node, num, rel, sym
from percproof.steps.interpretation import interpret

a, b, k, n, t, x = map(sym, "abkntx")
UNARY = ["sqrt", "abs", "floor", "exp", "log", "sin", "tanh", "arctan", "erf", "sgn", "factorial"]


def read_back(tree):
    document = read_text(
        f"<!-- percproof: claim for all values -->\n$${to_latex(rel(node('add', a, x), '=', tree))}$$\n"
    )
    (step,) = interpret(document, {}).steps
    return step.tree.args[1]


def flattened(tree):
    """Text does not show how a sum or a product is grouped, nor which kind of product stands between scalars."""
    op = "mul" if tree.op == "dot" else tree.op
    parts = list(map(flattened, tree.args))
    if op in ("add", "mul"):
        parts = [part for child in parts for part in (child.args if child.op == op else [child])]
    return Expr(op, tuple(parts), tree.name)


def compounds(inner):
    return st.one_of(
        st.builds(node, st.sampled_from(["add", "mul", "div", "pow"]), inner, inner),
        st.builds(node, st.just("neg"), inner),
        st.builds(fn, st.sampled_from(UNARY), inner),
        st.builds(fn, st.sampled_from(["binom", "max"]), inner, inner),
        st.builds(node, st.sampled_from(["sum", "prod"]), st.just(k), inner, st.just(TWO), st.just(n)),
        st.builds(node, st.just("integral"), st.just(t), inner, inner, inner),
        st.builds(node, st.just("limit"), st.just(t), inner, st.just(TWO)),
        st.builds(lambda body: node("diff", node("add", x, body), x), inner),
        st.builds(lambda yes, no: node("cases", yes, rel(x, ">", b), no), inner, inner),
    )


atoms = st.sampled_from([a, x, TWO, num(13), Expr("const", name="pi"), Expr("num", name="0.50"), sym("w_{#}", n)])


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.recursive(atoms, compounds, max_leaves=6))
def test_a_printed_tree_is_read_back(tree):
    assert flattened(read_back(tree)) == flattened(tree), to_latex(tree)
