"""What SVM notes say in words, stated exactly. `proofs.py` checks each."""

from percproof.subjects.deferring import theorems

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
        r"\bL_?\{?[0o]\b|0[-/]1 (?:loss|损失)|indicator|hinge|指示函数|合页",
    ),
    "feature-map-separates": (
        r"No line separates XOR, but a plane does once $x_1 x_2$ is added as a third feature.",
        r"feature (?:space|map)|特征(?:空间|映射)",
        r"separable|可分",
    ),
    "kernel-trick": (
        r"If $\phi(x)$ lists all $d^2$ products $x_k x_l$, then $\langle \phi(u), \phi(v) \rangle = (u^\top v)^2$, "
        r"which takes $d + 1$ multiplications and no $\phi$.",
        r"kernel trick|核技巧",
    ),
    "mercer": (
        r"$K(u, v) = \langle \phi(u), \phi(v) \rangle$ for some $\phi$, perhaps of infinite dimension, if and only if "
        "the Gram matrix of every finite set of points is symmetric and positive semi-definite.",
        r"semi-?\s?definite|半正?定",
        r"kernel|mercer|核",
    ),
}
THEOREMS = theorems("percproof.subjects.svm.proofs", _TABLE)
