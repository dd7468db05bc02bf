from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st
from numeric.notation import integer, tree

from percproof.engines import numeric
from percproof.engines.prover import prove
from percproof.engines.symbolic.display import TreePrinter
from percproof.engines.symbolic.polynomials import OutOfWork, Stuck, workspace
from percproof.engines.symbolic.problem import formalise
from percproof.expr.tree import ZERO, rel
from percproof.goals import Budget, Goal

VARIABLES = integer("N") + integer("m", low="0") + integer("j k", high="N")
LEAVES = [
    "a",
    "b",
    "2",
    "(1/3)",
    "N",
    "m",
    "k",
    "x[j]",
    "x[k]",
    "y[k]",
    "x[k+1]",
    "w[j,k]",
    "w[k,j]",
    "kronecker(j, k)",
]
BINARY = ["({} + {})", "({} - {})", "({} * {})", "({} * {})", "({} / {})", "max({}, {})", "cases({}, a > b, {})"]
UNARY = [
    *("sum(j, {}, 1, N)", "sum(k, {}, 1, N)", "sum(k, {}, 0, m)", "sum(j, {}, 1, m)", "sum(k, {}, j, N)"),
    *("prod(k, {}, 1, m)", "minimum(j, {}, 1, N)", "({})**2", "({})**m", "abs({})", "sgn({})", "floor({})", "f({})"),
    *("cases({}, j == k, 1)", "cases(1/({0}), ({0}) != 0, 3)", "sqrt(({})**2)"),
]
expressions = st.recursive(
    st.sampled_from(LEAVES),
    lambda parts: (
        st.builds(str.format, st.sampled_from(BINARY), parts, parts)
        | st.builds(str.format, st.sampled_from(UNARY), parts)
    ),
    max_leaves=7,
)


def seeded(examples):
    return settings(max_examples=examples, derandomize=True, database=None, deadline=None)


def draw_values(rng):
    def number():
        return Fraction(rng.randint(-2, 2), rng.choice((1, 1, 2)))

    def family():
        table = {}
        return lambda *indices: table.setdefault(indices, number())

    size = rng.randint(1, 3)
    sizes = {"N": size, "m": rng.randint(0, 3), "j": rng.randint(1, size), "k": rng.randint(1, size)}
    return sizes | {"a": number(), "b": number()} | {name: family() for name in ("x_{#}", "y_{#}", "w_{#,#}", "f")}


def test_the_normal_form_keeps_the_exact_value():
    compared = []

    @seeded(200)
    @given(expressions, st.randoms(use_true_random=True))
    def check(text, rng):
        original = tree(text)
        with workspace(50_000):
            try:
                problem = formalise(Goal(rel(original, "=", ZERO), VARIABLES), (), rel(original, "=", ZERO), False)
            except (Stuck, OutOfWork):
                return
            normal = TreePrinter(problem.context).tree(problem.sides[0])
        for values in (draw_values(rng) for _ in range(3)):
            try:
                expected = numeric.evaluate(original, values)
            except ValueError:
                continue
            assert abs(numeric.evaluate(normal, values) - expected) <= 1e-9 * abs(expected)
            compared.append(text)

    check()
    assert len(compared) > 300


def test_the_prover_never_contradicts_the_numeric_engine():
    proved = []

    @seeded(100)
    @given(expressions, st.sampled_from(UNARY + BINARY), st.sampled_from(UNARY + BINARY), st.sampled_from(["==", "<="]))
    def collect(text, left, right, sign):
        goal = Goal(tree(f"{left.format(text, text)} {sign} {right.format(text, text)}"), VARIABLES)
        proved.extend([goal] if prove(goal, Budget()) else [])

    collect()  # first, since the numeric engine runs Hypothesis too
    outcomes = {goal: numeric.trial(goal, Budget(cases=30)).outcome for goal in proved}
    assert [goal for goal, outcome in outcomes.items() if outcome == "fails"] == []
    assert list(outcomes.values()).count("holds") > 10
