"""Definitions, and their expansion into a tree that no longer needs them."""

from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from percproof.expr.binding import exchange, free_names, fresh, substitute
from percproof.expr.tree import BINDERS, TWO, Expr, fn, joined, literal, node, rel, sym

MAX_EXPANSIONS = 2_000


class ExpansionError(ValueError):
    """Definitions that go round in a circle, or multiply past the limit."""


class Definition(Struct, frozen=True, dict=True):
    """`head` is a sym or a call. Each of its indices and arguments is a parameter, or a number that picks a case.

    A parameter is a letter, or as in f(x_1, x_2) and l(μ, σ^2), a numbered letter or a variance.
    """

    head: Expr
    body: Expr

    @cached_property
    def name(self) -> str:
        return signature(self.head)[0]

    @cached_property
    def parameters(self) -> frozenset[str]:
        return frozenset(free_names(*filter(is_parameter, slots(self.head))))

    @cached_property
    def ingredients(self) -> frozenset[str]:
        return self.body.free - self.parameters


def is_variance(tree: Expr) -> bool:
    return tree.op == "pow" and tree.args[0].name.startswith(r"\sigma") and tree.args[1] == TWO


def is_parameter(slot: Expr) -> bool:
    return slot.op == "sym" or is_variance(slot)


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
        self.varied: list[tuple[Expr, Expr]] = []  # each entry that a derivative is being taken by, and its stand-in

    def expand(self, tree: Expr, hidden: frozenset[str]) -> Expr:
        """`hidden` holds bound variables, and the names being expanded. A body's other symbols may be captured, as
        authors intend: after y = x^2, the integral of y over x is that of x^2."""
        if tree.free.isdisjoint(self.names):
            return tree
        if tree.op in BINDERS:
            variable, body, *outer = tree.args
            inner = self.expand(body, hidden | {variable.name})
            return tree.with_args(variable, inner, *(self.expand(child, hidden) for child in outer))
        if tree.op == "diff" and self._is_intermediate(tree.args[1], hidden):
            return self._by_intermediate(tree, hidden)
        if tree.op == "call":
            function = tree.args[0].map(lambda index: self.expand(index, hidden))
            tree = tree.with_args(function, *(self.expand(child, hidden) for child in tree.args[1:]))
        else:
            tree = tree.map(lambda child: self.expand(child, hidden))
        if tree.op in ("sym", "call") and signature(tree)[0] not in hidden and signature(tree) in self.table:
            return self._or_stand_in(tree, self._instance(tree, hidden))
        return tree

    def _is_intermediate(self, variable: Expr, hidden: frozenset[str]) -> bool:
        return variable.op == "sym" and variable.name not in hidden and signature(variable) in self.table

    def _by_intermediate(self, derivative: Expr, hidden: frozenset[str]) -> Expr:
        """As in backpropagation: that one entry varies freely for the derivative, and then has its value again."""
        body, variable = derivative.args
        value = self.expand(variable, hidden)
        if (value.args[0] if value.op == "at" else value).op == "sym" or value.op == "array":  # only another name
            return derivative.with_args(self.expand(body, hidden), value)
        taken = free_names(body, value, *(one.body for known in self.table.values() for one in known))
        stand_in = fresh(r"\tau", taken | hidden | {other.name for _, other in self.varied})
        # The body's own sums may use the same letters as the indices, which are therefore put in last.
        indices = {f"{stand_in.name} {at}": index for at, index in enumerate(variable.args)}
        marks = (index if literal(index) is not None else sym(mark) for mark, index in indices.items())
        self.varied.append((variable.with_args(*marks), stand_in))
        body = substitute(self.expand(body, hidden), {m: self.expand(index, hidden) for m, index in indices.items()})
        self.varied.pop()
        return node("subs", stand_in, derivative.with_args(body, stand_in), value)

    def _or_stand_in(self, use: Expr, value: Expr) -> Expr:
        for entry, stand_in in (pair for pair in self.varied if pair[0].name == use.name):
            pairs = [pair for pair in zip(use.args, entry.args, strict=True) if pair[0] != pair[1]]
            if not pairs:
                value = stand_in
            elif all(None in map(literal, pair) for pair in pairs):
                value = node("cases", stand_in, joined("and", [rel(one, "=", other) for one, other in pairs]), value)
        return value

    def _instance(self, use: Expr, hidden: frozenset[str]) -> Expr:
        self.remaining -= 1
        if self.remaining < 0:
            raise ExpansionError(f"its definitions unfold more than {MAX_EXPANSIONS} times")
        branches: list[Expr] = []
        for definition in (one for one in self.table[signature(use)] if len(slots(one.head)) == len(slots(use))):
            pairs = list(zip(slots(definition.head), slots(use), strict=True))
            picked = [(wanted, given) for wanted, given in pairs if not is_parameter(wanted)]
            if any(literal(given) not in (None, literal(wanted)) for wanted, given in picked):
                continue
            if use.op == "sym" and use.args and not free_names(*use.args) and use in definition.body.find("sym"):
                continue  # a_n = a_0 + y says nothing of a_0
            # One entry may be defined by another, as y_1 is by y_0.
            own = repr(definition.head) if picked else definition.name
            if own in hidden:
                continue
            body = self.expand(definition.body, hidden | definition.parameters | {own})
            value = _with_arguments(
                body, {slot: given for slot, given in pairs if is_parameter(slot) and slot != given}
            )
            tests = [rel(given, "=", wanted) for wanted, given in picked if literal(given) is None]
            if not tests:
                return node("cases", *branches, value) if branches else value
            branches += [value, joined("and", tests)]
        return node("cases", *branches, use) if branches else use


def _with_arguments(body: Expr, arguments: dict[Expr, Expr]) -> Expr:
    names = {slot: f"argument {at}" if slot.args else slot.name for at, slot in enumerate(arguments)}
    marks = {slot: sym(name) for slot, name in names.items() if slot.args}
    marks |= {slot.args[0]: fn("sqrt", mark) for slot, mark in marks.items() if is_variance(slot)}
    return substitute(exchange(body, marks) if marks else body, {names[slot]: one for slot, one in arguments.items()})


def derivative_at(function: Expr, argument: Expr, order: int = 1) -> Expr:
    """f'(argument), for the sym `function`."""
    variable = fresh("t", free_names(function, argument)) if argument.op != "sym" or argument.args else argument
    body = node("call", function, variable)
    for _ in range(order):
        body = node("diff", body, variable)
    return body if variable is argument else node("subs", variable, body, argument)
