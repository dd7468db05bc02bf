"""One case: the values of a goal's free symbols, each chosen when it is first needed."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from numbers import Integral, Rational, Real
from typing import Any

from flint import acb

from percproof.engines.numeric import arrays, unnamed
from percproof.engines.numeric.domains import Domain
from percproof.engines.numeric.frames import Frame, Key, key_of
from percproof.engines.numeric.meter import Imprecise, Undefined, Unmet, Unsupported, meter
from percproof.engines.numeric.sampling import Sampler, Source
from percproof.engines.numeric.scalars import EXACT, Infinity, Value, exact, whole
from percproof.engines.numeric.symbols import Symbols
from percproof.expr.tree import Expr

World = Mapping[str, Any]

_DIGITS = {str(digit): digit for digit in range(10)}


class _Circular(Exception):
    """A bound needs the value that it bounds."""


class Case:
    """`preset` values are kept where they are allowed. `given` ones came from a model, and are never changed."""

    def __init__(
        self,
        symbols: Symbols,
        source: Source,
        world: World | None = None,
        preset: Mapping[Key, Value] | None = None,
        given: frozenset[Key] = frozenset(),
    ) -> None:
        self.symbols, self.source = symbols, source
        self.world, self.preset = world or {}, preset or {}
        self.given = set(given)
        self.world_number: int | None = None
        self.values: dict[Key, Value] = {}
        self.read: dict[Key, None] = {}  # since it was last cleared, in order
        self.unchecked = False  # a value was chosen or changed without regard to some bound
        self._choosing: set[Key] = set()

    def evaluate(self, tree: Expr) -> Value:
        return self.symbols.scope.compile(tree)(Frame(self))

    def value(self, key: Key) -> Value:
        value = self.values.get(key)
        if value is None:
            if key in self._choosing:
                raise _Circular
            self._choosing.add(key)
            try:
                value = self.values[key] = self._choose(key)
            finally:
                self._choosing.discard(key)
        self.read[key] = None
        return self.evaluate(value) if type(value) is Expr else value

    def domain(self, key: Key) -> Domain:
        if key.role == "choice":
            return Domain("integer", low=0, high=self.value(Key("outcomes", key.name, key.indices)) - 1)
        if key.role == "coefficients":
            return Domain(shape=(len(unnamed.terms(key.part[0])), 1))
        return self.symbols.domain(key, self._bound)

    def validate(self) -> None:
        for key, value in list(self.values.items()):
            if not self.allows(key, value):
                raise Unmet("a value is outside its symbol's range")

    def allows(self, key: Key, value: Value) -> bool:
        if key not in self.given:
            return self.domain(key).contains(value)
        stated = self.symbols.stated_range(key.name, self._bound)
        if stated.is_free():
            return True
        if type(value) in EXACT:
            return stated.admits(value)
        return all(map(stated.admits, arrays.entries(self.evaluate(value) if type(value) is Expr else value)))

    def _bound(self, tree: Expr) -> Value:
        # Most bounds are a small number, or a size that is already chosen.
        if tree.op == "num" and tree.name in _DIGITS:
            return _DIGITS[tree.name]
        if tree.op == "sym" and not tree.args and tree.name not in self.symbols.scope.random:
            value = self.values.get(key_of("value", tree.name))
            if type(value) is int:
                return value
        read, self.read = self.read, {}
        try:
            return self.evaluate(tree)
        except _Circular:
            self.unchecked = True
            return None
        finally:
            self.read = read

    def _choose(self, key: Key) -> Value:
        if key.role == "value" and key.name in self.world:
            return self._accept(key, self._converted(_descend(self.world[key.name], key.indices)))
        if key in self.given:
            return self._accept(key, self.preset[key])
        domain = self.domain(key)
        if key in self.preset and domain.contains(kept := _cropped(self.preset[key], domain)):
            return kept
        partners, odds = self.symbols.partners.get(key[:2]), 0.5 if key.role == "support" else 0.9
        if partners and isinstance(self.source, Sampler) and self.source.random.random() < odds:
            taken = self._bound(self.source.pick(partners))
            if taken is not None and domain.contains(taken):
                return taken
        meter.spend(10 * domain.shape[0] * domain.shape[1])
        return self.source.draw(domain)

    def _accept(self, key: Key, value: Value) -> Value:
        self.given.add(key)
        if not self.allows(key, value):
            raise Unmet("a value is outside its symbol's range")
        return value

    def call(self, name: str, indices: tuple[int, ...], arguments: list[Value]) -> Value:
        if name in self.world or (self.given and any(key[:2] == ("result", name) for key in self.given)):
            return self._result(name, indices, arguments)
        numbers: list[Value] = []
        for argument in arguments:
            numbers += arrays.entries(argument)
        if Infinity in map(type, numbers):
            raise Undefined("an unnamed function has no value at infinity")
        domain = self.domain(key_of("value", name))
        terms = unnamed.UnnamedTerms(numbers)
        if domain.shape == (1, 1):
            return terms.combination(self.coefficients(name, indices, len(numbers), 0), domain)
        results = [
            terms.combination(self.coefficients(name, indices, len(numbers), output), domain)
            for output in range(domain.shape[0] * domain.shape[1])
        ]
        return arrays.matrix([results[i : i + domain.shape[1]] for i in range(0, len(results), domain.shape[1])])

    def coefficients(self, name: str, indices: tuple[int, ...], count: int, output: int) -> list[Value]:
        return arrays.entries(self.value(key_of("coefficients", name, indices, (count, output))))

    def _result(self, name: str, indices: tuple[int, ...], arguments: list[Value]) -> Value:
        if any(type(entry) not in EXACT for argument in arguments for entry in arrays.entries(argument)):
            raise Unsupported(f"{name} is only known at exact numbers, and has no derivative")
        plain = tuple(_frozen(to_python(argument)) for argument in arguments)
        key = Key("result", name, indices, plain)
        if key not in self.values:
            if name in self.world:
                function = _descend(self.world[name], indices)
                if not callable(function):
                    raise Unsupported(f"{name} is not a function")
                meter.spend(20)
                self.values[key] = self._accept(key, self._converted(function(*map(to_python, arguments))))
            elif key in self.preset:
                self.values[key] = self._accept(key, self.preset[key])
            else:
                raise Undefined("a symbol has no value")
        return self.value(key)

    def _converted(self, item: Any) -> Value:
        """A model's or a caller's value. A closed tree stays one, to be evaluated at the precision of the moment."""
        if type(item) is int or isinstance(item, Expr):
            return item
        if type(item) is Fraction:
            return exact(item)
        if item is None:
            raise Undefined("a symbol has no value in this world")
        if isinstance(item, Rational):
            return int(item) if isinstance(item, Integral) else exact(Fraction(item))
        if isinstance(item, Real):
            if item != item:
                raise Undefined("a value is not a number")
            return (
                Infinity(1 if float(item) > 0 else -1)
                if abs(float(item)) == float("inf")
                else exact(Fraction(float(item)))
            )
        if isinstance(item, complex):
            return acb(item)
        if callable(item):
            raise Unsupported("a function is used without arguments")
        parts = [self._converted(part) for part in item]
        return arrays.stacked([self.evaluate(part) if type(part) is Expr else part for part in parts])


def _descend(item: Any, indices: Sequence[int]) -> Any:
    for depth, index in enumerate(indices):
        if callable(item):
            return item(*indices[depth:])
        if not hasattr(item, "__len__") or not 1 <= index <= len(item):
            raise Undefined("an index is out of range")
        item = item[index - 1]
    return item


def _cropped(value: Value, domain: Domain) -> Value:
    """The leading block, which keeps most traits, for when a size has shrunk."""
    if not isinstance(value, arrays.Array):
        return value
    height, width = domain.shape
    return arrays.matrix([row[:width] for row in arrays.rows_of(value)[:height]])


def _frozen(item: Any) -> Any:
    return tuple(map(_frozen, item)) if isinstance(item, list) else item


def to_python(value: Value) -> Any:
    """An int or a Fraction where it is exact. A column is a list, and any other matrix a list of rows."""
    if isinstance(value, arrays.Array):
        rows = [[to_python(entry) for entry in row] for row in arrays.rows_of(value)]
        return [row[0] for row in rows] if arrays.shape(value)[1] == 1 else rows
    if type(value) in EXACT:
        return count if (count := whole(value)) is not None else Fraction(int(value.p), int(value.q))
    if type(value) is Infinity:
        return value.sign * float("inf")
    if not value.is_finite() or not (value.rad() < 1e-9 or value.rel_accuracy_bits() > 30):
        raise Imprecise("the value could not be computed precisely enough")
    return complex(value) if type(value) is acb else float(value)
