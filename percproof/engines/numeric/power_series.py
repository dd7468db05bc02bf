"""A power series whose coefficients have no formula is tried as a polynomial: from some term on they are all 0."""

from collections.abc import Sequence

from percproof.expr.binding import free_names
from percproof.expr.linear import linear
from percproof.expr.tree import INFINITY, ZERO, Expr, literal, node, num, rel
from percproof.goals import Variable

_SPARE_TERMS, _MOST_TERMS = 4, 16


def as_polynomials(claim: Expr, conditions: Sequence[Expr], variables: Sequence[Variable]) -> Expr:
    """The claim as it is, if anything is known of the coefficients, since zeros might not fit that."""
    series = [part for part in claim.find("sum") if part.args[3] == INFINITY and _families(part)]
    names = {symbol.name for total in series for symbol in _families(total)}
    described = {one.name for one in variables if one != Variable(one.name, one.kind)} | free_names(*conditions)
    if not series or names & described or claim.name != "=" or not all(_is_power_series(total) for total in series):
        return claim
    if claim.has("limit", "integral"):
        return claim  # it may rest on what a polynomial does at infinity
    uses = [symbol.args[0] for symbol in claim.find("sym") if symbol.name in names]
    limits = [limit for total in claim.find("sum") for limit in total.args[2:]]
    numbers = [int((linear(tree) or {}).get("", 0)) for tree in (*uses, *limits)]
    shift = max(map(abs, numbers))
    if (last := shift + _SPARE_TERMS) > _MOST_TERMS:
        return claim

    def cut(tree: Expr) -> Expr:
        if tree.op == "sym" and tree.name in names:
            return node("cases", tree, rel(tree.args[0], "<=", num(last)), ZERO)
        return (tree.replaced((3,), num(last + shift)) if tree in series else tree).map(cut)

    return cut(claim)


def _families(total: Expr) -> list[Expr]:
    return [symbol for symbol in total.args[1].find("sym") if symbol.args and total.args[0].name in symbol.free]


def _is_power_series(total: Expr) -> bool:
    index, body, low, _ = total.args
    steps = [linear(symbol.args[0]) if len(symbol.args) == 1 else None for symbol in _families(total)]
    counts_up = all(form and set(form) <= {"", index.name} and form[index.name] >= 1 for form in steps)
    has_powers = any(index.name in power.args[1].free and power.args[0].free for power in body.find("pow"))
    return counts_up and has_powers and literal(low) is not None and _vanishes(body, _families(total))


def _vanishes(term: Expr, coefficients: Sequence[Expr]) -> bool:
    """Whether it is 0 once they are."""
    if term.op in ("add", "mul", "dot"):
        return (all if term.op == "add" else any)(_vanishes(part, coefficients) for part in term.args)
    return _vanishes(term.args[0], coefficients) if term.op in ("neg", "div", "diff") else term in coefficients
