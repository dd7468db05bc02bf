"""Fuzzes the readers, the macro expander, the parser and the interpretation: python -m benchmarks.fuzz --minutes 20

None of them may raise, hang, or point outside the text. Each distinct fault is printed once, with its input.
"""

from __future__ import annotations

import argparse
import json
import re
import signal
import time
import traceback
from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from itertools import count
from typing import TypeVar

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from percproof.documents.model import Formula
from percproof.documents.reading import Format, read_text
from percproof.latex.vocabulary import TOKENS
from percproof.steps.interpretation import INTERNAL_ERROR, interpret
from percproof.subjects.loading import BUILT_IN, load_subject

T = TypeVar("T")
HANG_SECONDS = 5  # of CPU time, for one small document
_ROUND = 200

ATOMS = r"""x y n N p i j k 0 1 2 0.5 10 e d f g E P A C M w \mu \eta \pi \infty \xi_i^\mu \zeta^\mu w_{ik} x_i \vec{w}
    \mathbf{x} A^T A^{-1} f(x) f'(x) g(h) \Delta\,w_i \dots X \mathbb{R} \mathbb{R}^n \alpha_i D_{max} \a \b{x} I {}"""
SHAPES = r"""#+#;#-#;-#;# #;#\cdot #;#/#;#\pm #;(#);[#];\{#\};(#,#);[#,#];\{#,\dots,#\};|#|;\|#\|;\|#\|_{#};#^{#};#_{#}
    #_{#}^{#};#';#!;#\%;#(#);#(#,#);\frac{#}{#};\sqrt{#};\sqrt[#]{#};\binom{#}{#};\langle #\rangle;\langle #,#\rangle
    \sin #;\log_{#} #;\exp(#);\det(#);\max(#,#);\hat{#};\bar{#};\sum #;\sum_{#} #;\sum_{#=#}^{#} #;\sum_{#\in #} #
    \sum_{#<#} #;\prod_{#=#}^{#} #;\int # d#;\int_{#}^{#} #\,dx;\lim_{#\to #} #;\min_{#} #;\arg\max_{#} #;\nabla #
    \nabla_{#} #;\frac{d}{d#} #;\frac{\partial #}{\partial #};\left.#\right|_{#}^{#};[#]_{#}^{#};O(#);E[#];E[#\mid #]
    P(#>#);P(#\mid #);\mathrm{Var}(#);\mathrm{Cov}(#,#);\mathcal{N}(#,#);#+#+\cdots+#;#\cdot #\cdots #;\a{#};\b{#}
    \begin{pmatrix}#&#\\#&#\end{pmatrix};\begin{pmatrix}#\\#\end{pmatrix};\begin{bmatrix}#&\cdots&#\end{bmatrix}
    \begin{cases}#&#>#\\#&\text{otherwise}\end{cases};\underbrace{#}_{#}"""
STATEMENTS = r"""#;#=#;#=#;#=#=#;x=#;f(x)=#;w_i=#;=#;#:=#;#\leq #;#<#<#;#\neq #;#\approx #;#\sim #;#\in #;#\to #
    #\propto #;#\leftarrow #;#=#\Rightarrow #=#;#>#\iff #>#;#=#,\quad #=#;#=#,\ i=#,\dots,#;#=#\quad\forall #
    #=#\text{ if }#>#;\min_{#} #\quad\text{s.t. }#\geq #;\begin{aligned}#&=#\\&=#\end{aligned};#=#??;#=#\tag{1}"""
PROSE = """Let #.;Then #.;where #;If #, then #.;for all #;Solve #.;Suppose that # and #;Hence #, so #;#;#;#;# #
    Let # be a symmetric # matrix.;where # is a positive integer;Let # be independent random variables with mean #
    # is a vector;The density is #;Substituting # into (1) gives #;A common mistake is #;minimise # subject to #
    Dividing both sides by # gives #;Now define #;设 #，则 #。;其中 #;当 # 时，#;The perceptron learning rule is #
    The cost # has the gradient descent update #;The support vector machine has margin # and the dual problem #
    The capacity of a perceptron is #;Stochastic units have #;logarithms to base 2"""
DIRECTIVES = "assume #;define #;claim;claim #;given;ignore a mistake;with svm;label dual;assume # is a symmetric matrix"
MACROS = r"""\def\a{#};\def\a{\b{\a}};\newcommand{\b}[1]{@1^{#}};\newcommand{\a}[2][#]{@1+@2};\let\a\b;\def\b@1{@1@1}
    \DeclareMathOperator{\a}{sgn}"""
_TOKEN = re.compile(r"\\[A-Za-z]+(?:\{[A-Za-z. ]{2,}\})?|\\.|\S")


def _options(table: str) -> list[str]:
    return [option.strip() for option in re.split(r"[;\n]", table)]


def _filled(table: str, filling: st.SearchStrategy[str]) -> st.SearchStrategy[str]:
    """One of the table's templates, with each # filled in."""

    @st.composite
    def fill(draw: st.DrawFn) -> str:
        template = draw(st.sampled_from(_options(table)))
        return re.sub("#", lambda _: draw(filling) + " ", template).replace("@", "#")

    return fill()


@cache
def _notes() -> list[tuple[str, list[Formula]]]:
    texts = [(files("percproof") / "demo" / f"{name}.md").read_text("utf-8") for name in BUILT_IN]
    return [(text, [piece for piece in read_text(text).pieces if isinstance(piece, Formula)]) for text in texts]


@st.composite
def _damaged(draw: st.DrawFn, tex: str) -> str:
    tokens = _TOKEN.findall(tex)
    for _ in range(draw(st.integers(0, 2))):
        at = draw(st.integers(0, len(tokens)))
        new = st.sampled_from(["", *tokens]) | st.sampled_from(sorted(TOKENS)) | EXPRESSIONS
        tokens[at : at + draw(st.integers(0, 2))] = [draw(new)]
    return " ".join(tokens)


@st.composite
def _real_formulas(draw: st.DrawFn) -> str:
    _, formulas = draw(st.sampled_from(_notes()))
    return draw(_damaged(draw(st.sampled_from(formulas)).tex))


@st.composite
def _real_passages(draw: st.DrawFn) -> tuple[str, Format]:
    """A stretch of the bundled notes, so that the subjects' models and duties apply, with some formulas damaged."""
    text, formulas = draw(st.sampled_from(_notes()))
    first = draw(st.integers(0, len(formulas) - 1))
    stretch = formulas[first : first + 14]
    start = text.rfind("\n\n", 0, stretch[0].start) + 1
    heading = re.findall(r"^#.*\n", text[:start], re.MULTILINE)[-1:]
    text = text[: stretch[-1].end]
    for at in sorted(draw(st.sets(st.integers(0, len(stretch) - 1), min_size=1, max_size=4)), reverse=True):
        old = stretch[at]
        text = f"{text[: old.start]}$${draw(_damaged(old.tex))}$${text[old.end :]}"
    return "".join([*heading, text[start:]]), "markdown"


@st.composite
def _invented(draw: st.DrawFn) -> tuple[str, Format]:
    format: Format = draw(st.sampled_from(["markdown", "latex", "notebook"]))
    is_tex = format == "latex"
    comment: Callable[[str], str] = ("% percproof: {}\n" if is_tex else "<!-- percproof: {} -->").format
    frames = [r"\section{Duality}", r"\begin{proof}", r"\end{proof}", r"\item"] if is_tex else ["# Duality", "-", ">"]
    macros = MACRO_DEFINITIONS if is_tex else MACRO_DEFINITIONS.map("${}$".format)
    line = _weighted((9, SENTENCES), (1, DIRECTIVE_TEXTS.map(comment)), (1, macros), (1, st.sampled_from(frames)))
    ends = st.sampled_from(["\n", "\n\n", " "])
    lines = [draw(line) + draw(ends) for _ in range(draw(st.integers(3, 9)))]
    if format == "notebook":
        return json.dumps({"cells": [{"cell_type": "markdown", "source": line} for line in lines]}), format
    return "".join(lines), format


def _nested(depth: int) -> st.SearchStrategy[str]:
    atoms = st.sampled_from(ATOMS.split())
    return atoms | _filled(SHAPES, _nested(depth - 1)) if depth else atoms


def _weighted(*choices: tuple[int, st.SearchStrategy[T]]) -> st.SearchStrategy[T]:
    return st.sampled_from([choice for weight, choice in choices for _ in range(weight)]).flatmap(lambda choice: choice)


EXPRESSIONS = _nested(3)
FORMULAS = _filled(STATEMENTS, EXPRESSIONS)
_BETWEEN_DELIMITERS = st.builds(
    str.format,
    st.sampled_from(["${}$", "$${}$$", r"\[{}\]", r"\begin{{align}}{}\end{{align}}"]),
    _weighted((6, FORMULAS), (1, _nested(1)), (1, FORMULAS.flatmap(_damaged)), (2, _real_formulas())).map(str.strip),
)
SENTENCES = _filled(PROSE, _BETWEEN_DELIMITERS)
DIRECTIVE_TEXTS = _filled(DIRECTIVES, _BETWEEN_DELIMITERS)
MACRO_DEFINITIONS = _filled(MACROS, EXPRESSIONS)
DOCUMENTS = _weighted((3, _invented()), (1, _real_passages()))


def exercise(text: str, format: Format) -> None:
    """Read a document with and without the subjects, and raise if that goes wrong."""
    document = read_text(text, format=format)
    spans = [(piece.start, piece.end) for piece in document.pieces]
    for names in ((), BUILT_IN):
        for step in interpret(document, {name: load_subject(name) for name in names}).steps:
            if step.message.startswith(INTERNAL_ERROR):
                raise RuntimeError(step.message)
            statements = [reading.statement for reading in step.readings]
            spans += [step.span, *(part.span for tree in statements for part in tree.walk() if part.span)]
            for reading in step.readings:
                reading.goal()
    if outside := [span for span in spans if not 0 <= span[0] <= span[1] <= len(document.text)]:
        raise IndexError(f"the span {outside[0]} is outside the text")


def _hang(*_: object) -> None:
    raise TimeoutError(f"no answer in {HANG_SECONDS} s")


def fuzz(first_seed: int, seconds: float) -> tuple[int, int]:
    """The number of documents tried, and of distinct faults."""
    tried, faults = count(), set[tuple[str, str, str]]()

    def attempt(document: tuple[str, Format]) -> None:
        next(tried)
        signal.setitimer(signal.ITIMER_VIRTUAL, HANG_SECONDS)
        try:
            exercise(*document)
        except Exception as error:
            last = traceback.extract_tb(error.__traceback__)[-1]
            if (fault := (type(error).__name__, last.filename, last.name)) not in faults:
                faults.add(fault)
                print(json.dumps(document), traceback.format_exc(limit=-4), sep="\n", flush=True)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    signal.signal(signal.SIGVTALRM, _hang)
    rounds = settings(
        max_examples=_ROUND,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    seeds, end = count(first_seed), time.monotonic() + seconds
    while time.monotonic() < end:
        seed(next(seeds))(rounds(given(DOCUMENTS)(attempt)))()
    return next(tried), len(faults)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args(arguments)
    tried, faults = fuzz(options.seed, 60 * options.minutes)
    print(f"{tried} documents in {time.process_time():.0f} s of CPU time; distinct faults: {faults}")
    return int(faults > 0)


if __name__ == "__main__":
    raise SystemExit(main())
