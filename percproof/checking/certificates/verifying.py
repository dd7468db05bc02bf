"""Checking one piece of evidence. It is untrusted: nothing in it names code to load or reaches z3 unchecked."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal

from msgspec.structs import asdict

from percproof.evidence import Proof
from percproof.expr.printing import to_latex
from percproof.expr.tree import Expr, sym
from percproof.goals import Budget, Goal
from percproof.run.encoding import decode, encode

if TYPE_CHECKING:
    from percproof.engines.smt.scripts import Assertion, Query

Status = Literal["verified", "cross-checked", "invalid"]

_NUMBER = re.compile(r"[0-9]+(/[0-9]+)?|[0-9]*\.[0-9]*")
_VERDICTS = {"witness": "refuted", "proof": "proved", "exhaustion": "proved", "smtlib": "proved"}


class InvalidError(Exception):
    """Says why a certificate does not show what it claims."""


def verify(evidence: dict[str, Any] | None, verdict: str, witness: dict[str, Any] | None) -> tuple[Status, str]:
    if evidence is None:
        return (
            "cross-checked",
            "a subject's own computation leaves no certificate, so it was only compared with the report",
        )
    kind = evidence["kind"]
    if _VERDICTS.get(kind, verdict) != verdict:
        raise InvalidError(f"its evidence cannot show that a step is {verdict}")
    match kind:
        case "witness":
            return _witness(_goal(evidence), evidence["replay"], witness)
        case "proof":
            return _proof(_goal(evidence), decode(encode(evidence["proof"]), Proof))
        case "exhaustion":
            return _exhaustion(_goal(evidence))
        case "smtlib":
            return _scripts(evidence["scripts"])
    from percproof.engines.convex import verify_certificate

    if not verify_certificate(evidence):
        raise InvalidError("it is not an exact primal and dual pair for the bounds that it states")
    return "verified", "the primal and dual pair is exact"


def _goal(evidence: dict[str, Any]) -> Goal:
    goal: Goal = decode(encode(evidence["goal"]), Goal)
    if not all(_NUMBER.fullmatch(part.name) for tree in _trees(goal) for part in tree.walk() if part.op == "num"):
        raise InvalidError("its goal holds a malformed number")
    return goal


def _trees(goal: Goal) -> Iterator[Expr]:
    yield from (goal.statement, *goal.assumptions, *goal.lemmas)
    for variable in goal.variables:
        yield from filter(None, (*variable.shape, *variable.values, variable.low, variable.high, variable.law))


def _witness(goal: Goal, replay: dict[str, Any], reported: dict[str, Any] | None) -> tuple[Status, str]:
    from percproof.engines import numeric

    trial = numeric.replay(goal, replay)
    if trial.outcome != "fails" or trial.witness is None:
        raise InvalidError(f"its witness is no counterexample: {trial.detail}")
    shown = reported or {}
    # A report may leave out a size, or also show values on which the step does not depend.
    sizes = {to_latex(sym(variable.name)) for variable in goal.variables if variable.kind == "integer"}
    listed = {symbol: value for symbol, value in trial.witness.values.items() if symbol in sizes} | shown.get(
        "values", {}
    )
    if asdict(trial.witness) != shown | {"values": {symbol: listed.get(symbol) for symbol in trial.witness.values}}:
        raise InvalidError("its witness is not the one that is shown")
    if goal.model:
        return "cross-checked", "the step fails at the stored values, but that the model yields them was not checked"
    return "verified", "the step fails at the witness"


def _proof(goal: Goal, stored: Proof) -> tuple[Status, str]:
    """The goal is put in normal form again. z3 only sees a script that this has produced, and that was stored."""
    from percproof.engines.prover import prove_with

    def by_stored_script(query: "Query") -> "Sequence[Assertion] | None":
        from percproof.engines.smt import solving

        for script in stored.smtlib:
            lines = set(script.splitlines())
            premises = [premise for premise in query.premises if f"(assert {premise.text})" in lines]
            if query.script(premises) == script and solving.run(script).outcome == "unsat":
                return premises if solving.Solver().is_consistent(query, premises) else None
        return None

    if prove_with(goal, by_stored_script) != stored:
        raise InvalidError("its proof is not a proof of its goal")
    return "verified", "its scripts belong to the goal, and are unsatisfiable" if stored.smtlib else "same normal form"


def _exhaustion(goal: Goal) -> tuple[Status, str]:
    from percproof.engines import numeric

    trial = numeric.trial(goal, Budget())
    if trial.outcome != "holds" or not trial.exhaustive:
        raise InvalidError("trying every case does not confirm it")
    return "verified", "it holds in every case"


def _scripts(scripts: list[str]) -> tuple[Status, str]:
    from percproof.engines.smt import solving

    if not scripts or not all(map(solving.refutes, scripts)):
        raise InvalidError("a script is not unsatisfiable")
    return "cross-checked", "its scripts are unsatisfiable, but that they state the theorem is the subject's word"
