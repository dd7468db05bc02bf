"""Brackets, derivatives and binomial coefficients that are not written whole, or the right way up."""

from __future__ import annotations

from collections.abc import Iterator

from percproof.latex.calculus import UNEQUAL_ORDERS
from percproof.latex.nesting import is_about_brackets
from percproof.latex.spelling import factors, is_letter, letters
from percproof.latex.syntax import MAX_LENGTH, ParseError, Token
from percproof.latex.tokens import tokenize
from percproof.slips.forms import form
from percproof.slips.lines import Line
from percproof.slips.slip import Slip

_PARTNERS = {")": "(", "]": "["}


def _surplus(text: str) -> int:
    return sum(map(text.count, "([（")) - sum(map(text.count, ")]）"))


def lone_bracket(line: Line) -> Iterator[Slip]:
    causes = (side.name for side in line.sides if side.op == "unread")
    if not any(map(is_about_brackets, causes)) or line.mention.formula.problem or len(line.tex) > MAX_LENGTH:
        return
    try:
        tokens = tokenize(line.tex)
    except ParseError:
        return
    has_remark = any(token.kind in ("text", "word") and _surplus(token.text) for token in tokens)
    has_content = sum(token.kind in ("letter", "sign", "plus", "frac") for token in tokens) > 1
    start, end = line.mention.clause.span
    if has_content and not has_remark and (found := _unpaired(tokens)) and start <= found[0].start < end:
        # Its partner may be in the words, or in another formula of the sentence.
        others = [_surplus(one.tex) for one in line.near(2, 2) if one.mention.formula is not line.mention.formula]
        if not (surplus := _surplus(line.tex)) or -surplus not in (*others, sum(others), _surplus(line.sentence.text)):
            yield line.slip((found[0].start, found[0].end), found[1])


def _unpaired(tokens: list[Token]) -> tuple[Token, str] | None:
    lacks_opener = _surplus("".join(token.text for token in tokens if token.kind in ("open", "close"))) < 0
    opened: list[int] = []
    for at, token in enumerate(tokens):
        if token.kind == "open" and token.text in _PARTNERS.values():
            opened.append(at)
        elif token.kind == "close" and token.text in _PARTNERS:
            start = opened.pop() if opened else None
            if start is None and (not lacks_opener or _is_reversed(tokens, at)):
                return None
            if start is not None and (tokens[start].text == _PARTNERS[token.text] or _is_parted(tokens[start:at])):
                continue
            if start is None or lacks_opener:
                return token, f"this {token.text} closes nothing"
            return tokens[start], f"this {tokens[start].text} is not closed before the {token.text}"
    if opened and not _is_reversed(tokens, opened[0]):
        return tokens[opened[0]], f"this {tokens[opened[0]].text} is never closed"
    return None


def _is_parted(tokens: list[Token]) -> bool:
    """As the ends of an interval are."""
    return any(token.kind in ("comma", "colon", "dots", "stop", "gap") for token in tokens)


def _is_reversed(tokens: list[Token], at: int) -> bool:
    """As in ]0, 1] and [0, 1[, or in the label of an item: 1)."""
    is_interval = _is_parted(tokens) and sum(token.text in ("[", "]") for token in tokens) % 2 == 0
    return (tokens[at].text in ("[", "]") and is_interval) or (at == 1 and tokens[at].text == ")")


def half_a_derivative(line: Line) -> Iterator[Slip]:
    for part in line.nodes:
        if part.op == "unread" and part.name == UNEQUAL_ORDERS:
            yield line.slip(part, part.name)
        elif part.op == "frac" and not part.has("derivative"):
            marked = [half for half in part.args if r"\partial" in letters(half)]
            if len(marked) == 1 and is_letter(factors(marked[0])[0], r"\partial"):
                yield line.slip(part, rf"{line.quote(part)} has $\partial$ on one side of its bar only")


def upturned_binomial(line: Line) -> Iterator[Slip]:
    """Beside n choose k stands n - k, and not k - n."""
    binomials = [part for part in line.nodes if part.op == "binom"]
    if len(binomials) == 1 and all(map(is_letter, binomials[0].args)):
        top, bottom = (one.name for one in binomials[0].args)
        powers = [form(part.args[2]) for part in line.nodes if part.op == "script"]
        if {bottom: 1, top: -1} in powers and {top: 1, bottom: -1} not in powers:
            yield line.slip(
                binomials[0], f"{line.quote(binomials[0])} is upside down, beside a power ${bottom} - {top}$"
            )
