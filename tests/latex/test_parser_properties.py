from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from percproof.latex.parser import parse
from percproof.latex.syntax import ParseError
from percproof.latex.vocabulary import TOKENS

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)

COMMON = [*"xd1+-=,|^_'&/", "23", "dx", r"\\", r"\quad", r"\partial", r"\int", r"\sum", r"\text{if}", r"\min"]
WRAPPERS = [
    *("{#}", "(#)", "[#]", r"\{#\}", r"\frac{#}{#}", r"\frac{d#}{d#}", "x^{#}", r"\hat{#}", r"\mathbf{#}"),
    r"\text{$#$}",
    r"\underset{#}{#}",
    r"\left. # \right|",
    r"\left\{ \begin{array}{l} # \end{array} \right.",
    *(rf"\begin{{{name}}} # \end{{{name}}}" for name in ("cases", "pmatrix", "align")),
]
pieces = st.sampled_from(COMMON) | st.sampled_from(COMMON) | st.sampled_from(sorted(TOKENS)) | st.text(max_size=2)
formulas = st.recursive(
    pieces,
    lambda inner: (
        st.lists(inner, max_size=5).map(" ".join)
        | st.builds(lambda wrapper, content: wrapper.replace("#", content), st.sampled_from(WRAPPERS), inner)
    ),
    max_leaves=15,
)


@seeded
@given(formulas)
def test_any_text_is_refused_or_has_its_spans_inside_it(tex):
    with suppress(ParseError):
        for clause in parse(tex):
            assert len(clause.sides) in (0, len(clause.signs) + 1)
            for tree in (tree for side in clause.sides for tree in side.walk() if tree.op != "none"):
                assert 0 <= tree.span[0] <= tree.span[1] <= len(tex)


@seeded
@given(st.lists(st.sampled_from([*COMMON, "(x)", r"\frac{d}{dx}", "q"]), max_size=8))
def test_no_letter_is_dropped_in_silence(parts):
    tex = " ".join([*parts, "q", *parts]).replace(r"\\", "")
    trees = [tree for clause in parse(tex) for side in clause.sides for tree in side.walk()]
    if not any(tree.op == "unread" for tree in trees):
        assert sum(tree.name == "q" for tree in trees) == tex.split().count("q")
