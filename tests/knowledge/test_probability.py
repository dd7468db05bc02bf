"""Each text has its true version and, after the ¦, a false one."""

import pytest
from checking import CONFIRMED, FLAGGED, check_texts, twins, verdicts

TWINS = {
    "Bayes' rule": r"By Bayes' rule, $$p(z \mid x) = \frac{p(x \mid z) p(z)}{«p(x)¦p(z)»}.$$",
    "the evidence as a sum": r"Hence $$p(k|y) = \frac{p(y|k) «p(k)¦p(y)»}{\sum_j p(y|j) p(j)}.$$",
    "a posterior density": r"The posterior is $$p(w|D) = \frac{p(D|w) «p(w)¦p(D)»}{\int p(D|w) p(w) \, dw}.$$",
    "marginalising": r"Summing out the latent variable gives $$p(v) = \sum_h p(v|h) «p(h)¦p(v)».$$",
    "the chain rule": r"We have $$\log P(a, b, c) = \log P(a) + \log P(b|a) «+¦-» \log P(c|a,b).$$",
    "a parameter after a semicolon": r"Then $$\log p(x; \theta) = \log p(x, z; \theta) «-¦+» \log p(z|x; \theta).$$",
    "named outcomes": r"Thus $$P(X=x|Y=y) = \frac{P(Y=y|X=x) «P(X=x)¦P(Y=y)»}{P(Y=y)}.$$",
    "Jensen": r"Let $q(h)$ be any distribution over $h$. Then "
    r"$$\log p(v) «\ge¦\le» \sum_h q(h) \log \frac{p(v, h)}{q(h)}.$$",
    "the bound's gap": r"For any distribution $q$, $$\log p(x) = \mathbb{E}_{q(z)}[\log p(x, z) - \log q(z)] "
    r"«+¦-» \mathrm{KL}(q(z) \,\|\, p(z|x)).$$",
    "an autoencoder's bound": r"It follows that $$\log p_\theta(x) \ge \mathbb{E}_{z \sim q_\phi(z|x)}"
    r"[\log p_\theta(x|z)] «-¦+» D_{KL}(q_\phi(z|x) \| p(z)).$$",
    "a bound that has a name": r"The likelihood has the lower bound $$F = \sum_z q(z) \log \frac{p(x,z)}{q(z)}.$$"
    r" Then $$F = \sum_z q(z) \log p(x,z) «-¦+» \sum_z q(z) \log q(z).$$",
    "vectors": r"Then $$\ln p(\mathbf{x}) «\ge¦\le» \int q(\mathbf{z}) \ln "
    r"\frac{p(\mathbf{x}|\mathbf{z}) p(\mathbf{z})}{q(\mathbf{z})} d\mathbf{z}.$$",
    "two classes": r"Let $y \in \{0, 1\}$. Then $$p(x) = p(x|y=1) p(y=1) «+¦-» p(x|y=0) p(y=0).$$",
    "a responsibility": r"Then $$p(z=k|x) = \frac{p(z=k) p(x|z=k)}{«¦2»\sum_{j=1}^K p(z=j) p(x|z=j)}.$$",
    "the largest entropy": r"Let $w$ be a distribution over $m$ classes. Then "
    r"$$-\sum_{k=1}^m w_k \log w_k «\le¦\ge» \log m.$$",
    "a gamma law": r"Let $X \sim \mathrm{Gamma}(a, b)$ with rate $b$. Then $$E[X^2] = \frac{a (a «+¦-» 1)}{b^2}.$$",
    "normal draws": r"Let $x_1, \dots, x_n$ be i.i.d. samples from $\mathcal{N}(\mu, \sigma^2)$. Then "
    r"$$E\left[\left(\sum_{i=1}^n (x_i - \mu)\right)^2\right] = «n¦n^2» \sigma^2.$$",
    "Gibbs": r"Let $a$ and $b$ be probability vectors. Then $$\sum_{i=1}^n a_i \log \frac{a_i}{b_i} «\ge¦\le» 0.$$",
    "a one-hot label": r"Let $y$ be a one-hot vector and "
    r"$L = -\sum_{c=1}^C y_c \log \frac{e^{a_c}}{\sum_{j=1}^C e^{a_j}}$."
    r" Then $$L = \log \sum_{j=1}^C e^{a_j} «-¦+» \sum_{c=1}^C y_c a_c.$$",
    "the tower rule": r"For random variables $X$ and $Y$, $$E[XY] = «¦2» E[X \, E[Y \mid X]].$$",
    "total variance": r"For random variables $X$ and $Y$, "
    r"$$\operatorname{Var}(Y) = \operatorname{Var}(E[Y|X]) «+¦-» E[\operatorname{Var}(Y|X)].$$",
    "a mean said again": r"If $Y \sim \mathrm{Poisson}(\lambda)$ then $E[Y] = \lambda$ and "
    r"$$E[Y^2] = \lambda^2 «+¦-» \lambda.$$",
    "a sample variance": r"Let $Y_1, \dots, Y_m$ be i.i.d. with mean $\mu$ and variance $\sigma^2$. Let "
    r"$\bar{Y} = \frac1m \sum_{i=1}^m Y_i$ and $S^2 = \frac1m \sum_{i=1}^m (Y_i - \bar{Y})^2$. Then "
    r"$$E[S^2] = \frac{m «-¦+» 1}{m} \sigma^2.$$",
    "a normal sample": r"Let $X_1, \dots, X_n$ be i.i.d. $\mathcal{N}(\mu, \sigma^2)$ and "
    r"$\hat\mu = \frac1n \sum_{i=1}^n X_i$. Then $$\operatorname{Var}(\hat\mu) = \frac{\sigma^2}{«n¦n^2»}.$$",
    "a normal vector": r"Let $x \sim \mathcal{N}(\mu, \Sigma)$. Then $$E[x x^\top] = \Sigma «+¦-» \mu \mu^\top.$$",
    "a quadratic form": r"Let $\mathbf{e} \sim \mathcal{N}(0, \sigma^2 I_n)$ and $A \in \mathbb{R}^{n \times n}$. Then "
    r"$$E[\mathbf{e}^\top A \mathbf{e}] = «\sigma^2¦\sigma» \operatorname{tr}(A).$$",
    "a scale beside a sample": r"Given i.i.d. data $X_1, \dots, X_n$ and $\sigma > 0$, we have "
    r"$$E[\sigma X_1] = «\sigma¦\sigma^2» E[X_1].$$",
}
# True of a model that only the words describe, or of none of our business.
MODELS = [
    r"The features do not affect each other within a class, so $$p(a, b \mid c) = p(a \mid c) p(b \mid c).$$",
    r"The chain has no memory. Hence $$p(x, y, z) = p(x) p(y|x) p(z|y).$$",
    r"With a flat prior, we get $$p(h|d) = \frac{p(d|h)}{\sum_h p(d|h)}.$$",
    r"Therefore the likelihood is $$p(X|\theta) = \prod_{i=1}^n p(x_i|\theta).$$",
    r"The E-step makes the bound on the likelihood tight, so $$\log p(x) = \sum_z q(z) \log \frac{p(x,z)}{q(z)}.$$",
    r"The proposal is symmetric. Hence $$q(x|y) = q(y|x).$$",
    r"The chain is reversible, and so $$p(x) p(y|x) = p(y) p(x|y).$$ Thus $$p(y|x) = p(x|y).$$",
    r"The test is accurate, so $$p(t|d) = 0.99.$$ The posterior is larger, and thus $$p(d|t) \ge p(d).$$",
    r"Detailed balance gives $$p(x) q(y|x) = p(y) q(x|y).$$ So $$\pi(x) p(y|x) = \pi(y) p(x|y).$$",
    r"The label is spam or not, so $$p(y=1|x) + p(y=0|x) = p(y=1) + p(y=0).$$",
    r"Under this distribution, $$\sum_x p(x) g(x) = \sum_y p(y) g(y).$$",
]
NOT_CONFIRMED = [
    r"For probabilities, $$p(x, y) = p(x) p(y).$$",
    r"Then $$p(x|y) p(y) > 0.$$",
    r"Then $$p(x) = p(x|y=1) p(y=1) + p(x|y=0) p(y=0).$$",
    r"Let $p(x) = x^2$, a probability up to a factor. Then $$\sum_x p(x) (g(x) + c) = \sum_x p(x) g(x) + c.$$",
    r"Any density has $$p(x|y) \le 1.$$",
    r"Let $p$ be an unnormalised distribution. Then $$\sum_x p(x) = 1.$$",
    r"For the distribution $p$, $$\sum_{x \in A} p(x) = 1.$$",
    r"For the distribution $p$, $$\sum_{x=1}^{k} p(x) = 1.$$",
    r"For the distribution $p$, $$\sum_x x \, p(x) \ge 1.$$",
    r"The prices satisfy $$\sum_s p(s) = 1.$$",
    r"Each $x_i$ has a distribution. Then $$\sum_{i=1}^n x_i = 1.$$",
    r"For a density, $$-\int p(x) \log p(x) \, dx \ge 0.$$",
]


@pytest.fixture(scope="module")
def results():
    return check_texts([*(text for pair in map(twins, TWINS.values()) for text in pair), *MODELS, *NOT_CONFIRMED])


@pytest.mark.parametrize("name", TWINS)
def test_the_true_one_is_confirmed_and_its_twin_refuted(results, name):
    right, wrong = (results[text] for text in twins(TWINS[name]))
    assert right[-1].verdict in CONFIRMED
    assert not verdicts(right) & FLAGGED
    assert wrong[-1].verdict == "refuted"


@pytest.mark.parametrize("text", MODELS)
def test_what_may_rest_on_words_is_no_finding(results, text):
    assert not [one for one in results[text] if one.suspect or one.verdict in FLAGGED]


@pytest.mark.parametrize("text", NOT_CONFIRMED)
def test_a_table_confirms_nothing_that_is_false_in_general(results, text):
    assert not verdicts(results[text]) & CONFIRMED
