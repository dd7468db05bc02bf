"""What notes on the perceptron say in words, stated exactly and checked. No solver is imported until a check runs."""

from percproof.subjects.perceptron.theorems import (
    capacity,
    convergence,
    cover,
    descent,
    learning_rule,
    linear_units,
    nonlinear_units,
    separability,
    stochastic_units,
    xor,
)

_TOPICS = (
    separability,
    learning_rule,
    convergence,
    linear_units,
    descent,
    nonlinear_units,
    xor,
    stochastic_units,
    cover,
    capacity,
)
THEOREMS = tuple(theorem for module in _TOPICS for theorem in module.TOPIC.theorems)
