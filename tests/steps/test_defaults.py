"""A confirmation lists what it took for granted, and rests on cases that differ."""

import pytest
from checking import check_texts, twins

# What is taken for granted, and a text that needs it.
GRANTED = {
    r"$n$ is an integer $\geq 1$": r"We have $$\sin(\pi n) = 0$$",
    r"$\sigma$ is a real number $> 0$": r"The standard error is $$\sqrt{\sigma^2/4} = \sigma/2$$",
    r"$m \leq n + 1$": r"We have $$\sum_{k=m}^n 1 = n - m + 1$$",
    "$i$ is the imaginary unit": r"We have $$|e^{it}| = 1$$",
    "$z$ is a complex number": r"We have $$\Re(z)^2 + \Im(z)^2 = |z|^2$$",
}
NOTHING_GRANTED = [
    r"We have $$(a+b)^2 = a^2 + 2ab + b^2$$",
    r"We have $$\sum_{k=1}^n 2 x_k = 2 \sum_{k=1}^n x_k$$",
    r"Let $n > 2$ be an integer. Then $$\sin(\pi n) = 0$$",
]
# Each is false, but true at the few values at which it is easy to evaluate.
FEW_VALUES = [
    r"We have $$\tan x = x \Rightarrow \cos^2 x + 1 = 2 \cos x$$",
    r"We have $$\tan x = x \Rightarrow y \cos x + 1 = y + 1$$",
    r"We have $$\arcsin(1+x^2) = \pi/2 + x$$",
    r"We have $$e^{ix} \geq 1$$",
]
MANY_VALUES = r"For all $x > 0$, $$\arctan x «<¦>» \sinh x$$"
ALONE = r"Let $X$ be a random variable. Then $$E[X^4] \leq 100 E[X^2]^2$$"


@pytest.fixture(scope="module")
def results():
    return check_texts([*GRANTED.values(), *NOTHING_GRANTED, *FEW_VALUES, *twins(MANY_VALUES), ALONE])


def granted(result):
    return [assumption.text for assumption in result.assumptions if assumption.origin == "default"]


@pytest.mark.parametrize(("assumption", "text"), GRANTED.items())
def test_what_was_taken_for_granted_is_listed(results, assumption, text):
    assert results[text][-1].verdict in ("proved", "tested")
    assert assumption in granted(results[text][-1])


@pytest.mark.parametrize("text", NOTHING_GRANTED)
def test_what_is_stated_or_only_counts_is_no_default(results, text):
    assert results[text][-1].verdict == "proved"
    assert granted(results[text][-1]) == []


@pytest.mark.parametrize("text", FEW_VALUES)
def test_one_value_of_a_symbol_is_no_test(results, text):
    [claim] = [result for result in results[text] if result.verdict != "given"]
    assert claim.verdict == "undecided"
    assert "one or two values" in claim.message


def test_many_values_are_a_test(results):
    assert [results[text][-1].verdict for text in twins(MANY_VALUES)] == ["tested", "refuted"]


def test_one_variable_is_not_asked_to_be_independent(results):
    assert results[ALONE][-1].verdict in ("refuted", "undecided")
    assert "independent" not in results[ALONE][-1].message
