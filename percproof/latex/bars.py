"""Which vertical bars open, which close, and which stand alone."""

from collections.abc import Sequence

from percproof.latex.syntax import Token
from percproof.latex.vocabulary import BRACKETS, NAMES

OPERATORS = frozenset({"plus", "times", "sign"})
_BARS = frozenset({"bar", "lbar", "rbar", "mid"})
_BREAKS = frozenset({"sign", "logic", "comma", "colon", "row", "cell"})
_BEFORE_OPERAND = OPERATORS | _BREAKS | {"bar", "lbar", "mid", "big", "integral", "gap", "text", "stop"}


def last_base(tokens: Sequence[Token]) -> Token | None:
    """The last token that is not one of its scripts."""
    return next((token for token in tokens[:-4:-1] if token.kind != "script"), None)


def ends_operand(tokens: Sequence[Token]) -> bool:
    last = last_base(tokens)
    return last is not None and last.kind not in _BEFORE_OPERAND and not (last.kind == "word" and last.text in NAMES)


def pair_bars(tokens: list[Token]) -> tuple[Token, ...]:
    """A bar closes the open one if an operand has just ended. One that finds no partner means "given"."""
    if not any(token.kind in _BARS for token in tokens):
        return tuple(tokens)
    result: list[Token] = []
    opened: list[int] = []
    for position, token in enumerate(tokens):
        if token.kind not in _BARS:
            if token.kind in _BREAKS:
                opened.clear()
            result.append(token)
            continue
        can_close = token.kind == "rbar" or (token.kind == "bar" and (ends_operand(result) or _is_placeholder(result)))
        if can_close and opened and result[opened[-1]].text == token.text:
            first = opened.pop()
            result[first:] = [_enclosed(result[first], tuple(result[first + 1 :]), token)]
        elif token.text == "|" and position + 1 < len(tokens) and tokens[position + 1].kind == "script":
            result.append(token._replace(kind="evaluate"))
        elif token.kind == "mid":
            opened.clear()
            result.append(token)
        else:
            opened.append(len(result))
            result.append(token)
    return _separators(result)


def _is_placeholder(tokens: list[Token]) -> bool:
    return len(tokens) > 1 and tokens[-1].text == r"\cdot" and tokens[-2].kind == "bar"


def _enclosed(opener: Token, inner: tuple[Token, ...], closer: Token) -> Token:
    name = BRACKETS[opener.text, closer.text]
    if name == "||" and len(inner) == 1 and inner[0][:2] == ("bracket", "||"):
        name, inner = "norm", inner[0].inner
    return Token("bracket", name, opener.start, closer.end, inner)


def _separators(tokens: list[Token]) -> tuple[Token, ...]:
    result: list[Token] = []
    for token in tokens:
        if token.kind in ("bar", "mid") and result and result[-1][:2] == ("mid", token.text):
            result[-1] = Token("mid", r"\|", result[-1].start, token.end)
        else:
            result.append(token._replace(kind="mid") if token.kind == "bar" else token)
    return tuple(result)
