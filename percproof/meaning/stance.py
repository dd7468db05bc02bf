"""Whether a relation that fails is an error, or an equation, or only lacks its context."""

from __future__ import annotations

import re
from functools import cached_property
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from percproof.expr.binding import free_names, free_symbols
from percproof.expr.definitions import Definition
from percproof.expr.linear import linear
from percproof.expr.printing import to_latex
from percproof.expr.tree import EXPECTATIONS, INFINITY, Expr, fn, literal, sym
from percproof.goals import Variable
from percproof.meaning import cues
from percproof.meaning.context import Context
from percproof.meaning.notation.operators import REACH
from percproof.meaning.notation.patterns import PATTERN
from percproof.meaning.notation.spelling import is_group, stem, unbold
from percproof.meaning.scope import IN_THE_LIMIT
from percproof.meaning.sentences import Mention
from percproof.meaning.steps import Otherwise, Stance
from percproof.meaning.workspace import Place, Read

STATED = Stance("none", "given", "an assumption, or an equation to solve")
CONDITION = Stance("none", "given", "a condition")
FIRM = Stance("firm", everywhere=True)

_OPERATORS = ("diff", "integral", "limit", "sum", "prod", *EXPECTATIONS)
_BRANCHING = {"sqrt", "root", "log", "abs", "sgn", "arcsin", "arccos", "arctan", "arg", "floor", "ceil", "max", "min"}
_BRANCHING |= {"binom", "cases", "sum", "prod"}
_ESTIMATES = (r"\bar", r"\hat", r"\tilde")
_FINITE_RING = re.compile(r"(?:\\math(?:bb|bf) ?\{?[ZF]\}?|\\Z)(?:_\{?[\dp]|/)|GF\}?\(")
_REACH = 6  # clauses
_CLAIM, _ASSUME = "percproof: claim", "percproof: assume $...$"


class Situation(Struct, frozen=True, dict=True):
    """All that is known of a step before it is checked."""

    place: Place
    read: Read
    context: Context
    first: bool  # the first link of its chain
    tentative: bool  # something other than its cue shows that it need not hold
    restates: bool  # a second formula for something already defined
    understood: bool  # a subject knows all of its symbols
    modelled: bool  # a model's worlds give them their values
    recent: bool  # every definition that it uses was given close by
    constrained: bool  # an earlier equation may tie its symbols together

    @cached_property
    def relation(self) -> Expr:
        tree = self.context.expanded
        while tree.op in ("and", "or", "implies", "iff"):
            tree = tree.args[-1]
        return tree

    @cached_property
    def names(self) -> tuple[set[str], set[str]]:
        """Those of each side, without sizes that the author did not write. A variable with a known distribution
        stands for the parameters of that distribution."""
        tree, reading = self.context.expanded, self.context.reading
        laws = {variable.name: variable.law.free for variable in reading.variables if variable.law}
        written = free_names(self.read.tree, *(definition.body for definition in reading.definitions))
        sizes = {variable.name for variable in reading.variables if variable.kind == "integer"} - written
        sizes |= {part.args[-1].name for part in tree.find("array", "identity") if part.args}
        sides = (tree if tree.op in ("implies", "iff") else self.relation).args
        left, right = ({found for name in side.free for found in laws.get(name, [name])} - sizes for side in sides)
        return left, right

    @property
    def has_same_entries(self) -> bool:
        """a_1 and a_2 are of one family, but they are not one symbol."""
        left, right = (
            {part for part in free_symbols(side) if part.args and not any(i.free for i in part.args)}
            for side in self.relation.args
        )
        return left == right or any(side.has("diff", "sum") for side in self.relation.args)

    @property
    def is_balanced(self) -> bool:
        """Whether the two sides share at least half of their symbols, counters aside."""
        counters = {variable.name for variable in self.context.reading.variables if variable.kind == "integer"}
        left, right = (names - counters for names in self.names)
        return 2 * len(left & right) >= len(left | right) > 0

    @cached_property
    def described(self) -> set[str]:
        return {name for fact in self.context.facts for name in fact.names}

    @cached_property
    def guesses(self) -> list[str]:
        return [*self.read.notes.guesses, *(guess for fact in self.context.facts for guess in fact.guesses)]

    @property
    def is_universal(self) -> bool:
        return bool(cues.UNIVERSAL.search(self.place.sentence.text))

    @property
    def otherwise(self) -> Otherwise:
        is_equation = self.first and self.place.cue != "claim"
        return "given" if is_equation or literal(self.relation.args[1]) == 0 else "undecided"

    def shown(self, name: str) -> str:
        return to_latex(next((s for s in free_symbols(self.context.expanded) if s.name == name), sym(name)))


def stance(step: Situation) -> Stance:
    if step.tentative:
        return STATED
    if step.place.is_claim_by_order:
        return FIRM
    if _is_stated(step):
        return _as_stated(step)
    if (known := _within_subject(step) or _unknown_condition(step)) is not None:
        return known
    if not any(step.names):
        return _of_numbers(step)
    if step.restates:
        return _of_second_formula(step)
    if step.context.expanded.op in ("implies", "iff"):
        return _of_consequence(step)
    if step.relation.name in ("~=", "~"):
        return Stance("none", "undecided", "the text does not say in what limit this approximation is meant")
    return _of_equality(step) if step.relation.name == "=" else _of_inequality(step)


def _is_stated(step: Situation) -> bool:
    """Sums on bare numbers are checked even after "if" or "where", since nobody assumes one."""
    is_calculation = not step.read.tree.free and step.read.tree.has("add", "mul", "div", "dot", "pow", "fn")
    is_cued = step.place.cue in ("let", "where", "case", "goal") and (step.first or step.relation.name != "=")
    return is_cued and not is_calculation


def _as_stated(step: Situation) -> Stance:
    """What is "defined as" or "required to be" something in the same symbols is mostly an identity all the same."""
    if step.relation.name != "=" or not step.place.mention.formula.display:
        return STATED
    if (step.understood or step.modelled) and step.is_balanced:
        return FIRM
    is_standard = step.relation.args[0].op == "fn" and step.names[0] == step.names[1] and step.place.cue != "goal"
    return replace(STATED, strength="slip", everywhere=True) if is_standard else STATED


def _within_subject(step: Situation) -> Stance | None:
    display, is_equality = step.place.mention.formula.display, step.relation.name in ("=", "~=")
    if step.modelled:
        is_claimed = display or is_equality or step.place.cue == "claim"
        return FIRM if is_claimed else replace(CONDITION, strength="slip", everywhere=True)
    is_worked = display and (not step.first or step.relation.args[0].has("diff"))
    is_concluded = display and (step.place.cue == "claim" or cues.RESTATING.search(step.place.words))
    is_identity = is_equality and (is_concluded if step.restates else is_worked or step.is_balanced)
    return FIRM if step.understood and is_identity else None


def _unknown_condition(step: Situation) -> Stance | None:
    if misreadings := [guess for guess in step.guesses if guess not in (PATTERN, REACH)]:
        return Stance("none", step.otherwise, misreadings[0], _CLAIM)
    if any(part.op == "diff" and not part.args[0].free & part.args[1].free for part in step.context.expanded.walk()):
        reason = "a derivative is taken of something that may depend on its variable in a way not stated"
        return Stance("none", step.otherwise, reason, "percproof: define $...$")
    if step.understood:
        return None
    if doubt := _unstated_role(step):
        return Stance("none", step.otherwise, doubt, _ASSUME)
    said = [remark.words for remark in step.context.remarks if remark.condition]
    if step.relation.has("order", "limit"):  # these say for themselves what is small
        said = [words for words in said if words != IN_THE_LIMIT]
    else:
        said += cues.HEDGE.findall(step.place.surroundings)
    said += (found[0] for m in step.place.sentence.mentions[:_REACH] if (found := _FINITE_RING.search(m.formula.tex)))
    if not said:
        return None
    return Stance("none", step.otherwise, f'it may depend on "{said[0]}", which was not understood', _ASSUME)


def _unstated_role(step: Situation) -> str | None:
    """What a reader would take a symbol for, although nothing that we understood says so."""
    tree = step.context.expanded
    if tree.has("diff") and any("'" in name for name in tree.free):
        return "a prime may be a derivative"
    if any(part.args[1].has("antiderivative") or "C" in part.args[1].free for part in tree.find("pow")):
        return "a constant of integration in an exponent may change"
    plain = {variable.name for variable in step.context.reading.variables if not variable.traits}
    for before, after in (pair for part in tree.find("mul") for pair in pairwise(part.args)):
        if before == fn("transpose", after) and after.name in plain and unbold(after.name) in ("Q", "U", "V"):
            return f"${after.name}$ may be orthogonal"
    for variable, body, *ends in (part.args for part in tree.find("integral")):
        if any(INFINITY in end.walk() for end in ends) and (body.has("call") or variable.name not in body.free):
            return "a function may be a density, or 0 outside some range"
    if any(part.name in ("abs", "sqrt") for part in tree.find("fn")) and any(
        map(_is_interval, step.place.sentence.mentions)
    ):
        return "it may be meant for the interval that its sentence names"
    if PATTERN in step.guesses and not tree.free and cues.DATA.search(step.place.sentence.text):
        return "the dots may stand for data"
    return None


def _is_interval(mention: Mention) -> bool:
    first = mention.clause.sides[0]
    is_pair = not mention.clause.signs and is_group(first, "()", "[]", "[)", "(]") and len(first.args) == 2
    return is_pair and bool(cues.WITHIN.search(mention.before))


def _of_numbers(step: Situation) -> Stance:
    written = step.read.tree
    values = {known.head for known in step.context.reading.definitions if literal(known.body) is not None}
    if step.restates:
        return Stance("none", "given", "a new value")
    if written.op == "rel" and all(literal(side) is not None or side in values for side in written.args):
        return Stance("none", "given", "another case, or a contradiction on purpose")
    if not step.recent:
        return Stance("none", step.otherwise, "the values given earlier may no longer apply", _CLAIM)
    return FIRM


def _of_second_formula(step: Situation) -> Stance:
    is_named = next(free_symbols(step.read.tree)).name.startswith(r"\text")
    is_same = step.understood or (step.recent and (is_named or bool(cues.RESTATING.search(step.place.words))))
    covers_cases = step.context.expanded.has("cases") and any(v.values for v in step.context.reading.variables)
    if is_same and covers_cases:
        return FIRM
    is_slip = is_same or (step.recent and step.place.cue == "claim")
    return Stance("slip" if is_slip else "none", "given", "a new definition", everywhere=True)


def _of_consequence(step: Situation) -> Stance:
    before, after = step.names
    if before != after or step.relation.name != "=" or step.context.expanded.has("call"):
        return Stance("none", "undecided", "it does not follow from that statement alone", _CLAIM)
    has_one_answer = step.place.mention is step.place.sentence.mentions[-1] and not step.constrained
    is_solving = has_one_answer if len(before) == 1 else bool(cues.DERIVING.search(step.place.words))
    is_firm = is_solving and not (step.guesses or step.context.remarks)
    return Stance("firm" if is_firm else "slip", "undecided", "it may use more than that equation", _CLAIM)


def _of_equality(step: Situation) -> Stance:
    (left, right), sides = step.names, step.relation.args
    if step.first and not step.is_universal and (literal(sides[1]) == 0 or _constrains_a_function(step)):
        return STATED
    slip = Stance("slip", step.otherwise, "it is not an identity, so it was taken as an equation", _CLAIM, True)
    if _is_solved_back(step) and _doubt(step) is None:
        return Stance("firm", "undecided", "only for some", _ASSUME)
    if missing := sorted(_unexplained(sides[0], left, right) | _unexplained(sides[1], right, left)):
        symbol = step.shown(missing[0])
        reason = f"${symbol}$ is on one side only, and nothing says what it is"
        return replace(slip, reason=reason, hint=f"percproof: define ${symbol} = ...$")
    if not step.has_same_entries:
        return replace(slip, reason="its two sides are about different entries")
    if (doubt := _doubt(step)) is not None:
        return replace(slip, reason=doubt)
    if (loose := _loose_symbols(step)) and not step.is_universal:
        return replace(slip, reason=f"the text may have more in mind for ${step.shown(loose[0])}$ than it says here")
    is_worked = not step.first or step.relation.has(*_OPERATORS) or cues.REWRITING.search(step.place.words)
    # In real notes, a display with the same symbols on both sides is seldom an equation.
    is_set_out = step.place.cue == "claim" or step.place.mention.formula.display
    is_linear = len(left) == 1 and all(linear(side) is not None for side in sides)
    if not (is_worked or step.is_universal or (is_set_out and not (step.place.is_solved or is_linear))):
        return slip
    # Roots, logarithms and short sums are often meant for only some values, without a word.
    has_branches = any(part.name in _BRANCHING or part.op in _BRANCHING for part in step.relation.walk())
    return Stance(
        "firm", "undecided", "only for some", _ASSUME, step.is_universal or left <= step.described or not has_branches
    )


def _is_solved_back(step: Situation) -> bool:
    """ "Solving for x gives", of a definition that has just the same symbols."""
    definitions = step.context.reading.definitions
    is_same = len(definitions) == 1 and step.read.tree.free == {definitions[0].name} | definitions[0].ingredients
    return is_same and step.first and not step.relation.has("call") and bool(cues.DERIVING.search(step.place.words))


def _constrains_a_function(step: Situation) -> bool:
    """An equation in an unnamed function, unless it works out an operator on something made from that function."""
    left = step.relation.args[0]
    is_rule = left.op == "diff" and left.args[0].op not in ("call", "diff") and not step.read.notes.dependent
    return step.relation.has("call") and not is_rule


def _unexplained(side: Expr, own: set[str], other: set[str]) -> set[str]:
    """A derivative may lose a constant, and an integral or a limit of a formula in one variable too."""
    is_explicit = not side.has("call", *EXPECTATIONS) and not any("#" in n for n in own)
    losing = side.find("diff", *(("integral", "limit") if is_explicit else ()))
    return own - other - (free_names(*losing) if other and other <= own else set())


def _loose_symbols(step: Situation) -> list[str]:
    """Data, matrices, random variables and functions often have properties that were given far away, or never."""
    rich = {variable.name for variable in step.context.reading.variables if variable.shape or variable.traits}
    rich |= {part.args[0].name for part in step.relation.find("call")}
    return sorted(name for name in step.relation.free - step.described if "#" in name or name in rich)


def _of_inequality(step: Situation) -> Stance:
    left, right = step.names
    is_claimed = step.place.cue == "claim" or step.is_universal or not step.first
    is_claimed |= step.place.mention.formula.display and bool(cues.BOUNDING.search(step.place.words))
    is_related = left & right or step.context.reading.assumptions or step.relation.has("prob")
    is_plain_bound = step.first and not (left and right)
    if not is_claimed or not (is_related or is_plain_bound) or (not step.first and not (left and right)):
        return CONDITION
    counters = {variable.name for variable in step.context.reading.variables if variable.kind == "integer"}
    if (loose := sorted((left | right) - step.described - counters)) and not (step.is_universal and left == right):
        symbol = step.shown(loose[0])
        reason = f"nothing says what ${symbol}$ ranges over"
        return Stance("none", "undecided", reason, _ASSUME)
    if (doubt := _doubt(step)) is not None or step.relation.has("call"):
        return Stance("none", "undecided", doubt or "it may depend on what kind of function this is", _CLAIM)
    return FIRM


def _doubt(step: Situation) -> str | None:
    """Why a claim may be true although it fails for arbitrary values."""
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
