"""A value for the unknown of an equation or a system claims to satisfy it, and a solved inequality to be the same."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from msgspec.structs import replace

from percproof.expr.binding import free_names
from percproof.expr.tree import ZERO, Expr, joined, literal, node, num, rel, sym
from percproof.facts.store import RECENT
from percproof.knowledge.objectives import SENSES
from percproof.knowledge.roles import Context, Line, RoleClaim, Variant, is_glue, unplaced
from percproof.knowledge.unknowns import (
    Answer,
    Point,
    all_of,
    answer_in,
    assigned,
    degree,
    is_numbered,
    is_one_exercise,
    may_be_an_answer,
    minus,
    name_of,
    other_values,
    put,
    unknown_for,
)
from percproof.prose.phrases import grammar
from percproof.prose.places import Place

_SATISFIES = "it must satisfy the equation that it solves"


def as_solution(context: Context) -> RoleClaim | None:
    answer = answer_in(context)
    if answer is None or not (may_be_an_answer(context) or context.introduction[0] == "root"):
        return None
    if context.line.said & SENSES:  # it claims more than that
        return None
    if context.introduction[0] == "root" and (named := _named(context)):
        return _checked(context, answer, named, is_posed=True)
    if answer.head is None and context.introduction[0] != "root":
        return None
    equations = [line for line in context.earlier if _is_about(context, line, answer)]
    posed = next((line for line in equations if _is_posed(line)), None)
    if posed and (found := _checked(context, answer, _system_of(context, posed), is_posed=True)):
        return found
    return _checked(context, answer, equations[:1], is_posed=False) if equations else None


def _named(context: Context) -> list[Line]:
    """The equation, or the expression, in "the roots of ... are"."""
    for place in context.introduction[1]:
        if place.mention.clause.signs:
            return [line for line in context.earlier if line.place is place and line.is_equation][:1]
        if tree := context.read(place):
            variables = context.table.parameters(tree.name) if tree.op == "sym" else None
            return [Line(rel(node("call", tree, *variables) if variables else tree, "=", ZERO), place, place.span, "=")]
    return []


def _is_about(context: Context, line: Line, answer: Answer) -> bool:
    if not line.is_equation or line.tree.has("diff", "expect", "prob") or "constraint" in line.said:
        return False
    head, body = line.tree.args
    if head == answer.head and head not in body.walk() and (body.op == "sym" or not context.listed[1:]):
        return False  # the same thing is given a value again
    is_definition = (
        head not in body.walk() if head.op == "sym" else context.table.is_function(name_of(head)) and bool(body.free)
    )
    if (is_definition and line.place.role != "goal") or (line.start is not None and body != ZERO):
        return False
    # "Solving for r" may reach an r that is inside a definition.
    whole = context.expanded(line.tree, answer.head.free) if answer.head and "solve" in context.line.said else line.tree
    return answer.head is None or bool(assigned(answer, answer.values[0], node("row", line.tree, whole)))


def _is_posed(line: Line) -> bool:
    return line.place.role == "goal" or (
        "solve" in line.said and line.place.role != "claim" and "answer" not in line.said
    )


def _system_of(context: Context, member: Line) -> list[Line]:
    """The equations that are listed with it, as far as there are symbols for them. The rest are its working."""
    beside = [
        line for line in context.earlier[::-1] if line.place.sentence is member.place.sentence and line.is_equation
    ]
    lines: list[Line] = []
    for line in (one for one in beside if _is_posed(one) and one.start is None and not _is_listed(context, one)):
        if lines and (line.place.mention.clause.lead.endswith("arrow") or not is_glue(line.place.mention.before)):
            if member in lines or line.place.mention.clause.lead.endswith("arrow"):
                break
            lines = []
        lines.append(line)
    if "solve for" in member.said:  # one unknown takes one equation
        return lines[:1] or [member]
    return lines[: max(len({one for line in lines for one in line.tree.find("sym")}), 1)] or [member]


def _is_listed(context: Context, line: Line) -> bool:
    """It is another part of the same answer."""
    return line.place in context.listed and line.head.op == "sym" and "answer" in line.said


def _checked(context: Context, answer: Answer, lines: Sequence[Line], *, is_posed: bool) -> RoleClaim | None:
    written = all_of(line.tree for line in lines)
    answered = free_names(
        *(line.head for line in context.since(lines[0]) if line.head.op == "sym" and not line.place.is_premise)
    )
    held = written.free & (answered | free_names(*assigned(answer, answer.values[0], written)))
    problem = context.expanded(written, held)
    if answer.head is None and len(problem.free) == 1:
        answer = Answer(sym(min(problem.free)), answer.values)
    points = [assigned(answer, value, problem) for value in answer.values]
    if not all(points) or problem.has("call", "diff") or any("'" in name or "dot{" in name for name in problem.free):
        return None
    held |= {unknown.name for unknown in points[0]}
    used = free_names(*(context.expanded(value, held) for point in points for value in point.values()))
    between = [line for line in context.since(lines[0]) if line not in lines and line.place not in context.listed]
    distance = context.place.sentence.moment.paragraph - (between or lines)[0].place.sentence.moment.paragraph
    if not used <= problem.free or distance > RECENT or not is_one_exercise(context, lines[0]):
        return None
    is_certain = _is_certain(context, lines, between, points[0], is_posed=is_posed)
    others = other_values(context, problem, lines[-1], points[0])
    statement = all_of(put(problem, others | point) for point in points)
    powers = (one.args for value in points[0].values() for one in value.find("pow") if one.args[1].has("div"))
    real = tuple(rel(unplaced(base), ">", ZERO) for base, power in powers if base.free and power.free)
    role = RoleClaim(statement, _SATISFIES, is_certain, held, real, problem=tuple(lines))
    if lines[1:] and not points[1:]:
        return _of_system(context, role, problem, points[0], used)
    if others or not context.expanded(statement, held).free <= used:  # it has used something else too
        return replace(role, is_certain=False) if used or (others and is_posed) else None
    return replace(role, variants=_rounded(problem, points))


def _is_certain(
    context: Context, lines: Sequence[Line], between: Sequence[Line], point: Point, *, is_posed: bool
) -> bool:
    place, said, problem = context.place, context.line.said, all_of(line.tree for line in lines)
    members = {one for value in point.values() for one in value.find("sym") if one.args and is_numbered(one)}
    if any(not line.tree.free <= problem.free for line in between) or not members <= set(problem.find("sym")):
        return False
    if not lines[1:] and _follows_and(lines[0].place):
        return False  # it is one equation of several
    if "answer" in said or context.introduction[0] == "root":
        return is_posed or not between
    heads = (line.head for line in between if line.is_equation and line.place.sentence is not place.sentence)
    if any(head.op == "sym" and unknown_for(head, problem) in point for head in heads):
        return False  # it has been answered already
    is_drawn = place.role == "claim" or "derives" in place.leading or "Rightarrow" in place.mention.clause.lead
    if is_posed and "solve" in lines[0].said:
        return is_drawn or "solve" in said or place.mention.formula.display
    # Else it is only the line before, which may be another case, or a step of a recurrence.
    is_alone = not (_follows_and(place) or any(one.args for one in point))
    return is_alone and not between and (is_drawn or "solve" in said)


def _follows_and(place: Place) -> bool:
    return is_glue(place.mention.before) and bool(grammar("<and>").search(place.mention.before))


def _of_system(context: Context, role: RoleClaim, system: Expr, point: Point, used: set[str]) -> RoleClaim:
    """Where the system is linear it settles each unknown alone, so that a right value is not blamed for a wrong one."""
    equations = system.args if system.op == "and" else (system,)
    unknowns = {one for one in system.find("sym") if one.name not in used}
    names = frozenset(one.name for one in unknowns)
    alone = all_of(rel(unknown, "=", value) for unknown, value in point.items())
    is_complete = context.expanded(role.statement, names).free <= used
    role = replace(role, held=role.held | names, description="it must satisfy the system that it solves")
    if len(unknowns) == len(equations) and all(degree(one, names) == 1 for one in equations):
        return replace(role, statement=alone, assuming=equations, variants=(Variant(role.statement),) * is_complete)
    variants = (Variant(alone, equations, needs_proof=True),)
    return replace(role, is_certain=role.is_certain and is_complete, variants=variants)


def _rounded(problem: Expr, solutions: Sequence[Point]) -> tuple[Variant, ...]:
    """A decimal may be right to the digits shown: then the two sides change places within one of its last."""
    crossings = []
    for unknown, value in (pair for values in solutions for pair in values.items()):
        digits = [len(part.name.partition(".")[2]) for part in value.find("num") if "." in part.name]
        if not digits or problem.op != "rel":
            return ()
        unit = num(Fraction(1, 10 ** min(digits)))
        unit = unit if literal(value) is not None else node("mul", num(10), unit)  # the error may be magnified
        gaps = [put(minus(*problem.args), {unknown: end}) for end in (minus(value, unit), node("add", value, unit))]
        crossings.append(rel(node("mul", *gaps), "<=", ZERO))
    return (Variant(all_of(crossings), excuse="it is right to the digits shown"),)


def as_solved_inequality(context: Context) -> RoleClaim | None:
    line, place = context.line, context.place
    posed = next(
        (one for one in context.earlier if one.tree.op == "rel" and "solve" in one.said and _is_posed(one)), None
    )
    if line.sign != "inequality" or posed is None or posed.tree.name[0] not in "<>" or posed.place is place:
        return None
    asked = [one for one in context.earlier if one.place is posed.place]
    problem = unplaced(all_of(one.tree for one in asked[::-1]))
    if (
        len(problem.free) != 1
        or line.tree.free != problem.free
        or line.tree == problem
        or not may_be_an_answer(context)
    ):
        return None
    if any(one.tree.free - problem.free for one in context.since(posed)) or not is_one_exercise(context, posed):
        return None
    parts = [line.tree if one is place else context.condition(one) for one in context.listed]
    has_or = any(grammar("<or>").search(one.mention.before) for one in context.listed[1:])
    if not has_or:  # the lines of its working
        parts = [line.tree]
    whole = joined("or", [part for part in parts if part is not None])
    is_linear = all(degree(one.tree, problem.free) == 1 for one in asked)
    is_alone = has_or or not any(grammar("<and>").search(one.mention.before) for one in context.listed[1:])
    is_drawn = place.role == "claim" or "derives" in place.leading or place.mention.formula.display
    is_single = len({one.place.span for one in context.earlier if one.place.sentence is posed.place.sentence}) == 1
    return RoleClaim(
        node("iff", problem, whole),
        "it must have the same solutions as the inequality that it solves",
        is_alone and is_single and None not in parts and ("answer" in line.said or (is_linear and is_drawn)),
        problem.free,
        problem=tuple(asked),
    )
