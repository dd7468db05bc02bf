"""What SVM notes say in words, stated exactly. `proofs.py` checks each."""

from percproof.subjects.deferring import theorems
from percproof.subjects.formulas import Formulas

_INSEPARABLE = r"not (?:\w+ ){0,2}separable|non-?separable|inseparable|不可分"

_TABLE = {
    "hard-margin-problem": (
        r"If both classes are present and separable, the plane with the least $\|w\|$ subject to "
        r"$y_i (w^\top x_i - b) \geq 1$ has the largest margin of all planes.",
        r"\bgoal\b|maximi[sz]\w* the margin|(?:hard|maximum|largest)[\s-]+margin|目标|最大化?间隔|间隔最大|硬间隔",
        r"minimi[sz]|最小化",
    ),
    "nonseparable-needs-slack": (
        r"If no plane separates the classes, no $w$ and $b$ meet the hard constraints. With slacks, all do.",
        _INSEPARABLE,
        r"mistake|slack|soft[\s-]+margin|violat|错误|误分|松弛|软间隔",
    ),
    "hinge-relaxes-count": (
        "The sum of the least slacks, which are the hinge losses, is at least the number of mistakes.",
        r"relax|surrogate|upper bound|替代|上界|放松|松弛[为成]",
        r"0[-/]1 (?:loss|损失)|indicator|hinge|指示函数|合页",
    ),
    "feature-map-separates": (
        r"No line separates XOR, but a plane does once $x_1 x_2$ is added as a third feature.",
        r"feature (?:space|map)|特征(?:空间|映射)",
        r"separable|可分",
    ),
    "kernel-trick": (
        Formulas(
            title="A squared inner product is a kernel",
            claims=[r"\sum_{k=1}^d \sum_{l=1}^d (u_k u_l) (v_k v_l) = \left(\sum_{k=1}^d u_k v_k\right)^2"],
        ),
        r"kernel trick|核技巧",
    ),
    "weak-duality": (
        Formulas(
            title="Weak duality: a lower bound of the Lagrangian is one of the cost at any feasible point",
            given=[r"\alpha_i \geq 0", r"g_i \leq 0", r"d \leq f + \sum_{i=1}^n \alpha_i g_i"],
            claims=[r"d \leq f"],
        ),
        r"\bdual(?:ity)?\b|对偶",
    ),
    "mercer": (
        r"$K(u, v) = \langle \phi(u), \phi(v) \rangle$ for some $\phi$, perhaps of infinite dimension, if and only if "
        "the Gram matrix of every finite set of points is symmetric and positive semi-definite.",
        r"semi-?\s?definite|半正?定",
        r"kernel|mercer|核",
    ),
}
THEOREMS = theorems("percproof.subjects.svm.proofs", _TABLE)
