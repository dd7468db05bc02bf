"""Loading a built-in subject imports what it declares, and none of what it runs."""

import subprocess
import sys
from random import Random

import pytest

from percproof.subjects.deferring import deferred
from percproof.subjects.loading import BUILT_IN, load_subject


def test_loading_the_subjects_imports_no_proof_world_figure_or_solver():
    code = "import sys, percproof.subjects.perceptron, percproof.subjects.svm; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    parts = {name.split(".")[3] for name in loaded if name.startswith("percproof.subjects.") and name.count(".") > 2}
    assert parts == {"models", "terms", "theorems"}
    assert not {"sympy", "z3", "numpy", "scipy", "flint", "matplotlib"} & set(loaded)


def test_a_deferred_function_is_found_only_when_it_is_called():
    present, absent = deferred("math", "gcd"), deferred("math", "no_such_function")
    assert present(12, 18) == 6
    with pytest.raises(AttributeError):
        absent()


@pytest.mark.parametrize("model", [m for name in BUILT_IN for m in load_subject(name).models], ids=lambda m: m.name)
def test_a_world_depends_on_its_seed_alone(model):
    for draw in filter(None, (model.draw, model.grow)):
        worlds = [draw(Random(seed)) for seed in range(5)]
        assert [draw(Random(seed)) for seed in reversed(range(5))] == worlds[::-1]
        assert any(world != worlds[0] for world in worlds)
