"""Answers against their problems. Each true answer has a false twin, in words and letters of its own. ¶ ends a line."""

import pytest
from checking import CONFIRMED, FLAGGED, check_texts, twins, verdicts

MATRIX = r"Let $M = \begin{pmatrix} 2 & 1 \\ 1 & 2 \end{pmatrix}$. "
DATA = r"Let $A \in \mathbb{R}^{m \times k}$, $b \in \mathbb{R}^m$ and $u \in \mathbb{R}^k$. "

ANSWERS = {
    # Equations.
    "after its working": (
        r"Solve $5(t + 1) = 2t - 4$. $$\begin{aligned} 5t + 5 &= 2t - 4 \\ 3t &= -9 \\ t &= «-3¦3» \end{aligned}$$"
    ),
    "either root": r"Solve $z^2 + z - 6 = 0$. We get $z = 2$ or $z = «-3¦3»$.",
    "listed roots": r"The solutions of $s^2 = 3s + 4$ are $s = 4, «-1¦1»$.",
    "numbered roots": r"The equation $r^2 - 7r + 10 = 0$ has roots $r_1 = 2$ and $r_2 = «5¦-5»$.",
    "roots in words": r"The roots of $x^2 - x - 2$ are $«2¦-2»$ and $-1$.",
    "both signs": r"Solving $x^2 + y^2 = C$ for $y$, we obtain $y = \pm\sqrt{«C¦C^2» - x^2}$.",
    "a system": r"Solve $$\begin{cases} 2p + q = 7 \\ p - q = -1 \end{cases}$$ The solution is $p = 2$, $q = «3¦4»$.",
    "a pair": r"The system $a + b = 5$, $a b = 6$ has the solution $(a, b) = (2, «3¦4»)$.",
    "for one letter": r"Suppose $v = u + a t$ and $a > 0$. Hence $$t = \frac{v «-¦+» u}{a}.$$",
    "with a hat": DATA + r"$$A^\top A u = A^\top b \implies \hat u = (A^\top A)^{«-1¦\top»} A^\top b$$",
    "an inequality": r"Solve $5 - 3y > 11$. Dividing by $-3$, we get $y «<¦>» -2$.",
    "two rays": r"Solve $x^2 > x + 2$. The solution is $x < -1$ or $x > «2¦1»$.",
    "an interval": r"Solve $|2x - 1| \le 3$. The solution is $«-1¦-2» \le x \le 2$.",
    "a root, in Chinese": r"解方程 $3x + 1 = 10$，解得 $x = «3¦4»$。",
    # Optima.
    "derivative set to zero": (
        r"Let $g(c) = \sum_{j=1}^m (y_j - c)^2$. Setting the derivative to zero gives $$c = \frac{1}{«m¦2m»} "
        r"\sum_{j=1}^m y_j.$$"
    ),
    "an equation set to zero": r"Let $f(x) = x^3 - 12x$. Setting the derivative equal to $0$, $$3x^2 «-¦+» 12 = 0.$$",
    "normal equations": (
        DATA + r"Let $E(u) = \|Au - b\|^2$. Setting the gradient to zero yields $$A^\top A u = «¦-»A^\top b.$$"
    ),
    "gradient set to zero": (
        DATA + r"Let $E(u) = \|Au - b\|^2$. Solving $\nabla_u E = 0$ gives $$u^* = (A^\top A)^{«-1¦\top»} "
        r"A^\top b.$$"
    ),
    "as the author has it": (
        r"We have $$\frac{\partial \ell}{\partial p} = \frac{k}{p} - \frac{n - k}{1 - p}.$$ Setting this to zero, "
        r"we obtain $\hat p = «k/n¦n/k»$."
    ),
    "an estimate": (
        r"Let $x_i > 0$ and $\lambda > 0$. The log-likelihood is $$\ell(\lambda) = n \log \lambda - \lambda "
        r"\sum_{i=1}^n x_i.$$ The maximum likelihood estimate is $$\hat\lambda = «\frac{n}{\sum_{i=1}^n "
        r"x_i}¦\frac{\sum_{i=1}^n x_i}{n}».$$"
    ),
    "two estimates": (
        r"For $\sigma > 0$ let $$\ell(\mu, \sigma) = -n \log \sigma - \frac{1}{2\sigma^2} \sum_{i=1}^n (x_i - "
        r"\mu)^2.$$ Setting the derivatives to zero gives $$\hat\mu = \frac1n \sum_{i=1}^n x_i, \qquad "
        r"\hat\sigma^2 = \frac{«1¦2»}{n} \sum_{i=1}^n (x_i - \hat\mu)^2.$$"
    ),
    "one of a family": (
        r"Let $r_{ik} > 0$ and $Q = \sum_{i=1}^n \sum_{k=1}^K r_{ik} (x_i - m_k)^2$. Setting $\partial Q / "
        r"\partial m_k = 0$ gives $$m_k = \frac{\sum_{i=1}^n r_{ik} x_i}{«\sum_{i=1}^n r_{ik}¦n»}.$$"
    ),
    "a Lagrangian": (
        r"With $w, x_i \in \mathbb{R}^d$ the Lagrangian is $$L(w, b) = \frac12 \|w\|^2 - \sum_{i=1}^n \alpha_i "
        r"[y_i (w^\top x_i + b) - 1].$$ Stationarity gives $$w = «¦-»\sum_{i=1}^n \alpha_i y_i x_i, \qquad "
        r"\sum_{i=1}^n \alpha_i y_i = 0.$$"
    ),
    "a minimiser": (
        DATA + r"Let $\rho > 0$ and $R(u) = \|Au - b\|^2 + \rho \|u\|^2$. It is minimized by $$\hat u = "
        r"(A^\top A + «¦2»\rho I)^{-1} A^\top b.$$"
    ),
    "attained at": r"The function $h(t) = t^2 - 6t + 1$ has its minimum at $t = «3¦-3»$.",
    "the wrong sense": r"The function $h(t) = 4t - t^2$ has its «maximum¦minimum» at $t = 2$.",
    "an arg min": r"Let $a > 0$. Then $$\arg\min_x \left( a x^2 + b x \right) = -\frac{b}{«2a¦a»}.$$",
    "under a constraint": (
        r"Consider $$\min_{x, y} x^2 + 2y^2 \quad \text{s.t.} \quad x + y = 3.$$ The solution is $x = «2¦1»$, $y "
        r"= «1¦2»$."
    ),
    "an optimum of either kind": r"Let $U(c) = 4c - c^2$. The optimal choice is $c^* = «2¦4»$.",
    "where it is smallest": r"Let $D(z) = (z - 1)^2 + z^2$. It is smallest when $z = «1/2¦1»$.",
    # Steps of a method.
    "a gradient step": (
        r"Let $F(\theta) = \frac12 (\theta x - y)^2$. Gradient descent takes $$\theta \leftarrow \theta «-¦+» "
        r"\alpha (\theta x - y) x.$$"
    ),
    "a gradient step in vectors": (
        DATA + r"Let $E(u) = \frac12 \|Au - b\|^2$. The gradient descent update is $$u_{t+1} = u_t - \eta "
        r"A^\top (A u_t «-¦+» b).$$"
    ),
    "a Newton step for a root": (
        r"To find a root of $g(x) = x^2 - a$, Newton's method takes $$x_{n+1} = \frac12 \left( x_n «+¦-» "
        r"\frac{a}{x_n} \right).$$"
    ),
    # Differential equations.
    "with primes": (
        r"Solve $y'' + 3y' + 2y = 0$ with $y(0) = 1$ and $y'(0) = 0$. The solution is $$y = «2e^{-x} - "
        r"e^{-2x}¦e^{-x}».$$"
    ),
    "with dots": r"Consider $\dot x = -k x$ with $x(0) = x_0$. Its solution is $x(t) = x_0 e^{«-¦»kt}$.",
    "a general solution": r"The general solution of $\frac{dy}{dx} = x y$ is $y = C e^{«x^2/2¦x^2»}$.",
    "a particular solution": (
        r"Consider the equation $$y'' + y = e^{t}.$$ A particular solution is $y_p = \frac{1}{«2¦3»} e^t$."
    ),
    "two functions": r"Solve $x' = y$, $y' = -x$. The solution is $x(t) = \sin t$, $y(t) = «¦-»\cos t$.",
    "a partial one": (
        r"The equation $\frac{\partial u}{\partial t} = \frac{\partial^2 u}{\partial x^2}$ has the solution $u(x, "
        r"t) = e^{-«4¦2»t} \sin 2x$."
    ),
    # Recurrences.
    "a closed form": r"Let $b_0 = 1$ and $b_k = 3 b_{k-1} + 2$ for $k \ge 1$. Then $$b_k = «2 \cdot 3^k - 1¦3^k».$$",
    "from its first term": r"The iteration is $e_{t+1} = (1 - \eta) e_t$. Hence $$e_t = (1 - \eta)^{«t¦t+1»} e_0.$$",
    "by halves": r"Let $T(n) = 2 T(n/2) + n$ with $T(1) = 0$. The solution is $T(n) = «n¦2n» \log_2 n$.",
    "a later term": r"Let $F_0 = 0$, $F_1 = 1$ and $F_n = F_{n-1} + F_{n-2}$. Then $F_7 = «13¦12»$.",
    "applied twice": (
        r"The coefficients obey $$c_{n+2} = \frac{-c_n}{(n+1)(n+2)}.$$ Therefore $$c_4 = \frac{«¦-»c_0}{4!}.$$"
    ),
    "an update expanded": r"The update is $v_{j+1} = v_j + s$. Then $$v_{j+1}^2 = v_j^2 + «2¦» s v_j + s^2.$$",
    "a bound": (
        r"Let $R > 0$ and $s_0 = 0$. Suppose that $s_{t+1} \le s_t + R^2$. By induction, $$s_t \le «t¦(t-1)» "
        r"R^2.$$"
    ),
    "a contraction": (
        r"Let $0 < q < 1$, $d_k \geq 0$ and $d_{k+1} \le q d_k$. Iterating, we get $$d_k \le q^{«k¦k+1»} d_0.$$"
    ),
    # Eigenvalues.
    "eigenvalues": MATRIX + r"Its eigenvalues are $\lambda_1 = 3$ and $\lambda_2 = «1¦-1»$.",
    "an eigenvalue twice": MATRIX + r"The eigenvalues of $M$ are $3$ and $«1¦3»$.",
    "an eigenvector": MATRIX + r"For $\lambda = 1$ an eigenvector is $v = \begin{pmatrix} 1 \\ «-1¦1» \end{pmatrix}$.",
    # Claims in words.
    "a derivative": r"The derivative of $x \ln x$ is $\ln x «+¦-» 1$.",
    "a derivative by a letter": r"The derivative of $e^{ab}$ with respect to $b$ is $«a¦b» e^{ab}$.",
    "of a named function": r"Let $g(z) = \tanh z$. The derivative of $g$ is $1 «-¦+» g(z)^2$.",
    "an antiderivative": r"An antiderivative of $\cos 2t$ is $«\frac12¦2» \sin 2t + C$.",
    "an integral": r"The integral of $x^2$ from $0$ to $3$ is $«9¦27»$.",
    "a limit": r"The limit of $(1 + 2/n)^n$ as $n \to \infty$ is $«e^2¦e»$.",
    "an inverse": MATRIX + r"The inverse of $M$ is $\frac{1}{«3¦5»} \begin{pmatrix} 2 & -1 \\ -1 & 2 \end{pmatrix}$.",
    "an inverse function": r"The inverse of $f(x) = 2x + 6$ is $x/2 - «3¦6»$.",
    "a determinant": MATRIX + r"The determinant of $M$ is $«3¦5»$.",
    "a variance": r"Let $X \sim \mathrm{Bernoulli}(p)$. The variance of $X$ is $p (1 «-¦+» p)$.",
    "a derivative, in Chinese": r"$\sin 2x$ 的导数为 $«2¦»\cos 2x$。",
    # Expansions, proportions and constants.
    "a Taylor step": r"By Taylor's theorem, $$f(x + h) \approx f(x) + h f'(x) + «\frac{h^2}{2}¦h^2» f''(x).$$",
    "about a point": r"The Taylor expansion about $1$ is $$\ln x \approx (x - 1) «-¦+» \frac{(x - 1)^2}{2}.$$",
    "a proportion": (
        r"Let $0 < \theta < 1$. $$p(\theta \mid k) \propto \theta^k (1 - \theta)^{n-k} \cdot 6 \theta (1 - "
        r"\theta) \propto \theta^{«k+1¦k»} (1 - \theta)^{n-k+1}$$"
    ),
    "a constant": (
        r"Let $$\ell(\mu) = -\frac{(x - \mu)^2}{2 s}.$$ Then $$\ell(\mu) = -\frac{\mu^2}{2s} «+¦-» \frac{x "
        r"\mu}{s} + \text{const}.$$"
    ),
    # As a course would write them.
    "data from a model": (
        r"Let $y_i = a x_i + \epsilon_i$ and¶$$R(a) = \sum_{i=1}^n (y_i - a x_i)^2.$$¶Setting the derivative to zero "
        r"gives¶$$\hat a = \frac{\sum_{i=1}^n x_i y_i}{\sum_{i=1}^n «x_i^2¦x_i»}.$$"
    ),
    "ridge by its gradient": (
        DATA + r"Let $\gamma > 0$. The cost is¶$$C(u) = \frac12 \|Au - b\|^2 + \frac{\gamma}{2} "
        r"\|u\|^2,$$¶with gradient¶$$\nabla_u C = A^\top (Au - b) + \gamma u.$$¶At the optimum the gradient "
        r"vanishes, so¶$$u^\star = (A^\top A «+¦-» \gamma I)^{-1} A^\top b.$$"
    ),
    "least squares solution": (
        DATA + r"We minimise $\|Au - b\|^2$ over $u$. The least-squares solution is¶$$\hat u = «(A^\top "
        r"A)^{-1} A^\top¦A^\top (A A^\top)» b.$$"
    ),
    "a named arg min": (
        DATA + r"Let $S(u) = \|Au - b\|^2$. Then¶$$\hat u = \operatorname*{argmin}_u S(u) = «¦2»(A^\top "
        r"A)^{-1} A^\top b.$$"
    ),
    "a coin": (
        r"Let $0 < q < 1$ and $0 < h < m$. The log-likelihood is¶$$\ell(q) = h \log q + (m - h) \log (1 - "
        r"q).$$¶Maximising over $q$ gives $\hat q = \frac{h}{«m¦m + h»}$."
    ),
    "a rate": (
        r"The log-likelihood is¶$$\ell(\lambda) = \sum_{i=1}^N (k_i \log \lambda - \lambda).$$¶Differentiating "
        r"and equating to zero,¶$$\frac{1}{\lambda} \sum_{i=1}^N k_i - N = 0,$$¶so¶$$\lambda_{\text{ML}} = "
        r"«\frac1N¦N» \sum_{i=1}^N k_i.$$"
    ),
    "an intercept": (
        r"Let¶$$R(a, b) = \sum_{i=1}^n (y_i - a - b x_i)^2.$$¶From $\partial R / \partial a = 0$ we get¶$$\hat a "
        r"= \bar y «-¦+» b \bar x.$$"
    ),
    "a critical point": "Let $f(x, y) = x^2 + x y + y^2 - 3x$. The critical point is $(x, y) = (2, «-1¦1»)$.",
    "critical points": r"Let $f(x) = x^3 - 3x$. The critical points are $x = \pm «1¦3»$.",
    "a vanishing derivative": "Let $f(x) = x e^{-2x}$. Then $f'(x) = 0$ when $x = «1/2¦2»$.",
    "in running text": "Maximise $x y$ subject to $x + y = 10$. The maximum is attained at $x = «5¦4»$, $y = «5¦6»$.",
    "Newton in vectors": (
        DATA + r"Let $E(u) = \frac12 \|Au - b\|^2$. A Newton step is¶$$u^{(t+1)} = u^{(t)} «-¦+» (A^\top "
        r"A)^{-1} A^\top (A u^{(t)} - b).$$"
    ),
    "ascent": (
        r"Let $\ell(w) = y w - \log(1 + e^{w})$. Gradient ascent on $\ell$ is¶$$w := w «+¦-» \eta \left( y - "
        r"\frac{e^w}{1 + e^w} \right).$$"
    ),
    "descent on a quadratic": (
        r"Let $f(x) = \frac{c}{2} x^2$. Gradient descent with step size $\eta$ gives¶$$x_{k+1} = (1 «-¦+» \eta c) "
        r"x_k.$$"
    ),
    "a step from a label": (
        r"Let $J(w) = (w - 3)^2$. One step of gradient descent is $w_{\text{new}} = w_{\text{old}} - 2 \eta "
        r"(w_{\text{old}} «-¦+» 3)$."
    ),
    "with its gradient shown": (
        r"Let $J(w) = w^4$. Gradient descent is¶$$w \leftarrow w - \eta J'(w) = w - «4¦3» \eta w^3.$$"
    ),
    "logistic growth": (
        r"The population obeys¶$$\frac{dP}{dt} = P (1 - P), \qquad P(0) = \frac12.$$¶Separating variables, we "
        r"find¶$$P(t) = \frac{1}{1 + e^{«-¦»t}}.$$"
    ),
    "an oscillator": (
        r"Consider¶$$\ddot x + \omega^2 x = 0.$$¶The general solution is¶$$x(t) = A \cos \omega t + B \sin "
        r"«¦2»\omega t.$$"
    ),
    "a gradient flow": (
        r"The flow $w'(t) = -\lambda (w(t) - 1)$ with $w(0) = 0$ is solved by $w(t) = 1 «-¦+» e^{-\lambda t}$."
    ),
    "a moving average": (
        r"Define $m_t = \beta m_{t-1} + (1 - \beta) g$ with $m_0 = 0$. Unrolling the recursion,¶$$m_t = (1 - "
        r"\beta^{«t¦t-1»}) g.$$"
    ),
    "unrolled into a sum": (
        r"Let $v_0 = 0$ and $v_t = \beta v_{t-1} + g_t$. By induction,¶$$v_t = \sum_{s=1}^t \beta^{«t-s¦s»} g_s.$$"
    ),
    "from one": (
        r"The sequence starts at $x_1 = 3$ and satisfies $x_{n+1} = x_n + 2n$. Its closed form is $x_n = n^2 "
        r"«-¦+» n + 3$."
    ),
    "two roots of a recurrence": (
        r"Let $u_{n+2} = 5 u_{n+1} - 6 u_n$, with $u_0 = 2$ and $u_1 = 5$. Then $u_n = 2^n + «3¦4»^n$."
    ),
    "terms in a list": "Let $p_0 = 1$ and $p_{k+1} = 2 p_k + 1$. This gives $p_1 = 3$, $p_2 = 7$ and $p_3 = «15¦14»$.",
    "a growing norm": (
        r"Let $R > 0$, $w_k \in \mathbb{R}^d$ and $w_0 = 0$. Suppose $\|w_{k+1}\|^2 \le \|w_k\|^2 + R^2$. By "
        r"induction,¶$$\|w_k\|^2 \le «k R^2¦R^2».$$"
    ),
    "a quadratic formula": r"The roots of $a x^2 + b x + c = 0$ are¶$$x = \frac{-b \pm \sqrt{b^2 «-¦+» 4ac}}{2a}.$$",
    "a fixed point": r"The fixed point satisfies $s = \frac{s}{3} + 2$, so $s = «3¦6»$.",
    "a sample size": (
        r"Let $\epsilon > 0$ and $0 < \delta < 1$. Setting $\delta = 2 e^{-2 n \epsilon^2}$ and solving for $n$ "
        r"gives¶$$n = \frac{1}{2 \epsilon^2} \ln \frac{«2¦1»}{\delta}.$$"
    ),
    "a matrix that has eigenvalues": (
        r"The matrix $B = \begin{bmatrix} 0 & 1 \\ -2 & 3 \end{bmatrix}$ has eigenvalues $1$ and $«2¦3»$."
    ),
    "eigenvalues on display": (
        r"Let $H = \begin{pmatrix} 1 & 2 \\ 2 & 3 \end{pmatrix}$. The eigenvalues are¶$$\lambda_1 = 2 + \sqrt5, "
        r"\quad \lambda_2 = 2 «-¦+» \sqrt5.$$"
    ),
    "a gradient in words": (
        r"Let $a, x \in \mathbb{R}^d$. The gradient of $(a^\top x)^2$ with respect to $x$ is $«2¦» (a^\top x) a$."
    ),
    "a named derivative": "The derivative of the sigmoid $s(z) = 1/(1 + e^{-z})$ is $s(z) (1 «-¦+» s(z))$.",
    "a mean in words": r"If $X \sim \mathrm{Poisson}(\lambda)$, the mean of $X^2$ is $\lambda «+ \lambda^2¦»$.",
    "a step in vectors": (
        r"Let $x, d \in \mathbb{R}^n$ and $f(x) = \|x\|^4$. For small $d$,¶$$f(x + d) \approx f(x) + «4¦2» "
        r"\|x\|^2 x^\top d.$$"
    ),
    "a linearisation": r"To first order, $\sqrt{1 + u} \approx 1 + «u/2¦u»$.",
    "a posterior": (
        r"Let $s > 0$.¶$$p(\mu \mid x) \propto e^{-(x - \mu)^2 / 2} e^{-\mu^2 / 2} \propto e^{-(\mu - "
        r"«x/2¦x»)^2}$$"
    ),
    "a log density": (
        r"For $\sigma > 0$, as a function of $\mu$,¶$$\log \frac{e^{-(x - \mu)^2 / (2 \sigma^2)}}{\sqrt{2\pi} "
        r"\sigma} = -\frac{(x - \mu)^2}{«2¦»\sigma^2} + \mathrm{const}.$$"
    ),
}

# Right as they are meant, so nothing is found.
QUIET = [
    r"Take $m = 0$, which gives $3m + 2 = 2$, and $m = 1$, which gives $5$.",
    r"Consider $p' = p (4 - p)$. Its critical points are $p = 0$ and $p = 4$.",
    r"Let $f(x) = x^4 - 2x^2$. The possible minima are at $x = -1, 0, 1$.",
    r"One method is $z_{n+1} = z_n + h$. Another is¶$$z_{n+1} = z_n + 2h.$$",
    MATRIX + r"Now take $\begin{pmatrix} 1 & 1 \\ 0 & 4 \end{pmatrix}$. The eigenvalues are $1$ and $4$.",
    r"Solve $y'' + y = 0$. The equation $y'' - 4y = 0$ has the solution $y = e^{2x}$.",
    r"The function $f(x) = x^3 - 3x$ has a minimum at $x = 1$.",
    r"Solve $x^2 = 2$. The solution is $x = 1.41$.",
    r"Solve $y'' - y = 0$. We try $y = e^{rx}$.",
    r"Consider the equation $y' + y = 1$. The homogeneous solution is $y = C e^{-x}$.",
    r"Let $a_{n+1} = 2 a_n$. We start from $a_1 = 5$.",
    r"Let $F(w) = (w x - y)^2$. Gradient descent takes $w \leftarrow w - \eta (w x - y) x$.",
    (
        r"Let $Q = \sum_{k=1}^K N_k \log \pi_k$. The weights sum to one, and setting $\partial Q / \partial "
        r"\pi_k$ to zero under that constraint gives $\pi_k = N_k / N$."
    ),
    r"The derivative of $\sin u$ is $\cos u$ times that of the inner function.",
    r"Let $\ell(w) = -3 - 2 (w - 1)^2$. Then $\ell(w) \propto -(w - 1)^2$.",
    r"Solve $2x = 6$. So $x = 3$. Now let $x = 5$.",
]

# The last step of each must not be confirmed.
UNCONFIRMED = [
    r"Let $f(x) = x^3$. Setting the derivative to zero, $3x^2 = 0$. The minimiser is $x = 0$.",
    r"The function $f(x) = x^3 - 3x$ has its minimum at $x = 1$.",
    r"Let $f(x) = x^3$. The minimiser of $f$ is $x = 0$.",
    r"Solve $2x + 1 = 7$. The solution is $x = 4$. Hence $x^2 = 16$.",
    r"Find the minimum of $f(x) = x^2 - 2x$. Setting the derivative to zero, $$2x + 2 = 0,$$ so $x = -1$.",
    r"Let $c_{n+1} = c_n / 3$ with $c_0 = 1$. Then $$c_n = 1 + 3^{-n},$$ so $\lim_{n \to \infty} c_n = 1$.",
    r"Solve $y' = -y$ with $y(0) = 1$. The solution is $y(x) = 2 e^{-x}$, so $y(1) = 2/e$.",
]


@pytest.fixture(scope="module")
def checked():
    texts = [*(text for pair in map(twins, ANSWERS.values()) for text in pair), *QUIET, *UNCONFIRMED]
    return dict(zip(texts, check_texts([text.replace("¶", "\n") for text in texts]).values(), strict=True))


@pytest.mark.parametrize("name", ANSWERS)
def test_a_right_answer_is_confirmed(checked, name):
    results = checked[twins(ANSWERS[name])[0]]
    assert results[-1].verdict in CONFIRMED
    assert not verdicts(results) & FLAGGED and not any(result.suspect for result in results)


@pytest.mark.parametrize("name", ANSWERS)
def test_a_wrong_answer_is_refuted_once(checked, name):
    assert [result.verdict for result in checked[twins(ANSWERS[name])[1]]].count("refuted") == 1


@pytest.mark.parametrize("text", QUIET)
def test_what_is_right_as_it_is_meant_is_not_found(checked, text):
    assert not verdicts(checked[text]) & FLAGGED and not any(result.suspect for result in checked[text])


@pytest.mark.parametrize("text", UNCONFIRMED)
def test_a_role_confirms_only_what_it_shows(checked, text):
    assert checked[text][-1].verdict not in CONFIRMED


def test_a_fix_is_of_the_answer_as_it_is_written(checked):
    [found] = (result for result in checked[twins(ANSWERS["after its working"])[1]] if result.verdict == "refuted")
    assert found.fix.corrected.replace(" ", "") == "t&=-3"


@pytest.mark.parametrize("name", ANSWERS)
def test_a_fix_leaves_the_problem_alone(checked, name):
    results = checked[twins(ANSWERS[name])[1]]
    posed = [range(*result.span) for result in results if result.verdict == "given"]
    edits = [result.fix.edit for result in results if result.fix and result.fix.edit]
    assert not [edit for edit in edits if any(edit.offset in span for span in posed)]
