"""Free symbols, and substitution that never captures one."""

from collections.abc import Iterator, Mapping
from itertools import count

from percproof.expr.tree import BINDERS, Expr, node, sym


def free_symbols(tree: Expr, bound: frozenset[str] = frozenset()) -> Iterator[Expr]:
    """Each occurrence of a free symbol, from left to right."""
    pending = [(tree, bound)]
    while pending:
        part, hidden = pending.pop()
        if part.op in BINDERS:
            pending += [(child, hidden) for child in part.args[:1:-1]]
            pending.append((part.args[1], hidden | {part.args[0].name}))
            continue
        if part.op == "sym" and part.name not in hidden:
            yield part
        if part.args:
            pending += [(child, hidden) for child in part.args[::-1] if child.free]


def free_names(*trees: Expr) -> set[str]:
    return set().union(*[tree.free for tree in trees])


def fresh(name: str, taken: set[str]) -> Expr:
    """A symbol like `name` that is not taken."""
    return sym(next(candidate for primes in count() if (candidate := name + "'" * primes) not in taken))


def substitute(tree: Expr, values: Mapping[str, Expr]) -> Expr:
    """Replace free symbols that have no indices, all at once."""
    if tree.free.isdisjoint(values):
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


def exchange(tree: Expr, values: Mapping[Expr, Expr]) -> Expr:
    """Replace whole subtrees, all at once and with no regard to binders."""
    return values[tree] if tree in values else tree.map(lambda child: exchange(child, values))


def rename(tree: Expr, old: str, new: str) -> Expr:
    """Rename a symbol everywhere, bound or free. The new name must not occur in the tree."""
    args = tuple(rename(child, old, new) for child in tree.args)
    return Expr("sym", args, new, tree.span) if tree.op == "sym" and tree.name == old else tree.with_args(*args)
