"""Ways in which our libraries mislead, tried from an author's text. Those of one engine are in its own tests."""

import pytest
from checking import CONFIRMED, FLAGGED, check_texts, twins, verdicts

TRAPS = {
    "a sum renamed and shifted": (
        r"\sum_{j=0}^{p-1} \binom{p-1}{j} c_{N-1-j} = \sum_{k=1}^{p} \binom{p-1}{k-1} c_{N«-¦+»k}"
    ),
    "more dummies than are worth permuting": (
        r"\left(\sum_{i=1}^n x_i\right)^{6} = \left(\sum_{j=1}^n x_j\right)^{2} \left(\sum_{k=1}^n x_k\right)^{«4¦3»}"
    ),
    "a weighted alternating row at 1": r"\sum_{k=0}^{p+1} (-1)^k k \binom{p«+1¦»}{k} = 0",
    "a negative top": r"\binom{-1}{2} = «1¦0»",
    "a decimal is not a float": r"1 + 0.00000000000000000001 - 1 «>¦\leq» 0",
    "a ball is not unequal to its own value": r"(\sqrt{2})^2 «=¦\neq» 2",
    "a ball's comparison is not negated": r"(\sqrt{2})^2 «\leq¦<» 2",
    "a power of a ball around 0": r"(\sin(1) - \sin(1))^2 + «1¦2» = 1",
    "a difference below 53 bits": r"1 - \tanh(30) «>¦\leq» 0",
    "tanh by exponentials": r"\tanh x = \frac{e^x «-¦+» e^{-x}}{e^x + e^{-x}}",
    "the logistic function by tanh": r"\frac{1}{1 + e^{-«2x¦x»}} = \frac{1 + \tanh x}{2}",
    "a large power": r"(x+y+a+b+1)^{40} = (x+y+a+b+1)^{20} (x+y+a+b«+¦-»1)^{20}",
    "a logarithm of a product": r"\log(x^2 y^2) = 2\log|x| + «2¦»\log|y|",
    "an irrational premise": r"x^2 = 2 \Rightarrow x^4 = «4¦2»",
    "a name that is code": r"\text{exit}(x) + \text{exit}(x) = «2¦3» \text{exit}(x)",
}
UNDEFINED = [
    r"\frac{1}{x-x} = \frac{2}{x-x}",
    r"\log(-x^2-1) - \log(-x^2-1) = 0",
    r"\tanh(\operatorname{artanh}(2)) = 2",
]


def claimed(formula):
    return f"Let $p$ be a positive integer.\n\n<!-- percproof: claim for all values -->\n$${formula}$$"


@pytest.fixture(scope="module")
def results():
    formulas = [*(version for formula in TRAPS.values() for version in twins(formula)), *UNDEFINED]
    return check_texts([claimed(formula) for formula in formulas])


@pytest.mark.parametrize("name", TRAPS)
def test_the_truth_is_not_flagged_and_its_twin_not_confirmed(results, name):
    right, wrong = (verdicts(results[claimed(version)]) for version in twins(TRAPS[name]))
    assert right & CONFIRMED
    assert not right & FLAGGED
    assert not wrong & CONFIRMED


@pytest.mark.parametrize("formula", UNDEFINED)
def test_what_is_nowhere_defined_is_not_confirmed(results, formula):
    assert verdicts(results[claimed(formula)]) - {"given"} == {"undecided"}
