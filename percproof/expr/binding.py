"""Free symbols, and substitution that never captures one."""

from collections.abc import Iterator, Mapping
from itertools import count

from percproof.expr.tree import BINDERS, Expr, node, sym


def free_symbols(tree: Expr, bound: frozenset[str] = frozenset()) -> Iterator[Expr]:
    """Each occurrence of a symbol that no binder of the tree binds, indices and function names included."""
    if tree.op in BINDERS:
        variable, body, *outer = tree.args
        yield from free_symbols(body, bound | {variable.name})
        for child in outer:
            yield from free_symbols(child, bound)
        return
    if tree.op == "sym" and tree.name not in bound:
        yield tree
    for child in tree.args:
        yield from free_symbols(child, bound)


def free_names(*trees: Expr) -> set[str]:
    return {symbol.name for tree in trees for symbol in free_symbols(tree)}


def fresh(name: str, taken: set[str]) -> Expr:
    """A symbol like `name` that is not taken."""
    return sym(next(candidate for primes in count() if (candidate := name + "'" * primes) not in taken))


def substitute(tree: Expr, values: Mapping[str, Expr]) -> Expr:
    """Replace free symbols that have no indices, all at once."""
    if not values:
        return tree
    if tree.op == "sym" and not tree.args:
        return values.get(tree.name, tree)
    if tree.op in BINDERS:
        return _under_binder(tree, values)
    if tree.op in ("diff", "antiderivative") and tree.args[1].name in values and not tree.args[1].args:
        # A derivative is taken first, and only then evaluated at the value.
        variable = tree.args[1]
        return _under_binder(node("subs", variable, tree, variable), values)
    return tree.map(lambda child: substitute(child, values))


def _under_binder(tree: Expr, values: Mapping[str, Expr]) -> Expr:
    variable, body, *outer = tree.args
    used = free_names(body)
    inner = {name: value for name, value in values.items() if name != variable.name and name in used}
    arriving = free_names(*inner.values())
    if variable.name in arriving:
        renamed = fresh(variable.name, arriving | used)
        body, variable = rename(body, variable.name, renamed.name), renamed
    return tree.with_args(variable, substitute(body, inner), *(substitute(child, values) for child in outer))


def rename(tree: Expr, old: str, new: str) -> Expr:
    """Rename a symbol everywhere, bound or free. The new name must not occur in the tree."""
    args = tuple(rename(child, old, new) for child in tree.args)
    return Expr("sym", args, new, tree.span) if tree.op == "sym" and tree.name == old else tree.with_args(*args)
