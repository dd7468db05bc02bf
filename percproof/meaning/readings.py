"""The contexts in which a claim may have been meant."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from percproof.expr.binding import free_names
from percproof.expr.definitions import Definition
from percproof.expr.tree import Expr, node, sym
from percproof.meaning import cues
from percproof.meaning.context import Context, Setting
from percproof.meaning.equations import Equation, citing, consequences, may_support
from percproof.meaning.scope import RECENT, TIMELESS, Scope
from percproof.meaning.truisms import is_known
from percproof.meaning.workspace import Place, Read, Workspace
from percproof.notation.norms import LOOSE_TWO_NORM
from percproof.notation.numbers import OTHER_NUMBERS
from percproof.notation.probability import POWER_INSIDE_MEAN, POWER_OUTSIDE_MEAN
from percproof.notation.quantities import AS_WRITTEN, OTHER_UNITS, ROUNDED
from percproof.notation.scripts import UNPROMPTED_J


def held_in(tree: Expr, place: Place, workspace: Workspace) -> frozenset[str]:
    """The symbols that keep no value: a model's, and the variables of derivatives and order terms."""
    variables = [part.args[1] for part in tree.find("diff", "order")]
    held = {name for variable in variables for name in ([variable.name] if variable.op == "sym" else variable.free)}
    held -= {part.args[0].name for part in tree.find("subs") if part.args[0] == part.args[2]}
    modelled = filter(workspace.is_modelled, tree.free)
    if cues.GENERIC.search(place.words):
        held |= {name for name in tree.free if _is_an_example(name, workspace.scope)}
    return frozenset(held).union(modelled, _general_functions(tree, workspace.scope))


def _is_an_example(name: str, scope: Scope) -> bool:
    """A particular matrix or f from an earlier sentence."""
    known = [f.content for f in scope.defining(name) if f.born != scope.now and f.life not in TIMELESS]
    return any(
        isinstance(one, Definition) and not one.ingredients and (one.body.has("matrix") or name in ("f", "g"))
        for one in known
    )


def _general_functions(tree: Expr, scope: Scope) -> list[str]:
    """A rule about an arbitrary g is about an arbitrary f too, whatever f was in an example further back."""
    defining = {name: scope.defining(name) for name in {call.args[0].name for call in tree.find("call")} & set("fgh")}
    is_rule = not all(defining.values())
    return [name for name, facts in defining.items() if is_rule and facts and scope.age(facts[-1]) > RECENT]


def notated(read: Read, setting: Setting) -> Iterator[Context]:
    """Under each less likely meaning of its notation."""
    for note, other in read.alternatives:
        option = setting.context(other)
        excuse = replace(option.reading, concession=note, is_excuse=True)
        is_excuse = note in (UNPROMPTED_J, LOOSE_TWO_NORM, POWER_INSIDE_MEAN, POWER_OUTSIDE_MEAN, *OTHER_NUMBERS)
        is_excuse |= note in (ROUNDED, OTHER_UNITS, AS_WRITTEN)
        yield replace(option, reading=excuse if is_excuse else replace(option.reading, note=note))
    yield from _at_their_values(read.tree, setting)


def recalled(
    tree: Expr,
    main: Context,
    setting: Setting,
    related: Sequence[Equation],
    rewriting: tuple[Expr, Sequence[Equation]],
    *,
    is_firm: bool,
) -> Iterator[Context]:
    """With what was said further back. That may leave only trivial cases to test, so these need a proof."""
    options, (rewritten, used) = [_with_stale_facts(tree, main, setting, related)], rewriting
    if used and all(may_support(equation, tree, setting.scope) for equation in used):
        options.append(citing(setting.context(rewritten), used))
    options += () if is_firm else consequences(tree, setting, related)
    for option in options:
        if option.reading != main.reading and not is_known(tree, option):
            yield replace(option, reading=replace(option.reading, needs_proof=True))


def _with_stale_facts(tree: Expr, main: Context, setting: Setting, related: Sequence[Equation]) -> Context:
    """An old value may explain a symbol that is on one side only. One from an earlier section does not, once an
    equation has made the symbol an unknown again."""
    one_sided = main.expanded.args[0].free ^ main.expanded.args[-1].free
    scope, solved_for = setting.scope, free_names(*(one.tree for one in related if not one.is_definition))
    facts = [fact for name in solved_for for fact in scope.about(name, stale=True)[-1:]]
    unknowns = {name for fact in facts if fact.born.headings != scope.now.headings for name in fact.names}
    return setting.context(tree, stale=one_sided - unknowns)


def without_definitions(main: Context, setting: Setting) -> Iterator[Context]:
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
    values = {name: setting.scope.expanded(sym(name)) for name in sorted(setting.held) if "#" not in name}
    valued = [name for name, value in values.items() if not value.free and not value.has("matrix")]
    if valued and tree.op == "rel" and not tree.args[1].free:  # a formula that is right at one point is not right
        sides = tree.args
        for variable in map(sym, valued):
            sides = tuple(node("subs", variable, side, variable) for side in sides)
        yield replace(setting, held=frozenset()).context(tree.with_args(*sides))
