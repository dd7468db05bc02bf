"""The LaTeX that a report shows for a step: cut from its formula, with the author's macros expanded."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence

from percproof.documents.model import Document, Formula
from percproof.results import Result

_ANNOTATED = r"\\(?:overset|underset|stackrel)\s*\{(?:[^{}]|\{[^{}]*\})*+\}\s*\{\s*(=|<|>|\\[a-zA-Z]+)\s*\}"
_TOKEN = re.compile(_ANNOTATED + r"|\\(?:begin|end|text[a-z]*|mbox)\s*\{[^{}]*\}|\\[a-zA-Z]+|\\.|.", re.DOTALL)
_OPENING = re.compile(r"[{(\[]|\\\{|\\begin\b.*", re.DOTALL)
_CLOSING = re.compile(r"[})\]]|\\\}|\\end\b.*", re.DOTALL)
_SIGN = re.compile(
    r"[=<>≠≤≥≈≡⇒⇐⇔]|\\(?:[lgn]eq?|[lg]eqslant|[lg]t|approx|sim(?:eq)?|equiv|propto|in|ll|gg|to|coloneqq|triangleq"
    r"|(?:Right|Left|Leftright|Long(?:right|left|leftright)|right|left)arrow|implies|iff)"
)
_ACTIVE = re.compile(
    r"\\(?:href|url|style|cssId|html[A-Za-z]*|require|[egx]?def|let|(?:re)?new(?:command|environment)"
    r"|DeclareMathOperator)(?![A-Za-z])"
)
# A class that is a number is ours: it marks the sign of a step.
_LABEL = re.compile(r"\\(?:label|class(?!\{[0-9]+\}))\s*\{[^{}]*\}|\\(?:nonumber|notag)(?![A-Za-z])|\(\\#[\w:-]+\)")
REFERENCE = re.compile(r"\\(eq)?ref\s*\{([^{}]*)\}")
_WORDS_OR_REFERENCE = re.compile(rf"(\\(?:text[a-z]*|mbox)\s*\{{(?:[^{{}}]|\{{[^{{}}]*\}})*+\}})|{REFERENCE.pattern}")
_PERCENT = re.compile(r"(\\.)|%", re.DOTALL)
# A formula has lost its comments, but the text of a step has not. In Markdown, the % after a number is a sign.
_COMMENT = re.compile(r"(\\.)|(?<![0-9])(?<![0-9] )%.*")
_LATEX_COMMENT = re.compile(r"(\\.)|%.*")
_DOLLARS = re.compile(r"(?<!\\)\$((?:\\.|[^$\\])+)\$", re.DOTALL)


def is_active(tex: str) -> bool:
    """Whether it would make a link, set a style or define a command. Such a formula is shown as its source."""
    return bool(_ACTIVE.search(tex))


def without_labels(tex: str) -> str:
    """And with each percent sign escaped, which would otherwise hide the rest."""
    return _PERCENT.sub(lambda found: found[1] or r"\%", _LABEL.sub(" ", with_references(tex)))


def with_references(tex: str, number: Callable[[str], str] = str) -> str:
    """Each reference as the number of its label, in words."""

    def words(reference: re.Match[str]) -> str:
        shown = re.sub(r"[\\{}]", "", number(reference[2]))
        return f"({shown})" if reference[1] else shown

    def formula(found: re.Match[str]) -> str:
        return REFERENCE.sub(words, found[0] if found[1] else rf"\text{{{found[0]}}}")

    return _WORDS_OR_REFERENCE.sub(formula, tex)


def from_source(text: str, is_latex: bool = False) -> str:
    """Part of a document's own text, as a formula."""
    return on_one_row((_LATEX_COMMENT if is_latex else _COMMENT).sub(r"\1", text))


def split_formulas(text: str) -> Iterator[tuple[str, bool]]:
    """The parts of a message, each with whether it is a formula."""
    return ((part, position % 2 == 1) for position, part in enumerate(_DOLLARS.split(text)))


class Excerpts:
    """Finds the steps of one document in its formulas."""

    def __init__(self, document: Document, number: Callable[[str], str] = str) -> None:
        self._number = number
        self.formulas = [piece for piece in document.pieces if isinstance(piece, Formula)]
        self._starts = [formula.start for formula in self.formulas]
        self._is_latex = document.format == "latex"

    def formula_of(self, result: Result) -> Formula | None:
        """The formula in which the step ends. A step in a directive has none."""
        position = bisect_left(self._starts, result.span[1]) - 1
        return self.formulas[position] if position >= 0 and result.span[1] <= self.formulas[position].end else None

    def printed(self, result: Result) -> str:
        return self._cut(result, result.span) or from_source(result.text, self._is_latex)

    def change(self, result: Result) -> tuple[str, str] | None:
        """The step that a fix falls in, before and after it."""
        fix = result.fix
        if fix is None or not fix.corrected:
            return None
        formula, edit = self.formula_of(result), fix.edit
        if formula and edit and formula.origins and result.span[0] <= edit.offset <= result.span[1]:
            start, end = _tex_span(formula, result.span)
            first, last = _tex_span(formula, (edit.offset, edit.offset + len(edit.old)))
            corrected = formula.tex[start:first] + edit.new + formula.tex[last:end]
            return self.printed(result), on_one_row(with_references(corrected, self._number))
        printed, corrected = (
            from_source(with_references(text, self._number), self._is_latex) for text in (fix.printed, fix.corrected)
        )
        return printed or self.printed(result), corrected

    def _cut(self, result: Result, span: tuple[int, int]) -> str:
        formula = self.formula_of(result)
        if formula is None:
            return ""
        start, end = _tex_span(formula, span)
        return on_one_row(with_references(formula.tex[start:end], self._number))


def find_signs(formula: Formula, steps: Sequence[Result]) -> dict[str, tuple[int, int]]:
    """Where each step's own sign is in `formula.tex`: its outermost one, that no shorter step has taken."""
    signs: dict[str, tuple[int, int]] = {}
    for step in sorted(steps, key=lambda step: step.span[1] - step.span[0]):
        tokens = _tokens(formula.tex, *_tex_span(formula, step.span))
        spans = ((depth, token.span()) for token, depth in tokens if _SIGN.fullmatch(token[1] or token[0]))
        free = [(depth, span) for depth, span in spans if span not in signs.values()]
        if free and min(free)[0] <= 0:
            signs[step.id] = min(free)[1]
    return signs


def _tex_span(formula: Formula, span: tuple[int, int]) -> tuple[int, int]:
    if formula.origins is None:
        return max(span[0] - formula.tex_start, 0), max(span[1] - formula.tex_start, 0)
    start = next((at for at, (_, last) in enumerate(formula.origins) if last > span[0]), len(formula.tex))
    end = max((at + 1 for at, (first, _) in enumerate(formula.origins) if first < span[1]), default=0)
    return start, max(start, end)


def _tokens(tex: str, start: int, end: int) -> Iterator[tuple[re.Match[str], int]]:
    """Each token, with the number of brackets around it."""
    depth = 0
    for token in _TOKEN.finditer(tex, start, end):
        depth -= bool(_CLOSING.fullmatch(token[0]))
        yield token, depth
        depth += bool(_OPENING.fullmatch(token[0]))


def on_one_row(tex: str) -> str:
    """Without the alignment marks that belong to the derivation around it."""
    tex = without_labels(tex)
    kept = (" " if depth <= 0 and t[0] in {"&", "\\\\"} else t[0] for t, depth in _tokens(tex, 0, len(tex)))
    return " ".join("".join(kept).split())
