"""Each formula of each entry agrees with SciPy or mpmath."""

import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from scipy import special, stats

from percproof.engines.numeric import evaluate
from percproof.expr.binding import exchange, substitute
from percproof.expr.tree import node, num, sym
from percproof.knowledge.objects import formula, objects
from percproof.prose.phrases import LANGUAGES, phrases

# A law from its parameters, two choices of them, and a point of its support.
LAWS = {
    "normal": (lambda m, v: stats.norm(m, v**0.5), (0.5, 2.25), (-1, 0.75), 1.25),
    "standard normal": (stats.norm, (), (), 1.25),
    "bernoulli": (stats.bernoulli, (0.25,), (0.625,), 1),
    "binomial": (stats.binom, (7, 0.25), (7, 0.625), 3),
    "poisson": (stats.poisson, (2.5,), (1.25,), 3),
    "geometric": (stats.geom, (0.25,), (0.625,), 3),
    "exponential": (lambda r: stats.expon(scale=1 / r), (2.5,), (0.75,), 1.25),
    "gamma": (lambda a, b: stats.gamma(a, scale=1 / b), (2.5, 1.75), (), 1.25),
    "beta": (stats.beta, (2.5, 1.75), (), 0.375),
    "laplace": (stats.laplace, (0.5, 1.75), (), -1.25),
    "chi-squared": (stats.chi2, (5,), (), 1.25),
}
FUNCTIONS = {
    "sigmoid": special.expit,
    "logit": special.logit,
    "softplus": lambda x: np.logaddexp(0, x),
    "relu": lambda x: np.maximum(x, 0),
    "step": lambda x: np.heaviside(x, 0),
    "step sequence": lambda x: np.heaviside(x, 1),
    "entropy": special.entr,
    "cross-entropy": lambda p, q: -special.xlogy(p, q),
    "divergence": special.rel_entr,
}
OTHERS = {"multivariate normal", "softmax", "mutual information", "laplace transform", "fourier transform"}
OTHERS |= {"z transform", *(f"{name} example" for name in ("convex", "smooth", "lipschitz", "distribution"))}


def exact(value):
    if np.ndim(value) == 0:
        return num(Fraction(value))
    return node("matrix", *(node("row", *map(exact, np.atleast_1d(row).tolist())) for row in value))


def value_of(latex, **values):
    return float(evaluate(substitute(formula(latex), {name: exact(one) for name, one in values.items()}), {}))


def hatted(values):
    return {rf"\hat{{{name}}}": value for name, value in values.items()}


def log_density(law):
    return law.logpmf if hasattr(law, "pmf") else law.logpdf


def mean_under(law, function):
    low, high = law.support()
    return law.expect(function, lb=max(low, -40), ub=min(high, 40))


def test_every_entry_is_checked_here():
    assert set(objects()) == {*LAWS, *FUNCTIONS, *OTHERS}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_letter_that_needs_naming_can_be_named(language):
    named = {phrase.feature for phrase in phrases(language, "objects")}
    known = [one for one in objects().values() if one.kind != "example"]
    assert all(named & {one.name, *one.named} for one in known if one.letters or not one.notations)


@pytest.mark.parametrize("name", LAWS)
def test_a_law(name):
    known, (make, first, second, point) = objects()[name], LAWS[name]
    law, values = make(*first), dict(zip(list(known.parameters)[1:], first, strict=True))
    assert value_of(known.definition, x=point, **values) == pytest.approx(math.exp(log_density(law)(point)))
    assert set(known.variables) <= set(known.parameters)
    for order, latex in enumerate(known.moments, 1):
        expected = mean_under(law, lambda x, order=order: (x - law.mean() * (order > 1)) ** order)
        assert value_of(latex, **values) == pytest.approx(expected)
    if known.mgf:
        assert value_of(known.mgf, x=0.25, **values) == pytest.approx(mean_under(law, lambda x: np.exp(x / 4)))
    if known.entropy:
        assert value_of(known.entropy, **values) == pytest.approx(law.entropy())
    if known.divergence:
        expected = mean_under(law, lambda x: log_density(law)(x) - log_density(make(*second))(x))
        others = hatted(dict(zip(values, second, strict=True)))
        assert value_of(known.divergence, **values, **others) == pytest.approx(expected)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function(name):
    known = objects()[name]
    for point in [(0.375, 0.75), *[(-1.5,)] * (not known.domain)]:
        values = dict(zip(known.parameters, point, strict=False))
        assert value_of(known.definition, **values) == pytest.approx(FUNCTIONS[name](*values.values()))


def test_the_multivariate_normal():
    known, point = objects()["multivariate normal"], [0.25, 1.5]
    first, second = {"m": [1, -0.5], "S": [[2, 0.5], [0.5, 1]]}, {"m": [0, 1], "S": [[1, -0.25], [-0.25, 3]]}
    law, other = (stats.multivariate_normal(*one.values()) for one in (first, second))
    assert value_of(known.definition, x=point, **first) == pytest.approx(law.pdf(point))
    assert value_of(known.entropy, **first) == pytest.approx(law.entropy())
    # These four points have the law's mean and covariance, and the logarithm of the ratio is quadratic.
    steps = np.linalg.cholesky(2 * law.cov).T
    points = law.mean + np.vstack([steps, -steps])
    expected = np.mean(law.logpdf(points) - other.logpdf(points))
    assert value_of(known.divergence, **first, **hatted(second)) == pytest.approx(expected)


def test_softmax():
    scores = [0.5, -1, 2]
    tree = substitute(formula(objects()["softmax"].definition), {"x": exact(scores), "d": num(3)})
    entries = [float(evaluate(node("at", tree, num(at)), {})) for at in (1, 2, 3)]
    assert entries == pytest.approx(special.softmax(scores))


def test_mutual_information():
    joint = np.array([[0.125, 0.25], [0.5, 0.125]])
    margins = {"X": joint.sum(1), "Y": joint.sum(0), "XY": joint.ravel()}

    def with_entropies(tree):
        if tree.op == "call":
            return exact(stats.entropy(margins["".join(one.name for one in tree.args[1:])]))
        return tree.map(with_entropies)

    value = float(evaluate(with_entropies(formula(objects()["mutual information"].definition)), {}))
    assert value == pytest.approx(stats.entropy(joint.ravel(), np.outer(margins["X"], margins["Y"]).ravel()))


def test_the_laplace_transform():
    integral = formula(objects()["laplace transform"].definition)
    transform = integral.replaced((1,), substitute(integral.args[1], {"f": formula(r"t \sin(t)"), "s": num(2)}))
    expected = mpmath.quad(lambda t: t * mpmath.sin(t) * mpmath.exp(-2 * t), [0, 10, 40])
    assert float(evaluate(transform, {})) == pytest.approx(float(expected))


def test_the_fourier_transform():
    integrand = formula(objects()["fourier transform"].definition).args[1]
    integrand = exchange(integrand, {formula(r"\sqrt{-1}"): node("const", name="i")})
    assert evaluate(integrand, {"f": 3, "s": 2, "t": 5}) == pytest.approx(3 * np.exp(-10j))


def test_the_z_transform():
    total = formula(objects()["z transform"].definition)
    transform = total.replaced((1,), substitute(total.args[1], {"f": formula("t"), "s": num(3)}))
    assert float(evaluate(transform, {})) == pytest.approx(float(mpmath.nsum(lambda t: t / 3**t, [0, mpmath.inf])))


@pytest.mark.parametrize(
    ("name", "order", "least", "most"),
    [("convex", 2, 1, 3), ("smooth", 2, -3, 3), ("lipschitz", 1, -3, 3), ("distribution", 0, 0, 1)],
)
def test_an_example_stays_in_its_class_and_comes_near_its_ends(name, order, least, most):
    tree, random = formula(objects()[f"{name} example"].definition), np.random.default_rng(0)
    for _ in range(order):
        tree = node("diff", tree, sym("z"))
    drawn = (
        {"z": z, "v": v, "c": c, "s": abs(s), "w": random.choice([0, 0.25, 1]), "l": 1, "h": 3}
        for z, v, c, s in random.normal(size=(300, 4)) * 3
    )
    values = [float(evaluate(tree, {letter: Fraction(float(one)) for letter, one in case.items()})) for case in drawn]
    assert least - 1e-9 <= min(values) < least + 0.1 and most - 0.1 < max(values) <= most + 1e-9
