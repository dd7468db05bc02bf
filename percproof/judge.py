"""The trusted core: the only code that turns evidence into a verdict, and assigns blame.

proved      the numeric engine finds no counterexample, and a prover or exhaustion covers every case
tested      the numeric engine finds no counterexample, and nothing more is known
qualified   it fails as it stands, but holds under an unstated condition, or once an earlier error is mended
refuted     it fails under every reading, with a witness, and its stance says that it was claimed
undecided   none of these
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from percproof.diagnosis.repairs import mended
from percproof.errors import FAULT
from percproof.evidence import Attempt, Evidence, Finding, Interrupted, Repair, Witness
from percproof.expr.tree import Expr
from percproof.goals import Reading
from percproof.meaning.steps import Step
from percproof.results import Verdict

Answer = Evidence | Finding | Interrupted | None

CONFIRMED = ("proved", "tested")
MIN_CASES = 100
_LEAST_SIZE, _LARGEST_EDIT = 7, 6  # in nodes of the tree


class Ruling(Struct, frozen=True):
    verdict: Verdict
    message: str = ""
    method: str = ""
    attempt: Attempt | None = None  # the one that decided it
    witness: Witness | None = None
    cases: int = 0
    caused_by: int | None = None
    rests_on_tests: bool = False


def judge(steps: Sequence[Step], answers: Sequence[Answer], mended_by: Mapping[int, int]) -> list[Ruling]:
    """`mended_by` maps a step that holds once another is mended to that other step."""
    rulings: list[Ruling] = []
    for position, (step, answer) in enumerate(zip(steps, answers, strict=True)):
        ruling = _on_its_own(step, answer)
        if ruling.verdict in CONFIRMED:
            ruling = _with_its_premises(step, ruling, rulings)
        elif ruling.verdict != "given":
            ruling = _with_its_cause(step, ruling, mended_by.get(position), rulings)
        rulings.append(ruling)
    return rulings


def judge_theorem(answer: Finding | Interrupted) -> Ruling:
    """A theorem does not know what the author wrote, so it refutes nothing."""
    if isinstance(answer, Interrupted):
        return Ruling("undecided", answer.reason)
    ruling = _of_finding(answer)
    return replace(ruling, verdict="undecided") if ruling.verdict == "refuted" else ruling


def _on_its_own(step: Step, answer: Answer) -> Ruling:
    if step.role == "unread":
        return Ruling("unread", step.message)
    if step.misprint:
        return Ruling("qualified", f"{step.message}; the evident reading is checked instead", "reading")
    if answer is None:
        return Ruling("given", step.message)
    if isinstance(answer, Interrupted):
        return Ruling("undecided", answer.reason)
    if isinstance(answer, Finding):
        return _of_finding(answer)
    last = answer.attempts[-1]
    primary = next((attempt for attempt in answer.attempts if attempt.reading == step.primary), last)
    if last.trial.outcome != "holds":
        return _of_failure(step, primary, answer.repairs)
    if step.readings[last.reading].is_excuse:
        message = f"it fails as it stands, but {step.readings[last.reading].concession}"
        return Ruling("undecided", message, primary.trial.method, primary, primary.trial.witness)
    if concession := step.readings[last.reading].concession:
        message = "; ".join(filter(None, [step.message, f"it holds if {concession}, which the text does not say"]))
        return Ruling("qualified", message, primary.trial.method, last, primary.trial.witness, last.trial.cases)
    if step.unsure:
        return Ruling("undecided", step.unsure[0], last.trial.method, last)
    if step.is_total and last.trial.has_gaps:
        message = "it is claimed for all values, but for many of them a side is undefined"
        return Ruling("undecided", message, last.trial.method, last)
    return _of_success(last)


def _of_success(attempt: Attempt) -> Ruling:
    trial = attempt.trial
    if attempt.proof is not None:
        return Ruling("proved", "", f"{attempt.proof.method}; {trial.method}", attempt, cases=trial.cases)
    return _by_trial(attempt)


def _by_trial(attempt: Attempt) -> Ruling:
    trial = attempt.trial
    if trial.exhaustive:
        return Ruling("proved", trial.detail, trial.method, attempt, cases=trial.cases)
    message = trial.detail or f"no counterexample in {trial.cases} {'case' if trial.cases == 1 else 'cases'}"
    if attempt.ran_out_of_time:
        message += "; the provers reached their time limit"
    return Ruling("tested", message, trial.method, attempt, cases=trial.cases)


def _of_failure(step: Step, attempt: Attempt, repairs: Sequence[Repair]) -> Ruling:
    trial, stance = attempt.trial, step.stance
    is_claim = stance.otherwise == "undecided"
    if trial.outcome != "fails" or trial.near:
        reason = trial.detail or (
            "no case meets its assumptions" if trial.outcome == "vacuous" else "it cannot be evaluated"
        )
        return Ruling("undecided", reason, trial.method, attempt) if is_claim else Ruling("given", stance.reason)
    if attempt.proof is not None:
        message = f"{FAULT}: a prover and the numeric engine disagree, which is a bug in percproof"
        return Ruling("undecided", message, f"{attempt.proof.method}; {trial.method}", attempt, trial.witness)
    reading = step.readings[step.primary]
    has_slipped = any(is_slip(reading, mended(reading, repair), step.strays) for repair in repairs)
    is_claimed = stance.strength == "firm" or (stance.strength == "slip" and has_slipped)
    if is_claimed and trial.witness is not None and (trial.generic or stance.everywhere or has_slipped):
        message = step.message or _how_it_fails(reading.statement)
        return Ruling("refuted", "; ".join(filter(None, [message, trial.detail])), trial.method, attempt, trial.witness)
    if not is_claim:
        return Ruling("given", stance.reason)
    return Ruling(
        "undecided", f"it fails for arbitrary values, but {stance.reason}", trial.method, attempt, trial.witness
    )


def is_slip(printed: Reading, edited: Reading, strays: Sequence[str]) -> bool:
    """Whether an edit that makes a step hold is a sign that the step was a slip, and no equation.

    The formula must be long enough for that to be no accident, and the edit short. It must not swap one symbol for
    another, which may be a substitution that the author had in mind, unless the document has that symbol nowhere else.
    """
    size, new_size = (sum(1 for _ in reading.statement.walk()) for reading in (printed, edited))
    if printed.definitions != edited.definitions or size < _LEAST_SIZE or new_size - size > _LARGEST_EDIT:
        return False
    before, after = printed.goal().statement, edited.goal().statement
    if after.has("diff") > before.has("diff"):
        return False
    random = {variable.name for variable in printed.variables if "random" in variable.traits}
    if before.free & random and not after.free & random:  # the mean of a constant is that constant
        return False
    one_sided = after.args[0].free ^ after.args[-1].free
    if one_sided and after.find("order") != before.find("order"):  # a large enough remainder hides anything
        return False
    is_explained = (
        not one_sided
        or bool(printed.definitions)
        or after.has("diff", "integral", "limit", "sum", "expect", "variance", "prob")
    )
    return before.free - after.free <= set(strays) and after.free <= before.free and is_explained


def _how_it_fails(statement: Expr) -> str:
    if statement.op in ("implies", "iff"):
        return "the one statement does not follow from the other"
    if statement.name == "~":
        return "the two sides do not grow at the same rate"
    return "the inequality fails" if statement.name[:1] in ("<", ">") else "the two sides differ"


def _of_finding(finding: Finding) -> Ruling:
    verdict: Verdict = "undecided"
    if finding.outcome == "proved":
        verdict = "proved"
    elif finding.outcome == "tested" and finding.cases >= MIN_CASES:
        verdict = "tested"
    elif finding.outcome == "conditional" and finding.condition and finding.witness:
        verdict = "qualified"
    elif finding.outcome == "fails" and finding.witness:
        verdict = "refuted"
    return Ruling(verdict, finding.message, finding.method, witness=finding.witness, cases=finding.cases)


def _with_its_premises(step: Step, ruling: Ruling, earlier: Sequence[Ruling]) -> Ruling:
    """A proof is only as good as the lemmas that it uses, and a consequence of an error is no better than the error."""
    if ruling.attempt is None:
        return ruling
    for fact in step.facts[ruling.attempt.reading]:
        is_earlier = fact.step is not None and fact.step < len(earlier)
        if isinstance(fact.content, Expr) and is_earlier and earlier[fact.step or 0].verdict == "refuted":
            return replace(ruling, verdict="qualified", message="it follows from a refuted step", caused_by=fact.step)
    used = [step.lemmas[position].step for position in ruling.attempt.proof.lemmas] if ruling.attempt.proof else []
    lemmas = [earlier[position] for position in used if position is not None]
    if any(lemma.verdict not in CONFIRMED for lemma in lemmas):
        return _by_trial(replace(ruling.attempt, proof=None))
    if any(lemma.verdict == "tested" or lemma.rests_on_tests for lemma in lemmas):
        return replace(ruling, message="proved from steps of which some are only tested", rests_on_tests=True)
    return ruling


def _with_its_cause(step: Step, ruling: Ruling, mender: int | None, earlier: Sequence[Ruling]) -> Ruling:
    if mender is not None and earlier[mender].verdict == "refuted" and ruling.witness is not None:
        message = "it fails as printed, and holds once the earlier error is mended"
        return replace(ruling, verdict="qualified", message=message, caused_by=mender)
    causes = [cause.position for cause in step.obligation.causes] if step.obligation else []
    refuted = [cause for cause in causes if cause < len(earlier) and earlier[cause].verdict == "refuted"]
    return replace(ruling, caused_by=refuted[0]) if refuted and ruling.verdict == "qualified" else ruling
