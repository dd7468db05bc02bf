"""Sums, products, limits, integrals, derivatives and evaluation bars."""

from __future__ import annotations

from collections.abc import Sequence

from percproof.expr.binding import fresh
from percproof.expr.tree import INFINITY, ONE, Expr, node, sym
from percproof.latex.spelling import (
    NotUnderstoodError,
    core,
    is_group,
    is_letter,
    is_lone,
    letters,
    plain,
)
from percproof.notation import extremes, members, probability, ranges
from percproof.notation.base import BaseReader
from percproof.notation.derivatives import read_derivative
from percproof.notation.vocabulary import USUAL_INDICES, bound_letters, is_array

REACH = "it is not clear how far a sum reaches"
_APPROACHES = {r"\to": "", r"\downarrow": "+", r"\uparrow": "-"}


def read_operator(reader: BaseReader, syntax: Expr) -> Expr:
    match syntax.op, syntax.name:
        case "big", "lim":
            return _limit(reader, *syntax.args[:2])
        case "big", "sum" | "prod":
            return ranges.read_sum(reader, syntax)
        case "big", "min" | "max" | "inf" | "sup":
            return extremes.read_extreme(reader, syntax)
        case "integral", _:
            return _integral(reader, syntax)
        case "derivative", _:
            return read_derivative(reader, syntax)
        case "bar", _:
            return evaluated(reader, *syntax.args)
    raise NotUnderstoodError(f"{syntax.name} is not checked", syntax)


def with_full_reach(reader: BaseReader, terms: Sequence[Expr]) -> list[Expr]:
    """A sum runs on, past a plus sign, through the terms that use its index."""
    result: list[Expr] = []
    position = 0
    while position < len(terms):
        term, end = terms[position], position + 1
        if (path := _trailing_sum(term)) is not None:
            big = term.at_path(path)
            indices = bound_letters(big.args[1]) - reader.bound
            using = [at for at in range(end, len(terms)) if indices & _unbound_letters(terms[at])]
            if using and not reader.prefers("a sum ends at the next plus or minus"):
                end = using[-1] + 1
                later = list(terms[position + 1 : end])
                if term.op == "neg" and not reader.prefers("the minus before a sum covers all of its terms"):
                    later = [part.args[0] if part.op == "neg" else node("neg", part) for part in later]
                reader.guesses.append(REACH)
                term = term.replaced((*path, 0), node("add", big.args[0], *later))
        result.append(term)
        position = end
    return result


def _trailing_sum(term: Expr) -> tuple[int, ...] | None:
    path: tuple[int, ...] = ()
    while term.op in ("neg", "row", "times"):
        path, term = (*path, len(term.args) - 1), term.args[-1]
    return path if term.op == "big" and term.name == "sum" else None


def _unbound_letters(syntax: Expr) -> set[str]:
    if syntax.op == "big":
        return _unbound_letters(syntax.args[0]) - (bound_letters(syntax.args[1]) or letters(syntax))
    return {syntax.name} if syntax.op == "letter" else set().union(*map(_unbound_letters, syntax.args))


def _limit(reader: BaseReader, body: Expr, lower: Expr) -> Expr:
    if lower.op != "chain" or lower.name not in _APPROACHES or lower.args[1].op == "none":
        raise NotUnderstoodError("this limit is not understood", lower)
    variable, point, side = _variable(reader, lower.args[0]), lower.args[1], _APPROACHES[lower.name]
    side = "" if r"\infty" in letters(point) else side
    if point.op == "script" and is_letter(point.args[2], "+", "-"):
        side, point = point.args[2].name, point.with_args(*point.args[:2], node("none"))
    with reader.binding(variable.name):
        tree = reader.read(body)
    names = reader.table.expanded(tree).free
    if any(name.startswith("\\Delta ") for name in names - {variable.name}):
        raise NotUnderstoodError("it is not said how one increment depends on the other", body)
    if variable.name not in names and not all(map(reader.table.is_constant, names - reader.bound - set("abck"))):
        reader.doubt(f"a symbol under the limit may depend on ${variable.name}$")
    return node("limit", variable, tree, reader.read(point), name=side)


def _variable(reader: BaseReader, syntax: Expr) -> Expr:
    with reader.binding(*letters(core(syntax))):
        variable = reader.read(syntax)
    if variable.op != "sym" or variable.args:
        raise NotUnderstoodError("only a plain symbol can be the variable here", syntax)
    return variable.with_span(None)


def _integral(reader: BaseReader, syntax: Expr) -> Expr:
    body, lower, upper, differential = syntax.args
    if differential.op == "none":
        reader.guesses.append("an integral has no differential")
        variable = _implied_variable(reader, reader.read(body), syntax)
    elif is_formula := not is_lone(differential) and not is_array(differential):
        variable = _variable_of_formula(reader, differential, body)
    else:
        variable = members.read_variable(reader, differential)
    with reader.binding(variable.name):
        integrand = ONE if body.op == "none" else reader.read(body)
        if differential.op != "none" and is_formula:
            integrand = node("mul", integrand, node("diff", reader.read(differential), variable))
    variable, integrand = members.as_plain(reader, variable, integrand)
    if upper.op == "none" and is_group(lower, "[]", "()", "[)", "(]") and len(lower.args) == 2:
        lower, upper = lower.args
    is_indefinite = lower.op == upper.op == "none"
    # By parts, and in a substitution without limits, dv stands for v' dx.
    if variable.name in ("u", "v") and (
        {"u", "v"} <= reader.standalone or (is_indefinite and len(set(_differentials(reader))) > 1)
    ):
        if reader.table.definitions_for(variable):
            function = reader.read(differential)
            variable = reader.main_variable(function, syntax)
            integrand = node("mul", ONE if body.op == "none" else reader.read(body), node("diff", function, variable))
            reader.guesses.append(f"$d{differential.name}$ was read with the definition given earlier")
        else:
            raise NotUnderstoodError(f"it is not clear what ${variable.name}$ is a function of", differential)
    is_unbounded = is_indefinite or (upper.op == "none" and probability.is_whole_space(variable.name, lower))
    if (is_letter(lower, r"\mathbb{R}") and upper.op == "none") or (
        is_unbounded and probability.is_outcome(reader, variable.name, body)
    ):
        return node("integral", variable, integrand, node("neg", INFINITY), INFINITY)
    if lower.op != "none" and upper.op == "none":
        return _over_a_region(reader, variable, integrand, lower)
    if lower.op == "chain" and lower.args[0].name != variable.name:
        reader.guesses.append("the limits of an integral are for another variable")
    if is_indefinite:
        return node("antiderivative", integrand, variable)
    return node("integral", variable, integrand, _endpoint(reader, lower), _endpoint(reader, upper))


def _variable_of_formula(reader: BaseReader, differential: Expr, body: Expr) -> Expr:
    """The x of d(x^2) and d sin x, which stand for 2x dx and cos x dx. Limits are then those of x."""
    shared = letters(differential) & letters(body) - {"e"}
    if not (len(shared) == 1 or "x" in letters(differential)) or shared & reader.called:
        raise NotUnderstoodError("it is not clear what varies in this differential", differential)
    reader.guesses.append("the limits of an integral may be those of the formula in its differential")
    return sym("x" if "x" in letters(differential) else min(shared))


def _implied_variable(reader: BaseReader, integrand: Expr, syntax: Expr) -> Expr:
    """In the integral of f g, both are functions of a variable that is not written."""
    names = reader.table.expanded(integrand).free
    if integrand.has("call") or names & {*"xtz", r"\theta"} or not {*map(plain, names)} & {*"fg", r"\phi", r"\varphi"}:
        return reader.main_variable(integrand, syntax)
    reader.as_functions(integrand, variable := sym("x"))
    return variable


def _over_a_region(reader: BaseReader, variable: Expr, integrand: Expr, region: Expr) -> Expr:
    """As a sum of values with any weights, which keeps only that an integral is linear."""
    label = members.label_of(reader, region.args[1] if region.op == "chain" and region.name == r"\in" else region)
    reader.guesses.append("an integral over a region or a curve is only known to be linear")
    members.doubt_a_moving_set(reader, letters(region) - {variable.name})
    others = reader.table.expanded(integrand).free - reader.bound - {variable.name, *reader.dependent}
    is_complex = any(word.name in ("Re", "Im") for word in reader.habits.find("word")) or reader.habits.find("accent")
    if is_complex or others & {*"xyz"} or (others and variable.name not in integrand.free):
        reader.unsure.append("it is not known what else varies over the region of an integral")
    index = fresh("k", reader.taken(integrand))
    # Along a curve, dx and dy weigh a point differently. Other letters are only names for the one variable.
    weight = sym(rf"d{variable.name if variable.name in ('x', 'y', 's') else ''}_{{#,{label}}}", index)
    value = members.at_member(reader, integrand, [variable], label, index)
    return node("sum", index, node("mul", weight, value), ONE, members.size(label))


def up_to_a_constant(reader: BaseReader, sides: Sequence[Expr], syntax: Expr) -> Sequence[Expr]:
    """Indefinite integrals are equal if their derivatives are, but only where each is a term of its side."""
    variables = [part.args[1] for side in sides for part in _with_constants(side)]
    if not variables or (sides[0].op in ("sym", "call") and not reader.table.definitions_for(sides[0])):
        return sides
    if not all(_is_linear(side, variables[0]) for side in sides):
        raise NotUnderstoodError("its value depends on a constant of integration", syntax)
    return [node("diff", side, variables[0]) for side in sides]


def _with_constants(tree: Expr) -> list[Expr]:
    """The indefinite integrals whose constants no derivative takes away."""
    if not tree.has("antiderivative") or (tree.op == "diff" and _is_linear(*tree.args)):
        return []
    return [tree] if tree.op == "antiderivative" else [part for child in tree.args for part in _with_constants(child)]


def _is_linear(tree: Expr, variable: Expr) -> bool:
    """Whether it adds up indefinite integrals by this variable, each times a constant."""
    if not _with_constants(tree):
        return True
    if tree.op == "antiderivative":
        return tree.args[1] == variable and not _with_constants(tree.args[0])
    if tree.op in ("mul", "dot", "div"):
        varying = [part for part in tree.args if variable.name in part.free]
        is_multiple = len(varying) == 1 and (tree.op != "div" or varying[0] is tree.args[0])
        return is_multiple and _is_linear(varying[0], variable)
    return tree.op in ("add", "neg", "sum") and all(_is_linear(part, variable) for part in tree.args)


def _differentials(reader: BaseReader) -> list[Expr]:
    return [part.args[3] for side in reader.sides for part in side.find("integral") if part.args[3].name]


def _endpoint(reader: BaseReader, syntax: Expr) -> Expr:
    return reader.read(syntax.args[1] if syntax.op == "chain" and syntax.name == "=" else syntax)


def is_evaluated(base: Expr, lower: Expr, upper: Expr) -> bool:
    """[F]_a^b. With a 2 above, it may as well be the square of an entry, as [Ax]_i^2 is."""
    is_entry = upper.name == "2" and (is_array(base) or bool(letters(lower) & USUAL_INDICES))
    return lower.op == "chain" or (is_group(base, "[]") and upper.op != "none" and not is_entry)


def evaluated(reader: BaseReader, operand: Expr, lower: Expr, upper: Expr) -> Expr:
    if lower.op == "chain" and lower.name != "=":
        raise NotUnderstoodError("this subscript gives no point to evaluate at", lower)
    differentials = _differentials(reader)
    shown = [d for d in differentials if d.name in letters(operand)]
    variables = [d for d in shown if d.name in ("x", "t") or not reader.table.defining(d.name)]
    named = [lower.args[0]] if lower.op == "chain" else variables
    variable = members.read_variable(reader, named[0]) if named else reader.main_variable(reader.read(operand), operand)
    with reader.binding(variable.name):
        body = reader.read(operand.args[0] if is_group(operand, "[]") and len(operand.args) == 1 else operand)
    variable, body = members.as_plain(reader, variable, body)
    start = node("subs", variable, body, _endpoint(reader, lower))
    if upper.op == "none":
        return start
    end = _endpoint(reader, upper)
    return node("add", _approached(variable, body, end), node("neg", _approached(variable, body, start.args[2])))


def _approached(variable: Expr, body: Expr, point: Expr) -> Expr:
    return node("limit" if INFINITY in point.walk() else "subs", variable, body, point)
