"""One line follows from the lines before it: each beside a twin that does not."""

import pytest
from numeric.notation import goal, integer, positive, var
from numeric.twins import chosen

from percproof.engines.numeric import trial
from percproof.engines.prover import prove
from percproof.goals import Budget

BUDGET = Budget()
COLUMNS, SQUARES = integer("n") + var("u v b c p", shape="n"), var("A B P Q", shape="n n")
RANDOM = var("X Y", "random")
LINES = {
    "a term is moved": ("2*x == 7*z {-|+} 3*y", "2*x + 3*y == 7*z"),
    "solved for a square": ("R**2 == F*(p-1)/(F*(p-1) + n {-|+} p)", "F == (R**2/(p-1))/((1-R**2)/(n-p))"),
    "multiplied through": ("a*b*x + {b|a}*c*d == b*x*y", "a*x + c*d == x*y"),
    "no slope is known": ("x*y*(1 {+|-} z**2) == y**3*x**2", "x*y + x*y*z**2 == x**2*y**3"),
    "squared": ("x**2 + y**2 == (r {+|-} 1)**2", "sqrt(x**2 + y**2) == r + 1"),
    "a logarithm is taken": ("log(y) == log(a) {+|-} k*t", "y == a*exp(k*t)", positive("a")),
    "a logit is undone": ("p == 1/(1 + exp({-z|z}))", "log(p/(1-p)) == z"),
    "powers are undone": ("k == (s/d)**(1/(1 {-|+} a))", "s*k**a == d*k", positive("s k d")),
    "angles": ("tan(t) == {b/a|a/b}", "a*sin(t) == b*cos(t)"),
    "only monotone": ("exp(x) + x - y**3 == {exp(y)|exp(-y)}", "exp(x) + x == y**3 + exp(y)"),
    "a matrix equation": (
        "P*(u + v) == b + c {-|+} m*T(P)**-1*p",
        "u + v == P**-1*(b + c) - m*(T(P)*P)**-1*p",
        COLUMNS,
        SQUARES,
    ),
    "normal equations": ("u == (T(A)*A)**-1*{T(A)|A}*b", "T(A)*A*u == T(A)*b", COLUMNS, SQUARES),
    "matrices collected": ("(A {-|+} B)*u == B*v", "A*u == B*(u + v)", COLUMNS, SQUARES),
    "a similarity": ("A == {P*B*P**-1|P**-1*B*P}", "A*P == P*B", SQUARES, integer("n")),
    "an eigenvector": ("A*A*u == l**{2|3}*u", "A*u == l*u", COLUMNS, SQUARES),
    "functions": ("f(x) == (g(x) {-|+} h(y))/2", "2*f(x) + h(y) == g(x)"),
    "products of functions": ("f(x)/g(x) == {h(y)/k(y)|k(y)/h(y)}", "f(x)*k(y) == g(x)*h(y)"),
    "derivatives": ("diff(f(x), x) == {-f(x)|f(x)}/x", "x*diff(f(x), x) + f(x) == 0"),
    "a product rule": ("x*diff(f(x), x) {+|-} f(x) == g(x)", "diff(x*f(x), x) == g(x)"),
    "sums": ("m == sum(i, x[i], 1, n)/{n|(n + 1)}", "sum(i, x[i] - m, 1, n) == 0", integer("n")),
    "a slope": (
        "b == sum(i, x[i]*y[i], 1, n)/sum(i, {x|y}[i]**2, 1, n)",
        "sum(i, x[i]*(y[i] - b*x[i]), 1, n) == 0",
        integer("n"),
    ),
    "means": ("E(X) == (c {-|+} E(Y))/2", "E(2*X + Y) == c", RANDOM),
    "second moments": ("E(X**2) == E(Y**2) {+|-} 1", "E(X**2 - Y**2) == 1", RANDOM),
    "indexed symbols": ("x[t+1] - x[t] == {-h|h}*g[t]", "x[t+1] == x[t] - h*g[t]"),
    "two equations": ("x == (a {+|-} b)/2", "x + y == a", "x - y == b"),
    "Cramer's rule": ("x == (p*d - b*q)/(a*d {-|+} b*c)", "a*x + b*y == p", "c*x + d*y == q"),
    "three equations": ("z == {3|2}", "x + y + z == 6", "x - y + 2*z == 5", "2*x + y - z == 1"),
    "a substitution": ("Y*(1 - c) == a {+|-} G", "Y == C + G", "C == a + c*Y"),
    "a recurrence": ("a[n+1] + 1 == 2*(a[n] {+|-} 1)", "a[n+1] == 2*a[n] + 1"),
    "a recurrence twice": (
        "a[n+2] == 4*a[n] + {3|2}",
        "forall(k, a[k+1] == 2*a[k] + 1, 0, inf)",
        integer("n", low="0"),
    ),
    "an inequality": ("x {<|>} (3 - y)/2", "-2*x > y - 3"),
}


def line(name, true):
    statement, *context = LINES[name]
    return goal(chosen(statement, true), *context)


@pytest.mark.parametrize("name", LINES)
def test_a_line_that_follows_holds_and_is_proved(name):
    found = trial(line(name, True), BUDGET)
    assert found.outcome == "holds"
    assert bool(found.collapses) == (name == "three equations")
    assert name == "powers are undone" or prove(line(name, True), BUDGET)


@pytest.mark.parametrize("name", LINES)
def test_its_twin_fails_and_has_no_proof(name):
    assert trial(line(name, False), BUDGET).outcome == "fails"
    assert prove(line(name, False), BUDGET) is None


@pytest.mark.parametrize(
    ("statement", "premise"),
    [
        ("a[n+2] == 4*a[n] + 3", "a[n+1] == 2*a[n] + 1"),
        ("f(x + 2) == f(x)", "f(x + 1) == f(x)"),
        ("diff(diff(f(x), x), x) == f(x)", "diff(f(x), x) == f(x)"),
    ],
)
def test_a_premise_that_may_be_meant_for_all_values_refutes_nothing_from_one(statement, premise):
    assert trial(goal(statement, premise), BUDGET).outcome == "unknown"


@pytest.mark.parametrize(
    ("context", "names"),
    [
        (["(x + 3)**2 == x**2 + 9"], ("x",)),
        (["x**2 == 2"], ("x",)),
        (["x**3 - x == 1", "y > x"], ("x",)),
        (["2*x + 3*y == 7*z", "2*x == 7*z + 3*y"], ("y",)),
        (["(x - y)**2 == 0"], ("x", "y")),
        (["x[1] == x[2] + x[1]"], ("x_{#}",)),
        (["u + v == u - v", COLUMNS], ("v",)),
        (["x >= 2", "x <= 2"], ("x",)),
        (["x == 2*y"], ()),
        (["x**2 + y**2 == 1"], ()),
        (["sum(i, x[i], 1, n) == 1", integer("n")], ()),
        (["x*y == z", var("x y z", values="1 -1")], ()),
        (["x > y"], ()),
    ],
)
def test_what_the_assumptions_pin_is_named(context, names):
    assert trial(goal("w*1 == w", *context), BUDGET).collapses == names


def test_symbols_that_vanish_by_turns_are_pinned():
    assert {"x", "y"} >= set(trial(goal("w*1 == w", "(x + y)**2 == x**2 + y**2"), BUDGET).collapses) != set()
