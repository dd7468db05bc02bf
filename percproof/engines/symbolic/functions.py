"""The elementary functions, in terms of a few real atoms.

exp, cos, sin and parity, which is (-1)^n, take one monomial over a whole number. abs and log take an irreducible
polynomial, and log is that of its magnitude. root takes a polynomial. power is what none of these can express.
"""

from fractions import Fraction
from math import floor

from percproof.engines.symbolic.conditions import (
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    NULL,
    POSITIVE,
    All,
    Condition,
    Either,
    Sign,
    negate,
)
from percproof.engines.symbolic.context import Context
from percproof.engines.symbolic.factors import (
    complex_parts,
    factorise,
    invert,
    primes,
    real_only,
    together,
    whole_power,
)
from percproof.engines.symbolic.polynomials import (
    HALF,
    IMAGINARY,
    ONE,
    PI,
    ZERO,
    Atom,
    Monomial,
    Number,
    Poly,
    Stuck,
    add_all,
    atom,
    constant,
    magnitude,
    multiply_all,
    term,
)
from percproof.engines.symbolic.rewriting import builds

I = IMAGINARY.poly  # noqa: E741
MAX_MULTIPLE = 12  # of an angle, beyond which it is not expanded
MAX_ROOT = 12
MAX_STEPS = 2


def conjugate(value: Poly) -> Poly:
    real, imaginary = complex_parts(value)
    return real - imaginary * I


def exp(context: Context, argument: Poly) -> Poly:
    combined = together(argument)
    real, imaginary = complex_parts(combined if len(combined.terms) < len(argument.terms) else argument)
    growth = multiply_all(_exp_term(context, monomial, c) for monomial, c in real.terms.items())
    return growth * multiply_all(_turn(context, monomial, c) for monomial, c in imaginary.terms.items())


def _exp_term(context: Context, monomial: Monomial, multiple: Number) -> Poly:
    single = term(monomial).atom
    if single and single.op == "log" and multiple.denominator <= MAX_ROOT:
        return whole_power(root(context, absolute(context, single.args[0]), multiple.denominator), multiple.numerator)
    return term([(atom("exp", term(monomial) * Fraction(1, multiple.denominator)), multiple.numerator)])


def _turn(context: Context, monomial: Monomial, multiple: Number) -> Poly:
    """cos + i sin, of a multiple of a monomial."""
    angle, times = term(monomial) * Fraction(1, multiple.denominator), abs(multiple.numerator)
    half_turns = angle * invert(PI)
    if half_turns.value is not None and 12 % multiple.denominator == 0:
        two, six = root(context, constant(2), 2), root(context, constant(6), 2)
        unit, times = (six + two + (six - two) * I) * Fraction(1, 4), times * 12 // multiple.denominator % 24
    elif context.is_integer(half_turns):
        unit, times = atom("parity", half_turns).poly, times % 2
    elif angle.atom and angle.atom.name in ("arcsin", "arctan") and angle.atom.op == "fn":
        (side,) = angle.atom.args
        is_sine = angle.atom.name == "arcsin"
        other = root(context, ONE - side**2 if is_sine else ONE + side**2, 2, is_nonnegative=True)
        unit = other + side * I if is_sine else (ONE + side * I) * invert(other)
    else:
        if times > MAX_MULTIPLE:
            angle, times = angle * times, 1
        unit = atom("cos", angle).poly + atom("sin", angle).poly * I
    return (unit if multiple > 0 else conjugate(unit)) ** times


def cos(context: Context, angle: Poly) -> Poly:
    return (exp(context, angle * I) + exp(context, -angle * I)) * HALF


def sin(context: Context, angle: Poly) -> Poly:
    return (exp(context, -angle * I) - exp(context, angle * I)) * I * HALF


def log(context: Context, argument: Poly) -> Poly:
    """The logarithm of the magnitude, which is the logarithm wherever a real one is defined."""
    content, powers = factorise(real_only(argument))
    if not content:
        raise Stuck
    numbers = (atom("log", constant(prime)).poly * power for prime, power in primes(content).items())
    return add_all([*numbers, *(_log_factor(context, part) * power for part, power in powers.items())])


def _log_factor(context: Context, part: Poly) -> Poly:
    match part.atom:
        case Atom(op="exp", args=(exponent,)):
            return exponent
        case Atom(op="root", args=(radicand,), tag=(degree,)):
            return log(context, radicand) * Fraction(1, degree)
        case Atom(op="abs", args=(inside,)):
            return log(context, inside)
        case Atom(op="power", args=(inside, exponent)):  # if the base is 0, so is the exponent
            return log(context, inside) * exponent
    return atom("log", part).poly


def absolute(context: Context, value: Poly) -> Poly:
    real, imaginary = complex_parts(value)
    if imaginary:
        return root(context, real**2 + imaginary**2, 2, is_nonnegative=True)
    content, powers = factorise(value)
    return multiply_all(whole_power(_abs_factor(context, part), n) for part, n in powers.items()) * magnitude(content)


def _abs_factor(context: Context, part: Poly) -> Poly:
    if context.needs(part, NONNEGATIVE):
        return part
    if context.proves(part, NONPOSITIVE):
        return -part
    return ONE if part**2 == ONE else atom("abs", part).poly


def root(context: Context, radicand: Poly, degree: int, is_nonnegative: bool = False) -> Poly:
    """The real root; or, where complex numbers are meant, the principal one if the radicand's sign is known."""
    if degree == 1 or not radicand:
        return radicand
    if degree > MAX_ROOT:
        raise Stuck
    if context.is_complex and not is_nonnegative and not context.proves(radicand, NONNEGATIVE):
        if degree > 2 or not context.proves(radicand, NONPOSITIVE):
            raise Stuck
        return root(context, -radicand, 2) * I
    content, powers = factorise(real_only(radicand))
    if not content:
        return ZERO
    parts = [(constant(prime), power) for prime, power in primes(content).items()] + list(powers.items())
    outside, inside = ONE, constant(1 if content > 0 else -1)
    for part, power in parts:
        whole, left = divmod(power, degree)
        outside *= whole_power(part if degree % 2 or part.value else _abs_factor(context, part), whole)
        if not left:
            continue
        if context.proves(part, NONNEGATIVE):
            outside *= _root_factor(context, part, Fraction(left, degree))
        elif context.proves(part, NONPOSITIVE):
            outside, inside = outside * _root_factor(context, -part, Fraction(left, degree)), inside * (-1) ** left
        else:
            inside *= part**left
    if degree % 2 and inside.primitive()[0] < 0:
        outside, inside = -outside, -inside
    if degree % 2 == 0 and context.proves(inside, NEGATIVE):
        raise Stuck
    return outside if inside == ONE else outside * atom("root", inside, tag=(degree,)).poly


def _root_factor(context: Context, part: Poly, exponent: Fraction) -> Poly:
    match part.atom:
        case Atom(op="exp", args=(inside,)):
            return exp(context, inside * exponent)
        case Atom(op="root", args=(inside,), tag=(degree,)):
            return atom("root", inside, tag=(degree * exponent.denominator,)).poly ** exponent.numerator
    return atom("root", part, tag=(exponent.denominator,)).poly ** exponent.numerator


def power(context: Context, base: Poly, exponent: Poly) -> Poly:
    """With 0^0 = 1."""
    exponent = together(exponent)
    if exponent.whole is not None:
        return whole_power(base, exponent.whole)
    if context.needs(base, POSITIVE):
        return exp(context, exponent * log(context, base))
    if base == I and context.is_integer(exponent):
        return exp(context, exponent * PI * I * HALF)
    base, exponent = together(real_only(base)), real_only(exponent)
    if context.proves(base, NULL):
        return is_zero(context, exponent)
    is_integer = context.is_integer(exponent)
    if context.is_complex and not is_integer and exponent.value is None and not context.proves(base, NONNEGATIVE):
        raise Stuck
    if exponent.value is not None:
        return whole_power(root(context, base, exponent.value.denominator), exponent.value.numerator)
    if is_integer and context.proves(base, NEGATIVE):
        return exp(context, exponent * (log(context, base) + PI * I))
    whole = floor(exponent.offset)
    if context.proves(base, NONZERO) or (whole > 0 and context.proves(exponent - whole, NONNEGATIVE)):
        return whole_power(base, whole) * atom("power", base, exponent - whole).poly
    return atom("power", base, exponent).poly


def _signed_core(context: Context, value: Poly) -> tuple[int, Poly]:
    """A direction and a primitive polynomial, whose product has the value's sign."""
    content, powers = factorise(value)
    direction, core = 1 if content > 0 else -1, ONE
    for part, power in powers.items():
        if context.proves(part, NEGATIVE):
            direction *= (-1) ** abs(power)
        elif not context.proves(part, POSITIVE):
            core *= part ** (2 - power % 2)
    if not content or not core:
        return 1, ZERO
    scale, core = core.primitive()
    return direction if scale > 0 else -direction, core


def is_zero(context: Context, value: Poly) -> Poly:
    """1 or 0. Of a difference of indices, this is Kronecker's delta."""
    if context.needs(real_only(value), NONZERO):
        return ZERO
    core = _signed_core(context, value)[1]
    return ONE if context.proves(core, NULL) else ZERO if core.value else atom("zero", core).poly


def is_positive(context: Context, value: Poly) -> Poly:
    if context.needs(real_only(value), NONPOSITIVE):
        return ZERO
    if context.proves(value, NONNEGATIVE):
        return ONE - is_zero(context, value)
    direction, core = _signed_core(context, value)
    above = core if core.value is not None else _above(context, core)
    return above if direction > 0 else ONE - above - is_zero(context, core)


def _above(context: Context, core: Poly) -> Poly:
    """Between integers, k > j + 1 is k > j less k = j + 1."""
    shift = int(core.offset) if context.is_integer(core) and magnitude(core.offset) <= MAX_STEPS else 0
    if not shift:
        return atom("positive", core).poly
    steps = add_all(is_zero(context, core - shift + step) for step in range(min(shift, 0), max(shift, 0)))
    return is_positive(context, core - shift) + (steps if shift > 0 else -steps)


def indicator(context: Context, condition: Condition) -> Poly:
    match condition:
        case Sign(value, allowed):
            if 0 in allowed and len(allowed) > 1:
                return ONE - indicator(context, negate(condition))
            if allowed == NONZERO:
                return ONE - is_zero(context, value)
            return add_all(is_positive(context, value * sign) if sign else is_zero(context, value) for sign in allowed)
        case All(parts):
            result = ONE
            for part in reversed(parts):
                result = choose(context, indicator(context, part), result, ZERO)
            return result
        case Either():
            return ONE - indicator(context, negate(condition))
    raise Stuck


def choose(context: Context, holds: Poly, value: Poly, otherwise: Poly) -> Poly:
    """`holds` is an indicator. A branch that may be undefined elsewhere stays behind its condition."""
    if holds.value is not None:
        return value if holds else otherwise
    if context.is_total(value) and context.is_total(otherwise):
        return holds * value + (ONE - holds) * otherwise
    return atom("cases", holds, together(real_only(value)), together(real_only(otherwise))).poly


def larger(context: Context, first: Poly, second: Poly) -> Poly:
    return (first + second + absolute(context, real_only(first - second))) * HALF


@builds("exp", "cos", "sin", "log", "abs", "power", "zero", "positive", "cases", "parity", "root")
def _rebuild(context: Context, old: Atom, *args: Poly) -> Poly:
    match old.op:
        case "parity":
            return cos(context, args[0] * PI)
        case "root":
            return root(context, args[0], int(old.tag[0]))
        case "power":
            return power(context, *args)
        case "cases":
            return choose(context, *args)
    unary = {"exp": exp, "cos": cos, "sin": sin, "log": log, "abs": absolute, "zero": is_zero, "positive": is_positive}
    return unary[old.op](context, args[0])
