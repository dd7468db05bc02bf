"""The provers' one entry point. It tries the cheap ways first, and each on an allowance of counted work."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import count

from percproof.engines.smt.scripts import Assertion, Query, query
from percproof.engines.symbolic.conditions import Either, Sign
from percproof.engines.symbolic.context import Context
from percproof.engines.symbolic.polynomials import OutOfWork, Poly, Stuck, allow, workspace
from percproof.engines.symbolic.problem import Problem, directions, formalise, with_lemmas
from percproof.engines.symbolic.search import Derivation, Search, noted, rules_from
from percproof.evidence import Proof
from percproof.expr.tree import INFINITY, Expr
from percproof.goals import Budget, Goal

READING_WORK = 120_000
SEARCH_WORK = 30_000
MAX_STEPS = 8

# Given a query, the premises from which its claim follows.
Decider = Callable[[Query], Sequence[Assertion] | None]


def prove(goal: Goal, budget: Budget) -> Proof | None:
    """A proof for all sizes and values that meet the goal's assumptions, wherever both sides are defined.

    The work allowed is fixed, whatever the budget, so that a certificate can be checked without knowing it.
    """

    @cache
    def solver() -> Decider:
        from percproof.engines.smt.solving import Solver

        return Solver().needed

    return prove_with(goal, lambda question: solver()(question))


def prove_with(goal: Goal, decide: Decider) -> Proof | None:
    steps, whole = [], Derivation()
    with workspace(READING_WORK):
        for hypotheses, conclusion in directions(goal):
            if (found := _direction(goal, hypotheses, conclusion, decide)) is None:
                return None
            context, derivation = found
            allow(READING_WORK)
            steps += [note.written(context) for note in derivation.notes]
            whole += derivation
    steps = list(dict.fromkeys(steps))
    method = "z3" if whole.scripts else "normal form"
    return Proof(
        method, tuple(steps[: MAX_STEPS - 1] + steps[MAX_STEPS - 1 :][-1:]), tuple(sorted(whole.lemmas)), whole.scripts
    )


def _direction(
    goal: Goal, hypotheses: Sequence[Expr], conclusion: Expr, decide: Decider
) -> tuple[Context, Derivation] | None:
    has_closed_form = any(
        part.op in ("integral", "antiderivative") or (part.op == "sum" and part.args[3] == INFINITY)
        for part in conclusion.walk()
    )
    for evaluates in (False, True)[: 1 + has_closed_form]:
        with suppress(Stuck, OutOfWork, RecursionError):
            allow(READING_WORK)
            problem = formalise(goal, hypotheses, conclusion, evaluates)
            searches = _searches(goal, problem, decide, is_last=evaluates == has_closed_form)
            for number, search in enumerate(searches, 1):
                allow(SEARCH_WORK)
                # With names of its own, a search goes the same way however far the earlier ones got.
                context = replace(problem.context, names=count(number * READING_WORK * 100))
                with suppress(OutOfWork):
                    if (found := search.prove(context, problem.claim)) is not None:
                        return problem.context, _opening(problem, found, evaluates) + found
    return None


def _searches(goal: Goal, problem: Problem, decide: Decider, is_last: bool) -> Iterator[Search]:
    context = problem.context
    yield Search(depth=0)
    allow(READING_WORK)
    assumed = tuple(rules_from(context, problem.premises))
    yield Search(assumed)
    if not is_last:
        return
    allow(READING_WORK)
    informed = with_lemmas(problem, goal)
    rules = tuple(rules_from(context, informed.premises))
    lemmas = sorted({rule.lemma for rule in rules if rule.lemma is not None})
    choices = [tuple(rule for rule in rules if rule.lemma in (None, lemma)) for lemma in lemmas]
    for choice in choices + [rules] * (len(lemmas) > 1):
        yield Search(choice, depth=2)
    for choice in dict.fromkeys([(), assumed, rules]):
        yield Search(choice, partial(_by_z3, informed, decide), depth=3)


def _by_z3(
    problem: Problem,
    decide: Decider,
    context: Context,
    claim: Sign | Either,
    rewritten: Callable[[Poly], tuple[Poly, Derivation]],
) -> Derivation | None:
    question = query(context, problem, claim, cache(rewritten))
    if (premises := decide(question)) is None:
        return None
    found = sum((premise.origin for premise in premises), Derivation(scripts=(question.script(premises),)))
    return found + noted("z3 finds that no values satisfy these facts and break the claim.")


def _opening(problem: Problem, found: Derivation, evaluates: bool) -> Derivation:
    opening = noted("Evaluate the integrals and series.") if evaluates else Derivation()
    if not problem.sides:
        return opening + (
            Derivation() if found.notes else noted("Both sides have the same normal form, entry by entry.")
        )
    left, right = problem.sides
    if left == right:
        return opening + noted("Both sides have the normal form {}.", left)
    opening += noted("Multiplied out, the sides are {} and {}.", left, right)
    return opening if found.notes else opening + noted("Over a common denominator, they agree.")
