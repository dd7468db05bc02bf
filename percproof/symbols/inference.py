"""Makes of a statement and its facts a reading that the engines can take.

What the text says comes first, then how a symbol is used, then its font, and last the habits of its letter.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence

from msgspec import Struct, field
from msgspec.structs import replace

from percproof.expr.binding import free_names, free_symbols, substitute
from percproof.expr.definitions import Definition, expand
from percproof.expr.tree import ONE, ZERO, Expr, literal, node, sym
from percproof.facts.slices import Recall, parts_of, reached
from percproof.facts.store import Fact
from percproof.goals import Reading, Variable
from percproof.latex.spelling import MEMBERSHIP, is_bold, stem, unbold
from percproof.prose.statements import UNSTATED, Remark, RemarkKind, bounds_on, combined
from percproof.symbols import entrywise, shapes
from percproof.symbols.fitting import fitted, rank_of
from percproof.symbols.sizes import Forest, Ranges, integers, ordered_limits
from percproof.symbols.table import SymbolTable, declared

_SPELT_OUT = ({"sym", "array"}, {"sym", "matrix"})  # x = (x_1, x_2) is not to be proved from what x_1 means
_PARTNERS = {"u": "v", "v": "u", "f": "g", "g": "f"}
_USUALLY_WHOLE = ("n", "N")
_USUALLY_COMPLEX = ("z", "w")  # under Re, Im or a conjugate


class Usage(Struct, frozen=True):
    """What reading a formula showed about its symbols."""

    random: frozenset[str] = frozenset()
    events: frozenset[str] = frozenset()
    dependent: Mapping[str, Sequence[Expr]] = field(default_factory=dict)  # y, and the variables of dy/dx
    guesses: tuple[str, ...] = ()
    unsure: tuple[str, ...] = ()  # guesses on which no confirmation may rest
    bits: frozenset[str] = frozenset()  # the symbols that are 0 or 1


class Material(Struct, frozen=True):
    """What a reading is made of. Where its notation is standard and the text does not define it, `knowledge/` does."""

    statement: Expr
    assumptions: tuple[Expr, ...]
    definitions: tuple[Definition, ...]
    facts: tuple[Fact, ...]
    note: str = ""  # the meaning that was supplied
    conventions: tuple[str, ...] = ()  # the others that may be meant
    is_standard: bool = False  # with that meaning, nothing in the statement is left unexplained
    doubt: str = ""  # or else, why a failure would say little
    drawn: frozenset[str] = frozenset()  # these two are as in a reading
    is_partial: bool = False


class Slice(Struct, frozen=True):
    reading: Reading
    facts: tuple[Fact, ...]  # all that it uses or leaves aside
    expanded: Expr
    conventions: tuple[str, ...] = ()
    is_standard: bool = False
    doubt: str = ""

    def remarks(self, *kinds: RemarkKind) -> list[Remark]:
        return [said for fact in self.facts if isinstance(said := fact.content, Remark) and said.kind in kinds]


class Inference(Struct, frozen=True):
    table: SymbolTable
    ranges: Mapping[str, Expr]  # the sizes that a subject's indices count up to
    topics: frozenset[str]
    usage: Usage = field(default_factory=Usage)
    held: frozenset[str] = frozenset()  # symbols to leave as they are, although they have a definition
    assuming: tuple[Expr, ...] = ()
    knowledge: Callable[[Material, Inference], Material] = lambda material, _: material
    convention: str = ""  # one of a slice's, in place of the likeliest
    is_bare: bool = False  # the equations that were assumed are left out

    def slice(self, statement: Expr, *, recall: Recall | None = None, assuming: Sequence[Expr] = ()) -> Slice:
        assuming = [*self.assuming, *assuming]
        facts = reached(self.table.store, [statement, *assuming], self.held, recall, is_bare=self.is_bare)
        definitions = [fact.content for fact in facts if isinstance(fact.content, Definition)]
        definitions += list(self._functions(statement, definitions))
        conditions = [fact.content for fact in facts if isinstance(fact.content, Expr)]
        known = self.knowledge(Material(statement, (*conditions, *assuming), tuple(definitions), tuple(facts)), self)
        facts = list(known.facts)
        names = sorted({fact.content.name for fact in facts if isinstance(fact.content, Variable)})
        stated = {name: found for name in names if (found := declared(f for f in facts if name in f.names))}
        for array in self._held_arrays(free_names(statement, *assuming)):
            stated[array.name] = combined(array, stated.get(array.name, array))
        remarks = [fact.content for fact in facts if isinstance(fact.content, Remark)]
        builder = _Builder(known.statement, list(known.definitions), list(known.assumptions), stated, remarks, self)
        reading, expanded = builder.reading(self.usage)
        reading = replace(reading, note=known.note, drawn=known.drawn, is_partial=known.is_partial)
        doubt = known.doubt or _bare_function(expanded, reading.definitions)
        return Slice(reading, known.facts, expanded, known.conventions, known.is_standard, doubt)

    def _held_arrays(self, names: set[str]) -> Iterable[Variable]:
        """A matrix does not become a number when its definition is left aside."""
        for name in sorted(names & self.held):
            for known in self.table.definitions(name)[-1:]:
                forest = Forest([self.table.expanded(known.body)])
                stated = {one: variable for one in forest.symbols if (variable := self.table.variable(one))}
                ranks = shapes.ranks(forest, stated, about_matrices="matrices" in self.topics)
                if rank := rank_of(forest.trees[0], ranks):
                    yield Variable(name, shape=(UNSTATED,) * rank)

    def _functions(self, statement: Expr, definitions: Sequence[Definition]) -> Iterable[Definition]:
        """In dy/dx, a y that nothing defines or describes is some function of x. If u is one, so is v in (uv)'."""
        dependent, defined = dict(self.usage.dependent), {definition.name for definition in definitions}
        for name, variables in self.usage.dependent.items():
            partner, derivatives = sym(_PARTNERS.get(name, "")), statement.find("diff")
            is_variable = any(partner == part.args[1] for part in derivatives)
            if not is_variable and any(partner.name in part.args[0].free for part in derivatives):
                dependent.setdefault(partner.name, variables)
        trees = [statement, *(definition.body for definition in definitions)]
        varied = {part.args[part.op == "diff"] for part in statement.find("diff", "integral")}
        for name in sorted(free_names(*trees) - {variable.name for variable in varied}) if varied else ():
            if varied.intersection(variables := self.table.remarked(name, "function of")):
                dependent.setdefault(name, variables)
        for name, variables in dependent.items():
            if (
                name not in defined
                and not self.table.is_constant(name)
                and all(v.op in ("sym", "array") for v in variables)
            ):
                use = next((symbol for symbol in free_symbols(statement) if symbol.name == name), sym(name))
                head = use.with_args(*(sym(letter) for letter in "ijkl"[: len(use.args)]))
                yield Definition(head, node("call", head, *variables))


class _Builder(Struct):
    statement: Expr
    definitions: list[Definition]
    assumptions: list[Expr]
    declared: dict[str, Variable]
    remarks: list[Remark]
    inference: Inference
    _last: tuple[object, Forest] | None = None

    def reading(self, usage: Usage) -> tuple[Reading, Expr]:
        """The reading, and its statement with every definition expanded."""
        self._quantify()
        ranges = self._ranges()
        self._change(ranges.completed)
        self.definitions += _sample_means(
            self._expanded().trees[0], {one.name for one in self.remarks if one.kind == "note"}
        )
        self._adopt(integers(self._expanded(), ranges))
        arrays = self._arrays()
        if not (self.statement.op == "rel" and {side.op for side in self.statement.args} in _SPELT_OUT):
            self.definitions += shapes.entries(self._expanded(), arrays)
        if self.inference.topics & {"samples in rows", "samples in columns"} == {"samples in rows"}:
            self.definitions += shapes.stacked(self._expanded(), arrays)
        self._settle_sizes(self._spread(arrays, ranges), ranges)
        for name in sorted(usage.random | usage.events):
            values = (ZERO, ONE) if name in usage.events else ()
            self._adopt([Variable(name, traits=("random",), values=values)])
        bits = (name for name in self._expanded().symbols if MEMBERSHIP in name or name in usage.bits)
        self._adopt(Variable(name, values=(ZERO, ONE)) for name in bits)
        parted = [part for part in self._expanded().parts if part.op == "fn" and part.name in ("re", "im", "conj")]
        real = {remark.name for remark in self.remarks if remark.kind == "real"}
        real |= {name for name, variable in self.declared.items() if variable.low or variable.high}
        self._adopt(Variable(name, "complex") for name in _USUALLY_COMPLEX if name in free_names(*parted) - real)
        if any(part.name == "conj" and part.args[0].name == "transpose" for part in parted):
            self._adopt(
                Variable(name, "complex")
                for name in sorted(self._expanded().symbols.keys() - real - {*self.declared} | arrays.keys() - real)
            )
        self._adopt(self._spreads() if "statistics" in self.inference.topics else ())
        logs = (part for part in self._expanded().trees[0].find("fn") if part.name == "log")
        bases = [base.name for part in logs for base in part.args[1:] if base.op == "sym"]
        if self.statement.name[:1] in ("<", ">"):  # an inequality turns round for a base below 1
            self._adopt(Variable(name, low=ONE, open_low=True) for name in bases if name not in self.declared)
        self._adopt(Variable(name, "integer", low=ONE) for name in _USUALLY_WHOLE if name not in self.declared)
        self.assumptions += dict.fromkeys(ordered_limits(self._expanded().trees[0]))
        variables = self._variables()
        reading = Reading(self.statement, tuple(self.definitions), variables, tuple(self.assumptions))
        return reading, self._expanded().trees[0]

    def _arrays(self) -> Mapping[str, int]:
        forest, is_topic = self._expanded(), "matrices" in self.inference.topics
        settled = {name for name, variable in self.declared.items() if shapes.settles_rank(variable)}
        settled |= {remark.name for remark in self.remarks if remark.kind == "real" and not is_bold(remark.name)}
        return fitted(forest, shapes.ranks(forest, self.declared, about_matrices=is_topic), settled)

    def _spreads(self) -> Iterable[Variable]:
        """In statistics, a σ under a root is a standard deviation, and a Σ that is inverted a covariance matrix."""
        parts = self._expanded().parts
        if r"\sigma" in free_names(*(part for part in parts if part.name == "sqrt")) - set(self.declared):
            yield Variable(r"\sigma", low=ZERO, open_low=True)
        inverted = (part.args[0].name for part in parts if part.op == "pow" and literal(part.args[1]) == -1)
        for name in inverted if "orthogonality" not in self.inference.topics else ():
            known = self.declared.get(name)
            is_block = name.count("#") > 1 or " " in name  # as Σ_12 and Σ_xy are
            if known and len(known.shape) == 2 and unbold(stem(name)) == r"\Sigma" and not is_block:
                yield Variable(name, traits=("positive-definite",))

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
        return Ranges([self.statement, *defining, *self.assumptions], known, self.inference.ranges)

    def _adopt(self, variables: Iterable[Variable]) -> None:
        """Add what was inferred, beneath what the text says."""
        inferred: dict[str, Variable] = {}
        for variable in variables:
            old = inferred.get(variable.name)
            inferred[variable.name] = variable if old is None else combined(*sorted([old, variable], key=_narrowness))
        for name, variable in inferred.items():
            stated = self.declared.get(name)
            self.declared[name] = variable if stated is None else combined(variable, stated)

    def _spread(self, arrays: Mapping[str, int], ranges: Ranges) -> Mapping[str, int]:
        """Write out what acts on each entry, a layer at a time. Returns the arrays that are left."""
        functions = entrywise.functions_of_numbers(self._expanded().trees, self.definitions) if arrays else frozenset()
        if not (functions or (arrays and any(part.name in ("hadamard", "diag") for part in self._expanded().parts))):
            return arrays
        arrays = {name: rank for name, rank in arrays.items() if name not in functions}
        sizes = shapes.Sizes(arrays, self.declared, set(ranges.invented.values()), ranges.taken)
        spreader = entrywise.Spreader(functions, lambda tree: sizes.length(expand(tree, self.definitions)))
        for _ in range(len(self.definitions) + 1):
            before = self._expanded()
            self._change(spreader.spread)
            if self._expanded() is before:
                break
        return arrays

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
            pending += sorted(free_names(*parts_of(variable)))
        for definition in self.definitions:
            stated, head = self.declared.get(definition.name), definition.head
            if stated and head.op == "sym" and not head.args and stated.kind == "real" and definition.ingredients:
                self.assumptions += bounds_on(head, stated)
        return tuple(found[name] for name in sorted(found))

    def _without_definitions(self, variable: Variable) -> Variable:
        def plain(tree: Expr | None) -> Expr | None:
            return tree and expand(tree, self.definitions)

        defined = {definition.name for definition in self.definitions}
        if "square" not in variable.traits and defined.isdisjoint(free_names(*parts_of(variable))):
            return variable
        return replace(
            variable,
            shape=tuple(expand(size, self.definitions) for size in variable.shape),
            low=plain(variable.low),
            high=plain(variable.high),
            law=plain(variable.law),
            traits=tuple(trait for trait in variable.traits if trait != "square"),
        )


def _bare_function(expanded: Expr, definitions: Sequence[Definition]) -> str:
    """After f = u v, a formula for u(x) does not reach the bare u, which would be taken for a number."""
    calls = [call for tree in (expanded, *(known.head for known in definitions)) for call in tree.find("call")]
    functions = {call.args[0] for call in calls}
    for part in expanded.find("mul", "dot", "div", "pow") if functions else ():
        for factor in (factor for factor in part.args if factor in functions):
            return f"${factor.name.replace('#', '')}$ is a function, and also stands without its argument"
    return ""


def _sample_means(tree: Expr, described: set[str]) -> Iterable[Definition]:
    """Beside a sum of the x_i, an x with a bar that nothing defines or describes is their mean."""
    names, found = {name for name in tree.free - described if name.startswith(r"\bar")}, {}
    for total in (part for part in (tree.walk() if names else ()) if part.op == "sum" and part.args[2] == ONE):
        index, body, _, count = total.args
        for symbol in free_symbols(body):
            mean = rf"\bar{{{stem(symbol.name)}}}"
            if symbol.args == (index,) and mean in names and count.op == "sym":
                found[mean] = node("div", node("sum", sym(index.name), sym(symbol.name, index), ONE, count), count)
    return [Definition(sym(name), Expr.from_data(body.to_data())) for name, body in found.items()]


def _narrowness(variable: Variable) -> tuple[bool, bool]:
    return variable.high is not None, variable.low != ZERO
