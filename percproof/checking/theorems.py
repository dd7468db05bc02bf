"""Checks a subject's theorem, in a worker. One that is stated in formulas is read and proved as any step is."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from percproof.documents.reading import read_text
from percproof.evidence import Finding
from percproof.expr.binding import substitute
from percproof.expr.printing import to_latex
from percproof.expr.tree import Expr
from percproof.goals import Budget, Goal
from percproof.subjects.formulas import Formulas, Loop
from percproof.subjects.loading import load_subject


def check_theorem(subject: str, name: str) -> Finding:
    check = next(theorem for theorem in load_subject(subject).theorems if theorem.name == name).check
    return derive(check) if isinstance(check, Formulas) else check()


def derive(formulas: Formulas) -> Finding:
    from percproof.engines.numeric import trial
    from percproof.engines.prover import prove

    methods, steps, cases = list[str](), list[str](), 0
    for purpose, goal in _goals(formulas):
        text, tried = f"{purpose}${to_latex(goal.statement)}$", trial(goal, Budget())
        # The cases show that the assumptions can be met.
        if tried.outcome != "holds" or (proof := prove(goal, Budget())) is None:
            return Finding("unknown", "the provers", f"This was not derived: {text}")
        methods.append(proof.method)
        steps.append(f"{text}, by {proof.method}")
        cases += tried.cases
    method = ", ".join(dict.fromkeys(["induction"] * bool(formulas.loop) + methods))
    return Finding("proved", method, "The provers derive it, for all sizes and values.", cases, steps=tuple(steps))


def _goals(formulas: Formulas) -> Iterator[tuple[str, Goal]]:
    claims = [_read(claim, formulas.given) for claim in formulas.claims]
    if formulas.loop is None:
        yield from (("", claim) for claim in claims)
    else:
        yield from _by_induction(formulas.loop, claims, formulas.given)


def _by_induction(loop: Loop, claims: Sequence[Goal], given: Sequence[str]) -> Iterator[tuple[str, Goal]]:
    invariants, when = ([_read(latex, given) for latex in part] for part in (loop.invariants, loop.when))
    start, update = (
        [_read(f"{name} = {value}", given) for name, value in part.items()] for part in (loop.start, loop.update)
    )
    parts = (*claims, *invariants, *when, *update)
    variables = tuple({variable.name: variable for part in parts for variable in part.variables}.values())
    fixed = tuple(dict.fromkeys(assumption for part in parts for assumption in part.assumptions))
    if any(assumption.free & _values(update).keys() for assumption in fixed):
        raise ValueError("a condition on a symbol that changes must be an invariant")

    def goal(statement: Expr, *assuming: Goal) -> Goal:
        return Goal(statement, variables, (*fixed, *(one.statement for one in assuming)))

    for invariant in invariants:
        yield "At the start, ", goal(substitute(invariant.statement, _values(start)))
        yield "An update keeps it: ", goal(substitute(invariant.statement, _values(update)), invariant, *when)
    yield from (("So ", goal(claim.statement, *invariants)) for claim in claims)


def _values(assignments: Sequence[Goal]) -> Mapping[str, Expr]:
    return {one.statement.args[0].name: one.statement.args[1] for one in assignments}


def _read(latex: str, given: Sequence[str]) -> Goal:
    from percproof.steps.interpretation import interpret

    assumed = "".join(f"<!-- percproof: assume ${formula}$ -->\n\n" for formula in given)
    found = interpret(read_text(f"{assumed}$${latex}$$ <!-- percproof: claim -->\n", "<theorem>"), {})
    if found.problems or len(found.steps) != 1 or not found.steps[0].readings:
        raise ValueError(f"{latex} is not read as one claim")
    return replace(found.steps[0].readings[found.steps[0].primary].goal(), lemmas=())
