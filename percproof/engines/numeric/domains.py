"""What one value of a case ranges over, once the bounds and sizes that depend on other values are known."""

from collections.abc import Callable, Sequence
from typing import Any

from flint import acb
from msgspec import Struct

from percproof.engines.numeric import algebra, arrays
from percproof.engines.numeric.functions import floor
from percproof.engines.numeric.meter import Imprecise
from percproof.engines.numeric.scalars import Infinity, Value, agree, sign, whole

MAX_OPTIONS = 4_096


class Domain(Struct):
    """`use` is "size" for an upper bound or a dimension, "index", "weight" for a share of probability, or empty."""

    kind: str = "real"
    use: str = ""
    shape: tuple[int, int] = (1, 1)
    values: Sequence[Value] = ()
    low: Value = None
    high: Value = None
    open_low: bool = False
    open_high: bool = False
    traits: Sequence[str] = ()

    def is_free(self) -> bool:
        return not (self.values or self.traits) and self.low is None and self.high is None

    def contains(self, value: Value) -> bool:
        if type(value) is not arrays.Matrix and not self.traits:
            return self.shape == (1, 1) and self.admits(value)
        if arrays.shape(value) != self.shape:
            return False
        entries = arrays.entries(value)
        if self.kind == "real" and self.is_free():
            return acb not in map(type, entries)
        if not all(map(self.admits, entries)):
            return False
        if not self.traits:
            return True
        exact = algebra.rational(value)
        return exact is not None and all(TRAITS[trait](exact) for trait in self.traits)

    def admits(self, entry: Value) -> bool:
        """Whether one entry is certainly allowed."""
        if type(entry) is acb:
            return self.kind == "complex" and not self.values and self.low is None and self.high is None
        if self.kind == "integer" and whole(entry) is None:
            return False
        try:
            return (
                (not self.values or self._lists(entry))
                and (self.low is None or sign(entry - self.low) >= self.open_low)
                and (self.high is None or sign(self.high - entry) >= self.open_high)
            )
        except Imprecise:
            return False

    def _lists(self, entry: Value) -> bool:
        if type(entry) is int and set(map(type, self.values)) == {int}:
            return entry in self.values
        return any(agree(entry, value) for value in self.values)

    def integer_ends(self) -> tuple[int | None, int | None]:
        low = None if type(self.low) is Infinity else self.low
        high = None if type(self.high) is Infinity else self.high
        least = None if low is None else floor(low) + 1 if self.open_low else -floor(-low)
        most = None if high is None else -floor(-high) - 1 if self.open_high else floor(high)
        return least, most

    def options(self) -> Sequence[Value] | None:
        """Every value, if there are few."""
        if self.shape != (1, 1):
            return None
        if self.values:
            return [value for value in self.values if self.admits(value)]
        least, most = self.integer_ends() if self.kind == "integer" else (None, None)
        return None if least is None or most is None or most - least >= MAX_OPTIONS else range(least, most + 1)


def _zero_where(unwanted: Callable[[int, int], bool]) -> Callable[[Any], bool]:
    return lambda m: all(m[i, j] == 0 for i in range(m.nrows()) for j in range(m.ncols()) if unwanted(i, j))


def _semidefinite(m: Any) -> bool:
    # No eigenvalue of a symmetric matrix is negative just when det(x + m) has no negative coefficient.
    return m == m.transpose() and all(coefficient >= 0 for coefficient in (-m).charpoly().coeffs())


def _orthogonal(m: Any) -> bool:
    gram = m.transpose() * m if m.nrows() >= m.ncols() else m * m.transpose()
    return bool(gram == gram**0)


ZERO_WHERE: dict[str, Callable[[int, int], bool]] = {
    "diagonal": lambda i, j: i != j,
    "lower-triangular": lambda i, j: i < j,
    "upper-triangular": lambda i, j: i > j,
}
TRAITS: dict[str, Callable[[Any], bool]] = {
    **{trait: _zero_where(unwanted) for trait, unwanted in ZERO_WHERE.items()},
    "symmetric": lambda m: m == m.transpose(),
    "positive-semidefinite": _semidefinite,
    "positive-definite": lambda m: _semidefinite(m) and m.det() != 0,
    "orthogonal": _orthogonal,
    "unit": _orthogonal,
    "invertible": lambda m: m.rank() == m.nrows() == m.ncols(),
    "full-rank": lambda m: m.rank() == min(m.nrows(), m.ncols()),
    "positive-diagonal": lambda m: all(m[i, i] > 0 for i in range(min(m.nrows(), m.ncols()))),
}
