"""Words weigh a counterexample. They excuse one where they bear on it, and nowhere else."""

import pytest
from checking import FLAGGED, check_texts, twins

from percproof.checking.score import weights

# As first written, nothing is flagged. As second written, a step is refuted.
WORDINGS = {
    "a quiz": "«Which of these is true?¦Two rules follow.»\n\n1. $(2^3)^2 = 2^5$\n2. $2^3 \\cdot 2^2 = 2^5$",
    "options after an order": "«Tick the correct answer¦We have found this».\n\n(a) $\\int_0^2 x\\,dx = 4$",
    "a pupil's work": r"«A classmate claims¦We find» that $$\frac{d}{dx} e^{2x} = e^{2x}.$$",
    "a mistake that is avoided": (
        r"«It is a mistake to write¦To avoid a mistake, write» $$(u - v)^2 = u^2 - uv + v^2.$$"
    ),
    "a verdict afterwards": r"We get $\sqrt{9 + 16} = 7$. «This is wrong¦This is useful».",
    "a check that fails": r"«For a solution we would need¦We see that» $2^2 + 1 = 4$.",
    "a base": r"«In base 2¦In the base case», $1 + 1 = 10$.",
    "a machine's numbers": r"«With 16-bit integers¦With integers», $65535 + 1 = 0$.",
    "a property of a function": (
        r"«For a convex $f$ we have $$f(x) + f(-x) = 2 f(0) + x^2$$¦This convex bowl has $$\frac{d}{dx} x^4 = 4x^2$$»"
    ),
    "a property in the sentence before": (
        r"«We have centred the inputs¦We have stored the inputs». "
        r"Hence $$\sum_{i=1}^n (x_i - \bar{x})^2 = \sum_{i=1}^n x_i^2 $$"
    ),
    "weights that may sum to one": r"Expanding, $$\sum_{j=1}^m w_j (z_j + c) = \sum_{j=1}^m w_j z_j «+¦-» c.$$",
    "a threshold": r"«For all sufficiently large $n$¦For every positive integer $n$», we have $$n^2 < 2^n.$$",
    "rival cases": r"If $u = 1$ «or $u = 3$, then $u - 1 = 0$ or¦then» $u - 3 = 0$.",
    "a case that is over": (
        "«If $s < 0$, then $r = 0$. If $s > 0$, then $r = s$.¦Let $$r = s + 1.$$» Thus $$r^2 = \\max(s, 0)^2.$$"
    ),
    "an equation to solve": r"«The graphs cross where¦Expanding gives» $$(t + 1)^2 = t^2 + 3t + 1.$$",
    "rounding to a whole number": r"We need $250/8 = «32¦36»$ boxes.",
}
SLIP = r"$$\frac{d}{dx}(x^2 \sin x) = 2x \sin x + x \cos x.$$"
NEUTRAL = [
    "",
    "On a bright morning in the lab,",
    "The increasing, convex base of the equation has",
    "With no mistake so far, we get",
]


@pytest.fixture(scope="module")
def results():
    return check_texts(
        [*(text for pair in WORDINGS.values() for text in twins(pair)), *(f"{words} {SLIP}" for words in NEUTRAL)]
    )


@pytest.mark.parametrize("name", WORDINGS)
def test_words_that_bear_on_a_failure_excuse_it(results, name):
    excused, claimed = (results[text] for text in twins(WORDINGS[name]))
    assert not [result for result in excused if result.verdict in FLAGGED or result.suspect]
    assert "refuted" in {result.verdict for result in claimed}


@pytest.mark.parametrize("words", NEUTRAL)
def test_other_words_hide_no_slip(results, words):
    [result] = results[f"{words} {SLIP}"]
    assert result.verdict == "refuted"
    assert sum(result.score.values()) >= weights().refuted
    assert {"computes", "slip"} <= result.score.keys()
