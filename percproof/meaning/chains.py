"""The links of one chain of relations: each is a definition, a condition or a claim."""

from __future__ import annotations

from dataclasses import dataclass, replace

from percproof.documents.model import Formula
from percproof.expr.binding import free_names
from percproof.expr.definitions import Definition, ExpansionError
from percproof.expr.printing import to_latex
from percproof.expr.tree import Expr, Span, fn, node, rel
from percproof.goals import Variable
from percproof.meaning import defining
from percproof.meaning.claims import Claim, checked
from percproof.meaning.declarations import symbol_in
from percproof.meaning.duties import density_claim
from percproof.meaning.notation.reader import SIGNS, Reader
from percproof.meaning.notation.spelling import NotUnderstoodError, core, factors
from percproof.meaning.regimes import as_expansion
from percproof.meaning.scope import Fact, Remark
from percproof.meaning.steps import Premise, Stance, Step
from percproof.meaning.workspace import Equation, Place, Read, Workspace, span_of

_DEFINING = ("=", ":=", r"\equiv")
_MEANINGS = {r"\leftarrow": "an update rule", r"\to": "a limit or a mapping", r"\in": "a membership"}


@dataclass
class Chain:
    """`binds_back` is set if the chain has already served as the "where" of an earlier one."""

    workspace: Workspace
    place: Place
    tentative: bool = False
    binds_back: bool = False
    modulus: Expr | None = None

    def steps(self) -> None:
        workspace, mention = self.workspace, self.place.mention
        sides = [(mention.formula, side) for side in mention.clause.sides]
        continues = sides[0][1].op == "none"
        if continues and workspace.last_side:
            sides[0] = workspace.last_side
        signs, start = mention.clause.signs, len(workspace.steps)
        for position, sign in enumerate(signs):
            left, right = sides[position], sides[position + 1]
            span = span_of(mention.formula, mention.clause.sides[position], right[1])
            if "unread" in (left[1].op, right[1].op):  # its span is only the place of the fault
                whole = mention.formula.source_span(*mention.clause.span)
                span = whole[0] if position == 0 else span[0], whole[1] if position == len(signs) - 1 else span[1]
            try:
                self._link(left, sign, right, span, first=position == 0 and not continues)
            except NotUnderstoodError as error:
                self._not_understood(left, sign, span, error, first=position == 0 and not continues)
            except ExpansionError as error:
                workspace.add(Step(span, "unread", str(error)), self.place)
        workspace.last_side = sides[-1]
        self._as_a_whole(sides[0], sides[-1], start, continues)

    def read(self, left: tuple[Formula, Expr], sign: str, right: tuple[Formula, Expr]) -> Read:
        def reading(reader: Reader) -> Expr:
            trees = []
            for reader.formula, syntax in (left, right):
                trees.append(reader.read(syntax))
            if self.modulus is not None:
                trees = [fn("mod", tree, reader.read(self.modulus)) for tree in trees]
            if variables := [part.args[1] for tree in trees for part in tree.walk() if part.op == "antiderivative"]:
                # Indefinite integrals are equal if their derivatives are.
                trees = [node("diff", tree, variables[0]) for tree in trees]
            span = reader.span(left[1], right[1]) if left[0] is right[0] else None
            return rel(trees[0], SIGNS[sign], trees[1]).with_span(span)

        return self.workspace.read(self.place.mention, reading)

    def _link(
        self, left: tuple[Formula, Expr], sign: str, right: tuple[Formula, Expr], span: Span, *, first: bool
    ) -> None:
        workspace, place = self.workspace, self.place
        if sign not in SIGNS or (sign == r"\sim" and not any(applied.model.grow for applied in workspace.models)):
            workspace.add(Step(span, "condition", _MEANINGS.get(sign, f"the relation ${sign}$ is not checked")), place)
            return
        read = self.read(left, sign, right)
        if place.sentence.directive != "claim" and not place.mention.order:
            if read.tree.op == "rel" and read.tree.name in ("=", "~=") and self._defines(read, sign, span, first):
                return
            if (meant := defining.same_derivative(*read.tree.args)) and first and sign == "=":
                self._define(meant, Step(span, "definition", "it says what the function is", read.tree), implicit=True)
                return
        if read.tree.name == "~=" and (expansion := as_expansion(workspace, place, read.tree)) is not None:
            strength = "none" if expansion.has("call") or read.notes.guesses else "firm"
            stance = Stance(strength, "undecided", "it may be meant to a lower order")
            workspace.add(checked(workspace, Claim(Read(expansion, read.notes), span, place, stance=stance)), place)
            return
        restates = read.tree.op == "and" and first and read.tree.args[0].args[0].op in ("sym", "call")
        is_congruence = sign == r"\equiv" and self.modulus is None and not free_names(read.tree)
        tentative = self.tentative or is_congruence
        step = checked(workspace, Claim(read, span, place, first, tentative, restates, self._differentials()))
        position = workspace.add(step, place)
        is_assumed = place.cue in ("let", "where", "case") and (first or read.tree.name != "=")
        if is_assumed and free_names(read.tree) and read.tree.name not in ("~", "~="):
            workspace.state(read.tree, place, place.life(lasting=False), step=position)

    def _differentials(self) -> frozenset[str]:
        """What one link differentiates by is a variable in the whole chain."""
        reader, names = self.workspace.reader(self.place.mention), set[str]()
        for part in (part for side in reader.sides for part in side.walk() if part.op == "derivative"):
            try:
                names |= {reader.read(variable).name for variable in part.args[1:]}
            except NotUnderstoodError:
                continue
        scope = self.workspace.scope
        return frozenset(name for name in names if not any(known.ingredients for known in scope.definitions(name)))

    def _defines(self, read: Read, sign: str, span: Span, first: bool) -> bool:
        workspace, place, scope = self.workspace, self.place, self.workspace.scope
        left, right = read.tree.args
        definition = defining.as_definition(left, right) if sign != "=:" else defining.as_definition(right, left)
        if definition and (workspace.is_modelled(definition.name) or (not first and scope.defining(definition.name))):
            definition = None
        if definition and not first and definition.name in free_names(self._first_side()):
            definition = None
        if definition and sign == r"\approx":
            if scope.defining(definition.name):
                return False
            workspace.add(Step(span, "definition", "an approximate value", read.tree), place)
            workspace.state(Remark(definition.name, "approximately"), place, "nearby")
            return True
        if definition and defining.is_instance(workspace, definition, place) and sign != ":=":
            return False
        if definition and not (place.cue == "goal" and first):
            return self._lone_head(definition, read, span, explicit=sign == ":=")
        is_last = span[1] >= place.mention.formula.source_span(*place.mention.clause.span)[1]
        is_naming = right.op == "sym" or not first or workspace.model_for([left]) is not None
        if is_last and is_naming and sign in _DEFINING and place.cue != "goal":
            if (solved := defining.solved_for_new_symbol(workspace, left, right)) is not None:
                step = Step(span, "definition", f"it defines ${to_latex(solved.head)}$", read.tree)
                self._define(solved, step, implicit=True)
                return True
        return False

    def _first_side(self) -> Expr:
        try:
            return self.workspace.reader(self.place.mention).read(self.place.mention.clause.sides[0])
        except NotUnderstoodError:
            return node("none")

    def _lone_head(self, definition: Definition, read: Read, span: Span, *, explicit: bool) -> bool:
        workspace, place, scope = self.workspace, self.place, self.workspace.scope
        step = Step(span, "definition", "a definition", read.tree)
        if definition.name in definition.ingredients:
            if (
                definition.head.op == "sym"
                and definition.body.args[:1] == (definition.head,)
                and definition.body.name == "transpose"
            ):
                return False
            workspace.add(replace(step, message="an update rule, or an equation for the symbol on its left"), place)
            workspace.state(Remark(definition.name, "changed by an update"), place, "nearby", introduces=True)
            return True
        earlier = defining.previous(workspace, definition)
        if not earlier and definition.name in free_names(scope.expanded(definition.body)) - definition.parameters:
            if place.cue not in ("let", "where"):
                return False  # solved back from a definition, so it should be an identity
            for name in definition.ingredients:
                scope.retract([fact for fact in scope.defining(name) if fact.life != "subject"])
        if earlier and scope.expanded(read.tree.args[0]) == scope.expanded(read.tree.args[1]):
            workspace.add(replace(step, message="it says again what is already defined"), place)
            return True
        if not (explicit or self.binds_back) and defining.restates(workspace, definition, place):
            step = replace(checked(workspace, Claim(read, span, place, restates=True)), role="definition")
        elif not (explicit or earlier) and self._is_solved_for(definition):
            stance = Stance("none", "given", "a definition")
            step = replace(checked(workspace, Claim(read, span, place, stance=stance)), role="definition")
        position = self._define(definition, step)
        if position is not None and (density := density_claim(workspace, definition, place, span)) is not None:
            workspace.steps[position] = density
        return True

    def _is_solved_for(self, definition: Definition) -> bool:
        latest = list(self.workspace.equations)[-1:]
        is_stated = self.place.cue in ("let", "where", "case") or self.place.sentence.directive
        return not is_stated and any(not e.is_definition and definition.name in free_names(e.tree) for e in latest)

    def _define(self, definition: Definition, step: Step, *, implicit: bool = False) -> int | None:
        workspace, place = self.workspace, self.place
        position = workspace.add(step, place)
        is_function = definition.head.op == "call"
        life = place.life(lasting=not implicit and (is_function or place.mention.formula.display))
        is_passing_value = place.cue not in ("let", "where") and not definition.ingredients and life == "nearby"
        if is_passing_value and any(
            f.content.ingredients if isinstance(f.content, Definition) else f.content.values
            for f in workspace.scope.about(definition.name)
            if isinstance(f.content, Definition | Variable)
        ):
            life = "sentence"  # one of the values that it can take
        head, reader = factors(place.mention.clause.sides[0]), workspace.reader(place.mention)
        for argument in head[-1].args if head[1:] and head[-1].op == "group" else ():
            if symbol := symbol_in(reader, argument):  # a function's argument is a variable again
                earlier = workspace.scope.defining(symbol.name)
                workspace.scope.retract([f for f in earlier if f.born != place.sentence.moment and f.life != "subject"])
        introduces = defining.is_general(definition)
        workspace.state(definition, place, life, step=position, introduces=introduces, implicit=implicit)
        return position

    def _not_understood(
        self, left: tuple[Formula, Expr], sign: str, span: Span, error: NotUnderstoodError, *, first: bool
    ) -> None:
        """A definition claims nothing, whatever it says. Its symbol is then known to mean something that we do not know."""
        workspace, place = self.workspace, self.place
        head = head_of(workspace, place, left[1]) if first and sign in _DEFINING else None
        if head is not None and not workspace.is_modelled(head):
            workspace.add(Step(span, "definition", f"a definition, which is not used: {error}"), place)
            remark = Remark(head, "its definition")
            workspace.state(remark, place, place.life(lasting=place.mention.formula.display), introduces=True)
            return
        where = workspace.document.locate(place.mention.formula.source_span(*error.span)[0]) if error.span else None
        at = f" (line {where.line}, column {where.column})" if where and not place.sentence.origin else ""
        workspace.add(Step(span, "unread", f"{error}{at}"), place)
        if place.cue in ("let", "where", "case") and first:
            for letter in sorted({part.name for part in left[1].walk() if part.op == "letter"}):
                workspace.state(
                    Remark(letter, "an earlier condition", condition=True), place, place.life(lasting=False)
                )

    def _as_a_whole(self, first: tuple[Formula, Expr], last: tuple[Formula, Expr], start: int, continues: bool) -> None:
        """The chain's two ends make an equation that later steps may follow from. In a model they are also checked."""
        workspace, place, signs = self.workspace, self.place, self.place.mention.clause.signs
        if signs[-1] == r"\sim" and len(signs) > 1:
            last, signs = (last[0], place.mention.clause.sides[-2]), signs[:-1]
        orders = {SIGNS.get(sign, "?") for sign in signs} - {"="}
        if start == len(workspace.steps) or continues or not (orders <= {"<", "<="} or orders <= {">", ">="}):
            return
        is_definition = workspace.steps[start].role == "definition"
        try:
            read = self.read(first, min(orders, default="="), last)
            span = span_of(first[0], first[1], last[1])
            is_modelled = any(applied.model.draw for applied in workspace.models) and place.mention.formula.display
            if orders and len(signs) > 1 and is_modelled and (len(signs) > 2 or not is_definition):
                step = checked(workspace, Claim(read, span, place, first=False))
                workspace.add(replace(step, message="the chain from end to end"), place)
        except (NotUnderstoodError, ExpansionError):
            return
        if (
            read.tree.op == "rel"
            and free_names(read.tree)
            and (is_definition or len(signs) == 1 or place.cue == "goal")
        ):
            premise = Premise(f"${to_latex(read.tree)}$", span[0], start)
            workspace.equations.append(Equation(read.tree, premise, place.sentence.moment, is_definition))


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
    if not clause.signs or clause.signs[0] not in _DEFINING:
        return None
    left, right = ((place.mention.formula, side) for side in clause.sides[:2])
    tree = Chain(workspace, place).read(left, "=", right).tree
    definition = defining.as_definition(*tree.args) if tree.op == "rel" else None
    if definition is None or definition.name in definition.ingredients or workspace.is_modelled(definition.name):
        return None
    return Fact(definition, "sentence", workspace.scope.now, place.origin, introduces=defining.is_general(definition))
