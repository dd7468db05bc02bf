"""What is read off a posterior density, each with a false twin."""

from checking import CONFIRMED, check_texts, is_found, twins
from twinned import twin_tests

CLAIMS = {
    "a law in words": (
        r"The posterior is $$p(\theta \mid D) \propto \theta^{h} (1 - \theta)^{t} \theta^{a-1} (1 - \theta)^{b-1}.$$"
        r" So the posterior is $\mathrm{Beta}(a + «h¦t», b + t)$."
    ),
    "a law after a bar": (
        r"Multiplying, $$p(\lambda \mid x) \propto \lambda^{\sum_{i=1}^n x_i} e^{-n \lambda} \lambda^{\alpha - 1} "
        r"e^{-\beta \lambda}.$$ Hence $$\lambda \mid x \sim \mathrm{Gamma}\left(\alpha + \sum_{i=1}^n x_i, \beta "
        r"«+¦-» n\right).$$"
    ),
    "a precision": (
        r"With $\Phi \in \mathbb{R}^{N \times M}$, $\mathbf{t} \in \mathbb{R}^N$, $\mathbf{w} \in \mathbb{R}^M$, the"
        r" log posterior is $$\ln p(\mathbf{w} \mid \mathbf{t}) = -\frac{\beta}{2} \|\mathbf{t} - \Phi "
        r"\mathbf{w}\|^2 - \frac{\alpha}{2} \mathbf{w}^\top \mathbf{w} + \text{const}.$$ Completing the square, the "
        r"posterior is Gaussian with $$S_N^{-1} = \alpha I + «\beta¦» \Phi^\top \Phi.$$"
    ),
    "a mean": (
        r"With $\Phi \in \mathbb{R}^{N \times M}$, $\mathbf{t} \in \mathbb{R}^N$, $\mathbf{w} \in \mathbb{R}^M$, the"
        r" log posterior is $$\ln p(\mathbf{w} \mid \mathbf{t}) = -\frac{\beta}{2} \|\mathbf{t} - \Phi "
        r"\mathbf{w}\|^2 - \frac{\alpha}{2} \mathbf{w}^\top \mathbf{w} + \text{const}.$$ Completing the square, the "
        r"posterior is Gaussian with $$\mathbf{m}_N = «\beta¦\alpha» S_N \Phi^\top \mathbf{t}.$$"
    ),
    "completing the square": (
        r"The prior is $\mu \sim \mathcal{N}(\mu_0, \tau^2)$ and we observe $x \mid \mu \sim \mathcal{N}(\mu, "
        r"\sigma^2)$. Completing the square, $$\frac{(x - \mu)^2}{\sigma^2} + \frac{(\mu - \mu_0)^2}{\tau^2} = "
        r"\left(\frac{1}{\sigma^2} + \frac{1}{\tau^2}\right) \mu^2 - «2¦» \left(\frac{x}{\sigma^2} + "
        r"\frac{\mu_0}{\tau^2}\right) \mu + \text{const}.$$"
    ),
    "a moment": (
        r"If $\theta \sim \mathrm{Beta}(a + k, b + n - k)$, the posterior mean is $$\mathbb{E}[\theta] = \frac{a + "
        r"k}{a + b + «n¦k»}.$$"
    ),
    "the mean of a named law": (
        r"Here $$p(\theta \mid \mathcal{D}) \propto \theta^{m + a - 1} (1 - \theta)^{n + b - 1},$$ so $$p(\theta "
        r"\mid \mathcal{D}) = \mathrm{Beta}(\theta \mid a + m, b + n).$$ The posterior mean is $$\mathbb{E}[\theta "
        r"\mid \mathcal{D}] = \frac{a + m}{a + b + m «+¦-» n}.$$"
    ),
    "a variance from two laws": (
        r"Suppose $x_1, \dots, x_n \sim \mathcal{N}(\theta, \sigma^2)$ with prior $\theta \sim \mathcal{N}(\mu_0, "
        r"\tau^2)$. The posterior is normal, with variance $$\sigma_n^2 = \left(\frac{«n¦1»}{\sigma^2} + "
        r"\frac{1}{\tau^2}\right)^{-1}.$$"
    ),
    "a mean from two laws": (
        r"Suppose $x_1, \dots, x_n \sim \mathcal{N}(\theta, \sigma^2)$ with prior $\theta \sim \mathcal{N}(\mu_0, "
        r"\tau^2)$. The posterior mean is $$\mu_n = \frac{n \tau^2 \bar x + \sigma^2 \mu_0}{«n¦» \tau^2 + "
        r"\sigma^2}.$$"
    ),
}
OPEN = [
    (
        r"The log posterior is $$\log p(\mu \mid x) = -\frac{(x - \mu)^2}{2 \sigma^2} - \frac{\mu^2}{2} + "
        r"\text{const}.$$ The posterior predictive variance is $$s^2 = \sigma^2 + \frac{\sigma^2}{1 + \sigma^2}.$$"
    ),
]


checked, TestClaims = twin_tests(CLAIMS, OPEN)


def test_an_updated_parameter_leaves_the_prior_one_alone():
    right, wrong = twins(r"Let $$a_n = a_0 + h.$$ Then $$(a_n - a_0)^2 + a_0 = h^2 + a_0 «¦+ h».$$")
    results = check_texts([right, wrong])
    assert results[right][-1].verdict in CONFIRMED and results[wrong][-1].verdict not in CONFIRMED


def test_a_formula_for_a_posterior_is_none_for_the_likelihood():
    text = (
        r"We claim $$p(m \mid y) = \mathcal{N}(m; y/2, 1/2).$$ Since the evidence is fixed, "
        r"$$p(m \mid y) \propto p(y \mid m) \exp(-m^2/2).$$"
    )
    assert not is_found(check_texts([text])[text], or_suspect=True)
