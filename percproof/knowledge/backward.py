"""A step of a backward pass claims to be the chain rule for the forward equations before it.

The loss needs no formula. Its gradient by the later quantity is arbitrary, and it depends on the earlier one only
through that. So the layers may be numbered by a letter, as in z^{l+1} = W^{l+1} σ(z^l).
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec import Struct

from percproof.expr.binding import free_names, free_symbols, fresh, substitute
from percproof.expr.definitions import derivative_at
from percproof.expr.tree import ONE, Expr, fn, node, sym
from percproof.goals import Variable
from percproof.knowledge.roles import Context, RoleClaim, Variant, unplaced
from percproof.knowledge.unknowns import name_of, rewritten, shift_of, shifted
from percproof.latex.spelling import is_bold, is_capital
from percproof.notation.chain_rule import OTHER_PATHS
from percproof.prose.statements import UNSTATED

_MOST_EQUATIONS = 4  # between the two quantities
_SLOPE = r"\check{g}"  # of the loss, by the later quantity
_Layer = tuple[str, tuple[Expr, ...]]  # a name, with the indices that are not those of an entry


class _Network(Struct, frozen=True):
    equations: Sequence[Expr]  # newest first
    letters: frozenset[str]  # those that number layers

    @property
    def names(self) -> set[str]:
        return free_names(*self.equations) - self.letters

    def is_entry(self, index: Expr) -> bool:
        return index.op == "sym" and index.name not in self.letters

    def layer(self, member: Expr) -> _Layer:
        return member.name, tuple(_tidied(index) for index in member.args if not self.is_entry(index))

    def unfolded(self, tree: Expr, start: _Layer, depth: int = _MOST_EQUATIONS) -> Expr:
        """With the formula of each quantity that is computed from the start."""

        def change(part: Expr) -> Expr | None:
            if part.op == "diff" and part.args[0].op == "call" and part.args[0].args[1:] == part.args[1:]:
                point = self.unfolded(part.args[1], start, depth)
                return part if point == part.args[1] else derivative_at(part.args[0].args[0], point)
            if part.op != "sym" or self.layer(part) == start or not depth:
                return None
            body = _instance(self.equations, part)
            whole = body and self.unfolded(body, start, depth - 1)
            return whole.with_span(part.span) if whole and start in map(self.layer, free_symbols(whole)) else None

        return rewritten(tree, change)


def as_backward_step(context: Context) -> RoleClaim | None:
    line, table = context.line, context.table
    if not line.is_equation or line.place.is_premise:
        return None
    lines = [one.tree for one in context.remembered if one.is_equation and one.start is None]
    names = [unplaced(one) for one in lines if one.args[0].op == "sym" and _derivative(one.args[1])]
    tree = rewritten(line.tree, lambda part: _instance(names, part) if part.op == "sym" else None)
    if not (derivatives := list(_derivatives(tree))):
        return None
    forward = [unplaced(one) for one in lines if one.args[0].op == "sym" and not one.has("diff")]
    forward = [one for one in forward if one.free.isdisjoint(name_of(named.args[0]) for named in names)]
    shifts = (shift_of(index) for one in (tree, *forward) for member in one.find("sym") for index in member.args)
    network = _Network(forward, frozenset(shift[0] for shift in shifts if shift and all(shift)))
    variables = {network.layer(one.args[1]): one.args[1] for one in derivatives}
    starts = [one for one in variables if all(_leads_to(network, one, other) for other in variables.values())]
    losses = {one.args[0] for one in derivatives if _instance(forward, one.args[0]) is None or not one.args[0].args}
    losses -= set(variables.values())
    is_layered = any(network.letters & one.free for one in variables.values())
    if len(starts) != 1 or len(losses) > 1 or len(variables) != 1 + len(losses):
        return None
    if not is_layered and (not losses or table.definitions(name_of(min(losses, key=repr)))):
        return None  # its definitions say it all
    end = next((member for layer, member in variables.items() if layer != starts[0]), None)
    statement, across = (_chained(context, network, tree, starts[0], end, is_turned=one) for one in (False, True))
    if statement is None or across is None:
        return None
    known = free_names(*forward, *derivatives, *(size for one in tree.find("sum") for size in one.args[2:]))
    has_jacobian = any(one.args[0] not in losses and _is_array(context, one.args[0]) for one in derivatives)
    held = free_names(*(one.args[0] for one in forward), *variables.values()) & statement.free
    return RoleClaim(
        statement,
        "it must follow from the forward equations, by the chain rule",
        tree.free <= known and not has_jacobian and not _has_other_path(network, starts[0], end),
        frozenset(held),
        problem=tuple(
            one for one in context.earlier if one.place.sentence is line.place.sentence and one.tree in forward
        ),
        settles=OTHER_PATHS,
        is_unconditional=True,
        variables=_arrays(context, network, statement, end),
        variants=(Variant(across, excuse="its gradients may be laid out as rows"),) * (across != statement),
    )


def _chained(
    context: Context, network: _Network, tree: Expr, start: _Layer, end: Expr | None, *, is_turned: bool
) -> Expr | None:
    def slope(member: Expr) -> Expr:
        entry = [index for index in member.args if network.is_entry(index)]
        return sym(_SLOPE + f"_{{{','.join('#' * len(entry))}}}" * bool(entry), *entry)

    def loss(end: Expr) -> Expr:
        taken = {one.name for one in node("row", tree, *network.equations).find("sym")}
        indices = {one: fresh(one.name, taken) for one in end.args if network.is_entry(one)}
        member = end.with_args(*(indices.get(one, one) for one in end.args))
        value = network.unfolded(unplaced(member), start)
        total = node("mul", fn("transpose", slope(member)) if rank else slope(member), value)
        total = fn("trace", total) if rank == 2 else total
        for index in indices.values():
            total = node("sum", index, total, ONE, UNSTATED)
        return total

    def change(part: Expr) -> Expr | None:
        if (derivative := _derivative(part)) is None:
            return network.unfolded(part, start) if part.op in ("sym", "diff") else None
        of, by = derivative.args
        if end is not None and network.layer(by) != start:
            value = slope(by)
        elif end is None or network.layer(of) == network.layer(end):
            return derivative.with_args(network.unfolded(of, start), by)
        else:
            value = node("diff", loss(end), unplaced(by))
        return fn("transpose", value) if is_turned and rank else value

    rank = _rank_of_end(context, network, end)
    statement = rewritten(tree, change)
    is_constant = any(not one.args[0].free & one.args[1].free for one in statement.find("diff"))
    return None if is_constant or statement.args[0] == statement.args[1] else statement


def _rank_of_end(context: Context, network: _Network, end: Expr | None) -> int:
    if end is None or any(map(network.is_entry, end.args)):
        return 0
    is_whole = any(_is_array(context, one) for one in context.line.tree.find("sym") if one.name in network.names)
    is_whole |= any(one.name in ("transpose", "hadamard") for one in context.line.tree.find("fn"))
    return context.table.rank(end.name) or is_whole * (1 + is_capital(end.name))


def _arrays(context: Context, network: _Network, statement: Expr, end: Expr | None) -> tuple[Variable, ...]:
    """Between layers of vectors, a capital is a matrix, and whatever has an equation or is added is a vector."""
    if not (rank := _rank_of_end(context, network, end)):
        return ()
    terms = (term for one in network.equations for term in (one.args[0], *one.args[1].args[one.args[1].op != "add" :]))
    vectors = {term.name for term in terms if term.op == "sym"}
    symbols = {one.name for one in free_symbols(statement) if not any(map(network.is_entry, one.args))}
    ranks = {
        name: 2 if is_capital(name) else rank for name in symbols & network.names if is_capital(name) or name in vectors
    }
    ranks[_SLOPE] = rank
    return tuple(
        Variable(name, shape=(UNSTATED,) * ranks[name]) for name in sorted(ranks) if not context.table.rank(name)
    )


def _derivative(tree: Expr) -> Expr | None:
    """That of one named quantity by another."""
    tree = tree.args[1] if tree.op == "subs" and tree.args[0] == tree.args[2] else tree
    return tree if tree.op == "diff" and all(part.op == "sym" for part in tree.args) else None


def _derivatives(tree: Expr) -> Iterator[Expr]:
    return filter(None, map(_derivative, tree.find("diff")))


def _leads_to(network: _Network, start: _Layer, member: Expr) -> bool:
    return start in map(network.layer, free_symbols(network.unfolded(member, start)))


def _has_other_path(network: _Network, start: _Layer, end: Expr | None) -> bool:
    """Two different equations use the start, or give the end."""
    uses = {one for one in network.equations if start[0] in one.args[1].free}
    givers = {one.args[1] for one in network.equations if end is not None and one.args[0] == end}
    return end is not None and (len({one.args[0].name for one in uses}) > 1 or len(givers) > 1)


def _is_array(context: Context, symbol: Expr) -> bool:
    is_whole = "_{#" not in symbol.name or "^" not in symbol.name
    looks = is_capital(symbol.name) and symbol.name.count("#") < 2
    return bool(context.table.rank(symbol.name)) or (is_whole and (is_bold(symbol.name) or looks))


def _instance(equations: Sequence[Expr], member: Expr) -> Expr | None:
    """What the newest equation that fits gives to this member of a family."""
    for head, body in (one.args for one in equations if one.args[0].name == member.name and member.op == "sym"):
        pairs = [(shift_of(wanted), shift_of(given)) for wanted, given in zip(head.args, member.args, strict=True)]
        if all(wanted and given and (wanted[0] or wanted == given) for wanted, given in pairs):
            values = {one[0]: shifted(other[0], other[1] - one[1]) for one, other in pairs if one and other and one[0]}
            return rewritten(substitute(body, values), _with_tidy_indices).with_span(member.span)
    return None


def _with_tidy_indices(part: Expr) -> Expr | None:
    return part.with_args(*map(_tidied, part.args)) if part.op == "sym" else None


def _tidied(index: Expr) -> Expr:
    return shifted(*shift) if (shift := shift_of(index)) else index
