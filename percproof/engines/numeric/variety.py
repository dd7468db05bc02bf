"""Whether a search's valid cases differ enough to be a test. Those that do not can still check a proof."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Set
from itertools import combinations

from percproof.engines.numeric import arrays
from percproof.engines.numeric.case import Case
from percproof.engines.numeric.frames import Key
from percproof.engines.numeric.relations import Comparison
from percproof.engines.numeric.scalars import BALLS, EXACT, Value, is_nonzero, is_zero

_FEW_VALUES = 2
_MANY_DRAWS = 20
_FEW_ROOTS = 6
_MAX_WATCHED = 12  # values of one case that are compared with each other
_ZERO = "0"


class Variety:
    """`assumed` are the names in the assumptions."""

    def __init__(self, assumed: Set[str]) -> None:
        self.always_vanishes = True
        self.draws: dict[str, Counter[object]] = defaultdict(Counter)  # of each symbol with an endless range
        self.varied: set[str] = set()
        self.assumed = assumed
        self.rows: list[dict[Key, Hashable]] = []  # the values of those names, case by case
        self.scarce: set[str] = set()  # names that take few values in any search: sizes, and those with a finite range

    def add(self, case: Case, result: Comparison) -> None:
        self.always_vanishes = self.always_vanishes and _vanishes_with_a_symbol(case, result)
        row = {}
        for key, value in case.values.items():
            if key.role != "value" or key in case.given or (key.name in self.varied and key.name not in self.assumed):
                continue
            variable, draws = case.symbols.variable(key.name), self.draws[key.name]
            is_finite = variable.values or (variable.kind == "integer" and variable.high)
            if is_exact := type(value) in EXACT:
                draws[int(value.numerator), int(value.denominator)] += 1
            if is_finite or not is_exact or len(draws) > _FEW_VALUES:
                self.varied.add(key.name)
            if key.name in self.assumed:
                row[key] = _mark(value)
                if is_finite or key.name in case.symbols.sizes or key.name in case.symbols.indices:
                    self.scarce.add(key.name)
        self.rows.append(row)

    def lack(self) -> str:
        """Why they are no test. In tan x = x, the one root that is easy to find says nothing of the others."""
        if self.always_vanishes:
            return "it could be evaluated only where a symbol is 0"
        if any(name not in self.varied and draws.total() >= _MANY_DRAWS for name, draws in self.draws.items()):
            return "it could be evaluated at only one or two values of a symbol"
        return ""

    def collapsed(self) -> tuple[str, ...]:
        """The names that had few values, or were always 0 or equal to another, if only by turns, as under ab = 0."""
        counts = Counter(key for row in self.rows for key in row)
        columns = {key: [row.get(key) for row in self.rows] for key, n in counts.items() if 2 * n > len(self.rows)}
        pinned = {key for key, column in columns.items() if len(set(column) - {None}) <= self._few(key)}
        rest = [key for key, column in columns.items() if key not in pinned and None not in column][:_MAX_WATCHED]
        pinned |= {key for pair in combinations(rest, 2) if columns[pair[0]] == columns[pair[1]] for key in pair}
        rest = [key for key in rest if key not in pinned and key.name not in self.scarce]
        turns = [_degenerate({key: row[key] for key in rest}) for row in self.rows]
        if all(turns):
            shares = Counter(key for turn in turns for key in turn)
            pinned |= {key for key, share in shares.items() if 2 * share >= max(shares.values())}
        return tuple(sorted({key.name for key in pinned}))

    def _few(self, key: Key) -> int:
        return 1 if key.name in self.scarce or len(self.rows) < _MANY_DRAWS else _FEW_ROOTS


def _degenerate(row: dict[Key, Hashable]) -> list[Key]:
    counts = Counter(row.values())
    return [key for key, mark in row.items() if mark == _ZERO or counts[mark] > 1]


def _mark(value: Value) -> Hashable:
    """Equal for equal values, and for all zeros whatever their shape."""
    if isinstance(value, arrays.Array):
        marks = tuple(map(_mark, arrays.entries(value)))
        return _ZERO if set(marks) == {_ZERO} else marks
    if not is_nonzero(value):
        return _ZERO
    return f"{complex(value):.12g}" if type(value) in BALLS else str(value) if type(value) in EXACT else None


def _vanishes_with_a_symbol(case: Case, result: Comparison) -> bool:
    return _vanishes(result.left) and _vanishes(result.right) and any(map(_vanishes, case.values.values()))


def _vanishes(value: Value) -> bool:
    return all(map(is_zero, arrays.entries(value))) if type(value) is arrays.Matrix else is_zero(value)
