"""A formula for the unknown function of a differential equation claims to satisfy it, and its initial values."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from percproof.expr.binding import free_names, substitute
from percproof.expr.printing import to_latex
from percproof.expr.tree import ZERO, Expr, node, rel, sym
from percproof.knowledge.roles import Context, Line, RoleClaim, Variant, unplaced
from percproof.knowledge.unknowns import all_of, is_numbered, is_one_exercise, may_be_an_answer, minus, rewritten
from percproof.latex.spelling import plain, stem

_DOTTED = re.compile(r"\\(d+)ot\{(.*)\}")
_HOMOGENEOUS = re.compile(r"_\{(?:\\text\{)?(?:c|h|hom\w*)\}")
_CONSTANTS = set("cCAaBbDKk")
_VARIABLES = ("x", "t", "s", "r", "z", r"\theta")


class _Function(Struct, frozen=True):
    variables: tuple[Expr, ...]
    body: Expr


def _derivative_of(name: str) -> tuple[str, int]:
    """y and 2, for y'' or ÿ."""
    if dotted := _DOTTED.fullmatch(name):
        return dotted[2], len(dotted[1])
    return name.rstrip("'"), len(name) - len(name.rstrip("'"))


def _differentiated(tree: Expr) -> set[str]:
    """The functions of which it has a derivative."""
    names = {base for name in tree.free for base, order in [_derivative_of(name)] if order}
    operands = (part.args[0] for part in tree.find("diff"))
    return names | {one.args[0].name if one.op == "call" else one.name for one in operands if one.op in ("sym", "call")}


class _Problem(Struct, frozen=True):
    line: Line  # the equation for the answer's function
    names: frozenset[str]  # the functions of its system
    is_sure: bool  # that it is the one meant


def as_function_that_solves(context: Context) -> RoleClaim | None:
    line, head = context.line, context.line.head
    if not line.is_equation or line.start is not None or not may_be_an_answer(context) or "trial" in line.said:
        return None
    written, *arguments = head.args if head.op == "call" else (head,)
    name, body = stem(written.name), line.tree.args[1]
    if written.op != "sym" or any(one.op != "sym" or one.args for one in arguments):
        return None
    if body.has("antiderivative") or _mentions(body, {name}) or (problem := _problem(context, name)) is None:
        return None
    body = context.table.expanded(body) if problem.names.isdisjoint(body.free) else body
    variables = tuple(arguments) or _variable(problem.line.tree, body, problem.names)
    if free_names(*variables).isdisjoint(body.free):
        return None
    return _checked(context, problem, written, _Function(variables, body))


def _problem(context: Context, name: str) -> _Problem | None:
    """The newest equation that was posed, and not derived on the way to the answer."""
    equations = [one for one in context.earlier if _is_equation_for(one, name)]
    posed = [one for one in equations if one.place.role in ("goal", "let") or "differential" in one.nearby]
    posed = [one for one in posed[:1] if one.tree.free >= equations[0].tree.free and _leads_to(one, equations[0])]
    if not (line := next(iter(posed or equations), None)):
        return None
    beside = [one for one in context.earlier if one.place.sentence is line.place.sentence and _is_equation_for(one, "")]
    is_sure = sum(one in equations for one in beside) == 1 and is_one_exercise(context, line)
    return _Problem(line, frozenset[str]().union(*(_differentiated(one.tree) for one in beside)), is_sure)


def _leads_to(posed: Line, derived: Line) -> bool:
    is_drawn = derived.place.role == "claim" or "derives" in derived.place.leading
    return posed is derived or posed.place.sentence is derived.place.sentence or is_drawn


def _checked(context: Context, problem: _Problem, written: Expr, function: _Function) -> RoleClaim | None:
    line, name, names = context.line, stem(written.name), problem.names
    functions = _others(context, names - {name}, function.variables, problem.line) | {name: function}
    held = names | free_names(*function.variables)
    held |= {one for one in problem.line.tree.free if _derivative_of(one)[0] in names}
    equation = context.expanded(problem.line.tree, held)
    solved, unforced = (_with(equation, functions | {name: one}) for one in (function, replace(function, body=ZERO)))
    if _mentions(solved, names):
        return None
    homogeneous = rel(minus(*solved.args), "=", minus(*unforced.args))
    is_part = written.name != name  # as y_p, y_h and y_1 are
    is_homogeneous = "homogeneous" in line.said or bool(_HOMOGENEOUS.search(to_latex(written)))
    values = [] if is_part or is_homogeneous else _initial_values(context, problem.line, names)
    given = free_names(equation, *(one.tree for one in values)) | held
    constants = {one for one in function.body.find("sym") if one.name in function.body.free - given}
    conditions = [] if constants else [_with(unplaced(one.tree), functions) for one in values]
    conditions = [one for one in conditions if not one.has("call")]
    statement = homogeneous if is_homogeneous else all_of([solved, *conditions])
    positive = tuple(rel(one, ">", ZERO) for one in function.variables)
    excuses = [Variant(statement, positive, "it holds for positive arguments")]
    if conditions and line.said & {"particular", "general"}:
        excuses.append(Variant(solved, excuse="it may not be meant to meet the initial values"))
    if is_part or "general" in line.said:
        excuses.append(Variant(homogeneous, excuse="it solves the homogeneous equation"))
    # Any other new symbol, or a coefficient that it lacks, may have a value that we do not know.
    is_general = all(plain(one.name) in _CONSTANTS and is_numbered(one) for one in constants)
    is_general &= len(constants) <= _order(equation) * len(names) * (is_homogeneous or not is_part)
    is_known = equation.free - held <= free_names(*(one.body for one in functions.values())) and not solved.has("call")
    is_drawn = line.place.role == "claim" or line.place.mention.formula.display or not line.place.sentence.has_words
    is_said = bool(line.said & {"answer", "solve"}) or (is_drawn and bool(values or "solve" in problem.line.said))
    return RoleClaim(
        statement,
        "it must satisfy the differential equation" + " and its initial values" * bool(conditions),
        is_said and problem.is_sure and is_general and is_known and "trial" not in line.nearby,
        held,
        problem=(problem.line, *(values if conditions else ())),
        variants=tuple(excuses),
    )


def _mentions(tree: Expr, names: Collection[str]) -> bool:
    return any(_derivative_of(one)[0] in names for one in tree.free)


def _is_equation_for(line: Line, name: str) -> bool:
    """A derivative that is worked out from a formula, or is given at one point, is no equation to solve."""
    if not line.is_equation or line.start is not None or _is_initial_value(line.tree):
        return False
    names = _differentiated(line.tree)
    return name in names if name else bool(names)


def _is_initial_value(tree: Expr) -> bool:
    head = tree.args[0]
    points = head.args[2:] if head.op == "subs" else head.args[1:] if head.op == "call" else ()
    return any(
        not one.free or (one.op == "sym" and one.args and is_numbered(one)) or one.name in ("a", "b", "L")
        for one in points
    )


def _initial_values(context: Context, posed: Line, names: frozenset[str]) -> list[Line]:
    lines = (one for one in context.earlier if one.is_equation and one.start is None and _is_initial_value(one.tree))
    own = (one for one in lines if _mentions(one.head, names))
    return [one for one in own if one.place.sentence.moment.sentence >= posed.place.sentence.moment.sentence]


def _variable(equation: Expr, body: Expr, names: frozenset[str]) -> tuple[Expr, ...]:
    written = [part.args[1] for part in equation.find("diff") if part.args[1].name in body.free]
    usual = [sym(name) for name in _VARIABLES if name in body.free - names]
    return tuple(dict.fromkeys(written)) or tuple(usual[:1])


def _others(context: Context, names: frozenset[str], variables: Sequence[Expr], posed: Line) -> dict[str, _Function]:
    """The other functions of a system, from the lines since and from the rest of the sentence."""
    pairs = [one.tree.args for one in context.since(posed)[::-1] if one.is_equation and not _is_initial_value(one.tree)]
    for place in context.own[context.place.position + 1 :] if names else ():
        if (tree := context.condition(place)) and tree.name == "=":
            pairs.append(tree.args)
    heads = ((head.args[0] if head.op == "call" else head, body) for head, body in pairs)
    return {head.name: _Function(tuple(variables), unplaced(body)) for head, body in heads if head.name in names}


def _with(tree: Expr, functions: Mapping[str, _Function]) -> Expr:
    def value(part: Expr) -> Expr | None:
        if part.op == "subs" and part.args[1].op == "diff" and part.args[1].args[0].op in ("sym", "diff"):
            inner = _with(part.args[1], functions)  # y'(0), read in a variable that may not be the answer's
            return part.with_args(inner.args[1], inner, part.args[2])
        if part.op == "diff" and (function := functions.get(_operand(part).name)) and not function.variables[1:]:
            return node("diff", _with(part.args[0], functions), function.variables[0])
        symbol = part.args[0] if part.op == "call" else part
        name, order = _derivative_of(symbol.name)
        if symbol.op != "sym" or (function := functions.get(name)) is None:
            return None
        body = function.body
        for _ in range(order):
            body = node("diff", body, function.variables[0])
        arguments = zip(function.variables, part.args[1:] if part.op == "call" else (), strict=False)
        return substitute(body, {variable.name: given for variable, given in arguments if variable != given})

    return rewritten(tree, value)


def _operand(derivative: Expr) -> Expr:
    return _operand(derivative.args[0]) if derivative.op == "diff" else derivative


def _order(tree: Expr) -> int:
    own = _derivative_of(tree.name)[1] if tree.op == "sym" else int(tree.op == "diff")
    return own + max(map(_order, tree.args), default=0)
