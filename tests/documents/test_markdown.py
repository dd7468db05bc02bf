import pytest
from documents.streams import formulas, outline, problems, texs

from percproof.documents.model import Position
from percproof.documents.reading import read_text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"$a$, $$b$$, \(c\) and \[d = 1\]", ["a", "b", "c", "d = 1"]),
        (":warning: Mind $a$\n\n[note]: $b$", ["a", "b"]),
        ("$a$$b$", ["a", "b"]),
        ("$$a$$\n$$b$$", ["a", "b"]),
        ("Let $ x $ and $y $ be", ["x", "y"]),
        ("当$x $为正，$2 $是$y$", ["x", "2", "y"]),
        ("$$\n\n\\theta, \\, dx dy dz\n\n\\text{so we see}\n\n$$\nend", ["\\theta, \\, dx dy dz\n\n\\text{so we see}"]),
        ("$a +\nb$", ["a +\nb"]),
        ("Text\n$$\nx\n- y\n=\n\n    z\n$$", ["x\n- y\n=\n\n    z"]),
        (r"$a \text{ if $b$}$ and $$c \text{ if $d$}$$", [r"a \text{ if $b$}", r"c \text{ if $d$}"]),
        (r"$\$5 + \$6$", [r"\$5 + \$6"]),
        (r"\\( \\{x\_1\\} \\) and \\[ a = \\frac12 \\]", [r"\{x_1\}", r"a = \frac12"]),
        (r"$$a \\[2pt] b$$", [r"a \\[2pt] b"]),
        ("$`a_1`$, {math}`b` and :math:`c`", ["a_1", "b", "c"]),
        ("\\begin{align*}a &= b\\end{align*}", ["\\begin{align*}a &= b\\end{align*}"]),
        ("```math\na = b\n```", ["a = b"]),
        ("```{math}\n:label: two\n\na = b\n\nc = d\n```", ["a = b", "c = d"]),
        ("> $$\n> a\n> > b\n> $$", ["a\n > b"]),
        ("> > $$\n> > a\n> > = b\n> > $$", ["a\n = b"]),
        ("$$a % b = c\n= 50% $$", ["a \n= 50%"]),
        ("<td>$a &lt; b$</td>", ["a < b"]),
        ("- item\n\n    more on $a$\n\ntext\n\n    $$b$$", ["a", "b"]),
        ("!!! note\n\n    Here $a$.", ["a"]),
        ("It costs $5, and $x$ is $6.", ["x"]),
        ("$2x$ and $3 + y$ and $4$th and $2 ab$", ["2x", "3 + y", "4", "2 ab"]),
        ("A ` tick $a$\n\nand ` another", ["a"]),
    ],
)
def test_formulas_are_found(text, expected):
    assert texs(text) == expected
    assert read_text(text).problems == ()


@pytest.mark.parametrize(
    "text",
    [
        "One costs $5 and two = $9.",
        "From $5-$10, or 5$ to 6$, or US$3 | $4.",
        r"Escaped \$a = b\$, and a \[link\].",
        "So $100 + $200 = $300.",
        r"Some exporters escape brackets \(like these two\).",
        "Set $HOME and $PATH.",
        "`$a$` and ``b ` $c$``",
        "It is $5, see `$x`.",
        "```\n$$a$$\n```",
        "````md\n```\n$a$\n```\n````",
        "- ~~~python\n  $a$\n  ~~~",
        "```{r setup, echo=FALSE}\nd$x + d$y\n```",
        "```{code-cell} python\n:tags: [hide]\n$a$\n```",
        "```latex\n$a$\n```",
        "Text\n\n    echo $a$\n    echo $b$",
        "<!-- $a$\n\n$$b$$ -->",
        "% $a$",
        "%%\n$a$\n%%",
        "<pre>$a$</pre> <script>$(x)$</script>",
        "{% highlight r %}\nd$x$y\n{% endhighlight %}",
        "---\ntitle: $a$\n---\nText",
        "[link](http://example.org/$a$) https://example.org/$b$",
        r"$$\newcommand{\R}{\mathbb{R}}$$",
    ],
)
def test_what_is_not_mathematics_is_left_alone(text):
    document = read_text(text + "\n\n$real$")
    assert [formula.tex for formula in formulas(document)] == ["real"]
    assert document.problems == ()


@pytest.mark.parametrize(
    "broken",
    [
        "Let $x = 1 be given.\n\n",
        "Let $x = 1 be given, and ",
        "$$x = 1\n\nSome words then follow.\n\n",
        "$$x = 1\n\n## Next\n\n",
        "$$x = 1\n\n于是\n\n",
        "$$x = 1\n\n",
        "$$\n\nThen\n\n",
        "$$x = 1\nand so we see that\n",
        "\\[x = 1\n\n",
        "\\begin{align} x = 1\n\n",
        "<!-- never closed\n\n",
    ],
)
def test_an_unclosed_delimiter_is_reported_and_costs_only_itself(broken):
    text = f"First.\n\n{broken}$$a = b$$ and $c$\n\n\\[d = e\\]"
    assert texs(text) == ["a = b", "c", "d = e"]
    ((severity, line, message),) = problems(read_text(text))
    assert (severity, line) == ("warning", 3) and "never closed" in message


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# One *two* #\ntext\nmore\n\nnext", "<h1 One two> ¶ text more ¶ next"),
        ("Title\n=====\n\nSub {#id}\n---\ntext", "<h1 Title> <h2 Sub> ¶ text"),
        ("5.3 Proof of Convergence\n\n5.4 线性单元", "<h2 5.3 Proof of Convergence> <h2 5.4 线性单元>"),
        ("2.5 is the mean\n\n2.5 Volts were measured.", "¶ 2.5 is the mean ¶ 2.5 Volts were measured."),
        ("## If $p = 2$\ntext", "<h2 If $p = 2$> ¶ If $p = 2$ ¶ text"),
        ("# A <!-- percproof: with svm -->", "<h1 A> ¶ A [with svm]"),
        ("Cases:\n  • one\n- two\n  more\n1. three\n(a) four", "¶ Cases: • one • two more • three • four"),
        ("| $a$ | b |\n|---|---|\n| c | d |", "• $a$ | b | • c | d |"),
        ("**Let** _x_ be [a link](u) to a_b, 2 * 3 &amp; <b>so</b>??", "¶ Let x be a link to a_b, 2 * 3 & so??"),
        ("So $$a$$ holds, and $$b.$$\n$$c$$ ends", "¶ So $a$ holds, and $$b.$$ $$c$$ ends"),
        ("---\nlayout: post\n---\nOf $$a$$.\n\n$$b$$", "¶ Of $a$ . ¶ $$b$$"),
        (
            "::::{prf:example}\n:label: one\n\nA\n:::{note}\n$b$\n:::\n::::\nC",
            "<example> ¶ A <note> ¶ $b$ </note> </example> ¶ C",
        ),
        ("```{admonition} Proof of it\n:class: tip\n$a$\n```", "<proof> ¶ Proof of it ¶ $a$ </proof>"),
        ("::: {#thm-main}\n## Name\n$a$\n:::", "<theorem> ¶ Name ¶ $a$ </theorem>"),
        ("::: {.callout-warning}\n$a$", "<warning> ¶ $a$ </warning>"),
        ("```{theorem, name='x'}\n$a$\n```", "<theorem> ¶ $a$ </theorem>"),
        ("> [!example]- Title\n> $a$\n\nafter", "<example> ¶ Title $a$ </example> ¶ after"),
    ],
)
def test_structure(text, expected):
    assert outline(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        r"$$a \label{eq-a}$$",
        r"$$a \tag{eq-a}$$",
        "$$a$$ {#eq-a}",
        "$$\na\n$$ (eq-a)",
        "$$a$$\n:eqlabel:`eq-a`",
        ":::{math}\n:label: eq-a\na\n:::",
    ],
)
def test_labels(text):
    assert [formula.labels for formula in formulas(read_text(text))] == [("eq-a",)]


def test_places_are_exact():
    document = read_text("一\n\n  • so $$ a +\n b $$")
    (formula,) = formulas(document)
    assert document.text[formula.start : formula.end] == "$$ a +\n b $$"
    assert document.locate(formula.source_span(4, 6)[1]) == Position(4, 3)


def test_plain_text_has_no_indented_code():
    assert [formula.tex for formula in formulas(read_text("Text\n\n\tso $a$", "notes.txt"))] == ["a"]


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", " \t\n"),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace(" ", "\u3000").replace("percproof:", "percproof："),
    ],
)
def test_the_way_a_file_is_typed_changes_nothing(retype):
    text = (
        "---\ntitle: $t$\n---\n# Title\n\n5.1 Part\n\n- If $a$, pay $5 or $6.\n\n<!-- percproof: assume $b$ -->\n"
        ":::{math}\n:label: c\n\nc\n:::\n\n```\n$d$\n```\n"
    )
    assert outline(retype(text)) == outline(text)


@pytest.mark.parametrize(
    "text",
    [
        "```{tab-item} First\n$a$\n```",
        "````{grid} 2\n```{grid-item-card}\n$a$\n```\n```{code-block}\n$b$\n```\n````",
        "```{python}\n$b$\n```\n```{r setup}\n$b$\n```\n```{.odd}\n$b$\n```\n$a$",
        "Term\n\n:   Words.\n\n    So $a$.\n\nEnd\n\n    $b$",
        "Term\n  ~ Words.\n\n    So $a$.",
        *(f"{marker}  Words.\n\n    So $a$." for marker in ("a.", "ii)", "B.", "#.", "(@)", "(@good)")),
        '=== "Tab"\n\n    So $a$.',
        "```{eval-rst}\n.. math::\n   :label: x\n\n   a\n\nWords.\n```",
        '<script type="math/tex; mode=display">a</script> <script>$b$</script>',
    ],
)
def test_containers_of_prose(text):
    assert texs(text) == ["a"]


def test_in_quarto_a_chunk_of_any_language_is_code():
    assert not formulas(read_text("```{odd}\n$a$\n```", "a.qmd"))
