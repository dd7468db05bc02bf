"""Definitions, and their expansion into a tree that no longer needs them."""

from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from percproof.expr.binding import free_names, fresh, substitute
from percproof.expr.tree import BINDERS, Expr, joined, literal, node, rel

MAX_EXPANSIONS = 2_000


class ExpansionError(ValueError):
    """Definitions that go round in a circle, or multiply past the limit."""


class Definition(Struct, frozen=True, dict=True):
    """`head` is a sym or a call. Each of its indices and arguments is a parameter, or a number that picks a case."""

    head: Expr
    body: Expr

    @cached_property
    def name(self) -> str:
        return signature(self.head)[0]

    @cached_property
    def parameters(self) -> frozenset[str]:
        return frozenset(slot.name for slot in slots(self.head) if slot.op == "sym")

    @property
    def ingredients(self) -> frozenset[str]:
        return self.body.free - self.parameters


def signature(use: Expr) -> tuple[str, int]:
    return (use.args[0].name, len(use.args) - 1) if use.op == "call" else (use.name, 0)


def slots(use: Expr) -> tuple[Expr, ...]:
    return use.args[0].args + use.args[1:] if use.op == "call" else use.args


def expand(tree: Expr, definitions: Sequence[Definition]) -> Expr:
    """Replace each defined symbol by its body. Later definitions of a name take precedence."""
    return _Expander(definitions).expand(tree, frozenset()) if definitions else tree


class _Expander:
    def __init__(self, definitions: Sequence[Definition]) -> None:
        self.table: dict[tuple[str, int], list[Definition]] = {}
        for definition in reversed(definitions):
            self.table.setdefault(signature(definition.head), []).append(definition)
        self.names = {name for name, _ in self.table}
        self.remaining = MAX_EXPANSIONS

    def expand(self, tree: Expr, hidden: frozenset[str]) -> Expr:
        """`hidden` holds bound variables, and the names being expanded. A body's other symbols may be captured, as
        authors intend: after y = x^2, the integral of y over x is that of x^2."""
        if tree.free.isdisjoint(self.names):
            return tree
        if tree.op in BINDERS:
            variable, body, *outer = tree.args
            inner = self.expand(body, hidden | {variable.name})
            return tree.with_args(variable, inner, *(self.expand(child, hidden) for child in outer))
        if tree.op == "call":
            function = tree.args[0].map(lambda index: self.expand(index, hidden))
            tree = tree.with_args(function, *(self.expand(child, hidden) for child in tree.args[1:]))
        else:
            tree = tree.map(lambda child: self.expand(child, hidden))
        if tree.op in ("sym", "call") and signature(tree)[0] not in hidden and signature(tree) in self.table:
            return self._instance(tree, hidden)
        return tree

    def _instance(self, use: Expr, hidden: frozenset[str]) -> Expr:
        self.remaining -= 1
        if self.remaining < 0:
            raise ExpansionError(f"its definitions unfold more than {MAX_EXPANSIONS} times")
        branches: list[Expr] = []
        for definition in self.table[signature(use)]:
            pairs = list(zip(slots(definition.head), slots(use), strict=True))
            picked = [(wanted, given) for wanted, given in pairs if wanted.op != "sym"]
            if any(literal(given) not in (None, literal(wanted)) for wanted, given in picked):
                continue
            # One entry may be defined by another, as y_1 is by y_0.
            own = repr(definition.head) if picked else definition.name
            if own in hidden:
                continue
            body = self.expand(definition.body, hidden | definition.parameters | {own})
            value = substitute(body, {slot.name: given for slot, given in pairs if slot.op == "sym" and slot != given})
            tests = [rel(given, "=", wanted) for wanted, given in picked if literal(given) is None]
            if not tests:
                return node("cases", *branches, value) if branches else value
            branches += [value, joined("and", tests)]
        return node("cases", *branches, use) if branches else use


def derivative_at(function: Expr, argument: Expr, order: int = 1) -> Expr:
    """f'(argument), for the sym `function`."""
    variable = fresh("t", free_names(function, argument)) if argument.op != "sym" or argument.args else argument
    body = node("call", function, variable)
    for _ in range(order):
        body = node("diff", body, variable)
    return body if variable is argument else node("subs", variable, body, argument)
