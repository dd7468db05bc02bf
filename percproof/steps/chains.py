"""The links of one chain of relations: each is a definition, a condition or a claim."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec import Struct, field
from msgspec.structs import replace

from percproof.expr.definitions import Definition, ExpansionError
from percproof.expr.tree import Expr, Span, node, rel
from percproof.facts.store import LASTING, PASSING, RECENT, SENTENCE, Equation, Fact, Withdrawal
from percproof.latex.spelling import NotUnderstoodError, core, is_lone, letters
from percproof.latex.syntax import Clause
from percproof.notation.habits import habits_of
from percproof.notation.probability import read_law
from percproof.notation.reader import SIGNS, Reader, Side
from percproof.prose.statements import Remark
from percproof.steps import defining
from percproof.steps.answers import Answers, line_of
from percproof.steps.claims import Claim, is_introduced
from percproof.steps.links import DEFINING, Link
from percproof.steps.objectives import optimised
from percproof.steps.questions import ask
from percproof.steps.row_operations import row_operation
from percproof.steps.sites import Read, Site, Yielded, span_of
from percproof.steps.step import Step

_MEANINGS = {r"\leftarrow": "an update rule", r"\to": "a limit or a mapping", r"\in": "a membership"}
_READ_FOR_ROLES = (r"\propto", r"\leftarrow")


class Chain(Struct):
    site: Site
    start: Side | None = None  # the side that it goes on from, if it starts with a relation
    is_conditional: bool = False
    modulus: Expr | None = None
    explains: bool = False  # it has served as the "where" of an earlier formula
    answers: Answers = field(default_factory=Answers)
    _start: Expr | None = None  # its first side, as read
    _steps: list[Step] = field(default_factory=list)
    _afterwards: list[Fact] = field(default_factory=list)  # no link is a premise of the next, so these wait

    def steps(self) -> Yielded:
        formula, clause, whole = self.site.formula, self.site.clause, self.site.place.span
        sides = [self.start or (formula, clause.sides[0]), *((formula, side) for side in clause.sides[1:])]
        continues = clause.sides[0].op == "none"
        for position, sign in enumerate(clause.signs):
            left, right = sides[position : position + 2]
            if clause.signs == ("|", r"\sim") and is_lone(clause.sides[0]):  # θ | D ∼ Beta(a, b)
                if not position:
                    continue
                left, position = sides[0], 0
            first, last = position == 0 and not continues, position == len(clause.signs) - 1
            span = span_of(formula, clause.sides[position], right[1])
            span = (whole[0], span[1]) if continues and not position else span  # with its sign
            if "unread" in (left[1].op, right[1].op):  # its span is only the place of the fault
                span = whole[0] if position == 0 else span[0], whole[1] if last else span[1]
            if right[1].op == "dots" and not last and _are_steps_left_out(clause, position + 1):
                continue
            if position and left[1].op == "dots" and _are_steps_left_out(clause, position):
                left, span = sides[position - 1], span_of(formula, clause.sides[position - 1], right[1])
                first = position == 1 and not continues
            try:
                found = list(self._link(left, sign, right, span, first, last))
            except NotUnderstoodError as error:
                found = list(self._not_understood(left[1], span, error, first=first, may_define=sign in DEFINING))
            except ExpansionError as error:
                found = [Step(span, "unread", str(error))]
            self._steps += [one for one in found if isinstance(one, Step)]
            yield from found
        for fact in self._afterwards:
            yield Withdrawal(self._rivals(fact))
            yield fact
        if self._steps and not continues:
            with suppress(NotUnderstoodError, ExpansionError):
                yield from self._from_end_to_end(sides)

    def read(self, left: Side, sign: str, right: Side) -> Read:
        return self.site.read(lambda reader: reader.link(left, sign, right, self.modulus))

    def _link(self, left: Side, sign: str, right: Side, span: Span, first: bool, last: bool) -> Yielded:
        site, place = self.site, self.site.place
        if operation := row_operation(site, left, sign, right, span):
            yield operation
            return
        if reason := self._not_checked(left[1], sign, right[1]):
            is_posed = (
                sign in (*_MEANINGS, r"\sim") or place.role not in ("", "claim") or (first and is_introduced(site))
            )
            step = Step(span, "condition" if is_posed else "claim", reason, is_posed=is_posed)
            if sign in _READ_FOR_ROLES and left[1].op != "none":
                with suppress(NotUnderstoodError):
                    step = self._in_role(Claim(site, self.read(left, "=", right), span, first), sign, step)
            elif (
                sign == r"\sim" and not place.is_premise and left[0] is right[0] and left[1].op not in ("none", "chain")
            ):
                with suppress(NotUnderstoodError):
                    read = site.read(lambda reader: _distributed(reader, left[1], right[1]))
                    step = self._in_role(Claim(site, read, span, first), sign, step)
            yield step
            is_density = sign == r"\propto" and left[1].has("chain")  # it ties none of its symbols
            if place.is_premise and left[1].op != "none" and sign not in (*_MEANINGS, r"\sim") and not is_density:
                yield from site.unusable([left[1], right[1]], "an earlier condition")  # as "if A ⊆ B" is
            return
        has_optimum = any(part.name.startswith("arg") for part in right[1].find("big"))
        if sign == "=" and not has_optimum and (problem := optimised(site, left[1])) and right[1].op != "big":
            read = site.read(lambda reader: rel(problem, "=", reader.read(right[1])))
            if optimum := self.answers.step(claim := Claim(site, read, span, first), line_of(claim, "arg"), None):
                yield optimum
                return
        read = self.read(left, sign, right)
        tree, claim = read.tree, Claim(site, read, span, first, self.is_conditional)
        is_stated = not (place.is_literal or place.is_disowned or place.is_waived)
        if is_stated and (defined := Link(claim, sign, last, self.explains).defined()):
            yield from (self._in_role(claim, sign, defined.step, defined.definition), *defined.changes)
            self._afterwards += defined.afterwards
            return
        if sign == ":=" and place.is_disowned and (tried := defining.as_definition(*tree.args[-2:])):
            yield Withdrawal(site.table.defining(tried.name))  # what follows may be about the definition that fails
        head = tree.args[0].name if tree.op == "rel" and tree.args[0].op == "sym" and first else ""
        is_congruence = sign == r"\equiv" and self.modulus is None and not tree.free
        claim = replace(claim, held=self._differentials(), is_conditional=self.is_conditional or is_congruence)
        if place.role == "goal" and tree.name == "=":  # an equation, in which an old value means nothing
            yield Withdrawal([fact for fact in site.table.defining(head) if fact.reach == PASSING])
            claim = replace(
                claim, held=claim.held | {f.content.name for f in site.table.defining(head) if f.reach == PASSING}
            )
        if tree.op == "and":  # from ±
            claim = replace(claim, restates=first and tree.args[0].args[0].op in ("sym", "call"))
        yield self._in_role(claim, sign, ask(claim))
        if place.is_premise and tree.name == "!=":  # the case in which it was equal is over
            yield Withdrawal([fact for fact in site.table.defining(head) if fact.content == Definition(*tree.args)])
        is_assumed = place.is_premise and claim.is_assumed and not (place.is_disowned or place.is_waived)
        if is_assumed and tree.free and tree.name not in ("~", "~="):
            reach = PASSING if tree.name == "=" and place.role == "where" else site.reach(lasting=False)
            self._afterwards.append(site.fact(tree, reach, steps=(span,)))

    def _in_role(self, claim: Claim, sign: str, plain: Step, definition: Definition | None = None) -> Step:
        line = line_of(claim, sign, None if claim.first else self._start or claim.read.tree.args[0])
        step = self.answers.step(claim, line, plain, definition)
        self.answers.remember(line)
        self._start = self._start or claim.read.tree.args[0]
        return step or plain

    def _not_checked(self, left: Expr, sign: str, right: Expr) -> str:
        if left.op == "none":
            return "its left side is in words"
        if "dots" in (left.op, right.op):
            return "one of its sides is left out"
        is_growth = sign == r"\sim" and any(applied.model.grow for applied in self.site.setting.models)
        if sign not in SIGNS or (sign == r"\sim" and not is_growth):
            return _MEANINGS.get(sign, f"the relation ${sign}$ is not checked")
        return ""

    def _rivals(self, new: Fact) -> list[Fact]:
        """The equations from earlier sentences that give another value to the left side of this one."""
        if not isinstance(tree := new.content, Expr) or tree.name != "=":
            return []
        said = ((old, old.content) for old in self.site.store.said_before([min(new.names)]))
        return [old for old, one in said if isinstance(one, Expr) and one.name == "=" and one.args[0] == tree.args[0]]

    def _differentials(self) -> frozenset[str]:
        """A value given earlier does not apply to what any link of the chain differentiates by."""
        derivatives, table = habits_of(self.site.clause.sides).find("derivative"), self.site.table
        names = {name for part in derivatives for variable in part.args[1:] for name in letters(core(variable))}
        return frozenset(name for name in names if not any(known.ingredients for known in table.definitions(name)))

    def _not_understood(
        self, left: Expr, span: Span, error: NotUnderstoodError, *, first: bool, may_define: bool
    ) -> Yielded:
        """A definition claims nothing, whatever it says, but its symbol then means something that we do not know."""
        site = self.site
        head = head_of(site, left) if first and may_define else None
        if head is None or site.setting.is_modelled(head):
            yield site.unread(span, str(error), error.span)
            yield from site.unusable([left], "an earlier condition") if first and site.place.is_premise else ()
            return
        is_posed = site.place.role not in ("", "claim") or is_introduced(site)
        message = f"a definition, which is not used: {error}" if is_posed else f"its right side is not read: {error}"
        yield Step(span, "definition", message, is_posed=is_posed)
        if any(part.args[0].op == "none" for part in habits_of(site.clause.sides).find("derivative")):
            yield site.fact(Remark(head, "condition", "the definition of an operator"), LASTING, introduces=True)
        else:
            remark = Remark(head, "note", "its definition")
            yield site.fact(remark, site.reach(lasting=site.formula.display), introduces=True)

    def _from_end_to_end(self, sides: Sequence[Side]) -> Iterator[Step | Equation]:
        """The chain's two ends make an equation that later steps may follow from. In a model they are also checked."""
        site, place, signs = self.site, self.site.place, self.site.clause.signs
        if signs[-1] == r"\sim" and len(signs) > 1:
            sides, signs = sides[:-1], signs[:-1]
        orders = {SIGNS.get(sign, "?") for sign in signs} - {"="}
        if not (orders <= {"<", "<="} or orders <= {">", ">="}):
            return
        is_definition, tree = self._steps[0].role == "definition", self._steps[0].tree
        span = span_of(sides[0][0], sides[0][1], sides[-1][1])
        if len(signs) > 1:
            read = self.read(sides[0], min(orders, default="="), sides[-1])
            is_modelled = any(applied.model.draw for applied in site.setting.models) and site.formula.display
            if orders and is_modelled and (len(signs) > 2 or not is_definition):
                yield ask(Claim(site, read, span, first=False))
            tree = read.tree
        if tree is None or tree.op != "rel" or not tree.free or place.role == "case":
            return
        is_example = not is_definition and not site.table.expanded(tree).free
        is_value = is_definition and not tree.args[-1].free  # it could make anything true
        if not (is_value or is_example):
            reach = RECENT if site.formula.display else SENTENCE if place.is_under_a_case else PASSING
            yield Equation(
                tree,
                site.fact(tree, reach, steps=tuple(step.span for step in self._steps)),
                tuple(site.table.definitions_for(tree)),
                site.formula.labels,
                is_definition=is_definition and tree.name == "=" and bool(site.table.defining(_head_name(tree))),
                is_posed=place.role not in ("", "claim"),
                is_premise=not (place.is_disowned or place.is_waived or "aims" in place.leading),
                is_worked=len(signs) > 1 and place.role != "goal",
            )


def _distributed(reader: Reader, value: Expr, syntax: Expr) -> Expr:
    if (law := read_law(reader, syntax)) is None:
        raise NotUnderstoodError("this is no distribution", syntax)
    return rel(reader.read(value), "~", law)


def _head_name(tree: Expr) -> str:
    definition = defining.as_definition(tree.args[0], tree.args[1])
    return definition.name if definition else tree.args[1].name


def _are_steps_left_out(clause: Clause, position: int) -> bool:
    """In a = ... = b. Between lone symbols, the dots stand for more of the same."""
    is_list = is_lone(clause.sides[position - 1]) and is_lone(clause.sides[position + 1])
    return clause.signs[position - 1 : position + 1] == ("=", "=") and not is_list


def head_of(site: Site, syntax: Expr) -> str | None:
    """The name of the symbol or function that stands alone on this side."""
    try:
        head = site.reader().read(syntax)
    except NotUnderstoodError:
        start = core(syntax.args[0] if syntax.op == "row" and len(syntax.args) == 2 else syntax)
        return start.name if start.op in ("letter", "word") and syntax.op != "script" else None
    definition = defining.as_definition(head, node("none"))
    return definition.name if definition else None


def binding(site: Site) -> Fact | None:
    """The definition that a "where" clause gives, without making a step of it."""
    if not site.clause.signs or site.clause.signs[0] not in DEFINING:
        return None
    left, right = ((site.formula, side) for side in site.clause.sides[:2])
    read = Chain(site).read(left, "=", right)
    definition = defining.as_definition(*read.tree.args) if read.tree.op == "rel" else None
    if definition is None or definition.name in definition.ingredients or site.setting.is_modelled(definition.name):
        return None
    fact = site.fact(definition, SENTENCE, introduces=defining.is_general(definition))
    return replace(fact, guesses=read.usage.guesses, unsure=read.usage.unsure)
