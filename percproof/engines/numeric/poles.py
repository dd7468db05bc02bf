"""The search for isolated values at which a side is undefined, which drawn cases seldom hit."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

from percproof.engines.numeric.case import Case
from percproof.engines.numeric.meter import Imprecise, NoValue
from percproof.engines.numeric.problem import NumericProblem
from percproof.engines.numeric.sampling import Sampler
from percproof.expr.binding import substitute
from percproof.expr.tree import BINDERS, ZERO, Expr, fn, literal, node, rel
from percproof.goals import Goal

_MAX_PLACES = 8
_STYLES = ("generic", "unit", "naturals")
_WORK = 4_000
_KINKED = ("abs", "sgn", "sqrt", "root", "norm", "floor", "ceil")
_POSITIVE = {("const", "e"), ("const", "pi"), ("fn", "exp"), ("fn", "cosh")}
_POLES = {"tan": "cos", "sec": "cos", "cot": "sin", "csc": "sin", "coth": "sinh", "csch": "sinh"}


def has_pole(goal: Goal, problem: NumericProblem, seed: int) -> bool:
    """Solves for the zeros of each divisor, and of whatever else must not vanish, and evaluates the sides there."""
    matrices = {variable.name for variable in goal.variables if len(variable.shape) == 2}
    for place in islice(dict.fromkeys(_critical(problem.conclusion, matrices, False)), _MAX_PLACES):
        at_zero = NumericProblem(Goal(goal.statement, goal.variables), problem.conclusion, problem.assumptions, 0)
        at_zero.assumptions.append(rel(place, "=", ZERO))
        for number, style in enumerate(_STYLES):
            case = Case(at_zero.symbols, Sampler(seed, number, style))
            with suppress(NoValue):
                with at_zero.metered(_WORK):
                    at_zero.prepare(case, build=True)
                try:
                    at_zero.attempt(case, _WORK)
                except Imprecise:  # at an irrational zero, which is only a ball
                    return True
            if at_zero.has_gaps:
                return True
    return False


def _critical(tree: Expr, matrices: set[str], differentiated: bool) -> Iterator[Expr]:
    if not tree.free:
        return
    inner = [_critical(child, matrices, differentiated or tree.op == "diff") for child in tree.args]
    if tree.op in BINDERS:
        name, ends = tree.args[0].name, tree.args[2:] if tree.op in ("sum", "prod", "subs") else ()
        for part in inner.pop(1):
            yield from (substitute(part, {name: end}) for end in ends) if name in part.free else [part]
    place = _kink(tree) if differentiated else None
    if (place := _divisor(tree, matrices) or place) and place.free and not _is_positive(place):
        yield place
    yield from chain(*inner)


def _divisor(tree: Expr, matrices: set[str]) -> Expr | None:
    if tree.op == "pow" and ((power := literal(tree.args[1])) is None or power < 0):
        return fn("det", tree.args[0]) if power == -1 and tree.args[0].free & matrices else tree.args[0]
    if tree.op == "fn" and tree.name in _POLES:
        return fn(_POLES[tree.name], *tree.args)
    return tree.args[1] if tree.op == "div" else tree.args[0] if (tree.op, tree.name) == ("fn", "log") else None


def _kink(tree: Expr) -> Expr | None:
    if tree.op == "rel" or (tree.op == "fn" and tree.name in ("max", "min") and len(tree.args) == 2):
        return node("add", tree.args[0], node("neg", tree.args[1]))
    is_root = tree.op == "pow" and tree.args[1].op == "div"
    return tree.args[0] if is_root or (tree.op == "fn" and tree.name in _KINKED) else None


def _is_positive(tree: Expr) -> bool:
    """Plainly, so that no time goes on the zeros of 1 + e^x."""
    if tree.op in ("add", "mul", "div"):
        return all(map(_is_positive, tree.args))
    if tree.op in ("pow", "sum"):
        return _is_positive(tree.args[tree.op == "sum"])
    return bool(literal(tree) and tree.op == "num") or (tree.op, tree.name) in _POSITIVE
