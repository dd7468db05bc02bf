"""Polynomials with rational coefficients over atoms, and the workspace that counts the work done on them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from math import gcd, lcm, prod
from operator import attrgetter
from typing import Any
from zlib import crc32

from msgspec import Struct

Number = int | Fraction
Name = str | int  # an author's symbol is a string, a dummy is positive, and the label of a bound variable is negative
Monomial = tuple[tuple["Atom", int], ...]

# Their arguments are (body, low, high, low, high, ...), and their name is the level above which their labels start.
BINDERS = frozenset({"sum", "prod", "minimum", "series", "integral", "matrix"})
NAMED = frozenset({"sym", "call", "index", "real"})
MAX_TERMS = 4_000
MAX_BITS = 40_000
_DIGEST = attrgetter("digest")


class Stuck(Exception):
    """The normal form has no rule for this."""


class OutOfWork(Exception):
    """The attempt has used all the work that it was allowed."""


class Atom:
    """What is not a sum or a product. Equal atoms are one object. If `degree` is set, that power of it is `top`."""

    __slots__ = ("args", "degree", "digest", "free", "height", "name", "op", "ops", "poly", "tag", "top")

    def __init__(self, op: str, name: Name, args: tuple[Poly, ...], tag: tuple[Number, ...]) -> None:
        self.op, self.name, self.args, self.tag = op, name, args, tag
        # Unlike the hash of a string, this is the same in every process, so it can put atoms in order.
        self.digest: int = hash((checksum(op, name, tag), *map(hash, args)))
        self.free: frozenset[Name] = frozenset([name] if op in NAMED else [])
        self.ops, self.height = frozenset([op]), 0  # of it and of all that is inside it
        for part in args:
            for inner in part.atoms():
                self.free |= inner.free
                self.ops |= inner.ops
                self.height = max(self.height, inner.height)
        if op in BINDERS:
            self.height = max(self.height, int(name) + len(args) // 2)
            self.free -= set(self.labels)
        self.poly: Poly = Poly({((self, 1),): 1}, [self])
        self.degree: int = 0
        self.top: Poly = ZERO

    @property
    def labels(self) -> list[int]:
        return [-int(self.name) - place for place in range(1, len(self.args) // 2 + 1)]

    @property
    def has_labels(self) -> bool:
        """Whether it mentions a variable of a binder around it."""
        return any(isinstance(name, int) and name < 0 for name in self.free)

    @property
    def ranges(self) -> list[tuple[Poly, Poly]]:
        return list(zip(self.args[1::2], self.args[2::2], strict=True))

    def __repr__(self) -> str:
        return f"{self.op}:{self.name}{list(self.tag) or ''}{self.args or ''}"


class Poly:
    """A sum of monomials. A negative exponent is a denominator, and a `group` atom holds one of several terms."""

    __slots__ = ("_atoms", "_free", "_hash", "factors", "terms")

    def __init__(self, terms: dict[Monomial, Number], atoms: list[Atom] | None = None) -> None:
        self.terms = terms
        self.factors: tuple[Number, dict[Poly, int]] | None = None  # kept by `factorise`
        self._hash: int | None = None
        self._atoms = atoms
        self._free: frozenset[Name] | None = None

    def __hash__(self) -> int:
        if self._hash is None:
            # Numbers are doubled because -1 and -2 have the same hash.
            total = 0
            for monomial, c in self.terms.items():
                total += hash((rank(monomial), 2 * c.numerator, c.denominator))
            self._hash = hash(total)
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Poly) and self.terms == other.terms)

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __repr__(self) -> str:
        terms = ([str(c), *(f"{factor}^{power}" for factor, power in m)] for m, c in self.terms.items())
        return " + ".join(map(" ".join, terms)) or "0"

    def __add__(self, other: Poly | Number, sign: int = 1) -> Poly:
        terms = self.terms.copy()
        for monomial, c in other.terms.items() if isinstance(other, Poly) else [((), other)]:
            if total := terms.get(monomial, 0) + (c if sign > 0 else -c):
                terms[monomial] = _simple(total)
            else:
                terms.pop(monomial, None)
        return Poly(terms)

    def __neg__(self) -> Poly:
        return Poly({monomial: -c for monomial, c in self.terms.items()}, self._atoms)

    def __sub__(self, other: Poly | Number) -> Poly:
        return self.__add__(other, -1)

    def __mul__(self, other: Poly | Number) -> Poly:
        if not isinstance(other, Poly):
            return self._scaled(other)
        if (number := self.value) is not None:
            return other._scaled(number)
        if (number := other.value) is not None:
            return self._scaled(number)
        spend(len(self.terms) * len(other.terms))
        products: list[tuple[Monomial, Number]] = []
        for left, a in self.terms.items():
            for right, b in other.terms.items():
                products += _multiply(left, right, b if a == 1 else a if b == 1 else a * b)
        return _collect(products)

    def _scaled(self, number: Number) -> Poly:
        if number == 1:
            return self
        return Poly({m: _simple(c * number) for m, c in self.terms.items()}, self._atoms) if number else ZERO

    def __pow__(self, exponent: int) -> Poly:
        if exponent < 2:
            return {0: ONE, 1: self}[exponent]
        half = self ** (exponent // 2)
        if any(bits(c) > MAX_BITS for c in half.terms.values()):
            raise Stuck
        return half * half * self if exponent % 2 else half * half

    @property
    def free(self) -> frozenset[Name]:
        if self._free is None:
            self._free = frozenset().union(*[factor.free for factor in self.atoms()])
        return self._free

    @property
    def offset(self) -> Number:
        """The constant term."""
        return self.terms.get((), 0)

    @property
    def value(self) -> Number | None:
        """The number that this is, if it is one."""
        terms = self.terms
        return terms.get(()) if len(terms) == 1 else None if terms else 0

    @property
    def whole(self) -> int | None:
        return self.value if isinstance(self.value, int) else None

    @property
    def atom(self) -> Atom | None:
        """The atom that this is, if it is one."""
        if len(self.terms) != 1:
            return None
        ((monomial, coefficient),) = self.terms.items()
        return monomial[0][0] if len(monomial) == 1 and monomial[0][1] == 1 and coefficient == 1 else None

    def atoms(self) -> list[Atom]:
        if self._atoms is None:
            self._atoms = list({factor: None for monomial in self.terms for factor, _ in monomial})
        return self._atoms

    def split(self, wanted: Callable[[Atom], bool]) -> dict[Monomial, Poly]:
        """As a polynomial in the wanted atoms: each monomial in them, with its coefficient."""
        parts: dict[Monomial, dict[Monomial, Number]] = {}
        chosen = set(filter(wanted, self.atoms()))
        for monomial, coefficient in self.terms.items():
            inside: list[tuple[Atom, int]] = []
            outside: list[tuple[Atom, int]] = []
            for pair in monomial:
                (inside if pair[0] in chosen else outside).append(pair)
            parts.setdefault(tuple(inside), {})[tuple(outside)] = coefficient
        return {monomial: Poly(terms) for monomial, terms in parts.items()}

    def split_by(self, variable: Atom) -> dict[Monomial, Poly]:
        """As a polynomial in the atoms that depend on the variable."""
        return self.split(lambda factor: variable.name in factor.free)

    def linear_in(self, variable: Atom) -> tuple[Poly, Poly] | None:
        """(a, b), if this is a * variable + b and the variable is not inside another atom."""
        parts = self.split(lambda other: variable.free <= other.free and variable in nested_atoms(other.poly))
        slope, rest = parts.pop(((variable, 1),), None), parts.pop((), ZERO)
        return (slope, rest) if slope and not parts else None

    def primitive(self) -> tuple[Number, Poly]:
        """A number, times a polynomial with coprime integer coefficients of which the leading one is positive."""
        numbers = self.terms.values()
        above, below = gcd(*[c.numerator for c in numbers]), lcm(*[c.denominator for c in numbers])
        if min(numbers) < 0 and (max(numbers) < 0 or self.terms[max(self.terms, key=rank)] < 0):
            above = -above
        if above == below:
            return 1, self
        scaled: dict[Monomial, Number] = {
            m: c.numerator * (below // c.denominator) // above for m, c in self.terms.items()
        }
        return above if below == 1 else Fraction(above, below), Poly(scaled, self._atoms)


def checksum(op: str, name: Name, tag: tuple[Number, ...]) -> int:
    return crc32(f"{op} {name} {tag}".encode())


def rank(monomial: Monomial) -> tuple[Any, ...]:
    degree, factors = 0, []
    for factor, power in monomial:
        degree += 2 * abs(power)
        factors.append((factor.digest, 2 * power))
    return degree, *factors


def magnitude(number: Number) -> Number:
    return -number if number < 0 else number


def bits(number: Number) -> int:
    return max(abs(number.numerator), number.denominator).bit_length()


def constant(value: Number) -> Poly:
    return Poly({(): _simple(value)} if value else {})


def term(monomial: Iterable[tuple[Atom, int]], coefficient: Number = 1) -> Poly:
    """The factors must be in order, as those of any monomial are."""
    return Poly({tuple(monomial): coefficient})


def lowered(monomial: Monomial, factor: Atom, coefficient: Number = 1) -> Poly:
    """With the power of one factor less by 1."""
    return term(((a, n - (a is factor)) for a, n in monomial if (a, n) != (factor, 1)), coefficient)


def add_all(parts: Iterable[Poly]) -> Poly:
    listed = list(parts)
    return listed[0] if len(listed) == 1 else _collect([pair for part in listed for pair in part.terms.items()])


def multiply_all(parts: Iterable[Poly]) -> Poly:
    remaining = iter(parts)
    return prod(remaining, start=next(remaining, ONE))


def nested_atoms(*values: Poly) -> list[Atom]:
    """Every atom, at any depth, outer ones first."""
    found: dict[Atom, None] = {}
    pending = list(values)
    for value in pending:
        for factor in value.atoms():
            if factor not in found:
                found[factor] = None
                pending += factor.args
    return list(found)


def moving_atoms(value: Poly, variable: Atom) -> list[Atom]:
    """Those at any depth that depend on the variable."""
    return [factor for factor in nested_atoms(value) if variable.name in factor.free]


def _simple(number: Number) -> Number:
    return number.numerator if number.denominator == 1 else number


def _collect(terms: list[tuple[Monomial, Number]]) -> Poly:
    if len(terms) == 1:
        return Poly({terms[0][0]: _simple(terms[0][1])})
    total: dict[Monomial, Number] = {}
    for monomial, coefficient in terms:
        total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
    if len(total) > MAX_TERMS:
        raise Stuck
    return Poly({monomial: _simple(coefficient) for monomial, coefficient in total.items() if coefficient})


def _multiply(left: Monomial, right: Monomial, coefficient: Number) -> Iterable[tuple[Monomial, Number]]:
    if not left or not right:
        return ((left or right, coefficient),)
    powers, carried = dict(left), []
    for factor, power in right:
        power += powers.get(factor, 0)
        if factor.degree and power >= factor.degree:
            power -= factor.degree
            carried.append(factor.top)
        powers[factor] = power
    monomial = tuple([(factor, powers[factor]) for factor in sorted(powers, key=_DIGEST) if powers[factor]])
    return prod(carried, start=term(monomial, coefficient)).terms.items() if carried else ((monomial, coefficient),)


ZERO, ONE = constant(0), constant(1)
HALF = Fraction(1, 2)
PI = Atom("pi", "", (), ()).poly
INFINITE = Atom("infinity", "", (), ()).poly  # only ever a limit of an integral
IMAGINARY = Atom("i", "", (), ())
IMAGINARY.degree, IMAGINARY.top = 2, -ONE


class _Workspace(Struct):
    work: int
    atoms: dict[tuple[Any, ...], Atom]


_WORKSPACE: ContextVar[_Workspace] = ContextVar("workspace")


@contextmanager
def workspace(work: int) -> Iterator[None]:
    """Atoms live in a workspace, and so nothing that one proof does can change the course of the next."""
    token = _WORKSPACE.set(_Workspace(work, {}))
    try:
        yield
    finally:
        for made in _WORKSPACE.get().atoms.values():
            made.poly.factors = None
            del made.poly, made.top  # these cycles would leave everything to the garbage collector, which is slow
        _WORKSPACE.reset(token)


def allow(work: int) -> None:
    """Set the work that is left, in units of about one product of two monomials."""
    _WORKSPACE.get().work = work


def spend(work: int) -> None:
    current = _WORKSPACE.get()
    current.work -= work
    if current.work < 0:
        raise OutOfWork


def atom(op: str, *args: Poly, name: Name = "", tag: tuple[Number, ...] = ()) -> Atom:
    """The atom just as it is given. Only the builder of its kind knows how to put the arguments in normal form."""
    atoms, key = _WORKSPACE.get().atoms, (op, name, args, tag)
    if (made := atoms.get(key)) is None:
        made = atoms[key] = Atom(op, name, args, tag)
        made.degree, made.top = _relation(made)
    return made


def _relation(made: Atom) -> tuple[int, Poly]:
    match made.op:
        case "root":
            return int(made.tag[0]), made.args[0]
        case "abs":
            return 2, made.args[0] ** 2
        case "sin":
            return 2, ONE - atom("cos", *made.args).poly ** 2
        case "parity":
            return 2, ONE
        case "positive" | "zero":
            return 2, made.poly
        case "sym" if len(made.tag) > 1:  # the tag holds the only values that it takes
            return len(made.tag), made.poly ** len(made.tag) - multiply_all(made.poly - value for value in made.tag)
    return 0, ZERO
