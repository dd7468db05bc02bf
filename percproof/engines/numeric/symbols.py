"""What is known of a goal's free symbols before any has a value: their declarations, and how they are used."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from msgspec.structs import replace

from percproof.engines.numeric.arrays import Matrix
from percproof.engines.numeric.compiler import scope_of
from percproof.engines.numeric.domains import TRAITS, Domain
from percproof.engines.numeric.frames import Key
from percproof.engines.numeric.meter import NoValue, TooCostly, Undefined, Unsupported
from percproof.engines.numeric.scalars import Value, integer
from percproof.expr.binding import free_names
from percproof.expr.tree import BINDERS, Expr, literal
from percproof.goals import Variable

Evaluator = Callable[[Expr], Value]

MAX_ENTRIES = 40_000
_COUNTED = BINDERS - {"integral", "limit", "subs"}
_FIXED = {
    "outcomes": Domain("integer", values=(2, 2, 2, 3, 3, 4)),
    "weight": Domain(use="weight", low=0, open_low=True),
    "copy": Domain("integer", values=(0, 1, 2)),
}


class Symbols:
    def __init__(self, trees: Sequence[Expr], variables: tuple[Variable, ...]) -> None:
        self.scope = scope_of(variables)
        self.variables = self.scope.variables
        self.mentioned = free_names(*trees)
        self.companions: list[str] = []
        used = self._used()
        declared = [self.variables[name] for name in sorted(used) if name in self.variables]
        nodes: dict[str, list[Expr]] = defaultdict(list)
        for tree in (*trees, *(part for variable in declared for part in _parts(variable))):
            for node in tree.walk():
                nodes[node.op].append(node)
        shapes = [size for variable in declared for size in variable.shape]
        shapes += [node.args[-1] for node in nodes["array"] + nodes["identity"] if node.args]
        self.dimensions = _integer_names(shapes)
        self.indices = _integer_names(i for n in nodes["sym"] + nodes["at"] for i in n.args[n.op == "at" :])
        self.sizes = self.dimensions | _integer_names(e for op in _COUNTED for n in nodes[op] for e in n.args[2:])
        self.sizes |= _integer_names(v.high for v in declared if v.high and v.name in self.indices | self.sizes)
        constants = {node.name for node in nodes["const"]}
        self.imaginary = "i" in constants or any(variable.kind == "complex" for variable in declared)
        self.lawful = any(variable.law for variable in declared)
        # At size 1 a matrix is a scalar, so its determinant would be read as a modulus and a Jacobian as a gradient.
        bars = any(node.name == "abs" for node in nodes["fn"]) and any(len(v.shape) == 2 for v in declared)
        self.least_dimension = 2 if bars or nodes["diff"] else 1
        self.partners = self._partners(nodes["rel"])
        # Domains that recur from case to case: by role and name, then by an array's shape and by integer bounds.
        self._settled: dict[tuple[object, ...], Domain] = {}

    def _used(self) -> set[str]:
        """The names that matter. A companion is not mentioned, but its bounds restrict one that is: n > p > 1."""
        used, before = self.mentioned, None
        while used != before:
            before = used
            for name, variable in self.variables.items():
                parts = free_names(*_parts(variable))
                if name not in used and parts & used and _restricts(variable):
                    self.companions.append(name)
                if name in used or name in self.companions:
                    used = used | parts | {name}
        return used

    def _partners(self, relations: list[Expr]) -> dict[tuple[str, str], list[Expr]]:
        """What a value should often equal, by role and name, lest an event such as X = 1 or X = x never happen."""
        partners: dict[tuple[str, str], list[Expr]] = {}
        pairs = [node.args[::step] for node in relations if node.name == "=" for step in (1, -1)]
        for random, other in pairs:
            if random.op != "sym" or random.name not in self.scope.random:
                continue
            if not other.free:
                partners.setdefault(("support", random.name), []).append(other)
            elif other.op == "sym" and other.name not in self.scope.random and not random.args:
                partners.setdefault(("value", other.name), []).append(random)
        return partners

    def variable(self, name: str) -> Variable:
        return self.variables.get(name) or _undeclared(name)

    def domain(self, key: Key, evaluate: Evaluator) -> Domain:
        """`evaluate` gives None for a bound that has to wait for this very value."""
        if known := self._settled.get(key[:2]) or _FIXED.get(key.role):
            return known
        variable = self.variable(key.name)
        shape = shape_of(variable, evaluate) if variable.shape else (1, 1)
        label = (*key[:2], shape) if variable.shape else key[:2]
        if known := self._settled.get(label):
            return known
        low, high = (end and evaluate(end) for end in (variable.low, variable.high))
        if Matrix in (type(low), type(high)):
            raise NoValue("a bound of its range is an array")
        is_counted = not variable.values and type(low) is int and type(high) is int
        if is_counted and (known := self._settled.get((*label, low, high))):
            return known
        values = [value for tree in variable.values if (value := evaluate(tree)) is not None]
        use = "size" if key.name in self.sizes else "index" if key.name in self.indices else ""
        domain = Domain(
            "integer" if use else variable.kind,
            "support" if key.role == "support" else use,
            shape,
            values,
            low,
            high,
            variable.open_low,
            variable.open_high,
            [trait for trait in variable.traits if trait in TRAITS],
        )
        if use and variable.low is None and not values and domain.admits(1):
            domain.low = 1
        if key.name in self.dimensions and not values and replace(domain, high=None).admits(self.least_dimension - 1):
            domain.low, domain.open_low = min(self.least_dimension, 2 if domain.admits(2) else 1), False
        if _has_literal_range(variable):
            self._settled[label] = domain
        elif is_counted:
            self._settled[*label, low, high] = domain
        return domain

    def stated_range(self, name: str, evaluate: Evaluator) -> Domain:
        """All that a model's value has to meet: the bounds and values that the text gives its entries."""
        if known := self._settled.get(("stated", name)):
            return known
        variable = self.variable(name)
        low, high = (end and evaluate(end) for end in (variable.low, variable.high))
        values = [value for tree in variable.values if (value := evaluate(tree)) is not None]
        domain = Domain("real", "", (1, 1), values, low, high, variable.open_low, variable.open_high)
        if _has_literal_range(variable):
            self._settled["stated", name] = domain
        return domain


@lru_cache(maxsize=1_024)
def _undeclared(name: str) -> Variable:
    return Variable(name)


def shape_of(variable: Variable, evaluate: Evaluator) -> tuple[int, int]:
    if len(variable.shape) > 2:
        raise Unsupported("an array has more than two dimensions")
    height, width = evaluate(variable.shape[0]), evaluate(variable.shape[1]) if variable.shape[1:] else 1
    if height is None or width is None:
        raise Unsupported("the size of an array depends on the array")
    height, width = integer(height), integer(width)
    if height < 1 or width < 1:
        raise Undefined("an array is empty")
    if height * width > MAX_ENTRIES:
        raise TooCostly("an array in it is too large")
    return height, width


def _has_literal_range(variable: Variable) -> bool:
    parts = (part for part in (variable.low, variable.high, *variable.values) if part)
    return all((part.args[0] if part.op == "neg" else part).op == "num" for part in parts)


def _parts(variable: Variable) -> list[Expr]:
    return [*variable.shape, *variable.values, *(part for part in (variable.low, variable.high, variable.law) if part)]


def _restricts(variable: Variable) -> bool:
    if "#" in variable.name or variable.shape or variable.law or not (variable.low and variable.high):
        return False
    is_index = variable.kind == "integer" and literal(variable.low) in (0, 1) and not variable.open_low
    return not is_index or variable.open_high


def _integer_names(trees: Iterable[Expr]) -> frozenset[str]:
    """The symbols that must be integers for these trees to be."""
    names: set[str] = set()
    for tree in trees:
        if tree.op == "sym":
            names.add(tree.name)
        elif tree.op in ("add", "neg", "mul", "div", "pow"):
            names |= _integer_names(tree.args)
    return frozenset(names)
