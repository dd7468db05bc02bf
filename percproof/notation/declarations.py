"""Formulas that say what a symbol ranges over: x ∈ ℝⁿ, 0 < p < 1, y = ±1, X ∼ B(n, p), i = 1, …, n."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from percproof.expr.binding import free_names
from percproof.expr.tree import INFINITY, ONE, ZERO, Expr, fn, literal, node
from percproof.goals import Trait, Variable
from percproof.latex.spelling import (
    NotUnderstoodError,
    core,
    factors,
    is_capital,
    is_group,
    is_letter,
    letters,
    plain,
)
from percproof.latex.syntax import Clause
from percproof.notation.probability import read_law
from percproof.notation.reader import Reader
from percproof.prose.statements import UNSTATED, with_law

_FIELDS: dict[str, Literal["real", "integer", "complex"]] = {
    **dict.fromkeys([r"\mathbb{R}", r"\mathbf{R}", r"\mathbb{F}", r"\mathbb{K}", "R", r"\Re"], "real"),
    r"\mathbb{Z}": "integer",
    r"\mathbb{N}": "integer",
    r"\mathbb{C}": "complex",
}
_SQUARE_MATRICES: dict[str, tuple[Trait, ...]] = {"M": ("square",), "GL": ("square", "invertible")}
_ORDERS = ("<", "<=", ">", ">=")


def symbol_in(reader: Reader, syntax: Expr) -> Expr | None:
    """The symbol that this is, whether or not it is written with arguments."""
    head = syntax.args[0] if syntax.op == "row" and len(syntax.args) == 2 and is_group(syntax.args[1], "()") else syntax
    if not is_letter(core(head)) and not (head.op == "row" and _may_be_one_name(head)):
        return None
    try:
        with reader.binding("e", "i"):
            tree = reader.read(syntax)
    except NotUnderstoodError:
        return None
    tree = tree.args[0] if tree.op == "call" else tree.args[1] if tree.op == "array" else tree
    return tree if tree.op == "sym" else None


def _may_be_one_name(row: Expr) -> bool:
    r"""As \Delta w, E[w] and \Delta f(x) are."""
    return len(row.args) <= 3 and core(row.args[0]).op in ("letter", "word")


def declared(reader: Reader, clause: Clause, following: Sequence[Clause]) -> tuple[Expr, Variable] | None:
    """The symbol that the clause is about, and what it says of it."""
    sides, signs = clause.sides, clause.signs
    if signs and set(signs) <= set(_ORDERS):
        return _bounded(reader, sides, signs)
    has_transpose = signs == ("=",) and (letters(sides[0]) | letters(sides[1])) & {r"\top", "T"}
    if has_transpose and (found := _matrix_property(reader, {reader.read(side) for side in sides})):
        return found
    if len(signs) != 1 or (symbol := symbol_in(reader, sides[0])) is None:
        return None
    name, right = symbol.name, sides[1]
    variable = None
    if signs[0] == r"\in":
        variable = member_of(reader, right, name)
    elif signs[0] == r"\sim" and (law := read_law(reader, right)) is not None:
        variable = with_law(symbol, law)
    elif signs[0] in (r"\succ", r"\succeq") and right.name == "0":
        variable = Variable(name, traits=("positive-definite" if signs[0] == r"\succ" else "positive-semidefinite",))
    elif signs[0] == "=" and right.op == "pm" and right.args[0].op == "num":
        variable = Variable(name, values=(node("neg", right.args[0]), right.args[0]))
    elif signs[0] == "=":
        variable = _counted(reader, name, [right, *(other.sides[0] for other in following)])
    return (symbol, variable) if variable else None


def _matrix_property(reader: Reader, sides: set[Expr]) -> tuple[Expr, Variable] | None:
    """A^T = A, and Q^T Q = I: data is built with these properties, and could not be solved for."""
    symbol = next((part for side in sides for part in side.find("sym")), None)
    if symbol is None or free_names(*sides) != {symbol.name} or reader.table.defining(symbol.name):
        return None
    known, transposed = reader.table.variable(symbol.name), fn("transpose", symbol)
    if not is_capital(symbol.name) or (known and known.traits):
        return None  # then it is a claim about what has been declared
    if sides == {symbol, transposed}:
        return symbol, Variable(symbol.name, traits=("symmetric",))
    if any(side.op == "identity" for side in sides) and node("mul", transposed, symbol) in sides:
        return symbol, Variable(symbol.name, traits=("orthogonal",))
    return None


def _bounded(reader: Reader, sides: Sequence[Expr], signs: Sequence[str]) -> tuple[Expr, Variable] | None:
    trees = [reader.read(side) for side in sides]
    open_places = [place for place, tree in enumerate(trees) if free_names(tree)]
    if len(open_places) != 1 or len(trees) > 3 or (len(trees) == 3 and open_places != [1]):
        return None
    place = open_places[0]
    symbol = trees[place]
    if symbol.op != "sym" or any(index.op not in ("sym", "num") for index in symbol.args):
        return None
    variable = Variable(symbol.name)
    for link, sign in enumerate(signs):
        bound = trees[link + 1 if link == place else link]
        variable = _with_bound(variable, bound, is_low=(sign[0] == ">") == (link == place), is_open="=" not in sign)
    return symbol, variable


def _with_bound(variable: Variable, bound: Expr, *, is_low: bool, is_open: bool) -> Variable:
    if INFINITY in bound.walk():
        return variable
    return (
        replace(variable, low=bound, open_low=is_open) if is_low else replace(variable, high=bound, open_high=is_open)
    )


def member_of(reader: Reader, collection: Expr, name: str) -> Variable | None:
    if is_letter(core(collection), *_FIELDS):
        return _number_space(reader, collection, name)
    family = "".join(plain(core(part).name) for part in factors(collection)[:-1])
    if family in _SQUARE_MATRICES and is_group(collection.args[-1], "()") and not collection.has("times"):
        return Variable(name, shape=(UNSTATED, UNSTATED), traits=_SQUARE_MATRICES[family])
    if is_group(collection, "{}") and not collection.has("chain"):
        if collection.has("dots"):
            return _counted(reader, name, collection.args)
        values = [item.args[0] if item.op == "pm" else item for item in collection.args]
        negated = [node("neg", item.args[0]) for item in collection.args if item.op == "pm"]
        return Variable(name, values=tuple(map(reader.read, negated + values)))
    if is_group(collection, "()", "[]", "[)", "(]") and len(collection.args) == 2:
        low, high = map(reader.read, collection.args)
        variable = _with_bound(Variable(name), low, is_low=True, is_open=collection.name[0] == "(")
        return _with_bound(variable, high, is_low=False, is_open=collection.name[1] == ")")
    return None


def _number_space(reader: Reader, space: Expr, name: str) -> Variable:
    letter = core(space).name
    variable = Variable(name, _FIELDS[letter], low=ZERO if letter == r"\mathbb{N}" else None)
    lower, upper = space.args[1:] if space.op == "script" else (node("none"), node("none"))
    if is_letter(upper, "+", "*") or lower.op != "none":
        variable = replace(variable, low=ZERO, open_low=lower.op != "chain" and lower.name != "0")
    if upper.op == "none" or is_letter(upper, "+", "*"):
        return variable
    return replace(variable, shape=sizes_in(reader, upper) or (reader.read(upper),))


def sizes_in(reader: Reader, syntax: Expr) -> tuple[Expr, ...]:
    """The two sizes of "m × n"."""
    if syntax.op != "times" or syntax.name != r"\times" or syntax.args[0].op == "times":
        return ()
    rows, columns = map(reader.read, syntax.args)
    return (rows,) if columns == ONE else (rows, columns)


def _counted(reader: Reader, name: str, listed: Sequence[Expr]) -> Variable | None:
    """1, 2, …, n"""
    gap = next((place for place, item in enumerate(listed) if item.op == "dots"), 0)
    if not gap:
        return None
    first = [literal(reader.read(item)) for item in listed[:gap]]
    is_counting = reader.is_index(name) and gap == 1  # j = m + 1, ..., n, but not u = u_1, ..., u_n
    if not (is_counting if first[0] is None else first == [first[0] + step for step in range(gap)]):
        return None
    return Variable(
        name, "integer", low=reader.read(listed[0]), high=reader.read(listed[-1]) if listed[gap + 1 :] else None
    )
