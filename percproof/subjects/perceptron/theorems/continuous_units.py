"""Linear, nonlinear and stochastic units."""

from percproof.subjects.formulas import Formulas
from percproof.subjects.perceptron import terms

WELL_FORMED = terms.either(terms.ENTROPY, "well.formed")


LINEAR_UNITS = {
    "pseudo-inverse-solution": (
        Formulas(
            title="The pseudo-inverse gives each pattern its target",
            given=[r"X \in \mathbb{R}^{p \times N}", r"\zeta \in \mathbb{R}^p", r"w = X^\top (X X^\top)^{-1} \zeta"],
            claims=[r"X w = \zeta"],
        ),
        "pseudo.?inverse|explicit solution|伪逆",
    ),
    "q-invertible-iff-independent": (
        "The overlap matrix $Q$ is invertible exactly when the patterns are linearly independent.",
        "invertible|singular|逆",
        terms.INDEPENDENT,
    ),
    "at-most-n-independent": (
        "No more than $N$ patterns of $N$ inputs are linearly independent.",
        "at most|no more than|至多|最多|能存储",
        terms.INDEPENDENT,
    ),
    "orthogonal-vector-exists": (
        r"If the patterns span fewer than $N$ dimensions, as they do when $p < N$, some $\xi^* \neq 0$ is orthogonal "
        "to all of them.",
        terms.ORTHOGONAL,
        "subspace|span|子空间",
    ),
    "independent-implies-separable": (
        "Every labelling of linearly independent patterns is separable. Separable patterns need not be independent.",
        terms.INDEPENDENT,
        terms.SEPARABLE,
    ),
}

DESCENT = {
    "zero-cost-is-solution": (
        "The quadratic cost is 0 exactly when every output equals its target.",
        terms.COST,
        terms.SOLUTION,
    ),
    "bowl-minimum-zero": (
        "If the patterns are linearly independent, the least quadratic cost of a linear unit is 0.",
        "quadratic|parabol|bowl|二次型|抛物",
        "minim|lowest|bottom|最小|极小",
    ),
    "flat-off-subspace": (
        "The cost does not change along a direction that is orthogonal to every pattern.",
        terms.ORTHOGONAL,
        "constant|flat|常[值数]|不变",
    ),
    "updates-stay-in-span": (
        "The delta rule leaves alone the part of the weights that is orthogonal to every pattern.",
        r"direction|along|span|方向",
        "only|只|仅",
        "chang|mov|变",
        "learn|updat|rule|学习|更新",
    ),
    "delta-rule-gradient": (
        Formulas(
            title="The delta rule follows the gradient of the quadratic cost",
            given=[r"w \in \mathbb{R}^N", r"\xi_\mu \in \mathbb{R}^N"],
            claims=[
                r"\nabla_w \frac{1}{2} \sum_{\mu=1}^p (\zeta_\mu - w^\top \xi_\mu)^2"
                r" = -\sum_{\mu=1}^p (\zeta_\mu - w^\top \xi_\mu) \xi_\mu"
            ],
        ),
        "delta rule|adaline|widrow",
    ),
    "diagonal-cost": (
        r"For independent patterns, $E = \sum_\lambda a_\lambda (w_\lambda - w_\lambda^0)^2$ in suitable orthogonal "
        r"coordinates $w_\lambda$.",
        terms.DIAGONAL,
    ),
    "residual-strictly-positive": (
        "The least cost $E_0$ is positive exactly when the targets break a linear relation between the patterns.",
        terms.DEPENDENT,
        terms.COST,
    ),
    "curvatures-nonnegative": (
        r"Every $a_\lambda \geq 0$, and $a_\lambda = 0$ exactly along the directions that change no output.",
        "semi.?definite|半正定",
    ),
    "eta-below-inverse-amax": (
        Formulas(
            title="Descent contracts below a limit on the rate",
            given=["a > 0", r"\eta > 0", r"\eta < 1/a"],
            claims=[r"|x - \eta \frac{d}{dx} (a x^2)| = |1 - 2\eta a| |x|", r"(1 - 2\eta a)^2 < 1"],
        ),
        *terms.RATE_LIMIT,
    ),
    "amin-sets-speed": (
        r"If $\eta \leq 1/(a_{\min} + a_{\max})$, the slowest mode is the one with the smallest positive curvature "
        r"$a_{\min}$.",
        "speed|slow|速度|快慢",
        terms.CONVERGES,
    ),
}

NONLINEAR_UNITS = {
    "tanh-steep-near-zero": (
        Formulas(
            title="A saturating unit is steepest at 0",
            claims=[r"\frac{d}{dh} \tanh h = 1 - \tanh^2 h", r"\frac{d}{dh} \tanh h \leq 1"],
        ),
        terms.TANH,
        terms.either(terms.GRADIENT, "steep|derivative|导数"),
        "small|near|close to|小|附近",
    ),
    "tanh-never-one": (
        Formulas(title="A saturating unit never reaches its extremes", claims=[r"|\tanh h| < 1"]),
        terms.TANH,
        "never|cannot|can't|无法|不能|不到",
    ),
    "nonlinear-solution-exists": (
        "If the patterns are linearly independent and each target is a value that $g$ takes, some weights solve the "
        "task.",
        "solution.{0,20}exist|exist.{0,20}solution|(?:is|has) a solution|解存在|存在解|有解",
        terms.INDEPENDENT,
    ),
    "local-minima-exist": (
        r"The quadratic cost of a $\tanh$ unit can have a local minimum that is not global.",
        "local(?:ly)? (?:minim|optim)|局部(?:最|极)",
    ),
    "entropy-cost-is-kl": (
        "Each term of the relative-entropy cost is the Kullback-Leibler divergence of the distribution "
        r"$(1 \pm \zeta)/2$ from $(1 \pm O)/2$.",
        terms.ENTROPY,
        terms.PROBABILITY,
    ),
    "entropy-cost-positive": (
        r"For $|O| < 1$ and $|\zeta| \leq 1$, the relative-entropy cost is 0 at $O = \zeta$ and positive everywhere "
        "else.",
        terms.ENTROPY,
        terms.COST,
    ),
    "entropy-cost-diverges": (
        "The relative-entropy cost diverges as the output tends to $+1$ or $-1$, unless that is its target.",
        terms.either(terms.ENTROPY, terms.COST),
        "diverg|blows? up|without (?:bound|limit)|发散",
    ),
    "quadratic-gradient-vanishes": (
        r"For a $\tanh$ unit, the gradient of the quadratic cost tends to 0 as $|O| \to 1$, even at the wrong extreme.",
        "quadratic|squared|二次|平方",
        terms.GRADIENT,
    ),
    "descent-on-dependent-separable": (
        "Read by the sign of its output, a unit trained by descent on the relative-entropy cost can solve separable "
        "problems whose patterns are dependent.",
        terms.SEPARABLE,
        terms.DEPENDENT,
    ),
    "gradient-bounded-below": (
        r"Under the relative-entropy cost, a misclassified pattern has $|\delta| = \beta|\zeta - O| \geq \beta$.",
        WELL_FORMED,
        terms.GRADIENT,
        "above|exceed|at least|greater|larger|below|bounded|大于|下界",
    ),
    "entropy-descent-finds-solution": (
        "With a small enough rate, descent on the relative-entropy cost reaches weights that give every pattern the "
        "right sign, if there are any.",
        WELL_FORMED,
        terms.either(terms.DESCENT, terms.GRADIENT),
        terms.SOLUTION,
    ),
}

XOR = {
    "xor-zero-weights": (
        r"On XOR with inputs 0 and 1, a $\tanh$ unit has $E = 2$ at $w = 0$, and $E > 2$ at all other weights.",
        *terms.XOR_COST,
    ),
    "xor-limit-cost-three": (
        r"On XOR with inputs 0 and 1, the cost of a $\tanh$ unit tends to 3 as $w_0 = w_1 = w_2 \to -\infty$. That is "
        "not a minimum.",
        *terms.XOR_COST,
    ),
    "partial-solutions": (
        r"On XOR, the best linear unit gives no pattern the right sign. A $\tanh$ unit can come as near as one likes "
        "to its least cost with three of the four right.",
        "partial(?:ly)? sol|部分解",
    ),
}

STOCHASTIC_UNITS = {
    "stochastic-averages": (
        r"A unit that is $\pm 1$ with probability $1/(1 + e^{\mp 2\beta h})$ has $\langle S\rangle = \tanh(\beta h)$, "
        r"and its mean quadratic cost is $\sum_\mu (1 - \zeta^\mu \tanh(\beta h^\mu))$.",
        terms.STOCHASTIC_UNITS,
    ),
    "one-pattern-descends": (
        Formulas(
            title="A pattern's own update points down its mean error",
            given=[r"w, \xi \in \mathbb{R}^N", r"\xi^\top \xi > 0", r"\zeta \in \{-1, 1\}", r"\eta > 0", r"\beta > 0"],
            claims=[
                r"\eta (\zeta - \tanh(\beta w^\top \xi)) \xi^\top \nabla_w (1 - \zeta \tanh(\beta w^\top \xi)) < 0"
            ],
        ),
        *terms.AVERAGE_IMPROVES,
    ),
    "updates-always-improve": (
        r"The update $\Delta w = \eta(\zeta - \langle S\rangle)\xi$ for one pattern $\xi \neq 0$ lowers that "
        "pattern's own mean error. It need not lower the total, and nor need a batch update.",
        *terms.AVERAGE_IMPROVES,
    ),
}
