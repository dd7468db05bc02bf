"""The optimisation problems of a document: which steps make up each, and which of its symbols are unknown."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from msgspec import Struct

from percproof.expr.definitions import Definition, expand, slots
from percproof.expr.tree import BINDERS, TWO, ZERO, Expr, fn, node, sym
from percproof.knowledge.obligations import Statement

Trees = tuple[Expr, ...]

_FONT = re.compile(r"\\(?:mathbf|boldsymbol|bm|vec)\{((?:[^{}]|\{[^{}]*\})*)\}")
_SLOTS = re.compile(r"[_^]\{\(?[#,]+\)?\}")
_OPTIMAL = re.compile(r"\^\{(?:\*|\\star|\\ast)\}|\\hat\{((?:[^{}]|\{[^{}]*\})*)\}")


class Optimisation(Struct, frozen=True):
    statements: tuple[Statement, ...]  # its objective, and then its constraints

    @property
    def trees(self) -> Trees:
        return tuple(statement.tree for statement in self.statements)

    @property
    def position(self) -> int:
        return self.statements[0].position


class Naming(Struct, frozen=True):
    """How a problem's trees are freed of the author's fonts, abbreviations and feature maps."""

    definitions: Trees = ()
    symbols: tuple[str, ...] = ()  # a star or a hat on one of these only says that it is optimal
    has_features: bool = False

    def plain(self, tree: Expr) -> Expr:
        definitions = [Definition(*map(self._unstarred, unfonted(one).args)) for one in self.definitions]
        tables = {one.name: one for one in definitions if one.head.op == "sym" and one.head.args}
        return self._mapped(expand(_tabulated(self._unstarred(unfonted(tree)), tables), definitions))

    def _unstarred(self, tree: Expr) -> Expr:
        tree = tree.map(self._unstarred)
        bare = _OPTIMAL.sub(lambda found: found[1] or "", tree.name)
        return (
            sym(bare, *tree.args)
            if tree.op == "sym" and tree.name not in self.symbols and bare in self.symbols
            else tree
        )

    def _mapped(self, tree: Expr) -> Expr:
        """Any map will do for a feature map. One that doubles its point shows where it has been left out."""
        tree = tree.map(self._mapped)
        if tree.op != "call" or len(tree.args) > 3 or tree.args[0].args:
            return tree
        images = [node("mul", TWO, point) if self.has_features else point for point in tree.args[1:]]
        return images[0] if len(images) == 1 else fn("inner", *images)


class Rivals(Struct, frozen=True):
    """Two problems that should have the same optimum, as they are written."""

    first: Trees
    second: Trees
    naming: Naming
    first_unknowns: tuple[str, ...]
    second_unknowns: tuple[str, ...]

    @property
    def are_dual(self) -> bool:
        return not {*self.first_unknowns} & {*self.second_unknowns}


def unfonted(tree: Expr) -> Expr:
    r"""One name for a vector and its entries, as \mathbf{a} and a_i. A fixed index, as in w_0, makes another symbol."""
    if tree.op == "at" and tree.args[0].op == "sym":
        tree = sym(tree.args[0].name, *tree.args[0].args, *tree.args[1:])
    if tree.op == "sym":
        name = base_name(tree.name)
        if len(tree.args) == 1 and tree.args[0].op == "num":
            return sym(f"{name}_{{{tree.args[0].name}}}")
        return sym(name, *map(unfonted, tree.args))
    return sym("1") if (tree.op, tree.name) == ("const", "e") else tree.map(unfonted)


def base_name(name: str) -> str:
    return _SLOTS.sub("", _FONT.sub(r"\1", name))


def _tabulated(tree: Expr, tables: dict[str, Definition]) -> Expr:
    """A matrix that is defined entry by entry, where it is used whole."""
    if tree.op != "sym" or tree.args or tree.name not in tables:
        return tree.map(lambda child: _tabulated(child, tables))
    table = tables[tree.name].head
    for index in reversed(tables[tree.name].head.args):
        table = node("array", index, table, Expr("implied"))
    return table


def quantities(*trees: Expr) -> set[str]:
    """The symbols of plain trees, apart from indices, sizes and functions."""
    parts = [part for tree in trees for part in tree.walk()]
    others = {name for part in parts if part.op == "sym" for index in part.args for name in index.free}
    others |= {name for part in parts if part.op in BINDERS for limit in part.args[2:] for name in limit.free}
    others |= {part.args[0].name for part in parts if part.op == "call"}
    return {name for tree in trees for name in tree.free} - others


def families(*trees: Expr) -> set[str]:
    return {part.name for tree in trees for part in tree.find("sym") if part.args}


def problems(statements: Sequence[Statement]) -> Iterator[Optimisation]:
    """Those of which every part was read."""
    found: list[list[Statement]] = []
    for statement in statements:
        if statement.role == "objective":
            found.append([statement])
        elif statement.role == "constraint" and found and _constrains(statement.tree):
            found[-1].append(statement)
    return (Optimisation(tuple(parts)) for parts in found if all(part.tree.op != "unread" for part in parts))


def _constrains(tree: Expr) -> bool:
    """It does not merely say what an index runs over."""
    return not (tree.name == "=" and tree.args[0].op == "sym" and not tree.args[0].args and tree.args[1].op == "num")


def listed(objective: Expr) -> set[str]:
    return {unfonted(variable).name for variable in objective.args[1:]}


def unknowns(plain: Trees, data: Collection[str] = ()) -> set[str]:
    """Those that are listed, and those that authors leave out: a measured vector, a slack, an intercept."""
    objective, *constraints = plain
    measured = (part.args[0] for part in objective.find("fn") if part.name == "norm" or part.name == "transpose")
    found = listed(objective) or {one.name for one in measured if one.op == "sym" and not one.args} - {*data}
    if not found and data:
        return quantities(objective) - {*data}
    floors = (one.args for one in constraints if one.op == "rel" and ZERO in one.args)
    found |= ({side.name for sides in floors for side in sides if side.op == "sym"} & families(objective)) - {*data}
    return found | (intercepts(plain, found) - {*data})


def intercepts(plain: Iterable[Expr], weights: Collection[str]) -> set[str]:
    """The plain symbols that are added to a product of the weights with a point."""
    found = set()
    for total in (part for tree in plain for part in tree.find("add")):
        terms = [term.args[0] if term.op == "neg" else term for term in total.args]
        alone = {term.name for term in terms if term.op == "sym" and not term.args}
        if len(alone) == 1 and any(term.op != "sym" and term.free & {*weights} and families(term) for term in terms):
            found |= alone
    return found


def abbreviations(statements: Iterable[Statement], kept: Collection[str], varying: Collection[str]) -> Trees:
    """The definitions to write out: not those of `kept` symbols, nor of functions that have no `varying` one."""
    found = {}
    for tree in (one.tree for one in statements if one.role == "definition" and one.tree.name == "="):
        head, body = unfonted(tree).args
        places = slots(head)
        if head.op in ("sym", "call") and all(place.op == "sym" and not place.args for place in places):
            name = Definition(head, body).name
            is_kept = name in kept or name in body.free or _OPTIMAL.sub(lambda one: one[1] or "", name) in kept
            if not is_kept and (head.op == "sym" or body.free & {*varying}):
                found[name] = tree
    return tuple(found.values())


def naming_for(primal: Trees, others: Trees, statements: Iterable[Statement]) -> Naming:
    """For a problem and some trees that go with it. The problem's own data are never written out."""
    own = tuple(map(unfonted, primal))
    varying = unknowns(own).union(*(listed(tree) for tree in others if tree.op in ("minimise", "maximise")))
    definitions = abbreviations(statements, quantities(*own) | varying, varying)
    expanded = [expand(tree, [Definition(*unfonted(one).args) for one in definitions]) for tree in own]
    symbols = quantities(*expanded, *map(unfonted, others))
    starred = {
        name for name in symbols - quantities(*expanded) - varying if _OPTIMAL.sub("", name) in quantities(*expanded)
    }
    return Naming(definitions, tuple(sorted(symbols - starred)), any(tree.has("call") for tree in expanded))
