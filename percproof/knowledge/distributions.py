"""Random variables that have no named law: their distribution functions, densities and shared moments."""

from __future__ import annotations

from msgspec.structs import replace

from percproof.expr.binding import free_names, fresh, substitute
from percproof.expr.definitions import Definition, expand
from percproof.expr.tree import EXPECTATIONS, INFINITY, ONE, ZERO, Expr, node, rel, sym
from percproof.facts.store import Fact
from percproof.goals import Variable
from percproof.knowledge.objects import as_facts, objects
from percproof.knowledge.unknowns import degree, minus
from percproof.prose.phrases import features, grammar
from percproof.prose.statements import Remark
from percproof.symbols.inference import Inference, Material

_CONTINUOUS = "the variable has a density"
_BOUNDED = {"bernoulli", "binomial", "uniform", "takes", "range"}  # these say what its values are
_POINT = sym(r"\check{x}")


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
    if not isinstance(fact.content, Remark):
        return False
    rest = grammar("<cdf>|<continuous law>", "objects").sub(" ", fact.content.words)
    return bool(grammar(r"(?:\W|<its law>)*", "laws").fullmatch(rest))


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


def with_moments(material: Material) -> Material:
    """Variables that share a mean or a variance may as well share their law, if the step uses nothing else of it."""
    said_of_chance = any(isinstance(one := fact.content, Remark) and _is_about_chance(one) for fact in material.facts)
    if not (said_of_chance or any(one.has(*EXPECTATIONS) for one in material.assumptions)):
        return material
    statement, facts = expand(material.statement, material.definitions), list(material.facts)
    for at, fact in enumerate(material.facts):
        said = fact.content
        if isinstance(said, Remark) and not statement.has(*EXPECTATIONS) and _is_about_chance(said):
            facts[at] = replace(fact, content=replace(said, kind="note", words=""))
        elif isinstance(said, Remark) and said.kind == "alike":
            is_enough = "variance" in said.words and _needs_no_more(statement, said.name, has_mean="mean" in said.words)
            is_enough |= "mean" in said.words and _needs_no_more(statement, said.name, has_mean=True, most=1)
            content = Variable(said.name, traits=("identical",)) if is_enough else replace(said, kind="condition")
            facts[at] = replace(fact, content=content)
    random = {said.name for fact in facts if isinstance(said := fact.content, Variable) and "random" in said.traits}
    kept = (one for one in material.assumptions if not _is_idle(one, statement, random))
    return replace(material, assumptions=tuple(kept), facts=tuple(facts))


def _is_idle(assumption: Expr, statement: Expr, random: set[str]) -> bool:
    """It gives a moment, and the step has neither a moment nor what that one was said to be."""
    if assumption.name != "=" or assumption.args[0].op not in EXPECTATIONS or statement.has(*EXPECTATIONS):
        return False
    return statement.free.isdisjoint(assumption.args[1].free - random)


def _is_about_chance(remark: Remark) -> bool:
    """It says how a value is drawn, which no formula in the values alone can rest on."""
    is_drawn = remark.kind == "condition" and features("sorts", remark.words).keys() & {"independent", "iid", "random"}
    return remark.kind == "alike" or (bool(is_drawn) and not features("laws", remark.words).keys() & _BOUNDED)


def _needs_no_more(tree: Expr, name: str, *, has_mean: bool, most: int = 2) -> bool:
    if tree.op not in EXPECTATIONS or name not in tree.free:
        return all(_needs_no_more(part, name, has_mean=has_mean, most=most) for part in tree.args)
    degrees = [degree(part, frozenset([name])) for part in tree.args]
    if tree.op == "expect":
        return has_mean and len(degrees) == 1 and degrees[0] is not None and degrees[0] <= most
    is_sum = has_mean or all("#" not in other for other in tree.free - {name})
    return tree.op != "prob" and most == 2 and is_sum and all(one in (0, 1) for one in degrees)
