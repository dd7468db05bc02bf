"""Each text has its true version and, after the ¦, one with a slip."""

import pytest
from checking import CONFIRMED, FLAGGED, check_texts, twins, verdicts

TWINS = {
    "a normal likelihood": r"Then $$\sum_{i=1}^n \log \mathcal{N}(y_i; m, s^2) = "
    r"-\frac{n}{2} \log(2\pi s^2) - \frac{1}{«2¦» s^2} \sum_{i=1}^n (y_i - m)^2.$$",
    "a precision": r"Thus $$\ln \mathcal{N}(t|\mu, \beta^{-1}) = \frac12 \ln \beta - \frac12 \ln(2\pi) «-¦+» "
    r"\frac{\beta}{2} (t - \mu)^2.$$",
    "a multivariate density": r"Thus $$\log \mathcal{N}(\mathbf{x}|\boldsymbol\mu, \Sigma) = -\frac{D}{2} \log(2\pi) "
    r"«-¦+» \frac12 \log |\Sigma| "
    r"- \frac12 (\mathbf{x} - \boldsymbol\mu)^\top \Sigma^{-1} (\mathbf{x} - \boldsymbol\mu).$$",
    "a Bernoulli likelihood": r"So $$\log \mathrm{Bern}(y|\theta) = y \log\theta + (1 «-¦+» y) \log(1 - \theta).$$",
    "a divergence from the standard normal": "Hence "
    r"$$D_{\mathrm{KL}}(N(\mu, \sigma^2) \| N(0, 1)) = "
    r"\frac12 (\mu^2 + \sigma^2 - 1 «-¦+» \log \sigma^2).$$",
    "a divergence of coins": r"We get $$KL(\mathrm{Ber}(a) || \mathrm{Ber}(b)) = a \log\frac{a}{b} + "
    r"(1-a) \log «\frac{1-a}{1-b}¦\frac{1-b}{1-a}».$$",
    "the chain rule of entropy": r"The entropy satisfies $$H(X) + H(Y|X) = H(Y) «+¦-» H(X|Y).$$",
    "mutual information": r"The mutual information is $$I(X;Y) = H(X) + H(Y) «-¦+» H(X,Y).$$",
    "cross-entropy": r"The cross-entropy splits, as $$H(p, q) = H(p) «+¦-» \mathrm{KL}(p \| q).$$",
    "a divergence's sign": r"Therefore $$\mathrm{KL}(p \| q) «\ge¦\le» 0.$$",
    "the document's own entropy": r"The entropy is $$H(X) = -\sum_x p(x) \log p(x).$$ Then "
    r"$$H(X,Y) - H(X) + H(Y|X) = 2 H(X,Y) «-¦+» 2 H(X).$$",
    "the sigmoid": r"The sigmoid has $$\sigma'(a) = \sigma(a) (1 «-¦+» \sigma(a)).$$",
    "a rectifier": r"Then $$\mathrm{ReLU}(a) - \mathrm{ReLU}(-a) = «a¦-a».$$",
    "softmax": r"Then $$\log \operatorname{softmax}(\mathbf{z})_i = z_i «-¦+» \log \sum_j e^{z_j}.$$",
    "the Jacobian of softmax": r"Let $p_k = \operatorname{softmax}(z)_k$. Then "
    r"$$\frac{\partial p_k}{\partial z_j} = p_k \cdot (\delta_{kj} «-¦+» p_j).$$",
    "a Laplace transform": r"The Laplace transform is $$\mathcal{L}\{\cos(3t)\} = \frac{«s¦3»}{s^2 + 9}.$$",
    "a transform that starts late": r"The Laplace transform is $$\mathcal{L}\{t e^{4t}\} = \frac{1}{(s «-¦+» 4)^2}.$$",
    "a table of transforms": r"For the Laplace transform, $\mathcal{L}\{1\} = 1/s$. Also "
    r"$$\mathcal{L}\{t\} = \frac{1}{«s^2¦s^3»}.$$",
    "a named density": r"The Gaussian density is "
    r"$$f(u) = \frac{1}{\sigma\sqrt{2\pi}} e^{-(u «-¦+» \mu)^2 / (2\sigma^2)}.$$",
    "a named mass function": r"The binomial distribution has the mass function "
    r"$$p(k) = «\binom{N}{k}¦\binom{k}{N}» \theta^k (1-\theta)^{N-k}.$$",
    "a named Poisson law": r"The Poisson distribution is $$P(X = k) = \frac{\lambda^k e^{«-¦»\lambda}}{k!}.$$",
    "a named generating function": r"The moment-generating function of the normal law is "
    r"$$M(t) = \exp(\mu t «+¦-» \frac12 \sigma^2 t^2).$$",
    "a named function": r"We use the logistic function $$g(a) = \frac{1}{1 «+¦-» e^{-a}}.$$",
    "a named softmax": r"The softmax function is $$s_i = \frac{e^{z_i}}{\sum_{j=1}^K e^{«¦-»z_j}}.$$",
    "a named multivariate density": r"The multivariate normal density is $$p(x) = \frac{1}{(2\pi)^{d/2}|\Sigma|^{1/2}}"
    r" \exp\left(«-¦»\frac12 (x-\mu)^\top \Sigma^{-1} (x-\mu)\right).$$",
    "a named entropy": r"Define the entropy as $$H = «-¦»\sum_{i=1}^n p_i \log_2 p_i.$$",
    "a named divergence": r"The relative entropy is "
    r"$$D(f \| g) = \int f(w) \log «\frac{f(w)}{g(w)}¦\frac{g(w)}{f(w)}» dw.$$",
    "in Chinese": r"泊松分布的概率质量函数为 $$p(k) = \frac{\lambda^k}{k!} e^{«-¦»\lambda}.$$",
}
NO_ERRORS = [
    r"Let $\sigma(x) = \tanh(x)$, which is a kind of sigmoid. Then $$\sigma(-x) = -\sigma(x).$$",
    r"Our activation is odd, so $$\sigma(x) + \sigma(-x) = 2 \sigma(x) - 2 \sigma(x).$$",
    r"Thus $$2\,\mathcal{N}(x|0, b) = \frac{2}{b\sqrt{2\pi}} e^{-x^2/(2b^2)}.$$",
    r"The gamma density is $$f(x) = \frac{x^{a-1} e^{-x/b}}{\Gamma(a) b^a}.$$",
    r"The geometric distribution has mass function $$p(k) = (1-q)^k q.$$",
    r"One minus the sigmoid is $$g(z) = \frac{1}{1 + e^{z}}.$$",
    r"By the sigmoid, $$p(y = 0 | x) = \frac{1}{1 + e^{x}}.$$",
    r"Dropping the KL term leaves $$F = \sum_z q(z) \log \frac{p(z)}{q(z)}.$$",
    r"The unnormalised Gaussian density is $$f(x) = e^{-(x-\mu)^2/(2\sigma^2)}.$$",
    r"For a fair coin the entropy is $$H(X) = 1.$$ For copies of it, $$H(X, Y) = H(X) + H(Y).$$",
    r"The entropy is $$H(X) = -\sum_x p(x) \log p(x).$$ So $$I(X;Y) = H(Y) - H(Y|X).$$",
]
NOT_CONFIRMED = [
    r"Our activation has $$\sigma(x) + \sigma(-x) = 1.$$",
    r"Then $$\mathcal{L}\{t\} = \frac{1}{s^2}.$$",
    r"Then $$H(X) + H(Y|X) = H(X, Y).$$",
    r"Let $\sigma(x) = x^3$, in place of the sigmoid. Then $$\sigma(x) + \sigma(-x) = 1.$$",
    r"The entropy is $$H(X) = -\sum_x p(x) \log p(x).$$ So $$2 H(Y) = H(X) + H(Y).$$",
]


@pytest.fixture(scope="module")
def results():
    return check_texts([*(text for pair in map(twins, TWINS.values()) for text in pair), *NO_ERRORS, *NOT_CONFIRMED])


@pytest.mark.parametrize("name", TWINS)
def test_the_true_one_is_confirmed_and_its_twin_found(results, name):
    right, wrong = (results[text] for text in twins(TWINS[name]))
    assert right[-1].verdict in CONFIRMED
    assert not verdicts(right) & FLAGGED
    assert wrong[-1].verdict == "refuted" or wrong[-1].suspect


@pytest.mark.parametrize("text", NO_ERRORS)
def test_another_convention_or_another_formula_is_no_finding(results, text):
    assert not [one for one in results[text] if one.suspect or one.verdict in FLAGGED]


@pytest.mark.parametrize("text", NOT_CONFIRMED)
def test_a_letter_has_no_meaning_that_the_text_does_not_give_it(results, text):
    assert results[text][-1].verdict not in CONFIRMED
