"""One score weighs a counterexample: how likely is it that the step is an error? It never confirms anything."""

from __future__ import annotations

import tomllib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from math import log
from pathlib import Path

from msgspec import Struct, convert

from percproof.evidence import Attempt, Evidence, Repair
from percproof.expr.tree import Expr, Span
from percproof.repair.repairs import edited_tree, mended
from percproof.steps.step import Step

WEIGHTS_FILE = Path(__file__).with_name("weights.toml")
_LONG = 0.5  # a step's size
_USUAL_COST, _RIVALS_WITHIN = 4.0, 0.75
_OPENNESS = 1.5
# The most that evidence can add: a common slip, which makes the step follow, in a chain that otherwise holds.
_AT_BEST = {"slip": 1.0, "slip cost": -1.0, "follows when mended": 1.0, "chain holds": 1.0, "shared slip": 1.0}


class Weights(Struct, frozen=True):
    refuted: float  # the two thresholds
    suspect: float
    caution: float  # the most by which the upper one rises
    terms: dict[str, float]


@cache
def weights() -> Weights:
    return convert(tomllib.loads(WEIGHTS_FILE.read_text(encoding="utf-8")), Weights)


def weighed(terms: Mapping[str, float]) -> dict[str, float]:
    return {name: value * weights().terms[name] for name, value in terms.items() if value}


def score(terms: Mapping[str, float]) -> float:
    return sum(weighed(terms).values())


def upper_threshold(terms: Mapping[str, float]) -> float:
    """Amid steps that are not understood, a refutation needs more evidence. What falls short is still suspect."""
    return weights().refuted + min(_openness(terms), weights().caution)


def _openness(terms: Mapping[str, float]) -> float:
    """It grows with the steps that are unaccounted for, after the first. They do not bear on mere arithmetic or
    algebra in a chain that otherwise holds."""
    is_elementary = "values" in terms or ("plain" in terms and "computes" not in terms)
    if is_elementary and terms.get("chain holds", 0) >= 1:
        return 0
    return _OPENNESS * max(terms.get("open context", 0) - log(2), 0)


def may_be_found(step: Step) -> bool:
    """Whether any evidence could make it a finding. If not, a search for its slip would be wasted."""
    best = _AT_BEST | {"follows when mended": float("next line" in step.terms or step.next_line is not None)}
    best["slip despite words"] = float(_may_be_beyond_words(step))
    return score(step.terms | best | {"standard slip": _is_exacting(step)}) >= weights().suspect


def _is_exacting(step: Step) -> float:
    """No edit would mend it by chance."""
    return float(bool(step.terms.keys() & {"standard", "intricate"}))


def _may_be_beyond_words(step: Step) -> bool:
    is_long = step.terms.get("size", 0) >= _LONG and "balanced" in step.terms
    return is_long and bool(step.terms.keys() & {"unknown condition", "property"})


def _is_beyond_words(step: Step, repair: Repair) -> bool:
    """Where a property makes a long identity true, it drops a term. It does not change a sign or a number."""
    return _may_be_beyond_words(step) and repair.kind in ("sign", "number", "factor") and repair.cost <= _USUAL_COST


def of_neighbours(
    steps: Sequence[Step], evidence: Mapping[int, Evidence], holding: Collection[int]
) -> dict[int, dict[str, float]]:
    """For each step, what the evidence on the others says of it."""
    links: dict[int, list[int]] = defaultdict(list)
    for at in (at for at in evidence if steps[at].role == "claim"):
        links[steps[at].chain].append(at)
    edits = {at: set(_edits(steps[at], one)) for at, one in evidence.items()}
    counts = Counter(edit for own in edits.values() for edit in own)
    shares = {chain: sum(at in holding for at in own) / max(len(own) - 1, 1) for chain, own in links.items()}
    return {
        at: {
            "chain holds": min(shares.get(steps[at].chain, 0), 1),
            "shared slip": float(any(counts[edit] > 1 for edit in edits[at])),
        }
        for at in evidence
    }


def _edits(step: Step, evidence: Evidence) -> Iterator[tuple[Span, Expr]]:
    for repair in evidence.repairs:
        if span := edited_tree(step.readings[evidence.repaired], repair).at_path(repair.path).span:
            yield span, repair.replacement


def with_evidence(
    step: Step, failure: Attempt, evidence: Evidence, neighbours: Mapping[str, float]
) -> dict[str, float]:
    repairs = [repair for repair in evidence.repairs if not _only_copies(step, evidence, repair)]
    outcomes = [attempt.trial.outcome for attempt in evidence.attempts if attempt.reading in step.following]
    terms = {
        "regional": float(not failure.trial.generic and "universal" not in step.terms),
        **neighbours,
        "lines untested": float(any(outcome != "fails" for outcome in outcomes)),
    }
    context = _openness(step.terms | terms)
    terms["open role"] = context * step.terms.get("role", 0)
    terms["open values"] = (context + step.terms.get("distance", 0)) * step.terms.get("values", 0)
    if step.terms.keys() & {"numbers", "values"}:  # any wrong number can be mended
        terms["shared slip"] *= "rival value" not in step.terms
    elif not repairs:
        terms["unexplained"] = context
        terms["holds in a region"] = terms["regional"] * max(step.terms.get("size", 0), 0)
    else:
        terms["slip"], terms["slip cost"] = 1, max((repairs[0].cost - _USUAL_COST) / 2, -1)
        terms["whole side"] = float(len(repairs[0].path) < 2)
        terms["far-fetched"] = context * max(terms["slip cost"], 0, terms["whole side"])
        terms["rivals"] = log(sum(repair.cost <= repairs[0].cost + _RIVALS_WITHIN for repair in repairs))
        is_open = any(one.reading == step.next_line and one.trial.outcome == "unknown" for one in evidence.attempts)
        follows = evidence.repaired == step.next_line or ("next line" in step.terms and not is_open)
        terms["follows when mended"] = float(follows)
        terms["slip despite words"] = float(_is_beyond_words(step, repairs[0]))
        terms["standard slip"] = _is_exacting(step)
    return step.terms | terms


def _only_copies(step: Step, evidence: Evidence, repair: Repair) -> bool:
    """An edit that turns a line into the one before shows a variant of that line, and no slip."""
    goal = mended(step.readings[evidence.repaired], repair).goal()
    if "second formula" in step.terms:
        return goal.statement.args[0] == goal.statement.args[-1]
    return evidence.repaired == step.next_line and goal.statement in goal.assumptions
