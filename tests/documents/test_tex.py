import pytest
from documents.streams import outline, problems, texs

from percproof.documents.reading import read_text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"$5$ and $6 $, \(a\)\\[2pt] \[b\] \ensuremath{c} \begin{math}d\end{math}", ["5", "6", "a", "b", "c", "d"]),
        ("\\[a % \\] b\n= 5% c\n\\]", ["a \n= 5"]),
        ("50\\% of $a$ % $b$", ["a"]),
        (r"\verb|$a$| \begin{verbatim}$b$\end{verbatim} \begin{lstlisting}[x]$c$\end{lstlisting} $d$", ["d"]),
        (r"\iffalse $a \iff b$ \ifx\a\b $c$ \else $d$ \fi \else $e$ \fi $f$", ["e", "f"]),
        (r"\title{$a$} \begin{document} $b$ \end{document} $c$", ["b"]),
        (r"\textbf{never closed $a$ and $b$", ["a", "b"]),
        (r"\newenvironment{e}[1][x]{$a$}{$b$} \newcommand{\c}{$c$} $d$", ["d"]),
        ("<<chunk>>=\nd$x + d$y\n@\n$a$", ["a"]),
        (r"\def\be{\begin{equation}} \def\ee{\end{equation}} \be a=b \ee", [r"\begin{equation} a=b \end{equation}"]),
        (r"\newcommand{\eq}[1]{\begin{align}#1\end{align}} \eq{a=b}", [r"\begin{align}a=b\end{align}"]),
    ],
)
def test_formulas_are_found(text, expected):
    assert texs(text, "latex") == expected
    assert read_text(text, format="latex").problems == ()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\\section*[s]{The \\emph{first}}\\label{a}\nOne\n% note\ntwo\n\nthree", "<h2 The first> ¶ One two ¶ three"),
        (r"\subsection{On $x$} text", "<h3 On $x$> ¶ On $x$ ¶ text"),
        (r"By~\eqref{a} and \cite[p.~1]{b}, \textcolor{red}{let} $x$", "¶ By and , let $x$"),
        (r"\begin{itemize}[<+->] \item<2-> one \item two \end{itemize} after", "• one • two ¶ after"),
        (r"\begin{frame}[fragile]{Title} $a$ \end{frame}", "<frame> ¶ Title ¶ $a$ </frame>"),
        (r"\begin{vbframe} \begin{center} a \end{center} \end{vbframe}", "<frame> ¶ a </frame>"),
        (
            r"\begin{thm}[Name] A \end{thm} \begin{proof} B \end{proof}",
            "<theorem> ¶ Name ¶ A </theorem> <proof> ¶ B </proof>",
        ),
        (r"\newtheorem{bsp}[thm]{Example} \begin{bsp} A \end{bsp}", "<example> ¶ A </example>"),
        (r"\begin{tabular}{|c|p{2cm}|} a & b \end{tabular}", "¶ a b"),
        (r"\def\iid{independent\xspace} Let them be \iid.", "¶ Let them be independent."),
        ("% percproof: with svm\n\\title{T}\\begin{document}A", "[with svm] ¶ A"),
    ],
)
def test_structure(text, expected):
    assert outline(text, "latex") == expected


@pytest.mark.parametrize("opener", ["$", "$$", r"\[", r"\(", r"\begin{equation}"])
def test_an_unclosed_formula_ends_with_its_paragraph(opener):
    text = f"{opener} x = 1\n\nThen we have $a$, $$b$$ and \\begin{{equation}}c\\end{{equation}}"
    assert texs(text, "latex") == ["a", "b", r"\begin{equation}c\end{equation}"]
    assert problems(read_text(text, format="latex")) == [("warning", 1, f"this {opener} is never closed")]
