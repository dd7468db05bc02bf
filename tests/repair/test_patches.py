import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from repair.algebra import read, value

from percproof.expr.printing import to_latex
from percproof.expr.tree import Expr, node, num, sym
from percproof.repair.patches import text_edit


def patched(text, root, path, replacement):
    change = text_edit(text, root, path, Expr.from_data(replacement.to_data()))
    return change and text[: change[0]] + change[2] + text[change[1] :]


@pytest.mark.parametrize(
    ("text", "path", "replacement", "expected"),
    [
        ("a+b", (1,), "-b", "a-b"),
        ("a - b", (1,), "b", "a + b"),
        ("-a + b", (0,), "a", "a + b"),
        ("2 x", (1,), "x + 1", "2 (x + 1)"),
        ("2[x]", (1,), "x + 1", "2[x + 1]"),
        ("2[a+b]", (1,), "(a+b)^2", "2[a+b]^{2}"),
        ("a = [1 - x]", (1,), "b (1 - x)", "a = b [1 - x]"),
        (r"\text{sech}(x)", (), r"(\sech x)^2", r"\text{sech}^{2}(x)"),
        ("x^2", (0,), "2 x", "(2 x)^2"),
        ("x^2", (1,), "n - 1", "x^{n - 1}"),
        (r"\frac12", (0,), "10", r"\frac{10}2"),
        ("a/b", (1,), "2 b", "a/(2 b)"),
        (r"\sin x", (0,), "x + 1", r"\sin (x + 1)"),
        (r"\alpha\beta", (1,), "x", r"\alpha x"),
        (r"2\left[ a+b \right]\,c", (), "(a + b) c", r"\left[ a+b \right]\,c"),
        (r"\dfrac{α}{b} + c", (0,), r"\frac{\alpha}{b} y", r"\dfrac{α}{b} y + c"),
        ("a \\\\\n & + b + c", (), "a + b", "a \\\\\n & + b"),
        (r"\sin{x}", (), r"\cos x", r"\cos{x}"),
        (r"a &\leqslant b", (), "a > b", "a &> b"),
    ],
)
def test_the_authors_text_is_kept(text, path, replacement, expected):
    assert patched(text, read(text), path, read(replacement)) == expected


def test_the_change_is_as_small_as_it_can_be():
    assert text_edit("(a + b)c", read("(a + b)c"), (0, 1), read("-b")) == (3, 4, "-")


def test_a_macro_is_replaced_whole_or_not_at_all():
    text, call = r"\both + c", (0, 5)
    a, b = (sym(name).with_span(call) for name in "ab")
    product = Expr("add", (Expr("mul", (a, b), span=call), sym("c").with_span((8, 9))), span=(0, 9))
    assert patched(text, product, (0, 1), sym("y")) == "a y + c"
    assert patched(text, product, (1,), sym("y")) == r"\both + y"
    assert patched(text, product.with_span(None).with_args(a, b), (1,), sym("y")) is None


def test_text_that_is_read_twice_changes_in_both_places_or_not_at_all():
    text, x = r"\twice{x}", sym("x").with_span((7, 8))
    root = node("mul", x, x)
    assert patched(text, root, (), read("y y")) == r"\twice{y}"
    assert patched(text, root, (0,), sym("y")) is None


def test_both_signs_are_kept():
    text = r"\mp x"
    root = Expr("neg", (sym("x").with_span((4, 5)),), span=(0, 5))
    assert patched(text, root, (0,), read("2 x")) == r"\mp 2 x"
    assert patched(text, root, (), sym("x")) is None


trees = st.recursive(
    st.sampled_from([sym("a"), sym("x"), sym(r"\mu"), num(2), num(13)]),
    lambda inner: (
        st.builds(node, st.sampled_from(["add", "mul", "div"]), inner, inner)
        | st.builds(node, st.just("neg"), inner)
        | st.builds(node, st.just("pow"), inner, st.just(num(2)))
    ),
    max_leaves=7,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(trees, trees, st.integers(0, 50))
def test_the_patched_text_has_the_value_of_the_edited_tree(tree, replacement, pick):
    text = to_latex(tree)
    root = read(text)
    paths = [path for path, _ in root.paths()]
    path = paths[pick % len(paths)]
    wanted, world = root.replaced(path, replacement), {"a": 0.71, "x": 1.37, r"\mu": 2.93}
    try:
        expected = value(wanted, world)
    except (ArithmeticError, ValueError):
        return
    result = text if wanted == root else patched(text, root, path, replacement)
    assert value(read(result), world) == pytest.approx(expected)
