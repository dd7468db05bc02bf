"""Why a step may be right although it fails for arbitrary values."""

from __future__ import annotations

import re
from itertools import pairwise

from percproof.expr.definitions import Definition
from percproof.expr.tree import INFINITY, fn, sym
from percproof.goals import Variable
from percproof.latex.spelling import is_group, stem, unbold
from percproof.meaning import cues
from percproof.meaning.scope import IN_THE_LIMIT
from percproof.meaning.sentences import Mention
from percproof.meaning.situation import Situation
from percproof.meaning.steps import Stance
from percproof.notation.ellipses import PATTERN
from percproof.notation.operators import REACH

CLAIM, ASSUME = "percproof: claim", "percproof: assume $...$"
_ESTIMATES = (r"\bar", r"\hat", r"\tilde")
_FINITE_RING = re.compile(r"(?:\\math(?:bb|bf) ?\{?[ZF]\}?|\\Z)(?:_\{?[\dp]|/)|/\\(?:Z|mathb[bf]\{Z)|GF\}?\(")
_BRACKETED_NOTE = re.compile(r"\(\w\s*(?:\\[ ,;])?\\text\{[^{}]*\}")  # as in (k odd)
_REACH = 6  # clauses


def unknown_condition(step: Situation) -> Stance | None:
    """The stance of a step that may rest on something that we did not understand."""
    if misreadings := [guess for guess in step.guesses if guess not in (PATTERN, REACH)]:
        return Stance("none", step.otherwise, misreadings[0], CLAIM)
    if any(part.op == "diff" and not part.args[0].free & part.args[1].free for part in step.context.expanded.walk()):
        reason = "a derivative is taken of something that may depend on its variable in a way not stated"
        return Stance("none", step.otherwise, reason, "percproof: define $...$")
    if step.understood:
        return None
    if doubt := _unstated_role(step):
        return Stance("none", step.otherwise, doubt, ASSUME)
    said = [remark.words for remark in step.context.remarks if remark.condition]
    if step.relation.has("order", "limit"):  # these say for themselves what is small
        said = [one for one in said if one != IN_THE_LIMIT]
    else:
        words = " ".join([step.place.surroundings, *_BRACKETED_NOTE.findall(step.place.mention.formula.tex)])
        said += cues.INEXACT.findall(words) + (cues.HEDGE.findall(words) if step.read.tree.free else [])
        if INFINITY in step.relation.walk():
            said = [one for one in said if not one.startswith("converge")]
    said += (found[0] for m in step.place.sentence.mentions[:_REACH] if (found := _FINITE_RING.search(m.formula.tex)))
    if not said:
        return None
    return Stance("none", step.otherwise, f'it may depend on "{said[0]}", which was not understood', ASSUME)


def _unstated_role(step: Situation) -> str | None:
    """What a reader would take a symbol for, although nothing that we understood says so."""
    tree, mentions = step.context.expanded, step.place.sentence.mentions
    if tree.has("diff") and any("'" in name for name in tree.free):
        return "a prime may be a derivative"
    exponents = [part.args[1] for part in tree.find("pow")]
    if any(one.has("antiderivative") or (one.op == "add" and sym("C") in one.args) for one in exponents):
        return "a constant of integration in an exponent may change"
    plain = {variable.name for variable in step.context.reading.variables if variable.shape and not variable.traits}
    products = [pair for part in tree.find("mul") for pair in pairwise(part.args)]
    for name in sorted(name for name in plain & tree.free if unbold(name) in ("Q", "U", "V")):
        if "orthogonality" in step.topics or (fn("transpose", sym(name)), sym(name)) in products:
            return f"${name}$ may be orthogonal"
    if any(part.args[1].op == "sym" and stem(part.args[1].name) in ("p", "q", r"\pi") for part in tree.find("sum")):
        return "probabilities may sum to 1"
    if tree.free and not step.relation.args[1].free and any(_is_pair(one, cues.AT_A_POINT) for one in mentions):
        return "it may be meant at the point that its sentence names"
    for variable, body, *ends in (part.args for part in tree.find("integral")):
        if any(INFINITY in end.walk() for end in ends) and (body.has("call") or variable.name not in body.free):
            return "a function may be a density, or 0 outside some range"
    if any(part.name in ("abs", "sqrt") for part in tree.find("fn")) and any(
        _is_pair(one, cues.WITHIN) for one in mentions
    ):
        return "it may be meant for the interval that its sentence names"
    if PATTERN in step.guesses and not tree.free and cues.DATA.search(step.place.sentence.text):
        return "the dots may stand for data"
    return None


def _is_pair(mention: Mention, after: re.Pattern[str]) -> bool:
    first = mention.clause.sides[0]
    is_pair = not mention.clause.signs and is_group(first, "()", "[]", "[)", "(]") and len(first.args) == 2
    return is_pair and bool(after.search(mention.before))


def doubt_about(step: Situation) -> str | None:
    """A weaker reason, which one small edit that mends the step outweighs."""
    context = step.context
    if step.guesses:
        return step.guesses[0]
    if context.remarks:
        return f'"{context.remarks[0].words}" was not understood'
    if step.constrained or any(assumption.has("call") for assumption in context.reading.assumptions):
        return "an earlier equation may tie its symbols together"
    if not step.recent:
        return "the definitions given earlier may no longer apply"
    said = [fact.content for fact in context.facts]
    built = {known.name for known in said if isinstance(known, Definition) and known.ingredients}
    for known in said:
        if isinstance(known, Variable) and known.name in built and set(known.traits) - {"square"}:
            return f"what is said of ${known.name}$ was not carried over to its parts"
    for name in sorted(context.expanded.free - step.described):
        if stem(name).startswith(_ESTIMATES) or "*" in name:
            return f"${step.shown(name)}$ looks like a particular value, but is not defined"
    return None
