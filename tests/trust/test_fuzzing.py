"""A quick slice of the fuzzer, and the faults that longer runs have found."""

import pytest
from hypothesis import HealthCheck, given, settings

from benchmarks import fuzz

FOUND = {
    "a document gives a subject's symbol another meaning": r"Stochastic units. Let $E$ be a random variable.",
}


@pytest.mark.parametrize("name", FOUND)
def test_a_fault_stays_mended(name):
    fuzz.exercise(FOUND[name], "markdown")


@settings(derandomize=True, database=None, deadline=None, max_examples=25, suppress_health_check=list(HealthCheck))
@given(fuzz.DOCUMENTS)
def test_any_document_is_interpreted(document):
    fuzz.exercise(*document)
