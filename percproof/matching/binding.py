"""Says which symbol of an equation each parameter of a function stands for."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from inspect import Parameter
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from percproof.errors import UsageError
from percproof.expr.binding import free_names, free_symbols
from percproof.expr.definitions import Definition, expand
from percproof.expr.printing import to_latex
from percproof.expr.tree import BINDERS, EXPECTATIONS, ONE, Expr, node, rel, sym
from percproof.facts.slices import reached
from percproof.facts.store import Fact
from percproof.goals import Goal, Reading, Variable
from percproof.matching.labels import LabelledEquation
from percproof.matching.names import axes, called, python_name
from percproof.prose.statements import UNSTATED
from percproof.symbols.inference import Inference

_COUNTS = ("n", "N", "m", "M")


class Argument(Struct, frozen=True):
    """A `whole` one is the array of all the members of the family that `symbol` belongs to."""

    parameter: Parameter
    symbol: Expr
    whole: bool = False

    def gives(self, symbol: Expr) -> bool:
        return symbol.name == self.symbol.name if self.whole else symbol == self.symbol


class Binding(Struct, frozen=True):
    """`value` is what the function must return, inside a `forall` for each axis that a free index gives it. `unused`
    are statements that mention the arguments on which it does not depend."""

    arguments: tuple[Argument, ...]
    value: Expr
    unused: tuple[Expr, ...]
    goal: Goal


def bind(equation: LabelledEquation, function: Callable[..., Any]) -> Binding:
    """To the last side that the parameters are enough for. The first side only says what is being computed."""
    first, *others = equation.sides
    if others and others[-1].op == "sym" and first.op not in ("sym", "call", "diff"):
        first, others = others[-1], [first, *others[:-1]]  # as in x + 1 =: y
    complaints = []
    for side in reversed(others or [first]):
        try:
            return _Binder(equation, first, side, function).binding()
        except UsageError as error:
            complaints.append(error)
    raise complaints[0]


class _Binder:
    def __init__(self, equation: LabelledEquation, first: Expr, side: Expr, function: Callable[..., Any]) -> None:
        self.equation, self.first, self.side = equation, first, side
        heads = [part for part in first.walk() if part.op == "call" and all(a.op == "sym" for a in part.args)]
        self.positional = list(heads[0].args[1:]) if heads and first is not side else []
        self.parameters = _parameters(function, self.positional)
        self.held = self._named_definitions() | free_names(*self.positional)
        self.stale: set[str] = set()
        self.vocabulary = equation.site.setting.vocabulary

    def binding(self) -> Binding:
        while True:
            reading = self._reading(rel(self.first, "=", self.side))
            first, side = expand(reading.statement, reading.definitions).args
            arguments = self._arguments(side, first)
            fixed = free_names(*(argument.symbol for argument in arguments if not argument.whole))
            letters = [letter for letter in _index_letters(self.first, side) if letter not in fixed]
            implied = {*letters, *fixed.intersection(_index_letters(side)), *_sizes(side, reading)}
            missing = [s for s in free_symbols(side) if s.name not in implied and not _is_given(s, arguments)]
            if not (self._recall_definitions(missing) or self._count_terms(missing)):
                break
        self._require(arguments, missing, side, implied)
        unused = [a.symbol for a in arguments if not any(map(a.gives, free_symbols(side)))]
        mentions = [_for_all(_index_letters(s), rel(s, "=", s)) for s in unused]
        goal = self._reading(node("and", _for_all(letters, rel(self.first, "=", self.side)), *mentions)).goal()
        if not goal.statement.has(*EXPECTATIONS):
            goal = replace(goal, variables=tuple(map(_observed, goal.variables)))
        return Binding(tuple(arguments), _right_side(goal.statement.args[0]), goal.statement.args[1:], goal)

    def _reading(self, statement: Expr) -> Reading:
        def is_recalled(fact: Fact) -> bool:
            return not isinstance(fact.content, Definition) or fact.content.name in self.stale

        table, usage, vocabulary = self.equation.site.table, self.equation.usage, self.vocabulary
        inference = Inference(table, vocabulary.ranges, vocabulary.topics, usage, frozenset(self.held))
        return inference.slice(statement, recall=is_recalled if self.stale else None).reading

    def _named_definitions(self) -> set[str]:
        """A symbol that the function takes is an input, even if the notes say how to compute it."""
        facts = reached(self.equation.site.store, [self.side])
        heads = [fact.content.head for fact in facts if isinstance(fact.content, Definition)]
        names = {parameter.name.replace("_", "") for parameter in self.parameters}
        return {
            head.name
            for head in heads
            if head.op == "sym" and names & {python_name(head, indexed=i).replace("_", "") for i in (False, True)}
        }

    def _recall_definitions(self, missing: Iterable[Expr]) -> bool:
        """Take the formulas that an earlier section gives for them. A mere value from there was only an example."""
        definitions = (d for s in missing for d in self.equation.site.table.definitions(s.name, lapsed=True))
        recalled = {d.name for d in definitions if free_names(d.body)} - self.stale - self.held
        self.stale |= recalled
        return bool(recalled)

    def _count_terms(self, missing: Iterable[Expr]) -> bool:
        r"""In \frac{1}{N} \sum_i, an N that the function does not take is the number of terms."""
        counts = [symbol for symbol in missing if symbol.name in _COUNTS]
        total = next((part for part in self.side.walk() if part.op == "sum"), None)
        if not counts or total is None or total.args[3] != UNSTATED or total.args[0].name in self.vocabulary.ranges:
            return False
        self.vocabulary = replace(self.vocabulary, ranges=self.vocabulary.ranges | {total.args[0].name: counts[0]})
        return True

    def _arguments(self, side: Expr, first: Expr) -> list[Argument]:
        found = {p.name: _argument(p, p.name, side) or _argument(p, p.name, first) for p in self.parameters}
        taken = [argument for argument in found.values() if argument]
        families = {python_name(argument.symbol) for argument in taken if argument.whole}
        spare = [s for s in self.positional if not _is_given(s, taken) and python_name(s) not in families]
        unnamed = [p for p in self.parameters if not found[p.name] and p.kind != Parameter.KEYWORD_ONLY]
        for parameter, symbol in zip(unnamed, spare, strict=False):
            # The p of H(p) may only occur as p_i.
            family = None if symbol.name in free_names(side) else _argument(parameter, python_name(symbol), side)
            found[parameter.name] = family or Argument(parameter, symbol)
        return [argument for argument in found.values() if argument]

    def _require(self, arguments: Sequence[Argument], missing: Sequence[Expr], side: Expr, implied: set[str]) -> None:
        functions = {part.args[0].name for part in side.walk() if part.op == "call"}
        if functions:
            raise UsageError(f"the notes do not define the function {min(functions)} at this place")
        bound = {argument.parameter.name for argument in arguments}
        strays = [p.name for p in self.parameters if p.name not in bound and p.default is Parameter.empty]
        faults = [f"the parameter {name} names no symbol" for name in strays]
        faults += dict.fromkeys(f"no parameter is called {python_name(symbol)}" for symbol in missing)
        if faults:
            inputs = {s.name: s for s in free_symbols(side) if s.name not in implied}.values()
            choices = ", ".join(f"{python_name(symbol)} for {to_latex(symbol)}" for symbol in inputs)
            raise UsageError(f"{'; '.join(faults)}. The formula takes {choices or 'no input'}")


def _observed(variable: Variable) -> Variable:
    """Data are random in the notes, but a function is given numbers. A law stays, since it says which can occur."""
    traits = tuple(trait for trait in variable.traits if trait not in ("random", "independent", "identical"))
    return variable if variable.law else replace(variable, traits=traits, independent_of=())


def _parameters(function: Callable[..., Any], positional: Sequence[Expr]) -> list[Parameter]:
    """A ufunc, or a wrapper with *args, takes the arguments of the function that the formula defines."""
    try:
        declared = list(inspect.signature(function).parameters.values())
    except ValueError:
        declared = []
    named = [p for p in declared if p.kind not in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)]
    return named or [Parameter(f"argument_{n + 1}", Parameter.POSITIONAL_ONLY) for n in range(len(positional))]


def _argument(parameter: Parameter, name: str, tree: Expr) -> Argument | None:
    free, functions = free_names(tree), {part.args[0] for part in tree.walk() if part.op == "call"}
    symbols = [symbol for symbol in free_symbols(tree) if symbol not in functions]
    members = [s for s in symbols if all(i.op == "num" or (i.op == "sym" and i.name in free) for i in s.args)]
    families = {symbol.name: symbol for symbol in symbols if symbol.args}.values()
    options = [Argument(parameter, symbol) for symbol in called(name, members, indexed=True)]
    wholes = [Argument(parameter, symbol, whole=True) for symbol in called(name, families)]
    if not options or (wholes and python_name(options[0].symbol) != name == python_name(wholes[0].symbol)):
        options = wholes
    if len(options) > 1:
        choices = " or ".join(to_latex(option.symbol) for option in options)
        raise UsageError(f"the parameter {parameter.name} is ambiguous: it may be {choices}")
    return next(iter(options), None)


def _is_given(symbol: Expr, arguments: Iterable[Argument]) -> bool:
    return any(argument.gives(symbol) for argument in arguments)


def indices_in(tree: Expr) -> list[Expr]:
    """All that selects from a family or an array."""
    found: list[Expr] = []
    for part in tree.walk():
        found += [part.args[axis] for axis in axes(part)] if part.op == "sym" else part.args[1:] * (part.op == "at")
    return found


def _index_letters(*trees: Expr) -> list[str]:
    """The free ones, in order."""
    letters = (s.name for tree in trees for index in indices_in(tree) for s in free_symbols(index))
    free = free_names(*trees)
    return [letter for letter in dict.fromkeys(letters) if letter in free]


def _sizes(tree: Expr, reading: Reading) -> set[str]:
    """The symbols whose values can be told from the lengths of the arrays."""
    ends = [size for variable in reading.variables for size in variable.shape]
    for part in tree.walk():
        if part.op in BINDERS and part.args[0].name in free_names(*indices_in(part.args[1])):
            ends.append(part.args[-1])
    return free_names(*ends)


def _for_all(letters: Sequence[str], statement: Expr) -> Expr:
    for letter in reversed(letters):
        statement = node("forall", sym(letter), statement, ONE, UNSTATED)
    return statement


def _right_side(statement: Expr) -> Expr:
    return statement.replaced((1,), _right_side(statement.args[1])) if statement.op == "forall" else statement.args[1]
