"""Runs a function and evaluates a formula on the same inputs, which the numeric engine draws and shrinks."""

from collections import Counter
from collections.abc import Callable, Mapping
from inspect import Parameter
from typing import Any

import numpy as np
from flint import ctx, fmpq
from msgspec import Struct

from percproof.engines.numeric import arrays
from percproof.engines.numeric.case import Case, to_python
from percproof.engines.numeric.frames import Key
from percproof.engines.numeric.meter import NoValue, Undefined, Unsupported
from percproof.engines.numeric.problem import WORK_PER_CASE, NumericProblem
from percproof.engines.numeric.sampling import STYLES, Sampler
from percproof.engines.numeric.scalars import Value
from percproof.engines.numeric.shrinking import complexity, shrink
from percproof.errors import UsageError
from percproof.expr.binding import free_names, substitute
from percproof.expr.tree import Expr, node, num
from percproof.goals import Budget
from percproof.matching.binding import Argument, Binding, indices_in
from percproof.matching.names import axes

_STYLES = [style for style in STYLES if style != "large"]  # there, faithful floating-point code overflows
_GRID = 1024  # sums and products of its multiples are exact in floating point too, so a tie stays a tie
_DOUBLE_BITS = 53
_WORK = 10 * WORK_PER_CASE
_ENOUGH_MISMATCHES = 12


class Mismatch(Struct, frozen=True):
    inputs: Mapping[str, Any]
    expected: Any
    outcome: str
    error: Exception | None = None

    def __str__(self) -> str:
        inputs = ", ".join(f"{name} = {_shown(value)}" for name, value in self.inputs.items())
        return f"  input     {inputs or 'none'}\n  formula   {_shown(self.expected)}\n  function  {self.outcome}"


class Match:
    def __init__(self, binding: Binding, function: Callable[..., Any], rtol: float, atol: float) -> None:
        self.binding, self.function, self.rtol, self.atol = binding, function, rtol, atol
        self.problem = NumericProblem(binding.goal, node("and", binding.value, *binding.unused), (), 0)

    def smallest_mismatch(self, budget: Budget) -> Mismatch | None:
        found: dict[Case, Mismatch] = {}
        valid, reasons = 0, Counter[str]()
        for number in range(10 * budget.cases):
            if valid == budget.cases or len(found) == _ENOUGH_MISMATCHES or self.problem.spent > budget.cases * _WORK:
                break
            try:
                case = self._drawn(Sampler(budget.seed, number, _STYLES[number % len(_STYLES)]))
                found |= {case: mismatch} if (mismatch := self._compare(case)) else {}
                valid += 1
            except NoValue as error:
                reasons[str(error)] += 1
        if found:
            return self._shrunk(found, budget)
        if valid < budget.cases:
            reason = reasons.most_common(1)[0][0] if reasons else "it takes too much work"
            raise UsageError(f"the formula could be evaluated on only {valid} of {budget.cases} inputs: {reason}")
        return None

    def _drawn(self, sampler: Sampler) -> Case:
        """On the grid, as far as the conditions allow."""
        rough = Case(self.problem.symbols, sampler)
        self._evaluate(rough)
        return Case(self.problem.symbols, sampler, None, {key: _on_grid(v) for key, v in rough.values.items()})

    def _shrunk(self, found: dict[Case, Mismatch], budget: Budget) -> Mismatch:
        def retry(values: Mapping[Key, Value]) -> Case | None:
            case = Case(self.problem.symbols, Sampler(budget.seed, 0, "naturals"), None, values)
            try:
                found.update({case: mismatch} if (mismatch := self._compare(case)) else {})
            except NoValue:
                return None
            return case if mismatch else None

        with self.problem.metered(_WORK):
            return found[shrink(min(found, key=complexity), retry, lambda: True)]

    def _evaluate(self, case: Case) -> tuple[dict[str, Any], Any]:
        """The function's inputs, and what it should return."""
        with self.problem.metered(_WORK):
            self.problem.prepare(case, build=True)
            expected = _floats(_value(self.binding.value, case))
            for statement in self.binding.unused:
                case.evaluate(statement)
            if any(key.role != "value" for key in case.values):
                raise Unsupported("it depends on a distribution, which no array stands for")
            inputs = {argument.parameter.name: self._input(argument, case) for argument in self.binding.arguments}
            case.validate()
        if not np.isfinite(expected).all():
            raise Undefined("its value is not finite")
        return inputs, expected

    def _compare(self, case: Case) -> Mismatch | None:
        inputs, expected = self._evaluate(case)
        try:
            with np.errstate(all="ignore", over="raise"):
                actual = _numbers(self._call(inputs))
        except (FloatingPointError, OverflowError):
            raise Undefined("the function overflows") from None
        except Exception as error:
            return Mismatch(inputs, expected, f"raised {error!r}", error)
        if actual.squeeze().shape != expected.squeeze().shape:
            return Mismatch(inputs, expected, f"{_shown(actual)}, of shape {actual.shape} and not {expected.shape}")
        if np.allclose(actual.squeeze(), expected.squeeze(), self.rtol, self.atol):
            return None
        self._require_stable(case)
        return Mismatch(inputs, expected, _shown(actual))

    def _require_stable(self, case: Case) -> None:
        """Where double precision spoils the formula as it is written, a difference is not the function's fault."""
        with self.problem.metered(_WORK), ctx.workprec(_DOUBLE_BITS):
            _value(self.binding.value, case)  # raises Imprecise unless about nine digits survive

    def _call(self, inputs: Mapping[str, Any]) -> Any:
        copies = {name: value.copy() if isinstance(value, np.ndarray) else value for name, value in inputs.items()}
        parameters = [argument.parameter for argument in self.binding.arguments]
        leading = [copies.pop(p.name) for p in parameters if p.kind == Parameter.POSITIONAL_ONLY]
        return self.function(*leading, **copies)

    def _input(self, argument: Argument, case: Case) -> Any:
        symbol, symbols = argument.symbol, self.problem.symbols
        if argument.whole:
            value = _family(symbol, case)
        else:
            value = _member(Key("value", symbol.name, tuple(to_python(case.evaluate(i)) for i in symbol.args)), case)
        if case.domain(Key("value", symbol.name)).kind != "integer":
            return value[()]
        if symbol.name in symbols.indices and symbol.name in free_names(*indices_in(self.binding.value)):
            return int(value) - _first_index(symbol, case)
        return value.astype(int) if value.ndim else int(value)


def _value(tree: Expr, case: Case) -> Any:
    if tree.op != "forall":
        return to_python(case.evaluate(tree))
    letter, body, *limits = tree.args
    low, high = (to_python(case.evaluate(limit)) for limit in limits)
    return [_value(substitute(body, {letter.name: num(index)}), case) for index in range(low, high + 1)]


def _member(key: Key, case: Case) -> Any:
    """The engine takes an array of size 1 for a scalar, so its shape comes from its declaration."""
    rank = len(case.symbols.variable(key.name).shape)
    return _floats(to_python(case.value(key))).reshape(case.domain(key).shape[:rank])


def _family(symbol: Expr, case: Case) -> Any:
    """From index 1, or from a lower one that the formula uses, to the highest that it uses."""
    used = [key.indices for key in case.values if key.name == symbol.name]
    if not used:
        raise Undefined("an array is empty")
    starts, ends = np.minimum(np.min(used, axis=0), 1), np.max(used, axis=0)
    shape = (ends - starts + 1).tolist()
    members = np.array(
        [_member(Key("value", symbol.name, tuple((starts + at).tolist())), case) for at in np.ndindex(*shape)]
    )
    return np.moveaxis(members.reshape(*shape, *members.shape[1:]), axes(symbol), range(len(shape)))


def _first_index(letter: Expr, case: Case) -> int:
    """An index is passed as a position in an array, which counts from 0."""
    return min(case.domain(Key("value", letter.name)).integer_ends()[0] or 0, 1)


def _on_grid(value: Value) -> Value:
    entries = [fmpq(round(float(e) * _GRID), _GRID) if type(e) is fmpq else e for e in arrays.entries(value)]
    return arrays.shaped_like(value, entries)


def _floats(value: Any) -> Any:
    try:
        numbers = np.array(value, dtype=complex)
    except OverflowError:
        raise Undefined("its value is too large for floating point") from None
    return numbers if numbers.imag.any() else numbers.real.copy()


def _numbers(result: Any) -> Any:
    if result is None:
        raise TypeError("it returned None")
    array = np.asarray(result)
    return array if array.dtype.kind in "fc" else array.astype(float)


def _shown(value: Any) -> str:
    return repr(np.asarray(value).tolist())
