"""The part of the store that a step needs: the facts that its symbols reach, and the lines that it may go on from."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec.structs import replace

from percproof.expr.binding import free_names
from percproof.expr.definitions import Definition
from percproof.expr.tree import Expr, node, sym
from percproof.facts.store import ELSEWHERE, RECENT, Equation, Fact, Store
from percproof.goals import Variable
from percproof.latex.spelling import is_bold, is_capital, unbold
from percproof.prose.statements import UNSTATED

Recall = Callable[[Fact], bool]  # which lapsed facts to take as well


def reached(
    store: Store,
    trees: Sequence[Expr],
    held: Iterable[str] = (),
    recall: Recall | None = None,
    *,
    is_bare: bool = False,
) -> list[Fact]:
    """The facts that the trees reach. No definition is taken for the names in `held`, and if bare, no equation."""

    def about(name: str) -> Sequence[Fact]:
        live = store.about(name)
        if recall is None or store.defining(name):
            return live
        return [fact for fact in store.about(name, lapsed=True) if fact in live or recall(fact)]

    facts: dict[Fact, None] = {}
    held, seen, pending = set(held), set[str](), sorted(free_names(*trees))
    while pending:
        if (name := pending.pop()) in seen:
            continue
        seen.add(name)
        if name not in held and not store.defining(name) and (whole := _from_entries(store, name)):
            facts[whole] = None
            pending.append(_entry_of(name))
        for vector, entry in _from_whole(store, name) if name.endswith("_{#}") and name not in held else ():
            facts[entry] = None
            pending.append(vector)
        for fact in about(name):
            content = fact.content
            if isinstance(content, Definition):
                if name in held:
                    continue
                pending += sorted(content.ingredients)
            elif isinstance(content, Variable):
                pending += sorted(free_names(*parts_of(content)))
            elif isinstance(content, Expr):
                if is_bare and is_assumed_equation(fact):
                    continue
                if any(fact not in about(other) for other in fact.names):
                    continue  # one of its symbols has since been given a new meaning
                pending += sorted(fact.names)
            facts[fact] = None
    return list(facts)


def is_assumed_equation(fact: Fact) -> bool:
    return isinstance(fact.content, Expr) and fact.content.name == "=" and fact.source == "text"


def _entry_of(name: str) -> str:
    return f"{name}_{{#,#}}" if is_capital(name) else f"{unbold(name)}_{{#}}"


def _from_entries(store: Store, name: str) -> Fact | None:
    """A matrix or a bold vector whose general entry has been defined."""
    is_array = "#" not in name and (is_capital(name) or is_bold(name))
    for fact in store.defining(_entry_of(name))[-1:] if is_array else ():
        if isinstance(fact.content, Definition) and all(index.op == "sym" for index in fact.content.head.args):
            body = fact.content.head.with_span(None)
            for index in reversed(body.args):
                body = node("array", index, body, UNSTATED)
            return replace(fact, content=Definition(sym(name), body))
    return None


def _from_whole(store: Store, name: str) -> Iterator[tuple[str, Fact]]:
    """The z_j of a vector z that has a formula, if nothing else is said of it."""
    letter, index = name.removesuffix("_{#}"), sym("j")
    for vector in () if store.about(name) else (letter, rf"\mathbf{{{letter}}}"):
        if store.defining(vector) and _is_vector(store, sym(vector)):
            entry = Definition(sym(name, index), node("at", sym(vector), index))
            yield vector, replace(store.defining(vector)[-1], content=entry)


def _is_vector(store: Store, tree: Expr, depth: int = 6) -> bool:
    if tree.op == "sym":
        said = [fact.content for fact in store.about(tree.name)]
        bodies = (one.body for one in said if isinstance(one, Definition) and one.head == tree and depth)
        is_declared = any(isinstance(one, Variable) and len(one.shape) == 1 for one in said)
        return is_declared or any(_is_vector(store, body, depth - 1) for body in bodies)
    if tree.op == "mul":
        return len(tree.args) == 2 and tree.args[0].op == "sym" and _is_vector(store, tree.args[1], depth)
    is_softmax = tree.op == "call" and "softmax" in tree.args[0].name.lower()
    is_entrywise = tree.op == "add" or tree.name == "tanh" or (tree.op == "call" and tree.args[0].name == r"\sigma")
    return is_softmax or (is_entrywise and any(_is_vector(store, one, depth) for one in tree.args))


def parts_of(variable: Variable) -> list[Expr]:
    optional = [variable.low, variable.high, variable.law]
    return [*variable.shape, *variable.values, *(part for part in optional if part is not None)]


def nearest(store: Store, names: Iterable[str]) -> list[Equation]:
    """The equations just before, newest first, that share two of the symbols, or the only one that they have."""
    return [
        equation
        for equation in store.equations
        if equation.fact.born.headings == store.now.headings
        and store.now.paragraph - equation.fact.born.paragraph <= RECENT
        and len(equation.tree.free.intersection(names)) >= min(2, len(equation.tree.free))
    ]


def cited(store: Store, labels: Iterable[str]) -> list[Equation]:
    return [equation for label in labels for equation in store.labelled.get(label, ())]


def is_current(store: Store, equation: Equation) -> bool:
    """Its symbols mean what they did, and it is not part of an example that ended a while ago."""
    born = equation.fact.born
    said = [fact for name in equation.tree.free for fact in store.about(name)]
    if any(
        fact.introduces and isinstance(fact.content, Variable) and fact.born.sentence > born.sentence for fact in said
    ):
        return False
    for old in equation.definitions:
        if old not in ([fact.content for fact in store.defining(old.name)] or [old]):
            return False
    return store.now.blocks[: len(born.blocks)] == born.blocks or store.distance(equation.fact) % ELSEWHERE <= RECENT


def rewritten(store: Store, tree: Expr) -> tuple[Expr, list[Equation]]:
    """The statement with each earlier left side in it replaced, as P^2 is by P, unless both sides have it."""
    used: list[Equation] = []

    def change(part: Expr, other: set[Expr]) -> Expr:
        if part in store.by_left_side and part not in other:
            used.append(store.by_left_side[part])
            return used[-1].tree.args[1]
        return part.map(lambda child: change(child, other))

    if tree.op != "rel" or is_repeated(store, tree):
        return tree, []
    left, right = tree.args
    return tree.with_args(change(left, set(right.walk())), change(right, set(left.walk()))), used


def is_repeated(store: Store, tree: Expr) -> bool:
    earlier = [*store.equations, *(store.by_left_side[side] for side in tree.args if side in store.by_left_side)]
    return any(is_same(equation.tree, tree) for equation in earlier if equation.is_worked or not equation.is_definition)


def is_same(one: Expr, other: Expr) -> bool:
    return one == other or (one.name == other.name == "=" and one.args == other.args[::-1])
