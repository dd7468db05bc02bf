"""Makes a step that can be checked: its readings, in the order in which they are tried, and its stance."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from percproof.expr.definitions import Definition, expand
from percproof.expr.tree import Expr, Span, node
from percproof.goals import Variable
from percproof.latex.spelling import plain
from percproof.meaning import cues
from percproof.meaning.concessions import concessions, other_conventions
from percproof.meaning.context import Context, Setting
from percproof.meaning.equations import Equation, citing, is_same
from percproof.meaning.excuses import excuses
from percproof.meaning.passages import Applied
from percproof.meaning.readings import held_in, notated, recalled, without_definitions
from percproof.meaning.scope import RECENT, TIMELESS, Fact
from percproof.meaning.situation import Situation
from percproof.meaning.stance import CONDITION, STATED, stance
from percproof.meaning.steps import Lemma, Premise, Stance, Step
from percproof.meaning.truisms import is_plain_condition, nothing_to_check
from percproof.meaning.workspace import Place, Read, Workspace

_CITATION = re.compile(r"\\(?:eq)?ref\b")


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
    setting = Setting(
        scope,
        workspace.vocabulary,
        claim.read.notes,
        claim.held | held_in(tree, claim.place, workspace),
        claim.assuming,
    )
    main = setting.context(tree)
    if not claim.place.is_claim_by_order and (reason := nothing_to_check(claim.read, main, workspace.vocabulary)):
        return Step(claim.span, "condition", reason, tree)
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
        constrained=bool(_CITATION.search(workspace.document.text, *claim.span))
        or any(not (equation.is_definition or equation.tree in known) for equation in (*related, *used)),
        topics=workspace.vocabulary.topics,
    )
    weight = claim.stance or stance(situation)
    if weight in (CONDITION, STATED) and is_plain_condition(tree, claim.place, main):
        return Step(claim.span, "condition", weight.reason, tree)

    options = [*without_definitions(main, setting), main, *notated(claim.read, setting)]
    if is_general and weight != CONDITION and not (weight == STATED and claim.place.cue not in ("", "claim")):
        options += recalled(tree, main, setting, related, (rewritten, used), is_firm=weight.strength == "firm")
    may_concede = weight.strength != "none" and not claim.place.is_claim_by_order
    options += (option for option in other_conventions(main) if may_concede or not option.reading.concession)
    if may_concede:
        options += excuses(main, claim.place)
        options += concessions(
            main, setting, applied, universal=situation.is_universal, sentence=claim.place.sentence.text
        )
    distinct = {option.reading: option.facts for option in reversed(options)}
    readings = tuple(dict.fromkeys(option.reading for option in options))
    step = Step(claim.span, "claim", "", tree, readings, tuple(distinct[reading] for reading in readings))
    step.unsure = claim.read.unsure
    step.primary, step.stance, step.editable = readings.index(main.reading), weight, tuple(_editable(main))
    step.strays = tuple(name for name in sorted(tree.free) if workspace.vocabulary.mentions[plain(name)] == 1)
    step.is_total = is_general and _is_total(claim, main)
    if applied is not None and situation.modelled:
        _in_model(workspace, step, main, applied)
    return step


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
