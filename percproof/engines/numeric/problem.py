"""A goal as conclusions under assumptions, and the evaluation of one case."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction

from flint import ctx

from percproof.engines.numeric.assumptions import Experience, check, establish
from percproof.engines.numeric.case import Case
from percproof.engines.numeric.frames import Key
from percproof.engines.numeric.independence import unstated
from percproof.engines.numeric.meter import ShapeClash, Undefined, meter
from percproof.engines.numeric.power_series import as_polynomials
from percproof.engines.numeric.relations import Comparison, compare
from percproof.engines.numeric.sampling import STYLES, Sampler
from percproof.engines.numeric.symbols import Symbols
from percproof.expr.binding import free_names
from percproof.expr.definitions import signature, slots
from percproof.expr.tree import EXPECTATIONS, INFINITY, ONE, TWO, Expr, fn, literal, node, rel
from percproof.goals import Goal

WORK_PER_CASE = 30_000
BITS = 256
CAREFUL_BITS = 4096
_THRESHOLDS = ("<", "<=", ">", ">=", "!=", "abs", "max", "min", "sgn", "floor", "ceil")


class NumericProblem:
    """`direction` is 0 for a plain statement, and otherwise says which side of an implication was assumed."""

    def __init__(self, goal: Goal, conclusion: Expr, premises: Sequence[Expr], direction: int) -> None:
        conclusion = as_polynomials(conclusion, [*goal.assumptions, *premises], goal.variables)
        self.conclusion, self.direction = conclusion, direction
        self.written = goal.statement.free
        conditions = [*dict.fromkeys(part for tree in (*goal.assumptions, *premises) for part in _flattened(tree))]
        conditions = [_as_far_as_needed(tree, conclusion) for tree in conditions]
        self.symbols = Symbols([conclusion, *conditions], goal.variables)
        self.ties_random_variables = False  # by an equation, which drawn ones meet only by being constant
        if any(tree.has(*EXPECTATIONS) for tree in (conclusion, *conditions)):
            random = self.symbols.scope.random
            self.ties_random_variables = any(tree.name == "=" and _bare_names(tree) & random for tree in conditions)
            conditions = [self._almost_surely(tree) for tree in conditions]
        self.assumptions = sorted(conditions, key=self._urgency)
        self.equations = [part for tree in conditions for part in tree.walk() if part.op == "rel" and part.name == "="]
        self.analytic = self.symbols.lawful or any(map(_is_analytic, (conclusion, *conditions)))
        self.extended = False
        self.spent = 0
        self.has_gaps = False  # a side was undefined in some case that met the assumptions
        self._past: dict[Expr, Experience] = {}

    @property
    def presumes_independence(self) -> bool:
        return unstated((self.conclusion, *self.assumptions), self.symbols.scope)

    @property
    def presumes_smoothness(self) -> bool:
        """Unnamed functions are drawn smooth. An O term or a limit may need any number of derivatives."""
        for name in self.conclusion.free:
            if (known := self.symbols.variable(name).derivatives) is not None:
                is_local = self.conclusion.has("order") or any(
                    name in part.free for part in self.conclusion.find("limit")
                )
                if is_local or _depth(self.conclusion, name) - 1 > max(known, 0):
                    return True
        return False

    @property
    def landmarks(self) -> list[Fraction]:
        return _landmarks(self.conclusion) if self.has_threshold else []

    @property
    def has_threshold(self) -> bool:
        """Whether it is quick to evaluate, and may hold in one region and fail in the next."""
        parts = self.conclusion.walk()
        return not self.analytic and any(part.name in _THRESHOLDS and part.op in ("rel", "fn") for part in parts)

    @property
    def styles(self) -> tuple[str, ...]:
        # Far out, a ball cannot tell tanh(x) = 1 from a near miss, and integrals and series are slow to settle.
        return tuple(style for style in STYLES if style != "large") if self.equations or self.analytic else STYLES

    def _almost_surely(self, condition: Expr) -> Expr:
        return (
            rel(node("prob", condition), "=", ONE) if _bare_names(condition) & self.symbols.scope.random else condition
        )

    def _urgency(self, condition: Expr) -> tuple[bool, bool]:
        """Sizes are settled before the arrays that they shape, and a variance before the mean that leaves it alone."""
        return not condition.free <= self.symbols.sizes | self.symbols.indices, not condition.has("variance")

    @contextmanager
    def metered(self, work: int, careful: bool = False) -> Iterator[None]:
        meter.reset(work, careful=careful, imaginary=self.symbols.imaginary)
        meter.extended = self.extended
        before, ctx.prec = ctx.prec, BITS if not careful else 2 * BITS if self.analytic else CAREFUL_BITS
        try:
            yield
        finally:
            ctx.prec = before
            self.spent += work - meter.work
            meter.total += work - meter.work

    def prepare(self, case: Case, build: bool) -> None:
        for name in self.symbols.companions:
            case.value(Key("value", name))
        if not self.assumptions:
            return
        if build and isinstance(case.source, Sampler):
            establish(self.assumptions, case, case.source, self._past)
        else:
            check(self.assumptions, case)

    def attempt(self, case: Case, work: int, careful: bool = False) -> Comparison:
        """With care, nothing is changed, the precision is high and each estimate is made twice."""
        with self.metered(work, careful):
            try:
                self.prepare(case, build=not careful)
                result = self._compared(case)
            except ShapeClash as clash:
                if any(case.values.get(Key("value", name)) == 1 for name in self.symbols.dimensions):
                    # An array of size 1 has lost its shape.
                    raise Undefined(str(clash)) from None
                raise
            if careful or case.unchecked:
                case.validate()
            result.certain = result.certain and not meter.estimated
            return result

    def _compared(self, case: Case) -> Comparison:
        try:
            return compare(self.conclusion, case)
        except Undefined:
            if not self.has_gaps and not case.given:  # a model's world may simply lack a value
                if case.unchecked:
                    case.validate()
                self.has_gaps = True
            raise

    def is_functional(self) -> bool:
        """Whether an assumed equation may be meant for all values of a variable that the conclusion varies, as
        y = x^2 is before dy/dx = 2x, or a recurrence before a later term. At one point only, it would give a false
        counterexample."""
        for part in self.conclusion.find("diff", "antiderivative", "order", "integral", "limit"):
            variable, body = part.args[:2] if part.op in ("integral", "limit") else part.args[1::-1]
            for equation in self.equations:
                others = equation.free - variable.free
                within = (others if part.op == "order" else others & body.free) - self.symbols.sizes
                if variable.free & equation.free and within and not _is_settled_at_a_point(part, within, equation):
                    return True
        wanted = _uses(self.conclusion)
        for uses in (_uses(tree) for tree in self.assumptions if tree.op == "rel" and tree.name == "="):
            if any(len(own) > 1 and wanted.get(name, set()) - own for name, own in uses.items()):
                return True
        return False


def _is_settled_at_a_point(part: Expr, names: frozenset[str], equation: Expr) -> bool:
    """Whether the equation has this very term, or derivatives of its functions that are as high."""
    if part.op != "order" and part in equation.find(part.op):
        return True
    return part.op == "diff" and all(0 < _depth(part, name) <= _depth(equation, name) for name in names)


def _depth(tree: Expr, function: str) -> int:
    """One more than the order of the function's highest derivative, or 0 if it is never applied."""
    if function not in tree.free:
        return 0
    inner = max((_depth(child, function) for child in tree.args), default=0)
    return (
        max(inner, 1)
        if tree.op == "call" and tree.args[0].name == function
        else inner + (tree.op == "diff" and inner > 0)
    )


def _uses(tree: Expr) -> dict[str, set[tuple[Expr, ...]]]:
    """For each family and function, its indices or arguments where those have a free symbol."""
    found: dict[str, set[tuple[Expr, ...]]] = {}
    for part in tree.find("sym", "call"):
        if free_names(*slots(part)) & tree.free:
            found.setdefault(signature(part)[0], set()).add(slots(part))
    return found


def _as_far_as_needed(condition: Expr, conclusion: Expr) -> Expr:
    """A condition on all the terms of a sequence, cut off past the last that the conclusion can read."""
    if condition.op != "forall" or condition.args[3] != INFINITY:
        return condition
    indices = [index for symbol in conclusion.find("sym") if symbol.name in condition.free for index in symbol.args]
    indices += [total.args[3] for total in conclusion.find("sum", "prod")]
    known = [index for index in dict.fromkeys(indices) if index.free <= conclusion.free and index != INFINITY]
    if not known or condition.has("call"):
        return condition
    return condition.replaced((3,), node("add", fn("max", condition.args[2], *known), TWO))


def problems(goal: Goal) -> list[NumericProblem]:
    """One for a statement or an implication, and one for each direction of an equivalence."""
    statement, premises = goal.statement, []
    while statement.op == "implies":
        premises.append(statement.args[0])
        statement = statement.args[1]
    if statement.op != "iff":
        return [NumericProblem(goal, statement, premises, int(bool(premises)))]
    left, right = statement.args
    return [NumericProblem(goal, right, [*premises, left], 1), NumericProblem(goal, left, [*premises, right], -1)]


def _flattened(tree: Expr) -> list[Expr]:
    return [part for child in tree.args for part in _flattened(child)] if tree.op == "and" else [tree]


def _bare_names(tree: Expr) -> frozenset[str]:
    """The names that occur outside every expectation."""
    if tree.op in EXPECTATIONS:
        return frozenset()
    return frozenset([tree.name] if tree.op == "sym" else ()).union(*map(_bare_names, tree.args))


def _landmarks(conclusion: Expr) -> list[Fraction]:
    """The largest and smallest number of a statement, if they are unusual."""
    parts = list(conclusion.walk())
    written = [literal(part) for part in parts if part.op == "num" and len(part.name) < 40]
    numbers = [Fraction(1), *filter(None, written)]
    for power in (part for part in parts if part.op == "pow"):
        base, exponent = map(literal, power.args)
        if base and exponent and exponent.denominator == 1 and abs(exponent) <= 100 and abs(base) <= 1000:
            numbers.append(abs(base) ** int(exponent))
    return sorted({mark for mark in (min(numbers), max(numbers)) if not 1 / 4 <= mark <= 4})


def _is_analytic(tree: Expr) -> bool:
    return tree.has("integral", "antiderivative") or (tree.has("const") and INFINITY in tree.walk())
