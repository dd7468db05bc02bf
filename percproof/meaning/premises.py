"""The facts that a sentence states about its symbols, in words or in formulas."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise, takewhile

from msgspec.structs import replace

from percproof.expr.definitions import ExpansionError
from percproof.expr.tree import INFINITY, ZERO, Expr
from percproof.goals import Variable
from percproof.latex.spelling import NotUnderstoodError, core, letters, plain
from percproof.meaning import cues
from percproof.meaning.chains import binding, head_of
from percproof.meaning.declarations import bounds_on, declared, member_of, sizes_in, symbol_in
from percproof.meaning.descriptions import descriptions
from percproof.meaning.distributions import Noun
from percproof.meaning.scope import REAL, TENDING, Fact, Remark
from percproof.meaning.workspace import Place, Workspace

_POINTS = {"0": ZERO, r"\infty": INFINITY}
_LOOKAHEAD = 12  # clauses


def described(workspace: Workspace, own: Sequence[Place]) -> Iterator[tuple[Place, Fact]]:
    """What the words say, and what tends to what."""
    for place in (place for place in own if r"\to" in place.mention.clause.signs):
        reader, sides = workspace.reader(place.mention), place.mention.clause.sides
        if (point := _POINTS.get(core(sides[-1]).name)) and (symbol := symbol_in(reader, sides[0])):
            yield place, place.fact(Remark(symbol.name, TENDING, about=(point,)), "sentence")
    if not any(place.mention.before.strip() or place.mention.after.strip() for place in own):
        return
    by_mention = {id(place.mention): place for place in own}
    for description in descriptions([_noun(workspace, place) for place in own]):
        place = by_mention[id(description.mention)]
        for said in description.said:
            if isinstance(said, Variable | Remark) and workspace.vocabulary.is_entry(said.name):
                continue
            is_new = description.introduces and isinstance(said, Variable) and not _is_subjects(workspace, said.name)
            yield place, place.fact(said, place.life(lasting=True), introduces=is_new)


def _is_subjects(workspace: Workspace, name: str) -> bool:
    return any(fact.life == "subject" for fact in workspace.scope.defining(name))


def _noun(workspace: Workspace, place: Place) -> Noun:
    mention, sides = place.mention, place.mention.clause.sides
    noun = Noun(mention, [], is_condition=place.is_premise)
    if mention.formula.display and mention.clause.signs and not mention.after.strip():
        return noun
    reader = workspace.reader(mention)
    with suppress(NotUnderstoodError):
        noun.symbols += filter(None, [symbol_in(reader, sides[len(sides) == 3 and not letters(sides[0])])])
        if not mention.clause.signs:
            noun.sizes, noun.interval = sizes_in(reader, sides[0]), member_of(reader, sides[0], "")
            noun.value = reader.read(sides[0])
    return noun


def declarations(workspace: Workspace, own: Sequence[Place], place: Place) -> list[Fact]:
    """What the clause says that its symbols range over. In "a, b = 1, ..., n" it has neighbours on both sides."""
    scope, mention, reader = workspace.scope, place.mention, workspace.reader(place.mention)
    later = (other.mention for other in own[place.position + 1 : place.position + _LOOKAHEAD])
    listed = takewhile(lambda m: m.formula is mention.formula and m.clause.lead == "," and not m.clause.signs, later)
    try:
        found = declared(reader, mention.clause, [other.clause for other in listed])
    except NotUnderstoodError:
        return []
    if found is None:
        return []
    symbols, variable = [found[0]], found[1]
    for after, before in pairwise(other.mention for other in own[place.position :: -1]):
        if before.formula is not mention.formula or after.clause.lead != "," or before.clause.signs:
            break
        symbols += filter(None, [symbol_in(reader, before.clause.sides[0])])
    is_type = bool(variable.values or variable.shape or variable.law) or mention.clause.signs[0] == r"\in"
    facts: list[Fact] = []
    for symbol in symbols:
        shape = () if workspace.vocabulary.is_entry(symbol.name) else variable.shape
        has_value = any(fact.born != scope.now or fact.life == "subject" for fact in scope.defining(symbol.name))
        is_number = not any(definition.ingredients for definition in scope.definitions(symbol.name))
        afresh = place.is_premise and has_value and (is_type or is_number)
        said = replace(variable, name=symbol.name, shape=shape)
        if said.law and cues.DEPENDENT.search(place.sentence.text):  # variables with laws are drawn independently
            said = Variable(symbol.name, traits=("random",))
            facts.append(place.fact(Remark(symbol.name, "its joint distribution", True), place.life(lasting=True)))
        if not is_type and any(index.op == "num" for index in symbol.args):  # x_1 > 0 says nothing of x_2
            facts += (place.fact(bound, place.life(lasting=False)) for bound in bounds_on(symbol, said))
        else:
            fact = place.fact(said, place.life(lasting=is_type), introduces=afresh)
            facts.append(replace(fact, implicit=said.law is not None))  # N(0, 2) does not say what the 2 is
        if mention.clause.signs[0] == r"\in" and said.kind != "complex":
            facts.append(place.fact(Remark(symbol.name, REAL), place.life(lasting=True)))
    return facts


def looking_ahead(workspace: Workspace, own: Sequence[Place], place: Place, where: Sequence[Place]) -> list[Fact]:
    """The conditions and definitions that come after the formula that they are about: in its own sentence, up to the
    next claim, and for a display also in a sentence that starts with "where"."""
    found: list[Fact] = []
    for later in own[place.position + 1 : place.position + _LOOKAHEAD]:
        if cues.OTHERWISE.search(later.mention.before):
            break
        if later.mention.clause.signs:
            is_alongside = later.mention.formula is place.mention.formula and later.mention.clause.is_trailing
            is_counted = _is_counted(own, later)
            may_declare = later.cue != "claim" or later.mention.clause.signs == (r"\sim",) or is_counted
            facts = declarations(workspace, own, later) if may_declare else []
            if not facts and is_counted:  # n = 1, 3, 5, ...
                names = sorted(letters(later.mention.clause.sides[0]))
                facts = [later.fact(Remark(name, "a list of values", True), "sentence") for name in names]
            facts = facts or (_explaining(workspace, later, place) if is_alongside or later.is_premise else [])
            if not facts:
                break
            found += facts
    if place.mention.formula.display:
        found += (fact for _, fact in described(workspace, where))
        for later in (other for other in where[:_LOOKAHEAD] if other.mention.clause.signs):
            is_case = later.cue == "case" and later.mention.clause.signs[0] == "="  # "Notice that if p = 0, ..."
            found += declarations(workspace, where, later) or ([] if is_case else _explaining(workspace, later, place))
    return [replace(fact, life="sentence", born=workspace.scope.now) for fact in found]


def _is_counted(own: Sequence[Place], place: Place) -> bool:
    """As in j = 1, ..., n."""
    following = own[place.position + 1 : place.position + 4]
    return any(
        one.mention.formula is place.mention.formula and one.mention.clause.sides[0].op == "dots" for one in following
    )


def _explaining(workspace: Workspace, later: Place, place: Place) -> list[Fact]:
    """The definition of a symbol that the earlier formula uses, or a condition on it."""
    formula, clause = later.mention.formula, later.mention.clause
    with suppress(NotUnderstoodError, ExpansionError):
        if (fact := binding(workspace, later)) is not None:
            [name] = fact.names
            used = {plain(letter) for side in place.mention.clause.sides for letter in letters(side)}
            is_restated = formula.display and formula is not place.mention.formula and workspace.scope.defining(name)
            is_own_head = name == head_of(workspace, place, place.mention.clause.sides[0])
            is_rival = fact.is_special_case and not later.is_premise and clause.sides[0].has("group")  # f(t) = 0
            if plain(name).split()[-1] in used and not (is_restated or is_own_head or is_rival):
                if formula is place.mention.formula or not formula.display:
                    workspace.bound_back.add(id(later.mention))
                return [fact]
        elif clause.signs == ("=",) and clause.sides[0] == place.mention.clause.sides[0]:
            return []  # another case
        elif later.cue in ("where", "case") and not formula.display:
            condition = workspace.reader(later.mention).condition(Expr("chain", clause.sides, " ".join(clause.signs)))
            return [later.fact(condition, "sentence")]
    return []
