"""Matrices that elimination leads through."""

import pytest
from checking import CONFIRMED, check_texts, twins, verdicts

START = r"\begin{bmatrix} 1 & 2 & 3 \\ 2 & 0 & 2 \end{bmatrix}"
NEXT = r"\begin{bmatrix} 1 & 2 & 3 \\ 0 & -4 & «-4¦4» \end{bmatrix}"
REDUCTIONS = [
    rf"Bring it to echelon form: $${START} \sim {NEXT}$$",
    rf"One row operation gives $${START} \xrightarrow{{R_2 - 2 R_1}} {NEXT}$$",
    rf"We row reduce. $${START} \begin{{array}}{{l}} R_1 \\ R_2 - 2 R_1 \end{{array}} \sim {NEXT}$$",
    rf"作初等行变换： $${START} \to {NEXT}$$",
]
OTHERS = [
    rf"Pooling maps $${START} \to {NEXT}$$",
    rf"With row operations and column operations, $${START} \sim {NEXT}$$",
    r"Their echelon forms differ, but they are similar: "
    r"$$\begin{bmatrix} 1 & 1 \\ 0 & 0 \end{bmatrix} \sim \begin{bmatrix} 1 & «1¦0» \\ 0 & 0 \end{bmatrix}$$",
    rf"Elimination to echelon form, in floating point: $${START} \sim {NEXT.replace('-4 &', '-4.01 &')}$$",
]


@pytest.fixture(scope="module")
def checked():
    return check_texts([one for text in [*REDUCTIONS, *OTHERS] for one in twins(text)])


@pytest.mark.parametrize("text", REDUCTIONS)
def test_a_row_operation_is_checked(checked, text):
    right, wrong = (checked[one] for one in twins(text))
    assert verdicts(right) == {"proved"}
    assert verdicts(wrong) == {"refuted"}
    assert "$-4$ for $4$" in wrong[0].fix.description or "$4$ for $-4$" in wrong[0].fix.description


@pytest.mark.parametrize("text", OTHERS)
def test_another_arrow_between_matrices_is_not(checked, text):
    for one in twins(text):
        assert verdicts(checked[one]).isdisjoint({*CONFIRMED, "refuted"})
