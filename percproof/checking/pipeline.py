"""The way through: file, document, steps, evidence, verdicts, report."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct, field
from msgspec.structs import replace

from percproof.checking import advice, faults, fixes, gathering
from percproof.checking.adding import added
from percproof.checking.judge import Answer, judge, judge_theorem
from percproof.checking.presenting import Presenter
from percproof.checking.ranges import files_to_read, is_selected, ranges_in
from percproof.checking.recalling import Meaning, recall
from percproof.checking.theorems import check_theorem
from percproof.documents.directives import DirectiveError, parse_directive
from percproof.documents.files import Shelf, UnreadableError
from percproof.documents.model import Directive, Document, Problem, Prose
from percproof.documents.reading import read_document, read_text
from percproof.evidence import Evidence, Finding, Interrupted
from percproof.goals import Budget, Reading
from percproof.results import CheckedFile, Illustration, Report, Result
from percproof.run.cache import Cache
from percproof.run.runner import Job, Runner
from percproof.settings import Annotation, LineRange, Settings
from percproof.steps.step import Step
from percproof.subjects.loading import BUILT_IN, code_of, key_of, load_subject
from percproof.subjects.parts import Figure, Subject, Theorem
from percproof.subjects.placing import Placer, as_used, gives_notation, mentions_any

if TYPE_CHECKING:
    from percproof.steps.interpretation import Interpretation

Progress = Callable[[int, int], None] | None
# It may also return the answers for the steps, if it has waited for them.
Interpreter = Callable[
    [Document, Mapping[str, Subject], Sequence[tuple[str, Directive]]], tuple["Interpretation", list[Answer] | None]
]
_DELIMITERS = re.compile(r"^\s*(?:\$+|\\[(\[])|(?:\$+|\\[)\]])\s*$")
_COMMENT = re.compile(r"(?<![\\\d])%.*")


class _File(Struct):
    document: Document
    subjects: dict[str, Subject]
    meaning: Meaning
    interpretation: Callable[[], Interpretation]  # all of it, which only a figure needs
    theorems: list[tuple[str, Theorem, int]]
    ranges: tuple[LineRange, ...]
    answers: list[Answer] = field(default_factory=list)
    findings: list[Finding | Interrupted] = field(default_factory=list)
    candidates: list[fixes.Candidate] = field(default_factory=list)


def check_paths(paths: Sequence[str], settings: Settings, progress: Progress = None) -> Report:
    documents, problems, shelf = [], list[Problem](), Shelf()
    for path in files_to_read(paths, settings, problems):
        with faults.contained(path, problems):
            try:
                documents.append(read_document(path, settings, shelf))
            except UnreadableError as error:
                problems.append(Problem(error.path, error.reason))
    report = check_documents(documents, settings, progress)
    return replace(report, problems=(*problems, *report.problems))


def check_formula(latex: str, assume: Sequence[str], settings: Settings) -> Report:
    """The formula is taken as a claim, whatever its shape."""
    stated = tuple(f"assume {text}" if "$" in text else f"assume ${text}$" for text in assume)
    formula = " ".join(_DELIMITERS.sub("", _COMMENT.sub("", latex)).split())
    document = read_text(f"$${formula}$$ <!-- percproof: claim for all values -->\n", "<formula>")
    return check_documents([document], replace(settings, annotations=(Annotation(stated),)), advises=False)


def check_documents(
    documents: Sequence[Document], settings: Settings, progress: Progress = None, *, advises: bool = True
) -> Report:
    with runner_for(settings, progress) as runner:
        runner.anticipate(gathering.warm_up, repr([settings.subjects, *(document.text for document in documents)]))

        def start_jobs(steps: Sequence[Step], _: int) -> None:
            """The engines need not wait until all has been interpreted."""
            for job in filter(None, (job_of(step, settings.budget) for step in steps)):
                runner.submit(job)
            runner.poll(wait=False)

        interpreter = _interpreted if settings.ranges else partial(_interpreted, on_steps=start_jobs)
        report = check_with(runner, documents, settings, interpreter, recalls=True)
        return with_advice(runner, report, settings, _interpreted) if advises else report


def with_advice(runner: Runner, report: Report, settings: Settings, interpreter: Interpreter) -> Report:
    """The runner knows the evidence on the steps that a directive leaves alone, so a trial repeats none of that."""

    def check(copy: Document) -> Report:
        return check_with(runner, [copy], settings, interpreter, recalls=False)

    files, problems = list(report.files), list(report.problems)
    for at, file in enumerate(files):
        with faults.contained(file.document.path, problems):
            files[at] = advice.advised(file, settings, check, runner.cache)
    return Report(tuple(files), tuple(problems))


def runner_for(settings: Settings, progress: Progress = None) -> Runner:
    return Runner(settings, progress, salt="".join(map(code_of, _chosen(settings))))


def _chosen(settings: Settings) -> dict[str, Subject]:
    return {key: load_subject(key) for key in map(key_of, settings.subjects)}


def _interpreted(
    document: Document,
    subjects: Mapping[str, Subject],
    annotations: Sequence[tuple[str, Directive]],
    on_steps: Callable[[Sequence[Step], int], None] = lambda steps, offset: None,
) -> tuple[Interpretation, None]:
    from percproof.steps.interpretation import interpret  # slow to import, and a cached run does without

    return interpret(document, subjects, annotations, None, on_steps), None


def check_with(
    runner: Runner, documents: Sequence[Document], settings: Settings, interpreter: Interpreter, *, recalls: bool
) -> Report:
    """If it `recalls`, the steps of a document are taken from the cache, and stored there."""
    subjects, kept = _chosen(settings), runner.cache if recalls else None
    passes, checked, problems = [], [], list[Problem]()
    for document in documents:
        with faults.contained(document.path, problems):
            passes.append(_read(document, subjects, settings, problems, kept, interpreter))
    files = [file for own in passes for file in own]
    _gather(runner, files, settings.budget, problems)
    holding = _holding(runner, [candidate for file in files for candidate in file.candidates], settings.budget)
    for own in passes:
        with faults.contained(own[0].document.path, problems):
            checked.append(_together(own, [_checked(file, holding, runner.pause) for file in own]))
    problems += faults.as_problems(checked, runner.faults)
    return Report(tuple(checked), (*problems, *_suggestion([own[-1] for own in passes], settings)))


def _together(passes: Sequence[_File], checked: Sequence[CheckedFile]) -> CheckedFile:
    if len(passes) == 1:
        return checked[0]
    results = added(checked[0].results, checked[-1].results, gives_notation(passes[-1].subjects.values()))
    return replace(checked[-1], results=tuple(sorted(results, key=_place)))


def _place(result: Result) -> tuple[int, int, bool, int]:
    return result.cell or 0, result.line, result.source == "subject", result.column


def check_some(
    runner: Runner,
    document: Document,
    steps: Sequence[Step],
    answered: Mapping[int, Answer],
    wanted: Collection[int],
    budget: Budget,
) -> list[Result]:
    """The results of the `wanted` steps, as far as the steps that are `answered` decide them."""
    is_whole = any(steps[at].obligation for at in answered)  # an obligation knows its causes by their positions
    taken = range(len(steps)) if is_whole else sorted(answered)
    steps, answers = [steps[at] for at in taken], [answered.get(at) for at in taken]
    candidates = fixes.candidates(steps, answers, judge(steps, answers, {}))
    chosen = {position for position, at in enumerate(taken) if at in wanted}
    holding = _holding(runner, candidates, budget)
    return _results(Presenter(document, steps), answers, candidates, holding, chosen.__contains__, runner.pause)


def _holding(runner: Runner, candidates: Sequence[fixes.Candidate], budget: Budget) -> set[tuple[Reading, ...]]:
    edited = list({readings: None for candidate in candidates for readings in candidate.neighbours.values()})
    outcomes = runner.run([Job(gathering.holds, (readings, budget), bool) for readings in edited])
    return {readings for readings, outcome in zip(edited, outcomes, strict=True) if outcome is True}


def _gather(runner: Runner, files: Sequence[_File], budget: Budget, problems: list[Problem]) -> None:
    """One batch for all the files keeps every worker busy. Theorems are short, so they even out its end."""
    steps = [[] if file.answers else [step and job_of(step, budget) for step in _needed(file)] for file in files]
    theorems = [Job(check_theorem, (key, t.name), Finding) for file in files for key, t, _ in file.theorems]
    answers = iter(runner.run([*(job for jobs in steps for job in jobs if job), *theorems]))
    for file, jobs in zip(files, steps, strict=True):
        file.answers = file.answers or [next(answers) if job else None for job in jobs]
        with faults.contained(file.document.path, problems):
            rulings = judge(file.meaning.steps, file.answers, {})
            file.candidates = fixes.candidates(file.meaning.steps, file.answers, rulings)
    for file in files:
        file.findings = [next(answers) for _ in file.theorems]


def _needed(file: _File) -> list[Step | None]:
    """The steps on the chosen lines, and their premises: what follows from a refuted step must not be confirmed."""
    steps = file.meaning.steps
    needed = {at for at, step in enumerate(steps) if is_selected(step.span, file.document, file.ranges)}
    positions = {step.span: at for at, step in enumerate(steps)}
    for at in reversed(range(len(steps))) if file.ranges else ():
        if at in needed:
            needed |= {positions[span] for span in steps[at].premises if span in positions}
    chains = {steps[at].chain for at in needed} - {-1}  # the other links of a chain are weighed too
    needed |= {at for at, step in enumerate(steps) if step.chain in chains}
    return [step if at in needed else None for at, step in enumerate(steps)]


def read_meaning(document: Document, settings: Settings) -> tuple[Interpretation, list[Problem]]:
    """How a check would understand the document, without checking it."""
    problems: list[Problem] = []
    return _read(document, _chosen(settings), settings, problems, None, _interpreted)[-1].interpretation(), problems


def _read(
    document: Document,
    chosen: Mapping[str, Subject],
    settings: Settings,
    problems: list[Problem],
    kept: Cache | None,
    interpreter: Interpreter,
) -> list[_File]:
    """As the core reads it, and then as it is read with its subjects, if it has any."""
    problems += document.problems
    annotations = list(_annotations(document, settings, problems))
    subjects = _suited(chosen, document)
    for directive in (*document.pieces, *(directive for _, directive in annotations)):
        if isinstance(directive, Directive) and directive.keyword == "with":
            subjects |= _named(directive, document, chosen, problems)
    annotations = [entry for entry in annotations if entry[1].keyword != "with"]
    ranges = ranges_in(document, settings, problems)
    passes = [_pass(document, {}, annotations, ranges, kept, interpreter)]
    if settings.finds_subjects and (found := _by_their_roles(passes[0], subjects)):
        message = f"checked --with {','.join(found)}, whose roles were found in it; --with '' turns that off"
        problems.append(Problem(document.path, message, "note"))
        subjects |= found
    if subjects:
        used = {key: as_used(subject, document.text) for key, subject in subjects.items()}
        passes.append(_pass(document, used, annotations, ranges, kept, interpreter))
    problems += passes[-1].meaning.problems
    return passes


def _by_their_roles(core: _File, applied: Collection[str]) -> dict[str, Subject]:
    suited = _suited({name: load_subject(name) for name in BUILT_IN if name not in applied}, core.document)
    if not suited:
        return {}
    from percproof.steps.duties import statements_of  # slow to import

    statements = statements_of(core.meaning.steps, core.document.text)
    return {name: subject for name, subject in suited.items() if subject.roles and any(subject.roles(statements))}


def _pass(
    document: Document,
    subjects: dict[str, Subject],
    annotations: list[tuple[str, Directive]],
    ranges: tuple[LineRange, ...],
    kept: Cache | None,
    interpreter: Interpreter,
) -> _File:
    answers: list[Answer] = []

    @cache
    def interpretation() -> Interpretation:
        interpreted, answered = interpreter(document, subjects, annotations)
        # A role may change what is asked of a step after its early answer.
        answers.extend(() if any(step.obligation for step in interpreted.steps) else answered or ())
        return interpreted

    def understood() -> Meaning:
        placer = Placer(document.text if subjects else "")
        wanted = [theorem.terms for subject in subjects.values() for theorem in subject.theorems]
        wanted += [figure.terms for subject in subjects.values() for figure in subject.figures]
        places = {tuple(terms): placer.place(terms) for terms in wanted}
        return Meaning(interpretation().steps, interpretation().problems, places)

    if kept and set(subjects) <= set(BUILT_IN):
        meaning = recall(
            kept, document.path + "\0" * bool(subjects), (document, list(subjects), annotations), understood
        )
    else:
        meaning = understood()
    placed = [(key, t, meaning.places[tuple(t.terms)]) for key, subject in subjects.items() for t in subject.theorems]
    theorems = [(key, t, at) for key, t, at in placed if at is not None and is_selected((at, at), document, ranges)]
    return _File(document, subjects, meaning, interpretation, theorems, ranges, answers)


def _suited(subjects: Mapping[str, Subject], document: Document) -> dict[str, Subject]:
    return {key: subject for key, subject in subjects.items() if mentions_any(subject.terms, document.text)}


def _annotations(document: Document, settings: Settings, problems: list[Problem]) -> Iterator[tuple[str, Directive]]:
    path, root = Path(document.path).resolve(), settings.root.resolve()
    relative = path.relative_to(root) if path.is_relative_to(root) else Path(path.name)
    for annotation in settings.annotations:
        from pathspec import GitIgnoreSpec  # slow to import, and seldom needed

        if GitIgnoreSpec.from_lines([annotation.files]).match_file(relative):
            for text in annotation.directives:
                try:
                    yield annotation.section, parse_directive(text)
                except DirectiveError as error:
                    problems.append(Problem(document.path, f"{text}: {error}"))


def _named(
    directive: Directive, document: Document, chosen: Mapping[str, Subject], problems: list[Problem]
) -> dict[str, Subject]:
    """A document may name a subject of ours, or one that is already loaded. It never loads code."""
    found = {}
    for name in re.findall(r"[^\s,]+", " ".join(piece.text for piece in directive.pieces if isinstance(piece, Prose))):
        key = next((key for key, subject in chosen.items() if subject.name == name), name)
        if key in chosen or key in BUILT_IN:
            found[key] = load_subject(key)
        else:
            message = f"{name} is not a built-in subject; only --with or the configuration can load another"
            problems.append(Problem(document.path, message, "error", document.locate(directive.start)))
    return found


def job_of(step: Step, budget: Budget) -> Job | None:
    if step.obligation and (check := step.obligation.check):
        arguments = step.subject, check.__module__, check.__name__, step.obligation.arguments
        return Job(gathering.check_obligation, arguments, Finding)
    if not step.readings:
        return None
    return Job(gathering.examine, (gathering.question_of(step), budget), Evidence)


def _results(
    presenter: Presenter,
    answers: Sequence[Answer],
    candidates: Sequence[fixes.Candidate],
    holding: set[tuple[Reading, ...]],
    is_wanted: Callable[[int], bool],
    pause: Callable[[], None],
) -> list[Result]:
    steps, results = presenter.steps, []
    chosen = fixes.choose(candidates, judge(steps, answers, {}), holding.__contains__)
    for position, ruling in enumerate(judge(steps, answers, chosen.mended_by)):
        if (steps[position].role != "label" or steps[position].obligation) and is_wanted(position):
            pause()
            results.append(presenter.step(position, answers[position], ruling, chosen.repairs.get(position)))
    return results


def _checked(file: _File, holding: set[tuple[Reading, ...]], pause: Callable[[], None]) -> CheckedFile:
    def is_wanted(position: int) -> bool:
        return is_selected(file.meaning.steps[position].span, file.document, file.ranges)

    presenter = Presenter(file.document, file.meaning.steps)
    results = _results(presenter, file.answers, file.candidates, holding, is_wanted, pause)
    for (_, theorem, offset), finding in zip(file.theorems, file.findings, strict=True):
        results.append(presenter.theorem(theorem, offset, finding, judge_theorem(finding)))
    results.sort(key=_place)
    return CheckedFile(file.document, tuple(results), tuple(_illustrations(file)), is_whole=not file.ranges)


def _illustrations(file: _File) -> Iterator[Illustration]:
    for figure in (figure for subject in file.subjects.values() for figure in subject.figures):
        if (offset := file.meaning.places[tuple(figure.terms)]) is not None:
            at = file.document.locate(offset)
            yield Illustration(
                figure.name, figure.caption, at.line, at.cell, partial(_draw, figure, file.interpretation, offset)
            )


def _draw(figure: Figure, interpretation: Callable[[], Interpretation], offset: int, canvas: object) -> None:
    figure.draw(canvas, next(passage for (_, end), passage in interpretation().passages if offset < end))


def _suggestion(files: Sequence[_File], settings: Settings) -> list[Problem]:
    if settings.subjects or not settings.finds_subjects:
        return []
    built_in = {name: load_subject(name) for name in BUILT_IN}
    likely = [(file, name) for file in files if not file.subjects for name in _suited(built_in, file.document)]
    if not likely:
        return []
    names = ",".join(sorted({name for _, name in likely}))
    return [Problem(likely[0][0].document.path, f"this looks like a known subject: --with {names} checks more", "note")]
