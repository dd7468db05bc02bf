"""Threshold units: separability, the learning rule and its convergence."""

from percproof.subjects.formulas import Formulas, Loop
from percproof.subjects.perceptron import terms

SEPARABILITY = {
    "energy-only-if-symmetric": (
        "If the weights are symmetric with a zero diagonal, setting one unit to the sign of its field never raises "
        r"$H = -\frac{1}{2}\sum_{ij} w_{ij} S_i S_j$.",
        "symmetric|对称",
        "energy|lyapunov|能量",
    ),
    "hyperplane-offset": (
        r"For $w \neq 0$, the point of the plane $w \cdot \xi = w_0$ nearest the origin is $w_0/\|w\|$ along $w$.",
        terms.THRESHOLD,
        terms.PLANE,
        terms.ORIGIN,
    ),
    "and-separable": (
        Formulas(
            title="A plane separates AND",
            given=[r"a, b \in \{0, 1\}"],
            claims=[r"\operatorname{sgn}(2a + 2b - 3) = 2ab - 1"],
        ),
        terms.AND_GATE,
        terms.SEPARABLE,
    ),
    "xor-not-separable": (
        Formulas(
            title="A threshold unit that is right on three rows of XOR is wrong on the fourth",
            given=[r"\theta \geq 0", r"w_1 \geq \theta", r"w_2 > \theta"],
            claims=[r"w_1 + w_2 > \theta"],
        ),
        terms.XOR_GATE,
        terms.INSEPARABLE,
    ),
    "collinear-probability-zero": (
        "Three points with a joint density, in two or more dimensions, are collinear with probability 0.",
        "collinear|(?:one|a|same|straight) line|共线",
        terms.PROBABILITY,
    ),
    "general-position-no-threshold": (
        "$d + 1$ points span a flat of dimension $d$ exactly when they are linearly independent once the constant "
        "input is appended. Independence of the points themselves is a different condition.",
        r"(?:no|without(?: a| the)?|zero) (?:threshold|bias)|无阈值|没有阈值",
        terms.INDEPENDENT,
    ),
}

LEARNING_RULE = {
    "no-update-when-correct": (
        Formulas(
            title="A right output causes no update",
            given=[r"\zeta, O \in \{-1, 1\}"],
            claims=[r"\zeta - O = (1 - \zeta O) \zeta", r"(\zeta - O)^2 = 2 (1 - \zeta O)"],
        ),
        "correct|正确",
        "updat|chang|更新|不变",
    ),
    "update-moves-to-goal": (
        r"For $\eta > 0$ and $x \neq 0$, each update on $x$ raises $w \cdot x$ by $2\eta\|x\|^2$, so enough of them "
        "make it positive.",
        "increas|rais|递增|增大|增加",
        terms.UPDATE,
    ),
    "kappa-zero-is-original": (
        r"Where $h \neq 0$, the rule that adds $2\eta\zeta\xi$ after a wrong output is the margin rule with "
        r"$\kappa = 0$ and the rate $2\eta$.",
        "reduces to|recovers|退化|还原",
        "rule|algorithm|规则|算法",
    ),
    "runs-until-all-positive": (
        r"On separable patterns, adding each $x$ with $w \cdot x \leq 0$ to $w$ ends with $w \cdot x > 0$ for all of "
        "them.",
        "until|直至|直到",
        "point|pattern|点|样本",
    ),
    "d-is-min-distance": (
        r"$D(w) = \min_\mu w \cdot x^\mu/\|w\|$ is the least distance from a pattern to the plane exactly when no "
        "pattern is on the wrong side.",
        "(?:least|smallest|shortest|minim\\w+) (?:\\w+ )?distance|distance.*(?:nearest|closest)|最[小短]距离",
        terms.PLANE,
    ),
}

CONVERGENCE = {
    "convergence-theorem": (
        r"If a solution exists, the rule that updates whenever $w \cdot x \leq N\kappa$, from $w = 0$, stops after "
        r"finitely many updates, and then $w \cdot x > N\kappa$ for every pattern.",
        "rule|algorithm|规则|算法",
        "finite|有限",
        "solution|converg|解|收敛",
    ),
    "update-count-bound": (
        Formulas(
            title="The perceptron's bound on its updates",
            given=[
                r"w, u, x \in \mathbb{R}^N",
                r"u^\top u = 1",
                r"\eta > 0",
                r"\gamma > 0",
                r"\kappa \geq 0",
                "R > 0",
                r"M \in \mathbb{N}",
            ],
            loop=Loop(
                start={"w": "0 u", "M": "0"},
                update={"w": r"w + \eta x", "M": "M + 1"},
                when=[r"w^\top x \leq \kappa", r"u^\top x \geq \gamma", r"x^\top x \leq R^2"],
                invariants=[r"u^\top w \geq \eta M \gamma", r"w^\top w \leq M \eta (\eta R^2 + 2\kappa)"],
            ),
            claims=[r"M \leq \frac{R^2 + 2\kappa / \eta}{\gamma^2}"],
        ),
        terms.CONVERGENCE_PROOF,
    ),
    "bound-free-of-p": (
        r"The bound on the number of updates depends on the patterns only through $D_{\max}$, and a further pattern "
        r"never raises $D_{\max}$.",
        "bound|上界|上限",
        "number of (?:patterns|examples)|样本数|模式数",
    ),
}
