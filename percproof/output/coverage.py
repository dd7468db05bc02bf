"""How much was checked: the claims that were confirmed or left open, and the open ones by cause."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from msgspec import Struct

from percproof.outcome import Outcome, standing
from percproof.output.wording import MEANINGS, plural
from percproof.results import Result

MOST_CAUSES, MOST_PLACES = 6, 4  # where room is short
_PARTICULARS = re.compile(r"^its right side is not read: | \(line \d+, column \d+\)|; it was read with .*")


class Cause(Struct, frozen=True):
    """Why these steps of one file were left open."""

    reason: str
    steps: tuple[Result, ...]

    @property
    def places(self) -> str:
        """As in "lines 3, 12, 14, 20 and 4 more"."""
        every = [*dict.fromkeys(f"cell {s.cell}, line {s.line}" if s.cell else str(s.line) for s in self.steps)]
        more = f" and {len(every) - MOST_PLACES} more" if every[MOST_PLACES:] else ""
        if self.steps[0].cell:
            return "; ".join(every[:MOST_PLACES]) + more
        return f"line{'s' * (len(every) > 1)} {', '.join(every[:MOST_PLACES])}{more}"

    @property
    def hinted(self) -> list[Result]:
        """A step for each directive that would help."""
        return list({(step.hint, step.hint_edit): step for step in self.steps if step.hint}.values())


def claims(results: Iterable[Result]) -> list[Result]:
    """A definition is neither a success nor a failure, and a subject's theorem is not the author's."""
    return [result for result in results if result.source == "text" and result.verdict != "given"]


def causes(results: Iterable[Result]) -> list[Cause]:
    """The one that holds up most claims comes first. A suspect is a finding, and is not among them."""
    groups = defaultdict(list)
    for step in claims(results):
        if standing(step) in ("undecided", "unread"):
            groups[step.path, _PARTICULARS.sub("", step.message) or MEANINGS[step.verdict]].append(step)
    found = [
        Cause(reason if steps[1:] else steps[0].message or reason, tuple(steps))
        for (_, reason), steps in groups.items()
    ]
    return sorted(found, key=lambda cause: (-len(cause.steps), not cause.hinted))


def shares(results: Iterable[Result], known: Collection[str] = (), known_as: str = "") -> dict[str, str]:
    """The parts of the line of totals, each under the verdict whose colour it takes."""
    steps = claims(results)
    totals = Counter[str](map(standing, steps))
    excused = Counter[str](standing(step) for step in steps if step.id in known)
    parts = {
        name: f"{totals[name]} {name}" + (f" ({excused[name]} {known_as})" if excused[name] else "")
        for name in ("refuted", "suspect", "qualified")
        if totals[name] or name == "refuted"
    }
    by_tests = f" ({totals['tested']} by tests alone)" if totals["tested"] else ""
    parts["proved"] = f"{totals['proved'] + totals['tested']} confirmed{by_tests}"
    parts["undecided"] = f"{totals['undecided'] + totals['unread']} left open"
    return parts


def totals_line(outcome: Outcome) -> str:
    scope = f"{plural(len(claims(outcome.steps)), 'claim')} in {plural(len(outcome.report.files), 'file')}"
    return f"{scope}: {', '.join(shares(outcome.steps, outcome.known, outcome.excuse).values())}"
