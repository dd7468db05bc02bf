"""Simple perceptrons: threshold, linear, nonlinear and stochastic units, and their capacity."""

from percproof.subjects import Duty, Figure, Notation, Subject
from percproof.subjects.deferring import deferred
from percproof.subjects.perceptron import terms
from percproof.subjects.perceptron.models import MODELS
from percproof.subjects.perceptron.theorems import THEOREMS

_DUTIES, _DRAWING = f"{__name__}.duties", f"{__name__}.figures"

DUTIES = (
    Duty(terms=[r"gradient descent|梯度下降"], obligations=deferred(_DUTIES, "descends")),
    Duty(terms=[terms.STOCHASTIC_UNITS], obligations=deferred(_DUTIES, "changes_the_total")),
    Duty(terms=[terms.CONVERGENCE_PROOF], obligations=deferred(_DUTIES, "is_only_bounded")),
    Duty(
        terms=[r"moivre|gaussian|normal distribution|正态|高斯"],
        obligations=deferred(_DUTIES, "is_normal_distribution"),
    ),
)

FIGURES = (
    Figure(
        name="capacity",
        caption=r"The share of labellings that are separable, beside its limit $\Phi((N - p/2)/\sqrt{p/4})$.",
        terms=(terms.MOIVRE,),
        draw=deferred(_DRAWING, "draw_capacity"),
    ),
    Figure(
        name="descent",
        caption="Gradient descent on $E = x^2 + 9y^2$, for equally many steps at each rate. The cross is the minimum.",
        terms=terms.RATE_LIMIT,
        draw=deferred(_DRAWING, "draw_descent"),
    ),
    Figure(
        name="xor-cost",
        caption=r"The cost of a $\tanh$ unit on XOR, along four rays from $w = 0$.",
        terms=terms.XOR_COST,
        draw=deferred(_DRAWING, "draw_xor"),
    ),
    Figure(
        name="mean-error",
        caption=r"A stochastic unit with the input 1 and the targets $1, 1, -1$, from $w = \log 2$, "
        r"with $\eta = 0.1$ and $\beta = 1$. A pattern's updates lower its own error, but the total can rise.",
        terms=terms.AVERAGE_IMPROVES,
        draw=deferred(_DRAWING, "draw_mean_error"),
    ),
)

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
        terms=[terms.PATTERN_INDEX],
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
    roles=deferred(f"{__name__}.roles", "obligations"),
)
