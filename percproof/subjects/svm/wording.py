"""Problems, optima and witnesses, written in the author's symbols."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, floor, inf

from msgspec import Struct
from msgspec.structs import replace

from percproof.engines.convex import Optimum
from percproof.evidence import Witness
from percproof.expr.printing import to_latex
from percproof.expr.tree import Expr, num, sym
from percproof.subjects.svm.comparing import Optima
from percproof.subjects.svm.vocabulary import LABEL, MULTIPLIER, POINT, WEIGHTS, AuthorsNames, Trees

Value = int | Fraction | Sequence[int | Fraction]


class Wording(Struct, frozen=True):
    vocabulary: AuthorsNames

    def formula(self, tree: Expr) -> str:
        body = tree.args[0] if tree.op in ("minimise", "maximise") else tree
        return f"${to_latex(self.vocabulary.written(body))}$"

    def problem(self, trees: Trees) -> str:
        objective, *constraints = map(self.formula, trees)
        return f"{trees[0].op} {objective} subject to {', '.join(constraints)}"

    def witness(self, found: Optima) -> Witness:
        sample, vocabulary = found.sample, self.vocabulary
        unmapped = replace(vocabulary, primal_map="", dual_map="", kernel="")
        columns: dict[str, Sequence[Value]] = {
            POINT: sample.points,
            LABEL: sample.labels,
            MULTIPLIER: sample.multipliers,
        }
        values = {
            to_latex(unmapped.written(sym(name, num(number)))): plain_value(value)
            for name, column in columns.items()
            for number, value in enumerate(column, 1)
        }
        values |= {name: str(value) for name, value in sample.constants}
        if vocabulary.mapped:
            point = to_latex(vocabulary.written(sym(POINT, sym("i"))))
            values[point] = "the point itself"
        left, right = (self._at(side) for side in (found.left, found.right))
        return Witness(values, f"{left} (the primal's minimum)", f"{right} ({_caption(found)})")

    def _at(self, optimum: Optimum) -> str:
        weights = optimum.values.get(WEIGHTS.name) if optimum.exact else None
        return value_of(optimum) + (f" at w = {plain_value(weights)}" if weights else "")


def value_of(optimum: Optimum) -> str:
    lower, upper = optimum.lower, optimum.upper
    if optimum.exact:
        return "no feasible point" if abs(lower) == inf else str(lower)
    if lower == -inf or upper == inf:
        return f"at most {upper}" if lower == -inf else f"at least {lower}"
    return f"between {floor(lower * 10**4) / 10**4} and {ceil(upper * 10**4) / 10**4}"


def plain_value(value: Value) -> str:
    if not isinstance(value, Sequence):
        return str(value)
    return str(value[0]) if len(value) == 1 else f"({', '.join(map(str, value))})"


def _caption(found: Optima) -> str:
    return "its least value with the weights of the formula" if found.sample.multipliers else "the dual's maximum"
