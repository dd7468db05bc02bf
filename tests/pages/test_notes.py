import html
import json
import random
import re

import pytest
from markupsafe import Markup

from percproof.documents.reading import read_text
from percproof.output.pages.html_format import report_body
from percproof.output.pages.notes import Notes
from percproof.results import CheckedFile


def shown(text, format="markdown"):
    notes = Notes(read_text(text, format=format))
    found = notes.blocks(lambda formula: Markup("[{}]").format(formula.tex))
    return [(notes.document.locate(block.start).line, block.level, str(block.html)) for block in found]


def words(text, format="markdown"):
    """The text of the blocks, where a formula is § and its numbers."""
    notes = Notes(read_text(text, format=format))
    found = notes.blocks(lambda formula: Markup("§" + "".join(notes.numbers(formula).values())))
    plain = (html.unescape(re.sub("<[^>]*>", "", f"{block.marker} {block.html}")) for block in found)
    return " | ".join(" ".join(block.split()) for block in plain)


def page(text, format):
    return str(report_body(CheckedFile(read_text(text, format=format), ()), "notes", [], []))


def test_markdown_keeps_its_lines_and_leaves_formulas_alone():
    notes = "---\ntitle: x\n---\n$$a *b*\n- c$$\n\n<!-- private\n\nremark -->\n\n2.1 Norms\n\n*so* $x_1$ `$y$`\n"
    assert shown(notes) == [
        (1, 1, "x"),
        (4, 0, "<p>[a *b*\n- c]</p>"),
        (11, 2, "2.1 Norms"),
        (13, 0, "<p><em>so</em> [x_1] <code>$y$</code></p>"),
    ]


def test_a_notebooks_code_is_not_markdown():
    cells = [{"cell_type": "code", "source": "# sum\nx < 1"}, {"cell_type": "markdown", "source": "# Sum $x$"}]
    assert shown(json.dumps({"cells": cells}), "notebook") == [(1, 0, "<pre># sum\nx &lt; 1</pre>"), (1, 1, "Sum [x]")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See \\eqref{b}, $\\eqref{a}$.\n\n$$x \\label{a}$$ $$y$$ $$z\\label{b}$$", "See (2), (1). | §(1) § §(2)"),
        ("```{math}\n:label: a\nx\n```\n\nBy {eq}`a`, not `\\eqref{a}`", "§(1) | By (1), not \\eqref{a}"),
        ("$$x$$ {#eq-a}\n\nBy @eq-a, me@eq-a.org", "§(1) | By Equation (1), me@eq-a.org"),
        ("$$x$$\n:eqlabel:`a`\n\n:eqref:`a` :cite:`Key`", "§(1) | (1) [Key]"),
        ("\\begin{equation}x (\\#eq:a)\\end{equation}\n\n\\@ref(eq:a)", "§(1) | (1)"),
        ("$$x \\tag{7}\\label{a}$$\n\n\\eqref{a}\n\n\\begin{align}y\\end{align}", "§(7) | (7) | §(1)"),
        ("\\begin{align}y\\end{align}", "§"),
        ("```{prf:theorem}\n:label: t\n\nIf $x$.\n```\n\n{prf:ref}`t`", "Theorem 1 | If §. | Theorem 1"),
        (":::{figure} a.svg\n:name: f\n:::\n\n{numref}`Fig. %s <f>`", "Figure 1 [Image: a.svg] | Fig. 1"),
        ("(s)=\n# Sums\n\n{ref}`s`, {numref}`Part %s <far>`, {doc}`it </a>`", "Sums | Sums, Part far, it"),
        ("$$\n\\newcommand{\\a}{b}\n$$\n\n\\newcommand{\\c}{d}\n\nSo $\\a$", "So §"),
        (
            '<div>\n<img src="a.png" alt="A plot">\n</div>\n\n<svg>\n\n<text>1</text></svg>',
            "[Image: A plot] | [Image: a drawing]",
        ),
        ("<style>\np {color: red}\n</style>\n\nIf a <y and c> d <script>", "If a <y and c> d <script>"),
        ("&#xFDD0;0000&#xFDD1; \ufdd00000\ufdd1 $x$", "\ufffd0000\ufffd \ufffd0000\ufffd §"),
    ],
)
def test_what_markdown_shows(text, expected):
    assert words(text) == expected


def test_html_keeps_its_structure_but_no_attribute_that_acts():
    ((_, _, block),) = shown('<ol type="i" style="x" id="notes">\n<li onclick="x">\n\n$a$\n\n</li>\n<li><b>b\n</ol>')
    assert "".join(block.split()).startswith('<oltype="i"><li><p>[a]</p></li><li><b>b</b></li></ol>')


def test_each_item_of_a_list_has_its_line_and_number():
    assert [(line, re.search('start="(.)"', block)[1]) for line, _, block in shown("3. a\n3. b")] == [
        (1, "3"),
        (2, "4"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"Caf\'e --- ``a''~\S 5\% <b> % private", "Café — “a” § 5% <b>"),
        (r"\texttt{a--b} \verb|$c%| \url{https://a.org/%7Eb} \href{b.pdf}{d}", "a--b $c% https://a.org/%7Eb d"),
        ("\\begin{verbatim}\n$a % {\n\\end{verbatim} b", "$a % { | b"),
        (r"\cite[p.~2]{a,b} \begin{thebibliography}{9}\bibitem{b} B\end{thebibliography}", "[a, 1, p. 2] | [1] B"),
        (r"\section{A}\subsection{B}\label{b}\section*{C}\appendix\section{D} \ref{b}", "1 A | 1.1 B | C | A D | 1.1"),
        (r"\eqref{b} \begin{align} a \\ \nonumber {\substack{b \\ c}} \\ d \label{b} \\ \end{align}", "(2) §(1)(2)"),
        (r"\begin{equation*}a\end{equation*} \begin{equation}b \\ c\end{equation}", "§ §(1)"),
        (r"\numberwithin{equation}{section}\section{A}\begin{equation}a\end{equation}", "1 A | §(1.1)"),
        (r"\begin{subequations}\begin{gather}a \\ b\end{gather}\end{subequations}", "§(1a)(1b)"),
        (
            r"\newtheorem{t}{Satz}\newtheorem{l}[t]{Lemma}\begin{t}[N]a\end{t}\begin{l}\label{x}b\end{l}\cref{x}",
            "Satz 1 (N) a | Lemma 2 b | Lemma 2",
        ),
        (
            r"\begin{enumerate}\item a\begin{enumerate}\item b\end{enumerate}\item[!] c\item $d$\end{enumerate}",
            "1. a | (a) b | ! c | 2. §",
        ),
        (r"\begin{enumerate}[label=\Roman*), start=4]\item a\end{enumerate}", "IV) a"),
        (r"\begin{figure}\includegraphics[a]{b}\caption{C}\label{f}\end{figure}\ref{f}", "[Image: b] | Figure 1 C | 1"),
        (r"\def\a#1#2{#2, then #1}\newcommand{\no}[1]{}\a{b}{c}\no{d}\iffalse e\else f\fi.", "c, then b f."),
        (r"\usepackage{a} b \begin{document}\unknown{c}{d} \end{document} e", "c d"),
        (r"a} \begin{quote}{\bf b\end{quote} c", "a | b | c"),
    ],
)
def test_what_latex_shows(text, expected):
    assert words(text, "latex") == expected


def test_a_table_keeps_its_cells():
    table = r"\begin{tabular}{l|c}\hline\multicolumn{2}{c}{a}\\ $b$&c\&d\\\hline\end{tabular}"
    ((_, _, block),) = shown(table, "latex")
    assert re.findall("<td(.*?)>(.*?)</td>", block) == [(' colspan="2"', "a"), ("", " [b]"), ("", "c&amp;d")]
    assert block.count("<tr>") == 2


def test_a_style_ends_with_its_group_and_not_with_its_paragraph():
    found = shown("\\textit{a\n\n\\x{b}{c} d} e", "latex")
    assert found == [(1, 0, "<p><i>a</i></p>"), (3, 0, "<p><i>b c d</i> e</p>")]


def test_each_row_of_an_alignment_has_its_own_number():
    body = page(r"\begin{align} a &= b \\ &= c \notag \\ &\overset{\eqref{x}}{=} d \label{x} \end{align}", "latex")
    assert re.findall('class="number">(.*?)<', body) == ["(1)", "(2)"]
    assert "<mtext>(2)</mtext>" in body


FRAGMENTS = {
    "latex": r"""{ } [ ] $ $x$ & \\ % \item \item[ \section \label{a} \ref{a} \cite \url{javascript:x}
        \href{#a} \caption
        \begin{enumerate} \end{enumerate} \begin{tabular} \end{tabular} \multicolumn \begin{proof} \end{proof} \footnote
        \begin{verbatim} \begin{frame} \begin{align} \end{align} \tag{<i>} \def\a#1 \a \frac \' <script> \title \par x
        \begin{figure} \end{figure} \bibitem \hyperref[a] \setcounter \ensuremath \iffalse \fi \end{document} \bf""",
    "markdown": r"""# $x$ $$ \label{a} \eqref{a} {eq}`a` ` ``` ::: :::{figure} :name:a (a)= [b](#a) [ ](javascript:x) ![
        <ol> </ol> <li> <table> <td> <svg> </svg> <script> <a href="#a"> <img src=$x$> <!-- --> <![a]> <? - 1. > | x
        </div> </section> <b onclick=x> --- {#a} @eq-a \def\a{}""",
}


@pytest.mark.parametrize("format", FRAGMENTS)
def test_any_jumble_gives_a_sound_page(format):
    draw = random.Random(0)
    for _ in range(150):
        text = "".join(
            part + draw.choice(["", " ", "\n", "\n\n"]) for part in draw.choices(FRAGMENTS[format].split(), k=25)
        )
        body = page(text, format)
        ids = re.findall(r'<[^<>]* id="([^"]*)"', body)
        assert len(ids) == len(set(ids)), text
        assert set(re.findall(r'<a href="#([^"]*)"', body)) <= set(ids), text
        assert not re.search(r'<(script|img)|<[^<>]*(onclick|href="java)|\ufdd0', body), text
        assert all(body.count(f"<{tag}") == body.count(f"</{tag}>") for tag in ("div", "table", "ol", "span")), text
