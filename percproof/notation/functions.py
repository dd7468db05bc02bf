"""Standard functions: how far their arguments reach, and the base or unit that they are taken in."""

from __future__ import annotations

from collections.abc import Sequence

from percproof.expr.tree import Expr, fn, joined, literal, node, num
from percproof.latex.spelling import NotUnderstoodError, core, is_group, is_letter, letters
from percproof.notation import ellipses, primes, scripts
from percproof.notation.base import BaseReader

_ANGULAR = ("sin", "cos", "tan", "cot")
DEGREE = node("div", node("const", name="pi"), num(180))
_INVERSES = {"sin": "arcsin", "cos": "arccos", "tan": "arctan", "sinh": "arsinh", "cosh": "arcosh", "tanh": "artanh"}
_ARITIES = dict.fromkeys(["binom", "beta", "mod", "gcd", "root", "inner", "cross", "hadamard", "kronecker"], (2,))


def read_standard(reader: BaseReader, name: str, first: Expr, rest: Sequence[Expr]) -> tuple[Expr, Sequence[Expr]]:
    if not rest or first.op == "prime":
        raise NotUnderstoodError(f"{name} has no argument", first)
    _, lower, upper = first.args if first.op == "script" else (first, node("none"), node("none"))
    base = [reader.read(lower)] if lower.op != "none" else []
    if base and name != "log":
        raise NotUnderstoodError(f"the subscript of {name} has no known meaning", lower)
    if not base and (word := core(first).name) in ("log", "lg"):
        base = _log_base(reader, word)
    if upper.op == "neg" and upper.args[0].name == "1" and name in _INVERSES:
        name, upper = _INVERSES[name], node("none")
    group = core(rest[0])
    is_inside = rest[0].op == "script" and name in ("log", "det", "trace", "exp") and group.op == "group"
    if is_group(group, "()", "[]", "{}", "") and not (is_inside and reader.prefers(f"the power is inside {name}")):
        if group.has("dots") and len(group.args) > 1:
            arguments = [ellipses.read_entries(reader, group.args)]
        else:
            arguments = [reader.read(argument) for argument in group.args]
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
    """Nobody takes the sine of 30 radians."""
    if value.name in _ANGULAR and (literal(value.args[0]) or 0) > 7:
        changed = value.with_args(node("mul", value.args[0], DEGREE))
    elif value.name in ("arcsin", "arccos", "arctan") and any((literal(side) or 0) > 7 for side in reader.sides):
        changed = node("div", value, DEGREE)
    else:
        return None
    return changed if "radians" not in reader.vocabulary.topics and reader.prefers("angles are in degrees") else None


def _log_base(reader: BaseReader, word: str) -> list[Expr]:
    """A numerical result often shows a base that the prose does not name."""
    has_result = any(not letters(side) and side.op != "none" for side in reader.sides)
    is_natural = "natural units" in reader.vocabulary.topics or reader.habits.find("integral", "derivative", "bar")
    if (has_result and not is_natural) or word == "lg":
        for base in ("10", "2"):
            if reader.prefers(f"logarithms are to base {base}"):
                return [node("num", name=base)]
    stated = next((num(base) for base in (2, 10) if f"base {base}" in reader.vocabulary.topics), None)
    if word == "lg":
        reader.guesses.append("lg may be to base 2 or 10")
    return [stated] if stated is not None and not reader.prefers("logarithms are natural") else []


def _bare_argument(reader: BaseReader, name: str, row: Sequence[Expr]) -> tuple[Expr, Sequence[Expr]]:
    """In \\sin 2x \\cos y, the argument runs to the next function or operator."""
    start = row[0]
    factor, rest = reader.next_factor(row)
    factors = [factor]
    while rest and core(rest[0]).op not in ("word", "big", "integral", "derivative", "dots"):
        if factor.op != "num" and reader.prefers(f"{name} takes only the next factor"):
            break
        factor, rest = reader.next_factor(rest)
        factors.append(factor)
    span = reader.span(start, row[len(row) - len(rest) - 1])
    return (factors[0] if len(factors) == 1 else node("mul", *factors).with_span(span)), rest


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
