import pickle

import pytest

from percproof.engines.numeric import evaluate
from percproof.expr.binding import free_names, substitute
from percproof.expr.definitions import Definition, ExpansionError, expand
from percproof.expr.linear import from_linear, linear
from percproof.expr.tree import ONE, TWO, ZERO, Expr, node, num, sym

J, K, X = sym("j"), sym("k"), sym("x")


def test_a_span_plays_no_part_in_equality_but_survives_pickling():
    placed = X.with_span((3, 4))
    assert placed == X != J
    assert pickle.loads(pickle.dumps(placed)).span == (3, 4)
    assert Expr.from_data(node("neg", placed).to_data()) == node("neg", X)


def test_substitution_does_not_capture_a_bound_index():
    total = node("sum", K, node("mul", J, K), ONE, TWO)
    replaced = substitute(total, {"j": K})
    assert free_names(replaced) == {"k"}
    assert evaluate(replaced, {"k": 10}) == 30  # captured, it would be 5


def test_a_derivative_is_taken_before_its_variable_gets_a_value():
    slope = node("diff", node("pow", X, TWO), X)
    assert evaluate(substitute(slope, {"x": num(3)}), {}) == 6


def test_a_definition_of_one_entry_leaves_the_others_free():
    total = node("sum", K, sym("a_{#}", K), ZERO, ONE)
    expanded = expand(total, [Definition(sym("a_{#}", ZERO), num(-1))])
    assert evaluate(expanded, {"a_{#}": [5]}) == 4


def test_a_parameter_hides_a_definition_of_the_same_letter():
    call = node("call", sym("f"), X)
    definitions = [Definition(X, num(7)), Definition(call, node("mul", TWO, X))]
    assert evaluate(expand(node("call", sym("f"), ONE), definitions), {}) == 2
    assert evaluate(expand(call, definitions), {}) == 14


def test_definitions_that_multiply_are_refused():
    chain = [Definition(sym(f"a{n}"), node("add", sym(f"a{n + 1}"), sym(f"a{n + 1}"))) for n in range(40)]
    with pytest.raises(ExpansionError):
        expand(sym("a0"), chain)


def test_linear_forms():
    assert from_linear(linear(node("add", K, ONE, node("neg", node("add", J, ONE))))) == node("add", K, node("neg", J))
    assert linear(node("mul", J, K)) is None
