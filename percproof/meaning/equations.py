"""Earlier relations that may be equations, and the readings in which a step follows from them."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence

from msgspec import Struct, field
from msgspec.structs import replace

from percproof.expr.binding import free_names
from percproof.expr.definitions import Definition
from percproof.expr.tree import EXPECTATIONS, Expr, joined, node
from percproof.goals import Variable
from percproof.meaning.context import Context, Setting
from percproof.meaning.scope import RECENT, Fact, Moment, Scope


class Equation(Struct):
    tree: Expr
    fact: Fact  # the same, as something that a reading can cite
    is_definition: bool
    definitions: Sequence[Definition]  # what its symbols meant
    is_over: bool = False  # a definition has made a new start since


class Equations(Struct):
    latest: deque[Equation] = field(default_factory=lambda: deque(maxlen=4))
    by_left_side: dict[Expr, Equation] = field(default_factory=dict)

    def add(self, equation: Equation, *, is_whole_chain: bool) -> None:
        """A chain that works something out gives a value to its left side, but is no equation to go on from."""
        left, right = equation.tree.args
        for earlier in self.latest if equation.is_definition else ():
            earlier.is_over = True
        if (value := self.by_left_side.get(left)) and not value.tree.args[1].free:  # that case is over
            del self.by_left_side[left]
            self.latest = deque((earlier for earlier in self.latest if earlier is not value), self.latest.maxlen)
        if not is_whole_chain or equation.is_definition:
            self.latest.append(equation)
        if equation.tree.name == "=" and not equation.is_definition and left.args and left.free and left != right:
            self.by_left_side[left] = equation

    def related(self, main: Context, now: Moment) -> list[Equation]:
        """Those just before, newest first, that share two symbols with the step, or the only one that they have."""
        names = free_names(main.reading.statement, main.expanded)
        return [
            equation
            for equation in reversed(self.latest)
            if equation.fact.born.headings == now.headings
            and now.paragraph - equation.fact.born.paragraph <= RECENT
            and len(equation.tree.free & names) >= min(2, len(equation.tree.free))
        ]

    def has(self, tree: Expr) -> bool:
        return tree.op == "rel" and any(
            is_same(self.by_left_side[side].tree, tree) for side in tree.args if side in self.by_left_side
        )

    def rewritten(self, tree: Expr) -> tuple[Expr, list[Equation]]:
        """The statement with each earlier left side in it replaced, as P^2 is by P, unless both sides have it."""
        used: list[Equation] = []

        def change(part: Expr, other: set[Expr]) -> Expr:
            if part in self.by_left_side and part not in other:
                used.append(self.by_left_side[part])
                return used[-1].tree.args[1]
            return part.map(lambda child: change(child, other))

        if tree.op != "rel" or self.has(tree):
            return tree, []
        left, right = tree.args
        return tree.with_args(change(left, set(right.walk())), change(right, set(left.walk()))), used


def is_same(one: Expr, other: Expr) -> bool:
    return one == other or (one.name == other.name == "=" and one.args == other.args[::-1])


def may_support(equation: Equation, tree: Expr, scope: Scope) -> bool:
    """In a special case such as |v| = 0, a wrong identity or inequality may well be true. So an equation that gives a
    number supports only what goes straight on from it: another equation, with different symbols on its two sides."""
    sides = equation.tree.args
    if _is_left_behind(equation, scope) or all(side.op == "sym" for side in sides):  # u = v would hide a slip
        return False
    if all(side.free for side in sides):
        return True
    goes_on = scope.is_live(equation.fact) and equation.fact.born.items == scope.now.items and not equation.is_over
    return goes_on and tree.name == equation.tree.name and tree.args[0].free != tree.args[1].free


def _is_left_behind(equation: Equation, scope: Scope) -> bool:
    """It belongs to an example that has ended, or is about an earlier f."""
    blocks = equation.fact.born.blocks
    is_redefined = any(old not in (scope.definitions(old.name) or [old]) for old in equation.definitions)
    said = (fact for name in equation.tree.free for fact in scope.about(name) if isinstance(fact.content, Variable))
    is_redefined |= any(fact.introduces and fact.born.sentence > equation.fact.born.sentence for fact in said)
    return is_redefined or (scope.now.blocks[: len(blocks)] != blocks and scope.age(equation.fact) > RECENT)


def citing(option: Context, equations: Sequence[Equation]) -> Context:
    return replace(option, facts=(*option.facts, *(equation.fact for equation in equations)))


def consequences(tree: Expr, setting: Setting, related: Sequence[Equation]) -> Iterator[Context]:
    """The step as following from the equation before it, or from the last two."""
    if tree.op != "rel" or any(is_same(equation.tree, tree) for equation in related):
        return
    related = [equation for equation in related if may_support(equation, tree, setting.scope)]
    for chosen in (related[:count] for count in (1, 2) if len(related) >= count):
        if chosen[1:] and all(equation.tree.args[0] == tree.args[0] for equation in chosen):
            continue  # three formulas for one thing are rivals
        statement = node("implies", joined("and", [equation.tree for equation in chosen]), tree)
        # A quantity that is held has no derivative but zero, and a random one no tie to any other.
        if not statement.has("diff", *EXPECTATIONS):
            yield citing(replace(setting, held=statement.free).context(statement), chosen)
        if not any(equation.is_definition for equation in chosen):
            yield citing(setting.context(statement), chosen)
