"""False statements that sympy, z3 or a careless normal form would call true, each beside a true neighbour."""

import pytest
from numeric.notation import integer, positive, var
from provers.theorems import SIZES, stated

from percproof.engines.prover import prove
from percproof.goals import Budget

NATURAL, WHOLE = integer("m", low="0"), integer("m k", low="")
RANDOM = var("X Y", "random")

TRAPS = {
    "a captured index": (
        "diff(sum(k, y[k]*x[k], 1, N), y[k]) == sum(k, x[k], 1, N)",
        "diff(sum(k, y[k]*x[k], 1, N), y[k]) == x[k]",
        SIZES + integer("k", high="N"),
    ),
    "a free index moved under a sum": (
        "y[k]*sum(k, x[k], 1, N) == sum(k, x[k]*y[k], 1, N)",
        "y[k]*sum(k, x[k], 1, N) == sum(j, x[j]*y[k], 1, N)",
        SIZES,
    ),
    "a delta outside the range": (
        "sum(j, kronecker(j, k)*x[j], 1, N) == x[k]",
        "sum(j, kronecker(j, k)*x[j], 1, N) == cases(x[k], k <= N, 0)",
        SIZES + integer("k"),
    ),
    "the alternating row at 0": (
        "sum(k, (-1)**k*binom(m, k), 0, m) == 0",
        "sum(k, (-1)**k*binom(m + 1, k), 0, m + 1) == 0",
        NATURAL,
    ),
    "a reversed range": ("sum(k, k, 5, 2) == -7", "sum(k, k, 5, 2) == 0"),
    "a negative length": ("sum(k, 1, 1, m) == m", "sum(k, 1, 1, m) == max(m, 0)", WHOLE),
    "an empty mean": ("sum(k, 1/m, 1, m) == 1", "sum(k, 1/m, 1, m) == sgn(m)", NATURAL),
    "a product over nothing": ("prod(k, 0, 1, m) == 0", "prod(k, 0, 1, m) == kronecker(m, 0)", NATURAL),
    "a binomial at the edge": ("binom(m - 1, m) == 0", "binom(m, m + 1) == 0", NATURAL),
    "symmetry with a negative top": (
        "binom(m, k) == binom(m, m - k)",
        "binom(m**2, k) == binom(m**2, m**2 - k)",
        WHOLE,
    ),
    "a series through a pole": ("sum(k, 1/(k*(k+1)), -3, inf) == -1/3", "sum(k, 1/(k*(k+1)), 3, inf) == 1/3"),
    "a divergent series": ("sum(k, 2**k, 0, inf) == -1", "sum(k, 2**-k, 0, inf) == 2"),
    "a lost antiderivative": ("integral(x, 1/(x**2 + a), 0, 1) == 0", "integral(x, 2*x/(x**2 + 1), 0, 1) == log(2)"),
    "an integral through a pole": ("integral(x, 1/x**2, -1, 1) == -2", "integral(x, 1/x**2, 1, 2) == 1/2"),
    "a frequency of 0": ("integral(x, cos(m*x), 0, pi) == 0", "integral(x, cos((m + 1)*x), 0, pi) == 0", NATURAL),
    "a limit at a step": ("from_above(x, cases(1, x > 0, 0), 0) == 0", "from_above(x, cases(1, x > 0, 0), 0) == 1"),
    "one side of a limit": ("limit(x, sgn(x), 0) == 1", "from_above(x, sgn(x), 0) == 1"),
    "a parameter of 0": (
        "limit(x, a*x/(a*x + 1), inf) == 1",
        "limit(x, b*x/(b*x + 1), inf) == 1",
        positive("b") + var("a", low="0"),
    ),
    "a parameter of 1": ("limit(x, a**-x, inf) == 0", "limit(x, (a + 1)**-x, inf) == 0", positive("a")),
    "the sign of 0": ("sgn(x)**2 == 1", "sgn(x)**3 == sgn(x)"),
    "zero to the power zero": ("0**m == 0", "0**(m + 1) == 0", NATURAL),
    "a power of a power": ("(x**2)**(1/2) == x", "(x**2)**(1/2) == abs(x)"),
    "a product of complex roots": ("sqrt(-1)*sqrt(-1) == 1 + 0*I", "sqrt(-1)*sqrt(-1) == I**2"),
    "a complex logarithm": ("log(exp(2*pi*I)) == 2*pi*I", "log(exp(2*pi*I)) == 0"),
    "an odd root": ("root(-8, 3) == 2", "root(-8, 3) == -2"),
    "a derivative at a case": (
        "diff(cases(0, x == 0, x), x) == cases(0, x == 0, 1)",
        "diff(abs(x)**2, x) == 2*x",
    ),
    "a derivative at an assumed value": ("diff(x**2, x) == 0", "diff(x**2, x) == 4", "x == 2"),
    "a derivative by a sign": ("diff(z**2, z) == 0", "diff(z**2, z) == 2*z", var("z", values="-1 1")),
    "two infinities": ("tanh(inf - inf) == 0", "tanh(inf + inf) == 1"),
    "division by zero": ("1/0 == 2/0", "0/1 == 0/2"),
    "a condition that guards a quotient": ("cases(x/x, x != 0, 5) == 1", "x*cases(1/x, x != 0, 5) == sgn(x)**2"),
    "a guarded root": ("cases(sqrt(x), x >= 0, x) >= 0", "cases(sqrt(x), x >= 0, -x) >= 0"),
    "a tiny difference": ("1 + 10**-20 - 1 == 0", "0.1 + 0.2 == 0.3"),
    "whole division": ("m/2 == floor(m/2)", "m == floor(m + 1/2)", WHOLE),
    "a rate of 0": ("iff(h*a < 1, abs(1 - 2*h*a) < 1)", "implies(abs(1 - 2*h*a) < 1, h*a < 1)", var("a h", low="0")),
    "matrices that do not commute": ("A*B == B*A", "trace(A*B) == trace(B*A)", SIZES + var("A B", shape="n n")),
    "a mean of a square": ("E(X**2) == E(X)**2", "E(X*E(X)) == E(X)**2", RANDOM),
    "cases on a random sign": ("E(abs(X)) == abs(E(X))", "E(abs(X)) >= E(X)", RANDOM),
    "one outcome for all": ("implies(X == 1, E(X) == 1)", "implies(E(X) == 1, E(2*X) == 2)", RANDOM),
    "cases on a guarded quotient": (
        "cases(abs(1/x - 1), x != 0, -1) >= 0",
        "cases(abs(1/x - 1), x != 0, 1) >= 0",
    ),
    "induction on a random count": (
        "sum(k, k, 1, X) == E(X)*(E(X) + 1)/2",
        "sum(k, k, 1, X) == X*(X + 1)/2",
        var("X", "random", kind="integer", low="1"),
    ),
    "a mean that hides its parameter": (
        "diff(E(exp(X)), m) == 0",
        "diff(E(X**2), m) == 2*m and diff(E(exp(X)), a) == 0",
        var("X", "random", law="Normal(m, 1)"),
    ),
    "a positive count": ("X >= 2", "X >= 1", var("X", "random", low="0", strict=True, law="Geometric(1/2)")),
    "a length in a lemma that may be undefined": (
        "a*sum(k, x[k]**2, 1, n) >= 0",
        "abs(a)*sum(k, x[k]**2, 1, n) >= 0",
        SIZES,
        "lemma sum(k, (sqrt(a)*x[k])**2, 1, n) == a*sum(k, x[k]**2, 1, n)",
    ),
    "a pole in another alternative": (
        "(x == 0 and gamma(x + 1) == 0) or (x != 0 and gamma(x)**2 >= 0)",
        "x == 0 or gamma(x + 1) == x*gamma(x)",
    ),
    "a parameter that picks the leading term": (
        "limit(x, exp(x)/(exp(x) + exp(q*x)), inf) == 0",
        "limit(x, exp(q*x)/(1 + exp(q*x)), inf) == 1",
        positive("q"),
    ),
    "a parameter that cancels the leading terms": (
        "limit(x, 1/(1 + sqrt(x**2 + 1) - q*x), inf) == 0",
        "limit(x, 1/(1 + sqrt(x**2 + 1) + q*x), inf) == 0",
        positive("q"),
    ),
    "a parameter at which a denominator vanishes": (
        "from_above(x, x/log(q + x), 0) == 0",
        "from_above(x, x/log(q + x + 1), 0) == 0",
        positive("q"),
    ),
    "a member twice": (
        "E(X[i]*X[j]) == E(X[i])*E(X[j])",
        "E(X[i]*X[i+1]) == E(X[i])*E(X[i+1])",
        integer("i j") + var("X_", "random", "independent"),
    ),
}


@pytest.mark.parametrize("name", TRAPS)
def test_a_trap_is_not_proved_but_its_neighbour_is(name):
    false, true, *context = TRAPS[name]
    assert prove(stated(false, *context), Budget()) is None
    assert prove(stated(true, *context), Budget()) is not None
