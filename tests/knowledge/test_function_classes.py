"""Inequalities about any convex, smooth or Lipschitz function, each with a false twin."""

from checking import CONFIRMED, check_texts, twins
from twinned import twin_tests

CLAIMS = {
    "a chord": (
        r"Let $h$ be convex and $\theta \in [0, 1]$. Then $$h(\theta u + (1 - \theta) v) «\le¦\ge» \theta h(u) + "
        r"(1 - \theta) h(v).$$"
    ),
    "concave": (
        r"For a concave function $g$, we have $$g\left(\frac{a + b}{2}\right) «\ge¦\le» \frac{g(a) + g(b)}{2}.$$"
    ),
    "a tangent": (
        r"Let $f: \mathbb{R}^d \to \mathbb{R}$ be convex and differentiable. Then for all $x, y \in \mathbb{R}^d$, "
        r"$$f(y) «\ge¦\le» f(x) + \nabla f(x)^\top (y - x).$$"
    ),
    "strongly convex": (
        r"Assume $F$ is $m$-strongly convex. Hence $$F(v) \ge F(w) + \langle \nabla F(w), v - w \rangle + "
        r"«\frac{m}{2}¦m» \|v - w\|^2.$$"
    ),
    "at the minimum": (
        r"Let $f$ be $\mu$-strongly convex, with minimiser $x^*$. Then $$\|\nabla f(x)\|^2 \ge «2¦4» \mu (f(x) - "
        r"f(x^*)).$$"
    ),
    "cocoercive": (
        r"Let $f$ be convex with $\beta$-Lipschitz gradient. Then $$\langle \nabla f(x) - \nabla f(y), x - y "
        r"\rangle \ge \frac{«1¦2»}{\beta} \|\nabla f(x) - \nabla f(y)\|^2.$$"
    ),
    "Lipschitz": (
        r"Suppose that $f$ is Lipschitz with constant $G$. Then $$f(x) - f(y) \le «G¦\frac{G}{2}» \|x - y\|.$$"
    ),
    "the descent lemma": (
        r"Suppose $f$ is $L$-smooth. Then for all $x, y \in \mathbb{R}^n$, $$f(y) \le f(x) + \langle \nabla f(x), "
        r"y - x \rangle «+¦-» \frac{L}{2} \|y - x\|^2.$$"
    ),
    "a gradient step": (
        r"Let $f$ be $L$-smooth. Gradient descent takes $x_{k+1} = x_k - \eta \nabla f(x_k)$. Hence $$f(x_{k+1}) "
        r"\le f(x_k) - \eta \left(1 «-¦+» \frac{L \eta}{2}\right) \|\nabla f(x_k)\|^2.$$"
    ),
    "Jensen": (
        r"If $\varphi$ is a convex function and $X$ is a random variable, then $$\varphi(\mathbb{E}[X]) «\le¦\ge» "
        r"\mathbb{E}[\varphi(X)].$$"
    ),
    "in Chinese": r"设 $f$ 是凸函数，则 $$f(y) «\ge¦\le» f(x) + f'(x)(y - x).$$",
}
OPEN = [
    (
        r"Let $f$ be $L$-smooth. For a short step, $$f(x - \eta \nabla f(x)) \le f(x) - \frac{\eta}{2} \|\nabla "
        r"f(x)\|^2.$$"
    ),
    r"Let $f$ be convex, and let $g$ be a subgradient. Then $$f(y) \ge f(x) + g^\top (y - x).$$",
    r"Let $f$ be $L$-smooth. Then $$f(y) \ge f(x) + \nabla f(x)^\top (y - x).$$",
    r"Let $f$ be convex. We now drop convexity. Then $$f(y) \ge f(x) + \nabla f(x)^\top (y - x).$$",
    r"Let $f$ be quasi-convex. Then $$f(y) \ge f(x) + \nabla f(x)^\top (y - x).$$",
    r"Let $f$ be convex and increasing. Then $$f(x + 1) \ge f(x).$$",
    r"Let $f$ be convex. Then $$f(x_{k+1}) \le f(x_k).$$",
    r"Let $f$ be convex, and let $y$ be the projection of $x$. Then $$f(y) \le f(x).$$",
    r"Let $f$ be convex, and minimise it subject to a constraint. Then $$f(x^*) \le f(x).$$",
]


checked, TestClaims = twin_tests(CLAIMS, OPEN)


def test_examples_prove_nothing(checked):
    assert {checked[twins(text)[0]][-1].verdict for text in CLAIMS.values()} == {"tested"}


def test_what_holds_only_of_quadratics_is_not_confirmed():
    [results] = check_texts(
        [r"Let $f$ be convex. Then $$f(y) \le f(x) + \frac12 (\nabla f(x) + \nabla f(y))^\top (y - x).$$"]
    ).values()
    assert results[-1].verdict not in CONFIRMED


def test_what_holds_of_any_function_is_still_proved():
    [results] = check_texts([r"Let $f$ be convex. Then $$f(x)^2 + 1 \ge 2 f(x).$$"]).values()
    assert results[-1].verdict == "proved"
