"""One line for each result, in the `path:line:column:` form that editors follow."""

from collections.abc import Collection

from percproof.outcome import Outcome, below_bar
from percproof.output import wording
from percproof.results import Result


def render(outcome: Outcome, everything: bool = False, told: Collection[str] = ()) -> str:
    """`told` are the ids of the findings that have been printed already."""

    def listed(result: Result) -> bool:
        return everything or result.doubted or (below_bar(result, "unread") and result.id not in outcome.known)

    return "".join(f"{line(result)}\n" for result in outcome.report.results if listed(result) and result.id not in told)


def line(result: Result) -> str:
    parts = [wording.summary(result), *(f"{name}: {text}" for name, text in wording.details(result))]
    return f"{wording.place(result)}: {wording.label(result)}: " + "; ".join(part.removesuffix(".") for part in parts)
