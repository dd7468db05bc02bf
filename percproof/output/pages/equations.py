"""The numbers of displayed formulas, given as LaTeX gives them."""

import re
from collections.abc import Callable, Iterator

from percproof.documents.model import Formula
from percproof.output.pages.draft import Draft, Target

_NUMBERED = re.compile(r"\\begin\s*\{(equation|multline|dmath|align|alignat|flalign|gather|(?:IEEE)?eqnarray)\}")
_BY_ROW = re.compile(r"\s*\\begin\s*\{(?:align|alignat|flalign|gather|(?:IEEE)?eqnarray)\*?\}")
_STRUCTURE = re.compile(r"\\(?:begin|end)(?![a-zA-Z])|\\.|[{}]", re.DOTALL)
_LABEL = re.compile(r"\\label\s*\{([^{}]*)\}|\(\\#([\w:-]+)\)")
_UNNUMBERED = re.compile(r"\\(?:nonumber|notag)(?![a-zA-Z])")
TAG = re.compile(r"\\tag(\*?)\s*\{((?:[^{}]|\{[^{}]*\})*+)\}")


def has_label(formula: Formula) -> bool:
    return bool(formula.labels or _LABEL.search(formula.tex))


def number_equation(draft: Draft, formula: Formula, count: Callable[[], str], by_environment: bool = True) -> None:
    """A row has a number if it has a tag or a label, or is in a numbered environment. `count` gives the next."""
    tex = formula.tex
    is_numbered = by_environment and bool(_NUMBERED.match(tex))
    inner = {label.strip() for pattern in (_LABEL, TAG) for found in pattern.findall(tex) for label in found}
    outer = [label for label in formula.labels if label not in inner]
    numbers = {}
    for start, end in _rows(tex) if _BY_ROW.match(tex) else [(0, len(tex))]:
        row = tex[start:end]
        labels = [*outer, *((found[1] or found[2] or "").strip() for found in _LABEL.finditer(row))]
        if tag := TAG.search(row):
            number = re.sub(r"\\text[a-z]*|[{}]", "", tag[2]).strip()
        elif formula.display and (labels or is_numbered) and not _UNNUMBERED.search(row):
            number = count()
        else:
            continue
        numbers[end], outer = number if tag and tag[1] else f"({number})", []
        draft.targets |= dict.fromkeys(labels, Target(formula.start, number, "Equation"))
    draft.numbers[formula.start] = numbers


def _rows(tex: str) -> Iterator[tuple[int, int]]:
    """Those of the outermost environment."""
    depth = start = 0
    for token in _STRUCTURE.finditer(tex):
        if depth == 1 and token[0] in ("\\\\", r"\end"):
            if tex[start : token.start()].strip():
                yield start, token.start()
            start = token.end()
        depth += (token[0] in ("{", r"\begin")) - (token[0] in ("}", r"\end"))
