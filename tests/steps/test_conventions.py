"""Notation that has more than one meaning in common use, and conditions that are easy to overlook."""

import pytest
from checking import CONFIRMED, FLAGGED, check_texts, is_found, twins, verdicts

# Each holds as first written, and has a refuted step as second written.
TWINS = {
    "a size that is not stated": r"Let $x \in \mathbb{R}^n$. Then $$\|x\|_1 \leq «\sqrt{n}¦3» \|x\|_2$$",
    "the 2-norm of a matrix": r"We have $$\left\|\begin{pmatrix}3&0\\0&4\end{pmatrix}\right\|_2 = «4¦3»$$",
    "an irrational 2-norm": r"Let $A = \begin{pmatrix}1&1\\0&1\end{pmatrix}$. Then $$\|A\|_2 \approx «1.618¦1.718»$$",
    "the 2-norm of a residual": r"Then $$\|Xw - y\|_2^2 = (Xw - y)^T(Xw «-¦+» y)$$",
    "a mean without brackets": r"Let $X$ be a random variable. Then $$|\mathbb{E} X| «\leq¦\geq» \mathbb{E}|X|$$",
    "a plain E without brackets": r"Then $$\operatorname{Var}(X) = EX^2 «-¦+» (EX)^2$$",
    "the mean of two brackets": r"Let $X, Y$ be random variables. Then $$E(X-EX)(Y-EY) = EXY «-¦+» EX\,EY$$",
    "a mean of a bracket and more": r"Let $X, Y$ be random variables. Then $$E(X + 1)Y = EXY «+¦-» EY$$",
    "a mean of a mean": r"Let $X$ be a random variable. Then $$\mathbb{E}\mathbb{E} X = «1¦2» \mathbb{E} X$$",
    "a mean of a norm": r"Let $X$ be a random vector. Then $$E\|X-E[X]\|^2 = E\|X\|^2 «-¦+» \|E[X]\|^2$$",
    "square brackets that group": r"Then $$P[(1 + r)^2 - 1] = P[2r «+¦-» r^2]$$",
    "E is a matrix": r"Let $E$ and $X$ be square matrices. Then $$(EX)^T = «X^T E^T¦E^T X^T»$$",
    "D is a variance": r"设 $X$ 为随机变量，则 $$D(2X) = «4¦2»DX$$",
    "an indicator's subscript": r"For all $x$, $$x 1_{x = 0} = «0¦x»$$",
    "an indicator of a set": r"For all $x$, $$x \mathbf{1}_{\{x «>¦<» 0\}} = \max(x, 0)$$",
    "a prime transposes": r"Then $$(y - X b)'(y - X b) = y'y «-¦+» 2b'X'y + b'X'Xb$$",
    "a prime on a product": r"For all square matrices $A$ and $B$, $$(AB)' = «B'A'¦A'B'»$$",
    "a prime beside d/dx": r"For all $x$, $$\frac{d}{dx}(x y) = y «+¦-» x y'$$",
    "a dot beside d/dt": r"For all $t$, $$\frac{d}{dt}(m v^2) = «2¦3» m v \dot v$$",
    "a slash in an argument": r"So $\cos 2\pi/3 = «-¦»1/2$.",
    "a slash after a function": r"So $\ln 8/\ln 2 = «3¦4»$.",
    "pi as a probability": r"The chance is $\pi = 0.3$. Then $1 - \pi = «0.7¦0.6»$.",
    "pi as a variable": r"For $0 < \pi < 1$, $$\frac{d}{d\pi} \log(1-\pi) = «-¦»\frac{1}{1-\pi}$$",
    "degrees": r"So $\sin 30 = «0.5¦0.6»$.",
    "an answer in degrees": r"So $\arctan 1 = «45¦60»$.",
    "no bits in calculus": r"So $$\int_1^2 \frac{dx}{x} = \log 2 - \log 1 = «\log 2¦1»$$",
    "a percentage": r"So $0.3 \times 100 = «30¦40»\%$.",
    "the total on top": r"So $C^6_3 = «20¦18»$.",
    "a real factor": r"Let $w$ be a real number. Then $$\Re(wz) = w «\Re¦\Im»(z)$$",
    "a factor in R": r"Let $w \in \mathbb{R}$. Then $$\Re(wz) = w «\Re¦\Im»(z)$$",
    "a standard deviation": r"Let $\sigma > 0$ and $X \sim N(0, \sigma)$. Then $$Var(X) = \sigma^«2¦3»$$",
    "a variance in words": r"Let $X$ be normal with mean $0$ and variance $3$. Then $Var(X) = «3¦9»$.",
    "a condition in brackets": r"We have $$|x|^3 + x = x^3 + x \qquad (x «\geq¦\leq» 0)$$",
    "a condition with no gap": r"We have $$|x|^3 + x = x^3 + x (x «\geq¦\leq» 0)$$",
    "a condition after a conclusion": r"Hence $$|x|^3 + x = x^3 + x, \quad x «\geq¦\leq» 0$$",
    "an event is no condition": r"Let $X \sim U(0, 1)$. Then $$\frac{1}{«4¦3»} = P(X > 3/4)$$",
    "steps left out": r"Then $$(x+1)^3 = \cdots = x^3 + 3x^2 + «3¦2»x + 1$$",
    "a density on the integers": (
        r"The density is $$f(y) = \binom{n}{y} p^y (1-p)^{«n - y¦n»}$$ where $y \in \{0, \ldots, n\}$ and $0 < p < 1$."
    ),
    "a recurrence within its range": r"Let $$b_k = 2k \quad (k \geq 2).$$ Then $b_3 + b_4 = «14¦12»$.",
    "a start outside the range": r"Let $a_t = a_0 r^t$ for $t = 2, \ldots, 9$. Then $$a_2 a_3 = a_0^2 r^{«5¦6»}$$",
    "a unit with a power": r"So $12/3 = «4¦5»\text{ m/s}^2$.",
    "units inside a sum": r"So $5\text{ m} - 3\text{ m} + 1\text{ m} = 2\text{ m} + 1\text{ m} = «3¦5»\text{ m}$.",
    "a unit in mid-chain": r"So $2000 \times 3 = «6000¦5000»\text{ N} = 6\text{ kN}$.",
    "a percentage is no unit": r"So $5/100 = «5¦0.05»\%$.",
    "nats": r"The loss is $-\log 0.01 = «4.61¦2»$ nats.",
    "radians": r"In radians, $\sin 30 = «-0.988¦0.5»$.",
    "an update with numbers": r"Let $w = 0.5$ and $h = 0.1$. Then $w = w - 2h = 0.5 - «0.2¦0.4»$.",
    "a derivative at its value": r"Let $w = 3$ and $L = w^2$. Then $\frac{\partial L}{\partial w} = «2 \cdot 3¦3 w»$.",
    "a vector in angle brackets": r"Let $\mathbf{u} = \langle 3, 4\rangle$. Then $|\mathbf{u}| = «5¦12»$.",
    "the engineer's j": r"A complex number: $$z = \frac{1-j}{(1+j)(1-j)}=\frac{1-j}{2} = \frac12 «-¦+» \frac{j}{2}$$",
    "a complex exponential": r"We have $$|e^{ikx}|^2 = e^{ikx} e^{«-¦»ikx}$$",
    "a complex number by its parts": r"Let $z = x + iy$. Then $$|z|^2 = «x^2 + y^2¦z^2»$$",
    "a real part": r"For all $z$ and $w$, $$\Re(zw) = \Re(z) \Re(w) «- \Im(z) \Im(w)¦»$$",
    "a power beside E": r"Let $X$ be a random variable. Then $E[X^2] «\geq¦\leq» E[X]^2$.",
    "a centred square": r"Let $X$ be a random variable. Then $$E(X - EX)^2 = E(X^2) «-¦+» (E(X))^2$$",
    "the mean square of a sum": r"Let $X, Y$ be random variables. Then $$E(X+Y)^2 = E(X^2) + «2¦»E(XY) + E(Y^2)$$",
    "one sum squared both ways": r"Then $$\operatorname{Var}(X + Y) = E((X + Y)^2) «-¦+» E(X + Y)^2$$",
    "a sum reordered": r"Let $X, Y$ be random variables. Then $$E((Y + X)^2) «\geq¦\leq» E(X + Y)^2$$",
    "a sum multiplied out": r"Let $X$ be a random variable. Then $$E((2X + 2)^2) «\geq¦\leq» 4E(X + 1)^2$$",
    "a set of matrices": r"Let $A, B \in M_n(\mathbb{R})$. Then $$(A+B)(A-B) = A^2 «- AB + BA¦» - B^2$$",
    "a cross product": r"For all $a$ and $b$ in $\mathbb{R}^3$, the cross product has $$a \times b = «-¦»b \times a$$",
    "a stated dependence": r"Let $y$ be a function of $x$. For all $x$, $$\frac{d}{dx}(x y) = y «+ x y'¦»$$",
    "a stated limit": r"As $x \to \infty$, we have $x^2 + x = O(x«^2¦»)$.",
    "a conclusion is no premise": r"Let $f(x) = x^3 - 3x$. Then $f'(x) = «3x^2 - 3¦x^2 - 1»$, so $x = \pm 1$.",
    "a standard deviation under a root": r"The standard error is $$\sqrt{\sigma^2/n} = \sigma/«\sqrt n¦n»$$",
    "a Hessian": r"We use the Hessian $H$. Then $$\nabla_d (d^T H d) = «2¦3» H d$$",
    "a gradient": r"Let $f(x,y) = x^2 y$. Then $\nabla f = \begin{pmatrix} «2¦»xy \\ x^2 \end{pmatrix}$.",
    "a derivative by a variance": r"So $$\frac{\partial}{\partial \sigma^2} \log \sigma^2 = «1¦2»/\sigma^2$$",
    "a dot on a function": r"Let $x(t) = \cos(w t)$. Then $\ddot{x} = -w«^2¦» \cos(w t)$.",
    "a conjugate": r"For $z = a + bi$, we have $z\bar{z} = a^2 «+¦-» b^2$.",
    "a main clause after a case": r"Let $f(x) = x^3$. The tangent at $x = 2$ has slope $f'(2) = «12¦10»$.",
    "the roots of an equation": r"The equation $x^2 - 5x + 6 = 0$ has the solution $x = «3¦-3»$.",
    "a series that converges": r"When $|x| < 1$, the series converges and $\sum_{k=0}^\infty x^k = \frac{«1¦x»}{1-x}$.",
    "an inequality with a name": r"By the triangle inequality, $|x + y| «\leq¦\geq» |x| + |y|$.",
    "an identity in a determinant": (
        r"Let $A = \begin{bmatrix}1&2\\3&4\end{bmatrix}$. Then $\det(A - t I) = t^2 - 5t «-¦+» 2$."
    ),
    "adjectives after their symbols": r"Let $A = Q S$ with $Q$ orthogonal. Then $$A^T A + S = S^T S «+¦-» S$$",
    "an equation in an earlier section": (
        "Let $f(x) = x^3-3x$. We look where $$f'(x) = 0.$$\n\n## Next\n\nWe have $\\int x^2 dx = «x^3/3¦x» + C$."
    ),
    "a kind of matrix after an example": (
        r"Let $A = \begin{bmatrix}4&1\\2&3\end{bmatrix}$. For any square matrix, $$\det(A^2) = \det(A)^«2¦3»$$"
    ),
    "a hedge that is about no symbol": r"The terms are decreasing, and $1 + 1/2 + 1/4 = «7¦9»/4$.",
    "time that passes": r"Let $P = 100$. After two years we have $1.21 P = «121¦112»$.",
    "macros by custom": r"For any random variable $X$, $$\Var(2X) = «4¦2» \E[X^2] - 4 \E[X]^2$$",
    "bold in a box": r"Then $$\mbox{\boldmath $x$}^\top \mbox{\boldmath $x$} = «¦2» \|\mathbf{x}\|^2$$",
    "a label of bookdown": r"$$(x+1)^2 = x^2 + «2¦3»x + 1 (\#eq:square-1)$$",
    "a page break": r"\begin{align}(x+1)^2 &= x^2 + 2x + 1 \\ \displaybreak[0] (x-1)^2 &= x^2 «-¦+» 2x + 1\end{align}",
}
# The first is not exact, but is no error. The second is too far out for that.
EXCUSED = {
    "a scale": r"Let $\theta > 0$ and $X \sim \text{Exp}(\theta)$. Then $$E[X] = «¦2»\theta$$",
    "failures": r"Let $X \sim \text{Geom}(1/4)$. Then $E[X] = «3¦5»$.",
    "pi as the constant again": r"The chance is $\pi = 0.3$. Also $\cos 2\pi = «1¦0»$.",
    "a scaled unit": r"The power is $230 \times 10 = «2.3¦2.4»\text{ kW}$.",
    "a unit in the prose": r"It needs $60 \times 10^6 \times 4 = «240¦280»$ MB.",
    "a unit in the data": r"Let $L = 20$ cm and $v = 4$ m/s. Then $L/v = «0.05¦0.06»$ s.",
    "a whole number of units": r"The speed is $\sqrt{2 \times 9.81 \times 10} = «14¦16»$ m/s.",
    "a whole percentage": r"So $\frac{2}{3} = «67¦70»\%$.",
    "degrees on the result": r"The angle is $180 - 30 - 45 = «105¦115»^\circ$.",
    "a j that may be an index": r"Hence $$j^2 + j = j - «1¦2»$$",
    "a power outside a mean": r"Let $X$ be a random variable. Then $$E(X + 1)^2 = (EX)^2 + «2¦3»EX + 1$$",
    "a power inside a mean": r"Let $X$ be a random variable. Then $$E(2X)^2 = «4¦5»E(X^2)$$",
    "a stride": r"With stride 2 the width is $(32-3+2)/2+1 = «16¦18»$.",
    "an estimate": r"By Simpson's rule, $\int_0^1 e^{x} dx \approx «1.7189¦2.7189»$.",
    "a table": r"Let $Z \sim N(0, 1)$. Then $P(|Z| > 2) = «0.0456¦0.0556»$.",
    "rounded data": r"So $1000 \times 1.05^{20} = «2553.30¦1553.30»$.",
    "a constant of integration": r"Then $$u = \frac12\ln|2x+2| + C = \frac1«2¦4»\ln|x+1| + C$$",
    "the other probability": r"The variance is $$v = pq(p+q) = «¦2»pq$$",
    "a value changed in words": r"Let $v = (3, 4)$. «After normalising¦Hence» we have $\|v\| = 1$.",
    "the next example": "Let $f(x) = x^2$.\n\n**«Example 2¦Remark».** We have $f'(0) = 1$.",
    "an interval in words": r"«On $[0, 2]$¦For all $x$» we have $$|x^2 - 2x| = 2x - x^2$$",
}
# Each is right in its own field, and would be refuted as plain algebra.
NO_ERRORS = [
    r"The coefficients are $$b_k = \frac{a_{k-1} - a_{k+1}}{2k} \;\; (k \ge 2), \qquad b_1 = a_0 - \tfrac12 a_2.$$",
    r"We have \begin{align} n_j &= n_1, \quad j = 2, \dots, m \\ n_j &= n_1 + 1, \quad j = m + 1, \dots, k \end{align}",
    r"Write $D = \frac{d}{dx}$. Then $$D(fg) = g Df + f Dg.$$",
    r"Then $$\delta(ab) = a \delta b + b \delta a.$$",
    r"Let $X$ be a random variable. Then $$\|X\|_2 = \sqrt{E[X^2]}$$",
    r"For every function $f$ on $[0,1]$, $$\|f\|_1 \leq \|f\|_2$$",
    r"Then $$\langle \sin x, \cos x \rangle = \int_{-\pi}^{\pi} \sin x \cos x \, dx$$",
    r"Let $X$ be a random variable. Then $$\mathbb{E} X \cdot X = \mathbb{E} X^2$$",
    r"For every matrix $W$, $$\|W\|_2^2 = \operatorname{tr}(W^T W)$$",
    r"Then $$\deg pq = \deg p + \deg q$$",
    r"Then $$\mathcal{F}[f g] = \mathcal{F}[f] * \mathcal{F}[g]$$",
    r"Let $X$ be a random variable. Then $$V[2X] = 4V[X]$$",
    r"Then $$D(fg) = f Dg + g Df$$",
    r"Let $x, y$ be vectors. Then $$(x + y, x + y) = (x, x) + 2(x, y) + (y, y)$$",
    r"Then $$\mathbb{E}[\epsilon^2] = \sigma^2$$",
    r"Then $$[A, B] = AB - BA = -[B, A].$$",
    r"The convolution is $$t * t = \frac{t^3}{6}.$$",
    r"Write $A = QR$. Then $A^TA = R^TQ^TQR = R^TR$.",
    r"The integrating factor is $\mu(t) = e^{\int 3\,dt} = e^{3t}$.",
    r"Put $y = vx$. Then $y' = v + xv'$.",
    r"Then $E[c] = \int_{-\infty}^{\infty} c f(x) dx = c$.",
    r"From the density we get the cdf $F(x) = 1-e^{-x}$ for $x>0$.",
    r"The sample mean is $\frac{1}{10}(98+102+\cdots+110) = 101.3$.",
    r"With $u = x^2$, $\int_{x=0}^{x=2} e^u\,du = e^4 - 1$.",
    r"For $A = \begin{pmatrix} 2 & 0 \\ 0 & 3\end{pmatrix}$, the spectral norm is $\|A\|_2 = 3$.",
    r"Then $\sum_{i=1}^n p_i(q_i/p_i-1) = \sum_{i=1}^n q_i - \sum_{i=1}^n p_i = 1 - 1$.",
    r"So $y = 2$ and $x = 1$. The system $x + y = 1$, $x + y = 2$ has no solution.",
    r"Let $A = \begin{bmatrix}4&1\\2&3\end{bmatrix}$. A symmetric matrix has $A^T = A$.",
    r"$$b_k = \frac{2}{\pi k}(1-\cos k\pi) = \frac4{\pi k}\quad(k\text{ odd}).$$",
    r"Let $f(x) = \max(0,x)$. For positive inputs, $f'(x) = 1$, and for negative inputs $f'(x) = 0$.",
    r"Let $f(x,y) = x^3+y^2$. At the point $(1,0)$, $A = f_{xx} = 6$.",
    r"$$S = a^2+2ab+b^2 \overset{\eqref{orthogonal}}{=} a^2+b^2$$",
    r"Let $A = \begin{bmatrix}1&2\\3&4\end{bmatrix}$. By rows, $\|A\| = 7$.",
    r"There are $n$ independent trials, so $Var(X_1+\ldots+X_n) = \sum_{i=1}^n Var(X_i)$.",
    r"If $e_1$ is real, then $e_1 > e_2$.",
    r"The degree is $e \geq 3$.",
    r"Take complex numbers and quaternions. Then $k = ij = -ji$.",
    r"We have $1/3 + 1/6 + 1/2 = 0$ in $\mathbb{Q}/\mathbb{Z}$.",
    r"In $\mathbb{Z}_5$, $3 + 4 = 2$.",
    r"We get $7 \div 2 = 3$ remainder $1$.",
    r"The sum is $3,14 = 3 + 0,14$.",
    r"We use the convention $0^0 = 0$.",
    r"Then $2 \cdot 3 = 7$, which is impossible.",
    r"We minimise over permutation matrices $P$. Then $$\|M P\|^2 + \|M\|^2 = 2 \|M\|^2.$$",
    r"Let $$u = \int_0^a \frac{dt}{\sqrt{1 + t^4}}.$$ Then $$\mathrm{cn}\, u = \cos a$$",
    r"$$b'(t) = m b(t) - c y(t), \qquad b(t) = 0$$",
    r"With $P_l = v_l / r$, $$\log \sum_l v_l e^{b_l} = \log r + \sum_l P_l b_l + O(\|b\|^2)$$",
]
# Each is false, or says nothing.
NOT_CONFIRMED = [
    r"Let $A = \begin{bmatrix}4&1\\2&3\end{bmatrix}$. For any square matrix, $\det(A^2) = 10 \det A$.",
    r"Then $$\operatorname{sinc} 2x = 2 \operatorname{sinc} x$$",
    r"Then $$\mathcal{L}\{t f\} = t \mathcal{L}\{f\}$$",
    r"Then $$H[X + Y] = H[X] + H[Y]$$",
    r"With $D = d/dx$, $$D(fg) = f Dg$$",
    r"We have $$\left\|\begin{pmatrix}3&0\\0&4\end{pmatrix}\right\|_2 = 5$$",
    r"For every function $f$ on $[0,1]$, $$\|f\|_1 \geq \|f\|_2$$",
    r"Let $X, Y$ be random variables. Then $$E(X - EX)(Y - EY) = 0$$",
    r"Let $X$ be a random variable. Then $$E(X - EX)^2 = 0$$",
    r"Let $X$ be a random variable and $c$ a constant. Then $$E(X - c)^2 \leq (E(X) - c)^2$$",
    r"Then $$\operatorname{Var}(X) = E[X]^2 - (E[X])^2$$",
    r"Hence $$\int_{-\infty}^\infty f(y) g(y) dy = \int_a^b f(y) g(y) dy$$",
    r"Let $h_n > 0$. Then $$\lim_{n\to\infty} n h_n = \infty$$",
    r"Suppose $x \leq y$ or $x \geq y$. Then $f(x) \leq f(y)$.",
    r"Then $$\nabla^2 (uv) = u \nabla^2 v$$",
    r"We need $P(T) = P_1$. Hence $2 P(0) = 2 P_1$.",
    r"Hence $\sum_i a_i < \infty$.",
    r"Let $k = 1$. $$p_1 = 2q, \qquad p_k = 2 q^k$$",
    r"We take $b(t) = c$. Or else $b(t) = c \sqrt{t (1 - t)}$. Last, $$b(t) = c (1 + 2t)$$",
    r"Let $z$ be a complex number. $$F(z) = \log(1 - z), \qquad |\arg(1 - z)| < \pi$$",
    r"For matrices, $e^{A+B} = e^A e^B$.",
    r"If $A = PDP^{-1}$ then $A^k = P^{-1} D^k P$.",
    r"Let $G$ be a group. Then $(ab)^{-1} = a^{-1} b^{-1}$.",
    r"Let $X \sim N(0,1)$ and $Y \sim N(0,1)$ be correlated. Then $Var(X+Y) = 2$.",
    r"Let $X$ and $Y$ be random variables that are not independent. Then $E[XY] = E[X]E[Y]$.",
    r"Let $A$ be a non-symmetric matrix. Then $x^TAy = y^TAx$.",
    r"Let $X$ be uniform on $\{1, \ldots, 6\}$. Then $Var(X) = 25/12$.",
    "For example, take $a = 2$ and $b = 2$.\n\nIn general, $a^b = ab$.",
    r"For all real $x$, $\ln(x^2) = 2\ln x$.",
    r"For all $p > 0$, $\int_1^\infty x^{-p} dx = \frac{1}{p-1}$.",
    r"Take $c = 1.25$, with $f(c) = 3$. $$f'(x) = \frac{f(x+h)-f(x)}{h}.$$",
    r"$$a_n = \frac{1-(-1)^n}{n} = \frac{2}{n^2},\qquad n = 1,3,5,\ldots$$",
    r"$$\int \nabla_\theta\log p_\theta(x)\,dx = 5\int\nabla_\theta p_\theta(x)\,dx$$",
    r"Let $f(w) = \|Xw - y\|^2$. Then $\nabla f(w) = 2X(Xw - y)$.",
    r"So $1000(1.05)^2 = 1120.50$.",
    r"Let $A = \begin{bmatrix}4&1\\2&3\end{bmatrix}$. For a tall matrix, $A(A^TA)^{-1}A^T = I$.",
    r"Then $$(x+1)^2 \mathrm{K} = x^2 + 2x + 1$$",
    r"So $1\text{ m} + 20\text{ cm} = 21\text{ cm}$.",
    r"Let $f(x) = (x-1)^2$. Its least value is at $x = 1$. So we have $f(x) = \max(|x|-1, 0)$.",
    r"Hence $$P(X) = \sum_Z Z^2 P(X, Z)$$",
    r"The stress $\sigma$ may be negative, and $$\sqrt{\sigma^2} + 1 = \sigma + 1$$",
    r"For a sample, $$\sqrt{x} + |\sigma| = \sigma + \sqrt{x}$$",
    r"The times are $t_1 \leq \ldots \leq t_n$.",
]
BY_NUMBER = r"Let $X \sim \text{Exp}(4)$. Then $E[X] = «4¦1/4»$."
FAULTY = [r"$$\sum_i I(y_i = 1) \log p_i = \sum_i \log p_i$$", r"$$2 A = \left(\begin{array}{cc} \end{array}\right)$$"]
# The false twins of these could also be equations, or rest on something unsaid, so a warning is enough.
LESS_CERTAIN = {
    "pi as the constant again",
    "a recurrence within its range",
    "a complex number by its parts",
    "adjectives after their symbols",
    "an equation in an earlier section",
    "a j that may be an index",
    "a constant of integration",
    "the other probability",
}


@pytest.fixture(scope="module")
def results():
    paired = [text for pair in (*TWINS.values(), *EXCUSED.values(), BY_NUMBER) for text in twins(pair)]
    return check_texts([*paired, *NO_ERRORS, *NOT_CONFIRMED, *FAULTY])


@pytest.mark.parametrize("name", TWINS)
def test_a_convention_is_followed_and_hides_no_error(results, name):
    true, false = (results[text] for text in twins(TWINS[name]))
    assert set() < verdicts(true) - {"given"} <= CONFIRMED
    assert is_found(false, or_suspect=name in LESS_CERTAIN)


@pytest.mark.parametrize("name", EXCUSED)
def test_an_excuse_confirms_nothing_and_hides_no_large_error(results, name):
    excused, false = (results[text][-1] for text in twins(EXCUSED[name]))
    assert excused.verdict in ("undecided", "given")
    assert is_found([false], or_suspect=name in LESS_CERTAIN)


def test_a_number_does_not_show_that_a_law_is_given_the_less_usual_way(results):
    assert [results[text][-1].verdict for text in twins(BY_NUMBER)] == ["undecided", "proved"]


@pytest.mark.parametrize("text", NO_ERRORS)
def test_another_algebra_raises_no_alarm(results, text):
    assert results[text]
    assert not verdicts(results[text]) & FLAGGED


@pytest.mark.parametrize("text", NOT_CONFIRMED)
def test_a_degenerate_case_confirms_nothing(results, text):
    assert results[text]
    assert not verdicts(results[text]) & CONFIRMED


@pytest.mark.parametrize("text", FAULTY)
def test_an_odd_formula_is_no_internal_error(results, text):
    [result] = results[text]
    assert "internal" not in result.message
