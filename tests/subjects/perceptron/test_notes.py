"""Formulas in the perceptron's models and under its duties: each is confirmed, and its false twin refuted."""

import pytest
from checking import CONFIRMED, FLAGGED, check_texts, twins, verdicts

RUN = "# The perceptron\n\nHere is a proof of convergence on the patterns $x^\\mu$.\n\n"
COST = (
    "# The perceptron\n\nLet $g(h) = \\tanh h$. Gradient descent lowers the cost\n\n"
    "$$E = \\frac{1}{2} \\sum_{i\\mu} (\\zeta_i^\\mu - O_i^\\mu)^2.$$\n\n"
)
COUNT = "# The perceptron\n\nWe count dichotomies, and then take the Gaussian limit.\n\n"
CLAIMS = {
    "vectors and their entries": RUN + r"$$\vec{w} \cdot \vec{x}^\mu = «¦2»\sum_k w_k x_k^\mu$$",
    "weights after training": RUN + r"$$\vec{w} = «\eta¦\eta^2» \sum_\mu M^\mu \vec{x}^\mu$$",
    "length of the weights": RUN + r"$$\|\vec{w}\|^2 \leq M «N¦» \eta (\eta + 2\kappa)$$",
    "number of updates": RUN + r"$$M \leq «N¦» \frac{1 + 2\kappa/\eta}{D_{\text{max}}^2}$$",
    "rate of growth": RUN + r"$$\vec{w} \cdot \vec{w}^* \sim «M¦M^2»$$",
    "update for one pattern": COST
    + r"The rule is $$\Delta w_{ik} = \eta (\zeta_i^\mu - O_i^\mu) «(1 - (O_i^\mu)^2)¦» \xi_k^\mu$$",
    "order of indices": COST + r"So $$\frac{\partial h_i^\mu}{\partial «w_{ik}¦w_{ki}»} = \xi_k^\mu$$",
    "recursion": COUNT + r"$$C(p+1, N) = C(p, N) + C(p, N-«1¦2»)$$",
    "limit": COUNT
    + r"$$\frac{C(p,N)}{2^p} \approx \frac12 + \frac12 \text{erf}\left(\frac{2N - p}{\sqrt{«2¦»p}}\right)$$",
    "distribution function": COUNT + r"Let $\Phi(u) = \frac12 (1 + \text{erf}(u / «\sqrt{2}¦2»))$.",
}


@pytest.fixture(scope="module")
def results():
    return check_texts([version for text in CLAIMS.values() for version in twins(text)], ("perceptron",))


@pytest.mark.parametrize("name", CLAIMS)
def test_the_true_claim_is_confirmed_and_its_twin_refuted(results, name):
    right, wrong = (verdicts(results[version]) for version in twins(CLAIMS[name]))
    assert right & CONFIRMED
    assert not right & FLAGGED
    assert "refuted" in wrong


@pytest.mark.parametrize(
    "bound",
    [
        r"«\|\vec{w}\|¦\kappa»^2 \leq M N \eta (\eta + 2 \kappa)",
        r"\|\vec{w}\|^2 \leq M N \eta (\eta + 2 «\kappa¦\sqrt{\kappa}»)",
    ],
)
def test_a_bound_that_only_a_small_margin_keeps_is_not_confirmed(bound):
    right, wrong = map(verdicts, check_texts(twins(f"{RUN}$${bound}$$"), ("perceptron",)).values())
    assert right & CONFIRMED
    assert not wrong & CONFIRMED


def test_a_sum_does_not_change_how_far_the_notation_counts():
    text = RUN + r"Let $\xi_0 = -1$. Then $$O_i = g\left(\sum_{k=0}^{N« ¦- 1»} w_{ik} \xi_k\right)$$"
    right, wrong = map(verdicts, check_texts(twins(text), ("perceptron",)).values())
    assert "proved" in right
    assert not wrong & CONFIRMED
