"""Equations used from left to right: assumptions, lemmas, and what an inverse or an orthogonal matrix does."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from percproof.engines.symbolic import functions, matrices, sums
from percproof.engines.symbolic.conditions import NONZERO, NULL, Either, Sign, negate
from percproof.engines.symbolic.context import Context
from percproof.engines.symbolic.factors import invert
from percproof.engines.symbolic.polynomials import ONE, Atom, Monomial, Poly, Stuck, nested_atoms, spend, term
from percproof.engines.symbolic.problem import QuantifiedFact
from percproof.engines.symbolic.rewriting import open_binder, rewrite, substitute

Binding = dict[Atom, Poly]
_HEADS = ("sym", "call", "expect", "sum", "det", "minimum", "integral", "series", "prod")


class Rule(Struct, frozen=True):
    """head = value, for all values of the variables that lie within their bounds and meet the guards."""

    head: Atom
    value: Poly
    variables: tuple[Atom, ...] = ()
    guards: tuple[Sign, ...] = ()
    lemma: int | None = None


def solve(
    context: Context, value: Poly, variables: Sequence[Atom] = (), ops: Sequence[str] = _HEADS, backwards: bool = False
) -> Rule | None:
    """A rule from value = 0. Its head is the first symbol that occurs nowhere else, or else the largest sum.
    Backwards, it is the last choice."""
    wanted = {variable.name for variable in variables} & value.free

    def preference(head: Atom) -> tuple[int, ...]:
        if head.op == "sum":
            return 1, -len(nested_atoms(head.poly)), head.digest
        return (
            (2,)
            if any(other.op == "sum" and head.name in other.free for other in value.atoms()) and head.op == "sym"
            else (0,)
        )

    heads = sorted((factor for factor in value.atoms() if factor.op in ops and wanted <= factor.free), key=preference)
    heads = heads[::-1] if backwards else heads
    lines = [(head, line) for head in heads if (line := value.linear_in(head))]
    for head, (slope, rest) in sorted(lines, key=lambda pair: pair[1][0].value is None):
        if context.proves(slope, NONZERO):
            return Rule(head, -rest * invert(slope), tuple(variables))
    return None


def from_premises(context: Context, premises: Sequence[QuantifiedFact], backwards: bool = False) -> list[Rule]:
    """Each equation is solved once the symbols that earlier ones define have been taken out of it."""
    found: list[Rule] = []
    for premise in premises:
        *escapes, equation = premise.body.parts if isinstance(premise.body, Either) else [premise.body]
        tests = [test for escape in escapes if isinstance(test := negate(escape), Sign) and test.allowed != NONZERO]
        if isinstance(equation, Sign) and equation.allowed == NULL and len(tests) == len(escapes):
            with suppress(Stuck):
                value = equation.value
                for earlier in found:
                    if earlier.head.op == "sym" and earlier.lemma in (None, premise.lemma):
                        value = apply(context, earlier, value)
                if rule := solve(context, value, premise.variables, backwards=backwards):
                    found.append(replace(rule, guards=(*premise.guards, *tests), lemma=premise.lemma))
    return found


def is_recursive(rule: Rule) -> bool:
    return rule.head.op == "call" and bool(rule.variables) and rule.head.name in rule.value.free


def inverse_rules(context: Context, closed: Poly) -> list[Rule]:
    """A matrix times its inverse, on either side, is the identity."""
    if any(factor.has_labels for factor in closed.atoms()):
        return []
    (row, column), body = matrices.open_matrix(context, closed)
    other = context.index(*context.limits(row))
    left = matrices.inverse_entry(context, closed, other.poly, row.poly) * body
    right = body * matrices.inverse_entry(context, closed, column.poly, other.poly)
    rules = []
    for dummy, product, ends in ((row, left, (other, column)), (column, right, (row, other))):
        identity = functions.is_zero(context, ends[0].poly - ends[1].poly)
        rules.append(solve(context, sums.total(context, [dummy], product) - identity, ends, ["sum"]))
    return [rule for rule in rules if rule]


def apply(context: Context, rule: Rule, value: Poly) -> Poly:
    """One pass: what the rule puts in is not looked at again."""
    names = {name for name in rule.head.free if isinstance(name, str)}

    def concerns(factor: Atom) -> bool:
        return rule.head.op in factor.ops and names <= factor.free

    if rule.head.op == "sum":
        return rewrite(context, value, lambda factor: _within_sum(context, rule, factor), concerns)

    def change(factor: Atom) -> Poly | None:
        for binding in match(context, rule.head, factor, rule.variables, {}):
            if _admits(context, rule, binding) and substitute(context, rule.head.poly, binding) == factor.poly:
                return substitute(context, rule.value, binding)
        return None

    return rewrite(context, value, change, concerns)


def conditions_on(context: Context, binding: Binding) -> list[Sign]:
    """What it takes for each value to lie within its variable's bounds."""
    bounds = [bound for variable in binding for bound in context.bounds[variable.name].conditions(variable.poly)]
    return [Sign(substitute(context, bound.value, binding), bound.allowed) for bound in bounds]


def _admits(context: Context, rule: Rule, binding: Binding) -> bool:
    if any(variable not in binding for variable in rule.variables):
        return False
    guards = [Sign(substitute(context, guard.value, binding), guard.allowed) for guard in rule.guards]
    return all(context.needs(test.value, test.allowed) for test in conditions_on(context, binding) + guards)


def _within_sum(context: Context, rule: Rule, factor: Atom) -> Poly | None:
    """The head may be a part of a larger sum, if its dummies occur nowhere else."""
    if factor.op != "sum" or len(factor.args) < len(rule.head.args):
        return None
    (own, pattern), (dummies, body) = open_binder(context, rule.head), open_binder(context, factor)
    if len(pattern.terms) != 1 or len(body.terms) != 1:
        return None
    (wanted,), (available,) = pattern.terms, body.terms
    for binding in _match_factors(context, wanted, available, (*rule.variables, *own), {}):
        used = [binding[dummy].atom if dummy in binding else None for dummy in own]
        free = {variable: binding[variable] for variable in rule.variables if variable in binding}
        if len(set(used)) < len(own) or not all(dummy in dummies for dummy in used):
            continue
        limits = [tuple(substitute(context, limit, free) for limit in context.limits(dummy)) for dummy in own]
        rest = _quotient(body, substitute(context, pattern, binding))
        if rest is None or limits != [context.limits(dummy) for dummy in used if dummy]:
            continue
        leaks = any(dummy and dummy.name in part.free for dummy in used for part in (rest, *free.values()))
        if not leaks and _admits(context, rule, free):
            others = [dummy for dummy in dummies if dummy not in used]
            return sums.total(context, others, rest * substitute(context, rule.value, free))
    return None


def _quotient(whole: Poly, part: Poly) -> Poly | None:
    """Of two single terms, if the factors of the one are all among those of the other."""
    if len(part.terms) != 1:
        return None
    ((above, a),), ((below, b),) = whole.terms.items(), part.terms.items()
    powers = dict(above)
    for factor, power in below:
        if powers.get(factor, 0) / power < 1:
            return None
        powers[factor] -= power
    return term((pair for pair in powers.items() if pair[1]), a) * invert(ONE * b)


def match(
    context: Context, pattern: Atom, target: Atom, variables: Sequence[Atom], binding: Binding
) -> Iterator[Binding]:
    """Values of the variables at which the pattern may equal the target. The caller checks that it does."""
    spend(1)
    if pattern in variables:
        yield from _match_all(context, [(pattern.poly, target.poly)], variables, binding)
    elif not any(variable.name in pattern.free for variable in variables):
        yield from [binding] if pattern is target or pattern.has_labels else []
    elif (pattern.op, pattern.name, pattern.tag, len(pattern.args)) == (
        target.op,
        target.name,
        target.tag,
        len(target.args),
    ):
        swapped = [(*target.args[:-2], *target.args[:-3:-1])] if sums.is_symmetric(context, target) else []
        for arguments in (target.args, *swapped):
            yield from _match_all(context, list(zip(pattern.args, arguments, strict=True)), variables, binding)


def _match_all(
    context: Context, pairs: list[tuple[Poly, Poly]], variables: Sequence[Atom], binding: Binding
) -> Iterator[Binding]:
    if not pairs:
        yield binding
        return
    (pattern, target), options = pairs[0], [binding]
    unknown = [variable for variable in variables if variable.name in pattern.free and variable not in binding]
    if len(unknown) == 1 and (line := pattern.linear_in(unknown[0])) and line[0].value is not None:
        value = (target - substitute(context, line[1], binding)) * invert(line[0])
        fits = (unknown[0].op == "real" or context.is_integer(value)) and not any(a.has_labels for a in value.atoms())
        options = [binding | {unknown[0]: value}] if fits else []
    elif unknown and len(pattern.terms) == len(target.terms) == 1:
        (wanted,), (available,) = pattern.terms, target.terms
        options = list(_match_factors(context, wanted, available, variables, binding))
    elif pattern.atom and pattern.atom in binding:
        options = [binding] if binding[pattern.atom] == target else []
    elif not any(variable.name in pattern.free for variable in variables):
        options = [binding] if pattern == target else []
    for option in options:
        yield from _match_all(context, pairs[1:], variables, option)


def _match_factors(
    context: Context, wanted: Monomial, available: Monomial, variables: Sequence[Atom], binding: Binding
) -> Iterator[Binding]:
    if not wanted:
        yield binding
        return
    for target, _ in available:
        for option in match(context, wanted[0][0], target, variables, binding):
            yield from _match_factors(context, wanted[1:], available, variables, option)
