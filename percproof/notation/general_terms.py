"""The general term of a pattern whose first terms are written short, as in 1 + x + ... + x^n/n!.

The last term that is shown is the model. Each number in it may count up or down, and a guess must give all the others.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise, product
from math import factorial

from percproof.expr.binding import substitute
from percproof.expr.linear import Linear, from_linear, linear, minus, plus, tidied
from percproof.expr.tree import INFINITY, ONE, Expr, Path, fn, joined, literal, node, num

Monomial = tuple[Fraction, dict[Expr, Linear]]  # a coefficient, and the power of each other factor

_STEPS = (0, 1, -1, 2)
_MOST_PLACES, _MOST_NODES, _LARGEST = 4, 240, 64
_FACTORIALS = {Fraction(factorial(count)): count for count in range(2, 13)}


def general_term(first: tuple[Expr, ...], last: tuple[Expr, ...], index: Expr) -> tuple[Expr, Expr] | None:
    """The term number `index`, counted from 0, and the number of the last."""
    # Equal trees may stand in different places, and the result is made of their parts.
    return _general_term(first, last, index, tuple(part.span for term in (*first, *last) for part in term.walk()))


@lru_cache(maxsize=256)
def _general_term(
    first: tuple[Expr, ...], last: tuple[Expr, ...], index: Expr, _spans: object
) -> tuple[Expr, Expr] | None:
    if sum(1 for term in (*first, *last) for _ in term.walk()) > _MOST_NODES:
        return None
    known = [one for term in (*first, *last) if (one := _monomial(term))]
    if len(known) < len(first) + len(last):
        return None
    if len(first) > 2 and (found := _geometric(first[0], known[: len(first)], known[len(first) :], index)):
        return found
    for model in _models((first + last)[-1], is_signed=not last):
        places = list(_places(model, ()))
        if len(places) > _MOST_PLACES:
            continue
        for end in _ends(places) if last else [{"": Fraction(len(first) - 1)}]:
            numbers = [*map(num, range(len(first))), *(_back(end, at) for at in reversed(range(len(last))))]
            for body in _guesses(model, places, end, index):
                body = node("mul", _sign(first, index), body) if _alternates(first) and not last else body
                terms = (_monomial(substitute(body, {index.name: number})) for number in numbers)
                if all(term == wanted for term, wanted in zip(terms, known, strict=True)):
                    return body, from_linear(end) if last else INFINITY
    return None


def _back(end: Linear, count: int) -> Expr:
    return from_linear(minus(end, {"": Fraction(count)}))


def _alternates(terms: tuple[Expr, ...]) -> bool:
    return all((one.op == "neg") != (other.op == "neg") for one, other in pairwise(terms))


def _sign(terms: tuple[Expr, ...], index: Expr) -> Expr:
    return node("pow", num(-1), node("add", index, ONE) if terms[0].op == "neg" else index)


def _models(term: Expr, *, is_signed: bool) -> Iterator[Expr]:
    """The term, and the same with a number that may be a factorial written as one."""
    for model in [term, term.args[0]] if is_signed and term.op == "neg" else [term]:
        yield model
        for path, part in model.paths():
            if part.op == "div" and (count := _FACTORIALS.get(literal(part.args[1]) or Fraction(0))):
                yield model.replaced((*path, 1), fn("factorial", num(count)))


def _places(tree: Expr, path: Path, *, counts: bool = False) -> Iterator[tuple[Path, Linear]]:
    """The numbers, indices, powers and the like. `counts` is for a place that only an integer can take."""
    form = linear(tree)
    if form is not None and (counts or set(form) <= {"", *"kmnN"}):
        yield from [(path, form)] * ((tree != ONE and tree != num(-1)) or counts)
        return
    for at, child in enumerate(tree.args):
        is_integer = tree.op == "sym" or (tree.op == "pow" and at == 1) or tree.name in ("factorial", "binom")
        yield from _places(child, (*path, at), counts=is_integer)


def _ends(places: list[tuple[Path, Linear]]) -> Iterator[Linear]:
    seen: list[Linear] = []
    for (_, form), step, start in product(places, (1, 2), range(3)):
        end = {name: value / step for name, value in minus(form, {"": Fraction(start)}).items()}
        if set(end) - {""} and end not in seen and all(value.denominator == 1 for value in end.values()):
            seen.append(end)
            yield end


def _guesses(model: Expr, places: list[tuple[Path, Linear]], end: Linear, index: Expr) -> Iterator[Expr]:
    """The plainest first."""
    to_go = minus(end, {index.name: Fraction(1)})
    moves = {step: {name: step * one for name, one in to_go.items()} for step in _STEPS if step}
    counting = [(path, {step: from_linear(minus(form, move)) for step, move in moves.items()}) for path, form in places]
    for steps in sorted(product(_STEPS, repeat=len(places)), key=lambda steps: sum(map(abs, steps)))[1:]:
        body = model
        for (path, by_step), step in zip(counting, steps, strict=True):
            if step:
                body = body.replaced(path, by_step[step])
        yield body


def _geometric(start: Expr, first: list[Monomial], last: list[Monomial], index: Expr) -> tuple[Expr, Expr] | None:
    ratios = [_times(later, _power(earlier, -1)) for earlier, later in pairwise(first)]
    coefficient, powers = ratio = ratios[0]
    if any(other != ratio for other in ratios) or ratio == (1, {}) or len(last) > 1:
        return None
    factors = [base if power == {"": 1} else node("pow", base, from_linear(power)) for base, power in powers.items()]
    base = joined("mul", [num(coefficient)] * (coefficient != 1) + factors)
    ends = [num(count) for count in range(len(first), _LARGEST) if [_times(first[0], _power(ratio, count))] == last]
    return None if last and not ends else (node("mul", node("pow", base, index), start), ends[0] if last else INFINITY)


def _monomial(tree: Expr) -> Monomial | None:
    """None for 0, and for what is undefined or too large."""
    return _of_tidy(tidied(tree))


def _of_tidy(tree: Expr) -> Monomial | None:
    if (value := literal(tree)) is not None:
        return (value, {}) if value else None
    if tree.op == "identity" or (tree.op == "sym" and tree.name == "I"):
        return Fraction(1), {}
    if tree.name == "factorial" and (size := literal(tree.args[0])) is not None:
        return (Fraction(factorial(int(size))), {}) if size.denominator == 1 and 0 <= size < _LARGEST else None
    if tree.op == "pow" and (power := linear(tree.args[1])) is not None:
        if set(power) <= {""} and abs(count := power.get("", Fraction(0))) <= _LARGEST and count.denominator == 1:
            base = _of_tidy(tree.args[0])
            return (
                _power(base, int(count))
                if base and abs(base[0].numerator) * base[0].denominator < 2**_LARGEST
                else None
            )
        return Fraction(1), {tree.args[0]: power}
    if tree.op not in ("neg", "mul", "dot", "div"):
        return Fraction(1), {tree: {"": Fraction(1)}}
    whole: Monomial = Fraction(-1 if tree.op == "neg" else 1), {}
    for at, factor in enumerate(map(_of_tidy, tree.args)):
        if factor is None:
            return None
        whole = _times(whole, _power(factor, -1) if tree.op == "div" and at else factor)
    return whole


def _power(base: Monomial, count: int) -> Monomial:
    powers = {factor: {name: count * one for name, one in power.items()} for factor, power in base[1].items()}
    return base[0] ** count, powers if count else {}


def _times(left: Monomial, right: Monomial) -> Monomial:
    powers = left[1] | {factor: plus(left[1].get(factor, {}), power) for factor, power in right[1].items()}
    return left[0] * right[0], {factor: power for factor, power in powers.items() if power}
