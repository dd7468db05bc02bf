"""The verdict on one step of a document, for the work of that step and its neighbours alone."""

from collections.abc import Sequence
from functools import lru_cache

from percproof.checking.gathering import examine, question_of
from percproof.checking.judge import Ruling, judge
from percproof.goals import Budget
from percproof.steps.step import Step

_examine = lru_cache(maxsize=4096)(examine)  # a mutant's neighbours are mostly as they were


class Rulings:
    def __init__(self, steps: Sequence[Step], budget: Budget) -> None:
        self._steps, self._budget = steps, budget

    def of(self, step: Step) -> Ruling:
        """As in a check of its line: with the steps that it rests on, and the other links of their chains."""
        spans = {step.span}
        for other in reversed(self._steps):
            spans |= other.premises if other.span in spans else set()
        chains = {other.chain for other in self._steps if other.span in spans} - {-1}
        needed = [other for other in self._steps if other.span in spans or other.chain in chains]
        answers = [_examine(question_of(other), self._budget) if other.readings else None for other in needed]
        return next(ruling for other, ruling in zip(needed, judge(needed, answers, {}), strict=True) if other is step)

    def verdict(self, step: Step) -> str:
        ruling = self.of(step)
        return "suspect" if ruling.suspect else ruling.verdict
