"""A confirmation rests only on facts in force, on sound premises, and on defaults that nothing speaks against."""

import pytest
from checking import CONFIRMED, check_texts, twins

# As first written, the last step is confirmed. As second written it is false, or may be, and is not.
GROUNDS = {
    "a range from another section": "Let $u > 0$.«¦\n\n# Signs\n\nWe turn to signs.» Then $$|u| + u = 2u.$$",
    "a property from another section": (
        "# One\n\nLet $M$ be a symmetric matrix.«¦\n\n# Two\n\nThe layer has a matrix $M$.» Then $$(M v)^T = v^T M.$$"
    ),
    "a value from another example": "Take $c = 2$.«¦\n\n**Example 2.** The gain is different.» Then $c^2 = 2c$.",
    "a function from a block that has ended": (
        ":::{example}\nLet $$h(s) = s^2.$$\n«¦:::\n\nThe cost is another matter.» Then $h(s) + h(-s) = 2 s^2$.\n«:::¦»"
    ),
    "an assumption that is dropped": "Suppose $v > 0$. «Go on¦Let us relax this condition». Then $$\\sqrt{v^2} = v.$$",
    "a property that is denied": (
        r"Let $S$ be a symmetric matrix. If $S$ is «symmetric¦not symmetric», then $$u^T S v = v^T S u.$$"
    ),
    "a condition that is waived": r"«If¦No matter if» $b \geq 0$, we have $$|b| = b.$$",
    "a condition that is not needed": (
        r"We «assume¦never assumed» that $U$ and $V$ are independent, so $$E[UV] = E[U]E[V].$$"
    ),
    "whether or not": r"«Since¦Whether or not» $X$ and $Y$ are independent, $$E[XY] = E[X]E[Y].$$",
    "independence of those named": (
        r"Let $U$ and $V$ be independent, and let $W$ be a random variable. Then $$\operatorname{Cov}(U, «V¦W») = 0.$$"
    ),
    "independence of another": (
        r"Let $U$, $V$, $W$ be random variables. Suppose $U$ is independent of $V$. Then $$E[U «V¦W»] - E[U] E[V] = 0$$"
    ),
    "laws do not make independence": (
        r"Let $U \sim N(1, 4)$ and $V \sim N(2, 9)$ be «independent¦the two scores». Then $$E[UV] = 2.$$"
    ),
    "a family with a law": (
        r"Let $Y_i \sim \text{Poisson}(\lambda)$ be «iid¦the daily counts». Then $$Var(\sum_{i=1}^n Y_i) = n \lambda.$$"
    ),
    "a symbol that varies": r"The pressure $p$ «is a constant¦varies with depth». So $$\int_0^h p \, dz = p h.$$",
    "implicit differentiation": r"Differentiating «term by term¦implicitly», $$\frac{d}{ds}(s^3 + r^3) = 3 s^2.$$",
    "objects that may not commute": r"For any «real numbers¦rotations» $r$ and $s$, $$(r s)^2 = r^2 s^2.$$",
    "a noun that is not known": r"Let $u$ and $v$ be «lengths¦octonions». Then $$(u + v)(u - v) = u^2 - v^2.$$",
    "an unknown noun that does not matter": (
        r"Let $u$ and $v$ be octonions. Then $$(u + v)^2 = u^2 + u v + «v u¦u v» + v^2.$$"
    ),
    "capitals by habit": r"We have $$«(p q)^{-1} = p^{-1} q^{-1}¦(P Q)^{-1} = P^{-1} Q^{-1}».$$",
    "sets": r"For any «numbers¦subsets» $S$ and $T$, $$(S - T) + T = S.$$",
    "vectors without names": r"For all «numbers¦vectors in space», $$(u \cdot v)^2 = (u \cdot u)(v \cdot v).$$",
    "complex numbers without names": r"For every «real¦complex» number, $$|u|^2 = u^2.$$",
    "a field that may be complex": r"Let $c \in \mathbb{«R¦K»}$. Then $$|c|^2 = c^2.$$",
    "a matrix that may not be square": r"For «an invertible¦a» matrix $B$, $$(B^T B)^{-1} = B^{-1} (B^T)^{-1}.$$",
    "a count by habit": r"The «number of turns¦gear ratio» $n$ gives $$\cos(2 \pi n) = 1.$$",
    "a letter that is no constant": r"«The constant $e$ has¦The eccentricity $e$ has» $$e^2 > 4.$$",
    "a function that may jump": r"Let $g$ be «a continuous¦a» function. Then $$\lim_{s \to 0} g(s) = g(0).$$",
    "another mean": (r"Let $\bar{y}$ be the «sample mean¦median» of the data. Then $$\sum_{i=1}^n y_i = n \bar{y}.$$"),
    "a law by its mean": r"Let $T \sim \text{Exp}(b)$, where $b > 0$ is the «rate¦mean». Then $$E[T] = 1/b.$$",
    "a law that counts failures": (
        r"Let $K \sim \text{Geom}(1/4)$ count the «trials up to¦failures before» a success. Then $E[K] = 4$."
    ),
    "all values, where a side has a pole": r"For all $q« > 1¦»$, $$\frac{q^2 - 1}{q - 1} = q + 1.$$",
    "a property after a type": (
        r"Take $S \in \mathbb{R}^{d \times d}$ «symmetric¦as before». Then $$u^T S v = v^T S u.$$"
    ),
    "a number that is rounded the other way": r"Let $p = «0.62¦1»$. Then $$p \approx «1¦0.62».$$",
    "exponentials of capitals": r"We have $$«e^{a + b} = e^a e^b¦e^{A + B} = e^A e^B».$$",
    "a goal": r"«We know¦Our aim is to show» that $$u^2 + v = 3 w.$$ Now $$u^2 = 3 w - v.$$",
    "a quoted mistake": r"«We know¦A common mistake is to write» $$u^2 + v = 3 w.$$ Now $$u^2 = 3 w - v.$$",
    "an identity that failed": r"$$(y + 2)^2 = «3 z¦y^2 + 4»$$" + "\n\n" + r"$$(y + 2)^2 - y^2 = «3 z - y^2¦4»$$",
    "a premise that pins a symbol": "$$(y + 5)^2 = 25$$\n\nSo $$«y^2 + 10 y = 0¦(y + 10) y^2 = 2 (y + 10) y»$$",
    "a held symbol that is complex": r"Let $z = x + iy$. Then $$|z|^2 = «x^2 + y^2¦z^2»$$",
}
# As first written, the last step follows. As second written it is found.
LINES = {
    "after a word": r"We have $$3p - q = 5r.$$ So $$3p = 5r «+¦-» q.$$",
    "with no word": r"$$3p - q = 5r$$ $$3p = 5r «+¦-» q$$",
    "in one display": r"\begin{align} a(b + c) &= d \\ ab &= d «-¦+» ac \end{align}",
    "by a label": "$$u + 4v = w \\label{first}$$\n\n# Later\n\nFrom \\eqref{first}, $$4v = w «-¦+» u.$$",
    "by a tag": "$$u + 4v = w \\tag{3}$$\n\n# Later\n\nFrom (3) we get $$4v = w «-¦+» u.$$",
    "by a MyST role": "$$u + 4v = w$$ (first)\n\n# Later\n\nFrom {eq}`first` we get $$4v = w «-¦+» u.$$",
    "by a Quarto reference": "$$u + 4v = w$$ {#eq-first}\n\n# Later\n\nFrom @eq-first we get $$4v = w «-¦+» u.$$",
    "an inequality": r"We have $$2a + b \leq 3c.$$ Hence $$2a \leq 3c «-¦+» b.$$",
    "a solution": r"Solve $$4y + 3 = 11.$$ The solution is $y = «2¦3»$.",
    "solved back": r"Put $$s = \frac{t}{1 - t}.$$ Then $$t = \frac{s}{1 «+¦-» s}.$$",
}
SYSTEMS = [r"\begin{align} x + y &= 3 z \\ 2x - 5y &= z \end{align}", r"$$y = 2x + 1$$ $$y = 2x - 1$$"]
LISTED = r"We have $$m^2 = 2m$$ when $m = «2¦2, 3»$."
THREE_SLIPS = "$$(x-1)^2 = x^2 + 2x + 1$$\n\n$$(x+3)^2 = x^2 + 9$$\n\n$$(x+1)^3 = x^3 + 1$$"


@pytest.fixture(scope="module")
def results():
    paired = [text for pair in (*GROUNDS.values(), *LINES.values(), LISTED) for text in twins(pair)]
    return check_texts([*paired, *SYSTEMS, THREE_SLIPS])


@pytest.mark.parametrize("name", GROUNDS)
def test_a_step_is_confirmed_only_on_sound_ground(results, name):
    sound, unsound = (results[text][-1].verdict for text in twins(GROUNDS[name]))
    assert sound in CONFIRMED
    assert unsound not in CONFIRMED


@pytest.mark.parametrize("name", LINES)
def test_a_line_is_checked_against_the_one_that_it_comes_from(results, name):
    (first, *_, right), (*_, wrong) = (results[text] for text in twins(LINES[name]))
    assert right.verdict == "proved"
    assert first.id in right.rests_on
    assert wrong.verdict == "refuted" or wrong.suspect
    assert wrong.witness.left != wrong.witness.right


@pytest.mark.parametrize("text", SYSTEMS)
def test_another_equation_is_no_slip(results, text):
    assert not [result for result in results[text] if result.verdict not in ("given", "undecided") or result.suspect]


def test_wrong_lines_confirm_nothing(results):
    assert results[THREE_SLIPS][0].verdict == "refuted"
    assert not {result.verdict for result in results[THREE_SLIPS]} & CONFIRMED


def test_the_first_of_a_list_of_values_is_not_the_value(results):
    assert [results[text][0].verdict in CONFIRMED for text in twins(LISTED)] == [True, False]
