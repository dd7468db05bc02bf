"""A theorem is proved only if the provers derive the formulas that it shows."""

import pytest
from msgspec.structs import replace

from percproof.checking.theorems import derive
from percproof.subjects.formulas import Formulas
from percproof.subjects.loading import BUILT_IN, load_subject

THEOREMS = {one.name: one for name in BUILT_IN for one in load_subject(name).theorems if not callable(one.check)}
SLIPS = {
    "and-separable": ("- 3", "- 1"),
    "xor-not-separable": (r"> \theta", r"> 3\theta"),
    "no-update-when-correct": ("1 -", "1 +"),
    "update-count-bound": (r"2\kappa", r"\kappa"),
    "pseudo-inverse-solution": (r"= \zeta", r"= -\zeta"),
    "delta-rule-gradient": ("= -", "= "),
    "eta-below-inverse-amax": (r"2\eta", r"3\eta"),
    "tanh-steep-near-zero": ("1 -", "1 +"),
    "tanh-never-one": ("< 1", "< 0.99"),
    "one-pattern-descends": ("< 0", "> 0"),
    "cover-recursion": ("N-1", "N-2"),
    "kernel-trick": ("u_k u_l", "u_k u_k"),
    "weak-duality": (r"\leq", r"\geq"),
}
BOUND = THEOREMS["update-count-bound"].check


@pytest.mark.parametrize("name", THEOREMS)
def test_a_theorem_shows_what_is_derived_and_its_false_twin_is_not_proved(name):
    formulas = THEOREMS[name].check
    assert all(f"${formula}$" in THEOREMS[name].statement for formula in (*formulas.given, *formulas.claims))
    assert derive(formulas).outcome == "proved"
    false = replace(formulas, claims=[claim.replace(*SLIPS[name]) for claim in formulas.claims])
    assert derive(false).outcome == "unknown"


@pytest.mark.parametrize(
    "change",
    [{"start": {"w": "0 u", "M": "1"}}, {"when": BOUND.loop.when[1:]}, {"invariants": BOUND.loop.invariants[:1]}],
    ids=["a false start", "an update that breaks an invariant", "too weak an invariant"],
)
def test_an_induction_needs_each_of_its_parts(change):
    assert derive(replace(BOUND, loop=replace(BOUND.loop, **change))).outcome == "unknown"


def test_nothing_is_proved_from_conditions_that_cannot_be_met():
    assert derive(Formulas(title="", given=["a > b", "b > a"], claims=["a + 1 = a + 2"])).outcome == "unknown"
