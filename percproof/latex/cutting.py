"""Cutting a stretch of tokens into items, cells and the parts of a case."""

import re

from percproof.latex.bars import OPERATORS, ends_operand
from percproof.latex.calculus import Tokens
from percproof.latex.syntax import Token, Unreadable

_PUNCTUATION = frozenset({"comma", "stop", "gap", "cell"})
_CONNECTIVES = {"and": "comma", "且": "comma", "or": "or", "或": "or", r"\land": "comma", r"\lor": "or"}
_IF = re.compile(r"(?:(?:if|for|when|where)\b|如果|若|当|时$)?[\s,:]*", re.IGNORECASE)
_OTHERWISE = re.compile(r"(?:otherwise|else|elsewhere|o\.?w|o/w|其他|其它|否则|其余)(?:情况)?\W*", re.IGNORECASE)


def split(tokens: Tokens, *kinds: str) -> tuple[list[Tokens], list[Token]]:
    """The stretches between tokens of these kinds, and those tokens."""
    cuts = [position for position, token in enumerate(tokens) if token.kind in kinds]
    parts = [tokens[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(tokens)], strict=True)]
    return parts, [tokens[cut] for cut in cuts]


def trimmed(tokens: Tokens) -> Tokens:
    kept = [position for position, token in enumerate(tokens) if token.kind not in _PUNCTUATION]
    return tokens[kept[0] : kept[-1] + 1] if kept else ()


def without_layout(tokens: Tokens) -> Tokens:
    """Brackets may run over several rows. A wide space between two operands parts them."""
    kept: list[Token] = []
    for position, token in enumerate(tokens):
        if token.kind not in ("row", "cell", "gap"):
            kept.append(token)
        elif token.kind == "gap" and ends_operand(kept) and position + 1 < len(tokens):
            following = tokens[position + 1]
            if following.kind not in (*OPERATORS, *_PUNCTUATION, "mid", "colon", "row", "text"):
                kept.append(token._replace(kind="comma"))
    return kept


def with_connectives(tokens: Tokens) -> list[Token]:
    """Between relations, "and" is a comma, and "or" a kind of its own. Their signs are too, if each part has one."""
    signs = sum(token.kind == "sign" for token in tokens)
    kinds = ("text", "times") if signs > sum(token.text in (r"\land", r"\lor") for token in tokens) else ("text",)
    return [one._replace(kind=_CONNECTIVES.get(one.text, one.kind)) if one.kind in kinds else one for one in tokens]


def case_parts(row: Tokens) -> tuple[Tokens, list[Tokens]]:
    """A case's value, and the alternatives of its condition. "Otherwise" has none."""
    if len(row) == 1 and row[0][:2] == ("environment", "matrix") and len(split(row[0].inner, "row")[0]) == 1:
        row = trimmed(row[0].inner) or row  # as equation editors write it
    kinds = [token.kind for token in row]
    parting = ("cell",) if "cell" in kinds else ("comma", "gap", "text")
    cut = next((position for position, kind in enumerate(kinds) if position and kind in parting), len(row))
    condition = trimmed(row[cut:])
    if _OTHERWISE.fullmatch("".join(token.text for token in condition)):
        return row[:cut], []
    kept: list[Token] = []
    for token in with_connectives(condition):
        if token.kind != "text":
            kept.append(token)
        elif words := _IF.sub("", token.text, count=1):
            kept.append(token._replace(text=words))
    alternatives = [trimmed(part) for part in split(kept, "or")[0]]
    if not all(alternatives):
        raise Unreadable("this case has no condition", row[0].start, row[-1].end)
    return row[:cut], alternatives
