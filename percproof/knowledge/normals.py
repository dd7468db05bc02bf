"""A normal vector is μ + Lz, where Σ = LLᵀ and the entries of z are independent standard normals."""

from __future__ import annotations

from collections.abc import Sequence

from percproof.expr.binding import free_names
from percproof.expr.definitions import Definition
from percproof.expr.tree import EXPECTATIONS, ONE, ZERO, Expr, fn, joined, node, sym
from percproof.facts.store import Fact
from percproof.goals import Variable
from percproof.knowledge.objects import placeless
from percproof.latex.spelling import is_capital, plain
from percproof.prose.statements import UNSTATED
from percproof.symbols.table import SymbolTable, declared

_OF_ANY_COVARIANCE = {"square", "symmetric", "invertible", "positive-definite", "positive-semidefinite"}


def normal_vectors(facts: Sequence[Fact], trees: Sequence[Expr]) -> list[Variable]:
    """Those under an expectation, if nothing else is random: their joint law is not known."""
    averaged = free_names(*(part for tree in trees for part in tree.find(*EXPECTATIONS)))
    said = (declared(fact for fact in facts if name in fact.names) for name in sorted(averaged))
    random = [one for one in said if one and "random" in one.traits]
    return [one for one in random if len(random) == 1 and one.law and one.law.name == "normal" and _is_vector(one)]


def _is_vector(variable: Variable) -> bool:
    spread = variable.law.args[1] if variable.law else ONE
    return "#" not in variable.name and (spread.has("identity") or any(map(_is_matrix, spread.free)))


def _is_matrix(name: str) -> bool:
    return is_capital(name) and plain(name) in (r"\Sigma", r"\Lambda", r"\Omega", "C", "K", "I")


def from_standard_normals(variable: Variable, table: SymbolTable) -> list[Definition | Variable]:
    """Nothing, unless the covariance is a lone matrix or a multiple of the identity."""
    assert variable.law is not None
    mean, spread = map(placeless, variable.law.args)
    *scale, matrix = spread.args if spread.op == "mul" else (spread,)
    is_identity = matrix.op == "identity" or plain(matrix.name) == "I"
    is_free = matrix.op == "sym" and not (matrix.args or table.definitions(matrix.name))
    stated = table.variable(matrix.name) or Variable("")
    if (
        not (is_identity or is_free)
        or any(map(_is_matrix, free_names(*scale)))
        or set(stated.traits) - _OF_ANY_COVARIANCE
    ):
        return []
    sizes = [*variable.shape, *stated.shape, *matrix.args]
    size = next((one for one in sizes if one != UNSTATED), UNSTATED if is_identity else sym("N_{d}"))
    index, noise, root = sym("k"), rf"\check{{{plain(variable.name)}}}_{{#}}", sym(rf"\check{{{plain(matrix.name)}}}")
    law = node("law", ZERO, joined("mul", scale or [ONE]), name="normal")
    said: list[Definition | Variable] = [
        Variable(noise, traits=("random", "identical"), law=law, independent_of=(noise,))
    ]
    said += [Variable(size.name, "integer", low=ONE)] * (size.op == "sym")
    said += [Variable(mean.name, shape=(size,))] * (mean.op == "sym")
    value = node("array", index, sym(noise, index), size)
    if not is_identity:
        said.append(Variable(root.name, shape=(size, size), traits=("invertible",)))
        said.append(Definition(matrix, node("mul", root, fn("transpose", root))))
        value = node("mul", root, value)
    return [*said, Definition(sym(variable.name), value if mean == ZERO else node("add", mean, value))]
