"""A document with subjects is checked twice, with and without them. A subject adds to what the core finds."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from percproof.checking.judge import CONFIRMED
from percproof.results import Result


def added(core: Sequence[Result], informed: Sequence[Result], renotated: bool) -> Iterator[Result]:
    """`informed` are the results with the subjects. With `renotated`, these have given meanings to some symbols."""
    own = {result.span: result for result in informed if result.source == "text"}
    for result in core:
        other = own.pop(result.span, None)
        yield replace(other, id=result.id) if other and _adds(other, result, renotated) else result
    taken = {result.id for result in core}
    for result in (*own.values(), *(result for result in informed if result.source == "subject")):
        yield replace(result, id=f"{result.id}#subject") if result.id in taken else result


def _adds(informed: Result, core: Result, renotated: bool) -> bool:
    if core.verdict in CONFIRMED:
        return (core.verdict, informed.verdict) == ("tested", "proved")
    if not _is_finding(core):
        return informed.verdict in CONFIRMED or _is_finding(informed) or renotated
    if informed.verdict == "refuted":
        return informed.fix is not None or core.fix is None or core.verdict != "refuted"
    if core.suspect and informed.verdict == "qualified":
        return True
    # The core's counterexample is explained by an earlier error, or gave the symbols values that they cannot have.
    return informed.caused_by is not None or (renotated and informed.verdict == "proved")


def _is_finding(result: Result) -> bool:
    return result.verdict in ("refuted", "qualified") or result.suspect
