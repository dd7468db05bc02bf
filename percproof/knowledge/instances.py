"""Each use of a standard object, with its arguments put into the object's definition."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from msgspec import Struct, field
from msgspec.structs import replace

from percproof.expr.binding import exchange, free_names, fresh, substitute
from percproof.expr.definitions import Definition, expand
from percproof.expr.tree import BINDERS, INFINITY, ONE, TWO, ZERO, Expr, fn, joined, node, rel, sym
from percproof.goals import Variable
from percproof.knowledge.objects import (
    StandardObject,
    formula,
    objects,
    placeless,
    shown,
    spelling_of,
    split_given,
    written_as,
)
from percproof.knowledge.tables import as_mass
from percproof.latex.spelling import is_bold, is_capital, plain, stem, unbold
from percproof.prose.statements import UNSTATED, bounds_on
from percproof.symbols.table import SymbolTable

_USUAL = "the parameters are the usual ones"
_OTHER_BASE = "logarithms are to another base"
DIMENSIONS = frozenset("dDnNkKpmM")
_DISTRIBUTIONS = frozenset([*"pqPQr", r"\pi"])
_RATES = ("", "exp", "sinh", "cosh", "sin", "cos")  # a power has no name
_OF_LAWS = ("functional", "information")
_ENTROPY = formula("H(X)").args[0]


class NoMeaningError(ValueError):
    """It looks standard, but its arguments are not what the object takes."""


def named_use(known: StandardObject, facet: str, arguments: Sequence[Expr]) -> Expr:
    """The standard formula, for one that the text names in words."""
    return node("call", sym(rf"\text{{{known.name}: {facet}}}"), *arguments)


def is_candidate(name: str, topics: frozenset[str]) -> bool:
    return ": " in name or bool(written_as(name, topics))


def relates_functionals(relation: Expr, topics: frozenset[str]) -> bool:
    """H(p, q) = H(p) + KL(p ‖ q) defines nothing."""

    def is_functional(use: Expr) -> bool:
        return use.op == "call" and any(one.kind in _OF_LAWS for one in written_as(use.args[0].name, topics))

    uses = relation.args[1].find("call")
    return is_functional(relation.args[0]) and bool(uses) and all(map(is_functional, uses))


def is_of_named_laws(head: Expr, table: SymbolTable, topics: frozenset[str]) -> bool:
    """After q = N(μ, σ²) and p = N(0, 1), KL(q ‖ p) has a value already."""
    written = written_as(head.args[0].name, topics) if head.op == "call" else ()
    return any(one.kind == "functional" for one in written) and all(
        _law_of(one, table, topics) for one in head.args[1:]
    )


def _law_of(distribution: Expr, table: SymbolTable, topics: frozenset[str]) -> Expr | None:
    law = table.expanded(distribution)
    is_law = law.op == "call" and any(one.kind == "law" for one in written_as(law.args[0].name, topics))
    return law if is_law and law != distribution else None


def is_evaluated(head: Expr, topics: frozenset[str]) -> bool:
    """σ(0) and L{t} are values of a standard object, and do not define another."""
    written = written_as(head.args[0].name, topics) if head.op == "call" else ()
    return any(
        one.kind == "transform" or (one.kind == "function" and not free_names(*head.args[1:])) for one in written
    )


class Instances(Struct):
    statement: Expr
    table: SymbolTable
    topics: frozenset[str]
    convention: str = ""
    own: Sequence[Definition] = ()  # the document's functionals, which were found to be the standard ones or not
    definitions: dict[str, Definition] = field(default_factory=dict)
    variables: list[Variable] = field(default_factory=list)
    assumptions: list[Expr] = field(default_factory=list)
    conventions: dict[str, None] = field(default_factory=dict)
    distributions: set[str] = field(default_factory=set)
    used: dict[str, None] = field(default_factory=dict)

    def rewritten(self, tree: Expr, bound: frozenset[str] = frozenset()) -> Expr:
        if not tree.has("call"):
            return tree
        if tree.op == "mul" and self._is_transform(*tree.args[-2:]):  # L{f}(s)
            return self.rewritten(joined("mul", tree.args[:-1]).with_span(tree.span), bound)
        if tree.op == "call" and (known := self._plain_function(tree)):
            # As a function of its own, it acts on each entry of a vector, and its argument can be mended.
            head = node("call", sym(tree.args[0].name), *map(sym, known.parameters))
            self.definitions[tree.args[0].name] = Definition(head, formula(known.definition))
            self.used[known.name] = None
        elif tree.op == "call" and (body := self._meaning(tree, bound)) is not None:
            head = sym(shown(tree, r"\|" if "divergence" in (one.name for one in self._objects(tree)) else r"\mid"))
            self.definitions[head.name] = Definition(head, Expr.from_data(body.to_data()))
            return head.with_span(tree.span)
        inner = bound | {tree.args[0].name} if tree.op in BINDERS else bound
        return tree.map(lambda child: self.rewritten(child, inner))

    def _plain_function(self, use: Expr) -> StandardObject | None:
        found = (one for one in self._objects(use) if one.kind == "function" and not one.domain)
        return next((one for one in found if len(use.args) == 1 + len(one.parameters) and not use.args[0].args), None)

    def _is_transform(self, use: Expr, point: Expr) -> bool:
        transforms = (one for one in (self._objects(use) if use.op == "call" else ()) if one.kind == "transform")
        return point.op == "sym" and any(point.name in one.parameters["s"].split() for one in transforms)

    def _objects(self, use: Expr) -> tuple[StandardObject, ...]:
        """The document's own meaning wins, even where it has lapsed or could not be read."""
        name = use.args[0].name
        names = {name, split_given(name)[0]}
        is_taken = names & self.table.store.ever_defined or any(map(self.table.knows, names))
        is_taken = is_taken or any(
            (note := self.table.remark(one, "note")) and "definition" in note.words for one in names
        )
        return () if is_taken and not any(one.name in names for one in self.own) else written_as(name, self.topics)

    def _meaning(self, use: Expr, bound: frozenset[str]) -> Expr | None:
        name, arguments = use.args[0].name, use.args[1:]
        if ": " in name:
            title, facet = name.removeprefix(r"\text{").removesuffix("}").split(": ")
            known = objects()[title]
            needed = [one for one in known.parameters if one in formula(getattr(known, facet)).free]
            return self._instance(known, facet, dict(zip(needed, arguments, strict=True)), bound)
        for known in self._objects(use):
            if known.kind in _OF_LAWS:
                body = self._functional(known, use, bound)
            elif known.kind == "transform" and len(arguments) == 1:
                body = self._transform(known, self.rewritten(arguments[0], bound))
            elif (
                known.kind == "transform" or len(arguments) != len(known.parameters) or not self._fits(known, arguments)
            ):
                continue
            else:
                values = [self.rewritten(argument, bound) for argument in arguments]
                body = self._instance(known, "definition", dict(zip(known.parameters, values, strict=True)), bound)
            if body is not None:
                self.used[known.name] = None
                return body
        return None

    def _fits(self, known: StandardObject, arguments: Sequence[Expr]) -> bool:
        last, names = arguments[-1], free_names(*arguments)
        has_arrays = any(is_bold(name) or self.table.rank(name) for name in names)
        if known.kind != "law":
            is_indexed = any(part.args[0].args[1:] == tuple(arguments) for part in self.statement.find("at"))
            return not known.is_of_vectors or has_arrays or is_indexed
        is_matrix = any(
            (is_capital(name) and plain(name) not in "NMT") or self.table.rank(name) == 2 for name in last.free
        )
        return known.is_of_vectors == (is_matrix or last.has("identity") or last.name == "diag")

    def _instance(self, known: StandardObject, facet: str, arguments: dict[str, Expr], bound: frozenset[str]) -> Expr:
        size = self._dimension(list(arguments.values())) if known.is_of_vectors else UNSTATED
        self.variables += [Variable(size.name, "integer", low=ONE)] * (size.op == "sym")
        body, values = self._in_its_base(formula(getattr(known, facet))), self._conventional(known, arguments)
        for parameter, argument in arguments.items():
            variable = known.variables.get(plain(parameter))
            if variable is None or (facet == "mgf" and parameter == "x"):
                continue
            if parameter == "x" and argument.op == "sym" and argument.name in bound and known.kind == "law":
                support = bounds_on(argument, variable) or [rel(argument, "=", value) for value in variable.values]
                if support:
                    body = node("cases", body, joined("or" if variable.values else "and", support), ZERO)
            else:
                self._within(argument, replace(variable, shape=(size,) * len(variable.shape)), bound)
        self.used[known.name] = None
        if size != UNSTATED:
            values = {name: _sized(value, size) for name, value in values.items()}
        return substitute(body, values | {"d": size})

    def _conventional(self, known: StandardObject, arguments: dict[str, Expr]) -> dict[str, Expr]:
        options = {one.words: one for one in known.conventions}
        chosen = options.get(self.convention, None if self.convention == _USUAL else known.likeliest(arguments))
        # Nobody writes σ² for a standard deviation.
        open_ones = [
            one for one in known.conventions if arguments.get(one.parameter, ONE).op != "pow" or one.parameter == "f"
        ]
        self.conventions |= dict.fromkeys(_USUAL if one is chosen else one.words for one in open_ones)
        return {
            name: substitute(formula(chosen.value), {chosen.parameter: value})
            if chosen and plain(name) == chosen.parameter
            else value
            for name, value in arguments.items()
        }

    def _within(self, argument: Expr, variable: Variable, bound: frozenset[str]) -> None:
        """An argument is in the object's domain. In σ², it is σ that is positive."""
        if argument.op == "pow" and variable.low == ZERO and not variable.high and not argument.args[1].free:
            argument = argument.args[0]
        symbol = argument.args[0] if argument.op == "call" else argument
        if symbol.op == "sym" and symbol.name not in bound and symbol.name not in self.definitions:
            self.variables.append(replace(variable, name=symbol.name))
        elif argument.free and not argument.free & bound:
            self.assumptions += bounds_on(argument, variable)

    def _dimension(self, arguments: Sequence[Expr]) -> Expr:
        """The declared one, or else the letter that the rest of the statement has for it."""
        declared = (self.table.variable(one.name) for one in arguments if one.op == "sym")
        sizes = [one.shape[0] for one in declared if one and one.shape and one.shape[0] != UNSTATED]
        sizes += [one.args[2] for one in arguments if one.op == "array"]
        inside = free_names(*self.statement.find("call"))
        indices = free_names(
            *(index for part in self.statement.find("sym", "at") for index in part.args[part.op == "at" :])
        )
        spare = sorted(self.statement.free & DIMENSIONS - inside - indices)
        entries = {f"{unbold(name)}_{{#}}" for name in free_names(*arguments)}
        sizes += [placeless(one.args[3]) for one in self.statement.find("sum") if one.free & entries]
        return sizes[0] if sizes else sym(spare[0]) if len(spare) == 1 else UNSTATED

    def _in_its_base(self, body: Expr) -> Expr:
        """That of the statement's own logarithms, or else of the text."""
        if not any(part.name == "log" for part in body.find("fn")):
            return body
        written = [part.args[1:] for part in self.statement.find("fn") if part.name == "log"]
        base = written[0] if written else (TWO,) if self.topics & {"bits", "base 2"} else ()
        if not written:
            self.conventions[_OTHER_BASE] = None
            base = base if self.convention != _OTHER_BASE else () if base else (TWO,)

        def change(tree: Expr) -> Expr:
            tree = tree.map(change)
            return tree.with_args(*tree.args, *base) if tree.op == "fn" and tree.name == "log" else tree

        return change(body)

    def _transform(self, known: StandardObject, function: Expr) -> Expr:
        """It is taken where it converges, and quickly: past every rate of growth or of oscillation in it."""
        function, (times, frequencies) = self.table.expanded(function), (known.parameters[one].split() for one in "ts")
        whole = expand(function, list(self.definitions.values()))
        time = next((name for name in times if name in whole.free), times[0])
        inside = free_names(*self.statement.find("call"))
        frequency = sym(next((name for name in frequencies if name in self.statement.free - inside), frequencies[0]))
        is_laplace = known.name == "laplace transform"
        if frequency.name in whole.free or ("x" in whole.free and time not in whole.free):
            raise NoMeaningError
        if not is_laplace and whole.has("call"):  # a drawn function does not decay
            raise NoMeaningError
        delays = free_names(*(part.args[1] for part in whole.find("cases"))) - {time}
        self.variables += (Variable(name, low=ZERO, open_low=True) for name in sorted(delays))
        values, total = self._conventional(known, {"s": frequency, "f": function}), formula(known.definition)
        if known.name == "fourier transform":
            total = exchange(total, {formula(r"\sqrt{-1}"): node("const", name="i")})
            self._at_low_frequencies(whole, time, frequency, values["s"])
        else:
            self._past_its_rates(whole, time, values["s"], is_series=not is_laplace)
        return total.with_args(sym(time), substitute(total.args[1], values | {"t": sym(time)}), *total.args[2:])

    def _at_low_frequencies(self, function: Expr, time: str, frequency: Expr, angular: Expr) -> None:
        """Where it decays faster than it turns."""
        most = node("div", ONE, fn("abs", substitute(angular, {frequency.name: ONE})))
        self.variables.append(Variable(frequency.name, low=node("neg", most), high=most))
        exponents = (one.args[-1] for one in function.find("fn", "pow") if one.name in ("", "exp"))
        rates = [fn("abs", substitute(one, {time: ONE})) for one in exponents if one.free > {time}]
        self.assumptions += (rel(rate, ">", ONE) for rate in rates)

    def _past_its_rates(self, function: Expr, time: str, frequency: Expr, *, is_series: bool) -> None:
        growing = [one for one in function.find("fn", "pow") if one.name in _RATES and time in one.args[-1].free]
        rates = [fn("abs", substitute(one if is_series else one.args[-1], {time: ONE})) for one in growing]
        before = (one for one in function.find("cases", "fn") if one.op == "cases" or one.name in ("abs", "kronecker"))
        if is_series and not all(map(partial(_is_causal, time=sym(time)), before)):
            raise NoMeaningError  # a two-sided sum may be meant
        self.variables += (Variable(name, low=ZERO, open_low=True) for name in frequency.free)
        least = node("mul", TWO, joined("add", [ONE, *rates])) if is_series else joined("add", [ONE, *rates])
        self.assumptions += [rel(frequency, ">", least)] * (is_series or bool(rates))

    def _functional(self, known: StandardObject, use: Expr, bound: frozenset[str]) -> Expr | None:
        arguments, count = use.args[1:], split_given(use.args[0].name)[1]
        if all(one.op == "sym" and is_capital(one.name) and plain(one.name) not in "PQ" for one in arguments):
            return self._of_variables(known, arguments, count)
        if len(arguments) != len(known.parameters) or known.kind != "functional":
            return None
        laws = [_law_of(one, self.table, self.topics) or one for one in arguments]
        if all(one.op == "call" for one in laws) and (closed := self._of_laws(known, laws, bound)):
            return closed
        return self._of_distributions(known, arguments)

    def _of_variables(self, known: StandardObject, arguments: Sequence[Expr], count: int) -> Expr | None:
        """H(X, Y | Z) and I(X; Y)."""
        if known.kind == "information" and len(arguments) == 2 and not count:
            parts = substitute(formula(known.definition), dict(zip(known.parameters, arguments, strict=True)))
            return self._entropies(parts)
        if known.name != "entropy":
            return None
        joint, given = (node("call", _ENTROPY, *part) for part in (arguments, arguments[len(arguments) - count :]))
        return self._entropies(node("add", joint, node("neg", given)) if count else joint)

    def _entropies(self, tree: Expr) -> Expr:
        if tree.op != "call":
            return tree.map(self._entropies)
        if any(one.args or plain(one.name).lower() in self.statement.free for one in tree.args[1:]):
            raise NoMeaningError
        if any(self.table.has_law(one.name) for one in tree.args[1:]):
            raise NoMeaningError
        values = [sym(name) for name in dict.fromkeys(plain(one.name).lower() for one in tree.args[1:])]
        self.distributions.add("p")
        return self._total(objects()["entropy"], [node("call", sym("p"), *values)], values, "sum")

    def _of_laws(self, known: StandardObject, laws: Sequence[Expr], bound: frozenset[str]) -> Expr | None:
        """The entropy of N(μ, σ²), or its divergence from another."""
        for law in (one for one in written_as(laws[0].args[0].name, self.topics | {"normal"}) if one.kind == "law"):
            names, given = list(law.parameters)[1:], [one.args[1 - len(law.parameters) :] for one in laws]
            is_alike = all(spelling_of(one.args[0].name) == spelling_of(laws[0].args[0].name) for one in laws)
            is_counted = all(len(one.args) - 1 - len(names) in (0, 1) for one in laws)
            if is_alike and is_counted and self._fits(law, given[0]) and bool(getattr(law, known.name, None)):
                names += [rf"\hat{{{name}}}" for name in names] * (len(laws) - 1)
                values = [self.rewritten(value, bound) for part in given for value in part]
                return self._instance(law, known.name, dict(zip(names, values, strict=True)), bound)
        return None

    def _of_distributions(self, known: StandardObject, arguments: Sequence[Expr]) -> Expr:
        """KL(q(z) ‖ p(z | x)), or KL(q ‖ p) of the variable that the statement shows, or as a sum over entries."""
        if any(
            one.op not in ("sym", "call") or (one.op == "sym" and plain(one.name) not in _DISTRIBUTIONS)
            for one in arguments
        ):
            raise NoMeaningError
        others = [use for use in self.statement.find("call") if as_mass(use)]
        spelt = [one if one.op == "call" else self._as_used(one, others) for one in arguments]
        example = next(filter(None, spelt), None)
        if example is not None and example.op == "sym":
            index = fresh("k", set(self.statement.free))
            entries = [sym(f"{one.name.lower() if len(one.name) == 1 else one.name}_{{#}}", index) for one in arguments]
            self.distributions |= {one.name for one in entries}
            return self._total(known, entries, [index], "sum")
        mass = as_mass(example) if example else None
        values = (
            [v for name, v in mass.values.items() if name not in mass.given]
            if mass
            else [fresh("x", set(self.statement.free))]
        )
        if (example and not mass) or any(value.op != "sym" or value.args for value in values):
            raise NoMeaningError
        uses = [one or node("call", sym(_lowered(bare)), *values) for one, bare in zip(spelt, arguments, strict=True)]
        if any(use.op != "call" or written_as(use.args[0].name, self.topics) for use in uses):
            raise NoMeaningError
        self.distributions |= {split_given(use.args[0].name)[0] for use in uses}
        return self._total(known, uses, values, "integral" if self.statement.has("integral") else "sum")

    def _as_used(self, bare: Expr, uses: Sequence[Expr]) -> Expr | None:
        """A bare q stands for the q(z) or the q_k of its statement."""
        name = _lowered(bare)
        found = {use: None for use in uses if split_given(use.args[0].name)[0] == name}
        summed = (
            one for total in self.statement.find("sum") for one in total.find("sym") if one.args == total.args[:1]
        )
        found |= {sym(one.name): None for one in summed if one.name == f"{name}_{{#}}"}
        if len(found) > 1:
            raise NoMeaningError
        return next(iter(found), None)

    def _total(self, known: StandardObject, uses: Sequence[Expr], values: Sequence[Expr], op: str) -> Expr:
        total = substitute(self._in_its_base(formula(known.definition)), dict(zip(known.parameters, uses, strict=True)))
        for value in reversed(values):
            total = node(op, value, total, *((ONE, UNSTATED) if op == "sum" else (node("neg", INFINITY), INFINITY)))
        return total


def _sized(argument: Expr, size: Expr) -> Expr:
    """The 0 and the I of N(0, I)."""
    if argument == ZERO:
        return node("array", fresh("j", set(size.free)), ZERO, size)
    return exchange(argument, {node("identity"): node("identity", size)})


def _is_causal(piece: Expr, time: Expr) -> bool:
    """As u[n] and δ[n - 1] are."""
    start = piece.args[1].args[0] if piece.op == "cases" else piece.args[0]
    is_delayed = start.op == "add" and start.args[0] == time and all(one.op == "neg" for one in start.args[1:])
    return piece.name != "abs" and (start == time or is_delayed)


def _lowered(distribution: Expr) -> str:
    """The mass function of P is p."""
    name = distribution.name
    if distribution.args:
        raise NoMeaningError
    return name[0].lower() + name[1:] if len(stem(name)) == 1 else name


def functionals(definitions: Sequence[Definition], topics: frozenset[str]) -> Iterator[Definition]:
    """The document's own entropy or divergence, if it has the standard sum. Its letters do not show what it is a
    function of, so it cannot be expanded as other definitions are."""
    for definition in (one for one in definitions if one.head.op == "call"):
        for known in (one for one in written_as(definition.name, topics) if one.kind == "functional"):
            if (term := summand(definition.body)) and _is_standard(known, term, definition.head):
                yield definition


def summand(body: Expr) -> Expr | None:
    """The term of a sum or an integral, with the sign that stands before it."""
    if body.op == "neg" and (term := summand(body.args[0])):
        return body.with_args(term)
    if body.op not in ("sum", "integral", "antiderivative"):
        return None
    term = body.args[body.op != "antiderivative"]
    return summand(term) or term


def atoms(term: Expr) -> list[Expr]:
    """The probabilities in a term, with the one outside the logarithm first."""

    def inside(tree: Expr) -> list[Expr]:
        return [tree] if tree.op in ("sym", "call") else [one for child in tree.args for one in inside(child)]

    def outside(tree: Expr) -> list[Expr]:
        return (
            []
            if tree.op == "fn"
            else [tree]
            if tree.op in ("sym", "call")
            else [o for c in tree.args for o in outside(c)]
        )

    return list(dict.fromkeys([*outside(term), *inside(term)]))


def in_order(head: Expr, found: Sequence[Expr]) -> list[Expr]:
    """As the head lists them, if it does."""
    letters = [plain((one.args[0] if one.op == "call" else one).name).lower() for one in head.args[1:]]
    by_letter = {plain((one.args[0] if one.op == "call" else one).name).lower(): one for one in found}
    is_listed = head.op == "call" and len(by_letter) == len(found) and sorted(letters) == sorted(by_letter)
    return [by_letter[letter] for letter in letters] if is_listed else list(found)


def _is_standard(known: StandardObject, term: Expr, head: Expr) -> bool:
    found = in_order(head, atoms(term))
    if len(found) != len(known.parameters):
        return False

    def bare(tree: Expr) -> Expr:
        if tree.op == "mul" and tree.args[0].op == "neg":
            return node("neg", bare(tree.with_args(tree.args[0].args[0], *tree.args[1:])))
        is_log = tree.op == "fn" and tree.name == "log"
        return node(
            "mul" if tree.op == "dot" else tree.op, *map(bare, tree.args[: 1 if is_log else None]), name=tree.name
        )

    return bare(term) == bare(substitute(formula(known.definition), dict(zip(known.parameters, found, strict=True))))
