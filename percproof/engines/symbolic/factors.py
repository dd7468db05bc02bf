"""Quotients: factoring, division and common denominators."""

from fractions import Fraction
from functools import lru_cache
from math import gcd

from flint import fmpz, fmpz_mpoly_ctx

from percproof.engines.symbolic.polynomials import (
    IMAGINARY,
    ZERO,
    Atom,
    Number,
    Poly,
    Stuck,
    add_all,
    atom,
    constant,
    multiply_all,
    spend,
    term,
)

MAX_FACTORED_TERMS = 200
MAX_FACTORED_DEGREE = 40
MAX_FACTORED_BITS = 64

_Terms = tuple[tuple[tuple[int, ...], int], ...]  # each as its exponents and its coefficient


def base(factor: Atom) -> Poly:
    """What a negative power of the atom divides by."""
    return factor.args[0] if factor.op == "group" else factor.poly


def denominators(value: Poly) -> dict[Atom, int]:
    """The atoms that it divides by, each with the highest power."""
    found: dict[Atom, int] = {}
    for monomial in value.terms:
        for factor, power in monomial:
            if power < 0:
                found[factor] = max(found.get(factor, 0), -power)
    return found


def numerator(value: Poly) -> Poly:
    """The value times all of its `denominators`."""
    below = denominators(value)
    if not below:
        return value
    parts = []
    for monomial, rest in value.split(below.__contains__).items():
        powers = dict(monomial)
        parts.append(multiply_all(base(factor) ** (n + powers.get(factor, 0)) for factor, n in below.items()) * rest)
    return add_all(parts)


def factorise(value: Poly) -> tuple[Number, dict[Poly, int]]:
    """A number and powers of primitive polynomials without denominators, in lowest terms."""
    if value.value is not None:
        return value.value, {}
    if value.factors is None:
        value.factors = _factorise(value)
    return value.factors


def _factorise(value: Poly) -> tuple[Number, dict[Poly, int]]:
    top = numerator(value)
    if not top:
        return 0, {}
    content, top = top.primitive()
    powers = {base(factor): -power for factor, power in denominators(value).items()}
    for part, power in _irreducible(top):
        sign, part = part.primitive()
        content *= sign**power
        powers[part] = powers.get(part, 0) + power
    return content, {part: power for part, power in powers.items() if power and part.value is None}


def _irreducible(value: Poly) -> list[tuple[Poly, int]]:
    """The factors of a primitive polynomial, whose product it is exactly."""
    if len(value.terms) == 1:
        return [(factor.poly, power) for monomial in value.terms for factor, power in monomial]
    degree = max(sum(power for _, power in monomial) for monomial in value.terms)
    if degree == 1 or _is_binomial(value) or degree > MAX_FACTORED_DEGREE or len(value.terms) > MAX_FACTORED_TERMS:
        return [(value, 1)]
    atoms = sorted(value.atoms(), key=lambda factor: factor.digest)
    spend(20 + len(value.terms) * len(atoms))
    absent = dict.fromkeys(atoms, 0)
    exponents = tuple((tuple((absent | dict(monomial)).values()), int(c)) for monomial, c in value.terms.items())
    sign, parts = _factor(exponents)

    def ours(terms: _Terms) -> Poly:
        return Poly({tuple([pair for pair in zip(atoms, ns, strict=True) if pair[1]]): c for ns, c in terms})

    return [(constant(sign), 1), *((ours(part), power) for part, power in parts)]


@lru_cache(maxsize=1024)
def _factor(terms: _Terms) -> tuple[int, list[tuple[_Terms, int]]]:
    """A polynomial comes back many times, with other names for its dummies."""
    sign, parts = fmpz_mpoly_ctx.get(("x", len(terms[0][0])), "lex").from_dict(dict(terms)).factor()
    return int(sign), [
        (tuple((tuple(map(int, ns)), int(c)) for ns, c in part.to_dict().items()), int(power)) for part, power in parts
    ]


def _is_binomial(value: Poly) -> bool:
    """Two terms with no common factor, and exponents with no common divisor, which therefore do not factor."""
    factors = [pair for monomial in value.terms for pair in monomial]
    return len(value.terms) == 2 and len(factors) == len(value.atoms()) and gcd(*(n for _, n in factors)) == 1


def primes(number: Number) -> dict[int, int]:
    """The prime powers in a number's magnitude. One that is too large to factor quickly counts as a prime."""
    found: dict[int, int] = {}
    for whole, direction in ((abs(number.numerator), 1), (number.denominator, -1)):
        parts = fmpz(whole).factor() if whole.bit_length() <= MAX_FACTORED_BITS else [(whole, 1)]
        found |= {int(prime): direction * int(power) for prime, power in parts}
    return found


def _reciprocal(part: Poly) -> Poly:
    """Of an irreducible polynomial."""
    single = part.atom
    if single is None or (single.degree and (single in single.top.atoms() or single.op == "sin")):
        return term([(atom("group", part), -1)])
    return part ** (single.degree - 1) * invert(single.top) if single.degree else term([(single, -1)])


def from_factors(content: Number, powers: dict[Poly, int]) -> Poly:
    return multiply_all(part**n if n > 0 else _reciprocal(part) ** -n for part, n in powers.items()) * content


def invert(value: Poly) -> Poly:
    real, imaginary = complex_parts(value)
    if imaginary:  # every atom but i is real, so i stays out of the denominators
        return (real - imaginary * IMAGINARY.poly) * invert(real**2 + imaginary**2)
    content, powers = factorise(value)
    if not content:
        raise Stuck
    return from_factors(
        content if content in (1, -1) else 1 / Fraction(content), {part: -power for part, power in powers.items()}
    )


def whole_power(value: Poly, exponent: int) -> Poly:
    return value**exponent if exponent >= 0 else invert(value) ** -exponent


def together(value: Poly) -> Poly:
    """Over one denominator, in lowest terms."""
    for factor in value.atoms():
        if factor.op == "group":
            return from_factors(*factorise(value))
    return value


def complex_parts(value: Poly) -> tuple[Poly, Poly]:
    if IMAGINARY not in value.atoms():
        return value, ZERO
    parts = value.split(lambda factor: factor is IMAGINARY)
    return parts.get((), ZERO), parts[((IMAGINARY, 1),)]


def real_only(value: Poly) -> Poly:
    if IMAGINARY in value.atoms():
        raise Stuck
    return value
