"""The function that an optimum or a step of a method is about, and its derivatives."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from msgspec import Struct
from msgspec.structs import replace

from percproof.expr.binding import free_names
from percproof.expr.tree import ZERO, Expr, node
from percproof.knowledge.objects import split_given
from percproof.knowledge.roles import TABLE, Context, Line, unplaced
from percproof.knowledge.unknowns import name_of, unknown_for
from percproof.latex.spelling import plain
from percproof.prose.phrases import features, grammar
from percproof.prose.places import places

SENSES = frozenset({"minimise", "maximise"})
_ESTIMATE = re.compile(r"[_^]\{(?:\\text\{)?(M ?L(?: ?E)?|M ?A ?P)\}", re.IGNORECASE)


class Objective(Struct, frozen=True):
    body: Expr  # as written
    variables: tuple[Expr, ...]  # as far as they are known
    line: Line
    is_sure: bool = True  # that it is the one meant
    sense: str = ""

    def in_full(self, context: Context, held: frozenset[str] = frozenset()) -> Expr:
        """With its definitions put in, but not the answers that have been found for it since."""
        answers = [
            line.tree.args[0] for line in context.since(self.line) if line.is_equation and not line.place.is_premise
        ]
        return context.expanded(
            self.body, held | free_names(*self.variables, *(one for one in answers if one.op == "sym"))
        )


class Slope(Struct, frozen=True):
    tree: Expr
    line: Line


def objectives(context: Context) -> Iterator[Objective]:
    """The likeliest first: what its sentence names, what was optimised or differentiated, and what was defined."""
    for place in reversed(context.own[: context.place.position]):
        is_named = grammar(r"<of objective>\s*$", TABLE).search(place.mention.before)
        if is_named and (head := context.read(place)) and head.free and not head.has("diff"):
            found = _called(context, head, Line(head, place, place.span))
            formula = context.read(place, 1) if place.mention.clause.signs == ("=",) and head.op == "call" else None
            yield replace(found, body=formula) if formula and formula.free else found
    defined: list[Line] = []
    for line in context.earlier:
        if line.tree.op in SENSES:
            found = _called(context, line.tree.args[0], line)
            yield replace(found, variables=line.tree.args[1:] or found.variables, sense=line.tree.op)
        elif line.is_equation and line.head.op == "diff":
            found = _called(context, line.head.args[0], line)
            yield replace(found, is_sure=bool(found.variables))
        elif likelihood := _likelihood(context, line):
            yield likelihood
        elif line.is_equation and line.start is None and _is_scalar_formula(context, line.head):
            defined.append(line)
    used = free_names(*(line.tree.args[1] for line in defined))
    outermost = {line.head: line for line in defined[::-1] if name_of(line.head) not in used}
    for head, line in reversed(outermost.items()):
        yield replace(_called(context, head, line), is_sure=len(outermost) == 1)
    yield from () if outermost else _just_before(context)


def _just_before(context: Context) -> Iterator[Objective]:
    """The formula, or the bound, that "this is minimised by" speaks of."""
    place, unknown = context.place, context.line.head
    if not context.line.said & SENSES or "refers back" not in context.line.said or unknown.op != "sym":
        return
    for other in [*(places(place.preceding) if place.preceding else ()), *context.own[: place.position]][::-1]:
        body = context.read(other, -1) if not other.is_premise else None
        if body and body.op == "add" and (variable := unknown_for(unknown, body)):
            yield Objective(body, (variable,), Line(body, other, other.span))
            return


def _likelihood(context: Context, line: Line) -> Objective | None:
    """A formula that defines no function, as those of p(θ | D) ∝ ..., log L(θ) = ... and -log p(x | θ) = ... do."""
    if line.tree.op != "rel" or line.sign not in ("=", r"\propto") or not is_explicit(body := line.tree.args[1]):
        return None
    head = line.head.args[0] if line.head.op == "neg" else line.head
    head = head.args[0] if head.op == "fn" and head.name == "log" else head
    if (
        head.op != "call"
        or (line.sign == "=" and context.table.definitions(name_of(head)))
        or not body.free & head.free
    ):
        return None
    said, given = said_of(context), split_given(name_of(head))[1]
    outcomes = free_names(*head.args[1 : len(head.args) - given]) if given or line.sign != "=" else set()
    is_posterior = not set(map(plain, outcomes)).isdisjoint(map(plain, context.line.head.free))
    sense = "" if "estimate" not in said else "minimise" if line.head.op == "neg" else "maximise"
    return Objective(body, (), line, is_posterior == ("posterior" in said), sense)


def said_of(context: Context) -> frozenset[str]:
    """The features of an answer's sentence, and what a label such as that of θ_MAP says."""
    labels = (found[1] for name in context.line.head.free if (found := _ESTIMATE.search(name)))
    return context.line.said.union(*(features(TABLE, f"{label.replace(' ', '')} estimate") for label in labels))


def _is_scalar_formula(context: Context, head: Expr) -> bool:
    """It is neither one of a family, nor the value of a symbol in another formula."""
    known = context.table.definitions(name_of(head)) if head.op in ("sym", "call") else []
    bodies = (line.tree.args[1] for line in context.earlier if line.is_equation and line.head != head)
    is_value = head.op == "sym" and any(unknown_for(head, body) for body in bodies)
    return bool(known and known[-1].body.free) and "#" not in name_of(head) and not is_value


def _called(context: Context, tree: Expr, line: Line) -> Objective:
    if tree.op == "sym" and (parameters := context.table.parameters(tree.name)):
        tree = node("call", tree, *parameters)
    return Objective(tree, tuple(unplaced(one) for one in tree.args[1:] if tree.op == "call" and one.op == "sym"), line)


def is_explicit(body: Expr) -> bool:
    return not body.has("call", "expect", "prob", "diff")


def is_objective(body: Expr) -> bool:
    return is_explicit(body) and body.op not in ("sym", "matrix")


def _variable(derivative: Line) -> Expr:
    """A derivative by σ² vanishes where the one by σ does."""
    by = derivative.head.args[1]
    return unplaced(by.args[0] if by.op == "pow" else by)


def _is_dynamic(line: Line) -> bool:
    """A differential equation, whose critical points are something else."""
    if line.is_equation and line.head.op == "diff":
        return name_of(line.head.args[0]) in line.tree.args[1].free and line.head.args[1].name in (
            "t",
            line.head.args[0].name,
        )
    return line.is_equation and line.head.op == "sym" and (line.head.name.endswith("'") or "dot{" in line.head.name)


def is_about_slopes(context: Context, slopes: Mapping[Expr, Slope]) -> bool:
    """They include the newest derivative, and no differential equation stands beside them."""
    newest = [_variable(line) for line in context.earlier if line.head.op == "diff"][:1]
    return slopes.keys() >= set(newest) and not any(map(_is_dynamic, context.earlier))


def written_slopes(context: Context) -> dict[Expr, Slope]:
    """The newest derivative by each variable: the true one if its function is known, or else as the author has it."""
    lone = (place for place in context.own if not place.mention.clause.signs)
    lines = [*(Line(tree, place, place.span) for place in lone if (tree := context.read(place))), *context.earlier]
    lines = [line for line in lines if line.head.op == "diff" and line.head.args[0].op != "diff"]
    held = frozenset(_variable(line).name for line in lines)
    found: dict[Expr, Slope] = {}
    for line in lines:
        body, by = context.expanded(line.head.args[0], held), _variable(line)
        sides = [side for side in line.tree.args[::-1] if line.is_equation and side != ZERO and side.op != "diff"]
        if _is_dynamic(line) and not is_objective(body):
            continue
        if by.name in body.free and is_objective(body):
            found.setdefault(by, Slope(node("diff", body, by), line))
        elif sides and by.name in (slope := context.expanded(sides[0], held)).free and is_explicit(slope):
            found.setdefault(by, Slope(slope, line))
    return found
