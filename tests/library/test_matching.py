"""A function is checked against a formula of the notes. Each right one has a wrong twin."""

import math

import numpy as np
import pytest

import percproof


@pytest.fixture
def labelled(tmp_path):
    def find(text, label="it", name="notes.md"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return percproof.formula(tmp_path / name, label)

    return find


def sigmoid(t):
    return 1 / (1 + np.exp(-t))


def softmax(z):
    return np.exp(z - z.max()) / np.exp(z - z.max()).sum()


SIGMOID = r"Let $\sigma(x) = \frac{1}{1+e^{-x}}$. "
LOSS = r"L = \sum_i (y_i - \mathbf{w}^\top \mathbf{x}_i)^2"
PREDICTION = r"Let $\hat{y}_i = w x_i + b$. Then $$L = \frac{1}{n} \sum_{i=1}^n (y_i - \hat{y}_i)^2 \label{it}$$"
LIKELIHOOD = r"$$\ell = -\frac{n}{2}\log(2\pi\sigma^2) - \frac{1}{2\sigma^2}\sum_{i=1}^n (x_i-\mu)^2 \label{it}$$"


def normal(x, mu, sigma):
    return -len(x) / 2 * np.log(2 * np.pi * sigma**2) - np.sum((x - mu) ** 2) / (2 * sigma**2)


TWINS = {
    **{
        data: (rf"Given {data} and $\sigma > 0$, {LIKELIHOOD}", normal, lambda x, mu, sigma: normal(x, mu, sigma**2))
        for data in (r"i.i.d. data $x_1, \dots, x_n$", r"independent random variables $x_1, \dots, x_n$")
    },
    "data with a discrete law": (
        r"Let $x_1, \dots, x_n \sim \mathrm{Bernoulli}(p)$ be i.i.d. Then $$S = \sum_{i=1}^n x_i^2 \label{it}$$",
        lambda x: np.sum(x),
        lambda x: np.mean(x),
    ),
    "by position": (r"$$\sigma(x) = \frac{1}{1+e^{-x}} \label{it}$$", sigmoid, lambda t: sigmoid(-t)),
    "names before positions": (r"$$f(x, y) = x - 2y \tag{it}$$", lambda y, x: x - 2 * y, lambda y, x: y - 2 * x),
    "ufunc": (r"$$g(h) = \frac{e^{2h} - 1}{e^{2h} + 1} \label{it}$$", np.tanh, np.sinh),
    "star arguments": (r"$$f(a, b) = a - b \label{it}$$", lambda *v: v[0] - v[1], lambda *v: v[1] - v[0]),
    "rows of vectors": (
        rf"$${LOSS} \label{{it}}$$",
        lambda w, X, y: np.sum((y - X @ w) ** 2),
        lambda w, X, y: np.mean((y - X @ w) ** 2),
    ),
    "free index": (
        rf"Let $${LOSS}$$ Then $$\frac{{\partial L}}{{\partial w_k}}"
        r" = -2 \sum_i (y_i - \mathbf{w}^\top \mathbf{x}_i) x_{ik} \label{it}$$",
        lambda w, x, y: -2 * x.T @ (y - x @ w),
        lambda w, x, y: -2 * (x.T @ (y - x @ w))[::-1],
    ),
    "index as a parameter": (
        r"$$s_k = \frac{e^{z_k}}{\sum_j e^{z_j}} \label{it}$$",
        lambda z, k: softmax(z)[k],
        lambda z, k: softmax(z)[k - 1],
    ),
    "softmax": (r"$$s_k = \frac{e^{z_k}}{\sum_j e^{z_j}} \label{it}$$", softmax, lambda z: np.exp(z)),
    "two free indices": (
        r"$$\Delta w_{ik} = \eta \delta_i \xi_k \label{it}$$",
        lambda eta, delta, xi: eta * np.outer(delta, xi),
        lambda eta, delta, xi: eta * np.outer(xi, delta),
    ),
    "examples are rows": (
        r"$$h^{(i)} = \sum_j \theta_j x_j^{(i)} \label{it}$$",
        lambda theta, x: x @ theta,
        lambda theta, x: theta @ x,
    ),
    "from zero": (
        r"$$p = \sum_{i=0}^{n} a_i x^i \label{it}$$",
        lambda a, x: np.polyval(a[::-1], x),
        lambda a, x: np.polyval(a, x),
    ),
    "one member": (
        r"$$w_{t+1} = w_t - \lambda g_t \label{it}$$",
        lambda w_t, g_t, lam: float(w_t - lam * g_t),
        lambda w_t, g_t, lambda_: w_t + lambda_ * g_t,
    ),
    "numbered members": (r"$$y = x_1 - 3 x_2 \label{it}$$", lambda x1, x_2: x1 - 3 * x_2, lambda x: x[1] - 3 * x[0]),
    "a family by position": (
        r"$$H(p) = -\sum_i p_i \log p_i \label{it}$$",
        lambda q: -q @ np.log(q),
        lambda q: q @ np.log(q),
    ),
    "an unstated count": (r"$$m = \frac{1}{N} \sum_i x_i \label{it}$$", lambda x: x.mean(), lambda x: x.sum()),
    "sequence": (r"$$a_n = \sum_{k=1}^n k^2 \label{it}$$", lambda n: sum(k * k for k in range(n + 1)), lambda n: n**3),
    "definitions are expanded": (
        PREDICTION,
        lambda w, b, x, y: np.mean((y - w * x - b) ** 2),
        lambda w, b, x, y: np.mean((y - w * x + b) ** 2),
    ),
    "a defined symbol as an input": (
        PREDICTION,
        lambda y, y_hat: np.mean((y - y_hat) ** 2),
        lambda y, y_hat: np.sum((y - y_hat) ** 2),
    ),
    "an earlier section": (
        f"# One\n\n{SIGMOID}\n\n# Two\n\n" + r"$$a = \sigma(w x) \label{it}$$",
        lambda w, x: sigmoid(w * x),
        lambda w, x: w * sigmoid(x),
    ),
    "chain": (
        SIGMOID + r"$$\sigma'(x) = \frac{e^{-x}}{(1+e^{-x})^2} = \sigma(x)(1-\sigma(x)) \label{it}$$",
        lambda z: sigmoid(z) * sigmoid(-z),
        lambda z: sigmoid(z) * (1 + sigmoid(z)),
    ),
    "where": (
        r"$$y = u^2 + 1 \label{it}$$ where $u = 2x$.",
        lambda x: 4 * x**2 + 1,
        lambda x: 2 * x**2 + 1,
    ),
    "condition": (r"Let $x > 0$. Then $$y = \sqrt{x^2} \label{it}$$", lambda x: x, lambda x: -x),
    "no condition": (r"$$y = \sqrt{x^2} \label{it}$$", lambda x: abs(x), lambda x: x),
    "lone expression": (r"$$\frac{\|\mathbf{v}\|^2}{2} \label{it}$$", lambda v: v @ v / 2, lambda v: v @ v),
    "matrix": (
        r"Let $A$ be a symmetric $n \times n$ matrix. $$\mathbf{g} = (A + A^\top) \mathbf{x} \label{it}$$",
        lambda A, x: 2 * A @ x,
        lambda A, x: A @ x,
    ),
    "tie": (
        r"$$f(x, y) = \begin{cases} 1 & x + y \geq 1 \\ 0 & \text{otherwise} \end{cases} \label{it}$$",
        lambda x, y: x + y >= 1,
        lambda x, y: x + y > 1,
    ),
    "rounding in faithful code": (
        SIGMOID + r"$$L = -\log(1 - \sigma(8 w x)) \label{it}$$",
        lambda w, x: -np.log(1 - sigmoid(8 * w * x)),
        lambda w, x: -np.log(sigmoid(8 * w * x)),
    ),
    "an input that drops out": (
        r"Let $f = \sum_i w_i x_i$. Then $$\frac{\partial f}{\partial w_k} = x_k \label{it}$$",
        lambda w, x: x + 0 * w,
        lambda w, x: w,
    ),
    "directive": ("<!-- percproof: label it -->\nFor any $r$, $A = \\pi r^2$.", lambda r: math.pi * r**2, lambda r: r),
    "directive after": ("$a = x$ and $b = 2x$ <!-- percproof: label it -->\n$c = 3x$", lambda x: 2 * x, lambda x: x),
    "row of a display": (
        r"$$\begin{align} h &= 2x \label{first} \\ y &= h + 1 \label{it} \\ z &= y^2 \label{last} \end{align}$$",
        lambda x: 2 * x + 1,
        lambda x: 2 * x,
    ),
}


@pytest.mark.parametrize(("text", "right", "wrong"), TWINS.values(), ids=TWINS)
def test_the_right_function_passes_and_the_wrong_one_fails(labelled, text, right, wrong):
    found = labelled(text)
    found.assert_matches(right)
    with pytest.raises(AssertionError, match="differs from"):
        found.assert_matches(wrong)


def test_the_failure_shows_the_smallest_input(labelled):
    with pytest.raises(AssertionError) as failure:
        labelled(r"$$S = \sum_i x_i^2 \label{it}$$").assert_matches(lambda x: np.mean(x**2))
    place, inputs, formula, function = str(failure.value).splitlines()
    assert place.endswith(r"notes.md:1: S = \sum_i x_i^2")
    assert inputs.split(maxsplit=1)[1] in ("x = [0.0, 1.0]", "x = [1.0, 0.0]")
    assert (formula.split(), function.split()) == (["formula", "1.0"], ["function", "0.5"])


def test_an_exception_is_a_difference(labelled):
    with pytest.raises(AssertionError, match=r"x = -1\.0\n.*\n.*raised ValueError") as failure:
        labelled(r"$$y = |x| \label{it}$$").assert_matches(lambda x: math.sqrt(x) ** 2)
    assert isinstance(failure.value.__cause__, ValueError)


@pytest.mark.parametrize("function", [lambda x: None, lambda x: "one", lambda x: math.nan, lambda x: [x, x]])
def test_what_is_not_the_number_differs(labelled, function):
    with pytest.raises(AssertionError):
        labelled(r"$$y = x \label{it}$$").assert_matches(function)


def test_the_tolerance_can_be_widened(labelled):
    found = labelled(r"$$A = \pi r^2 \label{it}$$")
    found.assert_matches(lambda r: 3.1416 * r**2, rtol=1e-4)
    with pytest.raises(AssertionError):
        found.assert_matches(lambda r: 3.1416 * r**2)


def test_a_latex_file_and_its_configuration(labelled, tmp_path):
    text = "\\newcommand{\\half}{\\frac{1}{2}}\n\\begin{equation}\\label{it}\ny = \\half |x|\n\\end{equation}\n"
    with pytest.raises(AssertionError):
        labelled(text, name="notes.tex").assert_matches(lambda x: x / 2)
    (tmp_path / "percproof.toml").write_text('[[assumptions]]\nassume = ["x > 0"]\n')
    labelled(text, name="notes.tex").assert_matches(lambda x: x / 2)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (r"$$a = 1 \label{one}$$ $$b = 2 \tag{2}$$", "no formula is labelled 'it'; the labels are one, 2"),
        ("$$a = 1 \\label{it}$$\n\n$$b = 2 \\tag{it}$$", r"2 formulas are labelled 'it': .*md:1, .*md:3"),
        (r"$$\begin{aligned} a &= x \\ b &= y \end{aligned} \label{it}$$", "several equations.*a &= x; b &= y"),
        (r"$$x < 1 \label{it}$$", "no equation"),
        (r"$$y = \frac{1}{ \label{it}$$", "cannot be read"),
        (r"$$y = \pm x \label{it}$$", "two values"),
        ("", "empty"),
    ],
)
def test_a_label_that_names_no_one_equation(labelled, text, complaint):
    with pytest.raises(percproof.UsageError, match=complaint):
        labelled(text)


@pytest.mark.parametrize(
    ("text", "function", "complaint"),
    [
        (r"$$y = \eta \hat{x} \label{it}$$", lambda rate, x_hat: 0, r"rate names no symbol.*eta for \\eta, x_hat for"),
        (r"$$y = \sum_{k=1}^n k \label{it}$$", lambda: 1, "no parameter is called n"),
        (r"$$y = v \|\mathbf{v}\| \label{it}$$", lambda v: 0, r"ambiguous: it may be v or \\mathbf\{v\}"),
        (r"$$y = f(x) + 1 \label{it}$$", lambda x: 0, "do not define the function f"),
        (r"$$y = \sqrt{-1 - x^2} \label{it}$$", lambda x: 0, "only 0 of 100 inputs"),
        (r"$$y = x \label{it}$$", 3, "must be callable"),
    ],
)
def test_a_function_that_cannot_be_compared(labelled, text, function, complaint):
    with pytest.raises(percproof.UsageError, match=complaint):
        labelled(text).assert_matches(function)
