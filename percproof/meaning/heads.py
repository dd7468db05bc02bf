"""Takes in a link that defines a symbol."""

from __future__ import annotations

from msgspec import Struct
from msgspec.structs import replace

from percproof.expr.binding import free_names
from percproof.expr.definitions import Definition
from percproof.expr.printing import to_latex
from percproof.expr.tree import ZERO, Span
from percproof.latex.spelling import factors
from percproof.meaning import cues, defining
from percproof.meaning.claims import Claim, checked
from percproof.meaning.declarations import symbol_in
from percproof.meaning.densities import density_claim
from percproof.meaning.scope import Fact, Life, Remark
from percproof.meaning.solutions import solution_claim
from percproof.meaning.steps import Stance, Step
from percproof.meaning.workspace import Place, Read, Workspace

DEFINING = ("=", ":=", "=:", r"\equiv")
_DEFINITION = Stance("none", "given", "a definition")


class Link(Struct):
    """One relation of a chain, as read."""

    workspace: Workspace
    place: Place
    read: Read
    sign: str
    span: Span
    first: bool
    last: bool
    afterwards: list[Fact]  # for once the chain has ended, since the rest of "w = w - 1 = 2" is about the old w

    def defines(self) -> bool:
        """If the link is a definition, add it to the steps and to the scope."""
        tree = self.read.tree
        if (
            tree.op == "and"
            and self.first
            and (roots := solution_claim(self.workspace, self.read, self.place, self.span))
        ):
            self.workspace.add(roots, self.place)
            return True
        if tree.op != "rel" or self.sign not in (*DEFINING, r"\approx"):
            return False
        if self.first and self.sign == "=" and (meant := defining.same_derivative(*tree.args)):
            return self._define(meant, self._step("it says what the function is"), implicit=True)
        if self.first and defining.is_recurrence(self.workspace, tree):
            self.workspace.add(self._step("a recurrence"), self.place)
            return True
        head, body = tree.args[:: -1 if self.sign == "=:" else 1]
        if head.op == "call" and self.first and not self.place.mention.clause.sides[0].has("group"):
            head = head if free_names(*head.args[1:]) & body.free else head.args[0]  # its old argument is gone
        definition = defining.as_definition(head, body)
        if definition is not None and self._is_free_to_define(definition):
            return self._lone_head(definition)
        return self._names_a_new_symbol()

    def _step(self, message: str) -> Step:
        return Step(self.span, "definition", message, self.read.tree)

    def _is_free_to_define(self, definition: Definition) -> bool:
        workspace, scope = self.workspace, self.workspace.scope
        if workspace.is_modelled(definition.name) or defining.is_constant_value(workspace, definition, self.place):
            return False
        if not self.first or self.sign == r"\approx":
            started = symbol_in(workspace.reader(self.place.mention), self.place.mention.clause.sides[0])
            is_again = not self.first and started is not None and started.name == definition.name
            return not (scope.defining(definition.name) or is_again)
        if self.place.cue == "goal":  # an equation, after which the old value means nothing
            scope.retract([fact for fact in scope.defining(definition.name) if fact.life == "nearby"])
            return False
        return self.sign == ":=" or not defining.is_instance(workspace, definition, self.place)

    def _names_a_new_symbol(self) -> bool:
        left, right = self.read.tree.args
        is_naming = right.op == "sym" or not self.first or self.workspace.model_for([left]) is not None
        if not (self.last and is_naming and self.sign in DEFINING and self.place.cue != "goal"):
            return False
        solved = defining.solved_for_new_symbol(self.workspace, left, right)
        return solved is not None and self._define(
            solved, self._step(f"it defines ${to_latex(solved.head)}$"), implicit=True
        )

    def _lone_head(self, definition: Definition) -> bool:
        workspace, place, scope = self.workspace, self.place, self.workspace.scope
        if self.sign == r"\approx":
            return self._set_aside(definition, "an approximate value")
        if defining.is_circular(definition):
            return self._set_aside(definition, "an update rule, or an equation for the symbol on its left")
        if definition.body.has("antiderivative"):
            return self._set_aside(definition, "a definition, up to a constant")
        earlier = defining.previous(workspace, definition)
        hidden = scope.expanded(definition.body).free - definition.body.free
        if not earlier and definition.name in hidden:
            if place.cue not in ("let", "where"):
                return False  # solved back from a definition, so it should be an identity
            scope.retract([f for name in definition.ingredients for f in scope.defining(name) if f.life != "subject"])
        if earlier and len({scope.expanded(side) for side in self.read.tree.args}) == 1:
            step = self._step("it says again what is already defined")
            if earlier[-1].life != "subject":
                return self._define(definition, step)  # later derivatives are by the symbols of the newest form
            workspace.add(step, place)
            return True
        # In f(x) = ... and p_k = ..., the x and the k are variables, whatever values they had.
        step, claim = (
            self._step("a definition"),
            Claim(self.read, self.span, place, held=frozenset(definition.parameters)),
        )
        is_explicit = self.sign in (":=", "=:") or id(place.mention) in workspace.bound_back
        if not is_explicit and defining.restates(workspace, definition, place):
            step = replace(checked(workspace, replace(claim, restates=True)), role="definition")
        elif not (is_explicit or earlier) and defining.is_solved_for(workspace, definition, place):
            step = replace(checked(workspace, replace(claim, stance=_DEFINITION)), role="definition")
        duty = density_claim(workspace, definition, self.read, place, self.span) or solution_claim(
            workspace, self.read, place, self.span
        )
        return self._define(definition, duty or step)

    def _set_aside(self, definition: Definition, reason: str) -> bool:
        """The symbol now has a value, but not one that can be used."""
        position = self.workspace.add(self._step(reason), self.place)
        remark = Remark(definition.name, reason)
        self.afterwards.append(self.place.fact(remark, "nearby", step=position, introduces=True))
        return True

    def _define(self, definition: Definition, step: Step, *, implicit: bool = False) -> bool:
        scope, place = self.workspace.scope, self.place
        position, life = self.workspace.add(step, place), self._life(definition, implicit)
        head, reader = factors(place.mention.clause.sides[0]), self.workspace.reader(place.mention)
        for argument in head[-1].args if head[1:] and head[-1].op == "group" else ():
            if symbol := symbol_in(reader, argument):  # a function's argument is a variable again
                scope.retract([f for f in scope.defining(symbol.name) if f.born != scope.now and f.life != "subject"])
        definition = defining.on_its_domain(self.workspace, definition, self.span[1])
        fact = place.fact(definition, life, step=position, introduces=defining.is_general(definition))
        scope.add(replace(fact, implicit=implicit, guesses=self.read.notes.guesses))
        return True

    def _life(self, definition: Definition, implicit: bool) -> Life:
        scope, place = self.workspace.scope, self.place
        life = place.life(lasting=not implicit and (definition.head.op == "call" or place.mention.formula.display))
        is_special = definition.body == ZERO or {definition.name, definition.body.name} <= set("ijkl")
        if (
            is_special
            and not definition.head.args
            and not (place.sentence.directive or cues.SUPPOSING.match(place.sentence.text))
        ):
            return "sentence"  # a case, which would make much of what follows trivial
        variable = scope.variable(definition.name)
        varies = (variable and variable.values) or any(old.ingredients for old in scope.definitions(definition.name))
        return "sentence" if life == "nearby" and varies and not definition.ingredients else life  # one of its values
