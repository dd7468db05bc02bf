"""What notes on the perceptron say in words, stated exactly. `proofs/` checks each."""

from collections.abc import Mapping
from typing import Any

from percproof.subjects.deferring import theorems
from percproof.subjects.perceptron.theorems import capacity, continuous_units, threshold_units

TOPICS: dict[str, Mapping[str, Any]] = {
    "separability": threshold_units.SEPARABILITY,
    "learning_rule": threshold_units.LEARNING_RULE,
    "convergence": threshold_units.CONVERGENCE,
    "linear_units": continuous_units.LINEAR_UNITS,
    "descent": continuous_units.DESCENT,
    "nonlinear_units": continuous_units.NONLINEAR_UNITS,
    "xor": continuous_units.XOR,
    "stochastic_units": continuous_units.STOCHASTIC_UNITS,
    "cover": capacity.COVER,
    "capacity": capacity.CAPACITY,
}
THEOREMS = tuple(
    theorem
    for topic, table in TOPICS.items()
    for theorem in theorems(f"percproof.subjects.perceptron.proofs.{topic}", table)
)
