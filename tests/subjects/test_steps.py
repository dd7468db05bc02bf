"""Each kind of step, with a true claim and its false twin."""

import pytest

from percproof.subjects import steps
from percproof.subjects.lemmas import derivative, given, identity, lemma, matrix_identity
from percproof.subjects.steps import StepError, argued, certified, checked, concluded

TWINS = {
    "a missing premise": (
        lemma,
        lambda a, b: given(a > 0, b > a).then(b * b > a * a),
        lambda a, b: given(b > a).then(b * b > a * a),
    ),
    "a case that no draw hits": (
        lemma,
        lambda a: given(a > 9).then(a * a != 2),
        lambda a: given(a > 0).then(a * a != 2),
    ),
    "contradictory premises": (
        lemma,
        lambda a: given(a > 7, a < 8).then(a > 5),
        lambda a: given(a > 8, a < 7).then(a > 5),
    ),
    "a later conclusion": (lemma, lambda a: given(a > 7).then(a > 5, a > 6), lambda a: given(a > 7).then(a > 5, a > 8)),
    "a sign": (identity, lambda m, h: (m.tanh(-h), -m.tanh(h)), lambda m, h: (m.tanh(-h), m.tanh(h))),
    "an error too small to measure": (identity, lambda m, x: (x + x, 2 * x), lambda m, x: (x + x + x / 10**20, 2 * x)),
    "a lost chain rule": (
        derivative,
        lambda m, h, b: (m.tanh(b * h), b * (1 - m.tanh(b * h) ** 2)),
        lambda m, h, b: (m.tanh(b * h), 1 - m.tanh(b * h) ** 2),
    ),
    "the order of a product": (
        matrix_identity,
        lambda U, A: ((U @ A).T, A.T @ U.T),
        lambda U, A: ((U @ A).T, U.T @ A.T),
    ),
    "the wrong side of an inverse": (
        matrix_identity,
        lambda X, z: (X @ X.T @ (X @ X.T).inv() @ z, z),
        lambda X, w: (X.T @ (X @ X.T).inv() @ X @ w, w),
    ),
    "one bad case": (checked, [True] * 200, [True] * 199 + [False]),
    "no cases": (checked, [True], []),
    "a false fact": (certified, 2 > 1, 1 > 2),
}


@pytest.mark.parametrize(("step", "true", "false"), TWINS.values(), ids=TWINS)
def test_a_step_accepts_the_claim_and_rejects_its_twin(step, true, false):
    assert step("the claim", true).text.startswith("the claim")
    with pytest.raises(StepError, match="the twin"):
        step("the twin", false)


def test_steps_are_a_sketch_and_never_a_proof():
    finding = steps.tested("", argued("words"), checked("cases", [True] * 100), certified("2 + 2 = 4", 2 + 2 == 4))
    assert (finding.outcome, finding.steps[0]) == ("tested", steps.SKETCH)


def test_a_test_needs_a_hundred_cases():
    assert steps.tested("", checked("cases", [True] * 100)).cases == 100
    with pytest.raises(StepError):
        steps.tested("", checked("cases", [True] * 99))


def test_a_check_whose_step_fails_is_unknown_and_names_the_step():
    def squares(claim):
        return concluded(lambda: steps.tested("", lemma("the sign of a square", claim)))

    assert squares(lambda x: given().then(x * x >= 0)).outcome == "tested"
    failed = squares(lambda x: given().then(x * x > 0))
    assert failed.outcome == "unknown"
    assert "the sign of a square" in failed.message


def test_a_lemma_that_runs_out_of_work_is_not_confirmed(monkeypatch):
    _, true, _ = TWINS["a missing premise"]
    assert lemma("within the limit", true).proves
    monkeypatch.setattr("percproof.subjects.lemmas.WORK_LIMIT", 1)
    with pytest.raises(StepError):
        lemma("beyond the limit", true)
