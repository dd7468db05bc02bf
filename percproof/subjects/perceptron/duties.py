"""What a passage's definitions and updates commit their author to."""

from collections.abc import Iterator

from percproof.expr.binding import free_names, substitute
from percproof.expr.definitions import expand
from percproof.expr.tree import ONE, TWO, Expr, fn, node, rel, sym
from percproof.subjects import Obligation, Passage, Statement

_BATCH = r"$\langle E \rangle$ sums over all patterns, so the update is taken as a batch"
_PATTERN = sym(r"\mu")


def _defines(statement: Statement, head: Expr) -> bool:
    return statement.role == "definition" and statement.tree.op == "rel" and statement.tree.args[0] == head


def _total(update: Expr, statement: Statement, passage: Passage) -> Expr:
    """An update that is written for one pattern, summed over all of them."""
    if _PATTERN.name not in free_names(expand(update, statement.definitions)):
        return update
    return node("sum", _PATTERN, update, *map(passage.read, ("1", "p")))


def descends(passage: Passage) -> Iterator[Obligation]:
    """The update given after a cost is a step down its gradient."""
    update, step = passage.read(r"\Delta w_{ik}"), passage.read(r"-\eta \frac{\partial E}{\partial w_{ik}}")
    for statement in passage.statements:
        has_cost = any(definition.name == "E" for definition in statement.definitions)
        if has_cost and _defines(statement, update) and not statement.tree.has("diff"):
            yield Obligation(
                statement=statement,
                description="the update must be $-\\eta$ times the gradient of the cost",
                claim=rel(step, "=", _total(statement.tree.args[1], statement, passage)),
            )


def changes_the_total(passage: Passage) -> Iterator[Obligation]:
    """The change in the average error of all patterns is that under the update for all patterns."""
    update, change = passage.read(r"\Delta w_{ik}"), passage.read(r"\Delta \langle E \rangle")
    for statement in passage.statements:
        definitions = [definition for definition in statement.definitions if definition.name == change.name]
        tree = expand(statement.tree, definitions)
        if statement.role != "definition" and tree.op == "rel" and definitions:
            in_batch = _replaced(tree, update, _total(update, statement, passage))
            if update in tree.walk():
                yield Obligation(statement=statement, description=_BATCH, claim=in_batch, model="noisy units")


def _replaced(tree: Expr, old: Expr, new: Expr) -> Expr:
    return new if tree == old else tree.map(lambda child: _replaced(child, old, new))


def is_only_bounded(passage: Passage) -> Iterator[Obligation]:
    """A rate of growth that comes after an upper bound on the square of its quantity may only mean that bound."""
    bounds: dict[Expr, Expr] = {}
    for statement in passage.statements:
        tree = statement.tree
        if tree.name == "<=" and tree.args[0].op == "pow" and tree.args[0].args[1] == TWO:
            bounds[tree.args[0].args[0]] = tree.args[1]
        elif tree.name == "~" and tree.args[0] in bounds:
            quantity, rate = tree.args
            constant = fn("sqrt", substitute(bounds[quantity], dict.fromkeys(rate.free, ONE)))
            weaker = {
                "it is read as an upper bound, for fixed constants": rel(quantity, "<=", node("mul", constant, rate))
            }
            yield Obligation(statement=statement, description="", claim=tree, weaker=weaker)


def is_normal_distribution(passage: Passage) -> Iterator[Obligation]:
    for statement in passage.statements:
        head = statement.tree.args[0] if statement.tree.args else statement.tree
        if (
            statement.role == "definition"
            and head.op == "call"
            and head.args[0] == sym(r"\Phi")
            and len(head.args) == 2
        ):
            area = passage.read(r"\frac{1}{2} \operatorname{erfc}(-z / \sqrt{2})")
            yield Obligation(
                statement=statement,
                description=r"$\Phi$ must be the normal distribution function",
                name="normal-cdf",
                claim=rel(_replaced(area, sym("z"), head.args[1]), "=", statement.tree.args[1]),
            )
