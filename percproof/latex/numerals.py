r"""How numbers are written: with groups of digits, with a decimal comma, or with an exponent as in code."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from percproof.latex.syntax import Token

_THIN, _DECIMALS = r"(?:\\[, ;]|\\thinspace ?)", r"(?:[0-9]{3}\\,(?=[0-9]))*[0-9]+"
_COMMA = r"(?:\{,\}|,\\!|\\mathord\{?,\}?)"
NUMBER = "|".join(
    [
        rf"(?P<thousands>[1-9][0-9]{{0,2}}(?:(?:{_THIN}[0-9]{{3}})++|(?:{_COMMA}[0-9]{{3}})++)"
        rf"(?![0-9]|{_COMMA}[0-9]|\\,[0-9])(?:\.{_DECIMALS})?)",
        rf"(?P<comma>(?P<whole>[0-9]{{1,3}}(?:(?:{_THIN}|\.)[0-9]{{3}})++|[0-9]++){_COMMA}(?P<part>(?>{_DECIMALS}))"
        rf"(?!{_COMMA}[0-9]))",
        rf"(?P<plain>[0-9]*\.{_DECIMALS}|[0-9]+)",
    ]
)
EXPONENT = re.compile(
    r"(?:[eE]|\\(?:mathrm|text[a-z]{0,2})\{[eE](?:(?P<inner>[-+]?[0-9]{1,3}|[-+])?)\})"
    r"(?(inner)(?:(?<=[-+]\})[0-9]{1,3}|(?<=[0-9]\}))|(?:(?:[-+]|\{[-+]\})?[0-9]{1,3}|\{[-+]?[0-9]{1,3}\}))"
    r"(?![0-9^_!eE]|\.[0-9])"
)
_COLOUR = r"\\(?:text|math)?color\{[^{}]*\}"
_TINTED = rf"{_COLOUR}\{{[0-9.]+\}}"
# Digits that print as one number, some of them in colour.
_PARTLY_COLOURED = re.compile(rf"(?:[0-9.]++|{_TINTED})(?:[0-9.]++|{_TINTED}|\{{{_COLOUR}\s*[0-9.]+\}})+")
_CODE = re.compile(rf"(?<![_^])[0-9]{EXPONENT.pattern}")
_EULER = re.compile(r"(?<![A-Za-z\\])[a-z]?e(?![A-Za-z]{2})|\\(?:int|sum|lim|exp|ln|sinh|cosh)(?![A-Za-z])")
_QUANTITY = re.compile(r"(?<![A-Za-z\\])[A-Za-z]|\\approx\s*[1-9]")
_TWO_WAYS = re.compile(rf"(?<![0-9.,}}])([1-9][0-9]{{0,2}})(?:{_COMMA}|,)([0-9]{{3}})(?![0-9.])")
_MULTIPLE_OF_E = re.compile(r"(?<![0-9.])([2-9]|[1-9][0-9]+)e([-+][1-9][0-9]*)")
_COMPARISONS = frozenset({"=", r"\approx", "<", "<=", ">", ">=", "!="})
_PARTING = frozenset({"comma", "colon", "logic", "gap", "row", "text", "begin", "end"})
_EDGE = Token("row", "", 0, 0)


def digits(number: re.Match[str]) -> str:
    """A match of `NUMBER`, with a decimal point and no other mark."""
    if number["comma"]:
        return ".".join(re.sub("[^0-9]", "", number[half]) for half in ("whole", "part"))
    return re.sub("[^0-9.]", "", number[0])


def partly_coloured(tex: str, position: int, limit: int) -> Token | None:
    found = _PARTLY_COLOURED.match(tex, position, limit)
    value = re.sub(rf"{_COLOUR}|[{{}}\s]", "", found[0]) if found else ""
    return Token("num", value, *found.span()) if found and re.fullmatch(r"[0-9]*\.?[0-9]+", value) else None


def in_code(mantissa: str, exponent: str, is_code: bool | None) -> str | None:
    """The value of 5e-7, unless it is rather 5e - 7. `is_code` is what `writes_code` says of the formula."""
    power = re.sub("[^-+0-9]", "", exponent)
    is_doubtful = mantissa.isdigit() and mantissa != "1" and re.match("[-+][1-9]", power)
    if is_doubtful and not (int(power) < -2 if is_code is None else is_code):
        return None
    return f"{Decimal(f'{mantissa}e{power}'):f}"


def writes_code(tex: str) -> bool | None:
    """Whether the e of 2e-1 in this formula starts an exponent, or is Euler's number. None if nothing tells."""
    rest, count = _CODE.subn("", tex)
    if _EULER.search(rest):
        return False
    return True if count > 1 or not _QUANTITY.search(rest) else None


def as_decimal(written: str, value: str) -> str | None:
    """What 1{,}250, which was parsed as `value`, is if its comma is a decimal one."""
    found = _TWO_WAYS.search(written)
    return f"{found[1]}.{found[2]}" if found and found[1] + found[2] == value else None


def as_multiple_of_e(written: str) -> tuple[str, str] | None:
    """The factor and the term of 5e-7, if it is 5e - 7."""
    found = _MULTIPLE_OF_E.search(written)
    return (found[1], found[2]) if found else None


def with_decimal_commas(tokens: list[Token]) -> list[Token]:
    """A bare comma between digits parts a list, unless the formula has one that can only be a decimal mark."""
    commas = dict(_commas_between_digits(tokens))
    if not any(commas.values()):
        return tokens
    result = list(tokens)
    for at in reversed(commas):
        whole, _, part = tokens[at - 1 : at + 2]
        if commas[at] or not is_thousand(whole, part):
            result[at - 1 : at + 2] = [Token("decimal", f"{whole.text}.{part.text}", whole.start, part.end)]
    return result


def is_thousand(head: Token, group: Token) -> bool:
    """Whether `group`, after a bare comma, may go on with the digits of `head`."""
    grouped = head.text.isdigit() and (len(head.text) <= 3 or head.end - head.start > len(head.text))
    return grouped and head.text[0] != "0" and head.end + 1 == group.start and len(group.text.partition(".")[0]) == 3


def _commas_between_digits(tokens: Sequence[Token]) -> Iterator[tuple[int, bool]]:
    """The position of each that is outside subscripts and longer lists, and whether it must be a decimal mark."""
    padded = [*tokens, *[_EDGE] * 3]
    opened: list[str] = []  # "_" for a subscript, "{" for other braces, "(" for brackets
    signs, letters = 0, False  # so far in this clause
    for at, token in enumerate(tokens):
        before, after = padded[at - 2], padded[at + 2]
        if token.kind == "open":
            opened.append("(" if token.text != "{" else "_" if padded[at - 1].text == "_" else "{")
        elif token.kind == "close":
            del opened[-1:]
        elif token.text == "," and _is_tight(padded[at - 1], padded[at + 1]) and "_" not in opened:
            whole, part = padded[at - 1], padded[at + 1]
            listed = before.text == "," or (after.text == "," and padded[at + 3].kind in ("num", "dots", "plus"))
            if listed or before.kind == "script":
                continue
            if is_thousand(whole, part) or "(" in opened:
                yield at, False
            elif opened:
                yield at, padded[at - 3].text == r"\frac" or padded[at - 3].kind == "close" or part.text[0] == "0"
            else:
                yield at, _is_operand(tokens, at, signs, letters) or (part.text[0] == "0" and part.text != "0")
        elif token.kind in _PARTING and not opened:
            signs, letters = 0, False
        signs += token.kind == "sign"
        letters |= token.kind == "letter"


def _is_tight(whole: Token, part: Token) -> bool:
    return whole.kind == part.kind == "num" and (whole.text + part.text).isdigit() and whole.end + 1 == part.start


def _is_operand(tokens: Sequence[Token], comma: int, signs: int, letters: bool) -> bool:
    """Whether a list would make no sense here, as it does in `n = 1,2` and in `1+1=2,2+2=4`."""
    before = tokens[comma - 2] if comma > 1 else _EDGE
    ahead = [*tokens[comma + 2 : comma + 40], _EDGE]
    rest = ahead[: next(at for at, token in enumerate(ahead) if token.kind in _PARTING)]
    goes_on = any(token.text in _COMPARISONS for token in rest)
    if not signs:
        return goes_on
    if goes_on:
        return rest[0].kind == "sign"
    is_computed = before.kind == "times" or any(token.kind in ("times", "postfix") for token in rest[:1])
    return is_computed or not letters or before.text == r"\approx"
