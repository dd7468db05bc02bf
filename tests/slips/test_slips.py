"""Slips that show in a formula's form. Each text has a sound version, and one with a slip."""

import pytest
from checking import CONFIRMED, check_texts, twins, verdicts

from percproof.documents.reading import read_text
from percproof.prose.sentences import sections
from percproof.slips import rules
from percproof.slips.lines import Survey

# The rule, the text, and whether its fix gives the sound version.
SLIPS = [
    ("lone_bracket", r"$$q = (a + b(c + d)«)¦»$$", False),
    ("lone_bracket", r"$$q = f(g(t))«¦)» + 1$$", False),
    ("lone_bracket", r"$$q = [(a + b«)¦» c]^2$$", False),
    ("half_a_derivative", r"$$g = \frac{\partial L}{«\partial ¦»w}$$", False),
    ("half_a_derivative", r"$$h = \frac{\partial^2 L}{\partial w«^2¦»}$$", False),
    ("clashing_limits", r"$$s = \sum_{k=1}^«K¦k» a_k$$", False),
    ("clashing_limits", r"$$s = \sum_i \sum_«j¦i» a_{ij}$$", False),
    ("clashing_limits", r"$$s = \int_{«-¦»\infty}^\infty g(u) du$$", False),
    ("unused_index", r"$$c_t = \sum_{s=0}^t r_«s¦t»$$", True),
    ("unused_index", r"$$L = \prod_{«n¦i»=1}^N q_n$$", True),
    ("unused_index", r"$$a_i = \frac{w_i}{\sum_j w_«j¦i»}$$", True),
    ("unused_index", r"The series $\sum_{«k¦m»=0}^\infty 3^{-k}$ converges.", True),
    ("unused_index", r"$$c_t = \sum_{\tau=0}^t r_«\tau¦t» b$$", True),
    ("unused_index", r"$$\weird{q} = \sum_{s=0}^t r_«s¦t»$$", True),
    ("limit_for_index", r"$$q = \sum_{i=1}^n u_i^2 + \sum_{i=1}^n u_«i¦n» v_i$$", True),
    ("unused_index", r"$$\sum_{x \in S} q(«x¦s») = 1$$", False),
    ("limit_for_index", r"Each has $3^k$ parts. $$T = \sum_{k=0}^n \binom{n}{k} 3^«k¦n»$$", True),
    ("foreign_index", r"Given $u_i$ and $u_i > 0$, $$q_t = \sum_i w_i g_t(u_«i¦t»)$$", True),
    ("foreign_index", r"The rate $r_t$ is set, and $r_t > 0$. $$w_{t+1} = w_t - r_«t¦k» g_t$$", True),
    ("lost_index", r"With $a_i$ and $b_j$, $$P(X = i, Y = j) = a_i b_«j¦i»$$", True),
    ("index_for_limit", r"$$S(«n¦i») = \sum_{i=1}^n a_i^2$$", False),
    ("two_ends", r"$$q(u_1, \dots, u_m) = q(u_1) + \dots + q(u_«m¦n»)$$", False),
    ("repeated_row", r"$$g_1 = a \\ g_2 = a + b \\ g_«3¦2» = c$$", False),
    ("repeated_side", r"We have $r(A) \le «s¦r»(A)$.", False),
    ("minus_itself", r"We stop when $\|x_{k+1} - x_{k«¦+1»}\| < c$.", False),
    ("changed_coefficient", r"$$Q = \int q(z) (a(z) - 2 b(z)) = \int q(z) a(z) - «2¦» \int q(z) b(z)$$", False),
    ("changed_coefficient", r"$$Q = \int \log \frac{a}{b c} = \int (\log a - \log b «-¦+» \log c)$$", False),
    (
        "changed_coefficient",
        r"$$Q = \int e^{t m} e^{t^2 v / 2} = \int \exp(t m + «\frac{1}{2}¦» t^2 v)$$",
        False,
    ),
    ("changed_coefficient", r"$$\int (u - (v - w) «-¦+» 2 w + z) = \int (u + z - v - w)$$", False),
    (
        "changed_sign",
        "$$h(x) = a x^2 + 2 a b x + c$$\n\n# Later\n\nLet $$h(x) = a (x «+¦-» b)^2 + c - a b^2$$",
        False,
    ),
    ("index_left_off", r"For readings $z_i$, $$q = \sum_{i=1}^n (z«_i¦» - c)^2$$", True),
    ("wrong_variable", r"$$W = \int_0^1 \cos(u) \, d«u¦t»$$", True),
    ("wrong_variable", r"$$c = \lim_{«k¦n» \to \infty} a_k$$", True),
    ("wrong_variable", r"$$c = \lim_{«x¦n» \to \infty} \frac{x}{x + 1}$$", True),
    ("wrong_count", r"The mean loss is $$L = \frac{1}{«m¦n»} \sum_{i=1}^m r_i$$", True),
    ("wrong_count", r"$$L = \frac{\sum_{i=1}^n r_i}{«n¦N»}$$", True),
    ("one_sided_index", r"$$r_i = \sum_{«j¦i»=1}^n a_{ij}$$", True),
    ("one_sided_index", r"$$y_i = \sum_{j=1}^n w_{«i¦k»j} x_j$$", True),
    ("outside_its_sum", r"$$S = \sum_{i=1}^m x_i = \frac{x_«m¦i»}{2} + \sum_{i=1}^{m-1} u_i$$", False),
    ("stray_in_sum", r"$$g(x) = \sum_{n=0}^\infty a_n x^«n¦k»$$", True),
    ("wrong_range", r"$$y_i = 2 x_i, \quad «i¦j» = 1, \dots, n$$", True),
    ("own_index", r"$$u_t = a u_{«t¦u»-1} + b$$", False),
    ("unused_parameter", r"$$g(x) = 3 \sin(2 «x¦t») + 1$$", True),
    ("broken_dots", r"$$q = a_1 b_«1¦2» + a_2 b_2 + \dots + a_n b_n$$", False),
    ("broken_dots", r"The points $(s_1, t_1), \dots, (s_m, t_«m¦n»)$ are given.", False),
    ("broken_dots", r"$$q = «a¦b»_1^2 + a_2^2 + \dots + a_n^2$$", True),
    ("broken_dots", r"$$r = y - w_1 x_1 «- \dots -¦+ \dots +» w_n x_n$$", False),
    ("broken_dots", r"$$r = w_1 x_1 + \dots + «w_n x_n¦w_1 x_1»$$", False),
    ("broken_dots", r"$$v = \begin{pmatrix} v_1 \\ v_«2¦1» \\ \vdots \\ v_n \end{pmatrix}$$", False),
    ("odd_term", r"$$q = a_1 b_1 + a_2 b_2 + a_3 b_«3¦2»$$", True),
    ("odd_row", r"$$h_1 = a_1 x + b_1 \\ h_2 = a_2 x + b_2 \\ h_3 = a_3 x + b_«3¦2»$$", True),
    (
        "misplaced_entry",
        r"$$\begin{pmatrix} a_{11} & a_{12} & a_{13} \\ a_{21} & a_{«2¦1»2} & a_{23} \end{pmatrix}$$",
        True,
    ),
    ("minus_itself", r"$$m = \frac{y_2 - y_«1¦2»}{x_2 - x_1}$$", False),
    ("repeated_term", r"$$H = w p(0) \ln q(0) + w «p(1) \ln q(1)¦p(0) \ln q(0)»$$", False),
    ("repeated_head", r"$$r_1 = 3, \quad r_«2¦1» = 5$$", False),
    ("repeated_head", r"$$r_1 = 1 + \sqrt{2}, \quad r_2 = 1 «-¦+» \sqrt{2}$$", False),
    ("doubled_minus", r"$$c = a -«¦-» \frac{b}{2}$$", False),
    ("upturned_binomial", r"$$q = \binom«{m}{j}¦{j}{m}» a^j b^{m-j}$$", False),
    ("stray_letter", r"$$G(t) = F(t + a) = H(«t¦s» + a) - 1 = K(t + a)$$", True),
    ("misquoted", "$$c = a u + b v + w$$\n\n# Later\n\nRecall that $$c = a u + b «v¦u» + w$$", True),
    ("misquoted", "$$c = a u + b v + w$$\n\n# Later\n\nRecall that $$c = a u «+¦-» b v + w$$", False),
    ("lowered_power", r"With $a = r^t$ and $b = 2 r^t$, $$c = 3 r«^¦_»t$$", False),
    ("bare_member", r"Given $c_1$, $c_2$, $c_3$ and $c_4$, $$q = c«_1¦» t_2 - c_2 t_1$$", False),
]
SOUND = [
    r"$$\sum_k a_k = 1$$ Much later, $$m = \prod_{i=1}^s p_i^{k_i}$$",
    r"$$c_i = \sum_{i = j + k} a_j b_k$$",
    r"$$S = \sum_{n/2 \le y \le n} g(n) 2^{n}$$",
    r"$$T = \sum_{i=1}^n c = n c$$",
    r"$$T = \sum_{i=1}^m b_{jj} = m b_{jj}$$",
    r"$$T = \sum_{i=1}^k \sum_{j=1}^{n_i} (u_i - v)^2$$",
    r"$$T = \sum_{i=1}^n c - b_i$$",
    r"$$m_i = \prod_{i \neq j} r_j$$",
    r"$$c_{ik} = a_{ij} b_{jk}$$",
    r"$$g(x) = \prod_{x_i \in S} (x - x_i)$$",
    r"$$F(z) = \sum_{x \le z : n_x > 0} n_x$$",
    r"$$c = \lim_{n \to \infty} x_n = \lim_{i \to \infty} x_{n_i}$$",
    r"$$W = \int_a^b F \, dx$$",
    r"$$S(\omega) = \sum_{t=0}^{n-1} X_t e^{i t \omega}$$",
    r"$$q = \frac{1}{Z} \sum_{k=1}^K w_k$$",
    r"$$q = a_0 + a_1 x^2 + a_2 x^4 + \dots + a_n x^{2n}$$",
    r"$$q = a_1 b_n + a_2 b_{n-1} + \dots + a_n b_1$$",
    r"$$v = (a_{11}, a_{12}, \dots, a_{mn})$$",
    r"$$v = (x_0, w_1, w_2, \dots, w_t)$$",
    r"$$y_1 = a_{11} x_1 + a_{12} x_2 \\ y_2 = a_{21} x_1 + a_{22} x_2$$",
    r"$$\begin{pmatrix} a_{11} & a_{12} & a_{13} \\ a_{12} & a_{22} & a_{23} \end{pmatrix}$$",
    r"$$D = g(u) - h(u) = g(u) - g(u) = 0$$",
    r"Take $x \in [0, 1)$, $y \in ]0, 1]$ and $z \in [0, 1[$.",
    r"$$y = 2 x \quad \text{(since } x > 0 \text{)}$$",
    r"It is small (at most $2 r)$.",
    r"$$0 = g(\sum_{j=1}^k a_j) - g(a_j)$$",
    r"$$\lim_{p \to \infty} (\sum_{i=1}^n x_i^p)^{1/p} = \max(x_i)$$",
    r"$$I = \int_0^\pi [\exp(r)]_0^1 \, d\theta$$",
    r"$$A = \frac{1}{n} \sum_{i=1}^n k^{\gcd(i, n)}$$",
    r"$$E \approx \sqrt{\frac{q (1 - q)}{m}} = \sqrt{\frac{0.5 (1 - 0.5)}{25}} = 0.1$$",
    r"We have $0.5 < P(y =$ cat $) < 1$, and $P(y =$ dog $) < 1$.",
    r"$$H = \sum_{i=1}^n \log \frac{1}{n}$$",
    r"$$v = (e_0^0, e_0^1, \dots, e_n^1)$$",
    r"$$P = \sum_{x \in \{0, 1\}^n} 2^{-n}$$",
    r"$$D = \sum_{i=1}^n (-1)^{i+j} a_{ij} M_{ij}$$",
    r"$$g(y) = f(x) + 2 c$$",
    r"$$(a + b)^2 + c = (a - b)^2 + c$$",
    r"$$c = \frac{a}{\sqrt{2}} + b = \frac{\sqrt{2} a}{2} + b$$",
    r"$$c = \frac{u}{a - b} + v = v - \frac{u}{b - a}$$",
    r"$$c = f(2 x) + g(x) = f(x) + g(x)$$",
    r"$$c = \cos(-x) + y = \cos(x) + y$$",
    r"$$c = u \times v + w = - v \times u + w$$",
    r"$$c = P^2 x + y = P x + y$$",
    r"$$c = a + i^2 b = a - b$$",
    r"$$c = E[X Y] + m = E[X] E[Y] + m$$",
    r"$$c = a + b + 7 = a + b + 2 \pmod 5$$",
    r"$$(a_1, \dots, a_n) = ((a_1, \dots, a_k), (a_{k+1}, \dots, a_n))$$",
    r"$$c_{t'} = \sum_{t=1}^T a(s_{t'}, h_t)$$",
    "$$c = a u + b v + w$$\n\n# Later\n\nAnother model is $$c = a u - b v + w$$",
]
DECLARED = r"Let $X \in \mathbb{R}^{n \times d}$, $w \in \mathbb{R}^d$ and $y \in \mathbb{R}^n$. "
CLASHES = {
    r"Then $$g = X«^\top¦» (X w - y)$$": r"$X$ is $n \times d$, but $X w - y$ has $n$ entries",
    r"Then $$w \leftarrow w - \eta «X^\top¦» (X w - y)$$": r"$w$ has $d$ entries, but $\eta (X w - y)$ has $n$ entries",
    r"We need $«(X^\top X)¦X»^{-1}$.": r"$X$ is $n \times d$, but only a square matrix has an inverse",
    r"«If it is square, we¦We» need $\det X$.": r"$X$ is $n \times d$, but only a square matrix has a determinant",
    r"«When $n = d$, we¦We» need $X X$.": r"$X$ is $n \times d$, but $X$ has $n$ rows",
    r"Then $$r = «y¦w» X$$": r"$w$ has $d$ entries, but $X$ has $n$ rows",
    r"Let $b \in \mathbb{R}^{1 \times «d¦q»}$. Then $$Z = X + b$$": r"$X$ is $n \times d$, but $b$ is $1 \times q$",
    r"«Take $X \in \mathbb{R}^m$. Back here,¦Then» $$r = X y$$": r"$X$ is $n \times d$, but $y$ has $n$ entries",
    r"«A common mistake is¦Then» $$r = X y$$": r"$X$ is $n \times d$, but $y$ has $n$ entries",
}
LAYERS = (
    r"Let $X \in \mathbb{R}^{n \times d}$, $W^{(1)} \in \mathbb{R}^{d \times h}$ and "
    r"$W^{(2)} \in \mathbb{R}^{h \times q}$. Then $$O = X W^{(1)} W^{(2)}$$"
)
SLIP = r"$$c_t = \sum_{s=0}^t r_t$$"
SILENCED = [
    "<!-- percproof: ignore a joke -->\n" + SLIP,
    "<!-- percproof: given -->\n" + SLIP,
    "A common mistake is to write " + SLIP,
    "Which of these is right? \n\n- " + SLIP,
    r"The sum $\sum_{s=0}^t r_t$ <!-- percproof: ignore as it is meant -->",
]
LONE, UNREAD = r"The sum $\sum_{s=0}^t r_t$ grows.", r"$$q = (a + b$$"
IDLE = r"For all $n$, $$\sum_{k=1}^n 2^n = «\sum_{k=1}^n 2 \cdot 2^{n-1}¦\sum_{k=1}^n 3 \cdot 2^{n-1}»$$"
AS_READ = r"$$\mathbf{x} \mathbf{x} = \mathbf{x}^\top \mathbf{x}$$ <!-- percproof: claim -->"


@pytest.fixture(scope="module")
def checked():
    paired = [*(text for _, text, _ in SLIPS), *(DECLARED + text for text in CLASHES), IDLE]
    return check_texts(
        [*(one for text in paired for one in twins(text)), *SILENCED, SLIP, LAYERS, LONE, UNREAD, AS_READ]
    )


def found_by(text):
    """The names of the rules that find something."""
    document = read_text(text, "notes.md")
    lines = Survey(document.text, sections(document)).lines
    return {rule.__name__ for rule in rules.RULES for line in lines if any(rule(line))}


def test_every_rule_has_an_example():
    assert {name for name, *_ in SLIPS} == {rule.__name__ for rule in rules.RULES}


@pytest.mark.parametrize(("rule", "text", "is_mended"), SLIPS)
def test_a_slip_is_suspect_and_its_sound_twin_is_not(checked, rule, text, is_mended):
    sound, wrong = twins(text)
    assert not found_by(sound)
    assert rule in found_by(wrong)
    finding = next(result for result in checked[wrong] if result.suspect)
    assert finding.verdict in ("undecided", "unread")
    if is_mended:
        edit = finding.fix.edit
        assert wrong[: edit.offset] + edit.new + wrong[edit.offset + len(edit.old) :] == sound


@pytest.mark.parametrize("text", SOUND)
def test_what_authors_write_on_purpose_is_no_slip(text):
    assert not found_by(text)


@pytest.mark.parametrize(("text", "message"), CLASHES.items())
def test_a_clash_of_declared_shapes_is_refuted_in_the_authors_sizes(checked, text, message):
    sound, wrong = twins(DECLARED + text)
    assert "refuted" not in verdicts(checked[sound])
    assert (checked[wrong][-1].verdict, checked[wrong][-1].message) == ("refuted", message)


def test_numbered_matrices_do_not_share_their_sizes(checked):
    assert "refuted" not in verdicts(checked[LAYERS])


@pytest.mark.parametrize("text", SILENCED)
def test_a_directive_a_quoted_mistake_or_a_quiz_silences_a_slip(checked, text):
    assert checked[SLIP][0].message == "the sum runs over $s$, but has $t$ in it and no $s$"
    assert not any(result.suspect for result in checked[text])


def test_a_lone_expression_with_a_slip_is_a_step(checked):
    assert [(one.text, one.verdict, one.suspect) for one in checked[LONE]] == [(r"\sum_{s=0}^t r_t", "undecided", True)]


def test_an_unread_step_stays_unread(checked):
    assert [(one.verdict, one.suspect, one.message) for one in checked[UNREAD]] == [
        ("unread", True, "this ( is never closed")
    ]


def test_evidence_outranks_form(checked):
    true, false = twins(IDLE)
    assert found_by(true) == found_by(false) == {"unused_index"}
    assert verdicts(checked[true]) <= CONFIRMED
    assert verdicts(checked[false]) == {"refuted"}


def test_shapes_that_the_engine_cannot_fit_are_named_in_the_authors_symbols(checked):
    assert checked[AS_READ][-1].message.startswith(r"shapes do not fit as they were read: $\mathbf{x}")


def test_no_fix_reaches_into_a_macro():
    (result,) = check_texts([text := r"$\newcommand{\last}{r_t}$ $$c_t = \sum_{s=0}^t \last$$"])[text]
    assert result.suspect
    assert result.fix is None
