"""A formula that the text names as a standard one claims to equal it."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from percproof.expr.binding import free_symbols
from percproof.expr.definitions import Definition
from percproof.expr.tree import ONE, Expr, node, rel, sym
from percproof.knowledge.instances import DIMENSIONS, atoms, in_order, named_use, summand
from percproof.knowledge.objects import StandardObject, formula, objects, placeless, spelling_of, written_as
from percproof.knowledge.roles import Context, RoleClaim
from percproof.latex.spelling import is_bold, plain, stem
from percproof.prose.phrases import features


def as_standard(context: Context) -> RoleClaim | None:
    definition, table, place = context.definition, context.table, context.place
    if definition is None:
        return None
    head, body = definition.head, definition.body
    said = features("objects", place.words if place.sentence.has_words else place.sentence.preamble)
    written = written_as(definition.name, frozenset(() if "modified" in said else said)) if head.op == "call" else ()
    if table.defining(definition.name):
        return None
    if body.op == "prod" and "likelihood" in said:
        return _as_likelihood(context, body)
    named = [one for one in objects().values() if "modified" not in said and _is_named(one, said)]
    for known in (one for one in (*written, *named) if one.kind == "functional"):
        term, is_called_so = summand(body), known in written or stem(spelling_of(definition.name)) in known.heads
        if term and is_called_so and len(found := atoms(term)) == len(known.parameters):
            return _claim(known, term, named_use(known, "definition", in_order(head, found)))
    if written:
        return _claim(written[0], body, head)
    if "softmax" in said and "modified" not in said:
        return _as_softmax(definition)
    symbols = list(dict.fromkeys(free_symbols(body)))
    has_arrays = any(is_bold(one.name) or table.rank(one.name) or plain(one.name) == r"\Sigma" for one in symbols)
    named = [one for one in named if one.kind in ("law", "function") and one.is_of_vectors == has_arrays]
    facet = next((facet for facet in ("mgf", "entropy") if facet in said), "definition")
    if len(named) != 1 or not getattr(known := named[0], facet) or (head.op != "call" and facet != "entropy"):
        return None
    is_density = {"density", "mass"} & place.leading.keys() or plain(definition.name) in ("f", "p", "P")
    if known.kind == "law" and facet == "definition" and (not is_density or "partial density" in place.around):
        return None
    if known.kind == "function" and (head.args[2:] or plain(definition.name) in ("p", "P")):
        return None
    if body.has("call", "sum", "prod", "integral"):
        return None
    symbols = [one for one in symbols if not (has_arrays and one.name in DIMENSIONS)]
    arguments = _matched(known, facet, symbols, head.args[1] if head.op == "call" and facet != "entropy" else None)
    return _claim(known, body, named_use(known, facet, arguments)) if arguments else None


def _as_likelihood(context: Context, product: Expr) -> RoleClaim | None:
    """Each factor is the density of the one law that its sentence, or the one before, names."""
    sentence, (index, factor) = context.place.sentence, product.args[:2]
    words = f"{sentence.preamble} {sentence.text}"
    said = {*features("objects", words), *features("laws", words)}
    named = [one for one in objects().values() if one.kind == "law" and one.name in said]
    symbols = list(dict.fromkeys(one for one in free_symbols(factor) if one != index))
    data = [one for one in symbols if one.args == (index,)]
    if len(named) != 1 or len(data) != 1 or factor.has("call", "sum", "prod") or any(map(is_bold, factor.free)):
        return None
    arguments = _matched(named[0], "definition", symbols, data[0])
    return _claim(named[0], factor, named_use(named[0], "definition", arguments)) if arguments else None


def _is_named(known: StandardObject, said: Collection[str]) -> bool:
    return known.name in said or (known.is_of_vectors and any(name in said for name in known.named))


def _as_softmax(definition: Definition) -> RoleClaim | None:
    """One entry, from a single family of scores. With a temperature, or with scores spelt out, it claims nothing."""
    body, totals = definition.body, definition.body.find("sum")
    scores = {one.name for one in free_symbols(body) if one.args}
    if len(totals) != 1 or len(scores) != 1 or totals[0].args[2] != ONE or body.has("call") or body.op != "div":
        return None
    (index, _, _, size), score, known = totals[0].args, min(scores), objects()["softmax"]
    own = body.free - scores - size.free
    if len(own) != 1 or score.count("#") != 1 or not own <= definition.parameters:
        return None
    whole = named_use(known, "definition", [node("array", index, sym(score, index), size)])
    return _claim(known, body, node("at", whole, sym(min(own))))


def _claim(known: StandardObject, written: Expr, standard: Expr) -> RoleClaim:
    statement = rel(written, "=", placeless(standard))
    return RoleClaim(
        statement, f'it is given as the standard formula of "{known.name}"', False, statement.free, is_definition=True
    )


def _matched(known: StandardObject, facet: str, symbols: Sequence[Expr], variable: Expr | None) -> list[Expr]:
    """The author's symbol for each parameter: by its place in the head, by its usual letters, or as the last left."""
    needed = [name for name in known.parameters if name in formula(getattr(known, facet)).free]
    if len(needed) != len(symbols) or (variable is not None and variable not in symbols):
        return []
    found = {needed[0]: variable} if variable is not None else {}
    for name in (name for name in needed if name not in found):
        others = (one.letters for one in known.conventions if one.parameter == name)
        letters = " ".join([known.parameters[name], *others]).split()
        fitting = [one for one in symbols if plain(one.name) in letters and one not in found.values()]
        found |= {name: fitting[0]} if len(fitting) == 1 else {}
    left = [one for one in symbols if one not in found.values()]
    return [found.get(name) or left[0] for name in needed] if len(left) < 2 else []
