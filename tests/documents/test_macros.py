import pytest
from documents.streams import formulas, texs

from percproof.documents.reading import read_text


@pytest.mark.parametrize("format", ["markdown", "latex"])
@pytest.mark.parametrize(
    ("definitions", "call", "expected"),
    [
        (r"\newcommand{\R}{\mathbb{R}}", r"\R^n \Rightarrow", r"\mathbb{R}^n \Rightarrow"),
        (r"\newcommand*\d[2]{\frac{d#1}{d#2}}", r"\d{f_{1}} x", r"\frac{df_{1}}{dx}"),
        (r"\renewcommand{\xi}[1][i]{x^{(#1)}}", r"\xi + \xi[j]", r"x^{(i)}+ x^{(j)}"),
        (r"\newcommand{\a}{1} \providecommand{\a}{2} \providecommand{\b}{3}", r"\a\b", "13"),
        (r"\def\ip#1#2{\langle#1,#2\rangle}", r"\ip xy z", r"\langle x,y\rangle z"),
        (r"\def\a{1} \let\b=\a \def\a{2}", r"\a\b", "21"),
        (r"\let\old\vec \renewcommand{\vec}[1]{\old{\bm{#1}}}", r"\vec x", r"\vec{\bm{x}}"),
        (r"\DeclareMathOperator*{\am}{arg\,max}", r"\am_x", r"\operatorname*{arg\,max}_x"),
        (r"\DeclarePairedDelimiter\abs{|}{|}", r"\abs*{x}\abs[\big]{y}", r"\left| x \right|\left| y \right|"),
        (r"\def\sq#1{{#1}^2}", r"\sq{\sq{x}}", "{{x}^2}^2"),
        (r"\def\s{a+b} \def\t{cd}", r"\frac\s\t + \frac{1}\t", "\\frac{a+b}{cd} + \\frac{1}{cd}"),
        ("\\newcommand{\\a}{% why\n\\ensuremath{x}\\xspace}", r"\a", "{x}"),
    ],
)
def test_expansion(definitions, call, expected, format):
    assert texs(f"{definitions} ${call}$", format) == [expected]
    assert texs(f"$${definitions}$$ ${call}$", format) == [expected]


def test_a_definition_holds_from_its_place_to_the_next():
    assert texs(r"$\a$ $\def\a{1} \a$ $\renewcommand{\a}{2}$ $\a$") == [r"\a", "1", "2"]


def test_an_argument_keeps_its_place_and_a_body_takes_the_calls():
    document = read_text(r"\def\sq#1{(#1)^2} $1 + \sq{a - \beta}$")
    (formula,) = formulas(document)

    def source(part):
        start = formula.tex.index(part)
        return document.text[slice(*formula.source_span(start, start + len(part)))]

    assert [source(part) for part in ("1 +", "-", r"\beta", "^2")] == ["1 +", "-", r"\beta", r"\sq{a - \beta}"]


@pytest.mark.parametrize(
    ("definitions", "call", "problem"),
    [
        (r"\def\a{\a}", r"\a", "calls itself"),
        (r"\def\a{x\b} \def\b{\a y}", r"\a", "calls itself"),
        (r"\def\a#1{\a{#1#1}}", r"\a x", "limit of 40,000 tokens"),
        (r"\def\a#1{#1#1#1#1#1#1}", r"\a{\a{\a{\a{\a{\a{\a{x}}}}}}}", "limit of 40,000 tokens"),
        (r"\def\a#1#2{#1}", r"\a{x}", "lacks an argument"),
        (r"\def\a#1{#1}", r"\a{x", "lacks an argument"),
        (r"\def\a(#1){#1}", r"\a(x)", "delimited parameters"),
        ("", "x+" * 10_000 + "x", "limit of 20,000 characters"),
        (r"\def\a{\alpha\alpha}", r"\a" * 2000, "limit of 20,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_formula_past_a_limit_costs_only_itself(definitions, call, problem):
    failed, following = formulas(read_text(f"{definitions} $${call}$$ $y$"))
    assert problem in failed.problem
    assert (following.tex, following.problem) == ("y", "")


def test_a_formula_at_the_limit_is_read():
    assert texs(f"$${'x' * 20_000}$$") == ["x" * 20_000]
