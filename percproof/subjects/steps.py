"""A built-in subject's check is a list of steps. Making a step checks it, and one that fails ends the check.

No machine checks that the steps add up to the theorem, so they are a sketch and never make it `proved`.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from percproof.subjects import Finding, Witness

ENOUGH_CASES = 100
SKETCH = "A sketch of the argument. No machine checks that these steps give the statement"


class StepError(Exception):
    """A step did not hold, or its solver gave up."""


class ProofStep(Struct, frozen=True):
    text: str
    method: str
    proves: bool = False  # by machine, for every value or for one stated problem
    cases: int = 0
    script: str = ""  # SMT-LIB, and unsat


def concluded(check: Callable[[], Finding]) -> Finding:
    try:
        return check()
    except StepError as error:
        return Finding("unknown", "the subject's own check", f"This step was not confirmed: {error}")


def require(holds: object, text: str) -> None:
    if not holds:
        raise StepError(text)


def checked(text: str, outcomes: Iterable[object], method: str = "exact cases") -> ProofStep:
    """Something that holds in each of some cases, of which there must be at least one."""
    results = list(outcomes)
    require(results and all(results), text)
    return ProofStep(f"{text} ({len(results)} {'case' if len(results) == 1 else 'cases'})", method, cases=len(results))


def measured(text: str, outcomes: Iterable[object]) -> ProofStep:
    return checked(text, outcomes, "floating-point cases")


def certified(text: str, holds: object) -> ProofStep:
    """An exact computation that settles one stated problem."""
    require(holds, text)
    return ProofStep(text, "exact computation", proves=True)


def argued(text: str) -> ProofStep:
    """A standard theorem, or the words that join checked steps. No machine checks it, and the method says so."""
    return ProofStep(text, "written argument")


def tested(message: str, *steps: ProofStep) -> Finding:
    require(sum(step.cases for step in steps) >= ENOUGH_CASES, f"a test needs {ENOUGH_CASES} cases")
    return _finding("tested", message, steps)


def conditional(message: str, *steps: ProofStep, condition: str, witness: dict[str, Any]) -> Finding:
    """The steps show that the theorem holds with `condition`, and that without it the witness breaks it."""
    values = {symbol: show(value) for symbol, value in witness.items()}
    return replace(_finding("conditional", message, steps), condition=condition, witness=Witness(values))


def _finding(outcome: Literal["tested", "conditional"], message: str, steps: Sequence[ProofStep]) -> Finding:
    scripts = list(dict.fromkeys(step.script for step in steps if step.script))
    return Finding(
        outcome,
        ", ".join(dict.fromkeys(step.method for step in sorted(steps, key=lambda step: not step.proves))),
        message,
        cases=sum(step.cases for step in steps),
        steps=(SKETCH, *(step.text for step in steps)),
        certificate={"kind": "smtlib", "scripts": scripts} if scripts else None,
    )


def show(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"({', '.join(map(show, value))})"
    return f"{value:.4g}" if isinstance(value, float) else str(value)
