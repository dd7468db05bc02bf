"""A claim is put to the worlds in which a subject has bound the author's own symbols."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

from msgspec import Struct

from percproof.engines.numeric import evaluate
from percproof.evidence import Finding, Repair, Witness
from percproof.expr.tree import Expr, rel, sym
from percproof.knowledge.mending import in_words, refutation, slip_in

CASES = 100
_EDITS, _WORLDS, _FIRST_WORLDS = 300, 40, 20
_TURNED = {"<=": ">=", ">=": "<="}

# The instances of a relation in one world, each with the values of its symbols.
Instances = Iterable[tuple[Expr, Mapping[str, Any]]]


class Sense(Struct, frozen=True):
    """One way to mean a claim. `worlds` raises ValueError for a tree that has no meaning in them."""

    description: str
    worlds: Callable[[Expr], Iterable[Instances]]
    confirms: bool = True  # or it only keeps a claim from being refuted


def judged(
    tree: Expr, senses: Sequence[Sense], method: str, nearby: Sequence[Expr] = (), *, is_tight: bool = True
) -> Finding:
    """It is refuted only if it fails in every sense, and holds in one after a single slip. An inequality that need
    not be tight can only be turned round."""
    witness, meant = None, [sense for sense in senses if sense.confirms]
    for sense in (*meant, *(sense for sense in senses if not sense.confirms)):
        try:
            cases, failure = _tried(tree, sense)
        except ValueError as error:
            return Finding("unknown", method, f"Not evaluated: {error}.")
        if failure is None and cases:
            outcome = sense.confirms and cases >= CASES
            return Finding("tested" if outcome else "unknown", method, f"It holds {sense.description}.", cases)
        if failure and sense.confirms:
            witness, message = failure, f"It fails {sense.description}."

    def passes(edited: Expr) -> bool:
        edited = rel(edited.args[0], tree.name, edited.args[1]) if edited.name == "=" else edited
        if is_tight and _is_a_swap(tree, edited):
            return False
        try:
            return any(is_met(edited, sense) and (not is_tight or _is_sharp(edited, sense)) for sense in meant)
        except ValueError:
            return False

    slip = None
    if witness and tree.name in _TURNED and passes(turned := Expr("rel", tree.args, _TURNED[tree.name])):
        slip = Repair(-1, (), turned, "direction")
    elif witness and (tree.name == "=" or is_tight):  # a bound that must be met has all the edits of an equation
        slip = slip_in(Expr("rel", tree.args, "="), passes, _EDITS, tuple(nearby))
    if not (witness and slip):
        return Finding("unknown", method, "It was not found to hold, and no one slip explains that.")
    return refutation(tree, slip, method, message, witness)


def _is_a_swap(tree: Expr, edited: Expr) -> bool:
    """One symbol for another turns a line of a proof into some other line, and is no sign of what was meant."""
    before, after = (sorted(use.name for use in one.find("sym")) for one in (tree, edited))
    return len(before) >= len(after) and not Counter(after) <= Counter(before)


def is_met(tree: Expr, sense: Sense) -> bool:
    cases, failure = _tried(tree, sense)
    return cases >= CASES and failure is None


def _is_sharp(tree: Expr, sense: Sense) -> bool:
    """Many edits make an inequality true. The one that was meant can be met, even late in a world."""
    lasts = ([*instances] for instances in islice(sense.worlds(tree), _WORLDS))
    met = (_holds(rel(last.args[0], "=", last.args[1]), values) for found in lasts for last, values in found[2:][-1:])
    return tree.name == "=" or any(met)


def _tried(tree: Expr, sense: Sense) -> tuple[int, Witness | None]:
    cases = worlds = 0
    for number, instances in enumerate(islice(sense.worlds(tree), 4 * CASES)):
        before = cases
        for relation, values in instances:
            if (outcome := _holds(relation, values)) is False:
                shown = {name: in_words(values[name]) for name in sorted(relation.free) if name[0] != "@"}
                return cases, Witness(shown, *(in_words(value_of(side, values)) for side in relation.args))
            cases += bool(outcome)
        worlds += cases > before
        if (cases >= CASES and worlds >= _WORLDS) or (number == _FIRST_WORLDS and not cases):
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
