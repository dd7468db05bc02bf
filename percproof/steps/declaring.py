"""The facts that a sentence states about its symbols, in words or in formulas."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise, takewhile

from msgspec.structs import replace

from percproof.expr.definitions import Definition, ExpansionError
from percproof.expr.tree import INFINITY, ONE, ZERO, Expr, node, sym
from percproof.facts.store import LASTING, SENTENCE, Fact, Withdrawal
from percproof.goals import Variable
from percproof.knowledge.roles import unplaced
from percproof.latex.spelling import NotUnderstoodError, core, factors, letters, own_name, plain, stem
from percproof.notation.declarations import declared, member_of, sizes_in, symbol_in
from percproof.notation.probability import read_law
from percproof.prose.descriptions import Description, descriptions, independent, is_counted
from percproof.prose.functions import classes
from percproof.prose.laws import Noun, as_stated
from percproof.prose.phrases import features, find, grammar
from percproof.prose.places import Place
from percproof.prose.statements import Remark, RemarkKind, Said, bounds_on
from percproof.steps.chains import binding, head_of
from percproof.steps.sites import Site

_POINTS = {"0": ZERO, r"\infty": INFINITY}
_LOOKAHEAD = 12  # clauses
_ANY_FIELD = (r"\mathbb{F}", r"\mathbb{K}")


def described(sites: Sequence[Site]) -> Iterator[tuple[Place, Fact | Withdrawal]]:
    """What the words of a sentence say, and what tends to what."""
    for site in (site for site in sites if r"\to" in site.clause.signs):
        sides = site.clause.sides
        if (point := _POINTS.get(core(sides[-1]).name)) and (symbol := symbol_in(site.reader(), sides[0])):
            yield site.place, site.fact(Remark(symbol.name, "tends to", about=(point,)), SENTENCE)
    if not sites or not sites[0].place.sentence.has_words:
        return
    nouns = [_noun(site) for site in sites]
    found, classed = list(descriptions(nouns)), list(classes(nouns))
    functions = {remarks[0].name for _, remarks in classed}
    for noun, remarks in classed:
        site = sites[noun.place.position]
        is_new = site.place.role == "let" and bool(grammar(r"<starts afresh>[^⟦]*$").search(noun.mention.before))
        yield from ((site.place, site.fact(one, site.reach(lasting=True), introduces=is_new)) for one in remarks)
        for constant in (one for remark in remarks for one in remark.about if one.op == "sym" and not one.args):
            if not site.table.knows(constant.name):
                yield site.place, site.fact(Variable(constant.name, low=ZERO, open_low=True), site.reach(lasting=True))
    for description in found:
        site = sites[description.place.position]
        if description.withdraws:
            earlier = site.store.said_before(symbol.name for symbol in description.symbols)
            yield site.place, Withdrawal([fact for fact in earlier if fact.is_hypothesis], only_lapse=True)
        for said in (one for one in description.said if not (isinstance(one, Remark) and one.name in functions)):
            if isinstance(said, Variable | Remark) and site.setting.vocabulary.is_entry(said.name):
                continue
            if isinstance(said, Remark) and said.kind == "sample mean":
                yield from ((site.place, site.fact(one, LASTING)) for one in _sample_mean(site, said, found))
                continue
            if isinstance(said, Variable | Remark) and _is_the_constant(site, said.name):
                continue
            is_new = description.introduces and isinstance(said, Variable) and not _is_subjects(site, said.name)
            fact = site.fact(said, site.reach(lasting=True), introduces=is_new)
            if isinstance(said, Variable) and said.law and any(said.law is noun.law for noun in nouns):
                yield from ((site.place, one) for one in _with_its_law(site, fact, said))
            else:
                yield site.place, fact
    for at, (site, noun) in enumerate(zip(sites, nouns, strict=True)):
        is_classed = any(symbol.name in functions for symbol in noun.symbols)
        beyond = () if is_classed else _beyond_defaults(noun, is_count=is_counted(nouns, at))
        yield from ((site.place, site.fact(said, LASTING)) for said in beyond)


def _sample_mean(site: Site, mean: Remark, found: Sequence[Description]) -> Iterator[Definition]:
    """Its formula, if the text gives none but has listed the sample."""
    family = stem(mean.name).removeprefix(r"\bar{")[:-1] + "_{#}"
    own = (said for one in found for said in one.said if isinstance(said, Remark) and said.name == family)
    listed = next((said.about for said in own if said.kind == "listed"), site.table.remarked(family, "listed"))
    if len(listed) == 1 and not (site.clause.signs or site.table.defining(mean.name)):
        count, index = unplaced((mean.about or listed)[0]), sym("i")
        total = node("sum", index, sym(family, index), ONE, count)
        yield Definition(sym(mean.name, *mean.about), node("div", total, count))


def _beyond_defaults(noun: Noun, *, is_count: bool) -> Iterator[Said]:
    """What the sentence says that would make a default wrong for this symbol."""
    mention, text = noun.mention, noun.place.sentence.text
    for symbol in noun.symbols if not mention.clause.signs else ():
        words = f"{mention.before[-40:]} ⟦ {mention.after[:40]}"
        varying = [one for one in find("weights", text) if one.feature == "varies" and not one.is_negated]
        if varying and text[: varying[0].start].count("⟦") > noun.place.position:
            yield Remark(symbol.name, "varies", varying[0].words)
        elif not is_count and grammar(r"\s*<acts>").match(mention.after):  # only a known verb leaves it constant
            yield Remark(symbol.name, "varies", mention.after)
        if grammar("<held fixed>").search(f"{mention.before[-30:]}⟦{mention.after[:40]}"):
            yield Remark(symbol.name, "held fixed")
        if symbol.name.startswith(r"\bar") and (kind := features("weights", words).get("other mean")):
            yield Remark(symbol.name, "note", kind)
        is_named = grammar(r"(?:<definite>|<supposing>).*⟦|⟦\s*<copula>").search(words)
        if symbol.name in ("e", r"\pi") and is_named and not grammar("<known constant>").search(words):
            yield Variable(symbol.name)


def _is_the_constant(site: Site, name: str) -> bool:
    """As in "the number e", and not in "the number e of edges"."""
    mention = site.place.mention
    is_named = name in ("e", r"\pi") and grammar(r"<definite> <known constant>\s*$").search(mention.before)
    return bool(is_named) and not (
        mention.clause.signs or grammar(r"\s*(?:<preposition>|<copula>)").match(mention.after)
    )


def _is_subjects(site: Site, name: str) -> bool:
    return any(fact.source == "subject" for fact in site.table.defining(name))


def _noun(site: Site) -> Noun:
    sides, noun = site.clause.sides, Noun(site.place, [])
    if site.formula.display and site.clause.signs and not site.place.mention.after.strip():
        return noun
    reader = site.reader()
    with suppress(NotUnderstoodError):
        symbol = symbol_in(reader, sides[len(sides) == 3 and not letters(sides[0])])
        noun.symbols += [symbol] if symbol else [Expr("sym", name=r"\pi")] * (sides[0].name == r"\pi")
        if not site.clause.signs:
            noun.sizes, noun.interval = sizes_in(reader, sides[0]), member_of(reader, sides[0], "")
            noun.value = reader.read(sides[0])
            is_function = factors(sides[0])[0].name == "exp"  # only a tilde makes a law of it
            noun.law = None if is_function else read_law(reader, sides[0])
    return noun


def declarations(site: Site, own: Sequence[Place]) -> list[Fact]:
    """What the clause says that its symbols range over. In "a, b = 1, ..., n" it has neighbours on both sides."""
    place, table, reader = site.place, site.table, site.reader()
    later = (other.mention for other in own[place.position + 1 : place.position + _LOOKAHEAD])
    listed = takewhile(lambda m: m.formula is site.formula and m.clause.lead == "," and not m.clause.signs, later)
    try:
        found = declared(reader, site.clause, [other.clause for other in listed])
    except NotUnderstoodError:
        return []
    if found is None:
        return []
    symbols, variable = [found[0]], found[1]
    for after, before in pairwise(other.mention for other in own[place.position :: -1]):
        if before.formula is not site.formula or after.clause.lead != "," or before.clause.signs:
            break
        symbols += filter(None, [symbol_in(reader, before.clause.sides[0])])
    is_member = site.clause.signs[0] == r"\in"
    is_type = bool(variable.values or variable.shape or variable.law) or is_member
    facts: list[Fact] = []
    for symbol in symbols:
        shape = () if site.setting.vocabulary.is_entry(symbol.name) else variable.shape
        has_value = any(f.born != site.store.now or f.source == "subject" for f in table.defining(symbol.name))
        is_number = not any(definition.ingredients for definition in table.definitions(symbol.name))
        afresh = place.is_premise and has_value and (is_type or is_number)
        said = replace(variable, name=symbol.name, shape=shape)
        if not is_type and any(index.op == "num" for index in symbol.args):  # x_1 > 0 says nothing of x_2
            facts += (site.fact(bound, site.reach(lasting=False)) for bound in bounds_on(symbol, said))
        else:
            facts += _with_its_law(site, site.fact(said, site.reach(lasting=is_type), introduces=afresh), said)
        if shape and own_name(symbol):  # the layers of a network differ in their sizes
            facts.append(site.fact(replace(said, name=own_name(symbol)), site.reach(lasting=True)))
        if is_member and said.kind != "complex":
            kind: RemarkKind = "some field" if core(site.clause.sides[1]).name in _ANY_FIELD else "real"
            facts.append(site.fact(Remark(symbol.name, kind, "a member of a set"), site.reach(lasting=True)))
    if variable.law and {"iid", "independent"} & features("sorts", site.formula.tex.replace(".", "")).keys():
        facts += (site.fact(said, site.reach(lasting=True)) for said in independent(symbols, [s.name for s in symbols]))
    return facts


def _with_its_law(site: Site, fact: Fact, said: Variable) -> list[Fact]:
    """N(0, 2) does not say what the 2 is, but its sentence or the one before may."""
    if said.law is None:
        return [fact]
    words = f"{site.place.sentence.text} {site.place.sentence.preamble}"
    if said.law.name == "geometric" and "failures" in features("laws", words):
        remark = Remark(said.name, "condition", "a geometric law that counts failures")
        return [replace(fact, content=replace(said, law=None)), replace(fact, content=remark)]
    law = as_stated(said.law, site.place.sentence.text) or as_stated(said.law, site.place.sentence.preamble)
    return [replace(fact, content=replace(said, law=law or said.law), implicit=law is None)]


def looking_ahead(site: Site, own: Sequence[Place], where: Sequence[Place]) -> Iterator[Fact]:
    """The conditions and definitions that come after the formula that they are about: in its own sentence, up to the
    next claim, and for a display also in a sentence that starts with "where"."""
    found: list[Fact] = []
    for later in own[site.place.position + 1 : site.place.position + _LOOKAHEAD]:
        if later.is_waived or grammar("<otherwise>").search(later.mention.before):
            break
        if (clause := later.mention.clause).signs:
            is_alongside = later.mention.formula is site.formula and clause.is_trailing
            has_dots = _is_counted(own, later)
            may_declare = later.role != "claim" or clause.signs == (r"\sim",) or has_dots
            facts = declarations(site.at(later), own) if may_declare else []
            if not facts and has_dots:  # n = 1, 3, 5, ...
                facts = list(site.at(later).unusable(clause.sides[:1], "a list of values"))
            facts = facts or (_explaining(site.at(later), site) if is_alongside or later.is_premise else [])
            if not facts:
                break
            found += facts
    if site.formula.display:
        found += (fact for _, fact in described([site.at(later) for later in where]) if isinstance(fact, Fact))
        for later in (other for other in where[:_LOOKAHEAD] if other.mention.clause.signs):
            is_case = later.role == "case" and later.mention.clause.signs[0] == "="  # "Notice that if p = 0, ..."
            found += declarations(site.at(later), where) or ([] if is_case else _explaining(site.at(later), site))
    return (replace(fact, reach=SENTENCE, born=site.store.now) for fact in found)


def _is_counted(own: Sequence[Place], place: Place) -> bool:
    """As in j = 1, ..., n."""
    following = own[place.position + 1 : place.position + 4]
    return any(
        one.mention.formula is place.mention.formula and one.mention.clause.sides[0].op == "dots" for one in following
    )


def _is_first_of_a_list(place: Place) -> bool:
    """As the 2 of m = 2, 4 is."""
    following = place.sentence.mentions[place.position + 1 : place.position + 2]
    is_listed = (m.formula is place.mention.formula and m.clause.lead == "," and not m.clause.signs for m in following)
    return place.mention.clause.signs == ("=",) and any(is_listed) and following[0].clause.sides[0].op != "letter"


def _explaining(later: Site, site: Site) -> list[Fact]:
    """The definition of a symbol that the earlier formula uses, or a condition on it."""
    formula, clause = later.formula, later.clause
    with suppress(NotUnderstoodError, ExpansionError):
        if _is_first_of_a_list(later.place):
            return list(later.unusable(clause.sides[:1], "a list of values"))
        if (fact := binding(later)) is not None:
            [name] = fact.names
            used = {plain(letter) for side in site.clause.sides for letter in letters(side)}
            is_restated = formula.display and formula is not site.formula and site.table.defining(name)
            is_own_head = name == head_of(site, site.clause.sides[0])
            is_rival = fact.is_special_case and not later.place.is_premise and clause.sides[0].has("group")  # f(t) = 0
            if plain(name).split()[-1] in used and not (is_restated or is_own_head or is_rival):
                return [fact]
        elif clause.signs == ("=",) and clause.sides[0] == site.clause.sides[0]:
            return []  # another case
        elif later.place.role in ("where", "case") and not formula.display:
            condition = later.reader().condition(Expr("chain", clause.sides, " ".join(clause.signs)))
            return [later.fact(condition, SENTENCE)]
    return []
