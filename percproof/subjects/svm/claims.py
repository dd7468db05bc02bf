"""What a formula says of the solution of a margin problem, once the author's names in it are written out."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from percproof.expr.binding import substitute
from percproof.expr.definitions import signature
from percproof.expr.tree import Expr, fn, node, num, sym
from percproof.knowledge.problems import Naming, Rivals, Trees, abbreviations, families, has_words, quantities, unfonted
from percproof.prose.phrases import features, grammar
from percproof.subjects import Statement

SLOPE, NEW_POINT, KEPT, COUNT = "∂", "new point", "@kept", "@count"
_FAR = num(10**9)  # beyond any value in the worlds
_REACH = 60  # statements
_ARROWS = (r"\Rightarrow", r"\implies", r"\Leftrightarrow", r"\iff", r"\Longrightarrow")


class Saddle(Struct, frozen=True):
    """A Lagrangian as it is written, with the problems that it may belong to, the nearest first."""

    written: Expr
    naming: Naming
    unknowns: tuple[str, ...]
    multipliers: tuple[str, ...]
    primals: tuple[Trees, ...] = ()

    @property
    def name(self) -> str:
        return signature(unfonted(self.written.args[0]))[0]


class Claim(Struct, frozen=True):
    source: Saddle | Rivals
    naming: Naming
    left: Expr | None = None  # what its left side stands for, if that is a new name
    aliases: tuple[tuple[str, str], ...] = ()  # for a new point, and for the size of a set
    conditions: Trees = ()  # on the point that it is about
    is_implied: bool = False  # an arrow leads from those to it
    is_of_support: bool = False

    def meant(self, tree: Expr) -> Expr:
        tree = self.naming.plain(self._written_out(tree.replaced((0,), self.left) if self.left else tree))
        sides = (side.args[0] if side.name == "sgn" else side for side in tree.args)
        if self.left or all(side.name == "sgn" for side in tree.args):
            tree = tree.with_args(*sides)
        return self._over_points(substitute(tree, {name: sym(alias) for name, alias in self.aliases}))

    def _written_out(self, part: Expr) -> Expr:
        """The Lagrangian for its name, also where it is minimised, and a symbol for each of its derivatives."""
        if not isinstance(saddle := self.source, Saddle):
            return part
        inner = part
        while inner.op == "minimum" or (
            inner.op == "subs" and (part.op == "minimum" or inner.args[0] == inner.args[2])
        ):
            inner = inner.args[1]
        body = unfonted(inner.args[0] if inner.op == "diff" else inner)
        if body.op not in ("sym", "call") or signature(body)[0] != saddle.name:
            return part.map(self._written_out)
        if inner.op != "diff":
            return saddle.written.args[1]
        variable = self.naming.plain(inner.args[1])
        return sym(SLOPE + variable.name, *variable.args)

    def _over_points(self, part: Expr) -> Expr:
        """A set holds the points that the claim is about. With their multipliers, the other points add nothing."""
        if (part.op == "sym" and part.name[0] == "|") or (part.name == "abs" and part.args[0].name == COUNT):
            return sym(COUNT)
        if part.op not in ("sum", "minimum", "maximum"):
            return part.map(self._over_points)
        index, body, low, high = part.args
        body = self._over_points(body)
        if part.op != "sum" and body.op == "cases":
            body = body.replaced((2,), _FAR if part.op == "minimum" else node("neg", _FAR))
        own = (use for use in body.find("sym") if use.name in multipliers_of(self.source) and use.args == (index,))
        if part.op == "sum" and (high.name[:1] == "|" or high.name in dict(self.aliases)) and not any(own):
            body = node("mul", sym(KEPT, index), body)
        return node(part.op, index, body, low, Expr("implied") if high.name[:1] in ("|", "@") else high)


def multipliers_of(source: Saddle | Rivals) -> set[str]:
    return {*(source.multipliers if isinstance(source, Saddle) else source.second_unknowns)}


def trees_of(source: Saddle | Rivals) -> Trees:
    written = (source.written.args[1],) if isinstance(source, Saddle) else (*source.first, *source.second)
    return tuple(map(source.naming.plain, written))


def claim_at(number: int, statements: Sequence[Statement], source: Saddle | Rivals) -> Claim | None:
    statement, tree = statements[number], statements[number].tree
    primal = {*(source.unknowns if isinstance(source, Saddle) else source.first_unknowns)}
    symbols, varying = quantities(*trees_of(source)), primal | multipliers_of(source)
    near = statements[max(0, number - _REACH) : number]
    definitions = abbreviations(near, {*symbols, source.name if isinstance(source, Saddle) else ""}, varying)
    naming = replace(source.naming, definitions=definitions, symbols=tuple(sorted(symbols)))
    claim = _with_its_left_side(Claim(source, naming), tree, primal, symbols)
    claim = replace(claim, aliases=(*claim.aliases, *_aliases(claim.meant(tree), symbols)))
    meant = claim.meant(tree)
    sizes = set[str]().union(*(one.free for one in trees_of(source))) - symbols
    used = quantities(meant) - {"1", NEW_POINT, KEPT, COUNT, *sizes}
    slopes = {SLOPE + name for name in varying}
    # One value for one symbol is a case, and a formula without the data or their multipliers is about any weights.
    is_value = all(side.op in ("sym", "num", "neg") and not side.has("sum", "mul") for side in meant.args)
    if meant.args[0] == meant.args[1] or is_value or not used <= symbols | slopes or not used & (varying | slopes):
        return None
    if not families(meant) or meant.has("diff", "subs"):
        return None
    conditions, is_implied = _conditions(number, statements, naming, symbols)
    is_of_support = "support vector" in features("duality", statement.words)
    return replace(claim, conditions=conditions, is_implied=is_implied, is_of_support=is_of_support)


def _with_its_left_side(claim: Claim, tree: Expr, primal: set[str], symbols: set[str]) -> Claim:
    """A new name for a sum with the multipliers is the dual function, or the score of a new point."""
    head, body, source = unfonted(tree.args[0]), claim.naming.plain(tree.args[1]), claim.source
    is_signed = body.name == "sgn"
    is_name = head.op == "call" or (head.op == "sym" and not head.args and (is_signed or head.name not in symbols))
    if tree.name != "=" or not is_name or not body.has("sum") or not body.free & multipliers_of(source):
        return claim
    if isinstance(source, Saddle) and not body.free & primal and body.op == "add" and len(body.find("sum")) > 1:
        return replace(claim, left=source.written.args[1])
    loose = [use for use in body.find("sym") if not use.args and use.name in quantities(body) - primal]
    for total in (one for part in trees_of(source) for one in part.find("add")):
        signs = {term.args[0] if term.op == "neg" else term: term.op == "neg" for term in total.args}
        biases = [term for term in signs if term.op == "sym" and term.name in primal and not term.args]
        products = [term for term in signs if term.op != "sym" and term.free & primal and not term.has("add", "sum")]
        if len(biases) == len(products) == len(set(loose)) == 1 and biases[0].name in body.free:
            weights, point = sym(min(products[0].free & primal)), node("call", sym(r"\phi"), loose[0])
            bias = biases[0] if signs[biases[0]] == signs[products[0]] else node("neg", biases[0])
            return replace(
                claim, left=node("add", fn("inner", weights, point), bias), aliases=((loose[0].name, NEW_POINT),)
            )
    return claim


def _aliases(meant: Expr, symbols: set[str]) -> list[tuple[str, str]]:
    """A new symbol that divides a sum over a set counts its members. A vector that meets the weights on one side,
    and the points on the other, is a new point."""
    if not meant.has("sum"):
        return []
    divisors = {name for part in meant.find("div") for name in part.args[1].free} - symbols
    bare = [{use.name for use in side.find("sym") if not use.args} for side in meant.args]
    points = bare[0] & bare[1] & quantities(meant) - (symbols - families(meant))
    return [(name, COUNT if name in divisors else NEW_POINT) for name in sorted(divisors | points) if name != NEW_POINT]


def _conditions(number: int, statements: Sequence[Statement], naming: Naming, symbols: set[str]) -> tuple[Trees, bool]:
    """The bounds on a point's own multipliers, slack or label that stand just after the claim, or else before it."""

    def is_bound(one: Statement) -> bool:
        tree = naming.plain(one.tree)
        is_simple = all(side.op in ("sym", "num", "neg", "div") for part in tree.find("rel") for side in part.args)
        return tree.has("rel") and is_simple and len(families(tree)) == 1 and quantities(tree) <= symbols

    def qualifies(one: Statement) -> bool:
        """It goes with the formula before it."""
        found = grammar("<condition>", "duality").search(one.words)
        lead = one.words[: found.start()] if found else ""
        return bool(found and not found[0][0].isupper() and not has_words(lead) and not {*lead} & {*".。"})

    after = [*takewhile(is_bound, statements[number + 1 : number + 4])]
    if after and qualifies(after[0]):
        return tuple(naming.plain(one.tree) for one in after), False
    earlier = statements[max(0, number - 5) : number][::-1]
    is_implied = any(arrow in statements[number].words for arrow in _ARROWS)
    if earlier and earlier[0].tree.op in ("implies", "iff"):
        earlier, is_implied = earlier[1:], True
    before = [*takewhile(is_bound, earlier)]
    # Words between two bounds, as in "a = 0, or else a > 0", start another case.
    before = before[: next((at + 1 for at, one in enumerate(before) if has_words(one.words)), None)]
    if before and qualifies(before[-1]) and not is_implied and earlier[len(before) :]:
        return (), False
    return tuple(naming.plain(one.tree) for one in before), is_implied
