"""The links of one chain of relations: each is a definition, a condition or a claim."""

from __future__ import annotations

from contextlib import suppress

from msgspec import Struct, field
from msgspec.structs import replace

from percproof.expr.definitions import Definition, ExpansionError
from percproof.expr.tree import Expr, Span, node
from percproof.latex.spelling import NotUnderstoodError, core, is_lone, letters
from percproof.latex.syntax import Clause
from percproof.meaning import defining
from percproof.meaning.claims import Claim, checked
from percproof.meaning.equations import Equation
from percproof.meaning.heads import DEFINING, Link
from percproof.meaning.regimes import as_expansion
from percproof.meaning.scope import Fact, Remark
from percproof.meaning.steps import Stance, Step
from percproof.meaning.workspace import Place, Read, Workspace, span_of
from percproof.notation.habits import habits_of
from percproof.notation.reader import SIGNS, Side

_MEANINGS = {r"\leftarrow": "an update rule", r"\to": "a limit or a mapping", r"\in": "a membership"}


class Chain(Struct):
    workspace: Workspace
    place: Place
    tentative: bool = False
    modulus: Expr | None = None
    assumed: list[Fact] = field(default_factory=list)  # no link is a premise of the next, so these wait

    def steps(self) -> None:
        workspace, mention = self.workspace, self.place.mention
        formula, clause = mention.formula, mention.clause
        sides = [(formula, side) for side in clause.sides]
        continues = clause.sides[0].op == "none"
        if continues and workspace.last_side and (formula.display or not mention.before.strip()):
            sides[0] = workspace.last_side
        start, whole = len(workspace.steps), self.place.span
        for position, sign in enumerate(clause.signs):
            left, right = sides[position : position + 2]
            first, last = position == 0 and not continues, position == len(clause.signs) - 1
            span = span_of(formula, clause.sides[position], right[1])
            if "unread" in (left[1].op, right[1].op):  # its span is only the place of the fault
                span = whole[0] if position == 0 else span[0], whole[1] if last else span[1]
            if position and left[1].op == "dots" and _are_steps_left_out(clause, position):
                left, span = sides[position - 1], span_of(formula, clause.sides[position - 1], right[1])
                first = position == 1 and not continues
            try:
                self._link(left, sign, right, span, first, last)
            except NotUnderstoodError as error:
                self._not_understood(left[1], span, error, first=first, may_define=first and sign in DEFINING)
            except ExpansionError as error:
                workspace.add(Step(span, "unread", str(error)), self.place)
        workspace.last_side = sides[-1]
        for fact in self.assumed:
            workspace.scope.retract(workspace.scope.rivals(fact))
            workspace.scope.add(fact)
        if start < len(workspace.steps) and not continues:
            with suppress(NotUnderstoodError, ExpansionError):
                self._from_end_to_end(sides, start)

    def read(self, left: Side, sign: str, right: Side) -> Read:
        return self.workspace.read(self.place.mention, lambda reader: reader.link(left, sign, right, self.modulus))

    def _link(self, left: Side, sign: str, right: Side, span: Span, first: bool, last: bool) -> None:
        workspace, place = self.workspace, self.place
        if left[1].op == "none":
            workspace.add(Step(span, "condition", "its left side is in words"), place)
            return
        if "dots" in (left[1].op, right[1].op):
            workspace.add(Step(span, "condition", "one of its sides is left out"), place)
            self._note_unknown_condition(left[1], right[1])
            return
        if sign not in SIGNS or (sign == r"\sim" and not any(applied.model.grow for applied in workspace.models)):
            workspace.add(Step(span, "condition", _MEANINGS.get(sign, f"the relation ${sign}$ is not checked")), place)
            if sign not in (*_MEANINGS, r"\sim"):
                self._note_unknown_condition(left[1], right[1])
            return
        read = self.read(left, sign, right)
        if (
            not place.is_claim_by_order
            and Link(workspace, place, read, sign, span, first, last, self.assumed).defines()
        ):
            return
        tree, claim = read.tree, Claim(read, span, place, first, held=self._differentials())
        if tree.name == "~=" and (expansion := as_expansion(workspace, place, tree)) is not None:
            is_explicit = not (expansion.has("call") or read.notes.guesses)
            stance = Stance("firm" if is_explicit else "none", "undecided", "it may be meant to a lower order")
            claim = replace(claim, read=Read(expansion, read.notes), stance=stance)
        elif tree.op == "and":  # from ±
            claim = replace(claim, restates=first and tree.args[0].args[0].op in ("sym", "call"))
        is_congruence = sign == r"\equiv" and self.modulus is None and not tree.free
        position = workspace.add(checked(workspace, replace(claim, tentative=self.tentative or is_congruence)), place)
        if (
            place.is_premise and tree.name == "!=" and tree.args[0].op == "sym"
        ):  # the case in which it was equal is over
            workspace.scope.retract(
                [f for f in workspace.scope.defining(tree.args[0].name) if f.content == Definition(*tree.args)]
            )
        is_assumed = place.is_premise and (first or tree.name != "=")
        if is_assumed and tree.free and tree.name not in ("~", "~="):
            life = place.life(lasting=False)
            is_aside = life == "lasting" and tree.name == "=" and place.cue == "where"
            self.assumed.append(place.fact(tree, "nearby" if is_aside else life, step=position))

    def _differentials(self) -> frozenset[str]:
        """A value given earlier does not apply to what any link of the chain differentiates by."""
        sides, scope = self.place.mention.clause.sides, self.workspace.scope
        derivatives = habits_of(sides).find("derivative")
        names = {name for part in derivatives for variable in part.args[1:] for name in letters(core(variable))}
        return frozenset(name for name in names if not any(known.ingredients for known in scope.definitions(name)))

    def _not_understood(
        self, left: Expr, span: Span, error: NotUnderstoodError, *, first: bool, may_define: bool
    ) -> None:
        """A definition claims nothing, whatever it says, but its symbol then means something that we do not know."""
        workspace, place = self.workspace, self.place
        head = head_of(workspace, place, left) if may_define else None
        if head is not None and not workspace.is_modelled(head):
            workspace.add(Step(span, "definition", f"a definition, which is not used: {error}"), place)
            life = place.life(lasting=place.mention.formula.display)
            derivatives = habits_of(place.mention.clause.sides).find("derivative")
            is_operator = any(part.args[0].op == "none" for part in derivatives)
            remark = Remark(head, "the definition of an operator" if is_operator else "its definition", is_operator)
            workspace.scope.add(place.fact(remark, "lasting" if is_operator else life, introduces=True))
            return
        workspace.add(workspace.unread(span, str(error), place, error.span), place)
        if first:
            self._note_unknown_condition(left)

    def _note_unknown_condition(self, *sides: Expr) -> None:
        """What follows "if A ⊆ B" may rest on it."""
        if self.place.is_premise:
            self.workspace.note_condition(self.place, sides, "an earlier condition")

    def _from_end_to_end(self, sides: list[Side], start: int) -> None:
        """The chain's two ends make an equation that later steps may follow from. In a model they are also checked."""
        workspace, place, signs = self.workspace, self.place, self.place.mention.clause.signs
        if signs[-1] == r"\sim" and len(signs) > 1:
            sides, signs = sides[:-1], signs[:-1]
        orders = {SIGNS.get(sign, "?") for sign in signs} - {"="}
        if not (orders <= {"<", "<="} or orders <= {">", ">="}):
            return
        is_definition, only = workspace.steps[start].role == "definition", workspace.steps[start].tree
        span = span_of(sides[0][0], sides[0][1], sides[-1][1])
        if len(signs) > 1:
            read = self.read(sides[0], min(orders, default="="), sides[-1])
            is_modelled = any(applied.model.draw for applied in workspace.models) and place.mention.formula.display
            if orders and is_modelled and (len(signs) > 2 or not is_definition):
                workspace.add(checked(workspace, Claim(read, span, place, first=False)), place)
            only = read.tree
        is_example = only is not None and not is_definition and not workspace.scope.expanded(only).free
        is_value = is_definition and only is not None and not only.args[-1].free  # it could make anything true
        if only is not None and only.op == "rel" and only.free and place.cue != "case" and not (is_value or is_example):
            fact = Fact(only, "nearby", place.sentence.moment, span[0], start)
            equation = Equation(only, fact, is_definition, workspace.scope.definitions_for(only))
            workspace.equations.add(equation, is_whole_chain=len(signs) > 1 and place.cue != "goal")


def _are_steps_left_out(clause: Clause, position: int) -> bool:
    """In a = ... = b. Between lone symbols, the dots stand for more of the same."""
    is_list = is_lone(clause.sides[position - 1]) and is_lone(clause.sides[position + 1])
    return clause.signs[position - 1 : position + 1] == ("=", "=") and not is_list


def head_of(workspace: Workspace, place: Place, syntax: Expr) -> str | None:
    """The name of the symbol or function that stands alone on this side."""
    try:
        head = workspace.reader(place.mention).read(syntax)
    except NotUnderstoodError:
        start = core(syntax.args[0] if syntax.op == "row" and len(syntax.args) == 2 else syntax)
        return start.name if start.op in ("letter", "word") and syntax.op != "script" else None
    definition = defining.as_definition(head, node("none"))
    return definition.name if definition else None


def binding(workspace: Workspace, place: Place) -> Fact | None:
    """The definition that a "where" clause gives, without making a step of it."""
    clause = place.mention.clause
    if not clause.signs or clause.signs[0] not in DEFINING:
        return None
    left, right = ((place.mention.formula, side) for side in clause.sides[:2])
    read = Chain(workspace, place).read(left, "=", right)
    definition = defining.as_definition(*read.tree.args) if read.tree.op == "rel" else None
    if definition is None or definition.name in definition.ingredients or workspace.is_modelled(definition.name):
        return None
    return replace(
        place.fact(definition, "sentence", introduces=defining.is_general(definition)), guesses=read.notes.guesses
    )
