"""The perceptron convergence theorem, from its lemmas."""

from functools import cache

from percproof.subjects import Finding
from percproof.subjects.lemmas import given, lemma
from percproof.subjects.perceptron.linear import fields
from percproof.subjects.perceptron.proofs.samples import optimal_margin_squared, runs
from percproof.subjects.perceptron.training import train, weights_after
from percproof.subjects.steps import ProofStep, argued, certified, checked, conditional, tested


@cache
def _bound_from_lemmas() -> tuple[ProofStep, ...]:
    """With u a solution of length 1: `along` is w.u, `square` is |w|^2, and `d` is the least x.u."""
    return (
        argued(r"Let $u$ be a solution of length 1 with margin $D > 0$. At $w = 0$, $M = 0$, the next two bounds hold"),
        lemma(
            r"An update adds $\eta x \cdot u \geq \eta D$ to $w \cdot u$, so it keeps $w \cdot u \geq \eta M D$",
            lambda along, xu, eta, m, d: given(eta > 0, xu >= d, along >= eta * m * d).then(
                along + eta * xu >= eta * (m + 1) * d
            ),
        ),
        lemma(
            r"It has $\|x\|^2 = N$ and $w \cdot x \leq N\kappa$, so it keeps $\|w\|^2 \leq MN\eta(\eta + 2\kappa)$",
            lambda square, wx, eta, kappa, m, n: given(
                eta > 0, wx <= n * kappa, square <= m * n * eta * (eta + 2 * kappa)
            ).then(square + 2 * eta * wx + eta * eta * n <= (m + 1) * n * eta * (eta + 2 * kappa)),
        ),
        lemma(
            r"As $\|w - (w \cdot u)u\|^2 \geq 0$, the first bound gives $(\eta M D)^2 \leq \|w\|^2$",
            lambda along, square, least: given(least >= 0, along >= least, square - along * along >= 0).then(
                least * least <= square
            ),
        ),
        lemma(
            r"With the second, $M D^2 \eta \leq N(\eta + 2\kappa)$",
            lambda eta, kappa, m, n, d: given(
                eta > 0, m > 0, (eta * m * d) * (eta * m * d) <= m * n * eta * (eta + 2 * kappa)
            ).then(m * d * d * eta <= n * (eta + 2 * kappa)),
        ),
    )


def convergence_theorem() -> Finding:
    patterns = [[1]]
    idle, short = (train(patterns, 1, kappa, on_ties=False) for kappa in (0, 1))
    start, stop = (min(fields(patterns, weights_after(patterns, 1, updates))) for updates in (idle, short))
    return conditional(
        rf"The number of updates is always finite. But with $\Theta(0) = 0$, $\kappa = 0$ and $w = 0$ the rule never "
        rf"starts: it makes {len(idle)} updates and leaves $w \cdot x = {start}$, which is no solution.",
        *_bound_from_lemmas(),
        checked(
            r"With updates on ties, every run ends with $w \cdot x > N\kappa$",
            (min(fields(run.patterns, run.path[-1])) > run.goal for run in runs()),
        ),
        certified("Without them, the rule does not start on $x = (1)$", not idle and start <= 0),
        certified(rf"With $\kappa = 1$ it stops at $w \cdot x = {stop}$, which is not above $N\kappa$", stop <= 1),
        condition=r"a pattern with $w \cdot x = N\kappa$ is updated too, so $\Theta(0) = 1$",
        witness={"x": patterns[0], "w": 0, r"\kappa": 0, r"\eta": 1},
    )


def bound_free_of_p() -> Finding:
    pairs = [(optimal_margin_squared(run.patterns[:-1]), run.margin_squared) for run in runs() if run.patterns[1:]]
    lowered = sum(after < before for before, after in pairs)
    return tested(
        rf"More patterns can only raise the bound. The last pattern lowered $D_{{\max}}$ in {lowered} of {len(pairs)} "
        "problems, and left it alone in the rest.",
        lemma(
            "For any $w$, the new $D$ is the lesser of the old $D$ and the new pattern's, so at most "
            r"the old $D_{\max}$",
            lambda old, added, new, best: given(
                (new - old) * (new - added) == 0, 2 * new <= old + added, old <= best
            ).then(new <= best),
        ),
        checked("Exact optima agree", (after <= before for before, after in pairs)),
    )
