"""An arrow or a tilde between two matrices, in a passage on elimination, says that they have the same row space."""

from __future__ import annotations

from msgspec.structs import replace

from percproof.expr.tree import Expr, Span, fn, rel
from percproof.knowledge.roles import RoleClaim, unplaced
from percproof.latex.spelling import factors
from percproof.notation.reader import Reader, Side
from percproof.steps.claims import Claim
from percproof.steps.questions import ask
from percproof.steps.sites import Site
from percproof.steps.step import Step

_SIGNS = (r"\sim", r"\to")


def row_operation(site: Site, left: Side, sign: str, right: Side, span: Span) -> Step | None:
    topics = site.setting.vocabulary.topics
    if sign not in _SIGNS or "row operations" not in topics or site.place.is_disowned:
        return None
    before, after = _table(left[1]), _table(right[1])
    if not (before and after) or [len(row.args) for row in before.args] != [len(row.args) for row in after.args]:
        return None
    is_wide = len(before.args) < len(before.args[0].args)
    if "column operations" in topics or ("similarity" in topics and not is_wide):
        return None

    def reading(reader: Reader) -> Expr:
        matrices = []
        for formula, table in ((left[0], before), (right[0], after)):
            reader.formula = formula
            matrices.append(reader.read(table))
        return rel(fn("rref", unplaced(matrices[0])), "=", fn("rref", matrices[1]))

    read = site.read(reading)
    if read.tree.op != "rel" or read.tree.free:  # a case of its parameters may have been split off
        return None
    role = RoleClaim(read.tree, "row operations keep the reduced echelon form", is_certain=True)
    step = ask(Claim(site, read, span, first=False, role=role))
    return replace(step, message=role.description, is_posed=False) if step.readings else None


def _table(side: Expr) -> Expr | None:
    """A matrix of exact numbers. A column without brackets after it names the operations."""
    matrix, *notes = factors(side)
    if matrix.op != "matrix" or matrix.name not in ("()", "[]") or any(one.op != "matrix" or one.name for one in notes):
        return None
    is_exact = not matrix.has("dots", "none") and all("." not in part.name for part in matrix.find("num"))
    return matrix if is_exact and len(matrix.args) > 1 and len(matrix.args[0].args) > 1 else None
