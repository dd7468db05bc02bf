"""Whether an expression in the weights is the distance from the separator to the closest point."""

from collections.abc import Sequence

import sympy

from percproof.engines.convex import certificate
from percproof.expr.binding import rename
from percproof.expr.printing import to_latex
from percproof.expr.tree import TWO, Expr, fn, node, num, sym
from percproof.subjects import Finding, Witness
from percproof.subjects.steps import concluded, tested
from percproof.subjects.svm.algebra import form, length
from percproof.subjects.svm.geometry import Separator, margin_is_inverse_norm, separator
from percproof.subjects.svm.samples import Sample
from percproof.subjects.svm.vocabulary import BIAS, WEIGHTS, NotUnderstood, vectors
from percproof.subjects.svm.wording import Value, plain_value

SAMPLES = (Sample(((-2,), (2,)), (-1, 1)), Sample(((0, 0), (6, 8), (9, 9)), (-1, 1, 1)))
METHOD = "exact optimal margin"
_SENSES = {1: "distance to the closest point", 2: "width of the band between the classes"}


def judge(tree: Expr, either_sense: bool) -> Finding:
    """With `either_sense`, the width of the band on both sides of the separator is right too."""
    (weights,) = vectors(tree)
    try:
        printed = form(rename(tree, weights, WEIGHTS.name))
    except NotUnderstood as reason:
        return Finding("unknown", METHOD, f"Not compared with the margin: {reason}.")
    sides = 2 if either_sense and (printed * length == 2 or tree.args[0] == TWO) else 1
    found = [separator(sample) for sample in SAMPLES]
    for sample, best in zip(SAMPLES, found, strict=True):
        claimed = printed.subs(length, sympy.sqrt(best.norm_squared))
        actual = sides * sympy.sqrt(best.margin_squared)
        if (claimed - actual).is_nonzero:
            norm = next((part for part in tree.walk() if part.name == "norm"), fn("norm", sym(weights)))
            mended = node("div", num(sides), norm)
            return Finding(
                "fails",
                METHOD,
                f"At the optimal separator the {_SENSES[sides]} is ${to_latex(mended)}$.",
                witness=Witness(_values(sample, best, weights), str(claimed), f"{actual} (the {_SENSES[sides]})"),
                fix=f"Write ${to_latex(mended)}$.",
                edit=(tree, mended),
                certificate=certificate([best.best], *([projection] for projection in best.projections)),
            )
    if sympy.cancel(printed - sides / length) != 0:
        return Finding("unknown", METHOD, "It is not the inverse norm, but no data were found on which they differ.")
    message = rf"It is the {_SENSES[sides]}, in any dimension, when the closest point has $y (w^\top x - b) = 1$."
    return concluded(lambda: tested(message, *margin_is_inverse_norm()))


def _values(sample: Sample, best: Separator, weights: str) -> dict[str, str]:
    columns: dict[str, Sequence[Value]] = {"x": sample.points, "y": sample.labels}
    values = {f"{name}_{{{k}}}": value for name, column in columns.items() for k, value in enumerate(column, 1)}
    values |= {weights: best.best.values[WEIGHTS.name], "b": best.best.values[BIAS.name]}
    return {name: plain_value(value) for name, value in values.items()}
