"""The objective of an optimisation problem, and its constraints."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from msgspec.structs import replace

from percproof.expr.tree import Expr, node
from percproof.latex.spelling import NotUnderstoodError, core, is_group, is_letter, items, letters
from percproof.latex.syntax import Clause
from percproof.notation.ranges import clauses_of
from percproof.notation.reader import Reader
from percproof.prose.phrases import grammar
from percproof.prose.places import Place
from percproof.steps.sites import Site, span_of
from percproof.steps.step import Step

_SENSES = {"min": "minimise", "max": "maximise"}
_ENTRYWISE = {r"\succeq": ">=", r"\preceq": "<="}
_MISPRINT = "an objective has no relation in it: this sign looks like an OCR slip for the bracket of an inner product"


def objective(site: Site) -> list[Step]:
    """The steps of the clause, if it is an objective."""
    clause, before = site.clause, site.place.mention.before
    body, variables = clause.sides[0], tuple[Expr, ...]()
    terms = body.args if body.op == "add" else (body,)
    is_subjected = grammar(r"[\s,]*(?!<and>)<constraint>").match(site.place.mention.after)
    is_posed = site.formula.display or is_subjected
    if terms[0].op == "big" and terms[0].name in ("min", "max", "argmin", "argmax") and is_posed:
        sense, variables = _SENSES[terms[0].name[-3:]], items(terms[0].args[1])
        indices = {name for script in body.find("script") for name in letters(script.args[1])}
        if all(variable.name in indices & {*site.setting.vocabulary.indices} for variable in variables) and variables:
            return []
        body = body.with_args(terms[0].args[0], *terms[1:]) if terms[1:] else terms[0].args[0]
        # In "max W(a) = ...", what is named is still a function of the variables, and so not the maximum's value.
        if clause.signs == ("=",) and not terms[1:] and variables and _is_named(body, clause.sides[1], variables):
            clause, body = replace(clause, signs=()), clause.sides[1]
    elif terms[0].op == "row" and (word := terms[0].args[0]).op == "word" and word.name in _SENSES and is_subjected:
        # Without its variables, as in a linear program, it is not the maximum of what follows it.
        rest = terms[0].args[1:]
        first = Expr("row", rest, "", terms[0].span) if rest[1:] else rest[0]
        sense, body = _SENSES[word.name], body.with_args(first, *terms[1:]) if terms[1:] else first
    elif clause.signs or not (asked := [one for one in _SENSES.values() if grammar(rf"<{one}>\W*$").search(before)]):
        return []
    else:
        sense = asked[0]
    span, reader = span_of(site.formula, clause.sides[0], clause.sides[-1]), site.reader()
    misprint = _lost_bracket(reader, body, clause.signs, clause.sides[-1])
    if clause.signs and misprint is None:
        return []
    steps = [Step(span, "condition", _MISPRINT, misprint=misprint[1])] if misprint else []
    try:
        named = [reader.read(v.args[0] if v.op == "chain" else v) for v in variables]
        tree = node(sense, reader.read(misprint[0] if misprint else body), *named).with_span(span)
    except NotUnderstoodError:
        tree = None
    steps.append(Step(span, "objective", "the objective of an optimisation problem", tree))
    below = [one for one in variables if one.op == "chain" and one.name in ("<=", ">=")]  # as in max over a ≥ 0
    return [*steps, *(_constraint(site, one.args[0], one.name, one.args[1]) for one in below)]


def is_a_range(clause: Clause) -> bool:
    """As "i = 1, ..., n" and "i ∈ S" are. It says which constraints there are, and is not one of them."""
    is_listed = clause.signs == ("=",) and clause.sides[1].op == "num"
    is_index = is_letter(clause.sides[len(clause.signs) > 1], *"ijklmnst")
    return is_index and (is_listed or clause.signs in ((r"\in",), ("<=", "<=")))


def constraints(site: Site, own: Sequence[Place]) -> Iterator[Step]:
    """Each link of the clause. In "a, b ≥ 0" the symbols that are listed before it have the same bound."""
    clause = site.clause
    for part in clauses_of(Expr("chain", clause.sides, " ".join(clause.signs))):
        for (left, right), sign in zip(pairwise(part.args), part.name.split(), strict=False):
            if not is_a_range(Clause(part.args, tuple(part.name.split()), clause.span)):
                yield _constraint(site, left, sign, right)
    for after, before in pairwise(one.mention for one in own[site.place.position :: -1]):
        side = before.clause.sides[0]
        is_listed = before.formula is site.formula and after.clause.lead == "," and not before.clause.signs
        if not (is_listed and len(clause.signs) == 1 and side.op == clause.sides[0].op == "script"):
            break
        yield replace(_constraint(site, side, clause.signs[0], clause.sides[1]), span=span_of(site.formula, side, side))


def bounds(site: Site, own: Sequence[Place]) -> Iterator[Step]:
    """Those that a declaration gives. They are no steps, but a subject may need them as conditions."""
    if site.clause.signs[0][0] in "<>" or is_group(site.clause.sides[1], "()", "[]"):
        yield from (replace(one, role="label") for one in constraints(site, own) if one.tree is not None)


def _constraint(site: Site, left: Expr, sign: str, right: Expr) -> Step:
    step = Step(span_of(site.formula, left, right), "constraint", "a constraint")
    with suppress(NotUnderstoodError):
        step.tree = site.reader().relation(left, _ENTRYWISE.get(sign, sign), right)
    return step


def optimised(site: Site, syntax: Expr) -> Expr | None:
    """The problem of an arg min or an arg max over lone symbols."""
    first, *others = syntax.args if syntax.op == "add" else (syntax,)
    if first.op != "big" or first.name not in ("argmin", "argmax"):
        return None
    body, reader = syntax.with_args(first.args[0], *others) if others else first.args[0], site.reader()
    variables = [
        one.args[0] if one.name == r"\in" and core(one.args[1]).name == r"\mathbb{R}" else one
        for one in items(first.args[1])
    ]
    try:
        named = [reader.read(one) for one in variables]
        return (
            node(_SENSES[first.name[-3:]], reader.read(body), *named) if all(one.op == "sym" for one in named) else None
        )
    except NotUnderstoodError:
        return None


def _is_named(name: Expr, body: Expr, variables: tuple[Expr, ...]) -> bool:
    is_call = name.op == "row" and len(name.args) == 2 and name.args[1].op == "group"
    is_extreme = any(part.name in ("min", "max", "argmin", "argmax") for part in body.find("big"))
    return is_call and not is_extreme and bool(letters(variables[0]) & letters(body))


def _lost_bracket(
    reader: Reader, body: Expr, signs: tuple[str, ...], rest: Expr
) -> tuple[Expr, tuple[tuple[int, int], str]] | None:
    r"""`\sum a_i a_j \leq u_i \cdot u_j` for `\sum a_i a_j \langle u_i, u_j \rangle`: the right side uses indices
    that are bound on the left. Returns the body as it was meant, and the change to the text."""
    if signs not in (("<=",), ("<",)) or rest.op != "times" or rest.name != r"\cdot":
        return None
    path, bound = tuple[int, ...](), set[str]()
    while (inner := body.at_path(path)).op in ("add", "neg", "big") or (
        inner.op == "row" and inner.args[-1].op == "big"
    ):
        if inner.op == "big":
            bound |= {part.name for part in inner.args[1].walk()}
        path += (0,) if inner.op == "big" else (len(inner.args) - 1,)
    used = {core(part.args[1]).name for part in rest.find("script")}
    first, second = (reader.span(operand) for operand in rest.args)
    end = reader.span(inner)
    if not (used and used <= bound and first and second and end):
        return None
    product = Expr("group", rest.args, "<>", rest.span)
    meant = body.replaced(
        path, Expr("row", (*(inner.args if inner.op == "row" else (inner,)), product), "", inner.span)
    )
    u, v = (reader.formula.tex[slice(*operand.span)] for operand in rest.args if operand.span)
    return meant, ((end[1], second[1]), rf" \langle {u}, {v} \rangle")
