"""Values, against mpmath's and against difference quotients."""

from fractions import Fraction
from random import Random

import mpmath
import pytest
from numeric.notation import goal, tree, var

from percproof.engines.numeric import evaluate, trial
from percproof.expr.tree import FUNCTIONS
from percproof.goals import Budget

MPMATH_NAMES = {"arcsin": "asin", "arccos": "acos", "arctan": "atan", "sgn": "sign", "abs": "fabs"}
MPMATH_NAMES |= {"arsinh": "asinh", "arcosh": "acosh", "artanh": "atanh"}
UNARY = [*(name for name, arguments in FUNCTIONS.items() if arguments == "(x)"), "log", "sgn", "abs"]


@pytest.mark.parametrize("x", [Fraction(-7, 4), Fraction(-1, 3), Fraction(2, 5), Fraction(9, 4)])
@pytest.mark.parametrize("name", UNARY)
def test_functions_and_their_derivatives_agree_with_mpmath(name, x):
    reference, point = getattr(mpmath, MPMATH_NAMES.get(name, name)), mpmath.mpf(x.numerator) / x.denominator
    if isinstance(reference(point), mpmath.mpc):
        with pytest.raises(ValueError, match="domain"):
            evaluate(tree(f"{name}(x)"), {"x": x})
        return
    assert evaluate(tree(f"{name}(x)"), {"x": x}) == pytest.approx(float(reference(point)))
    if name != "zeta":
        second = evaluate(tree(f"diff(diff({name}(x), x), x)"), {"x": x})
        assert second == pytest.approx(float(mpmath.diff(reference, point, 2)))


@pytest.mark.parametrize(
    ("text", "values", "expected"),
    [
        ("x/3 + sqrt(4/9)", {"x": 2}, Fraction(4, 3)),
        ("x + 1", {"x": 0.5}, Fraction(3, 2)),
        ("sum(k, w[1, k], 1, n)", {"w_{#,#}": [[1, 2]], "n": 2}, Fraction(3)),
        ("A*u", {"A": [[1, 2], [3, 4]], "u": [1, 1]}, [Fraction(3), Fraction(7)]),
        ("A**-1", {"A": [[2, 0], [0, 1]]}, [[Fraction(1, 2), Fraction(0)], [Fraction(0), Fraction(1)]]),
        ("C(2, 1/2)", {"C": lambda a, b: a * b}, Fraction(1)),
        ("sqrt(2)", {}, 2**0.5),
        ("z*z", {"z": 1j}, -1 + 0j),
        ("-inf", {}, float("-inf")),
    ],
)
def test_values_are_exact_where_they_can_be(text, values, expected):
    assert repr(evaluate(tree(text), values)) == repr(expected)


@pytest.mark.parametrize(
    ("text", "values"),
    [("x", {}), ("1/x", {"x": 0}), ("w[3]", {"w_{#}": [1]}), ("w[0]", {"w_{#}": [1]}), ("x", {"x": None})],
)
def test_no_value_is_a_value_error(text, values):
    with pytest.raises(ValueError, match=r"no value|zero|range"):
        evaluate(tree(text), values)


def random_term(rng, depth):
    if not depth:
        return rng.choice(["x", "y", "n", "0", "2", "1/2", "pi", "a[n]", "A", "X", "f(x)"])
    first, second = random_term(rng, depth - 1), random_term(rng, rng.randrange(depth))
    return rng.choice(
        [
            f"({first} {rng.choice(['+', '-', '*', '/', '**'])} {second})",
            f"{rng.choice([*UNARY, 'det', 'T', 'norm', 'E'])}({first})",
            f"sum(k, {first}*k, 1, n)",
            f"diff({first}, x)",
            f"cases({first}, {second} > 0, x)",
            f"max({first}, {second})",
        ]
    )


def test_the_product_rule_is_never_refuted_and_a_wrong_one_never_holds():
    context, outcomes = (var("A", shape="n n"), var("X", "random")), []
    for seed in range(80):
        term = random_term(Random(seed), 3)
        rule = f"diff(x*{term}, x) == {term} + x*diff({term}, x)"
        outcomes.append(trial(goal(rule, *context), Budget(cases=10)).outcome)
        assert outcomes[-1] != "fails", rule
        assert trial(goal(f"{rule} + 1", *context), Budget(cases=10)).outcome != "holds", rule
    assert outcomes.count("holds") > 30
