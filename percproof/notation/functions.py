"""Standard functions: how far their arguments reach, and the base or unit that they are taken in."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce

from percproof.expr.binding import fresh
from percproof.expr.tree import Expr, fn, joined, literal, node, num, sym
from percproof.latex.spelling import NotUnderstoodError, core, is_bold, is_group, is_letter, items, letters
from percproof.latex.units import powers
from percproof.notation import ellipses, primes, scripts
from percproof.notation.base import BaseReader

_ANGULAR = ("sin", "cos", "tan", "cot")
_ANGLES = (*"xyzt", r"\theta", r"\phi", r"\varphi")
_BASES = {"bit": "2", "nat": "e", "dB": "10"}
DEGREE = node("div", node("const", name="pi"), num(180))
_INVERSES = {"sin": "arcsin", "cos": "arccos", "tan": "arctan", "sinh": "arsinh", "cosh": "arcosh", "tanh": "artanh"}
_ARITIES = dict.fromkeys(["binom", "beta", "mod", "gcd", "root", "inner", "cross", "hadamard", "kronecker"], (2,))


def read_standard(reader: BaseReader, name: str, first: Expr, rest: Sequence[Expr]) -> tuple[Expr, Sequence[Expr]]:
    if not rest or (first.op == "prime" and first.args[0].op != "word"):
        raise NotUnderstoodError(f"{name} has no argument", first)
    if first.op == "prime":  # as in tanh'(x)
        value, rest = read_standard(reader, name, first.args[0], rest)
        if value.op != "fn" or len(value.args) > 1:
            raise NotUnderstoodError("it is not clear what this prime refers to", first)
        variable = fresh("t", reader.taken(value))
        return node(
            "subs", variable, primes.derivative(fn(name, variable), variable, int(first.name)), *value.args
        ), rest
    _, lower, upper = first.args if first.op == "script" else (first, node("none"), node("none"))
    base = [reader.read(lower)] if lower.op != "none" else []
    if base and name != "log":
        raise NotUnderstoodError(f"the subscript of {name} has no known meaning", lower)
    if not base and (word := core(first).name) in ("log", "lg"):
        base = _log_base(reader, word)
    if upper.op == "neg" and upper.args[0].name == "1" and name in _INVERSES:
        name, upper = _INVERSES[name], node("none")
    group = core(rest[0])
    if name == "beta" and is_group(group, "()") and (group.has("chain") or len(group.args) == 3):  # the density
        parts = [
            part for one in group.args for side in (one.args if one.op == "chain" else [one]) for part in items(side)
        ]
        return node("call", sym(r"\text{Beta}"), *map(reader.read, parts)).with_span(reader.span(first, group)), rest[
            1:
        ]
    operand = group.args[0] if is_group(group, "()", "") and len(group.args) == 1 else rest[0]
    if name == "det" and is_letter(core(operand)) and len((block := scripts.take_apart(reader, operand)).lower) == 2:
        goes_on = rest[1:] if operand is rest[0] else rest[0].op != "group"
        if block.operations or upper.op != "none" or (goes_on and reader.between(first, rest[0]).strip() != "{"):
            raise NotUnderstoodError("a block or a minor of a matrix is not checked", operand)
        reader.guesses.append("a minor of a matrix is taken as an unknown number")
        block.base = rf"\det {block.base}"
        return block.symbol(), rest[1:]
    is_inside = rest[0].op == "script" and name in ("log", "det", "trace", "exp") and group.op == "group"
    if is_group(group, "()", "[]", "{}", "") and not (is_inside and reader.prefers(f"the power is inside {name}")):
        if group.has("dots") and len(group.args) > 1:
            arguments = [ellipses.read_entries(reader, group.args)]
        else:
            arguments = [reader.read(argument) for argument in group.args]
        if name == "gcd" and len(arguments) > 2:
            arguments = [reduce(partial(fn, name), arguments[:-1]), arguments[-1]]
        if len(arguments) not in _ARITIES.get(name, (1,)) and name not in ("max", "min"):
            raise NotUnderstoodError(f"{name} does not take {len(arguments)} arguments", group)
        value = fn(name, *arguments, *base).with_span(reader.span(first, group))
        value, rest = with_scripts(reader, value, rest[0]), rest[1:]
    else:
        if 1 not in _ARITIES.get(name, (1,)):
            raise NotUnderstoodError(f"{name} needs its arguments in brackets", first)
        argument, rest = _bare_argument(reader, name, rest)
        value = fn(name, argument, *base)
    value = _in_degrees(reader, value) or value
    return (value if upper.op == "none" else scripts.raised(reader, value, upper)), rest


def _in_degrees(reader: BaseReader, value: Expr) -> Expr | None:
    """Nobody takes the sine of 30 radians, though some take that of 100."""
    angle = literal(value.args[0]) or 0
    if value.name in _ANGULAR and angle > 7:
        changed = value.with_args(node("mul", value.args[0], DEGREE))
    elif value.name in ("arcsin", "arccos", "arctan") and any((literal(side) or 0) > 7 for side in reader.sides):
        changed = node("div", value, DEGREE)
    else:
        return None
    if "radians" in reader.vocabulary.topics:
        return None
    is_alone = any(len(side.args) == 2 and core(side.args[0]).op == "word" for side in reader.sides)
    is_likely = angle % 15 == 0 if value.name in _ANGULAR else is_alone
    return changed if is_likely != reader.prefers(f"angles are in {'radians' if is_likely else 'degrees'}") else None


def _log_base(reader: BaseReader, word: str) -> list[Expr]:
    """The result's unit, or else the text, gives the base. Otherwise a result or a 2 may show another."""
    topics, habits = reader.vocabulary.topics, reader.habits
    units = [name.removesuffix("s") for quantity in habits.find("quantity") for name, _ in powers(quantity)]
    divisors = [part.args[1] for part in habits.find("frac", "times") if part.name in ("", "/")]
    changes_base = any(divisor.has("word") for divisor in divisors)  # as 1/log 2 bits does
    stated = [_BASES[unit] for unit in units if unit in _BASES and not changes_base]
    stated = stated or [base for base in _BASES.values() if f"base {base}" in topics]
    is_natural = "natural units" in topics or habits.find("integral", "derivative", "bar")
    if stated:
        bases = [*stated, "e"] if letters(node("list", *reader.sides)) or is_natural else stated
    elif word == "lg":
        bases = ["2", "10"] if topics & {"algorithms", "bits"} else ["10", "2"]
    elif is_natural:
        bases = ["e"]
    else:
        has_result = any(not letters(side) and side.op != "none" for side in reader.sides)
        others = [base for base in ("10", "2") if has_result or num(int(base)) in habits.find("num")]
        bases = ["2", "e"] if "bits" in topics else ["e", *others]
    if len(set(stated)) > 1:
        reader.unsure.append("the text names more than one base of logarithms")
    base = next((b for b in bases if b != bases[0] and reader.prefers(f"logarithms are to base {b}")), bases[0])
    return [] if base == "e" else [num(int(base))]


def _bare_argument(reader: BaseReader, name: str, row: Sequence[Expr]) -> tuple[Expr, Sequence[Expr]]:
    """In \\sin 2x \\cos y, the argument runs to the next function or operator."""
    start = row[0]
    factor, rest = reader.next_factor(row)
    factors = [factor]
    while rest and core(rest[0]).op not in ("word", "big", "integral", "derivative", "dots"):
        is_over = _ends_argument(reader, name, row[len(row) - len(rest) - 1], rest)
        other = f"{name} takes {'all that follows' if is_over else 'only the next factor'}"
        if is_over != ((is_over or factor.op != "num") and reader.prefers(other)):
            break
        factor, rest = reader.next_factor(rest)
        factors.append(factor)
    span = reader.span(start, row[len(row) - len(rest) - 1])
    return (factors[0] if len(factors) == 1 else node("mul", *factors).with_span(span)), rest


def _ends_argument(reader: BaseReader, name: str, last: Expr, rest: Sequence[Expr]) -> bool:
    """It ends at a thin space, a vector or e^x, and an angle that has its variable ends at brackets or a call."""
    following = core(rest[0])
    if name in ("det", "trace", "rank") or is_letter(last, r"\pi"):
        return False
    if (is_bold(following.name) and not is_bold(core(last).name)) or (following.name == "e" and rest[0].op == "script"):
        return True
    is_spaced = reader.between(last, rest[0]).strip().startswith(("\\,", "\\;", "\\ ", "~"))
    is_bracket = following.op in ("group", "frac", "matrix") or any(is_group(part, "()") for part in rest[1:2])
    is_angle = name in _ANGULAR and is_letter(last, *_ANGLES)
    return (is_angle and (is_spaced or is_bracket)) or (is_spaced and name == "log")


def with_slash_inside(reader: BaseReader, left: Expr, right: Expr) -> Expr | None:
    r"""`\sin \pi/2` as the sine of a half. After π it is the likelier reading."""
    row = left.args if left.op == "row" else ()
    start = max((at + 1 for at, part in enumerate(row) if core(part).op == "word"), default=len(row))
    if start == len(row) or core(row[start]).op == "group" or right.has("word"):
        return None
    is_likely = right.op == "num" and is_letter(row[-1], r"\pi")
    if is_likely == reader.prefers(f"the slash is {'outside' if is_likely else 'inside'} the function's argument"):
        return None
    return reader.read(node("row", *row[:start], node("frac", joined("row", row[start:]), right)))


def with_scripts(reader: BaseReader, value: Expr, syntax: Expr) -> Expr:
    """Apply to a call the scripts and primes that its closing bracket carries."""
    if syntax.op == "prime":
        value = with_scripts(reader, value, syntax.args[0])
        value = primes.primed(reader, value, syntax)
    elif syntax.op == "script":
        value = with_scripts(reader, value, syntax.args[0])
        _, lower, upper = syntax.args
        if lower.op != "none":
            value = node("at", value, reader.read(lower))
        if upper.op != "none":
            value = scripts.raised(reader, value, upper)
    return value
