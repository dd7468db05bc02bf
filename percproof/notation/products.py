"""Factors side by side: products, calls, and names of two letters."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from msgspec.structs import replace

from percproof.expr.binding import exchange, free_names, free_symbols
from percproof.expr.definitions import derivative_at
from percproof.expr.tree import FUNCTIONS, INFINITY, ONE, ZERO, Expr, fn, joined, literal, node, sym
from percproof.latex.spelling import (
    NotUnderstoodError,
    core,
    is_bold,
    is_capital,
    is_group,
    is_letter,
    is_lone,
    letters,
    plain,
    spell,
    uncalled_letters,
)
from percproof.latex.vocabulary import NAMES
from percproof.notation import (
    derivatives,
    ellipses,
    extremes,
    functions,
    inverses,
    logic,
    matrices,
    primes,
    probability,
    scripts,
    sets,
    unknown_operators,
)
from percproof.notation.base import BaseReader

Rest = Sequence[Expr]

_SPELLINGS = {"ln": "log", "lg": "log", "sign": "sgn", "tr": "trace", "arcsinh": "arsinh", "arccosh": "arcosh"}
_SPELLINGS |= {"arctanh": "artanh", "asin": "arcsin", "acos": "arccos", "atan": "arctan", "cosec": "csc"}
_FUNCTION_LETTERS = frozenset([*"fghFG", r"\phi", r"\varphi", r"\psi", r"\Phi", r"\Theta", r"\ell"])
_INDICATORS = (r"\mathbb{1}", r"\mathbf{1}", r"\mathbb{I}", "I", r"\mathbf{I}")
_DIFFERENTIALS = frozenset([*"xyztuvw", r"\theta"])
_UNKNOWNS = frozenset([*"uvwxypq", r"\sigma", r"\rho"])  # seldom the coefficient of a bracket
_RECIPROCAL = "the power -1 of a function is its reciprocal"
_MINUS_ONE = node("neg", ONE)
_COUNTS = ("n", "N", "m", "M", "d")
_ALWAYS_SMALL = ("h", r"\epsilon", r"\varepsilon", r"\Delta x", r"\Delta t")
_SMALL = (*_ALWAYS_SMALL, "x", "t")


def read_row(reader: BaseReader, row: Rest) -> Expr:
    if len(row) == 2 and row[1].op == "dots" and row[0].op == "num" and "." in row[0].name:
        return row[0]  # 3.14...
    if len(row) == 1 and row[0].op != "dots":
        return next_factor(reader, row)[0]
    factors: list[Expr] = []
    while row:
        is_bracketed = is_group(row[0], "()", "[]")
        if row[0].op == "dots":
            factor, row = row[0], row[1:]
        else:
            factor, row = next_factor(reader, row)
        if factors and factor.op == factors[-1].op == "num" and not is_bracketed:
            raise NotUnderstoodError("two numbers stand side by side", factor.with_span(None))
        factors.append(factor)
    if any(factor.op == "dots" for factor in factors):
        return ellipses.continued("prod", factors, reader)
    if len(factors) == 2 and _is_mixed_number(*factors) and not reader.prefers("a number multiplies a fraction"):
        return node("add", *factors)
    return joined("mul", factors)


def _is_mixed_number(whole: Expr, part: Expr) -> bool:
    is_whole = part.op == "div" and all(term.op == "num" and term.name.isdigit() for term in (whole, *part.args))
    return is_whole and (literal(part.args[0]) or 0) < (literal(part.args[1]) or 0)


def next_factor(reader: BaseReader, row: Rest) -> tuple[Expr, Rest]:
    """The factor that the row starts with, and what is left."""
    first, rest = row[0], row[1:]
    if is_letter(first, logic.NOT) and rest:
        operand, rest = next_factor(reader, rest)
        return logic.negated(reader, operand, first), rest
    if first.op == "derivative" and is_letter(first.args[0]) and rest and is_group(rest[0], "()"):
        if len(rest[0].args) == 1 and _is_function(reader, first.args[0].name) and len(set(first.args[1:])) == 1:
            function, point = sym(first.args[0].name), reader.read(rest[0].args[0])
            return derivative_at(function, point, len(first.args) - 1).with_span(reader.span(first, rest[0])), rest[1:]
        if _is_function(reader, first.args[0].name) or len(rest[0].args) > 1:
            reader.guesses.append("brackets after a derivative may give the point at which it is taken")
    if rest and (composed := inverses.read_composed(reader, first, rest[0])):
        return composed.with_span(reader.span(first, rest[0])), rest[1:]
    if named := derivatives.read_named(reader, row):
        return named
    if rest and (extreme := extremes.of_a_built_set(first, rest[0])):
        return reader.read(extreme).with_span(reader.span(first, rest[0])), rest[1:]
    if core(first).op not in ("letter", "word") or indicated(first):
        return reader.read(first), rest
    if rest and is_letter(core(first)) and matrices.is_in_a_basis(rest[0]):  # these brackets hold no argument
        return next_factor(reader, (first,))[0], rest
    if name := _typed_name(reader, row):
        return next_factor(reader, (name, *row[2:]))
    factor, rest = probability.read_operator(reader, first, rest) or _named(reader, first, rest)
    return factor.with_span(reader.span(first, row[len(row) - len(rest) - 1])), rest


def _typed_name(reader: BaseReader, row: Rest) -> Expr | None:
    """Two letters that spell a function's name and stand apart from its argument, as in `tr PQ` and `Pr[A]`."""
    if row[1:] and row[1].op == "script" and is_letter(row[0], "K") and is_letter(row[1].args[0], "L"):  # KL_g
        is_named = "divergence" in reader.vocabulary.topics
        return row[1].with_args(Expr("word", (), "KL", row[0].span), *row[1].args[1:]) if is_named else None
    if len(row) < 3 or not all(is_letter(part) and not reader.table.knows(part.name) for part in row[:2]):
        return None
    name, is_apart = row[0].name + row[1].name, reader.between(*row[1:3]) or is_group(row[2], "[]")
    is_name = name in NAMES and is_apart and not reader.between(*row[:2])
    return Expr("word", (), name, (row[0].span[0], row[1].span[1])) if is_name and row[0].span and row[1].span else None


def indicated(syntax: Expr) -> Expr | None:
    """The condition of 1_{x > 0}. I_{t = 0} is more often a value of I."""
    if syntax.op != "script" or syntax.args[2].op != "none":
        return None
    base, lower, _ = syntax.args
    test = lower.args[0] if is_group(lower, "{}", "()", "[]") and len(lower.args) == 1 else lower
    is_value = base.name == "I" and lower.name == "="
    is_sign = base == ONE or is_letter(base, *_INDICATORS)
    return test if is_sign and test.op == "chain" and not is_value else None


def _named(reader: BaseReader, first: Expr, rest: Rest) -> tuple[Expr, Rest]:
    name = core(first).name
    if core(first).op == "word":
        standard = _SPELLINGS.get(name.lower(), name.lower())
        if standard in FUNCTIONS and standard != "indicator":
            return functions.read_standard(reader, standard, first, rest)
        if " " in name.strip():
            raise NotUnderstoodError("it has words where a quantity should be", first)
    if name in (r"\nabla", r"\partial", logic.NOT):
        raise NotUnderstoodError("this operator is not checked", first)
    if is_letter(first, r"\delta") and rest and is_group(rest[0], "()") and not reader.table.knows(name):
        reader.guesses.append(r"$\delta$ may be an operator")
    if rest and is_letter(first, "d") and (differential := derivatives.read_differential(reader, rest[0])):
        return differential, rest[1:]
    prefix = ""
    if rest and is_letter(first) and _is_prefix(reader, name, core(rest[0])):
        if is_group(core(rest[0]), "()", "<>"):
            inner = reader.read(rest[0]).name if is_group(rest[0], "<>") else ""
            return sym(f"{name} {inner or spell(rest[0])}"), rest[1:]
        prefix, first, rest = name + " ", rest[0], rest[1:]
    if rest and is_letter(first, *_INDICATORS) and rest[0].op == "group" and rest[0].has("chain"):
        return fn("indicator", reader.condition(node("list", *rest[0].args))), rest[1:]
    if rest and is_group(rest[0], "[]") and is_capital(name) and _is_lone_vector(rest[0]):
        return scripts.read_symbol(reader, first), rest[1:]  # E[w] names what E depends on
    if rest and not prefix and _is_sampled(reader, first, core(rest[0])):
        return functions.with_scripts(reader, _sample(reader, first, core(rest[0])), rest[0]), rest[1:]
    if rest and (arguments := _arguments(rest[0])) is not None and _is_called(reader, first, prefix, arguments):
        return functions.with_scripts(reader, _call(reader, first, prefix, arguments), rest[0]), rest[1:]
    if not prefix and (applied := unknown_operators.with_argument(reader, first, rest)):
        is_name = core(first).op == "word" or (name.startswith(r"\math") and is_group(core(rest[0]), "{}"))
        if not is_name or applied is not rest:  # a name before its own brackets is no factor
            reader.guesses.append(f"${spell(core(first))}$ may be an operator or a factor")
        return functions.with_scripts(reader, _call(reader, first, prefix, core(applied[0])), applied[0]), applied[1:]
    return scripts.read_symbol(reader, first, prefix), rest


def _is_sampled(reader: BaseReader, first: Expr, group: Expr) -> bool:
    """x[k] and h[n - m] are terms of sequences. Square brackets group only after a letter that is also a value."""
    name = core(first).name
    if not (is_letter(core(first)) and is_group(group, "[]") and group.args) or name in letters(group):
        return False
    if (is_capital(name) and name not in reader.vocabulary.sequences) or group.has("chain", "dots"):
        return False
    if all(map(is_lone, group.args)):
        return True
    is_index = all(map(reader.is_index, letters(group))) and not node("list", *group.args).has("group", "word", "frac")
    return (is_index or name in reader.vocabulary.sequences) and name not in reader.habits.unsampled


def _sample(reader: BaseReader, first: Expr, group: Expr) -> Expr:
    parts, indices = scripts.take_apart(reader, first), [reader.read(part) for part in group.args]
    if reader.table.is_value(name := parts.symbol().name) or reader.table.rank(name):
        raise NotUnderstoodError("it is not clear from where these entries are counted", group)
    parts.label += "[]"  # not the same as f(x)
    if parts.base == r"\delta" and len(indices) == 1 and not reader.table.knows(parts.symbol().name):
        value = fn("kronecker", indices[0], ZERO)
    else:
        value = node("call", parts.symbol(), *indices)
    for upper in parts.operations:
        value = scripts.raised(reader, value, upper)
    return value


def _is_function(reader: BaseReader, name: str) -> bool:
    is_likely = name in _FUNCTION_LETTERS or name in reader.called
    return reader.table.is_function(name) or (is_likely and not reader.table.is_value(name))


def _is_prefix(reader: BaseReader, name: str, following: Expr) -> bool:
    if name == r"\Delta":
        return is_letter(following) or (is_group(following, "()", "<>") and not reader.table.knows(name))
    varied = (one.name for part in reader.habits.find("derivative") for one in part.args[1:])
    if name == "d" and is_letter(following, *_DIFFERENTIALS, *varied) and not _is_d_a_number(reader):
        reader.guesses.append("differentials on their own are taken as symbols")
        return True
    return name == r"\delta" and is_letter(following, *reader.vocabulary.compounds or ("",))


def _is_d_a_number(reader: BaseReader) -> bool:
    """It is known as one, or the chain also has it with no letter after it, as that of cx + dy may."""
    prefixes = sum(is_letter(one, "d") for one, _ in reader.habits.neighbours)
    return reader.table.knows("d") or sum(one.name == "d" for one in reader.habits.find("letter")) > prefixes


def _is_lone_vector(group: Expr) -> bool:
    return len(group.args) == 1 and is_letter(group.args[0]) and is_bold(group.args[0].name)


def _arguments(syntax: Expr) -> Expr | None:
    """The round brackets that follow a name, also from inside invisible braces."""
    group = core(syntax)
    return group if is_group(group, "()") and group.args else None


def _is_transposed(reader: BaseReader, script: Expr) -> bool:
    return scripts.is_transpose(reader, script.args[2])


def _is_called(reader: BaseReader, first: Expr, prefix: str, group: Expr) -> bool:
    name, table = core(first).name, reader.table
    if core(first).op == "word" or len(group.args) > 1 or group.args[0].op == "chain" or name in reader.functions:
        return True
    if sets.is_operation(group.args[0]):
        return True
    parts = scripts.take_apart(reader, first, prefix)
    symbol = replace(parts, primes=0).symbol()
    if name in uncalled_letters(group) and parts.is_bare:
        return False  # g(1 - g)
    is_inverse = any(upper.op == "neg" for upper in parts.operations)
    if table.is_function(symbol.name) or (is_inverse and _is_function(reader, name)):
        return True
    if name == r"\sigma" and "sigmoid" in reader.vocabulary.topics and name not in reader.standalone:
        return True
    if name in reader.called and name not in reader.standalone and _has_letter_argument(reader, name):
        return symbol.name not in reader.bound and name not in ("e", "i", *reader.vocabulary.families)
    if (variable := table.variable(symbol.name)) and (variable.low or variable.high) and name not in _FUNCTION_LETTERS:
        return False
    if symbol.name in reader.bound or name in ("e", "i") or (name == r"\pi" and group.has("add", "frac")):
        return False
    is_own_index = group.args[0].name in reader.bound & free_names(*parts.lower)
    if is_own_index and name in ("a", "b", "c"):
        return False  # a_n (n) x^{n-1}
    is_simple = is_lone(group.args[0])
    if name == r"\Gamma" and name not in reader.standalone and not table.knows(name):
        return True
    if name in reader.vocabulary.families:
        return False
    if name in ("O", r"\mathcal{O}", "o") and parts.is_bare and not table.knows(name):
        return True
    if table.is_value(symbol.name) and group in (
        one.args[0] for one in reader.habits.scripts if _is_transposed(reader, one)
    ):
        return False  # δ (a)ᵀ
    if is_simple or parts.primes:
        return (
            not (parts.operations or parts.lower) or name not in reader.standalone or plain(name) in _FUNCTION_LETTERS
        )
    if _is_shift(group.args[0]) and not reader.is_index(name) and not table.is_value(symbol.name):
        is_signal = "signals" in reader.vocabulary.topics or name in reader.vocabulary.called
        if is_signal and not reader.prefers(f"${name}$ before brackets is a factor"):
            return True
    if name in reader.standalone or parts.operations or table.rank(symbol.name) == 2 or table.is_value(symbol.name):
        return False
    if plain(name) in _FUNCTION_LETTERS or name in reader.called:
        return True
    if table.knows(symbol.name) or (name in reader.vocabulary.values and name not in reader.vocabulary.called):
        return False
    if not (parts.lower and group.args[0].has("add")):  # a coefficient
        reader.guesses.append(f"${name}$ before brackets may be a function or a factor")
    is_call = not group.args[0].has("add") and not is_capital(name)
    if not is_call and parts.is_bare and name in _UNKNOWNS and len(reader.habits.following.get(first, ())) > 1:
        reader.doubt(f"${name}$ before brackets may be a function or a factor")
    return is_call


def _has_letter_argument(reader: BaseReader, name: str) -> bool:
    """As in σ(X). In a(2), a number has been put in for a factor."""
    groups = [core(after) for before, after in reader.habits.neighbours if is_letter(before, name)]
    return any(is_group(group, "()") and len(group.args) == 1 and is_letter(group.args[0]) for group in groups)


def _is_shift(argument: Expr) -> bool:
    """As in x(n + 1) and y(t - τ)."""
    return argument.op == "add" and len(argument.args) == 2 and is_letter(argument.args[0], *"nkt")


def _call(reader: BaseReader, first: Expr, prefix: str, group: Expr) -> Expr:
    parts, table = scripts.take_apart(reader, first, prefix), reader.table
    group = probability.with_parameters_given(reader, first, group)
    if group.args[0].op == "chain" and group.args[0].name in ("|", r"\|"):
        before, after = (side.args if side.op == "list" else (side,) for side in group.args[0].args)
        parts.mark += rf"\mid {len(after)}"
        group = group.with_args(*before, *after)
    # In p(y = 1 | x), the name of the outcome is part of the function's name.
    named = [argument for argument in group.args if argument.op == "chain" and argument.name == "="]
    places = [spell(core(one.args[0])) + "=" if one in named else r"\cdot" for one in group.args if named]
    parts.label = ",".join(filter(None, [parts.label, *places]))
    arguments = [_argument(reader, argument.args[1] if argument in named else argument) for argument in group.args]
    if any(argument.op == "dots" for argument in arguments):
        arguments = ellipses.gathered(reader, arguments)
        parts.label += r"\dots"  # a function of any number of arguments, which no formula defines
        reader.guesses.append("a function of a list may be known for more than that")
    if parts.is_bare and not parts.operations and not table.knows(parts.base) and len(arguments) == 1:
        if parts.base in ("O", r"\mathcal{O}", "o"):
            return _order(reader, arguments[0], parts.base)
        if parts.base == r"\Gamma":
            return fn("gamma", *arguments)
    order = parts.primes
    if parts.bracketed and plain(parts.base) in _FUNCTION_LETTERS and not table.knows(parts.symbol().name):
        if (count := literal(parts.upper[0])) is None or count > 9:
            reader.guesses.append("a derivative of symbolic order is taken as an unknown function")
        else:
            order, parts.upper, parts.bracketed = int(count), [], False
    function = replace(parts, primes=0).symbol()
    if order and len(arguments) > 1:
        raise NotUnderstoodError("it is not clear which argument the prime refers to", first)
    if parts.operations[:1] == [_MINUS_ONE] and len(arguments) == 1 and not reader.prefers(_RECIPROCAL):
        function, parts.operations = inverses.inverse_of(reader, function), parts.operations[1:]
    if table.is_value(function.name) and len(arguments) == 1 and table.definitions_for(function):
        value = _value_at(reader, function, arguments[0], order, first)
    else:
        value = derivative_at(function, arguments[0], order) if order else node("call", function, *arguments)
        value = inverses.cancelled(value)
        if value.op == "diff" and any(known.ingredients for known in table.definitions(arguments[0].name)):
            value = node("subs", arguments[0].with_span(None), value, arguments[0])  # z keeps its definition
    for upper in parts.operations:
        if upper.op == "neg" and _RECIPROCAL not in reader.chosen:
            raise NotUnderstoodError("this negative power of a function is not checked", first)
        value = scripts.raised(reader, value, upper)
    return value


def _argument(reader: BaseReader, syntax: Expr) -> Expr:
    if syntax.op == "dots":
        return syntax
    tree = sets.as_argument(reader, syntax) or reader.read(syntax)
    if tree.op in ("rel", "and"):
        raise NotUnderstoodError("a function is given a statement", syntax)
    return tree


def _value_at(reader: BaseReader, quantity: Expr, point: Expr, order: int, syntax: Expr) -> Expr:
    """y(0) after y = e^x, and h(x) after h = f + g."""
    formula = reader.table.expanded(quantity)
    parts = {part for part in free_symbols(formula) if plain(part.name) in _FUNCTION_LETTERS}
    is_pointwise = not formula.has("call", "diff", "integral") and formula.free.isdisjoint(
        [*"xyz", *point.free] + ["t"] * (not quantity.args)
    )
    if parts and not order and is_pointwise and not any(reader.table.rank(part.name) for part in parts):
        reader.guesses.append(f"${quantity.name.replace('#', '')}$ was taken as a formula in functions")
        return exchange(formula, {part: node("call", part, point) for part in parts})
    variable = reader.main_variable(quantity, syntax)
    reader.guesses.append(f"${quantity.name}$ was taken as a function of ${variable.name}$")
    quantity = primes.derivative(quantity, variable, order)
    return quantity if point == variable else node("subs", variable, quantity, point)


def _order(reader: BaseReader, size: Expr, letter: str) -> Expr:
    names = free_names(size)
    small = [name for name in _SMALL if name in names]
    if len(names) != 1:
        raise NotUnderstoodError("it is not clear what is small or large in this order term", size.with_span(None))
    variable = small[0] if small else min(names)
    # After terms of lower degree it is a Taylor remainder. Otherwise x may as well be large.
    is_remainder = any(
        size.op == "pow" and _top_power(side.args[:-1]) < _top_power([size])
        for side in reader.sides
        if side.op == "add" and any(part.name in ("O", r"\mathcal{O}", "o") for part in side.args[-1].walk())
    )
    if stated := reader.table.remarked(variable, "tends to"):
        point = stated[0]
    elif is_remainder or variable in _ALWAYS_SMALL:
        point = ZERO
    else:
        is_large = variable in _COUNTS or bool(small) == reader.prefers("the order term is for the opposite limit")
        point = INFINITY if is_large else ZERO
    return node("order", size, sym(variable), point, name="o" if letter == "o" else "")


def _top_power(trees: Rest) -> Fraction:
    powers = [part.args[-1] for tree in trees for part in tree.find("script", "pow")]
    return max([Fraction(1), *filter(None, map(literal, powers))])
