"""Definitions that claim something through their role: a density integrates to 1, and what subjects ask."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from percproof.expr.definitions import Definition
from percproof.expr.tree import INFINITY, ONE, ZERO, Expr, Span, joined, node, rel
from percproof.meaning import cues
from percproof.meaning.claims import Claim, checked
from percproof.meaning.context import Notes
from percproof.meaning.defining import as_definition
from percproof.meaning.passages import mentions_any, read_latex
from percproof.meaning.steps import Stance, Step
from percproof.meaning.workspace import Place, Read, Workspace
from percproof.subjects.loading import SubjectError
from percproof.subjects.parts import Obligation, Passage, Statement, Subject


def density_claim(workspace: Workspace, definition: Definition, place: Place, span: Span) -> Step | None:
    head, sentence = definition.head, place.sentence.text
    is_mass = bool(cues.MASS.search(sentence))
    if head.op != "call" or head.args[1].op != "sym" or not (is_mass or cues.DENSITY.search(place.words)):
        return None
    variable, body = head.args[1], definition.body
    if body.has("call", "diff", "integral", "limit", "prob", "prod") or variable not in body.walk():
        return None
    declared = workspace.scope.variable(variable.name)
    low, high = (declared.low, declared.high) if declared else (None, None)
    everywhere = not (low or high) and (body.op == "cases" or bool(cues.WHOLE_LINE.search(sentence)))
    totals: list[Expr] = []
    if declared and declared.values:
        totals = [joined("add", [node("subs", variable, body, value) for value in declared.values])]
    elif declared and declared.shape:
        return None
    elif is_mass:
        totals = [node("sum", variable, body, start, high or INFINITY) for start in ([low] if low else [ZERO, ONE])]
    else:
        supports = [(low or node("neg", INFINITY), high or INFINITY), (ZERO, INFINITY), (ZERO, ONE)]
        totals = [node("integral", variable, body, *support) for support in supports[: 1 if low or everywhere else 3]]
    first, *others = (rel(total, "=", ONE) for total in totals)
    is_certain = bool(declared and (declared.values or low)) or everywhere
    is_partial = bool(cues.PARTIAL.search(sentence))
    stance = Stance("firm" if is_certain and not is_partial else "none", "given", "a definition")
    read = Read(first, Notes(), tuple(("it is 0 outside a shorter range", other) for other in others))
    step = checked(workspace, Claim(read, span, place, stance=stance, held=frozenset([variable.name])))
    return replace(step, role="definition", tree=rel(head, "=", body), message="its total probability must be 1")


def passage_of(workspace: Workspace, text: str) -> Passage:
    """The passage just read, as subjects see it."""
    statements = []
    for position, (place, scope) in (workspace.snapshots or {}).items():
        step = workspace.steps[position]
        assert step.tree is not None and step.role != "unread"
        definitions = tuple(found for name in sorted(scope.facts) for found in scope.definitions(name))
        role = (
            "condition"
            if step.role == "claim" and step.stance.otherwise == "given" and step.stance.strength == "none"
            else step.role
        )
        statements.append(Statement(role, step.tree, place.words, definitions, position))
    vocabulary, scope = workspace.vocabulary, workspace.scope.copy()
    return Passage(text, tuple(statements), lambda latex: read_latex(latex, vocabulary, scope))


def impose(workspace: Workspace, subjects: Mapping[str, Subject], passage: Passage) -> None:
    for key, subject in subjects.items():
        for duty in subject.duties:
            if mentions_any(duty.terms, passage.text):
                try:
                    obligations = list(duty.obligations(passage))
                except Exception as error:
                    raise SubjectError(f"a duty of the subject {subject.name} failed: {error!r}") from error
                for obligation in obligations:
                    _oblige(workspace, key, obligation)


def _oblige(workspace: Workspace, key: str, obligation: Obligation) -> None:
    position = obligation.statement.position
    step = workspace.steps[position]
    if obligation.claim is not None and workspace.snapshots:
        place, scope = workspace.snapshots[position]
        model = next((applied for applied in workspace.models if applied.model.name == obligation.model), None)
        claim = Claim(
            Read(obligation.claim, Notes()), step.span, place, stance=Stance("firm", everywhere=True), model=model
        )
        defined = step.role == "definition" and step.tree is not None and as_definition(*step.tree.args)
        claim = replace(claim, held=frozenset(defined.parameters if defined else ()))
        # Only the steps before it may serve as lemmas, and it serves as none.
        earlier = [lemma for lemma in workspace.lemmas if (lemma.premise.step or 0) < position]
        then = replace(workspace, scope=scope, lemmas=type(workspace.lemmas)(earlier))
        step = replace(checked(then, claim), role=step.role, tree=step.tree, doubted=step.doubted, labels=step.labels)
        for words, weaker in obligation.weaker.items():
            other = checked(then, replace(claim, read=Read(weaker, Notes())))
            step.readings += (replace(other.readings[other.primary], concession=words, lemmas=()),)
            step.facts += (other.facts[other.primary],)
    workspace.steps[position] = replace(step, obligation=obligation, subject=key, message=obligation.description)
