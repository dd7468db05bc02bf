"""Gradients, ranges, dots, sets and the like: each true claim is confirmed, and its false twin is not."""

import pytest
from checking import CONFIRMED, FLAGGED, check_texts, twins, verdicts

SQUARES = r"Let $X \in \mathbb{R}^{n \times d}$, $y \in \mathbb{R}^n$, $w \in \mathbb{R}^d$ and $L(w) = \|Xw - y\|^2$. "
LAYERS = r"Put $$z_j = \sum_{i=1}^d W_{ji} x_i, \quad h_j = \tanh z_j, \quad L = \sum_{j=1}^m c_j h_j^2.$$ "
VECTORS = r"Let $x \in \mathbb{R}^d$, $c \in \mathbb{R}^m$ and $W \in \mathbb{R}^{m \times d}$. "
LOGISTIC = r"Let $\sigma(u) = \frac{1}{1 + e^{-u}}$. "
NEURONS = r"Put $$z = Wx, \quad h = \sigma(z), \quad L = c^\top h.$$ "

# The false twin is a finding.
FOUND = [
    SQUARES + r"Then $$\nabla^2 L(w) = «2¦» X^\top X.$$",
    SQUARES + r"Then $$\nabla_w^2 L = «2¦4» X^\top X.$$",
    SQUARES + r"Then $$\nabla L(w)^\top w = 2 (Xw «-¦+» y)^\top X w.$$",
    SQUARES + r"Then $$\nabla L(2w) = 2 X^\top («2¦» Xw - y).$$",
    r"Let $f(x, y) = x^2 y$. Then $$\nabla^2 f = \begin{pmatrix} 2y & 2x \\ «2x¦x» & 0 \end{pmatrix}.$$",
    r"Let $f(x, y) = x^2 y + y^3$. Then $$\nabla^2 f = «8¦6» y.$$",
    r"Let $f(x, y) = x^2 y$. Then $$\nabla f(1, 2) = \begin{pmatrix} 4 \\ «1¦2» \end{pmatrix}.$$",
    r"Let $f(x_1, x_2) = 3 x_1^2 + x_1 x_2$. Then $$\frac{\partial f}{\partial x_1} = «6¦3» x_1 + x_2.$$",
    r"Let $f(x_1, x_2) = x_1 - x_2^2$. Then $$f(x_2, x_1) + f(x_1, x_2) = x_1 + x_2 - x_1^2 «-¦+» x_2^2.$$",
    r"Let $\sigma > 0$ and $\ell(\mu, \sigma^2) = \log \sigma + \mu^2 / \sigma^2$. "
    r"Then $$\frac{\partial \ell}{\partial \sigma^2} = \frac{1}{«2¦» \sigma^2} - \frac{\mu^2}{\sigma^4}.$$",
    r"Let $\ell(\mu, \sigma^2) = \sigma + \mu \sigma^2$. Then $\ell(1, 4) = «6¦20»$.",
    LAYERS + r"Define $\delta_j := \frac{\partial L}{\partial h_j}$. "
    r"Then $$\frac{\partial L}{\partial z_j} = (1 «-¦+» h_j^2) \delta_j.$$",
    LAYERS + r"Then $$\frac{\partial L}{\partial z_j} = (1 «-¦+» h_j^2) \frac{\partial L}{\partial h_j}.$$",
    VECTORS + r"Put $$h = \tanh(Wx), \quad L = c^\top h.$$ Then $$\nabla_x L = W^\top (c \odot (1 «-¦+» h^2)).$$",
    VECTORS + LOGISTIC + NEURONS + r"Then $$\nabla_W L = (c \odot h \odot (1 «-¦+» h)) x^\top.$$",
]
# The false twin is not confirmed.
TWINS = [
    LAYERS + r"Define $\delta_j := \frac{\partial L}{\partial z_j}$. "
    r"Then $$\frac{\partial L}{\partial x_i} = «\sum_{j=1}^m¦» \delta_j W_{ji}.$$",
    VECTORS + NEURONS + r"Then $$\nabla_x L = W^\top (c \odot \sigma'(z)«¦ \odot c»).$$",
    VECTORS + LOGISTIC + NEURONS + r"Define $\delta := \nabla_z L$. Then $$\nabla_W L = «¦2» \delta x^\top.$$",
    r"So $\nabla (fg) = f \nabla g «+¦-» g \nabla f$.",
    r"So $\nabla f(x)^\top (y - x) = «(y - x)^\top \nabla f(x)¦(y - x) \nabla f(x)^\top»$.",
    r"Let $J(\theta) = \theta^3$. Then $\nabla_\theta J(\theta_t) = «3 \theta_t^2¦0»$.",
    r"So $\frac{\partial (y_j^k - t_j^k)^2}{\partial y_j^k} = 2 (y_j^k «-¦+» t_j^k)$.",
]
# True, or true of what their authors have in mind, but beyond what is read.
QUIET = [
    r"So $$\nabla^2 u = \frac{\partial^2 u}{\partial x^2} + \frac{\partial^2 u}{\partial y^2}.$$",
]
# False, though they hold of what stands in for their notation.
UNCONFIRMED = [
    r"So $\nabla (\rho f) = \rho \nabla f$.",
]


@pytest.fixture(scope="module")
def results():
    return check_texts([*(text for pair in FOUND + TWINS for text in twins(pair)), *QUIET, *UNCONFIRMED])


@pytest.mark.parametrize("pair", FOUND + TWINS)
def test_the_true_twin_alone_is_confirmed(results, pair):
    true, false = (results[text][-1] for text in twins(pair))
    assert true.verdict in CONFIRMED
    assert false.verdict not in {*CONFIRMED, "unread"}


@pytest.mark.parametrize("pair", FOUND)
def test_the_false_twin_is_found(results, pair):
    false = results[twins(pair)[1]][-1]
    assert false.verdict == "refuted" or false.suspect


@pytest.mark.parametrize("text", QUIET)
def test_what_is_read_only_in_part_raises_no_alarm(results, text):
    assert not verdicts(results[text]) & {*FLAGGED, "unread"}
    assert not any(result.suspect for result in results[text])


@pytest.mark.parametrize("text", UNCONFIRMED)
def test_a_stand_in_confirms_nothing_false(results, text):
    assert results[text][-1].verdict not in {*CONFIRMED, "unread"}
