"""Where a case's values come from: at random, in one of several styles."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import ceil
from random import Random
from typing import Protocol

from flint import acb, fmpq

from percproof.engines.numeric import algebra, arrays
from percproof.engines.numeric.domains import ZERO_WHERE, Domain
from percproof.engines.numeric.meter import Undefined, Unmet
from percproof.engines.numeric.pool import pool
from percproof.engines.numeric.scalars import EXACT, HALF, Infinity, Value, divide, exact, is_zero


def _fractions(denominators: Sequence[int], low: float, high: float) -> list[Value]:
    return [fmpq(p, q) for q in denominators for p in range(int(low * q) + 1, int(high * q)) if p % q]


def _signed(values: list[Value]) -> list[Value]:
    return [*values, *(-value for value in values)]


_POSITIVE = _fractions((3, 4, 5, 7, 11), 0, 3.5)
_UNIT = _fractions((7, 10, 11, 13, 17), 0, 1)
_LARGE = [*_fractions((2, 3), 3, 40), *[50, 100, 365, 1000, 10**4] * 3]
_NUMBERS: dict[str, list[Value]] = {
    "generic": _signed(_POSITIVE),
    "edges": [],
    "positive": _POSITIVE,
    "mixed": _signed(_POSITIVE),
    "unit": _UNIT,
    "signed unit": _signed(_UNIT),
    "integers": [0, *_signed(list(range(1, 7)))],
    "naturals": list(range(1, 9)),
    "small": _signed(_fractions((101, 1009), 0, 0.1)),
    "large": _signed(_LARGE),
    "above one": _fractions((3, 4, 7), 1, 8),
}
STYLES = (*_NUMBERS, "edges", "mixed")
GENERIC_STYLES = ("generic", "positive", "unit", "signed unit", "above one", "naturals")
_UNSIGNED = ("positive", "unit", "naturals", "above one")
_EDGINESS = {"edges": 1.0, "mixed": 0.4}  # the share of values that are at an edge
_SHARES = (1, 1, 1, 2, 2, 3, 5, 9, 19)
_FAR_SCALES, _FAR_POWERS = (12, 40, 300, 10**4, 10**6), (0, 1, -1, 5, -5)


class Source(Protocol):
    def draw(self, domain: Domain) -> Value: ...


class Nothing:
    """For a case whose values are all given."""

    def draw(self, domain: Domain) -> Value:
        raise Undefined("a symbol has no value")


class Sampler:
    """`reach` widens the integers and varies the fractions, for goals that have little else to vary."""

    def __init__(self, seed: int, number: int, style: str, reach: int = 0) -> None:
        self._seed = seed * 1_000_003 + number
        self.recipe, self.reach = pool(seed)[number % len(pool(seed))], reach
        self._adopt(style)

    def _adopt(self, style: str) -> None:
        self.style, self.numbers, self.edginess = style, _NUMBERS[style], _EDGINESS.get(style, 0.0)

    @cached_property
    def random(self) -> Random:
        """Seeding is slow, and a case whose values all come from a model or a witness never needs it."""
        return Random(self._seed)

    def pick(self, options: Sequence[Value]) -> Value:
        return options[int(self.random.random() * len(options))]

    def draw(self, domain: Domain) -> Value:
        for _ in range(8):
            value = self._scalar(domain) if domain.shape == (1, 1) and not domain.traits else self._array(domain)
            if domain.is_free() or domain.contains(value):
                return value
            self.numbers, self.edginess = self.numbers or _NUMBERS["generic"], min(self.edginess, 0.4)
        raise Unmet("no value was found within a symbol's range")

    def sparse(self, count: int) -> Value:
        """A square matrix of zeros and ones on its diagonal, with at most one other entry."""
        rows = arrays.diagonal([self.pick((0, 1, 1)) for _ in range(count)]).rows
        row, place = self.random.sample(range(count), 2)
        rows[row][place] = self.pick((0, 1, 2, -3))
        return arrays.matrix(rows)

    def _at_edge(self) -> bool:
        return bool(self.edginess) and self.random.random() < self.edginess

    def _scalar(self, domain: Domain) -> Value:
        if domain.values:
            return self.pick(domain.values)
        if domain.use == "weight":
            return self.pick(_SHARES)
        if domain.kind == "integer":
            return self._integer(domain)
        if domain.kind == "complex" and domain.low is None and domain.high is None and not domain.traits:
            # Quarters are exact in binary.
            return acb(*(int(4 * float(self._number())) / 4 for _ in range(2)))
        return self._real(domain)

    def _number(self) -> Value:
        if self._at_edge():
            return self.pick(self.recipe) * self.pick((1, 1, 1, 1, -1, -1, HALF))
        return self._varied(self.numbers)

    def _varied(self, numbers: list[Value]) -> Value:
        number = self.pick(numbers)
        return number * fmpq(self.random.randint(80, 100), 101) if self.reach and type(number) is fmpq else number

    def _real(self, domain: Domain) -> Value:
        number = self._number()
        if domain.low is None and domain.high is None:
            return number
        low, high = _rational(domain.low), _rational(domain.high)
        closed = [end for end, is_open in ((low, domain.open_low), (high, domain.open_high)) if not is_open]
        at_end = self.random.random() < (0.4 if domain.use == "support" else 0.3 * self.edginess)
        if at_end and (ends := [end for end in closed if end is not None]):
            return self.pick(ends)
        if low is not None and high is not None:
            inside = self.style not in GENERIC_STYLES and domain.admits(number)
            return number if inside else low + (high - low) * self._varied(_UNIT)
        if domain.admits(number) and self.random.random() < 0.5:
            return number
        distance = abs(number) if number else 1
        return low + distance if low is not None else high - distance if high is not None else number

    def _integer(self, domain: Domain) -> int:
        least, most = domain.integer_ends()
        if least is not None and most is not None:
            if most < least:
                raise Unmet("a symbol's range is empty")
            if self._at_edge() and self.random.random() < 0.6 and (domain.use != "size" or most - least < 8):
                return self.pick((least, most))
            if domain.use != "size" or most - least < 4:
                return least + self.random.randrange(most - least + 1)
        if domain.use in ("size", "index"):
            if least is not None and least >= 0 and self._at_edge() and self.random.random() < 0.4:
                return least
            count = max(least or 1, 1) - 1 + self._size()
            return count if most is None or count <= most else most - self.random.randrange(2)
        distance = abs(self.pick(self.recipe)) if self._at_edge() else self._distance()
        if least is not None and (least >= 0 or self.random.random() < 0.3):
            return least + distance
        if most is not None:
            return most - distance
        return distance if self.style in _UNSIGNED or self.random.random() < 0.5 else -distance

    def _size(self) -> int:
        if self.reach:
            return 1 + self.random.randrange(4 + self.reach)
        if self.style in ("generic", "positive", "signed unit"):
            return self.pick((2, 2, 3, 3, 4))
        if self.style == "large":
            return self.pick((2, 3, 4, 5, 6))
        return self.pick((1, 1, 2, 3) if self.edginess else (1, 2, 2, 3, 4))

    def _distance(self) -> int:
        return self.random.randrange(self.style in _UNSIGNED, (60 if self.style == "large" else 9) + self.reach)

    def _array(self, domain: Domain) -> Value:
        (height, width), traits = domain.shape, set(domain.traits)
        if traits & {"orthogonal", "unit"}:
            return self._orthogonal(height, width)
        rows = [[self._scalar(domain) for _ in range(width)] for _ in range(height)]
        if not traits:
            return arrays.matrix(rows)
        definite = traits & {"positive-definite", "positive-semidefinite"}
        masks = traits | {"lower-triangular"} if definite and height == width else traits
        for i, row in enumerate(rows):
            for j in range(width):
                if any(unwanted(i, j) for trait, unwanted in ZERO_WHERE.items() if trait in masks):
                    row[j] = 0
                elif i == j and traits & {"positive-diagonal", "positive-definite"}:
                    row[j] = abs(row[j]) or 1
                elif j < i < width and "symmetric" in traits and not definite:
                    row[j] = rows[j][i]
        value = arrays.matrix(rows)
        return value * arrays.transpose(value) if definite else value

    def _orthogonal(self, height: int, width: int) -> Value:
        """Part of a product of reflections, each of which is rational."""
        count = max(height, width)
        turn = arrays.diagonal([1] * count)
        for _ in range(self.pick((count, count + 1, 1) if self.edginess else (count, count + 1))):
            normal = arrays.column([self.random.randint(-3, 3) for _ in range(count)])
            if not is_zero(length := algebra.squared_norm(normal)):
                turn = turn - divide(2 * (turn * normal) * arrays.transpose(normal), length)
        return arrays.matrix([row[:width] for row in arrays.rows_of(turn)[:height]])


class Scattered(Sampler):
    """Each value in a style and with a sign of its own, so that one may be tiny where another is large."""

    def __init__(self, seed: int, number: int, styles: Sequence[str]) -> None:
        super().__init__(seed, number, styles[0])
        self.styles, self.sign = styles, 1

    def draw(self, domain: Domain) -> Value:
        self._adopt(self.pick(self.styles))
        self.sign = self.pick((1, 1, -1))
        return super().draw(domain)

    def _number(self) -> Value:
        return self.sign * super()._number()


class Near(Sampler):
    """Values a little over `value`, with one of the signs."""

    def __init__(self, seed: int, number: int, value: Fraction, signs: Sequence[int]) -> None:
        super().__init__(seed, number, "large")
        self.numbers = [sign * exact(value) * (1 + HALF**k) for sign in signs for k in (4, 5, 6)]
        self.distance = ceil(value)

    def _distance(self) -> int:
        return self.distance


class Far(Sampler):
    """Integers and sizes of about `scale`, and real numbers of about a power of it. An array's entries are ordinary."""

    def __init__(self, seed: int, number: int, scale: int, power: int) -> None:
        super().__init__(seed, number, "positive")
        self.scale, self.factor = scale, fmpq(scale) ** power

    def _real(self, domain: Domain) -> Value:
        value = super()._real(domain)
        if domain.shape != (1, 1):
            return value
        far = (self.pick((1, 1, -1)) * value * self.factor, value * self.factor)
        return next(filter(domain.admits, far), value)

    def _size(self) -> int:
        return self._distance()

    def _distance(self) -> int:
        return self.scale + self.random.randrange(2)


def far_cases(seed: int) -> list[Sampler]:
    """A bound that grows too slowly, or is a little too tight, holds on all the usual cases."""
    return [Far(seed, number, *pair) for number, pair in enumerate(product(_FAR_SCALES, _FAR_POWERS))]


def landmarks(seed: int, marks: Sequence[Fraction]) -> list[Sampler]:
    """Cases on either side of a statement's own numbers, which the usual ones may never reach."""
    values = [value for mark in marks for value in (2 * mark, mark / 2, mark**2 + mark, 1 / (2 * mark))]
    cases = product([(1,), (-1,), (1, -1)], values)
    return [Near(seed, number, value, signs) for number, (signs, value) in enumerate(cases)]


def _rational(end: Value) -> Value:
    """A bound itself, or a fraction close to an irrational one."""
    if end is None or type(end) is Infinity:
        return None
    return end if type(end) in EXACT else fmpq(round(float(end.real) * 1024), 1024)
