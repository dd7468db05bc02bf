"""The first reading is the one that a careful reader takes, and only it confirms."""

import pytest
from checking import CONFIRMED, FLAGGED, check_texts, twins, verdicts

MATRIX = r"\begin{pmatrix}3&0\\0&4\end{pmatrix}"
JACOBIAN = r"\frac{\partial (\mathbf{A}\mathbf{x})}{\partial \mathbf{x}}"

# Each holds as first written. As second written it holds only under another reading, or under none.
TWINS = [
    r"So $2\frac{3}{4} = \frac{«11¦6»}{4}$.",
    r"So $2\frac{5}{4} = \frac{«10¦13»}{4}$.",
    r"For all $t$, $\sin \omega t = «\sin(t \omega)¦t \sin \omega»$.",
    r"For all $x$, $\sin x (1 - \cos x) = \sin «x - \sin x \cos x¦(x - x \cos x)»$.",
    r"For all $x$, $\cos x \, y + y = «y (1 + \cos x)¦y + \cos(xy)»$.",
    r"For all $x$, $\sin \pi (x + 1) = «-\sin \pi x¦0»$.",
    r"For all $x$, $\cos x e^x = «e^x \cos x¦\cos(e^x x)»$.",
    r"So $\cos \pi/3 = «1/2¦-1/3»$.",
    r"Let $m > 0$. Then $p^2/2m = \frac12 «\frac{p^2}{m}¦m p^2»$.",
    r"For all $a$ and $b$, $1/2(a + b) = \frac{«a + b}{2¦1}{2a + 2b»}$.",
    r"For all $v$, $1/2 v^2 = \frac{«v^2}{2¦1}{2v^2»}$.",
    r"For all $n$, $1/n \sum_{k=1}^n k = \frac{«n + 1}{2¦2}{n^2(n+1)»}$.",
    r"All logarithms are to base 2. Then $\frac{d}{dx} \log x = \frac{1}{x« \ln 2¦»}$.",
    r"Here $\log$ is base 2. Then $\log 8 = «3¦2.079»$.",
    r"We use common logarithms. Then $\log 100 = «2¦4.605»$.",
    "# One\n\nLogs are base 2.\n\n# Two\n\nThen $\\log 4 = «2¦1.386»$.",
    "# One\n\nLogs are base 2.\n\n# Two\n\nNow logarithms are natural. Then $\\log 4 = «1.386¦2»$.",
    r"对数以 2 为底，则 $\log 8 = «3¦2.079»$。",
    r"So $-\log 0.25 = «2¦1.386»$ bits.",
    r"So $-\log 0.1 = «2.303¦1»$ nats.",
    r"So $20 \log 10 = «20¦46.05»$ dB.",
    r"So $\lg 100 = «2¦4.605»$.",
    r"So $\sin 30 = «0.5¦-0.988»$.",
    r"So $(1 + i)^2 = 2i« ¦ + 2»$.",
    r"So $i^2 = «-¦»1$.",
    r"For all $t$, $|e^{j \omega t}| = «1¦e^{j \omega t}»$.",
    r"In the complex plane, $\lim_{z \to i} \frac{z - i}{1 + z^2} = \frac{«-¦»i}{2}$.",
    r"In the complex plane, $\overline{z w} = \bar{z} «\bar{w}¦w»$.",
    r"Let $a \in \mathbb{C}$. Then $a \bar{a} = «|a|¦a»^2$.",
    rf"So $(1, 2) {MATRIX} = (3, «8¦6»)$.",
    rf"We use numerator layout. Then $${JACOBIAN} = \mathbf{{A}}«¦^\top»$$",
    rf"We use denominator layout. Then $${JACOBIAN} = \mathbf{{A}}«^\top¦»$$",
    r"Then $$\nabla_{\mathbf{x}} \mathbf{A}\mathbf{x} = \mathbf{A}«^\top¦»$$",
    r"We use the maximum norm. Then $\|(3, 4)^T\| = «4¦5»$.",
    r"We use the $\ell_1$ norm. Then $\|(3, 4)^T\| = «7¦5»$.",
    r"We use the $\ell_2$ norm. Then $\|(3, 4)^T\| = «5¦7»$.",
    r"So $1/\log 2 \approx «1.44¦1.00»$ bits.",
    r"So $\arctan 1 = «45¦60»$.",
    r"So $\frac{3}{10} \times 100 = «30¦3000»\%$.",
    r"Lengths are in the taxicab norm. Then $\|(3, 4)^T\| = «7¦5»$.",
    r"We write $\|x\|_\infty$ for the maximum norm. Then $\|(3, 4)^T\| = «5¦4»$.",
    rf"We use the spectral norm. Then $\|{MATRIX}\| = «4¦5»$.",
    rf"We use the Frobenius norm. Then $\|{MATRIX}\| = «5¦4»$.",
    r"Let $x[n] = n^2$. Then $x[n + 1] - x[n] = «2n + 1¦x»$.",
    r"For all $n$, $(x[n] + y[n - 1])^2 = x[n]^2 + 2 x[n] y[«n - 1¦n»] + y[n - 1]^2$.",
    r"So $\sum_{m=0}^{5} m^2 \delta[m - 3] = «9¦3»$.",
    r"For all $k$ and $n$, $k[n + 1] = kn + «k¦1»$.",
    r"For a signal $x$, let $x(n) = n^2$. Then $x(n + 1) - x(n - 1) = «4n¦2x»$.",
    r"Let $X$ be a random variable. Then $E(2X)^2 - 4(EX)^2 = «4 \operatorname{Var}(X)¦0»$.",
    r"Let $P$ and $Q$ be $n \times n$ matrices. Then $tr PQ = «tr QP¦tr P \, tr Q»$.",
    r"With $[x]$ for the integer part, $2[7/2] = «6¦7»$.",
    r"With $\{x\}$ for the fractional part, $2\{7/2\} = «1¦7»$.",
    r"The greatest common divisor is $(12, 18) = «6¦3»$.",
    r"The least common multiple is $[4, 6] = «12¦24»$.",
    r"With integer division, $(7 / 2) \cdot 2 = «6¦7»$.",
    r"So $2 * 3 = «6¦5»$, whatever a convolution is.",
    r"For all $x$, $\frac{d}{dx} \int x^2 \, dx = x^2«¦ + 1»$.",
    r"For all $x$, $2 \int x \, dx = x^«2¦3» + C$.",
    r"So $\sum_{k \in \{0, 2, 5\}} k^2 = «29¦4»$.",
    r"Then $$\sum_{i \in S} (x_i + y_i) = \sum_{i \in S} x_i «+¦-» \sum_{i \in S} y_i$$",
    r"Then $$\sum_{x \in S} 2 x p(x) = «2¦3» \sum_{y \in S} y p(y)$$",
    r"So $-5 \mod 16 = «11¦-5»$.",
    r"So $9 - 5 \bmod 3 = «7¦10»$.",
    r"So $(2)(3) = «6¦23»$.",
    r"For every event $A$, $\Pr[\overline{A}] = «1 - ¦»\Pr[A]$.",
    r"The number of ways is $C_5^2 = «10¦25»$.",
    r"Let $e = 2$. Then $e^2 = «4¦7.389»$.",
]
# Each is false as it is meant, and true under a careless reading.
FALSE = [
    r"Let $\|\cdot\|$ be any norm. Then $$\|x+y\|^2 + \|x-y\|^2 = 2\|x\|^2 + 2\|y\|^2$$",
    r"Let $\langle u, v \rangle = 2u_1v_1 + 3u_2v_2$. Then $\|u\|^2 = u^T u$.",
    r"For every matrix $W$, $$\frac{\partial}{\partial W} \|W\|_2^2 = 2W$$",
    r"Write $\|\cdot\| = \|\cdot\|_\infty$. Then $\|x\|^2 = x^T x$.",
    r"Then $$f * (g h) = (f * g) h$$",
    r"Then $$h[n] * x[n] = h[n] x[n]$$",
    r"Then $$a \star b = b a$$",
    r"Convolving gives $x(t) \ast 1 = x(t)$.",
    r"The deviation $\sigma > 0$ has $\sigma(aX) = a\sigma(X)$.",
    r"The signal has $$x(t+1) - x(t-1) = 2x$$",
    r"Then $$u(x+h) + u(x-h) = u(2x + 0)$$",
    r"Then $$x[n + m] = x[n] + x[m]$$",
    r"Then $$w[k] \, k = w[k^2]$$",
    r"Let $X$ be a random variable. Then $E(2X)^2 = 4 E(X) E(X)$.",
    r"Then $$[x] + [y] = [x + y]$$",
    r"The Legendre symbols give $\left(\frac{2}{7}\right) \left(\frac{7}{2}\right) \cdot 2 = 2$.",
    r"In floating-point arithmetic, $(x + y) + z = x + (y + z)$.",
    r"With $y$ unknown, $(x y)' = y$.",
    r"Then $$\lim_{\Delta x \to 0} \Delta x \frac{\Delta y}{\Delta x} = \Delta y$$",
    r"Then $$\exp\left(\int 0 \, dx\right) = 5 - 7$$",
    r"Then $$2 \sum_{i \in \mathcal{S}} i = |\mathcal{S}| (|\mathcal{S}| + 1)$$",
    r"Then $$\sum_{i \in S} x_i = \sum_{i=1}^{n} x_i$$",
    r"Then $$\lg x - \ln x = 0$$",
]
# Each is true as it is meant, and false under a careless reading.
TRUE = [
    r"We get $$n \log \frac{n}{2} = n \log n - n$$",
    r"It adds $20 \log 2 = 6$ dB.",
    r"We have $[7/2] = 3$.",
    r"The Jacobi symbol is $\left(\frac{2}{7}\right) = 1$.",
    r"For a greatest common divisor, $(bq + r, b) = (r, b)$.",
    r"Then $$\sum_{m=-\infty}^{\infty} s[m] \delta[n - m] = s[n]$$",
    r"Then we have $(\rho y)' = \rho g$.",
    r"Then $\exp(\int 3 s^2 \, ds) = e^{s^3}$.",
    r"Then $$e^{-x} \int e^x \, dx = 1 + C e^{-x}$$",
    r"Then $$\langle a u, u \rangle + \langle u, a u \rangle = (a + \bar{a}) \langle u, u \rangle$$",
    r"Then $$\lim_{\Delta u \to 0} \frac{\Delta q}{\Delta u} = \lim_{\Delta u \to 0} \frac{q(\Delta u)}{\Delta u}$$",
    r"Then $$\frac{\partial}{\partial x} [u N] = u_x N + u N_x$$",
    r"For a matrix $A$, $$\det A = \sum_{i=1}^n (-1)^{i+j} a_{ij} \det A_{ij}$$",
    r"The sequence is $\{1/n\}_{n=1}^\infty = 1, \frac12, \ldots$",
    r"So $\sin 30 = -0.988$.",
    r"For every matrix $A$, $$\|A^T A\| = \|A\|^2$$",
    r"Then $$\frac{d}{d\mathbf{W}} \|\mathbf{W}\|_2^2 = 2 \mathbf{W}$$",
    r"So $\ln 6/3 = \ln 2$.",
    r"Let $p = 0.5$. Then $$-p \log p - (1-p)\log(1-p) = 1$$",
    r"So $C_2^5 = 0$.",
    r"So $7 + 8 \mod 5 = 0$.",
    r"So $17 = 2 \mod 5$.",
    r"For every event $A$, $$\Pr[\bar{A}] = |\bar{A}|/2^n = 1 - |A|/2^n$$",
]


@pytest.fixture(scope="module")
def results():
    return check_texts([*(text for pair in TWINS for text in twins(pair)), *FALSE, *TRUE])


def is_confirmed(result):
    return result.verdict in CONFIRMED and "read so that" not in result.message


@pytest.mark.parametrize("pair", TWINS)
def test_the_first_reading_confirms_and_no_other(results, pair):
    true, false = (results[text] for text in twins(pair))
    assert is_confirmed(true[-1])
    assert not is_confirmed(false[-1])


@pytest.mark.parametrize("text", FALSE)
def test_a_careless_reading_confirms_nothing(results, text):
    assert not is_confirmed(results[text][-1])


@pytest.mark.parametrize("text", TRUE)
def test_a_careless_reading_raises_no_alarm(results, text):
    assert results[text]
    assert not verdicts(results[text]) & FLAGGED
