"""Simple perceptrons: threshold, linear, nonlinear and stochastic units, and their capacity."""

from percproof.subjects import Notation, Subject
from percproof.subjects.perceptron.duties import DUTIES
from percproof.subjects.perceptron.figures import FIGURES
from percproof.subjects.perceptron.models import MODELS
from percproof.subjects.perceptron.theorems import THEOREMS

SUBJECT = Subject(
    name="perceptron",
    terms=[r"perceptron|感知[机器]"],
    notation=Notation(
        indices={"i": "K", "k l": "N", r"\mu \nu \lambda \alpha": "p"},
        families=[
            "w_{ik}",
            r"\xi_k^\mu",
            r"x_{ik}^\mu",
            r"\zeta_i^\mu",
            r"O_i^\mu",
            r"h_i^\mu",
            r"S_i^\mu",
            r"\delta_i^\mu",
        ],
        component="k",
        facts=[
            r"h_i^\mu = \sum_k w_{ik} \xi_k^\mu",
            r"O_i^\mu = g(h_i^\mu)",
            r"\eta > 0",
            r"\beta > 0",
            r"\kappa \geq 0",
            r"a_\lambda, w_\lambda, w_\lambda^0 \in \mathbb{R}",  # the modes of a quadratic cost
        ],
    ),
    models=MODELS,
    duties=DUTIES,
    theorems=THEOREMS,
    figures=FIGURES,
)
