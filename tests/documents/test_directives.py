import pytest
from documents.streams import outline, sketch

from percproof.documents.directives import DirectiveError, parse_directive
from percproof.documents.model import Position
from percproof.documents.reading import read_text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("assume $x > 0$ and $A$ is symmetric", "[assume $x > 0$ and $A$ is symmetric]"),
        (r" Define: \(f(x) = x\) ", "[define $f(x) = x$]"),
        ("claim", "[claim]"),
        ("ignore it costs $5", "[ignore it costs $5]"),
        ("with my_subject,svm", "[with my_subject,svm]"),
    ],
)
def test_parsing(text, expected):
    assert sketch(parse_directive(text)) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("asume $x > 0$", "unknown directive `asume`; did you mean `assume`"),
        ("", "use one of assume, define"),
        ("ignore ", "needs a reason"),
        ("assume x > 0", "needs a formula"),
        ("claim $x > 0", "never closed"),
        ("with", "needs a subject"),
    ],
)
def test_a_mistyped_directive_says_what_is_wrong(text, message):
    with pytest.raises(DirectiveError, match=message):
        parse_directive(text)


@pytest.mark.parametrize(
    ("comment", "format"),
    [
        ("<!-- percproof: assume $\\a$ -->", "markdown"),
        ("<!--\nPercproof assume\n$\\a$\n-->", "markdown"),
        ("%% percproof: assume $\\a$ %%", "markdown"),
        ("% percproof: assume $\\a$", "markdown"),
        ("%% percproof: assume $\\a$", "latex"),
    ],
)
def test_each_kind_of_comment_holds_one_with_macros_expanded(comment, format):
    assert outline(f"\\def\\a{{x > 0}} Text\n{comment}\n$y$", format) == "¶ Text [assume $x > 0$] $y$"


@pytest.mark.parametrize(
    ("text", "position"),
    [
        ("a\n<!-- percproof: givne -->", Position(2, 17)),
        ("<!-- percprof: given -->", Position(1, 6)),
        ("$$a\n% percproof: given\n$$", Position(2, 1)),
    ],
)
def test_in_a_document_a_mistake_is_an_error_with_its_place(text, position):
    (problem,) = read_text(text).problems
    assert (problem.severity, problem.position) == ("error", position)


def test_other_comments_and_code_hold_none():
    document = read_text("<!-- percproof is run by CI --> <!-- proofread: no --> `<!-- percproof: given -->`")
    assert document.pieces == document.problems == ()
