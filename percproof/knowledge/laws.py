"""What is computed from variables with known laws, and is said to have a law, claims to have that law's moments."""

from __future__ import annotations

from collections.abc import Mapping

from percproof.expr.binding import exchange, free_names, free_symbols, substitute
from percproof.expr.tree import ONE, Expr, fn, node, num, rel
from percproof.knowledge.objects import formula, objects
from percproof.knowledge.roles import Context, RoleClaim, Variant
from percproof.knowledge.unknowns import all_of, degree, minus
from percproof.latex.spelling import is_bold
from percproof.prose.laws import as_stated
from percproof.prose.phrases import features
from percproof.symbols.table import SymbolTable

_SCALES = {"normal": "standard deviation", "exponential": "mean", "gamma": "scale"}


def laws_in(tree: Expr, table: SymbolTable) -> dict[str, Expr]:
    """Those of its random variables, if all are known, and none is given another."""
    said = [
        one for name in sorted(table.expanded(tree).free) if (one := table.variable(name)) and "random" in one.traits
    ]
    laws = {one.name: one.law for one in said if one.law and not any(map(table.is_random, one.law.free))}
    return laws if len(laws) == len(said) else {}


def as_law(context: Context) -> RoleClaim | None:
    line, table = context.line, context.table
    if line.place.mention.clause.signs[:1] == ("|",) or line.sign != r"\sim" or line.place.is_premise:
        return None
    value, written = context.expanded(line.tree.args[0]), line.tree.args[1]
    law, sources = as_stated(written, line.place.sentence.text) or written, laws_in(value, table)
    known = objects().get(law.name)
    if not (sources and known and known.moments) or value.op == "sym" or value.has("call"):
        return None
    has_arrays = any(is_bold(name) or table.rank(name) for name in free_names(value, law))
    if has_arrays and not (law.name == "normal" and all(map(table.rank, sources))):
        return None
    given = value.free | free_names(*(context.expanded(one) for one in sources.values()))
    if not context.expanded(law).free <= given - sources.keys():  # it names new parameters
        return None
    # Two moments settle the law of a linear function of normal variables. Of anything else, three only test it.
    is_normal = law.name == "normal"
    if is_normal and (degree(value, frozenset(sources)) != 1 or any(one.name != "normal" for one in sources.values())):
        return None
    is_approximate = "approximates" in features("weights", line.place.sentence.text)
    return RoleClaim(
        _moments(line.tree.args[0], law),
        "it must have the moments of that law",
        not is_approximate and _are_independent(value, sources, table),
        variants=_by_another_parameter(value, law, sources),
        is_partial=not is_normal,
    )


def _moments(value: Expr, law: Expr) -> Expr:
    known = objects()[law.name]
    arguments = dict(zip(list(known.parameters)[1:], law.args, strict=True))
    mean = node("expect", value)
    own = (mean, node("variance", value), node("expect", node("pow", minus(value, mean), num(3))))
    wanted = (substitute(formula(latex), arguments) for latex in known.moments)
    return all_of(rel(one, "=", other) for one, other in zip(own, wanted, strict=False))


def _are_independent(value: Expr, sources: Mapping[str, Expr], table: SymbolTable) -> bool:
    members = {one for one in free_symbols(value) if one.name in sources}
    said = [one for one in map(table.variable, sources) if one]
    is_alone = len(members) == 1 and not value.has("sum", "prod")
    return is_alone or all(
        other.name in one.independent_of or one.name in other.independent_of or (one is other and "#" not in one.name)
        for one in said
        for other in said
    )


def _by_another_parameter(value: Expr, law: Expr, sources: Mapping[str, Expr]) -> tuple[Variant, ...]:
    """Books differ on the last parameter of some laws, and each keeps to its choice."""
    if law.name not in _SCALES or any(one.name not in _SCALES or one.args[-1].has("pow") for one in sources.values()):
        return ()

    def rescaled(variable: Expr) -> Expr:
        *others, last = sources[variable.name].args
        if sources[variable.name].name != "normal":
            return node("mul", last, last, variable)
        return node("add", others[0], node("mul", fn("sqrt", last), minus(variable, others[0])))

    last, random = law.args[-1], (one for one in value.find("sym") if one.name in sources)
    other = law.with_args(*law.args[:-1], node("mul", last, last) if law.name == "normal" else node("div", ONE, last))
    statement = _moments(exchange(value, {one: rescaled(one) for one in random}), other)
    return (Variant(statement, excuse=f"the laws may be given by their {_SCALES[law.name]}"),)
