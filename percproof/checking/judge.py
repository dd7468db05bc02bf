"""The only code that turns evidence into a verdict, and assigns blame.

proved      under its first reading the numeric engine finds no counterexample, and a prover or exhaustion covers all
tested      the numeric engine finds no counterexample, and nothing more is known
qualified   it fails as it stands, but holds under an unstated condition, or once an earlier error is mended
refuted     it fails under every reading, with a witness, and its score passes the upper threshold; or its
            declared shapes clash
given       nothing settles it, and its author poses it
undecided   none of these; it is suspect if its score passes the lower threshold, or its form shows a slip
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from percproof.checking.score import of_neighbours, score, upper_threshold, weighed, weights, with_evidence
from percproof.errors import FAULT
from percproof.evidence import Attempt, Evidence, Finding, Interrupted, Witness
from percproof.expr.tree import Expr, Span
from percproof.results import Verdict
from percproof.slips.slip import Slip
from percproof.steps.step import Step

Answer = Evidence | Finding | Interrupted | None

CONFIRMED = ("proved", "tested")
MIN_CASES = 100
_POSED_AS = {
    "disowns": "it is shown as a mistake, or as a question",
    "assumes": "an assumption",
    "solves": "a requirement, or an equation to solve",
    "alternative": "one case of several, or one side of an arrow",
}


class Ruling(Struct, frozen=True):
    verdict: Verdict
    message: str = ""
    method: str = ""
    attempt: Attempt | None = None  # the one that decided it
    witness: Witness | None = None
    cases: int = 0
    caused_by: int | None = None
    rests_on_tests: bool = False
    suspect: bool = False
    terms: dict[str, float] | None = None  # of its score, if a counterexample was weighed
    slip: Slip | None = None  # if that decided it


def judge(steps: Sequence[Step], answers: Sequence[Answer], mended_by: Mapping[int, int]) -> list[Ruling]:
    """`mended_by` maps a step that holds once another is mended to that other step."""
    rulings: list[Ruling] = []
    evidence = {at: answer for at, answer in enumerate(answers) if isinstance(answer, Evidence)}
    neighbours = of_neighbours(steps, evidence, {at for at, one in evidence.items() if _holds(steps[at], one)})
    positions: dict[Span, int] = {}
    for position, (step, answer) in enumerate(zip(steps, answers, strict=True)):
        ruling = _on_its_own(step, answer, neighbours.get(position, {}))
        if ruling.verdict in CONFIRMED:
            ruling = _with_its_premises(step, ruling, positions, steps, rulings)
        elif ruling.verdict != "given":
            ruling = _with_its_cause(step, ruling, mended_by.get(position), rulings)
            working = [positions[span] for span in step.working or () if span in positions]
            ruling = _with_its_working(ruling, working, rulings)
        ruling = _with_its_slip(step, ruling)
        positions[step.span] = position
        rulings.append(ruling)
    return rulings


def judge_theorem(answer: Finding | Interrupted) -> Ruling:
    """A theorem does not know what the author wrote, so it refutes nothing."""
    if isinstance(answer, Interrupted):
        return Ruling("undecided", answer.reason)
    ruling = _of_finding(answer)
    return replace(ruling, verdict="undecided") if ruling.verdict == "refuted" else ruling


def _holds(step: Step, evidence: Evidence) -> bool:
    last = evidence.attempts[-1]
    reading = step.readings[last.reading]
    return last.trial.outcome == "holds" and not reading.concession and (last.is_proof or not reading.needs_proof)


def _on_its_own(step: Step, answer: Answer, neighbours: Mapping[str, float]) -> Ruling:
    if step.role == "unread":
        return Ruling("unread", step.message)
    if step.misprint:
        return Ruling("qualified", f"{step.message}; the evident reading is checked instead", "reading")
    if answer is None:
        return Ruling("given" if step.is_posed else "undecided", step.message)
    if isinstance(answer, Interrupted):
        return Ruling("undecided", answer.reason)
    if isinstance(answer, Finding):
        return _of_finding(answer)
    last = answer.attempts[-1]
    if not _holds(step, answer):
        return _of_failure(step, answer, neighbours)
    if answer.doubt:
        return Ruling(
            "undecided",
            f"it holds if its symbols are read in the usual way, but {answer.doubt}",
            last.trial.method,
            last,
        )
    if step.is_total and last.trial.has_gaps:
        message = "it is claimed for values at which a side is undefined"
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


def _of_failure(step: Step, evidence: Evidence, neighbours: Mapping[str, float]) -> Ruling:
    attempt, last = evidence.attempts[0], evidence.attempts[-1]
    trial = attempt.trial
    if trial.outcome != "fails":
        reason = trial.detail or (
            "no case meets its assumptions" if trial.outcome == "vacuous" else "it cannot be evaluated"
        )
        return _left_open(step, Ruling("undecided", reason, trial.method, attempt))
    if attempt.proof is not None:
        message = f"{FAULT}: a prover and the numeric engine disagree, which is a bug in percproof"
        return Ruling("undecided", message, f"{attempt.proof.method}; {trial.method}", attempt, trial.witness)
    terms = with_evidence(step, attempt, evidence, neighbours)
    total, reading = score(terms), step.readings[last.reading]
    failure = Ruling("undecided", _why_it_may_be_right(step), trial.method, attempt, trial.witness)
    if trial.near:
        return replace(failure, message="it is not exact, but rounding or an estimate would explain that")
    if last.trial.outcome == "holds":
        if not reading.concession:
            return replace(failure, message="it seems to follow from what comes before it, but no proof was found")
        if reading.is_excuse:
            return _left_open(step, replace(failure, message=f"it fails as it stands, but {reading.concession}"))
        message = "; ".join(
            filter(None, [step.message, f"it holds if {reading.concession}, which the text does not say"])
        )
        if score(terms | {"regional": 0}) < upper_threshold(terms):
            return _left_open(step, replace(failure, message=message))
        return Ruling("qualified", message, trial.method, last, trial.witness, last.trial.cases)
    if trial.witness is None or total < weights().suspect:
        return _left_open(step, replace(failure, terms=terms))
    message = step.message or _how_it_fails(step.readings[step.primary].statement)
    for line in (
        one for one in evidence.attempts if evidence.repairs and one.reading == evidence.repaired == step.next_line
    ):
        attempt, trial, message = line, line.trial, "it does not follow from the line before"
    message = "; ".join(filter(None, [message, trial.detail]))
    found = Ruling("refuted", message, trial.method, attempt, trial.witness, terms=terms)
    return found if total >= upper_threshold(terms) else replace(found, verdict="undecided", suspect=True)


def _left_open(step: Step, ruling: Ruling) -> Ruling:
    if not step.is_posed:
        return ruling
    cued = (reason for name, reason in _POSED_AS.items() if name in step.terms)
    reason = next(cued, "a definition" if step.role == "definition" else "it introduces an equation or a condition")
    return Ruling("given", reason, terms=ruling.terms)


def _why_it_may_be_right(step: Step) -> str:
    """What its author can supply, or else the term that weighs most against its being an error."""
    weight = weighed(step.terms)
    name = min((name for name in step.reasons if weight.get(name, 0) < 0), key=weight.__getitem__, default="")
    if "new value" in step.terms:
        return step.reasons["new value"]
    if step.undefined and name not in ("misread", "solves", "solved", "assumes", "approximates", "approximate"):
        return f"say what ${step.undefined}$ is: no formula before this defines it"
    return f"it fails for some values, but {step.reasons.get(name, 'it may be an equation, and not an identity')}"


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


def _with_its_premises(
    step: Step, ruling: Ruling, positions: Mapping[Span, int], steps: Sequence[Step], earlier: Sequence[Ruling]
) -> Ruling:
    """A proof is only as good as the lemmas that it uses, and a consequence of an error is no better than the error."""
    if ruling.attempt is None:
        return ruling
    for fact in step.facts[ruling.attempt.reading]:
        for at in (positions[span] for span in fact.steps if span in positions):
            if earlier[at].verdict == "refuted" and (isinstance(fact.content, Expr) or not _has_role(steps[at])):
                return replace(ruling, verdict="qualified", message="it follows from a refuted step", caused_by=at)
            is_failed_answer = steps[at].working is not None and earlier[at].witness is not None
            if (
                earlier[at].suspect
                or is_failed_answer
                or (isinstance(fact.content, Expr) and _is_failed_identity(steps[at], earlier[at]))
            ):
                return replace(ruling, verdict="undecided", message="it follows from a step that may be wrong")
    used = [step.lemmas[position] for position in ruling.attempt.proof.lemmas] if ruling.attempt.proof else []
    lemmas = [earlier[positions[span]] for premise in used for span in premise.steps if span in positions]
    if any(lemma.verdict not in CONFIRMED for lemma in lemmas):
        return _by_trial(replace(ruling.attempt, proof=None))
    if any(lemma.verdict == "tested" or lemma.rests_on_tests for lemma in lemmas):
        return replace(ruling, message="proved from steps of which some are only tested", rests_on_tests=True)
    return ruling


def _with_its_slip(step: Step, ruling: Ruling) -> Ruling:
    """Evidence outranks form: a slip speaks only where nothing else has."""
    slip, is_settled = step.slip, ruling.verdict in (*CONFIRMED, "refuted") or ruling.caused_by is not None
    if slip is None or is_settled or step.misprint:
        return ruling
    if slip.is_certain:
        return Ruling("refuted", slip.message, "shapes", slip=slip)
    verdict: Verdict = "unread" if ruling.verdict == "unread" else "undecided"
    return ruling if ruling.suspect else Ruling(verdict, slip.message, "form", suspect=True, slip=slip)


def _has_role(step: Step) -> bool:
    """A definition that fails in its role, as a density might, is still what its symbol means."""
    return ("role" in step.terms and step.working is None) or step.obligation is not None


def _is_failed_identity(step: Step, ruling: Ruling) -> bool:
    """With the same symbols on both sides, and nothing to say that it is assumed, it was claimed for all values."""
    is_assumed = bool(step.terms.keys() & {"assumes", "solves", "solved"})
    return "balanced" in step.terms and not is_assumed and ruling.verdict not in CONFIRMED


def _with_its_working(ruling: Ruling, working: Sequence[int], earlier: Sequence[Ruling]) -> Ruling:
    """An answer that fails after an error in its working is not a second error."""
    causes = [at for at in working if earlier[at].verdict == "refuted"]
    if causes and (ruling.verdict == "refuted" or ruling.suspect):
        return replace(
            ruling, verdict="qualified", message="it fails, after a refuted step", caused_by=min(causes), suspect=False
        )
    return ruling


def _with_its_cause(step: Step, ruling: Ruling, mender: int | None, earlier: Sequence[Ruling]) -> Ruling:
    if mender is not None and earlier[mender].verdict == "refuted" and ruling.witness is not None:
        message = "it fails as printed, and holds once the earlier error is mended"
        return replace(ruling, verdict="qualified", message=message, caused_by=mender, suspect=False)
    causes = [cause.position for cause in step.obligation.causes] if step.obligation else []
    refuted = [cause for cause in causes if cause < len(earlier) and earlier[cause].verdict == "refuted"]
    return replace(ruling, caused_by=refuted[0]) if refuted and ruling.verdict == "qualified" else ruling
