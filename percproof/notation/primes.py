"""A prime or a dot: a derivative, a transpose, or part of a name."""

from __future__ import annotations

import re

from percproof.expr.binding import free_names
from percproof.expr.definitions import expand
from percproof.expr.tree import Expr, fn, node, sym
from percproof.latex.spelling import core, is_group, is_letter, is_lone
from percproof.notation.base import BaseReader
from percproof.notation.vocabulary import is_array

_DOTTED = re.compile(r"\\(d?)dot\{(\\?[A-Za-z]+)\}")


def transposes(reader: BaseReader, prime: Expr) -> bool:
    """In a document that has X'X, a prime on an array or before another factor does."""
    if not reader.vocabulary.primes_transpose or prime.name != "1" or reader.table.is_function(core(prime).name):
        return False
    following, on_letter = reader.habits.following.get(prime, ()), is_letter(core(prime))
    if on_letter and any(is_group(after, "()") and any(map(is_lone, after.args[:1])) for after in following):
        return False  # F'(x)
    is_outer = prime in reader.habits.following.get(prime.args[0], ())
    if not (is_array(prime) or following or is_outer) or reader.prefers("a prime is not a transpose"):
        return False
    if on_letter and prime == reader.sides[0]:
        reader.guesses.append("a prime may mark a new symbol")
    return True


def primed(reader: BaseReader, tree: Expr, syntax: Expr) -> Expr:
    """The value of some brackets, under the prime that they carry."""
    if transposes(reader, syntax):
        return fn("transpose", tree)
    variable = reader.main_variable(tree, syntax)
    others = {name for name in free_names(reader.table.expanded(tree)) if not reader.table.is_constant(name)}
    others -= {variable.name, *reader.habits.primed, *(call.args[0].name for call in tree.find("call"))}
    reason = "it is not clear which symbols under the prime are functions, and of what"
    if others and variable.name in ("u", "y"):  # these are as often functions
        reader.doubt(reason)
    elif others & set("tuvyfg"):
        reader.unsure.append(reason)
    return derivative(tree, variable, int(syntax.name))


def primed_letter(reader: BaseReader, function: Expr, order: int) -> Expr | None:
    """y' as a derivative, where y is known to be a function."""
    if parameters := reader.table.parameters(function.name):
        return derivative(node("call", function, *parameters), parameters[0], order)
    if definitions := reader.table.definitions_for(function):
        usual = [name for name in ("x", "t") if name in free_names(expand(function, definitions))]
        if usual and function.args:
            reader.guesses.append("a prime may mark a new symbol")
        return derivative(function, sym(usual[0]), order) if usual else None
    if function.name not in reader.habits.primed:
        return None
    reader.dependent[function.name] = [variable := sym(reader.habits.variable or "x")]
    return derivative(function, variable, order)


def dotted_letter(reader: BaseReader, name: str) -> Expr | None:
    """A dot is d/dt on a function of t that is defined, or beside another d/dt."""
    if not (found := _DOTTED.fullmatch(name)):
        return None
    if reader.table.parameters(found[2]) != (time := sym("t"),):
        if reader.habits.variable != "t":
            return None
        reader.dependent[found[2]] = [time]
    return derivative(reader.read(node("letter", name=found[2])), time, 2 if found[1] else 1)


def derivative(tree: Expr, variable: Expr, order: int) -> Expr:
    for _ in range(order):
        tree = node("diff", tree, variable)
    return tree
