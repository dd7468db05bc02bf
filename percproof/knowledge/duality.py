"""A problem that is called the dual of an earlier one, or equivalent to it, must have the same optimal value."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from percproof.evidence import Finding
from percproof.expr.definitions import ExpansionError
from percproof.knowledge.obligations import Obligation, Statement
from percproof.knowledge.problems import Optimisation, Rivals, Trees, listed, naming_for, problems, quantities, unknowns
from percproof.prose.phrases import features

_PRIMALS = 3  # notes may state several, and then the dual of each
_MAX_STEPS = 80  # between a problem and its dual


def duals(statements: Sequence[Statement]) -> Iterator[Obligation]:
    for problem, rivals in pairs(statements):
        what = "the dual of" if rivals[0].are_dual else "equivalent to"
        for number, statement in enumerate(problem.statements):
            description = f"a part of the problem that is {what} an earlier one"
            yield Obligation(statement=statement, description=description, check=check_part, arguments=(rivals, number))


def pairs(
    statements: Sequence[Statement], unsaid: Collection[str] = ()
) -> Iterator[tuple[Optimisation, tuple[Rivals, ...]]]:
    """Each problem that is said to go with an earlier one, with those that may be meant, the nearest first.
    In some fields it goes `unsaid` that a problem is the "dual" of another, or "equivalent" to it."""
    found = list(problems(statements))
    for number, problem in enumerate(found):
        end = found[number + 1].position if found[number + 1 :] else statements[-1].position + 1
        earlier = [one for one in found[max(0, number - 8) : number] if problem.position - one.position <= _MAX_STEPS]
        start = earlier[-1].position if earlier else problem.position
        near = [one for one in statements if start - _MAX_STEPS < one.position < end] if earlier else []
        between = " ".join(one.words for one in near if start < one.position <= problem.position)
        said = features("duality", between).keys() & {"dual"} | {*unsaid}
        if problem.trees[0].op == "minimise":
            said |= features("duality", problem.statements[0].words).keys() & {"equivalent"}
        offered = (_rivals(other.trees, problem.trees, near) for other in reversed(earlier) if said)
        rivals = [pair for pair in offered if pair and ("dual" if pair.are_dual else "equivalent") in said]
        if rivals:
            yield problem, tuple(rivals[:_PRIMALS])


def _rivals(first: Trees, second: Trees, statements: Sequence[Statement]) -> Rivals | None:
    try:
        naming = naming_for(first, second, statements)
        one, other = (tuple(map(naming.plain, trees)) for trees in (first, second))
    except ExpansionError:
        return None
    own, theirs = quantities(*one), quantities(*other) - {"1", "I"}
    if listed(other[0]) & listed(one[0]) or (not listed(other[0]) and theirs <= own):
        found = unknowns(one), unknowns(other)
    else:
        found = unknowns(one, theirs) - theirs, listed(other[0]) or theirs - own
    # Data that only the second has could be anything.
    if not all(found) or not theirs - found[1] <= own or found[1] & own - found[0]:
        return None
    return Rivals(first, second, naming, tuple(sorted(found[0] & own)), tuple(sorted(found[1] & theirs)))


def check_part(rivals: tuple[Rivals, ...], number: int) -> Finding:
    from percproof.knowledge.contests import findings  # it loads the solver

    return findings(rivals)[number]
