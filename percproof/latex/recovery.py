"""A row whose brackets do not pair is set aside, so that the other rows of its formula can be read."""

from collections.abc import Iterator

from percproof.latex.bars import OPERATORS
from percproof.latex.nesting import nest
from percproof.latex.syntax import TOO_DEEP, ParseError, Token
from percproof.latex.vocabulary import LAYOUTS


def nest_by_rows(tokens: list[Token]) -> tuple[Token, ...]:
    """Raises `ParseError` unless the formula is whole, or has a relation in a row that is."""
    try:
        return nest(tokens)
    except ParseError as error:
        if str(error) == TOO_DEEP:
            raise
        rows = list(_rows(tokens))
        kept = [row if _is_edge(row[0]) else _or_set_aside(row) for row in rows]
        if not any(
            new is row and any(token.kind == "sign" for token in row) for new, row in zip(kept, rows, strict=True)
        ):
            raise
        try:
            return nest([token for row in kept for token in row])
        except ParseError:
            raise error from None


def _is_edge(token: Token) -> bool:
    return token.kind == "row" or (token.kind in ("begin", "end") and token.text in LAYOUTS)


def _rows(tokens: list[Token]) -> Iterator[list[Token]]:
    """The rows of the layout, and each edge between them by itself."""
    row: list[Token] = []
    depth = 0
    for token in tokens:
        if depth <= 0 and _is_edge(token):
            yield from filter(None, [row, [token]])
            row, depth = [], 0
            continue
        row.append(token)
        if token.kind in ("begin", "end") or token.text in ("{", "}"):
            depth += {"begin": 1, "open": 1, "end": -1, "close": -1}.get(token.kind, 0)
    yield from filter(None, [row])


def _or_set_aside(row: list[Token]) -> list[Token]:
    """Its first operator and its first relation stay, to tie it to the rows round it."""
    try:
        nest(row)
    except ParseError as error:
        start = next(at for at, token in enumerate(row) if token.kind not in ("cell", "gap"))
        start += row[start].kind in OPERATORS
        sign = next((at for at in range(start + 1, len(row) - 1) if row[at].kind == "sign"), None)
        parts = [row[start:sign], *([] if sign is None else [row[sign + 1 :]])]
        first, *second = (Token("unclear", str(error), part[0].start, part[-1].end) for part in parts)
        return [*row[:start], first, *([] if sign is None else [row[sign], *second])]
    return row
