"""Takes in a link that gives a value to a symbol."""

from __future__ import annotations

from msgspec import Struct
from msgspec.structs import replace

from percproof.expr.binding import free_names
from percproof.expr.definitions import Definition
from percproof.expr.printing import to_latex
from percproof.expr.tree import ZERO, Expr
from percproof.facts.slices import nearest
from percproof.facts.store import LASTING, PASSING, SENTENCE, Fact, Withdrawal
from percproof.knowledge.expansions import is_centre
from percproof.knowledge.meanings import is_theorem
from percproof.latex.spelling import factors
from percproof.notation.declarations import symbol_in
from percproof.prose.phrases import grammar
from percproof.prose.statements import Remark
from percproof.steps import defining
from percproof.steps.claims import Claim, is_introduced
from percproof.steps.questions import ask
from percproof.steps.sites import Site
from percproof.steps.step import Step

DEFINING = ("=", ":=", "=:", r"\equiv")
_OPTIMISED = r"(?:<minimise>|<maximise>)[^,.;，。；]*$"


class Defined(Struct, frozen=True):
    step: Step
    changes: tuple[Fact | Withdrawal, ...] = ()
    afterwards: tuple[Fact, ...] = ()  # for once the chain has ended: the rest of "w = w - 1 = 2" is about the old w
    definition: Definition | None = None  # if it gives a new formula


class Link(Struct, frozen=True):
    """One relation of a chain, as read."""

    claim: Claim
    sign: str
    last: bool
    explains: bool  # it has served as the "where" of an earlier formula

    @property
    def site(self) -> Site:
        return self.claim.site

    def defined(self) -> Defined | None:
        claim, site, tree = self.claim, self.site, self.claim.read.tree
        if tree.op != "rel" or self.sign not in (*DEFINING, r"\approx"):
            return None
        meant = defining.same_derivative(*tree.args) if claim.first and self.sign == "=" else None
        is_loose = meant and any(fact.implicit for fact in site.table.defining(meant.name))  # and so may be said anew
        if meant and (claim.is_posed or is_loose or site.setting.subject_names):
            return self._define(meant, self._step("it says what the function is"), implicit=True)
        if claim.first and defining.is_recurrence(site, tree):
            return self._recurrence(tree.args[0].name)
        if self.sign == "=" and is_theorem(tree, site.table, site.setting.vocabulary.topics):
            return None
        head, body = tree.args[:: -1 if self.sign == "=:" else 1]
        if head.op == "call" and claim.first and not site.clause.sides[0].has("group"):
            head = head if free_names(*head.args[1:]) & body.free else head.args[0]  # its old argument is gone
        definition = defining.as_definition(head, body)
        if definition is not None and self._is_free_to_define(definition):
            return self._lone_head(definition)
        return self._naming()

    def _step(self, message: str) -> Step:
        return Step(self.claim.span, "definition", message, self.claim.read.tree)

    def _is_free_to_define(self, definition: Definition) -> bool:
        site = self.site
        if site.setting.is_modelled(definition.name) or defining.is_constant_value(site, definition):
            return False
        if not self.claim.first or self.sign == r"\approx":
            started = symbol_in(site.reader(), site.clause.sides[0])
            is_again = not self.claim.first and started is not None and started.name == definition.name
            return not (site.table.defining(definition.name) or is_again)
        is_objective = definition.head.op == "call" and grammar(_OPTIMISED).search(site.place.mention.before)
        is_equation = site.place.role == "goal" and not is_objective
        return not is_equation and (self.sign == ":=" or not defining.is_instance(site, definition))

    def _naming(self) -> Defined | None:
        site, (left, right) = self.site, self.claim.read.tree.args
        is_naming = right.op == "sym" or not self.claim.first or site.setting.model_for([left]) is not None
        if not (self.last and is_naming and self.sign in DEFINING and site.place.role != "goal"):
            return None
        solved = defining.solved_for_new_symbol(site, left, right)
        if solved is None:
            return None
        return self._define(solved, self._step(f"it defines ${to_latex(solved.head)}$"), implicit=True)

    def _lone_head(self, definition: Definition) -> Defined | None:
        claim, site, table = self.claim, self.site, self.site.table
        is_explicit = self.sign in (":=", "=:") or self.explains or claim.is_assumed or not claim.first
        if self.sign == r"\approx":
            return self._set_aside(definition, "an approximate value")
        if is_centre(site.place, definition.head):
            centre = Remark(definition.name, "tends to", about=(definition.body,))
            return Defined(self._step("the point of an expansion"), (site.fact(centre, PASSING, introduces=True),))
        if defining.is_circular(definition):
            if definition.head.args and claim.first:
                return self._recurrence(definition.name)
            if site.place.is_ordered:
                return None
            is_derived = not (is_explicit or is_introduced(site)) and nearest(site.store, claim.read.tree.free)
            reason = "an update rule, or an equation for the symbol on its left"
            return None if is_derived and not table.defining(definition.name) else self._set_aside(definition, reason)
        if definition.body.has("antiderivative"):
            return self._set_aside(definition, "a definition, up to a constant")
        earlier, over = defining.previous(site, definition), list[Fact]()
        if not earlier and defining.is_solved_back(site, definition):
            if site.place.role not in ("let", "where"):
                return None  # solved back from a definition, so it should be an identity
            over = [f for name in definition.ingredients for f in table.defining(name) if f.source != "subject"]
        if earlier and len({table.expanded(side) for side in claim.read.tree.args}) == 1:
            if claim.is_posed or is_explicit:
                step = self._step("it says again what is already defined")
            else:
                step = replace(ask(claim), role="definition")
            # Later derivatives are by the symbols of the newest form.
            return Defined(step) if earlier[-1].source == "subject" else self._define(definition, step)
        defined = self._define(definition, self._checked(definition, is_explicit=is_explicit), over=over)
        return replace(defined, definition=definition)

    def _checked(self, definition: Definition, *, is_explicit: bool) -> Step:
        """A formula for a symbol claims something if the symbol has one already, or if it is concluded.
        In f(x) = ... and p_k = ..., the x and the k are variables, whatever values they had."""
        site, claim = self.site, replace(self.claim, held=definition.parameters)
        if is_explicit or site.place.sentence.directive:
            return self._step("a definition")
        restates = defining.restates(site, definition)
        is_solved = any(definition.name in one.tree.free for one in nearest(site.store, claim.read.tree.free)[:1])
        if claim.is_posed and not (restates or is_solved):
            return self._step("a definition")
        if not restates:  # a formula that it had before is replaced
            claim = replace(claim, held=claim.held | {definition.name}, gives_value=True)
        return replace(ask(replace(claim, restates=restates)), role="definition")

    def _recurrence(self, name: str) -> Defined:
        """The rest of its chain may apply it again."""
        is_derived = not self.claim.is_posed and nearest(self.site.store, self.claim.read.tree.free)
        step = replace(ask(self.claim), role="definition") if is_derived else self._step("a recurrence")
        step.is_posed = self.claim.is_posed
        return Defined(step, (self.site.fact(Remark(name, "condition", "its recurrence"), SENTENCE),))

    def _set_aside(self, definition: Definition, reason: str) -> Defined:
        """The symbol now has a value, but not one that can be used."""
        remark = self.site.fact(Remark(definition.name, "note", reason), PASSING, introduces=True)
        return Defined(self._step(reason), afterwards=(remark,))

    def _define(
        self, definition: Definition, step: Step, *, implicit: bool = False, over: list[Fact] | None = None
    ) -> Defined:
        site, over = self.site, [*(over or []), *self._rivals(definition)]
        head = factors(site.clause.sides[0])
        arguments: tuple[Expr, ...] = head[-1].args if head[1:] and head[-1].op == "group" else ()
        for symbol in filter(None, (symbol_in(site.reader(), argument) for argument in arguments)):
            over += [  # a function's argument is a variable again
                fact
                for fact in site.table.defining(symbol.name)
                if fact.born != site.store.now and fact.source != "subject"
            ]
        reach, definition = self._reach(definition, implicit), defining.on_its_domain(site, definition, step.span[1])
        fact = site.fact(definition, reach, steps=(step.span,), introduces=defining.is_general(definition))
        usage = self.claim.read.usage
        guesses = (*usage.guesses, *defining.hidden_arguments(definition))
        return Defined(step, (Withdrawal(over), replace(fact, implicit=implicit, guesses=guesses, unsure=usage.unsure)))

    def _rivals(self, definition: Definition) -> list[Fact]:
        """Two values in one sentence are two cases, and neither outlasts it."""
        earlier = defining.previous(self.site, definition)
        return [old for old in earlier if old.born == self.site.store.now and old.is_value and old.source == "text"]

    def _reach(self, definition: Definition, implicit: bool) -> float:
        site = self.site
        is_family = bool(definition.parameters and definition.ingredients) and self.claim.is_posed
        reach = site.reach(lasting=not implicit and (definition.head.op == "call" or site.formula.display or is_family))
        if site.place.is_in_a_setting and definition.ingredients:
            reach = LASTING if is_family or definition.head.op == "call" else PASSING
        is_special = definition.body == ZERO or {definition.name, definition.body.name} <= set("ijkl")
        if (
            is_special
            and not definition.head.args
            and not grammar(r"(?:[^⟦]*,)?\W*<supposing>").match(site.place.sentence.text)
        ):
            return SENTENCE  # a case, which would make much of what follows trivial
        is_value = not (definition.ingredients or definition.parameters)
        if site.place.is_under_a_case or (is_value and (self._rivals(definition) or self.claim.is_conditional)):
            return SENTENCE
        variable = site.table.variable(definition.name)
        varies = (variable and variable.values) or any(
            old.ingredients for old in site.table.definitions(definition.name)
        )
        return SENTENCE if reach == PASSING and varies and not definition.ingredients else reach  # one of its values
