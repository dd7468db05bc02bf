"""What comes of setting a derivative to zero claims to be stationary. A minimiser claims that no point is lower."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import takewhile

from msgspec.structs import replace

from percproof.expr.binding import free_names
from percproof.expr.tree import TWO, ZERO, Expr, node, rel, sym
from percproof.goals import Variable
from percproof.knowledge.objectives import (
    SENSES,
    Objective,
    Slope,
    is_about_slopes,
    is_objective,
    objectives,
    said_of,
    written_slopes,
)
from percproof.knowledge.roles import TABLE, Context, Line, RoleClaim, Variant, unplaced
from percproof.knowledge.unknowns import (
    Answer,
    Point,
    all_of,
    answer_in,
    assigned,
    in_terms_of,
    is_one_exercise,
    may_be_an_answer,
    minus,
    other_values,
    put,
    put_everywhere,
)
from percproof.latex.spelling import letters, plain, stem
from percproof.prose.phrases import grammar
from percproof.prose.statements import bounds_on

_MULTIPLIERS = (r"\lambda", r"\alpha", r"\nu", r"\mu", r"\beta", r"\gamma")
_RATES = {r"\eta", r"\alpha", r"\gamma"}
_KINKS = {"abs", "max", "min", "sgn", "floor", "ceil", "indicator"}
_ZEROING = {"to zero", "stationary"}
_WORKING = 8  # lines
_LOCAL = "it is a stationary point, and may be the best only nearby, or under conditions that are not stated"


def as_optimum(context: Context) -> RoleClaim | None:
    line, answer = context.line, answer_in(context)
    if line.sign == "arg":
        problem, value = line.tree.args
        goal = Objective(problem.args[0], problem.args[1:], replace(line, tree=problem), sense=problem.op)
        is_value = len(goal.variables) == 1 and goal.variables[0].name not in value.free
        return _extreme(context, Answer(goal.variables[0], (value,)), goal) if is_value else None
    is_introduced, is_said = context.introduction[0] == "optimum", said_of(context) & {*SENSES, "optimum", "estimate"}
    is_located = bool(grammar(r"<attained>\s*$", TABLE).search(context.listed[0].mention.before))
    is_zero = any(one.place.sentence is line.place.sentence and _is_zero_slope(one) for one in context.earlier[:1])
    is_zero |= _vanishes(context)
    is_located &= bool(is_said or is_zero or "stationary" in line.said) and context.listed[0].position == _first_value(
        context
    )
    is_located |= line.place.role == "goal" and "stationary" in line.said and line.place.mention.formula.display
    if answer is None or not (is_introduced or (answer.head and (may_be_an_answer(context) or is_located))):
        return None
    working = takewhile(lambda one: one.tree.op not in SENSES and one.head.op != "call", context.earlier[:_WORKING])
    is_flat = _vanishes(context) or any(_sets_to_zero(context, one) for one in (line, *working))
    is_marked = answer.head is not None and ("*" in answer.head.name or r"\hat" in answer.head.name)
    is_labelled = answer.head is not None and r"\text" in answer.head.name
    # "The minimiser is" claims more than that it is stationary, however it was found.
    for goal in objectives(context) if not is_flat or (line.said & SENSES and not line.said & _ZEROING) else ():
        is_posed = goal.sense or (goal.variables and goal.line.said & SENSES)
        is_asked = is_posed and ("answer" in line.said or is_marked)
        if (is_said or is_asked) and (found := _extreme(context, answer, goal)):
            return found
        is_possible = goal.variables and line.tree.args[-1:] and ("answer" in line.said or is_marked or is_labelled)
        if is_possible and not is_flat and (found := _extreme(context, answer, goal)) and found.is_certain:
            return replace(found, is_certain=False)
    if is_flat:
        return _stationary(context, answer)
    is_next = line.sign == "=" and any(one.head.op == "diff" and one.is_equation for one in context.earlier[:1])
    found = _stationary(context, answer) if is_next and answer.values[0].free else None
    return replace(found, is_certain=False) if found and found.is_certain else None


def _vanishes(context: Context) -> bool:
    """The derivative just before it is said to be zero there."""
    now = context.place.sentence.moment.sentence
    last = (one for one in context.earlier[:1] if now - one.place.sentence.moment.sentence <= 1)
    return "vanishes" in context.line.said and any(one.head.op == "diff" for one in last)


def _first_value(context: Context) -> int:
    """Of the sentence's equations that give a symbol a value. A later one, after "at", is a case of something else."""
    heads = ((place, context.read(place)) for place in context.own if place.mention.clause.signs == ("=",))
    return next((place.position for place, head in heads if head and head.op in ("sym", "matrix")), -1)


def _sets_to_zero(context: Context, line: Line) -> bool:
    is_of_a_slope = "derivative" in line.nearby or any(one.head.op == "diff" for one in context.earlier[:3])
    is_of_a_slope |= any(one.clause.sides[0].has("derivative", "prime") for one in line.place.sentence.mentions)
    return _is_zero_slope(line) or "stationary" in line.nearby or ("to zero" in line.nearby and is_of_a_slope)


def _is_zero_slope(line: Line) -> bool:
    return line.is_equation and line.head.op == "diff" and line.tree.args[1] == ZERO


def _points(context: Context, answer: Answer, goal: Objective) -> tuple[Expr, list[Point]]:
    """The objective in full, and the values that the answer gives to its variables, if it does."""
    body = goal.in_full(context, answer.head.free if answer.head else frozenset())
    variables = goal.variables or tuple(body.find("sym")[:1] if len(body.free) == 1 else ())
    if answer.head is None and len(variables) == 1:
        answer = Answer(variables[0], answer.values)
    points = [assigned(answer, value, body) for value in answer.values]
    is_variable = not variables or all(one.name in free_names(*variables) for point in points for one in point)
    return body, points if all(points) and is_variable and is_objective(body) else []


def _slopes(body: Expr, variables: Sequence[Expr], line: Line) -> dict[Expr, Slope]:
    return {one: Slope(node("diff", body, one), line) for one in map(unplaced, variables)}


def _stationary(context: Context, answer: Answer) -> RoleClaim | None:
    slopes, is_sure = written_slopes(context), True
    whole = node("row", *slopes, *(slope.tree for slope in slopes.values()))
    points = [assigned(answer, value, whole) for value in answer.values]
    if not (all(points) and points[0].keys() <= slopes.keys()):
        found = ((goal, *_points(context, answer, goal)) for goal in objectives(context))
        if (first := next((one for one in found if one[2]), None)) is None:
            return None
        goal, body, points = first
        if all(_degree(body, {one.name for one in point}) == 1 for point in points):
            return None  # its own derivative cannot give a multiplier, so another's did
        slopes, is_sure = _slopes(body, [*points[0], *goal.variables], goal.line), goal.is_sure
    role, is_sure = _flat(context, points, slopes), is_sure and is_about_slopes(context, slopes)
    is_sure &= not _is_constrained(context, slopes) or _has_multiplier(free_names(*points[0].values()), slopes)
    return replace(role, is_certain=role.is_certain and is_sure)


def _degree(tree: Expr, names: set[str]) -> int:
    """In these symbols, or at least 2 where it is no polynomial."""
    if tree.op == "sym" or not tree.free & names:
        return int(tree.name in names)
    degrees = [_degree(child, names) for child in tree.args]
    if tree.op in ("mul", "dot"):
        return sum(degrees)
    return max(degrees) if tree.op in ("add", "neg", "sum") or tree.name == "transpose" else 2


def _flat(context: Context, points: Sequence[Point], slopes: Mapping[Expr, Slope]) -> RoleClaim:
    """The derivatives vanish at each point. Other variables have their answers, or any value, or are stationary too."""
    own, held = points[0], frozenset(one.name for one in slopes)
    conditions, line = all_of(rel(slopes[one].tree, "=", ZERO) for one in own), slopes[next(iter(own))].line
    rest = {one: slope for one, slope in slopes.items() if one not in own and one.name in conditions.free}
    others = {one: value for one, value in other_values(context, conditions, line, own).items() if one in rest}
    alone, together = (all_of(put(conditions, extra | point) for point in points) for extra in ({}, others))
    variants = [Variant(alone)] * bool(others)
    if profile := tuple(put(rel(slope.tree, "=", ZERO), own) for slope in rest.values()):
        variants.append(Variant(alone, profile, "it holds where the other derivatives vanish too"))
    inside = tuple(put(one, others | point) for one in _domain(conditions, held) for point in points)
    new = free_names(*(context.expanded(value, held) for value in own.values())) - conditions.free
    data = set(map(plain, conditions.free))
    is_known = all(name.startswith(r"\bar") and plain(name) in data for name in new)  # a mean of the data
    is_known &= not any(name.startswith(r"\bar") and context.table.remark(name, "note") for name in together.free)
    return RoleClaim(
        together,
        "the derivative must vanish there",
        is_known and is_one_exercise(context, line),
        held,
        inside,
        problem=(line,),
        variants=tuple(replace(one, assuming=(*one.assuming, *inside)) for one in variants),
    )


def _domain(body: Expr, variables: frozenset[str]) -> list[Expr]:
    """Where λ^x is defined for every x, as a likelihood has to be. A step size that divides is positive."""
    powers = (one.args for one in body.find("pow") if one.args[0].free & variables)
    rates = free_names(*(one.args[1] for one in body.find("div"))) & variables & _RATES
    bases = [*(unplaced(base) for base, power in powers if power.free), *map(sym, sorted(rates))]
    return list(dict.fromkeys(rel(base, ">", ZERO) for base in bases))


def _positive_data(body: Expr, variables: frozenset[str], context: Context) -> tuple[Expr, ...]:
    """The counts of a likelihood: its exponents and the factors of its logarithms, where nothing gives their signs."""
    counts = [one.args[1] for one in body.find("pow") if one.args[0].free & variables]
    counts += (
        factor
        for one in body.find("mul")
        if any(part.name == "log" and part.free & variables for part in one.args)
        for factor in one.args
        if not factor.free & variables
    )
    names = sorted(free_names(*counts) & body.free - variables)
    return tuple(rel(sym(name), ">", ZERO) for name in names if "#" not in name and not context.table.knows(name))


def _is_constrained(context: Context, slopes: Mapping[Expr, Slope]) -> bool:
    lines = [context.line, *(slope.line for slope in slopes.values()), *context.earlier[:_WORKING]]
    is_tied = any(isinstance(fact.content, Expr) for one in slopes for fact in context.table.store.about(one.name))
    return is_tied or any("constraint" in one.nearby or one.sign == "constraint" for one in lines)


def _has_multiplier(names: set[str] | frozenset[str], slopes: Mapping[Expr, Slope]) -> bool:
    """Then the constraints have not been used yet."""
    known = free_names(*(slope.tree for slope in slopes.values()))
    return any(plain(name) in _MULTIPLIERS for name in known & names)


def _extreme(context: Context, answer: Answer, goal: Objective) -> RoleClaim | None:
    body, points = _points(context, answer, goal)
    if not points:
        return None
    if sense := _sense(context, goal):
        return _best(context, goal, body, points, sense)
    least, most = (_best(context, goal, body, points, one) for one in ("minimise", "maximise"))
    variants = (Variant(most.statement, most.assuming), *least.variants, *most.variants)
    return replace(least, description="it must minimise or maximise the objective", variants=variants)


def _best(context: Context, goal: Objective, body: Expr, points: Sequence[Point], sense: str) -> RoleClaim:
    slopes, sign = _slopes(body, [*points[0], *goal.variables], goal.line), "<=" if sense == "minimise" else ">="
    flat, others = _flat(context, points, slopes), other_values(context, body, goal.line, points[0])
    held = flat.held | free_names(*others)
    sentence = goal.line.place.sentence
    posed = [one for one in context.since(goal.line) if one.sign == "constraint" or _is_constraint(one, goal.line)]
    constraints = [context.expanded(one.tree, held) for one in posed]
    declared = {one: context.table.variable(one.name) or Variable(one.name) for one in points[0]}
    edges = [unplaced(bound) for one, said in declared.items() for bound in bounds_on(one, said) if "=" in bound.name]
    at = put_everywhere if constraints else put  # a constraint may tie the members of a family together
    inside = [at(one, others | point) for one in (*constraints, *edges) for point in points]
    values = [at(body, others | point) for point in points]
    best = all_of([*inside, *(rel(value, sign, body) for value in values)])
    domain = (*flat.assuming, *_domain(body, held), *_positive_data(body, held, context))
    role = RoleClaim(
        best, f"it must {sense} the objective", flat.is_certain and goal.is_sure, held, domain, flat.problem
    )
    if constraints:
        # Whether an inequality binds may depend on the data, of which the answer may cover only one case.
        is_whole = free_names(*values, *inside).isdisjoint(held)
        is_whole &= not free_names(*inside) or all(one.name == "=" and not _has_free_index(one) for one in constraints)
        names = sorted(name for name in body.free - held if "#" not in name and not context.table.knows(name))
        signs = [rel(sym(name), ">", ZERO) for name in names]
        role = replace(role, variants=(Variant(best, (*constraints, *signs), _LOCAL),) * bool(signs))
        later = [one for one in sentence.mentions[goal.line.place.position + 1 :] if one.clause.signs]
        later = [one for one in later if any(letters(side) & set(map(stem, held)) for side in one.clause.sides)]
        is_whole &= all(any(line.place.mention is one for line in posed) or "answer" in goal.line.said for one in later)
        is_whole &= free_names(*values) <= free_names(body, *constraints) and is_one_exercise(context, goal.line)
        return replace(role, assuming=(*domain, *constraints), is_certain=goal.is_sure and is_whole)
    is_smooth = not (edges or _has_kinks(body) or any(one.kind == "integer" or one.values for one in declared.values()))
    return replace(
        role,
        statement=all_of([flat.statement, best]) if is_smooth else best,
        is_certain=role.is_certain and not _is_constrained(context, slopes),
        variants=_local(context, flat, body, points, sign),
    )


def _has_free_index(tree: Expr) -> bool:
    return any(tree.free & free_names(*one.args) for one in tree.find("sym"))


def _is_constraint(line: Line, objective: Line) -> bool:
    """As in running text, after "subject to"."""
    is_beside = line.place.sentence is objective.place.sentence and line.place.role == "goal"
    return is_beside and line.tree.op == "rel" and "constraint" in line.said


def _has_kinks(body: Expr) -> bool:
    functions = body.find("fn")
    return body.has("cases") or any(
        one.name in _KINKS or (one.name == "norm" and one.args[1:] not in ((), (TWO,))) for one in functions
    )


def _sense(context: Context, goal: Objective) -> str | None:
    is_cost = "cost" in goal.line.said
    for said in ({goal.sense}, said_of(context), context.line.nearby, goal.line.nearby):
        if "estimate" in said:
            return "minimise" if is_cost else "maximise"
        if len(senses := SENSES & said) == 1:
            return min(senses)
    return "minimise" if is_cost else None


def _local(context: Context, flat: RoleClaim, body: Expr, points: Sequence[Point], sign: str) -> tuple[Variant, ...]:
    """A minimum often means a local one, and the signs that make a problem convex often go unsaid."""
    [unknown, *more], statement = points[0], flat.statement
    if body.free == unknown.free and not (more or unknown.args or context.table.rank(unknown.name)):
        curvature = rel(ZERO, sign, node("diff", node("diff", body, unknown), unknown))
        statement = all_of([statement, *(put(curvature, point) for point in points)])
    others = (replace(one, excuse=one.excuse or _LOCAL) for one in flat.variants)
    return Variant(statement, flat.assuming, _LOCAL), *others


def as_first_order_condition(context: Context) -> RoleClaim | None:
    """The equation that "setting the derivative to zero" gives, before it is solved."""
    line = context.line
    if not line.is_equation or line.start is not None or line.tree.has("diff", "call"):
        return None
    if line.place.is_premise and not grammar(r"<stationary> <attained>\s*$", TABLE).search(line.place.mention.before):
        return None
    is_solved = line.head.op == "sym" and line.head.name not in line.tree.args[1].free
    if is_solved or not (line.nearby & _ZEROING and _sets_to_zero(context, line)):
        return None
    slopes, is_sure = written_slopes(context), bool(line.said & _ZEROING)
    named = [context.read(formulas[0]) for found, formulas in context.phrases() if found.feature == "in the variable"]
    if not slopes and (goal := next(objectives(context), None)) and is_objective(body := goal.in_full(context)):
        variables = goal.variables or [one for one in named if one and one.op == "sym" and one.name in body.free]
        slopes, is_sure = _slopes(body, variables, goal.line), is_sure and goal.is_sure
    held = frozenset(one.name for one in slopes)
    if len(named) == 1 and named[0] in slopes and not context.own[2:]:
        slopes = {one: slope for one, slope in slopes.items() if one == named[0]}
    whole = node("row", *(slope.tree for slope in slopes.values()))
    equation = in_terms_of(whole, line.tree)
    names = context.expanded(equation, held).free
    if not (slopes and names and names <= whole.free):
        return None
    conditions = tuple(rel(slope.tree, "=", ZERO) for slope in slopes.values())
    gaps = [minus(*equation.args), minus(*equation.args[::-1])]
    gaps += node("mul", TWO, gaps[0]), node("mul", TWO, gaps[1])
    variants = [Variant(rel(gap, "=", slope.tree)) for slope in slopes.values() for gap in gaps]
    variants += [Variant(equation, (one,), needs_proof=True) for one in conditions if conditions[1:]]
    is_sure &= not _is_constrained(context, slopes) or _has_multiplier(names, slopes)
    source = next(iter(slopes.values())).line
    return RoleClaim(
        equation,
        "it must hold where the derivative vanishes",
        is_sure
        and is_about_slopes(context, slopes)
        and bool(names & held or named)
        and is_one_exercise(context, source),
        held,
        conditions,
        (source,),
        tuple(variants),
        needs_proof=True,
    )
