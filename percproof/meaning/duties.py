"""Shows a passage to its subjects, and makes claims of what their duties ask."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec.structs import replace

from percproof.meaning.claims import Claim, checked
from percproof.meaning.context import Notes
from percproof.meaning.defining import as_definition
from percproof.meaning.passages import read_latex
from percproof.meaning.steps import Stance
from percproof.meaning.workspace import Read, Workspace
from percproof.subjects.loading import SubjectError
from percproof.subjects.parts import Obligation, Passage, Statement, Subject
from percproof.subjects.placing import mentions_any


def passage_of(workspace: Workspace, text: str) -> Passage:
    """The passage just read, as subjects see it."""
    statements, defined = [], sorted(workspace.scope.ever_defined)
    for position, (place, scope) in (workspace.snapshots or {}).items():
        step = workspace.steps[position]
        assert step.tree is not None and step.role != "unread"
        definitions = tuple(found for name in defined if scope.facts.get(name) for found in scope.definitions(name))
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
        step = replace(checked(then, claim), role=step.role, tree=step.tree, doubted=step.doubted)
        for words, weaker in obligation.weaker.items():
            other = checked(then, replace(claim, read=Read(weaker, Notes())))
            step.readings += (replace(other.readings[other.primary], concession=words, lemmas=()),)
            step.facts += (other.facts[other.primary],)
    workspace.steps[position] = replace(step, obligation=obligation, subject=key, message=obligation.description)
