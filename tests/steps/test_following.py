"""Steps that rest on what came earlier, and on what their symbols must be."""

import pytest
from checking import CONFIRMED, check_texts, is_found, twins

PARTIAL = r"\frac{{\partial {}}}{{\partial {}}}".format
FILLER = "\n\nMore is said.\n\n# Later\n\n"

# As first written the last step is confirmed, and nothing is found. As second written it is not confirmed.
STEPS = {
    # Shapes.
    "a random number among matrices": (
        r"Take a matrix of weights. $$Var(U_1 + U_2) = "
        r"Var\left(\begin{pmatrix} 1 & «1¦2» \end{pmatrix} \begin{pmatrix} U_1 \\ U_2 \end{pmatrix}\right)$$"
    ),
    "a capital that is a number": (
        r"Take a matrix. Let $L = \mathbf{u}^T \mathbf{v}$. $$L + 1 = «1¦2» + \mathbf{v}^T \mathbf{u}$$"
    ),
    "an entry of a product": r"For matrices, $$\sum_{k=1}^m (B q)_k^2 = (B q)^T «B¦B^T» q$$",
    "a matrix is not lowered to fit": (
        r"For a matrix $B$, $$B \mathbf{v} + B \mathbf{v} = 2 «B \mathbf{v}¦\mathbf{v} B»$$"
    ),
    "a matrix does not become a vector to fit": (
        r"Take a matrix. $$B^T \mathbf{v} + «(\mathbf{v}^T B)^T¦\mathbf{v}^T B» = 2 B^T \mathbf{v}$$"
    ),
    "a matrix stays one without its entries": (
        r"Let $C = \begin{pmatrix} 1 & 2 \\ 0 & 1 \end{pmatrix}$ and $D "
        r"= \begin{pmatrix} 0 & 1 \\ 1 & 1 \end{pmatrix}$."
        r" Then $$(C + D)^2 = C^2 + «C D + D C¦2 C D» + D^2$$"
    ),
    "a matrix that is given a vector": (
        r"Take a matrix. Let $z = P^{-1} R$. Hence $$z = P \mathbf{v} + \mathbf{w}$$ "
        r"So $$2 z - \mathbf{w} = z «+¦-» P \mathbf{v}$$"
    ),
    "an identity makes a product square": (
        r"For matrices, suppose $$G H = I.$$ Then $$(G H - I) \mathbf{v} + \mathbf{v} = «¦2»\mathbf{v}$$"
    ),
    "a covariance is symmetric": (
        r"For two Gaussians, $$\mathbf{u}^T «\Sigma¦B»^{-1} \mathbf{v} = \mathbf{v}^T «\Sigma¦B»^{-1} \mathbf{u}$$"
    ),
    "samples in rows": (
        r"«In terms of the design matrix¦With the samples as columns», "
        r"$$\sum_{i=1}^n (\mathbf{w}^T \mathbf{x}_i)^2 = \|\mathbf{X} \mathbf{w}\|^2$$"
    ),
    "features in rows": (
        r"In terms of the design matrix, $$\sum_{n=1}^N \phi(x_n) \phi(x_n)^T = «\Phi^T \Phi¦\Phi \Phi^T»$$"
    ),
    "constants beside an exponential": r"Take a matrix. $$(C_1 + C_2 x) e^{3x} = C_1 e^{3x} + «C_2¦C_1» x e^{3x}$$",
    "one observation": (
        r"Take a matrix. $$\sum_{n=1}^N Y_n \mathbf{w}^T \mathbf{x}_n = "
        r"«¦2» \mathbf{w}^T \sum_{n=1}^N Y_n \mathbf{x}_n$$"
    ),
    # Definitions.
    "layers of definitions further back": (
        r"The score is $s = 3 u + 1$, and the cost is $c = s^2$." + FILLER + r"So $$c - 1 = 9 u^2 + «6¦3» u$$"
    ),
    "the end of a chain further back": (
        r"$$R(u) = -\log K(u) = u^2 + 3 u$$" + FILLER + r"So $$\frac{d}{du} R(u) = 2 u + «3¦1»$$"
    ),
    "an objective": (
        rf"We minimise $$C(p, q) = (p - 1)^2 q^3.$$ Start at $p = q = 0$. Now $${PARTIAL('C', 'q')} "
        rf"= «3¦2» (p - 1)^2 q^2$$"
    ),
    "members of a family": (
        r"Let $$\mathbf{u}_1 = \begin{pmatrix} a \\ b \end{pmatrix}, \quad \mathbf{u}_2 = \begin{pmatrix} c \\ d "
        r"\end{pmatrix}$$ be two arbitrary vectors. Then $$a c «+¦-» b d = \mathbf{u}_1 \cdot \mathbf{u}_2$$"
    ),
    "a unit built from other units": (
        rf"$$s_3 = v_1 h_1 + v_2 h_2$$ $$h_3 = s_3^2$$ So $${PARTIAL('h_3', 'v_1')} = 2 s_3 «h_1¦h_2»$$"
    ),
    "a formula in functions": r"Let $H = f + 2 g$. Then $$H(u) - f(u) = «2¦3» g(u)$$",
    "sample means": (
        r"Here $\bar{u}$ and $\bar{v}$ are the sample «means¦medians». Then "
        r"$$\sum_{i=1}^n (u_i + v_i) = n \bar{u} + n \bar{v}$$"
    ),
    "a note is for use outside": (
        "```{admonition} Side «note¦example»\n$$h(s) = s^2$$\n```\n\nThen $h(s) + h(-s) = 2 s^2$."
    ),
    "two variables given one value": (
        rf"We minimise $$C(p, q) = (p - 1)^2 q^3.$$ Start at $p = q = 0$. So $${PARTIAL('C', 'q')} = 3 (p - 1)^2 q^2$$"
        rf" is 0 at $p = q = 0$. Next, $${PARTIAL('C', 'q')} = «3¦2» q^2 (p - 1)^2$$"
    ),
    "data do not vary with a parameter": (
        r"Let $y = a t + \varepsilon$, where $\varepsilon \sim N(0, 1)$. "
        r"Then $$\frac{d}{da} (y - a t)^2 = «-2 t (y - a t)¦0»$$"
    ),
    "a draw does vary with it": (
        r"Let $z = m + \epsilon$, where $\epsilon \sim N(0, 1)$. Then $$\frac{d}{dm} z^2 = «2 z¦0»$$"
    ),
    "the number e": r"We now meet the number $e$«¦ of edges». So $$\ln e^2 = 2$$",
    "noise that is spoken of": (
        r"Let $y = a t + \varepsilon$, where $\varepsilon \sim N(0, 1)$. Then $$2 (y - a t) = «2¦3» \varepsilon$$"
    ),
    "a base is more than 1": r"Let $u > 1$. Then $$\log_c u «<¦>» \log_c u^2$$",
    "a mean under a condition on its variable": (r"Let $U \sim B(n, p)$. For all $p$, $$E(U) = «n p¦p»$$"),
    # Earlier lines.
    "one of two rivals": r"$$m Var(U) = 2$$ $$(m + k) Var(U) = 2 k$$ From the first, $$Var(U) = \frac{«2¦3»}{m}$$",
    "a recurrence solved": r"$$(k + 1) c_{k+1} - 2 c_k = 0$$ Thus $$c_{k+1} = «¦-»\frac{2 c_k}{k + 1}$$",
    "an equation of series": (
        r"$$\sum_{k=1}^\infty k c_k x^{k-1} - \sum_{k=0}^\infty c_k x^k = 0$$ "
        r"Thus $$\sum_{k=0}^\infty ((k + «1¦2») c_{k+1} - c_k) x^k = 0$$"
    ),
    "an identity after a doubtful line": (
        r"Suppose $$(u + v)^2 = u^2 + u v + v^2.$$ Now $$u (u + v) = u^2 + «u¦v» v$$"
    ),
    "sides that are undefined together": r"For all $u$, $$u \ln u - u + u = «u \ln u¦\frac{u}{2} \ln u^2»$$",
    "a word that is not about values": r"This is too simple to miss: $$\frac{u^2 - 1}{u - 1} = u «+¦-» 1$$",
    "analysis beside a group": r"The maps form an abelian group. $$«\int_0^1 a b \, dx = b a¦a b = b a»$$",
    # The chain rule.
    "a chain rule": (
        f"So $${PARTIAL('L', 'w')} "
        f"= {PARTIAL('L', 'a')} {PARTIAL('a', 's')} «{PARTIAL('s', 'w')}¦{PARTIAL('w', 's')}»$$"
    ),
    "a chain rule with two paths": (
        f"So $${PARTIAL('T', 'r')} "
        f"= {PARTIAL('T', 'x')} {PARTIAL('x', 'r')} «+¦-» {PARTIAL('T', 'y')} {PARTIAL('y', 'r')}$$"
    ),
    "a path that is left out": (
        f"«¦Let $T$ be a function of $x$ and $y$. »So $${PARTIAL('T', 'r')} = {PARTIAL('T', 'x')} {PARTIAL('x', 'r')}$$"
    ),
    "a path that another line has": (
        f"«¦Both ${PARTIAL('T', 'y')}$ and ${PARTIAL('y', 'r')}$ matter. »"
        f"So $${PARTIAL('T', 'r')} = {PARTIAL('T', 'x')} {PARTIAL('x', 'r')}$$"
    ),
    "a chain rule over a layer": (
        rf"So $${PARTIAL('L', 'u')} = «\sum_{{k=1}}^n¦» {PARTIAL('L', 's_k')} {PARTIAL('s_k', 'u')}$$"
    ),
    "a chain rule of vectors": (
        r"So $$\frac{\partial L}{\partial \mathbf{u}} = «¦2» \frac{\partial L}{\partial \mathbf{v}} "
        r"\frac{\partial \mathbf{v}}{\partial \mathbf{u}}$$"
    ),
}


@pytest.fixture(scope="module")
def results():
    return check_texts([text for pair in STEPS.values() for text in twins(pair)])


@pytest.mark.parametrize("name", STEPS)
def test_only_the_true_twin_is_confirmed(results, name):
    true, false = (results[text] for text in twins(STEPS[name]))
    assert true[-1].verdict in CONFIRMED, true[-1].message
    assert not is_found(true[-1:], or_suspect=True)
    assert false[-1].verdict not in CONFIRMED


@pytest.mark.parametrize(
    "text",
    [
        r"$$Q(w_c) = \exp(u_c)$$ So $$\sum_{j=1}^n u_j \exp(u_j) = \sum_{j=1}^n u_j Q(w_j)$$",
        r"For complex numbers $z$, we get $$\frac{\partial}{\partial z} (z \bar{z}) = \bar{z}$$",
        r"For complex numbers $z$, we get $$\frac{\partial}{\partial z} |z|^2 = \bar{z}$$",
        r"Let $v(x) = x$. Write $f = u v$. With $u(x) = x^3$ and $v(x) = x^2$, we get $$f'(x) = 3 x^2 x^2 + 2 x^3 x$$",
        r"Three choices: $$K = \begin{pmatrix} 3 \\ 1 \end{pmatrix} K = \begin{pmatrix} 4 \\ 1 \end{pmatrix}$$",
    ],
)
def test_a_misreading_raises_no_alarm(text):
    assert not is_found(check_texts([text])[text], or_suspect=True)
