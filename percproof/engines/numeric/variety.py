"""Whether a search's valid cases differ enough to be a test. Those that do not can still check a proof."""

from collections import Counter, defaultdict

from percproof.engines.numeric import arrays
from percproof.engines.numeric.case import Case
from percproof.engines.numeric.relations import Comparison
from percproof.engines.numeric.scalars import EXACT, Value, is_zero

_FEW_VALUES = 2
_MANY_DRAWS = 20


class Variety:
    def __init__(self) -> None:
        self.always_vanishes = True
        self.draws: dict[str, Counter[object]] = defaultdict(Counter)  # of each symbol with an endless range
        self.varied: set[str] = set()

    def add(self, case: Case, result: Comparison) -> None:
        self.always_vanishes = self.always_vanishes and _vanishes_with_a_symbol(case, result)
        for key, value in case.values.items():
            if key.role != "value" or key.name in self.varied or key in case.given:
                continue
            variable, draws = case.symbols.variable(key.name), self.draws[key.name]
            is_finite = variable.values or (variable.kind == "integer" and variable.high)
            if is_exact := type(value) in EXACT:
                draws[int(value.numerator), int(value.denominator)] += 1
            if is_finite or not is_exact or len(draws) > _FEW_VALUES:
                self.varied.add(key.name)

    def lack(self) -> str:
        """Why they are no test. In tan x = x, the one root that is easy to find says nothing of the others."""
        if self.always_vanishes:
            return "it could be evaluated only where a symbol is 0"
        if any(name not in self.varied and draws.total() >= _MANY_DRAWS for name, draws in self.draws.items()):
            return "it could be evaluated at only one or two values of a symbol"
        return ""


def _vanishes_with_a_symbol(case: Case, result: Comparison) -> bool:
    return _vanishes(result.left) and _vanishes(result.right) and any(map(_vanishes, case.values.values()))


def _vanishes(value: Value) -> bool:
    return all(map(is_zero, arrays.entries(value))) if type(value) is arrays.Matrix else is_zero(value)
