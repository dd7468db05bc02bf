from markdown_it import MarkdownIt
from msgspec.structs import replace
from sample_report import hostile, sample, step

from percproof.api import displayable
from percproof.documents.reading import read_text
from percproof.output.pages.addresses import step_anchors
from percproof.output.pages.errata import errata, tally
from percproof.output.pages.excerpts import Excerpts, find_signs
from percproof.output.pages.graph import diagrams
from percproof.output.pages.markdown_format import markdown_index, markdown_report
from percproof.output.pages.notes import Notes
from percproof.output.pages.passages import passages
from percproof.results import CheckedFile, Edit, Fix, Report


def marks(file):
    marked = []
    laid = passages(file, Notes(file.document), Excerpts(file.document), [], lambda one: marked.extend(one.steps) or "")
    return marked, laid


def test_a_consequence_is_under_its_cause_and_a_doubt_has_its_theorem():
    _, slip, _, sequel, _, doubt, answer, _ = results = sample().results
    found = {title: [(e.step, e.consequences, e.theorems) for e in group] for title, group in errata(results).items()}
    assert found == {"Errors": [(slip, (sequel,), ())], "Doubted by the author": [(doubt, (), (answer,))]}
    assert [entry.step for entry in errata((sequel,))["True only with a condition"]] == [sequel]


def test_theorems_are_neither_counted_nor_marked():
    file = sample()
    assert tally(file.results) == {"refuted": 1, "qualified": 1, "proved": 2, "tested": 1, "given": 1}
    marked, laid = marks(file)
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
    tokens = MarkdownIt().enable("table").parse(report.partition("\n")[2].replace("[All reports]", ""))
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
    marked, _ = marks(file)
    assert [f"{label} {result.verdict}" for result, label in marked] == ["1 proved", "2 refuted", "overall tested"]


def test_an_edit_above_a_step_keeps_its_address_even_if_it_adds_a_copy():
    def addresses(text):
        document = read_text(text)
        formulas = Excerpts(document).formulas
        steps = [replace(step(document, one.tex, "proved"), id=str(one.start)) for one in formulas]
        return [step_anchors(steps)[one.id] for one in steps]

    before, after = addresses("$a=b$ $c=d$ $a=b$"), addresses("New: $a=b$ $e=f$\n\n$a = b$ $c=d$ $a=b$")
    assert after[2:] == before
    assert len(set(after)) == 5


def test_the_index_puts_errors_first_then_suspects_and_has_totals():
    file = sample()
    clean = replace(file, results=file.results[4:5])
    suspect = replace(file, results=(replace(file.results[1], verdict="undecided", suspect=True, hint="<!-- x -->"),))
    index = markdown_index({"a": clean, "b": suspect, "c": file}, [])
    assert [row.split("|")[1:4] for row in index.splitlines() if row.startswith(("| [", "| **"))] == [
        [" [c](c.report.md) ", " 1 ", " 0 "],
        [" [b](b.report.md) ", " 0 ", " 1 "],
        [" [a](a.report.md) ", " 0 ", " 0 "],
        [" **All** ", " **1** ", " **1** "],
    ]
    report = markdown_report(suspect, "x/b", {}, [])
    for words in ("### Suspect steps", "**Probably meant**", "` <!-- x --> `", "(../index.report.md)"):
        assert words in report
