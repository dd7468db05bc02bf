"""Cover's count of dichotomies, and the capacity that follows from it."""

from percproof.subjects.formulas import Formulas
from percproof.subjects.perceptron import terms

COVER = {
    "general-position-suffices": (
        "All sets of $p$ points in general position in $N$ dimensions have the same number of dichotomies, random or "
        "not.",
        terms.GENERAL_POSITION,
        terms.RANDOM,
    ),
    "independence-in-plane": (
        "Two distinct points of the plane are linearly independent exactly when the line through them misses the "
        "origin.",
        terms.INDEPENDENT,
        terms.ORIGIN,
        r"\bline\b|[连直]线",
    ),
    "new-point-cases": (
        "When a point is added in general position, a dichotomy extends in two ways if its plane can pass through "
        "the new point, and in one way if not. So $C(p + 1, N) = C(p, N) + D$, where $D$ counts the first kind.",
        terms.NEW_POINT,
    ),
    "projection-argument": (
        "Planes through the origin and $P$ give the same dichotomies as planes through the origin do for the points "
        "projected orthogonally to $P$.",
        terms.PROJECTION,
        terms.either(terms.DICHOTOMY, "dimension|维"),
    ),
    "cover-formula": (
        r"A plane through the origin separates $C(p, N) = 2\sum_{i=0}^{N-1}\binom{p-1}{i}$ labellings of $p$ points "
        "in general position.",
        terms.COUNTING,
    ),
    "cover-recursion": (
        Formulas(
            title="Cover's closed form solves his recursion",
            given=[r"p, N \in \mathbb{N}", r"p \geq 1", r"N \geq 1", r"C(p, N) = 2\sum_{i=0}^{N-1}\binom{p-1}{i}"],
            claims=["C(1, N) = 2", "C(p, 0) = 0", "C(p+1, N) = C(p, N) + C(p, N-1)"],
        ),
        terms.COUNTING,
    ),
    "half-at-2n": (
        "$C(2N, N) = 2^{2N-1}$: at $p = 2N$, exactly half of the labellings are separable.",
        *terms.HALF,
    ),
}

CAPACITY = {
    "linear-capacity": (
        "A linear unit with $N$ inputs can store $N$ random associations, and no more.",
        terms.CAPACITY,
        "continuous|linear|连续|线性",
    ),
    "threshold-capacity": (
        r"For points in general position with $p/N$ fixed, as $N \to \infty$ the share of separable labellings tends "
        "to 1 if $p/N < 2$, and to 0 if $p/N > 2$.",
        terms.CAPACITY,
        terms.THRESHOLD,
    ),
    "almost-always-up-to-2n": (
        r"For a fixed $p/N < 2$, a random labelling is separable with a probability that tends to 1 as $N \to \infty$.",
        "almost always|几乎总",
        terms.either(terms.SEPARABLE, terms.RANDOM),
    ),
    "two-points-per-dimension": (
        "The number of points at which half of the labellings are separable is $2N$, so it grows by two with each "
        "dimension.",
        "(?:each|every|per) (?:\\w+ )?dimension|每.{0,6}维",
        r"two|\b2\b|两",
    ),
    "small-p-all-separable": (
        r"For points in general position, $C(p, N) = 2^p$ exactly when $p \leq N$.",
        "small|few|较小|很小",
        terms.either(terms.DICHOTOMY, "labelling|labeling|划分|分类"),
    ),
    "transition-sharpens": (
        "As a function of $p/N$, the share $C(p, N)/2^p$ falls through 2 more steeply for each larger $N$.",
        "sharp|abrupt|急剧|陡",
        "transition|fall|drop|降|转变",
    ),
    "local-de-moivre": (
        "For a binomial $X$ and bounded $z$, the ratio of $P(X = x)$ to the normal density at $x$ tends to 1 as "
        r"$n \to \infty$.",
        terms.MOIVRE,
    ),
    "integral-de-moivre": (
        r"For a binomial $X$, $P(a \leq z \leq b)$ tends to the integral of the standard normal density from $a$ to "
        r"$b$ as $n \to \infty$.",
        terms.MOIVRE,
    ),
    "hopfield-capacity": (
        "The replica-symmetric equation of the Hopfield network at zero temperature, "
        r"$\operatorname{erf}(y) = y(\sqrt{2\alpha} + 2e^{-y^2}/\sqrt{\pi})$, has a solution $y > 0$ only up to "
        r"$\alpha \approx 0.138$.",
        "hopfield|霍普菲尔德",
        terms.either(terms.CAPACITY, "stor(?:e|age)|存储"),
    ),
}
