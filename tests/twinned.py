"""The tests that every table of claims with false twins gets."""

import pytest
from checking import CONFIRMED, FLAGGED, check_texts, is_found, twins, verdicts


def twin_tests(claims, left_open):
    """A fixture with the results of all the texts, and a class of tests that use it."""

    @pytest.fixture(scope="module")
    def checked():
        return check_texts([*(text for pair in map(twins, claims.values()) for text in pair), *left_open])

    class Tests:
        @pytest.mark.parametrize("name", claims)
        def test_the_true_claim_is_confirmed(self, checked, name):
            results = checked[twins(claims[name])[0]]
            assert results[-1].verdict in CONFIRMED, results[-1].message
            assert not verdicts(results) & FLAGGED and not is_found(results, or_suspect=True)

        @pytest.mark.parametrize("name", claims)
        def test_its_twin_is_refuted(self, checked, name):
            assert is_found(checked[twins(claims[name])[1]])

        @pytest.mark.parametrize("text", left_open)
        def test_what_may_be_meant_otherwise_is_neither_confirmed_nor_found(self, checked, text):
            assert checked[text][-1].verdict not in CONFIRMED | FLAGGED, checked[text][-1].message
            assert not is_found(checked[text], or_suspect=True)

    return checked, Tests
