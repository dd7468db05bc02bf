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
    r"Let $w^*, x^{(i)} \in \mathbb{R}^d$. So $$w^{*T} x^{(i)} + x^{(i)T} w^* = «2¦3» \langle w^*, x^{(i)} \rangle.$$",
    r"So $$[3 - 5]_+ + (5 - 3)_+ = «2¦0».$$",
    r"So $$\sum_{d \mid 12} d = «28¦27».$$",
    r"So $$\sum_{k \in \{1, \dots, n\}} k = \frac{n (n «+¦-» 1)}{2}.$$",
    r"So $$\sum_{1 \le k \le 10, k \perp 10} k = «20¦25».$$",
    r"So $$\sum_{i'=1}^n (a_{i'} + 1) = n «+¦-» \sum_{i=1}^n a_i.$$",
    r"Let $f(x) = 2x + 1$. Then $$f^{-1}(y) = \frac{y «-¦+» 1}{2}.$$",
    r"Let $f(x) = 2x + 1$ and $g(x) = x^2$. Then $$(f \circ g)(x) = «2x^2 + 1¦(2x + 1)^2».$$",
    r"Let $f(x) = \sin x$ and $g(x) = x^2$. Then $$(f \circ g)'(x) = «2¦» x \cos x^2.$$",
    r"So $$1 + 2 + 4 + \dots + 2^n = 2^{n «+ 1¦+ 2»} - 1.$$",
    r"So $$1 + 2 + 4 + \dots + 256 = «511¦512».$$",
    r"So $$1 + \frac12 + \frac14 + \frac18 + \dots = «2¦3».$$",
    r"So $$e^{«¦-»x} = 1 + x + \frac{x^2}{2} + \frac{x^3}{6} + \cdots.$$",
    r"So $$«\sin¦\sinh» x = x - \frac{x^3}{6} + \frac{x^5}{120} - \frac{x^7}{5040} + \cdots.$$",
    r"So $$x (a_0 + a_1 x + \dots + a_n x^n) = \sum_{k=0}^n a_k x^{k «+¦-» 1}.$$",
    r"So $$a_1 + \dots + a_n + b_1 + \dots + b_n = \sum_{k=1}^n (a_k «+¦-» b_k).$$",
    r"So $$\sum_{d=1}^D u_d v_d = u_1 v_1 + u_2 v_2 + \dots + u_D v_D« ¦+ 1».$$",
    r"So $$1 \cdot 2 \cdot 3 \cdots n = «n!¦(n + 1)!».$$",
    r"So $$|A \cup B| = |A| + |B| «-¦+» |A \cap B|.$$",
    r"So $101_2 + 1 = «6¦7»$.",
    r"So $\floor{7/2} = «3¦4»$.",
    r"So $$\frac{d}{dx} \sum_{n=0}^\infty a_n x^n = \sum_{n=0}^\infty «(n + 1)¦n» a_{n+1} x^n.$$",
    r"So $$\tanh'(2x) = 1 «-¦+» \tanh^2 2x.$$",
    r"Let $f(x, y) = x^2 y$. Then $$H_f(1, 2) = \begin{pmatrix} 4 & 2 \\ 2 & «0¦1» \end{pmatrix}.$$",
    r"Let $f(x, y) = (xy, x + y)$. Then $$J_f(x, y) = \begin{pmatrix} y & «x \\ 1¦1 \\ x» & 1 \end{pmatrix}.$$",
    r"Let $A = \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}$ and $b = \begin{pmatrix} 1 \\ 0 \end{pmatrix}$. "
    r"Then $$(A \mid Ab) = \left(\begin{array}{cc|c} 1 & 2 & 1 \\ 3 & 4 & «3¦2» \end{array}\right).$$",
    r"So $$\sin({2x)} = «2¦» \sin x \cos x.$$",
    r"So $\gcd(12, 18, 8) = «2¦6»$.",
    r"So $$a_{i1} b_{1j} + a_{i2} b_{2j} + \dots + a_{ip} b_{pj} = \sum_{k=1}^p a_{ik} b_{«kj¦jk»}.$$",
    r"So $$a_1 + a_2 \dots + a_n + 1 = «1¦n» + \sum_{k=1}^n a_k.$$",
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
    r"So $$\sum_{x_j \in D} (x_j + y_j) = \sum_{x_j \in D} x_j «+¦-» \sum_{x_j \in D} y_j.$$",
    r"So $$\sum_{(x, y) \in D} 2 x y = 2 \sum_{(x, y) \in D} x «y¦x».$$",
    r"So $$\sum_{s' \in S} r(s) v(s') = r(«s¦s'») \sum_{s' \in S} v(s').$$",
    r"So $$\sum_{h_t} c f(h_t) = «c \sum_{h_t} f(h_t)¦f(h_t) \sum_{h_t} c».$$",
    r"So $$\sum_{d \mid n} f(d) = \sum_{d \mid n} f(«n / d¦n - d»).$$",
    r"So $$\sum_{i + j = n} a_i b_j = \sum_{i=«0¦1»}^n a_i b_{n - i}.$$",
    r"So $$\sum_{i : y_i > 0} y_i + \sum_{i : y_i «\le¦>» 0} y_i = \sum_i y_i.$$",
    r"So $$\sup_{x \in S} (f(x) + g(x)) «\le¦=» \sup_{x \in S} f(x) + \sup_{x \in S} g(x).$$",
    r"So $$\min_x (-f(x)) = -«\max¦\min»_x f(x).$$",
    r"So $$\max_x \min_y f(x, y) «\le¦\ge» \min_y \max_x f(x, y).$$",
    r"So $$\sup \{ 2 f(x) : x \in S \} = «2¦4» \sup_{y \in S} f(y).$$",
    SQUARES + r"Then $$\min_w L(w) = \min_w (w^\top X^\top X w - «2¦» y^\top X w + y^\top y).$$",
    r"So $$\arg\max_w -f(w) = \arg«\min¦\max»_w 2 f(w) + c.$$",
    r"So $$\arg\max_m \prod_{i=1}^n e^{-(x_i - m)^2} = \arg\min_m \sum_{i=1}^n (x_i «-¦+» m)^2.$$",
    SQUARES + r"Then $$\arg\min_w \|Xw - y\| = \arg\min_w L(w)«¦ + 0.01 \|w\|^2».$$",
    r"So $$\int_\gamma (f(z) + 2 g(z)) \, dz = \int_\gamma f(z) \, dz + 2 \int_«\gamma¦\beta» g(w) \, dw.$$",
    r"So $$\int_{[0, 1]} x \, dx = \frac1«2¦3».$$",
    r"So $$\int_0^1 x_1 x_2 \, dx_1 = \frac{x_«2¦1»}{2}.$$",
    r"So $$\int_a^b (f + g) = \int_a^b f «+¦-» \int_a^b g.$$",
    r"So $F(F^{-1}(p)) + 1 = «p¦F(p)» + 1$.",
    r"So $$2 f(x_1, \dots, x_n) - f(x_1, \dots, x_n) = f(«x¦y»_1, \dots, «x¦y»_n).$$",
    r"So $$\begin{pmatrix} a_{11} & a_{12} & \dots & a_{1n} \\ a_{21} & a_{22} & \dots & a_{2n} \\"
    r" \vdots & & & \vdots \\ a_{m1} & a_{m2} & \dots & a_{mn} \end{pmatrix}"
    r" \begin{pmatrix} x_1 \\ \vdots \\ x_n \end{pmatrix} ="
    r" \begin{pmatrix} \sum_{k=1}^n a_{«1k¦k1»} x_k \\ \vdots \\ \sum_{k=1}^n a_{«mk¦km»} x_k \end{pmatrix}.$$",
    r"So $$\begin{pmatrix} 1 & x_1 \\ \vdots & \vdots \\ 1 & x_n \end{pmatrix}^\top"
    r" \begin{pmatrix} 1 \\ 1 \\ \vdots \\ 1 \end{pmatrix} ="
    r" \begin{pmatrix} «n¦1» \\ \sum_{i=1}^n x_i \end{pmatrix}.$$",
    r"So $$(A \cup B)^c = A^c «\cap¦\cup» B^c.$$",
    r"So $$\sum_{n=2}^\infty n (n - 1) a_n x^{n-2} = \sum_{n=«0¦1»}^\infty (n + 2) (n + 1) a_{n+2} x^n.$$",
    r"Let $f(x) = \frac{x + 1}{x - 2}$. Then $$f^{-1}(y) = \frac{2y «+¦-» 1}{y - 1}.$$",
    r"So $$\det \begin{pmatrix} a_1 & 0 & \dots & 0 \\ 0 & a_2 & \dots & 0 \\ \vdots & & \ddots & \vdots \\"
    r" 0 & 0 & \dots & a_n \end{pmatrix} = «\prod¦\sum»_{i=1}^n a_i.$$",
    r"So $$A \cap (B \cup C) = (A \cap B) \cup («A¦B» \cap C).$$",
    r"So $$\left(\bigcup_{i=1}^n A_i\right)^c = «\bigcap¦\bigcup»_{i=1}^n A_i^c.$$",
    r"So $$\sum_{k=1}^n [k «\le¦<» 1] = 1.$$",
    r"So $1_n^\top 1_n = «n¦1»$.",
    r"We write $(a, b)$ for the greatest common divisor. Then $(a + b, b) + 1 = (a, «b¦2b») + 1$.",
    r"So $\binom{5}{2, 2, 1} = «30¦10»$.",
    r"So $$\frac{\partial \mathbf{A} \mathbf{x}}{\partial \mathbf{x}^\top} = \mathbf{A}«¦^\top».$$",
    r"So $$\sum_{d_1 \mid n} d_1 = \sum_{d \mid n} \frac{«n¦1»}{d}.$$",
    r"So $$\sum_i (x_{i \cdot} + 1) - \sum_i 1 = \sum_i x_{«i \cdot¦\cdot i»}.$$",
    r"So $$\sum_j 2 a_{1j} \det{A_{1j}} = 2 \sum_j a_{1j} \det{A_{«1j¦j1»}}.$$",
    r"So $$f^{(n)}(x) + f^{(n)}(x) = 2 f^{(n«¦ + 1»)}(x).$$",
    r"So $$(f * g)(t) + (f * g)(t) = 2 «(f * g)(t)¦f(t) g(t)».$$",
    r"So $$\nabla_{\mathbf{w}} \ln(1 + e^{\mathbf{w}^\top \phi(\mathbf{x})}) = "
    r"\frac{\phi(\mathbf{x})}{1 + e^{«-¦»\mathbf{w}^\top \phi(\mathbf{x})}}.$$",
    r"Put $\mathbf{r} = \mathbf{Y} - \mathbf{X} \mathbf{b}$. "
    r"Then $\mathbf{r}^\top \mathbf{Y} = «¦2» \mathbf{Y}^\top \mathbf{r}$.",
    r"Let $W$ be a matrix. Then $$\frac{C e^{a_i}}{C \sum_j e^{a_j}} = \frac{e^{a_i}}{«¦C» \sum_j e^{a_j}}.$$",
    r"Put $f(\mathbf{x}) = \mathbf{b}^\top \mathbf{x}$. Then $$\frac{\partial f}{\partial x_i} = «¦2» b_i.$$",
    r"So $$\sum_{n=0}^\infty a_n (n) (n - 1) x^{n-2} = \sum_{n=«2¦3»}^\infty a_n (n) (n - 1) x^{n-2}.$$",
]
# True, or true of what their authors have in mind, but beyond what is read.
QUIET = [
    r"So $$\nabla^2 u = \frac{\partial^2 u}{\partial x^2} + \frac{\partial^2 u}{\partial y^2}.$$",
    r"So $$\min_x (x - 1)^2 = 0.$$",
    r"So $$\max_{0 \le t \le 1} t (1 - t) = \frac14.$$",
    r"So $$\int_\gamma \frac{1}{z} \, dz = 2 \pi i.$$",
    r"So $$\sum_{x \in \{0, 1\}^n} x_1 = 2^{n - 1}.$$",
    r"So $$\sum_{d \mid n} \varphi(d) = n.$$",
    r"So $$\sum_{T \subseteq S} (-1)^{|T|} = 0.$$",
    r"So $$\arg\min_x x^2 = \arg\min_x x^4.$$",
    r"So $$e^{\sin x} = 1 + x + \frac{x^2}{2} + \cdots.$$",
    r"Substituting gives $$\sum_{n=0}^\infty (n + 1) a_{n+1} x^n = \sum_{n=0}^\infty a_n x^n.$$",
    r"Let $A(x) = 1 - x$. Then $$A^{-1}(x) = \frac{1}{1 - x}.$$",
    r"So $$1 + 2 + 4 + \dots + n = 2n - 1.$$",
    r"For $m > 1$, $$\prod_{1 \le k < m, k \perp m} k \equiv \pm 1 \pmod{m}.$$",
]
# False, though they hold of what stands in for their notation.
UNCONFIRMED = [
    r"So $\nabla (\rho f) = \rho \nabla f$.",
    r"So $$\inf_x e^x > 0.$$",
    r"So $$\max_{0 \le t \le 1} t (1 - t) = 0.$$",
    r"So $$\max_w L M = L \max_w M.$$",
    r"So $$\int_C x y \, dx = y \int_C x \, dx.$$",
    r"So $$\frac{d}{dr} \int_{B(r)} r f(x) \, dx = \int_{B(r)} f(x) \, dx.$$",
    r"So $$\int_0^1 z_1 \prod_{i=1}^n z_i \, dz_1 = \frac12 \prod_{i=1}^n z_i.$$",
    r"So $f^{-1}(x) f(x) = 1$.",
    r"Let $f(x) = x^2$. Then $f^{-1}(4) = -2$.",
    r"So $$\min_x |x - \sqrt{2}| + 1 > 1.$$",
    r"So $$\sum_{n=0}^\infty (a_n - a_{n+1}) = a_0.$$",
    r"So $$\sum_{n=0}^\infty a_n x^n = \sum_{n=0}^9 a_n x^n.$$",
    r"So $$\sum_{n=0}^\infty a_n x^n = \sum_{n=0}^N a_n x^n.$$",
    r"So $$\sum_{x \in S, x > 0} x^2 = \sum_{x \in S} x^2.$$",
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


@pytest.mark.parametrize("bad", [r"&= (x + 1)(x + 1", r"&= x (x + 2)) + 1", r"&= x [x + 2) + 1 = P(x = 1"])
def test_a_row_with_a_lone_bracket_costs_only_its_own_steps(bad):
    rows = [r"(x + 1)^2 &= x^2 + 2x + 1", bad, r"&= 2x + 1 + x^2", r"&= x^2 + 1 + «2¦3» x"]
    texts = twins(r"$$\begin{aligned}" + r" \\ ".join(rows) + r"\end{aligned}$$")
    true, false = ([result.verdict for result in found] for found in check_texts(texts).values())
    assert {true[0], true[-1], false[0]} <= CONFIRMED
    assert set(true[1:-1]) == {"unread"}
    assert false[-1] not in {*CONFIRMED, "unread"}
