"""A step that fails is no finding where its notation or its context may have been misunderstood."""

import pytest
from checking import check_texts, is_found, twins

from percproof.checking.score import weights

UNREAD = "We saw $\\weird{a} = 1$.\n\n" * 12
DENSITY = r"The samples have the density $$p(u, v) = e^{-u^2 - 3 v^2}.$$ "
# As first written, there is no finding. As second written, there is one.
TEXTS = {
    "a shift": r"We get $12 «\gg¦+» 2 = 6 / 2$.",
    "cycles": r"We get $$(12)(23) = «(231)¦231».$$",
    "a word": r"Expanding, $$«rate¦r»^2 - 1 = («rate¦r» - 1)(«rate¦r» + «1¦2»).$$",
    "differentials": (
        r"Here $r$ is a function of $p$ and $q$. Hence "
        r"$$«dr = \frac{\partial r}{\partial p} dp + \frac{\partial r}{\partial q} dq¦"
        r"(p + q) r = p r - q r».$$"
    ),
    "a sum over a set": r"We get $$\sum_«S x¦{k=0}^{x-1} k» = \frac{x(x+1)}{2}.$$",
    "an integral over everything": r"We get $$\int «f \, d\mu = f(0)¦3 x^2 \, dx = 2 x^3».$$",
    "another density": DENSITY
    + r"Then $$p(«r, t¦u, v») \propto e^{«-r^2 \cos^2 t - 3 r^2 \sin^2 t¦-2 u^2 - 2 v^2»}.$$",
    "sizes of sets": r"Hence $$«|T_n| = \sum_{j=1}^{n} |T_{n-j}|¦n^2 = \sum_{j=1}^{n} (n - j)».$$",
    "some members": (
        r"Let $s_1 = 1$ and $s_2 = 1 + x$. Hence«, for all $n \geq 1$,¦» $$s_«n¦2» = \sum_{k=0}^{«n-1¦2»} x^k.$$"
    ),
    "the next equation": (
        "$y' = 2y$ has the solution $y(t) = «C ¦»e^{2t}$.\n\n«Next comes¦Hence» $$\\frac{dy}{dt} = 4 y.$$"
    ),
    "a relation that is not read": (
        r"Let $u, v \in \mathbb{R}^n$. «Now $u \perp v$ gives¦We get» $$\|u\|^2 + 2 u^\top v = \|u\|^2 - 2 u^\top v.$$"
    ),
    "a case": r"Let $m$ and $n$ be positive integers. «Case $m \neq n$:¦We get» $\int_0^\pi \cos((m-n)t)\,dt = 0 m n$.",
    "a constant random variable": (
        r"Let $Z$ be a random variable with mean $m$ and variance $s^2$. Then for all $c > 0$ we have "
        r"$$P(|Z - m| \geq c s) \leq \frac{1}{«¦4 »c^2}.$$"
    ),
    "the exponential function": (r"«¦Let $Y \sim \mathrm{Exp}(2)$. »The mean of $Y$ is $\exp(«a + b¦1»)$."),
    "a new table of values": (
        r"Let $A = \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}$. For every entry we take its double, and we get "
        r"$$«¦2 »A = \begin{pmatrix} 2 & «4¦5» \\ 6 & 8 \end{pmatrix}.$$"
    ),
    "a function known at points": r"We have $g(0) = 2$. We get $$«g'(1)¦3 g(0)» = 5.$$",
    "a probability known at points": (
        r"Suppose that $$P(q_H \mid H) = 3/4, \qquad «P(q_H \mid L)¦1 + P(q_H \mid H)» = 1/4.$$"
    ),
    "a condition with its own verb": r"«若¦»对任意的实数 $x, y$ 都有 $$(x + y)^2 = x^2 + y^2$$«，则称其为可加的¦»。",
    "the second half of an equivalence": (
        r"Let $a, b \in \mathbb{R}$. «It is flat iff it is smooth and¦We get» $$(a + b)^2 = (a - b)^2 + 2ab.$$"
    ),
    "a derivative at an estimate": (r"Let $L(s) = s^3$. We get $$\frac{d^2 L(«\hat¦» s)}{d s^2} = «6 \hat¦3» s.$$"),
    "an event": r"Let $Z \sim N(0, 1)$. Mostly we have $«|Z| \le 2¦E[Z^2] \le 1/2»$.",
    "the problem of another exercise": (
        "```{exercise}\nSolve $y' + y = 4$, $y(0) = 0$.\n«```\n\n```{exercise}\nAnother system is driven.¦»"
        " This gives $y(t) = 4 - 4 e^{-2t}$.\n```"
    ),
    "a definition on trial": r"Let $g(x) = x^2$. «It is tempting to take $g(x) := \ln x$. ¦»We get $g'(x) = 1/x$.",
    "a formula in passing": r"Let $$f(z) = 3z.$$ «Try it for $f(z) = z^2$. ¦»We get $f'(0) + 1 = 1$.",
    "a letter used again": "Let $$x(t) = e^t.$$\n\nA car moves.\n\n«Let $x$ be the distance. ¦»We get $x'(0) = 10$.",
    "a conjugate": r"Let $g(z) = (z - a) / (1 - «\bar{a}¦2 a» z)$. We get $g'(0) = 1 - |a|^2$.",
    "e for a whole number": r"We get $$(1 + 2)^{2^{«e¦2»}} = 1 + 2 \cdot 2^{«e¦2»}.$$",
    "the density of p": r"We get $$«\mathrm{p}(p)¦g(p) = p^2» \propto p^{a - 1} (1 - p)^{b - 1}.$$",
    "any matrix": (
        "Let $A \\in \\mathbb{R}^{m \\times n}$ and $v \\in \\mathbb{R}^p$.\n\n"
        "We can form $A v$« for a matrix $A$ and a vector $v$¦»."
    ),
    "no slip, amid much that is unread": UNREAD
    + r"Expanding, $$(x + y)^2 = «x^3 y + 5 y^4 - 7 x y^2 + 11 x^5 + 3¦x^2 - 2xy + y^2»$$",
    "an answer to another problem": (
        "«" + UNREAD + r"¦»We solve $$3x + 2y = 12.$$ This gives $$x = \frac{7 y^2 + 5}{11}.$$"
    ),
    "a failure in one region": (
        r"Let $v$ be real and $n$ a positive integer. Hence "
        r"$$\frac{(x + 1)^2}{\sqrt{4^n v^{2n}}} = \frac{x^2 + «2¦3» x + 1}{2^n v^n}.$$"
    ),
}


@pytest.fixture(scope="module")
def results():
    return check_texts([version for text in TEXTS.values() for version in twins(text)])


@pytest.mark.parametrize("name", TEXTS)
def test_only_the_second_version_is_a_finding(results, name):
    sound, wrong = twins(TEXTS[name])
    assert not is_found(results[sound], or_suspect=True)
    assert is_found(results[wrong], or_suspect=True)


def test_amid_much_that_is_unread_a_refutation_needs_more_evidence():
    step = r"We get $$(x + y)^2 - y^2 = x^2 + 2 x^2 y.$$"
    alone, amid = (own[-1] for own in check_texts([step, UNREAD + step]).values())
    assert (alone.verdict, amid.verdict, amid.suspect) == ("refuted", "undecided", True)
    assert sum(amid.score.values()) >= weights().refuted


def test_plain_algebra_needs_no_more_evidence_if_the_rest_of_its_chain_holds():
    slip = r"1 - \left(1 + \frac{a u + b v}{a + b}\right) = \frac{a u}{a + b} + \frac{b v}{a + b}"
    texts = [f"{UNREAD}We get $${slip}{rest}.$$" for rest in ("", " = (b v + a u) / (a + b)")]
    alone, chained = (own[12] for own in check_texts(texts).values())
    assert (alone.suspect, chained.verdict) == (True, "refuted")
