"""Linear, nonlinear and stochastic units."""

from percproof.subjects.perceptron import terms

DIAGONAL_FORM = rf"\\sum[^$]*{terms.CURVATURE}[^$]*\^\{{?2"
RESIDUAL = r"E_\{?0"
WELL_FORMED = terms.either(terms.ENTROPY, "well.formed")


def _extreme(which: str) -> str:
    return rf"a[_^][^$]{{0,24}}{which}"


LINEAR_UNITS = {
    "pseudo-inverse-solution": (
        "If the overlap matrix $Q$ is invertible, "
        r"$w_k = \frac{1}{N}\sum_{\mu\nu}\zeta^\mu (Q^{-1})_{\mu\nu}\xi_k^\nu$ gives every pattern its target.",
        r"Q\}?\^\{-1\}|pseudo.?inverse|伪逆",
    ),
    "q-invertible-iff-independent": (
        "The overlap matrix $Q$ is invertible exactly when the patterns are linearly independent.",
        terms.letter("Q"),
        "inver|singular|逆",
        terms.INDEPENDENT,
    ),
    "at-most-n-independent": (
        "No more than $N$ patterns of $N$ inputs are linearly independent.",
        rf"p{terms.AT_MOST}N|at most \$?N|(?:至多|最多).{{0,6}}N",
        terms.INDEPENDENT,
    ),
    "few-patterns-may-be-dependent": (
        "Fewer than $N$ patterns can be linearly dependent.",
        r"p\s*<\s*N",
        terms.either(terms.INDEPENDENT, terms.DEPENDENT),
    ),
    "dependence-relation-index": (
        r"Patterns are linearly dependent when $\sum_\mu a_\mu \xi_k^\mu = 0$ for every $k$, with one coefficient for "
        "each pattern, not all 0.",
        r"\\sum_\{?\\mu[^$]*a_[^$]*\\xi[^$]*=\s*0",
    ),
    "orthogonal-vector-exists": (
        r"If the patterns span fewer than $N$ dimensions, as they do when $p < N$, some $\xi^* \neq 0$ is orthogonal "
        "to all of them.",
        terms.ORTHOGONAL,
        "subspace|span|子空间",
    ),
    "solution-family": (
        r"If $w$ is a solution and $\xi^*$ is orthogonal to every pattern, $w + a\xi^*$ is a solution for every $a$.",
        terms.SOLUTION,
        r"w[^$]*\+[^$]*\\xi[^$]*(?:\*|\\ast|\\star|\\perp)",
    ),
    "independent-implies-separable": (
        "Every labelling of linearly independent patterns is separable. Separable patterns need not be independent.",
        terms.INDEPENDENT,
        terms.SEPARABLE,
    ),
    "and-xor-have-p-above-n": (
        "AND and XOR have more patterns than inputs, even with the threshold counted as an input.",
        r"p\s*>\s*N|more patterns than",
        terms.either(terms.AND_GATE, terms.XOR_GATE),
    ),
}

DESCENT = {
    "zero-cost-is-solution": (
        "The quadratic cost is 0 exactly when every output equals its target.",
        terms.letter("E") + r"(?:\[[^$=]*\]|\([^$=]*\))?\s*=\s*0",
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
    "diagonal-cost": (
        r"For independent patterns, $E = \sum_\lambda a_\lambda (w_\lambda - w_\lambda^0)^2$ in suitable orthogonal "
        r"coordinates $w_\lambda$.",
        DIAGONAL_FORM,
    ),
    "dependent-cost-form": (
        r"For any patterns, $E = E_0 + \sum_\lambda a_\lambda (w_\lambda - w_\lambda^0)^2$ in suitable orthogonal "
        "coordinates.",
        RESIDUAL,
        DIAGONAL_FORM,
    ),
    "residual-strictly-positive": (
        "The least cost $E_0$ is positive exactly when the targets break a linear relation between the patterns.",
        rf"{RESIDUAL}\}}?\s*>\s*0",
    ),
    "curvatures-nonnegative": (
        r"Every $a_\lambda \geq 0$, and $a_\lambda = 0$ exactly along the directions that change no output.",
        terms.CURVATURE,
        r"semi.?definite|non.?negative|(?:never|not) negative|\\geq?\s*0|半正定|非负",
    ),
    "mode-converges": (
        r"If $|1 - 2\eta a_\lambda| < 1$, the distance of that mode from its optimum tends to 0.",
        r"1\s*-\s*2\s*\\eta[^$]*<\s*1",
    ),
    "eta-below-inverse-amax": (
        r"For $\eta > 0$, every mode with $a_\lambda > 0$ converges exactly when $\eta < 1/a_{\max}$.",
        r"\\eta\s*<",
        _extreme("max"),
    ),
    "amin-sets-speed": (
        r"If $\eta \leq 1/(a_{\min} + a_{\max})$, the slowest mode is the one with the smallest positive curvature "
        r"$a_{\min}$.",
        _extreme("min"),
        "speed|slow|rate|fast|速度|快慢",
    ),
    "four-learning-rates": (
        r"On $E = x^2 + 20y^2$, descent converges for $\eta = 0.02$, $0.0476$ and $0.049$, fastest for $0.0476$, and "
        "diverges for $0.0505 > 1/20$.",
        *terms.BOWL_RATES,
    ),
}

NONLINEAR_UNITS = {
    "tanh-steep-near-zero": (
        r"The slope of $\tanh h$ is greatest at $h = 0$, and falls as $|h|$ grows.",
        terms.TANH,
        terms.either(terms.GRADIENT, "steep|derivative|导数"),
        "small|near|close to|小|附近",
    ),
    "tanh-never-one": (
        r"$-1 < \tanh h < 1$ for every real $h$.",
        terms.TANH,
        terms.PLUS_MINUS_ONE,
        "never|cannot|can't|not |无法|不能|不到",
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
        r"1\s*\\pm\s*(?:O|\\zeta)",
        terms.PROBABILITY,
    ),
    "entropy-cost-positive": (
        r"For $|O| < 1$ and $|\zeta| \leq 1$, the relative-entropy cost is 0 at $O = \zeta$ and positive everywhere "
        "else.",
        terms.letter("E") + r"\s*>\s*0|(?:cost|entropy).*positive",
        r"\\zeta",
    ),
    "entropy-cost-diverges": (
        "The relative-entropy cost diverges as the output tends to $+1$ or $-1$, unless that is its target.",
        terms.SATURATED,
        "diverg|blows? up|without (?:bound|limit)|发散",
    ),
    "quadratic-gradient-vanishes": (
        r"For a $\tanh$ unit, the gradient of the quadratic cost tends to 0 as $|O| \to 1$, even at the wrong extreme.",
        terms.SATURATED,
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
        r"w\}?\s*=\s*(?:\\\w+\s*\{?)?0",
        terms.letter("E") + r"\s*=(?:[^$]*=)?\s*2(?!\d)",
    ),
    "xor-limit-outputs": (
        r"As $w_0 = w_1 = w_2 \to -\infty$, the outputs of a $\tanh$ unit on 00, 01, 10 and 11 tend to $1, 0, 0, -1$.",
        *terms.XOR_RAY,
    ),
    "xor-limit-cost-three": (
        r"On XOR with inputs 0 and 1, the cost of a $\tanh$ unit tends to 3 as $w_0 = w_1 = w_2 \to -\infty$. That is "
        "not a minimum.",
        *terms.XOR_RAY,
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
        r"\\langle\s*S",
        terms.TANH,
    ),
    "updates-always-improve": (
        r"The update $\Delta w = \eta(\zeta - \langle S\rangle)\xi$ for one pattern $\xi \neq 0$ lowers that "
        "pattern's own mean error. It need not lower the total, and nor need a batch update.",
        *terms.AVERAGE_IMPROVES,
    ),
}
