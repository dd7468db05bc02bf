"""The optimisation problems of a document: which steps make up each, and which of its symbols are unknown."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from percproof.expr.definitions import Definition, ExpansionError, expand, slots
from percproof.expr.tree import BINDERS, TWO, ZERO, Expr, fn, node, rel, sym
from percproof.knowledge.obligations import Statement
from percproof.prose.phrases import grammar

Trees = tuple[Expr, ...]

_FONT = re.compile(r"\\(?:mathbf|boldsymbol|bm|vec)\{((?:[^{}]|\{[^{}]*\})*)\}")
_SLOTS = re.compile(r"[_^]\{\(?[#,]+\)?\}")
_OPTIMAL = re.compile(r"\^\{(?:\*|\\star|\\ast)\}|\\hat\{((?:[^{}]|\{[^{}]*\})*)\}")
_MARKUP = re.compile(r"\\(?:begin|end|label|tag)\s*\{[^{}]*\}|\\[a-zA-Z]+")
_WORD = re.compile(r"[a-zA-Z]{3}|[一-鿿]")
_REFERENCE = re.compile(r"\(\d|ref\{")
_SENSES = ("maximise", "minimise")
_LOOKBACK = 6  # statements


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
        return self._mapped(expanded(_tabulated(self._unstarred(unfonted(tree)), tables), definitions))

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
    tree = transposed(tree)
    if tree.op == "sym":
        name = base_name(tree.name)
        if len(tree.args) == 1 and tree.args[0].op == "num":
            return sym(f"{name}_{{{tree.args[0].name}}}")
        return sym(name, *map(unfonted, tree.args))
    return sym("1") if (tree.op, tree.name) == ("const", "e") else tree.map(unfonted)


def transposed(tree: Expr) -> Expr:
    """A convex problem has no power t or T, so it is a transpose, as in w^t x and in e^T a for a sum of entries."""
    is_transpose = tree.op == "pow" and tree.args[1] in (sym("t"), sym("T"))
    return fn("transpose", tree.args[0]) if is_transpose else tree


def expanded(tree: Expr, definitions: Sequence[Definition]) -> Expr:
    """Without fonts, one name may have been used with other indices than it was defined with."""
    try:
        return expand(tree, definitions)
    except ValueError as error:
        raise ExpansionError("a symbol is used in two ways") from error


def base_name(name: str) -> str:
    return _SLOTS.sub("", unbolded(name))


def unbolded(name: str) -> str:
    return _FONT.sub(r"\1", name)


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
    """Those of which every part was read. Constraints may also follow some words, or be cited from just before."""
    found, is_open = list[list[Statement]](), False
    for number, statement in enumerate(statements):
        before = statements[max(0, number - _LOOKBACK) : number]
        *said, rest = grammar("<subjection>", "duality").split(statement.words)
        is_subjected = bool(said) and not has_words(rest)
        if is_open and said and not found[-1][1:] and (has_words(rest) or _REFERENCE.search(rest)):
            found[-1] += _cited(found[-1][0], before)
        if statement.role == "objective" or statement.tree.op in _SENSES:
            found.append([_unnamed(statement, before)])
        elif statement.role == "constraint" and found:
            symbols = quantities(unfonted(statement.tree))
            owners = (one for one in found[:-3:-1] if symbols & quantities(*(unfonted(part.tree) for part in one)))
            next(owners, found[-1]).append(statement)
        elif not _may_constrain(statement.tree):
            is_open = False
            continue
        elif is_open and (is_subjected or not has_words(statement.words)):
            found[-1].append(statement)
        elif is_subjected and before and (objective := _posed_in_words(statement.words, before[-1])):
            found.append([objective, statement])
        else:
            is_open = False
            continue
        is_open = True
    return (Optimisation(tuple(parts)) for parts in found if all(part.tree.op != "unread" for part in parts))


def has_words(text: str) -> bool:
    return bool(_WORD.search(grammar("<constraint>").sub(" ", _MARKUP.sub(" ", text))))


def _may_constrain(tree: Expr) -> bool:
    """An equation for one symbol is the solution."""
    return (
        tree.op == "and" or tree.name in ("<=", ">=") or (tree.name == "=" and tree.args[0].op not in ("sym", "call"))
    )


def _cited(objective: Statement, before: Sequence[Statement]) -> list[Statement]:
    """As in "subject to (2)": the last inequality in the data, and the bounds on the objective's own symbols."""
    earlier = [one for one in before if one.position < objective.position and one.tree.name in ("<=", ">=")]
    own = families(unfonted(objective.tree))
    bounds = [one for one in earlier if own and quantities(unfonted(one.tree)) <= own]
    return [one for one in earlier if len(families(one.tree)) > 1][-1:] + bounds


def _unnamed(objective: Statement, before: Sequence[Statement]) -> Statement:
    """An objective that is only a name is checked where that name has just been defined."""
    if before and before[-1].tree.name == "=" and objective.tree.args[:1] == before[-1].tree.args[:1]:
        return replace(before[-1], role="objective", tree=objective.tree.replaced((0,), before[-1].tree.args[1]))
    return objective


def _posed_in_words(words: str, last: Statement) -> Statement | None:
    """As in "L = ..., which we maximise subject to"."""
    senses = [sense for sense in _SENSES if grammar(f"<{sense}>").search(words)]
    is_function = last.tree.name == "=" and last.tree.args[1].has("sum")
    return replace(last, role="objective", tree=node(senses[0], last.tree.args[1])) if is_function and senses else None


def listed(objective: Expr) -> set[str]:
    return {unfonted(variable).name for variable in objective.args[1:]}


def unknowns(plain: Trees, data: Collection[str] = ()) -> set[str]:
    """Those that are listed, and those that authors leave out: a measured vector, a slack, an intercept."""
    objective, *constraints = plain
    measured = (part.args[0] for part in objective.find("fn") if part.name == "norm" or part.name == "transpose")
    found = listed(objective) or {one.name for one in measured if one.op == "sym" and not one.args} - {*data}
    if not found and data:
        return quantities(objective) - {*data}
    found |= (_floored(constraints) & families(objective)) - {*data}
    return found | (intercepts(plain, found) - {*data})


def _floored(constraints: Iterable[Expr]) -> set[str]:
    """The symbols that are compared with 0."""
    floors = (one.args for one in constraints if one.op == "rel" and ZERO in one.args)
    return {side.name for sides in floors for side in sides if side.op == "sym"}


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
    found = dict[str, Expr]()
    for tree in (one.tree for one in statements if one.role == "definition" and one.tree.name == "="):
        head, body = unfonted(tree).args
        places = slots(head)
        if head.op in ("sym", "call") and all(place.op == "sym" and not place.args for place in places):
            name = Definition(head, body).name
            is_kept = name in kept or name in body.free or _OPTIMAL.sub(lambda one: one[1] or "", name) in kept
            # A function keeps its plain form, though it is later written as a sum over the points.
            is_kept |= not body.free or (name in found and body.has("sum") and not found[name].has("sum"))
            if not is_kept and (head.op == "sym" or body.free & {*varying}):
                found[name] = tree
    return tuple(found.values())


def naming_for(primal: Trees, others: Trees, statements: Sequence[Statement]) -> Naming:
    """For a problem and some trees that go with it. The problem's own data are never written out."""
    own = tuple(map(unfonted, primal))
    varying = unknowns(own).union(*(listed(tree) for tree in others if tree.op in ("minimise", "maximise")))
    varying |= _floored(map(unfonted, others[1:]))
    known = (Definition(*unfonted(one).args) for one in abbreviations(statements, quantities(*own) | varying, varying))
    functions = [one for one in known if one.head.op == "call"]
    whole = [expanded(tree, functions) for tree in own]  # a bias may stand only in the author's f(x)
    definitions = abbreviations(statements, quantities(*own, *whole) | varying, varying)
    symbols = quantities(*whole, *map(unfonted, others))
    # The matrix whose rows are the points has their letter, as a capital.
    used = quantities(*map(unfonted, (*others, *(one.args[1] for one in definitions))))
    stacked = used - quantities(*whole) - varying - {unfonted(one.args[0]).name for one in definitions}
    definitions += tuple(
        rel(sym(name), "=", sym(name.lower())) for name in sorted(stacked) if name.lower() in families(*own)
    )
    definitions += (rel(sym("e"), "=", sym("1")),) * ("e" in stacked)  # the vector of ones
    starred = {name for name in symbols - quantities(*whole) - varying if _OPTIMAL.sub("", name) in quantities(*whole)}
    return Naming(definitions, tuple(sorted(symbols - starred)), any(tree.has("call") for tree in whole))
