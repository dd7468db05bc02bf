"""What rests on what, laid out as a version history is: a row for each step, and a rail from each premise."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from percproof.results import Result


class Node(Struct, frozen=True):
    result: Result
    firm: bool  # it holds, and so does all that it rests on


class Link(Struct, frozen=True):
    """From one row to another. The style sheet draws it, so a row is as tall as its formula."""

    premise: int
    dependent: int
    lane: int  # from 0, next to the nodes


class Diagram(Struct, frozen=True):
    """One connected argument."""

    nodes: tuple[Node, ...]
    links: tuple[Link, ...]
    lanes: int


def diagrams(results: Sequence[Result]) -> list[Diagram]:
    by_id = {result.id: result for result in results}
    premises: dict[str, list[str]] = {}
    dependents: dict[str, list[str]] = defaultdict(list)
    for result in results:
        # An undecided step was shown from nothing.
        named = {} if result.verdict == "undecided" else dict.fromkeys((*result.rests_on, result.caused_by or ""))
        premises[result.id] = [name for name in named if name in by_id and name != result.id]
        for name in premises[result.id]:
            dependents[name].append(result.id)
    unsound = (result.id for result in results if result.verdict not in {"proved", "tested", "given"})
    shaky = _reach(unsound, lambda name: dependents[name])
    order = {name: position for position, name in enumerate(by_id)}
    drawn: set[str] = set()
    found = []
    for name in by_id:
        if name not in drawn and premises[name]:
            members = _reach([name], lambda name: premises[name] + dependents[name])
            drawn |= members
            found.append(_lay_out([by_id[m] for m in sorted(members, key=order.__getitem__)], dependents, shaky))
    return found


def _reach(starts: Iterable[str], neighbours: Callable[[str], list[str]]) -> set[str]:
    waiting = list(starts)
    reached = set(waiting)
    while waiting:
        fresh = set(neighbours(waiting.pop())) - reached
        reached |= fresh
        waiting += fresh
    return reached


def _lay_out(steps: list[Result], dependents: dict[str, list[str]], shaky: set[str]) -> Diagram:
    rows = {step.id: row for row, step in enumerate(steps)}
    extents = {step.id: [rows[name] for name in (step.id, *dependents[step.id])] for step in steps}
    lanes = _lanes({name: (min(touched), max(touched)) for name, touched in extents.items() if dependents[name]})
    links = [Link(rows[name], rows[other], lane) for name, lane in lanes.items() for other in dependents[name]]
    nodes = [Node(step, step.id not in shaky) for step in steps]
    return Diagram(tuple(nodes), tuple(links), max(lanes.values()) + 1)


def _lanes(extents: dict[str, tuple[int, int]]) -> dict[str, int]:
    """The innermost free lane for each rail, short rails first, so that few lines cross."""
    taken: list[set[int]] = []
    lanes = {}
    for name, (first, last) in sorted(extents.items(), key=lambda item: item[1][1] - item[1][0]):
        gaps = set(range(first, last))
        lanes[name] = next((lane for lane, used in enumerate(taken) if used.isdisjoint(gaps)), len(taken))
        if lanes[name] == len(taken):
            taken.append(set())
        taken[lanes[name]] |= gaps
    return lanes
