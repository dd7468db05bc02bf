"""What rests on what, laid out as a version history is: a row for each step, and a rail from each premise."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from percproof.results import Result

ROW = 44  # pixels; the style sheet takes this from the template
_LANE = 14
_WIDEST = 130  # lanes are squeezed to fit this, so that a phone has room for the steps


class Node(Struct, frozen=True):
    result: Result
    x: float
    y: float
    firm: bool  # it holds, and so does all that it rests on


class Link(Struct, frozen=True):
    premise: Result
    dependent: Result
    path: str  # SVG path data


class Diagram(Struct, frozen=True):
    """One connected argument."""

    nodes: tuple[Node, ...]
    links: tuple[Link, ...]
    width: float
    height: float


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
    count = max(lanes.values()) + 1
    gap = min(_LANE, _WIDEST / count)
    right = round(count * gap + 18, 1)
    nodes = [Node(step, right, (row + 0.5) * ROW, step.id not in shaky) for row, step in enumerate(steps)]
    links = [
        Link(
            node.result,
            steps[rows[name]],
            _path(node, nodes[rows[name]], right - 16 - (lanes[node.result.id] + 0.8) * gap),
        )
        for node in nodes
        for name in dependents[node.result.id]
    ]
    return Diagram(tuple(nodes), tuple(links), right + 12, len(steps) * ROW)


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


def _path(premise: Node, dependent: Node, rail: float) -> str:
    """Out of the premise at a slant, along its rail, and level into the dependent, where the arrowhead is."""
    turn = 1 if dependent.y > premise.y else -1
    return (
        f"M{premise.x:g} {premise.y:g}C{premise.x - 8:g} {premise.y + 16 * turn:g} {rail:.1f} {premise.y + 6 * turn:g} "
        f"{rail:.1f} {premise.y + 24 * turn:g}V{dependent.y - 8 * turn:g}q0 {8 * turn} 8 {8 * turn}H{dependent.x - 9:g}"
    )
