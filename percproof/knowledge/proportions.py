"""With ∝ the ratio of the sides claims not to depend on the variables, and with "+ const" their difference."""

from __future__ import annotations

from collections.abc import Callable

from percproof.expr.binding import free_names
from percproof.expr.tree import ONE, Expr, fn, joined, node, rel, sym
from percproof.goals import Variable
from percproof.knowledge.instances import is_candidate
from percproof.knowledge.roles import Context, RoleClaim, Variant
from percproof.knowledge.unknowns import all_of, degree, minus, put
from percproof.latex.spelling import core, is_bold, is_group, items, letters, stem

_WORDS = ("const", "const.", "constant", "constants", "cst", "cte")
_MOST_VARIABLES = 6


def as_proportion(context: Context) -> RoleClaim | None:
    line = context.line
    if line.tree.op != "rel" or line.sign not in ("=", r"\propto"):
        return None
    is_ratio = line.sign == r"\propto"
    is_said = "up to a constant" in line.said
    left, right = (without_constant(side, line.tree, is_said=is_said) for side in line.tree.args)
    if not (is_ratio or is_said or (left, right) != line.tree.args):
        return None
    if any(_is_another_density(use, context) for use in line.tree.find("call")):
        return None
    one, other = (context.table.expanded(side) for side in (left, right))
    unknown = [
        {use for use in side.find("call") if not is_candidate(use.args[0].name, context.vocabulary.topics)}
        for side in (one, other)
    ]
    if unknown[0] != unknown[1] or one.op == "sym" or (other.op == "sym" and not one.free & other.free):
        return None
    named = _named_variables(context, one.free & other.free)
    dropped = (part for part in one.find("fn") if part.name in ("factorial", "binom") and part not in other.walk())
    named = [] if free_names(*dropped) & free_names(*named) else named  # then those are the data
    shared = [symbol for symbol in dict.fromkeys(other.find("sym")) if symbol.name in one.free & other.free]
    counts = {name for part in (*one.find("sum", "prod"), *other.find("sum", "prod")) for name in part.args[3].free}
    functions = {call.args[0].name for call in one.find("call")}
    variables = named or [one for one in shared if not one.args and one.name not in counts | functions]
    if not (named or is_ratio) and len(kept := [one for one in variables if _is_in_each_term(one, right)]) == 1:
        named = variables = kept
    if not variables or len(variables) > _MOST_VARIABLES:
        return None
    test = _same_ratio if is_ratio else _same_difference

    def over(symbols: list[Expr], how: Callable[[Context, Expr, Expr, Expr], Expr] = test) -> Expr:
        return all_of(how(context, left, right, symbol) for symbol in symbols)

    variants = [
        Variant(over([one]), excuse=f"it holds as a function of ${one.name}$ alone")
        for one in variables
        if variables[1:]
    ]
    is_loose = is_ratio or (left, right) == line.tree.args
    if is_loose:
        variants.append(
            Variant(over(variables, _same_up_to_both), excuse="it holds up to a constant factor and a constant term")
        )
        variants.append(Variant(over(variables, _same_ratio), excuse="it holds up to a constant factor"))
    is_certain = bool(named) or (len(variables) == 1 and not any("#" in one.name for one in shared))
    is_certain &= not any(call.free.intersection(one.name for one in variables) for call in unknown[0])
    kind = "ratio" if is_ratio else "difference"
    held = frozenset(one.name for one in variables)
    return RoleClaim(
        over(variables), f"the {kind} of its sides must be constant", is_certain, held, variants=tuple(variants)
    )


def _is_another_density(use: Expr, context: Context) -> bool:
    """A formula for p(μ | y) is none for p(y | μ)."""
    heads = [one.head for one in context.table.definitions(use.args[0].name)]
    return bool(heads) and stem(use.args[0].name) in ("p", "q", "P") and use.args[1:] != heads[-1].args[1:]


def _is_in_each_term(variable: Expr, side: Expr) -> bool:
    """As the variable of a polynomial is, once its constant terms are gone."""
    return side.op == "add" and all(degree(term, variable.free) for term in side.args)


def without_constant(side: Expr, whole: Expr, *, is_said: bool) -> Expr:
    def is_constant(term: Expr) -> bool:
        term = term.args[0] if term.op == "neg" else term
        spelt = (
            "".join(part.name for part in term.args)
            if term.op == "mul"
            else term.name.removeprefix(r"\text{").rstrip("}")
        )
        is_letter = (
            is_said
            and term.op == "sym"
            and term.name.rstrip("'") in ("C", "c", "K")
            and whole.find("sym").count(term) == 1
        )
        return spelt.strip().lower() in _WORDS or is_letter

    terms = [term for term in side.args if not is_constant(term)] if side.op == "add" else []
    return joined("add", terms).with_span(side.span) if terms and len(terms) < len(side.args) else side


def _named_variables(context: Context, shared: frozenset[str]) -> list[Expr]:
    """From "as a function of θ", or else the arguments of the chain's first side, as far as a bar or a semicolon."""
    for found, formulas in context.phrases():
        if found.feature == "in the variable" and (tree := context.read(formulas[0])) and tree.name in shared:
            return [tree]
    clause = context.place.mention.clause
    groups = [part for part in clause.sides[0].walk() if is_group(part, "()")]
    start = context.line.start or context.line.tree.args[0]
    if (
        len(groups) != 1
        or clause.sides[0].has("frac", "add", "big")
        or (context.line.start is None and not start.has("call"))
    ):
        return []
    first = groups[0].args[0]
    arguments = items(first.args[0]) if first.op == "chain" else groups[0].args
    return [sym(name) for one in arguments if core(one).op == "letter" for name in sorted(letters(core(one)) & shared)]


def _changes(context: Context, left: Expr, right: Expr, variable: Expr) -> tuple[Expr, Expr]:
    """The derivatives of the sides, or for a whole number their differences."""
    said = context.table.variable(variable.name) or Variable(variable.name)
    if said.kind != "integer":
        return node("diff", left, variable), node("diff", right, variable)
    first, second = (
        minus(put(context.table.expanded(side), {variable: node("add", variable, ONE)}), side) for side in (left, right)
    )
    return first, second


def _same_difference(context: Context, left: Expr, right: Expr, variable: Expr) -> Expr:
    first, second = _changes(context, left, right, variable)
    return rel(first, "=", second)


def _same_ratio(context: Context, left: Expr, right: Expr, variable: Expr) -> Expr:
    first, second = _changes(context, left, right, variable)
    return rel(node("mul", right, first), "=", node("mul", left, second))


def _same_up_to_both(context: Context, left: Expr, right: Expr, variable: Expr) -> Expr:
    first, second = _changes(context, left, right, variable)
    if context.table.rank(variable.name) or is_bold(variable.name):
        lengths = node("mul", fn("norm", first), fn("norm", second))
        return rel(fn("abs", fn("inner", first, second)), "=", lengths)
    return _same_ratio(context, first, second, variable)
