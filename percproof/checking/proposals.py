"""What a directive would have to say to settle a step, as far as its evidence shows. `advice.py` tries it."""

from collections.abc import Iterator, Mapping

from percproof.evidence import Evidence
from percproof.expr.definitions import Definition
from percproof.expr.printing import to_latex
from percproof.expr.tree import ONE, Expr, rel
from percproof.goals import Variable
from percproof.steps.step import Step


def proposal(step: Step, evidence: Evidence, shown: Mapping[str, str]) -> tuple[str, ...]:
    """The clauses of an `assume`, or none. `shown` has the symbols as the author wrote them."""
    last = evidence.attempts[-1]
    plain, holding = step.readings[step.primary], step.readings[last.reading]
    if last.trial.outcome != "holds" or holding.model or holding.statement != plain.statement:
        return ()
    if evidence.doubt:
        doubted = (one.name for doubt in step.doubts if doubt.reason == evidence.doubt for one in doubt.wider)
        return tuple(f"${shown[name]}$ is a real number" for name in doubted if name in shown)
    if not holding.concession:
        return ()
    before = {variable.name: variable for variable in plain.variables}
    clauses = [
        clause
        for variable in holding.variables
        if variable.name in shown
        for clause in _narrowing(before.get(variable.name, Variable(variable.name)), variable, shown)
    ]
    recalled = [fact for fact in step.facts[last.reading] if fact not in step.facts[step.primary]]
    if any(isinstance(fact.content, Definition | Expr) and (fact.implicit or not fact.steps) for fact in recalled):
        return ()  # it is a guess of ours, and no formula of the author's
    for said in (fact.content for fact in recalled):
        if isinstance(said, Definition):
            clauses.append(f"${to_latex(rel(said.head, '=', said.body))}$")
        elif isinstance(said, Expr) and not said.has("implied"):
            clauses.append(f"${to_latex(said)}$")
    return tuple(dict.fromkeys(clauses))


def _narrowing(old: Variable, new: Variable, shown: Mapping[str, str]) -> Iterator[str]:
    symbol = shown[new.name]
    is_count = (new.kind, new.low, new.open_low) == ("integer", ONE, False) and old.kind != "integer"
    if new.kind == "integer" and old.kind != "integer":
        yield f"${symbol}$ is {'a positive' if is_count else 'an'} integer"
    if new.low is not None and (new.low, new.open_low) != (old.low, old.open_low) and not is_count:
        yield " ".join([f"${symbol}", ">" if new.open_low else r"\geq", f"{to_latex(new.low)}$"])
    if new.high is not None and (new.high, new.open_high) != (old.high, old.open_high):
        yield " ".join([f"${symbol}", "<" if new.open_high else r"\leq", f"{to_latex(new.high)}$"])
    for trait in new.traits if len(new.shape) == 2 else ():
        if trait not in old.traits:
            yield f"${symbol}$ is {trait.replace('-', ' ')}"
    for other in new.independent_of:
        if other in shown and other not in old.independent_of:
            pair = " and ".join(f"${shown[name]}$" for name in sorted({new.name, other}))
            yield f"{'the ' * (other == new.name)}{pair} are independent"
