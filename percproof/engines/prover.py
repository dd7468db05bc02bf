"""The provers' one entry point. It tries the cheap ways first, and each on an allowance of counted work."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import TYPE_CHECKING

from percproof.engines.symbolic import rules
from percproof.engines.symbolic.conditions import NULL, RELATIONS, Either, Sign, conjuncts, values_in
from percproof.engines.symbolic.context import Context
from percproof.engines.symbolic.derivations import Derivation, noted
from percproof.engines.symbolic.polynomials import OutOfWork, Poly, Stuck, allow, nested_atoms, workspace
from percproof.engines.symbolic.problem import ProofProblem, directions, formalise, forms, with_lemmas
from percproof.engines.symbolic.rewriting import is_plain
from percproof.engines.symbolic.search import ProofSearch
from percproof.evidence import Proof
from percproof.expr.tree import INFINITY, Expr
from percproof.goals import Budget, Goal

if TYPE_CHECKING:
    from percproof.engines.smt.scripts import Assertion, Query

READING_WORK = 100_000
SEARCH_WORK = 20_000
MAX_SINGLE_LEMMAS = 3
MAX_STEPS = 8
MAX_DIGITS = 4_000  # Python will not read a longer number
_SAME = "Both sides have the same normal form."

# Given a query, the premises from which its claim follows.
Decider = Callable[["Query"], "Sequence[Assertion] | None"]


def prove(goal: Goal, budget: Budget) -> Proof | None:
    """A proof for all sizes and values that meet the goal's assumptions, wherever both sides are defined.

    The work allowed is the same under any budget, so that a certificate can be checked without knowing it.
    """

    @cache
    def solver() -> Decider:
        from percproof.engines.smt.solving import Solver

        return Solver().needed

    return prove_with(goal, lambda question: solver()(question))


def prove_with(goal: Goal, decide: Decider) -> Proof | None:
    if any(len(part.name) > MAX_DIGITS for tree in (goal.statement, *goal.assumptions) for part in tree.walk()):
        return None
    steps, whole = [], Derivation()
    with workspace(READING_WORK):
        for hypotheses, conclusion in directions(goal):
            attempts = (_direction(goal, hypotheses, form, decide) for form in forms(goal, hypotheses, conclusion))
            if (found := next(filter(None, attempts), None)) is None:
                return None
            context, derivation = found
            steps += [note.written(context) for note in derivation.notes]
            whole += derivation
    *earlier, last = dict.fromkeys(filter(None, steps))
    method = "z3" if whole.scripts else "normal form"
    return Proof(method, (*earlier[: MAX_STEPS - 1], last), tuple(sorted(whole.lemmas)), whole.scripts)


def _direction(
    goal: Goal, hypotheses: Sequence[Expr], conclusion: Expr, decide: Decider
) -> tuple[Context, Derivation] | None:
    if conclusion.op == "rel" and (conclusion.name not in RELATIONS or INFINITY in conclusion.args):
        return None  # reading would come to this too, but only after evaluating the other side
    has_closed_form = any(
        part.op in ("integral", "antiderivative") or (part.op == "sum" and part.args[3] == INFINITY)
        for part in conclusion.walk()
    )
    for evaluates in (False, True)[: 1 + has_closed_form]:
        with suppress(Stuck, OutOfWork, RecursionError):
            allow(READING_WORK)
            problem = formalise(goal, hypotheses, conclusion, evaluates)
            searches = _searches(goal, problem, decide) if evaluates == has_closed_form else [ProofSearch(depth=2)]
            for number, search in enumerate(searches, 1):
                allow(SEARCH_WORK)
                context = problem.context.restarted(number * 10**7)
                with suppress(OutOfWork):
                    if (found := search.prove(context, problem.claim)) is not None:
                        allow(READING_WORK)
                        return context, _opening(problem, found, evaluates) + found
                allow(READING_WORK)
    return None


def _searches(goal: Goal, problem: ProofProblem, decide: Decider) -> Iterator[ProofSearch]:
    """Those without lemmas come first, so that a proof rests on no more than it must."""
    yield ProofSearch(depth=0)
    context, claimed = problem.context, list(values_in(problem.claim))
    is_equation = all(isinstance(part, Sign) and part.allowed == NULL for _, part in conjuncts(problem.claim))
    assumed, turned = (tuple(rules.from_premises(context, problem.premises, backwards)) for backwards in (False, True))
    firing = [choice for choice in dict.fromkeys([assumed, turned]) if _sizes_after(context, choice, claimed)]
    for choice in (firing or [assumed]) if is_equation or not goal.lemmas else ():
        yield ProofSearch(choice, depth=5 if is_equation else 2)
    # With nothing assumed, z3 has no more to go on in an equation than the normal form had.
    if not is_equation or context.facts or problem.premises or not all(map(is_plain, nested_atoms(*claimed))):
        for choice in [(), *firing[:1]]:
            yield ProofSearch(choice, partial(_by_z3, problem, decide), depth=1 if is_equation else 3)
    if goal.lemmas and (informed := with_lemmas(problem, goal)).is_consistent():
        yield from _searches_with_lemmas(informed, decide, is_equation)


def _searches_with_lemmas(problem: ProofProblem, decide: Decider, is_equation: bool) -> Iterator[ProofSearch]:
    known, claimed = tuple(rules.from_premises(problem.context, problem.premises)), list(values_in(problem.claim))
    sizes = _sizes_after(problem.context, [rule for rule in known if rule.lemma is not None], claimed)
    for lemma in sorted(sizes, key=sizes.__getitem__)[:MAX_SINGLE_LEMMAS] if is_equation else ():
        yield ProofSearch(tuple(rule for rule in known if rule.lemma in (None, lemma)), depth=1)
    by_z3 = partial(_by_z3, problem, decide)
    yield ProofSearch((), by_z3, depth=1)
    if sizes or any(rules.is_recursive(rule) and rule.head.name in value.free for rule in known for value in claimed):
        yield ProofSearch(known, depth=4) if is_equation else ProofSearch(known, by_z3, depth=1)


def _sizes_after(context: Context, known: Sequence[rules.Rule], claimed: list[Poly]) -> dict[int | None, int]:
    """For the rules that rewrite the claim, by their lemmas, how many atoms they leave in it."""
    sizes = {}
    for rule in known:
        with suppress(Stuck):
            if (after := [rules.apply(context, rule, value) for value in claimed]) != claimed:
                sizes[rule.lemma] = len(nested_atoms(*after))
    return sizes


def _by_z3(
    problem: ProofProblem,
    decide: Decider,
    context: Context,
    claim: Sign | Either,
    rewritten: Callable[[Poly], tuple[Poly, Derivation]],
) -> Derivation | None:
    from percproof.engines.smt.scripts import query

    question = query(context, problem, claim, cache(rewritten))
    if (premises := decide(question)) is None:
        return None
    found = sum((premise.origin for premise in premises), Derivation(scripts=(question.script(premises),)))
    return found + noted("z3 shows that the claim follows, whatever the values.")


def _opening(problem: ProofProblem, found: Derivation, evaluates: bool) -> Derivation:
    opening = noted("Evaluate the integrals and series.") if evaluates else Derivation()
    if not problem.sides:
        return opening if found.notes else opening + noted(_SAME)
    left, right = problem.sides
    if left == right:
        return opening + noted("Both sides have the normal form ${}$.", left, briefly=_SAME)
    opening += noted("In normal form, the sides are ${}$ and ${}$.", left, right, briefly="Multiply out both sides.")
    return opening if found.notes else opening + noted("Over a common denominator, they agree.")
