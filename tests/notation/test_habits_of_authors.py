"""Notation that is loosely typed, or has a meaning only in its field."""

import pytest
from checking import CONFIRMED, check_texts, twins

# As first written the last step is confirmed, and as second written it is not.
STEPS = {
    "a name in two pieces": r"$$\cos\text{h}^2 x - \sin\text{h}^2 x = «1¦0»$$",
    "names run together": r"$$2 sinxcosx = \sin «2¦3»x$$",
    "a word before brackets": r"Let $Loss(a) = a^2$. Then $$Loss(2 a) = «4¦2» a^2$$",
    "letters before brackets": r"$$abcy(y + 1) = abcy^2 + «abcy¦1»$$",
    "a sign that ends a display": "$$(x + 1)^2 =$$\n\n$$x (x + 2) + 1 =$$\n\n$$x^2 + 2 x + «1¦2»$$",
    "a sign on both sides of a break": "$$(x + 1)^2 =$$\n\n$$= x^2 + 2 x + «1¦2»$$",
    "an arrow that points to a result": r"\begin{align} 3 u + v &= 2 w \\ \rightarrow v &= 2 w «-¦+» 3 u \end{align}",
    "a differential": r"Put $u = x^3 + 1$, so that $$du = «3¦2» x^2 dx$$",
    "a differential of a formula": r"$$\int x^2 \, d(x^2) = \frac{x^4}{«2¦3»} + C$$",
    "a differential of a function": r"$$\int_0^{\pi/2} \sin x \, d\sin x = \frac{1}{«2¦3»}$$",
    "a differential of a power": r"$$\int x \, de^x = x e^x «-¦+» \int e^x dx$$",
    "brackets evaluated up to 2": r"$$\left[\frac{x^3}{3}\right]_1^2 = \frac{«7¦8»}{3}$$",
    "a limit in a subscripted increment": (
        r"$$\lim_{\Delta_x \to 0} \frac{(x + \Delta_x)^2 - x^2}{\Delta_x} = «2¦3» x$$"
    ),
    "a derivative by a value": r"$$\frac{\partial \log f(x)}{\partial f(x)} = \frac{«1¦2»}{f(x)}$$",
    "a base after brackets": r"$$(1101)_2 = «13¦11»$$",
    "a sum that ends in a short term": r"$$c_1 q^m + c_2 q^{m-1} + \dots + c_m q = \sum_{k=1}^m c_k q^{m «+ 1¦» - k}$$",
    "terms in pairs": r"$$u_1 + v_1 + u_2 + v_2 + \dots + u_n + v_n = \sum_{k=1}^n (u_k «+¦-» v_k)$$",
    "a series without its end": r"$$\sum_{k=1} c_k x^k + c_0 = \sum_{k=«0¦1»}^\infty c_k x^k$$",
    "a count named I": r"Take a matrix. $$u_1 + \dots + u_I = \sum_{k=«1¦2»}^I u_k$$",
    "columns parted by gaps": (
        r"$$[\,\mathbf{u}\,\,\mathbf{v}\,] \begin{pmatrix} 2 \\ 3 \end{pmatrix} = «2¦3» \mathbf{u} + 3 \mathbf{v}$$"
    ),
    "columns with dots": (
        r"$$A (\mathbf{v}_1\,\,\mathbf{v}_2\,\,\ldots\,\,\mathbf{v}_n) = "
        r"«¦2» (A\mathbf{v}_1\,\,A\mathbf{v}_2\,\,\ldots\,\,A\mathbf{v}_n)$$"
    ),
    "columns parted by bars": (
        r"$$\begin{bmatrix} \mathbf{u} \mid \mathbf{v} \end{bmatrix} \begin{pmatrix} 1 \\ 0 \end{pmatrix} "
        r"= \mathbf{«u¦v»}$$"
    ),
    "a conjugate transpose": r"For matrices, $$(B^* B C)^* = «C^* B^* B¦B^* B C^*»$$",
    "a conjugate transpose is no transpose": r"For matrices, $$B^* B = «(B^* B)^*¦B^T B»$$",
    "iterates of a vector": (
        r"$$\|\mathbf{u}^{k+1} - \mathbf{u}^k\|^2 = "
        r"\|\mathbf{u}^{k+1}\|^2 - «2¦3» \mathbf{u}^{k+1} \cdot \mathbf{u}^k + \|\mathbf{u}^k\|^2$$"
    ),
    "iterates of a number": r"$$«x^{k+1} = x^k - a g¦y = a g»$$ So $$x^{k+1} - x^k + b = b - a g$$",
    "iterates are no powers": r"$$«y¦x^{k+1}» = x^k - a g$$ Also $$x^{k+1} + b = x^k x + b$$",
    "a zero with its size": r"$$B \mathbf{v} - «¦2» B \mathbf{v} = 0_n$$",
    "a multinomial in braces": r"$${n \choose {a, b}} = \frac{n!}{«b!¦b» \, a!}$$",
    "coordinates": (
        r"$$[c \mathbf{u} + \mathbf{v}]_{\mathcal{B}} = "
        r"c [\mathbf{u}]_{\mathcal{B}} + [\mathbf{v}]_{\mathcal{«B¦C»}}$$"
    ),
    "a coefficient named d": (
        r"$$\begin{pmatrix} c & d \end{pmatrix} \begin{pmatrix} x \\ y \end{pmatrix} = cx «+¦-» dy$$"
    ),
    "a limit from above": r"$$\lim_{u «\downarrow¦\uparrow» 0} \frac{|u|}{u} = 1$$",
    "a data set as an argument": (r"$$2 L(b; \{u_k\}_{k=1}^n) - L(b; \{u_k\}_{k=1}^n) = L(b; \{«u¦v»_k\}_{k=1}^n)$$"),
    "a derivative by e": r"$$\frac{d}{de} (q e^2) = «2¦3» q e$$",
    "a horizon named T": r"$$1 + R^{-1} + R^{-2} + \dots + R^{-T} = \sum_{t=«0¦1»}^T R^{-t}$$",
    "a transpose beside a horizon": r"For matrices, $$\sum_{t=1}^T B^{-T} x_t = (B^{-1})«^\top¦» \sum_{t=1}^T x_t$$",
    "rows in a subscript": r"$$u_1 + \sum_{k=1 \\ k \neq «1¦2»}^n u_k = \sum_{k=1}^n u_k$$",
    "a law of logic": r"$$\neg(p \land q) = \neg p «\lor¦\land» \neg q$$",
    "and binds more tightly": (
        r"By the truth table, $$p \lor q \land r = «(p \lor q) \land (p \lor r)¦(p \lor q) \land r»$$"
    ),
    "an exclusive or": r"For Boolean values, $$p \oplus q \oplus p = «q¦p»$$",
    "a wedge is no connective by itself": r"«In Boolean terms¦For two forms», $$p \wedge q = q \wedge p$$",
    "a wedge between events": r"$$P(X > 1 \wedge X > 2) = P(X > «2¦1»)$$",
}


@pytest.fixture(scope="module")
def results():
    return check_texts([text for pair in STEPS.values() for text in twins(pair)])


@pytest.mark.parametrize("name", STEPS)
def test_only_the_true_twin_is_confirmed(results, name):
    true, false = (results[text][-1] for text in twins(STEPS[name]))
    assert true.verdict in CONFIRMED, true.message
    assert false.verdict not in CONFIRMED
