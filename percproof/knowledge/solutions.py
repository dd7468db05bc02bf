"""A value that is given to the unknown of an equation claims to satisfy it."""

from __future__ import annotations

from percproof.expr.binding import substitute
from percproof.expr.tree import Expr, joined
from percproof.facts.slices import nearest
from percproof.knowledge.roles import RoleClaim
from percproof.prose.places import Place
from percproof.symbols.table import SymbolTable


def as_solution(answer: Expr, table: SymbolTable, place: Place) -> RoleClaim | None:
    """`answer` is x = a, or x = a and x = b from a ±."""
    solutions = answer.args if answer.op == "and" else (answer,)
    unknown = solutions[0].args[0]
    about = [one for one in nearest(table.store, answer.free)[:1] if not one.is_definition and one.tree.name == "="]
    if not about or unknown.op != "sym" or unknown.args or place.is_premise or table.defining(unknown.name):
        return None
    equation = Expr.from_data(about[0].tree.to_data())  # without its place, so that only the solution is edited
    others = equation.free - {unknown.name}
    # A solution in other symbols, or in fewer, has used something else too.
    if any(one.name != "=" or one.args[1].free != others for one in solutions) or others == equation.free:
        return None
    if equation.has("call", "diff", "expect") or any(
        part.name.startswith(unknown.name + "'") for part in equation.walk()
    ):
        return None
    is_rounded = any(part.op == "num" and "." in part.name for part in answer.walk())
    return RoleClaim(
        joined("and", [substitute(equation, {unknown.name: one.args[1]}) for one in solutions]),
        "it must satisfy the equation that it solves",
        is_certain=not is_rounded and "solves" in place.leading,
        rests_on=(about[0].fact,),
    )
