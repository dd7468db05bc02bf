"""From steps to their jobs, and from the answers to results."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence

from percproof.checking import fixes, gathering
from percproof.checking.judge import Answer, judge
from percproof.checking.presenting import Presenter
from percproof.documents.model import Document
from percproof.evidence import Evidence, Finding, Interrupted
from percproof.expr.tree import Span
from percproof.goals import Budget, Reading
from percproof.results import Result
from percproof.run.runner import Job, Runner
from percproof.steps.step import Step

Mended = Mapping[tuple[Reading, ...], bool | Interrupted]  # whether a step holds once its neighbour is repaired


def job_of(step: Step, budget: Budget, *, is_bare: bool = False) -> Job | None:
    if step.obligation and (check := step.obligation.check):
        arguments = step.subject, check.__module__, check.__name__, step.obligation.arguments
        return Job(gathering.check_obligation, arguments, Finding)
    if not step.readings:
        return None
    question = gathering.bare_question_of(step) if is_bare else gathering.question_of(step)
    return Job(gathering.examine, (question, budget), Evidence)


def may_be_finding(step: Step) -> bool:
    return bool(step.slip or (step.readings and gathering.question_of(step).edits))


def needed_by(at: int, steps: Sequence[Step], positions: Mapping[Span, int]) -> set[int]:
    """The step, its premises and its working, and the other links of its chain."""
    step = steps[at]
    needed = {at, *(positions[span] for span in (*step.premises, *(step.working or ())) if span in positions)}
    for direction in (-1, 1) if step.chain >= 0 else ():
        other = at + direction
        while 0 <= other < len(steps) and steps[other].chain in (step.chain, -1):
            if steps[other].chain == step.chain:  # and not a link that is unread, or a definition
                needed.add(other)
            other += direction
    return needed


def check_some(
    runner: Runner,
    document: Document,
    steps: Sequence[Step],
    answered: Mapping[int, Answer],
    wanted: Collection[int],
    budget: Budget,
) -> list[Result]:
    """The results of the `wanted` steps, as far as the steps that are `answered` decide them."""
    is_whole = any(steps[at].obligation for at in answered)  # an obligation knows its causes by their positions
    taken = range(len(steps)) if is_whole else sorted(answered)
    steps, answers = [steps[at] for at in taken], [answered.get(at) for at in taken]
    candidates = fixes.candidates(steps, answers, judge(steps, answers, {}))
    chosen = {position for position, at in enumerate(taken) if at in wanted}
    mended = try_repairs(runner, candidates, budget)
    return results_of(Presenter(document, steps), answers, candidates, mended, chosen.__contains__, runner.pause)


def try_repairs(runner: Runner, candidates: Sequence[fixes.Candidate], budget: Budget) -> Mended:
    edited = list({readings: None for candidate in candidates for readings in candidate.neighbours.values()})
    outcomes = runner.run([Job(gathering.holds, (readings, budget), bool) for readings in edited])
    return dict(zip(edited, outcomes, strict=True))


def results_of(
    presenter: Presenter,
    answers: Sequence[Answer],
    candidates: Sequence[fixes.Candidate],
    mended: Mended,
    is_wanted: Callable[[int], bool],
    pause: Callable[[], None],
) -> list[Result]:
    steps, results = presenter.steps, []
    chosen = fixes.choose(candidates, judge(steps, answers, {}), lambda readings: mended[readings] is True)
    for position, ruling in enumerate(judge(steps, answers, chosen.mended_by)):
        if (steps[position].role != "label" or steps[position].obligation) and is_wanted(position):
            pause()
            results.append(presenter.step(position, answers[position], ruling, chosen.repairs.get(position)))
    return results
