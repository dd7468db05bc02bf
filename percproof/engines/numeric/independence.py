"""Which random variables are drawn together, and whether a mean rests on an independence that nobody stated.

Variables without a law share their outcomes, in groups within which no two are stated independent. A variable with a
named law, or with a law that it shares, is drawn on its own. That is one of the joint laws that the goal allows, so a
failure is real. But where more is independent than was stated, holding is no test.
"""

from collections.abc import Iterable, Mapping
from itertools import combinations, product

from msgspec.structs import replace

from percproof.engines.numeric.frames import Key, Scope
from percproof.expr.tree import EXPECTATIONS, Expr, literal, sym
from percproof.goals import Variable, are_independent

# Up to three random symbols that one term of a tree combines.
UnnamedTerms = set[frozenset[Expr]]

_MEMBERS = sym("(one)"), sym("(another)")  # indices that stand for any two of a sum's


def twins(variable: Variable, scope: Scope) -> list[Variable]:
    """Those that have one unnamed law with it: "X and Y are identically distributed". The first gives it its name."""
    if "identical" not in variable.traits or "#" in variable.name:
        return [variable]
    alike = (scope.variables[name] for name in sorted(scope.random))
    described = replace(variable, name="", independent_of=())
    return [v for v in alike if "#" not in v.name and replace(v, name="", independent_of=()) == described]


def has_own_draws(variable: Variable, scope: Scope) -> bool:
    """Whether it is drawn apart from all others, and a family's members from each other."""
    if "identical" in variable.traits:
        return any(are_independent(variable, other) for other in twins(variable, scope))
    return are_independent(variable, variable)


def law_of(variable: Variable, indices: tuple[int, ...], scope: Scope) -> Key:
    """The key of the count of outcomes behind a variable that has no named law."""
    if "identical" in variable.traits:
        return Key("outcomes", twins(variable, scope)[0].name)
    if has_own_draws(variable, scope):
        return Key("outcomes", variable.name, indices)
    groups: list[list[Variable]] = [[]]
    for other in (scope.variables[name] for name in sorted(scope.random)):
        if not (other.law or "identical" in other.traits or has_own_draws(other, scope)):
            group = next((g for g in groups if not any(are_independent(other, member) for member in g)), None)
            groups.append([other]) if group is None else group.append(other)
    number, group = next((number, group) for number, group in enumerate(groups) if variable in group)
    return Key("outcomes", group[0].name if number else "")


def unstated(trees: Iterable[Expr], scope: Scope) -> bool:
    """Whether some mean combines variables that are drawn independent, and are not stated to be."""
    for mean in (part for tree in trees if tree.free & scope.random for part in tree.find(*EXPECTATIONS)):
        parts = [_terms(part, scope.random) for part in mean.args]
        is_plain = mean.op in ("expect", "prob") and len(parts) == 1
        for term in parts[0] if is_plain else _times(parts[0], parts[-1]):
            if _is_presumed([scope.variables[symbol.name] for symbol in term], scope):
                return True
    return False


def _is_presumed(variables: list[Variable], scope: Scope) -> bool:
    apart = [are_independent(*pair) for pair in combinations(variables, 2)]
    if len(variables) == 3:
        # To be independent of each of two is not to be independent of the pair.
        is_blanket = any("independent" in variable.traits for variable in variables)
        return apart.count(True) == 2 and len(set(variables)) == 3 and not is_blanket
    if apart != [False]:
        return False
    first, second = variables
    if first.law or second.law:
        return not (_follows(first, second.name, scope.variables) or _follows(second, first.name, scope.variables))
    has_own = any(has_own_draws(variable, scope) for variable in variables)
    return has_own or law_of(first, (), scope) != law_of(second, (), scope)


def _follows(variable: Variable, name: str, variables: Mapping[str, Variable]) -> bool:
    """Whether its law is stated in terms of the other, which settles their joint law."""
    seen, pending = {variable.name}, [variable]
    for current in pending:
        fresh = current.law.free - seen if current.law else frozenset()
        seen |= fresh
        pending += [variables[other] for other in fresh if other in variables]
    return name != variable.name and name in seen


def _terms(tree: Expr, random: frozenset[str]) -> UnnamedTerms:
    if not tree.free & random or (tree.op in EXPECTATIONS and len(tree.args) == 1) or tree.op == "covariance":
        return {frozenset()}
    if tree.op == "sym":
        return {frozenset([tree])}
    parts = [_terms(child, random) for child in tree.args]
    if tree.op in ("add", "neg", "matrix", "row", "at") or tree.name in ("transpose", "trace"):
        return set().union(*parts)
    if tree.op in ("sum", "array", "prod", "maximum", "minimum", "forall"):
        counter = tree.args[0].name
        parts[1] = {
            frozenset(sym(s.name, member) if counter in s.free else s for s in term)
            for term in parts[1]
            for member in _MEMBERS
        }
        if tree.op in ("sum", "array"):
            return _times(parts[1], set().union(*parts[2:]))
    if tree.op in ("mul", "dot") or (tree.op == "div" and not tree.args[1].free & random):
        whole = parts[0]
        for part in parts[1:]:
            whole = _times(whole, part)
        return whole
    if tree.op == "pow" and literal(tree.args[1]) == 2:
        return _times(parts[0], parts[0])
    singles = {frozenset([symbol]) for part in parts for term in part for symbol in term}
    return _times(singles, _times(singles, singles))


def _times(first: UnnamedTerms, second: UnnamedTerms) -> UnnamedTerms:
    unions = {one | other for one, other in product(first, second)}
    return {frozenset(part) for term in unions for size in (0, 1, 2, 3) for part in combinations(term, size)}
