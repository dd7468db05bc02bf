import pytest
from documents.streams import formulas, texs

from percproof.documents.reading import read_text


@pytest.mark.parametrize("format", ["markdown", "latex"])
@pytest.mark.parametrize(
    ("definitions", "call", "expected"),
    [
        (r"\newcommand{\R}{\mathbb{R}}", r"\R^n \Rightarrow", r"\mathbb{R}^n \Rightarrow"),
        (r"\newcommand*\d[2]{\frac{d#1}{d#2}}", r"\d{f_{1}} x", r"\frac{df_{1}}{dx}"),
        (r"\renewcommand{\xi}[1][i]{x^{(#1)}}", r"\xi + \xi[j]", r"x^{(i)} + x^{(j)}"),
        (r"\newcommand{\a}{1} \providecommand{\a}{2} \providecommand{\b}{3}", r"\a\b", "13"),
        (r"\def\ip#1#2{\langle#1,#2\rangle}", r"\ip xy z", r"\langle x,y\rangle z"),
        (r"\def\a{1} \let\b=\a \def\a{2}", r"\a\b", "21"),
        (r"\let\old\vec \renewcommand{\vec}[1]{\old{\bm{#1}}}", r"\vec x", r"\vec{\bm{x}}"),
        (r"\DeclareMathOperator*{\am}{arg\,max}", r"\am_x", r"\operatorname*{arg\,max}_x"),
        (r"\DeclarePairedDelimiter\abs{|}{|}", r"\abs*{x}\abs[\big]{y}", r"\left| x \right|\left| y \right|"),
        (r"\def\a{1} \edef\b{\a+\noexpand\a} \def\a{2}", r"\b", "1+2"),
        (r"\def\a{1} \edef\a{\a0}", r"\a", "10"),
        (r"\def\a{1}", r"{\def\a{2}\a}\a\def\a{3}\a", "{2}13"),
        (r"\def\a{1}", r"{\gdef\a{2}}\a{\global\def\a{3}}\a", "{}2{}3"),
        (r"\def\set#1{\def\a##1{#1##1}}", r"\set{2}\a x", "2x"),
        (r"\def\at(#1,#2){#2-#1} \def\q#1/#2\stop{#2:#1}", r"\at({a,b},c)\q 12/34\stop", "c-a,b34:12"),
        (r"\newcommand{\ignore}[1]{}", r"x\ignore{=1}", "x"),
        (r"\NewDocumentCommand{\p}{s O{2} m}{\IfBooleanT{#1}{-}#3^#2}", r"\p{x}\p*[3]y", "x^2-y^3"),
        (r"\NewDocumentCommand\f{o r()}{\IfNoValueTF{#1}{#2}{#1#2}}", r"\f((a))\f[2](b)", "(a)2b"),
        (r"\NewDocumentCommand\s{E{_^}{{i}{n}}}{#1#2}", r"\s^a_b\s^c", "baic"),
        (r"\newif\ifa \def\v{\ifa1\else2\fi}", r"\v\atrue\v\ifa\iffalse3\fi4\else5\fi", "214"),
        (
            r"\newenvironment{m}[1]{#1\begin{matrix}}{\end{matrix}}",
            r"\begin{m}2a\end{m}",
            r"2\begin{matrix}a\end{matrix}",
        ),
        ("", r"\qty(a)\pqty{b}\eval{x}_0", r"(a)\left(b\right)\left.x\right|_0"),
        ("", r"\mqty(f(1)&2)\va+\dd[2]{x}", r"\begin{pmatrix}f(1)&2\end{pmatrix}\va+d^{2}{x}"),
        (r"\providecommand{\order}{n}", r"\order", "n"),
        ("", r"\require{physics}\log[2](x)\exp{a}", r"\operatorname{log}^{2}(x)\operatorname{exp}\left\{a\right\}"),
        (r"\def\sq#1{{#1}^2}", r"\sq{\sq{x}}", "{{x}^2}^2"),
        (r"\def\s{a+b} \def\t{cd}", r"\frac\s\t + \frac{1}\t", "\\frac{a+b}{cd} + \\frac{1}{cd}"),
        ("\\newcommand{\\a}{% why\n\\ensuremath{x}\\xspace}", r"\a", "{x}"),
    ],
)
def test_expansion(definitions, call, expected, format):
    assert texs(f"{definitions} ${call}$", format) == [expected]
    assert texs(f"$${definitions} {call}$$", format) == [expected]


def test_a_definition_holds_from_its_place_to_the_next():
    assert texs(r"$\a$ $\def\a{1} \a$ $\renewcommand{\a}{2}$ $\a$") == [r"\a", "1", "2"]


def test_an_argument_keeps_its_place_and_a_body_takes_the_calls():
    document = read_text(r"\def\sq#1{(#1)^2} $1 + \sq{a - \beta}$")
    (formula,) = formulas(document)

    def source(part):
        start = formula.tex.index(part)
        return document.text[slice(*formula.source_span(start, start + len(part)))]

    assert [source(part) for part in ("1 +", "-", r"\beta", "^2")] == ["1 +", "-", r"\beta", r"\sq{a - \beta}"]


@pytest.mark.parametrize(
    ("definitions", "call", "problem"),
    [
        (r"\def\a{\a}", r"\a", "calls itself"),
        (r"\def\a{x\b} \def\b{\a y}", r"\a", "calls itself"),
        (r"\def\a#1{\a{#1#1}}", r"\a x", "limit of 40,000 tokens"),
        (r"\def\a#1{#1#1#1#1#1#1}", r"\a{\a{\a{\a{\a{\a{\a{x}}}}}}}", "limit of 40,000 tokens"),
        (r"\def\a#1#2{#1}", r"\a{x}", "lacks an argument"),
        (r"\def\a#1{#1}", r"\a{x", "lacks an argument"),
        (r"\def\a(#1){#1}", r"\a x", "should be followed by ("),
        (r"\def\a#1;{#1}", r"\a x", "lacks an argument"),
        (r"\NewDocumentCommand\a{v}{#1}", r"\a|x|", "not supported"),
        (r"\def\b{\b} \edef\a{\b}", r"\a", "calls itself"),
        (r"\def\a#1{\def\b{#1#1}\a{#1#1}}", r"\a x", "limit of 40,000 tokens"),
        ("", r"\iffalse x", r"no \fi"),
        ("", "x+" * 10_000 + "x", "limit of 20,000 characters"),
        (r"\def\a{\alpha\alpha}", r"\a" * 2000, "limit of 20,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_formula_past_a_limit_costs_only_itself(definitions, call, problem):
    failed, following = formulas(read_text(f"{definitions} $${call}$$ $y$"))
    assert problem in failed.problem
    assert (following.tex, following.problem) == ("y", "")


def test_a_formula_at_the_limit_is_read():
    assert texs(f"$${'x' * 20_000}$$") == ["x" * 20_000]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\def\a{1} {\def\a{2} $\a$} $\a$ {\def\b{3}} $\b$", ["2", "1", r"\b"]),
        (r"\def\a{1} \begin{proof}\def\a{2} $\a$ \end{proof} $\a$ $\def\a{3}$ $\a$", ["2", "1", "1"]),
        (r"\begingroup \gdef\a{1} \global\let\b\a \def\a{2} \endgroup $\a\b$", ["11"]),
        (r"\AtBeginDocument{\def\a{1}} \@ifundefined{b}{}{\def\b{2}} $\a\b$", ["12"]),
        (r"\def\set#1{\def\a{#1}} \set{2} $\a$ \set{$b$}", ["2", "b"]),
        (r"\newcommand{\no}[1]{} \newcommand{\last}[2]{\no{#1}#2} \no{$a$ {$b$}} \last{$c$}{$d$} $e$", ["d", "e"]),
        (r"\newif\ifs \ifs $a$ \ifx12 \else \fi \else $b$ \fi \strue \ifs $c$ \else $d$ \fi $e$", ["b", "c", "e"]),
        (r"\newif\ifs \def\sol#1{\ifs#1\fi} \sol{$a$} {\strue \sol{$b$}} \sol{$c$}", ["b"]),
        (r"\newif\ifs \ifdefined\x \strue \else \sfalse \fi \ifs $a$ \else $b$ \fi", ["a", "b"]),
        (r"\iftrue \ifpdf $a$ \else $b$ \fi \ifthenelse{x}{$c$}{} \else $d$ \fi", ["a", "b", "c"]),
        (r"\def\m#1{$#1$} \def\d#1{So \[#1\]} \def\e#1{\ensuremath{#1}} \m{a} \d{b} \e{c}", ["a", "b", "{c}"]),
        (r"\def\task#1{$\star$ #1} \task{if $a$}", ["a"]),
        (r"\def\be{\[} \def\ee{\]} \be a\ee $b$", [" a", "b"]),
        (r"\newenvironment{e}{\begin{align}}{\end{align}} \begin{e}a\end{e}", [r"\begin{align}a\end{align}"]),
        (r"\newenvironment{e}[1][x]{\par\[#1=}{\]} \begin{e}a\end{e} \begin{e}[y]b\end{e}", ["x=a", "y=b"]),
        (
            r"\NewDocumentEnvironment{e}{b}{$#1$}{} \NewEnviron{f}{\[\BODY\]} \begin{e}a\end{e}\begin{f}b\end{f}",
            ["a", "b"],
        ),
        (r"\NewEnviron{e}{} \excludecomment{f} \begin{e}$a$\end{e} \begin{f}$b$\end{f} $c$", ["c"]),
        (r"\newenvironment{e}{\comment}{\endcomment} \begin{e}$a$\end{e} $c$", ["c"]),
        (r"\newenvironment{e}{\def\a{1}\bf}{} \begin{e}$\a$\end{e} $\a$", ["1", r"\a"]),
        (r"$\div$ \usepackage{physics} $\div$", [r"\div", r"\divergence"]),
    ],
)
def test_latex_prints_what_tex_would(text, expected):
    assert texs(text, "latex") == expected


def test_in_markdown_a_new_name_outlives_its_formula_and_its_braces():
    assert texs(r"${\def\a{1}}$ $\a$ \newcommand{\no}[1]{} \no{$b$}") == ["1"]


def test_a_macro_that_prints_two_formulas_is_unread():
    (formula,) = formulas(read_text(r"\def\both#1#2{$#1$ and $#2$} \both{a}{b}", format="latex"))
    assert "several formulas" in formula.problem
