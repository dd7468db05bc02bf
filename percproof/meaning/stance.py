"""Whether a relation that fails is an error, or an equation, or only lacks its context."""

from __future__ import annotations

from dataclasses import dataclass

from percproof.expr.binding import free_names, free_symbols
from percproof.expr.printing import to_latex
from percproof.expr.tree import Expr, literal, sym
from percproof.goals import Variable
from percproof.meaning import cues
from percproof.meaning.context import Context
from percproof.meaning.notation.patterns import PATTERN
from percproof.meaning.notation.spelling import stem
from percproof.meaning.steps import Stance
from percproof.meaning.workspace import Place, Read

_OPERATORS = ("diff", "integral", "antiderivative", "limit", "sum", "prod", "expect", "variance", "covariance", "prob")
_BRANCHING = frozenset(
    [
        "sqrt",
        "root",
        "log",
        "abs",
        "sgn",
        "arcsin",
        "arccos",
        "arctan",
        "arg",
        "floor",
        "ceil",
        "max",
        "min",
        "binom",
        "cases",
        "sum",
        "prod",
    ]
)
_ESTIMATES = (r"\bar", r"\hat", r"\tilde")
STATED = "an assumption, or an equation to solve"
CONDITION = "a condition"
_CLAIM = "percproof: claim"


@dataclass(frozen=True)
class Situation:
    """All that is known of a step before it is checked."""

    place: Place
    read: Read
    context: Context
    first: bool  # the first link of its chain
    tentative: bool  # something other than its cue shows that it need not hold
    understood: bool  # a subject knows all of its symbols
    modelled: bool
    recent: bool  # every definition that it uses was given close by
    constrained: bool  # an equation nearby may tie its symbols together
    restates: bool = False  # a second formula for something already defined

    @property
    def relation(self) -> Expr:
        tree = self.context.expanded
        while tree.op in ("and", "implies", "iff"):
            tree = tree.args[-1]
        return tree

    def side_names(self) -> tuple[set[str], set[str]]:
        """A variable with a known distribution stands for the parameters of that distribution."""
        tree, variables = self.context.expanded, self.context.reading.variables
        laws = {variable.name: variable.law for variable in variables if variable.law}
        written = free_names(self.read.tree, *(definition.body for definition in self.context.reading.definitions))
        sizes = {v.name for v in variables if v.kind == "integer" and v.name not in written}
        sizes |= {part.args[2].name for part in tree.walk() if part.op == "array"}
        left, right = (
            {found for name in free_names(side) for found in (free_names(laws[name]) if name in laws else [name])}
            - sizes
            for side in (tree if tree.op in ("implies", "iff") else self.relation).args
        )
        return left, right


def stance(situation: Situation) -> Stance:
    place, sentence = situation.place, situation.place.sentence.text
    if place.sentence.directive == "claim" or place.mention.order:
        return Stance("firm", everywhere=True)
    left, right = situation.side_names()
    is_arithmetic = not free_names(situation.read.tree)
    is_stated = place.cue in ("let", "where", "case", "goal") and (situation.first or situation.relation.name != "=")
    is_set_as_task = place.cue == "goal" and not (is_arithmetic and situation.read.tree.has("add", "mul", "div", "dot"))
    if situation.tentative or (is_stated and (is_set_as_task or not is_arithmetic)):
        return Stance("none", "given", STATED)
    is_equality = situation.relation.name in ("=", "~=")
    is_worked = not situation.first or situation.relation.args[0].has("diff")
    is_set_out = left == right or (place.mention.formula.display and is_worked)
    if situation.modelled or (situation.understood and is_equality and is_set_out and not situation.restates):
        return Stance("firm", everywhere=True)
    if (unknown := _unknown_condition(situation)) is not None:
        return unknown
    if not left | right:
        return _of_numbers(situation, is_arithmetic)
    everywhere = bool(cues.UNIVERSAL.search(sentence))
    if situation.restates:
        return _of_second_formula(situation)
    if situation.context.expanded.op in ("implies", "iff"):
        return _of_consequence(situation, left, right)
    if situation.relation.name in ("~=", "~"):
        return Stance("none", "undecided", "the text does not say in what limit this approximation is meant")
    return (_of_equality if is_equality else _of_inequality)(situation, left, right, everywhere)


def _unknown_condition(situation: Situation) -> Stance | None:
    said = [remark.words for remark in situation.context.remarks if remark.condition]
    if (
        not said
        and not situation.relation.has("order", "limit")
        and (hedge := cues.HEDGE.search(situation.place.sentence.text))
    ):
        said = [hedge[0]]
    if not said:
        return None
    reason = f'it may depend on "{said[0]}", which was not understood'
    return Stance("none", _if_not_claimed(situation), reason, "percproof: assume $...$")


def _if_not_claimed(situation: Situation) -> str:
    is_equation = situation.first and situation.place.cue != "claim"
    return "given" if is_equation or literal(situation.relation.args[1]) == 0 else "undecided"


def _of_numbers(situation: Situation, is_arithmetic: bool) -> Stance:
    written = situation.read.tree
    if is_arithmetic and written.op == "rel" and all(literal(side) is not None for side in written.args):
        return Stance("none", "undecided", "two bare numbers may be a contradiction on purpose", _CLAIM)
    if situation.restates:
        return Stance("none", "given", "a new value")
    if situation.read.notes.guesses and situation.read.notes.guesses != (PATTERN,):
        return Stance("none", "undecided", situation.read.notes.guesses[0], _CLAIM)
    if not situation.recent:
        return Stance("none", _if_not_claimed(situation), "the values given earlier may no longer apply", _CLAIM)
    return Stance("firm", everywhere=True)


def _of_second_formula(situation: Situation) -> Stance:
    head = next(free_symbols(situation.read.tree)).name
    is_same = situation.understood or cues.RESTATING.search(situation.place.words) or head.startswith(r"\text")
    has_cases = situation.context.expanded.has("cases") and any(v.values for v in situation.context.reading.variables)
    if is_same and situation.recent and has_cases:
        return Stance("firm", everywhere=True)
    is_slip = situation.understood or (situation.recent and (is_same or situation.place.cue == "claim"))
    return Stance("slip" if is_slip else "none", "given", "a new definition", everywhere=True)


def _of_consequence(situation: Situation, before: set[str], after: set[str]) -> Stance:
    if before != after or situation.relation.name != "=":
        return Stance("none", "undecided", "it does not follow from that statement alone", _CLAIM)
    is_plain = not (situation.read.notes.guesses or situation.context.remarks or _has_unnamed_function(situation))
    place = situation.place
    has_one_answer = place.mention is place.sentence.mentions[-1] and not situation.constrained
    is_solving = has_one_answer if len(before) == 1 else bool(cues.DERIVING.search(place.words))
    return Stance(
        "firm" if is_plain and is_solving else "slip", "undecided", "it may use more than that equation", _CLAIM
    )


def _of_equality(situation: Situation, left: set[str], right: set[str], everywhere: bool) -> Stance:
    otherwise, relation = _if_not_claimed(situation), situation.relation
    computes = [side.has(*_OPERATORS) for side in relation.args]
    # An operator may use a symbol up, as a derivative does a constant.
    missing = sorted(
        (set() if computes[0] and right else left - right) | (set() if computes[1] and left else right - left)
    )
    if situation.read.notes.dependent and _has_unnamed_function(situation) and situation.first:
        return Stance("none", "given", "a differential equation, or a rule for functions that are not given")
    if missing:
        symbol = _shown(missing[0], situation)
        reason = f"${symbol}$ is on one side only, and nothing says what it is"
        return Stance("slip", otherwise, reason, f"percproof: define ${symbol} = ...$", everywhere)
    if (doubt := _doubt(situation)) is not None:
        return Stance("slip", otherwise, doubt, _CLAIM, everywhere)
    is_identity = (
        not situation.first
        or everywhere
        or any(computes)
        or cues.REWRITING.search(situation.place.words)
        or len(left) > (1 if situation.place.cue == "claim" else 2)
    )
    if is_identity and not (situation.first and _has_unnamed_function(situation)):
        # Roots, logarithms and short sums are often meant for only some values, without a word.
        has_branches = any(part.name in _BRANCHING or part.op in _BRANCHING for part in relation.walk())
        return Stance("firm", "undecided", "only for some", "percproof: assume $...$", everywhere or not has_branches)
    return Stance("slip", otherwise, "it is not an identity, so it was taken as an equation", _CLAIM, everywhere)


def _of_inequality(situation: Situation, left: set[str], right: set[str], everywhere: bool) -> Stance:
    is_claimed = situation.place.cue == "claim" or everywhere or not situation.first
    is_claimed |= situation.place.mention.formula.display and bool(cues.BOUNDING.search(situation.place.words))
    is_bound = not situation.first and not (left and right)
    is_unrelated = (
        not left & right and not situation.context.reading.assumptions and not situation.context.expanded.has("prob")
    )
    if not is_claimed or is_bound or (is_unrelated and situation.first and left and right):
        return Stance("none", "given", CONDITION)
    described = {name for fact in situation.context.facts for name in fact.names}
    described |= {variable.name for variable in situation.context.reading.variables if variable.kind == "integer"}
    loose = sorted((left | right) - described)
    if loose and not (everywhere and left == right):
        symbol = _shown(loose[0], situation)
        return Stance(
            "none", "undecided", f"nothing says what ${symbol}$ ranges over", f"percproof: assume ${symbol} > 0$"
        )
    if (doubt := _doubt(situation)) is not None or _has_unnamed_function(situation):
        return Stance("none", "undecided", doubt or "it may depend on what kind of function this is", _CLAIM)
    return Stance("firm", everywhere=True)


def _doubt(situation: Situation) -> str | None:
    """Why a claim may be true although it fails for arbitrary values."""
    context = situation.context
    if situation.read.notes.guesses:
        return situation.read.notes.guesses[0]
    if context.remarks:
        return f'"{context.remarks[0].words}" was not understood'
    if situation.constrained:
        return "an equation nearby may tie its symbols together"
    if not situation.recent:
        return "the definitions given earlier may no longer apply"
    described = {name for fact in context.facts for name in fact.names}
    defined = {definition.name for definition in context.reading.definitions if definition.ingredients}
    for fact in context.facts:
        if (
            isinstance(fact.content, Variable)
            and fact.content.name in defined
            and set(fact.content.traits) - {"square"}
        ):
            return f"what is said of ${fact.content.name}$ was not carried over to its parts"
    for name in sorted(free_names(context.expanded) - described):
        if stem(name).startswith(_ESTIMATES) or "*" in name:
            return f"${_shown(name, situation)}$ looks like a particular value, but is not defined"
    derivatives = [part for part in context.expanded.walk() if part.op == "diff"]
    if any(not free_names(part.args[0]) & free_names(part.args[1]) for part in derivatives):
        return "a derivative is taken of something that may depend on its variable in a way not stated"
    return None


def _has_unnamed_function(situation: Situation) -> bool:
    return situation.context.expanded.has("call")


def _shown(name: str, situation: Situation) -> str:
    return to_latex(next((s for s in free_symbols(situation.context.expanded) if s.name == name), sym(name)))
