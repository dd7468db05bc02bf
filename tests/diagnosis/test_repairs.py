import pytest
from diagnosis.algebra import exact, holds, read

from percproof.diagnosis.patches import text_edit
from percproof.diagnosis.repairs import MAX_CANDIDATES, MAX_NODES, find_repairs, mended
from percproof.expr.definitions import Definition
from percproof.expr.tree import ONE, Expr, sym
from percproof.goals import Reading, Variable

COUNTERS = (Variable("n", "integer"), Variable("i", "integer", low=ONE, high=sym("n")))


def fixes(tex):
    reading = Reading(read(tex), variables=COUNTERS)
    assert not holds(reading)
    found = []
    for repair in find_repairs(reading, holds, values=exact):
        start, end, new = text_edit(tex, reading.statement, repair.path, repair.replacement)
        found.append((repair.kind, tex[:start] + new + tex[end:]))
        assert holds(Reading(read(found[-1][1])))
    return found


@pytest.mark.parametrize(
    ("kind", "template", "wrong", "right"),
    [
        ("sign", "(a-b)^2 = a^2 # 2ab + b^2", "+", "-"),
        ("sign", r"\frac{1}{x^2} = x^#", "2", "{-2}"),
        ("factor", "(a+b)^2 = a^2 + #ab + b^2", "", "2 "),
        ("factor", r"x(a+b) = ax + #b", "", "x "),
        ("factor", r"\sum_{k=1}^n k = #", "n(n+1)", r"\frac{1}{2} n(n+1)"),
        ("exponent", r"(x y)^3 = x^3 y^#", "2", "3"),
        ("exponent", r"(a+b)(a-b) = a^2 - #", "b", "b^{2}"),
        ("root", r"\sqrt{\frac{x^2}{2}} = \frac{x}{#}", "2", r"\sqrt{2}"),
        ("index", r"\sum_{k=1}^n 2 x_k = 2 \sum_{k=1}^n x_#", "j", "k"),
        ("bound", r"2 \sum_{k=1}^n x_k = \sum_{k=1}^{#} 2 x_k", "n+1", "n"),
        ("fraction", r"\frac{1}{a/b} = #", r"\frac{a}{b}", r"\frac{b}{a}"),
        ("direction", r"a^2 + b^2 # 2ab", r"\le", r"\geq"),
        ("sum", r"\sum_{k=1}^n a x_k = a #x_i", "", r"\sum_{i=1}^{n} "),
        ("term", r"(a+1)(b+1) = ab + a + b#", "", " + 1"),
        ("function", r"\log(a b) = \log a + #", "b", r"\log(b)"),
        ("chain rule", r"\frac{d}{dx} \sin(x^2) = #\cos(x^2)", "", "2 x "),
        ("symbol", r"a(x+y) = ax + a#", "b", "y"),
        ("number", r"\sqrt{4^2 + 5^2} = \sqrt{#}", "35", "41"),
        ("number", r"17 \cdot 23 = #", "381", "391"),
        ("number", r"7340033 = # \cdot 2^{20} + 1", "2", "7"),
        ("factor", r"\frac{a+b}{2} + \frac{a-b}{2} = #", r"\frac{a}{2}", "a"),
        ("number", r"\frac{3}{8} = #", "0.357", "0.375"),
        ("number", r"\frac{2}{x+3} + \frac{1}{x+3} = \frac{#}{x+3}", "4", "3"),
    ],
)
def test_a_slip_is_undone(kind, template, wrong, right):
    assert fixes(template.replace("#", wrong))[0] == (kind, template.replace("#", right))


def test_either_side_may_be_at_fault():
    assert {tex for _, tex in fixes("2(a+b) = -2a - 2b")} >= {"-2(a+b) = -2a - 2b", "2(a+b) = 2a + 2b"}


def test_the_same_slip_twice():
    assert ("symbol", "(a+x)^2 = a^2 + 2ax + x^2") in fixes("(a+x)^2 = a^2 + 2ay + y^2")


@pytest.mark.parametrize(
    "tex",
    ["x^2 - 5x + 6 = 0", "y = 2x", "a + b = b - a", "x + y = 0", "a b = 1", "x - y > 0", "x y \\le 1", "x + 1 = 3"],
)
def test_an_equation_or_a_constraint_is_no_slip(tex):
    assert fixes(tex) == []


def test_a_definition_is_edited_only_if_it_is_editable():
    reading = Reading(read("c^2 = a^2 - 2ab + b^2"), (Definition(sym("c"), read("a + b")),))
    assert {repair.part for repair in find_repairs(reading, holds)} == {-1}
    repair = next(repair for repair in find_repairs(reading, holds, [0]) if repair.part == 0)
    assert mended(reading, repair).statement == reading.statement
    assert holds(mended(reading, repair))


def test_a_factor_may_come_from_a_definition():
    reading = Reading(read("c = b x_i + b"), (Definition(sym("c"), read("b (y_i x_i + 1)")),))
    assert mended(reading, find_repairs(reading, holds)[0]).statement == read("c = y_i b x_i + b")


def test_what_the_author_did_not_write_is_not_edited():
    statement = read("(a-b)^2 = a^2 + 2ab + b^2")
    assert find_repairs(Reading(statement), holds)
    assert not find_repairs(Reading(Expr.from_data(statement.to_data())), holds)


def test_the_search_is_bounded():
    tried = []
    terms = " + ".join(f"{k} x^{{{k}}} y" for k in range(2, 20))
    assert find_repairs(Reading(read(f"a b = {terms}")), tried.append) == ()
    assert MAX_CANDIDATES // 2 < len(set(tried)) <= MAX_CANDIDATES
    assert find_repairs(Reading(read("a = " + "x + " * MAX_NODES + "y")), lambda _: True) == ()
