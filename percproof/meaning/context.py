"""Gathers from the scope all that a statement needs, and makes of it a reading that the engines can take."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence

from msgspec import Struct, field
from msgspec.structs import replace

from percproof.expr.binding import free_names, free_symbols, substitute
from percproof.expr.definitions import Definition, expand
from percproof.expr.tree import ONE, ZERO, Expr, node, sym
from percproof.goals import Reading, Variable
from percproof.latex.spelling import is_bold, is_capital, stem, unbold
from percproof.meaning import shapes
from percproof.meaning.declarations import bounds_on
from percproof.meaning.scope import FUNCTION_OF, REAL, UNDERSTOOD, UNSTATED, Fact, Remark, Scope, combined
from percproof.meaning.sizes import Forest, Ranges, integers, ordered_limits
from percproof.notation.vocabulary import Vocabulary

_SPELT_OUT = ({"sym", "array"}, {"sym", "matrix"})  # x = (x_1, x_2) is not to be proved from what x_1 means
_PARTNERS = {"u": "v", "v": "u", "f": "g", "g": "f"}
_USUALLY_WHOLE = ("n", "N")
_USUALLY_COMPLEX = ("z", "w")  # under Re, Im or a conjugate


class Notes(Struct, frozen=True):
    """What reading a formula showed about its symbols."""

    random: frozenset[str] = frozenset()
    events: frozenset[str] = frozenset()
    dependent: Mapping[str, Sequence[Expr]] = field(default_factory=dict)  # y, and the variables of dy/dx
    guesses: tuple[str, ...] = ()


class Context(Struct, frozen=True):
    reading: Reading
    facts: tuple[Fact, ...]  # all that it uses or leaves aside
    expanded: Expr

    @property
    def remarks(self) -> list[Remark]:
        found = [fact.content for fact in self.facts if isinstance(fact.content, Remark)]
        return [remark for remark in found if remark.words not in UNDERSTOOD]


def gathered(scope: Scope, trees: Sequence[Expr], held: Iterable[str], stale: Iterable[str] | None) -> list[Fact]:
    """The facts that the trees reach. Stale definitions are taken only for the names in `stale`, and for what
    those need; no definition is taken for the names in `held`."""
    facts: dict[int, Fact] = {}
    held, bridged, seen = set(held), set(stale or ()), set[str]()
    pending = sorted(free_names(*trees))
    while pending:
        if (name := pending.pop()) in seen:
            continue
        seen.add(name)
        live = scope.about(name)
        if name not in held and not scope.defining(name) and (whole := _from_entries(scope, name)):
            facts[id(whole)] = whole
            pending += [f"{name}_{{#,#}}" if is_capital(name) else f"{unbold(name)}_{{#}}"]
        for fact in scope.about(name, stale=True) if stale is not None and not scope.defining(name) else live:
            content = fact.content
            if isinstance(content, Definition):
                if name in held or not (fact in live or name in bridged):
                    continue
                pending += sorted(content.ingredients)
            elif isinstance(content, Variable):
                pending += sorted(free_names(*_parts(content)))
            elif isinstance(content, Expr):
                if any(fact not in scope.about(other, stale=stale is not None) for other in fact.names):
                    continue  # one of its symbols has since been given a new meaning
                pending += sorted(fact.names)
            facts[id(fact)] = fact
    return list(facts.values())


def _from_entries(scope: Scope, name: str) -> Fact | None:
    """A matrix or a bold vector whose general entry has been defined."""
    entry = f"{name}_{{#,#}}" if is_capital(name) else f"{unbold(name)}_{{#}}"
    for fact in scope.defining(entry)[-1:] if "#" not in name and (is_capital(name) or is_bold(name)) else ():
        if isinstance(fact.content, Definition) and all(index.op == "sym" for index in fact.content.head.args):
            body = fact.content.head.with_span(None)
            for index in reversed(body.args):
                body = node("array", index, body, UNSTATED)
            return replace(fact, content=Definition(sym(name), body))
    return None


def _parts(variable: Variable) -> list[Expr]:
    optional = [variable.low, variable.high, variable.law]
    return [*variable.shape, *variable.values, *(part for part in optional if part is not None)]


def _is_real(scope: Scope, variable: Variable | None) -> bool:
    """By what the text says. "For all z" declares z too, and says nothing of the kind."""
    return variable is not None and (bool(variable.low or variable.high) or scope.is_called(variable.name, REAL))


class Setting(Struct, frozen=True):
    """Where a statement is read."""

    scope: Scope
    vocabulary: Vocabulary
    notes: Notes = field(default_factory=Notes)
    held: frozenset[str] = frozenset()  # symbols to leave as they are, although they have a definition
    assuming: tuple[Expr, ...] = ()

    def context(self, statement: Expr, *, stale: Iterable[str] | None = None, assuming: Sequence[Expr] = ()) -> Context:
        scope, assuming = self.scope, [*self.assuming, *assuming]
        facts = gathered(scope, [statement, *assuming], self.held, stale)
        definitions = [fact.content for fact in facts if isinstance(fact.content, Definition)]
        definitions += list(self._functions(statement, definitions))
        conditions = [fact.content for fact in facts if isinstance(fact.content, Expr)]
        names = sorted({fact.content.name for fact in facts if isinstance(fact.content, Variable)})
        declared = {name: found for name in names if (found := scope.variable(name, stale=stale is not None))}
        may_be_complex = {name for name in _USUALLY_COMPLEX if not _is_real(scope, declared.get(name))}
        builder = _Builder(statement, definitions, [*conditions, *assuming], declared, self.vocabulary, may_be_complex)
        reading, expanded = builder.reading(self.notes)
        return Context(reading, tuple(facts), expanded)

    def _functions(self, statement: Expr, definitions: Sequence[Definition]) -> Iterable[Definition]:
        """In dy/dx, a y that nothing defines is some function of x. If u is one, so is v in (uv)'."""
        dependent, defined = dict(self.notes.dependent), {definition.name for definition in definitions}
        for name, variables in self.notes.dependent.items():
            partner, derivatives = sym(_PARTNERS.get(name, "")), statement.find("diff")
            is_variable = any(partner == part.args[1] for part in derivatives)
            if not is_variable and any(partner.name in part.args[0].free for part in derivatives):
                dependent.setdefault(partner.name, variables)
        trees = [statement, *(definition.body for definition in definitions)]
        varied = {part.args[part.op == "diff"] for part in statement.find("diff", "integral")}
        for name in sorted(free_names(*trees) - {variable.name for variable in varied}) if varied else ():
            if varied.intersection(variables := self.scope.remarked(name, FUNCTION_OF)):
                dependent.setdefault(name, variables)
        for name, variables in dependent.items():
            if name not in defined and not self.scope.is_constant(name) and all(v.op == "sym" for v in variables):
                use = next((symbol for symbol in free_symbols(statement) if symbol.name == name), sym(name))
                head = use.with_args(*(sym(letter) for letter in "ijkl"[: len(use.args)]))
                yield Definition(head, node("call", head, *variables))


class _Builder(Struct):
    statement: Expr
    definitions: list[Definition]
    assumptions: list[Expr]
    declared: dict[str, Variable]
    vocabulary: Vocabulary
    may_be_complex: set[str]
    _last: tuple[object, Forest] | None = None

    def reading(self, notes: Notes) -> tuple[Reading, Expr]:
        """The reading, and its statement with every definition expanded."""
        self._quantify()
        ranges = self._ranges()
        self._change(ranges.completed)
        self.definitions += _sample_means(self._expanded().trees[0])
        self._adopt(integers(self._expanded(), ranges))
        arrays = shapes.ranks(self._expanded(), self.declared, about_matrices="matrices" in self.vocabulary.topics)
        if not (self.statement.op == "rel" and {side.op for side in self.statement.args} in _SPELT_OUT):
            self.definitions += shapes.entries(self._expanded(), arrays)
        self._settle_sizes(arrays, ranges)
        for name in sorted(notes.random | notes.events):
            values = (ZERO, ONE) if name in notes.events else ()
            self._adopt([Variable(name, traits=("random",), values=values)])
        parted = [part for part in self._expanded().parts if part.op == "fn" and part.name in ("re", "im", "conj")]
        self._adopt(Variable(name, "complex") for name in sorted(free_names(*parted) & self.may_be_complex))
        rooted = (part for part in self._expanded().parts if part.name == "sqrt")
        if "statistics" in self.vocabulary.topics and r"\sigma" in free_names(*rooted) - set(self.declared):
            self._adopt([Variable(r"\sigma", low=ZERO, open_low=True)])
        self._adopt(Variable(name, "integer", low=ONE) for name in _USUALLY_WHOLE if name not in self.declared)
        self.assumptions += dict.fromkeys(ordered_limits(self._expanded().trees[0]))
        variables = self._variables()
        reading = Reading(self.statement, tuple(self.definitions), variables, tuple(self.assumptions))
        return reading, self._expanded().trees[0]

    def _expanded(self) -> Forest:
        laws = [variable.law for variable in self.declared.values() if variable.law]
        state = (self.statement, *self.assumptions, *laws), tuple(self.definitions)
        if self._last is None or self._last[0] != state:
            self._last = state, Forest([expand(tree, self.definitions) for tree in state[0]])
        return self._last[1]

    def _change(self, change: Callable[[Expr], Expr]) -> None:
        self.statement = change(self.statement)
        self.definitions = [
            old if (body := change(old.body)) is old.body else Definition(old.head, body) for old in self.definitions
        ]
        self.assumptions = [change(assumption) for assumption in self.assumptions]

    def _quantify(self) -> None:
        """A condition on x_i is one on every x_i, unless the statement is about that same i."""
        free = self._expanded().trees[0].free if self.assumptions else frozenset()
        for position, assumption in enumerate(self.assumptions):
            used = [index for symbol in free_symbols(assumption) for index in symbol.args]
            for letter in sorted(free_names(*used) & free_names(assumption) - free):
                assumption = node("forall", sym(letter), assumption, ONE, UNSTATED)
            self.assumptions[position] = assumption

    def _ranges(self) -> Ranges:
        known = {
            name: (variable.low, variable.high)
            for name, variable in self.declared.items()
            if variable.kind == "integer" and variable.low and variable.high
        }
        defining = [tree for definition in self.definitions for tree in (definition.head, definition.body)]
        return Ranges([self.statement, *defining, *self.assumptions], known, self.vocabulary.ranges)

    def _adopt(self, variables: Iterable[Variable]) -> None:
        """Add what was inferred, beneath what the text says."""
        inferred: dict[str, Variable] = {}
        for variable in variables:
            old = inferred.get(variable.name)
            inferred[variable.name] = variable if old is None else combined(*sorted([old, variable], key=_narrowness))
        for name, variable in inferred.items():
            stated = self.declared.get(name)
            self.declared[name] = variable if stated is None else combined(variable, stated)

    def _settle_sizes(self, arrays: Mapping[str, int], ranges: Ranges) -> None:
        if not arrays:
            return
        sizes = shapes.Sizes(arrays, self.declared, set(ranges.invented.values()), ranges.taken)
        limits = {name: variable.high for name, variable in self.declared.items() if variable.high}
        sizes.settle(self._expanded(), limits)
        merged = {size.name: final for size in sizes.free if (final := sizes.final(size)) != size}
        self._change(lambda tree: substitute(tree, merged))
        for name, variable in self.declared.items():
            self.declared[name] = replace(variable, high=variable.high and substitute(variable.high, merged))
        for name, shape in sizes.shapes.items():
            settled = tuple(map(sizes.final, shape))
            self.declared[name] = replace(self.declared.get(name, Variable(name)), shape=settled)
            self._adopt(Variable(size, "integer", low=ONE) for size in sorted(free_names(*settled)))

    def _variables(self) -> tuple[Variable, ...]:
        """Those left once definitions are expanded. What was declared of a defined one becomes an assumption."""
        found: dict[str, Variable] = {}
        pending = sorted(free_names(*self._expanded().trees[: 1 + len(self.assumptions)]))
        while pending:
            if (name := pending.pop()) in found or name not in self.declared:
                continue
            found[name] = variable = self._without_definitions(self.declared[name])
            pending += sorted(free_names(*_parts(variable)))
        for definition in self.definitions:
            stated, head = self.declared.get(definition.name), definition.head
            if stated and head.op == "sym" and not head.args and stated.kind == "real" and definition.ingredients:
                self.assumptions += bounds_on(head, stated)
        return tuple(found[name] for name in sorted(found))

    def _without_definitions(self, variable: Variable) -> Variable:
        def plain(tree: Expr | None) -> Expr | None:
            return tree and expand(tree, self.definitions)

        defined = {definition.name for definition in self.definitions}
        if "square" not in variable.traits and defined.isdisjoint(free_names(*_parts(variable))):
            return variable
        return replace(
            variable,
            shape=tuple(expand(size, self.definitions) for size in variable.shape),
            low=plain(variable.low),
            high=plain(variable.high),
            law=plain(variable.law),
            traits=tuple(trait for trait in variable.traits if trait != "square"),
        )


def _sample_means(tree: Expr) -> Iterable[Definition]:
    """Beside a sum of the x_i, an x with a bar that nothing defines is their mean."""
    names, found = {name for name in tree.free if name.startswith(r"\bar")}, {}
    for total in (part for part in (tree.walk() if names else ()) if part.op == "sum" and part.args[2] == ONE):
        index, body, _, count = total.args
        for symbol in free_symbols(body):
            mean = rf"\bar{{{stem(symbol.name)}}}"
            if symbol.args == (index,) and mean in names and count.op == "sym":
                found[mean] = node("div", node("sum", sym(index.name), sym(symbol.name, index), ONE, count), count)
    return [Definition(sym(name), Expr.from_data(body.to_data())) for name, body in found.items()]


def _narrowness(variable: Variable) -> tuple[bool, bool]:
    return variable.high is not None, variable.low != ZERO
