"""Matrices that are written out, with or without dots."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from percproof.expr.tree import ONE, ZERO, Expr, fn, joined, node, sym
from percproof.latex.spelling import core, is_bold, is_capital, is_group, is_letter, plain, spell
from percproof.notation import ellipses
from percproof.notation.base import BaseReader
from percproof.notation.vocabulary import is_array

Table = Sequence[Sequence[Expr]]

_GAP = re.compile(r"\\[ ,;:]|~")


def read_table(reader: BaseReader, table: Table) -> Expr:
    if all(len(row) == 1 for row in table):
        return ellipses.read_entries(reader, [row[0] for row in table])
    if not any(cell.op == "dots" for row in table for cell in row):
        return node("matrix", *(node("row", *map(reader.read, row)) for row in table))
    if diagonal := _diagonal(table):
        is_identity = all(cell == ONE or cell.op == "dots" for cell in diagonal)
        return node("identity") if is_identity else fn("diag", ellipses.read_entries(reader, diagonal))
    rows = [_gap(row) or ellipses.read_entries(reader, row) for row in table]
    if not any(row.op == "dots" for row in rows):
        return (
            node("matrix", *(node("row", fn("transpose", row)) for row in rows)) if rows[1:] else fn("transpose", *rows)
        )
    whole = ellipses.column(reader, rows)  # each run of rows is a matrix, and a row outside the runs is still a column
    if whole.op != "matrix":
        return whole
    return whole.map(lambda row: row.map(lambda block: fn("transpose", block) if block in rows else block))


def read_blocks(reader: BaseReader, group: Expr) -> Expr | None:
    """(A | b) beside a matrix that is written out, and columns that only gaps part, as in [u  v]."""
    if len(group.args) != 1:
        return None
    inside = group.args[0]
    if inside.op == "row":
        columns = _columns(reader, inside.args)
        return read_table(reader, [columns]) if columns else None
    is_parted = inside.op == "chain" and set(inside.name.split()) == {"|"}
    if not (is_parted and group in reader.sides and reader.habits.find("matrix")):
        return None
    return node("matrix", node("row", *map(reader.read, inside.args)))


def is_in_a_basis(syntax: Expr) -> bool:
    """[v]_B, with a script letter for the basis."""
    if syntax.op != "script" or not is_group(syntax.args[0], "[]") or len(syntax.args[0].args) != 1:
        return False
    inside, basis = syntax.args[0].args[0], core(syntax.args[1])
    return basis.name.startswith((r"\mathcal", r"\mathscr")) and is_array(inside) and not inside.has("chain", "big")


def read_coordinates(reader: BaseReader, inside: Expr, basis: Expr) -> Expr:
    """Those of a vector are some matrix times it, and those of a map are some matrix."""
    reader.guesses.append("coordinates in a basis are only known to be linear")
    if is_letter(inside) and is_capital(inside.name):
        return sym(rf"\mathbf{{{plain(inside.name)}}}_{{[{spell(basis)}]}}")
    return node("mul", sym(rf"\mathbf{{M}}_{{\to {spell(basis)}}}"), reader.read(inside))


def _columns(reader: BaseReader, row: Sequence[Expr]) -> list[Expr]:
    """Nothing, unless each stretch ends in a vector: two of those have no product."""
    stretches = [[row[0]]]
    for before, part in pairwise(row):
        is_parted = "dots" in (before.op, part.op) or (_is_column(before) and _GAP.search(reader.between(before, part)))
        stretches += [[]] * bool(is_parted)
        stretches[-1].append(part)
    are_columns = stretches[1:] and all(last.op == "dots" or _is_column(last) for *_, last in stretches)
    return [joined("row", stretch) for stretch in stretches] if are_columns else []


def _is_column(syntax: Expr) -> bool:
    is_raised = syntax.op == "prime" or (syntax.op == "script" and syntax.args[2].op not in ("none", "group"))
    return is_letter(core(syntax)) and is_bold(name := core(syntax).name) and not (is_capital(name) or is_raised)


def _gap(row: Sequence[Expr]) -> Expr | None:
    """The dots of a row that has nothing else."""
    is_gap = all(cell.op in ("dots", "none") for cell in row)
    return next((cell for cell in row if cell.op == "dots"), None) if is_gap else None


def _diagonal(table: Table) -> list[Expr] | None:
    """The entries on it, if the matrix has one row of dots, and nothing else but zeros."""
    gaps = [at for at, row in enumerate(table) if _gap(row)]
    if len(gaps) != 1 or not 0 < gaps[0] < len(table) - 1:
        return None
    diagonal = []
    for at, row in enumerate(table):
        places = [place for place, cell in enumerate(row) if cell != ZERO and cell.op not in ("dots", "none")]
        if at != gaps[0] and (places != [at] or len(row) > len(table)):
            return None
        diagonal.append(_gap(row) or row[at])
    return diagonal
