"""Makes a failing case small and its numbers simple."""

from collections.abc import Callable, Iterator, Mapping

from flint import acb, arb, fmpq

from percproof.engines.numeric import arrays
from percproof.engines.numeric.case import Case
from percproof.engines.numeric.frames import Key
from percproof.engines.numeric.scalars import EXACT, HALF, Value

# The case that starts from these values, if it still fails.
Retry = Callable[[Mapping[Key, Value]], Case | None]

MAX_TRIES = 160
_SIMPLE = (0, 1, -1, 2, HALF, -2, 3, fmpq(1, 4), fmpq(1, 10))


def complexity(case: Case) -> int:
    return sum(map(_total, case.values.values()))


def _total(value: Value) -> int:
    entries = _entries(value)
    return 40 * len(entries) + sum(map(_cost, entries))


def _entries(value: Value) -> list[Value]:
    return arrays.entries(value) if type(value) is arrays.Matrix else [value]


def _cost(entry: Value) -> int:
    if type(entry) in EXACT:
        top, bottom = int(entry.numerator), entry.denominator
        return int(min(2 * abs(top), 12) + top.bit_length() + 6 * (bottom.bit_length() - 1) + (top < 0))
    if type(entry) is acb and entry.is_exact():
        return 1 + _cost(entry.real.fmpq()) + _cost(entry.imag.fmpq())
    return 60


def shrink(case: Case, retry: Retry, affordable: Callable[[], bool]) -> Case:
    """Greedily, sizes first. A retry crops arrays, and solves the assumptions again."""
    tries, improved = 0, True
    while improved:
        improved, best = False, complexity(case)
        sizes = case.symbols.sizes
        for key in sorted(case.values, key=lambda key: key.name not in sizes and key.role != "outcomes"):
            for place in range(len(_entries(case.values.get(key, 0)))):
                for value in _simpler(case, key, place):
                    if (tries := tries + 1) > MAX_TRIES or not affordable():
                        return case
                    smaller = retry({**case.values, key: value})
                    if smaller is None and key.name in sizes:
                        # Cropping may have left only the zeros.
                        smaller = retry({k: v for k, v in case.values.items() if k.name in sizes} | {key: value})
                    if smaller is not None and (score := complexity(smaller)) < best:
                        case, best, improved = smaller, score, True
                        break
    return case


def _simpler(case: Case, key: Key, place: int) -> Iterator[Value]:
    if key not in case.values or key in case.given or place >= len(entries := _entries(case.values[key])):
        return
    value, entry, domain = case.values[key], entries[place], case.domain(key)
    height, width = arrays.shape(value)
    if not place and type(value) is arrays.Matrix:
        wholes = (simple for simple in _simple_arrays(height, width) if domain.contains(simple))
        yield from (simple for simple in wholes if _total(simple) < _total(value))
    nearby = [fmpq(round(float(entry) * q), q) for q in (1, 2, 4, 10)] if _is_modest(entry) else []
    options = [acb(0, 1)] * (type(entry) is acb) + [
        *_SIMPLE,
        *nearby,
        *([entry // 2, entry - 1] if type(entry) is int else []),
    ]
    tried: list[Value] = []
    for option in sorted(options, key=_cost):
        option = int(option.p) if type(option) is fmpq and option.q == 1 else option
        if _cost(option) < _cost(entry) and option not in tried:
            tried.append(option)
            changed = list(entries)
            changed[place] = option
            if {"symmetric", "positive-definite", "positive-semidefinite"} & set(domain.traits):
                changed[place % width * width + place // width] = option
            if domain.contains(candidate := arrays.shaped_like(value, changed)):
                yield candidate


def _simple_arrays(height: int, width: int) -> Iterator[Value]:
    """To replace a whole array in one step. A vector's later entries are an unnamed function's simpler terms."""
    yield arrays.matrix([[0] * width] * height)
    if width == 1:
        for place in range(height - 1, max(height - 7, -1), -1):
            yield arrays.column([int(i == place) for i in range(height)])
        return
    yield arrays.matrix([[int(i == j) for j in range(width)] for i in range(height)])
    yield arrays.matrix([[(i + 1) * (i == j) for j in range(width)] for i in range(height)])
    yield arrays.matrix([[1 + (i == j) for j in range(width)] for i in range(height)])


def _is_modest(entry: Value) -> bool:
    return type(entry) in (fmpq, arb) and bool(abs(entry) < 10**6)
