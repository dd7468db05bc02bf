import pytest
from frontends.handmade import HOSTILE, every_verdict, report, step
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from rich.cells import cell_len

from percproof.documents.reading import read_text
from percproof.evidence import Witness
from percproof.outcome import Outcome
from percproof.output import concise, coverage, explain, text, underline
from percproof.output.readable import readable, to_unicode
from percproof.results import Assumption


def shown(checked, everything=False, **options):
    return text.render(Outcome(checked, **options), everything).plain


def test_errors_come_first_and_in_full():
    assert shown(every_verdict()) == (
        "notes.md:3:5: refuted: the two sides differ\n"
        "    3 | So $(x+1)^2 = x + 1$.\n"
        "      |     ^^^^^^^^^^^^^^^\n"
        "      = witness: ξ₁^μ = 1/2, x = 3\n"
        "      = left: 16\n"
        "      = right: 4\n"
        "      = fix: write x² + 2x + 1\n"
        "    3 | So $(x+1)^2 = x^2 + 2x + 1$.\n"
        "      |               ~~~~~~~~~~~~\n"
        "\n"
        "notes.md:2:2: qualified: only if η > 0\n"
        "    2 | $b = c$\n"
        "      |  ^^^^^\n"
        "\n"
        "6 claims in 1 file: 1 refuted, 1 qualified, 2 confirmed (1 by tests alone), 2 left open\n"
        "\n"
        "Left open, by cause:\n"
        "notes.md:4:2: 1 claim: no meaning for e  [d = e]\n"
        "      = hint: if that is meant, write above line 4: <!-- percproof: define $e = d$ -->\n"
        "notes.md:5:2: 1 claim: unexpected ?  [f ?= g]\n"
        "--all also lists 1 background theorem\n"
        "`percproof annotate` prints the directives that settle steps, as a patch\n"
    )


def test_the_counts_leave_out_theorems_and_definitions_and_name_the_baseline():
    checked = every_verdict()
    assert coverage.totals_line(Outcome(checked, known=frozenset({checked.results[3].id}))) == (
        "6 claims in 1 file: 1 refuted (1 in the baseline), 1 qualified, 2 confirmed (1 by tests alone), 2 left open"
    )


@pytest.mark.parametrize(("bar", "failing"), [("refuted", [3]), ("qualified", [2, 3]), ("unread", [2, 3, 4, 5])])
def test_each_bar_includes_the_ones_before_it_but_never_a_theorem(bar, failing):
    outcome = Outcome(every_verdict(), bar)
    assert [result.line for result in outcome.report.results if outcome.fails(result)] == failing


def test_consequences_are_under_their_root_cause():
    document = read_text("$a = 1$\n$b = 2$\n$c = 3$", "n.md")
    root = step(document, "a = 1")
    first = step(document, "b = 2", "qualified", caused_by=root.id)
    second = step(document, "c = 3", "qualified", caused_by=first.id)
    lines = shown(report(document, root, first, second)).splitlines()
    assert [line[:6] for line in lines if line.startswith("n.md")] == ["n.md:1"]
    assert [line.split()[2] for line in lines if "affects" in line] == ["n.md:2:2:", "n.md:3:2:"]


def test_steps_that_blame_each_other_are_both_shown():
    document = read_text("$a = 1$\n$b = 2$", "n.md")
    first, second = step(document, "a = 1"), step(document, "b = 2")
    printed = shown(report(document, replace(first, caused_by=second.id), replace(second, caused_by=first.id)))
    assert "n.md:1:2: refuted" in printed
    assert "n.md:2:2: refuted" in printed


@pytest.mark.parametrize("doubted", [True, False])
def test_a_doubted_step_is_shown_with_the_theorems_at_its_line(doubted):
    document = read_text("$E = 3$ ??\nElsewhere", "n.md")
    here = step(document, "??", "proved", source="subject", message="the least is 2")
    elsewhere = step(document, "Elsewhere", "proved", source="subject", message="another matter")
    checked = report(document, step(document, "E = 3", "proved", doubted=doubted), here, elsewhere)
    assert ("n.md:1:2: proved" in shown(checked), "the least is 2" in shown(checked)) == (doubted, False)
    compared = [line for line in shown(checked, everything=True).splitlines() if "compare" in line]
    assert ["the least is 2" in line for line in compared] == [True] * doubted


def test_open_steps_do_not_drown_the_errors():
    document = read_text("".join(f"$x = {number}.$\n" for number in range(30)), "n.md")
    checked = report(document, *(step(document, f"x = {n}.", "unread", message=f"cause {n}") for n in range(30)))
    assert shown(checked).count("1 claim:") == coverage.MOST_CAUSES
    assert "24 more open claims" in shown(checked)
    assert shown(checked, everything=True).count("unread:") == shown(checked, fail_on="unread").count("unread:") == 30


@pytest.mark.parametrize("filler", ["word ", "感知机", "e\u0301\t"])
@pytest.mark.parametrize(("before", "after"), [(0, 300), (300, 0), (300, 300), (2, 2)])
@pytest.mark.parametrize("columns", [80, 200])
def test_the_marks_stay_under_the_step_in_a_long_line(monkeypatch, columns, filler, before, after):
    monkeypatch.setenv("COLUMNS", str(columns))
    document = read_text(f"{filler * before}$p = q$ {filler * after}", "n.md")
    line, marks = (row.plain for row in underline.excerpt(document, step(document, "p = q").span, ""))
    assert cell_len(line[: line.index("p = q")]) == marks.index("^^^^^")
    assert cell_len(line) <= min(columns, underline.WIDEST)


def test_a_long_step_keeps_both_of_its_ends():
    formula = "start" + " + x" * 300 + "\n+ y" * 20 + " = end"
    document = read_text(f"$${formula}$$", "n.md")
    rows = [row.plain for row in underline.excerpt(document, step(document, formula).span, "")]
    assert ("start" in rows[0], "= end" in rows[-2], len(rows)) == (True, True, 7)
    assert max(map(cell_len, rows)) <= underline.WIDEST


def test_no_control_character_reaches_the_terminal():
    document = read_text(f"$x = {HOSTILE}$", HOSTILE)
    fields = dict.fromkeys(("message", "method", "hint", "reading", "caused_by"), f"{HOSTILE} ${HOSTILE}$")
    fields |= {"witness": Witness({HOSTILE: HOSTILE}, HOSTILE, HOSTILE), "symbols": {HOSTILE: HOSTILE}}
    fields |= {"assumptions": (Assumption(HOSTILE, HOSTILE),), "proof": (HOSTILE,)}
    checked = report(document, step(document, document.text[1:-1], mend=("x", HOSTILE), **fields))
    for printed in (shown(checked), concise.render(Outcome(checked)), explain.render(checked, checked.results).plain):
        assert "[red]" in printed
        assert printed.replace("\n", "").isprintable()
    assert concise.render(Outcome(checked)).count("\n") == 1


def test_concise_lists_what_is_open_or_everything():
    lines = concise.render(Outcome(every_verdict())).splitlines()
    assert [line.split(": ")[1] for line in lines] == ["qualified", "refuted", "undecided", "unread"]
    assert concise.render(Outcome(every_verdict()), everything=True).count("\n") == 8


def test_explain_shows_the_reading_the_assumptions_and_the_proof():
    document = read_text("$a = 1$\n$b = 2$", "n.md")
    lemma = step(document, "a = 1", "tested")
    fields = {"reading": r"\beta = 2", "symbols": {r"\beta": "a real number"}, "proof": ("expand", "cancel")}
    fields |= {"assumptions": (Assumption("$x > 0$", "line 1"),), "rests_on": (lemma.id,), "method": "normal form"}
    result = step(document, "b = 2", "proved", **fields)
    printed = explain.render(report(document, lemma, result), [result]).plain
    for part in ("β = 2", "β: a real number", "x > 0  (line 1)", "n.md:1:2 (tested) a = 1", "cancel"):
        assert part in printed


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\frac{a+b}{2}", "(a+b)/2"),
        (r"\frac{1}{2x}", "1/(2x)"),
        (r"\frac{1}{2} x", "(1/2) x"),
        (r"\frac{a}{b}^2", "(a/b)²"),
        (r"\frac{\partial E}{\partial w}", "∂E/∂w"),
        (r"e^{-x} + x^{a+b}y", "e^(-x) + x^(a+b) y"),
        (r"\operatorname{erf}\left(z/\sqrt{2}\right)", "erf(z/√2)"),
        (r"\sqrt{x^2}", "√(x²)"),
        (r"\sqrt[3]{x+1}", "(x+1)^(1/3)"),
        (r"\|\mathbf{w}\|^2 \leq \xi_k^\mu", "‖w‖² ≤ ξ_k^μ"),
        (r"\binom{p-1}{k}", "binom(p-1, k)"),
        (r"\hat{y} \in \mathbb{R}", "ŷ ∈ ℝ"),
        (r"\tanh{x}", "tanh x"),
        (r"\mystery{a}{b}", r"\mystery{a}{b}"),
        ("{" * 5000, "{" * 5000),
    ],
    ids=lambda value: value[:20],
)
def test_formulas_keep_their_grouping_in_unicode(latex, expected):
    assert to_unicode(latex) == expected


PIECES = [*"${}[]^_&\\ x2\x1b", r"\frac", r"\sqrt", r"\hat", r"\binom", r"\begin{cases}", r"\mathbb", r"\left"]


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_broken_latex_is_still_printable(latex):
    assert readable(f"${latex}$").isprintable()
