"""p(x), p(x, z) and p(z | x) as the marginals and conditionals of one joint table.

A table has arbitrary positive entries, and is divided by their sum. Whatever follows from independence, or from
equal chances, holds of a uniform table too. So a step that holds of one is excused, since words may have said so.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations

from msgspec import Struct, field

from percproof.expr.binding import free_names
from percproof.expr.definitions import Definition
from percproof.expr.printing import to_latex
from percproof.expr.tree import BINDERS, EXPECTATIONS, INFINITY, ONE, ZERO, Expr, joined, literal, node, num, sym
from percproof.goals import Variable, are_independent
from percproof.knowledge.objects import placeless, shown, split_given
from percproof.latex.spelling import is_bold, is_capital, plain, stem, unbold
from percproof.prose.statements import UNSTATED
from percproof.symbols.table import SymbolTable

DISCRETE = "the variables are discrete"
_NAME = re.compile(r"(\\?[A-Za-z]+)(?:_\{(.*)\})?")
_MOST_VARIABLES = 4
_WHOLE_LINE = (node("neg", INFINITY), INFINITY)


class NoTableError(ValueError):
    """The notation says more than a table can."""


class Mass(Struct, frozen=True):
    """One probability as it is written."""

    letter: str
    label: str  # the θ of p_θ
    values: dict[str, Expr]  # by variable
    given: frozenset[str]
    is_evident: bool  # by its bar, or by the variables in its subscript


def as_mass(use: Expr) -> Mass | None:
    if use.op != "call" or use.args[0].args:
        return None
    (name, count), values = split_given(use.args[0].name), use.args[1:]
    if not (found := _NAME.fullmatch(name)):
        return None
    label, variables = found[2] or "", [_variable_of(value) for value in values]
    before, *after = (re.findall(r"\\?[A-Za-z]+", part) for part in re.split(r"\\mid|\|", label))
    capitals = [*before, *(after[0] if after else ())]
    if "=" in label:  # p(y = 1 | x)
        places = label.split(",")
        label, places = ",".join(places[: -len(values)]), places[-len(values) :]
        variables = [
            _variable_of(sym(one[:-1])) if "=" in one else own for one, own in zip(places, variables, strict=True)
        ]
    elif is_listed := len(capitals) == len(values) and all(map(is_capital, capitals)):
        label, variables, count = "", [_variable_of(sym(one)) for one in capitals], len(capitals) - len(before)
        return _mass(found[1], label, variables, values, count, is_evident=is_listed and len(values) > 1)
    return _mass(found[1], label, variables, values, count, is_evident=count > 0)


def _mass(
    letter: str, label: str, variables: list[str], values: Sequence[Expr], count: int, *, is_evident: bool
) -> Mass | None:
    if len(set(variables)) < len(values):
        return None
    given = frozenset(variables[len(variables) - count :])
    return Mass(letter, label, dict(zip(variables, values, strict=True)), given, is_evident)


def _variable_of(value: Expr) -> str:
    return unbold(to_latex(value)).lower()


def masses_in(
    trees: Sequence[Expr], table: SymbolTable, topics: Collection[str], known: Collection[str]
) -> dict[Expr, Mass]:
    """The calls that are probabilities. `known` has the functions that must be, as those inside a divergence."""
    found = {use: mass for tree in trees for use in tree.find("call") if (mass := as_mass(use))}
    is_about = "probability" in topics or any(one.is_evident and one.letter in "pqP" for one in found.values())

    def is_distribution(use: Expr, mass: Mass) -> bool:
        name = split_given(use.args[0].name)[0]
        if table.remark(name, "unnormalised") or table.definitions(name) or table.definitions(use.args[0].name):
            return False
        is_usual = mass.letter in ("p", "q", "P") or (mass.letter == "f" and name != "f" and not mass.label)
        is_usual |= mass.letter == "Q" and len(mass.values) == 1 and _is_beside_p(mass, found.values())
        is_policy = mass.letter == r"\pi" and mass.is_evident
        return (is_about and is_usual) or is_policy or name in known or bool(table.remark(name, "distribution"))

    return {use: mass for use, mass in found.items() if is_distribution(use, mass)}


def _is_beside_p(mass: Mass, others: Iterable[Mass]) -> bool:
    return any(one.letter == "P" and one.values == mass.values for one in others)


def is_rule(relation: Expr, table: SymbolTable, topics: Collection[str]) -> bool:
    """Whether it gives one probability by others of the same distribution, and so defines nothing."""
    masses, head = masses_in([relation], table, topics, ()), relation.args[0]
    if head not in masses or not (uses := relation.args[1].find("call")):
        return False
    values = free_names(*(value for mass in masses.values() for value in mass.values.values()))
    values |= free_names(*(part.args[3] for part in relation.find("sum")))
    is_alike = all(use in masses and masses[use].letter.lower() == masses[head].letter.lower() for use in uses)
    return is_alike and relation.free - {use.args[0].name for use in masses} <= values


def is_extreme(statement: Expr) -> bool:
    """A bound on an entropy is met by the uniform distribution, whichever way round it is written."""
    return statement.name != "=" and any(part.name == "log" for part in statement.find("fn"))


class Tables(Struct):
    """The tables behind the probabilities of some trees, or a `NoTableError`."""

    masses: dict[Expr, Mass]
    trees: Sequence[Expr]
    table: SymbolTable
    convention: str = ""
    families: dict[str, list[Expr]] = field(default_factory=dict)
    definitions: dict[str, Definition] = field(default_factory=dict)
    variables: dict[str, Variable] = field(default_factory=dict)  # those of the tables, and not the author's
    sizes: dict[str, Expr] = field(default_factory=dict)  # by the name of a value
    has_strangers: bool = False  # two variables never meet, so p(x) and p(y) may as well be one function
    _same: dict[str, str] = field(default_factory=dict)  # z' is another value of z
    _axes: dict[str, list[str]] = field(default_factory=dict)  # by family
    _lengths: dict[str, Expr] = field(default_factory=dict)  # by variable
    _numbers: dict[str, dict[Expr, int]] = field(default_factory=dict)  # the cell of the 0 in p(y = 0)
    _widths: dict[str, Expr] = field(default_factory=dict)  # by size: those of a density's cells

    def __post_init__(self) -> None:
        if any(tree.has("diff", "limit", "antiderivative", "order", *EXPECTATIONS) for tree in self.trees):
            raise NoTableError
        self._find_families()
        self._join_variables()
        self._find_sizes()

    def _find_families(self) -> None:
        """The p(z) beside p_θ(x | z) is of the same model, unless there is a p_φ too."""
        for use, mass in self.masses.items():
            labels = {one.label for one in self.masses.values() if one.letter.lower() == mass.letter.lower()} - {""}
            is_shared = len(labels) == 1 and any(one.given for one in self.masses.values() if one.label)
            label = f"_{{{mass.label}}}" if mass.label and not is_shared else ""
            self.families.setdefault(mass.letter.lower() + label, []).append(use)
        bound = {part.args[0].name for tree in self.trees for part in tree.find(*BINDERS)}
        for uses in self.families.values():  # what is always given is only a parameter
            masses = [self.masses[use] for use in uses]
            for name, value in list(masses[0].values.items()):
                if not value.free & bound and all(name in one.given and one.values[name] == value for one in masses):
                    for mass in masses:
                        del mass.values[name]

    def _join_variables(self) -> None:
        """Two letters that never meet may be one variable, as k and j are in Bayes' rule."""
        groups = [set(mass.values) for mass in self.masses.values()]
        for one, other in combinations(sorted(set[str]().union(*groups)), 2):
            if not any({one, other} <= group for group in groups):
                is_parallel = any(group - {one} | {other} in groups for group in groups if one in group)
                if is_parallel and _without_index(one) == _without_index(other):
                    self._same[other] = self._same.get(one, one)
                else:
                    self.has_strangers = True
        if any(len({self._same.get(name, name) for name in group}) < len(group) for group in groups):
            raise NoTableError
        for family, uses in self.families.items():
            self._axes[family] = sorted(
                {self._same.get(name, name) for use in uses for name in self.masses[use].values}
            )
            if len(self._axes[family]) > _MOST_VARIABLES:
                raise NoTableError

    def _find_sizes(self) -> None:
        letters: dict[str, str] = {}
        by_letter: dict[str, Expr] = {}
        for name, value in (pair for mass in self.masses.values() for pair in mass.values.items()):
            letter = plain(self._same.get(name, name))
            if literal(value) is not None and name != _variable_of(value):
                self._numbers.setdefault(letter, {}).setdefault(value, len(self._numbers[letter]) + 1)
            elif value.op != "sym" or letters.setdefault(value.name, letter) != letter:
                raise NoTableError
        binders = [part for tree in self.trees for part in tree.find(*BINDERS) if part.args[0].name in letters]
        for letter in sorted({*letters.values(), *self._numbers}):
            own = [part for part in binders if letters[part.args[0].name] == letter]
            size = by_letter[letter] = self._size(letter, own)
            self.sizes |= {name: size for name in letters if letters[name] == letter}
            is_felt = any(part.op == "integral" for part in own) or self.trees[0].name != "="
            is_discrete = any(part.op == "sum" for part in own) or letter in self._numbers
            if is_felt and not is_discrete and self.convention != DISCRETE:
                self._widths[size.name] = self._positive(rf"\Delta {letter}")
        self._lengths = {name: by_letter[plain(name)] for axes in self._axes.values() for name in axes}

    def _size(self, letter: str, binders: Sequence[Expr]) -> Expr:
        """Only a sum over all the values can be taken, and one that stops at a small letter may stop early."""
        ranges = {part.args[2:] for part in binders if part.op == "sum"} - {(ONE, UNSTATED)}
        if len(ranges) > 1 or any(part.op != "sum" and part.args[2:] != _WHOLE_LINE for part in binders):
            raise NoTableError
        numbers, stated = (
            self._numbers.get(letter, {}),
            self.table.variable(letter) or self.table.variable(letter.upper()),
        )
        if len(numbers) > 1 and not ranges and (self.convention or (stated and set(stated.values) == set(numbers))):
            return num(len(numbers))
        for low, high in ranges:
            if numbers or low != ONE or high.op != "sym" or high.args or not is_capital(high.name):
                raise NoTableError
            return high.with_span(None)
        size = sym(f"N_{{{letter}}}")
        self.variables[size.name] = Variable(size.name, "integer", low=num(max(len(numbers), 1)))
        return size

    def _positive(self, name: str, *indices: Expr) -> Expr:
        self.variables[name] = Variable(name, low=ZERO, open_low=True)
        return sym(name, *indices)

    def conventions(self) -> Iterator[str]:
        is_joint = any(axes[1:] for axes in self._axes.values())
        yield from map(_uniform, self.families) if is_joint or not is_extreme(self.trees[0]) else ()
        yield from ["its variables are independent"] * is_joint
        yield from ["a variable takes only the values that are written"] * bool(self._numbers)
        yield from [DISCRETE] * bool(self._widths)

    def rewritten(self, tree: Expr, *, is_argument: bool = False) -> Expr:
        if tree in self.masses:
            return self._probability(tree)
        if tree.op == "sym":
            return self._value(tree, is_argument) if tree.name in self.sizes else tree
        if tree.op in BINDERS and (size := self.sizes.get(tree.args[0].name)):
            variable, width = _as_index(tree.args[0]), self._widths.get(size.name)
            total = node("sum", variable, self.rewritten(tree.args[1]), ONE, size)
            return (node("mul", width, total) if width else total).with_span(tree.span)
        return tree.map(lambda child: self.rewritten(child, is_argument=tree.op == "call"))

    def _value(self, symbol: Expr, is_argument: bool) -> Expr:
        """Outside a probability, x is what the outcome stands for, which is any number."""
        is_vector = is_bold(symbol.name) or is_capital(symbol.name) or self.table.rank(symbol.name)
        stated = self.table.variable(symbol.name) or Variable(symbol.name)
        is_counted = self.sizes[symbol.name].name not in self.variables
        if is_counted or stated.low or stated.high or stated.values or (is_vector and not is_argument):
            raise NoTableError
        name = rf"\check{{{plain(symbol.name)}}}_{{#}}"
        self.variables[name] = Variable(name)
        return sym(name, _as_index(symbol))

    def _probability(self, use: Expr) -> Expr:
        mass, family = self.masses[use], next(name for name, uses in self.families.items() if use in uses)
        values = {self._same.get(name, name): self._cell(name, value) for name, value in mass.values.items()}
        given = {self._same.get(name, name) for name in mass.given} & set(values)
        sizes = [self._lengths[name] for name in values if name not in given]
        if self.convention == _uniform(family):
            parts = ONE, joined("mul", sizes)
        else:
            parts = self._total(family, values), self._total(family, {name: values[name] for name in given})
        widths = [self._widths[size.name] for size in sizes if size.name in self._widths]
        head = sym(shown(use))
        self.definitions[head.name] = Definition(head, node("div", parts[0], joined("mul", [parts[1], *widths])))
        return head.with_span(use.span)

    def _cell(self, variable: str, value: Expr) -> Expr:
        return _as_index(value) if value.op == "sym" else num(self._numbers[plain(variable)][value])

    def _total(self, family: str, values: dict[str, Expr]) -> Expr:
        axes = self._axes[family]
        indices = {name: values.get(name, sym(f"i_{{{name}}}")) for name in axes}
        is_product = self.convention.endswith("independent") or self._are_independent(axes)
        factors = []
        for group in [[name] for name in axes] if is_product else [axes]:
            holes = ",".join(["#"] * len(group) + group * is_product)
            total = self._positive(
                rf"\check{{{plain(family)}}}_{{{holes}}}" + _mark(family), *map(indices.__getitem__, group)
            )
            for name in (name for name in group if name not in values):
                total = node("sum", indices[name], total, ONE, self._lengths[name])
            factors.append(total)
        return joined("mul", factors)

    def _are_independent(self, axes: Sequence[str]) -> bool:
        said = [self.table.variable(name) or self.table.variable(name.upper()) for name in axes]
        return bool(axes[1:]) and all(
            one and other and are_independent(one, other) for one, other in combinations(said, 2)
        )


def _without_index(variable: str) -> str:
    return re.sub(r"(?<![a-z])[cijklmn](?![a-z])", "#", variable.rstrip("'"))


def _as_index(value: Expr) -> Expr:
    """A vector is only a number here, that of its cell."""
    return placeless(sym(unbold(value.name), *value.args))


def _uniform(family: str) -> str:
    return f"${family}$ is uniform, or has a structure that is stated only in words"


def _mark(family: str) -> str:
    return family.removeprefix(stem(family)).replace("_", "^", 1)
