"""What a report means for a build: which results fail it, given the bar and the baseline."""

from itertools import filterfalse
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from percproof.documents.model import Formula, Problem
from percproof.results import Report, Result, Verdict

Bar = Literal["refuted", "suspect", "qualified", "undecided", "unread"]
Level = Literal["error", "warning", "note"]
BARS: tuple[Bar, ...] = get_args(Bar)  # each fails what the ones before it fail


def standing(result: Result) -> Verdict | Literal["suspect"]:
    return "suspect" if result.suspect else result.verdict


def below_bar(result: Result, fail_on: Bar) -> bool:
    """A subject's theorem does not know what the author wrote, so it never is."""
    return result.source == "text" and standing(result) in BARS[: BARS.index(fail_on) + 1]


def require_formulas(report: Report, allow_empty: bool) -> Report:
    """Checking nothing is not success, unless it is allowed. Then an empty file is no error either."""
    if allow_empty:
        return replace(report, problems=tuple(each for each in report.problems if each.message != "the file is empty"))
    found = any(isinstance(piece, Formula) for file in report.files if file.is_whole for piece in file.document.pieces)
    if found or report.results or Outcome(report).exit_code:
        return report
    message = "no formula was found; if that is expected, pass --allow-empty"
    return replace(report, problems=(*report.problems, Problem("", message)))


class Outcome(Struct, frozen=True):
    report: Report
    fail_on: Bar = "refuted"
    known: frozenset[str] = frozenset()  # the ids of the results that are in the baseline, or `older`
    older: frozenset[str] = frozenset()  # the ids of those that were no better at the revision `since`
    since: str = ""

    @property
    def steps(self) -> list[Result]:
        return [result for result in self.report.results if result.source == "text"]

    def fails(self, result: Result) -> bool:
        return below_bar(result, self.fail_on) and result.id not in self.known

    def level(self, result: Result) -> Level | None:
        """How loudly to flag a step; None if it needs no attention."""
        if self.fails(result):
            return "error"
        if below_bar(result, "qualified") and result.id not in self.known:
            return "warning"
        return "note" if result.doubted and result.source == "text" else None

    @property
    def findings(self) -> list[tuple[Level, Result]]:
        """The steps that need attention, errors first."""
        flagged = [(level, step) for step in self.steps if (level := self.level(step))]
        return sorted(flagged, key=lambda finding: get_args(Level).index(finding[0]))

    @property
    def news(self) -> Report:
        """Without the findings that are older than `since`."""

        def is_old(result: Result) -> bool:
            return result.id in self.older and (below_bar(result, "qualified") or below_bar(result, self.fail_on))

        files = (replace(file, results=tuple(filterfalse(is_old, file.results))) for file in self.report.files)
        return replace(self.report, files=tuple(files))

    @property
    def excuse(self) -> str:
        """Why the known findings fail nothing."""
        return "not new" if self.since else "in the baseline"

    @property
    def exit_code(self) -> int:
        if any(problem.severity == "error" for problem in self.report.problems):
            return 2
        return int(any(map(self.fails, self.steps)))
