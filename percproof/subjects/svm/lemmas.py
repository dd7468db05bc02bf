"""Facts about real numbers on which the theorems rest, each put to both the provers and the numeric engine."""

from collections.abc import Sequence
from dataclasses import dataclass

from percproof.engines.numeric import trial
from percproof.engines.prover import prove
from percproof.expr.tree import ONE, TWO, ZERO, Expr, node, rel, sym
from percproof.goals import Budget, Goal, Variable
from percproof.subjects import Finding

UNCONFIRMED = Finding("unknown", "the subject's own check", "A step of the check was not confirmed.")


@dataclass(frozen=True)
class Lemma:
    text: str
    goal: Goal
    argued: bool = False  # the text leads from vectors to the goal's numbers, and no machine checks that part


def established(message: str, lemmas: Sequence[Lemma]) -> Finding:
    trials = [trial(lemma.goal, Budget()) for lemma in lemmas]
    proofs = [proof for lemma in lemmas if (proof := prove(lemma.goal, Budget()))]
    if len(proofs) < len(lemmas) or any(found.outcome != "holds" for found in trials):
        return UNCONFIRMED
    scripts = [script for proof in proofs for script in proof.smtlib]
    methods = [proof.method for proof in proofs] + ["written argument" for lemma in lemmas if lemma.argued]
    return Finding(
        "proved",
        ", ".join(dict.fromkeys(methods)),
        message,
        cases=min(found.cases for found in trials),
        steps=tuple(lemma.text for lemma in lemmas),
        certificate={"kind": "smtlib", "scripts": scripts} if scripts else None,
    )


def positive(*symbols: Expr) -> tuple[Variable, ...]:
    return tuple(Variable(symbol.name, low=ZERO, open_low=True) for symbol in symbols)


def times(*factors: Expr) -> Expr:
    return node("mul", *factors)


def _margin_lemmas() -> tuple[Lemma, Lemma]:
    norm, distance, output = map(sym, "WDt")
    inverse = node("div", ONE, norm)
    premises = (rel(output, ">=", ONE), rel(output, "<=", times(norm, distance)))
    step = node("div", ONE, node("pow", norm, TWO))
    return (
        Lemma(
            r"Let $W = \|w\|$, and let $x$ be at distance $D$ from a point $p$ of the plane. Then "
            r"$t = y (w^\top x - b) = y w^\top (x - p)$ is at most $W D$, by Cauchy-Schwarz, so $t \geq 1$ gives "
            r"$D \geq 1 / W$.",
            Goal(rel(distance, ">=", inverse), positive(norm, distance), premises),
            argued=True,
        ),
        Lemma(
            r"At the optimum some point has $t = 1$, or $w$ and $b$ could be scaled down. The step $-y w / W^2$ lowers "
            r"its $t$ by 1, onto the plane, and is $1 / W$ long.",
            Goal(
                node("and", rel(times(step, norm, norm), "=", ONE), rel(times(step, norm), "=", inverse)),
                positive(norm),
            ),
        ),
    )


MARGIN = _margin_lemmas()
