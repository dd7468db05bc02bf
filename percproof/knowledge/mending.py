"""What a role's check says of a formula that fails it. Only one that is a single slip from passing is refuted."""

from collections.abc import Callable

from percproof.evidence import Finding, Repair, Witness
from percproof.expr.printing import to_latex
from percproof.expr.tree import Expr
from percproof.goals import Reading, Variable
from percproof.repair.repairs import find_repairs

USUAL_COST = 7.0  # of a slip; a rarer one is no evidence


def slip_in(tree: Expr, passes: Callable[[Expr], bool], limit: int, nearby: tuple[Expr, ...] = ()) -> Repair | None:
    """`nearby` are symbols that the slip may have left out."""
    reading = Reading(tree, variables=tuple(Variable(name) for name in sorted(tree.free)), lemmas=nearby)
    passed = list[Expr]()

    def is_wanted(edited: Reading) -> bool:
        """The rivals of an edit are of no use, unless it only turns a bound round."""
        is_found = any(_sides(one) != _sides(tree) for one in passed)
        passed.extend([edited.statement] if not is_found and passes(edited.statement) else [])
        return edited.statement in passed

    found = find_repairs(reading, is_wanted, limit=limit)
    usual = (repair for repair in found if repair.cost <= USUAL_COST)
    # Turning a bound round may only make up for a sign that is wrong elsewhere.
    return min(usual, key=lambda repair: repair.kind == "direction", default=None)


def _sides(tree: Expr) -> list[tuple[Expr, ...]]:
    return [relation.args for relation in tree.find("rel")]


def refutation(tree: Expr, slip: Repair, method: str, message: str, witness: Witness) -> Finding:
    old, mended = tree.at_path(slip.path), tree.replaced(slip.path, slip.replacement)
    # An edit is of the first part that is equal to the one that it names.
    paths = (slip.path[:length] for length in reversed(range(len(slip.path) + 1)))
    path = next(path for path in paths if next(at for at, part in tree.paths() if part == tree.at_path(path)) == path)
    fix = f"with ${to_latex(slip.replacement)}$ for ${to_latex(old)}$, it is right"
    return Finding("fails", method, message, witness=witness, fix=fix, edit=(tree.at_path(path), mended.at_path(path)))


def in_words(value: object) -> str:
    return f"({', '.join(map(in_words, value))})" if isinstance(value, list | tuple) else str(value)
