"""Which of the author's symbols plays which part in a primal and its dual, found from how each is used.

Everything downstream sees only the standard names below, and no feature map: a point stands for its image.
"""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from percproof.expr.binding import free_names, free_symbols
from percproof.expr.tree import ONE, Expr, fn, literal, node, sym
from percproof.knowledge.problems import transposed

Trees = tuple[Expr, ...]  # a problem: its objective, then its constraints

WEIGHTS, BIAS, SIZE = sym("@w"), sym("@b"), sym("@n")
POINT, LABEL, SLACK, MULTIPLIER = "@x", "@y", "@xi", "@a"
IMPLIED_SIZE = "n"  # where a sum has no limits
USUAL_NAMES = {BIAS.name: "b", LABEL: "y_{#}", SLACK: r"\xi_{#}"}


class NotUnderstood(ValueError):
    """The text may well be right, but it is not a kind of SVM that this subject knows."""


class AuthorsNames(Struct, frozen=True):
    names: Mapping[str, str]  # a standard name, to the author's
    constants: frozenset[str]  # taken to be positive
    sizes: frozenset[str]
    primal_map: str = ""
    dual_map: str = ""
    kernel: str = ""

    @property
    def mapped(self) -> bool:
        return bool(self.primal_map or self.dual_map or self.kernel)

    def primal(self, tree: Expr) -> Expr:
        """A piece of the primal in standard names."""
        roles = {WEIGHTS.name, BIAS.name, LABEL, SLACK} | (set() if self.primal_map else {POINT})
        return self._closed(plain(tree), roles)

    def dual(self, tree: Expr) -> Expr:
        """As a maximisation, though it may be written negated."""
        tree = node("maximise", node("neg", tree.args[0])) if tree.op == "minimise" else tree
        return self._closed(plain(tree), {LABEL, MULTIPLIER} | (set() if self.mapped else {POINT}))

    def written(self, tree: Expr) -> Expr:
        """Back in the author's names."""
        if self.kernel and tree.name == "inner" and all(side.name == POINT for side in tree.args):
            return node("call", sym(self.kernel), *(sym(self.names[POINT], *side.args) for side in tree.args))
        if tree.op == "forall":
            return self.written(tree.args[1])
        if tree.op != "sym":
            return tree.map(self.written)
        symbol = sym({**USUAL_NAMES, **self.names}.get(tree.name, tree.name), *tree.args)
        feature = self.primal_map or self.dual_map or r"\phi"
        return node("call", sym(feature), symbol) if tree.name == POINT and self.mapped else symbol

    def _closed(self, tree: Expr, roles: set[str]) -> Expr:
        """A constraint with a free index holds at every point."""
        if tree.op in ("minimise", "maximise"):
            listed = [BIAS for variable in tree.args[1:] if variable.name == self.names.get(BIAS.name)]
            return node(tree.op, self._standard(tree.args[0], roles, frozenset()), *listed)
        if tree.op == "rel" and len(indices := _free_indices(tree)) == 1:
            return node("forall", sym(min(indices)), self._standard(tree, roles, frozenset(indices)), ONE, SIZE)
        return self._standard(tree, roles, frozenset())

    def _standard(self, tree: Expr, roles: set[str], bound: frozenset[str]) -> Expr:
        if tree.op in ("sum", "forall"):
            index, body, low, high = tree.args
            if literal(low) != 1 or high.name not in self.sizes:
                raise NotUnderstood("an index does not run over all the points")
            return node(tree.op, index, self._standard(body, roles, bound | {index.name}), ONE, SIZE)
        if tree.op == "call":
            function, *points = (self._standard(x, {POINT}, bound) if k else x for k, x in enumerate(tree.args))
            known = {1: self.primal_map or self.dual_map, 2: self.kernel}.get(len(points))
            if function != sym(known or "") or any(point.name != POINT for point in points):
                raise NotUnderstood(f"${function.name}$ is neither the feature map nor the kernel")
            return fn("inner", *points) if len(points) == 2 else points[0]
        if tree.op == "rel":  # a strict inequality has the same infimum
            tree = node("rel", *tree.args, name={"<": "<=", ">": ">="}.get(tree.name, tree.name))
        if tree.op != "sym":
            return tree.map(lambda child: self._standard(child, roles, bound))
        role = next((role for role in roles if self.names.get(role) == tree.name), None)
        if role and all(index.name in bound for index in tree.args):
            return sym(role, *tree.args)
        if tree.name in self.sizes or tree.name in self.constants:
            return SIZE if tree.name in self.sizes else tree
        raise NotUnderstood(f"the part that ${tree.name.replace('#', 'i')}$ plays here is not known")


def identify(primal: Trees, dual: Trees) -> AuthorsNames:
    """A formula for the weights among the dual's trees has no say."""
    primal = tuple(map(plain, primal))
    dual = tuple(plain(tree) for tree in dual if is_problem_part(tree))
    cost, limits, gain = primal[0].args[0], primal[1:], dual[0].args[0]
    weights = _only(vectors(cost), "weight vector")
    slacks = families(cost) | _bounded_alone(limits)
    point = _point(limits, weights, families(*limits) - slacks)
    others = families(*limits, gain) - slacks - {point}
    multiplier = _only(_bounded_alone(dual[1:]) & others or others - families(*limits), "multiplier")
    sizes = {tree.args[3].name for tree in _nodes(*primal, *dual) if tree.op in ("sum", "forall")} | {IMPLIED_SIZE}
    if len(sizes) > 2 or not all(name[:1].isalpha() or name.startswith("\\") for name in sizes):
        raise NotUnderstood("the sums do not all run over the points")
    optional = {
        SLACK: slacks,
        LABEL: others - {multiplier},
        BIAS.name: _scalars(*limits) - sizes - {weights},
    }
    names = {role: _only(found, "slack, label or bias") for role, found in optional.items() if found}
    names |= {WEIGHTS.name: weights, POINT: point, MULTIPLIER: multiplier}
    names[SIZE.name] = min(sizes - {IMPLIED_SIZE}, default=IMPLIED_SIZE)
    # A constant that only the dual has may be the primal's under another name, unless the primal has none.
    constants = _scalars(cost) - sizes - set(names.values())
    if slacks and not constants:
        constants = _scalars(gain, *dual[1:]) - sizes - set(names.values())
    functions = _function(limits, 1), _function([gain], 1), _function([gain], 2)
    return AuthorsNames(names, frozenset(constants), frozenset(sizes), *functions)


def is_problem_part(tree: Expr) -> bool:
    """An objective or a constraint, and not the value of the weights."""
    return tree.op in ("minimise", "maximise", "rel", "forall", "and")


def plain(tree: Expr) -> Expr:
    """An entry of a vector becomes an indexed symbol, and one with a fixed index, such as w_0, a symbol of its own."""
    tree = sym(IMPLIED_SIZE) if tree.op == "implied" else transposed(tree).map(plain)
    if tree.op == "at" and len(tree.args) == 2 and tree.args[0].op == "sym" and not tree.args[0].args:
        tree = sym(tree.args[0].name + "_{#}", tree.args[1])
    if tree.op == "sym" and len(tree.args) == 1 and tree.args[0].op == "num":
        return sym(tree.name.replace("#", tree.args[0].name))
    return tree


def vectors(tree: Expr) -> set[str]:
    """The symbols without an index whose length the tree takes."""
    measured = (
        part.args[0]
        for part in tree.walk()
        if (part.op == "fn" and part.name in ("norm", "abs", "transpose"))
        or ((part.op == "dot" or part.name == "inner") and part.args[0] == part.args[-1])
    )
    return {symbol.name for symbol in measured if symbol.op == "sym" and not symbol.args}


def families(*trees: Expr) -> set[str]:
    """The symbols that carry an index."""
    return {part.name for part in _nodes(*trees) if part.op == "sym" and part.args}


def _nodes(*trees: Expr) -> Iterable[Expr]:
    return (part for tree in trees for part in tree.walk())


def _free_indices(tree: Expr) -> set[str]:
    return free_names(tree) & {index.name for symbol in free_symbols(tree) for index in symbol.args}


def _scalars(*trees: Expr) -> set[str]:
    functions = {part.args[0].name for part in _nodes(*trees) if part.op == "call"}
    return {name for tree in trees for name in free_names(tree) - _free_indices(tree)} - families(*trees) - functions


def _bounded_alone(constraints: Trees) -> set[str]:
    return {min(found) for found in map(families, constraints) if len(found) == 1}


def _point(constraints: Trees, weights: str, candidates: set[str]) -> str:
    """The last indexed factor of the innermost product with the weights."""
    for part in reversed(list(_nodes(*constraints))):
        inside = [symbol.name for symbol in part.walk() if symbol.op == "sym"]
        if weights in inside and (found := [name for name in inside if name in candidates]):
            return found[-1]
    raise NotUnderstood("no constraint applies the weights to the points")


def _function(trees: Iterable[Expr], arity: int) -> str:
    found = {part.args[0].name for part in _nodes(*trees) if part.op == "call" and len(part.args) == arity + 1}
    return _only(found, "feature map or kernel") if found else ""


def _only(names: set[str], part: str) -> str:
    if len(names) != 1:
        raise NotUnderstood(f"no single symbol is the {part}")
    return min(names)
