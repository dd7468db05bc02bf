"""Makes of a claim a step that can be checked: its readings, in the order in which they are tried, and its terms."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from msgspec.structs import replace

from percproof.expr.binding import free_names
from percproof.expr.definitions import Definition, expand
from percproof.expr.printing import to_latex
from percproof.expr.tree import INFINITY, Expr, literal, node
from percproof.facts import slices
from percproof.facts.store import Equation
from percproof.goals import Doubt
from percproof.notation.ellipses import PATTERN
from percproof.steps import readings
from percproof.steps.claims import Claim
from percproof.steps.concessions import concessions, excuses
from percproof.steps.passages import Applied, Lemma
from percproof.steps.sites import Site
from percproof.steps.step import Premise, Step
from percproof.steps.terms import Terms
from percproof.symbols.defaults import doubts
from percproof.symbols.inference import Inference, Slice

_INFINITIES = (INFINITY, node("neg", INFINITY))
_OF_NUMBERS = ("pi", "re", "im", "sin", "cos", "sqrt", "log")  # no group or ring has these
_TOTAL = ("exp", "sin", "cos", "transpose", "trace", "det", "inner", "abs", "norm", "tanh", "max", "min")
_IGNORANCE = {"misread", "pattern", "doubted default", "unstated role", "unsure role", "unknown condition", "new value"}
_IGNORANCE |= {"unknown function", "undescribed", "property", "other algebra", "other arithmetic", "other entries"}


def ask(claim: Claim) -> Step:
    site, tree, place = claim.site, claim.read.tree, claim.site.place
    if not place.is_step:
        return Step(claim.span, "condition", "an assumption", tree)
    held = claim.held | readings.held_in(tree, site)
    inference = site.inference(claim.read.usage, held, claim.role.assuming if claim.role else ())
    main = inference.slice(tree)
    main = main if claim.role or claim.is_assumed else readings.with_its_function(tree, main, inference)
    if not (place.is_ordered or claim.is_duty) and (step := _unchecked(claim, main)):
        return step
    applied = claim.model or site.setting.model_for([tree, main.expanded])
    counters = {variable.name for variable in main.reading.variables if variable.kind == "integer"}
    is_understood = bool(site.setting.subject_names) and main.expanded.free - counters <= site.setting.subject_names
    is_general = not (is_understood or applied)
    cited, before = readings.earlier_lines(claim, main) if is_general and not claim.role else ([], [])
    doubted = doubts(main, site.table, place) if is_general else []
    may_follow = (
        is_general
        and not ((claim.is_assumed and claim.is_posed) or claim.role or place.is_disowned)
        and tree.op == "rel"
    )
    lines = list(_from_lines(claim, main, inference, cited, before)) if may_follow else []
    last = next((line for line in [*cited, *before][:1] if may_follow and _is_line_before(line, claim)), None)
    terms = Terms(claim, main, doubted, [*cited, *before], is_next_line=last is not None)
    unsure = [*claim.read.usage.unsure, *(reason for fact in main.facts for reason in fact.unsure)]
    options = [*readings.as_identity(main, inference), main, *readings.at_their_values(tree, inference)]
    if is_general and not claim.is_assumed:
        wider = (far for far in readings.with_far_definitions(tree, main, inference) if far.reading != main.reading)
        options += (_needing_proof(far) for far in wider if not _is_known(tree, far))
    others = list(_from_other_lines(claim, main, inference, [*cited, *before])) if may_follow else []
    options += [*lines, *others, *excuses(claim, main, inference)]
    found = list(terms.all())
    is_ordered = place.is_literal or (place.is_ordered and not _may_be_misread(terms, dict(found)))
    options += () if is_ordered or claim.is_assumed else concessions(claim, main, inference, applied)
    facts = {option.reading: option.facts for option in reversed(options)}
    tried = tuple(dict.fromkeys(option.reading for option in options))
    step = Step(
        *(claim.span, "claim", "", tree, claim.is_posed, tried),
        facts=tuple(facts[reading] for reading in tried),
        primary=tried.index(main.reading),
        following=tuple(dict.fromkeys(tried.index(option.reading) for option in lines)),
        doubts=(*map(Doubt, unsure[:1]), *doubted),
        terms={name: 1.0 if isinstance(value, str) else float(value) for name, value in found},
        reasons={name: value for name, value in found if isinstance(value, str)},
        undefined=terms.undefined,
        editable=tuple(_editable(main)),
        chain=place.span[0],
        is_total=is_general and _is_total(claim, main),
        may_collapse=terms.names[0] != terms.names[1]
        or any(one.is_posed and not one.is_definition for one in [*cited, *before][:1]),
    )
    if last is not None:
        step.next_line = next((at for at in step.following if last.fact in step.facts[at]), None)
    if is_ordered and not claim.is_conditional:
        step.terms = {"directive": 1.0}
    elif claim.is_duty or (not is_general and _is_subjects_claim(claim, terms, applied)):
        step.terms = {"subject": 1.0}
    if applied is not None and applied.model.draw is not None:
        _in_model(site, step, main, applied)
    return step


def _is_total(claim: Claim, main: Slice) -> bool:
    """It is claimed for all values, or under a condition that may be just where a side is undefined."""
    left, right = (_risks(side) for side in (*main.expanded.args, main.expanded)[:2])
    if left == right:  # its sides are undefined together
        return False
    narrowed = {remark.name for remark in main.remarks("condition")}
    return bool(narrowed & free_names(*left, *right) or claim.site.place.around.keys() & {"total", "withdraws"})


def _risks(tree: Expr) -> set[Expr]:
    """The parts that may make it undefined."""
    found = {part.args[1] for part in tree.find("div")}
    found |= {part.args[0] for part in tree.find("pow") if not part.args[1].name.isdigit()}
    found |= {*tree.find("limit", "integral", "cases")}
    found |= {part for part in tree.find("expect", "prob") if part.args[1:]}  # what is given may be impossible
    found |= {part for part in tree.find("fn") if part.name not in _TOTAL}
    return {part for part in found if part.free and not _is_exponential(part)}


def _is_exponential(tree: Expr) -> bool:
    return tree.name == "exp" or (tree.op == "pow" and (tree.args[0].op == "const" or bool(literal(tree.args[0]))))


def _may_be_misread(terms: Terms, found: Collection[str]) -> bool:
    """A `claim` directive says what a step is for. It does not say what its symbols mean."""
    is_unbalanced = bool(terms.one_sided) and all(terms.names)
    left, right = ({call.args[0].name for call in side.find("call")} for side in terms.relation.args)
    return is_unbalanced or left != right or bool(terms.undefined) or not _IGNORANCE.isdisjoint(found)


def _unchecked(claim: Claim, main: Slice) -> Step | None:
    """A step of which a confirmation would say nothing, or the wrong thing."""
    tree, expanded, site = claim.read.tree, main.expanded, claim.site

    def step(reason: str, *, is_posed: bool) -> Step:
        return Step(claim.span, "condition" if is_posed else "claim", reason, tree, is_posed)

    is_analysis = tree.has("integral", "diff", "limit", "matrix") or any(one.name in _OF_NUMBERS for one in tree.walk())
    products = (
        tree.find("mul", "dot") if "abstract algebra" in site.setting.vocabulary.topics and not is_analysis else []
    )
    if any(sum(factor.op != "num" for factor in part.args) > 1 for part in products):
        return step("its products may not commute", is_posed=claim.is_posed)
    if tree.op != "rel":
        return None
    left, right = (one.args[0] if one.name == "transpose" and one.args[0].op == "diff" else one for one in tree.args)
    is_alike = left.free == right.free and to_latex(left) == to_latex(right)
    if _is_known(tree, main) or (is_alike and PATTERN not in claim.read.usage.guesses):
        return step("it says again what is already given", is_posed=True)
    if expanded.free and (tree.name == "!=" or _is_plain_condition(claim, main)):
        return step("a condition", is_posed=True)
    if tree.name[0] in "<>" and expanded.free and any(side in _INFINITIES for side in expanded.args):
        return step("it says that something is finite", is_posed=True)
    derivatives = [part.args for part in expanded.find("diff") if part.args[0].op != "diff"]
    constant = [(body, by) for body, by in derivatives if body.free and not body.free & by.free]
    is_labelled = any(f"_{{{by.name}}}" in name for body, by in constant for name in body.free)  # as p_θ is
    if is_labelled or (constant and constant == derivatives):
        return step("the text does not say how these quantities depend on the variables", is_posed=claim.is_posed)
    return None


def _is_known(tree: Expr, part: Slice) -> bool:
    """It is an assumption, or a definition's own right side."""
    if tree.op != "rel":
        return False
    name = tree.args[0].args[0].name if tree.args[0].op == "call" else tree.args[0].name
    bodies = [known.body for known in part.reading.definitions if known.name == name]
    is_definition = tree.name == "=" and tree.args[0].op in ("sym", "call") and tree.args[1] in bodies
    return is_definition or tree in part.reading.assumptions


def _is_plain_condition(claim: Claim, main: Slice) -> bool:
    """An inequality that is posed between lone symbols, or trails a display. If it holds, that is by the way."""
    mention = claim.site.place.mention
    if claim.read.tree.name[0] not in "<>" or claim.site.setting.model_for([main.expanded]):
        return False
    is_trailing = mention.formula.display and mention.clause.is_trailing and not mention.opens_formula
    return is_trailing or (claim.is_posed and all(side.op == "sym" or not side.free for side in main.expanded.args))


def _from_lines(
    claim: Claim, main: Slice, inference: Inference, cited: Sequence[Equation], before: Sequence[Equation]
) -> Iterator[Slice]:
    """From the least that may suffice: the line that it cites or the one before, then the nearest few."""
    tree, site = claim.read.tree, claim.site
    usable = [one for one in (*cited, *before) if readings.may_support(one, tree, site)]
    options = [*readings.following(tree, inference, usable[:1])]
    options += readings.following(tree, inference, usable) if usable[1:] else ()
    rewritten, used = slices.rewritten(site.store, tree)
    if used and all(readings.may_support(one, tree, site) for one in used):
        options.append(readings.citing(inference.slice(rewritten), used))
    return (_needing_proof(option) for option in options if option.reading != main.reading)


def _from_other_lines(claim: Claim, main: Slice, inference: Inference, lines: Sequence[Equation]) -> Iterator[Slice]:
    """Lines that are rivals cannot be assumed together, so each that has all of the step's symbols is tried alone."""
    tree = claim.read.tree
    usable = [one for one in lines if readings.may_support(one, tree, claim.site)]
    for line in (one for one in usable[:1] if claim.first and not one.is_definition):
        yield from readings.rearranged(tree, inference, line)
    for line in [one for one in usable[1:] if tree.free <= one.tree.free and not one.is_definition][:2]:
        yield from (_needing_proof(option) for option in readings.following(tree, inference, [line]))


def _needing_proof(option: Slice) -> Slice:
    return replace(option, reading=replace(option.reading, needs_proof=True))


def _is_line_before(line: Equation, claim: Claim) -> bool:
    tree = claim.read.tree
    is_same_kind = (line.tree.name == "=") == (tree.name == "=") and line.tree.args[0] != tree.args[0]
    # Where nothing has moved from one side to the other, or been worked out, it is a variant of that line.
    is_same_kind &= list(map(_leaves, line.tree.args)) != list(map(_leaves, tree.args))
    return claim.first and is_same_kind and line.tree.free == tree.free and readings.may_support(line, tree, claim.site)


def _leaves(side: Expr) -> list[str]:
    return sorted(part.name for part in side.find("sym", "num"))


def _is_subjects_claim(claim: Claim, terms: Terms, applied: Applied | None) -> bool:
    """A subject knows what its symbols are, so nothing unsaid can make the step true."""
    site, (left, right) = claim.site, terms.names
    display, is_equality = site.formula.display, terms.relation.name in ("=", "~=")
    counters = {variable.name for variable in terms.part.reading.variables if variable.kind == "integer"}
    is_balanced = 2 * len(left & right - counters) >= len((left | right) - counters) > 0
    if claim.is_conditional or claim.gives_value or site.place.is_disowned:
        return False
    if claim.is_assumed and claim.read.tree.free:
        return display and terms.relation.name == "=" and is_balanced
    if applied is not None and applied.model.draw is not None:
        return display or is_equality or site.place.role == "claim"
    is_worked = display and (not claim.first or terms.relation.args[0].has("diff"))
    is_concluded = display and (site.place.role == "claim" or "derives" in site.place.leading)
    return is_equality and (is_concluded if claim.restates else is_worked or is_balanced)


def _editable(main: Slice) -> Iterator[int]:
    written = {f.content.head for f in main.facts if isinstance(f.content, Definition) and isinstance(f.origin, int)}
    for position, definition in enumerate(main.reading.definitions):
        if definition.head in written and definition.body.span and definition.ingredients | definition.parameters:
            yield position


def _in_model(site: Site, step: Step, main: Slice, applied: Applied) -> None:
    """The provers may use the model's facts, and the steps before this one."""
    assumptions = frozenset(expand(assumption, main.reading.definitions) for assumption in main.reading.assumptions)
    # A model is a special case of those after it that have the same terms, so their steps hold in it too.
    keys = [other.key for other in site.setting.models if other.model.terms == applied.model.terms]
    earlier = [lemma for lemma in site.lemmas if lemma.model in keys[keys.index(applied.key) :]]
    lemmas = [lemma for lemma in (*applied.facts, *earlier) if lemma.assumptions <= assumptions]
    if any(slices.is_same(lemma.statement, main.expanded) for lemma in lemmas):
        lemmas = []  # nothing is proved by being said twice
    statements = tuple(lemma.statement for lemma in lemmas)
    wider = [variable for lemma in lemmas for variable in lemma.variables]
    tried = list(step.readings)
    for position, reading in enumerate(tried[step.primary :], step.primary):
        variables = tuple({variable.name: variable for variable in (*wider, *reading.variables)}.values())
        tried[position] = replace(reading, model=applied.key, lemmas=statements, variables=variables)
    step.readings, step.lemmas = tuple(tried), tuple(lemma.premise for lemma in lemmas)


def as_lemma(step: Step) -> Lemma | None:
    """A claim in a model, for the steps after it."""
    if not step.readings or not (goal := step.readings[step.primary].goal()).model:
        return None
    if (
        goal.statement.op != "rel"
        or goal.statement.name in ("~", "~=")
        or not step.terms.keys() & {"subject", "directive"}
    ):
        return None
    premise = Premise("", step.span[0], (step.span,))
    return Lemma(goal.statement, goal.variables, frozenset(goal.assumptions), goal.model, premise)
