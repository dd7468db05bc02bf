import pytest
from checking import check_texts
from repair.algebra import exact, holds, read

from percproof.engines import numeric
from percproof.expr.definitions import Definition
from percproof.expr.tree import ONE, Expr, node, sym
from percproof.goals import Budget, Reading, Variable
from percproof.repair.costs import cost_of
from percproof.repair.patches import text_edit
from percproof.repair.repairs import MAX_CANDIDATES, MAX_NODES, find_repairs, mended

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
        ("function", r"\frac{d}{dx} \sin(2x) = 2 \#(2x)", "sin", "cos"),
        ("function", r"\log(a b) = \log a + #", "b", r"\log(b)"),
        ("exponent", r"(a+b)(a-b) = a^2 - b^#", "c", "2"),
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


def test_repairs_come_cheapest_first_with_their_rivals():
    costs = [repair.cost for repair in find_repairs(Reading(read("2(a+b) = -2a - 2b")), holds)]
    assert len(costs) > 1
    assert costs == sorted(costs)
    assert cost_of("sign") <= costs[0] < cost_of("term")


@pytest.mark.parametrize(
    "tex",
    [
        r"\frac{d}{dx} 2^x = 2^x \cdot 2",  # it would gain a function
        r"\frac{2x}{1 + x + x^2} = x + x",  # lose most of a side
        "(a+b)^2 = a^2 - 2ab - b^2",  # need two edits
    ],
)
def test_an_implausible_edit_is_not_offered(tex):
    assert fixes(tex) == []


def test_no_symbol_is_deleted():
    assert all("c" in tex for _, tex in fixes("(a+b)^2 = a^2 + 2ab + b^2 + c"))


def test_the_sides_are_never_made_the_same():
    square = (sym("n"), sym("n"))
    reading = Reading(read("A B = B A"), variables=(Variable("A", shape=square), Variable("B", shape=square)))
    assert find_repairs(reading, lambda edited: len(set(edited.statement.args)) == 1) == ()


@pytest.mark.parametrize("as_implication", [False, True])
@pytest.mark.parametrize(
    ("premise", "wrong", "right"),
    [
        ("2x + 3y = 7z", "2x = 7z + 3y", "2x = 7z - 3y"),
        ("2x + 3y = 7z", "2x = 7z - 3", "2x = 7z - 3y"),
        ("2x + 3y = 17z", "2x = 71z - 3y", "2x = 17z - 3y"),
        ("a x + b y = c", "a x = c - b x", "a x = c - b y"),
        ("3x + 1 = x + 75", "x = 73", "x = 37"),
        ("2 - x > y", "x > 2 - y", "x < 2 - y"),
    ],
)
def test_a_line_is_mended_to_follow_from_the_one_before(premise, wrong, right, as_implication):
    def reading(tex):
        if as_implication:
            return Reading(node("implies", read(premise), read(tex)))
        return Reading(read(tex), assumptions=(read(premise),))

    repairs = find_repairs(reading(wrong), lambda edited: numeric.screen(edited.goal(), Budget()), values=exact)
    assert mended(reading(wrong), repairs[0]) == reading(right)


WRONG_RESULTS = [
    (r"\frac{1}{1+e^{-3}} \approx #", "0.935", "0.953"),
    (r"# \approx \frac{1}{1+e^{-3}}", "0.935", "0.953"),
    (r"\ln 2 - 1 \approx #", "0.307", "-0.307"),
    (r"1 - e^{-1} \approx #\%", "36.8", "63.2"),
    (r"e^{10} \approx # \times 10^{4}", "2.02", "2.20"),
    (r"e^{5} \approx #", "184", "148"),
    (r"\sqrt{2} \sqrt{8} + 1 = #", "4", "5"),
    (r"2 + 3 \cdot 4 = #", "10", "14"),
    (r"\int_0^1 x^2 \, dx = #", r"\frac{2}{5}", r"\frac{1}{3}"),
    (r"3 \begin{pmatrix} 1 & 2 \\ 3 & 9 \end{pmatrix} = \begin{pmatrix} 3 & 6 \\ 9 & # \end{pmatrix}", "72", "27"),
]


def test_a_wrong_result_is_mended_to_the_right_number():
    texts = {f"We get\n$${tex.replace('#', wrong)}$$\n": tex.replace("#", right) for tex, wrong, right in WRONG_RESULTS}
    offered = {text: results[0].fix and results[0].fix.corrected for text, results in check_texts(list(texts)).items()}
    assert offered == texts
