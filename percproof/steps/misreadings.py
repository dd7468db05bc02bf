"""Signs that a step which fails was not understood. Each is a reason for its result, and lowers its score."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from percproof.expr.binding import free_names
from percproof.expr.definitions import Definition
from percproof.expr.tree import EXPECTATIONS, INFINITY, Expr, fn, sym
from percproof.facts.store import LASTING, Equation, Fact
from percproof.goals import Variable
from percproof.latex.spelling import core, factors, is_capital, is_group, is_letter, letters, plain, stem, unbold
from percproof.notation.ellipses import PATTERN
from percproof.prose.phrases import grammar
from percproof.prose.statements import Remark
from percproof.steps.anatomy import Anatomy
from percproof.steps.claims import Claim
from percproof.symbols.inference import Slice

_RUN = re.compile(r"\\(?:begin|end|label|tag|text\w*|mathrm|operatorname) ?\{[^{}]*\}|\\[A-Za-z]+|([a-z]{4,})")
_ORDERS = ("<", "<=", ">", ">=")
_DENSITIES = ("p", "q", "P")
_EARLIER = 6  # clauses


def misreadings(claim: Claim, part: Slice) -> Iterator[str]:
    yield from _other_notation(claim, part)
    if claim.role is None and claim.read.tree.op == part.expanded.op == "rel":
        yield from _unstated_meaning(claim, part)


def _other_notation(claim: Claim, part: Slice) -> Iterator[str]:
    """Notation that was read as arithmetic, and often is none."""
    clause, written = claim.site.clause, claim.read.tree
    if not written.free and {r"\ll", r"\gg"} & set(clause.signs):
        yield "a doubled angle may shift the bits of a number"
    if len(clause.sides) > 1 and all(_is_cycle(one) for side in clause.sides[-2:] for one in factors(side)):
        yield "digits in brackets may be the cycles of a permutation"
    for word in filter(None, (run[1] for run in _RUN.finditer(claim.site.formula.tex, *clause.span))):
        if list(word) != sorted(word) and re.search("[aeiou]", word) and len(set(word) & written.free) > 2:
            yield f"${word}$ may be one name, and not a product"
    for first, second in (pair for side in clause.sides for row in side.find("row") for pair in pairwise(row.args)):
        if is_letter(first) and is_group(second, "()") and second.args == (first,):
            yield f"${first.name}$ may name both a function and its argument"
    binders = (one for side in clause.sides for one in side.find("big", "integral"))
    if not part.is_standard and any(_is_over_unstated_range(one, clause.sides) for one in binders):
        yield "a sum or an integral without limits may run over a range that is not stated"
    for known in (one for one in part.reading.definitions if one.head.op == "call" and one.name in _DENSITIES):
        uses = (call.args[1:] for call in written.find("call") if call.args[0].name == known.name)
        is_other = any(all(one.op == "sym" and one not in known.head.args for one in own) for own in uses)
        if is_other and "statistics" in claim.site.setting.vocabulary.topics:
            yield f"${known.name}$ of other variables may be another density"


def _unstated_meaning(claim: Claim, part: Slice) -> Iterator[str]:
    """Symbols of which the text has more in mind than their definitions or their defaults."""
    written, tree, definitions = claim.read.tree, part.expanded, part.reading.definitions
    barred = free_names(*(one for one in tree.find("fn") if one.name == "abs")) - _declared(part)
    for name in sorted(filter(is_capital, map(stem, barred))) if tree.name == "=" else ():
        yield f"bars round ${name}$ may mean a determinant, or the size of a set"
    families = {one.name for one in definitions if one.head.op == "sym" and one.head.args}
    for side in (one for one in written.args if one.op == "sym" and one.name in families & tree.free):
        yield f"only some members of ${stem(side.name)}$ have a formula"
    for name in sorted(name for name in tree.free if f"\\bar{{{name}}}" in tree.free):
        yield f"a bar on ${name}$ may make its conjugate"
    if any(_has_bare_e(power.args[1]) for power in written.find("pow")):
        yield "an $e$ in an exponent may be a whole number"
    for fact in (one for one in part.facts if isinstance(one.content, Definition) and one.source == "text"):
        (name,) = fact.names
        if any(_supersedes(later, fact, part) for later in claim.site.store.facts.get(name, ())):
            yield f"${stem(name)}$ may have had a new meaning since its formula"
    if tree.name in _ORDERS and not tree.has(*EXPECTATIONS) and any(one.law for one in part.reading.variables):
        yield "a bound on a random variable may be an event"
    for body, variable in (one.args for one in written.find("diff")):
        points = body.free if body.op == "call" and variable.name not in body.free else ()
        if variable.name in map(plain, points):
            yield "a derivative may be taken first, and its argument put in after"
    if claim.first and written.has("diff") and claim.site.place.role != "claim":
        varied = free_names(*(one.args[0] for one in written.args[0].find("diff")))
        solved = (one for one in definitions if one.name in varied & written.args[1].free)
        if any(stem(name) in ("C", "c") for one in solved for name in one.ingredients - written.free):
            yield "it may be a new differential equation, and not one for the solution before it"


def unstated_roles(step: Anatomy) -> Iterator[str]:
    """What a reader would take a symbol for, although nothing that we understood says so."""
    tree, part, place = step.part.expanded, step.part, step.claim.site.place
    if tree.has("diff") and any("'" in name for name in tree.free):
        yield "a prime may be a derivative"
    if any(one.args[1].has("antiderivative") or sym("C") in one.args[1].args for one in tree.find("pow")):
        yield "a constant of integration in an exponent may change"
    plain = {variable.name for variable in part.reading.variables if variable.shape and not variable.traits}
    products = [pair for one in tree.find("mul") for pair in pairwise(one.args)]
    for name in sorted(name for name in plain & tree.free if unbold(name) in ("Q", "U", "V")):
        is_topic = "orthogonality" in step.claim.site.setting.vocabulary.topics
        is_gram = (fn("transpose", sym(name)), sym(name)) in products
        if is_topic or (is_gram and not any(sym(name) in one.args for one in tree.find("add"))):
            yield f"${name}$ may be orthogonal"
    if tree.has("order") and set(step.one_sided) - free_names(*tree.find("order")) - step.described:
        yield "it may be expanded round a point that is not stated"
    samples = {stem(name) for name in free_names(*tree.find("sum")) if "#" in name}
    if any(name.startswith(("s_{", "S_{")) and {*name[3:-1].split()} <= samples for name in step.one_sided):
        yield "an s that is labelled with a sample may be its spread"
    summands = (one.args[1] for one in tree.find("sum") if one.args[1].op == "sym")
    if any(stem(one.name) in ("p", "q", r"\pi") for one in summands) and step.names[0] != step.names[1]:
        yield "probabilities may sum to 1"
    for variable, body, *ends in (one.args for one in tree.find("integral")):
        if any(INFINITY in end.walk() for end in ends) and (body.has("call") or variable.name not in body.free):
            yield "a function may be a density, or 0 outside some range"
    series = (one.args[1] for one in tree.find("sum") if one.args[3] == INFINITY)
    if step.claim.first and any(symbol.args for body in series for symbol in body.find("sym")):
        left, right = step.claim.read.tree.args[-2:]
        if left.op not in ("diff", "sym", "call") or not right.has("sum"):
            yield "it may be an equation for the coefficients of a series"
    for mention in place.sentence.mentions[:12] if tree.free else ():
        first = mention.clause.sides[0]
        is_pair = not mention.clause.signs and is_group(first, "()", "[]", "[)", "(]") and len(first.args) == 2
        if is_pair and grammar(r"<located>\s*$").search(mention.before):
            yield "it may be meant only at the point or on the interval that its sentence names"
    if PATTERN in step.claim.read.usage.guesses and not tree.free and "data" in place.around:
        yield "the dots may stand for data"
    said = [fact.content for fact in part.facts]
    built = {known.name for known in said if isinstance(known, Definition) and known.ingredients}
    for known in said:
        if isinstance(known, Variable) and known.name in built and set(known.traits) - {"square", "random"}:
            yield f"what is said of ${known.name}$ was not carried over to its parts"


def unused_condition(claim: Claim, part: Slice, related: Sequence[Equation]) -> str:
    """A relation that its sentence has stated of its symbols, and that none of its facts comes from."""
    place, tree = claim.site.place, claim.read.tree
    used = {fact.origin for fact in (*part.facts, *(one.fact for one in related))}
    own = {name for side in place.mention.clause.sides for name in letters(side)} & set(map(stem, tree.free))
    for mention in place.sentence.mentions[max(0, place.position - _EARLIER) : place.position]:
        clause, formula = mention.clause, mention.formula
        signs = set(clause.signs) - {"=", ":=", r"\in", r"\to", r"\sim", *(() if tree.name == "=" else _ORDERS)}
        about = {core(one).name for side in clause.sides for one in side.find("letter")}
        if signs and not formula.display and about <= own and formula.source_span(*clause.span)[0] not in used:
            return f"it may rest on ${formula.tex[slice(*clause.span)].strip()}$, which percproof could not use"
    return ""


def _supersedes(later: Fact, definition: Fact, part: Slice) -> bool:
    """Another formula that has lapsed, or words that say what the symbol is, long after its formula."""
    said = later.content
    if isinstance(said, Definition) and said.parameters:
        return later not in part.facts and later.born.sentence > definition.born.sentence and not later.implicit
    is_introduced = isinstance(said, Remark) and said.kind == "note" and later.reach == LASTING
    return is_introduced and later.born.paragraph > definition.born.paragraph + 1


def _declared(part: Slice) -> set[str]:
    return {name for fact in part.facts if isinstance(fact.content, Variable) for name in fact.names}


def _has_bare_e(tree: Expr) -> bool:
    if tree.op == "const":
        return tree.name == "e"
    return any(map(_has_bare_e, tree.args[tree.op == "pow" :]))


def _is_cycle(factor: Expr) -> bool:
    digits = factor.args[0].name if is_group(factor, "()") and len(factor.args) == 1 else ""
    return digits.isdecimal() and len(set(digits) - {"0"}) == len(digits)


def _is_over_unstated_range(binder: Expr, sides: Sequence[Expr]) -> bool:
    """As a sum over a set that its terms do not mention is, and an integral whose variable is in no other side."""
    if binder.op == "big":
        lower = binder.args[1]
        return binder.name == "sum" and is_letter(lower) and is_capital(lower.name) and binder.args[2].op == "none"
    variable = letters(binder.args[3])
    others = [side for side in sides if not side.has("integral")]
    is_open = binder.args[1].op == binder.args[2].op == "none"
    return is_open and bool(variable and others) and not any(variable & letters(side) for side in others)
