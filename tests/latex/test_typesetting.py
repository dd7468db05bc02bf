"""What TeX prints is what is read."""

import pytest
from checking import CONFIRMED, check_texts, twins, verdicts

from percproof.latex.parser import parse


def read(tex):
    return [(clause.sides, clause.signs) for clause in parse(tex)]


WRAPPERS = r"""{#} {{#}} {\color{red}#} \color{red}{#} \textcolor{red}{#} \textcolor[rgb]{1,0,0}{#} \mathcolor{red}{#}
    \colorbox{red}{$#$} \fcolorbox{red}{blue}{$#$} \boxed{#} \fbox{$#$} \bbox[5px]{#} \ensuremath{#} {\displaystyle#}
    \smash[b]{#} \mathord{#} \cancel{#} \cancelto{0}{#} \underline{#} \alert<2>{#} \style{color:red}{#} \href{u}{#}
    \raisebox{1pt}{$#$} \begingroup#\endgroup \overset{?}{#} \phantom-#\vphantom{\frac12} \enclose{box}{#}"""


@pytest.mark.parametrize("wrapper", WRAPPERS.split())
@pytest.mark.parametrize(
    ("around", "inside"),
    [(r"2 \cdot #", "3+4"), ("10 - #", "3+4"), ("# x", "3-4"), ("#^2", "2x"), ("6 / #", r"2 \cdot 3"), ("#!", "2n")],
)
def test_what_prints_no_bracket_is_none(wrapper, around, inside):
    assert read(around.replace("#", wrapper.replace("#", inside))) == read(around.replace("#", inside))


@pytest.mark.parametrize(
    ("tex", "printed"),
    [
        (r"{-3}^2 + \ln{a+b} + {1+{2x}}^2", r"-3^2 + \ln a + b + 1 + 2x^2"),
        (r"\begin{aligned}[t] a &= b \end{aligned}", "a = b"),
        (r"\min_x x^2 \quad s.t. \; x > 1", r"\min_x x^2 \quad \text{s.t.} \; x > 1"),
        (r"\min_x x^2 \quad subject\ to \; x > 1", r"\min_x x^2 \quad \text{s.t.} \; x > 1"),
        (r"\underbrace{\min}_{x} x^2", r"\underset{x}{\min} x^2"),
        (r"\begin{gathered} [b] a = b \end{gathered}", "a = b"),
        (r"\begin{aligned} [a+b] &= c \end{aligned}", "[a+b] = c"),
        (r"\begin{alignedat}[t]2 a &= b \end{alignedat}", "a = b"),
        (r"\begin{multlined}[b][8cm] a \\[\jot] = b \end{multlined}", "a = b"),
        (r"\begin{IEEEeqnarray*}{rCl} a &=& b \end{IEEEeqnarray*}", "a = b"),
        (r"\begin{pmatrix*}[r] 1 & 2 \end{pmatrix*}", r"\begin{pmatrix} 1 & 2 \end{pmatrix}"),
        (r"\begin{cases*} 1 & if $x>0$ \\ 0 & $x<0$ \end{cases*}", r"\begin{cases} 1 & x>0 \\ 0 & x<0 \end{cases}"),
        (r"\cfrac[l]{1}{2} + \sqrt[\leftroot{2}3]{x}", r"\frac12 + \sqrt[3]{x}"),
        (r"\sin[2](x) + \cos[2]{x}", r"\sin^2(x) + \cos^2 x"),
        (r"1\textcolor{red}{2} + 3.{\color{red}14} + \frac1{\color{red}23}", r"12 + 3.14 + \frac{1}{23}"),
        (r"2\hspace{1pt}(x) = 1 \hspace{1cm} y", r"2(x) = 1 \quad y"),
        ("½ + ⅝ + ∛8 + ⅇˣ + f″", r"\frac12 + \frac58 + \sqrt[3]8 + e^x + f''"),
        (r"\$3 + \text{\$}4.50", "3 + 4.50"),
        (r"3€ + 4\,\text{€}", "3 + 4"),
        (r"0{,}125 + 1{,}5 + 3{,}141\,59 + 1234{,}567 + 1.234{,}5", "0.125 + 1.5 + 3.14159 + 1234.567 + 1234.5"),
        (r"1{,}250{,}000 + 1{,}250.5 + 1\,234{,}5", "1250000 + 1250.5 + 1234.5"),
        (r"1,5 \cdot 2 = 3", r"1.5 \cdot 2 = 3"),
        (r"\frac18 = 0,125", r"\frac18 = 0.125"),
        (r"(0,5)^2 + \frac{1,5}{3} = 0,75", r"(0.5)^2 + \frac{1.5}{3} = 0.75"),
        (r"\pi \approx 3,14", r"\pi \approx 3.14"),
        ("n = 1,2", "n = 1, 2"),
        ("1+1=2,2+2=4", "1+1=2, 2+2=4"),
        ("f(1,5) = a_{1,2}", "f(1, 5) = a_{1, 2}"),
        ("3.11e12 + 5e-7 + 1E+3 + 25e-3", "3110000000000 + 0.0000005 + 1000 + 0.025"),
        (r"2\mathrm{e}{-3} + 1\text{e-}2 + \num{1e2}", "0.002 + 0.01 + 100"),
        (r"\int_0^1 f = 3e-4", r"\int_0^1 f = 3e - 4"),
        ("2(e-1)+1 = 2e-1", "2(e-1)+1 = 2e - 1"),
        (r"f(1) = 2e-1 + x^1e-2", "f(1) = 2e - 1 + x^1 e - 2"),
    ],
)
def test_it_is_read_as_printed(tex, printed):
    assert read(tex) == read(printed)
    assert not any(side.has("unread") for sides, _ in read(tex) for side in sides)


@pytest.mark.parametrize(
    "tex",
    [r"2\underbrace{a+b}_c", r"1 - \overbrace{a+b}", r"23 \% 7", r"\log[2](8)", r"\$1 + €1", r"\cancel{4}^2", "2{3x}"],
)
def test_what_the_print_leaves_unclear_is_unread(tex):
    assert parse(tex)[0].sides[0].op == "unread"


def test_a_side_keeps_its_braces_whole():
    tex = r"2 \cdot \textcolor{red}{3+4} = {\color{red} 5+2} x"
    assert [tex[slice(*side.span)] for side in parse(tex)[0].sides] == tex.split(" = ")


def test_the_less_likely_reading_of_a_number_only_excuses():
    pairs = [
        twins(r"$$250 \cdot 5 = «1{,}250¦1{,}260»$$"),
        twins(r"$$\frac12 = 0{,}5$$ $$\frac54 = «1{,}250¦1{,}260»$$"),
        twins("$$1e-6 / 2 = «5e-7¦6e-7»$$"),
    ]
    excused = {
        r"$$\frac54 = 1{,}250$$": "decimal comma",
        r"$$\frac12 = 0{,}5$$ $$250 \cdot 5 = 1{,}250$$": "thousands",
        r"$$\frac{1}{2} \cdot 10.873 - 3 \approx 2e-3$$": "Euler",
    }
    results = check_texts([*(text for pair in pairs for text in pair), *excused])
    for right, wrong in pairs:
        assert verdicts(results[right]) <= CONFIRMED and results[wrong][-1].verdict == "refuted"
    for text, words in excused.items():
        assert results[text][-1].verdict == "undecided" and words in results[text][-1].message
