"""The derivations of a course, as different lecturers word them, each with a false twin."""

from checking import CONFIRMED, check_texts, is_found, twins
from twinned import twin_tests

CLAIMS = {
    "its Hessian": (
        r"Let $\Phi \in \mathbb{R}^{N \times M}$, $\mathbf{t} \in \mathbb{R}^N$, $\mathbf{w} \in \mathbb{R}^M$ and "
        r"$E(\mathbf{w}) = \|\Phi \mathbf{w} - \mathbf{t}\|^2 + \alpha \|\mathbf{w}\|^2$. Its Hessian is $$H = 2 "
        r"\Phi^\top \Phi + «2¦» \alpha I.$$"
    ),
    "has gradient": (
        r"Let $A \in \mathbb{R}^{m \times n}$, $b \in \mathbb{R}^m$, $x \in \mathbb{R}^n$, $\delta > 0$. The "
        r"objective $\|Ax - b\|^2 + \delta \|x\|^2$ has gradient $2A^\top(Ax - b) + «2¦» \delta x$."
    ),
    "sample means": (
        r"We minimise $S(a, b) = \sum_{i=1}^n (y_i - a - b x_i)^2$. Setting $\partial S / \partial a = 0$ gives "
        r"$$a = \bar y «-¦+» b \bar x,$$ where $\bar x$ and $\bar y$ are the sample means."
    ),
    "counts": (
        r"With $k$ heads in $n$ tosses, $0 < k < n$, the log-likelihood is $\ell(\theta) = k \log \theta + (n - k) "
        r"\log(1 - \theta)$, and the maximum likelihood estimate is $$\hat\theta = \frac{k}{«n¦n - k»}.$$"
    ),
    "a product": (
        r"Let $x_1, \dots, x_n$ be i.i.d. Poisson with rate $\lambda$. The likelihood is $$L(\lambda) = "
        r"\prod_{i=1}^n \frac{\lambda^{x_i} e^{-\lambda}}{x_i!}.$$ It is maximised by $$\hat\lambda = «\frac{1}{n} "
        r"\sum_{i=1}^n x_i¦\frac{n}{\sum_{i=1}^n x_i}».$$"
    ),
    "a mode": (
        r"Let $\alpha > 1$ and $\beta > 1$. The posterior is $p(\theta \mid D) \propto \theta^{h + \alpha - 1} (1 "
        r"- \theta)^{t + \beta - 1}$, and its mode is $$\theta_{\text{MAP}} = \frac{h + \alpha - 1}{h + t + \alpha "
        r"+ \beta - «2¦1»}.$$"
    ),
    "a labelled variance": (
        r"The log-likelihood is $$\log p(\mathbf{x} \mid \mu, \sigma^2) = -\frac{1}{2\sigma^2} \sum_{n=1}^N (x_n - "
        r"\mu)^2 - \frac{N}{2} \ln \sigma^2 - \frac{N}{2} \ln(2\pi).$$ Maximising with respect to $\sigma^2$, we "
        r"obtain $$\sigma^2_{\mathrm{ML}} = \frac{1}{«N¦N - 1»} \sum_{n=1}^N (x_n - \mu)^2.$$"
    ),
    "a probability called pi": (
        r"In the M-step we maximise $Q(\pi) = N_1 \log \pi + N_2 \log(1 - \pi)$, where $N_1 > 0$ and $N_2 > 0$, "
        r"which gives $$\pi = \frac{«N_1¦N_2»}{N_1 + N_2}.$$"
    ),
    "a whole family": (
        r"We maximise $\sum_{k=1}^K N_k \log \pi_k$ subject to $\sum_{k=1}^K \pi_k = 1$, where $N_k > 0$. The "
        r"solution is $$\pi_k = \frac{N_k}{«\sum_{j=1}^K N_j¦K»}.$$"
    ),
    "an equality constraint": (
        r"Let $a \in \mathbb{R}^n$ be non-zero. Consider $$\min_x \frac12 \|x\|^2 \quad \text{subject to} \quad "
        r"a^\top x = b.$$ The solution is $$x^* = \frac{b \, a}{«\|a\|^2¦\|a\|»}.$$"
    ),
    "by one variable": (
        r"Let $S \in \mathbb{R}^{D \times D}$ be symmetric and $u \in \mathbb{R}^D$. The Lagrangian is "
        r"$\mathcal{L}(u, \lambda) = u^\top S u + \lambda (1 - u^\top u)$. Setting its gradient with respect to "
        r"$u$ to zero gives $$S u = «¦-» \lambda u.$$"
    ),
    "vanishes when": (
        r"Let $\mathbf{X} \in \mathbb{R}^{N \times D}$, $\mathbf{y} \in \mathbb{R}^N$ and "
        r"$\mathrm{MSE}(\mathbf{w}) = \frac{1}{N} (\mathbf{y} - \mathbf{X}\mathbf{w})^\top (\mathbf{y} - "
        r"\mathbf{X}\mathbf{w})$. The gradient vanishes when $$\mathbf{X}^\top \mathbf{X} \mathbf{w} = «¦N» "
        r"\mathbf{X}^\top \mathbf{y}.$$"
    ),
    "an estimator": (
        r"Let $\hat\theta$ be an estimator of the constant $\theta$. Then $$\mathbb{E}[(\hat\theta - \theta)^2] = "
        r"\operatorname{Var}(\hat\theta) «+¦-» (\mathbb{E}[\hat\theta] - \theta)^2.$$"
    ),
    "around a point": (
        r"To second order around $z = 0$, $$\log(1 + e^z) \approx \log 2 + \frac{z}{2} + \frac{z^2}{«8¦4»}.$$"
    ),
    "a sigmoid layer": (
        r"Let $x \in \mathbb{R}^n$, $W_1 \in \mathbb{R}^{h \times n}$, $b_1, w_2 \in \mathbb{R}^h$, and let "
        r"$\sigma$ be the sigmoid. The network computes $$a = \sigma(W_1 x + b_1), \qquad o = w_2^\top a, \qquad E "
        r"= \tfrac12 (o - t)^2.$$ Backpropagation gives $$\frac{\partial E}{\partial b_1} = (o - t) \, w_2 \odot a "
        r"\odot (1 «-¦+» a).$$"
    ),
    "layers of two sizes": (
        r"Let $x \in \mathbb{R}^d$, $W^{(1)} \in \mathbb{R}^{m \times d}$, $W^{(2)} \in \mathbb{R}^{k \times m}$, "
        r"$t \in \mathbb{R}^k$, and $$z = W^{(1)} x, \quad h = \mathrm{ReLU}(z), \quad y = W^{(2)} h, \quad "
        r"\mathcal{L} = \frac12 \|y - t\|^2.$$ Then $$\frac{\partial \mathcal{L}}{\partial W^{(2)}} = (y - t) "
        r"«h¦z»^\top.$$"
    ),
    "entries of a softmax": (
        r"Let $z, y \in \mathbb{R}^K$ with $y$ one-hot, $\hat y = \operatorname{softmax}(z)$ and $L = "
        r"-\sum_{k=1}^K y_k \log \hat y_k$. Then $$\nabla_z L = \hat y «-¦+» y.$$"
    ),
    "1-of-K": (
        r"Let $\mathbf{w}_k, \mathbf{x} \in \mathbb{R}^D$. The class probabilities are $y_k = "
        r"\frac{\exp(\mathbf{w}_k^\top \mathbf{x})}{\sum_{j=1}^K \exp(\mathbf{w}_j^\top \mathbf{x})}$. The targets "
        r"$t_k$ use a 1-of-K coding, and $E = -\sum_{k=1}^K t_k \ln y_k$. So $$\nabla_{\mathbf{w}_j} E = (y_j "
        r"«-¦+» t_j) \mathbf{x}.$$"
    ),
    "one minus a vector": (
        r"Let $X \in \mathbb{R}^{n \times d}$, $\beta \in \mathbb{R}^d$, $y \in \mathbb{R}^n$, and let $\sigma$ be "
        r"the logistic sigmoid, applied elementwise. With $p = \sigma(X\beta)$ and $L(\beta) = -y^\top \log p - (1 "
        r"- y)^\top \log(1 - p)$, $$\nabla_\beta L = X^\top («p - y¦y - p»).$$"
    ),
    "a named derivative": (
        r"A unit computes $u = \sum_{i=1}^n w_i x_i + b$ and $y = \sigma(u)$, where $\sigma(u) = 1/(1 + e^{-u})$. "
        r"With the error $E = -t \ln y - (1 - t) \ln(1 - y)$, define $\delta = \partial E / \partial u$. A short "
        r"calculation shows $$\delta = «y - t¦t - y».$$"
    ),
    "a bare identity": (
        r"Let $A \in \mathbb{R}^{n \times n}$ and $v \in \mathbb{R}^n$, and suppose $A v = \lambda v$. Then $$(I - "
        r"\eta A) v = (1 «-¦+» \eta \lambda) v.$$"
    ),
    "with eigenvector": (
        r"The covariance matrix $C = \begin{bmatrix} 5 & 2 \\ 2 & 2 \end{bmatrix}$ has largest eigenvalue "
        r"$\lambda_1 = 6$, with eigenvector $v_1 = \begin{bmatrix} «2¦1» \\ 1 \end{bmatrix}$."
    ),
    "a characteristic polynomial": (
        r"Let $B = \begin{pmatrix} 1 & 2 \\ 3 & 2 \end{pmatrix}$. Its characteristic polynomial is $\lambda^2 - "
        r"3\lambda «-¦+» 4$."
    ),
    "Newton, a sentence later": (
        r"To find $\sqrt{a}$, apply Newton's method to $g(x) = x^2 - a$. This gives the iteration $$x_{n+1} = "
        r"\frac12 \left(x_n «+¦-» \frac{a}{x_n}\right).$$"
    ),
    "a product of normals": (
        r"As a function of $\theta$, $$\mathcal{N}(x \mid \theta, 1) \, \mathcal{N}(\theta \mid 0, 1) \propto "
        r"\exp\left(-\left(\theta - \frac{x}{2}\right)^2«¦/2»\right).$$"
    ),
    "inside a definition": (
        r"Let $w, x \in \mathbb{R}^d$ and let $x_p = x - r \frac{w}{\|w\|}$ satisfy $w^\top x_p + b = 0$. Solving "
        r"for $r$, $$r = \frac{w^\top x «+¦-» b}{\|w\|}.$$"
    ),
    "arriving at": (
        r"Newton's law of cooling reads $\frac{dT}{dt} = -k (T - A)$, with $T(0) = T_0$. Separating variables, we "
        r"arrive at $$T(t) = A + (T_0 «-¦+» A) e^{-kt}.$$"
    ),
    "integrating": r"Integrating $x e^{x}$ gives $(x «-¦+» 1) e^x + C$.",
    "converging": r"The sequence $a_n = \frac{2n + 1}{n + 3}$ converges to $«2¦1»$.",
    "a fixed point": r"Let $x_{n+1} = \frac{x_n}{3} + 2$. Its fixed point is $x^* = «3¦6»$.",
    "its solution": (
        r"Let $A \in \mathbb{R}^{m \times n}$, $b \in \mathbb{R}^m$, and let $W \in \mathbb{R}^{m \times m}$ be "
        r"symmetric positive definite. Weighted least squares minimises $f(x) = (Ax - b)^\top W (Ax - b)$. Its "
        r"solution is $$\hat x = (A^\top W A)^{-1} A^\top «W¦» b.$$"
    ),
    "a labelled optimum": (
        r"Let $X \in \mathbb{R}^{n \times d}$, $y \in \mathbb{R}^n$, $w \in \mathbb{R}^d$, $\lambda > 0$ and $$J(w) "
        r"= \|y - X w\|^2 + \lambda \|w\|^2.$$ A little algebra leads to $$w_{\text{ridge}} = (X^\top X «+¦-» "
        r"\lambda I)^{-1} X^\top y.$$"
    ),
    "the best bound": (
        r"The regret is at most $\frac{D^2}{2\eta} + \frac{\eta G^2 T}{2}$, where $D, G, T > 0$. This bound is "
        r"minimised by $$\eta = \frac{D}{G «\sqrt{T}¦T»}.$$"
    ),
    "the best step": (
        r"The weighted loss is $Z(\alpha) = (1 - \epsilon) e^{-\alpha} + \epsilon e^{\alpha}$ with $0 < \epsilon < "
        r"1$. The best step is $$\alpha^* = «\frac12¦» \ln \frac{1 - \epsilon}{\epsilon}.$$"
    ),
    "many gradient steps": (
        r"Take $f(x) = \frac{a}{2} x^2$ with $a > 0$. Gradient descent with step $\eta$ reads $x_{t+1} = x_t - \eta "
        r"f'(x_t)$, so that $$x_t = (1 «-¦+» \eta a)^t x_0.$$"
    ),
    "a divergence of named laws": (
        r"For the encoder $q = \mathcal{N}(\mu, \sigma^2)$ and the prior $p = \mathcal{N}(0, 1)$, $$D_{KL}(q \| p) ="
        r" \frac12 \left( \mu^2 + \sigma^2 - 1 «-¦+» \log \sigma^2 \right).$$"
    ),
    "noise in words": (
        r"Let $y = f + \varepsilon$, where $f$ is a constant and the noise $\varepsilon$ has mean zero and variance "
        r"$\sigma^2$. For a fixed prediction $c$, $$\mathbb{E}[(y - c)^2] = (f - c)^2 + «\sigma^2¦\sigma».$$"
    ),
    "a shared variance": (
        r"Let $Z_1, \ldots, Z_m$ be independent, each with variance $s^2$. The variance of their average is "
        r"$$\operatorname{Var}\left(\frac1m \sum_{j=1}^m Z_j\right) = \frac{s^2}{«m¦m^2»}.$$"
    ),
    "where a derivative vanishes": (
        r"Let $h(u) = u \log u - a u$. Its derivative $h'(u) = \log u + 1 - a$ vanishes at $u = e^{a «-¦+» 1}$."
    ),
    "orthonormal columns": (
        r"Let $W \in \mathbb{R}^{d \times k}$ have orthonormal columns and $x \in \mathbb{R}^d$. Then $$\|x - W "
        r"W^\top x\|^2 = \|x\|^2 «-¦+» \|W^\top x\|^2.$$"
    ),
    "a sign, beside an unknown property": (
        r"Let $\Sigma \in \mathbb{R}^{d \times d}$ be a sparse symmetric matrix and $x, m \in \mathbb{R}^d$. "
        r"Expanding, $$(x - m)^\top \Sigma (x - m) = x^\top \Sigma x «-¦+» 2 m^\top \Sigma x + m^\top \Sigma m.$$"
    ),
    "a named variable of a Lagrangian": (
        r"With $\mathbf{w}, \mathbf{x}_n \in \mathbb{R}^D$ and $$L = \frac12 \|\mathbf{w}\|^2 - \sum_{n=1}^N a_n "
        r"\left[ t_n (\mathbf{w}^\top \mathbf{x}_n + b) - 1 \right],$$ setting the derivative with respect to $b$ to"
        r" zero gives $$\sum_{n=1}^N a_n «t_n¦» = 0.$$"
    ),
    "stationarity": (
        r"With $\mathbf{w}, \mathbf{x}_n \in \mathbb{R}^D$ and $$L = \frac12 \|\mathbf{w}\|^2 - \sum_{n=1}^N a_n "
        r"\left[ t_n (\mathbf{w}^\top \mathbf{x}_n + b) - 1 \right],$$ stationarity in $\mathbf{w}$ requires "
        r"$$\mathbf{w} = \sum_{n=1}^N a_n «t_n¦» \mathbf{x}_n.$$"
    ),
    "a diagonal covariance": (
        r"Let $\mu, \sigma \in \mathbb{R}^J$ with $\sigma_j > 0$. For a diagonal Gaussian encoder, "
        r"$$\mathrm{KL}\left(\mathcal{N}(\mu, \operatorname{diag}(\sigma^2)) \,\|\, \mathcal{N}(0, I)\right) = "
        r"\frac12 \sum_{j=1}^J \left(\mu_j^2 + \sigma_j^2 «-¦+» \log \sigma_j^2 - 1\right).$$"
    ),
    "for every value": (
        r"If $X \sim \mathcal{N}(\mu, \sigma^2)$, then for every $t$ $$\mathbb{E}[e^{tX}] = \exp\left(\mu t + "
        r"«\frac12¦» \sigma^2 t^2\right).$$"
    ),
    "the covariance of an estimator": (
        r"Let $X \in \mathbb{R}^{n \times p}$ have full column rank, $\beta \in \mathbb{R}^p$, and $y = X\beta + "
        r"\varepsilon$ with $\varepsilon \sim \mathcal{N}(0, \sigma^2 I)$. For $\hat\beta = (X^\top X)^{-1} X^\top "
        r"y$ we get $$\operatorname{Cov}(\hat\beta) = \sigma^2 (X^\top X)«^{-1}¦».$$"
    ),
}
OPEN = [
    (
        r"Let $s_k = e^{a_k} / \sum_{j=1}^K e^{a_j}$ and $E = -\sum_{k=1}^K t_k \ln s_k$. So $$\frac{\partial "
        r"E}{\partial a_i} = s_i - t_i.$$"
    ),
    (
        r"The posterior is $p(\theta \mid D) \propto \theta^{h + 1} (1 - \theta)^{t + 1}$. The MLE is $$\hat\theta "
        r"= \frac{h}{h + t}.$$"
    ),
    (
        r"Let $Z_1, \ldots, Z_m$ be independent, each with variance $s^2$. Then $$\mathbb{E}[Z_1 + Z_2] = 2 "
        r"\mathbb{E}[Z_1].$$"
    ),
    (r"Let $f(x) = x^2 - 1$, which vanishes at $x = 1$."),
]


checked, TestClaims = twin_tests(CLAIMS, OPEN)


LOSS = "# Loss\n\nLet $a, w \\in \\mathbb{R}^d$ and $$E = (a^\\top w - t)^2 + w^\\top w.$$\n\n# Gradient\n\n"


def test_a_formula_of_an_earlier_section_is_differentiated():
    right, wrong = twins(LOSS + r"We get $$\nabla_w E = 2 (a^\top w - t) a «+¦-» 2 w.$$")
    other = LOSS + r"With a weight, we get $$\nabla_w E = 2 (a^\top w - t) a + 2 \lambda w.$$"
    results = check_texts([right, wrong, other])
    assert results[right][-1].verdict in CONFIRMED and is_found(results[wrong])
    assert not is_found(results[other], or_suspect=True)


def test_a_root_in_an_answer_is_of_a_positive_number():
    right, wrong = twins(
        r"Solve $$k = c \cdot (1 - a) k^{a}.$$ The solution is $$k = (c \cdot (1 - a))^{1/(1 «-¦+» a)}.$$"
    )
    results = check_texts([right, wrong])
    assert not is_found(results[right], or_suspect=True) and is_found(results[wrong])


def test_a_defined_variable_is_not_constant_under_a_variance():
    text = r"Let $X$ and $Y$ be independent and $S = X + Y$. "
    text += r"Then $$\mathrm{Var}(X - S) = \mathrm{Var}(X) + \mathrm{Var}(S).$$"
    assert check_texts([text])[text][-1].verdict not in CONFIRMED


def test_a_function_that_may_be_rough_has_no_equal_mixed_partials():
    claim = r"$$\frac{\partial^2 f(x, y)}{\partial x \partial y} = \frac{\partial^2 f(x, y)}{\partial y \partial x}.$$"
    smooth, rough = f"For a smooth function $f$, {claim}", f"For every function $f$, however wild, {claim}"
    results = check_texts([smooth, rough])
    assert results[smooth][-1].verdict in CONFIRMED and results[rough][-1].verdict not in CONFIRMED


def test_the_ends_of_a_sum_over_bit_strings_are_no_slip():
    text = r"Then $$\sum_{x \in \{0,1\}^n} 2^{-n} = 1.$$"
    assert not is_found(check_texts([text])[text], or_suspect=True)


def test_a_derivative_by_a_variance_is_the_one_set_to_zero():
    right, wrong = twins(
        r"Let $\ell(\mu, \sigma^2) = -\log \sigma^2 - \frac{(x - \mu)^2}{\sigma^2}$. We have "
        r"$$\frac{\partial \ell}{\partial \mu} = \frac{2 (x - \mu)}{\sigma^2}$$ and "
        r"$$\frac{\partial \ell}{\partial \sigma^2} = -\frac{1}{\sigma^2} + \frac{(x - \mu)^2}{\sigma^4}.$$ "
        r"Setting this derivative to zero gives $$\frac{«1¦2»}{\sigma^2} = \frac{(x - \mu)^2}{\sigma^4}.$$"
    )
    results = check_texts([right, wrong])
    assert results[right][-1].verdict in CONFIRMED and results[wrong][-1].verdict not in CONFIRMED
