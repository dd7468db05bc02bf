"""From the text to the verdict: each true claim is confirmed, and its false twin refuted."""

import pytest
from checking import CONFIRMED, FLAGGED, check_texts, is_found, twins, verdicts

CLAIMS = {
    "product, not a call": r"Expanding, $$y(y+2) = y^2 + «2y¦y».$$",
    "power written before the index": r"$$a^2_3 - 4 = (a_3 - 2)(a_3 «+¦-» 2)$$",
    "percentages": r"The tax is $20\% \times 50 = «10¦12»$.",
    "degrees": r"We have $\sin 30^\circ = «\frac{1}{2}¦\frac{\sqrt{3}}{2}»$.",
    "rounding": r"Hence $\sqrt{2} \approx «1.414¦1.424»$.",
    "base of the logarithm": r"All logarithms are to base 2. Then $\log x^3 + \log 8 = 3\log x + «3¦2»$.",
    "complex numbers": r"Let $z = 1 + i$ be a complex number. Then $z^2 = «2i¦2»$.",
    "values carried forward": r"Let $a = 5$ and $b = 12$. Then $$\sqrt{a^2 + b^2} = «13¦17».$$",
    "where binds backwards": r"The area is $$A = \pi r^2 = \frac{\pi d^2}{«4¦2»},$$ where $d = 2r$.",
    "a function defined again": r"Let $f(x) = x^2$. Now let $f(x) = x^4$. Then $f'(x) = «4x^3¦2x»$.",
    "prime on a quantity": r"Let $y = e^{3x}$. Then $$y' = «3¦2» e^{3x}.$$",
    "product rule": r"For smooth $f$ and $g$, $$(f(x) g(x))' = f'(x) g(x) «+¦-» f(x) g'(x).$$",
    "product rule, with primes": r"For all functions $u$ and $v$, $$[uv]' = u'v« + uv'¦».$$",
    "product rule, with d": (
        r"For all functions $u$ and $v$, $$\frac{d}{dx}(uv) = v \frac{du}{dx}« + u \frac{dv}{dx}¦».$$"
    ),
    "a constant factor": r"For all functions $u$, with $v$ a constant, $$[uv]' = «u'v¦u' + v».$$",
    "quotient rule": r"If $u$ and $v$ are functions, then $$\left(\frac{u}{v}\right)' = \frac{u'v «-¦+» uv'}{v^2}.$$",
    "chain rule through a definition": (
        r"Let $s = x^2$ and $J = \sin s$. Then $$\frac{\partial J}{\partial x} = «¦2»"
        r"\frac{\partial J}{\partial s} \cdot \frac{\partial s}{\partial x}.$$"
    ),
    "limit": r"$$\lim_{x\to 0} \frac{1-\cos x}{x^2} = «\frac12¦1»$$",
    "indefinite integral": r"$$\int x e^x \, dx = x e^x «-¦+» e^x + C$$",
    "evaluation bar": r"$$\int_1^2 3x^2 \, dx = x^3 \Big|_1^2 = «7¦8»$$",
    "order of growth": r"The count is $$N (N - 1) + N^2 = O(«N^2¦N»).$$",
    "remainder in m": r"Near zero, $$\frac{1}{1-m} = 1 «+¦-» m + O(m^2).$$",
    "order term": r"Near zero, $$\cos x = 1 «-¦+» \frac{x^2}{2} + O(x^4).$$",
    "approximation for small x": r"For small $x$, $$\sqrt{1+x} \approx 1 + «\frac{x}{2}¦2x».$$",
    "sum with dots": r"For every positive integer $n$, $$1 + 2 + \cdots + n = \frac{n(n«+¦-»1)}{2}.$$",
    "series": r"For $|r| < 1$, $$\sum_{k=«0¦1»}^\infty r^k = \frac{1}{1-r}.$$",
    "implied ranges": r"$$\Big(\sum_i a_i\Big)^2 = «¦2»\sum_{ij} a_i a_j$$",
    "sample mean": r"Expanding, $$\sum_{i=1}^n (x_i - \bar{x})^2 = \sum_{i=1}^n x_i^2 - «n¦2n»\bar{x}^2.$$",
    "softmax": (
        r"With $p_i = \frac{e^{z_i}}{\sum_k e^{z_k}}$, we get "
        r"$$\frac{\partial p_i}{\partial z_j} = p_i(\delta_{ij} «-¦+» p_j).$$"
    ),
    "matrices do not commute": (
        r"For invertible $n \times n$ matrices $A$ and $B$, "
        r"$$(AB)^{-1} = «B^{-1}A¦A^{-1}B»^{-1}.$$"
    ),
    "gradient": (
        r"Let $X$ be an $n \times p$ matrix, $y \in \mathbb{R}^n$ and $\beta \in \mathbb{R}^p$. The loss "
        r"$L(\beta) = \|y - X\beta\|^2$ has gradient $$\nabla_\beta L(\beta) = «-2¦2»X^\top (y - X\beta).$$"
    ),
    "entries of a vector": r"$$\mathbf{x}^\top \mathbf{y} = \sum_{i=1}^n x_i y_i«¦^2»$$",
    "a list as a column": r"Let $x = [1, 2]$ and $w = [3, 4]$. Then $w^T x = «11¦10»$.",
    "variance": r"For a random variable $X$ and constants $a$, $b$, $$\mathrm{Var}(aX+b) = «a^2¦a» \mathrm{Var}(X).$$",
    "independence": (
        r"If $X$ and $Y$ are independent random variables, then "
        r"$$\mathrm{Var}(X-Y) = \mathrm{Var}(X) «+¦-» \mathrm{Var}(Y).$$"
    ),
    "a law in symbols": r"Let $X \sim \mathrm{Poisson}(\lambda)$. Then $$E[X^2] = \lambda^2 «+¦-» \lambda.$$",
    "a law in words": (
        r"Let $X$ be normal with mean $\mu$ and variance $\sigma^2$. Then "
        r"$$E[(X-\mu)^4] = «3¦2»\sigma^4.$$"
    ),
    "and, or in an event": (
        r"Let $X \sim B(2, \frac12)$. Then $$P(X > 0 \text{ and } X < 2) + P(X < 1 \text{ or } X > 1) = «1¦\frac34».$$"
    ),
    "a case after the formula": r"Expanding, $$(1 + p)^2 = 1 + «2¦3»p + p^2.$$ Notice that if $p = 0$, it is one.",
    "bars that face the wrong way": r"For all $a$ and $b$, $$|a + b| \leq \left|a\left|«+¦-»\right|b\right|.$$",
    "a step is never large": r"Hence $$\sin h + 2 = «2¦3» + O(h).$$",
    "a shifted upper index": (
        r"For all vectors, $$\sum_\mu \vec{x}^\mu \cdot \vec{x}^{\mu+1}"
        r" = \sum_\mu \vec{x}^{\mu+«1¦2»} \cdot \vec{x}^\mu.$$"
    ),
    "events": r"For events $A$ and $B$, $$P(A \cup B) = P(A) + P(B) «-¦+» P(A \cap B).$$",
    "density": r"For $\lambda > 0$, the density on $x \geq 0$ is $$f(x) = \lambda e^{-«\lambda x¦x/\lambda»}.$$",
    "density that diverges": r"The standard normal density is $$f(x) = \frac{1}{\sqrt{2\pi}} e^{-«x^2¦x»/2}.$$",
    "gamma function in a density": (
        r"For $k > 0$ and $x > 0$, the density is $$f(x) = \frac{x^{k/2-1} e^{-x/2}}{«2^{k/2}¦2^k» \Gamma(k/2)}.$$"
    ),
    "inequality": r"For $a, b > 0$ we have $$\sqrt{ab} «\leq¦\geq» \frac{a+b}{2}.$$",
    "tail bound": (
        r"Let $X$ be a non-negative random variable. For every $a > 0$, "
        r"$$P(X \geq a) \leq \frac{E[X]}{«a¦a^2»}.$$"
    ),
    "solved back": r"Suppose that $$y = \frac{x}{1+x}.$$ Solving for $x$ gives $$x = \frac{y}{1«-¦+»y}.$$",
    "rearranged": r"The budget is $$p x + q y = m.$$ Solving for $y$, we get $$y = \frac{m «-¦+» p x}{q}.$$",
    "roots": r"The roots of $ax^2+bx+c=0$ are $$x = \frac{-b \pm \sqrt{b^2 «-¦+» 4ac}}{2a}.$$",
    "substitution in an integral": r"With $u = x^2$, we get $$\int_0^b 2x e^{x^2} dx = \int_0^{«b^2¦b»} e^{u} du.$$",
    "a rate is exact": r"With $r = 0.05$, it doubles after $\frac{\ln 2}{\ln(1+r)} \approx «14.2¦12.4»$ years.",
    "one entry from another": r"With $y_0 = 1$, we get $y_1 = 3 y_0$, and so $y_1 + y_0 = «4¦5»$.",
    "partial derivative as a subscript": r"Let $u(x,t) = e^{-t}\sin x$. Then $u_{xx} = «-¦»e^{-t}\sin x$.",
    "a table of values": (
        r"If $X$ takes the value $2$ with probability $p$ and $0$ with probability $1-p$, then "
        r"$\mathrm{Var}(X) = «4¦2»p(1-p)$."
    ),
    "mass function": r"For $k = 0, 1, \ldots, n$ and $0 < p < 1$, $$P(X = k) = \binom{n}{k} p^k (1-p)^{«n-k¦n»}.$$",
    "a special case that has ended": (
        "When $a = 0$, nothing moves.\n\nThe step is $$d = -2 a (w - v) = -2 a w «+¦-» 2 a v.$$"
    ),
    "implication": r"$$2x + 3 = 7 \implies x = «2¦5»$$",
    "congruence": r"Hence $$2^{10} \equiv «2¦3» \pmod{7}.$$",
    "condition in Chinese": r"当 $x < 0$ 时，有 $\sqrt{x^2} = «-x¦x»$。",
    "type in Chinese": r"设 $A$ 为对称矩阵，则 $$\nabla_x (x^T A x) = «2¦3» A x.$$",
    "where in Chinese": r"$$\cos(n\pi) = (-1)^{«n¦n+1»},$$ 其中 $n$ 是正整数。",
    "assume directive": "<!-- percproof: assume $x < 0$ -->\nThen $$|x| = «-x¦x».$$",
    "define directive": "<!-- percproof: define $f(x) = x^2$ -->\nThen $f'(x) = «2¦3»x$.",
    "claim directive": "<!-- percproof: claim -->\n$$x^2 = «x \\cdot x¦2x»$$",
    "claim stated in a directive": "Squares are not negative. <!-- percproof: claim $x^2 «\\geq¦>» 0$ -->",
}
# A warning is enough for the false twins of these: each is near the threshold.
LESS_CERTAIN = {"a table of values", "a function defined again", "entries of a vector"}


@pytest.fixture(scope="module")
def results():
    return check_texts([version for text in CLAIMS.values() for version in twins(text)])


@pytest.mark.parametrize("name", CLAIMS)
def test_the_true_claim_is_confirmed_and_its_twin_refuted(results, name):
    right, wrong = (results[version] for version in twins(CLAIMS[name]))
    assert verdicts(right) & CONFIRMED
    assert not verdicts(right) & FLAGGED
    assert is_found(wrong, or_suspect=name in LESS_CERTAIN)
