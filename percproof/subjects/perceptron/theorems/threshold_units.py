"""Threshold units: separability, the learning rule and its convergence."""

from percproof.subjects.perceptron import terms

SEPARABILITY = {
    "energy-only-if-symmetric": (
        "If the weights are symmetric with a zero diagonal, setting one unit to the sign of its field never raises "
        r"$H = -\frac{1}{2}\sum_{ij} w_{ij} S_i S_j$.",
        "symmetric|对称",
        "energy|lyapunov|能量",
    ),
    "goal-as-inequality": (
        r"For a target $\zeta = \pm 1$ and $x = \zeta\xi$, $\operatorname{sgn}(w \cdot \xi) = \zeta$ exactly when "
        r"$w \cdot x > 0$.",
        r"w\}?\s*\\cdot[^=<>$]*x(?!i)[^=<>$]*>\s*0",
    ),
    "hyperplane-offset": (
        r"For $w \neq 0$, the point of the plane $w \cdot \xi = w_0$ nearest the origin is $w_0/\|w\|$ along $w$.",
        terms.THRESHOLD,
        terms.PLANE,
        terms.ORIGIN,
    ),
    "and-separable": (
        "AND, on inputs 0 and 1 and with a threshold, is linearly separable.",
        terms.AND_GATE,
        terms.SEPARABLE,
    ),
    "threshold-shift-vector": (
        r"With an extra input fixed at $-1$ whose weight is $w_0$, the plane $w \cdot \xi = w_0$ becomes a plane "
        "through the origin.",
        r"shift|translat|displac|offset|偏移|平移",
        r"\(\s*0\s*,.*w_\{?0|new origin|新原点",
    ),
    "xor-not-separable": (
        "XOR is not linearly separable, even with a threshold and whatever sign is given to a field of 0.",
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
        r"For $\zeta, O = \pm 1$, the output is right exactly when $\zeta O = 1$, and exactly then the factor "
        r"$\zeta - O$ of the update is 0.",
        "correct|right|正确",
        r"updat|chang|更新|不变",
        r"\\zeta",
    ),
    "update-moves-to-goal": (
        r"For $\eta > 0$ and $x \neq 0$, each update on $x$ raises $w \cdot x$ by $2\eta\|x\|^2$, so enough of them "
        "make it positive.",
        "increas|rais|grow|递增|增大|增加",
        r"w[^$]*\\cdot[^$]*x",
    ),
    "margin-rule-fires": (
        r"The margin rule passes over no pattern with $w \cdot x < N\kappa$, and does not stop while there is one.",
        rf"{terms.N_KAPPA}\s*>|<\s*{terms.N_KAPPA}",
    ),
    "kappa-zero-is-original": (
        r"Where $h \neq 0$, the rule that adds $2\eta\zeta\xi$ after a wrong output is the margin rule with "
        r"$\kappa = 0$ and the rate $2\eta$.",
        terms.KAPPA_ZERO,
        "reduc|recover|original|earlier|back|退化|还原|原算法",
    ),
    "runs-until-all-positive": (
        r"On separable patterns, adding each $x$ with $w \cdot x \leq 0$ to $w$ ends with $w \cdot x > 0$ for all of "
        "them.",
        terms.KAPPA_ZERO,
        "until|直至|直到",
    ),
    "d-is-min-distance": (
        r"$D(w) = \min_\mu w \cdot x^\mu/\|w\|$ is the least distance from a pattern to the plane exactly when no "
        "pattern is on the wrong side.",
        "(?:least|smallest|shortest|minim\\w+) (?:\\w+ )?distance|distance.*(?:nearest|closest)|最[小短]距离",
        terms.PLANE,
    ),
    "larger-dmax-easier": (
        r"The bound $N(1 + 2\kappa/\eta)/D_{\max}^2$ on the number of updates falls as $D_{\max} > 0$ rises.",
        terms.D_MAX,
        "eas[yi]|simple|简单|容易",
    ),
    "negative-dmax-unsolvable": (
        r"If $D_{\max} < 0$, no weights solve the problem.",
        rf"{terms.D_MAX}\W*(?:<\s*0|is negative)",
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
    "divergence-needs-norm-bound": (
        r"The projection of a solution on $w$ grows at least as $\sqrt{M}$, by the lower bound on $w \cdot w^*$ "
        r"together with the upper bound on $\|w\|$.",
        terms.PROJECTION,
        "contradict|diverg|impossib|without (?:bound|limit)|矛盾|发散",
    ),
    "update-implies-small-wx": (
        r"A pattern that the margin rule updates has $w \cdot x \leq N\kappa$ at that moment.",
        rf"\\cdot[^$]*{terms.AT_MOST}{terms.N_KAPPA}",
    ),
    "update-count-bound": (
        r"From $w = 0$, on separable patterns with entries $\pm 1$, the margin rule makes "
        r"$M \leq N(1 + 2\kappa/\eta)/D_{\max}^2$ updates.",
        terms.letter("M") + terms.AT_MOST,
        terms.D_MAX,
    ),
    "bound-free-of-p": (
        r"The bound on the number of updates depends on the patterns only through $D_{\max}$, and a further pattern "
        r"never raises $D_{\max}$.",
        terms.D_MAX,
        terms.letter("p"),
    ),
}
