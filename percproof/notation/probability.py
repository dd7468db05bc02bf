"""Expectations, probabilities and named distributions."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from percproof.expr.binding import free_names
from percproof.expr.tree import INFINITY, LAWS, ONE, TWO, Expr, fn, joined, node, rel, sym
from percproof.latex.spelling import (
    NotUnderstoodError,
    bracketed,
    core,
    factors,
    is_bold,
    is_capital,
    is_group,
    is_letter,
    is_lone,
    items,
    letters,
    plain,
    spell,
)
from percproof.notation import scripts
from percproof.notation.base import BaseReader

# To move this power is a common error, so the less likely place confirms nothing.
POWER_OUTSIDE_MEAN = "a power after brackets may be meant outside E"
POWER_INSIDE_MEAN = "a power after brackets may be meant inside E"
_OPERATORS = {r"\mathbb{E}": "expect", "E": "expect", r"\mathbf{E}": "expect", "Cov": "covariance", "cov": "covariance"}
_OPERATORS |= dict.fromkeys(["Var", "var", r"\mathbb{V}", "D"], "variance")
_OPERATORS |= dict.fromkeys(["P", "Pr", "Prob", r"\mathbb{P}"], "prob")
_MASSES = ("p", "q")
_INFORMATION = frozenset({"entropy", "cross-entropy", "divergence"})
_BRACKETS = ("()", "[]", "{}")
_LAWS = {
    "normal": r"\\mathcal\{N\}|N|norm(al)?",
    "binomial": r"B|bin(om(ial)?)?",
    "bernoulli": r"bern?(oulli)?",
    "poisson": r"poi(s+(on)?)?",
    "geometric": r"geom?(etric)?",
    "uniform": r"U|\\mathcal\{U\}|unif(orm)?",
    "exponential": r"exp(onential)?",
    "gamma": r"ga(m(ma)?)?|\\Gamma",
    "beta": r"beta?",
}


def read_operator(reader: BaseReader, first: Expr, rest: Sequence[Expr]) -> tuple[Expr, Sequence[Expr]] | None:
    name = core(first).name
    if name not in _OPERATORS or not rest or (name == "D" and not _is_operator(reader, first, rest[0])):
        return None
    op, rest = _OPERATORS[name], _with_brackets(reader, first, rest)
    if not is_group(group := core(rest[0]), *_BRACKETS) or not group.args:
        return None
    if (
        op == "expect"
        and len(group.args) == 1
        and group is rest[0]
        and (mean := under_a_distribution(reader, first, group.args[0]))
    ):
        return mean, rest[1:]
    is_plain = name in ("E", "P") and not (op == "prob" and group.has("chain"))
    if is_plain and (reader.table.knows(name) or not _looks_random(reader, op, first, group)):
        return None
    inside, given = node("list", *group.args), []
    if group.args[0].op == "chain" and group.args[0].name == "|":
        inside, given = group.args[0].args[0], [group.args[0].args[1]]
    op = "variance" if op == "covariance" and len(items(inside)) == 1 else op  # the covariance matrix of a vector
    if op == "prob":
        if not all(_is_event(reader, test) for part in (inside, *given) for test in items(part)):
            return None  # a function of its arguments, like any other
        value = _probability(reader, name, inside, given)
    elif len(items(inside)) != 1 + (op == "covariance"):
        raise NotUnderstoodError(f"this form of {name} is not checked", group)
    else:
        value = _moment(reader, op, [_random(reader, item) for item in items(inside)], given)
    if first.op == "script" and first.args[1].op != "none":
        reader.guesses.append(f"the subscript of {name} was not used")
    for scripted in (first, rest[0]):
        if scripted.op == "script" and scripted.args[2].op != "none":
            if scripted is not first and op == "expect" and _is_power_inside(reader, group):
                value = node(op, scripts.raised(reader, value.args[0], scripted.args[2]), *value.args[1:])
            else:
                value = scripts.raised(reader, value, scripted.args[2])
    return value, rest[1:]


def _moment(reader: BaseReader, op: str, operands: list[Expr], given: list[Expr]) -> Expr:
    condition = [_condition(reader, part) for part in given]
    are_vectors = any(is_bold(name) or reader.table.rank(name) for name in free_names(*operands))
    are_vectors |= any(_is_column(reader, reader.table.expanded(one)) for one in operands)
    if op == "expect" or not (are_vectors or given):
        return node(op, *operands, *condition)

    def mean(tree: Expr) -> Expr:
        return node("expect", tree, *condition)

    first, second = operands[0], fn("transpose", operands[-1]) if are_vectors else operands[-1]
    if given:  # one mean inside another would take its condition afresh
        return node("add", mean(node("mul", first, second)), node("neg", node("mul", mean(first), mean(second))))
    centred = [node("add", part, node("neg", mean(part))) for part in operands]
    return mean(node("mul", centred[0], fn("transpose", centred[-1])))


def _is_column(reader: BaseReader, tree: Expr) -> bool:
    """A matrix acts on it, as on the y of (XᵀX)⁻¹Xᵀy."""
    if tree.op == "add":
        return any(_is_column(reader, term) for term in tree.args)
    if tree.op != "mul":
        return False
    ranks = [{reader.table.rank(name) for name in factor.free} for factor in tree.args]
    return 2 in ranks[0] and 1 not in ranks[0] and not is_capital(tree.args[-1].name or "x")


def _condition(reader: BaseReader, syntax: Expr) -> Expr:
    """What is given: an event, or variables."""
    if syntax.has("chain") or is_named_event(reader, syntax):
        if any(part.name == "=" and reader.table.has_law(core(part.args[0]).name) for part in syntax.find("chain")):
            reader.guesses.append("what is given may have probability 0")
        return _event(reader, syntax)
    variables = [reader.read(item) for item in items(syntax)]
    others = [one for one in variables if one.name != r"\mathcal{D}"]  # that is the data
    if any(one.op != "sym" or one.name.startswith((r"\mathcal", r"\mathscr")) for one in others):
        raise NotUnderstoodError("it is not clear what is given here", syntax)
    unsaid = {one.name for one in variables if not reader.table.is_random(one.name)}
    if not all(plain(name) in "DXYZxyz" for name in unsaid):
        reader.doubt("what is given may be an event, a parameter or a random variable")
    reader.random |= unsaid
    return variables[0] if len(variables) == 1 else node("matrix", *(node("row", one) for one in variables))


def _masses(*syntax: Expr) -> list[tuple[Expr, Expr]]:
    """Each p or q with its brackets, outside subscripts."""
    found = []
    for part in syntax:
        pairs = pairwise(part.args) if part.op == "row" else ()
        found += [(one, after) for one, after in pairs if is_letter(core(one), *_MASSES) and is_group(after, "()")]
        found += _masses(*part.args[: 1 if part.op == "script" else None])
    return found


def _outcomes(group: Expr) -> tuple[Expr, ...]:
    is_conditional = bool(group.args) and group.args[0].op == "chain" and group.args[0].name == "|"
    return items(group.args[0].args[0]) if is_conditional else group.args


def under_a_distribution(reader: BaseReader, first: Expr, operand: Expr) -> Expr | None:
    """E_q, E_{q(z)} and E_{z ~ q}, in a chain that speaks of probabilities such as q(z), are integrals."""
    if first.op != "script" or first.args[2].op != "none" or operand.op == "chain":
        return None
    law, written = first.args[1], _masses(*reader.sides)
    drawn = items(law.args[0]) if law.op == "chain" and law.name == r"\sim" else ()
    head, *brackets = factors(law.args[1] if drawn else law)
    if not (written and is_letter(core(head), *_MASSES)) or (brackets and not is_group(brackets[0], "()")):
        return None
    uses = {after: None for one, after in written if one == head and (not drawn or _outcomes(after) == drawn)}
    brackets = brackets or list(uses) or [Expr("group", drawn, "()")]
    if len(brackets) != 1 or not (variables := _outcomes(brackets[0])) or not all(map(is_letter, variables)):
        return None
    weight = Expr.from_data(reader.read(node("row", head, brackets[0])).to_data())
    if weight.op != "call" or reader.table.definitions(weight.args[0].name):
        return None  # its formula may be a mass function's, which is not to be integrated
    total = node("mul", weight, reader.read(operand))
    for variable in reversed(variables):
        total = node("integral", sym(variable.name), total, node("neg", INFINITY), INFINITY)
    return total


def is_outcome(reader: BaseReader, variable: str, body: Expr) -> bool:
    """Whether a distribution in the body is of this variable, so that a sum or an integral runs over all its values."""
    has_bar = any(group.has("chain") for _, group in _masses(*reader.sides))
    masses = _masses(body) if has_bar or "probability" in reader.vocabulary.topics else []
    if any(reader.table.is_function(core(letter).name) for letter, _ in masses):
        return False
    is_cumulative = any(variable in letters(side) and not side.has("integral", "big", "frac") for side in reader.sides)
    groups = [group for _, group in masses if not (is_cumulative and factors(body)[1:] == (group,))]
    groups += (after for row in body.find("row") for one, after in pairwise(row.args) if one.name == r"\mathcal{N}")
    if reader.vocabulary.topics & _INFORMATION and any(word.name in ("log", "ln") for word in body.find("word")):
        groups += (
            after
            for row in body.find("row")
            for one, after in pairwise(row.args)
            if is_letter(one) and is_group(after, "()")
        )
    return any(variable in letters(group) for group in groups)


def is_whole_space(variable: str, collection: Expr) -> bool:
    """The set in which x takes its values is named after it."""
    return is_letter(collection) and plain(collection.name) in (plain(variable).upper(), r"\Omega")


def with_parameters_given(reader: BaseReader, first: Expr, group: Expr) -> Expr:
    """p(x; θ) is p(x | θ)."""
    cuts = [at + 1 for at, pair in enumerate(pairwise(group.args)) if re.search(r"(?<!\\);", reader.between(*pair))]
    if not cuts or not is_letter(core(first), *_MASSES) or reader.table.is_function(core(first).name):
        return group
    return group.with_args(
        node("chain", node("list", *group.args[: cuts[0]]), node("list", *group.args[cuts[0] :]), name="|")
    )


def _with_brackets(reader: BaseReader, first: Expr, rest: Sequence[Expr]) -> Sequence[Expr]:
    """With the brackets that EXY and E(X - a)(Y - b) leave out. They close at the next operator."""
    start = core(rest[0])
    ends = _OPERATORS.keys() - ({"P"} if "D for variance" in reader.vocabulary.topics else {"P", "D"})
    operand = list(takewhile(lambda part: core(part).name not in ends and part.op != "dots", rest))
    operand = list(rest) if start.name in ends else operand
    if is_group(start, *_BRACKETS):
        is_sum = is_group(start, "()") and [part.op for part in start.args] == ["add"]
        is_mean = _OPERATORS[core(first).name] == "expect"
        is_open = is_sum and is_mean and any(_has_random_letter(reader, part) for part in operand[1:])
    else:
        is_open = bool(operand) and _is_operator(reader, first, operand[0])
    if not is_open:
        return rest
    beyond = (part.args[1] for part in reader.habits.find("times") if first in factors(part.args[0]))
    if any(_has_random_letter(reader, part) and letters(part).isdisjoint(_OPERATORS) for part in beyond):
        reader.guesses.append(f"it is not clear how far ${core(first).name}$ reaches")
    return [bracketed(operand, "[]"), *rest[len(operand) :]]


def _has_random_letter(reader: BaseReader, syntax: Expr) -> bool:
    return any(name in ("X", "Y", "Z") or reader.table.is_random(name) for name in letters(syntax))


def _is_operator(reader: BaseReader, first: Expr, following: Expr) -> bool:
    """E may as well be an energy, a field or an elementary matrix. D is a variance in Chinese texts."""
    name, topics = core(first).name, reader.vocabulary.topics
    if name not in ("E", r"\mathbf{E}", "D"):
        return name in (r"\mathbb{E}", r"\mathbb{V}", "Var", "var")
    if first.op != "letter" or reader.table.knows(name) or not _has_random_letter(reader, following):
        return False
    if name == "D":
        is_scalar = not any(is_bold(letter) or reader.table.rank(letter) for letter in letters(following))
        return "D for variance" in topics and is_scalar and not following.has("chain")
    is_in_use = any(
        _OPERATORS.get(core(before).name, "prob") != "prob" and is_group(core(after), *_BRACKETS)
        for before, after in reader.habits.neighbours
    )
    return is_in_use or "statistics" in topics or any(map(reader.table.is_random, letters(following)))


def _is_power_inside(reader: BaseReader, group: Expr) -> bool:
    """It is in E(X - μ)^2, where the sum needs the brackets anyway, and not beside E((X - μ)^2) or in E[X]^2."""
    groups = (
        core(after) for before, after in reader.habits.neighbours if _OPERATORS.get(core(before).name) == "expect"
    )
    powers = [part for other in groups for part in other.args if part.op == "script" and part.args[2].op == "num"]
    operand = group.args[0]
    if any(is_lone(operand) or is_group(core(power), *_BRACKETS) for power in powers):
        return False
    if operand.op == "add" and (is_group(group, "()") or not powers):
        return not reader.prefers(POWER_OUTSIDE_MEAN)
    if is_group(group, "()"):  # where the square of a mean is written (EX)^2, E(2X)^2 is the mean of a square
        raised = [part.args[0] for part in reader.habits.scripts if is_group(part.args[0], "()", "[]")]
        if any(_OPERATORS.get(factors(part)[0].name) == "expect" for one in raised for part in one.args):
            return not reader.prefers(POWER_OUTSIDE_MEAN)
        if not powers:
            reader.unsure.append("a power after brackets may be inside or outside E")
    return reader.prefers(POWER_INSIDE_MEAN)


def is_named_event(reader: BaseReader, syntax: Expr) -> bool:
    """Whether the chain takes the probability of this letter, or of its complement."""
    groups = (after for before, after in reader.habits.neighbours if _OPERATORS.get(before.name) == "prob")
    events = {plain(part.name) for group in groups if is_group(group, *_BRACKETS) for part in group.args}
    return is_letter(syntax) and is_capital(syntax.name) and plain(syntax.name) in events


def _is_event(reader: BaseReader, syntax: Expr) -> bool:
    if is_letter(syntax) and syntax.name in reader.bound:  # a value that is summed over
        return False
    names = letters(syntax) - {"c", "i", "j", "k", "n"}
    return syntax.has("chain") or all(is_capital(name) and not is_bold(name) and name != r"\Omega" for name in names)


def _looks_random(reader: BaseReader, op: str, first: Expr, group: Expr) -> bool:
    names = letters(group)
    if op == "prob":
        return first.op == "letter" and any(map(is_capital, names))
    if any(reader.table.is_random(name) or (is_capital(name) and not is_bold(name)) for name in names):
        return True
    return group.name == "[]" and not (len(group.args) == 1 and is_bold(group.args[0].name))


def _random(reader: BaseReader, syntax: Expr) -> Expr:
    """Read what is averaged, and guess which of its symbols are random if the text has not said."""
    tree = reader.read(syntax)
    names = free_names(reader.table.expanded(tree)) - reader.bound
    if not any(map(reader.table.is_random, names)):
        unknown = {name for name in names if not (reader.table.is_constant(name) or reader.is_index(name))}
        unknown = unknown or {name for name in names if is_capital(name) and not reader.table.knows(name)}
        noise = {name for name in unknown if "epsilon" in name or name.startswith(r"\hat")}
        vectors = {name for name in unknown if is_bold(name) and plain(name) in "xyXY"}
        scalars = {name for name in unknown if is_capital(name) and not is_bold(name)}
        likely = noise or scalars or {name for name in vectors if plain(name) in "yY"} or vectors or unknown
        reader.random |= likely
        if len(unknown) > 1 and (likely is not scalars or reader.has_transpose):
            reader.guesses.append("the text does not say which of these symbols are random")
    else:
        reader.random |= {name for name in names if plain(name) in "XYZ" and not reader.table.knows(name)}
    return tree


def average(reader: BaseReader, syntax: Expr, *, certain: bool = False) -> Expr:
    """Angle brackets. Round a symbol whose distribution is unknown, they make a name that the text may define."""
    tree = reader.read(syntax)
    if tree.op == "sym" and not certain and not reader.table.is_random(tree.name):
        return sym(rf"\langle {tree.name} \rangle", *tree.args)
    return node("expect", _random(reader, syntax))


def _probability(reader: BaseReader, name: str, inside: Expr, given: list[Expr]) -> Expr:
    tests = [test for part in (inside, *given) for test in items(part)]
    if all(test.op == "chain" and test.name == "=" for test in tests):
        outcomes = [reader.read(test.args[0]) for test in tests]
        if all(outcome.op == "sym" for outcome in outcomes) and not all(reader.table.has_law(o.name) for o in outcomes):
            # Of an unknown distribution, a single value would nearly always have probability 0.
            names = [outcome.name for outcome in outcomes]
            count = len(items(inside))
            label = ",".join(names[:count]) + (r" \mid " + ",".join(names[count:]) if given else "")
            function = sym(f"P_{{{label}}}", *(index for outcome in outcomes for index in outcome.args))
            return node("call", function, *(reader.read(test.args[1]) for test in tests))
    if any(test.op == "chain" and "=" in test.name.split() for test in tests) and len(tests) > 1:
        reader.guesses.append(f"the joint distribution under {name} is not known")
    return node("prob", *(_event(reader, part) for part in (inside, *given)))


def _event(reader: BaseReader, syntax: Expr) -> Expr:
    if syntax.op == "list":
        return joined("and", [_event(reader, item) for item in syntax.args])
    if syntax.op == "times" and syntax.name in (r"\cap", r"\cup", r"\land", r"\lor"):
        return node(
            "and" if syntax.name in (r"\cap", r"\land") else "or", *(_event(reader, part) for part in syntax.args)
        )
    if is_group(syntax, "()", "{}") and len(syntax.args) == 1:
        return _event(reader, syntax.args[0])
    if syntax.op == "script" and is_letter(syntax.args[2], "c", "C"):
        return node("not", _event(reader, syntax.with_args(*syntax.args[:2], node("none"))))
    if is_letter(syntax) and syntax.name == rf"\bar{{{plain(syntax.name)}}}":
        return node("not", _event(reader, Expr("letter", (), plain(syntax.name), syntax.span)))
    if syntax.op == "chain":
        _random(reader, max(syntax.args, key=lambda side: sum(map(is_capital, letters(side)))))
        return reader.condition(syntax)
    event = reader.read(syntax)
    if event.op != "sym" or not is_capital(event.name):
        raise NotUnderstoodError("this event is not understood", syntax)
    reader.events.add(event.name)  # an event is a random variable that is 1 where it happens
    return rel(event, "=", ONE)


def read_law(reader: BaseReader, syntax: Expr) -> Expr | None:
    """The distribution on the right of a tilde."""
    parts = factors(syntax)
    if parts[0].op == "script" and is_letter(parts[0].args[0], r"\chi") and parts[0].args[2].name == "2":
        counts = [*items(parts[0].args[1]), *parts[1:]]
        half = [node("div", reader.read(count), TWO) for count in counts]
        return node("law", *half, node("div", ONE, TWO), name="gamma") if len(half) == 1 else None
    if len(parts) < 2 or not is_group(parts[-1], "()", "[]") or not all(p.op in ("letter", "word") for p in parts[:-1]):
        return None
    written = "".join(part.name for part in parts[:-1])
    for name, pattern in _LAWS.items():
        count = LAWS[name].split(")")[0].count(",") + 1
        if re.fullmatch(pattern, written, re.IGNORECASE) and len(parts[-1].args) == count:
            return node("law", *map(reader.read, parts[-1].args), name=name)
    raise NotUnderstoodError(f"the distribution {spell(parts[0])} is not known", syntax)
