"""Finds the slips of a clause, and puts them on its steps."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from percproof.expr.definitions import ExpansionError
from percproof.expr.tree import Expr, rel
from percproof.goals import Variable
from percproof.latex.spelling import NotUnderstoodError, is_letter, spell
from percproof.latex.syntax import NONE
from percproof.prose.phrases import features
from percproof.prose.places import Place, places
from percproof.prose.sentences import Sentence
from percproof.prose.statements import UNSTATED
from percproof.slips.lines import Survey
from percproof.slips.rules import slips_in
from percproof.slips.slip import Slip
from percproof.steps.sites import Site, span_of
from percproof.steps.step import Step
from percproof.symbols.clashes import declared_clash

_SAME_SHAPE = ("=", ":=", r"\leftarrow")


def with_slips_of_form(survey: Survey, sentences: Sequence[Sentence], steps: Sequence[Step]) -> list[Step]:
    """The steps of the first sentence, with what the rules find in it."""
    sentence, result = sentences[0], list(steps)
    for position, mention in enumerate(sentence.mentions if sentence.directive in ("", "claim") else ()):
        is_excused = mention.order is not None and mention.order.keyword != "claim"
        if not is_excused and (line := survey.line(mention)) and (slips := slips_in(line)):
            place = places(sentence, *sentences[1:2])[position]
            is_problem = place.is_solved or place.is_exercise or place.is_option or place.is_premise
            slips = [slip for slip in slips if not (place.is_disowned or (slip.needs_claim and is_problem))]
            result = marked(place, slips, result) if slips else result
    return result


def marked(place: Place, slips: Sequence[Slip], steps: Sequence[Step]) -> list[Step]:
    """Each slip goes to the first step that holds it. A clause with no step, as a lone expression is, gets one."""
    (start, end), result = place.span, list(steps)
    own = [at for at, step in enumerate(steps) if step.span[0] < end and start < step.span[1]]
    if not own:
        own, result = [len(steps)], [*steps, Step((start, max(end, slips[0].span[1])), "condition")]
    for slip in slips:
        at = next((at for at in own if result[at].span[0] <= slip.span[0] < result[at].span[1]), own[-1])
        step = result[at]
        result[at] = replace(step, slip=step.slip or slip, role="condition" if step.role == "label" else step.role)
    return result


def clashes(site: Site) -> list[Slip]:
    """To be asked before the clause is taken in, since a definition makes its symbol start afresh."""
    found = list(_clashes(site)) if site.place.is_step else []
    return [] if found and site.place.is_disowned else found


def _names(part: Expr) -> Iterator[str]:
    """Those under which the table may know a letter, with or without its scripts."""
    if part.op == "letter":
        yield from (part.name + indices for indices in ("", "_{#}", "^{(#)}"))
    elif is_letter(part.args[0]):
        with suppress(NotUnderstoodError):
            yield from (spell(part), spell(part.with_args(*part.args[:2], NONE)))


def _is_about_any(site: Site, names: set[str]) -> bool:
    """In "Ax, for a matrix A and a vector x", the sizes that were given before do not apply."""
    lone = {one.clause.sides[0].name for one in site.place.sentence.mentions if not one.clause.signs}
    said = (fact.content for name in sorted(names) for fact in site.store.about(name) if fact.born == site.store.now)
    is_sized = any(isinstance(one, Variable) and one.shape and UNSTATED not in one.shape for one in said)
    return not (site.clause.signs or is_sized) and all(name in lone for name in names if site.table.rank(name))


def _clashes(site: Site) -> Iterator[Slip]:
    """A clause that goes on in words, or is a diagram of arrows, may say what its sides do not."""
    clause, table = site.clause, site.table
    if clause.words or r"\to" in clause.signs or not any(side.args for side in clause.sides):
        return
    names = {name for side in clause.sides for part in side.find("letter", "script") for name in _names(part)}
    if not any(map(table.rank, sorted(names))) or _is_about_any(site, names):
        return
    clash_in = partial(declared_clash, table=table, are_square="square" in features("slips", site.place.sentence.text))
    before: Expr | None = None
    for sign, side in zip(("", *clause.signs), clause.sides, strict=True):
        tree = None
        with suppress(NotUnderstoodError, ExpansionError):
            tree = site.reader().read(side) if side.op not in ("none", "unread") else None
            clash = tree and clash_in(tree)
            if tree and not clash and before and sign in _SAME_SHAPE:
                clash = clash_in(rel(before, "=", tree))
            if clash:
                yield Slip(span_of(site.formula, side, side), clash, is_certain=True)
                tree = None
        before = tree
