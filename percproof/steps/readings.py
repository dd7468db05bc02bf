"""The readings that can confirm a step: as an identity, with the facts in force, or as following from earlier lines."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from percproof.expr.binding import free_names, free_symbols
from percproof.expr.definitions import Definition, expand
from percproof.expr.tree import EXPECTATIONS, INFINITY, Expr, node, rel, sym
from percproof.facts import slices
from percproof.facts.store import ELSEWHERE, LASTING, RECENT, SENTENCE, Equation, Fact
from percproof.goals import Variable
from percproof.latex.spelling import plain
from percproof.steps.claims import Claim
from percproof.steps.sites import Site
from percproof.symbols.inference import Inference, Slice

_REFERENCE = re.compile(
    r"\\(?:eq|[cC]|auto)?ref\s*\{([^{}]*)\}|(?:\{eq\}|:eqref:|:eq:)`([^`]*)`|@ref\(([^()]*)\)|@(eq[-:][\w-]*\w)|\]\(#([^()]*)\)"
)
_NUMBER = re.compile(r"[(（](\d+(?:[.-]\d+)*[a-z]?)[)）]")
_OPERATORS = ("diff", "integral", "limit", *EXPECTATIONS)
_NOISES = (r"\epsilon", r"\varepsilon")
_MOST_PREMISES = _MOST_LAYERS = 3


def held_in(tree: Expr, site: Site) -> frozenset[str]:
    """The symbols that keep no value: a model's, and the variables of derivatives and order terms."""
    variables = [part.args[1] for part in tree.find("diff", "order")]
    held = {name for variable in variables for name in ([variable.name] if variable.op == "sym" else variable.free)}
    held -= {part.args[0].name for part in tree.find("subs") if part.args[0] == part.args[2]}
    # In a formula for a derivative of J(a, b), both are variables, whatever values they were given.
    formula = tree.args[1].free if tree.op == "rel" and tree.args[0].op == "diff" else frozenset()
    for call in tree.args[0].find("call") if formula else ():
        if call.args[1:] == site.table.parameters(call.args[0].name):
            held |= {one.name for one in call.args[1:] if one.name in formula and _is_given_a_value(site, one, call)}
    # In a chain rule, an entry that is built from another of the variables keeps its definition.
    built = {one.name: site.table.definitions_for(one) for one in variables if one.op == "sym" and one.args}
    held -= {name for name, known in built.items() if any(one.ingredients & held - {name} for one in known)}
    held |= {name for name in varying_parts(tree, site) if site.table.remark(name, "held fixed")}
    if "generic" in site.place.leading:
        held |= {name for fact in site.store.said_before(tree.free) if _is_an_example(fact) for name in fact.names}
    # A rule about an arbitrary g is about an arbitrary f too, whatever f was in an example further back.
    functions = {name: site.table.defining(name) for name in {c.args[0].name for c in tree.find("call")} & set("fgh")}
    if not all(functions.values()):
        held |= {name for name, facts in functions.items() if facts and site.store.distance(facts[-1]) > RECENT}
    return frozenset(held).union(filter(site.setting.is_modelled, tree.free), _observed(tree, site))


def _is_given_a_value(site: Site, variable: Expr, call: Expr) -> bool:
    """After a = b = 0, the value of a is b."""
    value = site.table.expanded(variable)
    return not value.free or (value != variable and value in call.args[1:])


def _observed(tree: Expr, site: Site) -> Iterator[str]:
    """After y = Xβ + ε, a step that has no use for the noise is about the data, which do not vary with β."""
    known = site.table.definitions_for(tree)
    for model in (one for one in known if one.head.op == "sym" and one.body.op == "add"):
        last = model.body.args[-1]
        is_likely = plain(last.name) in _NOISES and "statistics" in site.setting.vocabulary.topics
        if last.op != "sym" or not (is_likely or site.table.has_law(last.name)) or site.table.defining(last.name):
            continue
        rest = expand(tree, [one for one in known if one is not model])
        is_varied = any(part.args[0].free.isdisjoint(part.args[1].free) for part in rest.find("diff"))
        if not (last.name in rest.free or rest.has("limit", "order", *EXPECTATIONS) or is_varied):
            yield model.name


def varying_parts(tree: Expr, site: Site) -> list[str]:
    """What is differentiated along with the left side, and yet stands in the result as it is."""
    if tree.op != "rel" or not (derivatives := tree.args[0].find("diff")):
        return []
    variables, own = free_names(*(part.args[1] for part in derivatives)), free_names(*derivatives)
    inner = (one for one in site.table.definitions_for(tree.args[0]) if one.head.op == "sym" and one.name not in own)
    return [
        one.name for one in inner if one.name in tree.args[1].free and variables & site.table.expanded(one.body).free
    ]


def _is_an_example(fact: Fact) -> bool:
    said = fact.content
    return isinstance(said, Definition) and not said.ingredients and (said.body.has("matrix") or said.name in "fg")


def as_identity(main: Slice, inference: Inference) -> Iterator[Slice]:
    """An identity is better shown without the definitions and equations that it does not need."""
    tree = main.reading.statement
    is_balanced = tree.op == "rel" and tree.args[0].free == tree.args[1].free
    # Under an operator, a quantity may depend on the variable, but a function shows its argument.
    functions = {definition.name for definition in main.reading.definitions if definition.head.op == "call"}
    held = tree.free & functions if tree.has("diff", "integral", *EXPECTATIONS) else tree.free
    is_complex = any(part.name == "i" for known in main.reading.definitions for part in known.body.find("const"))
    if is_balanced and not is_complex and any(definition.name in held for definition in main.reading.definitions):
        yield replace(inference, held=inference.held | held, is_bare=True).slice(tree)
    if any(map(slices.is_assumed_equation, main.facts)):
        yield replace(inference, is_bare=True).slice(tree)


def at_their_values(tree: Expr, inference: Inference) -> Iterator[Slice]:
    """After w = 3, a derivative by w that is given as a number is taken at that point."""
    values = {name: inference.table.expanded(sym(name)) for name in sorted(inference.held) if "#" not in name}
    valued = [name for name, value in values.items() if not value.free and not value.has("matrix")]
    if valued and tree.op == "rel" and not tree.args[1].free:  # a formula that is right at one point is not right
        sides = tree.args
        for variable in map(sym, valued):
            sides = tuple(node("subs", variable, side, variable) for side in sides)
        yield replace(inference, held=frozenset()).slice(tree.with_args(*sides))


def with_far_definitions(tree: Expr, main: Slice, inference: Inference) -> Iterator[Slice]:
    """A general formula stands until it is replaced, and may explain a symbol that is on one side only. What is
    assumed, a value, and anything in an example that has ended, do not."""
    store, unexplained, far = inference.table.store, set[str](), main
    unknowns = {name for one in slices.nearest(store, tree.free) if not one.is_definition for name in one.tree.free}

    def stands(fact: Fact) -> bool:
        if fact.is_hypothesis or fact.reach <= 0 or store.now.blocks[: len(fact.born.blocks)] != fact.born.blocks:
            return False
        if not isinstance(fact.content, Definition):
            return isinstance(fact.content, Variable)
        is_general = not fact.implicit and fact.content.name not in unknowns
        return fact.content.name in unexplained and (is_general or store.distance(fact) < ELSEWHERE)

    for _ in range(_MOST_LAYERS):  # a loss may be defined by a prediction, and that by a score
        sides = far.expanded.args
        if not (one_sided := (sides[0].free ^ sides[-1].free) & store.ever_defined - unexplained) and far is not main:
            break
        unexplained |= one_sided
        if (wider := inference.slice(tree, recall=stands)).facts == far.facts:
            break
        yield (far := wider)


def with_its_function(tree: Expr, main: Slice, inference: Inference) -> Slice:
    """Notes define a loss in one section and differentiate it in the next. The result shows that the old formulas are
    meant if they explain each of its symbols."""
    store = inference.table.store
    if tree.op != "rel" or tree.name != "=" or not tree.args[0].has("diff"):
        return main

    def stands(fact: Fact) -> bool:
        if fact.is_hypothesis or fact.implicit or fact.reach <= 0 or store.distance(fact) % ELSEWHERE > LASTING:
            return False
        if not isinstance(said := fact.content, Definition):
            return isinstance(said, Variable)
        is_only = sum(isinstance(one.content, Definition) for one in store.facts.get(said.name, ())) == 1
        is_open = store.now.blocks[: len(fact.born.blocks)] == fact.born.blocks and fact.born.item is None
        return is_only and is_open and not store.about(said.name)

    def is_explained(part: Slice) -> bool:
        left, right = part.expanded.args
        is_explicit = not (left.has("call") or has_constant_derivative(left))
        return is_explicit and bool(right.free) and right.free <= left.free

    if is_explained(main) or store.ever_defined.isdisjoint(main.expanded.free):
        return main
    far = inference.slice(tree, recall=stands)
    return far if is_explained(far) else main


def earlier_lines(claim: Claim, main: Slice) -> tuple[list[Equation], list[Equation]]:
    """The equations that the step cites, and those just before it."""
    site, place = claim.site, claim.site.place
    text = site.setting.document.text[max(place.sentence.start, claim.span[0] - 1000) : claim.span[1]]
    labels = [name for found in _REFERENCE.findall(text) for name in "".join(found).split(",")]
    labels += _NUMBER.findall(place.words)
    names = main.reading.statement.free | main.expanded.free
    cited = slices.cited(site.store, [form for name in labels for form in {name.strip(), name.removeprefix("eq:")}])
    return [one for one in cited if one.tree.free & names], slices.nearest(site.store, names)


def may_support(equation: Equation, tree: Expr, site: Site) -> bool:
    """In a special case such as |v| = 0 or u = v, a wrong identity may well be true. So such an equation supports only
    what goes straight on from it: another equation, with different symbols on its two sides."""
    store, sides = site.store, equation.tree.args
    if not (equation.is_premise and slices.is_current(store, equation)) or slices.is_same(equation.tree, tree):
        return False
    if equation.fact.reach == SENTENCE and not store.is_in_force(equation.fact):  # it held in a case that is over
        return False
    if all(side.free for side in sides) and not all(side.op == "sym" for side in sides):
        return True
    goes_on = store.is_in_force(equation.fact) and equation.fact.born.items == store.now.items
    left, right = (set(free_symbols(side)) for side in tree.args)
    return goes_on and tree.name[0] in (equation.tree.name[0], "<", ">") and left != right


def following(tree: Expr, inference: Inference, equations: Sequence[Equation]) -> Iterator[Slice]:
    """The step with these equations assumed: first as they are written, then with the definitions in force."""
    chosen = list({equation.tree: equation for equation in equations}.values())[:_MOST_PREMISES]
    if not chosen or (chosen[1:] and all(equation.tree.args[0] == tree.args[0] for equation in chosen)):
        return  # three formulas for one thing are rivals
    names = tree.free.union(*(equation.tree.free for equation in chosen))
    options = [(inference, [equation for equation in chosen if not equation.is_definition])]
    # A quantity that is held has no derivative but zero, and a random one no tie to any other.
    trees = [tree, *(equation.tree for equation in chosen)]
    is_complex = any(part.name == "i" for one in trees for part in one.find("const"))  # a held symbol would be real
    if not (is_complex or any(part.has(*_OPERATORS) for part in trees)):
        options.insert(0, (replace(inference, held=names), chosen))
    for how, used in options:
        if used and _is_stated_of_the_whole(option := how.slice(tree, assuming=[one.tree for one in used]), used):
            yield citing(option, used)


def rearranged(tree: Expr, inference: Inference, line: Equation) -> Iterator[Slice]:
    """No values can be drawn that meet an equation of series or integrals, but its residual can be compared."""
    is_analytic = all(one.has(*_OPERATORS) or INFINITY in one.walk() for one in (tree, line.tree))
    if is_analytic and tree.name == line.tree.name and tree.name[0] in "=<>" and line.tree.args[0] != tree.args[0]:
        (left, right), (old_left, old_right) = tree.args, line.tree.args
        if right != old_right:
            left, old_left = node("add", left, node("neg", right)), node("add", old_left, node("neg", old_right))
        if left != old_left:
            yield citing(replace(inference, is_bare=True).slice(rel(old_left, "=", left)), [line])


def _is_stated_of_the_whole(option: Slice, used: Sequence[Equation]) -> bool:
    """An equation between values says nothing of derivatives, integrals or means in the same letters."""
    premises = option.reading.goal().assumptions[-len(used) :]
    if any(map(has_constant_derivative, premises)):
        return False
    random = {variable.name for variable in option.reading.variables if "random" in variable.traits}
    varied = {part.args[part.op == "diff"].name for part in option.expanded.find("diff", "integral", "limit")}
    return all(premise.has(*_OPERATORS) or premise.free.isdisjoint(random | varied) for premise in premises)


def has_constant_derivative(tree: Expr) -> bool:
    return any(part.args[0].free and not part.args[0].free & part.args[1].free for part in tree.find("diff"))


def citing(option: Slice, equations: Sequence[Equation]) -> Slice:
    return replace(option, facts=(*option.facts, *(equation.fact for equation in equations)))
