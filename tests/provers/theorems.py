"""Statements that must be proved, each with a false twin that must not be: `{true|false}` marks the difference."""

import re

from msgspec.structs import replace
from numeric.notation import goal, integer, positive, tree, var

SIZES = integer("N M p n")
PATTERNS = SIZES + integer("i", high="M") + integer("k", high="N") + integer("u", high="p")
SQUARE = SIZES + var("A B", shape="n n")
VECTORS = SIZES + var("v w x", shape="n")
SPINS = var("z o z__ o__", values="-1 1")
RANDOM = var("X Y", "random")
FIELD = "sum(l, w[j,l]*x[l,m], 1, N)"
OWN = FIELD.replace("j", "i")
OVERLAP = "array(a, array(b, sum(l, x[l,a]*x[l,b], 1, N)/N, p), p)"
ENTROPY = f"(1+z[j,m])/2*log((1+z[j,m])/(1+tanh(b*{FIELD}))) + (1-z[j,m])/2*log((1-z[j,m])/(1-tanh(b*{FIELD})))"
UP, DOWN = f"exp(b*{FIELD})", f"exp(-b*{FIELD})"
UNITS = var("S__", "random", "independent", law=f"Finite(1, {UP}/({UP} + {DOWN}), -1, {DOWN}/({UP} + {DOWN}))")
MEAN_COST = "E(sum(j, sum(m, (z[j,m] - S[j,m])**2, 1, p), 1, M)/2)"
COIN = var("X", "random", law="Binomial(p - 1, 1/2)")
UNROLLED = "sum(j, binom(p-1, j)*C(1, N-j), 0, p-1)"
RECURSION = "lemma C(p+1, N) == C(p, N) + C(p, N-1)"
COUNTING = (RECURSION, "lemma C(1, N) == 2", "lemma implies(d <= 0, C(p, d) == 0)", integer("d", low=""))
LEAST = "minimum(m, x[m] @ v, 1, p)"
RUN = SIZES + var("v w x_", shape="n") + positive("h D") + var("q c_", low="0") + var("K", kind="integer", low="0")

PERCEPTRON = {
    "threshold": (
        "g(sum(k, cases(t[i], k == 0, w[i,k])*cases(-1, k == 0, x[k]), 0, N))"
        " == g(sum(k, w[i,k]*x[k], 1, N) {-|+} t[i])",
        PATTERNS,
    ),
    "hyperplane": ("iff(w @ x == b, w/norm(w) @ x == b/norm(w){|**2})", VECTORS),
    "three forms": ("cases(2*h*z*x, z != o, 0) == h*(z {-|+} o)*x", SPINS),
    "spin cost": ("sum(m, (z[i,m] - o[i,m])**2, 1, p)/2 == sum(m, 1 {-|+} z[i,m]*o[i,m], 1, p)", SIZES, SPINS),
    "mistakes": ("sum(m, cases(2, z[i,m] != o[i,m], 0), 1, p) == sum(m, 1 {-|+} z[i,m]*o[i,m], 1, p)", SIZES, SPINS),
    "margin rule": (
        "cases(1, q - z*sum(k, w[k]*x[k], 1, N) > 0, 0)"
        " == cases(1, q - array(k, w[k], N) @ array(k, z*x[k], N) {>|>=} 0, 0)",
        SIZES,
    ),
    "projection": ("v @ (w/norm(w)) {<=|<} norm(v)", VECTORS),
    "cosine": ("(w @ v)**2/(norm(w)**2*norm(v)**2) <= {1|1/2}", VECTORS),
    "norm change": ("(w + h*x)**2 - w**2 == h**2*x**2 + {2|1}*h*(w @ x)", VECTORS),
    "norm bound": (
        "h**2*array(k, z[i,k], N)**2 + 2*h*s {<=|<} h**2*N + 2*h*N*q",
        SIZES + SPINS + positive("h"),
        "s <= N*q",
    ),
    "overlap": (
        f"h*sum(m, c[m]*(x[m] @ v), 1, p) {{>=|<=}} h*K*{LEAST}",
        RUN,
        "lemma K == sum(m, c[m], 1, p)",
    ),
    "weights": ("w @ v == {h|1}*sum(m, c[m]*(x[m] @ v), 1, p)", RUN, "lemma w == h*sum(m, c[m]*x[m], 1, p)"),
    "squared overlap": (
        "(w @ v)**2 >= h**2*K**{2|3}*D**2*norm(v)**2",
        RUN,
        "lemma w @ v >= h*K*D*norm(v)",
    ),
    "reciprocal": ("1/norm(w)**2 {>=|<=} 1/(K*N*h*(h + 2*q))", RUN, "lemma norm(w)**2 <= K*N*h*(h + 2*q)"),
    "update bound": (
        "K <= N*(1 + {2|1}*q/h)/D**2",
        RUN,
        "norm(v) > 0",
        "lemma w @ v >= h*K*D*norm(v)",
        "lemma norm(w)**2 <= K*N*h*(h + 2*q)",
    ),
    "pseudo-inverse": (
        f"sum(k, sum(m, sum(r, z[i,m]*at({OVERLAP}**-1, m, r)*x[k,r]*x[k,u], 1, p), 1, p), 1, N)/{{N|p}} == z[i,u]",
        PATTERNS,
    ),
    "delta rule": (
        f"diff(sum(j, sum(m, (z[j,m] - {FIELD})**2, 1, p), 1, M)/2, w[i,k])"
        f" == {{-|}}sum(m, (z[i,m] - {OWN})*x[k,m], 1, p)",
        PATTERNS,
    ),
    "chain rule": (
        f"diff(sum(j, sum(m, (z[j,m] - g({FIELD}))**2, 1, p), 1, M)/2, w[i,k])"
        f" == -sum(m, (z[i,m] - g({OWN}))*{{subs(t, diff(g(t), t), {OWN})|1}}*x[k,m], 1, p)",
        PATTERNS,
    ),
    "tanh": ("tanh(h) == (e**h {-|+} e**-h)/(e**h + e**-h)",),
    "logistic": ("diff(1/(1+exp(-2*b*h)), h) == {2|1}*b/(1+exp(-2*b*h))*(1 - 1/(1+exp(-2*b*h)))",),
    "saturation": ("tanh(0 - inf - inf) == {-1|1}",),
    "entropy": (
        f"diff(sum(j, sum(m, {ENTROPY}, 1, p), 1, M), w[i,k])"
        f" == -sum(m, {{b|1}}*(z[i,m] - tanh(b*{OWN}))*x[k,m], 1, p)",
        PATTERNS,
    ),
    "spin's chance": (f"P(S[j,m] == -1) == 1/(1 + exp({{2|-2}}*b*{FIELD}))", SIZES, UNITS),
    "mean cost": (
        f"{MEAN_COST} == sum(j, sum(m, 1 - z[j,m]*tanh({{b|2*b}}*{FIELD}), 1, p), 1, M)",
        SIZES,
        SPINS,
        UNITS,
    ),
    "mean cost's change": (
        f"sum(i, sum(k, d[i,k]*diff({MEAN_COST}, w[i,k]), 1, N), 1, M)"
        f" == sum(i, sum(m, sum(k, {{-|}}d[i,k]*z[i,m]*diff(tanh(b*{OWN}), w[i,k]), 1, N), 1, p), 1, M)",
        SIZES + SPINS + UNITS,
    ),
    "descent": (
        f"-sum(i, sum(m, h*(1 - z[i,m]*tanh(b*{OWN}))*b*sech(b*{OWN})**2, 1, p), 1, M) {{<|>}} 0",
        SIZES + SPINS + positive("h b"),
    ),
    "shift": (
        "sum(j, binom(p-1, j)*C(1, N-1-j), 0, p-1) == sum(k, binom(p-1, k-1)*C(1, N-k), 1, {p|p-1})",
        SIZES,
    ),
    "induction step": (
        f"{UNROLLED} + sum(k, binom(p-1, k-1)*C(1, N-k), 1, p) == sum(j, binom({{p|p+1}}, j)*C(1, N-j), 0, p)",
        SIZES,
    ),
    "pascal": ("binom(p, j) == binom(p-1, j) + binom(p-1, j{-|+}1)", SIZES, integer("j", low="")),
    "symmetry": ("binom(2*n, n-m) == binom(2*n, n+m{|+1})", SIZES, integer("m", low="")),
    "half a row": ("2*sum(i, binom(2*N-1, i), 0, N-1) == 2**(2*N{-1|})", SIZES),
    "unrolling": (f"C(p, N) == {{1|2}}*{UNROLLED}", integer("p"), integer("N", low=""), RECURSION),
    "unrolling from the boundary": (f"C(p, N) == {{1|2}}*{UNROLLED}", SIZES, *COUNTING),
    "cover": ("C(p, N) == 2*sum(i, binom(p-1, i), 0, N{-1|})", SIZES, *COUNTING),
    "binomial tail": ("sum(i, binom(p-1, i)/2**(p-1), 0, N-1) == P(X {<=|<} N-1)", SIZES, COIN),
    "binomial spread": ("E(X**2) - E(X)**2 == (p-1)/{4|2}", SIZES, COIN),
    "erf": ("erf((N - p/2)/sqrt(p/4)/{sqrt(2)|2}) == erf(sqrt(p/2)*(2*N/p - 1))", SIZES),
    "hinge": ("iff(s >= 0 and t*y >= 1 - s, s >= {max|min}(0, 1 - t*y))",),
    "kernel": (
        "T(sum(i, a[i]*f(x[i]), 1, p))*f(y) == sum(i, a[i]*inner(f(x[i]), f({y|x[i]})), 1, p)",
        SIZES,
        var("f", shape="n"),
    ),
}

GENERAL = {
    "fractions": ("1/2**100 + 1/2**100 == 1/2**{99|98}",),
    "roots": ("1/(sqrt(2) - 1) == sqrt({8|6})/2 + 1",),
    "powers": ("x**(1/2)*x**(1/3) == x**({5|1}/6)", positive("x")),
    "power rule": ("diff(x**n, x) == n*x**(n{-1|})",),
    "logarithms": ("log(a*b**2/c) == log(a) + {2|1}*log(b) - log(c)",),
    "double angle": ("cos(x) == 1 {-|+} 2*sin(x/2)**2",),
    "special angle": ("sin(pi/{3|6}) == sqrt(3)/2",),
    "inverse sine": ("arcsin(1) == pi/{2|4}",),
    "euler": ("sin(x) == (e**(I*x) {-|+} e**(-I*x))/(2*I)",),
    "modulus": ("abs(z*w) == abs(z){*|+}abs(w)", var("z w", kind="complex")),
    "coin": ("t**i*(1-t)**(1-i) == cases(t, i == {1|0}, 1 - t)", positive("t", "1"), var("i", values="0 1")),
    "factorials": ("k*binom(n, k) == n*binom(n-1, k{-1|})", SIZES, integer("k", high="n")),
    "squares": ("sum(k, k**2, 1, n) == n*(n+1)*(2*n{+|-}1)/6", SIZES),
    "geometric": ("sum(k, x**k, 0, n{-1|}) == (1 - x**n)/(1 - x)", SIZES),
    "telescope": ("sum(k, 1/(k*(k+1)), 1, n) == n/(n+{1|2})", SIZES),
    "binomial theorem": ("sum(k, binom(n, k)*a**k*b**(n-k), 0, n) == (a {+|-} b)**n", SIZES, positive("a b")),
    "spread": (
        "sum(i, (x[i] - sum(j, x[j], 1, n)/n)**2, 1, n) == sum(i, x[i]**2, 1, n) - sum(i, x[i], 1, n)**2/{n|2}",
        SIZES,
    ),
    "pairs": (
        "sum(i, sum(j, x[i]*x[j], i+1, n), 1, n) == (sum(i, x[i], 1, n)**2 {-|+} sum(i, x[i]**2, 1, n))/2",
        SIZES,
    ),
    "likelihood": ("log(prod(i, c*exp(-x[i]), 1, n)) == {n|1}*log(c) - sum(i, x[i], 1, n)", SIZES),
    "softmax": (
        "diff(log(sum(j, exp(x[j]), 1, N)), x[k]) == exp(x[k])/sum(j, exp(x[{j|k}]), 1, N)",
        PATTERNS,
    ),
    "literal inverse": ("[[a, b], [c, d]]**-1 == [[d, -{b|c}], [-c, a]]/(a*d - b*c)",),
    "transpose": ("T(A*B) == {T(B)*T(A)|T(A)*T(B)}", SQUARE),
    "inverse": ("(A*B)**-1*{A|B} == B**-1", SQUARE),
    "trace": ("trace(A*B*T(A)) == trace({T(A)*A|A*T(A)}*B)", SQUARE),
    "determinant": ("det(c*A*T(B)) == c**{n|1}*det(B)*det(A)", SQUARE),
    "quadratic form": ("diff(T(x)*S*x, x) == 2*S*x", VECTORS, var("S", "{symmetric|invertible}", shape="n n")),
    "orthogonal": ("norm({Q|A}*x) == norm(x)", VECTORS, SQUARE, var("Q", "orthogonal", shape="n n")),
    "least squares": (
        "T(X)*(y - X*(T(X)*X)**-1*T(X)*{y|(2*y)}) == 0",
        SIZES,
        var("X", shape="n p"),
        var("y", shape="n"),
    ),
    "eigenvector": ("A**2*v == c**{2|1}*v", SQUARE, VECTORS, "A*v == c*v"),
    "triangle": ("norm(v + w) {<=|>=} norm(v) + norm(w)", VECTORS),
    "variance of a sum": ("variance(a*X + Y) == a**2*variance(X) + variance(Y) + 2*{a|1}*covariance(X, Y)", RANDOM),
    "sample mean": (
        "variance(sum(i, X[i], 1, n)/n) == variance(X[1])/n{|**2}",
        SIZES,
        var("X_", "random", "independent", "identical"),
    ),
    "normal moment": ("E(X**4) == {3|1}*s**2", positive("s"), var("X", "random", law="Normal(0, s)")),
    "markov": ("P(X >= a) <= E(X)/a{|**2}", RANDOM, positive("a"), "X >= 0"),
    "normal equations": (
        "implies(T(X)*X*b == T(X)*y, b == (T(X)*X)**-1*T(X)*{y|(2*y)})",
        SIZES + var("X", shape="n p") + var("y", shape="n") + var("b", shape="p"),
    ),
    "by parts": ("integral(x, x*log(x) + 1/x, 1, 2) == 3*log(2) - {3|1}/4",),
    "laplace": ("integral(t, t*exp(-s*t), 0, inf) == 1/s**{2|3}", positive("s")),
    "means": ("(a + b)/2 {>=|>} sqrt(a*b)", positive("a b")),
    "consequence": ("implies(x**2 == 4, {x == 2 or x == -2|x == 2})",),
    "sine bound": ("sin(x) {<=|<} x", var("x", low="0")),
    "area": ("integral(t, 1/(1 + t**2), 0, x) == {arctan|tanh}(x)",),
    "logistic density": ("integral(x, exp(x)/(1 + exp(x))**2, -inf, inf) == {1|2}",),
    "fourier": ("integral(t, t*cos(n*pi*t), 0, 1) == ((-1)**n {-|+} 1)/(n*pi)**2", SIZES),
    "far bump": ("integral(x, exp(-(x-100)**2), -inf, inf) == {sqrt(pi)|0}",),
    "fundamental theorem": ("diff(integral(t, f(t), a, x**2), x) == {2*x|1}*f(x**2)",),
    "limit": ("limit(x, sin(a*x)/x, 0) == {a|1}",),
    "softplus": ("limit(x, log(1 + exp(b*x)) - b*x, inf) == {0|1}", positive("b")),
    "compound interest": ("limit(n, (1 + 1/n)**n, inf) == {e|1}",),
    "series": ("sum(k, x**k, 0, inf) == 1/(1 {-|+} x)", "abs(x) < 1"),
}


def stated(statement, *context):
    """As `goal`, but a text that starts with "lemma " is one."""
    lemmas = [item for item in context if isinstance(item, str) and item.startswith("lemma ")]
    plain = goal(statement, *(item for item in context if item not in lemmas))
    return replace(plain, lemmas=tuple(tree(lemma.removeprefix("lemma ")) for lemma in lemmas))


def twin(name, is_true):
    def chosen(text):
        return re.sub(r"\{([^{}|]*)\|([^{}|]*)\}", r"\1" if is_true else r"\2", text)

    def resolved(item):
        if isinstance(item, str):
            return chosen(item)
        return tuple(replace(variable, traits=tuple(map(chosen, variable.traits))) for variable in item)

    return stated(*map(resolved, THEOREMS[name]))


THEOREMS = PERCEPTRON | GENERAL
