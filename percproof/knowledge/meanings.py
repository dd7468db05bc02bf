"""Supplies the standard meaning of what a statement uses and its document does not define."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from percproof.expr.binding import free_names, free_symbols
from percproof.expr.definitions import Definition, expand
from percproof.expr.tree import EXPECTATIONS, ONE, ZERO, Expr, fn, node, sym
from percproof.facts.store import Fact
from percproof.goals import Variable
from percproof.knowledge.classes import with_function_class, without_classes
from percproof.knowledge.distributions import with_distribution, with_moments
from percproof.knowledge.instances import (
    Instances,
    NoMeaningError,
    functionals,
    is_candidate,
    is_evaluated,
    is_of_named_laws,
    relates_functionals,
)
from percproof.knowledge.normals import from_standard_normals, normal_vectors
from percproof.knowledge.objects import as_facts, is_activation, placeless, split_given
from percproof.knowledge.tables import NoTableError, Tables, is_extreme, is_rule, masses_in
from percproof.latex.spelling import is_capital, plain, stem, unbold
from percproof.prose.statements import UNSTATED, Remark
from percproof.symbols.inference import Inference, Material
from percproof.symbols.table import SymbolTable

_STRUCTURE = "its distribution may have a structure that is stated only in words"
_TABLE = "its probabilities are those of a finite table with no zero in it"
_EXACT = ("=", "<", "<=", ">", ">=")


def with_meanings(material: Material, inference: Inference) -> Material:
    if found := with_function_class(material, inference) or with_distribution(material, inference):
        return found
    table, topics = inference.table, inference.topics
    material = with_moments(_with_own_functions(without_classes(material), table))
    written = [material.statement, *(definition.body for definition in material.definitions)]
    names = free_names(*written)
    averaged = [expand(tree, material.definitions) for tree in written if tree.has(*EXPECTATIONS)]
    has_objects = any(is_candidate(name, topics) or _kind_of(name, table) for name in names)
    if not (has_objects or masses_in(written, table, topics, ()) or normal_vectors(material.facts, averaged)):
        return material
    try:
        return _Supplier(material, inference).supplied()
    except (NoMeaningError, NoTableError):
        return material


def _with_own_functions(material: Material, table: SymbolTable) -> Material:
    """The formula that the document gave to a σ or a ReLU lasts as its standard meaning would."""
    trees = (material.statement, *(one.body for one in material.definitions))
    called = {use.args[0].name for tree in trees for use in tree.find("call")} & table.store.ever_defined
    recalled = []
    for name in sorted(name for name in called if is_activation(name) and not table.knows(name)):
        said = [fact for fact in table.store.about(name, lapsed=True) if isinstance(fact.content, Definition)]
        recalled += [fact for fact in said[-1:] if isinstance(one := fact.content, Definition) and _is_closed(one)]
    definitions = (one for fact in recalled if isinstance(one := fact.content, Definition))
    return replace(material, definitions=(*material.definitions, *definitions), facts=(*recalled, *material.facts))


def _is_closed(definition: Definition) -> bool:
    return definition.head.op == "call" and bool(definition.parameters) and not definition.ingredients


def is_theorem(relation: Expr, table: SymbolTable, topics: frozenset[str]) -> bool:
    """It looks like a definition of its left side, but all that is in it has a meaning already."""
    head = relation.args[0]
    is_value = is_evaluated(head, topics) and not table.definitions(head.args[0].name, lapsed=True)
    is_value |= is_of_named_laws(head, table, topics)
    return is_value or is_rule(relation, table, topics) or relates_functionals(relation, topics)


def _kind_of(name: str, table: SymbolTable) -> Remark | None:
    """What was said of the vector of which this is an entry."""
    if not name.endswith("_{#}") or table.is_random(name):
        return None
    wholes = (name, stem(name), rf"\mathbf{{{stem(name)}}}", rf"\vec{{{stem(name)}}}")
    said = [table.remark(whole, kind) for kind in ("unnormalised", "one-hot", "distribution") for whole in wholes]
    remark = next(filter(None, said), None)
    return remark if remark and remark.kind != "unnormalised" else None


class _Supplier:
    def __init__(self, material: Material, inference: Inference) -> None:
        self.material, self.table, self.topics = material, inference.table, inference.topics
        self.convention = inference.convention
        own = list(functionals(material.definitions, self.topics))
        self.kept = [definition for definition in material.definitions if definition not in own]
        # What p(x) means depends on the letter, so a definition that may change the letter is put in first.
        has_calls = expand(material.statement, self.kept).has("call")
        self.inlined = [one for one in self.kept if has_calls and one.parameters]
        self.kept = [one for one in self.kept if one not in self.inlined]
        inlined = [Definition(one.head, placeless(one.body)) for one in self.inlined]
        self.trees = [material.statement, *material.assumptions]
        self.definitions: list[Definition] = []
        self._change(lambda tree: expand(tree, inlined))
        self.instances = Instances(self._expanded()[0], self.table, self.topics, self.convention, own)
        self.variables: list[Variable] = []
        self.helpers: set[str] = set()  # symbols that the author did not write
        self.explained: set[str] = set()  # those of which the words are now understood
        self.outcomes: set[str] = set()  # those that now only number the cells of a table
        self.cancelling: set[str] = set()  # the outcomes that are in several probabilities
        self.built: set[str] = set()  # random vectors that now have a definition
        self.conventions: list[str] = []
        self.notes: list[str] = []
        self.is_plain = True

    def supplied(self) -> Material:
        instances = self.instances
        self._change(instances.rewritten)
        self.definitions += instances.definitions.values()
        self.variables += instances.variables
        self.conventions += instances.conventions
        self.notes += [f'"{name}" has its standard meaning' for name in instances.used]
        try:
            self._tables()
        except NoTableError:
            if instances.distributions or not self.notes:
                raise
        self._vectors()
        self._normal_vectors()
        if not self.notes:
            return self.material
        facts = as_facts([*self.variables, *self.definitions], self.table)
        return Material(
            self.trees[0],
            (*dict.fromkeys(instances.assumptions), *self.trees[1:]),
            (*self.inlined, *self.kept, *self.definitions),
            (*facts, *filter(self._still_matters, self.material.facts)),
            ", and ".join(self.notes),
            tuple(self.conventions),
            is_standard := self._is_standard(),
            _STRUCTURE if _TABLE in self.notes and not is_standard else "",
        )

    def _still_matters(self, fact: Fact) -> bool:
        if isinstance(said := fact.content, Remark):
            return said.name not in self.explained | self.outcomes
        return not (isinstance(said, Variable) and said.name in self.outcomes | self.built)

    def _expanded(self) -> list[Expr]:
        return [expand(tree, [*self.kept, *self.definitions]) for tree in self.trees]

    def _change(self, change: Callable[[Expr], Expr]) -> None:
        self.trees = [change(tree) for tree in self.trees]
        self.kept, self.definitions = (
            [Definition(one.head, change(one.body)) for one in part] for part in (self.kept, self.definitions)
        )

    def _is_strict(self) -> bool:
        """A table has no zero in it, so it would confirm too many strict inequalities."""
        return any(part.name in ("<", ">", "!=") for part in self.trees[0].find("rel")[:1])

    def _tables(self) -> None:
        expanded = self._expanded()
        if not (masses := masses_in(expanded, self.table, self.topics, self.instances.distributions)):
            return
        if self._is_strict():
            raise NoTableError
        letters = {mass.letter.lower() for mass in masses.values()}
        for one in (one for one in self.inlined if one.head.op == "call"):
            # Part of the distribution has a formula, or H(X) was given by p(x), which would make H(Y) the same.
            if stem(one.name).lower() in letters or any(map(is_capital, one.parameters - one.body.free)):
                raise NoTableError
        tables = Tables(masses, expanded, self.table, self.convention)
        is_bound = any(name not in expanded[0].free for name in tables.sizes)
        is_said = any(self.table.remark(use.args[0].name, "distribution") for use in masses)
        if not (is_bound or is_said or any(mass.is_evident or len(mass.values) > 1 for mass in masses.values())):
            raise NoTableError
        uses = Counter(name for mass in masses.values() for name in free_names(*mass.values.values()))
        self.cancelling = {unbold(name) for name, count in uses.items() if count > 1}
        self.is_plain = _treats_alike(expanded[0], tables)
        written = [*self.trees, *(one.body for one in (*self.kept, *self.definitions))]
        if not masses.keys() <= {use for tree in written for use in tree.find("call")}:  # an argument has a value
            raise NoTableError
        list(map(tables.rewritten, written))  # it may still refuse, and nothing has changed yet
        self._change(tables.rewritten)
        self.definitions += tables.definitions.values()
        self.variables += tables.variables.values()
        self.variables += (Variable(unbold(name), "integer", low=ONE, high=size) for name, size in tables.sizes.items())
        self.helpers |= {*tables.variables, *free_names(*tables.sizes.values())}
        self.explained |= {name for use in masses for name in (use.args[0].name, split_given(use.args[0].name)[0])}
        self.outcomes |= {*tables.sizes, *map(unbold, tables.sizes)}
        self.conventions += tables.conventions()
        self.notes.append(_TABLE)

    def _vectors(self) -> None:
        """The entries of a probability vector add up to 1, and a one-hot vector has a single 1."""
        expanded = self._expanded()
        names, varied = free_names(*expanded), free_names(*(part.args[1] for part in expanded[0].find("diff")))
        for name in sorted(names - varied - self.helpers):
            remark = _kind_of(name, self.table)
            wholes = [one for one in sorted(names) if unbold(one) == stem(name)]
            if not (remark or name in self.instances.distributions) or varied.intersection(wholes):
                continue
            if self._is_strict() or self.table.definitions(name) or (size := _size_of(name, expanded)) is None:
                continue
            index, own = sym("j"), rf"\check{{{stem(name)}}}"
            uniform = f"${stem(name)}$ is uniform"
            if remark and remark.kind == "one-hot":
                self.variables.append(Variable(own, "integer", low=ONE, high=size))
                body = fn("kronecker", index, sym(own))
            else:
                own += "_{#}"
                self.variables.append(Variable(own, low=ZERO, open_low=True))
                self.conventions += [uniform] * (not is_extreme(expanded[0]))
                total = node("sum", index, sym(own, index), ONE, size)
                body = node("div", ONE, size) if self.convention == uniform else node("div", sym(own, index), total)
            self.definitions.append(Definition(sym(name, index), body))
            self.definitions += (Definition(sym(one), node("array", index, sym(name, index), size)) for one in wholes)
            self._change(partial(_up_to, name=name, size=size))
            self.variables += [Variable(size.name, "integer", low=ONE)] * (size.op == "sym")
            self.helpers |= {own, *size.free}
            self.explained |= {name, stem(name), *size.free}
            self.notes.append(f"${stem(name)}$ is {'one-hot' if '#' not in own else 'positive and adds up to 1'}")

    def _normal_vectors(self) -> None:
        for variable in normal_vectors(self.material.facts, self._expanded()):
            if said := from_standard_normals(variable, self.table):
                self.definitions += [one for one in said if isinstance(one, Definition)]
                self.variables += [one for one in said if isinstance(one, Variable)]
                self.built.add(variable.name)
                self.helpers |= {one.name for one in said if one.name.startswith(r"\check")}
                self.notes.append(f"${variable.name}$ is a linear function of independent standard normals")

    def _is_standard(self) -> bool:
        """Both sides speak of the same things, or an inequality has 0 or 1 on one side."""
        written, statement = self.trees[0], self._expanded()[0]
        if statement.op != "rel" or statement.name not in _EXACT or not self.is_plain:
            return False
        if statement.name != "=" and any(side in (ZERO, ONE) for side in written.args):
            return statement.free <= self.helpers | self.outcomes
        left, right = statement.args
        if set(left.find("call")) != set(right.find("call")) or (self.helpers and not (left.free and right.free)):
            return False
        return left.free ^ right.free <= self.helpers | self.cancelling | self._sizes() and not self.built

    def _sizes(self) -> set[str]:
        return free_names(*(size for variable in self.variables for size in variable.shape))


def _size_of(name: str, trees: Sequence[Expr]) -> Expr | None:
    """The end of the sums over these entries, if they agree on it. A sum up to an index may stop early."""
    sums = [part for tree in trees for part in tree.find("sum") if _runs_over(part, name)]
    ranges = {part.args[2:] for part in sums} - {(ONE, UNSTATED)}
    if not sums or len(ranges) > 1:
        return None
    for low, high in ranges:
        is_size = high.op == "num" or (high.op == "sym" and (is_capital(high.name) or high.name in "nmd"))
        return placeless(high) if low == ONE and is_size else None
    others = {part.args[3] for tree in trees for part in tree.find("sum")} - {UNSTATED}
    return None if others else sym("N_{k}")


def _runs_over(total: Expr, name: str) -> bool:
    return any(one.name == name and one.args == total.args[:1] for one in free_symbols(total.args[1]))


def _up_to(tree: Expr, name: str, size: Expr) -> Expr:
    tree = tree.map(lambda child: _up_to(child, name, size))
    is_open = tree.op == "sum" and tree.args[3] == UNSTATED and _runs_over(tree, name)
    return tree.replaced((3,), size) if is_open else tree


def _treats_alike(statement: Expr, tables: Tables) -> bool:
    """Not so where words may relate its letters: X and x_i, or a q that is on one side only and cannot cancel."""
    variables = {name for mass in tables.masses.values() for name in mass.values}
    if tables.has_strangers or statement.has("prod") or all(side.op == "call" for side in statement.args):
        return False
    if len(tables.families) > 1 and not statement.has("sum", "integral"):  # as in detailed balance
        return False
    if len({plain(name) for name in variables}) < len({name.rstrip("'") for name in variables}):
        return False
    for uses in tables.families.values() if statement.name == "=" and len(tables.families) > 1 else ():
        terms = [term for side in statement.args for term in (side.args if side.op == "add" else [side])]
        if sum(any(use in uses for use in term.find("call")) for term in terms) < 2:
            return False
    return True
