"""A formula that fails is an error only if it was claimed, and its context is understood."""

import pytest
from checking import CONFIRMED, FLAGGED, check_texts, twins, verdicts

# With the first wording the formula is no error. With the second, the same formula is one.
WORDINGS = {
    "a mistake on show": r"«A common mistake is to write¦For all $a$ and $b$ we have» $(a+b)^2 = a^2 + b^2$.",
    "an equation to solve": r"«We solve the equation¦Expanding gives» $$(x+1)^2 = x^2 + 3x + 1.$$",
    "an unknown adjective": r"For «idempotent¦any» $n \times n$ matrices $P$ we have $$(I-P)^2 = I - P.$$",
    "an unknown noun": r"For any «projection¦matrix» $P$, $$P^2 + P = 2 P.$$",
    "a relation between events": r"For «disjoint¦any» events $A$ and $B$, $$P(A \cup B) = P(A) + P(B).$$",
    "a relation that is not checked": r"«If $A \subseteq B$, then¦For any events $A$, $B$,» $$P(A \cap B) = P(A).$$",
    "a term left out": r"«Dropping the last term¦Expanding», $$(x + h)^2 = x^2 + 2xh.$$",
    "a stated range": r"«Consider¦For every integer $m \geq 0$,» $$\sum_{k=0}^m (-1)^k \binom{m}{k} = 0.$$",
    "a condition that is not checked": (
        r"For any $v$, $w$ in $\mathbb{R}^n$ we have $$\|v+w\|^2 = \|v\|^2 + \|w\|^2 «\iff v \perp w¦»$$"
    ),
    "a change of values": r"Let $x «= 3¦\neq 0»$. We start again instead. Then $$(x+1)^2 = «16 x / 5¦x^2 + 3x + 1»$$",
    "an unknown verb": r"«If $A$ and $B$ commute, then¦For all matrices $A$ and $B$,» $$(A+B)^2 = A^2 + 2AB + B^2.$$",
    "an unknown predicate": r"If $n$ is «even¦an integer», then $(-1)^n + n = 1 + n$.",
    "a regime": r"For «small¦all» $x$ we have $\sin x = x$.",
    "a hypothesis in Chinese": r"«若 $f$ 是偶函数，则¦对任意函数 $f$ 都有» $$f(x) + f(-x) = 2f(x).$$",
    "an ignore directive": "«<!-- percproof: ignore a joke -->\n¦»$$1 + 1 = 3$$",
    "a given directive": "«<!-- percproof: given -->\n¦»$$\\frac{d}{dx} x^2 = 3x$$",
    "a case that has ended": (
        r"Let $f(x) = x^2$. «If $x = 3$, nothing special happens. Then¦"
        r"Let $x = 3$. Then» $f(x) + 1 = 5$."
    ),
}
NO_CLAIMS = [
    r"At each step set $k = k + 1$ and $$\theta = \theta - \alpha g.$$",
    r"Consider the system $$x + y = 3$$ $$x - y = 1$$",
    r"The motion obeys $$y'' + y = 0.$$",
    r"The identity is $$f(x) = x.$$ The square is $$f(x) = x^2.$$",
    r"In the triangle we have $a^2 + b^2 = c^2$.",
    r"Is $2^3 = 9$?",
    r"On $x > 0$ the density is $$f(x) = c x e^{-2x}.$$",
    r"The density is $$f(x) = \frac12 e^{-x}, \quad x \geq 0; \quad f(x) = \frac12 e^{x}, \quad x < 0.$$",
    r"The density is $$f(x) = e^{-|x|}.$$",
    r"By symmetry, $$a_5 + a_7 = a_6 + a_8.$$",
    r"Mass is conserved: $$\frac{\partial}{\partial t}(\rho a) + \frac{\partial}{\partial x}(\rho a u) = 0.$$",
    r"The other entries have $i \neq j$.",
    r"$$x^2 + 2 = 3x$$ Its roots are whole numbers.",
    r"A projector is a matrix $P$ that satisfies $$P^2 = P.$$ Hence $$P^2 = P.$$",
    r"Note that $\|\mathbf{v}\| = 0$ can happen. "
    r"Then $\|\mathbf{v} + \mathbf{w}\| \geq \|\mathbf{v}\| + \|\mathbf{w}\|$.",
    r"It may be that $$x y = 0.$$ Otherwise let $$u = x y.$$ Then $$u^3 + x = x - x y.$$",
]
# Each last step is false, but true in a special case that the text has left behind.
LEFT_BEHIND = [
    r"Try $$y = x^m.$$ Then $$y' = m x^{m-1}$$ $$y'' = m (m-1) x^{m-1}$$",
    "- The distance is zero where $u = v$.\n- In general $|w - u + v - v| = |w - v + v - v|$.",
    "<li>\n\nThe distance vanishes where $v - u = 0$.\n\n</li><li>\n\nAlso $$|w - u + v - v| = |w - v + v - v|$$",
    "It can be that $v - u = 0$.\n\nThat is rare.\n\nIn general $$|w - u + v - v| = |w - v + v - v|$$",
    r"Let $f(x) = x^2$." + "\n\nSo far.\n\nSo good.\n\nWe go on.\n\nThe rule is $[f(-g(x))]' = f'(g(x)) g'(x)$.",
    r"$$f(x, y) = x + y$$ So $$\frac{\partial f}{\partial y} = 1$$ With "
    r"$$f(x, y) = x y \to \quad x \frac{\partial f}{\partial x} = y$$",
    r"Let $X$ be a random variable, and $Y = a X + b$. Then $$Cov(X, a X + b) = -a Var(X).$$",
    "# One\n\n$$A = \\frac{1}{h}$$ $$C = -\\frac{1}{h}$$\n\n# Two\n\nSolve $$A h - C h = 0.$$ This implies $A = -C$.",
    r"A matrix $P$ may have $$P^2 = P.$$ So $$P (P \vec{x} - \vec{x}) = P^2 \vec{x} - P^\top \vec{x}.$$",
    "# Matrices\n\n:::{example}\nHere $$A = I.$$\n:::\n\nThe inverse $C = (A^{-1})^{-1}$ gives $$A^{-2} C = I.$$",
    "# Matrices\n\n:::{example}\nA matrix may have $$B^2 = B.$$\n:::\n\nOne.\n\nTwo.\n\nThree.\n\n"
    "For any matrix $B$, $$B (B^2)^{-1} = I.$$",
    "If $s > 0$, then $r + s = 2 s t$. Thus $$(r + s)^2 = 4 s^2 t^2.$$",
    "Let $C$ be the covariance matrix between $X$ and $Y$. Then $$C^T = C.$$",
    "- If $X$ and $Y$ are independent, all is easy.\n- $Var[X + Y] = Var[X] + Var[Y] + 3 Cov[X, Y]$.",
]
UNSTATED = {
    r"Simplifying, we get $$\sqrt{a^2 b} + 1 = a \sqrt{b} + 1.$$": "positive",
    r"Let $A \in \mathbb{R}^{n \times n}$, $x \in \mathbb{R}^n$. Then $$\nabla_x x^\top A x = 2Ax.$$": "symmetric",
}
VACUOUS = r"Let $x > 2$ and $x < 1$. Then $$(x+1)^2 = x^2 + 5.$$"
TIED = r"We have $$Y = X^2 \Rightarrow Cov(X, Y) = 0.$$"
RESTATED = r"Let $f(x) = x^2 + 1$. Recall that $$f(x) = x^2 + 1.$$"
MISSING = r"Hence $$(a + b)^2 = a^2 + 2ab + b^2 = g(a),$$ whatever $g$ was."
CHAIN = r"$$(x+1)^2 - 1 = x^2 + 3x = x(x+2)$$"
UNREADABLE = "$$(1 + 2 = 3$$\n\n$$1 + 2 = 3$$"


@pytest.fixture(scope="module")
def results():
    worded = [version for text in WORDINGS.values() for version in twins(text)]
    return check_texts(
        [*worded, *NO_CLAIMS, *LEFT_BEHIND, *UNSTATED, VACUOUS, TIED, RESTATED, MISSING, CHAIN, UNREADABLE]
    )


@pytest.mark.parametrize("name", WORDINGS)
def test_the_words_decide_whether_a_failure_is_an_error(results, name):
    excused, claimed = (verdicts(results[version]) for version in twins(WORDINGS[name]))
    assert not excused & FLAGGED
    assert "refuted" in claimed


@pytest.mark.parametrize("text", NO_CLAIMS)
def test_definitions_and_equations_claim_nothing(results, text):
    assert results[text]
    assert not verdicts(results[text]) & (CONFIRMED | FLAGGED)


@pytest.mark.parametrize("text", UNSTATED)
def test_an_unstated_condition_is_named_with_a_witness(results, text):
    result = results[text][-1]
    assert result.verdict == "qualified"
    assert UNSTATED[text] in result.message
    assert result.witness.left != result.witness.right


@pytest.mark.parametrize("text", LEFT_BEHIND)
def test_an_old_special_case_confirms_nothing(results, text):
    assert results[text][-1].verdict not in CONFIRMED


def test_constants_do_not_confirm_a_claim_about_tied_random_variables(results):
    assert not verdicts(results[TIED]) & CONFIRMED


def test_nothing_is_proved_from_impossible_premises(results):
    assert results[VACUOUS][-1].verdict == "undecided"


def test_a_definition_is_not_confirmed_against_itself(results):
    assert verdicts(results[RESTATED]) == {"given"}


def test_missing_context_names_the_symbol_to_define(results):
    result = results[MISSING][-1]
    assert (result.verdict, result.hint) == ("undecided", "")
    assert result.message.startswith("say what $g$ is")


def test_one_slip_is_one_error_with_its_consequence_under_it(results):
    cause, consequence = results[CHAIN]
    assert (cause.verdict, consequence.verdict, consequence.caused_by) == ("refuted", "qualified", cause.id)
    assert cause.fix.corrected == "(x+1)^2 - 1 = x^2 + 2x"


def test_an_unreadable_formula_does_not_stop_the_next(results):
    assert [result.verdict for result in results[UNREADABLE]] == ["unread", "proved"]
