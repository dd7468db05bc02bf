"""Matrices that are written out, with or without dots."""

from __future__ import annotations

from collections.abc import Sequence

from percproof.expr.tree import ONE, ZERO, Expr, fn, node
from percproof.notation import ellipses
from percproof.notation.base import BaseReader

Table = Sequence[Sequence[Expr]]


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


def read_augmented(reader: BaseReader, group: Expr) -> Expr | None:
    """(A | b), beside a matrix that is written out."""
    is_parted = len(group.args) == 1 and group.args[0].op == "chain" and set(group.args[0].name.split()) == {"|"}
    if not (is_parted and group in reader.sides and reader.habits.find("matrix")):
        return None
    return node("matrix", node("row", *map(reader.read, group.args[0].args)))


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
