"""Running z3, on a budget of its own counted steps."""

import re
from collections.abc import Iterator
from functools import lru_cache

import z3
from msgspec import Struct

from percproof.engines.smt.scripts import Assertion, Query
from percproof.goals import PROVER_BACKSTOP_SECONDS

RLIMIT = 40_000  # for one script
GOAL_RLIMIT = 1_000_000
STARTING_STEPS = 25_000  # what it costs to start z3, however easy the script
FOREIGN_RLIMIT = 20_000_000
BACKSTOP_MILLISECONDS = 1000 * PROVER_BACKSTOP_SECONDS
_NAME = re.compile(r"x\d+")
_COMMANDS = {"set-logic", "set-info", "declare-const", "declare-fun", "define-fun", "assert", "check-sat"}


class Answer(Struct, frozen=True):
    outcome: str  # "sat", "unsat" or "unknown"
    core: tuple[int, ...]  # the positions of assertions that are unsatisfiable between them
    steps: int


@lru_cache(maxsize=256)
def run(script: str) -> Answer:
    """One of our own scripts, in a new z3 context so that the answer does not depend on earlier ones."""
    context = z3.Context()
    solver = z3.Tactic("qfnra-nlsat", ctx=context).solver()
    solver.set(rlimit=RLIMIT, unsat_core=True, timeout=BACKSTOP_MILLISECONDS)
    for position, assertion in enumerate(z3.parse_smt2_string(script, ctx=context)):
        solver.assert_and_track(assertion, z3.Bool(f"a{position}", context))
    outcome = str(solver.check())
    core = sorted(int(marker.decl().name()[1:]) for marker in solver.unsat_core()) if outcome == "unsat" else []
    return Answer(outcome, tuple(core), solver.statistics().get_key_value("rlimit count"))


def refutes(script: str) -> bool:
    """Whether a script from elsewhere is unsatisfiable. It may only declare and assert: other commands reach files."""
    text = re.sub(r";[^\n]*", "", script)
    tokens, depth = re.findall(r"[()]|[^\s()]+", text), 0
    for token, following in zip(tokens, [*tokens[1:], ""], strict=True):
        if depth == 0 and (token != "(" or following not in _COMMANDS):
            return False
        depth += {"(": 1, ")": -1}.get(token, 0)
    if depth or not re.fullmatch(r"[\w\s()+*/<>=.:?!$-]*", text, re.ASCII):  # quotes could hide a bracket
        return False
    context = z3.Context()
    try:
        assertions = z3.parse_smt2_string(text, ctx=context)
    except z3.Z3Exception:
        return False
    for solver in (z3.Tactic("qfnra-nlsat", ctx=context).solver(), z3.Solver(ctx=context)):
        solver.set(rlimit=FOREIGN_RLIMIT, timeout=BACKSTOP_MILLISECONDS)
        solver.add(assertions)
        if (outcome := solver.check()) != z3.unknown:
            return bool(outcome == z3.unsat)
    return False


class Solver:
    """Answers the queries of one goal, for as long as its steps last."""

    def __init__(self) -> None:
        self.steps = 0
        self.answers: dict[str, Answer] = {}

    def needed(self, query: Query) -> list[Assertion] | None:
        """Premises from which the claim follows, if it does and all can be true together. They use no spare lemma."""
        for available in _selections(query):
            if (premises := self._core(query, available)) is not None:
                break
        if premises is None or not self.is_consistent(query, premises):
            return None
        tried: set[int] = set()
        while untried := _lemmas(premises) - tried:
            lemma = min(untried)  # the earliest goes first, since a later lemma says more
            tried.add(lemma)
            others = [premise for premise in available if lemma not in premise.origin.lemmas]
            if (core := self._core(query, others)) is not None and len(_lemmas(core)) <= len(_lemmas(premises)):
                available, premises = others, core
        # A certificate holds the core alone, so z3 must be able to do without the rest.
        return premises if run(query.script(premises)).outcome == "unsat" else None

    def is_consistent(self, query: Query, used: list[Assertion]) -> bool:
        """The premises that are used must have a model, and the others must not be known to contradict them."""
        outcome = self._answer(query.script(query.premises, denies=False)).outcome
        return (self._answer(query.script(used, denies=False)).outcome if outcome == "unknown" else outcome) == "sat"

    def _core(self, query: Query, premises: list[Assertion]) -> list[Assertion] | None:
        answer = self._answer(query.script(premises))
        return (
            [premises[place] for place in answer.core if place < len(premises)] if answer.outcome == "unsat" else None
        )

    def _answer(self, script: str) -> Answer:
        if script not in self.answers:
            self.answers[script] = run(script) if self.steps < GOAL_RLIMIT else Answer("unknown", (), 0)
            is_hard = self.answers[script].outcome == "unknown"  # its later steps are by far the slowest
            self.steps += GOAL_RLIMIT // 2 if is_hard else STARTING_STEPS + self.answers[script].steps
        return self.answers[script]


def _selections(query: Query) -> Iterator[list[Assertion]]:
    """Premises about other unknowns than the claim's, and the last lemma's, may make the problem too hard."""
    every = list(query.premises)
    last = max(_lemmas(every), default=None)
    for texts in ([], [premise.text for premise in every if last in premise.origin.lemmas]):
        unknowns = set(_NAME.findall(" ".join([query.denial, *texts])))
        if _lemmas(near := [premise for premise in every if unknowns.issuperset(_NAME.findall(premise.text))]):
            yield near
    yield every


def _lemmas(premises: list[Assertion]) -> set[int]:
    return {lemma for premise in premises for lemma in premise.origin.lemmas}
