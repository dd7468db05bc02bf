"""A failing case in the author's symbols."""

from collections.abc import Iterator, Mapping, Sequence
from math import prod

from flint import acb, arb, ctx, fmpq

from percproof.engines.numeric import arrays, unnamed
from percproof.engines.numeric.case import Case
from percproof.engines.numeric.decimals import has_decimal
from percproof.engines.numeric.frames import Key
from percproof.engines.numeric.independence import law_of
from percproof.engines.numeric.problem import NumericProblem
from percproof.engines.numeric.relations import Comparison
from percproof.engines.numeric.scalars import EXACT, Infinity, Value, divide, is_nonzero
from percproof.evidence import Witness
from percproof.expr.printing import to_latex
from percproof.expr.tree import Expr, node, num, sym

Family = Mapping[tuple[int, ...], Value]

MAX_SHOWN = 36


def show(value: Value, digits: int = 6) -> str:
    """Exact where that is short."""
    if type(value) is arrays.Identity:
        scale = show(value.scale, digits)
        return {"0": "0", "1": "I"}.get(scale, f"{scale} I")
    if type(value) is arrays.Matrix:
        if value.shape[1] == 1:
            return _listed([show(entry, digits) for entry in arrays.entries(value)])
        return _listed([_listed([show(entry, digits) for entry in row]) for row in value.rows])
    if type(value) is Infinity:
        return "infinity" if value.sign > 0 else "-infinity"
    if type(value) is acb:
        real, imaginary = show(value.real, digits), show(value.imag, digits)
        unit = {"1": "i", "-1": "-i"}.get(imaginary, f"{imaginary}i")
        return real if imaginary == "0" else unit if real == "0" else f"{real} + {unit}".replace("+ -", "- ")
    if type(value) in EXACT and fmpq(value).height_bits() <= (80 if fmpq(value).q == 1 else 20):
        return str(value)
    if not is_nonzero(value):
        return "0"
    mantissa, mark, exponent = arb(value).str(digits, radius=False).partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + mark + exponent


def _listed(items: Sequence[str]) -> str:
    return f"({', '.join(items if len(items) <= MAX_SHOWN else [*items[:MAX_SHOWN], '...'])})"


def both_sides(left: Value, right: Value, decimal: bool = False) -> tuple[str, str]:
    """With enough digits to differ. Where one side is written in decimals, so is the other."""
    gap = 0 if any(type(side) is Infinity or isinstance(side, arrays.Array) for side in (left, right)) else left - right
    if (decimal or type(gap) is arb) and arrays.Identity not in (type(left), type(right)):
        with ctx.workprec(256):
            left, right = (arrays.entrywise(_as_decimal, side) for side in (left, right))
    for digits in (6, 9, 12, 18, 30, 60):
        if (first := show(left, digits)) != (second := show(right, digits)):
            return first, second
    return show(left) + (f" + {show(gap)}".replace("+ -", "- ") if is_nonzero(gap) else ""), show(right)


def _as_decimal(entry: Value) -> Value:
    return arb(entry) if type(entry) is fmpq and entry.q != 1 else entry


def describe(problem: NumericProblem, case: Case, result: Comparison) -> Witness:
    decimal = has_decimal(problem.conclusion)
    left, right = ("", "") if result.left is None else both_sides(result.left, result.right, decimal)
    if problem.direction:
        failed = f"false: {left} against {right}" if left else "false"
        left, right = ("true", failed)[:: problem.direction]
    return Witness(values_in(problem, case), left, right)


def values_in(problem: NumericProblem, case: Case) -> dict[str, str]:
    """Those of the statement's symbols and their laws, and not unwritten sizes, or what only a side condition has."""
    laws = (problem.symbols.variable(name).law for name in problem.written)
    relevant = problem.written.union(*(law.free for law in laws if law))
    uses: dict[str, Expr] = {}
    for tree in (problem.conclusion, *problem.assumptions):
        for part in tree.walk():
            if part.op == "sym":
                uses.setdefault(part.name, part)
    shown: dict[str, str] = {}
    for role, name in dict.fromkeys(key[:2] for key in case.values if key.name in relevant):
        keys = [key for key in case.values if key[:2] == (role, name)]
        if role == "value" and name not in problem.symbols.companions:
            shown.update(_family(name, {key.indices: case.value(key) for key in keys}, uses.get(name)))
        elif role == "result":
            shown.update({_call(key): show(case.value(key)) for key in keys[:MAX_SHOWN]})
        elif role == "coefficients":
            shown.update(_functions(case, keys))
        elif role == "support":
            shown.update(_tables(case, keys))
    return shown


def _symbol(name: str, indices: Sequence[int]) -> Expr:
    return sym(name, *map(num, indices))


def _call(key: Key) -> str:
    arguments = (sym(r"\cdot") if isinstance(argument, tuple) else num(argument) for argument in key.part)
    return to_latex(node("call", _symbol(key.name, key.indices), *arguments))


def _family(name: str, members: Family, use: Expr | None) -> dict[str, str]:
    """As one entry, if the author wrote a general member and every index from 1 up is there."""
    ends = [max(places) for places in zip(*members, strict=False)]
    is_alike = all(len(place) == len(ends) for place in members)  # the letter may also stand by itself
    complete = is_alike and len(members) > 1 and min(map(min, members)) == 1 and len(members) == prod(ends)
    if not complete or use is None or not any(index.free for index in use.args):
        return {to_latex(_symbol(name, place)): show(members[place]) for place in sorted(members)[:MAX_SHOWN]}

    def nested(prefix: tuple[int, ...]) -> str:
        if len(prefix) == len(ends):
            return show(members[prefix])
        return _listed([nested((*prefix, place)) for place in range(1, ends[len(prefix)] + 1)])

    lettered = all(index.op == "sym" for index in use.args) and len(set(use.args)) == len(ends)
    return {to_latex(use if lettered else sym(name, *map(sym, "ijklmn"[: len(ends)]))): nested(())}


def _functions(case: Case, keys: list[Key]) -> Iterator[tuple[str, str]]:
    name = keys[0].name
    domain = case.domain(Key("value", name))
    for indices, count in dict.fromkeys((key.indices, key.part[0]) for key in keys):
        letters = ["x", "y", "z"][:count] if count <= 3 else [f"x{place + 1}" for place in range(count)]
        outputs = range(domain.shape[0] * domain.shape[1])
        rows = ([show(value) for value in case.coefficients(name, indices, count, output)] for output in outputs)
        formulas = [unnamed.formula(row, letters, domain, show) for row in rows]
        head = node("call", _symbol(name, indices), *map(sym, letters))
        yield to_latex(head), formulas[0] if len(formulas) == 1 else _listed(formulas)


def _tables(case: Case, keys: list[Key]) -> Iterator[tuple[str, str]]:
    """Dependent variables list their values in the order of the outcomes that they share."""
    scope, variable = case.symbols.scope, case.symbols.variable(keys[0].name)
    drawn = {key[1:3] for key in case.values if key.role == "support"}
    laws = [law_of(scope.variables[name], indices, scope) for name, indices in drawn]
    for indices in dict.fromkeys(key.indices for key in keys):
        law = law_of(variable, indices, scope)
        points = {key.part[0]: case.value(key) for key in sorted(keys) if key.indices == indices}
        shares = [case.values.get(law._replace(role="weight", part=(j,))) for j in range(case.value(law))]
        if None in shares:
            text = " or ".join(map(show, points.values()))
        else:
            text = ", ".join(
                f"{show(point)} with probability {show(divide(shares[j], sum(shares)))}" for j, point in points.items()
            )
        if laws.count(law) > 1:
            text += ", on shared outcomes in this order"
        places = map(num, indices) if indices else map(sym, "ijklmn"[: variable.name.count("#")])
        yield to_latex(sym(variable.name, *places)), text
