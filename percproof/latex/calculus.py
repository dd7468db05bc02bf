"""Derivatives and differentials, recognised among nested tokens."""

from collections.abc import Sequence

from percproof.latex.bars import OPERATORS
from percproof.latex.syntax import Token, Unreadable

Tokens = Sequence[Token]

MAX_ORDER = 12
UNEQUAL_ORDERS = "the orders of this derivative do not agree"
_VARIABLES = ("letter", "brace")


def is_d(token: Token) -> bool:
    return token.kind == "letter" and token.text in ("d", r"\partial")


def after_scripts(tokens: Tokens, position: int) -> int:
    while position < len(tokens) and tokens[position].kind in ("script", "prime"):
        position += 1
    return position


def derivative_parts(above: Tokens, below: Tokens) -> tuple[Tokens, list[Tokens]] | None:
    """The operand and the variables of a quotient, if it is a derivative."""
    if len(below) < 2 or not above or not is_d(above[0]) or not is_d(below[0]):
        return None
    order, operand = (above[1], above[2:]) if above[1:] and above[1].text == "^" else (None, above[1:])
    starts = [position for position, token in enumerate(below) if token.text == below[0].text]
    variables = [below[start + 1 : end] for start, end in zip(starts, [*starts[1:], len(below)], strict=True)]
    if operand and operand[0].kind in (*OPERATORS, "script") and above[0].text == "d":
        return None
    if not all(_is_variable(variable, order is not None) for variable in variables):
        return None
    count = _order(order) if order else 1
    if count != len(variables) or any(variable[0].text == "^" for variable in variables):
        variables = [repeated for variable in variables for repeated in _repeated(variable)]
    if count != len(variables):
        raise Unreadable(UNEQUAL_ORDERS, above[0].start, below[-1].end)
    return operand, variables


def _is_variable(tokens: Tokens, higher: bool) -> bool:
    if higher and tokens and tokens[0].text == "^":
        tokens = tokens[1:]
    return bool(tokens) and tokens[0].kind not in ("script", "num") and not any(t.kind in OPERATORS for t in tokens)


def _order(power: Token) -> int:
    digits = power.inner[0].text if len(power.inner) == 1 else ""
    if digits not in map(str, range(1, MAX_ORDER + 1)):
        raise Unreadable(f"a derivative's order must be a number up to {MAX_ORDER}", power.start, power.end)
    return int(digits)


def _repeated(variable: Tokens) -> list[Tokens]:
    power = next((token for token in reversed(variable) if token.text == "^"), None)
    return [[token for token in variable if token is not power]] * (_order(power) if power else 1)


def slashed_derivative(tokens: Tokens, start: int) -> tuple[int, int] | None:
    """For `dy/dx` at `start`, the position of the slash and of the end."""
    slash = start + 1
    while slash < len(tokens) and tokens[slash].kind not in OPERATORS and not is_d(tokens[slash]):
        slash += 1
    if slash == len(tokens) or tokens[slash].text != "/":
        return None
    end = slash + 1
    while end + 1 < len(tokens) and tokens[end].text == tokens[start].text and tokens[end + 1].kind in _VARIABLES:
        end = after_scripts(tokens, end + 2)
    return (slash, end) if end > slash + 1 else None


def _is_differential(tokens: Tokens, position: int) -> bool:
    if tokens[position][:2] != ("letter", "d") or position + 1 == len(tokens):
        return False
    return tokens[position + 1].kind in _VARIABLES and tokens[position + 1].text != "d"


def formula_differential(tokens: Tokens, start: int) -> tuple[int, int] | None:
    r"""The stretch of a d(x^2) or a d\sin x that ends the term at `start`."""
    end = next((at for at in range(start + 1, len(tokens)) if tokens[at].kind in ("plus", "integral")), len(tokens))
    for at in range(start, end - 1):
        formula = tokens[at + 1 : end]
        is_bracketed = len(formula) == 1 and formula[0].text in ("()", "[]")
        is_single = is_bracketed and all(token.kind != "comma" for token in formula[0].inner)
        if tokens[at][:2] == ("letter", "d") and (is_single or (formula[0].kind == "word" and formula[1:])):
            return at, end
    return None


def final_differential(tokens: Tokens) -> int | None:
    """The position of the differential that ends a numerator."""
    ends = (at for at in range(len(tokens)) if _is_differential(tokens, at))
    return next((at for at in ends if after_scripts(tokens, at + 2) == len(tokens)), None)


def pair_differentials(tokens: Tokens) -> dict[int, int]:
    """For the position of each integral sign, that of its differential or of the fraction that holds it."""
    pairs: dict[int, int] = {}
    opened: list[int] = []
    derivative_end = 0
    for position, token in enumerate(tokens):
        if token.kind == "integral":
            opened.append(position)
        elif not opened or position < derivative_end:
            continue
        elif token.kind == "frac":
            above, below = (part.inner for part in token.inner)
            if final_differential(above) is not None and not (below and is_d(below[0])):
                pairs[opened.pop()] = position
        elif is_d(token) and (slashed := slashed_derivative(tokens, position)):
            derivative_end = slashed[1]
        elif _is_differential(tokens, position):
            pairs[opened.pop()] = position
    return pairs
