"""Facts about real numbers on which the theorems rest, each put to both the provers and the numeric engine."""

from collections.abc import Sequence
from dataclasses import dataclass

from percproof.certificates import certify
from percproof.engines.numeric import trial
from percproof.engines.prover import prove
from percproof.evidence import Attempt
from percproof.expr.tree import ONE, TWO, ZERO, Expr, joined, node, rel, sym
from percproof.goals import Budget, Goal, Variable
from percproof.subjects import Finding

UNCONFIRMED = Finding("unknown", "the subject's own check", "A step of the check was not confirmed.")


@dataclass(frozen=True)
class Lemma:
    text: str
    statement: Expr
    variables: tuple[Variable, ...] = ()
    argued: bool = False  # the text leads from vectors to these numbers, and no machine checks that part


def established(message: str, lemmas: Sequence[Lemma]) -> Finding:
    """The lemmas are decided together, to have one certificate. A symbol that they share has one range."""
    variables = dict.fromkeys(variable for lemma in lemmas for variable in lemma.variables)
    goal = Goal(joined("and", [lemma.statement for lemma in lemmas]), tuple(variables))
    tried, proof = trial(goal, Budget()), prove(goal, Budget())
    if proof is None or tried.outcome != "holds":
        return UNCONFIRMED
    return Finding(
        "proved",
        proof.method + (", written argument" if any(lemma.argued for lemma in lemmas) else ""),
        message,
        cases=tried.cases,
        steps=tuple(lemma.text for lemma in lemmas),
        certificate=certify(goal, Attempt(0, tried, proof)),
    )


def positive(*symbols: Expr) -> tuple[Variable, ...]:
    return tuple(Variable(symbol.name, low=ZERO, open_low=True) for symbol in symbols)


def times(*factors: Expr) -> Expr:
    return node("mul", *factors)


def _margin_lemmas() -> tuple[Lemma, Lemma]:
    norm, distance, output = map(sym, "WDt")
    inverse, step = node("div", ONE, norm), node("div", ONE, node("pow", norm, TWO))
    return (
        Lemma(
            r"Let $W = \|w\|$, and let $x$ be at distance $D$ from a point $p$ of the plane. Then "
            r"$t = y (w^\top x - b) = y w^\top (x - p)$ is at most $W D$, by Cauchy-Schwarz, so $t \geq 1$ gives "
            r"$D \geq 1 / W$.",
            rel(distance, ">=", inverse),
            (*positive(norm), Variable(output.name, low=ONE), Variable(distance.name, low=node("div", output, norm))),
            argued=True,
        ),
        Lemma(
            r"At the optimum some point has $t = 1$, or $w$ and $b$ could be scaled down. The step $-y w / W^2$ lowers "
            r"its $t$ by 1, onto the plane, and is $1 / W$ long.",
            node("and", rel(times(step, norm, norm), "=", ONE), rel(times(step, norm), "=", inverse)),
            positive(norm),
            argued=True,
        ),
    )


MARGIN = _margin_lemmas()
