"""An approximation "for small x", or one that is called an expansion, claims to hold as far as its last term."""

from __future__ import annotations

from percproof.expr.binding import fresh, substitute
from percproof.expr.tree import INFINITY, ZERO, Expr, node, num, rel, sym
from percproof.knowledge.roles import TABLE, Context, RoleClaim, Variant, unplaced
from percproof.knowledge.unknowns import all_of, degree, minus
from percproof.latex.spelling import is_bold, letters
from percproof.prose.phrases import features, grammar
from percproof.prose.places import Place

_DESCRIPTION = "it must hold as far as its last term"


def is_centre(place: Place, head: Expr) -> bool:
    """The x = 0 of "expanding about x = 0" gives x no value. An a or an x_0 is the point itself."""
    before = place.mention.before
    if head.args or head.name in ("a", "b", "c"):
        return False
    if grammar(r"<around>\s*$", TABLE).search(before):
        return True
    return bool(grammar(r"<attained>\s*$", TABLE).search(before)) and "expansion" in features(
        TABLE, place.sentence.text
    )


def as_expansion(context: Context) -> RoleClaim | None:
    approximation = context.line.tree
    if approximation.name != "~=" or any("." in part.name for part in approximation.find("num")):
        return None
    left, right = approximation.args
    is_named = "expansion" in context.line.nearby
    near = {name: point[0] for name in left.free if (point := context.table.remarked(name, "tends to"))}
    near = {name: unplaced(point) for name, point in near.items() if point != INFINITY}
    said = _said_to_be_small(context) or (sym(min(near)) if len(near) == 1 else None)
    small = said or _small_by_shape(context, left, right, is_named=is_named)
    if small is None or (order := degree(right, small.free)) is None:
        return None
    if small.name not in context.expanded(left, small.free).free:
        return None
    centre = near.get(small.name) or _centre(right, small) or (None if said else _said_centre(context, small)) or ZERO
    is_explicit = not context.table.expanded(approximation).has("call")
    is_smooth = is_explicit or (is_named and left.op == "call" and right.has("diff"))
    is_certain = is_smooth and (said is not None or "expansion" in context.line.said) and context.line.start is None
    is_certain |= said is not None and is_explicit
    if context.table.rank(small.name) or is_bold(small.name) or _is_a_column(small, right):
        return RoleClaim(_along_a_line(left, right, small, centre, order), _DESCRIPTION, is_certain, small.free)
    size = small if centre == ZERO else minus(small, centre)
    remainder = node("order", node("pow", size, num(order)), small, centre, name="o")
    expansion = rel(left, "=", node("add", right, remainder)).with_span(approximation.span)
    variants: tuple[Variant, ...] = ()
    if said is None and centre == ZERO and left.op != "call" and not _is_increment(left, small):
        touches = rel(node("subs", small, minus(left, right), ZERO), "!=", ZERO)
        variants = (Variant(touches, excuse="it may be an expansion about another point"),)
    return RoleClaim(expansion, _DESCRIPTION, is_certain, small.free, variants=variants)


def _is_a_column(small: Expr, polynomial: Expr) -> bool:
    products = (one for one in polynomial.find("mul", "fn") if small.name in one.free)
    return any(one.name == "inner" or any(part.name == "transpose" for part in one.args) for one in products)


def _along_a_line(left: Expr, right: Expr, small: Expr, centre: Expr, order: int) -> Expr:
    """For a vector: the two sides have the same derivatives in every direction."""
    step = fresh("t", set(left.free | right.free))
    along = node("mul", step, small) if centre == ZERO else node("add", centre, node("mul", step, minus(small, centre)))
    sides, equations = [substitute(side, {small.name: along}) for side in (left, right)], []
    for _ in range(order + 1):
        equations.append(rel(node("subs", step, sides[0], ZERO), "=", node("subs", step, sides[1], ZERO)))
        sides = [node("diff", side, step) for side in sides]
    return all_of(equations)


def _said_to_be_small(context: Context) -> Expr | None:
    for place in context.own:
        mention, clause = place.mention, place.mention.clause
        is_vanishing = clause.signs == (r"\to",) and clause.sides[1].name == "0"
        is_slight = clause.signs == (r"\ll",) and clause.sides[1].name == "1"
        is_said = grammar(r"<small>\s*$").search(mention.before) or grammar(r"\s*<is small>").match(mention.after)
        if (is_vanishing or is_slight or (is_said and not clause.signs)) and letters(clause.sides[0]):
            names = tree.free if (tree := context.read(place)) else frozenset()
            if len(names) == 1 and "#" not in min(names):
                return sym(min(names))
    return None


def _small_by_shape(context: Context, left: Expr, right: Expr, *, is_named: bool) -> Expr | None:
    """The one symbol in which only the right side is a polynomial. Without words, it must be the h of f(x + h)."""
    whole = context.table.expanded(left)
    found = [
        symbol
        for symbol in map(sym, sorted(name for name in left.free & right.free & whole.free if "#" not in name))
        if (order := degree(right, symbol.free))
        and (own := degree(whole, symbol.free)) != order
        and not (own and own < order)
        if not any(symbol.name in part.args[1].free for part in whole.find("pow") if part.args[0].free)
    ]
    if len(found) == 1 and (is_named or (_is_increment(left, found[0]) and right.has("diff"))):
        return found[0]
    return None


def _is_increment(left: Expr, small: Expr) -> bool:
    return any(small.name in part.free and part.op == "add" for call in left.find("call") for part in call.args[1:])


def _centre(polynomial: Expr, small: Expr) -> Expr | None:
    """The a of a polynomial that is written in powers of x - a."""
    shifts = [part for part in polynomial.find("add") if len(part.args) == 2 and part.args[0] == small]
    if (
        len(set(shifts)) != 1
        or small.name in shifts[0].args[1].free
        or (shifts[0] is polynomial and polynomial.args[1].op != "neg")
    ):
        return None
    shift = shifts[0].args[1]
    is_throughout = len(shifts) == sum(part == small for part in polynomial.find("sym"))
    return (shift.args[0] if shift.op == "neg" else node("neg", shift)) if is_throughout else None


def _said_centre(context: Context, small: Expr) -> Expr | None:
    for found, formulas in context.phrases():
        if found.feature == "about" and (point := context.read(formulas[0], -1)) and small.name not in point.free:
            return point
    return None
