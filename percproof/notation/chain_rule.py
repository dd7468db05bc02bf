"""What a chain rule says of quantities that have no formula: what each depends on, and how its factors are laid out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from percproof.expr.binding import free_names
from percproof.expr.tree import Expr, fn, node
from percproof.latex.spelling import is_bold, is_capital, stem
from percproof.notation.base import BaseReader

OTHER_PATHS = "in other ways too"


def through_intermediates(reader: BaseReader, left: Expr, right: Expr) -> None:
    """In ∂L/∂w = ∂L/∂z ∂z/∂w, an L of which nothing more is known depends on w only through z."""
    outer = _derivative(left)
    if outer is None or (name := outer.args[0].name) not in reader.dependent or _is_known(reader, name):
        return
    start = outer.args[1]
    others = [variable for variable in reader.dependent[name] if variable != start]
    if not others or start not in reader.dependent[name] or outer in right.walk():
        return
    if _has_other_path(reader, stem(name), {stem(other.name) for other in others}, start):
        return
    summed = {total.args[0]: total.args[3] for total in right.find("sum")}
    for other in others:
        # One entry of a layer is the only path only if it is the one that the variable belongs to.
        is_only_path = free_names(*other.args) <= start.free | {index.name for index in summed}
        if not (is_only_path and _depends(reader, other, start, {name})):
            return
    reader.guesses.append(f"${stem(name)}$ may depend on ${stem(start.name)}$ {OTHER_PATHS}")
    reader.dependent[name] = [_whole(other, summed) for other in others]


def _has_other_path(reader: BaseReader, quantity: str, through: set[str], start: Expr) -> bool:
    """Elsewhere it is differentiated by something that depends on `start` too, and is on none of these paths."""
    pairs = reader.vocabulary.derivatives
    for other in {by for of, by in pairs if of == quantity} - through - {stem(start.name)}:
        formulas = [name for name in reader.table.store.ever_defined if stem(name) == other]
        uses = {
            stem(part) for name in formulas for known in reader.table.definitions(name) for part in known.ingredients
        }
        uses |= {by for of, by in pairs if of == other}
        is_on_a_path = uses & through or any((one, other) in pairs for one in through)
        if stem(start.name) in uses and not is_on_a_path:
            return True
    return False


def _derivative(tree: Expr) -> Expr | None:
    tree = tree.args[1] if tree.op == "subs" and tree.args[0] == tree.args[2] else tree
    return tree if tree.op == "diff" else None


def _is_known(reader: BaseReader, name: str) -> bool:
    is_described = bool(reader.table.remarked(name, "function of")) or name in reader.vocabulary.called
    return is_described or name in reader.table.store.ever_defined


def _depends(reader: BaseReader, quantity: Expr, start: Expr, seen: set[str]) -> bool:
    if reader.table.defining(quantity.name):
        formula = reader.table.expanded(quantity)
        uses = {symbol for symbol in formula.find("sym") if symbol.name == start.name}
        return bool(uses) and (not quantity.args or all(quantity.args[0] in use.args for use in uses))
    variables = reader.dependent.get(quantity.name, []) if quantity.name not in seen else []
    return any(one == start or _depends(reader, one, start, seen | {quantity.name}) for one in variables)


def _whole(variable: Expr, summed: dict[Expr, Expr]) -> Expr:
    for index in variable.args:
        variable = node("array", index, variable, summed[index]) if index in summed else variable
    return variable


def with_rows(reader: BaseReader, tree: Expr) -> Expr:
    """A gradient before a Jacobian or a matrix is a row, as numerator layout has it."""
    if not tree.has("diff"):
        return tree
    tree = tree.map(lambda part: with_rows(reader, part))
    return tree.with_args(*_turned(reader, tree.args)) if tree.op in ("mul", "dot") else tree


def _turned(reader: BaseReader, factors: Sequence[Expr]) -> Iterator[Expr]:
    for factor, following in zip(factors, [*factors[1:], node("none")], strict=True):
        after = _ranks(reader, following)
        is_matrix = after == (1, 1) or (following.op == "sym" and _rank(reader, following) == 2)
        yield fn("transpose", factor) if is_matrix and _ranks(reader, factor) == (0, 1) else factor


def _ranks(reader: BaseReader, tree: Expr) -> tuple[int, ...]:
    """Those of a symbol that is differentiated in numerator layout, and of the variable."""
    derivative = _derivative(tree)
    is_plain = derivative is not None and not derivative.name and all(part.op == "sym" for part in derivative.args)
    return tuple(_rank(reader, part) for part in derivative.args) if derivative and is_plain else ()


def _rank(reader: BaseReader, symbol: Expr) -> int:
    return reader.table.rank(symbol.name) or is_bold(symbol.name) * (1 + is_capital(symbol.name))
