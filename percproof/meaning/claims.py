"""Makes a step that can be checked: its readings, in the order in which they are tried, and its stance."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from percproof.expr.binding import free_names
from percproof.expr.definitions import Definition, expand
from percproof.expr.printing import to_latex
from percproof.expr.tree import INFINITY, Expr, Span, node, sym
from percproof.goals import Variable
from percproof.meaning import cues
from percproof.meaning.concessions import concessions, other_conventions
from percproof.meaning.context import Context, Setting
from percproof.meaning.equations import Equation, citing, consequences, is_same, may_support
from percproof.meaning.excuses import excuses
from percproof.meaning.notation.patterns import PATTERN
from percproof.meaning.notation.spelling import plain
from percproof.meaning.passages import Applied
from percproof.meaning.scope import RECENT, TIMELESS, Fact, Scope
from percproof.meaning.stance import CONDITION, STATED, Situation, stance
from percproof.meaning.steps import Lemma, Premise, Stance, Step
from percproof.meaning.workspace import Place, Read, Workspace

_INFINITIES = (INFINITY, node("neg", INFINITY))


class Claim(Struct, frozen=True):
    read: Read
    span: Span
    place: Place
    first: bool = True
    tentative: bool = False
    restates: bool = False
    held: frozenset[str] = frozenset()  # symbols to leave as they are, although they have a definition
    assuming: tuple[Expr, ...] = ()
    stance: Stance | None = None  # if it is not to be worked out
    model: Applied | None = None


def checked(workspace: Workspace, claim: Claim) -> Step:
    tree, scope = claim.read.tree, workspace.scope
    if not claim.place.is_step:
        return Step(claim.span, "condition", STATED.reason, tree)
    setting = Setting(scope, workspace.vocabulary, claim.read.notes, _held(workspace, claim), claim.assuming)
    main = setting.context(tree)
    if not claim.place.is_claim_by_order and (reason := _nothing_to_check(claim, main)):
        return Step(claim.span, "condition", reason, tree)
    if "abstract algebra" in workspace.vocabulary.topics and any(
        len(part.free) > 1 for part in tree.find("mul", "dot")
    ):
        return Step(claim.span, "condition", "its products may not commute", tree)
    applied = claim.model or workspace.model_for([tree, main.expanded])
    counters = {variable.name for variable in main.reading.variables if variable.kind == "integer"}
    understood = bool(workspace.subject_names) and main.expanded.free - counters <= workspace.subject_names
    is_general = not (understood or applied)
    related = workspace.equations.related(main, scope.now) if is_general else []
    rewritten, used = workspace.equations.rewritten(tree) if is_general else (tree, [])
    if used and rewritten.args[0] == rewritten.args[1] and not claim.place.is_claim_by_order:
        return Step(claim.span, "condition", "it only substitutes an earlier equation", tree)
    if source := _source(claim, related):
        main, related = citing(setting.context(node("implies", source.tree, tree)), [source]), []
    is_repeated = claim.first and workspace.equations.has(tree) and not claim.place.is_claim_by_order
    known = (*main.reading.assumptions, *tree.args)
    situation = Situation(
        *(
            claim.place,
            claim.read,
            main,
            claim.first,
            claim.tentative or is_repeated,
            claim.restates,
        ),
        understood=understood,
        modelled=applied is not None and applied.model.draw is not None,
        recent=all(_is_recent(workspace, fact) for fact in main.facts),
        constrained=any(not (equation.is_definition or equation.tree in known) for equation in (*related, *used)),
    )
    weight = claim.stance or stance(situation)
    if weight in (CONDITION, STATED) and _is_plain_condition(claim, main):
        return Step(claim.span, "condition", weight.reason, tree)

    options = [*_without_definitions(main, setting), main]
    options += (_noted(setting.context(other), note) for note, other in claim.read.alternatives)
    options += _at_their_values(tree, setting)
    if is_general and weight != CONDITION and not (weight == STATED and claim.place.cue not in ("", "claim")):
        recalled = [_with_stale_facts(tree, main, setting, related)]
        if used and all(may_support(equation, tree, scope) for equation in used):
            recalled.append(citing(setting.context(rewritten), used))
        recalled += consequences(tree, setting, related) if weight.strength != "firm" else ()
        recalled = [option for option in recalled if option.reading != main.reading and not _is_known(tree, option)]
        options += map(_needing_proof, recalled)
    may_concede = weight.strength != "none" and not claim.place.is_claim_by_order
    options += (option for option in other_conventions(main) if may_concede or not option.reading.concession)
    if may_concede:
        options += excuses(workspace, main, claim.place, claim.span)
        options += concessions(main, setting, applied, universal=situation.is_universal)
    distinct = {option.reading: option.facts for option in reversed(options)}
    readings = tuple(dict.fromkeys(option.reading for option in options))
    step = Step(claim.span, "claim", "", tree, readings, tuple(distinct[reading] for reading in readings))
    step.primary, step.stance, step.editable = readings.index(main.reading), weight, tuple(_editable(main))
    step.strays = tuple(name for name in sorted(tree.free) if workspace.vocabulary.mentions[plain(name)] == 1)
    step.is_total = is_general and _is_total(claim, main)
    if applied is not None and situation.modelled:
        _in_model(workspace, step, main, applied)
    return step


def _nothing_to_check(claim: Claim, main: Context) -> str:
    """To confirm such a step would say nothing, or the wrong thing."""
    tree = claim.read.tree
    if tree.op != "rel":
        return ""
    left, right = (
        side.args[0] if side.name == "transpose" and side.args[0].op == "diff" else side for side in tree.args
    )
    is_alike = left.free == right.free and to_latex(left) == to_latex(right)
    if _is_known(tree, main) or (is_alike and PATTERN not in claim.read.notes.guesses):
        return "it says again what is already given"
    heads = {definition.head for definition in main.reading.definitions}
    defined = {definition.name for definition in main.reading.definitions}
    is_plain_use = all(part in heads for part in tree.find("call") if part.args[0].name in defined)
    if heads and is_plain_use and main.expanded.free and main.expanded.args[0] == main.expanded.args[1]:
        return "it only writes out a definition"
    if tree.name == "!=" and main.expanded.free:
        return CONDITION.reason
    if tree.name[0] in "<>" and main.expanded.free and any(side in _INFINITIES for side in main.expanded.args):
        return "it says that something is finite"
    derivatives = main.expanded.find("diff")
    if derivatives and all(part.args[0].free and not part.args[0].free & part.args[1].free for part in derivatives):
        return "an equation for quantities whose dependence on the variables is not stated"
    return ""


def _is_recent(workspace: Workspace, fact: Fact) -> bool:
    """Whether a definition or a law can be trusted to apply still."""
    content = fact.content
    if fact.life in TIMELESS or not (
        isinstance(content, Definition) or (isinstance(content, Variable) and content.law)
    ):
        return True
    is_value = isinstance(content, Variable) or not (content.ingredients or content.parameters)
    since = max(workspace.example_from, workspace.changed_in if is_value else -1)
    return fact.born.sentence >= since and (isinstance(content, Variable) or workspace.scope.age(fact) <= RECENT)


def _is_total(claim: Claim, main: Context) -> bool:
    """As after "for all real x" and "for every p > 0"."""
    own = {name for fact in main.facts if fact.born == claim.place.sentence.moment for name in fact.names}
    is_scalar = not any(variable.shape or "#" in variable.name for variable in main.reading.variables)
    is_stated = bool(main.expanded.free) and main.expanded.free <= own
    return is_stated and is_scalar and bool(cues.FOR_ALL.search(claim.place.sentence.text))


def _is_known(tree: Expr, context: Context) -> bool:
    """It is an assumption, or a definition's own right side."""
    name = tree.args[0].args[0].name if tree.args[0].op == "call" else tree.args[0].name
    bodies = [known.body for known in context.reading.definitions if known.name == name]
    is_definition = tree.name == "=" and tree.args[0].op in ("sym", "call") and tree.args[1] in bodies
    return is_definition or tree in context.reading.assumptions


def _is_plain_condition(claim: Claim, main: Context) -> bool:
    """An inequality between lone symbols or numbers, or one that trails a display. If it holds, that is by the way."""
    tree, mention = claim.read.tree, claim.place.mention
    if tree.op != "rel" or tree.name[0] not in "<>" or not tree.free:
        return False
    is_trailing = mention.formula.display and mention.clause.lead in (",", ";") and not mention.opens_formula
    is_bare = all(side.op == "sym" or not side.free for side in main.expanded.args)
    return is_trailing or (is_bare and (bool(main.expanded.free) or claim.place.is_premise))


def _held(workspace: Workspace, claim: Claim) -> frozenset[str]:
    """A model's symbols, and the variables of derivatives and order terms, unless they get their value afterwards."""
    variables = [part.args[1] for part in claim.read.tree.find("diff", "order")]
    held = {name for variable in variables for name in ([variable.name] if variable.op == "sym" else variable.free)}
    held -= {part.args[0].name for part in claim.read.tree.find("subs") if part.args[0] == part.args[2]}
    modelled = filter(workspace.is_modelled, claim.read.tree.free)
    return claim.held.union(held, modelled, _general_functions(claim.read.tree, workspace.scope))


def _general_functions(tree: Expr, scope: Scope) -> list[str]:
    """A rule about an arbitrary g is about an arbitrary f too, whatever f was in an example further back."""
    defining = {name: scope.defining(name) for name in {call.args[0].name for call in tree.find("call")} & set("fgh")}
    is_rule = not all(defining.values())
    return [name for name, facts in defining.items() if is_rule and facts and scope.age(facts[-1]) > RECENT]


def _noted(option: Context, note: str) -> Context:
    return replace(option, reading=replace(option.reading, note=note))


def _needing_proof(option: Context) -> Context:
    return replace(option, reading=replace(option.reading, needs_proof=True))


def _with_stale_facts(tree: Expr, main: Context, setting: Setting, related: Sequence[Equation]) -> Context:
    """An old value may explain a symbol that is on one side only. One from an earlier section does not, once an
    equation has made the symbol an unknown again."""
    one_sided = main.expanded.args[0].free ^ main.expanded.args[-1].free
    scope, solved_for = setting.scope, free_names(*(one.tree for one in related if not one.is_definition))
    facts = [fact for name in solved_for for fact in scope.about(name, stale=True)[-1:]]
    unknowns = {name for fact in facts if fact.born.headings != scope.now.headings for name in fact.names}
    return setting.context(tree, stale=one_sided - unknowns)


def _without_definitions(main: Context, setting: Setting) -> Iterator[Context]:
    """An identity is better shown without the definitions that it does not need."""
    tree = main.reading.statement
    is_balanced = tree.op == "rel" and tree.args[0].free == tree.args[1].free
    # Under an operator, a quantity may depend on the variable, but a function shows its argument.
    functions = {definition.name for definition in main.reading.definitions if definition.head.op == "call"}
    held = tree.free & functions if tree.has("diff", "integral", "expect") else tree.free
    is_complex = any(part.name == "i" for known in main.reading.definitions for part in known.body.find("const"))
    if is_balanced and not is_complex and any(definition.name in held for definition in main.reading.definitions):
        yield replace(setting, held=setting.held | held).context(tree)


def _at_their_values(tree: Expr, setting: Setting) -> Iterator[Context]:
    """After w = 3, a derivative by w may be meant at that point."""
    valued = sorted(name for name in setting.held if setting.scope.is_value(name))
    if valued and tree.op == "rel" and not tree.args[1].free:  # a formula that is right at one point is not right
        sides = tree.args
        for variable in map(sym, (name for name in valued if "#" not in name)):
            sides = tuple(node("subs", variable, side, variable) for side in sides)
        yield replace(setting, held=frozenset()).context(tree.with_args(*sides))


def _editable(main: Context) -> Iterator[int]:
    written = {f.content.head for f in main.facts if isinstance(f.content, Definition) and isinstance(f.origin, int)}
    for position, definition in enumerate(main.reading.definitions):
        if definition.head in written and definition.body.span and definition.ingredients | definition.parameters:
            yield position


def _source(claim: Claim, related: Sequence[Equation]) -> Equation | None:
    """The equation that the text says this one was derived from."""
    tree = claim.read.tree
    if not (claim.first and related and tree.op == "rel" and cues.DERIVING.search(claim.place.words)):
        return None
    return related[0] if not related[0].is_definition and related[0].tree.free == tree.free else None


def _in_model(workspace: Workspace, step: Step, main: Context, applied: Applied) -> None:
    """The provers may use the model's facts, and the steps before this one."""
    assumptions = frozenset(expand(assumption, main.reading.definitions) for assumption in main.reading.assumptions)
    # A model is a special case of those after it that have the same terms, so their steps hold in it too.
    keys = [other.key for other in workspace.models if other.model.terms == applied.model.terms]
    earlier = [lemma for lemma in workspace.lemmas if lemma.model in keys[keys.index(applied.key) :]]
    lemmas = [lemma for lemma in (*applied.facts, *earlier) if lemma.assumptions <= assumptions]
    if any(is_same(lemma.statement, main.expanded) for lemma in lemmas):
        lemmas = []  # nothing is proved by being said twice
    statements = tuple(lemma.statement for lemma in lemmas)
    wider = [variable for lemma in lemmas for variable in lemma.variables]
    readings = list(step.readings)
    for position, reading in enumerate(readings[step.primary :], step.primary):
        variables = tuple({variable.name: variable for variable in (*wider, *reading.variables)}.values())
        readings[position] = replace(reading, model=applied.key, lemmas=statements, variables=variables)
    step.readings, step.lemmas = tuple(readings), tuple(lemma.premise for lemma in lemmas)
    if main.expanded.op == "rel" and main.expanded.name not in ("~", "~=") and step.stance.strength == "firm":
        premise = Premise("", step.span[0], len(workspace.steps))
        workspace.lemmas.append(Lemma(main.expanded, main.reading.variables, assumptions, applied.key, premise))
