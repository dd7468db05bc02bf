"""A claim is put to the worlds in which a subject has bound the author's own symbols."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

from msgspec import Struct

from percproof.engines.numeric import evaluate
from percproof.evidence import Finding, Witness
from percproof.expr.tree import Expr, rel, sym
from percproof.knowledge.mending import in_words, refutation, slip_in

CASES = 100
_EDITS, _FIRST_WORLDS = 300, 6

# The instances of a relation in one world, each with the values of its symbols.
Instances = Iterable[tuple[Expr, Mapping[str, Any]]]


class Sense(Struct, frozen=True):
    """One way to mean a claim. `worlds` raises ValueError for a tree that has no meaning in them."""

    description: str
    worlds: Callable[[Expr], Iterable[Instances]]
    confirms: bool = True  # or it only keeps a claim from being refuted


def judged(tree: Expr, senses: Sequence[Sense], method: str, nearby: Sequence[Expr] = ()) -> Finding:
    """It is refuted only if it fails in every sense, and holds in one after a single slip."""
    witness = None
    for sense in senses:
        try:
            cases, failure = _tried(tree, sense)
        except ValueError as error:
            return Finding("unknown", method, f"Not evaluated: {error}.")
        if failure is None and cases:
            outcome = sense.confirms and cases == CASES
            return Finding("tested" if outcome else "unknown", method, f"It holds {sense.description}.", cases)
        witness = failure or witness

    def passes(edited: Expr) -> bool:
        try:
            return any(
                _tried(edited, one) == (CASES, None) and _is_sharp(edited, one) for one in senses if one.confirms
            )
        except ValueError:
            return False

    if witness is None or not (slip := slip_in(tree, passes, _EDITS, tuple(nearby))):
        return Finding("unknown", method, "It was not found to hold, and no one slip explains that.")
    return refutation(tree, slip, method, f"It fails {senses[-1].description}.", witness)


def _is_sharp(tree: Expr, sense: Sense) -> bool:
    """Many edits make an inequality true. The one that was meant can be met, even late in a world."""
    lasts = ([*instances] for instances in islice(sense.worlds(tree), CASES))
    met = (_holds(rel(last.args[0], "=", last.args[1]), values) for found in lasts for last, values in found[2:][-1:])
    return tree.name == "=" or any(met)


def _tried(tree: Expr, sense: Sense) -> tuple[int, Witness | None]:
    cases = 0
    for number, instances in enumerate(islice(sense.worlds(tree), 4 * CASES)):
        outcomes = [(_holds(*instance), *instance) for instance in instances]
        for _, relation, values in (one for one in outcomes if one[0] is False):
            shown = {name: in_words(values[name]) for name in sorted(relation.free) if name[0] != "@"}
            return cases, Witness(shown, *(in_words(value_of(side, values)) for side in relation.args))
        cases += any(outcome for outcome, *_ in outcomes)
        if cases == CASES or (number == _FIRST_WORLDS and not cases):
            break
    return cases, None


def _holds(relation: Expr, values: Mapping[str, Any]) -> bool | None:
    """None if a root leaves the sides too close to tell, or a side has no value here."""
    if missing := relation.free - values.keys():
        raise ValueError(f"the part that ${min(missing)}$ plays is not known")
    try:
        return bool(value_of(relation, values))
    except ValueError:
        return None


def value_of(tree: Expr, values: Mapping[str, Any]) -> Any:
    """The engine knows a symbol by its name alone, so one that is used whole and by entry is given twice."""
    named = {}

    def renamed(part: Expr) -> Expr:
        part = part.map(renamed)
        if part.op != "sym" or part.name not in values:
            return part
        named[name := part.name + "#" * len(part.args)] = _listed(values[part.name])
        return sym(name, *part.args)

    return evaluate(renamed(tree), named)


def _listed(value: Any) -> Any:
    return [*map(_listed, value)] if isinstance(value, list | tuple) else value
