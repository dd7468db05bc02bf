"""A directive is offered only if it settles its step, and `claim` makes no error of what is none."""

import json
import subprocess
from pathlib import Path

import pytest
from checking import CONFIRMED, check_texts, verdicts

from percproof.cli import main

ROOT = "Hence\n\n$$\\sqrt{x^2} = x$$\n"
SETTLED = {
    "a sign": (ROOT, "assume $x > 0$"),
    "symmetry": (
        "Let $A$ be an $n \\times n$ matrix and $x \\in \\mathbb{R}^n$.\n\nSo $$\\nabla_x (x^\\top A x) = 2 A x$$\n",
        "assume $A$ is symmetric",
    ),
    "independence": (
        "Let $X$ and $Y$ be random variables.\n\nHence\n\n$$E[XY] = E[X] E[Y]$$\n",
        "assume $X$ and $Y$ are independent",
    ),
    "a value from further back": (
        "Take $v = \\begin{pmatrix} 3 \\\\ 4 \\end{pmatrix}$.\n\n" + "Some words.\n\n" * 14 + "Hence $$\\|v\\| = 5$$\n",
        "assume $v = \\begin{pmatrix} 3 \\\\ 4 \\end{pmatrix}$",
    ),
    "a quotation": ("Roots.\n\n> Hence\n> $$\\sqrt{x^2} = x$$\n", "assume $x > 0$"),
}
UNHELPED = {
    "a missing definition": "The loss $L$ is a function of $w$. Hence\n\n$$\\frac{\\partial L}{\\partial w} = 2 w$$\n",
    "a slip": "Hence\n\n$$(x-1)^2 = x^2 + 2x + 1$$\n",
    "it would silence an error": ROOT
    + "\nFor all real $x$,\n\n$$|x| + x = 2x$$\n\n<!-- percproof: claim $|x| = x$ -->\n",
}
CLAIM, LITERAL = "<!-- percproof: claim -->\n", "<!-- percproof: claim for all values -->\n"
NO_ERRORS = [
    "$$o_1 = x_1 w_1 + x_2 w_2 + b$$",
    "$$H(X) = -\\sum_i p_i \\log p_i$$",
    "$$H(Y \\mid X) = H(X, Y) - H(X)$$",
    "$$\\log L(\\theta) = \\log \\prod_{i=1}^n \\pi_i$$",
]


@pytest.fixture(scope="module")
def results():
    ordered = [order + formula for formula in [*NO_ERRORS, "$$x = 2x$$"] for order in (CLAIM, LITERAL)]
    return check_texts([*(text for text, _ in SETTLED.values()), *UNHELPED.values(), *ordered])


@pytest.mark.parametrize("name", SETTLED)
def test_a_hint_is_a_complete_directive(results, name):
    text, directive = SETTLED[name]
    assert results[text][-1].hint == f"<!-- percproof: {directive} -->"


def test_each_hint_confirms_its_step_where_it_is_said_to_go(results):
    edits = {text: results[text][-1].hint_edit for text, _ in SETTLED.values()}
    annotated = check_texts([text[: edit.offset] + edit.new + text[edit.offset :] for text, edit in edits.items()])
    assert {steps[-1].verdict for steps in annotated.values()} <= CONFIRMED
    assert not {results[text][-1].verdict for text in edits} & CONFIRMED


@pytest.mark.parametrize("name", UNHELPED)
def test_no_hint_is_given_unless_it_only_helps(results, name):
    assert not any(result.hint for result in results[UNHELPED[name]])


def test_the_trial_is_what_withholds_a_harmful_hint(results):
    assert results[UNHELPED["it would silence an error"]][0].proposal == ("$x > 0$",)


@pytest.mark.parametrize("formula", NO_ERRORS)
def test_claim_makes_no_error_of_a_definition_or_of_unknown_symbols(results, formula):
    assert not any(step.verdict == "refuted" or step.suspect for step in results[CLAIM + formula])
    assert verdicts(results[LITERAL + formula]) == {"refuted"}


def test_claim_refutes_what_is_understood(results):
    assert verdicts(results[CLAIM + "$$x = 2x$$"]) == {"refuted"}


def test_the_patch_of_annotate_settles_steps_in_each_format(tmp_path, monkeypatch, capsysbinary):
    monkeypatch.chdir(tmp_path)
    cells = [{"cell_type": "code", "source": ["'$1 = 2$'"]}, {"cell_type": "markdown", "source": ROOT.splitlines(True)}]
    Path("a.md").write_bytes(f"\ufeff{ROOT}\nAlso $1 + 1 = 2$. {ROOT}".replace("\n", "\r\n").encode())
    Path("b.ipynb").write_text(json.dumps({"cells": cells}, indent=1))
    Path("c.tex").write_text("\\newcommand{\\rt}{\\sqrt}\n\nHence \\[ \\rt{x^2} = x \\]\n")
    subprocess.run(["git", "init", "-q"], check=True)
    assert main(["check", ".", "--fail-on", "undecided", "--jobs", "1"]) == 1
    capsysbinary.readouterr()
    assert main(["annotate", ".", "--jobs", "1"]) == 0
    patch = capsysbinary.readouterr().out
    assert patch.count(b"percproof: assume") == 3
    subprocess.run(["git", "apply"], input=patch, check=True)
    assert main(["check", ".", "--fail-on", "undecided", "--jobs", "1"]) == 0
    capsysbinary.readouterr()
    assert (main(["annotate", ".", "--jobs", "1"]), capsysbinary.readouterr().out) == (0, b"")


def test_a_conditional_is_shown_as_its_author_wrote_it(results):
    (step,) = results[LITERAL + NO_ERRORS[2]]
    assert step.reading.startswith(r"H(Y \mid X) =")
    assert not any("^" in symbol for symbol in step.witness.values)
