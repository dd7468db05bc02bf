"""Makes a step that can be checked: its readings, in the order in which they are tried, and its stance."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from percproof.expr.binding import free_names, free_symbols
from percproof.expr.definitions import Definition, expand
from percproof.expr.tree import ONE, ZERO, Expr, Span, joined, node, sym
from percproof.goals import Variable
from percproof.meaning import cues
from percproof.meaning.context import Context, context
from percproof.meaning.notation.patterns import PATTERN
from percproof.meaning.notation.spelling import plain
from percproof.meaning.passages import Applied, read_latex
from percproof.meaning.scope import UNSTATED, Fact
from percproof.meaning.stance import CONDITION, STATED, Situation, stance
from percproof.meaning.steps import Lemma, Premise, Stance, Step
from percproof.meaning.workspace import Equation, Place, Read, Workspace

_RECENT = 3  # paragraphs


@dataclass(frozen=True)
class Claim:
    read: Read
    span: Span
    place: Place
    first: bool = True
    tentative: bool = False
    restates: bool = False
    held: frozenset[str] = frozenset()  # symbols to leave as they are, although they have a definition
    stance: Stance | None = None  # if it is not to be worked out
    model: Applied | None = None


def checked(workspace: Workspace, claim: Claim) -> Step:
    tree = claim.read.tree
    variables = {name for part in tree.walk() if part.op == "diff" for name in _differentiated(part.args[1])}
    held = claim.held | variables | {name for name in free_names(tree) if workspace.is_modelled(name)}
    held -= {part.args[0].name for part in tree.walk() if part.op == "subs" and part.args[0] == part.args[2]}

    def in_context(statement: Expr = tree, **options: object) -> Context:
        arguments = {"held": held, **options}
        return context(statement, workspace.scope, workspace.vocabulary, claim.read.notes, **arguments)  # type: ignore[arg-type]

    main = in_context()
    is_repetition = tree.op == "rel" and tree.args[0] == tree.args[1] and PATTERN not in claim.read.notes.guesses
    if is_repetition or tree in main.reading.assumptions:
        return Step(claim.span, "condition", "it says again what is already given", tree)
    applied = claim.model or workspace.model_for([tree, main.expanded])
    understood = bool(workspace.subject_names) and _written(main) <= workspace.subject_names
    equations = [] if understood or applied else _related(workspace, main)
    source = _source(claim, main, equations)
    if source is not None:
        main = _assuming(in_context(node("implies", source.tree, tree)), [source])
    modelled = applied is not None and applied.model.draw is not None
    recent = all(workspace.scope.age(fact) <= _RECENT for fact in main.facts if isinstance(fact.content, Definition))
    constrained = source is None and any(
        not (e.is_definition or e.tree in (*main.reading.assumptions, *tree.args)) for e in equations
    )
    facts = (claim.first, claim.tentative, understood, modelled, recent, constrained, claim.restates)
    weight = claim.stance or stance(Situation(claim.place, claim.read, main, *facts))

    options = [main, *(_noted(in_context(other), note=note) for note, other in claim.read.alternatives)]
    if not (understood or applied or weight.reason in (STATED, CONDITION)):
        options += _fallbacks(tree, main, in_context, equations)
    if weight.strength != "none":
        everywhere = bool(cues.UNIVERSAL.search(claim.place.sentence.text))
        options += _concessions(workspace, tree, main, in_context, applied, everywhere=everywhere)
    # An identity is better shown without the definitions that it does not need.
    bare = in_context(held=free_names(tree)) if _is_self_contained(tree, main) else None
    options = [bare, *options] if bare and bare.reading != main.reading else options
    options = list({option.reading: option for option in options}.values())
    step = Step(claim.span, "claim", "", tree, primary=[o.reading for o in options].index(main.reading), stance=weight)
    step.readings, step.facts = tuple(o.reading for o in options), tuple(o.facts for o in options)
    step.editable = tuple(_editable(main))
    step.strays = tuple(name for name in sorted(tree.free) if workspace.vocabulary.mentions[plain(name)] == 1)
    if applied is not None and modelled:
        _in_model(workspace, step, main, applied)
    return step


def _differentiated(variable: Expr) -> set[str]:
    return {variable.name} if variable.op == "sym" else free_names(variable)


def _written(main: Context) -> set[str]:
    """The symbols that are left, without the sizes that we made up."""
    counters = {variable.name for variable in main.reading.variables if variable.kind == "integer"}
    return free_names(main.expanded) - counters


def _noted(option: Context, **changes: str) -> Context:
    return replace(option, reading=replace(option.reading, **changes))  # type: ignore[arg-type]


def _is_self_contained(tree: Expr, main: Context) -> bool:
    if tree.op != "rel" or not main.reading.definitions or tree.has("diff", "integral", "antiderivative", "expect"):
        return False
    return free_names(tree.args[0]) == free_names(tree.args[1])


def _editable(main: Context) -> Iterator[int]:
    written = {
        fact.content.head for fact in main.facts if isinstance(fact.content, Definition) and fact.step is not None
    }
    for position, definition in enumerate(main.reading.definitions):
        if definition.head in written and definition.body.span:
            yield position


def _related(workspace: Workspace, main: Context) -> list[Equation]:
    """The equations just before, newest first, that share two symbols with the step, or the only one it has."""
    now, names = workspace.scope.now, free_names(main.reading.statement, main.expanded)
    return [
        equation
        for equation in reversed(workspace.equations)
        if equation.born.headings == now.headings
        and now.paragraph - equation.born.paragraph <= _RECENT
        and len(free_names(equation.tree) & names) >= min(2, len(free_names(equation.tree)) or 2)
    ]


def _source(claim: Claim, main: Context, equations: Sequence[Equation]) -> Equation | None:
    """The equation that the text says this one was derived from."""
    if not (claim.first and equations and main.expanded.op == "rel" and cues.DERIVING.search(claim.place.words)):
        return None
    latest = equations[0]
    return latest if not latest.is_definition and free_names(latest.tree) == free_names(claim.read.tree) else None


def _assuming(option: Context, equations: Sequence[Equation]) -> Context:
    cited = (Fact(e.tree, "nearby", e.born, e.premise.origin, e.premise.step) for e in equations)
    return replace(option, facts=(*option.facts, *cited))


def _fallbacks(
    tree: Expr, main: Context, in_context: Callable[..., Context], equations: Sequence[Equation]
) -> Iterator[Context]:
    """Readings that lean on what was said further back, or that take the step as a consequence."""
    sides = [free_names(side) for side in main.expanded.args] if main.expanded.op == "rel" else [set(), set()]
    yield in_context(stale=sides[0] ^ sides[1])
    usable = [equation for equation in equations if not _is_same(equation.tree, tree)]
    if len(usable) < len(equations) or tree.op != "rel":
        return
    for chosen in [usable[:1], usable[:2]][: len(usable)] if usable else []:
        premise = joined("and", [equation.tree for equation in chosen])
        defined = {equation.tree.args[0].name for equation in chosen if equation.is_definition}
        statement = node("implies", premise, tree)
        yield _assuming(in_context(statement, held=free_names(statement)), chosen)
        if not defined:
            yield _assuming(in_context(statement), chosen)


def _is_same(one: Expr, other: Expr) -> bool:
    return one == other or (one.name == other.name == "=" and one.args == other.args[::-1])


def _concessions(
    workspace: Workspace,
    tree: Expr,
    main: Context,
    in_context: Callable[..., Context],
    applied: Applied | None,
    *,
    everywhere: bool,
) -> Iterator[Context]:
    """Conditions that authors often leave unsaid."""
    if (summed := _with_missing_sum(tree, main)) is not None:
        yield _noted(in_context(summed[0]), concession=f"a sum over ${summed[1]}$ is added")
    if applied is not None:
        for words, facts in applied.model.concessions.items():
            extra = [read_latex(fact, workspace.vocabulary, workspace.scope) for fact in facts]
            yield _noted(in_context(assuming=extra), concession=words)
        return
    stated = {name for fact in main.facts if isinstance(fact.content, Variable) for name in fact.names}
    known = {variable.name: variable for variable in main.reading.variables}
    variables = [known.get(name, Variable(name)) for name in sorted(free_names(main.expanded))]
    plain_reals = [v for v in variables if v == Variable(v.name) and not (everywhere and v.name in stated)]
    counters = [v for v in plain_reals if v.name in ("k", "m", "j", "M", "K")]
    square = [v for v in variables if len(v.shape) == 2 and v.shape[0] == v.shape[1] and not v.traits]
    random = [v for v in variables if v.traits == ("random",)]
    for changed, words in (
        ([replace(v, low=ZERO, open_low=True) for v in plain_reals], "positive"),
        ([replace(v, kind="integer", low=ONE) for v in counters], "a positive integer"),
        ([replace(v, traits=("symmetric",)) for v in square], "symmetric"),
        ([replace(v, traits=("random", "independent")) for v in random], "independent"),
    ):
        if changed and not (everywhere and words in ("symmetric", "independent")):
            merged = tuple((known | {v.name: v for v in changed}).values())
            names = ", ".join("$" + v.name.replace("#", r"\cdot") + "$" for v in changed)
            concession = f"{names} {'is' if len(changed) == 1 else 'are'} {words}"
            yield replace(main, reading=replace(main.reading, variables=merged, concession=concession))


def _with_missing_sum(tree: Expr, main: Context) -> tuple[Expr, str] | None:
    """A derivative of a total, set equal to its term for one index."""
    if tree.op != "rel" or main.expanded.op != "rel" or not tree.args[0].has("diff"):
        return None
    total, term = main.expanded.args
    summed = {part.args[0].name for part in total.walk() if part.op == "sum"}
    indices = {index.name for symbol in free_symbols(term) for index in symbol.args}
    loose = sorted(summed & indices & free_names(term) - free_names(total))
    if not loose:
        return None
    return tree.with_args(tree.args[0], node("sum", sym(loose[0]), tree.args[1], ONE, UNSTATED)), loose[0]


def _in_model(workspace: Workspace, step: Step, main: Context, applied: Applied) -> None:
    """The provers may use the model's facts, and the steps before this one."""
    assumptions = frozenset(expand(assumption, main.reading.definitions) for assumption in main.reading.assumptions)
    lemmas = [
        lemma
        for lemma in (*applied.facts, *workspace.lemmas)
        if lemma.assumptions <= assumptions and _fits(lemma, applied, workspace)
    ]
    if any(_is_same(lemma.statement, main.expanded) for lemma in lemmas):
        lemmas = []  # nothing is proved by being said twice
    statements = tuple(lemma.statement for lemma in lemmas)
    wider = [variable for lemma in lemmas for variable in lemma.variables]  # the lemmas' symbols need their ranges too
    readings = list(step.readings)
    for position, reading in enumerate(readings[step.primary :], step.primary):
        variables = tuple({variable.name: variable for variable in (*wider, *reading.variables)}.values())
        readings[position] = replace(reading, model=applied.key, lemmas=statements, variables=variables)
    step.readings = tuple(readings)
    step.lemmas = tuple(lemma.premise for lemma in lemmas)
    if main.expanded.op == "rel" and main.expanded.name not in ("~", "~=") and step.stance.strength == "firm":
        premise = Premise("", step.span[0], len(workspace.steps))
        workspace.lemmas.append(Lemma(main.expanded, main.reading.variables, assumptions, applied.key, premise))


def _fits(lemma: Lemma, applied: Applied, workspace: Workspace) -> bool:
    """A model that comes earlier in its subject's list is a special case of a later one that has the same terms."""
    keys = [other.key for other in workspace.models if other.model.terms == applied.model.terms]
    return lemma.model in keys[keys.index(applied.key) :]
