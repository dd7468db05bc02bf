"""Whether a relation that fails is an error, or an equation, or only lacks its context."""

from __future__ import annotations

from msgspec.structs import replace

from percproof.expr.binding import free_names, free_symbols
from percproof.expr.linear import linear
from percproof.expr.tree import EXPECTATIONS, Expr, literal, node
from percproof.meaning import cues
from percproof.meaning.doubts import ASSUME, CLAIM, doubt_about, unknown_condition
from percproof.meaning.situation import Situation
from percproof.meaning.steps import Stance

STATED = Stance("none", "given", "an assumption, or an equation to solve")
CONDITION = Stance("none", "given", "a condition")
FIRM = Stance("firm", everywhere=True)

_OPERATORS = ("diff", "integral", "limit", "sum", "prod", *EXPECTATIONS)
_BRANCHING = {"sqrt", "root", "log", "abs", "sgn", "arcsin", "arccos", "arctan", "arg", "floor", "ceil", "max", "min"}
_BRANCHING |= {"binom", "cases", "sum", "prod"}


def stance(step: Situation) -> Stance:
    if step.tentative:
        return STATED
    if step.place.is_claim_by_order:
        return FIRM
    if _is_stated(step):
        return _as_stated(step)
    if (known := _within_subject(step) or unknown_condition(step)) is not None:
        return known
    if not any(step.names):
        return _of_numbers(step)
    if step.restates:
        return _of_second_formula(step)
    if step.context.expanded.op in ("implies", "iff"):
        return _of_consequence(step)
    if step.relation.name in ("~=", "~"):
        return Stance("none", "undecided", "the text does not say in what limit this approximation is meant")
    return _of_equality(step) if step.relation.name == "=" else _of_inequality(step)


def _is_stated(step: Situation) -> bool:
    """Sums on bare numbers are checked even after "if" or "where", since nobody assumes one."""
    is_calculation = not step.read.tree.free and step.read.tree.has("add", "mul", "div", "dot", "pow", "fn")
    is_cued = step.place.cue in ("let", "where", "case", "goal") and (step.first or step.relation.name != "=")
    return is_cued and not is_calculation


def _as_stated(step: Situation) -> Stance:
    """What is "defined as" or "required to be" something in the same symbols is mostly an identity all the same."""
    if step.relation.name != "=" or not step.place.mention.formula.display:
        return STATED
    if (step.understood or step.modelled) and step.is_balanced:
        return FIRM
    is_standard = step.relation.args[0].op == "fn" and step.names[0] == step.names[1] and step.place.cue != "goal"
    return replace(STATED, strength="slip", everywhere=True) if is_standard else STATED


def _within_subject(step: Situation) -> Stance | None:
    display, is_equality = step.place.mention.formula.display, step.relation.name in ("=", "~=")
    if step.modelled:
        is_claimed = display or is_equality or step.place.cue == "claim"
        return FIRM if is_claimed else replace(CONDITION, strength="slip", everywhere=True)
    is_worked = display and (not step.first or step.relation.args[0].has("diff"))
    is_concluded = display and (step.place.cue == "claim" or cues.RESTATING.search(step.place.words))
    is_identity = is_equality and (is_concluded if step.restates else is_worked or step.is_balanced)
    return FIRM if step.understood and is_identity else None


def _of_numbers(step: Situation) -> Stance:
    written = step.read.tree
    values = {known.head for known in step.context.reading.definitions if literal(known.body) is not None}
    values |= {node("const", name="e")} if written.name in ("<=", ">=") else set()  # a degree, or an exponent
    if step.restates:
        return Stance("none", "given", "a new value")
    if written.op == "rel" and all(literal(side) is not None or side in values for side in written.args):
        return Stance("none", "given", "another case, or a contradiction on purpose")
    if not step.recent:
        return Stance("none", step.otherwise, "the values given earlier may no longer apply", CLAIM)
    return FIRM


def _of_second_formula(step: Situation) -> Stance:
    is_named = next(free_symbols(step.read.tree)).name.startswith(r"\text")
    is_same = step.understood or (step.recent and (is_named or bool(cues.RESTATING.search(step.place.words))))
    covers_cases = step.context.expanded.has("cases") and any(v.values for v in step.context.reading.variables)
    if is_same and covers_cases:
        return FIRM
    is_slip = is_same or (step.recent and step.place.cue == "claim")
    return Stance("slip" if is_slip else "none", "given", "a new definition", everywhere=True)


def _of_consequence(step: Situation) -> Stance:
    before, after = step.names
    if before != after or step.relation.name != "=" or step.context.expanded.has("call"):
        return Stance("none", "undecided", "it does not follow from that statement alone", CLAIM)
    has_one_answer = step.place.mention is step.place.sentence.mentions[-1] and not step.constrained
    is_solving = has_one_answer if len(before) == 1 else bool(cues.DERIVING.search(step.place.words))
    is_firm = is_solving and not (step.guesses or step.context.remarks)
    return Stance("firm" if is_firm else "slip", "undecided", "it may use more than that equation", CLAIM)


def _of_equality(step: Situation) -> Stance:
    (left, right), sides = step.names, step.relation.args
    if step.first and not step.is_universal and (literal(sides[1]) == 0 or _constrains_a_function(step)):
        return STATED
    slip = Stance("slip", step.otherwise, "it is not an identity, so it was taken as an equation", CLAIM, True)
    if _is_solved_back(step) and doubt_about(step) is None:
        return Stance("firm", "undecided", "only for some", ASSUME)
    if missing := sorted(_unexplained(sides[0], left, right) | _unexplained(sides[1], right, left)):
        symbol = step.shown(missing[0])
        reason = f"${symbol}$ is on one side only, and nothing says what it is"
        return replace(slip, reason=reason, hint=f"percproof: define ${symbol} = ...$")
    if not step.has_same_entries:
        return replace(slip, reason="its two sides are about different entries")
    if (doubt := doubt_about(step)) is not None:
        return replace(slip, reason=doubt)
    if (loose := _loose_symbols(step)) and not step.is_universal:
        return replace(slip, reason=f"the text may have more in mind for ${step.shown(loose[0])}$ than it says here")
    is_worked = not step.first or step.relation.has(*_OPERATORS) or cues.REWRITING.search(step.place.words)
    # In real notes, a display with the same symbols on both sides is seldom an equation.
    is_set_out = step.place.cue == "claim" or step.place.mention.formula.display
    is_linear = len(left) == 1 and all(linear(side) is not None for side in sides)
    if not (is_worked or step.is_universal or (is_set_out and not (step.place.is_solved or is_linear))):
        return slip
    # Roots, logarithms and short sums are often meant for only some values, without a word.
    has_branches = any(part.name in _BRANCHING or part.op in _BRANCHING for part in step.relation.walk())
    return Stance(
        "firm", "undecided", "only for some", ASSUME, step.is_universal or left <= step.described or not has_branches
    )


def _is_solved_back(step: Situation) -> bool:
    """ "Solving for x gives", of a definition that has just the same symbols."""
    definitions = step.context.reading.definitions
    is_same = len(definitions) == 1 and step.read.tree.free == {definitions[0].name} | definitions[0].ingredients
    return is_same and step.first and not step.relation.has("call") and bool(cues.DERIVING.search(step.place.words))


def _constrains_a_function(step: Situation) -> bool:
    """An equation in an unnamed function, unless it works out an operator on something made from that function."""
    left = step.relation.args[0]
    is_rule = left.op == "diff" and left.args[0].op not in ("call", "diff") and not step.read.notes.dependent
    return step.relation.has("call") and not is_rule


def _unexplained(side: Expr, own: set[str], other: set[str]) -> set[str]:
    """A derivative may lose a constant, and an integral or a limit of a formula in one variable too."""
    is_explicit = not side.has("call", *EXPECTATIONS) and not any("#" in n for n in own)
    losing = side.find("diff", *(("integral", "limit") if is_explicit else ()))
    return own - other - (free_names(*losing) if other and other <= own else set())


def _loose_symbols(step: Situation) -> list[str]:
    """Data, matrices, random variables and functions often have properties that were given far away, or never."""
    rich = {variable.name for variable in step.context.reading.variables if variable.shape or variable.traits}
    rich |= {part.args[0].name for part in step.relation.find("call")}
    return sorted(name for name in step.relation.free - step.described if "#" in name or name in rich)


def _of_inequality(step: Situation) -> Stance:
    left, right = step.names
    is_general = step.is_universal or bool(cues.NAMED_INEQUALITY.search(step.place.words))
    is_claimed = step.place.cue == "claim" or is_general or not step.first
    is_claimed |= step.place.mention.formula.display and bool(cues.BOUNDING.search(step.place.words))
    is_related = left & right or step.context.reading.assumptions or step.relation.has("prob")
    is_plain_bound = step.first and not (left and right)
    is_ordering = all(side.op == "sym" for side in step.relation.args) and not step.context.reading.assumptions
    if is_ordering or not is_claimed or not (is_related or is_plain_bound) or (not step.first and not (left and right)):
        return CONDITION
    counters = {variable.name for variable in step.context.reading.variables if variable.kind == "integer"}
    if (loose := sorted((left | right) - step.described - counters)) and not (is_general and left == right):
        symbol = step.shown(loose[0])
        reason = f"nothing says what ${symbol}$ ranges over"
        return Stance("none", "undecided", reason, ASSUME)
    if (doubt := doubt_about(step)) is not None or step.relation.has("call"):
        return Stance("none", "undecided", doubt or "it may depend on what kind of function this is", CLAIM)
    return FIRM
