"""Running z3, on a budget of its own counted steps."""

from dataclasses import dataclass

import z3

from percproof.engines.smt.scripts import Assertion, Query
from percproof.engines.symbolic.polynomials import spend

RLIMIT = 300_000
STEPS_PER_WORK = 20
BACKSTOP_MILLISECONDS = 5_000


@dataclass(frozen=True)
class Answer:
    outcome: str  # "sat", "unsat" or "unknown"
    core: tuple[int, ...]  # the positions of assertions that are unsatisfiable between them
    steps: int


def run(script: str, rlimit: int = RLIMIT) -> Answer:
    """In a new z3 context, so that the answer does not depend on earlier ones."""
    context = z3.Context()
    solver = z3.Tactic("qfnra-nlsat", ctx=context).solver()
    solver.set(rlimit=rlimit, unsat_core=True, timeout=BACKSTOP_MILLISECONDS)
    for position, assertion in enumerate(z3.parse_smt2_string(script, ctx=context)):
        solver.assert_and_track(assertion, z3.Bool(position, context))
    outcome = str(solver.check())
    names = (str(marker).removeprefix("k!") for marker in solver.unsat_core()) if outcome == "unsat" else ()
    return Answer(outcome, tuple(sorted(map(int, names))), solver.statistics().get_key_value("rlimit count"))


def needed(query: Query) -> list[Assertion] | None:
    """Premises from which the claim follows, if it does and they can all be true. They hold no lemma to spare."""
    premises = _core(query, list(query.premises))
    for lemma in sorted({lemma for premise in premises or () for lemma in premise.origin.lemmas}, reverse=True):
        assert premises is not None
        used = {other for premise in premises for other in premise.origin.lemmas}
        if lemma in used:
            fewer = _core(query, [premise for premise in query.premises if premise.origin.lemmas <= used - {lemma}])
            premises = premises if fewer is None else fewer
    return premises if premises is not None and is_satisfiable(query) else None


def is_satisfiable(query: Query) -> bool:
    return _counted(query.script(query.premises, denies=False)).outcome == "sat"


def _core(query: Query, premises: list[Assertion]) -> list[Assertion] | None:
    answer = _counted(query.script(premises))
    return [premises[place] for place in answer.core if place < len(premises)] if answer.outcome == "unsat" else None


def _counted(script: str) -> Answer:
    answer = run(script)
    spend(300 + answer.steps // STEPS_PER_WORK)
    return answer
