"""A formula that is given as the solution of an equation claims to satisfy it."""

from __future__ import annotations

from msgspec.structs import replace

from percproof.expr.binding import substitute
from percproof.expr.tree import Expr, Span, joined
from percproof.meaning import cues
from percproof.meaning.claims import Claim, checked
from percproof.meaning.scope import RECENT
from percproof.meaning.steps import Stance, Step
from percproof.meaning.workspace import Place, Read, Workspace


def solution_claim(workspace: Workspace, read: Read, place: Place, span: Span) -> Step | None:
    """`read` is x = a, or x = a and x = b from a ±."""
    solutions = read.tree.args if read.tree.op == "and" else (read.tree,)
    unknown, now = solutions[0].args[0], workspace.scope.now
    recent = [
        e for e in workspace.equations.latest if not e.is_definition and now.paragraph - e.fact.born.paragraph <= RECENT
    ]
    about = [equation for equation in recent if equation.tree.name == "=" and unknown.name in equation.tree.free]
    if not about or unknown.op != "sym" or unknown.args or not cues.SOLVING.search(place.words) or read.notes.guesses:
        return None
    equation = Expr.from_data(about[-1].tree.to_data())  # without its place, so that only the solution is edited
    others = equation.free - {unknown.name}
    # A solution in other symbols, or in fewer, has used something else too.
    if any(one.name != "=" or one.args[1].free != others for one in solutions) or equation.has("call", "diff"):
        return None
    satisfied = joined("and", [substitute(equation, {unknown.name: one.args[1]}) for one in solutions])
    is_rounded = any(part.op == "num" and "." in part.name for part in read.tree.walk())
    stance = Stance("none" if is_rounded else "firm", "undecided", "only for some", "percproof: assume $...$")
    step = checked(workspace, Claim(Read(satisfied, read.notes), span, place, stance=stance))
    step.facts = tuple((*facts, about[-1].fact) for facts in step.facts)
    return replace(step, role="definition", tree=read.tree, message="it must satisfy the equation that it solves")
