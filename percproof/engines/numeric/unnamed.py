"""An unnamed smooth function is a combination of fixed terms, so its coefficients can be drawn, solved for and shrunk
like any other values."""

from collections.abc import Callable, Sequence
from functools import cache, reduce
from operator import add, mul

from flint import fmpq

from percproof.engines.numeric.domains import Domain
from percproof.engines.numeric.functions import apply, floor
from percproof.engines.numeric.meter import Unsupported, meter
from percproof.engines.numeric.scalars import Infinity, Value, divide

# How a term is written, with {0}, {1}, ... for the arguments, and how it is computed.
Term = tuple[str, Callable[[Sequence[Value]], Value]]


def _monomial(*places: int) -> Term:
    first, rest = places[0] if places else None, places[1:]

    def compute(xs: Sequence[Value]) -> Value:
        product = 1 if first is None else xs[first]
        for place in rest:
            product = product * xs[place]
        return product

    factors = (
        f"{{{place}}}" + f"^{count}" * (count > 1) for place in sorted(set(places)) if (count := places.count(place))
    )
    return " ".join(factors), compute


def _ridge(name: str, count: int, first: int) -> Term:
    slopes = [fmpq(1, first + place) for place in range(count)]
    text = " + ".join(f"{{{place}}}" + f"/{slope.q}" * (slope != 1) for place, slope in enumerate(slopes))
    if count == 1:
        return f"{name}({text})", lambda xs: apply(name, xs[0] * slopes[0])
    return f"{name}({text})", lambda xs: apply(name, reduce(add, map(mul, xs, slopes)))


@cache
def terms(count: int) -> list[Term]:
    """For a function of `count` numbers. Simple terms come last, so they are the last that shrinking removes."""
    products = [_monomial(i, j) for i in range(count) for j in range(i, min(count, i + 2))]
    cubes = [_monomial(i, i, (i + 1) % count) for i in range(min(count, 2))]
    return [
        _ridge("exp", count, 3),
        _ridge("sin", count, 1),
        *cubes,
        *products,
        *map(_monomial, range(count)),
        _monomial(),
    ]


class UnnamedTerms:
    """The terms at one point. Each is computed when first needed, and serves every entry of the function's value."""

    def __init__(self, arguments: Sequence[Value]) -> None:
        self.arguments, self.terms = arguments, terms(len(arguments))
        self.values: list[Value] = [None] * len(self.terms)

    def combination(self, coefficients: Sequence[Value], domain: Domain) -> Value:
        meter.spend(4 * len(coefficients))
        values, total = self.values, 0
        for place in reversed(range(len(values))):  # so that the sum stays exact for as long as it can
            if (coefficient := coefficients[place]) != 0:
                if values[place] is None:
                    values[place] = self.terms[place][1](self.arguments)
                total = values[place] * coefficient + total
        return total if domain.is_free() and domain.kind != "integer" else _within(total, domain)


def _within(free: Value, domain: Domain) -> Value:
    low, high = _ends(domain)
    if domain.values or domain.traits or (domain.kind == "integer" and (low is not None or high is not None)):
        raise Unsupported("an unnamed function with such values is not implemented")
    if low is not None and high is not None:
        return low + (high - low) * (1 + divide(free, 1 + free * free) * fmpq(19, 10)) * fmpq(1, 2)
    if low is not None or high is not None:
        return low + (free * free + fmpq(1, 8)) if high is None else high - (free * free + fmpq(1, 8))
    return floor(free) if domain.kind == "integer" else free


def formula(coefficients: Sequence[str], letters: Sequence[str], domain: Domain, show: Callable[[Value], str]) -> str:
    parts = []
    for coefficient, (text, _) in reversed(list(zip(coefficients, terms(len(letters)), strict=True))):
        if coefficient != "0":
            factor = {"1": "", "-1": "-"}.get(coefficient, f"{coefficient} ") if text else coefficient
            parts.append(factor + text.format(*letters))
    free = " + ".join(parts).replace("+ -", "- ") or "0"
    low, high = _ends(domain)
    if low is not None and high is not None:
        return f"{show(low)} + {show(high - low)} (1/2 + 0.95 u/(1 + u^2)), where u = {free}"
    if low is not None or high is not None:
        return f"{show(low + fmpq(1, 8))} + ({free})^2" if high is None else f"{show(high - fmpq(1, 8))} - ({free})^2"
    return f"floor({free})" if domain.kind == "integer" else free


def _ends(domain: Domain) -> list[Value]:
    return [None if type(end) is Infinity else end for end in (domain.low, domain.high)]
