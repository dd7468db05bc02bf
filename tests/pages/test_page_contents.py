import json

from markdown_it import MarkdownIt
from markupsafe import Markup
from msgspec.structs import replace
from sample_report import hostile, sample, step

from percproof.api import displayable
from percproof.documents.reading import read_text
from percproof.output.pages.errata import errata, tally
from percproof.output.pages.excerpts import Excerpts, find_signs
from percproof.output.pages.graph import diagrams
from percproof.output.pages.markdown_format import markdown_report
from percproof.output.pages.notes import blocks
from percproof.output.pages.passages import passages
from percproof.results import CheckedFile, Edit, Fix, Report


def shown(text, format="markdown"):
    document = read_text(text, format=format)
    found = blocks(document, lambda formula: Markup("[{}]").format(formula.tex))
    return [(document.locate(block.start).line, block.level, block.html.strip()) for block in found]


def test_a_consequence_is_under_its_cause_and_a_doubt_has_its_theorem():
    _, slip, _, sequel, _, doubt, answer, _ = results = sample().results
    found = {title: [(e.step, e.consequences, e.theorems) for e in group] for title, group in errata(results).items()}
    assert found == {"Errors": [(slip, (sequel,), ())], "Doubted by the author": [(doubt, (), (answer,))]}
    assert [entry.step for entry in errata((sequel,))["True only with a condition"]] == [sequel]


def test_theorems_are_neither_counted_nor_marked():
    file = sample()
    assert tally(file.results) == {"refuted": 1, "qualified": 1, "proved": 2, "tested": 1, "given": 1}
    marked = []
    laid = passages(file, Excerpts(file.document), [], lambda math, display, steps: marked.extend(steps) or math)
    assert [result for result, _ in marked] == list(file.results[:6])
    assert [passage.position.line for passage in laid if passage.theorems] == [11, 13]


def test_the_graph_tells_a_firm_step_from_one_that_rests_on_an_error():
    (diagram,) = diagrams(sample().results)
    holding = {node.result.text: node.firm for node in diagram.nodes if node.result.verdict in {"proved", "tested"}}
    assert holding == {r"a^2 + ab + b^2 \geq 2ab": False, r"|x| \geq 0": True}
    assert len(diagram.links) == 4


def test_each_step_finds_its_own_sign():
    document = read_text(r"$\sum_{i=1}^n a_i = b \Rightarrow c \leq d$")
    formula = Excerpts(document).formulas[0]
    steps = [step(document, text, "proved") for text in (formula.tex, r"\sum_{i=1}^n a_i = b", r"c \leq d")]
    steps[0] = replace(steps[0], id="implication")
    signs = find_signs(formula, steps)
    assert [formula.tex[slice(*signs[one.id])] for one in steps] == [r"\Rightarrow", "=", r"\leq"]
    assert signs[steps[1].id][0] == formula.tex.index("= b")


def test_a_step_and_its_fix_have_their_macros_expanded_and_no_alignment():
    document = read_text(r"$\newcommand{\w}{\mathbf{w}}$ $$\begin{aligned} a &= \w \\ &= 2 + \w \end{aligned}$$")
    text = r"\w \\ &= 2 + \w"
    edit = Edit(document.text.index("+"), 1, 1, "+", "-")
    slip = step(document, text, "refuted", fix=Fix("", text, text.replace("+", "-"), edit))
    assert Excerpts(document).change(slip) == (r"\mathbf{w} = 2 + \mathbf{w}", r"\mathbf{w} = 2 - \mathbf{w}")


def test_markdown_keeps_its_lines_and_leaves_formulas_alone():
    notes = "---\ntitle: x\n---\n$$a *b*\n- c$$\n\n<!-- private\n\nremark -->\n\n2.1 Norms\n\n*so* $x_1$ `$y$`\n"
    assert shown(notes) == [
        (4, 0, "<p>[a *b*\n- c]</p>"),
        (11, 2, "2.1 Norms"),
        (13, 0, "<p><em>so</em> [x_1] <code>$y$</code></p>"),
    ]


def test_a_myst_block_is_prose_and_not_code():
    found = shown("```{prf:theorem}\n:label: first\n\nIf $x$, stop.\n```\n")
    assert [html for *_, html in found] == ['<p><b class="block-title">theorem</b></p>', "<p>If [x], stop.</p>"]


def test_latex_is_shown_from_its_pieces():
    found = shown("\\section{Sums}\nLet $x$ be <b>. % private\n", "latex")
    assert found[0] == (1, 2, "Sums")
    assert found[1][2].startswith('<p class="paragraph">Let [x] be &lt;b&gt;.')
    assert "private" not in found[1][2]


def test_a_notebooks_code_is_not_markdown():
    cells = [{"cell_type": "code", "source": "# sum\nx < 1"}, {"cell_type": "markdown", "source": "# Sum $x$"}]
    assert shown(json.dumps({"cells": cells}), "notebook") == [
        (1, 0, '<pre tabindex="0"># sum\nx &lt; 1</pre>'),
        (1, 1, "Sum [x]"),
    ]


def test_the_markdown_report_has_the_errata():
    report = markdown_report(sample(), "notes.md", {}, [])
    assert "**Should be**\n\n```math\ns = a^2 + 2ab + b^2\n```" in report
    assert report.index("## Errata") < report.index("it repeats the slip") < report.index("## Steps")


def test_a_formula_in_a_table_follows_githubs_rules():
    document = read_text(r"$\operatorname{E}|x| < \|y\|$")
    result = step(document, document.text[1:-1], "tested", message="当$x$时")
    row = markdown_report(CheckedFile(document, (result,)), "a", {}, []).splitlines()[-1]
    formula = r"$`\mathop{\mathrm{E}}\vert x\vert \lt \Vert y\Vert`$"
    assert row == f"| line 1 | {formula} | tested | 当 $`x`$ 时 |  |"


def test_markup_stays_text_in_the_markdown_report():
    file = hostile()
    report = markdown_report(file, file.document.path, {}, [])
    tokens = MarkdownIt().enable("table").parse(report.partition("\n")[2])
    kinds = {child.type for token in tokens for child in [token, *(token.children or [])]}
    assert not kinds & {"html_inline", "html_block", "link_open", "image"}
    assert r"$`\href" not in report
    assert "```math\n\\href" not in report
    assert sum(token.content == "**refuted**" for token in tokens) == len(file.results) + 1


def test_jupyter_gets_fragments_without_script_or_markup_from_the_notes():
    report = displayable(Report((sample(),)))
    assert "Should be" in report.results[1]._repr_html_()
    assert "Should be" not in report.results[2]._repr_html_()
    summary = report._repr_html_()
    assert "1 refuted" in summary
    assert "it repeats the slip" in summary
    assert "random cases" not in summary
    assert "<img" not in displayable(Report((hostile(),)))._repr_html_()


def test_the_marks_of_a_chain_follow_its_signs():
    document = read_text(r"$$a = b \leq c$$")
    whole = replace(step(document, r"a = b \leq c", "tested"), id="whole")
    file = CheckedFile(document, (whole, step(document, "a = b", "proved"), step(document, r"b \leq c", "refuted")))
    marked = []
    passages(file, Excerpts(document), [], lambda math, display, steps: marked.extend(steps) or math)
    assert [f"{label} {result.verdict}" for result, label in marked] == ["(1) proved", "(2) refuted", "overall tested"]
