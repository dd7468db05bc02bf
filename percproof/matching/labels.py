"""Finds the equation that a label names."""

import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from percproof.documents.model import Directive, Document, Formula, Prose
from percproof.errors import UsageError
from percproof.expr.tree import Expr, node
from percproof.latex.spelling import NotUnderstoodError
from percproof.prose.sentences import Mention
from percproof.steps.sites import Site
from percproof.symbols.inference import Usage

_EQUALS = {"=", ":=", "=:", r"\equiv", r"\leftarrow", r"\approx"}
_ROW_END = re.compile(r"\\\\|\\(?:begin|end)\b")


class LabelledEquation(Struct, frozen=True):
    """A chain of equal sides, or a lone expression. `site` is as it was just before."""

    place: str
    text: str
    sides: tuple[Expr, ...]
    usage: Usage
    site: Site


def with_label(document: Document, label: str) -> Document:
    """The document, in which the one formula that has this label is the only one with any."""
    formulas = [piece for piece in document.pieces if isinstance(piece, Formula)]
    labels = [(name, formula) for formula in formulas for name in formula.labels]
    for piece in document.pieces:
        if isinstance(piece, Directive) and piece.keyword == "label":
            name = " ".join(part.text for part in piece.pieces if isinstance(part, Prose)).strip()
            labels += [(name, formula) for formula in _about(piece, formulas, document.text)]
    found = list(dict.fromkeys(formula for name, formula in labels if name == label))
    if not found:
        names = ", ".join(dict.fromkeys(name for name, _ in labels))
        choices = f"the labels are {names}" if names else r"add a \label, a \tag or a `percproof: label` directive"
        raise UsageError(f"{document.path}: no formula is labelled {label!r}; {choices}")
    if len(found) > 1:
        places = ", ".join(_place(document, formula.start) for formula in found)
        raise UsageError(f"{len(found)} formulas are labelled {label!r}: {places}")
    pieces = (
        replace(piece, labels=(label,) if piece is found[0] else ()) if isinstance(piece, Formula) else piece
        for piece in document.pieces
    )
    return replace(document, pieces=tuple(pieces))


def _about(directive: Directive, formulas: Sequence[Formula], text: str) -> list[Formula]:
    """The formula that a directive is in, or follows on its line, or else the next. A mere symbol is passed over."""
    stated = [formula for formula in formulas if formula.display or "=" in formula.tex]
    before = [formula for formula in stated if formula.start < directive.start][-1:]
    if before and "\n" not in text[before[0].end : directive.start]:
        return before
    return [formula for formula in stated if formula.start > directive.start][:1]


def _place(document: Document, offset: int) -> str:
    at = document.locate(offset)
    return f"{document.path}:{f'cell {at.cell}:' if at.cell else ''}{at.line}"


def equation_at(document: Document, label: str, labelled: Sequence[Site]) -> LabelledEquation:
    if not labelled:
        raise UsageError(f"{document.path}: the formula {label!r} is empty or ignored")
    rows = _rows([site.place.mention for site in labelled], label)
    mentions = [mention for row in rows if (mention := _main(row))]
    formula = labelled[0].formula
    if len(mentions) != 1:
        advice = "is no equation or expression"
        if mentions:
            advice = "covers several equations; put it on the row of one: " + "; ".join(map(_text, mentions))
        raise UsageError(f"{_place(document, formula.start)}: the label {label!r} {advice}")
    mention, site = mentions[0], next(site for site in labelled if site.place.mention is mentions[0])
    place = _place(document, formula.source_span(*mention.clause.span)[0])
    sides = [side for side in mention.clause.sides if side.op != "none"]
    if unread := [side for side in sides if side.op == "unread"]:
        raise UsageError(f"{place}: the formula cannot be read: {unread[0].name}")
    try:
        read = site.read(lambda reader: node("sides", *map(reader.read, sides)))
    except NotUnderstoodError as error:
        raise UsageError(f"{place}: the formula cannot be read: {error}") from None
    if read.tree.op != "sides":
        raise UsageError(f"{place}: with ±, the formula has two values")
    return LabelledEquation(place, _text(mention), read.tree.args, read.usage, site)


def _rows(mentions: Sequence[Mention], label: str) -> list[list[Mention]]:
    """The row of a display that the label is written on, or all of them if it stands outside."""
    tex, rows = mentions[0].formula.tex, list[list[Mention]]()
    for mention in mentions:
        if not rows or r"\\" in tex[rows[-1][-1].clause.span[1] : mention.clause.span[0]]:
            rows.append([])
        rows[-1].append(mention)
    if mark := re.search(rf"\\(?:label|tag\*?)\s*\{{\s*{re.escape(label)}\s*\}}", tex):
        for row in rows:
            start, end = row[0].clause.span[0], row[-1].clause.span[1]
            if not _ROW_END.search(tex[end : mark.start()] + tex[mark.end() : start]):
                return [row]
    return rows


def _main(row: Sequence[Mention]) -> Mention | None:
    """A row's first equation, or else its expression. What follows says what its symbols are."""
    equations = [mention for mention in row if mention.clause.signs and _EQUALS.issuperset(mention.clause.signs)]
    return row[0] if not equations and not row[0].clause.signs else next(iter(equations), None)


def _text(mention: Mention) -> str:
    return " ".join(mention.formula.tex[slice(*mention.clause.span)].split())
