"""The distribution function and the density of a random variable that has no named law."""

from __future__ import annotations

from msgspec.structs import replace

from percproof.expr.binding import free_names, fresh, substitute
from percproof.expr.definitions import Definition
from percproof.expr.tree import INFINITY, ONE, ZERO, Expr, node, rel, sym
from percproof.facts.store import Fact
from percproof.goals import Variable
from percproof.knowledge.objects import as_facts, objects
from percproof.knowledge.unknowns import minus
from percproof.prose.phrases import grammar
from percproof.prose.statements import Remark
from percproof.symbols.inference import Inference, Material

_CONTINUOUS = "the variable has a density"
_POINT = sym(r"\check{x}")
_NO_MORE = r"(?:\W|<cdf>|<continuous law>|<its law>)*"


def with_distribution(material: Material, inference: Inference) -> Material | None:
    statement, table, topics = material.statement, inference.table, inference.topics
    if statement.name != "=" or not statement.has("call") or not (means := statement.find("prob", "expect")):
        return None
    random = [name for name in sorted(free_names(*means)) if name in inference.usage.random or table.is_random(name)]
    if len(random) != 1 or "#" in (name := random[0]) or any(one.args[1:] for one in means):
        return None
    stated = table.variable(name) or Variable(name)
    if replace(stated, traits=()) != Variable(name) or table.definitions(name) or statement.has("variance"):
        return None
    called = {use.args[0].name for use in statement.find("call") if len(use.args) == 2}
    integrated = {use.args[0].name for one in statement.find("integral") for use in one.find("call")}
    cumulative = called & {f"F_{{{name}}}", *["F"] * ("cdf" in topics)}
    is_density = "continuous law" in topics
    densities = integrated & {f"f_{{{name}}}", f"p_{{{name}}}", *["f", "p"] * is_density}
    densities -= free_names(*means)
    own = cumulative | densities
    if not own or len(cumulative) > 1 or len(densities) > 1 or not own.isdisjoint(table.store.ever_defined):
        return None
    remarks = [fact for fact in material.facts if isinstance(fact.content, Remark) and fact.names <= {name, *own}]
    understood = [fact for fact in remarks if _says_no_more(fact)]
    material = replace(material, facts=tuple(fact for fact in material.facts if fact not in understood))
    variables: list[Variable] = []
    if is_continuous := bool(densities) or is_density or inference.convention == _CONTINUOUS:
        value, variables = objects()["distribution example"].example({"z": _POINT}, name)
        material = replace(material, statement=_integrated(statement, sym(name), value))
    else:
        value = node("prob", rel(sym(name), "<=", _POINT))
    bodies = dict.fromkeys(cumulative, value) | dict.fromkeys(densities, node("diff", value, _POINT))
    definitions = [Definition(node("call", sym(one), _POINT), body) for one, body in bodies.items()]
    facts = as_facts([*variables, *definitions], table)
    left, right = (side.free - own - {name} for side in statement.args)
    ends = [one.args[2:] for one in statement.find("integral") if all(end.free for end in one.args[2:])]
    ends += [
        (low, high) for low, high in filter(None, (_interval(one.args[0], sym(name)) for one in means)) if low and high
    ]
    return replace(
        material,
        assumptions=(*material.assumptions, *(rel(low, "<", high) for low, high in ends[-1:])),
        definitions=(*material.definitions, *definitions),
        facts=(*facts, *material.facts),
        note=" and ".join(
            f"${one}$ is the {'density' if one in densities else 'distribution function'}" for one in bodies
        )
        + f" of ${name}$",
        conventions=(_CONTINUOUS,) * (not is_continuous),
        is_standard=left == right and bool(left) and len(understood) == len(remarks),
        is_partial=is_continuous,
    )


def _says_no_more(fact: Fact) -> bool:
    return isinstance(fact.content, Remark) and bool(grammar(_NO_MORE, "objects").fullmatch(fact.content.words))


def _interval(event: Expr, variable: Expr) -> tuple[Expr | None, Expr | None] | None:
    """The ends of a < X ≤ b, if it has that form."""
    ends: dict[bool, Expr] = {}
    for test in event.args if event.op == "and" else (event,):
        if test.op != "rel" or test.name[0] not in "<>" or variable not in test.args:
            return None
        is_first = test.args[0] == variable
        end, is_high = test.args[is_first], is_first == (test.name[0] == "<")
        if is_high in ends or variable.name in end.free:
            return None
        ends[is_high] = end
    return ends.get(False), ends.get(True)


def _integrated(tree: Expr, variable: Expr, cumulative: Expr) -> Expr:
    """With each probability and mean taken under the example."""
    tree = tree.map(lambda child: _integrated(child, variable, cumulative))
    if tree.op not in ("prob", "expect"):
        return tree
    if tree.op == "prob" and (ends := _interval(tree.args[0], variable)):
        low, high = (end and substitute(cumulative, {_POINT.name: end}) for end in ends)
        return minus(high or ONE, low or ZERO).with_span(tree.span)
    point = fresh("x", set(tree.free))
    value = substitute(tree.args[0], {variable.name: point})
    density = node("diff", substitute(cumulative, {_POINT.name: point}), point)
    body = node("cases", density, value, ZERO) if tree.op == "prob" else node("mul", value, density)
    return node("integral", point, body, node("neg", INFINITY), INFINITY).with_span(tree.span)
