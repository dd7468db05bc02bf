from xml.etree.ElementTree import fromstring

import pytest

from percproof.output.pages.mathml import typeset, typeset_change, typeset_numbered, typeset_text


def tree(markup):
    return fromstring(f"<p>{str(markup).replace('&nbsp;', ' ')}</p>")


def text(element):
    return "".join(element.itertext())


@pytest.mark.parametrize(
    ("tex", "shown"),
    [
        (r"\mathbf{xy} \mathbb{RC}", "𝐱𝐲ℝℂ"),
        (r"X \sim Y \not= Z", "X∼Y≠Z"),
        (r"a < b \label{first} \nonumber", "a<b"),
        (r"\text{if $x^2$ is}", "if x2 is"),
        (r"\abs{x+y}", r"\abs{x+y}"),
        (r"a \overset{\eqref{b}}{=} c", "a=(b)c"),
        (r"\class{blue}{w}", "w"),
        (r"\text{<b>x</b>}", "<b>x</b>"),
    ],
)
def test_what_is_shown(tex, shown):
    assert text(tree(typeset(tex))) == shown
    assert tree(typeset(tex)).find("math") is not None


@pytest.mark.parametrize("environment", ["aligned", "align", "eqnarray*", "split"])
def test_a_derivation_has_two_columns_and_no_numbers(environment):
    table = tree(typeset(rf"\begin{{{environment}}} [a] &= b \\[2pt] &= c \end{{{environment}}}", True))
    assert [[text(cell) for cell in row] for row in table[0]] == [["[a]", "=b"], ["", "=c"]]


def test_a_chain_can_break_only_at_its_outer_relations():
    assert [text(part) for part in tree(typeset(r"2a = P(b < 1) \leq c")).iter("math")] == ["2a", "=P(b<1)", "≤c"]


@pytest.mark.parametrize("tex", [r"\left( x", "x^", r"\href{javascript:x}{y}", r"\def\a{\a\a}\a", "{" * 3000])
def test_what_cannot_be_typeset_is_shown_as_its_source(tex):
    assert tree(typeset(tex)).findtext("code") == tex


def test_a_power_of_a_binomial_has_one_base():
    assert len(tree(typeset(r"\binom{n}{k}^2")).find(".//msup")) == 2


def test_only_the_change_is_marked():
    before, after = (tree(side).findall(".//*[@class='changed']") for side in typeset_change("a + b^2", "a - b^2"))
    assert [text(part) for part in before + after] == ["+", "−"]


def test_a_number_goes_over_its_sign():
    marked = tree(typeset_numbered(r"a = b \class{1}{\leq} c", True, ["refuted"]))
    assert [(text(sign), sign.get("class")) for sign in marked.iter("mover")] == [("≤①", "numbered refuted")]


def test_a_message_is_text_with_formulas():
    message = tree(typeset_text("<b> is $x$, for $5"))
    assert [child.tag for child in message] == ["math"]
    assert text(message) == "<b> is x, for $5"


@pytest.mark.parametrize(
    ("tex", "classes"),
    [
        (r"\overline{z+w} \underline{x} \bar{xy}", ["wide rule"] * 3),
        (r"\widehat{AB} \widetilde{AB} \vec{AB}", ["wide hat", "wide tilde", "wide right"]),
        (r"\bar{x} \hat{x_i} \vec{v} \overset{\sim}{ab}", [None] * 4),
    ],
)
def test_a_mark_is_wide_only_over_several_symbols_or_as_a_line(tex, classes):
    assert [one.get("class") for one in tree(typeset(tex)).iter() if one.tag in ("mover", "munder")] == classes


def test_an_augmented_matrix_keeps_its_line():
    cells = tree(typeset(r"\begin{array}{cc|c} 1 & 2 & 3 \end{array}")).iter("mtd")
    assert [cell.get("class", "").strip() for cell in cells] == ["", "ruled-right", ""]


def test_a_long_product_can_break_between_its_factors_but_not_after_a_function():
    pieces = tree(typeset(r"\frac{a+b+c}{d+e+f+g} f(x + y + z + w + v) \cdot h")).iter("math")
    assert [text(piece) for piece in pieces] == ["a+b+cd+e+f+g", "f(x+y+z+w+v)", "⋅h"]
