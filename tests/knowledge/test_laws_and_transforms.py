"""Claims that something has a law, distribution functions, likelihoods and transforms, each with a false twin."""

from checking import CONFIRMED, check_texts, twins
from twinned import twin_tests

CLAIMS = {
    "an affine map": (
        r"If $X \sim \mathcal{N}(\mu, \sigma^2)$ and $a \neq 0$, then $$aX + b \sim \mathcal{N}(a\mu + b, «a^2¦a» "
        r"\sigma^2).$$"
    ),
    "a difference": (
        r"Let $X \sim N(\mu_1, \sigma_1^2)$ and $Y \sim N(\mu_2, \sigma_2^2)$ be independent. Then $$X - Y \sim "
        r"N(\mu_1 - \mu_2, \sigma_1^2 «+¦-» \sigma_2^2).$$"
    ),
    "standardising": (
        r"Let $\sigma > 0$ and $X \sim N(\mu, \sigma^2)$. Standardising, $$Z = \frac{X - \mu}{«\sigma¦\sigma^2»} "
        r"\sim N(0, 1).$$"
    ),
    "defined first": r"Let $U \sim N(1, \sigma^2)$ and $V = 3 - 2U$. Therefore $V \sim N(1, «4¦2» \sigma^2)$.",
    "Poisson": (
        r"Let $M \sim \text{Poisson}(a)$ and $N \sim \text{Poisson}(b)$ be independent. Then $$M + N \sim "
        r"\text{Poisson}(«a + b¦a b»).$$"
    ),
    "chi-squared": r"If $Z \sim N(0, 1)$ then $$Z^2 \sim \chi^2_{«1¦2»}.$$",
    "the sample mean": (
        r"Let $X_1, \dots, X_n$ be i.i.d. with variance $\sigma^2$, and let $\bar X$ be the sample mean. Then "
        r"$$\operatorname{Var}(\bar X) = \frac{\sigma^2}{«n¦n^2»}.$$"
    ),
    "a normal vector": (
        r"Let $x \in \mathbb{R}^d$ with $x \sim \mathcal{N}(\mu, \Sigma)$, and let $A \in \mathbb{R}^{k \times "
        r"d}$. Then $$Ax \sim \mathcal{N}(A\mu, «¦2»A \Sigma A^\top).$$"
    ),
    "a density": r"Let $X$ have density $p$. Then $$P(a < X \le b) = \int_{«a¦b»}^{«b¦a»} p(x) \, dx.$$",
    "a distribution function": (
        r"Let $X$ be a random variable with distribution function $F$. For $a < b$, $$P(a < X \le b) = F(b) «-¦+» "
        r"F(a).$$"
    ),
    "a tail": r"The variable $T$ has cdf $F$. Hence $$P(T > t) = 1 «-¦+» F(t).$$",
    "a likelihood": (
        r"The counts are Poisson. Their likelihood is $$L(\theta) = \prod_{j=1}^m \frac{\theta^{k_j} "
        r"e^{«-¦»\theta}}{k_j!}.$$"
    ),
    "moments in words": (
        r"The variable $N \sim \text{Poisson}(\lambda)$ has mean $\lambda$ and variance $«\lambda¦\lambda^2»$."
    ),
    "moments alone": (
        r"Let $y = f + \epsilon$, where $f$ is a constant and the noise $\epsilon$ has mean $0$ and variance "
        r"$\sigma^2$. For a constant prediction $c$, $$\mathbb{E}[(y - c)^2] = (f - c)^2 + «\sigma^2¦\sigma».$$"
    ),
    "Fisher information": (
        r"Let $X \sim \text{Bernoulli}(p)$ and $\ell(p) = X \log p + (1 - X) \log(1 - p)$. The Fisher information "
        r"is $$-\mathbb{E}[\ell''(p)] = \frac{1}{p(1 «-¦+» p)}.$$"
    ),
    "total variance": (
        r"For random variables $X$ and $Y$, $$\operatorname{Var}(Y) = \mathbb{E}[\operatorname{Var}(Y \mid X)] "
        r"«+¦-» \operatorname{Var}(\mathbb{E}[Y \mid X]).$$"
    ),
    "Fourier": r"For $a > 0$, the Fourier transform of $e^{-a|t|}$ is $$\frac{2a}{a^2 «+¦-» \omega^2}.$$",
    "z": r"The z-transform of $x[n] = a^n u[n]$ is $$X(z) = \frac{1}{1 «-¦+» a z^{-1}}.$$",
    "Laplace, in words": r"The Laplace transform of $\cos(2t)$ is $\frac{«s¦2»}{s^2 + 4}$.",
}
OPEN = [
    r"Let $X \sim N(1, 2)$. Then $3X \sim N(3, 6)$.",
    r"Let $X_1, \dots, X_n$ be i.i.d. Bernoulli with parameter $p$. Then $\sum_{i=1}^n X_i \sim N(np, np(1-p))$.",
    r"Let $X \sim N(0, 1)$ and $Y \sim N(0, 1)$. Then $X + Y \sim N(0, 2)$.",
    r"Let $X$ be a random variable with cdf $F$, and $a < b$. Then $$P(a \le X \le b) = F(b) - F(a).$$",
    r"The Fourier transform of $e^{-t^2/2}$ is $e^{-\omega^2/2}$.",
]


checked, TestClaims = twin_tests(CLAIMS, OPEN)


def test_three_moments_only_test_a_law_that_is_not_normal(checked):
    assert [checked[twins(CLAIMS[name])[0]][-1].verdict for name in ("Poisson", "an affine map")] == [
        "tested",
        "proved",
    ]


def test_equal_moments_prove_no_law_even_where_they_are_exact_numbers():
    true, false = twins(
        r"Let $M \sim \text{Poisson}(2)$ and $N \sim \text{Poisson}(3)$ be independent. Then $$M + N \sim "
        r"\text{Poisson}(«5¦6»).$$"
    )
    results = check_texts([true, false])
    assert results[true][-1].verdict == "tested"
    assert results[false][-1].verdict not in CONFIRMED
