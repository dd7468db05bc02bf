from itertools import pairwise

from documents.streams import formulas
from hypothesis import given, settings
from hypothesis import strategies as st

from percproof.documents.model import Boundary
from percproof.documents.reading import read_text

FRAGMENTS = [
    *"${}[]()%#*_`|>~&\\ \n\tx1=，设",
    *["$$", "\n\n", "```", ":::", "\n```\n", "\n:::\n", "{math}", "{note}", "\n:label: a", "\n- ", "\n> ", "\n# "],
    *[
        "---",
        "\n---\n",
        "a: b",
        "    ",
        "[!tip]",
        "<!--",
        "-->",
        "%%",
        "<pre>",
        "</pre>",
        "<li>",
        "&lt;",
        "some words ",
    ],
    *["percproof:", " assume ", " ignore ", "5.1 Title", " {#eq-a}", r"\(", r"\)", r"\[", r"\]", r"\\(", r"\\)"],
    *[r"\begin{align}", r"\end{align}", r"\begin{proof}", r"\end{proof}", r"\begin{document}", r"\end{document}"],
    *[r"\begin{frame}", r"\begin{verbatim}", r"\section", r"\item", r"\label", r"\verb", r"\iffalse", r"\fi"],
    *[
        r"\def",
        r"\let",
        r"\newcommand",
        r"\DeclarePairedDelimiter",
        r"\a",
        r"\b",
        "#1",
        "[1]",
        r"\frac",
        r"\ensuremath",
    ],
    *[r"\newenvironment{e}{\[}{\]}", r"\NewEnviron{e}{}", r"\begin{e}", r"\end{e}", r"\def\a#1{}", r"\def\a#1{$#1$}"],
    *[r"\newif\ifa", r"\ifa", r"\atrue", r"\else", r"\edef", r"\NewDocumentCommand\a{s o e_}", r"\mqty", "\n.. math::"],
    *[r"\def\a#1{#1\b}", r"\def\b{\a}", r"\def\b{y}", r"\def\a{\begin{align}}", r"$\a{x}$", r"$\b$", r"\input{a}"],
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=2), max_size=40).map("".join)


def check_stream(text, format):
    document = read_text(text, format=format)
    edges = [0, *(edge for piece in document.pieces for edge in (piece.start, piece.end)), len(document.text)]
    assert all(first <= second for first, second in pairwise(edges))
    kinds = [piece.kind for piece in document.pieces if isinstance(piece, Boundary)]
    assert kinds.count("open") == kinds.count("close")
    for formula in formulas(document):
        start, end = formula.source_span(0, len(formula.tex))
        assert formula.start <= start <= end <= formula.end
        if formula.origins is None:
            assert document.text[start:end] == formula.tex
        else:
            assert len(formula.origins) == len(formula.tex)


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(TEXTS, st.sampled_from(["markdown", "latex"]))
def test_any_text_gives_pieces_in_order_that_point_into_it(text, format):
    check_stream(text, format)
