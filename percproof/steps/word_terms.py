"""The terms of a step's score that come from the words round it."""

from __future__ import annotations

from collections.abc import Iterator

from percproof.expr.tree import INFINITY
from percproof.prose.phrases import MARK, features, find, grammar
from percproof.steps.anatomy import Anatomy, Term
from percproof.steps.claims import Claim

_OWN_REMARKS = {  # these are no words of the author's
    "an earlier condition": "it may rest on an earlier condition that percproof cannot use",
    "its recurrence": "it may rest on the recurrence before it",
    "a list of values": "it may be meant only for the values that are listed",
    "the definition of an operator": "it uses an operator whose definition was not read",
    "or": "it may be meant for only one of the alternatives",
}


def of_words(step: Anatomy) -> Iterator[Term]:
    claim, place = step.claim, step.claim.site.place
    around, is_symbolic = place.around, bool(claim.read.tree.free)
    is_stated = claim.is_assumed and is_symbolic and not claim.role

    def about(feature: str) -> str:
        return depending(around[feature]) if feature in around else ""

    is_reason = grammar(r"<since>\s*$").search(place.mention.before)  # it is used, and so claimed
    is_assumption = is_stated and place.role != "goal" and not is_reason
    is_balanced = step.names[0] == step.names[1] and step.relation.name == "="
    is_locus = is_assumption and place.role == "where" and len(step.names[0]) == 1 and not step.computes
    yield "assumes", is_assumption and "it may be an assumption"
    yield "solved", is_locus and is_balanced and "it may be an equation to solve"
    yield "stated identity", is_stated and is_balanced
    yield "solves", is_stated and place.role == "goal" and "it may be a requirement, or an equation to solve"
    yield "concludes", place.role == "claim"
    yield "derives", "derives" in place.leading
    yield "universal", "universal" in around and any(step.names)
    yield "disowns", place.is_disowned and "it is shown as a mistake, or as a question"
    yield "afterthought", bool(place.afterthought) and "the words after it may say that it fails"
    yield "exercise", place.is_exercise and claim.first
    yield "other algebra" if is_symbolic else "other arithmetic", about("other arithmetic") or _finite_ring(claim)
    before = "words before" if MARK in place.sentence.preamble else "remark before"
    for term, text in (("property", place.sentence.text), (before, place.sentence.preamble)):
        for words in _bearing(step, text, is_own=term == "property")[:1]:
            yield term, depending(words)
    if not step.relation.has("order", "limit"):  # these say for themselves what is small
        yield "approximates", is_symbolic and step.relation.name != "~=" and about("approximates")
        is_converging = INFINITY in step.relation.walk() and around.get("condition", "").startswith("converge")
        waived = "it may depend on a condition that its sentence denies" if _has_waiver(claim) else ""
        yield "condition", is_symbolic and not is_converging and (about("condition") or waived)


def _bearing(step: Anatomy, text: str, *, is_own: bool) -> list[str]:
    """The words that could make this step true, and that no fact accounts for."""
    variables, is_symbolic = step.part.reading.variables, bool(step.claim.read.tree.free)
    has_traits = any(one.independent_of or set(one.traits) - {"random"} for one in variables)
    could = {
        "property": bool(step.rich) or step.relation.has("matrix"),
        "function property": step.relation.has("call"),
    }
    could |= {} if is_own else {"other arithmetic": True, "condition": is_symbolic}
    found = (one for one in find("weights", text) if could.get(one.feature) and not one.is_negated)
    return [
        one.words for one in found if not (has_traits and features("sorts", one.words + " matrix").keys() - {"matrix"})
    ]


def depending(words: str) -> str:
    return _OWN_REMARKS.get(words) or f'it may rest on the words "{words}", which percproof cannot use'


def _has_waiver(claim: Claim) -> bool:
    around = claim.site.place.around
    return ("withdraws" in around and "universal" not in around) or any(
        grammar(r"<waives>", "negations").search(mention.before) for mention in claim.site.place.sentence.mentions[:6]
    )


def _finite_ring(claim: Claim) -> str:
    ring = r"(?:\\math(?:bb|bf) ?\{?[ZF]\}?|\\Z)(?:_\{?[\dp]|/)|/\d*\\(?:Z|mathb[bf]\{Z)|GF\}?\("
    texts = (mention.formula.tex for mention in claim.site.place.sentence.mentions[:6])
    return "it may be meant in a finite ring" if any(map(grammar(ring).search, texts)) else ""
