"""Claims that are nearly true: loosely rounded, touching, failing far out, or undefined at one point."""

import pytest
from msgspec.structs import replace
from numeric.notation import goal, integer, positive, var

from percproof.engines.numeric import counterexample, trial
from percproof.goals import Budget

BUDGET = Budget()
N, X = integer("n"), positive("x")


def outcome(statement, *context):
    """That of a trial and, if it holds, of the hunt."""
    asked = goal(statement, *context)
    found = trial(asked, BUDGET)
    found = (found.outcome == "holds" and counterexample(asked, BUDGET)) or found
    return "near" if found.near else found.outcome


@pytest.mark.parametrize(
    ("template", "rounded", "near", "wrong"),
    [
        ("2/3 == #", "0.7", "0.6", "0.5"),
        ("2/3 == #", "0.667", "0.666", "0.665"),
        ("pi == #", "3.1415", "3.141", "3.1414"),
        ("0.1*3.9 == #", "0.4", "0.3", "0.6"),
        ("approx(sqrt(8), #)", "3", "2", "4"),
        ("approx(3900/2, #)", "2000", "1000", "3000"),
        ("1.2*3.4 == #", "4.1", "4.1000", "4.9"),
        ("1.5**2 == #", "2.3", "2.26", "2.9"),
        ("12.5 + 13.5 == #", "26.0", "26.1", "27.0"),
        ("12.5*x + 13.5*x == #*x", "26.0", "26.1", "27.0"),
        ("pi*x**2 == #*x**2", "3.142", "3.141", "3.151"),
        ("1000/64 == #", "15.625", "16", "17"),
        ("100/3 == #", "33.3", "33", "32"),
        ("31.1*10**11/(7.3*10**9) == #", "426.0", "426", "462"),
        ("approx(integral(t, 3*t - t**2, 0, 3), #)", "4.50", "4.499982", "4.6"),
        ("approx(sqrt(2), #)", "1.41421", "1.41422", "1.44121"),
    ],
)
def test_only_rounding_to_the_nearest_confirms(template, rounded, near, wrong):
    assert [outcome(template.replace("#", number)) for number in (rounded, near, wrong)] == ["holds", "near", "fails"]


@pytest.mark.parametrize("statement", ["1/2 + 1/3 == 1", "integral(x, x, 0, 3) == 4", "6/2 == 4"])
def test_not_every_whole_number_is_a_count(statement):
    assert outcome(statement) == "fails"


@pytest.mark.parametrize(
    ("template", "true", "false", "context"),
    [
        ("sin(x) # 1", "<=", "<", [X]),
        ("exp(x) # x**e", ">=", ">", [X]),
        ("sin(x) + cos(x) # sqrt(2)", "<=", "<", []),
        ("x + 3/x # 2*sqrt(3)", ">=", ">", [X]),
        ("x*exp(-7*x/3) # 3/(7*e)", "<=", "<", []),
        ("x*exp(-x) # 1/e", "<=", "<", []),
        ("sin(t)*cos(t) # 1/2", "<=", "<", [positive("t", high="pi")]),
        ("x + 5*y/x # sqrt(20*y)", ">=", ">", [positive("x y")]),
        ("sin(x) + cos(y - 1/19) # 2", "<=", "<", []),
        ("abs(x - sqrt(2)) # 0", ">=", ">", []),
        ("sin(x) < 1 + #", "1/10**12", "0", []),
        ("sum(k, 1/k, 1, n) < #", "2 + log(n)", "10", [N]),
        ("sum(k, 1/k, 1, n) < #", "2*sqrt(n)", "1000", [N]),
        ("sum(k, 1/sqrt(k), 1, n) <= #", "2*sqrt(n)", "10**4", [N]),
        ("sum(k, 1/k**2, 1, n) <= #", "pi**2/6", "1.64493", [N]),
        ("prod(k, 1 - 1/(k + 1), 1, n) > #", "0", "1/10**7", [N]),
        ("n**(1/20) <= #", "n", "2*log(n)", [integer("n", low="2")]),
        ("n**(1/1000) <= #", "n", "1000*log(n)", [integer("n", low="2")]),
        ("ceil(log(n, 2)) <= #", "n", "64", [N]),
        ("log(log(x + 3)) <= #", "x + 1", "100", [X]),
        ("-p*log(p) <= 10**5*#", "sqrt(p)", "p", [positive("p", high="1")]),
        ("integral(t, exp(-t**2), 0, x) < #", "0.887", "0.8862", [X]),
    ],
)
def test_a_bound_is_followed_to_where_it_is_tightest(template, true, false, context):
    assert outcome(template.replace("#", true), *context) == "holds"
    assert outcome(template.replace("#", false), *context) != "holds"


@pytest.mark.parametrize(
    "claim",
    [
        ("tanh(x) < 1",),
        ("sin(x) < x", X),
        ("sin(x)/x < 1",),
        ("exp(x) > 1 + x", "x != 0"),
        ("exp(x) > x**e", X, "x != e"),
        ("log(1 + x) > x/(1 + x)", X),
        ("arctan(x) < pi/2",),
        ("(1 + 1/n)**n < e", N),
        ("x/(x + 10**6) < 1", X),
        ("factorial(n) >= (n/e)**n", N),
        ("sum(k, 1/k, 1, n) > log(n + 1)", N),
        ("sum(k, r**k, 0, n) < 1/(1 - r)", N, positive("r", high="1")),
        ("sum(k, 1/factorial(k), 0, n) < 3", N),
        ("(1 - p)**n <= exp(-n*p)", N, positive("p", high="1")),
        ("(1 + x)**n >= 1 + n*x", N, X),
        ("-p*log(p) - (1 - p)*log(1 - p) <= log(2)", positive("p", high="1")),
        ("log((x + y)/2) >= (log(x) + log(y))/2", positive("x y")),
        ("log(exp(x) + exp(y)) <= max(x, y) + log(2)",),
        ("cosh(x) <= exp(x**2/2)",),
        ("binom(2*n, n) <= 4**n", N),
        ("integral(t, exp(-t**2/2), x, inf) <= exp(-x**2/2)/x", X),
    ],
    ids=lambda claim: claim[0],
)
def test_an_ordinary_bound_still_holds(claim):
    assert outcome(*claim) == "holds"


def with_orders(text):
    """O{...} and o{...} are at infinity in n, or at 0 in h."""
    place = ", h, 0)" if "h" in text else ", n, inf)"
    return text.replace("O{", "order(").replace("o{", "little(").replace("}", place)


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("O{n} - O{n} == O{n}", "O{n} - O{n} == 0"),
        ("O{n} + O{n**2} == O{n**2}", "O{n**2} - O{n**2} == O{n}"),
        ("O{n}*O{n} == O{n**2}", "O{n}*O{n} == O{n}"),
        ("exp(O{h}) == 1 + O{h}", "2**O{n} == O{2**n}"),
        ("1 + h == exp(h + O{h**2})", "exp(O{log(n)}) == O{n}"),
        ("o{n} == O{n}", "O{n} == o{n}"),
        ("o{n} + o{n} == o{n}", "n == o{n} + o{n}"),
        ("sqrt(n) == o{n} + O{1}", "n == o{n} + O{1}"),
        ("h + O{h**3} == sin(h)", "h + O{h**3} == h"),
        ("n*log(n)**3 == O{n**1.01}", "n**1.01 == O{n*log(n)**3}"),
        ("log(n)**100 == o{n**0.1}", "n**0.1 == o{log(n)**100}"),
        ("log(log(n)) == O{log(n)}", "log(log(n)) == O{1}"),
        ("100/log(n) == o{1}", "1/2 + 100/log(n) == o{1}"),
        ("sum(k, 1/k, 1, n) == O{log(n)}", "sum(k, k**(1/50), 1, n) == O{n*log(n)**3}"),
    ],
)
def test_each_order_term_is_its_own_quantity_and_slow_growth_is_followed(true, false):
    assert outcome(with_orders(true)) == "holds"
    assert outcome(with_orders(false)) != "holds"


@pytest.mark.parametrize(
    "true", ["4**n == 2**O{n}", "log(log(n))**100 == O{log(n)**0.01}", "n**100 == O{exp(n**0.01)}"]
)
def test_growth_that_turns_out_of_reach_is_not_refuted(true):
    assert outcome(with_orders(true)) != "fails"


@pytest.mark.parametrize(
    ("statement", "anywhere", "away"),
    [
        ("sum(k, r**k, 0, n - 1) == (1 - r**n)/(1 - r)", [N], [N, "r > 1"]),
        ("(x**2 - 289/49)/(x - 17/7) == x + 17/7", [], ["x != 17/7"]),
        ("(x**4 - 4)/(x**2 - 2) == x**2 + 2", [], ["x > 2"]),
        ("(a - 13*b + 1/3)/(a - 13*b + 1/3) == 1", [positive("a b")], [positive("a"), "b < 0"]),
        ("diff(x**(n + 1)/(n + 1), x) == x**n", [X, integer("n", low="")], [X, N]),
        ("A*A**-1 == identity(n)", [var("A", shape="n n")], [var("A", "invertible", shape="n n")]),
        ("diff(abs(3*x - 19), x) == 3*sgn(3*x - 19)", [], ["x > 7"]),
        ("tan(x)*cos(x) == sin(x)", [], [positive("x", high="1")]),
        ("sum(k, r**k, 0, inf) == 1/(1 - r)", [], [positive("r", high="1/2")]),
        ("log(a*b) == log(a) + log(b)", [], [positive("a b")]),
    ],
)
def test_one_undefined_point_is_a_gap(statement, anywhere, away):
    found = [trial(goal(statement, *context), BUDGET) for context in (anywhere, away)]
    assert [(each.outcome, each.has_gaps) for each in found] == [("holds", True), ("holds", False)]


def test_alternatives_between_numbers_must_all_be_true():
    assert outcome("(4 + 2)/2 == 3 or (4 - 2)/2 == 3") == "unknown"
    assert outcome("(0 + 2)**2 == 4 or (0 - 2)**2 == 4") == "holds"


def test_a_function_that_need_not_be_smooth_has_no_expansion():
    expansion = with_orders("f(x + h) == f(x) + h*diff(f(x), x) + O{h**2}")
    rough = [replace(variable, derivatives=1) for variable in var("f")]
    assert (outcome(expansion), outcome(expansion, rough)) == ("holds", "unknown")
    assert outcome("diff(x*f(x), x) == f(x) + x*diff(f(x), x)", rough) == "holds"
