"""The terms of a step's score that are known before any engine runs: its structure, its facts and its words.

Each is a number, mostly 0 or 1. `checking/weights.toml` has its weight, and says what it stands for.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from math import log, log1p

from msgspec import Struct

from percproof.expr.binding import free_names, free_symbols
from percproof.expr.definitions import Definition
from percproof.expr.printing import to_latex
from percproof.expr.tree import EXPECTATIONS, INFINITY, Expr, fn, joined, literal, sym
from percproof.facts.store import ELSEWHERE, Equation
from percproof.goals import Doubt, Variable
from percproof.latex.spelling import is_group, stem, unbold
from percproof.notation.ellipses import PATTERN
from percproof.notation.operators import REACH
from percproof.prose.phrases import MARK, features, find, grammar
from percproof.prose.statements import Remark
from percproof.steps.claims import Claim
from percproof.steps.misreadings import misreadings, unused_condition
from percproof.symbols.inference import Slice

Term = tuple[str, float | str]  # a string counts as 1, and is the reason that a result may give

_OPERATORS = ("diff", "integral", "limit", "sum", "prod", *EXPECTATIONS)
_NEW = "it may be a definition: it was not found to follow from the lines before it"
_UNBALANCED = "its sides have different symbols, so it may be an equation between them"
_OWN_REMARKS = {  # these are no words of the author's
    "an earlier condition": "it may rest on an earlier condition that percproof cannot use",
    "its recurrence": "it may rest on the recurrence before it",
    "a list of values": "it may be meant only for the values that are listed",
    "the definition of an operator": "it uses an operator whose definition was not read",
    "or": "it may be meant for only one of the alternatives",
}
_CONDITIONS = ("unknown condition", "condition", "property", "words before")
_NARROWING = {"condition", "property", "function property"}
_ESTIMATES = (r"\bar", r"\hat", r"\tilde")


class Terms(Struct, frozen=True, dict=True):
    claim: Claim
    part: Slice
    doubts: Sequence[Doubt]
    related: Sequence[Equation]  # the lines before it, and those that it cites
    is_next_line: bool  # one of them has the same symbols

    def all(self) -> Iterator[Term]:
        found = (*self._of_structure(), *self._of_symbols(), *self._of_facts(), *self._of_words())
        is_named = self.claim.role is not None and self.part.is_standard  # no condition changes a standard formula
        return ((name, value) for name, value in found if value and not (is_named and name in _CONDITIONS))

    @cached_property
    def relation(self) -> Expr:
        tree = self.part.expanded
        while tree.op in ("and", "or", "implies", "iff"):
            tree = tree.args[-1]
        return tree

    @cached_property
    def names(self) -> tuple[set[str], set[str]]:
        """Those of each side, without unwritten sizes, or what is defined case by case. A variable with a law
        stands for the parameters of that distribution."""
        tree, reading = self.part.expanded, self.part.reading
        laws = {variable.name: variable.law.free for variable in reading.variables if variable.law}
        written = free_names(self.claim.read.tree, *(definition.body for definition in reading.definitions))
        sizes = {variable.name for variable in reading.variables if variable.kind == "integer"} - written
        sizes |= {known.name for known in reading.definitions if tree.has("cases")}
        sizes |= {part.args[-1].name for part in tree.find("array", "identity") if part.args}
        sides = (tree if tree.op in ("implies", "iff") else self.relation).args
        left, right = ({found for name in side.free for found in laws.get(name, [name])} - sizes for side in sides)
        return left, right

    @cached_property
    def described(self) -> set[str]:
        return {name for fact in self.part.facts for name in fact.names}

    @cached_property
    def one_sided(self) -> list[str]:
        """A derivative may lose a constant, and an integral or a limit of a formula in one variable too."""
        missing = set[str]()
        for side, own, other in zip(self.relation.args, self.names, self.names[::-1], strict=True):
            is_explicit = not side.has("call", *EXPECTATIONS) and not any("#" in name for name in own)
            losing = side.find("diff", *(("integral", "limit") if is_explicit else ()))
            missing |= own - other - (free_names(*losing) if other and other <= own else set())
        return sorted(missing)

    @cached_property
    def rich(self) -> list[str]:
        """Data, matrices, random variables and functions, which may have properties that plain numbers cannot."""
        found = {variable.name for variable in self.part.reading.variables if variable.shape or variable.traits}
        found |= {part.args[0].name for part in self.relation.find("call")}
        defined = {known.name for known in self.part.reading.definitions}
        return sorted(name for name in self.relation.free - defined if "#" in name or name in found)

    @cached_property
    def computes(self) -> bool:
        """It works out an operator on a formula, and does not only apply one to an unknown."""
        written, left = self.claim.read, self.relation.args[0]
        is_rule = left.op == "diff" and left.args[0].op not in ("call", "diff") and not written.usage.dependent
        return is_rule or (self.relation.has(*_OPERATORS) and not self.relation.has("call"))

    @cached_property
    def misread(self) -> list[str]:
        return list(misreadings(self.claim, self.part))

    def shown(self, name: str) -> str:
        return to_latex(next((s for s in free_symbols(self.part.expanded) if s.name == name), sym(name)))

    @cached_property
    def undefined(self) -> str:
        """In LaTeX, the symbol that its author would have to define: a side by itself, or an unknown function."""
        relation, defined = self.relation, {known.name for known in self.part.reading.definitions}
        sides = [side.args[0] if side.op == "diff" else side for side in relation.args]
        heads = [*(sides if relation.name == "=" else ()), *relation.find("call")]
        heads = [head.args[0] if head.op == "call" else head for head in heads]
        lacking = set(self.one_sided) - defined
        # A name with a bar or a comma is one that we gave to a probability or a divergence.
        own = (head for head in heads if head.op == "sym" and r"\mid" not in head.name and "P_{" not in head.name)
        return next((to_latex(head) for head in own if head.name in lacking), "")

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
        yield "numbers", is_closed and not (written.free or claim.role)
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
        yield "unstated role", part.doubt or ("" if part.is_standard else next(self._unstated_roles(), ""))
        notes = [one for one in part.remarks("note") if one.name in self.one_sided]
        yield "said in words", bool(notes) and f"${self.shown(notes[0].name)}$ is only described in words"
        narrowing = [one for one in part.remarks("note") if features("weights", one.words).keys() & _NARROWING]
        for remark in [*part.remarks("condition"), *narrowing][:1]:
            yield "unknown condition", _depending(remark.words)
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

    def _unstated_roles(self) -> Iterator[str]:
        """What a reader would take a symbol for, although nothing that we understood says so."""
        tree, part, place = self.part.expanded, self.part, self.claim.site.place
        if tree.has("diff") and any("'" in name for name in tree.free):
            yield "a prime may be a derivative"
        if any(one.args[1].has("antiderivative") or sym("C") in one.args[1].args for one in tree.find("pow")):
            yield "a constant of integration in an exponent may change"
        plain = {variable.name for variable in part.reading.variables if variable.shape and not variable.traits}
        products = [pair for one in tree.find("mul") for pair in pairwise(one.args)]
        for name in sorted(name for name in plain & tree.free if unbold(name) in ("Q", "U", "V")):
            is_topic = "orthogonality" in self.claim.site.setting.vocabulary.topics
            is_gram = (fn("transpose", sym(name)), sym(name)) in products
            if is_topic or (is_gram and not any(sym(name) in one.args for one in tree.find("add"))):
                yield f"${name}$ may be orthogonal"
        if tree.has("order") and set(self.one_sided) - free_names(*tree.find("order")) - self.described:
            yield "it may be expanded round a point that is not stated"
        samples = {stem(name) for name in free_names(*tree.find("sum")) if "#" in name}
        if any(name.startswith(("s_{", "S_{")) and {*name[3:-1].split()} <= samples for name in self.one_sided):
            yield "an s that is labelled with a sample may be its spread"
        summands = (one.args[1] for one in tree.find("sum") if one.args[1].op == "sym")
        if any(stem(one.name) in ("p", "q", r"\pi") for one in summands) and self.names[0] != self.names[1]:
            yield "probabilities may sum to 1"
        for variable, body, *ends in (one.args for one in tree.find("integral")):
            if any(INFINITY in end.walk() for end in ends) and (body.has("call") or variable.name not in body.free):
                yield "a function may be a density, or 0 outside some range"
        series = (one.args[1] for one in tree.find("sum") if one.args[3] == INFINITY)
        if self.claim.first and any(symbol.args for body in series for symbol in body.find("sym")):
            left, right = self.claim.read.tree.args[-2:]
            if left.op not in ("diff", "sym", "call") or not right.has("sum"):
                yield "it may be an equation for the coefficients of a series"
        for mention in place.sentence.mentions[:12] if tree.free else ():
            first = mention.clause.sides[0]
            is_pair = not mention.clause.signs and is_group(first, "()", "[]", "[)", "(]") and len(first.args) == 2
            if is_pair and grammar(r"<located>\s*$").search(mention.before):
                yield "it may be meant only at the point or on the interval that its sentence names"
        if PATTERN in self.claim.read.usage.guesses and not tree.free and "data" in place.around:
            yield "the dots may stand for data"
        said = [fact.content for fact in part.facts]
        built = {known.name for known in said if isinstance(known, Definition) and known.ingredients}
        for known in said:
            if isinstance(known, Variable) and known.name in built and set(known.traits) - {"square", "random"}:
                yield f"what is said of ${known.name}$ was not carried over to its parts"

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

    def _of_words(self) -> Iterator[Term]:
        claim, place = self.claim, self.claim.site.place
        around, is_symbolic = place.around, bool(claim.read.tree.free)
        is_stated = claim.is_assumed and is_symbolic and not claim.role

        def about(feature: str) -> str:
            return _depending(around[feature]) if feature in around else ""

        is_reason = grammar(r"<since>\s*$").search(place.mention.before)  # it is used, and so claimed
        is_assumption = is_stated and place.role != "goal" and not is_reason
        is_balanced = self.names[0] == self.names[1] and self.relation.name == "="
        is_locus = is_assumption and place.role == "where" and len(self.names[0]) == 1 and not self.computes
        yield "assumes", is_assumption and "it may be an assumption"
        yield "solved", is_locus and is_balanced and "it may be an equation to solve"
        yield "stated identity", is_stated and is_balanced
        yield "solves", is_stated and place.role == "goal" and "it may be a requirement, or an equation to solve"
        yield "concludes", place.role == "claim"
        yield "derives", "derives" in place.leading
        yield "universal", "universal" in around and any(self.names)
        yield "disowns", place.is_disowned and "it is shown as a mistake, or as a question"
        yield "afterthought", bool(place.afterthought) and "the words after it may say that it fails"
        yield "exercise", place.is_exercise and claim.first
        yield "other algebra" if is_symbolic else "other arithmetic", about("other arithmetic") or _finite_ring(claim)
        before = "words before" if MARK in place.sentence.preamble else "remark before"
        for term, text in (("property", place.sentence.text), (before, place.sentence.preamble)):
            for words in self._bearing(text, is_own=term == "property")[:1]:
                yield term, _depending(words)
        if not self.relation.has("order", "limit"):  # these say for themselves what is small
            yield "approximates", is_symbolic and self.relation.name != "~=" and about("approximates")
            is_converging = INFINITY in self.relation.walk() and around.get("condition", "").startswith("converge")
            waived = "it may depend on a condition that its sentence denies" if _has_waiver(claim) else ""
            yield "condition", is_symbolic and not is_converging and (about("condition") or waived)

    def _bearing(self, text: str, *, is_own: bool) -> list[str]:
        """The words that could make this step true, and that no fact accounts for."""
        variables, is_symbolic = self.part.reading.variables, bool(self.claim.read.tree.free)
        has_traits = any(one.independent_of or set(one.traits) - {"random"} for one in variables)
        could = {
            "property": bool(self.rich) or self.relation.has("matrix"),
            "function property": self.relation.has("call"),
        }
        could |= {} if is_own else {"other arithmetic": True, "condition": is_symbolic}
        found = (one for one in find("weights", text) if could.get(one.feature) and not one.is_negated)
        return [
            one.words
            for one in found
            if not (has_traits and features("sorts", one.words + " matrix").keys() - {"matrix"})
        ]


def _depending(words: str) -> str:
    return _OWN_REMARKS.get(words) or f'it may rest on the words "{words}", which percproof cannot use'


def _is_one_value(side: Expr) -> bool:
    """As 3, -1 and 2π are: there is nothing in it to work out."""
    factors = side.args if side.op == "mul" and [one.op for one in side.args] == ["num", "const"] else (side,)
    return all(literal(one) is not None or one.op in ("const", "identity") for one in factors)


def _has_waiver(claim: Claim) -> bool:
    around = claim.site.place.around
    return ("withdraws" in around and "universal" not in around) or any(
        grammar(r"<waives>", "negations").search(mention.before) for mention in claim.site.place.sentence.mentions[:6]
    )


def _finite_ring(claim: Claim) -> str:
    ring = r"(?:\\math(?:bb|bf) ?\{?[ZF]\}?|\\Z)(?:_\{?[\dp]|/)|/\d*\\(?:Z|mathb[bf]\{Z)|GF\}?\("
    texts = (mention.formula.tex for mention in claim.site.place.sentence.mentions[:6])
    return "it may be meant in a finite ring" if any(map(grammar(ring).search, texts)) else ""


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
