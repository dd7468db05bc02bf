"""What the engines answer. Evidence is cached, and only `judge.py` turns it into a verdict."""

from typing import Any, Literal

from msgspec import Struct, field

from percproof.expr.tree import Expr, Path
from percproof.goals import Goal


class Witness(Struct, frozen=True):
    """Values at which a statement fails."""

    values: dict[str, str] = field(default_factory=dict)  # a symbol in LaTeX, to its value in plain text
    left: str = ""
    right: str = ""


class Trial(Struct, frozen=True):
    """The numeric engine's answer. "vacuous" means that no case met the assumptions."""

    outcome: Literal["holds", "fails", "vacuous", "unknown"]
    method: str = ""
    cases: int = 0  # valid cases on which the statement held
    exhaustive: bool = False  # every case there is was tried, and decided exactly or by disjoint enclosures
    generic: bool = False  # it fails on most generic cases, and not only at an edge or in one region
    witness: Witness | None = None
    replay: dict[str, Any] | None = None  # JSON from which the witness is evaluated again, with no search
    detail: str = ""  # why it is unknown, or the rates that were measured
    has_gaps: bool = False  # a side is undefined at some values that meet the assumptions
    no_test: str = ""  # why its cases, which can check a proof, are too much alike to be a test
    # Where it holds: the symbols that the assumptions pin to one value, to a few, or onto another symbol.
    collapses: tuple[str, ...] = ()
    near: bool = False  # it fails only by what rounding or estimating would explain, so it is no sign of an error


class Proof(Struct, frozen=True):
    """A prover's answer, when it has one."""

    method: str
    steps: tuple[str, ...] = ()  # for a reader, in plain text with $LaTeX$
    lemmas: tuple[int, ...] = ()  # the positions in `Goal.lemmas` of those that it needs
    smtlib: tuple[str, ...] = ()  # scripts that must all be unsat


class Repair(Struct, frozen=True):
    """A small edit after which a reading holds."""

    part: int  # the position in `Reading.definitions` of the body to edit, or -1 for the statement
    path: Path
    replacement: Expr
    kind: str  # sign, factor, exponent, ...
    proved: bool = False
    cost: float = 0.0  # about minus the logarithm of how often authors make such a slip: 2 is common, and 7 is rare


class Attempt(Struct, frozen=True):
    """Both engines' answers on one reading."""

    reading: int
    trial: Trial
    proof: Proof | None = None
    ran_out_of_time: bool = False  # the provers did, so a faster machine might have had a proof

    @property
    def is_proof(self) -> bool:
        return self.proof is not None or self.trial.exhaustive


class Evidence(Struct, frozen=True):
    """All that is known of one step. Readings are tried in order, until one holds."""

    attempts: tuple[Attempt, ...] = ()
    repairs: tuple[Repair, ...] = ()  # cheapest first
    repaired: int = 0  # the reading that holds after one of them
    doubt: str = ""  # the default on which the reading that holds depends, if the text gives reason to doubt it


class Finding(Struct, frozen=True):
    """The answer of a subject's own check, for a theorem or a duty.

    "proved" is for all sizes and values, or for one stated problem with an exact certificate. "tested" needs 100
    cases. "conditional" needs a condition and a witness, and "fails" a witness in exact arithmetic.
    """

    outcome: Literal["proved", "tested", "conditional", "fails", "unknown"]
    method: str
    message: str = ""  # plain text with $LaTeX$
    cases: int = 0
    condition: str = ""
    witness: Witness | None = None
    steps: tuple[str, ...] = ()
    fix: str = ""  # in words
    edit: tuple[Expr, Expr] | None = None  # a part of the step's tree, and what it should be
    # JSON with a "kind" that `recheck` knows: {"kind": "smtlib", "scripts": [...]} or one of the convex engine's.
    certificate: dict[str, Any] | None = None


class Interrupted(Struct, frozen=True):
    """A job that gave no answer: it passed a limit, or met a fault (see `faults.py`). A fault is never cached."""

    reason: str


def certify(goal: Goal, attempt: Attempt) -> dict[str, Any] | None:
    """The evidence of an attempt that settles its goal. It is stored with the report."""
    trial, proof = attempt.trial, attempt.proof
    evidence: dict[str, Any]
    if trial.outcome == "fails" and trial.replay is not None:
        evidence = {"kind": "witness", "replay": trial.replay}
    elif trial.outcome == "holds" and proof is not None:
        evidence = {"kind": "proof", "proof": proof}
    elif trial.outcome == "holds" and trial.exhaustive:
        evidence = {"kind": "exhaustion"}
    else:
        return None
    return evidence | {"goal": goal}
