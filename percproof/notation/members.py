"""A set that cannot be listed stands as any finite one, whose members are numbered from 1.

What holds for every finite set holds for the author's. What fails may still hold for theirs, so it is a guess.
"""

from __future__ import annotations

from collections.abc import Sequence, Set

from percproof.expr.binding import exchange, fresh, substitute
from percproof.expr.tree import Expr, node, sym
from percproof.latex.spelling import NotUnderstoodError, core, is_bold, is_capital, letters, plain, spell
from percproof.notation.base import BaseReader

UNLISTED = "it is not known which members the set has"


def label_of(reader: BaseReader, collection: Expr) -> str:
    try:
        text = spell(collection)
    except NotUnderstoodError:
        if not collection.span:
            raise
        text = " ".join(reader.formula.tex[slice(*collection.span)].split())
    return text.replace("#", "")


def size(label: str) -> Expr:
    return sym(f"|{label}|")


def doubt_a_moving_set(reader: BaseReader, names: Set[str]) -> None:
    """Its stand-in is the same whatever the values of the letters in its name."""
    varied = (letters(by) for part in reader.habits.find("derivative") for by in part.args[1:])
    if names & reader.bound.union(*varied):
        reader.unsure.append("a set depends on a variable, in a way that is not followed")


def read_variable(reader: BaseReader, syntax: Expr) -> Expr:
    with reader.binding(core(syntax).name):
        variable = reader.read(syntax)
    if variable.op != "sym":
        raise NotUnderstoodError("only a symbol can be the variable here", syntax)
    return variable.with_span(None)


def as_plain(reader: BaseReader, variable: Expr, body: Expr) -> tuple[Expr, Expr]:
    """A binder takes no indices, so a variable such as z_j gets another name."""
    if not variable.args:
        return variable, body
    name = fresh(variable.name.replace("#", r"\ast"), reader.taken(body))
    body = exchange(body, {variable: name})
    expanded = reader.table.expanded(body)
    for other in expanded.find("sym"):
        is_whole = plain(other.name) == plain(variable.name) and not other.args and other != name
        if is_whole or other == variable or (other.name == variable.name and _runs(other, expanded)):
            reader.doubt(f"other symbols may depend on the variable ${plain(variable.name)}$")
    return name, body


def _runs(symbol: Expr, body: Expr) -> bool:
    """Whether a sum or a product in the body takes it through its family."""
    return any(part.args[0].name in symbol.free for part in body.find("sum", "prod", "array"))


def at_member(reader: BaseReader, body: Expr, variables: Sequence[Expr], label: str, index: Expr) -> Expr:
    """The body, with the variables at the member that has this number."""
    for place, written in enumerate(variables):
        variable, body = as_plain(reader, written, body)
        rank = reader.table.rank(written.name) or is_bold(written.name) * (1 + is_capital(written.name))
        letter = ("m", r"\mathbf{m}", r"\mathbf{M}")[min(rank, 2)] + "'" * place
        member = sym(f"{letter}_{{#,{label}}}", index)
        is_called = any(call.args[0] == variable for call in body.find("call"))
        is_implicit = reader.dependent or any(
            variable.name in d.ingredients for d in reader.table.definitions_for(body)
        )
        if (rank or is_implicit) and not is_called:
            body = node("subs", variable, body, member)
        else:
            body = substitute(body, {variable.name: member})
    return body
