"""An inequality about any convex, smooth or Lipschitz function is tested on examples that reach the class's limits."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction

from msgspec.structs import replace

from percproof.expr.binding import free_names, free_symbols
from percproof.expr.definitions import Definition, expand
from percproof.expr.tree import BINDERS, ONE, ZERO, Expr, fn, joined, node, num, rel, sym
from percproof.goals import Variable
from percproof.knowledge.objects import as_facts, objects, placeless
from percproof.latex.spelling import is_bold, plain, stem
from percproof.prose.functions import CLASSES
from percproof.prose.phrases import features
from percproof.prose.statements import UNSTATED, Remark
from percproof.symbols.inference import Inference, Material

_CONVEX_TOO = "the function is convex too"
_SHORT = "its step sizes and weights are small and positive"
_UNSAID = "its points may be related in a way that is stated only in words"
_STEP_SIZES = (r"\eta", r"\alpha", r"\gamma")
_POINT, _CENTRE, _SLOPE, _LEAST = sym(r"\check{x}"), sym(r"\check{m}"), sym(r"\check{b}"), sym(r"\check{f}")
_NOT_ZERO = num(Fraction(1, 64))
_SHARE, _CURVATURE = sym(r"\check{q}"), sym(r"\check{h}")


def with_function_class(material: Material, inference: Inference) -> Material | None:
    if material.statement.name not in ("<=", ">="):
        return None
    said = [one for fact in material.facts if isinstance(one := fact.content, Remark) and _is_class(one)]
    names = {one.name for one in said}
    if len(names) != 1 or "#" in (name := min(names)) or inference.table.definitions(name, lapsed=True):
        return None
    statement = expand(material.statement, material.definitions)
    calls = [use for use in statement.find("call") if use.args[0].name == name]
    if not calls or any(use.args[2:] for use in calls) or inference.table.remark(name, "note"):
        return None
    constants = {one.words: placeless(inference.table.expanded(one.about[0])) if one.about else ONE for one in said}
    if {"convex", "concave"} <= constants.keys():
        return None
    return _Example(material, inference, name, statement, constants).supplied()


def without_classes(material: Material) -> Material:
    """No class makes an equation true, unless it is about the minimum."""
    slopes = (one for one in material.statement.find("subs", "diff") if any("*" in name for name in one.free))
    if material.statement.name != "=" or any(slopes):
        return material
    kept = (fact for fact in material.facts if not (isinstance(fact.content, Remark) and _is_class(fact.content)))
    return replace(material, facts=tuple(kept))


def _is_class(remark: Remark) -> bool:
    return remark.kind == "condition" and remark.words in CLASSES and bool(remark.about or " " not in remark.words)


class _Example:
    def __init__(self, material: Material, inference: Inference, name: str, statement: Expr, said: Mapping[str, Expr]):
        self.material, self.inference, self.name, self.statement = material, inference, name, statement
        self.table, self.said = inference.table, dict(said)
        if "lipschitz" in said and said.keys() & {"smooth", "strongly convex"}:  # no example is both
            is_used = bool(said["lipschitz"].free & statement.free)
            self.said = {kind: one for kind, one in said.items() if (kind == "lipschitz") == is_used or one is ONE}
        self.is_whole = len(self.said) == len(said)
        self.is_convex = bool(self.said.keys() & {"convex", "concave", "strongly convex"})
        self.arguments = list(_arguments(statement, name))
        self.is_of_vectors = any(part.name in ("norm", "inner", "transpose") for part in statement.find("fn")) or any(
            is_bold(one) or self.table.rank(one) for one in free_names(*self.arguments)
        )
        self.optima = self._optima()

    def _optima(self) -> list[Expr]:
        """The x* and the f* of a problem that has no constraints."""
        starred = {one for one in free_symbols(self.statement) if one.name.endswith(("^{*}", "_{*}")) and not one.args}
        letters = {self.name, *map(stem, free_names(*self.arguments))}
        found = sorted((one for one in starred if stem(one.name) in letters), key=repr)
        points = [one for one in found if stem(one.name) != self.name]
        others = [one for one in self._remarks() if one.name in free_names(*found) and not _is_minimiser(one)]
        is_open = points[1:] or others or "concave" in self.said or "constrained" in self.inference.topics
        return [] if is_open else found

    def _remarks(self) -> list[Remark]:
        said = (fact.content for fact in self.material.facts)
        return [one for one in said if isinstance(one, Remark) and one.kind in ("note", "condition")]

    def supplied(self) -> Material:
        material, shape = self.material, (UNSTATED,) * self.is_of_vectors
        body, variables = self._body()
        vectors = {_CENTRE.name, _SLOPE.name, rf"\check{{v}}_{{{self.name}}}"}
        variables = [one for one in variables if one.name not in vectors]
        variables += (Variable(name, shape=shape) for name in sorted(vectors & body.free))
        variables += (Variable(name, low=ZERO, open_low=True) for name in self._positive())
        definitions = [Definition(node("call", sym(self.name), _POINT), body if shape else _of_numbers(body))]
        # Were x* only another name for the centre, a gradient there would move the function too.
        centre = node("mul", ONE, _CENTRE)
        definitions += (
            Definition(sym(one.name), _LEAST if stem(one.name) == self.name else centre) for one in self.optima
        )
        assumptions = [rel(one, ">", ZERO) for one in self.said.values() if one.free and one.op != "sym"]
        if {"smooth", "strongly convex"} <= self.said.keys():
            assumptions.append(rel(self.said["strongly convex"], "<=", self.said["smooth"]))
        loose = self._unbounded()
        if self.inference.convention == _SHORT:
            most = node("div", ONE, node("add", num(4), node("mul", num(4), joined("add", [*self.said.values()]))))
            assumptions += (bound for one in loose for bound in (rel(one, ">", ZERO), rel(one, "<=", most)))
        explained = {one.name for one in self.optima}
        kept = [
            fact
            for fact in material.facts
            if not isinstance(one := fact.content, Remark)
            or not (one.name in explained or (one.name == self.name and _is_class(one)))
        ]
        words = [kind.replace("lip", "Lip") for kind in self.said]
        note = f"${self.name}$ is drawn from examples that are {' and '.join(words)}"
        is_standard = self._is_standard()
        return replace(
            material,
            assumptions=(*assumptions, *material.assumptions),
            definitions=(*material.definitions, *definitions),
            facts=(*as_facts([*variables, *definitions], self.table), *kept),
            note=note + ", and a star marks its minimum" * bool(self.optima),
            conventions=(*[_CONVEX_TOO] * (not self.is_convex), *[_SHORT] * bool(loose)),
            is_standard=is_standard,
            doubt="" if is_standard else _UNSAID,
            drawn=frozenset(one.name for one in definitions),
        )

    def _body(self) -> tuple[Expr, list[Variable]]:
        said, away = self.said, node("add", _POINT, node("neg", _CENTRE))
        is_convex = self.is_convex or self.inference.convention == _CONVEX_TOO
        least = said.get("strongly convex", ZERO)
        most = said.get("lipschitz") or said.get("smooth") or node("add", least, _CURVATURE)
        kind = "lipschitz" if "lipschitz" in said else "convex" if is_convex else "smooth"
        bowl, variables = objects()[f"{kind} example"].example({"z": away, "l": least, "h": most}, self.name)
        slope = fn("inner", _SLOPE, away)
        if kind == "lipschitz":  # the two parts share the slope that is allowed
            rest = node("mul", most, node("add", ONE, node("neg", fn("abs", _SHARE))))
            slope = node(
                "div", node("mul", rest, slope), fn("sqrt", node("add", _NOT_ZERO, fn("inner", _SLOPE, _SLOPE)))
            )
        bowl = bowl if kind == "convex" else node("mul", _SHARE, bowl)
        variables.append(Variable(_SHARE.name, low=ZERO if is_convex or self.optima else num(-1), high=ONE))
        variables.append(Variable(_CURVATURE.name, low=ZERO))
        body = node("add", _LEAST, bowl, *[slope] * (not self.optima))
        return node("neg", body) if "concave" in said else body, [one for one in variables if one.name in body.free]

    def _positive(self) -> list[str]:
        """The constants of the class, and step sizes."""
        names = {one.name for one in self.said.values() if one.op == "sym" and not one.args}
        names |= {one.name for one in self._factors() if plain(one.name) in _STEP_SIZES and self._is_step_size(one)}
        return sorted(names)

    def _is_step_size(self, factor: Expr) -> bool:
        return any(
            one.op == "mul" and factor in one.args and one.has("diff") for one in node("row", *self.arguments).walk()
        )

    def _factors(self) -> list[Expr]:
        """The symbols that multiply a point or a gradient, inside an argument."""
        products = (one for argument in self.arguments for one in argument.find("mul"))
        found = {one for product in products for factor in product.args[:-1] for one in free_symbols(factor)}
        constants = free_names(*self.said.values(), *(one.args[3] for one in self.statement.find("sum")))
        return sorted((placeless(one) for one in found if one.name not in constants), key=repr)

    def _unbounded(self) -> list[Expr]:
        capped = free_names(*self.material.assumptions)
        stated = {one: self.table.variable(one.name) or Variable(one.name) for one in self._factors() if not one.args}
        return [one for one, said in stated.items() if not (said.high or one.name in capped)]

    def _is_standard(self) -> bool:
        """Each symbol is a constant of the class, a point that nothing singles out, or a factor with a range."""
        points = {one for one in self.arguments if one.op == "sym"} - {*self.optima}
        bound = {one.args[0].name for one in self.statement.find(*BINDERS)}
        moving = [one for one in points if not free_names(*one.args) <= bound]
        factors, tied = self._factors(), free_names(*self.material.assumptions)
        ranged = (one for one in factors if not one.args or (self.table.variable(one.name) and one.name in tied))
        known = free_names(sym(self.name), *self.said.values(), *points, *self.optima, *ranged)
        known |= free_names(*(one.args[3] for one in self.statement.find("sum")))
        is_marked = any(mark in one.name for one in points for mark in ("^", "*", r"\bar", r"\hat", r"\tilde"))
        is_described = any(one.name in free_names(*points) for one in self._remarks())
        is_sequence = len({one.name for one in moving}) < len(moving) or any(ZERO in one.args for one in points)
        return self.is_whole and self.statement.free <= known and not (is_marked or is_described or is_sequence)


def _arguments(tree: Expr, name: str, values: Mapping[Expr, Expr] | None = None) -> Iterator[Expr]:
    """Those of the function, and the points at which its gradient is taken."""
    values = values or {}
    if tree.op == "call" and tree.args[0].name == name:
        yield values.get(tree.args[1], tree.args[1])
    inner = {**values, tree.args[0]: tree.args[2]} if tree.op == "subs" else values
    for child in (one for one in tree.args if one.has("call")):
        yield from _arguments(child, name, inner)


def _is_minimiser(remark: Remark) -> bool:
    return remark.words == "its definition" or "minimiser" in features("functions", remark.words)


def _of_numbers(tree: Expr) -> Expr:
    tree = tree.map(_of_numbers)
    return node("mul", *tree.args) if tree.name == "inner" else tree
