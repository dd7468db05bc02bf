"""Symbols, and the functions that stay atoms: unnamed ones, gamma, binomial coefficients, floor and the like."""

from collections.abc import Sequence
from fractions import Fraction
from math import factorial, floor

from percproof.engines.symbolic.conditions import NEGATIVE, NONNEGATIVE, NULL, POSITIVE
from percproof.engines.symbolic.context import Context
from percproof.engines.symbolic.factors import invert, real_only, together
from percproof.engines.symbolic.functions import cos, is_zero, root, sin
from percproof.engines.symbolic.polynomials import (
    HALF,
    ONE,
    PI,
    ZERO,
    Atom,
    Name,
    Number,
    Poly,
    Stuck,
    atom,
    constant,
    magnitude,
    multiply_all,
    term,
)
from percproof.engines.symbolic.rewriting import builds

MAX_FACTORIAL = 2_000
MAX_EXPANDED = 8  # factors of a binomial coefficient with a symbolic top
SYMMETRIC = ("symmetric", "positive-definite", "positive-semidefinite", "diagonal")
_ODD = ("erf", "arctan", "arcsin")


def symbol(context: Context, name: Name, indices: Sequence[Poly], values: tuple[Number, ...] = ()) -> Poly:
    """The last indices of a vector or matrix pick its entry. `values` are the only ones that it takes."""
    if len(values) == 1:
        return constant(values[0])
    indices, mask = [together(real_only(index)) for index in indices], ONE
    if name in context.variables and len(context.variables[name].shape) == 2:
        row, column = indices[-2:]
        if context.has_trait(name, *SYMMETRIC):
            indices[-2:] = sorted(indices[-2:], key=hash)
        if context.has_trait(name, "diagonal") and row != column:
            mask, indices[-2:] = is_zero(context, row - column), [indices[-1]] * 2
        for trait, beyond in (("lower-triangular", column - row), ("upper-triangular", row - column)):
            if context.has_trait(name, trait) and context.proves(beyond, POSITIVE):
                return ZERO
    return atom("sym", *indices, name=name, tag=values).poly * mask


def call(name: Name, arguments: Sequence[Poly], orders: tuple[Number, ...]) -> Poly:
    """An unnamed function, differentiated by each argument as often as `orders` says. Indices count as arguments."""
    return atom("call", *(together(real_only(argument)) for argument in arguments), name=name, tag=orders).poly


def rising(start: Poly, length: int) -> Poly:
    return multiply_all(start + step for step in range(length))


def gamma(context: Context, argument: Poly) -> Poly:
    argument = together(real_only(argument))
    if (value := argument.value) is None:
        return atom("gamma", argument).poly
    if magnitude(value) > MAX_FACTORIAL or (isinstance(value, int) and value < 1):
        raise Stuck
    if isinstance(value, int):
        return constant(factorial(value - 1))
    whole = floor(value)
    start = root(context, PI, 2) if value - whole == HALF else atom("gamma", argument - whole).poly
    return start * (rising(argument - whole, whole) if whole >= 0 else invert(rising(argument, -whole)))


def binomial(context: Context, top: Poly, bottom: Poly) -> Poly:
    """For a whole k it is the falling factorial over k!, or 0 if k < 0. Only a natural top makes it symmetric."""
    top, bottom = together(real_only(top)), together(real_only(bottom))
    choices = [bottom]
    if context.is_integer(bottom) and (top.value is not None or context.is_fixed(bottom)):
        choices += [top - bottom] if context.is_integer(top) and context.needs(top, NONNEGATIVE) else []
        if any(context.proves(choice, NEGATIVE) for choice in choices):
            return ZERO
    small = min((k for choice in choices if (k := choice.whole) is not None and k >= 0), default=None)
    if small is not None and small <= (MAX_EXPANDED if top.value is None else MAX_FACTORIAL):
        return rising(top - small + 1, small) * Fraction(1, factorial(small))
    simplest = min(choices, key=lambda choice: (len(choice.atoms()), hash(choice)))
    return atom("binom", top, simplest if context.is_fixed(bottom) else bottom).poly


def round_down(context: Context, value: Poly) -> Poly:
    value = together(real_only(value))
    whole = Poly({m: floor(c) for m, c in value.terms.items() if context.is_integer(term(m)) and floor(c)})
    rest = value - whole
    is_fraction = context.proves(rest, NONNEGATIVE) and context.proves(ONE - rest, POSITIVE)
    return whole if is_fraction else whole + atom("floor", rest).poly


def named(context: Context, name: str, arguments: Sequence[Poly]) -> Poly:
    """A standard function of which little more is known than its derivative."""
    arguments = [together(real_only(argument)) for argument in arguments]
    if name not in _ODD:
        return atom("fn", *arguments, name=name).poly
    (argument,) = arguments
    if context.proves(argument, NULL):
        return ZERO
    for twelfths in (2, 3, 4, 6, 1, 5) if name != "erf" and not argument.free else ():
        angle = PI * Fraction(twelfths, 12)
        for direction in (1, -1):
            if sin(context, angle) * direction == argument * (cos(context, angle) if name == "arctan" else ONE):
                return angle * direction
    direction = 1 if argument.primitive()[0] > 0 else -1
    return atom("fn", argument * direction, name=name).poly * direction


@builds("sym", "call", "gamma", "binom", "floor", "fn")
def _rebuild(context: Context, old: Atom, *args: Poly) -> Poly:
    match old.op:
        case "sym":
            return symbol(context, old.name, args, old.tag)
        case "call":
            return call(old.name, args, old.tag)
        case "gamma":
            return gamma(context, *args)
        case "binom":
            return binomial(context, *args)
        case "floor":
            return round_down(context, *args)
    return named(context, str(old.name), args)
