"""A formula that the text names as a standard one claims to equal it."""

from __future__ import annotations

from collections.abc import Sequence

from percproof.expr.binding import free_symbols
from percproof.expr.definitions import Definition
from percproof.expr.tree import Expr, rel
from percproof.knowledge.instances import atoms, in_order, named_use, summand
from percproof.knowledge.objects import StandardObject, formula, objects, placeless, spelling_of, written_as
from percproof.knowledge.roles import RoleClaim
from percproof.latex.spelling import is_bold, plain, stem
from percproof.prose.phrases import features
from percproof.prose.places import Place
from percproof.symbols.table import SymbolTable


def as_standard(definition: Definition, table: SymbolTable, place: Place) -> RoleClaim | None:
    head, body = definition.head, definition.body
    said = features("objects", place.words if place.sentence.has_words else place.sentence.preamble)
    written = written_as(definition.name, frozenset(() if "modified" in said else said)) if head.op == "call" else ()
    if table.defining(definition.name):
        return None
    named = [one for one in objects().values() if one.name in said and "modified" not in said]
    for known in (one for one in (*written, *named) if one.kind == "functional"):
        term, is_called_so = summand(body), known in written or stem(spelling_of(definition.name)) in known.heads
        if term and is_called_so and len(found := atoms(term)) == len(known.parameters):
            return _claim(known, term, named_use(known, "definition", in_order(head, found)), definition)
    if written:
        return _claim(written[0], body, head, definition)
    named = [one for one in named if one.kind in ("law", "function") and not one.is_of_vectors]
    facet = next((facet for facet in ("mgf", "entropy") if facet in said), "definition")
    if len(named) != 1 or not getattr(known := named[0], facet) or (head.op != "call" and facet != "entropy"):
        return None
    is_density = {"density", "mass"} & place.leading.keys() or plain(definition.name) in ("f", "p", "P")
    if known.kind == "law" and facet == "definition" and (not is_density or "partial density" in place.around):
        return None
    if known.kind == "function" and (head.args[2:] or plain(definition.name) in ("p", "P")):
        return None
    symbols = list(dict.fromkeys(free_symbols(body)))
    if body.has("call", "sum", "prod", "integral") or any(is_bold(one.name) or table.rank(one.name) for one in symbols):
        return None
    arguments = _matched(known, facet, symbols, head.args[1] if head.op == "call" and facet != "entropy" else None)
    return _claim(known, body, named_use(known, facet, arguments), definition) if arguments else None


def _claim(known: StandardObject, written: Expr, standard: Expr, definition: Definition) -> RoleClaim:
    statement = rel(written, "=", placeless(standard))
    return RoleClaim(statement, f'it is given as the standard formula of "{known.name}"', False, statement.free)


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
