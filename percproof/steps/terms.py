"""The terms of a step's score that are known before any engine runs: its structure, its facts and its words.

Each is a number, mostly 0 or 1. `checking/weights.toml` has its weight, and says what it stands for.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import log, log1p

from percproof.expr.binding import free_symbols
from percproof.expr.definitions import Definition
from percproof.expr.tree import EXPECTATIONS, Expr, joined, literal
from percproof.facts.store import ELSEWHERE, Equation
from percproof.goals import Doubt, Variable
from percproof.latex.spelling import stem
from percproof.notation.ellipses import PATTERN
from percproof.notation.operators import REACH
from percproof.prose.phrases import features
from percproof.prose.statements import Remark
from percproof.steps.anatomy import Anatomy, Term
from percproof.steps.misreadings import misreadings, unstated_roles, unused_condition
from percproof.steps.word_terms import depending, of_words

_NEW = "it may be a definition: it was not found to follow from the lines before it"
_UNBALANCED = "its sides have different symbols, so it may be an equation between them"
_CONDITIONS = ("unknown condition", "condition", "property", "words before")
_NARROWING = {"condition", "property", "function property"}
_ESTIMATES = (r"\bar", r"\hat", r"\tilde")


class Terms(Anatomy, frozen=True, dict=True):
    doubts: Sequence[Doubt]
    related: Sequence[Equation]  # the lines before it, and those that it cites
    is_next_line: bool  # one of them has the same symbols

    def all(self) -> Iterator[Term]:
        found = (*self._of_structure(), *self._of_symbols(), *self._of_facts(), *of_words(self))
        is_named = self.claim.role is not None and self.part.is_standard  # no condition changes a standard formula
        return ((name, value) for name, value in found if value and not (is_named and name in _CONDITIONS))

    @cached_property
    def misread(self) -> list[str]:
        return list(misreadings(self.claim, self.part))

    def _of_structure(self) -> Iterator[Term]:
        claim, relation, (left, right) = self.claim, self.relation, self.names
        written, is_closed, is_equality = claim.read.tree, not (left or right), relation.name == "="
        is_arrow = self.part.expanded.op in ("implies", "iff")
        values = {known.head for known in self.part.reading.definitions if not known.ingredients}
        is_bare = all(_is_one_value(side) or side in values for side in written.args) or self._is_another_point()
        is_rival_value = is_closed and claim.first and (is_bare or claim.restates or written.args[0].op == "const")
        is_in_condition = claim.site.place.is_in_condition and not (claim.role or is_closed)
        yield "step", 1
        yield "later link", not claim.first
        yield "display", claim.site.formula.display
        yield "size", min(log(sum(1 for _ in written.walk())), 4) - 2.5
        yield "numbers", is_closed and not (written.free or claim.role or self.misread)
        yield "values", is_closed and bool(written.free) and not claim.role
        yield "rival value", (is_rival_value or (is_closed and is_bare)) and "it may be another case, or a new value"
        yield "second formula", claim.restates and not is_closed and "it may be a new definition"
        yield "new value", claim.gives_value and not (self.is_next_line or self.part.is_standard) and _NEW
        yield (
            "alternative",
            (claim.is_conditional or claim.site.place.is_option or is_in_condition)
            and "it is one case of several, or one side of an arrow",
        )
        yield "role", bool(claim.role and claim.role.is_certain and not (claim.read.usage.guesses or self.misread))
        yield "unsure role", bool(claim.role and not claim.role.is_certain and not self.part.is_standard)
        yield "standard", self.part.is_standard
        yield "balanced", self.part.is_standard and is_equality and not (claim.role or is_closed)
        is_near = all(map(claim.site.store.is_in_force, self.part.facts))
        yield (
            "worked out",
            is_near and not (is_closed or claim.role) and (self._is_known_derivative() or self._is_known_moment()),
        )
        if is_closed or claim.role or self.part.is_standard or self.part.doubt:  # a table's sums are not the author's
            return
        yield "arrow", is_arrow and "it may use more than the statement before it"
        yield "computes on data" if set(self.rich) - self.described else "computes", self.computes
        yield "approximate", relation.name in ("~=", "~") and "the text does not say in what limit it is meant"
        if relation.name[0] in "<>":
            counters = {variable.name for variable in self.part.reading.variables if variable.kind == "integer"}
            is_universal = "universal" in claim.site.place.around and right in (left, set())
            ranged = (
                left
                if is_universal
                else {n for f in self.part.facts if not isinstance(f.content, Remark) for n in f.names}
            )
            loose = [] if self.is_next_line else sorted((left | right) - ranged - counters)
            yield "inequality", "it may use a bound that is not stated"
            yield "range unknown", bool(loose) and f"the range of ${self.shown(loose[0])}$ is not stated"
            bounded = {name for fact in self.part.facts if fact.is_hypothesis for name in fact.names}
            yield "bounded", (left | right) - counters <= bounded
            yield "ordering", all(side.op == "sym" or not side.free for side in relation.args)
        if self.is_next_line and left != right:  # that line explains its symbols, and its shape says nothing more
            yield "next line", "it may be another equation, and not follow from the one before"
            return
        if self.one_sided and not is_arrow:
            yield "one-sided", _UNBALANCED
            yield "many one-sided", min(len(self.one_sided) - 1, 3) / 3
        is_equation = claim.first and is_equality and not self.computes and not claim.restates
        is_solved = is_equation and claim.site.place.is_solved and "derives" not in claim.site.place.leading
        is_short = relation.args[1].op == "sym" or literal(relation.args[1]) is not None
        is_last = claim.span[1] == claim.site.place.span[1] and not claim.first
        yield "ends in a value", is_last and is_equality and is_short and not self.computes and "it may be an equation"
        is_zero = claim.first and is_equality and literal(relation.args[1]) == 0
        yield "balanced", is_equality and left == right
        yield "likeness", _likeness(*(self.relation if claim.restates else written).args[-2:]) - 0.5
        yield "substitution", _is_substitution(*relation.args) and "it may put in a value that was given in words"
        yield "zero right", is_zero and "universal" not in claim.site.place.around
        yield "one unknown", is_equation and len(left | right) == 1 and "it may be an equation to solve"
        yield "solved", is_solved and "it may be an equation to solve"

    def _is_another_point(self) -> bool:
        """It gives a number to a function that has been given nothing but numbers."""
        left, right = self.claim.read.tree.args[-2:]
        is_call = left.op in ("call", "subs") and left.has("call")
        return is_call and not right.free and not any(known.body.free for known in self.part.reading.definitions)

    def _is_known_derivative(self) -> bool:
        """The text has a formula for all that is differentiated, and the result brings in nothing else."""
        left, (own, other) = self.claim.read.tree.args[0], self.names
        left = next((known.body for known in self.part.reading.definitions if known.head == left), left)
        left = left.args[1] if left.op == "subs" else left
        # Of an unnamed function, the text may have said what its slope is.
        is_open = self.relation.has("call") and not any(one.has("call") for one in self.relation.args[1].find("diff"))
        if left.op != "diff" or self.relation.name != "=" or is_open or not (other and other <= own):
            return False
        function = left.args[0].args[0] if left.args[0].op == "call" else left.args[0]
        result = self.claim.read.tree.args[1]
        if self.claim.is_assumed or function.name in result.free or result.op == "diff":  # it may be an equation
            return False
        return any(known.name == function.name and known.body.free for known in self.part.reading.definitions)

    def _is_known_moment(self) -> bool:
        left, right = self.relation.args
        random = [one for one in self.part.reading.variables if "random" in one.traits]
        is_moment = self.relation.name == "=" and left.op in ("expect", "variance") and not left.args[1:]
        is_known = (
            len(random) == 1
            and random[0].law is not None
            and ("#" not in random[0].name or random[0].name.startswith(r"\check"))
        )
        return is_moment and is_known and self.names[1] <= self.names[0] and not right.has("call", *EXPECTATIONS)

    def _of_symbols(self) -> Iterator[Term]:
        part, relation, usage = self.part, self.relation, self.claim.read.usage
        guesses = [*usage.guesses, *(guess for fact in part.facts for guess in fact.guesses)]
        guesses += self.misread
        yield "misread", next((guess for guess in guesses if guess not in (PATTERN, REACH)), "")
        yield "pattern", next((guess for guess in guesses if guess in (PATTERN, REACH)), "")
        yield "doubted default", next((doubt.reason for doubt in self.doubts), "")
        yield "unstated role", part.doubt or ("" if part.is_standard else next(unstated_roles(self), ""))
        notes = [one for one in part.remarks("note") if one.name in self.one_sided]
        yield "said in words", bool(notes) and f"${self.shown(notes[0].name)}$ is only described in words"
        narrowing = [one for one in part.remarks("note") if features("weights", one.words).keys() & _NARROWING]
        for remark in [*part.remarks("condition"), *narrowing][:1]:
            yield "unknown condition", depending(remark.words)
        yield "unused condition", unused_condition(self.claim, part, self.related)
        if self.claim.role or part.is_standard:
            return
        defined = {known.name for known in part.reading.definitions if known.head.op == "call"}
        left, right = ({one for one in side.find("call") if one.args[0].name not in defined} for side in relation.args)
        is_property = left != right and not self.computes
        yield "unknown function", is_property and "it may hold only for the function that is meant"
        stated = {name for fact in part.facts if isinstance(fact.content, Variable) for name in fact.names}
        counters = {variable.name for variable in part.reading.variables if variable.kind == "integer"}
        names = (self.names[0] | self.names[1]) - counters
        is_quantified = "universal" in self.claim.site.place.around and self.names[0] | self.names[1] <= stated
        is_quantified &= relation.name == "=" and any(self.names)
        yield "all declared", is_quantified or (bool(names) and names <= stated and not self.one_sided)
        yield "plain", bool(names) and not (self.rich or self.one_sided)
        left, right = (_entries(side) for side in relation.args)
        head, body = relation.args
        is_recurrence = head.op == "sym" and bool(head.args) and head.name in body.free
        is_other = is_recurrence or (left != right and not (self.one_sided or self.computes))
        yield "other entries", is_other and "its sides have different subscripts, and nothing relates them"
        for name in [name for name in self.rich if name not in self.described][:1]:
            yield "undescribed", f"${self.shown(name)}$ may have a property that the text does not state here"

    def _of_facts(self) -> Iterator[Term]:
        store, tree = self.claim.site.store, self.part.expanded
        used = [fact for fact in self.part.facts if fact.source == "text"]
        used = [fact for fact in used if isinstance(fact.content, Definition) or fact.is_hypothesis]
        yield "distance", log1p(max((store.distance(fact) % ELSEWHERE for fact in used), default=0))
        # To withdraw "x ≠ 0" makes nothing true.
        values = (fact for fact in used if not (isinstance(fact.content, Expr) and fact.content.name == "!="))
        values = (fact for fact in values if fact.is_value or not self.claim.role)  # an answer is to its own problem
        is_changed = any(fact.born.sentence < store.turned_in for fact in values)
        yield "recalled", any(not store.is_in_force(fact) for fact in used if isinstance(fact.content, Definition))
        yield "changed", is_changed and "the values given earlier may no longer apply"
        known = (*self.part.reading.assumptions, *self.claim.read.tree.args)
        is_tied = any(not (one.is_definition or one.is_worked or one.tree in known) for one in self.related)
        is_tied |= r"\ref" in self.claim.site.setting.document.text[slice(*self.claim.span)].replace(r"\eq", "\\")
        is_tied |= any(assumption.has("call") for assumption in self.part.reading.assumptions)
        yield (
            "tied",
            is_tied and bool(tree.free) and not self.is_next_line and "it may use an earlier equation",
        )
        particular = (
            name for name in sorted(tree.free - self.described) if stem(name).startswith(_ESTIMATES) or "*" in name
        )
        for name in list(particular)[:1]:
            yield "particular", f"${self.shown(name)}$ looks like a particular value, but is not defined"


def _is_one_value(side: Expr) -> bool:
    """As 3, -1 and 2π are: there is nothing in it to work out."""
    factors = side.args if side.op == "mul" and [one.op for one in side.args] == ["num", "const"] else (side,)
    return all(literal(one) is not None or one.op in ("const", "identity") for one in factors)


def _entries(side: Expr) -> set[Expr]:
    """a_1 and a_2 are of one family, but they are not one symbol. Under an operator, one may stand for them all."""
    is_varied = side.has("sum", "prod", "array") or any(one.args[1].args for one in side.find("diff"))
    return set() if is_varied else {part for part in free_symbols(side) if part.args}


def _likeness(left: Expr, right: Expr) -> float:
    """The share of their symbols and numbers that the sides have in common."""
    one, other = (Counter(part.name for part in side.find("sym", "num", "fn", "const")) for side in (left, right))
    return 2 * (one & other).total() / max(one.total() + other.total(), 1)


def _is_substitution(left: Expr, right: Expr) -> bool:
    """The right side is the left with something else in the place of an unknown."""
    pairs = list(_differences(left, right))
    unknowns = ("sym", "call", *EXPECTATIONS)
    return bool(pairs) and all(old.op in unknowns and (new.op != old.op or old is left) for old, new in pairs)


def _differences(left: Expr, right: Expr) -> Iterator[tuple[Expr, Expr]]:
    if left == right:
        return
    is_alike = (left.op, left.name) == (right.op, right.name) and left.op not in ("sym", "call")
    if is_alike and len(left.args) == len(right.args) and left.args:
        for pair in zip(left.args, right.args, strict=True):
            yield from _differences(*pair)
    elif is_alike and left.op in ("add", "mul"):
        one, other = Counter(left.args), Counter(right.args)
        yield joined(left.op, [*(one - other).elements()]), joined(left.op, [*(other - one).elements()])
    else:
        yield left, right
