"""Shows a passage to its subjects, and makes claims of what their duties ask."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from percproof.expr.tree import Expr
from percproof.knowledge.duality import duals
from percproof.knowledge.obligations import Obligation, Statement
from percproof.notation.vocabulary import Vocabulary
from percproof.steps.claims import Claim
from percproof.steps.defining import as_definition
from percproof.steps.passages import read_latex
from percproof.steps.questions import ask
from percproof.steps.sites import Read, Site
from percproof.steps.step import Step
from percproof.subjects.loading import SubjectError
from percproof.subjects.parts import Passage, Subject
from percproof.subjects.placing import mentions_any
from percproof.symbols.inference import Usage
from percproof.symbols.table import SymbolTable

_WORDS = 600  # characters


def passage_of(
    text: str, steps: Sequence[Step], sites: Mapping[int, Site], vocabulary: Vocabulary, table: SymbolTable
) -> Passage:
    """The passage just read, as subjects see it."""
    statements, defined = [], sorted(table.store.ever_defined)
    for position, site in sites.items():
        step = steps[position]
        assert step.tree is not None and step.role != "unread"
        definitions = tuple(found for name in defined for found in site.table.definitions(name))
        is_condition = step.role == "claim" and step.is_posed and not step.terms.keys() & {"subject", "balanced"}
        words = site.place.words.replace("⟦", " ")
        statements.append(
            Statement("condition" if is_condition else step.role, step.tree, words, definitions, position)
        )
    return Passage(text, tuple(statements), lambda latex: read_latex(latex, vocabulary, table))


def obligations(subjects: Mapping[str, Subject], passage: Passage) -> Iterator[tuple[str, Obligation]]:
    for key, subject in subjects.items():
        for duty in (duty for duty in subject.duties if mentions_any(duty.terms, passage.text)):
            try:
                found = list(duty.obligations(passage))
            except Exception as error:
                raise SubjectError(f"a duty of the subject {subject.name} failed: {error!r}") from error
            yield from ((key, obligation) for obligation in found)


def obliged(step: Step, site: Site, subject: str, obligation: Obligation) -> Step:
    if obligation.claim is not None:
        model = next((applied for applied in site.setting.models if applied.model.name == obligation.model), None)
        defined = step.role == "definition" and step.tree is not None and as_definition(*step.tree.args)
        held = defined.parameters if defined else frozenset()
        claim = Claim(site, Read(obligation.claim, Usage()), step.span, held=held, model=model, is_duty=True)
        step = replace(ask(claim), role=step.role, tree=step.tree, doubted=step.doubted)
        for words, weaker in obligation.weaker.items():
            other = ask(replace(claim, read=Read(weaker, Usage())))
            step.readings += (replace(other.readings[other.primary], concession=words, lemmas=()),)
            step.facts += (other.facts[other.primary],)
    return replace(step, obligation=obligation, subject=subject, message=obligation.description, is_posed=False)


def statements_of(steps: Sequence[Step], text: str) -> list[Statement]:
    """All of a document's. The words of each are the text since the one before, and no definitions are filled in."""
    found, end = [], 0
    for position, step in enumerate(steps):
        is_mention = step.role == "label" and step.tree is not None and step.tree.op in ("sym", "num", "call")
        if step.role in ("objective", "constraint") or (step.tree is not None and not is_mention):
            is_set_aside = bool(step.terms.keys() & {"disowns", "directive"})
            role = "condition" if step.role == "unread" or (is_set_aside and step.role != "label") else step.role
            words = text[max(end, step.span[0] - _WORDS) : step.span[0]]
            found.append(Statement(role, step.tree or Expr("unread"), words, (), position, "assumes" in step.terms))
            end = max(end, step.span[1])
    return found


def has_roles(subject: Subject, statements: Sequence[Statement]) -> bool:
    try:
        return bool(subject.roles and any(subject.roles(statements)))
    except Exception:
        return True  # `in_their_roles` then reports the fault


def in_their_roles(steps: Sequence[Step], text: str, subjects: Mapping[str, Subject]) -> Iterator[Step]:
    """With the checks that take several steps to set up. The first to be asked of a step is the one that it gets."""
    statements, asked = statements_of(steps, text), dict[int, tuple[str, Obligation]]()
    faults = list[Step]()
    for key, roles in (*((key, subject.roles) for key, subject in subjects.items()), ("", duals)):
        try:
            for obligation in roles(statements) if roles else ():
                asked.setdefault(obligation.statement.position, (key, obligation))
        except Exception as error:  # it must not cost the author the other checks
            faults.append(Step((0, 0), "unread", f"an internal error stopped the search for roles ({error!r})"))
    for position, step in enumerate(steps):
        if (
            position not in asked
            or step.role == "condition"
            or step.obligation
            or any(reading.model for reading in step.readings)
        ):
            yield step
        else:
            key, obligation = asked[position]
            yield replace(step, obligation=obligation, subject=key, message=obligation.description, is_posed=False)
    yield from faults
