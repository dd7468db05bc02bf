"""Where one statement of a formula ends and the next begins, across rows, columns, punctuation and prose."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct, field

from percproof.latex.bars import OPERATORS, ends_operand, last_base
from percproof.latex.cutting import split
from percproof.latex.syntax import Token
from percproof.latex.vocabulary import BIG_WORDS, CASES, CONNECTIVES, LAYOUTS, MATRICES

_SEPARATORS = frozenset({"comma", "colon", "logic", "gap", "cell", "row", "text", "stop", "end-mark"})
_SPACES = ("cell", "gap")
_WEAK_LEADS = ("", ";", ",", ":", "\\\\")  # each outranks those before it
_ARROWS = (r"\Rightarrow", r"\Leftarrow", r"\Leftrightarrow")
_TABLES = frozenset({"array", "matrix", "alignat", "alignedat", "eqnarray", "IEEEeqnarray", "cases"})
_CONDITIONAL = re.compile(r"(?:for|if|when|where|with|provided)\b|其中|当|若")
_VARIABLES = frozenset([*"abcknxyzt", r"\pi"])  # unlike P or I, they take no statement as an argument
_EDGE = Token("row", "", 0, 0)


class Draft(Struct):
    """A clause whose sides are still tokens. `marks` are the prose and separators that came before it."""

    lead: str = ""
    marks: list[Token] = field(default_factory=list)
    tokens: list[Token] = field(default_factory=list)
    signs: set[str] = field(default_factory=set)
    aligned: bool = False  # whether it reaches past its row's first &

    @property
    def words(self) -> str:
        return " ".join(mark.text for mark in self.marks if mark.kind == "text")


def drafts(tokens: Sequence[Token]) -> list[Draft]:
    rows, breaks = split(list(_flattened(tokens, "")), "row")
    splitter = _Splitter()
    for row, layout in zip(rows, ["", *(mark.text for mark in breaks)], strict=True):
        if row:
            splitter.read_row(_with_names(_with_side_conditions(row)), layout)
    return splitter.finish()


def _flattened(tokens: Sequence[Token], layout: str) -> Iterator[Token]:
    """Open the environments that only lay statements out. Each row break is given the name of its environment."""
    before = _EDGE
    for token in tokens:
        if token.kind == "environment" and (token.text in LAYOUTS or _is_system(token, before)):
            yield Token("row", token.text, token.start, token.start)
            yield from _flattened(token.inner, token.text)
            yield Token("row", layout, token.end, token.end)
        elif token.text == "()" and token.inner and token.inner[0].text in (r"\mod", r"\bmod", "mod"):
            yield token.inner[0]._replace(kind="logic", text=r"\pmod")
            yield from token.inner[1:]
        else:
            yield token._replace(text=layout) if token.kind == "row" else token
        before = before if token.kind in _SPACES else token


def _is_system(environment: Token, before: Token) -> bool:
    bare = environment.text in CASES or MATRICES.get(environment.text) == ""
    if not bare or before.kind not in _SEPARATORS or not _has_sign(environment):
        return False
    value, *rest = split(environment.inner, "cell", "comma", "gap", "text")[0]
    after = next((part[0] for part in rest if part), _EDGE)
    starts_with_value = ends_operand(value) and after.kind not in OPERATORS and all(t.kind != "sign" for t in value)
    return not (environment.text in CASES and starts_with_value)


def _has_sign(environment: Token) -> bool:
    return any(one.kind == "sign" or (one.kind == "environment" and _has_sign(one)) for one in environment.inner)


def _with_side_conditions(row: Sequence[Token]) -> list[Token]:
    r"""A relation in round brackets after a statement, as in `|x| = x \quad (x > 0)`, becomes a clause of its own."""
    result: list[Token] = []
    has_sign = False
    for token, after in zip(row, [*row[1:], _EDGE], strict=True):
        if token.text == "()" and has_sign and after.kind in _SEPARATORS and _is_side_condition(token.inner, result):
            result += [Token("comma", ",", token.start, token.start), *token.inner]
        else:
            result.append(token)
        has_sign |= token.kind == "sign"
    return result


def _is_side_condition(inner: Sequence[Token], before: Sequence[Token]) -> bool:
    signs = {token.text for token in inner if token.kind == "sign"}
    if not signs or inner[0].kind == "sign" or (inner[0].kind == "text" and not _CONDITIONAL.match(inner[0].text)):
        return False
    if before[-1].kind in _SEPARATORS:
        return True
    base = last_base(before) or _EDGE
    is_argument = base.kind == "word" or (base.kind == "letter" and base.text not in _VARIABLES) or base.text == "1"
    return ends_operand(before) and not is_argument and (signs != {"="} or any(t.kind == "dots" for t in inner))


def _with_names(row: Sequence[Token]) -> list[Token]:
    r"""Prose that is an operand, as in `\text{total cost} = 3`, is a name."""
    result = list(row)
    solid = [position for position, token in enumerate(row) if token.kind not in _SPACES]
    padded = [_EDGE, *(row[position] for position in solid), _EDGE]
    for position, before, token, after in zip(solid, padded, padded[1:], padded[2:], strict=False):
        if token.kind != "text":
            continue
        remark = token.text[0] in "([" or token.text.split()[0].lower().rstrip(",:") in CONNECTIVES
        operated_on = after.kind in ("sign", "times", "script") or after.text == "+"
        if token.text.isascii() and " " not in token.text:
            operated_on |= after.text == "()" or (after.text == "-" and before.kind == "num")
        if before.kind in OPERATORS or before.text == r"\#" or (operated_on and not remark):
            result[position] = token._replace(kind="word")
    return result


class _Splitter:
    def __init__(self) -> None:
        self.drafts = [Draft()]
        self.current = self.drafts[0]
        self.main: Draft | None = None  # the clause that a next row would go on with
        self.indented = False  # whether the row that began it started with &

    def finish(self) -> list[Draft]:
        return [draft for draft in self.drafts if draft.tokens or draft.words or draft.lead not in _WEAK_LEADS]

    def part(self, lead: str, *marks: Token) -> None:
        """End the current clause, if it has begun, and note what leads to the next."""
        strong = lead not in _WEAK_LEADS
        if self.current.tokens or (strong and self.current.lead not in _WEAK_LEADS):
            self.current = Draft()
            self.drafts.append(self.current)
        current = self.current
        open_to_change = len(self.drafts) > 1 and current.lead in _WEAK_LEADS
        if strong or (open_to_change and _WEAK_LEADS.index(current.lead) < _WEAK_LEADS.index(lead)):
            current.lead = lead
        current.marks += marks

    def read_row(self, row: list[Token], layout: str) -> None:
        row = _without_pointer(self.without_left_note(row))
        self.part("\\\\")
        if self.main and self.continues(self.main, row, layout in _TABLES):
            self.current = self.main
            row = _without_repeat(row, self.main.tokens[-1])
        else:
            self.main = None
            self.indented = row[0].kind == "cell"
        last_sign = max((position for position, token in enumerate(row) if token.kind == "sign"), default=0)
        space: list[Token] = []
        cells = 0
        for position, token in enumerate(row):
            if token.kind in _SPACES:
                space.append(token)
                continue
            passed = sum(mark.kind == "cell" for mark in space)
            cells += passed
            between_columns = layout not in _TABLES and passed > cells % 2  # every second & parts two equations
            is_apart = 0 < len(space) < position and self.is_parted(space, token, between_columns, position < last_sign)
            if is_apart or _starts_again(self.current.tokens, row[position : position + 2]):
                self.part(";")
            space = []
            if token.kind in _SEPARATORS:
                self.separate(token, row[position + 1] if position + 1 < len(row) else _EDGE)
            elif token.text == r"\mod" and r"\equiv" in self.current.signs:
                self.part(r"\pmod", token)
            else:
                self.add(token, aligned=cells > 0)
        self.part("")

    def add(self, token: Token, aligned: bool) -> None:
        current, main = self.current, self.main
        current.tokens.append(token)
        current.aligned |= aligned
        if token.kind in ("sign", "mid"):
            current.signs.add(token.text)
        # What follows a statement is a remark on it, unless an arrow leads to it or the alignment falls in it.
        rival = current.signs and main and not (main.signs and (main.aligned or (current.words and not aligned)))
        if not main or rival or current.lead in _ARROWS:
            self.main = current

    def without_left_note(self, row: list[Token]) -> list[Token]:
        r"""Drop a remark to the left of a continued chain, as in `k := j + 1 \to &= ...`."""
        cut = next((position for position, token in enumerate(row) if token.kind == "cell"), 0)
        if not (self.main and 0 < cut < len(row) - 1 and row[cut + 1].kind == "sign"):
            return row
        last = row[cut - 1]
        return row[cut:] if last.kind in ("text", "colon") or last.text in (r"\to", r"\Rightarrow") else row

    def continues(self, main: Draft, row: list[Token], table: bool) -> bool:
        first = next((token for token in row if token.kind not in _SPACES), _EDGE)
        if not table and [token.kind for token in row[:3]] == ["cell"] * 3:
            return False  # it belongs to a later column
        if first.kind in ("sign", "times") or _awaits_operand(main.tokens):
            return first.kind not in ("text", "logic")
        if first.kind != "plus" or self.current.lead not in _WEAK_LEADS:
            return False
        # A sign may also start the next equation of a system.
        if not main.signs or not any(token.kind == "sign" for token in row):
            return True
        return not table and (first.text == "+" or (row[0].kind == "cell" and not self.indented))

    def separate(self, token: Token, after: Token) -> None:
        match token.kind:
            case "text":
                self.part("", token)
            case "logic" | "colon" | "comma":
                self.part(token.text, token)
            case _ if after.kind in _SEPARATORS:
                self.part(";")
            case _ if token.kind != "stop" or after.kind != "sign":
                self.current.tokens.append(token)  # it ends nothing, so its side is unread

    def is_parted(self, space: list[Token], after: Token, between_columns: bool, sign_ahead: bool) -> bool:
        """Whether a stretch of wide spaces and & ends the current clause."""
        current = self.current
        if not current.tokens or _awaits_operand(current.tokens):
            return False
        if after.kind not in OPERATORS:
            return bool(current.signs) or "dots" not in (after.kind, current.tokens[-1].kind)
        if after.kind == "sign":
            return bool(current.signs) and between_columns and len(space) > 1
        wide = between_columns or any(token.kind == "gap" for token in space)
        return bool(current.signs) and wide and sign_ahead and after.text == "-"


def _starts_again(clause: Sequence[Token], ahead: Sequence[Token]) -> bool:
    """A symbol has been given a value, and after a mere space it is given another."""
    if len(clause) < 3 or ahead[0].kind != "letter" or clause[-1].end == ahead[0].start:
        return False
    is_repeated = [token.text for token in clause[:2]] == [token.text for token in ahead] and clause[1].text == "="
    return is_repeated and ends_operand(clause) and not any(map(_has_letter_or_sign, clause[2:]))


def _has_letter_or_sign(token: Token) -> bool:
    return token.kind in ("letter", "word", "sign") or any(map(_has_letter_or_sign, token.inner))


def _without_pointer(row: list[Token]) -> list[Token]:
    r"""An arrow before a whole equation, as in `\to x &= 2`, only points to a result."""
    is_pointed = row[0].text == r"\to" and row[1:] and row[1].kind not in ("environment", "bracket", "cell")
    return row[1:] if is_pointed and any(token.text == "=" for token in row) else row


def _without_repeat(row: list[Token], last: Token) -> list[Token]:
    """A row may begin by repeating the operator that ended the one before."""
    first = next((token for token in row if token.kind not in _SPACES), _EDGE)
    return [token for token in row if token is not first] if first.kind in OPERATORS and first[:2] == last[:2] else row


def _awaits_operand(tokens: Sequence[Token]) -> bool:
    last = last_base(tokens)
    if last is None or last.text in (r"\uparrow", r"\downarrow"):
        return False
    return last.text in BIG_WORDS or (last.kind != "word" and not ends_operand(tokens))
