"""Cover's count of dichotomies, and the capacity that follows from it."""

from percproof.subjects.perceptron import terms

HALFWAY = r"C\(2N,\s*N\)"


def _capacity_is(value: str) -> str:
    return rf"p_\{{?\W*(?:text|mathrm|rm)?\W*max\W*=\s*{value}|(?:capacity|容量)\D{{0,12}}\${value}\$"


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
        r"C\(p\s*\+\s*1,\s*N\)",
    ),
    "constrained-count": (
        "For points in general position, planes through the origin and one further point give $C(p, N - 1)$ "
        "dichotomies of $p$ points.",
        r"C\(p,\s*N\s*-\s*1\)",
    ),
    "projection-argument": (
        "Planes through the origin and $P$ give the same dichotomies as planes through the origin do for the points "
        "projected orthogonally to $P$.",
        terms.PROJECTION,
        r"N\s*-\s*1",
    ),
    "one-point-two-labels": (
        r"$C(1, N) = 2$ for every $N \geq 1$.",
        r"C\(1,\s*N\)\s*=\s*2",
    ),
    "every-base-term-two": (
        r"In $C(p, N) = \sum_j \binom{p-1}{j} C(1, N - j)$, the factor $C(1, N - j)$ is 2 for $j < N$, and 0 for "
        r"$j \geq N$.",
        r"C\(1,\s*N\s*-\s*[a-z]\)\s*=\s*2",
    ),
    "cover-formula": (
        r"A plane through the origin separates $C(p, N) = 2\sum_{i=0}^{N-1}\binom{p-1}{i}$ labellings of $p$ points "
        "in general position.",
        rf"{terms.COUNT}\s*&?=\s*2\s*\\sum|Cover's (?:\w+ ){{0,2}}(?:formula|theorem)",
    ),
    "half-at-2n": (
        "$C(2N, N) = 2^{2N-1}$: at $p = 2N$, exactly half of the labellings are separable.",
        HALFWAY,
    ),
    "symmetry-row-parity": (
        r"The value of $C(2N, N)$ follows from the symmetry $\binom{2N-1}{i} = \binom{2N-1}{2N-1-i}$ of an odd row of "
        "Pascal's triangle.",
        HALFWAY,
        "symmetr|对称",
    ),
}

CAPACITY = {
    "independent-means-p-below-n": (
        r"Patterns in general position are linearly independent exactly when $p \leq N$.",
        terms.INDEPENDENT,
        r"p\s*<\s*N",
        "capacity|容量",
    ),
    "linear-capacity": (
        "A linear unit with $N$ inputs can store $N$ random associations, and no more.",
        _capacity_is("N"),
    ),
    "threshold-capacity": (
        r"For points in general position with $p/N$ fixed, as $N \to \infty$ the share of separable labellings tends "
        "to 1 if $p/N < 2$, and to 0 if $p/N > 2$.",
        _capacity_is("2N"),
    ),
    "almost-always-up-to-2n": (
        r"For a fixed $p/N < 2$, a random labelling is separable with a probability that tends to 1 as $N \to \infty$.",
        rf"p(?:{terms.AT_MOST}|\s*<\s*)2N",
        "almost|nearly|几乎",
    ),
    "drops-beyond-2n": (
        "For $p > 2N$, the share of separable labellings is at most $e^{-(p - 2N)^2/(2p)}$.",
        r"p\s*>\s*2N",
        terms.PROBABILITY,
    ),
    "two-points-per-dimension": (
        "The number of points at which half of the labellings are separable is $2N$, so it grows by two with each "
        "dimension.",
        "(?:each|every|per) (?:\\w+ )?dimension|每.{0,6}维",
        r"two|\b2\b|两",
    ),
    "small-p-all-separable": (
        r"For points in general position, $C(p, N) = 2^p$ exactly when $p \leq N$.",
        terms.COUNT,
        r"2\^\{?p",
        rf"small|few|p{terms.AT_MOST}N|小",
    ),
    "transition-sharpens": (
        "As a function of $p/N$, the share $C(p, N)/2^p$ falls through 2 more steeply for each larger $N$.",
        terms.FRACTION,
        "sharp|steep|abrupt|fast|急剧|陡|越快",
    ),
    "local-de-moivre": (
        "For a binomial $X$ and bounded $z$, the ratio of $P(X = x)$ to the normal density at $x$ tends to 1 as "
        r"$n \to \infty$.",
        r"P\(X\s*=\s*\w\)",
        r"\\sqrt\s*\{?\s*2\s*\\pi",
    ),
    "integral-de-moivre": (
        r"For a binomial $X$, $P(a \leq z \leq b)$ tends to the integral of the standard normal density from $a$ to "
        r"$b$ as $n \to \infty$.",
        r"P\(\s*a\s*(?:\\le|<|≤)",
        r"\\int",
    ),
    "hopfield-capacity": (
        "The replica-symmetric equation of the Hopfield network at zero temperature, "
        r"$\operatorname{erf}(y) = y(\sqrt{2\alpha} + 2e^{-y^2}/\sqrt{\pi})$, has a solution $y > 0$ only up to "
        r"$\alpha \approx 0.138$.",
        "hopfield|霍普菲尔德",
        r"0\.138|0\.14(?!\d)",
    ),
}
