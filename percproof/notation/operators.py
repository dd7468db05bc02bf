"""Sums, products, limits, integrals, derivatives and evaluation bars."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct

from percproof.expr.binding import free_symbols, substitute
from percproof.expr.tree import INFINITY, ONE, ZERO, Expr, joined, literal, node, num, sym
from percproof.latex.spelling import NotUnderstoodError, core, factors, is_group, is_letter, items, letters, spell
from percproof.notation.base import BaseReader
from percproof.notation.derivatives import read_derivative
from percproof.notation.vocabulary import bound_letters
from percproof.prose.statements import UNSTATED

REACH = "it is not clear how far a sum reaches"
_OVER_INTEGERS = {"sum": "sum", "prod": "prod", "min": "minimum", "max": "maximum"}


class _Range(Struct):
    letter: str
    low: Expr = ONE
    high: Expr = UNSTATED
    is_set: bool = False


def read_operator(reader: BaseReader, syntax: Expr) -> Expr:
    match syntax.op, syntax.name:
        case "big", "lim":
            return _limit(reader, *syntax.args[:2])
        case "big", name if name in _OVER_INTEGERS:
            return _over_integers(reader, syntax)
        case "integral", _:
            return _integral(reader, syntax)
        case "derivative", _:
            return read_derivative(reader, syntax)
        case "bar", _:
            return evaluated(reader, *syntax.args)
    raise NotUnderstoodError(f"{syntax.name} is not checked", syntax)


def set_size(collection: Expr) -> Expr:
    return sym(f"|{spell(collection)}|")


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


def _over_integers(reader: BaseReader, syntax: Expr) -> Expr:
    body, lower, upper = syntax.args
    op = _OVER_INTEGERS[syntax.name]
    ranges: list[_Range] = []
    conditions: list[Expr] = []
    for item in items(lower):
        _add_ranges(reader, item, ranges, conditions, upper.op != "none")
    if op in ("minimum", "maximum") and (conditions or not all(reader.is_index(r.letter) for r in ranges)):
        raise NotUnderstoodError("an extreme over a continuum or under conditions is not checked", syntax)
    if upper.op == "none" and any(bounds.letter == "p" for bounds in ranges):
        reader.guesses.append("$p$ may run over the primes")
    with reader.binding(*(bounds.letter for bounds in ranges)):
        tree = reader.read(body)
        for bounds in ranges:
            if bounds.is_set:
                tree = _over_members(reader, tree, bounds)
        if conditions:
            test = joined("and", [reader.condition(condition) for condition in conditions])
            tree = node("cases", tree, test, ZERO if op == "sum" else ONE)
    for bounds in reversed(ranges or [_Range(_evident_index(reader, tree, syntax))]):
        if upper.op != "none":
            bounds.high = reader.read(upper)
        tree = node(op, sym(bounds.letter), tree, bounds.low, bounds.high)
    return tree


def _add_ranges(reader: BaseReader, item: Expr, ranges: list[_Range], conditions: list[Expr], has_top: bool) -> None:
    if all(map(is_letter, factors(item))):
        ranges += [_Range(letter.name) for letter in factors(item)]
        return
    sides, signs = item.args, item.name.split()
    if item.op != "chain":
        raise NotUnderstoodError("this range is not understood", item)
    if len(sides) > 2 and set(signs) <= {"<", "<="} and all(map(is_letter, sides[1:-1])):
        low, top = _next(reader.read(sides[0]), signs[0]), reader.read(sides[-1])
        for inner, sign in zip(sides[1:-1], signs[1:], strict=True):
            ranges.append(_Range(inner.name, low, top if signs[-1] == "<=" else node("add", top, node("neg", ONE))))
            low = _next(sym(inner.name), sign)
        return
    letter, other = sides[0].name, sides[-1]
    if len(sides) > 2 or not is_letter(sides[0]):
        raise NotUnderstoodError("this range is not understood", item)
    if any(bounds.letter == letter for bounds in ranges):
        conditions.append(item)
    elif signs == ["="]:
        low = reader.read(other)
        for bounds in ranges:  # as in i, j = 1
            bounds.low = low
        ranges.append(_Range(letter, low))
    elif signs == [r"\in"] and is_letter(core(other)):
        ranges.append(_Range(letter, ONE, set_size(other), is_set=True))
    elif signs == [r"\in"] and is_group(other, "{}"):
        members = [literal(part) for part in other.args]
        if not (whole := [one for one in members if one is not None and one.denominator == 1]) or whole != members:
            raise NotUnderstoodError("a sum over this set is not checked", other)
        ranges.append(_Range(letter, num(min(whole)), num(max(whole))))
        conditions.append(item)
    elif signs[0] in (">", ">=") and not letters(other):
        unbounded = not has_top and letter not in reader.vocabulary.ranges
        ranges.append(_Range(letter, _next(reader.read(other), signs[0]), INFINITY if unbounded else UNSTATED))
    else:
        ranges.append(_Range(letter))
        is_pair = is_letter(other) and other.name not in reader.bound
        if is_pair and (signs != ["!="]) != reader.prefers("a sum under a relation runs over the other index too"):
            ranges.append(_Range(other.name))
        conditions.append(item)


def _over_members(reader: BaseReader, body: Expr, bounds: _Range) -> Expr:
    """A set's members are numbered from 1, and have values of their own unless they only pick out others."""
    index = sym(bounds.letter)
    users = [part for part in node("list", body).walk() if index in part.args]
    used = [part.name or part.args[0].name for part in users if part.op in ("sym", "call")]
    if len(used) < len(users) or any(part.op == "call" for part in users):
        if any(part.op == "sym" for part in users):
            reader.doubt("it is not known which numbers the set holds")
        else:
            reader.guesses.append("it is not known which numbers the set holds")
            return substitute(body, {index.name: sym(f"m_{{#,{bounds.high.name[1:-1]}}}", index)})
    if any(reader.sets.setdefault(name, bounds.high) != bounds.high for name in used):
        reader.doubt("it is not known which members these sets share")
    elif len({part.args[1] for part in reader.habits.find("big") if bounds.letter in letters(part.args[1])}) > 1:
        reader.doubt("it is not known how the set lies in the other range")
    return body


def _next(bound: Expr, sign: str) -> Expr:
    return bound if sign.endswith("=") else ONE if bound == ZERO else node("add", bound, ONE)


def _evident_index(reader: BaseReader, body: Expr, syntax: Expr) -> str:
    used = [index.name for symbol in free_symbols(body) for index in symbol.args if index.op == "sym"]
    candidates = set(used) & {symbol.name for symbol in free_symbols(body)} - reader.bound
    if len(candidates) != 1:
        raise NotUnderstoodError("it is not clear what this sum runs over", syntax)
    return candidates.pop()


def _limit(reader: BaseReader, body: Expr, lower: Expr) -> Expr:
    if lower.op != "chain" or lower.name != r"\to":
        raise NotUnderstoodError("this limit is not understood", lower)
    variable, point, side = _variable(reader, lower.args[0]), lower.args[1], ""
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
    with reader.binding(*letters(syntax)):
        variable = reader.read(syntax)
    if variable.op != "sym" or variable.args:
        raise NotUnderstoodError("only a plain symbol can be the variable here", syntax)
    return variable.with_span(None)


def _integral(reader: BaseReader, syntax: Expr) -> Expr:
    body, lower, upper, differential = syntax.args
    if differential.op == "none":
        reader.guesses.append("an integral has no differential")
        variable = reader.main_variable(reader.read(body), syntax)
    else:
        variable = _variable(reader, differential)
    with reader.binding(variable.name):
        integrand = ONE if body.op == "none" else reader.read(body)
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
    if is_letter(lower, r"\mathbb{R}") and upper.op == "none":
        return node("integral", variable, integrand, node("neg", INFINITY), INFINITY)
    if lower.op == "chain" and lower.args[0].name != variable.name:
        reader.guesses.append("the limits of an integral are for another variable")
    if is_indefinite:
        return node("antiderivative", integrand, variable)
    return node("integral", variable, integrand, _endpoint(reader, lower), _endpoint(reader, upper))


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


def evaluated(reader: BaseReader, operand: Expr, lower: Expr, upper: Expr) -> Expr:
    if lower.op == "chain" and lower.name != "=":
        raise NotUnderstoodError("this subscript gives no point to evaluate at", lower)
    differentials = _differentials(reader)
    variables = [d for d in differentials if d.name in letters(operand) and not reader.table.defining(d.name)]
    named = [lower.args[0]] if lower.op == "chain" else variables
    variable = _variable(reader, named[0]) if named else reader.main_variable(reader.read(operand), operand)
    with reader.binding(variable.name):
        body = reader.read(operand.args[0] if is_group(operand, "[]") and len(operand.args) == 1 else operand)
    start = node("subs", variable, body, _endpoint(reader, lower))
    if upper.op == "none":
        return start
    end = _endpoint(reader, upper)
    return node("add", _approached(variable, body, end), node("neg", _approached(variable, body, start.args[2])))


def _approached(variable: Expr, body: Expr, point: Expr) -> Expr:
    return node("limit" if INFINITY in point.walk() else "subs", variable, body, point)
