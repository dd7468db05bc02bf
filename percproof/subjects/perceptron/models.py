"""Where each kind of world applies, and the facts that hold in it. `worlds.py` draws them."""

from percproof.subjects import Model, Notation
from percproof.subjects.deferring import deferred
from percproof.subjects.perceptron import terms

_WORLDS = "percproof.subjects.perceptron.worlds"
_RUN_FAMILIES = ["w_k", r"x_k^\mu", r"M^\mu", r"\Delta w_{tk}"]
_RUN_FACTS = [
    r"x_k^\mu = \pm 1",
    r"M \in \mathbb{N}",
    r"M \geq 1",
    r"M^\mu \geq 0",
    r"D(\vec{w}) = \frac{1}{\|\vec{w}\|} \min_\mu \vec{w} \cdot \vec{x}^\mu",
    r"D(\vec{w}^*) > 0",
    r"\|\vec{w}^*\| > 0",
    r"\|\vec{w}\|^2 > 0",  # since each update adds to its overlap with w*
    r"\vec{w} \cdot \vec{x}^\alpha \leq N \kappa",
]
_LARGEST_STEP = {
    r"the change in $\|\vec{w}\|^2$ is the largest of the $M$ changes": [
        r"\Delta(\|\vec{w}\|^2) \geq \Delta_{\text{max}}"
    ]
}

MODELS = (
    Model(
        name="optimal training run",
        terms=[terms.CONVERGENCE_PROOF],
        symbols=[r"D_{\text{max}}"],
        draw=deferred(_WORLDS, "optimal_run"),
        notation=Notation(
            indices={"t": "M"},
            families=_RUN_FAMILIES,
            terms=[terms.PATTERN_INDEX],
            facts=[*_RUN_FACTS, r"D_{\text{max}} = D(\vec{w}^*)"],
        ),
    ),
    Model(
        name="training run",
        terms=[terms.CONVERGENCE_PROOF],
        symbols=["w_k", "w_k^*", r"x_k^\mu", "M", r"M^\mu", r"\Delta(\|\vec{w}\|^2)"],
        draw=deferred(_WORLDS, "training_run"),
        grow=deferred(_WORLDS, "longer_runs"),
        notation=Notation(indices={"t": "M"}, families=_RUN_FAMILIES, terms=[terms.PATTERN_INDEX], facts=_RUN_FACTS),
        concessions=_LARGEST_STEP,
    ),
    Model(
        name="noisy units",
        terms=[terms.STOCHASTIC_UNITS],
        symbols=[],
        draw=deferred(_WORLDS, "noisy_units"),
        notation=Notation(
            terms=[terms.PATTERN_INDEX],
            facts=[
                r"S_i^\mu = \pm 1",
                r"\zeta_i^\mu = \pm 1",
                r"\langle S_i^\mu \rangle = P(S_i^\mu = 1) - P(S_i^\mu = -1)",
            ],
        ),
        concessions={r"the error is that of the one pattern being learnt, whose inputs are $\pm 1$": ["p = 1"]},
    ),
    Model(
        name="points in general position",
        terms=[r"dichotom|capacity of|容量"],
        symbols=["C"],
        draw=deferred(_WORLDS, "points"),
        grow=deferred(_WORLDS, "more_points"),
        notation=Notation(terms=[terms.PATTERN_INDEX]),
        concessions={"$j < N$": ["j < N"]},
    ),
)
